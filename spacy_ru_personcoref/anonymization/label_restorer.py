"""Restore placeholders and labels of initials in a new text. A name takes the case that its context requires."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..io.columns import FULL_NAME, NameColumn
from ..morphology.name_formatting import format_full_name
from ..morphology.surnames import has_surname_suffix
from ..text.edits import Edit, remove_overlaps
from ..text.lexemes import CASES, GEN, NOM, get_person_noun_tags
from ..text.normalization import normalize_word
from ..text.tokens import LINE_BREAK, SPACE, Tokens
from .case_model import GENDER_ROWS, MASK_WORDS, NUMBER, Mask, predict_mask_cases, select_form
from .inflection import adjust_preposition
from .key import INITIALS, AnonymizationKey, PersonEntry
from .labels import PERSON_WORD, format_placeholder, get_placeholder_word
from .operators import ABBREVIATIONS, INITIALS_PATTERN
from .placeholder_parser import PlaceholderParser
from .recognizers.registry import RECOGNIZERS
from .text_scanner import NAME_LOOKAHEAD, Window

_ABBREVIATED_TITLES = ("зам", "нач", "ген", "зав")
_MID_SENTENCE = re.compile(r"(?<=[^\W\d_] )")


class _Label(NamedTuple):
    """A label of one or several referents. The other fields are as in `Placeholder`.

    spellings: The label of each referent, as `anonymize` writes it.
    referents: For each, a person, the text of another entity, or None if the key lacks it.
    ends_sentence: The label's last period also ends the sentence.
    """

    start: int
    end: int
    spellings: list[str]
    referents: list[PersonEntry | str | None]
    connectors: tuple[str, ...] = ("",)
    cases: tuple[int, ...] = tuple(range(len(CASES)))
    ends_sentence: bool = False


class LabelRestorer:
    """Restores the labels of one key, and collects in `unknown_labels` those that it lacks."""

    def __init__(self, key: AnonymizationKey) -> None:
        self._key = key
        self._people = {label: person for person in key.iter_people() for label in person.labels.values()}
        self._has_initials = key.style == INITIALS or any(not label.startswith("[") for label in self._people)
        terms = [PERSON_WORD, *map(get_placeholder_word, RECOGNIZERS), *key.entities.last_numbers]
        self._parser = PlaceholderParser(terms, lambda term, number: self._get_referent(term, number) is not None)
        self.unknown_labels: dict[str, None] = {}

    def get_lookahead(self, word: str) -> int:
        """Return the number of characters that `find_edits` needs after `word`, or 0 if no label starts in it."""
        may_start = self._parser.may_start_placeholder(word) or (self._has_initials and INITIALS_PATTERN.search(word))
        return NAME_LOOKAHEAD if may_start else 0

    def find_edits(self, window: Window, column: NameColumn | None = None) -> Iterator[Edit]:
        """Yield an edit for each known label that starts in `window`.

        column: The name column of which the text is a cell, if any.
        """
        labels = [*self._find_placeholders(window.text), *self._find_initials(window)]
        labels = remove_overlaps(sorted(labels, key=lambda label: label.start))
        for label in labels:
            if not window.contains(label.start):
                continue
            pairs = zip(label.spellings, label.referents, strict=True)
            if unknown := [spelling for spelling, referent in pairs if referent is None]:
                self.unknown_labels |= dict.fromkeys(unknown)
            elif people := [referent for referent in label.referents if isinstance(referent, PersonEntry)]:
                part = _find_name_part(window, label, people, column)
                edit = _build_edit(window, label, [part] if part else _inflect_names(window, label, people, labels))
                adjusted = adjust_preposition(window.tokens, edit, keep_irregular=False)
                yield adjusted if window.contains(adjusted.start) else edit
            else:
                yield _build_edit(window, label, list(map(str, label.referents)))

    def _get_referent(self, term: str, number: int) -> PersonEntry | str | None:
        if term == PERSON_WORD and (person := self._people.get(format_placeholder(term, number))):
            return person
        return self._key.entities.get_original(term, number)

    def _find_placeholders(self, text: str) -> Iterator[_Label]:
        for start, end, term, numbers, connectors, cases in self._parser.find_placeholders(text):
            spellings = [format_placeholder(term, number) for number in numbers]
            yield _Label(
                start, end, spellings, [self._get_referent(term, number) for number in numbers], connectors, cases
            )

    def _find_initials(self, window: Window) -> Iterator[_Label]:
        """Yield the labels of initials. Those next to a surname belong to that surname, and are skipped."""
        for match in INITIALS_PATTERN.finditer(window.text if self._has_initials else ""):
            tokens, person = window.tokens, self._people.get(match[0])
            token_range = tokens.get_token_range(*match.span())
            if _is_acting_title(tokens, token_range) or any(
                _is_surname(tokens, index) for index in (token_range.start - 1, token_range.stop)
            ):
                continue
            if person or (self._key.style == INITIALS and self._can_be_label(match[0])):
                next_form = tokens.get_form(token_range.stop)
                is_mid_line = token_range.start > 0 and tokens.separators[token_range.start] < LINE_BREAK
                ends_sentence = is_mid_line and match[0].endswith(".") and (not next_form or next_form.istitle())
                yield _Label(*match.span(), [match[0]], [person], ends_sentence=ends_sentence)

    def _can_be_label(self, initials: str) -> bool:
        """Return False for an abbreviation, a lone initial, and initials that precede a known label: «им. В.М.»."""
        suffixes = (initials[index:] for index in range(2, len(initials), 2))
        is_abbreviation = initials in (*ABBREVIATIONS, "И.О.") or initials.count(".") < 2
        return not is_abbreviation and not any(suffix in self._people for suffix in suffixes)


def _build_edit(window: Window, label: _Label, values: list[str]) -> Edit:
    """Return the edit that writes `values` for the referents of `label`, without doubling a final period."""
    text = "".join(connector + value for connector, value in zip(label.connectors, values, strict=True))
    text = text.removesuffix(".") + "." if label.ends_sentence else text
    return Edit(label.start, label.end + (text.endswith(".") and window.text.startswith(".", label.end)), text)


def _find_name_part(window: Window, label: _Label, people: list[PersonEntry], column: NameColumn | None) -> str | None:
    """Return the part of the name that the label's field holds: the patronymic alone under «Отчество»."""
    if len(label.referents) > 1 or _MID_SENTENCE.match(window.text, label.start):
        return None
    if column is None or (label.start, label.end) != (0, len(window.text)):
        offset = window.start
        column = window.fields.find_column(window.text[offset:], label.start - offset, label.end - offset)
    return getattr(people[0].name, column.part) if column and column.part != FULL_NAME else None


