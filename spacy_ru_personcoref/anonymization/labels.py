"""Entity labels: validate those that users give, and map them to placeholders and canonical values."""

import re
from collections.abc import Collection, Iterable

from ..errors import PersonCorefError
from .recognizers.entity import PERSON, EntitySpan
from .recognizers.registry import RECOGNIZERS
from .value_index import compute_signature

PERSON_WORD = "ЛИЦО"
CUSTOM = "CUSTOM"  # the label of a user's Span that has none
BASE64 = "BASE64"  # the label of removed Base64 data
_PLACEHOLDER_WORDS = {PERSON: PERSON_WORD} | {label: value.placeholder for label, value in RECOGNIZERS.items()}
_LABELS_BY_ALIAS = {
    "PER": PERSON,  # as in `doc.ents`
    **{word: label for label, word in _PLACEHOLDER_WORDS.items()},
    **{label: label for label in _PLACEHOLDER_WORDS},
}
_MAX_LABEL_LENGTH = 40
_LABEL = re.compile(r"[^\W\d_]\w*(?:[ -]\w+)*")
# Court decisions have «ЛИЦО1» without brackets, which restoration also reads as a placeholder.
_PLACEHOLDER_LIKE = re.compile(
    rf"\[([^\W\d_][\w -]{{0,{_MAX_LABEL_LENGTH}}}?)[ _№]*+(\d{{1,9}})\]|((?:ЛИЦО|Лицо))[ _№]{{0,3}}(\d{{1,9}})\b"
)


def parse_labels(entities: Iterable[str] | None, span_labels: Collection[str] = ()) -> frozenset[str] | None:
    """Return the labels to hide, or None for all. Raises PersonCorefError for an unknown label.

    entities: The argument of `anonymize`. Letter case is ignored, and a string is one label.
    span_labels: The labels of the user's spans, which are valid too.
    """
    if entities is None:
        return None
    labels = set()
    for name in [entities] if isinstance(entities, str) else entities:
        label = _LABELS_BY_ALIAS.get(name.upper(), name) if isinstance(name, str) else None
        if label not in _PLACEHOLDER_WORDS and label not in span_labels:
            raise PersonCorefError(f"Unknown label {name!r} in entities. Use any of: {', '.join(_PLACEHOLDER_WORDS)}.")
        labels.add(label)
    return frozenset(labels)


def parse_span_label(label: object) -> str:
    """Return the built-in label that `label` names («PER», «ТЕЛЕФОН»), or else `label` itself.

    Raises PersonCorefError if `label` cannot be written in a placeholder.
    """
    if not isinstance(label, str) or len(label) > _MAX_LABEL_LENGTH or not _LABEL.fullmatch(label):
        raise PersonCorefError(
            f"Invalid label {label!r}. Use a string of at most {_MAX_LABEL_LENGTH} letters, digits, underscores, "
            "spaces and hyphens that starts with a letter, such as 'CASE_NUMBER'."
        )
    return _LABELS_BY_ALIAS.get(label.upper(), label)


def get_placeholder_word(label: str) -> str:
    """Return the term in the placeholders of `label`: «ТЕЛЕФОН» for PHONE. A user's label is its own term."""
    return "ДАННЫЕ" if label == CUSTOM else _PLACEHOLDER_WORDS.get(label) or label.upper()


def format_placeholder(word: str, number: int) -> str:
    """Return the placeholder of the term `word` with `number`: «[ТЕЛЕФОН 1]»."""
    return f"[{word} {number}]"


def find_existing_placeholders(text: str) -> set[str]:
    """Return the placeholders that `text` already has, in their standard spelling. New ones must differ from them."""
    return {
        format_placeholder((bracketed_word or word).upper(), int(bracketed_number or number))
        for bracketed_word, bracketed_number, word, number in _PLACEHOLDER_LIKE.findall(text)
    }


def normalize_value(label: str, original: str) -> str:
    """Return the canonical form of `original`. Under a user's label, it ignores letter case and punctuation."""
    value = RECOGNIZERS[label].normalize(original) if label in RECOGNIZERS else ""
    return value or compute_signature(original) or original


def make_entity(text: str, start: int, end: int, label: str, confidence: float = 1.0) -> EntitySpan:
    """Return the entity of `label` that covers `text[start:end]`."""
    return EntitySpan(start, end, label, normalize_value(label, text[start:end]), confidence)
