"""Extract the text of Markdown."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

from .html import read_html

_AFTER_BLOCK = {"td_close": "\t", "th_close": "\t", "tr_close": "\n", "table_close": "\n", "heading_close": "\n\n"}


def read_markdown(markdown: str) -> str:
    """Return the text without markup. Line ends and list markers are kept, since a dash may open a line of dialogue."""
    parts: list[str] = []
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("reference").parse(markdown):
        if token.type == "inline":
            parts += map(_get_inline_text, token.children or ())
        elif token.type == "list_item_open":
            parts.append(f"{token.info}{token.markup} ")
        elif token.type in ("fence", "code_block", "html_block"):
            parts += [read_html(token.content) if token.type == "html_block" else token.content.rstrip(), "\n\n"]
        elif token.type == "paragraph_close":
            parts.append("\n" if token.hidden else "\n\n")
        else:
            parts.append(_AFTER_BLOCK.get(token.type, ""))
    return "".join(parts).replace("\t\n", "\n").strip()


def _get_inline_text(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
        return "\n"
    return "" if token.type == "html_inline" else token.content
