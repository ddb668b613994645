"""The `person_mentions` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.pipeline import EntityRuler
from spacy.tokens import Doc

from ..data import Arrays
from ..errors import PersonCorefError
from ..names.detection.classifier import TOKEN_CLASSIFIER_MODEL
from ..names.detection.detector import detect_name_tokens_batch
from ..names.detection.gazetteer import Gazetteer
from ..names.detection.predictions import TokenPredictions
from ..names.recognizer import find_names
from ..types import Annotations
from .analysis_cache import get_analyzed_text
from .component import Component, unescape_dollars
from .gold import PERSON, PERSON_LABELS, get_person_entities
from .storage.doc_storage import read_annotations

# For each Doc that `person_coref` has processed: its function from the Doc and other names to a new result.
# It is kept by Doc because a pipeline's list of components ignores `disable=` and `source=`.
LINKERS: WeakKeyDictionary[Doc, Callable[[Doc, Annotations], Annotations]] = WeakKeyDictionary()


class PersonMentions(Component):
    """Recognizes and normalizes person names. Sets `Doc._.person_mentions`."""

    def __init__(
        self,
        nlp: Language,
        name: str = "person_mentions",
        *,
        patterns: Iterable[Any] = (),
        known_names: Iterable[str] = (),
        stop_words: Iterable[str] = (),
        use_ents: bool = False,
        use_model: bool = True,
        set_ents: bool = False,
        scorer: Callable | None = None,
    ) -> None:
        """Create the component.

        nlp (Language): The pipeline.
        name (str): The component's name in the pipeline.
        patterns (Iterable): Patterns as `add_patterns` takes them.
        known_names (Iterable[str]): Names that are always recognized, in any case form.
        stop_words (Iterable[str]): Words that are never a name.
        use_ents (bool): Take the PER entities of an earlier component as names.
        use_model (bool): Use the token classifier. If False, only the bundled patterns detect names.
        set_ents (bool): Add the names to `doc.ents` as PER.
        scorer (Callable | None): The scoring function for `nlp.evaluate`.
        """
        super().__init__(nlp, name, scorer, set_ents=set_ents)
        self.use_ents, self.use_model = use_ents, use_model
        self.set_lists(known_names, stop_words)
        # On the user's Language, the ruler would run their other pipes over each phrase pattern.
        self._ruler = EntityRuler(Language(nlp.vocab, create_tokenizer=lambda _: nlp.tokenizer), validate=True)
        self._patterns: list[dict[str, Any]] = []
        self._config_patterns = _normalize_patterns(patterns)
        self.add_patterns(self._config_patterns)

    def set_lists(self, known_names: Iterable[str], stop_words: Iterable[str]) -> None:
        """Replace the lists of the config. The new lists are not saved with the pipeline."""
        self.known_names, self.stop_words = list(known_names), list(stop_words)
        self._known_names = Gazetteer(self.known_names)
        self._stop_words = Gazetteer(word.lower() for word in self.stop_words)

    def add_patterns(self, patterns: Iterable[Any]) -> None:
        """Add patterns, which are saved with the pipeline.

        patterns (Iterable): EntityRuler patterns, or only their `pattern` values. The label PER marks a name, and
            any other label a non-name.
        """
        if entries := _normalize_patterns(patterns):
            self._ruler.add_patterns(entries)
            self._patterns += entries

    def predict(self, docs: Sequence[Doc]) -> list[Annotations]:
        """Recognize the names without modifying the documents.

        docs (Sequence[Doc]): The documents.
        RETURNS (list): The annotations of each document, for `set_annotations`.
        """
        return list(map(self._keep_chains, docs, self.find_names(docs), strict=True))

    @staticmethod
    def _keep_chains(doc: Doc, names: Annotations) -> Annotations:
        """If `person_coref` has already processed `doc`, return its result for `names`; otherwise `names`."""
        if (link_names := LINKERS.get(doc)) is None:
            return names
        stored = read_annotations(doc)
        if stored.get_names() == names.unlinked_names:
            return replace(stored, has_component_names=True, detection=names.detection)
        return link_names(doc, names)

    def find_names(self, docs: Sequence[Doc]) -> list[Annotations]:
        """Return the names of each Doc, in text order and unlinked."""
        predictions = detect_name_tokens_batch(list(map(get_analyzed_text, docs)), self._get_weights())
        return list(map(self._apply_settings, docs, predictions, strict=True))

    def _apply_settings(self, doc: Doc, predictions: TokenPredictions) -> Annotations:
        tokens = get_analyzed_text(doc)
        forced, blocked = self._known_names.find_matches(tokens), self._stop_words.find_matches(tokens)
        if self._patterns:
            for label, start, end in self._ruler.match(doc):
                span = doc[start:end]
                is_person = doc.vocab.strings[label].partition(self._ruler.ent_id_sep)[0] in PERSON_LABELS
                (forced if is_person else blocked).append(tokens.get_token_range(span.start_char, span.end_char))
        if self.use_ents:
            forced += [
                tokens.get_token_range(entity.start_char, entity.end_char) for entity in get_person_entities(doc)
            ]
        return replace(
            find_names(tokens, predictions, forced_spans=forced, blocked_spans=blocked), has_component_names=True
        )

    def _get_weights(self) -> Arrays | None:
        return self.models[TOKEN_CLASSIFIER_MODEL] if self.use_model else None

    def _get_settings(self) -> dict[str, Any]:
        return {"patterns": self._patterns}

    def _restore_settings(self, settings: dict[str, Any], saved_config: Mapping[str, Any]) -> None:
        """The current config's patterns replace those of the saved config; those from `add_patterns` are kept."""
        overridden = saved_config.get("patterns")
        overridden = _normalize_patterns(overridden) if isinstance(overridden, list) else []
        known_patterns = {repr(pattern) for pattern in (*overridden, *self._config_patterns)}
        self._ruler.clear()
        self._patterns = []
        self.add_patterns(self._config_patterns)
        self.add_patterns([pattern for pattern in settings["patterns"] if repr(pattern) not in known_patterns])

    def _unescape_settings(self) -> None:
        self._config_patterns = unescape_dollars(self._config_patterns)
        self.set_lists(*map(unescape_dollars, (self.known_names, self.stop_words)))


def _normalize_patterns(patterns: Iterable[Any]) -> list[dict[str, Any]]:
    if isinstance(patterns, str | dict):
        patterns = [patterns]
    entries = [pattern if isinstance(pattern, dict) else {"pattern": pattern} for pattern in patterns]
    for entry in entries:
        if not isinstance(entry.get("pattern"), str | list):
            raise PersonCorefError(f"A pattern must be a phrase or a list of token patterns: {entry!r}")
    return [{"label": PERSON, **entry} for entry in entries]
