"""The result of the package's `anonymize`."""

from typing import Any, NamedTuple


class LabeledReplacement(NamedTuple):
    """One hidden span.

    start_char, end_char: Offsets in the original text. They include adjacent words that change with a name.
    original: The replaced text.
    text: The new text.
    chain: An index in `doc._.coref_chains`, or None if the replaced text is in no chain.
    label: The entity label, such as "PERSON" or "PHONE"; "BASE64" for removed data.
    confidence: From 0 to 1, how sure the anonymizer is that the span must be hidden.
    """

    start_char: int
    end_char: int
    original: str
    text: str
    chain: int | None
    label: str
    confidence: float


class Anonymized(NamedTuple):
    """An anonymized text.

    text: The text with the names and the other entities replaced.
    key: The JSON-serializable key that `deanonymize` takes. It contains the real values.
    replacements: Each replacement, in text order, with its offsets in the original text.
    """

    text: str
    key: dict[str, Any]
    replacements: list[LabeledReplacement]

    def __repr__(self) -> str:
        """Omit `key` and `replacements`, so that the real values do not reach logs."""
        return f"Anonymized(text={self.text!r}, key=…, replacements=…)"
