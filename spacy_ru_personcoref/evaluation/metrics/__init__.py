"""Metrics that operate on character offsets and need no pipeline."""
