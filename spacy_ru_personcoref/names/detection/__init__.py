"""Name detection: predicts which tokens belong to the name of a person."""
