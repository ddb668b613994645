"""Anonymize the person names in a text, and restore them with a key."""
