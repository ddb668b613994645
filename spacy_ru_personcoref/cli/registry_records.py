"""Prepare one text's result for the registry and for the HTML report. This runs in the workers."""

from typing import Any, NamedTuple

from ..io.json_files import to_json
from ..io.records import Record
from ..output.html.document import DocumentView, build_document_view
from ..registry.document_entities import extract_document_entities, get_chain_dicts
from ..registry.text_identity import StoredText, compute_text_digest, to_storable
from .record_metadata import find_date, get_title


class RegistryEntry(NamedTuple):
    text: StoredText
    document_view: DocumentView | None  # for the report, if the text itself is available


def make_registry_entry(record: Record, result: Any, *, has_report: bool, has_declared_id: bool) -> RegistryEntry:
    """Return the entry for `record` and its `to_dict()` result.

    has_report: Also prepare the text for the HTML report.
    has_declared_id: `record.source` is an id that the user declared, so it replaces an earlier text of that source.
    """
    source, title, chains = to_storable(record.source), get_title(record), get_chain_dicts(result)
    entities = extract_document_entities(chains, source)
    # A precomputed result whose text was dropped or shortened is identified by the whole record.
    mentions = (chain["mentions"][0] for chain in chains if chain.get("name"))
    has_text = record.text and all(
        record.text.startswith(mention.get("text", ""), mention.get("start_char")) for mention in mentions
    )
    digest = compute_text_digest(record.text if has_text else to_json(record.fields, sort_keys=True))
    text = StoredText(source, entities, digest, has_declared_id, title, find_date(record))
    if not has_report or (chains and not record.text):
        return RegistryEntry(text, None)
    quotes = result.get("quotes") if isinstance(result, dict) else None
    return RegistryEntry(text, build_document_view(source, title, record.text, chains, quotes))
