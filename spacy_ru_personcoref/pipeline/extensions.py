"""The `Doc._` attributes. Their getters are module-level functions so that spawned workers can load them."""

from typing import Any

from spacy.tokens import Doc, Span

from ..output.resolved_text import resolve_text
from ..results import Mention, Quote, Relation
from .analysis_cache import get_analyzed_text
from .storage.doc_storage import EXTENSION, get_user_data, read_chains

# coreferee assigns its own value to an extension of the same name.
_ASSIGNED_CHAINS = ("._.", "coref_chains", None, None)


def _get_mentions(doc: Doc) -> list[Mention]:
    return read_chains(doc).get_names()


def _get_quotes(doc: Doc) -> list[Quote]:
    return list(read_chains(doc).quotes)


def _get_relations(doc: Doc) -> list[Relation]:
    return list(read_chains(doc).relations)


def _get_chains(doc: Doc) -> Any:
    assigned = get_user_data(doc).get(_ASSIGNED_CHAINS)
    return read_chains(doc) if assigned is None else assigned


def _set_chains(doc: Doc, value: Any) -> None:
    get_user_data(doc)[_ASSIGNED_CHAINS] = value


def clear_assigned_chains(doc: Doc) -> None:
    """Remove a value that another component assigned to `doc._.coref_chains`."""
    get_user_data(doc).pop(_ASSIGNED_CHAINS, None)


def _get_resolved_text(doc: Doc) -> str:
    return resolve_text(read_chains(doc), get_analyzed_text(doc)).text


def register_extensions() -> None:
    """Register the `Doc._` attributes and the `Span._` attribute that stores the result."""
    Span.set_extension(EXTENSION, default=None, force=True)
    Doc.set_extension("person_mentions", getter=_get_mentions, force=True)
    Doc.set_extension("person_quotes", getter=_get_quotes, force=True)
    Doc.set_extension("person_relations", getter=_get_relations, force=True)
    Doc.set_extension("coref_chains", getter=_get_chains, setter=_set_chains, force=True)
    Doc.set_extension("resolved_text", getter=_get_resolved_text, force=True)
