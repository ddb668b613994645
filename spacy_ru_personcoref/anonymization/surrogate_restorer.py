"""Find a key's surrogates in a new text, and write the real names in the same grammatical form."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator
from itertools import combinations_with_replacement, product, takewhile
from math import exp
from typing import NamedTuple

from ..caching import medium_lru_cache
from ..morphology.declension import FAMILY
from ..morphology.derivation import Derivation
from ..morphology.name_formatting import get_declension_gender
from ..morphology.surnames import get_feminine_family_key
from ..names.matching.surface_forms import FormAnalysis, SurfaceFormMatcher
from ..names.word_analyses import ALL_CASES_MASK
from ..text.edits import Edit, apply_edits
from ..text.lexemes import ACC, CASES, NOM, get_lexeme, make_case_mask
from ..text.normalization import is_cyrillic, normalize_word
from ..text.tokenizer import tokenize_text
from ..text.tokens import LINE_BREAK, Tokens
from ..text.transliteration import transliterate_to_latin
from ..types import FEMALE, FIRST, LAST, MALE, NICKNAME, PATRONYMIC, Name
from . import thresholds
from .case_model import GENDER_ROWS, MASK_WORDS, Mask, predict_mask_cases
from .inflection import CaseScorer, adjust_preposition, convert_surname_gender, copy_script_and_casing, inflect_part
from .key import AnonymizationKey, PersonEntry, Surrogate
from .text_scanner import NAME_LOOKAHEAD, Window

_AFFIXES = re.compile("(по-)?(.*?)(-(?:младш|старш).*)?", re.IGNORECASE | re.DOTALL)
_HYPHENATED = re.compile(r"[^\W\d_][-\xad]$")  # the rest of the word may be on the next line
_UNSET_INDEX = -1


class _TokenMatch(NamedTuple):
    """A token as a form of one of a person's surrogates."""

    token_index: int
    surrogate: Surrogate
    cases: int = ALL_CASES_MASK
    derivation: Derivation | None = None
    is_initial: bool = False  # the match then covers the following period too


type _MatchByPerson = dict[PersonEntry, _TokenMatch]


