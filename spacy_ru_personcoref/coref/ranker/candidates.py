"""The mention candidates that the network links: those that it detects, or those that the user gives."""

import numpy as np

from ...morphology.pronouns import ME, YOU, get_pronoun_label
from ...text.lexemes import get_person_noun_tags
from ...types import ChainRecord, GivenMention
from ..clusters import MentionCandidate
from ..document_context import DocumentContext
from .feature_schema import MIN_HEAD_LOGIT
from .mention_heads import choose_head_indexes

_MAX_MENTIONS_PER_WINDOW = 500
FORCED_LOGIT = 100.0  # added to the logit of a token that heads a mention by rule
NON_PERSON_PENALTY = 1.5  # on a common non-person word's logit: rarely linked, but as costly to compare


def select_head_indexes(logits: np.ndarray) -> np.ndarray:
    """Return the indexes of the tokens of a window whose `logits` make them mention heads."""
    head_indexes = np.flatnonzero(logits > MIN_HEAD_LOGIT)
    if len(head_indexes) > _MAX_MENTIONS_PER_WINDOW:
        return np.flatnonzero(
            logits >= max(MIN_HEAD_LOGIT, min(np.sort(logits)[-_MAX_MENTIONS_PER_WINDOW], FORCED_LOGIT / 2))
        )
    return head_indexes


def build_detected_candidates(
    context: DocumentContext, spans: list[list[int]], logits: list[float]
) -> list[MentionCandidate]:
    """Return the candidates in head order. Of two heads with one phrase, the more probable is kept.

    spans: The head, first and last token index of each mention.
    logits: The head logit of each mention.
    """
    by_span: dict[tuple[int, int], tuple[MentionCandidate, float]] = {}
    for (head_index, first, last), logit in zip(spans, logits, strict=True):
        candidate = _make_candidate(context, head_index, first, last)
        if candidate is None:
            continue
        competitor, competitor_logit = by_span.get((candidate.first_index, candidate.last_index), (None, -np.inf))
        if competitor and min(logit, competitor_logit) > FORCED_LOGIT / 2:  # two people, so two phrases
            candidate = candidate._replace(first_index=head_index)
        elif competitor_logit >= logit:
            continue
        by_span[candidate.first_index, candidate.last_index] = candidate, logit
    return sorted((candidate for candidate, _ in by_span.values()), key=lambda candidate: candidate.head_index)


def _make_candidate(context: DocumentContext, head_index: int, first: int, last: int) -> MentionCandidate | None:
    aligned_name, label = context.names.get(head_index), context.speaker_labels.get(head_index)
    if aligned_name and aligned_name.name_start == head_index:
        if label:
            return MentionCandidate(
                head_index, aligned_name.phrase_start, aligned_name.last_index, aligned_name.mention
            )
        return MentionCandidate(head_index, first, max(last, aligned_name.last_index), aligned_name.mention)
    if aligned_name and _is_descriptor_head(context, head_index, aligned_name.phrase_start):
        return None
    if label:
        return MentionCandidate(head_index, label[0], label[-1], None, is_label=True)
    if get_pronoun_label(context.tokens.norms[head_index]) in (ME, YOU):
        return MentionCandidate(head_index, head_index, head_index, None)
    return MentionCandidate(head_index, first, last, None) if context.tokens.forms[head_index][0].isalnum() else None


def _is_descriptor_head(context: DocumentContext, head_index: int, first: int) -> bool:
    """Return True for the title in «скульптор Глеб Сычёв», which is no separate mention unless a rule needs it."""
    nouns = [index for index in range(first, head_index + 1) if get_person_noun_tags(context.tokens.norms[index])]
    return (
        nouns == [head_index]
        and head_index < context.names[head_index].name_start
        and head_index not in context.forced_head_indexes
    )


def build_given_candidates(
    context: DocumentContext, given: list[GivenMention], chains: list[ChainRecord]
) -> list[MentionCandidate]:
    """Return the candidates for the user's `given` mentions, in head order. `chains` are the name chains."""
    tokens = context.tokens
    given = [mention for mention in given if tokens.get_token_range(mention.start_char, mention.end_char)]
    spans = [tokens.get_token_range(mention.start_char, mention.end_char) for mention in given]
    unclaimed = {aligned_name.name_start: aligned_name.mention for aligned_name in context.names.values()}
    head_indexes = choose_head_indexes(tokens, spans, chains)
    candidates = []
    for row in sorted(range(len(given)), key=lambda row: (head_indexes[row], len(spans[row]))):
        head_index, span, offsets = head_indexes[row], spans[row], (given[row].start_char, given[row].end_char)
        candidates.append(MentionCandidate(head_index, span[0], span[-1], unclaimed.pop(head_index, None), offsets))
    return candidates
