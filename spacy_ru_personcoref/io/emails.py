"""Extract the text of a MIME message: an email, or a web page saved as MHTML."""

import email
import email.policy
from typing import Any, NamedTuple

from .encoding import decode_bytes, find_declared_codec
from .html import read_html

_HEADER_LABELS = {"From": "Отправитель", "To": "Кому", "Cc": "Копия", "Date": "Дата", "Subject": "Тема"}
_TEXT_TYPES = ("text/plain", "text/html", "message/rfc822")


class Message(NamedTuple):
    """The text of a message, and the number of its parts that were not read."""

    text: str
    attachment_count: int


def read_message(data: bytes, encoding: str | None) -> Message:
    """Return the main headers and the body, decoded from Base64 or quoted-printable. `encoding` overrides detection."""
    message: Any = email.message_from_bytes(data, policy=email.policy.default)
    headers = [f"{label}: {message[name]}" for name, label in _HEADER_LABELS.items() if message[name]]
    body, text = message.get_body(("plain", "html")), ""
    if body is not None:
        is_html = body.get_content_subtype() == "html"
        charset = encoding or find_declared_codec(body.get_content_charset(""))
        text = decode_bytes(body.get_payload(decode=True), charset, is_markup=is_html)
        text = read_html(text) if is_html else text
    inline_texts = [part for part in message.iter_attachments() if part.get_content_type() in _TEXT_TYPES]
    attachment_count = sum(part.is_attachment() or part in inline_texts for part in message.walk())
    return Message("\n\n".join(filter(None, ["\n".join(headers), text])), attachment_count)
