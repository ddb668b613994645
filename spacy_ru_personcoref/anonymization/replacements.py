"""Build the replacements for all name spans of a text, and fit them to the surrounding punctuation and prepositions."""

import re
from collections import Counter
from collections.abc import Container, Mapping

from ..text.edits import Edit, apply_edits
from ..text.normalization import is_cyrillic
from ..text.tokens import Tokens
from .identifiers import expand_to_identifier
from .inflection import adjust_preposition
from .key import FAKE, INITIALS, AnonymizationKey, PersonEntry
from .operators import INITIALS_PATTERN, assign_label, write_surrogate
from .recognizers.entity import PERSON
from .result import LabeledReplacement
from .spans import NameSpan, Subject
from .surrogates import SurrogateGenerator, is_used_as_diminutive

_CELL_SEPARATOR = re.compile(r"[\t|;]|\n\s*\n")
_MIN_STORED_SPELLING_LENGTH = 5


def build_name_replacements(
    tokens: Tokens,
    spans: list[NameSpan],
    people: Mapping[Subject, PersonEntry],
    key: AnonymizationKey,
    generator: SurrogateGenerator,
    name_norms: set[str],
    existing_placeholders: Container[str],
) -> list[LabeledReplacement]:
    """Return the replacements for `spans` in the style of `key`, in text order, and store what restoring them needs.

    people: The person of each subject, in the order in which new labels are numbered.
    name_norms: The text's real names, as `collect_name_norms` returns them. Surrogates avoid them.
    existing_placeholders: The placeholders of the original texts. A new placeholder differs from them.
    """
    text = tokens.text
    spans = [cell_span for span in spans for cell_span in _split_at_cells(text, span)]
    if key.style == FAKE:
        edits = _build_surrogate_edits(tokens, spans, people, generator, name_norms)
    else:
        edits = _build_label_edits(tokens, spans, people, key, existing_placeholders)
    replacements = []
    for span, edit in zip(spans, edits, strict=True):
        original = text[edit.start : edit.end]
        if span.is_identifier:
            _store_identifier(text, edit, key)
        elif key.style == FAKE and not is_cyrillic(edit.text) and len(edit.text) >= _MIN_STORED_SPELLING_LENGTH:
            key.original_spellings[edit.text] = original  # transliteration cannot restore «Bush» from «Буш»
        chain_index = span.subject.chain_index
        replacements.append(
            LabeledReplacement(edit.start, edit.end, original, edit.text, chain_index, PERSON, span.confidence)
        )
    return replacements


def _split_at_cells(text: str, span: NameSpan) -> list[NameSpan]:
    """Return one span for each table cell that `span` covers, so that the cell separators are preserved."""
    first_part, *other_parts = span.parts
    cells = [[first_part]]
    for part_span in other_parts:
        if _CELL_SEPARATOR.search(text, cells[-1][-1].end, part_span.start):
            cells.append([])
        cells[-1].append(part_span)
    return [NameSpan(span.subject, tuple(parts)) for parts in cells]


def _build_surrogate_edits(
    tokens: Tokens,
    spans: list[NameSpan],
    people: Mapping[Subject, PersonEntry],
    generator: SurrogateGenerator,
    name_norms: set[str],
) -> list[Edit]:
    """Return an edit for each span. Frequent subjects are processed first, before the common surrogates run out."""
    people_with_diminutives = {
        people[subject]
        for subject, parts in spans
        if any(is_used_as_diminutive(part_span.lemma, subject.name) for part_span in parts)
    }
    generator.begin_text(name_norms.union(tokens.norms), people_with_diminutives)
    span_counts = Counter(span.subject for span in spans)
    edits = sorted(
        Edit(span.start, span.end, write_surrogate(tokens.text, span, people[span.subject], generator))
        for span in sorted(spans, key=lambda span: -span_counts[span.subject])
    )
    adjusted_edits, previous_end = [], 0
    for edit in edits:
        adjusted = adjust_preposition(tokens, edit)
        # An apparent preposition inside the previous edit is an initial: «С Иванов».
        adjusted_edits.append(adjusted if adjusted.start >= previous_end else edit)
        previous_end = edit.end
    return adjusted_edits


def _build_label_edits(
    tokens: Tokens,
    spans: list[NameSpan],
    people: Mapping[Subject, PersonEntry],
    key: AnonymizationKey,
    existing_labels: Container[str],
) -> list[Edit]:
    if key.style == INITIALS:
        remaining_text = apply_edits(tokens.text, [Edit(span.start, span.end, " ") for span in spans])
        existing_labels = set(INITIALS_PATTERN.findall(remaining_text))
    labels = {subject: assign_label(person, key, existing_labels) for subject, person in people.items()}
    return [build_label_edit(tokens, span.start, span.end, labels[span.subject]) for span in spans]


def build_label_edit(tokens: Tokens, start: int, end: int, label: str) -> Edit:
    """Return an edit that writes `label` from `start` to `end`, and leaves exactly one period at a sentence end."""
    text = tokens.text
    if label.endswith("."):
        return Edit(start, end + (text[end : end + 1] == "." and text[end + 1 : end + 2] != "."), label)
    next_index = tokens.get_token_range(start, end).stop
    is_sentence_end = next_index == len(tokens) or tokens.is_sent_start[next_index]
    return Edit(start, end - (text.endswith(".", start + 1, end) and is_sentence_end), label)


def _store_identifier(text: str, edit: Edit, key: AnonymizationKey) -> None:
    """Store the original of the identifier around `edit`, unless it becomes a bare label: that restores the name."""
    start, end = expand_to_identifier(text, edit.start, edit.end)
    if (start, end) != (edit.start, edit.end) or key.style == FAKE:
        key.original_spellings[text[start : edit.start] + edit.text + text[edit.end : end]] = text[start:end]
