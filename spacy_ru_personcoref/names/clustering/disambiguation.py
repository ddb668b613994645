"""Assign each mention of an ambiguous name, such as a bare surname, to the most salient candidate."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import itemgetter

from ...text.lexemes import get_person_noun_tags
from ...text.normalization import normalize_word
from ...types import MentionRecord
from . import thresholds

_PRECEDING_WINDOW, _FOLLOWING_WINDOW = 24, 8  # the candidates' mentions that add to salience
_get_offset = itemgetter(0)


@dataclass(eq=False)
class PersonCluster:
    """The mentions assigned to one person so far, with their honorifics and the person nouns of their descriptors."""

    mentions: list[MentionRecord] = field(default_factory=list)
    honorific_counts: Counter[str | None] = field(default_factory=Counter)
    roles: set[str] = field(default_factory=set)

    def add_mentions(self, mentions: list[MentionRecord]) -> None:
        """Assign `mentions` to this person, and count their honorifics and roles."""
        self.mentions += mentions
        for mention in mentions:
            self.honorific_counts[mention.address] += 1
            self.roles |= _get_roles(mention)


_Scores = dict[PersonCluster, float]
_Timeline = list[tuple[int, PersonCluster]]  # the start offset and the person of each mention, in text order


def _get_roles(mention: MentionRecord) -> set[str]:
    return (
        set(filter(get_person_noun_tags, normalize_word(mention.descriptor).split())) if mention.descriptor else set()
    )


def assign_mentions(mentions: list[MentionRecord], priors: _Scores, *, is_first_name_only: bool) -> list[PersonCluster]:
    """Add each mention of one ambiguous name to a candidate or to a new person, and return the people who got any.

    priors: The prior weight of each candidate.
    is_first_name_only: The name is a bare first name, which may also refer to someone who is not a candidate.
    """
    by_honorific: dict[str | None, list[MentionRecord]] = defaultdict(list)
    for mention in mentions:
        by_honorific[mention.address].append(mention)
    assigned: list[PersonCluster] = []
    for group in sorted(by_honorific.values(), key=len, reverse=True):
        referents = _select_referents(group, dict.fromkeys(assigned, 1.0) | priors, is_first_name_only)
        for mention, person in zip(group, referents, strict=True):
            person.add_mentions([mention])
        assigned = list(dict.fromkeys(assigned + referents))
    return assigned


def _select_referents(mentions: list[MentionRecord], priors: _Scores, is_first_name_only: bool) -> list[PersonCluster]:
    """Return the referent of each of `mentions`, which have the same name and the same honorific."""
    honorific, is_frequent = mentions[0].address, len(mentions) >= thresholds.FREQUENT_NAME_COUNT
    if not priors:
        return [PersonCluster()] * len(mentions)
    if is_first_name_only and is_frequent:
        max_prior, min_count = max(priors.values()), thresholds.VARIANT_FREQUENCY_RATIO * len(mentions)
        priors = {
            person: prior for person, prior in priors.items() if prior == max_prior or len(person.mentions) > min_count
        }
        if honorific and not any(person.honorific_counts[honorific] for person in priors):
            return [PersonCluster()] * len(mentions)  # «княжна Марья» is not a Марья who never has that honorific
    timeline = [(mention.start_char, person) for person in priors for mention in person.mentions]
    timeline.sort(key=_get_offset)
    saliences = [_compute_salience(mention, timeline, priors) for mention in mentions]
    if is_frequent and is_first_name_only:
        return [_find_default_referent(saliences)] * len(mentions)
    if is_frequent or is_first_name_only:
        fallback = _find_default_referent(saliences) if is_frequent else PersonCluster()
        bonus = _compute_default_salience(len(mentions)) if is_frequent else _compute_new_person_salience()
        for salience in saliences:
            salience[fallback] += bonus
    return [max(salience, key=salience.__getitem__) for salience in saliences]


def _compute_new_person_salience() -> float:
    min_factor = thresholds.FOLLOWING_MENTION_WEIGHT * thresholds.MIN_NO_HONORIFIC_PROBABILITY
    return min_factor * _compute_decay(thresholds.NEW_PERSON_DISTANCE)


def _compute_default_salience(mention_count: int) -> float:
    """Return the bonus of a surname's default referent. A book reserves a frequent surname for one character."""
    return (
        _compute_decay(thresholds.SALIENCE_DISTANCE)
        * max(1.0, mention_count / (2 * thresholds.FREQUENT_NAME_COUNT)) ** 2
    )


def _find_default_referent(saliences: list[_Scores]) -> PersonCluster:
    """Return the candidate with the highest expected number of mentions, discounted for being near every name."""
    expected_counts: _Scores = defaultdict(float)
    for salience in saliences:
        total = sum(salience.values())
        for person, score in salience.items():
            expected_counts[person] += score / total

    def get_score(person: PersonCluster) -> float:
        mention_count = max(len(person.mentions), thresholds.FREQUENT_NAME_COUNT)
        return expected_counts[person] / mention_count**thresholds.FREQUENCY_DISCOUNT

    return max(expected_counts, key=get_score)


def _compute_decay(distance: int) -> float:
    """Return the weight of a mention `distance` characters earlier; a negative `distance` is a later mention."""
    weight = 1 if distance > 0 else thresholds.FOLLOWING_MENTION_WEIGHT
    return weight / (abs(distance) + thresholds.DISTANCE_OFFSET) ** thresholds.DECAY_EXPONENT


def _compute_salience(mention: MentionRecord, timeline: _Timeline, priors: _Scores) -> _Scores:
    """Score the candidates near `mention` by recency, prior, shared role and P(its honorific, or none | person)."""
    index = bisect_left(timeline, mention.start_char, key=_get_offset)
    salience: _Scores = defaultdict(float)
    for offset, person in timeline[max(0, index - _PRECEDING_WINDOW) : index + _FOLLOWING_WINDOW]:
        salience[person] += _compute_decay(mention.start_char - offset)
    roles, honorific = _get_roles(mention), mention.address
    min_probability = thresholds.MIN_HONORIFIC_PROBABILITY if honorific else thresholds.MIN_NO_HONORIFIC_PROBABILITY
    for person in salience:
        salience[person] *= priors[person] * (1 if roles.isdisjoint(person.roles) else thresholds.SAME_ROLE_FACTOR)
        counts = person.honorific_counts
        probability = (counts[honorific] + thresholds.HONORIFIC_SMOOTHING) / (counts.total() + 1)
        salience[person] *= max(probability, min_probability)
    return salience
