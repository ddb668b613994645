"""Find the turns that follow speaker labels, excluding stage directions."""

from collections.abc import Iterator
from itertools import groupby

from ..data import load_word_labels
from .phonetic_keys import get_stem
from .speaker_labels import LabelType, SpeakerLabel
from .tokens import SENTENCE_ENDS, Tokens
from .turns import Turn, has_speech_markers

_MAX_PARENTHESIS_TOKENS = 80
_DIRECTION_SAMPLE_TOKENS = 12  # searched for stage direction words at the start of a paragraph
_MAX_HEADING_TOKENS = 4
_MAX_TIMESTAMP_TOKENS = 6


def find_labeled_turns(tokens: Tokens, labels: list[SpeakerLabel], markup: frozenset[int]) -> list[Turn]:
    """Return a turn for each of `labels` that is followed by speech. The tokens at `markup` are not speech."""
    turns = []
    for label, end in zip(labels, [*(label.line_start for label in labels[1:]), len(tokens)], strict=False):
        paragraphs = tokens.split_paragraphs(range(label.speech_start, end))
        if markup:
            paragraphs = [span for paragraph in paragraphs for span in _skip_markup(paragraph, markup)]
        elif len(labels) == 1 and not label.has_timestamp:
            paragraphs = _select_monologue_paragraphs(tokens, label, paragraphs)
        elif label.is_in_play:
            paragraphs = list(_skip_stage_directions(tokens, paragraphs))
        elif label.has_timestamp:  # a chat's system messages have a timestamp and no label
            paragraphs[1:] = [paragraph for paragraph in paragraphs[1:] if not _has_timestamp(tokens, paragraph)]
        spans = [span for paragraph in paragraphs for span in _skip_parenthesized_directions(tokens, paragraph, label)]
        if spans := _merge_adjacent_spans(spans):
            turns.append(Turn("turn", spans, label=label.span, is_dialogue=True))
    return turns


def _skip_markup(paragraph: range, markup: frozenset[int]) -> Iterator[range]:
    for is_markup, group in groupby(paragraph, markup.__contains__):
        if not is_markup:
            indexes = list(group)
            yield range(indexes[0], indexes[-1] + 1)


def _select_monologue_paragraphs(tokens: Tokens, label: SpeakerLabel, paragraphs: list[range]) -> list[range]:
    """Return the paragraphs that belong to a text's only label.

    A monologue extends to the end of the text. A headline («Зуев: цены упадут») and a quotation in an article that
    mentions the speaker again extend over one paragraph.
    """
    if not paragraphs or tokens.norms[paragraphs[0][-1]] not in SENTENCE_ENDS or label.label_type is not LabelType.NAME:
        return paragraphs[:1]
    surname_stem = get_stem(max(tokens.norms[label.span.start : label.span.stop], key=len))
    is_mentioned_later = any(norm.startswith(surname_stem) for norm in tokens.norms[paragraphs[0].stop :])
    return paragraphs[:1] if is_mentioned_later else paragraphs


def _has_timestamp(tokens: Tokens, paragraph: range) -> bool:
    prefix = tokens.norms[paragraph.start : min(paragraph.stop, paragraph.start + _MAX_TIMESTAMP_TOKENS)]
    return (prefix[0] == "[" or prefix[0][0].isdigit()) and ":" in prefix


def _skip_stage_directions(tokens: Tokens, paragraphs: list[range]) -> Iterator[range]:
    """Yield the first paragraph, and the later ones that are not stage directions, up to the next heading."""
    yield from paragraphs[:1]
    categories_by_lemma = load_word_labels("stage_direction_words")
    for paragraph in paragraphs[1:]:
        sample = paragraph[:_DIRECTION_SAMPLE_TOKENS]
        categories = {categories_by_lemma.get(tokens.get_lexeme(index).lemma) for index in sample}
        if "heading" in categories and len(paragraph) <= _MAX_HEADING_TOKENS:
            return
        if "direction" not in categories or has_speech_markers(tokens, paragraph):
            yield paragraph


def _skip_parenthesized_directions(tokens: Tokens, paragraph: range, label: SpeakerLabel) -> Iterator[range]:
    """Yield the spans of `paragraph` around its parenthesized stage directions.

    In a play, every parenthesis is one. Elsewhere, it must start the paragraph or be a sentence: «(Смеётся.)».
    """
    start = paragraph.start
    norms = tokens.norms[start : paragraph.stop]
    if "(" in norms:
        for opening in (index for index, norm in enumerate(norms, start) if norm == "("):
            window = range(opening, min(paragraph.stop, opening + _MAX_PARENTHESIS_TOKENS))
            closing = next((index for index in window if tokens.norms[index] == ")"), None)
            if closing is None or opening < start:
                continue
            if label.is_in_play or tokens.norms[closing - 1] == "." or opening == paragraph.start:
                yield range(start, opening)
                start = closing + 1 + (closing + 1 < paragraph.stop and tokens.norms[closing + 1] == ".")
    yield range(start, paragraph.stop)


def _merge_adjacent_spans(spans: list[range]) -> list[range]:
    merged: list[range] = []
    for span in filter(None, spans):
        if merged and merged[-1].stop == span.start:
            span = range(merged.pop().start, span.stop)
        merged.append(span)
    return merged
