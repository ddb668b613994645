"""The pronouns that can refer to a person, as listed in data/lexicons/pronouns.txt."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ..data import read_data_table
from ..types import FEMALE, MALE

# Pronoun labels. THIRD labels a form that belongs to several third-person pronouns: «им».
HE, SHE, IT, THEY, THIRD = "he", "she", "it", "they", "third"
ME, WE, YOU, SELF, WHICH = "I", "we", "you", "self", "which"
HE_OR_SHE = frozenset([HE, SHE, THIRD])
DEICTIC = frozenset([ME, WE, YOU])  # the referent depends on the speaker


class Pronoun(NamedTuple):
    """The features of a pronoun form. Gender and number are those of the referent, not of a possessed noun."""

    label: str  # one of the labels above
    gender: str | None
    is_plural: bool
    is_polite: bool  # «вы», which refers to one person or several
    cases: tuple[int, ...]  # as a personal pronoun; empty for «мой»
    can_be_possessive: bool


class _TableEntry(NamedTuple):
    label: str
    referent_feature: str
    case: int | None  # None for a possessive


@cache
def load_pronouns() -> dict[str, Pronoun]:
    """Return the pronouns by normalized form."""
    entries_by_form = defaultdict(list)
    for label, referent_feature, kind, *columns in read_data_table("lexicons/pronouns.txt"):
        for case, column in enumerate(columns):
            for form in column.split(","):
                entries_by_form[form].append(_TableEntry(label, referent_feature, case if kind == "personal" else None))
    return {form: _merge_entries(entries) for form, entries in entries_by_form.items() if form != "-"}


def _merge_entries(entries: list[_TableEntry]) -> Pronoun:
    labels = {entry.label for entry in entries}
    features = {entry.referent_feature for entry in entries}
    feature = features.pop() if len(features) == 1 else None
    return Pronoun(
        label=labels.pop() if len(labels) == 1 else THIRD,
        gender=feature if feature in (MALE, FEMALE) else None,
        is_plural=feature == "plural",
        is_polite=feature == "polite",
        cases=tuple(entry.case for entry in entries if entry.case is not None),
        can_be_possessive=any(entry.case is None for entry in entries),
    )


def get_pronoun_label(norm: str) -> str | None:
    """Return the label of a normalized word, such as HE or YOU, or None if it is not a pronoun."""
    pronoun = load_pronouns().get(norm)
    return pronoun.label if pronoun else None


def is_object_or_possessive(norm: str) -> bool:
    """Return True for a form that is both a personal and a possessive pronoun: «его», «её», «их»."""
    pronoun = load_pronouns().get(norm)
    return pronoun is not None and pronoun.can_be_possessive and bool(pronoun.cases)


@cache
def get_pronoun_forms(*labels: str) -> frozenset[str]:
    """Return the normalized forms of the pronouns that have one of `labels`."""
    return frozenset(form for form, pronoun in load_pronouns().items() if pronoun.label in labels)
