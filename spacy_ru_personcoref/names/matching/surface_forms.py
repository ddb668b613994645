"""Match a word against a set of names in any surface form: declined, plural, derived or transliterated."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ...morphology.declension import FAMILY
from ...morphology.derivation import Derivation, find_source_names
from ...morphology.surnames import get_feminine_family_key
from ...text.lexemes import NOM
from ...text.normalization import is_cyrillic
from ...text.transliteration import get_transliteration_key
from ...types import FEMALE, FIRST, LAST, MALE
from ..lexicon.diminutives import get_full_first_names
from ..word_analyses import ALL_CASES_MASK, analyze_name_word, expand_truncated_vocative

_PLURAL_SURNAME_LOG_ODDS = -3.0
_VERBATIM_LOG_ODDS = -40.0  # of a word that is spelled exactly as a name of the set but fits no paradigm
_MAX_ENDING_LENGTH = 12
_MIN_STEM_LENGTH = 5  # a shorter stem also occurs inside unrelated words
_MAX_SEARCHED_LETTERS = 64
# The rest of the name, an optional suffix and an ending. This is only a prefilter, so it may accept too much.
_STEM_CONTINUATION = re.compile(
    ".{0,2}(?:[ое]в|[иы]н)?(?:[сц]к|щин|изм|истк?|е?ц|к)?(?:[аеиоуыюяьй]{0,2}|[аеиоыя](?:[вмх]|го|му|ми))"
)


class FormAnalysis(NamedTuple):
    """One morphological analysis of a word as a form of a name."""

    lemma: str  # normalized
    part: str
    gender: str
    cases: int = ALL_CASES_MASK  # a bit mask
    score: float = 0.0  # log odds
    derivation: Derivation | None = None


def analyze_form(norm: str) -> Iterator[FormAnalysis]:
    """Yield every analysis of the normalized word `norm` as a declined first name, surname or patronymic."""
    for (part, gender), analyses in analyze_name_word(norm).items():
        for score, lemma, cases in analyses:
            yield FormAnalysis(lemma, part, gender, cases, score + _PLURAL_SURNAME_LOG_ODDS * (gender == FAMILY))


class SurfaceFormMatcher:
    """Finds the analyses under which a word is a form of one of a fixed set of names."""

    def __init__(self, families: Iterable[str], given_names: Iterable[str] = ()) -> None:
        """Index the names. Each of these strings is an entry, as `find_entry` returns it.

        families: Surnames, as `get_feminine_family_key` returns them.
        given_names: First names and patronymics, normalized and in the nominative.
        """
        self._families, self._given_names = set(families), set(given_names)
        entries = self._families | self._given_names
        self._stems = {entry[: max(len(entry) - 2, min(len(entry) - 1, 3), 2)] for entry in entries}
        # Stems with a fleeting vowel: «Орёл», «Орла»; «Лев», «Льва».
        self._stems |= {name[:2] for name in self._families if name.endswith(("ел", "ец", "яц")) and len(name) == 4}
        self._stems |= {"льв"} if "лев" in self._given_names else set()
        self._prefixes = {stem[:3] for stem in self._stems}

    def can_match(self, norm: str) -> bool:
        """Return False if the Cyrillic word `norm` is certainly no form of an entry. This is a fast prefilter."""
        if norm[:3] not in self._prefixes and norm[:2] not in self._prefixes:
            return False
        lengths = range(max(2, len(norm) - _MAX_ENDING_LENGTH), len(norm) + 1)
        return any(norm[:length] in self._stems and _STEM_CONTINUATION.fullmatch(norm, length) for length in lengths)

    def find_entry(self, analysis: FormAnalysis) -> str:
        """Return the entry that `analysis` is a form of, or "". A diminutive matches its full name."""
        if analysis.part == LAST:
            return family if (family := get_feminine_family_key(analysis.lemma)) in self._families else ""
        names = [analysis.lemma, *(sorted(get_full_first_names(analysis.lemma)) if analysis.part == FIRST else ())]
        return next((name for name in names if name in self._given_names), "")

    def match_declined(self, norm: str, *, include_vocatives: bool = True) -> list[FormAnalysis]:
        """Return the analyses of `norm` as a case form of an entry.

        include_vocatives: Also match a truncated vocative, such as «Вань».
        """
        verbatim = (FormAnalysis(norm, part, MALE, score=_VERBATIM_LOG_ODDS) for part in (FIRST, LAST))
        analyses = [*analyze_form(norm), *verbatim]
        if include_vocatives and (lemma := expand_truncated_vocative(norm)):
            analyses += [
                analysis._replace(cases=1 << NOM) for analysis in analyze_form(lemma) if analysis.lemma == lemma
            ]
        return list(filter(self.find_entry, analyses))

    def match_derived(self, norm: str) -> list[FormAnalysis]:
        """Return the analyses of `norm` as an adjective or noun derived from an entry: «Петина», «кравцовщина»."""
        sources = find_source_names(norm, lambda name, part: bool(self.find_entry(FormAnalysis(name, part, MALE))))
        return [FormAnalysis(name, part, MALE, derivation=derivation) for name, part, derivation in sources]

    def match_transliterated(self, word: str) -> FormAnalysis | None:
        """Return the analysis of a Latin-script `word`, or None.

        Its lemma is the entry itself. Its gender is "" if the spelling does not show one.
        """
        spelling = get_transliteration_key(word.removesuffix("'s"))
        stem = spelling.rstrip("aeiou")
        index = self._latin_index
        return index.get(spelling) or (index.get(stem) if len(stem) >= _MIN_STEM_LENGTH else None)

    def match_substrings(self, letters: str) -> Iterator[FormAnalysis]:
        """Yield the entries inside a run of letters such as «iipetrov», longest first.

        A short entry must be at one end of the run and cover nearly all of it.
        """
        spelling = get_transliteration_key(letters[:_MAX_SEARCHED_LETTERS])
        max_extra_letters = 0 if is_cyrillic(letters) else 2
        for length in range(len(spelling), 2, -1):
            extra_letters = len(spelling) - length
            for start in range(extra_letters + 1):
                is_reliable = length >= _MIN_STEM_LENGTH or (
                    extra_letters <= max_extra_letters and start in (0, extra_letters)
                )
                analysis = self._latin_index.get(spelling[start : start + length]) if is_reliable else None
                if analysis and (analysis.part == LAST or start == 0):  # «romashka» does not contain «Машка»
                    yield analysis

    @cached_property
    def _latin_index(self) -> dict[str, FormAnalysis]:
        """The entries by the `get_transliteration_key` of their full forms and of their stems."""
        index = {}
        for part, entries in ((FIRST, self._given_names), (LAST, self._families)):
            for entry in sorted(entries):
                spelling = get_transliteration_key(entry)
                if part == LAST and entry.endswith(("ова", "ева", "ина", "ына", "ая")):
                    masculine_spelling = spelling[:-3] + "i" if entry.endswith("ая") else spelling[:-1]
                    index[masculine_spelling] = FormAnalysis(entry, LAST, MALE)
                    index[spelling] = FormAnalysis(entry, LAST, FEMALE)
                else:
                    index[spelling] = FormAnalysis(entry, part, "")
                if len(stem := spelling.rstrip("aeiou")) >= _MIN_STEM_LENGTH:
                    index.setdefault(stem, FormAnalysis(entry, part, ""))
        return {spelling: analysis for spelling, analysis in index.items() if len(spelling) > 2}
