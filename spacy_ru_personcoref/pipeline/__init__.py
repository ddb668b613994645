"""The two spaCy components and their storage on the Doc."""
