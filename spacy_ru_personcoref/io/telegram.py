"""Convert Telegram's JSON and HTML exports to the text of a chat: «[02.03.2024 10:05] Имя: текст»."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)[T ](\d\d:\d\d).*")
_UNKNOWN_SENDER = "Аноним"
_UNKNOWN_DATE = "01.01.1970 00:00"  # a line needs a timestamp to be recognized as a message
_BLOCK_FIELDS = ("rich_message", "poll", "todo_list")
_TEXT_FIELDS = ("text", "question", "title", "caption", "credit")


def find_chats(value: Any) -> list[dict[str, Any]]:
    """Return the chat of a single export or the chats of an account's export, or [] for any other JSON value."""
    if not isinstance(value, dict):
        return []
    sections = [value.get(name) for name in ("chats", "left_chats")]
    chat_lists = [section.get("list") for section in sections if isinstance(section, dict)]
    listed_chats = [chat for chat_list in chat_lists if isinstance(chat_list, list) for chat in chat_list]
    return [chat for chat in listed_chats if _has_messages(chat)] or ([value] if _is_single_chat(value) else [])


def _has_messages(chat: Any) -> bool:
    messages = chat.get("messages") if isinstance(chat, dict) else None
    return isinstance(messages, list) and all(isinstance(message, dict) for message in messages)


def _is_single_chat(chat: dict[str, Any]) -> bool:
    return _has_messages(chat) and (
        {"type", "id"} <= chat.keys() or not chat["messages"] or any("date" in message for message in chat["messages"])
    )


def format_chat(chat: dict[str, Any]) -> str:
    """Return the messages of a chat from `find_chats`. A message with no text, such as a sticker, has no line."""
    lines, date = [], _UNKNOWN_DATE
    for message in chat["messages"]:
        date = _ISO_DATE.sub(r"\3.\2.\1 \4", _flatten_text(message.get("date"))) or date
        blocks = [_flatten_text(message.get("text")), *_iter_blocks(list(map(message.get, _BLOCK_FIELDS)))]
        if text := "\n".join(filter(None, map(str.strip, blocks))):
            sender = _flatten_text(message.get("from") or message.get("actor"))
            author = _flatten_text(message["forwarded_from"]) if "forwarded_from" in message else None
            lines.append(_format_message(date, sender, author, text))
    return "\n".join(lines)


def _format_message(date: str, sender: str, original_author: str | None, text: str) -> str:
    """Return the line of a message. A forward is labeled with `original_author`, after a notice that names `sender`."""
    sender = sender or _UNKNOWN_SENDER
    if original_author in (None, sender):
        return f"[{date}] {sender}: {text}"
    return f"[{date}] {sender} пересылает сообщение.\n[{date}] {original_author or _UNKNOWN_SENDER}: {text}"


def _flatten_text(text: Any) -> str:
    """Join a formatted text, which is a nested list of strings and objects."""
    if isinstance(text, list):
        return "".join(map(_flatten_text, text))
    return _flatten_text(text.get("text")) if isinstance(text, dict) else text if isinstance(text, str) else ""


def _iter_blocks(value: Any) -> Iterator[str]:
    """Yield the paragraphs, captions, list items and cells of a rich message, a poll or a checklist."""
    if isinstance(value, list):
        for item in value:
            yield from _iter_blocks(item)
    elif isinstance(value, dict):
        for field, item in value.items():
            yield from [_flatten_text(item)] if field in _TEXT_FIELDS else _iter_blocks(item)


def read_html_export(document: LexborHTMLParser) -> str:
    """Return the chat of an HTML export, or "" for any other page."""
    lines, sender, author = [], "", ""
    for body in document.css("div.history > div.message.default > div.body"):
        sender = _get_label(_find_child(body, "from_name")) or sender  # a joined message repeats no name
        date_node, forwarded = _find_child(body, "date"), _find_child(body, "forwarded")
        if forwarded is not None and "userpic_wrap" in _get_classes(forwarded):
            forwarded = body.css_first(".forwarded.body")
        if forwarded is not None:
            author = _get_label(_find_child(forwarded, "from_name")) or author
        date = (date_node and date_node.attrs.get("title")) or _UNKNOWN_DATE
        for line_break in body.css("br"):
            line_break.replace_with("\n")
        if text := "\n".join(node.text().strip() for node in body.css("div.text, div.question, div.answer")).strip():
            lines.append(_format_message(date[: len(_UNKNOWN_DATE)], sender, author if forwarded else None, text))
    return "\n".join(lines)


def _get_classes(node: LexborNode) -> list[str]:
    return (node.attrs.get("class") or "").split()


def _find_child(node: LexborNode, class_name: str) -> LexborNode | None:
    return next((child for child in node.iter() if child.is_element_node and class_name in _get_classes(child)), None)


def _get_label(node: LexborNode | None) -> str:
    """Return a sender's name without the date or the bot's name that a nested element adds."""
    return " ".join(node.text(deep=False).split()) if node else ""