class SurrogateRestorer:
    """Restores the real names in texts that use the surrogates of `key` but are not in its edit log."""

    def __init__(self, key: AnonymizationKey) -> None:
        self._surrogates_by_entry: dict[str, list[tuple[PersonEntry, Surrogate]]] = defaultdict(list)
        unseen_relatives = list(_iter_unseen_relatives(key))
        families: set[str] = set()
        given_names: set[str] = set()
        for person in [*key.iter_people(), *unseen_relatives]:
            for surrogate in person.surrogates:
                if len(surrogate.lemma) > 1:
                    is_surname = surrogate.part in (LAST, NICKNAME)
                    entry = get_feminine_family_key(surrogate.lemma) if is_surname else normalize_word(surrogate.lemma)
                    (families if is_surname else given_names).add(entry)
                    self._surrogates_by_entry[entry].append((person, surrogate))
        self._matcher = SurfaceFormMatcher(families, given_names)
        self._unseen_relatives = set(unseen_relatives)
        self._match_cache: dict[tuple[str, tuple[FormAnalysis, ...]], _MatchByPerson] = {}

    def create_namesake_index(self) -> NamesakeIndex:
        """Return the state that `find_edits` keeps across the windows of one text."""
        return NamesakeIndex(self._unseen_relatives)

    def get_lookahead(self, word: str) -> int:
        """Return the number of characters that `find_edits` needs after `word`, or 0 if no surrogate starts in it."""
        if not self._surrogates_by_entry:
            return 0
        tokens = tokenize_text(word)
        may_start = _HYPHENATED.search(word) or any(self._match_token(tokens, index) for index in range(len(tokens)))
        return NAME_LOOKAHEAD if may_start else 0

    def find_edits(self, window: Window, namesakes: NamesakeIndex) -> Iterator[Edit]:
        """Yield an edit for each surrogate name that starts in `window`, in text order."""
        if not self._surrogates_by_entry:
            return
        tokens = window.tokens
        min_index = bisect_left(tokens.starts, window.start)
        matches = {
            index: token_matches
            for index in range(min_index, len(tokens))
            if (token_matches := self._match_token(tokens, index))
        }
        namesakes.add_mentions(matches.values())
        for start in matches:
            if start < min_index or not window.contains(tokens.starts[start]):
                continue
            sequences = {
                person: _match_name(tokens, matches, start, person, min_index)
                for person in namesakes.find_candidates(tokens, matches, start)
            }
            max_length = max(map(len, sequences.values()))
            sequences = {person: sequence for person, sequence in sequences.items() if len(sequence) == max_length}
            if edit := self._restore_name(tokens, sequences, namesakes.mentioned):
                min_index = tokens.get_token_range(edit.start, edit.end).stop
                adjusted = adjust_preposition(tokens, edit)
                yield adjusted if window.contains(adjusted.start) else edit

    def _match_token(self, tokens: Tokens, index: int) -> _MatchByPerson:
        """Return the match for each person whose surrogate the token at `index` can be.

        Equal tokens share one result, so its `token_index` fields are unset.
        """
        _, form, _ = _split_affixes(tokens.forms[index])
        if not (analyses := tuple(self._analyze_token(tokens, index, form))):
            return {}
        norm = normalize_word(form)
        if (norm, analyses) not in self._match_cache:
            matches = self._match_cache[norm, analyses] = {}
            for analysis in analyses:
                entry = self._matcher.find_entry(analysis) or analysis.lemma
                for person, surrogate in self._surrogates_by_entry.get(entry, ()):
                    if person not in matches and (
                        cases := _find_matching_cases(norm, analysis, surrogate, get_declension_gender(person.name))
                    ):
                        matches[person] = _TokenMatch(_UNSET_INDEX, surrogate, cases, analysis.derivation)
        return self._match_cache[norm, analyses]

    def _analyze_token(self, tokens: Tokens, index: int, form: str) -> list[FormAnalysis]:
        """Return the analyses of `form`, the token at `index` without its affixes, as a form of any surrogate."""
        norm = normalize_word(form)
        if not is_cyrillic(norm):
            analysis = self._matcher.match_transliterated(norm) if norm[:1].isalpha() else None
            return [analysis] if analysis else []
        if not self._matcher.can_match(norm):
            return []
        lexeme = get_lexeme(norm)
        is_common = lexeme.in_vocabulary and lexeme.morph.common_probability > (
            thresholds.MAX_UNCASED_SURROGATE_COMMON_RATIO
            if tokens.is_in_uncased_sentence(index)
            else thresholds.MAX_SURROGATE_COMMON_RATIO
        )
        if analyses := self._matcher.match_declined(norm, include_vocatives=not is_common):
            return [] if is_common and form.islower() else analyses
        # A word derived from a first name is often unrelated to the surrogate: «Петров» to Пётр, «родина» to Родион.
        return [
            analysis
            for analysis in self._matcher.match_derived(norm)
            if analysis.part == LAST
            or (
                analysis.lemma in self._surrogates_by_entry
                and not (is_common if form.islower() else analysis.lemma[-1] not in "ая")
            )
        ]

    def _restore_name(
        self, tokens: Tokens, sequences: dict[PersonEntry, list[_TokenMatch]], mentioned: set[PersonEntry]
    ) -> Edit | None:
        """Return the edit for the person and the case that fit the context best.

        sequences: The equally long matches of one name, by candidate person.
        mentioned: The people whose surrogate surname has occurred in the text.
        RETURNS: None for a first name that precedes a different surname, or that has several originals.
        """
        first_sequence = next(iter(sequences.values()))
        first_match, last_match = first_sequence[0], first_sequence[-1]
        token_range = range(first_match.token_index, last_match.token_index + 1 + last_match.is_initial)
        if all(match.surrogate.part != LAST for sequence in sequences.values() for match in sequence):
            sequences = {person: sequence for person, sequence in sequences.items() if person in mentioned} or sequences
            originals = {tuple(match.surrogate.original for match in sequence) for sequence in sequences.values()}
            if len(originals) > 1 or (
                _is_before_surname(tokens, token_range) and not self._match_token(tokens, token_range.stop)
            ):
                return None
        start, end = tokens.get_char_offsets(token_range)
        texts = {
            (person, case): _write_name(tokens, token_range, sequence, person, case)
            for person, sequence in sequences.items()
            for case in range(len(CASES))
            if (_intersect_cases(sequence) or ALL_CASES_MASK) >> case & 1
        }
        text = self._select_text(tokens, token_range, texts)
        return Edit(start, end + (text.endswith(".") and tokens.text[end : end + 1] == "."), text)

    def _select_text(self, tokens: Tokens, token_range: range, texts: dict[tuple[PersonEntry, int], str]) -> str:
        """Return the most probable of the restored `texts`, by person and case, of the name at `token_range`."""
        if len(distinct_texts := set(texts.values())) == 1:
            return distinct_texts.pop()
        masks = {token_range.start: Mask(token_range.stop, (MASK_WORDS[None],))}
        (probabilities,) = predict_mask_cases(tokens, masks, token_range.start)
        # A man's dative is spelled as his wife's accusative.
        if CaseScorer(tokens, token_range).has_other_direct_object:
            probabilities[:, ACC] *= exp(thresholds.SECOND_OBJECT_LOG_ODDS)
        scores: dict[tuple[PersonEntry, str], float] = defaultdict(float)
        for (person, case), text in texts.items():
            rows = GENDER_ROWS[get_declension_gender(person.name)]
            prior = exp(thresholds.UNSEEN_RELATIVE_LOG_ODDS * (person in self._unseen_relatives))
            scores[person, text] += prior * probabilities[rows, case].sum()
        _, text = max(scores, key=scores.__getitem__)
        return text


