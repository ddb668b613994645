"""Decode the network's antecedent probabilities into clusters, window by window, under the constraints."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ...morphology.pronouns import ME, THEY, WE, YOU
from ...morphology.referents import Referent, get_referent_features
from ...syntax.agreement import infer_gender_from_predicate
from ...syntax.clauses import is_person_partitive, is_substantivized
from ...text.tokens import Tokens
from ...types import ChainRecord
from .. import thresholds
from ..antecedent_probabilities import AntecedentProbabilities
from ..clusters import Cluster, Clusters, MentionCandidate
from ..constraints import CONSTRAINTS, find_subject_of_object
from ..document_context import DocumentContext
from ..legal_parties import ORGANIZATION, Party
from ..recency_priors import RecencyPriors
from .runtime import Links

_UNKNOWN_PERSON = Referent("noun", None, False, True)
_MAX_OBJECT_DISTANCE = 4  # mentions after a subject


class Decoder:
    """Builds the clusters of one text."""

    def __init__(self, context: DocumentContext, name_chains: list[ChainRecord]) -> None:
        self.context, self.clusters = context, Clusters(name_chains)
        self.antecedents, self._recency_priors = AntecedentProbabilities(), RecencyPriors(context, self.clusters)
        self.null_probabilities: list[float] = []  # of having no antecedent, by mention
        self._parties = {index: party for party in context.parties for index in party.role_indexes}
        self._first_mentions: dict[Hashable, int] = {}  # the first mention of each label or role

    def add_window(self, candidates: list[MentionCandidate], links: Links, memory_mentions: list[int]) -> list[int]:
        """Add and link the `candidates` of a window, and return the mention index of each row of `links`.

        memory_mentions: The mentions of earlier windows that the network was given.
        """
        clusters, first_mention = self.clusters, len(self.clusters.by_mention)
        new_mentions = range(first_mention, first_mention + len(candidates))
        row_mentions = np.array([*memory_mentions, *new_mentions])
        for candidate in candidates:
            clusters.add_mention(candidate, self._get_referent(candidate))
        self.null_probabilities += links.probabilities[:, 0].tolist()
        self.antecedents.extend(row_mentions[links.antecedents], links.probabilities[:, 1:])
        for row in np.flatnonzero(links.member_logits.max(axis=1) > thresholds.MIN_BEST_MEMBER_LOGIT).tolist():
            members = zip(row_mentions[links.members[row]].tolist(), links.member_logits[row].tolist(), strict=True)
            clusters.by_mention[first_mention + row].members += [
                (member, logit) for member, logit in members if logit > -100
            ]
        for mention in new_mentions:
            priors = list(self._recency_priors.get_priors(mention))
            if not self._link_by_rule(mention) and (
                priors or self.null_probabilities[mention] < thresholds.MAX_NULL_PROBABILITY
            ):
                self._link_by_probability(mention, priors)
            self._recency_priors.record_mention(mention)
            if clusters.referents[mention].pronoun_label == THEY:
                self._add_coordinated_members(mention)
        return row_mentions.tolist()

    def _add_coordinated_members(self, mention: int) -> None:
        """Give a plural without a noun the two coordinated names before it: «Иван и Мария пришли. Они сели»."""
        clusters, tokens = self.clusters, self.context.tokens
        plural, head_index = clusters.by_mention[mention], clusters.head_indexes[mention]
        if plural.person_noun_count or plural.non_person_noun_count or any(logit > 0 for _, logit in plural.members):
            return
        start = tokens.get_sentence(max(0, tokens.get_sentence(head_index).start - 1)).start
        name_mentions = [
            name_mention
            for name_mention in clusters.find_mentions(start, head_index)
            if clusters.candidates[name_mention].name
        ]
        if (
            len(name_mentions) == 2
            and clusters.by_mention[name_mentions[0]] is not clusters.by_mention[name_mentions[1]]
        ):
            first, second = (
                self.context.names.get(clusters.head_indexes[name_mention]) for name_mention in name_mentions
            )
            if first and second and tokens.norms[first.last_index + 1 : second.phrase_start] == ["и"]:
                plural.members = [(name_mention, thresholds.COORDINATED_NAMES_LOGIT) for name_mention in name_mentions]

    def _get_referent(self, candidate: MentionCandidate) -> Referent:
        tokens = self.context.tokens
        referent = get_referent_features(tokens.norms[candidate.head_index])
        if candidate.is_label:
            return referent if referent.is_person else _UNKNOWN_PERSON
        if (
            candidate.head_index in self.context.utterances_by_source
            and not referent.is_person
            and _is_noun_substitute(tokens, candidate)
        ):
            return _UNKNOWN_PERSON
        if tokens.norms[candidate.head_index] in ("я", "ты"):
            return referent._replace(gender=infer_gender_from_predicate(tokens, candidate.head_index))
        return referent

    def _link_by_rule(self, mention: int) -> bool:
        """Link a speaker label or a party to its other mentions. Return True if the network must not link `mention`.

        «я» and «ты» are left to speaker attribution.
        """
        clusters, candidate = self.clusters, self.clusters.candidates[mention]
        party = self._parties.get(candidate.head_index)
        if candidate.is_label or party:
            role_key = (
                party.role_indexes[0]
                if party
                else " ".join(self.context.tokens.norms[candidate.first_index : candidate.last_index + 1])
            )
            clusters.merge(
                clusters.by_mention[mention], clusters.by_mention[self._first_mentions.setdefault(role_key, mention)]
            )
            clusters.by_mention[mention].is_person_by_rule = party is None or party.referent_index != ORGANIZATION
            clusters.confidences[mention] = thresholds.PARTY_CONFIDENCE if party else 1.0
            if party:
                self.link_party(party)
            return party is None or party.referent_index is not None or self._first_mentions[role_key] != mention
        if candidate.name:
            return candidate.head_index in self.context.speaker_labels
        return clusters.referents[mention].pronoun_label in (ME, YOU)

    def link_party(self, party: Party) -> None:
        """Link the role of `party` to its name, if both have been added."""
        role_mention = self._first_mentions.get(party.role_indexes[0])
        referent = self.clusters.find_mention(party.referent_index)
        if role_mention is not None and referent is not None:
            self.clusters.link_mention(role_mention, referent, 1.0, force=True)

    def _link_by_probability(self, mention: int, priors: list[tuple[int, float]]) -> None:
        """Link `mention` to the cluster with the highest total probability, if that exceeds the null probability."""
        clusters, current = self.clusters, self.clusters.by_mention[mention]
        probabilities, discounted = self._sum_cluster_probabilities(mention, priors)
        current_probability = probabilities.pop(current, 0.0)
        if not probabilities:
            return
        excluded = {
            clusters.by_mention[other]
            for constraint in CONSTRAINTS
            for other in constraint(self.context, clusters, mention)
        }
        allowed = [cluster for cluster in probabilities if cluster not in excluded and current.can_merge(cluster)]
        best = max(allowed, key=probabilities.__getitem__, default=None)
        if best is None or probabilities[best] <= max(
            self.null_probabilities[mention],
            thresholds.MIN_LINK_PROBABILITY,
            current_probability if current.name_chain else 0,
        ):
            return
        if (
            best.name_chain
            and clusters.referents[mention].kind == "noun"
            and self._is_new_person(mention, best, probabilities[best])
        ):
            return
        if (
            current.name_chain
            and best.person_noun_count
            and self.context.dialogue_density >= thresholds.FICTION_DIALOGUE_DENSITY
        ):
            return  # «Кондуктор зевнул. Глеб протянул билет»: left to cluster merging
        # Part of the excluded clusters' probability is redistributed, in proportion to the network's probabilities.
        excluded_probability = sum(
            probability for cluster, probability in probabilities.items() if cluster not in allowed
        )
        scale = 1 / (1 - thresholds.REDISTRIBUTION_RATIO * excluded_probability)
        clusters.link_mention(
            mention,
            best.mentions[0],
            min(scale * (probabilities[best] if current.name_chain else discounted[best]), 1.0),
        )

    def _sum_cluster_probabilities(
        self, mention: int, priors: Sequence[tuple[int, float]] = ()
    ) -> tuple[dict[Cluster, float], dict[Cluster, float]]:
        """Return each cluster's total probability, and that total discounted by the antecedents' confidences."""
        clusters = self.clusters
        probabilities: dict[Cluster, float] = defaultdict(float)
        discounted: dict[Cluster, float] = defaultdict(float)
        for antecedent, probability in (*self.antecedents[mention], *priors):
            if self._can_be_antecedent(antecedent, mention):
                probabilities[clusters.by_mention[antecedent]] += probability
                discounted[clusters.by_mention[antecedent]] += probability * clusters.confidences[antecedent]
        return probabilities, discounted

    def _can_be_antecedent(self, antecedent: int, mention: int) -> bool:
        """Return False for «я» and «ты», and for a speaker label if `mention` is a pronoun other than «мы»."""
        clusters = self.clusters
        if clusters.referents[antecedent].pronoun_label in (ME, YOU) and not clusters.candidates[antecedent].name:
            return False
        return (
            clusters.head_indexes[antecedent] not in self.context.speaker_labels
            or clusters.referents[mention].pronoun_label == WE
            or clusters.referents[mention].kind != "pronoun"
        )

    def _is_new_person(self, mention: int, person: Cluster, probability: float) -> bool:
        """Return True if a noun that is new for `person` introduces someone else.

        Example: «Лапшин написал статью. Редактор вернул ему рукопись».
        """
        clusters = self.clusters
        if clusters.candidates[mention].name or clusters.referents[mention].noun_lemma in person.noun_lemmas:
            return False
        threshold = (
            thresholds.MIN_NOUN_TO_NAME_PROBABILITY_IN_FICTION
            if self.context.dialogue_density >= thresholds.FICTION_DIALOGUE_DENSITY
            else thresholds.MIN_NOUN_TO_NAME_PROBABILITY
        )
        if probability < threshold or self.context.is_relative_of_speaker(clusters.head_indexes[mention]):
            return True
        for later_mention in range(mention + 1, min(mention + _MAX_OBJECT_DISTANCE, len(self.null_probabilities))):
            if find_subject_of_object(self.context, clusters, later_mention) == mention:
                competitors = {
                    cluster: object_probability
                    for cluster, object_probability in self._sum_cluster_probabilities(later_mention)[0].items()
                    if cluster is not clusters.by_mention[mention]
                }
                return competitors.get(person, 0.0) > thresholds.MIN_OBJECT_PROBABILITY_RATIO * sum(
                    competitors.values()
                )
        return False


def _is_noun_substitute(tokens: Tokens, source: MentionCandidate) -> bool:
    """Return True for a partitive or a substantivized word: «сказал один из гостей», «спросил вошедший»."""
    return is_person_partitive(tokens, source.head_index) or is_substantivized(tokens, source.head_index)
