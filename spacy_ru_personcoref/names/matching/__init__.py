"""Decide whether two names can belong to one person. Clustering, the registry and the anonymizer share it."""
