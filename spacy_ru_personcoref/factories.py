"""spaCy's entry point. Every Language() imports this module, so it imports the rest lazily."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry

from .errors import make_missing_extra_error

RESOLVERS = (
    *("default", "names", "bodrova", "ranker", "ranker_open", "transformer"),
    *("strmatch", "strmatch_pro", "headmatch", "headmatch_pro", "ml_mention_pair", "ml_updated"),
    *("named_entities", "word2vec", "thesaurus", "all_semantic"),
)


@Language.factory(
    "person_mentions",
    default_config={
        "patterns": [],
        "known_names": [],
        "stop_words": [],
        "use_ents": False,
        "use_model": True,
        "set_ents": False,
        "scorer": {"@scorers": "person_mentions.scorer.v1"},
    },
    assigns=["doc._.person_mentions"],
    default_score_weights={"person_mentions_f": 1.0, "person_mentions_p": 0.0, "person_mentions_r": 0.0},
)
def make_person_mentions(
    nlp: Language,
    name: str,
    patterns: list[Any],
    known_names: list[str],
    stop_words: list[str],
    use_ents: bool,
    use_model: bool,
    set_ents: bool,
    scorer: Callable | None,
) -> Any:
    """Create the `person_mentions` component. `PersonMentions` documents the settings."""
    from .pipeline.person_mentions import PersonMentions

    return PersonMentions(
        nlp,
        name,
        patterns=patterns,
        known_names=known_names,
        stop_words=stop_words,
        use_ents=use_ents,
        use_model=use_model,
        set_ents=set_ents,
        scorer=scorer,
    )


@Language.factory(
    "person_coref",
    default_config={
        "scope": "persons",
        "resolver": "default",
        "aliases": [],
        "mentions_key": None,
        "encoder": None,
        "spans_prefix": None,
        "set_ents": False,
        "scorer": {"@scorers": "person_coref.scorer.v1"},
    },
    assigns=[
        "doc._.person_mentions",
        "doc._.coref_chains",
        "doc._.person_quotes",
        "doc._.person_relations",
        "doc._.resolved_text",
    ],
    default_score_weights={"coref_conll_f": 1.0, "coref_muc_f": 0.0, "coref_b3_f": 0.0, "coref_lea_f": 0.0},
)
def make_person_coref(
    nlp: Language,
    name: str,
    scope: str,
    resolver: Any,
    aliases: list[list[str]],
    mentions_key: str | None,
    encoder: str | None,
    spans_prefix: str | None,
    set_ents: bool,
    scorer: Callable | None,
) -> Any:
    """Create the `person_coref` component. `PersonCoref` documents the settings."""
    from .pipeline.person_coref import PersonCoref

    return PersonCoref(
        nlp,
        name,
        scope=scope,
        resolver=resolver,
        aliases=aliases,
        mentions_key=mentions_key,
        encoder=encoder,
        spans_prefix=spans_prefix,
        set_ents=set_ents,
        scorer=scorer,
    )


@registry.tokenizers("person_coref.tokenizer.v1")
def make_tokenizer() -> Callable[[Language], Any]:
    """Return the function that creates this package's tokenizer for a pipeline."""
    from .pipeline.tokenizer import create_tokenizer

    return create_tokenizer


@registry.scorers("person_mentions.scorer.v1")
def make_mentions_scorer() -> Callable:
    """Return the default scorer of `person_mentions`."""
    from .evaluation.scorers import score_names

    return score_names


@registry.scorers("person_coref.scorer.v1")
def make_coref_scorer() -> Callable:
    """Return the default scorer of `person_coref`."""
    from .evaluation.scorers import score_chains

    return score_chains


def _register_resolver(name: str) -> None:
    def make_resolver(
        alias_table: str | None = None,
        thesaurus_table: str | None = None,
        encoder: str | None = None,
        cache: str | None = None,
    ) -> Any:
        from .pipeline.resolver_registry import build_resolver

        return build_resolver(
            name, alias_table=alias_table, thesaurus_table=thesaurus_table, encoder=encoder, cache=cache
        )

    registry.misc.register(f"person_coref.{name}.v1", func=make_resolver)


for _name in RESOLVERS[1:]:
    _register_resolver(_name)


@registry.misc("person_mentions.fit.v1")
def make_names_fit(epochs: int = 16, seed: int = 0) -> Callable:
    """Return a `fit` function that trains the token classifier of names."""
    from .training.names.token_classifier import fit_token_classifier

    return partial(fit_token_classifier, epochs=epochs, seed=seed)


@registry.misc("person_coref.fit_names.v1")
def make_name_pairs_fit() -> Callable:
    """Return a `fit` function that trains the classifier of name pairs."""
    from .training.names.pairs import fit_name_pairs

    return fit_name_pairs


@registry.misc("person_coref.fit_tree.v1")
def make_tree_fit() -> Callable:
    """Return a `fit` function that trains the decision tree of a mention-pair baseline."""
    from .training.trees import fit_tree

    return fit_tree


@registry.callbacks("person_coref.calibrate.v1")
def make_calibration_callback(dev_path: str) -> Callable[[Language], Language]:
    """Return a `before_to_disk` callback that fits the ranker's confidence on the DocBins in `dev_path`."""
    from .training.linear_rankers import calibrate_pipeline

    return partial(calibrate_pipeline, dev_path=Path(dev_path))


@registry.misc("person_coref.trainer.v1")
def make_trainer(
    fine_tune: bool = False,
    width: int = 256,
    depth: int = 2,
    tag_weight: float = 0.1,
    pointers: bool = False,
    tuned_layers: int = 0,
    checkpoint: str | None = None,
    start: str | None = None,
    teacher: str | None = None,
) -> Any:
    """Return the ranker's trainer. `Trainer` and `NetworkConfig` document the settings."""
    try:
        from .training.ranker.optimization import NetworkConfig
        from .training.ranker.trainer import Trainer
    except ImportError as error:
        raise make_missing_extra_error("Training the ranker", "train") from error

    return Trainer(
        fine_tune, NetworkConfig(width, depth, tag_weight, pointers, tuned_layers), checkpoint, start, teacher
    )
