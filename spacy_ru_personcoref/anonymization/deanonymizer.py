"""Restore the real values: exactly in an unchanged text, and by its labels and surrogates in any other."""

import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from ..caching import medium_lru_cache
from ..errors import UnknownLabelWarning, check_text_length
from ..io.columns import NameColumn
from ..text.edits import Edit, apply_edits, merge_edits
from .edit_log import EditLog, LogEntry
from .entity_restorer import EntityRestorer
from .key import AnonymizationKey, report_corrupt_key
from .label_restorer import LabelRestorer
from .spelling_restorer import SpellingRestorer
from .surrogate_restorer import SurrogateRestorer
from .text_scanner import TextScanner, Window

_MAX_REPORTED_LABELS = 10


def deanonymize(text: str, stored_key: dict[str, Any]) -> str:
    """Return `text` with the real values. Warns with `UnknownLabelWarning` about labels that the key lacks."""
    check_text_length(len(text))
    deanonymizer = Deanonymizer(AnonymizationKey(stored_key or {}))
    restored = apply_edits(text, deanonymizer.find_edits(text))
    if message := deanonymizer.report_unknown_labels():
        warnings.warn(message, UnknownLabelWarning, stacklevel=3)
    return restored


def deanonymize_stream(chunks: Iterable[str], stored_key: dict[str, Any]) -> Iterator[str]:
    """Return an iterator over the non-empty parts of the restored text, which reads `chunks` only as it needs them.

    The parts add up to what `deanonymize` returns for a changed text. An invalid key raises an error at once, and
    `UnknownLabelWarning` is issued after the last chunk.
    """
    deanonymizer = Deanonymizer(AnonymizationKey(stored_key or {}))
    scanner = deanonymizer.create_scanner()

    def iter_parts() -> Iterator[str]:
        yield from filter(None, (apply_edits(*scanner.advance(chunk)) for chunk in chunks))
        if last_part := apply_edits(*scanner.advance("", is_last=True)):
            yield last_part
        if message := deanonymizer.report_unknown_labels():
            warnings.warn(message, UnknownLabelWarning, stacklevel=2)

    return iter_parts()


class Deanonymizer:
    """Restores texts with one key, and collects the labels that the key lacks."""

    def __init__(self, key: AnonymizationKey) -> None:
        self.key = key
        self._restorers: _Restorers | None = None  # a text in the edit log needs none

    @cached_property
    def edit_log(self) -> EditLog:
        with report_corrupt_key():
            return EditLog(self.key.documents)

    def find_logged_edits(self, text: str) -> list[Edit] | None:
        """Return the edits that restore `text` exactly, or None if the key has not logged it as a whole text."""
        edits = self.key.find_text_edits(text)
        return self.edit_log.find_edits("", [LogEntry(text)])[0] if edits is None else edits

    def find_edits(self, text: str, column: NameColumn | None = None) -> list[Edit]:
        """Return the edits that restore `text`. `column` is the name column that contains `text`, if any."""
        if column is None and (edits := self.find_logged_edits(text)) is not None:
            return edits
        _, edits = self.create_scanner(column).advance(text, is_last=True)
        return edits

    def create_scanner(self, column: NameColumn | None = None) -> TextScanner:
        """Return a scanner that restores one text without the edit log. `column` is as for `find_edits`."""
        restorers = self._restorers = self._restorers or _Restorers(self.key)
        namesakes = restorers.surrogates.create_namesake_index()

        def find_window_edits(window: Window) -> list[Edit]:
            return merge_edits(
                list(restorers.spellings.find_edits(window)),
                list(restorers.entities.find_edits(window)),
                list(restorers.labels.find_edits(window, column)),
                list(restorers.surrogates.find_edits(window, namesakes)),
            )

        return TextScanner(restorers.get_lookahead, find_window_edits)

    def report_unknown_labels(self) -> str | None:
        """Return a message about the labels that the key lacked since the last call, or None if there were none."""
        if not self._restorers or not (labels := list(self._restorers.labels.unknown_labels)):
            return None
        self._restorers.labels.unknown_labels.clear()
        label_list = ", ".join(labels[:_MAX_REPORTED_LABELS]) + ", …" * (len(labels) > _MAX_REPORTED_LABELS)
        return (
            f"the key lacks {label_list}. "
            "If it belongs to another text, the restored names are wrong too: check the key"
        )


class _Restorers:
    """The indexes of a key, one for each type of replacement."""

    def __init__(self, key: AnonymizationKey) -> None:
        self.spellings, self.entities = SpellingRestorer(key.original_spellings), EntityRestorer(key.entities)
        self.labels, self.surrogates = LabelRestorer(key), SurrogateRestorer(key)
        self.get_lookahead = medium_lru_cache(self._compute_lookahead)

    def _compute_lookahead(self, word: str) -> int:
        restorers = self.spellings, self.entities, self.labels, self.surrogates
        return max(restorer.get_lookahead(word) for restorer in restorers)
