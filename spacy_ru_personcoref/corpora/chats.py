"""Formats labeled turns as messenger exports, because no public corpus of Russian chats annotates speakers."""

import re
from datetime import datetime, timedelta

from .gold_document import GoldDocument, GoldTurn

# For each messenger: the text before the speaker label, and the text between the label and the message.
CHAT_LAYOUTS = {
    "whatsapp": ("{0:%d.%m.%Y, %H:%M} - ", ": "),
    "telegram": ("\n", ", [{0:%d.%m.%Y %H:%M}]\n"),
}
_FIRST_TIMESTAMP = datetime(2024, 3, 12, 9, 0)
_STAGE_DIRECTION = re.compile(r"\([^()]*\)\.?")


def format_as_chat(gold: GoldDocument, layout: str) -> GoldDocument:
    """Return `gold` as a chat with one message per labeled turn.

    Every second message is lowercased and loses its final period, as in informal typing.

    layout: A key of `CHAT_LAYOUTS`.
    """
    text, turns = "", []
    for turn_index, turn in enumerate(gold.turns):
        if turn.label is None:
            continue
        label_start, label_end = turn.label
        message = _STAGE_DIRECTION.sub("", gold.text[label_end : turn.end]).lstrip(".:, ").strip()
        if not message:
            continue
        if turn_index % 2:
            message = message.lower().removesuffix(".")
        timestamp = _FIRST_TIMESTAMP + timedelta(minutes=turn_index)
        prefix, separator = (template.format(timestamp) for template in CHAT_LAYOUTS[layout])
        label, start = gold.text[label_start:label_end], len(text) + len(prefix)
        text += f"{prefix}{label}{separator}{message}\n"
        turns.append(GoldTurn(start, len(text), turn.speaker, label=(start, start + len(label))))
    return GoldDocument(gold.name, text, turns=turns, genre="chat")
