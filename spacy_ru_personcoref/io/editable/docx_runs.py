"""Edit the text of a paragraph, which Word splits into runs at arbitrary positions."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, batched
from typing import Any

from ...text.edits import Edit
from ..archives import get_local_name
from ..docx import CHARACTER_TAGS, DELETED_TAGS, get_leaf_text, iter_leaves

TEXT_TAGS, FIELD_CODE_TAGS = ("t", "delText"), ("instrText", "delInstrText")
_INSERTED_TAGS = ("ins", "moveTo")
_BREAK_TAGS = {"\n": "br", "\t": "tab"}
_BREAK = re.compile(r"([\n\t])")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# The leaves that make up one version of a paragraph's text.
type View = list[Any]


def iter_text_views(paragraphs: list[Any]) -> Iterator[View]:
    """Yield the text as it is displayed, and then each other version that the file holds.

    paragraphs: One paragraph, preceded by that of its drop cap if it has one.
    """

    def collect_leaves(skipped_tags: tuple[str, ...], *, all_branches: bool = False) -> View:
        leaves = (
            iter_leaves(paragraph, skipped_tags, TEXT_TAGS, all_branches=all_branches) for paragraph in paragraphs
        )
        return [leaf for paragraph_leaves in leaves for leaf in paragraph_leaves]

    yield (accepted := collect_leaves(DELETED_TAGS))
    unseen = dict.fromkeys(collect_leaves((), all_branches=True)).keys() - accepted
    # With the tracked changes rejected; as an old version of Word shows it; with both insertions and deletions.
    for skipped_tags, all_branches in ((_INSERTED_TAGS, False), (("Choice", *DELETED_TAGS), True)) if unseen else ():
        if not unseen.isdisjoint(view := collect_leaves(skipped_tags, all_branches=all_branches)):
            unseen.difference_update(view)
            yield view
    if unseen:
        yield [leaf for leaf in collect_leaves((), all_branches=True) if leaf in unseen]


def get_field_code_view(paragraph: Any) -> View:
    """Return the leaves that hold the instructions of the paragraph's fields."""
    leaves = iter_leaves(paragraph, (), FIELD_CODE_TAGS, all_branches=True)
    return [leaf for leaf in leaves if get_local_name(leaf.tag) in FIELD_CODE_TAGS]


def get_view_text(view: View) -> str:
    """Return the concatenated characters of the leaves in `view`."""
    return "".join(map(get_leaf_text, view))


class RunEditor:
    """Collects the edits of all views. Where two views share a character, the first view's edit is kept."""

    def __init__(self) -> None:
        self._changes: dict[Any, dict[int, str]] = defaultdict(dict)  # what each character of a leaf becomes

    def add_edits(self, view: View, edits: list[Edit]) -> None:
        """Record `edits`, whose offsets are in the text of `view`."""
        texts = list(map(get_leaf_text, view))
        starts, text = [0, *accumulate(map(len, texts))], "".join(texts)
        for start, end, replacement in (part for edit in edits for part in _split_edit(view, texts, starts, edit)):
            for position in range(start, end):
                index = bisect_right(starts, position) - 1
                changes, offset = self._changes[view[index]], position - starts[index]
                if offset in changes:
                    replacement = replacement if position + 1 < end and not text[position + 1].islower() else ""
                elif get_local_name(view[index].tag) in CHARACTER_TAGS:
                    changes[offset] = ""
                else:
                    changes[offset], replacement = replacement, ""

    def apply(self) -> None:
        """Write the recorded edits to the XML elements."""
        for leaf, changes in self._changes.items():
            if get_local_name(leaf.tag) in CHARACTER_TAGS:
                leaf.getparent().remove(leaf)
                continue
            text = "".join(changes.get(offset, character) for offset, character in enumerate(leaf.text))
            _write_leaf(leaf, text)


def _write_leaf(leaf: Any, text: str) -> None:
    """Set the text of `leaf`. Word shows a new line break or tab, as in a restored address, only as an element."""
    if "drawingml" in leaf.tag:
        leaf.text = text
        return
    has_literal_breaks = get_local_name(leaf.tag) in FIELD_CODE_TAGS or _BREAK.search(leaf.text)
    namespace = leaf.tag.removesuffix(get_local_name(leaf.tag))
    first_fragment, *fragments = [text] if has_literal_breaks else _BREAK.split(text)
    _set_text(leaf, first_fragment)
    for separator, fragment in batched(fragments, 2, strict=True):
        leaf.addnext(element := leaf.makeelement(namespace + _BREAK_TAGS[separator]))
        element.addnext(leaf := leaf.makeelement(leaf.tag))
        _set_text(leaf, fragment)


def _set_text(leaf: Any, text: str) -> None:
    leaf.text = text
    if text != text.strip():
        leaf.set(_XML_SPACE, "preserve")


def _split_edit(view: View, texts: list[str], starts: list[int], edit: Edit) -> list[Edit]:
    """Split an edit so that a drop cap stays one character, and a bold surname stays bold beside a plain first name."""
    if edit.start == 0 and len(texts[0]) == 1 < edit.end and _get_paragraph(view[0]) is not _get_paragraph(view[-1]):
        return [Edit(0, 1, edit.text[:1]), Edit(1, edit.end, edit.text[1:])]
    first, last = bisect_right(starts, edit.start) - 1, bisect_right(starts, edit.end)
    original = "".join(texts[first:last])[edit.start - starts[first] : edit.end - starts[first]]
    if re.split(r"\S+", original) != re.split(r"\S+", edit.text):
        return [edit]
    pairs = zip(re.finditer(r"\S+", original), edit.text.split(), strict=True)
    return [Edit(edit.start + match.start(), edit.start + match.end(), word) for match, word in pairs]


def _get_paragraph(leaf: Any) -> Any:
    return next(leaf.iterancestors("{*}p"), None)
