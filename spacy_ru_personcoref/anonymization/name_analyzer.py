"""Find the name spans of a text: detected names, their other occurrences, and low-confidence tokens."""

from dataclasses import replace
from itertools import compress
from operator import ne

from ..data import load_bundled_model, load_word_set
from ..names.clustering.canonical_name import build_canonical_name
from ..names.clustering.clusterer import NAME_PAIR_MODEL, cluster_names
from ..names.detection.classifier import TOKEN_CLASSIFIER_MODEL
from ..names.detection.detector import detect_name_tokens
from ..names.detection.predictions import NON_NAME_PREDICTION
from ..names.matching.similarity import are_names_compatible
from ..names.recognizer import find_names
from ..text.analysis import AnalyzedText
from ..text.lexemes import get_person_noun_tags
from ..types import Annotations, Detection, MentionRecord
from .field_names import parse_field_names
from .initials import mask_surname_initials
from .low_confidence import mask_distorted_names, mask_native_spellings, mask_possible_names, mask_tokens
from .mention_spans import build_mention_spans
from .name_words import may_be_lowercase_name
from .propagation import Propagator
from .recall_rules import RecallContext
from .spans import NameSpan, Subject
from .structure import TextStructure, find_structural_tokens, merge_field_names
from .term_filter import find_terms, is_doubtful_term


def find_name_spans(
    tokens: AnalyzedText, annotations: Annotations, structure: TextStructure
) -> tuple[list[NameSpan], set[int]]:
    """Find every name to anonymize in a text.

    annotations: The pipeline's results for the text.
    structure: The text's name fields and markup.
    RETURNS: The spans in text order and without overlaps, and the indexes of the tokens that the pipeline's settings
        rule out as names.
    """
    if annotations.detection is None:  # the text is unprocessed, or was stored before format 3
        bundled = find_names(tokens, detect_name_tokens(tokens, load_bundled_model(TOKEN_CLASSIFIER_MODEL)))
        annotations = replace(annotations if annotations.get_names() else bundled, detection=bundled.detection)
    probabilities, blocked_spans = annotations.detection or Detection([], [])
    predictions = {
        tokens.get_token_range(start, start + 1).start: NON_NAME_PREDICTION._replace(person_probability=probability)
        for start, probability in probabilities
    }
    blocked = {index for span in blocked_spans for index in tokens.get_token_range(*span)}
    structural = find_structural_tokens(tokens, structure)
    field_ranges = {field: tokens.get_token_range(field.start, field.end) for field in structure.name_fields}
    fields = [field for field, token_range in field_ranges.items() if blocked.isdisjoint(token_range)]
    mentions, uncovered = merge_field_names(
        tokens, annotations.get_names(), parse_field_names(tokens, fields), structural
    )
    forced = {index for index in uncovered.union(*field_ranges.values()) if tokens.norms[index][0].isalpha()}
    predictions |= dict.fromkeys(forced, NON_NAME_PREDICTION._replace(person_probability=1.0))

    spans = build_mention_spans(tokens, mentions, _assign_subjects(tokens, annotations, mentions), predictions)
    capitalized = _find_capitalized_tokens(tokens)
    terms = find_terms(tokens, capitalized, predictions, spans) - forced
    spans = [span for span in spans if not is_doubtful_term(tokens, span, terms)]
    propagator = Propagator(tokens, spans, blocked, terms)
    propagator.propagate_masked_names()

    masked_count = len(propagator.masked)
    person_nouns = {index for index in forced if get_person_noun_tags(tokens.norms[index])}
    mask_tokens(propagator, sorted(forced - person_nouns - structural))
    mask_distorted_names(propagator)
    candidates = {*predictions, *capitalized, *_find_lowercase_candidates(tokens)}
    mask_possible_names(propagator, RecallContext(propagator, predictions), candidates, structural | terms | forced)
    if len(propagator.masked) > masked_count:
        propagator.propagate_masked_names()
    # After propagation, so that an author field «Пользователь» does not mask that word in the rest of the text.
    mask_tokens(propagator, sorted(person_nouns))
    mask_surname_initials(propagator)
    propagator.mask_identifiers(include_unknown=True)
    mask_native_spellings(propagator)
    return propagator.merge_spans(), blocked


def _find_capitalized_tokens(tokens: AnalyzedText) -> list[int]:
    forms, norms, function_words = tokens.forms, tokens.norms, load_word_set("function_words")
    changed_indexes = compress(range(len(tokens)), map(ne, forms, norms, strict=True))
    return [index for index in changed_indexes if not forms[index].islower() and norms[index] not in function_words]


def _find_lowercase_candidates(tokens: AnalyzedText) -> list[int]:
    norms = set(filter(may_be_lowercase_name, set(tokens.norms) - load_word_set("function_words")))
    return list(compress(range(len(tokens)), map(norms.__contains__, tokens.norms)))


def _assign_subjects(
    tokens: AnalyzedText, annotations: Annotations, mentions: list[MentionRecord]
) -> dict[int, Subject]:
    """Return the subject of each of `mentions`, by the mention's `id`.

    A chain whose names are all in `mentions` is a subject. The other names are clustered here, and may join it.
    """
    mention_ids, subjects = set(map(id, mentions)), {}
    for chain_index, chain in enumerate(annotations.chains):
        name_ids = [id(mention) for mention in chain.mentions if mention.kind == "name"]
        if any(chain.name.parts) and mention_ids.issuperset(name_ids):
            subjects.update(dict.fromkeys(name_ids, Subject(chain.name, chain_index)))
    for cluster in (
        cluster_names(tokens, mentions, load_bundled_model(NAME_PAIR_MODEL)) if len(subjects) < len(mentions) else ()
    ):
        unassigned = [id(mention) for mention in cluster.mentions if id(mention) not in subjects]
        subject = next((subjects[id(mention)] for mention in cluster.mentions if id(mention) in subjects), None)
        if subject and unassigned and are_names_compatible(subject.name, cluster.name):
            subject.name = build_canonical_name([subject.name, cluster.name])
        subjects.update(dict.fromkeys(unassigned, subject or Subject(cluster.name)))
    return {id(mention): subjects.get(id(mention)) or Subject(mention.name) for mention in mentions}