class _Namesakes(NamedTuple):
    people: list[PersonEntry]  # everyone who matches a sequence of tokens
    representatives: list[PersonEntry]  # one of them for each distinct restoration


class NamesakeIndex:
    """Reduces the people who share a surrogate to those whose restorations differ, so namesakes cost linear time."""

    def __init__(self, unseen_relatives: Container[PersonEntry]) -> None:
        self._unseen_relatives = unseen_relatives
        self.mentioned: set[PersonEntry] = set()  # the people whose surrogate surname has occurred
        self._seen_matches: set[int] = set()
        self._by_sequence: dict[tuple[int, ...], _Namesakes] = {}
        self._by_initials: dict[int, dict[frozenset[str], list[PersonEntry]]] = {}

    def add_mentions(self, matches: Iterable[_MatchByPerson]) -> None:
        """Add to `mentioned` the people whose surname is among the `matches` of some tokens."""
        for token_matches in matches:
            if id(token_matches) not in self._seen_matches:
                self._seen_matches.add(id(token_matches))
                people = {person for person, match in token_matches.items() if match.surrogate.part == LAST}
                if not people <= self.mentioned:
                    self.mentioned |= people
                    self._by_sequence.clear()

    def find_candidates(
        self, tokens: Tokens, matches_by_index: dict[int, _MatchByPerson], start: int
    ) -> list[PersonEntry]:
        """Return one person for each distinct restoration of the name at the token index `start`."""
        matches = list(takewhile(bool, (matches_by_index.get(index, {}) for index in range(start, start + 3))))
        people = [
            person
            for length in range(1, len(matches) + 1)
            for person in self._find_namesakes(matches[:length]).representatives
        ]
        window = range(max(start - 4, 0), min(start + 6, len(tokens)))
        letters = sorted(
            {tokens.norms[i] for i in window if len(tokens.norms[i]) == 1 and tokens.get_norm(i + 1) == "."}
        )
        for initials in combinations_with_replacement(letters, 2):
            people += self._index_initials(matches[0]).get(frozenset(initials), ())
        return list(dict.fromkeys(people))

    def _find_namesakes(self, matches: list[_MatchByPerson]) -> _Namesakes:
        """Return the people who occur in all `matches`, which are those of consecutive tokens."""
        if (signature := tuple(map(id, matches))) not in self._by_sequence:
            prefix_people = self._find_namesakes(matches[:-1]).people if len(matches) > 1 else matches[0]
            candidates = min(prefix_people, matches[-1], key=len)
            people = [person for person in candidates if all(person in token_matches for token_matches in matches)]
            representatives: dict[Hashable, PersonEntry] = {}
            for person in people:
                features = (
                    get_declension_gender(person.name),
                    person in self.mentioned,
                    person in self._unseen_relatives,
                )
                representatives.setdefault((*(token_matches[person] for token_matches in matches), *features), person)
            self._by_sequence[signature] = _Namesakes(people, list(representatives.values()))
        return self._by_sequence[signature]

    def _index_initials(self, token_matches: _MatchByPerson) -> dict[frozenset[str], list[PersonEntry]]:
        """Map one or two surrogate initials to a person for each distinct restoration of them."""
        if id(token_matches) not in self._by_initials:
            index: dict[frozenset[str], dict[Hashable, PersonEntry]] = defaultdict(dict)
            for person, match in token_matches.items():
                surrogates = [
                    surrogate
                    for surrogate in person.surrogates
                    if _is_full_form(surrogate, person) and surrogate.part != match.surrogate.part
                ]
                for pair, is_latin in product(combinations_with_replacement(surrogates, 2), (False, True)):
                    initials = frozenset((part, lemma[0], original[0]) for part, lemma, original in pair)
                    letters = frozenset(
                        normalize_word(transliterate_to_latin(lemma) if is_latin else lemma)[0] for _, lemma, _ in pair
                    )
                    index[letters].setdefault((match, get_declension_gender(person.name), initials), person)
            self._by_initials[id(token_matches)] = {letters: list(people.values()) for letters, people in index.items()}
        return self._by_initials[id(token_matches)]


