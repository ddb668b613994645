"""Relation extraction: the positions, employers and relatives of named people."""
