"""Write a self-contained HTML report of texts and their people. It loads no resources and works without its script."""

import json
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from ...data import DATA_DIRECTORY
from ...registry import Person
from ...registry.document_entities import encode_compact_json
from ...results import Chains
from .document import DocumentView, MentionView, QuoteView, build_document_view
from .index import DocumentSummary, build_index_rows
from .markup import ChainStyle, render_blocks

_MAX_IN_MEMORY_BYTES = 20_000_000  # beyond this, the texts are spooled to disk


class HtmlReport(str):
    """An HTML string that a notebook displays as a page."""

    def _repr_html_(self) -> str:
        return self


class HtmlReportWriter:
    """Writes one report. Its index precedes the texts but depends on all of them, so they wait in a temporary file."""

    def __init__(self) -> None:
        self._spool = tempfile.SpooledTemporaryFile(_MAX_IN_MEMORY_BYTES)  # noqa: SIM115
        self._documents: dict[str, tuple[int, DocumentSummary]] = {}  # by source, with the offset in the spool
        self._checksum = 0

    def __len__(self) -> int:
        return len(self._documents)

    def add(self, view: DocumentView) -> None:
        """Add a document. It replaces an earlier one with the same source."""
        serialized = encode_compact_json([view.text, view.mention_views, view.quote_views])
        self._documents[view.source] = self._spool.tell(), DocumentSummary(view.source, view.title, view.chain_views)
        self._spool.write(serialized + b"\n")
        self._checksum = zlib.crc32(serialized, self._checksum)

    def write(self, people: Iterable[Person] | None = None, titles: Mapping[str, str] | None = None) -> Iterator[str]:
        """Yield the report in chunks. This can be done only once.

        people: The people to list in the index. A chain that belongs to none of them gets a row of its own.
        titles: The title of each document that mentions them, by source.
        """
        summaries = [summary for _, summary in self._documents.values()]
        rows = build_index_rows(summaries, people, titles or {})
        styles: list[dict[int, ChainStyle]] = [{} for _ in summaries]
        for row in rows:
            for document_index, chain_index in row.chain_ids:
                styles[document_index][chain_index] = ChainStyle(row.index, row.color_index)
        id_prefix = f"text-{self._checksum:x}"  # element ids must differ between the reports in one notebook
        is_collection = len(summaries) > 1 or any(link.document_index is None for row in rows for link in row.links)
        title = summaries[0].title if summaries and not is_collection else ""
        macros = _load_template_macros()
        yield str(macros.render_header(id_prefix, title, rows, is_collection, _read_asset("style.css")))
        with self._spool:
            for document_index, (offset, summary) in enumerate(self._documents.values()):
                view = self._read_view(offset, summary)
                blocks = [(length, Markup(html)) for length, html in render_blocks(view, styles[document_index])]
                yield str(macros.render_section(f"{id_prefix}-{document_index}", summary.title, blocks))
        yield str(macros.render_footer(_read_asset("reading_position.js") + _read_asset("script.js")))

    def _read_view(self, offset: int, summary: DocumentSummary) -> DocumentView:
        """Return the document at `offset` in the spool, without its chains, which only the index needs."""
        self._spool.seek(offset)
        text, mentions, quotes = json.loads(self._spool.readline())
        mention_views, quote_views = list(map(MentionView._make, mentions)), list(map(QuoteView._make, quotes))
        return DocumentView(summary.source, summary.title, text, {}, mention_views, quote_views)


def render_report(chains: Chains, title: str = "") -> HtmlReport:
    """Return the report of the one text that `chains` belong to, headed by `title`."""
    result, writer = chains.to_dict(), HtmlReportWriter()
    writer.add(build_document_view("", title, chains.text, result["chains"], result["quotes"]))
    return HtmlReport("".join(writer.write()))


@cache
def _load_template_macros() -> Any:
    return jinja2.Template(str(_read_asset("template.html")), autoescape=True).module


def _read_asset(name: str) -> Markup:
    return Markup((DATA_DIRECTORY / "html_report" / name).read_text(encoding="utf-8"))