def _iter_unseen_relatives(key: AnonymizationKey) -> Iterator[PersonEntry]:
    """Yield a man, a woman and a family for each surname of `key`, because a new text may mention any of them."""
    for original, *surrogate_surnames in key.surrogate_surnames.values():
        for gender in (MALE, FEMALE, FAMILY):
            surname = convert_surname_gender(original, MALE, gender)
            surrogates = [
                Surrogate(LAST, convert_surname_gender(lemma, MALE, gender), surname) for lemma in surrogate_surnames
            ]
            yield PersonEntry(Name(lastname=surname, gender=gender), {}, surrogates, {})


def _split_affixes(form: str) -> tuple[str, ...]:
    """Return the prefix, the name and the suffix of a form such as «по-петровски» or «Петров-младший»."""
    match = _AFFIXES.fullmatch(form) if "-" in form else None
    return match.groups("") if match else ("", form, "")


@medium_lru_cache
def _find_matching_cases(norm: str, analysis: FormAnalysis, surrogate: Surrogate, gender: str) -> int:
    """Return the bit mask of the cases in which `norm` is a form of `surrogate`, or 0.

    A surrogate has exactly one paradigm, although the analyses of a name may allow several.
    """
    if analysis.derivation or not is_cyrillic(norm):
        return ALL_CASES_MASK if analysis.derivation or analysis.gender in ("", gender) else 0
    if surrogate.part == FIRST and analysis.lemma != normalize_word(surrogate.lemma):
        # A diminutive that is not in the key.
        return analysis.cases if analysis.gender == gender else 0
    forms = [normalize_word(inflect_part(surrogate.lemma, surrogate.part, gender, case)) for case in range(len(CASES))]
    is_vocative = surrogate.part == FIRST and norm == forms[NOM][:-1] + "ь" * forms[NOM].endswith("я")  # «Вань»
    return make_case_mask(case for case, form in enumerate(forms) if form == norm) or is_vocative << NOM


def _intersect_cases(sequence: list[_TokenMatch]) -> int:
    cases = ALL_CASES_MASK
    for match in sequence:
        cases &= match.cases
    return cases


