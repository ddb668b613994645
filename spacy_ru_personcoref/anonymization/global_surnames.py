"""Mask the surnames of a key in every text, even where nothing shows them to be names."""

from collections.abc import Iterable, Iterator, Mapping

from ..names.matching.surface_forms import FormAnalysis, SurfaceFormMatcher
from ..text.tokens import Tokens
from ..types import LAST, Name
from . import thresholds
from .initials import mask_surname_initials
from .propagation import EntryReferent, Propagator
from .spans import NameSpan, Subject


class GlobalSurnamePropagator:
    """Searches the texts of a collection for one set of surnames."""

    def __init__(self, surnames: Mapping[str, list]) -> None:
        """surnames: The `global_surnames` of a key. Those that are added later are not searched for."""
        self._matcher, self._referents = _CachingMatcher(surnames), _Referents(surnames)

    def propagate_surnames(self, tokens: Tokens, spans: list[NameSpan], blocked_indexes: set[int]) -> list[NameSpan]:
        """Return `spans` and the other occurrences of the surnames, except at the tokens in `blocked_indexes`."""
        propagator = Propagator(tokens, spans, blocked_indexes)
        propagator.propagate_names(self._matcher, self._referents)
        mask_surname_initials(propagator)
        propagator.mask_identifiers()
        return propagator.merge_spans()


class _CachingMatcher(SurfaceFormMatcher):
    """Analyzes each word once, because the texts of a collection share most of their words."""

    def __init__(self, families: Iterable[str]) -> None:
        super().__init__(families)
        self._is_match: dict[str, bool] = {}
        self._declined: dict[tuple[str, bool], list[FormAnalysis]] = {}

    def can_match(self, norm: str) -> bool:
        if (is_match := self._is_match.get(norm)) is None:
            is_match = super().can_match(norm) and bool(self.match_declined(norm) or self.match_derived(norm))
            self._is_match[norm] = is_match
        return is_match

    def match_declined(self, norm: str, *, include_vocatives: bool = True) -> list[FormAnalysis]:
        if (norm, include_vocatives) not in self._declined:
            self._declined[norm, include_vocatives] = super().match_declined(norm, include_vocatives=include_vocatives)
        return self._declined[norm, include_vocatives]


class _Referents(Mapping[str, list[EntryReferent]]):
    """Maps each surname to a new unlinked subject. It is lazy, because a key may be large."""

    def __init__(self, surnames: Mapping[str, list]) -> None:
        self._surnames = surnames

    def __getitem__(self, family: str) -> list[EntryReferent]:
        surname, gender = self._surnames[family]
        subject = Subject(Name(lastname=surname, gender=gender), is_unlinked=True)
        return [EntryReferent(subject, LAST, surname, thresholds.RULE_CONFIDENCE)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._surnames)

    def __len__(self) -> int:
        return len(self._surnames)
