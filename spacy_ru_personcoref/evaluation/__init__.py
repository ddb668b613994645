"""Evaluation of a pipeline on public corpora."""
