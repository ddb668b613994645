"""Training of the case model, which inflects restored names."""
