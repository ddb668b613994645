"""The PER scores of factRuEval-2016's track 1 (mentions) and track 2 (normalized persons)."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from ...corpora.factrueval import (
    LOCATION_AND_ORGANIZATION_TYPES,
    FactRuEvalDocument,
    Fields,
    GoldEntity,
    GoldMention,
    GoldToken,
)
from .alignment import GoldItem, ResponseMatch, score_best_alignment
from .prf import PRFCounts

_NAME_LABELS = {"name", "surname", "patronymic", "nickname", "none"}
_CHARACTER_NORMALIZATION = str.maketrans("«»“”„’`ё‐‒–—―−", '"""""\'\'е------')

_GoldFields = list[tuple[str, list[str]]]  # a field name, and its accepted values


def score_mentions(document: FactRuEvalDocument, response_spans: Sequence[tuple[int, int]]) -> PRFCounts:
    """Return the track 1 counts of one document. `response_spans` are the character offsets of the predicted names."""
    starts, ends = {token.start for token in document.tokens}, {token.end for token in document.tokens}
    scored_tokens = [
        token for token in document.tokens if not (token.is_symbol and (token.start in ends or token.end in starts))
    ]
    responses = [
        {token for token in scored_tokens if start <= token.start and token.end <= end} for start, end in response_spans
    ]
    persons = sorted(
        (mention for mention in document.mentions if mention.type == "Person"), key=lambda mention: mention.id
    )
    gold_items = [_match_mention(document, mention, responses) for mention in persons]
    return score_best_alignment(gold_items, len(responses), _count_other_mentions(document))


def _match_mention(document: FactRuEvalDocument, mention: GoldMention, responses: list[set[GoldToken]]) -> GoldItem:
    name_tokens = {token for span in mention.spans if span.label in _NAME_LABELS for token in span.tokens}
    matches = {}
    for index, response in enumerate(responses):
        if similarity := len(mention.tokens & response) / len(mention.tokens | response):
            true_positives = len(name_tokens & response)
            false_negatives = sum(not token.is_symbol for token in name_tokens - response)
            token_count = true_positives + false_negatives + len(response - mention.tokens)
            matches[index] = ResponseMatch(similarity, true_positives / token_count if token_count else similarity)
    enclosing_token_sets = [container.tokens for container in document.get_possible_containers(mention)]
    if not name_tokens or any(mention.tokens < token_set for token_set in enclosing_token_sets):
        return GoldItem(matches, "never")
    return GoldItem(matches, "if_aligned" if mention.tokens in enclosing_token_sets else "always")


def _count_other_mentions(document: FactRuEvalDocument) -> int:
    """Return the number of location and organization mentions that the official scorer counts."""
    scored = {
        (mention.type, mention.tokens)
        for mention in document.mentions
        if mention.type in LOCATION_AND_ORGANIZATION_TYPES
        and any(span.label in ("org_name", "loc_name", "none") for span in mention.spans)
        and not any(mention.tokens < container.tokens for container in document.get_possible_containers(mention))
    }
    return sum(mention_type == "Org" or ("Org", token_set) not in scored for mention_type, token_set in scored)


def score_persons(document: FactRuEvalDocument, response_persons: Sequence[Fields], *, simplified: bool) -> PRFCounts:
    """Return the track 2 counts of one document.

    response_persons: The (field name, value) pairs of each predicted person.
    simplified: If true, a predicted field that matches no gold field is not penalized.
    """
    responses = [[(field, _normalize_value(value)) for field, value in fields] for fields in response_persons]
    gold_items = []
    for entity in sorted(document.entities, key=lambda entity: entity.id):
        gold_fields = _get_gold_fields(entity)
        if not gold_fields or not any(mention.type == "Person" for mention in entity.mentions):
            continue
        credits = [_compute_credit(gold_fields, response, simplified) for response in responses]
        matches = {index: ResponseMatch(credit, credit) for index, credit in enumerate(credits) if credit}
        gold_items.append(GoldItem(matches, "never" if all(map(document.is_nested, entity.mentions)) else "always"))
    other_type_count = sum(_is_other_scored_entity(document, entity) for entity in document.entities)
    return score_best_alignment(gold_items, len(responses), other_type_count)


def _normalize_value(value: str) -> str:
    return re.sub(r" (?=[,.)-])|(?<=[-(]) ", "", value.lower().strip().translate(_CHARACTER_NORMALIZATION))


def _get_gold_fields(entity: GoldEntity) -> _GoldFields:
    accepted_values: dict[str, list[str]] = {}
    for field, value in entity.fields:
        if field != "wikidata" and not field.endswith(("descr", "descriptor")):
            accepted_values.setdefault(field, []).append(_normalize_value(value))
    return [(field.rstrip("0123456789"), values) for field, values in accepted_values.items()]


def _is_fuzzy_match(first: str, second: str) -> bool:
    """Return True if the values differ by at most one edit, or two above 8 characters, or none for 1 character."""
    length = max(len(first), len(second))
    return Levenshtein.distance(first, second) <= (length > 1) + (length > 8)


def _compute_credit(gold_fields: _GoldFields, response: Fields, simplified: bool) -> float:
    matches = [
        (gold_index, response_index)
        for gold_index, (gold_field, gold_values) in enumerate(gold_fields)
        for response_index, (field, value) in enumerate(response)
        if field == gold_field and any(_is_fuzzy_match(value, gold_value) for gold_value in gold_values)
    ]
    extra_count = 0 if simplified else len(response) - len({response_index for _, response_index in matches})
    return len({gold_index for gold_index, _ in matches}) / (len(gold_fields) + extra_count)


def _is_other_scored_entity(document: FactRuEvalDocument, entity: GoldEntity) -> bool:
    """Return True for a location or an organization that the official scorer counts."""
    label_sets = [{span.label for span in mention.spans} for mention in entity.mentions]
    return (
        any(mention.type in LOCATION_AND_ORGANIZATION_TYPES for mention in entity.mentions)
        and bool(_get_gold_fields(entity))
        and not all(map(document.is_nested, entity.mentions))
        and any(labels != {"geo_adj"} and not all("descr" in label for label in labels) for labels in label_sets)
    )
