"""The mention-ranking network in PyTorch: its training data, its training and its export to ONNX."""
