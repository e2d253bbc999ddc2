"""PyTorch modules and losses. Only encoders know a batch axis. The rest read one document."""