def _inflect_names(window: Window, label: _Label, people: list[PersonEntry], labels: list[_Label]) -> list[str]:
    """Return the names of the `people` of `label` in their most probable common case.

    labels: All labels of `window`, which the model reads as masks.
    """
    probabilities = np.isin(range(len(CASES)), label.cases).astype(float)
    if window.text.strip() != window.text[label.start : label.end]:  # a lone label takes its first case
        masks = dict(_build_mask(window.tokens, other) for other in labels)
        start, _ = _build_mask(window.tokens, label)
        for person, joint in zip(people, predict_mask_cases(window.tokens, masks, start), strict=False):
            probabilities *= joint[GENDER_ROWS[person.name.gender]].sum(axis=0)
    else:
        probabilities[NOM + 1 :] *= NOM not in label.cases
    forms = [tuple(format_full_name(person.name, case) or "" for person in people) for case in range(len(CASES))]
    return list(select_form(forms, probabilities))


def _build_mask(tokens: Tokens, label: _Label) -> tuple[int, Mask]:
    """Return the index of the first token of `label`, and the words that the case model reads for it."""
    words: list[str] = []
    for connector, spelling, referent in zip(label.connectors, label.spellings, label.referents, strict=True):
        words += re.findall(r"\w+|\S", normalize_word(connector))
        if isinstance(referent, PersonEntry):
            words.append(MASK_WORDS.get(referent.name.gender, MASK_WORDS[None]))
        else:
            words.append(MASK_WORDS[None] if PERSON_WORD in spelling else NUMBER)
    token_range = tokens.get_token_range(label.start, label.end)
    return token_range.start, Mask(token_range.stop, (*words, *"." * label.ends_sentence))


def _is_surname(tokens: Tokens, index: int) -> bool:
    is_likely = tokens.get_lexeme(index).morph.get_probability("Surn") > 0 or has_surname_suffix(tokens.get_norm(index))
    return tokens.get_form(index).istitle() and is_likely


def _is_acting_title(tokens: Tokens, token_range: range) -> bool:
    """Return True for the «И.О.» (исполняющий обязанности) of «И.О. генерального директора»."""
    if (
        tokens.join_forms(token_range.start, token_range.stop) != "И.О."
        or token_range.stop >= len(tokens)
        or tokens.separators[token_range.stop] != SPACE
    ):
        return False
    for index in range(token_range.stop, token_range.stop + 3):
        norm = tokens.get_norm(index)
        if norm in _ABBREVIATED_TITLES or any("gent" in tag for tag in get_person_noun_tags(norm)):
            return True
        if GEN not in tokens.get_lexeme(index).morph.adjective_cases:
            break
    return False
