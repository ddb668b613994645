"""The cases that prepositions and verbs assign to a complement that denotes a person."""

from functools import cache

from ..data import load_word_labels, read_data_table
from ..text.lexemes import DAT, GEN, INS, Lexeme

# Far more frequent before a location than before a person
LOCATIVE_PREPOSITIONS = frozenset(["в", "во", "под", "из", "близ"])
_CASES_BY_LABEL = {"genitive": GEN, "dative": DAT, "instrumental": INS}


@cache
def load_preposition_cases() -> dict[str, tuple[int, ...]]:
    """Return the cases that each preposition governs, the most probable first."""
    return {
        preposition: tuple(map(int, case_digits.removesuffix(":")))
        for case_digits, *prepositions in read_data_table("lexicons/prepositions.txt")
        for preposition in prepositions
    }


def get_object_case(lexeme: Lexeme) -> int | None:
    """Return the case of the human object of `lexeme`, or None if it is the accusative or unknown."""
    return _CASES_BY_LABEL.get(load_word_labels("verb_government").get(lexeme.lemma, ""))
