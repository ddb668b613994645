"""Training of the models that detect, parse and cluster person names."""
