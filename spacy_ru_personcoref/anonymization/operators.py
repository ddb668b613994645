"""Produce the replacement text for one person or span: a placeholder, initials or a surrogate name."""

import re
from collections.abc import Container

from ..data import load_word_set
from ..morphology.declension import FAMILY
from ..morphology.derivation import Derivation
from ..morphology.name_formatting import get_declension_gender
from ..text.edits import Edit, apply_edits
from ..text.lexemes import NOM, get_lexeme
from ..text.normalization import is_cyrillic, normalize_word
from ..text.transliteration import transliterate_to_latin
from ..types import FIRST, NUMERAL, Name
from .inflection import convert_surname_gender, copy_script_and_casing, inflect_part
from .key import INITIALS, AnonymizationKey, PersonEntry
from .labels import PERSON_WORD, format_placeholder
from .spans import IDENTIFIER, INITIAL, SHARED_SURNAME, NameSpan, PartSpan
from .surrogates import SurrogateGenerator

INITIALS_PATTERN = re.compile(r"(?<![\w.])(?:[^\W\d_a-zа-яё]\.)+\d*(?!\w)")
# Any document may contain these, so they are never used as labels.
ABBREVIATIONS = ("Ф.И.О.", "М.П.", "Т.Д.", "Т.П.", "Т.Е.", "Т.К.", "Н.Э.", "P.S.")


def assign_label(person: PersonEntry, key: AnonymizationKey, existing_labels: Container[str]) -> str:
    """Return the label of `person` in the style of `key`, allocating it on first use.

    existing_labels: The label-like strings of the original text. A new label differs from them.
    """
    if key.style not in person.labels:
        if key.style == INITIALS:
            person.labels[key.style] = _allocate_initials(person.name, key, existing_labels)
        else:
            person.labels[key.style] = _allocate_placeholder(key, existing_labels)
    return person.labels[key.style]


def _allocate_placeholder(key: AnonymizationKey, existing_labels: Container[str]) -> str:
    while True:
        key.last_placeholder_number += 1
        if (label := format_placeholder(PERSON_WORD, key.last_placeholder_number)) not in existing_labels:
            return label


def _allocate_initials(name: Name, key: AnonymizationKey, existing_labels: Container[str]) -> str:
    """Return the initials of `name`, followed by a number from 2 up if they are already in use."""
    initials = _format_initials(name)
    while True:
        number = key.reserved_names[initials] = key.reserved_names.get(initials, 0) + 1
        label = f"{initials}{number}" if number > 1 else initials
        if label not in existing_labels and label not in ABBREVIATIONS:
            return label


def _format_initials(name: Name) -> str:
    """Return the initials of `name` with the surname first, as in court decisions."""
    parts = [name.lastname, name.firstname, name.patronymic] if any(name.civil_parts) else [name.nickname]
    matches = (re.search(r"[^\W\d_a-zа-яё]", part) or re.search(r"\w", part) for part in parts if part)
    return "".join(f"{match[0].upper()[0]}." for match in matches if match) or "Н."


def write_surrogate(text: str, span: NameSpan, person: PersonEntry, generator: SurrogateGenerator) -> str:
    """Return the text of `span` with each part replaced by its surrogate. Numerals and separators are unchanged."""
    edits = [
        Edit(
            part_span.start - span.start,
            part_span.end - span.start,
            _write_surrogate_part(text[part_span.start : part_span.end], part_span, person, generator),
        )
        for part_span in span.parts
        if part_span.part != NUMERAL
    ]
    return apply_edits(text[span.start : span.end], edits)


def _write_surrogate_part(
    original: str, part_span: PartSpan, person: PersonEntry, generator: SurrogateGenerator
) -> str:
    """Return the surrogate for `original`, the text of `part_span`, in the same form, script and letter case."""
    lemma = generator.assign_surrogate(person, part_span.part, part_span.lemma)
    if part_span.form_type == INITIAL:
        letter = (lemma if is_cyrillic(original) else transliterate_to_latin(lemma))[0]
        return (letter.lower() if original.islower() else letter) + "." * original.endswith(".")
    if part_span.form_type == IDENTIFIER:
        first_name = person.given_names.get(FIRST) if part_span.part != FIRST else None
        return _write_surrogate_identifier(original, lemma, first_name)
    base, _, suffix = original.rpartition("-")
    if base and get_lexeme(normalize_word(suffix)).lemma in load_word_set("generational_suffixes"):
        return f"{_write_surrogate_part(base, part_span, person, generator)}-{suffix}"
    derivation = part_span.form_type if isinstance(part_span.form_type, Derivation) else None
    case = part_span.case if is_cyrillic(original) else NOM
    gender = get_declension_gender(person.name)
    if part_span.form_type == SHARED_SURNAME:
        lemma, gender = convert_surname_gender(lemma, gender, FAMILY), FAMILY
    surrogate = copy_script_and_casing(original, inflect_part(lemma, part_span.part, gender, case, derivation))
    is_quoted = not (original[0].isalpha() or original[-1].isalpha())
    return original[0] + surrogate + original[-1] if is_quoted else surrogate


def _write_surrogate_identifier(original: str, lemma: str, first_name: str | None) -> str:
    """Return `lemma` in the script of `original`. If that joins two words, prefix `first_name` in the same way."""
    separator = re.search(r"[^\W\d_]([._-])[^\W\d_]", original)
    name = f"{first_name}{separator[1]}{lemma}" if separator and first_name else lemma
    return copy_script_and_casing(original, name)
