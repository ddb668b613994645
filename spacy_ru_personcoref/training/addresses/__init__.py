"""Training of the address tagger."""
