"""Utterances and their explicit sources: speaker labels, reporting clauses, reported speech and vocatives."""
