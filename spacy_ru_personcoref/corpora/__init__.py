"""Readers that convert public corpora to gold documents, and the code that unpacks and verifies those corpora."""
