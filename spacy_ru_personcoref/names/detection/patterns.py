"""Compiles a file of data/patterns for spaCy's Matcher, and matches it against the class masks of tokens."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from spacy.matcher import Matcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...data import read_data_table
from ...errors import PersonCorefError
from ...rule_set import RuleSet
from .word_classes import CLASS_BITS

NAME_ACTION, NEVER_ACTION, LIKELY_ACTION, UNLIKELY_ACTION = _ACTIONS = "name", "never", "likely", "unlikely"
_OVERRIDE_MARK = "!"


class _Slot(NamedTuple):
    """The condition on one token of a pattern."""

    alternatives: list[dict[int, bool]]  # the Matcher's token patterns
    is_target: bool
    is_optional: bool


class _Pattern(NamedTuple):
    action: str
    slots: list[_Slot]


class PatternMatch(NamedTuple):
    """The result of a pattern for one of its target tokens."""

    action: str
    is_continuation: bool  # the previous token is a target of the same match


class _ClassVocab(NamedTuple):
    vocab: Vocab
    flag_ids: dict[str, int]  # by class name


class PatternPass:
    """The patterns of one file, as a `RuleSet` in `rules`."""

    def __init__(self, name: str, *, overrides_only: bool = False) -> None:
        """Parse data/patterns/`name`.txt. Raise PersonCorefError for an unknown action or word class.

        overrides_only: Keep only the patterns whose action is marked with "!", as the rule set "overrides".
        """
        patterns = {
            rule_name: _parse_pattern(action.removesuffix(_OVERRIDE_MARK), terms, f"{rule_name} in {name}.txt")
            for rule_name, action, *terms in read_data_table(f"patterns/{name}.txt")
            if action.endswith(_OVERRIDE_MARK) or not overrides_only
        }
        self.rules = RuleSet("overrides" if overrides_only else name, patterns, self._clear_cache)

    def _clear_cache(self) -> None:
        vars(self).pop("_compiled", None)

    @cached_property
    def _compiled(self) -> tuple[Matcher, dict[int, list[tuple[int, PatternMatch]]]]:
        """The Matcher, and the offset and result of each target by match id.

        Match ids follow the order of the file. Optional slots are expanded, so that targets have fixed offsets.
        """
        matcher = Matcher(_build_class_vocab().vocab, validate=False)
        targets_by_id: dict[int, list[tuple[int, PatternMatch]]] = {}
        for pattern in self.rules:
            for presence in product(*([False, True] if slot.is_optional else [True] for slot in pattern.slots)):
                slots = [slot for slot, is_present in zip(pattern.slots, presence, strict=True) if is_present]
                match_id = len(targets_by_id) + 1
                variants: Any = [list(variant) for variant in product(*(slot.alternatives for slot in slots))]
                matcher.add(match_id, variants)
                offsets = [offset for offset, slot in enumerate(slots) if slot.is_target]
                targets_by_id[match_id] = [
                    (offset, PatternMatch(pattern.action, offset > offsets[0])) for offset in offsets
                ]
        return matcher, targets_by_id

    def match_windows(self, windows: list[range], class_masks: dict[int, int]) -> dict[int, PatternMatch]:
        """Return the result of the first matching pattern for each target token, by token index.

        windows: Token ranges. No match crosses the boundary of one.
        class_masks: The `CLASS_BITS` of every token in `windows`, by token index.
        """
        matcher, targets_by_id = self._compiled
        indexes = [index for window in windows for index in window]
        if not indexes:
            return {}
        window_stops = [window.stop for window in windows for _ in window]
        spans: Any = matcher(Doc(_build_class_vocab().vocab, [str(class_masks[index]) for index in indexes]))
        matches: dict[int, PatternMatch] = {}
        for match_id, start, end in sorted(spans):
            if window_stops[start] == window_stops[end - 1]:
                for offset, match in targets_by_id[match_id]:
                    matches.setdefault(indexes[start + offset], match)
        return matches


@cache
def _build_class_vocab() -> _ClassVocab:
    """Return a Vocab whose words are class masks in decimal. Each class is a flag, which the Matcher tests fastest."""
    vocab: Any = Vocab()
    flag_ids = {
        name: vocab.add_flag(lambda text, bit=bit: text.isdigit() and bool(int(text) & bit))
        for name, bit in CLASS_BITS.items()
    }
    return _ClassVocab(vocab, flag_ids)


def _parse_pattern(action: str, terms: list[str], source: str) -> _Pattern:
    """Parse one line. `source` identifies it in error messages."""
    if action not in _ACTIONS:
        raise PersonCorefError(
            f"The pattern {source} has the unknown action {action!r}. Use one of: {', '.join(_ACTIONS)}."
        )
    try:
        return _Pattern(action, list(_parse_slots(terms)))
    except KeyError as error:
        raise PersonCorefError(
            f"The pattern {source} has the unknown word class {error}. Use a class from data/patterns/README.md."
        ) from error


def _parse_slots(terms: list[str]) -> Iterator[_Slot]:
    flag_ids, is_target = _build_class_vocab().flag_ids, False
    for term in terms:
        is_target |= term.startswith("[")
        alternatives = [
            {flag_ids[name.lstrip("!")]: not name.startswith("!") for name in alternative.split("&") if name != "Any"}
            for alternative in term.strip("[]?").split("|")
        ]
        yield _Slot(alternatives, is_target, "?" in term)
        is_target &= "]" not in term
