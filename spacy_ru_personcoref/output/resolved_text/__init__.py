"""Resolved text: the names of people instead of their pronouns and, on request, their nouns and dropped subjects."""

from .resolution import MIN_CONFIDENCE, ResolutionOptions, Resolved, apply_replacements, find_replacements, resolve_text

__all__ = ["MIN_CONFIDENCE", "ResolutionOptions", "Resolved", "apply_replacements", "find_replacements", "resolve_text"]