def _match_name(
    tokens: Tokens, matches: dict[int, _MatchByPerson], start: int, person: PersonEntry, min_index: int
) -> list[_TokenMatch]:
    """Return the matches that form one name of `person`: those from `start` on, and initials back to `min_index`."""
    first_match = matches[start][person]._replace(token_index=start)
    sequence, cases, index = [first_match], first_match.cases, start + 1
    while index < len(tokens) and tokens.separators[index] <= LINE_BREAK and not first_match.derivation:
        match = matches.get(index, {}).get(person) or _match_initial(
            tokens, index, person, sequence, (FIRST, PATRONYMIC, LAST)
        )
        if match is None or not cases & match.cases or _has_part(sequence, match.surrogate.part):
            break
        sequence.append(match._replace(token_index=index))
        cases, index = cases & match.cases, index + 1 + match.is_initial
    index = start - 2
    while index >= min_index and (match := _match_initial(tokens, index, person, sequence, (PATRONYMIC, FIRST))):
        sequence.insert(0, match)
        index -= 2
    return sequence


def _match_initial(
    tokens: Tokens, index: int, person: PersonEntry, sequence: list[_TokenMatch], parts: tuple[str, ...]
) -> _TokenMatch | None:
    """Match the token at `index` as the initial of the first of `parts` that fits and that `sequence` lacks."""
    if len(tokens.norms[index]) > 1 or tokens.get_norm(index + 1) != ".":
        return None
    for part in parts:
        candidates = (surrogate for surrogate in person.surrogates if surrogate.part == part)
        surrogate = next((surrogate for surrogate in candidates if _is_full_form(surrogate, person)), None)
        if (
            surrogate
            and not _has_part(sequence, part)
            and normalize_word(copy_script_and_casing(tokens.forms[index], surrogate.lemma))[0] == tokens.norms[index]
        ):
            return _TokenMatch(index, surrogate, is_initial=True)
    return None


def _has_part(sequence: list[_TokenMatch], part: str) -> bool:
    return any(match.surrogate.part == part for match in sequence)


def _is_full_form(surrogate: Surrogate, person: PersonEntry) -> bool:
    """Return False if `surrogate` is a diminutive of the surrogate first name of `person`."""
    return surrogate.part != FIRST or surrogate.lemma == person.given_names.get(FIRST)


def _is_before_surname(tokens: Tokens, token_range: range) -> bool:
    """Return True if a surname in the same case follows: «Андрей Тарковский» is not the surrogate Андрей."""
    index = token_range.stop
    is_adjacent = (
        tokens.get_form(index).istitle() and not tokens.is_sent_start[index] and tokens.separators[index] < LINE_BREAK
    )
    return (
        is_adjacent
        and "Surn" in tokens.get_lexeme(index).tag
        and not tokens.get_lexeme(index).morph.noun_cases.isdisjoint(
            tokens.get_lexeme(token_range.start).morph.noun_cases
        )
    )


def _write_name(tokens: Tokens, token_range: range, sequence: list[_TokenMatch], person: PersonEntry, case: int) -> str:
    """Return the text of `token_range` with the real name part for each match in `sequence`."""
    start, end = tokens.get_char_offsets(token_range)
    edits = [
        Edit(
            tokens.starts[match.token_index] - start,
            tokens.ends[match.token_index] - start,
            _write_original(tokens, match, person, case),
        )
        for match in sequence
    ]
    return apply_edits(tokens.text[start:end], edits)


def _write_original(tokens: Tokens, match: _TokenMatch, person: PersonEntry, case: int) -> str:
    """Return the real name part for `match` in `case`, with the token's affixes, script and letter case."""
    form, original = tokens.forms[match.token_index], match.surrogate.original
    if match.is_initial:
        return copy_script_and_casing(form, original)[0]
    if len(original) == 1:
        return f"{original}."
    case = case if is_cyrillic(form) else NOM
    prefix, name_form, suffix = _split_affixes(form)
    inflected = inflect_part(original, match.surrogate.part, get_declension_gender(person.name), case, match.derivation)
    return prefix + copy_script_and_casing(name_form, inflected) + suffix
