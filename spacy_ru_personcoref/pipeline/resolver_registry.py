"""The bundled resolvers by name, and the scopes that each supports."""

from ..baselines import bodrova
from ..baselines.toldova.systems import SYSTEMS
from ..coref.ranker.encoders import NoEncoder
from ..coref.ranker.feature_schema import RANKERS, TRANSFORMER
from ..errors import PersonCorefError
from ..linking.resolver import Resolver, link_names

SCOPES = ("names", "persons", "all")
NAME_RESOLVERS: dict[str, Resolver] = {"names": link_names, "bodrova": bodrova.resolve_name_chains}


def build_resolver(
    name: str,
    *,
    alias_table: str | None = None,
    thesaurus_table: str | None = None,
    encoder: str | None = None,
    cache: str | None = None,
) -> Resolver:
    """Return the bundled resolver `name`.

    alias_table, thesaurus_table: Paths of the tables that the semantic baselines use.
    encoder, cache: The arguments `source` and `cache` of `Transformer`.
    """
    if name in NAME_RESOLVERS:
        return NAME_RESOLVERS[name]
    if name in SYSTEMS:
        from ..baselines.toldova.resolve import PairResolver

        return PairResolver(name, alias_table, thesaurus_table)
    if name in RANKERS:  # onnxruntime is imported only where it is needed
        from ..coref.ranker.ranker import Ranker
        from ..coref.ranker.transformer import ENCODER, Transformer

        return Ranker(name, Transformer(encoder or ENCODER, cache) if name == TRANSFORMER else NoEncoder())
    names = ", ".join(["default", *NAME_RESOLVERS, *RANKERS, *SYSTEMS])
    raise PersonCorefError(f"Unknown resolver {name!r}. Use one of: {names}.")


def choose_resolver(resolver: str | Resolver, scope: str, encoder: str | None = None) -> Resolver:
    """Return the resolver for the setting `resolver`. Raise `PersonCorefError` if it does not support `scope`."""
    if scope not in SCOPES:
        raise PersonCorefError(f"Unknown scope {scope!r}. Use one of: {', '.join(SCOPES)}.")
    if resolver == "default":
        resolver = "names" if scope == "names" else "ranker"
    if scope == "names" and (resolver in RANKERS or getattr(resolver, "is_neural", False)):
        raise PersonCorefError('scope="names" never loads a neural resolver: drop `resolver`, or use scope="persons".')
    if encoder and resolver != TRANSFORMER:
        raise PersonCorefError('`encoder` is only for resolver="transformer".')
    selected = build_resolver(resolver, encoder=encoder) if isinstance(resolver, str) else resolver
    if scope == "all" and selected in NAME_RESOLVERS.values():
        raise PersonCorefError('This resolver links only names, so it can\'t serve scope="all": use scope="names".')
    return selected
