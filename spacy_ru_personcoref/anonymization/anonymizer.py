"""Anonymize analyzed texts under one key, and record in the key how to restore them."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from ..errors import PersonCorefError
from ..morphology.surnames import get_feminine_family_key
from ..text.analysis import AnalyzedText, analyze_text
from ..text.edits import Edit, apply_edits, merge_edits, reverse_edits
from ..text.escapes import DecodedText
from ..text.tokens import Tokens
from ..types import Annotations
from . import thresholds
from .analyzer import AnalyzerResult, analyze_spans
from .decoded_annotations import map_annotations, map_user_spans
from .entity_replacements import build_entity_replacements, merge_replacements
from .entity_surrogates import EntitySurrogateGenerator
from .global_surnames import GlobalSurnamePropagator
from .key import FAKE, STYLES, AnonymizationKey, PersonEntry
from .labels import BASE64, find_existing_placeholders, parse_labels
from .layout import find_layout
from .overlaps import clip_names, collect_ranges, merge_entities
from .person_assignment import assign_people
from .recognizers.entity import PERSON, EntitySpan
from .replacements import build_name_replacements
from .result import Anonymized, LabeledReplacement
from .spans import NameSpan, Subject
from .surrogates import SurrogateGenerator, collect_name_norms
from .user_spans import parse_user_spans


def anonymize(
    tokens: AnalyzedText,
    annotations: Annotations,
    style: str | None,
    stored_key: dict[str, Any] | None,
    keep: Iterable[str],
    seed: int | None,
    entities: Iterable[str] | None = None,
    spans: Iterable[Any] | None = None,
) -> Anonymized:
    """Return one anonymized text with its key.

    annotations: The pipeline's results for the text.
    stored_key, style, keep, seed, entities, spans: The `key` and the other arguments of the package's `anonymize`.
    """
    decoded = DecodedText(source := tokens.text)
    user_spans = parse_user_spans(spans, source)
    span_labels = {span.label for span in user_spans}
    labels = parse_labels(entities, span_labels)
    anonymizer = Anonymizer(
        AnonymizationKey(stored_key), style, seed, labels=None if labels is None else labels | span_labels
    )
    if decoded.text != source:
        tokens = analyze_text(decoded.text)
        annotations, user_spans = map_annotations(annotations, decoded, tokens), map_user_spans(user_spans, decoded)
    kept_items = [keep] if isinstance(keep, str) else list(keep)
    result = analyze_spans(tokens, annotations, find_layout(tokens.text), kept_items, labels, user_spans)
    metadata = dict.fromkeys(decoded.blobs, (None, BASE64, 1.0)) | {
        decoded.to_source_edit(Edit(start, end, text)): (chain_index, label, confidence)
        for start, end, _, text, chain_index, label, confidence in anonymizer.replace_spans(tokens, result)
    }
    edits = merge_edits(list(metadata))
    text = apply_edits(source, edits)
    anonymizer.key.add_text(text, reverse_edits(source, edits))
    replacements = [
        LabeledReplacement(edit.start, edit.end, source[edit.start : edit.end], edit.text, *metadata[edit])
        for edit in edits
    ]
    return Anonymized(text, anonymizer.key.to_dict(), replacements)


class Anonymizer:
    """Anonymizes the texts of a collection under one key.

    existing_labels: The placeholders that the original texts already have. No value gets one of them.
    pinned_people: The subjects whose person is given, and so is not matched by name.
    """

    def __init__(
        self,
        key: AnonymizationKey,
        style: str | None = None,
        seed: int | None = None,
        upcoming: Iterable[tuple[str, AnalyzerResult]] = (),
        labels: frozenset[str] | None = None,
    ) -> None:
        """Prepare to extend `key`.

        style: One of `STYLES`, or None for the style of `key`.
        seed: The seed of the surrogate generators.
        upcoming: The texts that will be passed to `replace_spans`, each with its analysis. Their surnames and values
            are hidden in every text, and are not used as surrogates.
        labels: The labels whose known values are hidden at their other occurrences, or None for all.
        """
        if style not in (None, *STYLES):
            raise PersonCorefError(f"Unknown style {style!r}. Use one of: {', '.join(STYLES)}.")
        key.style = style or key.style
        self.key, self._labels = key, labels
        self.existing_labels: set[str] = set()
        self.pinned_people: dict[Subject, PersonEntry] = {}
        self._name_generator = SurrogateGenerator(key, seed)
        self._entity_generator = EntitySurrogateGenerator(key, seed)
        self._register_texts(upcoming)
        has_surnames = key.global_surnames and self._is_selected(PERSON)
        self._surname_propagator = GlobalSurnamePropagator(key.global_surnames) if has_surnames else None

    def resolve_spans(self, tokens: Tokens, result: AnalyzerResult) -> AnalyzerResult:
        """Return `result` with the other occurrences of the key's surnames and values, and without overlaps."""
        text, kept_ranges = tokens.text, collect_ranges(result.kept_entities)
        known_entities = (
            entity
            for entity in self.key.entities.find_known_values(text)
            if self._is_selected(entity.label) and not kept_ranges.covers(entity.start, entity.end)
        )
        found_entities = (self._apply_known_label(text, entity) for entity in result.entities)
        entities = merge_entities(text, chain(found_entities, known_entities))
        names = clip_names(text, self._propagate_global_surnames(tokens, result), [*entities, *result.kept_entities])
        return result._replace(masked=names, entities=entities)

    def replace_spans(self, tokens: Tokens, result: AnalyzerResult) -> list[LabeledReplacement]:
        """Return the replacements for an analyzed text, in text order, and add its people and values to the key."""
        self._register_texts([(tokens.text, result)])
        name_norms = self._collect_reserved_norms([*result.masked, *result.kept])
        resolved = self.resolve_spans(tokens, result)
        people = assign_people(self.key, resolved.masked, self.pinned_people)
        return merge_replacements(
            tokens.text,
            build_name_replacements(
                tokens, resolved.masked, people, self.key, self._name_generator, name_norms, self.existing_labels
            ),
            build_entity_replacements(
                tokens, resolved.entities, result.masked, self.key, self._entity_generator, self.existing_labels
            ),
        )

    def _is_selected(self, label: str) -> bool:
        return self._labels is None or label in self._labels

    def _register_texts(self, analyses: Iterable[tuple[str, AnalyzerResult]]) -> None:
        """Record what the texts have: their surnames and values, and what labels and surrogates must avoid."""
        best_occurrences: dict[tuple[str, str, str], EntitySpan] = {}  # by label, value and spelling
        for text, result in analyses:
            self.existing_labels |= find_existing_placeholders(text)
            self._register_surnames(clip_names(text, result.masked, [*result.entities, *result.kept_entities]))
            self.key.reserved_names.update(dict.fromkeys(self._collect_reserved_norms(result.masked), 1))
            if self.key.style == FAKE:
                self._entity_generator.reserve_numbers(text)
            for entity in result.entities:
                spelling = entity.label, entity.value, text[entity.start : entity.end]
                if entity.confidence > best_occurrences.setdefault(spelling, entity).confidence:
                    del best_occurrences[spelling]
                    best_occurrences[spelling] = entity
        # The first label of a spelling applies to all its occurrences, so the most confident one goes first.
        for (_, _, original), entity in sorted(best_occurrences.items(), key=lambda item: -item[1].confidence):
            self.key.entities.add_value(entity, original)

    def _register_surnames(self, spans: list[NameSpan]) -> None:
        """Add the surnames of `spans` to the key. A doubtful one must not spread over a collection."""
        confident_spans = (span for span in spans if span.confidence >= thresholds.MIN_GLOBAL_CONFIDENCE)
        for subject in dict.fromkeys(span.subject for span in confident_spans):
            if (surname := subject.name.lastname) and len(surname) > 1 and not subject.is_unlinked:
                self.key.global_surnames.setdefault(get_feminine_family_key(surname), [surname, subject.name.gender])

    def _collect_reserved_norms(self, spans: list[NameSpan]) -> set[str]:
        """Return the names of `spans` that surrogates must avoid. The other styles reserve none."""
        return collect_name_norms(spans) if self.key.style == FAKE else set()

    def _apply_known_label(self, text: str, entity: EntitySpan) -> EntitySpan:
        """Return `entity` under the label that the key has for its spelling: ten digits fit several labels."""
        entry = self.key.entities.find_entry(text[entity.start : entity.end]) if entity.confidence < 1 else None
        if entry is None or entry.label == entity.label or not self._is_selected(entry.label):
            return entity
        return entity._replace(label=entry.label, value=entry.value)

    def _propagate_global_surnames(self, tokens: Tokens, result: AnalyzerResult) -> list[NameSpan]:
        """Return `result.masked` and the undetected occurrences of the key's global surnames."""
        if self._surname_propagator is None:
            return result.masked
        kept_indexes = {index for span in result.kept for index in tokens.get_token_range(span.start, span.end)}
        return self._surname_propagator.propagate_surnames(tokens, result.masked, kept_indexes | result.blocked_indexes)
