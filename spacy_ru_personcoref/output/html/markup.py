"""Render a text as blocks of HTML, with its mentions and quotes tagged."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import escape

from ...text.quote_fragments import find_fragment_endings
from .document import DocumentView, MentionView, QuoteView

# In characters. The browser lays out only the blocks that are in the viewport.
_MIN_BLOCK_LENGTH = 3_000
_MAX_BLOCK_LENGTH = 20_000


class ChainStyle(NamedTuple):
    row_index: int  # the chain's row in the report's index
    color_index: int | None


def render_blocks(view: DocumentView, styles: Mapping[int, ChainStyle]) -> Iterator[tuple[int, str]]:
    """Yield the length in characters of text and the HTML of each block of `view`.

    styles: The style of each chain, by the chain's index.
    """
    mention_by_start = {mention.start: mention for mention in _drop_overlapping_mentions(view.mention_views)}
    mentions = mention_by_start.values()
    inner_offsets = {offset for mention in mentions for offset in range(mention.start + 1, mention.end)}
    quote_changes = _find_quote_changes(view, inner_offsets)
    block_ends = set(_iter_block_ends(view.text, inner_offsets))
    boundaries = sorted({0, *block_ends, *quote_changes, *mention_by_start, *(mention.end for mention in mentions)})
    endings = {
        (quote_index, end): ending
        for quote_index, quote in enumerate(view.quote_views)
        for (_, end), ending in zip(quote.spans, find_fragment_endings(view.text, quote.spans), strict=True)
    }
    fragments: list[str] = []
    block_start, quote_index = 0, None
    for start, end in pairwise(boundaries):
        if start in quote_changes or start == block_start:
            quote_index = quote_changes.get(start, quote_index)
            if quote_index is not None:
                fragments.append(_render_quote_start_tag(quote_index, view.quote_views[quote_index], styles))
        html = str(escape(view.text[start:end]))
        mention = mention_by_start.get(start)
        fragments.append(_render_mention(html, mention, styles[mention.chain_index]) if mention else html)
        if quote_index is not None and (end in quote_changes or end in block_ends):
            ending = endings.get((quote_index, end))
            fragments.append(f'<span data-ending="{ending}"></span></span>' if ending else "</span>")
        if end in block_ends:
            yield end - block_start, "".join(fragments)
            fragments, block_start = [], end


def _drop_overlapping_mentions(mentions: Sequence[MentionView]) -> Iterator[MentionView]:
    """Yield the sorted `mentions`, except empty ones and those that overlap an earlier one.

    User-supplied mentions may share a head. Of two with the same start, the shorter is kept.
    """
    previous_end = 0
    for mention in mentions:
        if previous_end <= mention.start < mention.end:
            previous_end = mention.end
            yield mention


def _find_quote_changes(view: DocumentView, inner_offsets: set[int]) -> dict[int, int | None]:
    """Map each offset at which the innermost quote changes to that quote's index, or to None outside quotes.

    inner_offsets: The offsets inside mentions. A quote is widened so that it does not start or end at one.
    """
    events = []
    for quote_index, quote in enumerate(view.quote_views):
        for start, end in quote.spans:
            start, end = max(start, 0), min(end, len(view.text))
            while start in inner_offsets:
                start -= 1
            while end in inner_offsets:
                end += 1
            if start < end:
                events += [(start, True, -end, quote_index), (end, False, 0, quote_index)]
    open_quotes: list[int] = []
    changes: dict[int, int | None] = {}
    for offset, is_start, _, quote_index in sorted(events):
        if is_start:
            open_quotes.append(quote_index)
        else:
            open_quotes.remove(quote_index)
        changes[offset] = open_quotes[-1] if open_quotes else None
    return changes


def _iter_block_ends(text: str, inner_offsets: set[int]) -> Iterator[int]:
    """Yield the end offset of each block: a line end if possible, else a sentence end, and never inside a mention."""
    offset = 0
    while len(text) - offset > _MIN_BLOCK_LENGTH:
        min_end, max_end = offset + _MIN_BLOCK_LENGTH, offset + _MAX_BLOCK_LENGTH
        ends = (text.find(separator, min_end, max_end) + len(separator) for separator in ("\n", ". "))
        offset = next((end for end in ends if end > _MIN_BLOCK_LENGTH), max_end)
        while offset in inner_offsets:
            offset += 1
        if offset < len(text):
            yield offset
    yield len(text)


def _render_mention(html: str, mention: MentionView, style: ChainStyle) -> str:
    classes = ["name"] if mention.is_name else []
    if style.color_index is not None:
        classes.append(f"k{style.color_index}")
    return f'<mark tabindex=0 data-p={style.row_index} class="{" ".join(classes)}">{html}</mark>'


def _render_quote_start_tag(quote_index: int, quote: QuoteView, styles: Mapping[int, ChainStyle]) -> str:
    attributes = "".join(
        f" data-{role}={styles[chain_index].row_index}"
        for role, chain_index in (("by", quote.speaker_index), ("to", quote.addressee_index))
        if chain_index is not None and chain_index in styles
    )
    return f"<span tabindex=0 data-q={quote_index}{attributes}>"
