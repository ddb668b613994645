"""Propagate known names through a text, to occurrences that are not detected mentions.

These are lowercase and plural forms, derived words, transliterations and identifiers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ..data import load_word_set
from ..morphology.declension import FAMILY, restore_spelling
from ..morphology.derivation import NOUN, POSSESSIVE, Derivation
from ..morphology.name_formatting import get_declension_gender
from ..morphology.surnames import get_feminine_family_key
from ..names.lexicon.diminutives import load_diminutives
from ..names.matching.surface_forms import FormAnalysis, SurfaceFormMatcher
from ..text.lexemes import NOM, Probability, get_lexeme
from ..text.normalization import is_cyrillic, normalize_word
from ..text.tokens import Tokens
from ..types import FIRST, LAST, MALE, NAME_PARTS, NICKNAME, PATRONYMIC, Name
from . import thresholds
from .homonym_filter import HomonymFilter
from .identifiers import find_identifier_segments, parse_segment_name
from .inflection import CaseScorer, convert_surname_gender
from .name_context import find_initial_pair
from .name_words import is_common_lexeme
from .span_index import SpanIndex
from .spans import IDENTIFIER, INITIAL, SHARED_SURNAME, NameSpan, PartSpan, Subject
from .term_filter import is_doubtful_term


class EntryReferent(NamedTuple):
    """A subject whose name contains an entry of the matcher."""

    subject: Subject
    part: str
    lemma: str  # the entry as this subject's name spells it
    confidence: float = 1.0  # the highest among the spans with this entry

    def build_span(self, start: int, end: int, case: int = NOM, form_type: str | Derivation | None = None) -> NameSpan:
        """Return a span of this subject between the character offsets `start` and `end`."""
        return NameSpan(self.subject, (PartSpan(start, end, self.part, self.lemma, case, form_type, self.confidence),))


class Propagator(SpanIndex):
    """A span index that adds further occurrences of known names to itself."""

    def __init__(
        self, tokens: Tokens, spans: Iterable[NameSpan], blocked: Collection[int] = (), terms: Collection[int] = ()
    ) -> None:
        """Start from `spans`.

        blocked: The indexes of the tokens that are never masked.
        terms: The result of `find_terms`. These tokens do not propagate, and only a confident name masks them.
        """
        super().__init__(tokens, spans)
        self.blocked, self._terms = blocked, terms
        self._term_starts = {tokens.starts[index] for index in terms}
        self.homonym_filter = HomonymFilter(tokens, self.masked)
        self._matcher = SurfaceFormMatcher(())
        self._referents: Mapping[str, list[EntryReferent]] = {}
        self._weak_entries: Collection[str] = ()

    def propagate_masked_names(self) -> None:
        """Mask the other occurrences of the names in `spans`.

        An uncertain name that is also a common word does not propagate to lowercase dictionary words: «Русский» does
        not mask «русских». An improbable one does not propagate at all.
        """
        counts: dict[str, Counter[EntryReferent]] = defaultdict(Counter)
        confidences: dict[str, float] = defaultdict(float)
        families: set[str] = set()
        given_names: set[str] = set()
        for subject, parts in self.spans:
            for part_span in filter(self._can_propagate, parts):
                is_surname = part_span.part in (LAST, NICKNAME)
                for lemma in _split_compound_name(part_span.lemma):
                    entry = get_feminine_family_key(lemma) if is_surname else normalize_word(lemma)
                    (families if is_surname else given_names).add(entry)
                    counts[entry][EntryReferent(subject, part_span.part, lemma)] += 1
                    confidences[entry] = max(confidences[entry], part_span.confidence)
        referents = {
            entry: [referent._replace(confidence=confidences[entry]) for referent, _ in referent_counts.most_common()]
            for entry, referent_counts in counts.items()
        }
        name_by_diminutive = {form: name for name in sorted(given_names) for form in load_diminutives().get(name, ())}
        for form in name_by_diminutive.keys() - referents.keys():
            full_name_referents = referents[name_by_diminutive[form]]
            referents[form] = [referent._replace(part=FIRST, lemma=form.title()) for referent in full_name_referents]
        weak_entries = {entry for entry, (referent, *_) in referents.items() if _is_weak(referent)}
        matcher = SurfaceFormMatcher(families, given_names | name_by_diminutive.keys())
        self.propagate_names(matcher, referents, weak_entries)

    def _can_propagate(self, part_span: PartSpan) -> bool:
        is_name_form = part_span.part in NAME_PARTS and part_span.form_type in (None, SHARED_SURNAME)
        is_improbable = part_span.confidence < thresholds.MIN_PROPAGATED_COMMON_WORD_CONFIDENCE and is_common_lexeme(
            get_lexeme(normalize_word(part_span.lemma))
        )
        return is_name_form and not is_improbable and part_span.start not in self._term_starts

    def propagate_names(
        self,
        matcher: SurfaceFormMatcher,
        referents: Mapping[str, list[EntryReferent]],
        weak_entries: Collection[str] = (),
    ) -> None:
        """Mask every token that `matcher` matches.

        referents: The referents of each entry of `matcher`, the most frequently mentioned first.
        weak_entries: The entries that do not propagate to lowercase dictionary words.
        """
        self._matcher, self._referents, self._weak_entries = matcher, referents, weak_entries
        if not referents:
            return
        candidates = set(filter(self._is_candidate, self._content_norms))
        for index in [index for index, norm in enumerate(self.tokens.norms) if norm in candidates]:
            if index in self.masked:
                self._reanalyze_as_possessive(index)
            elif index not in self.blocked:
                for span in list(self._match_token(index)):
                    if not is_doubtful_term(self.tokens, span, self._terms):
                        self.add_span(span)
                        self.attach_initials(index)

    def mask_identifiers(self, *, include_unknown: bool = False) -> None:
        """Mask the identifier segments that contain one of the names propagated last.

        include_unknown: Also mask every handle and login, and the e-mail addresses and file names with any name.
        """
        for segment in find_identifier_segments(self.tokens.text):
            start, end, letter_runs = segment.start, segment.end, segment.letter_runs
            token_range = self.tokens.get_token_range(start, end)
            is_single_word = len(letter_runs) == 1 == len(token_range)
            if is_single_word and token_range.start in self.masked and not segment.is_personal:
                continue
            searched_runs = letter_runs if self._referents else ()
            analyses = [analysis for run in searched_runs for analysis in self._matcher.match_substrings(run)]
            if best_analysis := max(analyses, key=lambda analysis: analysis.part == LAST, default=None):
                referent = self._select_referent(best_analysis.lemma)
            elif (
                include_unknown
                and not any(map(self.blocked.__contains__, token_range))
                and (name := parse_segment_name(self.tokens.text, segment))
            ):
                part = LAST if name.lastname else FIRST if name.firstname else NICKNAME
                subject = self.get_unlinked_subject(name)
                referent = EntryReferent(subject, part, getattr(name, part), thresholds.RULE_CONFIDENCE)
            else:
                continue
            self.add_span(referent.build_span(start, end, form_type=IDENTIFIER))

    def attach_initials(self, index: int) -> None:
        """Extend the span of the surname at `index` over two adjacent initials: «иванову и.и.»."""
        tokens, (surname, *_) = self.tokens, self.spans[self.masked[index]].parts
        indexes = find_initial_pair(tokens, index) if surname.part == LAST else ()
        if self.masked.keys().isdisjoint(indexes):
            for i, part in zip(indexes, (FIRST, PATRONYMIC), strict=False):
                start, end = tokens.starts[i], tokens.ends[i + (tokens.get_norm(i + 1) == ".")]
                initial = PartSpan(start, end, part, tokens.forms[i].upper(), NOM, INITIAL, surname.confidence)
                self.extend_span(index, initial)

    @cached_property
    def _content_norms(self) -> list[str]:
        """The distinct norms of the text, except function words and single letters."""
        function_words = load_word_set("function_words")
        return [
            norm
            for norm in set(self.tokens.norms)
            if len(norm) > 1 and norm[0].isalpha() and norm not in function_words
        ]

    def _is_candidate(self, norm: str) -> bool:
        if norm[0].isascii() or "-" in norm:
            return True
        matcher = self._matcher
        return matcher.can_match(norm) and bool(matcher.match_declined(norm) or matcher.match_derived(norm))

    def _match_token(self, index: int) -> Iterator[NameSpan]:
        """Yield the spans in the token at `index`.

        One component of a hyphenated token may be a name: «по-петровски», «Иванов-старший». If no component is
        lowercase, the span covers the whole token.
        """
        tokens = self.tokens
        start, end, form = tokens.starts[index], tokens.ends[index], tokens.forms[index]
        if span := self._match_form(index, start, end, form):
            yield span
        elif "-" in form:
            is_partial = len(form) == end - start and any(map(str.islower, form.split("-")))
            for component in re.finditer(r"[^\W\d_]{3,}", form):
                offsets = (start + component.start(), start + component.end()) if is_partial else (start, end)
                if span := self._match_form(index, *offsets, component[0]):
                    yield span

    def _match_form(self, index: int, start: int, end: int, form: str) -> NameSpan | None:
        """Return a span from `start` to `end` if `form`, the token at `index` or a component of it, is a known name."""
        norm = normalize_word(form)
        if (is_cyrillic(norm) and not self._matcher.can_match(norm)) or self.homonym_filter.is_common_usage(index):
            return None
        if not is_cyrillic(norm):
            analysis = self._matcher.match_transliterated(norm)
            if analysis is None:
                return None
            return self._select_referent(analysis.lemma, analysis.gender).build_span(start, end)
        analyses = self._matcher.match_declined(norm)
        if self._weak_entries and self._is_homonym_of_weak_entry(form, analyses):
            return None
        if analyses and self.homonym_filter.can_be_name(index, form):
            return self._build_declined_span(index, start, end, analyses)
        return self._match_derived_form(index, start, end, form)

    def _is_homonym_of_weak_entry(self, form: str, declined_analyses: list[FormAnalysis]) -> bool:
        if not form.islower() or not get_lexeme(normalize_word(form)).in_vocabulary:
            return False
        analyses = [*declined_analyses, *self._matcher.match_derived(normalize_word(form))]
        return all(self._matcher.find_entry(analysis) in self._weak_entries for analysis in analyses)

    def _build_declined_span(self, index: int, start: int, end: int, analyses: list[FormAnalysis]) -> NameSpan:
        """Return the span for the analysis that best fits the context and the genders of the referents."""
        scorer = CaseScorer(self.tokens, range(index, index + 1))

        def score_analysis(analysis: FormAnalysis) -> float:
            referents = self._referents[self._matcher.find_entry(analysis)]
            has_referent = analysis.gender == FAMILY or any(
                analysis.gender == get_declension_gender(referent.subject.name) for referent in referents
            )
            case_score = scorer.score_cases(analysis.gender, analysis.cases)
            return case_score + analysis.score + (0 if has_referent else thresholds.UNSEEN_RELATIVE_LOG_ODDS)

        analysis = max(analyses, key=score_analysis)
        referent = self._select_referent(self._matcher.find_entry(analysis), analysis.gender)
        if referent.part == FIRST:
            referent = referent._replace(lemma=restore_spelling(referent.lemma, analysis.lemma).title())
        return referent.build_span(start, end, scorer.predict_case(analysis.gender, analysis.cases))

    def _select_referent(self, entry: str, gender: str = "") -> EntryReferent:
        """Return the first referent of `entry` that fits `gender`, where "" fits all.

        A surname in another gender, or in the plural, refers to a new subject.
        """
        referents = self._referents[entry]
        for referent in referents:
            referent_gender = referent.subject.name.gender or gender.replace(FAMILY, MALE)
            if not gender or referent_gender == gender or referent.part != LAST:
                return referent
        relative = referents[0]
        surname = convert_surname_gender(relative.lemma, relative.subject.name.gender, gender)
        return relative._replace(
            subject=self.get_unlinked_subject(Name(lastname=surname, gender=gender)), lemma=surname
        )

    def _match_derived_form(self, index: int, start: int, end: int, form: str) -> NameSpan | None:
        """Return a span if `form` is derived from a known name. A possessive with a common homonym needs evidence."""
        lexeme = get_lexeme(normalize_word(form))
        is_common = (
            lexeme.in_vocabulary
            and lexeme.morph.common_probability >= thresholds.MIN_COMMON_RATIO
            and lexeme.morph.get_probability("Poss") < Probability.HALF
        )
        for analysis in self._matcher.match_derived(normalize_word(form)):
            assert analysis.derivation is not None
            derivation_type, ending = analysis.derivation
            if derivation_type == NOUN and analysis.part == FIRST:
                continue
            is_capitalized_mid_sentence = form.istitle() and not self.tokens.is_sent_start[index]
            if (
                derivation_type != POSSESSIVE
                or not is_common
                or is_capitalized_mid_sentence
                or self.homonym_filter.is_before_agreeing_noun(index, ending)
            ):
                return self._build_derived_span(start, end, analysis)
        return None

    def _build_derived_span(self, start: int, end: int, analysis: FormAnalysis) -> NameSpan:
        referent = self._select_referent(self._matcher.find_entry(analysis))
        return referent.build_span(start, end, form_type=analysis.derivation)

    def _reanalyze_as_possessive(self, index: int) -> None:
        """Reassign a bare surname at `index` that is a possessive of a known first name: «Машина сумка»."""
        span_index, norm = self.masked[index], self.tokens.norms[index]
        subject, (part_span, *other_parts) = self.spans[span_index]
        if other_parts or part_span.form_type or part_span.part != LAST:
            return
        if subject.name.firstname or subject.name.patronymic or not is_cyrillic(norm):
            return
        for analysis in self._matcher.match_derived(norm):
            if (
                analysis.derivation
                and analysis.part == FIRST
                and analysis.lemma[-1] in "ая"
                and self.homonym_filter.is_before_agreeing_noun(index, analysis.derivation.ending)
            ):
                self.spans[span_index] = self._build_derived_span(part_span.start, part_span.end, analysis)
                return


def _is_weak(referent: EntryReferent) -> bool:
    """Return True for an uncertain name that is also a common word."""
    is_uncertain = referent.confidence < thresholds.MIN_STRONG_CONFIDENCE
    return is_uncertain and is_common_lexeme(get_lexeme(normalize_word(referent.lemma)))


def _split_compound_name(lemma: str) -> list[str]:
    """Return the words of `lemma` and the components of its hyphenated words, without particles and initials."""
    words = [lemma] if lemma.isalpha() else [*lemma.split(), *re.split("[ -]", lemma)]
    return [
        word
        for word in dict.fromkeys(words)
        if len(word) > 1 and normalize_word(word) not in load_word_set("particles")
    ]
