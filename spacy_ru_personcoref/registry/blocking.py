"""Blocking: select the few people whom a name may refer to, so that time stays linear in the collection's size."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ..ml.linear import FeatureWeights, LinearScorer
from ..names.matching.blocking import BlockingKey, get_exact_key, get_index_keys, get_query_keys, get_watch_list_keys
from ..names.matching.comparison import MatchLevel, compare_names
from ..names.matching.normalized_name import PART_SPELLED_OUT, NormalizedName, is_latin_name
from ..names.matching.similarity import NameSimilarity, compute_name_similarity
from ..text.normalization import normalize_word
from ..text.phonetic_keys import get_phonetic_key
from .features import PERSON_NAME_FEATURES, NameMatch
from .profile import EntityFeatures, Profile

# People are indexed fullest and most frequent name first, so a block that overflows loses only rare ones.
_MAX_FUZZY_BLOCK_SIZE = 6
_MAX_EXACT_BLOCK_SIZE = 300
_EXACT_KEY_TYPES = frozenset(["exactly", "both", "word", "initial"])
_TOP_CANDIDATE_COUNT = 4  # always scored; any other candidate must have a context key in common with the entity
_MAX_CANDIDATES_PER_CONTEXT_KEY = 3
_ALTERNATE_NAME_SIMILARITY = NameSimilarity(MatchLevel.MISSING, MatchLevel.SAME, MatchLevel.MISSING, is_reordered=True)


class PersonCandidate(NamedTuple):
    """A person whom a name may refer to, scored by the names alone."""

    person: Profile
    name_match: NameMatch
    name_features: list[float]  # the values of `PERSON_NAME_FEATURES`
    score: float


class BlockingIndex:
    """An inverted index of people by the blocking keys of their names."""

    def __init__(self, weights: FeatureWeights) -> None:
        """weights: The weight of each of `PERSON_NAME_FEATURES`, by name."""
        self._scorer = LinearScorer(PERSON_NAME_FEATURES, weights)
        self._blocks: dict[int, tuple[Profile, ...]] = {}  # by each key's hash, which takes far less memory
        self._has_watch_list = False

    def add_name(self, person: Profile, name: NormalizedName) -> None:
        """Index `person` under `name`."""
        blocking_keys = get_index_keys(name)
        if person.watch_list_entry:
            self._has_watch_list = True
            first_level, last_level, _, _ = name.completeness
            if (first_level, last_level) != (PART_SPELLED_OUT, PART_SPELLED_OUT) or is_latin_name(name):
                blocking_keys |= get_watch_list_keys(name)
        self._insert(person, blocking_keys)

    def add_alternate_name(self, person: Profile, alternate_name: str) -> None:
        """Record another surname or a nickname in `person`, and index the person under it."""
        phonetic_key = get_phonetic_key(normalize_word(alternate_name))
        person.alternate_name_keys += (phonetic_key,)
        self._insert(person, [("word", phonetic_key)])

    def _insert(self, person: Profile, blocking_keys: Iterable[BlockingKey]) -> None:
        for blocking_key in blocking_keys:
            key_type, block = blocking_key[0], self._blocks.get(hash(blocking_key), ())
            max_size = _MAX_EXACT_BLOCK_SIZE if key_type in _EXACT_KEY_TYPES else _MAX_FUZZY_BLOCK_SIZE
            if (len(block) < max_size or person.watch_list_entry) and person not in block[-1:]:
                self._blocks[hash(blocking_key)] = (*block, person)

    def find_candidates(self, name: NormalizedName, name_count: int) -> list[PersonCandidate]:
        """Return the indexed people who match `name`, in order of creation.

        name_count: The number of document entities that have `name`.
        """
        blocking_keys = get_query_keys(name) | {get_exact_key(name)}
        if self._has_watch_list:
            blocking_keys |= get_watch_list_keys(name)
        people = {person for blocking_key in blocking_keys for person in self._blocks.get(hash(blocking_key), ())}
        ordered = sorted(people, key=lambda person: person.index)
        return [candidate for person in ordered if (candidate := self.match_person(name, name_count, person))]

    def match_person(self, name: NormalizedName, name_count: int, person: Profile) -> PersonCandidate | None:
        """Return the best-scoring match of `name` with a name of `person`, or None if there is none."""
        if _has_patronymic_or_numeral_conflict(name, person.name):
            return None
        similarities = [
            (variant, compute_name_similarity(name, variant)) for variant in (person.name, *person.variants)
        ]
        if len(words := name.first + name.last) == 1 and get_phonetic_key(words[0]) in person.alternate_name_keys:
            similarities.append((person.name._replace(last=words), _ALTERNATE_NAME_SIMILARITY))
        best = None
        for variant, similarity in similarities:
            if similarity:
                name_match = NameMatch(name, variant, similarity, person, name_count)
                values = [feature(name_match) for feature in PERSON_NAME_FEATURES]
                score = self._scorer.score(values)
                if best is None or score > best.score:
                    best = PersonCandidate(person, name_match, values, score)
        return best


def _has_patronymic_or_numeral_conflict(left: NormalizedName, right: NormalizedName) -> bool:
    """Check a person's main name: a variant may lack the part that distinguishes the person from a namesake."""
    if not (left.patronymic and right.patronymic) and not (left.numeral and right.numeral):
        return False
    comparison = compare_names(left._replace(first=(), last=()), right._replace(first=(), last=()))
    return MatchLevel.CONFLICT in (comparison.patronymic, comparison.numeral)


class CandidateList:
    """The candidates of one name, the most probable first, with an index that prunes them by context."""

    def __init__(self, candidates: Iterable[PersonCandidate]) -> None:
        self._candidates = sorted(candidates, key=_get_sort_key)

    def __len__(self) -> int:
        return len(self._candidates)

    @cached_property
    def _by_context_key(self) -> dict[str, list[PersonCandidate]]:
        index: dict[str, list[PersonCandidate]] = defaultdict(list)
        for candidate in self._candidates[_TOP_CANDIDATE_COUNT:]:
            _index_by_context(index, candidate)
        return index

    def append(self, candidate: PersonCandidate) -> None:
        """Add `candidate` as the least probable one."""
        if len(self._candidates) >= _TOP_CANDIDATE_COUNT:
            _index_by_context(self._by_context_key, candidate)
        self._candidates.append(candidate)

    def select(self, query: EntityFeatures) -> list[PersonCandidate]:
        """Return the top candidates, and the others that have a context key in common with `query`."""
        if len(self._candidates) <= _TOP_CANDIDATE_COUNT:
            return self._candidates
        related = {
            candidate.person.index: candidate
            for context_key in _get_context_keys(query)
            for candidate in self._by_context_key.get(context_key, ())
        }
        return self._candidates[:_TOP_CANDIDATE_COUNT] + [related[index] for index in sorted(related)]


def _get_sort_key(candidate: PersonCandidate) -> tuple[int, int, int]:
    return -round(candidate.score), -len(candidate.person.sources), candidate.person.index


def _get_context_keys(subject: EntityFeatures | Profile) -> tuple[str, ...]:
    occupation = subject.occupation
    return *subject.cooccurring_surnames, *occupation.topics, *occupation.proper_nouns, *occupation.jobs


def _index_by_context(index: dict[str, list[PersonCandidate]], candidate: PersonCandidate) -> None:
    for context_key in _get_context_keys(candidate.person):
        if len(index[context_key]) < _MAX_CANDIDATES_PER_CONTEXT_KEY:
            index[context_key].append(candidate)
