"""Eponymous terms, in which a name refers to no person: «болезнь Крона»."""

from functools import cache

from ...data import read_data_table


@cache
def load_eponyms() -> dict[str, list[str]]:
    """Return the names, in the genitive, that form a term with each noun's lemma. "*" stands for any name."""
    return {noun: names for noun, *names in read_data_table("lexicons/eponyms.txt")}
