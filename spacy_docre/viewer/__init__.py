"""The viewer: one HTML file that shows texts beside the graph of their facts."""
