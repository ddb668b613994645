"""Cluster document entities into people. The result does not depend on the order in which the texts were added."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..ml.linear import FeatureWeights, LinearScorer, load_feature_weights
from ..names.matching.comparison import MatchLevel
from ..names.matching.normalized_name import (
    NormalizedName,
    get_name_rank,
    is_identifying_name,
    normalize_name_across_documents,
)
from ..text.phonetic_keys import get_phonetic_key
from .blocking import BlockingIndex, CandidateList, PersonCandidate
from .cannot_link import PERSON_CANNOT_LINK_RULES
from .document_entities import DocumentEntity
from .features import PERSON_CONTEXT_FEATURES, ContextMatch
from .occupations import are_occupations_incompatible, is_same_office, parse_occupation
from .profile import EntityFeatures, Profile
from .watch_list_entry import WatchListEntry

CROSS_DOCUMENT_WEIGHTS_NAME = "cross_document"
_MIN_MARGIN = 1.0  # in log-odds, between the best candidate and the next
_MAX_COOCCURRING_SURNAMES = 12  # per text
_MAX_VARIANTS = 6  # per person; also limits the alternate names
_SMOOTHING_TEXT_COUNT = 100  # added to the collection's size, so that no surname is frequent in a small collection


class ScoredCandidate(NamedTuple):
    """A candidate with its total score: the log-odds against a new person."""

    candidate: PersonCandidate
    context_features: list[float]  # the values of `PERSON_CONTEXT_FEATURES`
    score: float


class CrossDocumentResolver:
    """Greedy entity resolution: from the fullest name down, link each entity to an existing person or to a new one."""

    def __init__(self, watch_list: Sequence[WatchListEntry] = (), weights: FeatureWeights | None = None) -> None:
        """Create a resolver for one collection.

        watch_list: The people who exist before any entity is linked.
        weights: The weight of each name and context feature, by name. By default, the bundled weights.
        """
        weights = weights or load_feature_weights(CROSS_DOCUMENT_WEIGHTS_NAME)
        self._context_scorer = LinearScorer(PERSON_CONTEXT_FEATURES, weights)
        self._index = BlockingIndex(weights)
        self._people: list[Profile] = []
        self._watch_list_by_name: dict[tuple, list[Profile]] = defaultdict(list)
        self._watch_list_by_source: dict[str, list[Profile]] = defaultdict(list)
        self._surname_frequencies: dict[str, float] = {}
        for entry in watch_list:
            self._add_watch_list_entry(entry)

    def identify(self, entities: Iterable[DocumentEntity]) -> list[Profile]:
        """Return the people of the watch-list and of `entities`, in order of creation. Call it once."""
        by_name: dict[NormalizedName, list[EntityFeatures]] = defaultdict(list)
        for query in self._extract_features(entities):
            if not self._link_by_watch_list(query):
                by_name[query.name].append(query)
        for name in sorted(by_name, key=lambda name: (get_name_rank(name), len(by_name[name])), reverse=True):
            # Entities with more positions come first: their evidence then helps to link the others.
            self._resolve_name(name, sorted(by_name.pop(name), key=lambda query: -len(query.entity.positions)))
        return self._people

    def _extract_features(self, entities: Iterable[DocumentEntity]) -> Iterator[EntityFeatures]:
        """Yield the features of each entity, and then set `_surname_frequencies`."""
        text_count, surname_counts = 0, Counter[str]()
        ordered = sorted(entities, key=lambda entity: entity.chain_id)
        for _, text_entities in groupby(ordered, key=lambda entity: entity.source):
            by_frequency = sorted(text_entities, key=lambda entity: -entity.mention_count)
            names = [normalize_name_across_documents(entity.name) for entity in by_frequency]
            surnames = [get_phonetic_key(name.last[-1]) if name.last else None for name in names]
            distinct_surnames = [surname for surname in dict.fromkeys(surnames) if surname is not None]
            top_surnames = distinct_surnames[:_MAX_COOCCURRING_SURNAMES]
            text_count += 1
            surname_counts.update(top_surnames)
            for entity, name, surname in zip(by_frequency, names, surnames, strict=True):
                cooccurring = tuple([other for other in top_surnames if other != surname])
                yield EntityFeatures(entity, name, parse_occupation(entity.positions), cooccurring)
        smoothed_total = text_count + _SMOOTHING_TEXT_COUNT
        self._surname_frequencies = {surname: count / smoothed_total for surname, count in surname_counts.items()}

    def _add_watch_list_entry(self, entry: WatchListEntry) -> None:
        main_name, *aliases = dict.fromkeys(map(normalize_name_across_documents, entry.parse_names()))
        # A short alias is not a variant: it matches only its exact spelling, not everyone with that surname.
        person = Profile(main_name, len(self._people), entry, tuple(filter(is_identifying_name, aliases)))
        person.occupation = parse_occupation(entry.positions)
        self._people.append(person)
        for name in (main_name, *person.variants):
            self._index.add_name(person, name)
        for lookup_key in dict.fromkeys(map(_get_unordered_key, (main_name, *aliases))):
            self._watch_list_by_name[lookup_key].append(person)
        for source in entry.only_in:
            self._watch_list_by_source[source].append(person)

    def _link_by_watch_list(self, query: EntityFeatures) -> bool:
        """Link `query` and return True if exactly one watch-list entry claims it. No feature overrides that."""
        name_matches = self._watch_list_by_name.get(_get_unordered_key(query.name), [])
        source_matches = self._watch_list_by_source.get(query.entity.source, ())
        people = [person for person in source_matches if person in name_matches or self._can_have_name(person, query)]
        people = people or [person for person in name_matches if _is_consistent_with_entry(person, query)]
        if len(people) == 1:
            self._link(query, people[0])
        return len(people) == 1

    def _can_have_name(self, person: Profile, query: EntityFeatures) -> bool:
        return bool(self._index.match_person(query.name, 1, person)) and _are_genders_compatible(
            query.name, person.name
        )

    def _resolve_name(self, name: NormalizedName, queries: list[EntityFeatures]) -> None:
        name_count = len(queries)
        candidates = CandidateList(self._index.find_candidates(name, name_count))
        for _ in range(2 if candidates else 0):  # the evidence that one entity adds may resolve an earlier one
            unlinked = [query for query in queries if not self._link_to_best(query, candidates)]
            if len(unlinked) == len(queries):
                break
            queries = unlinked
        self._cluster_unlinked(name, queries, name_count)

    def _cluster_unlinked(self, name: NormalizedName, queries: list[EntityFeatures], name_count: int) -> None:
        """Create people for the entities of `name` that were linked to no existing person."""
        created = CandidateList(())
        ambiguous_person = None
        for query in queries:
            if self._link_to_best(query, created):
                continue
            # A full name that matches several namesakes equally gets one more person, not one for each text.
            is_ambiguous = is_identifying_name(name) and any(self._filter_candidates(query, created))
            if is_ambiguous and ambiguous_person:
                self._link(query, ambiguous_person)
                continue
            # Two namesakes in one text must not compete for the entities of every other text.
            source = query.entity.source
            has_namesake_in_text = any(source in candidate.person.sources for candidate in created.select(query))
            person = self._create_person(query)
            if is_ambiguous:
                ambiguous_person = person
            elif not has_namesake_in_text and (candidate := self._index.match_person(name, name_count, person)):
                created.append(candidate)

    def _filter_candidates(
        self, query: EntityFeatures, candidates: CandidateList
    ) -> Iterator[tuple[PersonCandidate, ContextMatch]]:
        """Yield the candidates that neither `only_in` nor a cannot-link constraint excludes."""
        for candidate in candidates.select(query):
            person = candidate.person
            entry = person.watch_list_entry
            if entry and entry.only_in and query.entity.source not in entry.only_in:
                continue
            shared_surnames = person.cooccurring_surnames.intersection(query.cooccurring_surnames)
            context = ContextMatch(query, person, shared_surnames, self._surname_frequencies)
            if not any(constraint(candidate.name_match, context) for constraint in PERSON_CANNOT_LINK_RULES):
                yield candidate, context

    def _link_to_best(self, query: EntityFeatures, candidates: CandidateList) -> bool:
        """Return True if `query` was linked. A candidate with the same full name takes priority over any score."""
        allowed = list(self._filter_candidates(query, candidates))
        exact = [(candidate, context) for candidate, context in allowed if _is_same_full_name(candidate)]
        best: PersonCandidate | None
        if len(exact) == 1:
            [(best, _)] = exact
        else:
            best = self.select_candidate(
                query, [self._score(candidate, context) for candidate, context in exact or allowed]
            )
        if best:
            self._link(query, best.person)
            self._add_variant(query.name, best)
        return best is not None

    def _score(self, candidate: PersonCandidate, context: ContextMatch) -> ScoredCandidate:
        values = [feature(context) for feature in PERSON_CONTEXT_FEATURES]
        return ScoredCandidate(candidate, values, candidate.score + self._context_scorer.score(values))

    def select_candidate(
        self, query: EntityFeatures, scored_candidates: list[ScoredCandidate]
    ) -> PersonCandidate | None:
        """Return the best candidate if it is more probable than a new person, or else None.

        Of several candidates within `_MIN_MARGIN` of the best score, exactly one must hold the office of `query`.
        """
        best_score = max((scored.score for scored in scored_candidates), default=0.0)
        if best_score <= 0:
            return None
        top = [scored.candidate for scored in scored_candidates if best_score - scored.score < _MIN_MARGIN]
        if len(top) > 1:  # a rule, as the corpora have too few such ties to fit a weight
            top = [candidate for candidate in top if is_same_office(query.occupation, candidate.person.occupation)]
        return top[0] if len(top) == 1 else None

    def _link(self, query: EntityFeatures, person: Profile) -> None:
        person.add_entity(query)
        for alternate_name in query.entity.alternate_names:
            if len(person.alternate_name_keys) < _MAX_VARIANTS:
                self._index.add_alternate_name(person, alternate_name)

    def _add_variant(self, name: NormalizedName, candidate: PersonCandidate) -> None:
        """Index a linked full name. A new spelling matches further ones, and a patronymic excludes later namesakes."""
        person, similarity = candidate.person, candidate.name_match.similarity
        if not is_identifying_name(name) or name in person.variants or not _are_genders_compatible(name, person.name):
            return
        if person.watch_list_entry and get_name_rank(name) > get_name_rank(person.name):
            person.variants += (person.name,) if is_identifying_name(person.name) else ()
            person.name = name
            self._index.add_name(person, name)
        elif {similarity.first, similarity.last} != {MatchLevel.SAME} and len(person.variants) < _MAX_VARIANTS:
            person.variants += (name,)
            self._index.add_name(person, name)

    def _create_person(self, query: EntityFeatures) -> Profile:
        person = Profile(query.name, len(self._people))
        self._people.append(person)
        self._index.add_name(person, query.name)
        self._link(query, person)
        return person


def _get_unordered_key(name: NormalizedName) -> tuple:
    """Return a lookup key that ignores the order of the first name and the surname."""
    return *sorted(name.first + name.last), name.patronymic, name.numeral


def _are_genders_compatible(left: NormalizedName, right: NormalizedName) -> bool:
    return left.gender == right.gender or None in (left.gender, right.gender)


def _is_consistent_with_entry(person: Profile, query: EntityFeatures) -> bool:
    """Return False only if a field that the user wrote excludes `query`: the gender, a position or `only_in`."""
    entry = person.watch_list_entry
    if (
        entry is None
        or entry.only_in
        or not _are_genders_compatible(query.name, normalize_name_across_documents(entry.main_name))
    ):
        return False
    return not are_occupations_incompatible(query.occupation, parse_occupation(entry.positions))


def _is_same_full_name(candidate: PersonCandidate) -> bool:
    name_match = candidate.name_match
    query_name, candidate_name = name_match.query_name, name_match.candidate_name
    return (
        is_identifying_name(query_name)
        and query_name.first == candidate_name.first
        and query_name.last == candidate_name.last
        and not name_match.similarity.is_reordered
        and _are_genders_compatible(query_name, candidate_name)
    )
