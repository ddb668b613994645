"""Build a pipeline from the options that the command line and Spark take."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import spacy
from spacy.lang.ru import Russian
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..coref.ranker.feature_schema import TRANSFORMER
from ..errors import MAX_CHARACTERS, PersonCorefError, check_text_length
from ..names.clustering.aliases import Aliases
from .person_coref import PersonCoref
from .person_mentions import PersonMentions
from .resolver_registry import choose_resolver
from .tokenizer import create_tokenizer

# A spaCy vocabulary never drops a string, so a long run reloads the pipeline at this size.
_MAX_VOCAB_STRINGS = 600_000
_SETTINGS = ("scope", "resolver", "mentions_key", "encoder")


class PipelineOptions(NamedTuple):
    """A value of None keeps the saved pipeline's setting, or else the default."""

    scope: str | None = None
    resolver: str | None = None
    model: str | None = None
    mentions_key: str | None = None
    known_names: tuple[str, ...] = ()  # these three extend a saved pipeline's lists
    stop_words: tuple[str, ...] = ()
    aliases: tuple[tuple[str, ...], ...] = ()
    encoder: str | None = None


def load_pipeline(options: PipelineOptions) -> Language:
    """Return the saved pipeline `options.model`, or a blank one, with `person_coref` configured by `options`."""
    nlp = _load_model(options.model) if options.model else _make_blank_pipeline()
    nlp.max_length = MAX_CHARACTERS
    settings: dict[str, Any] = {name: value for name in _SETTINGS if (value := getattr(options, name))}
    saved = _find_coref_components(nlp)
    if not saved:
        nlp.add_pipe("person_coref", config=settings)
    for name, component in saved.items():
        component.scope, component.mentions_key = options.scope or component.scope, options.mentions_key
        resolver = options.resolver or nlp.get_pipe_config(name)["resolver"]
        if options.scope == "names" and not options.resolver and getattr(component.resolver, "is_neural", False):
            resolver = "default"
        encoder = options.encoder or (nlp.get_pipe_config(name)["encoder"] if resolver == TRANSFORMER else None)
        component.resolver = choose_resolver(
            resolver if isinstance(resolver, str) else component.resolver, component.scope, encoder
        )
    _add_lists(nlp, options)
    return nlp


def _find_coref_components(nlp: Language) -> dict[str, PersonCoref]:
    return {name: component for name, component in nlp.pipeline if isinstance(component, PersonCoref)}


def _add_lists(nlp: Language, options: PipelineOptions) -> None:
    """Set the lists directly, because the pipeline's config would read a «$» in a name as a variable."""
    coref_components = _find_coref_components(nlp)
    if options.aliases:
        for component in coref_components.values():
            component.aliases = Aliases([*component.aliases, *options.aliases])
    if not options.known_names and not options.stop_words:
        return
    if not any(isinstance(component, PersonMentions) for _, component in nlp.pipeline):
        coref_name, coref_component = next(iter(coref_components.items()))
        added: Any = nlp.add_pipe("person_mentions", before=coref_name)
        added.models = coref_component.models  # with any weights that were trained for names
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, PersonMentions):
            pipe.set_lists([*pipe.known_names, *options.known_names], [*pipe.stop_words, *options.stop_words])


def _make_blank_pipeline() -> Language:
    """Return a blank pipeline with this package's tokenizer, and without the lexical attributes, which are unused."""
    nlp = Russian(Vocab(), create_tokenizer=create_tokenizer)
    return nlp


def _load_model(model: str) -> Language:
    try:
        return spacy.load(model)
    except PersonCorefError:
        raise
    except Exception as error:  # each damaged file fails in its own library's way
        raise PersonCorefError(f"Can't load the pipeline {model!r}: {str(error) or type(error).__name__}") from error


load_cached_pipeline = lru_cache(maxsize=2)(load_pipeline)


def process_texts(texts: Iterable[str], options: PipelineOptions) -> Iterator[Doc]:
    """Yield the processed Doc of each of `texts`. The pipeline is loaded once in each process."""
    texts = list(texts)
    check_text_length(max(map(len, texts), default=0))
    nlp = load_cached_pipeline(options)
    if len(nlp.vocab.strings) > _MAX_VOCAB_STRINGS + nlp.vocab.vectors.n_keys * 2:
        load_cached_pipeline.cache_clear()
    return nlp.pipe(texts)
