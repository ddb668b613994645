"""A Presidio recognizer for Russian names and identifiers."""

from collections.abc import Iterable

from spacy.language import Language

from ..anonymization.anonymizer import anonymize
from ..anonymization.recognizers import entity
from ..anonymization.recognizers.registry import RECOGNIZERS
from ..errors import PersonCorefError, make_missing_extra_error
from ..pipeline.analysis_cache import get_analyzed_text
from ..pipeline.loading import PipelineOptions, process_texts
from ..pipeline.storage.doc_storage import read_annotations

try:
    from presidio_analyzer import (
        AnalysisExplanation,
        AnalyzerEngine,
        LocalRecognizer,
        RecognizerRegistry,
        RecognizerResult,
    )
    from presidio_analyzer.nlp_engine import NlpArtifacts, NoOpNlpEngine
except ImportError as error:
    raise make_missing_extra_error("Presidio", "presidio") from error

LANGUAGE = "ru"
_GLOBAL_ENTITY_TYPES = {
    entity.PERSON: "PERSON",
    entity.PHONE: "PHONE_NUMBER",
    entity.EMAIL: "EMAIL_ADDRESS",
    entity.ADDRESS: "LOCATION",
    entity.DATE_OF_BIRTH: "DATE_TIME",
    entity.BANK_CARD: "CREDIT_CARD",
    entity.IP_ADDRESS: "IP_ADDRESS",
    entity.URL: "URL",
    entity.USERNAME: "USERNAME",
}
# Presidio's entity type for each label. A national document has the country's prefix, as «US_PASSPORT» has.
ENTITY_TYPES = {label: _GLOBAL_ENTITY_TYPES.get(label, f"RU_{label}") for label in (entity.PERSON, *RECOGNIZERS)}
_LABELS = {entity_type: label for label, entity_type in ENTITY_TYPES.items()}


class PersonCorefRecognizer(LocalRecognizer):
    """Gives Presidio the spans that `anonymize` hides, with their confidences as scores."""

    def __init__(self, nlp: Language | None = None, supported_entities: Iterable[str] | None = None) -> None:
        """Create the recognizer.

        nlp (Language | None): A pipeline with `person_coref` or `person_mentions`, whose lists and weights then apply.
            The default needs no non-commercial weights.
        supported_entities (Iterable[str] | None): The values of `ENTITY_TYPES` to find; by default, all.
        """
        entity_types = list(_LABELS if supported_entities is None else supported_entities)
        if unknown := [entity_type for entity_type in entity_types if entity_type not in _LABELS]:
            raise PersonCorefError(
                f"Unknown entity type {unknown[0]!r} in supported_entities. Use any of: {', '.join(_LABELS)}."
            )
        self._nlp = nlp
        super().__init__(entity_types, supported_language=LANGUAGE)

    def load(self) -> None:
        """Do nothing: the default pipeline is loaded with the first text."""

    def analyze(
        self, text: str, entities: list[str] | None, nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        """Find the entities in a text.

        text (str): The text.
        entities (list[str] | None): The entity types to find. None or an empty list means all supported ones.
        nlp_artifacts (NlpArtifacts | None): Unused, so the analyzer may have any NLP engine.
        RETURNS (list[RecognizerResult]): The results in text order, without overlaps.
        """
        labels = [_LABELS[name] for name in self.supported_entities if not entities or name in entities]
        doc = self._nlp(text) if self._nlp else next(process_texts([text], PipelineOptions(scope="names")))
        anonymized = anonymize(get_analyzed_text(doc), read_annotations(doc), None, None, (), None, labels)
        return [
            RecognizerResult(
                ENTITY_TYPES[replacement.label],
                replacement.start_char,
                replacement.end_char,
                replacement.confidence,
                AnalysisExplanation(type(self).__name__, replacement.confidence),
            )
            for replacement in anonymized.replacements
            if replacement.label in labels
        ]


def create_analyzer_engine(nlp: Language | None = None) -> AnalyzerEngine:
    """Create a Presidio engine for Russian that downloads no model.

    nlp (Language | None): As for `PersonCorefRecognizer`.
    RETURNS (AnalyzerEngine): An engine whose only recognizer is a `PersonCorefRecognizer`.
    """
    nlp_engine = NoOpNlpEngine([{"lang_code": LANGUAGE, "model_name": "no_op"}])
    registry = RecognizerRegistry([PersonCorefRecognizer(nlp)], supported_languages=[LANGUAGE])
    return AnalyzerEngine(registry, nlp_engine, supported_languages=[LANGUAGE])
