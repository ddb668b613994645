"""Reconcile the detected names with the structure of a text: its name fields and its markup."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..data import load_word_labels
from ..io.columns import is_explicit_heading, is_field_label, is_name_word
from ..io.text_fields import NameField, find_markup_spans, find_name_fields
from ..names.lexicon.lookup import is_first_name
from ..text.lexemes import get_person_noun_tags
from ..text.normalization import is_latin, normalize_word
from ..text.tokens import Tokens
from ..types import MentionRecord
from .identifiers import find_surname
from .name_words import is_common_lexeme

_MAX_NEIGHBOR_DISTANCE = 3  # in tokens
_RUN_IN_LABEL = re.compile(r"(?:[иы]ч|[вч]на) ([А-ЯЁ][а-яё]{2,12})(?: [а-яё]{2,15}){0,2}:")
_JOB_FIELD = re.compile(r"(?:[Дд]олжность|[Пп]рофессия|[Сс]пециальность) ?: {0,3}([А-ЯЁ][а-яё]++)")
_CELL_DELIMITER = re.compile(r"[\t,;|]")
_DELIMITED_LINE = re.compile(r"(?m)^(?:[^\t,;|\n]{0,60}+[\t,;|])++[^\t,;|\n]{0,60}+$")


class TextStructure(NamedTuple):
    name_fields: list[NameField]  # every word in them is masked
    markup_spans: list[tuple[int, int]]  # tags and style names, where only known names and clear surnames are masked


def find_structure(text: str) -> TextStructure:
    """Return the name fields and the XML tags that are written inside `text`."""
    return TextStructure(find_name_fields(text), find_markup_spans(text))


def find_structural_tokens(tokens: Tokens, structure: TextStructure) -> set[int]:
    """Return the indexes of the tokens that belong to `structure` and not to the content, so cannot be new names."""
    field_ranges = [tokens.get_token_range(field.start, field.end) for field in structure.name_fields]
    labels = _find_field_labels(tokens, field_ranges).union(_iter_header_words(tokens), _iter_run_in_labels(tokens))
    labels.update(_iter_job_values(tokens))
    return _find_markup_tokens(tokens, structure.markup_spans) | labels.difference(*field_ranges)


def merge_field_names(
    tokens: Tokens, detected_names: list[MentionRecord], field_names: Iterable[MentionRecord], structural: set[int]
) -> tuple[list[MentionRecord], set[int]]:
    """Replace the `detected_names` that disagree with `field_names`, and drop those with a token in `structural`.

    RETURNS: The names in text order, and the indexes of the tokens of removed names that no name covers any more.
    """
    by_range = {tokens.get_token_range(mention.start_char, mention.end_char): mention for mention in field_names}
    field_indexes = {index for token_range in by_range for index in token_range}
    mentions, uncovered = [], set[int]()
    for mention in detected_names:
        token_range = tokens.get_token_range(mention.start_char, mention.end_char)
        if token_range in by_range and by_range[token_range].name.parts == mention.name.parts:
            by_range[token_range] = mention
        elif field_indexes.isdisjoint(token_range) and structural.isdisjoint(token_range):
            mentions.append(mention)
        else:
            uncovered.update(index for index in token_range if index not in field_indexes and index not in structural)
    return sorted([*mentions, *by_range.values()], key=lambda mention: mention.start_char), uncovered


def _find_markup_tokens(tokens: Tokens, spans: list[tuple[int, int]]) -> set[int]:
    """Return the token indexes of `spans`, except for a span with a clear surname: a style «Подпись Иванова»."""
    return {
        index
        for token_range in (tokens.get_token_range(*span) for span in spans)
        if not find_surname(tokens.forms[token_range.start : token_range.stop])
        for index in token_range
    }


def _find_field_labels(tokens: Tokens, field_ranges: list[range]) -> set[int]:
    """Return the indexes of name headings and of common words next to a field. The detector may mislabel them."""
    labels = set()
    for field_range in field_ranges:
        preceding = range(field_range.start - 1, field_range.start - 1 - _MAX_NEIGHBOR_DISTANCE, -1)
        for indexes in (preceding, range(field_range.stop, field_range.stop + _MAX_NEIGHBOR_DISTANCE)):
            index = next((index for index in indexes if tokens.get_norm(index)[:1].isalpha()), None)
            if (
                index is not None
                and is_common_lexeme(tokens.get_lexeme(index))
                and not is_name_word(tokens.norms[index])
            ):
                labels.add(index)
    headings = {form for form in set(tokens.forms if field_ranges else ()) if is_explicit_heading(form)}
    labels.update(index for index, form in enumerate(tokens.forms if headings else ()) if form in headings)
    return labels


def _iter_header_words(tokens: Tokens) -> Iterator[int]:
    """Yield the common words and the listed headings in each line of which most cells are listed headings.

    If there are too many headings for a line of labels and their values, a cell of one Latin word is a heading too.
    """
    headings = load_word_labels("name_headings")
    for line in _DELIMITED_LINE.finditer(tokens.text):
        cells = list(filter(str.strip, _CELL_DELIMITER.split(line[0])))
        labels = [headings.get(normalize_word(cell.split()[0].strip('"'))) for cell in cells]
        heading_count = len(cells) - labels.count(None)
        if heading_count > 1 and 2 * heading_count >= len(cells):
            has_no_values = 2 * (heading_count - labels.count("empty")) > len(cells) + 1
            latin_cells = {cell.strip(' "') for cell in cells if has_no_values and is_latin(cell)}
            for index in tokens.get_token_range(*line.span()):
                norm = tokens.norms[index]
                is_common = is_common_lexeme(tokens.get_lexeme(index)) or tokens.forms[index] in latin_cells
                if (is_common and not is_name_word(norm)) or (norm in headings and not is_first_name(norm)):
                    yield index


def _iter_run_in_labels(tokens: Tokens) -> Iterator[int]:
    """Yield the labels of a form that follow a full name on its line: «Зуев Олег Ильич Дата рождения: …»."""
    for match in _RUN_IN_LABEL.finditer(tokens.text):
        index = tokens.get_token_range(*match.span(1)).start
        has_full_name = all(tokens.get_form(other)[:1].isupper() for other in range(index - 3, index))
        if has_full_name and is_field_label(match[1]):
            yield index


def _iter_job_values(tokens: Tokens) -> Iterator[int]:
    """Yield the capitalized person nouns that fill a form's field for a job: «Должность: Повар»."""
    for match in _JOB_FIELD.finditer(tokens.text):
        if get_person_noun_tags(normalize_word(match[1])):
            yield tokens.get_token_range(*match.span(1)).start
