"""PyTorch modules and losses. Each module reads one document, with no batch axis."""
