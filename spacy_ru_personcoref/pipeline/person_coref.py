"""The `person_coref` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import PersonCorefError
from ..linking.resolver import Passage, Resolver
from ..names.clustering.aliases import Aliases
from ..names.clustering.canonical_name import make_chain
from ..names.detection.classifier import TOKEN_CLASSIFIER_MODEL
from ..names.detection.detector import detect_name_tokens_batch
from ..names.recognizer import add_names_at_spans, find_names
from ..relations.extraction import extract_relations
from ..types import Annotations, ChainRecord, GivenMention, MentionRecord
from .analysis_cache import get_analyzed_text
from .component import Component, unescape_dollars
from .gold import get_given_mentions
from .linking_stages import LinkedText, link_passages
from .native_annotations import set_cluster_spans
from .person_mentions import LINKERS, PersonMentions
from .resolver_registry import choose_resolver
from .storage.doc_storage import read_annotations


class PersonCoref(Component):
    """Sets `Doc._.coref_chains`, `Doc._.person_quotes` and `Doc._.person_relations`."""

    def __init__(
        self,
        nlp: Language,
        name: str = "person_coref",
        *,
        scope: str = "persons",
        resolver: str | Resolver = "default",
        aliases: Sequence[Sequence[str]] = (),
        mentions_key: str | None = None,
        encoder: str | None = None,
        spans_prefix: str | None = None,
        set_ents: bool = False,
        scorer: Callable | None = None,
    ) -> None:
        """Create the component.

        nlp (Language): The pipeline.
        name (str): The component's name in the pipeline.
        scope (str): What to link: "names", "persons" (also their nouns and pronouns) or "all" (also non-persons).
        resolver (str | Resolver): The name of a bundled resolver, or a function from a `Passage` to chains.
        aliases (Sequence[Sequence[str]]): Groups of names that are one person.
        mentions_key (str | None): The span group of the mentions to link, instead of detecting them.
        encoder (str | None): The directory or Hugging Face name of the encoder of the resolver "transformer".
        spans_prefix (str | None): If set, each chain is also written to `doc.spans[f"{spans_prefix}_{n}"]`.
        set_ents (bool): Add the names to `doc.ents` as PER, with the chain's name as `kb_id_`.
        scorer (Callable | None): The scoring function for `nlp.evaluate`.
        """
        super().__init__(nlp, name, scorer, set_ents=set_ents)
        self.spans_prefix = spans_prefix
        self.scope, self.aliases, self.mentions_key = scope, Aliases(aliases), mentions_key
        self.resolver = choose_resolver(resolver, scope, unescape_dollars(encoder))
        self.model: Any = None  # the ranker's trainer, while there is one; spaCy's loop looks for this name

    @property
    def is_trainable(self) -> bool:
        return self.model is not None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        fit: Any = None,
        trainer: Any = None,
    ) -> None:
        """Keep the current weights, unless the config's `initialize` block gives `fit` or `trainer`.

        get_examples (Callable[[], Iterable[Example]]): Returns the training examples.
        nlp (Language | None): The pipeline that the component is part of.
        fit (Callable | None): A function that fits weights in one call.
        trainer (Trainer | None): The ranker's trainer, which `update` then drives.
        """
        super().initialize(get_examples, nlp=nlp, fit=fit)
        if trainer is not None:
            trainer.initialize(self, nlp or self.nlp, (example.reference for example in get_examples()))
            self.model = trainer

    def update(
        self, examples: Iterable[Example], *, drop: float = 0.0, sgd: Any = None, losses: dict[str, float] | None = None
    ) -> dict[str, float]:
        """Learn from a batch of examples. Without a trainer, do nothing.

        examples (Iterable[Example]): The batch.
        drop (float): Ignored; the network has fixed dropout rates.
        sgd (Optimizer | None): If given, the weights are updated at once.
        losses (dict[str, float] | None): The loss is added under the component's name.
        RETURNS (dict[str, float]): The updated losses.
        """
        losses = {} if losses is None else losses
        if self.model is not None:
            losses[self.name] = losses.get(self.name, 0.0) + self.model.update(
                [example.reference for example in examples]
            )
            if sgd is not None:
                self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Any) -> None:
        """Apply the accumulated gradients.

        sgd (Optimizer): The optimizer of spaCy's training loop.
        """
        self.model.finish_update(sgd)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize the component as `Component.to_bytes` does, with the trainer's current weights."""
        if self.model is not None:
            self.model.export_weights()
        return super().to_bytes(exclude=exclude)

    def make_training_passage(self, doc: Doc) -> Passage:
        """Return the resolver's input for a training Doc, on which no component of the pipeline has run."""
        name_component = next(
            (component for _, component in self.nlp.pipeline if isinstance(component, PersonMentions)), None
        )
        return self._make_passage(
            doc,
            self._add_aliases(doc, name_component.find_names([doc])[0])
            if name_component
            else self._find_names([doc])[0],
        )

    def predict(self, docs: Sequence[Doc]) -> list[Annotations]:
        """Compute the chains, quotes and relations without modifying the documents.

        docs (Sequence[Doc]): The documents.
        RETURNS (list): The annotations of each document, for `set_annotations`.
        """
        if self.model is not None:
            self.model.export_weights()
        return self._link(docs, self._find_names(docs))

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Annotations]) -> None:
        """Store the annotations as `Component.set_annotations` does. A later `person_mentions` then links again."""
        super().set_annotations(docs, predictions)
        LINKERS.update(dict.fromkeys(docs, self._relink))

    def _set_native_annotations(self, doc: Doc, annotations: Annotations) -> None:
        super()._set_native_annotations(doc, annotations)
        if self.spans_prefix:
            set_cluster_spans(doc, annotations, self.spans_prefix)

    def _relink(self, doc: Doc, names: Annotations) -> Annotations:
        (annotations,) = self._link([doc], [self._add_aliases(doc, names)])
        self._set_native_annotations(doc, annotations)
        return annotations

    def _link(self, docs: Sequence[Doc], names: list[Annotations]) -> list[Annotations]:
        passages = list(map(self._make_passage, docs, names, strict=True))
        linked_texts = link_passages(self.resolver, passages, names_only=self.scope == "names")
        results = list(map(self._apply_scope, linked_texts, names, strict=True))
        for passage, annotations in zip(passages, results, strict=True):
            if self.scope == "names":
                annotations.deferred_spans = [(0, len(passage.words.text))]
            else:
                annotations.relations = extract_relations(passage.words, annotations.chains)
        return results

    def _make_passage(self, doc: Doc, names: Annotations) -> Passage:
        given = self._get_given_mentions(doc)
        return Passage(
            doc, get_analyzed_text(doc), names.unlinked_names, self.models, self.aliases, given, self.scope == "all"
        )

    def _find_names(self, docs: Sequence[Doc]) -> list[Annotations]:
        """Return the names of each Doc: those from `person_mentions` if it has processed the Doc."""
        stored = list(map(read_annotations, docs))
        texts = [
            get_analyzed_text(doc)
            for doc, annotations in zip(docs, stored, strict=True)
            if not annotations.has_component_names
        ]
        results = (
            find_names(tokens, predictions, forced_spans=self.aliases.phrases.find_matches(tokens))
            for tokens, predictions in zip(
                texts, detect_name_tokens_batch(texts, self.models[TOKEN_CLASSIFIER_MODEL]), strict=True
            )
        )
        return [
            self._add_aliases(doc, annotations) if annotations.has_component_names else next(results)
            for doc, annotations in zip(docs, stored, strict=True)
        ]

    def _add_aliases(self, doc: Doc, annotations: Annotations) -> Annotations:
        tokens = get_analyzed_text(doc)
        names = add_names_at_spans(tokens, annotations.get_names(), self.aliases.phrases.find_matches(tokens))
        return Annotations(unlinked_names=names, has_component_names=True, detection=annotations.detection)

    def _unescape_settings(self) -> None:
        self.aliases = Aliases(unescape_dollars(list(map(list, self.aliases))))
        self.mentions_key = unescape_dollars(self.mentions_key)

    def _apply_scope(self, linked: LinkedText, names: Annotations) -> Annotations:
        """Drop the chains and mentions outside the scope, and sort the rest."""
        chains, quotes = linked
        if self.scope == "names":
            chains = [
                _keep_names(chain) for chain in chains if any(mention.kind == "name" for mention in chain.mentions)
            ]
        if self.scope != "all":
            chains = [chain for chain in chains if chain.is_person]
        kept = set(map(id, chains))
        for chain in chains:
            chain.mentions.sort(key=_get_offsets)
            chain.includes = [member for member in chain.includes if id(member) in kept]
        chains.sort(key=lambda chain: _get_offsets(chain.mentions[0]))
        linked_starts = {mention.start_char for chain in chains for mention in chain.mentions if mention.kind == "name"}
        unlinked = [name for name in names.unlinked_names if name.start_char not in linked_starts]
        for quote in quotes:  # the scope may have dropped a chain, such as a company's
            if id(quote.speaker) not in kept:
                quote.speaker, quote.confidence = None, 0.0
            if id(quote.addressee) not in kept:
                quote.addressee = None
        return Annotations(chains, unlinked, quotes, names.has_component_names, names.detection)

    def _get_given_mentions(self, doc: Doc) -> list[GivenMention] | None:
        if self.mentions_key is None:
            return None
        if self.mentions_key not in doc.spans:
            raise PersonCorefError(f"mentions_key is {self.mentions_key!r}, but doc.spans has no such group.")
        distinct = {
            (mention.start_char, mention.end_char): mention
            for mention in get_given_mentions(doc.spans[self.mentions_key])
        }
        return [distinct[span] for span in sorted(distinct)]


def _get_offsets(mention: MentionRecord) -> tuple[int, int]:
    return mention.start_char, mention.end_char


def _keep_names(chain: ChainRecord) -> ChainRecord:
    """Drop the nouns and pronouns of `chain` in place, as quotes refer to it."""
    names = [mention for mention in chain.mentions if mention.kind == "name"]
    if len(names) < len(chain.mentions):
        name_chain = make_chain(names)
        chain.mentions, chain.name, chain.is_person, chain.includes = name_chain.mentions, name_chain.name, True, []
    return chain
