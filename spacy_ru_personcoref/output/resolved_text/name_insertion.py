"""Write names into a sentence, and fit the capitals, the period and the preposition around them."""

from collections.abc import Sequence

from ...morphology.name_formatting import format_full_name
from ...morphology.preposition_forms import select_preposition_form
from ...text.edits import Edit
from ...text.tokens import Tokens
from ...types import Name


def format_names(names: Sequence[Name], case: int) -> str:
    """Return `names` in `case`, as a coordination if there are several. A full name loses its patronymic."""
    *others, last = (format_full_name(_shorten_name(name), case) or "" for name in names)
    return f"{', '.join(others)} и {last}" if others else last


def _shorten_name(name: Name) -> Name:
    has_first_and_last = name.lastname and name.firstname and len(name.firstname) > 1
    return name._replace(patronymic=None) if has_first_and_last else name


def replace_tokens(tokens: Tokens, span: range, new_text: str) -> Edit:
    """Return the edit that puts `new_text` instead of the tokens of `span`."""
    index, (start, end) = span.start, tokens.get_char_offsets(span)
    if new_text.endswith(".") and tokens.get_norm(span.stop) == ".":
        new_text = new_text[:-1]
    starts_sentence = tokens.is_sent_start[index] or not tokens.get_norm(index - 1)[:1].isalpha()
    if tokens.forms[index][0].isupper() and starts_sentence:
        new_text = new_text[0].upper() + new_text[1:]
    if (preposition := select_preposition_form(tokens.get_form(index - 1), new_text)) != tokens.get_form(index - 1):
        return Edit(tokens.starts[index - 1], end, preposition + tokens.text[tokens.ends[index - 1] : start] + new_text)
    return Edit(start, end, new_text)
