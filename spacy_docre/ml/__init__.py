"""The Thinc model around the network, and its ONNX Runtime form."""
