"""Clause-level analysis: agreement, government, subjects and the case of pronouns."""
