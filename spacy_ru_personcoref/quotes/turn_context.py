"""The state of each turn, and the context that the speaker and addressee features use."""

from dataclasses import dataclass, field

from ..coref.clusters import Cluster, Clusters, is_single_person
from ..coref.document_context import DocumentContext
from ..coref.pointer_probabilities import ClusterDistribution, ParticipantProbabilities
from ..data import load_word_set
from ..morphology.pronouns import ME, SELF, YOU
from ..speech.utterance import MAX_ADJACENT_TURN_GAP, Utterance
from ..syntax.clauses import find_clause_subject, is_finite_predicate
from ..text.tokens import Tokens

_MAX_NARRATION_TOKENS = 70  # on each side of a turn
_SILENCE_WINDOW_TOKENS, _FOLLOWING_SUBJECT_WINDOW_TOKENS = 12, 23
_MAX_RECENT_PEOPLE = 8
_MAX_EXCHANGE_TURNS = 12


@dataclass(eq=False, slots=True)
class TurnState:
    """A turn during attribution. People are stored as mention indexes, because their clusters keep merging."""

    utterance: Utterance
    pointer: ParticipantProbabilities | None = None  # the network's prediction
    speaker: int | None = None
    addressee: int | None = None
    confidence: float = 0.0
    addressee_confidence: float = 0.0
    is_explicit: bool = False  # the text states the speaker
    first_person: list[int] = field(default_factory=list)
    second_person: list[int] = field(default_factory=list)
    vocatives: list[int] = field(default_factory=list)
    speaker_gender: str | None = None  # «я сказала»
    addressee_gender: str | None = None  # «ты сказал»
    previous: TurnState | None = None
    next: TurnState | None = None
    gap: int = 0  # tokens of narration since the previous turn

    def get_named_vocatives(self, clusters: Clusters) -> list[int]:
        """Return the vocatives that are in a named cluster."""
        return [mention for mention in self.vocatives if clusters.by_mention[mention].name_chain]

    def get_neighbor(self, offset: int) -> TurnState | None:
        """Return the turn at `offset` from this one, or None."""
        turn: TurnState | None = self
        for _ in range(abs(offset)):
            turn = turn and (turn.next if offset > 0 else turn.previous)
        return turn


class TurnContext:
    """The people and turns around one turn. Dictionaries are keyed by the offset from that turn."""

    def __init__(self, document: DocumentContext, clusters: Clusters, turn: TurnState, narrator: int | None) -> None:
        self.document, self.clusters, self.turn = document, clusters, turn
        speech = turn.utterance.turn
        self.narrator = self.get_cluster(narrator)
        self.speaker = self.get_cluster(turn.speaker)
        self.neighbors = {
            offset: neighbor for offset in (-4, -3, -2, -1, 1, 2, 3) if (neighbor := turn.get_neighbor(offset))
        }
        self.speakers = {offset: self.get_cluster(neighbor.speaker) for offset, neighbor in self.neighbors.items()}
        self.addressees = {
            offset: self.get_cluster(neighbor.addressee)
            for offset, neighbor in self.neighbors.items()
            if abs(offset) < 3
        }
        self.vocatives = self.get_vocatives(turn)
        self.mentioned_in_turn = {
            clusters.by_mention[mention]
            for mention in clusters.find_mentions(speech.start, speech.stop)
            if self._is_third_person_in_turn(mention)
        }
        self.speaker_gender, self.addressee_gender = turn.speaker_gender, turn.addressee_gender
        self.exchange = self._collect_exchange()
        self.speakers_by_parity = self._collect_speakers_by_parity()
        self.genders_by_parity = self._collect_genders_by_parity()
        self.vocative_turns_by_parity = self._collect_vocative_turns()
        self.excluded_speakers = self._find_excluded_speakers()
        self.recent_people = self._find_recent_people()
        earliest = self._find_turn_end(turn.previous) if turn.previous else 0
        self.narration_before = range(max(earliest, speech.start - _MAX_NARRATION_TOKENS), speech.start)
        self.subjects_before = self._find_subjects(self.narration_before)
        self.subjects_after = self._find_following_subjects(turn)
        self.last_offset = max(self.exchange)
        self.reacting_subjects = (
            self._find_following_subjects(self.exchange[self.last_offset])[:1] if self.last_offset else []
        )
        self.partner = self._find_partner()
        self.is_after_silence = any(
            _is_silence(document.tokens, index) for index in self.narration_before[-_SILENCE_WINDOW_TOKENS:]
        )
        self.mentioned_before = {
            clusters.by_mention[mention]
            for mention in clusters.find_mentions(self.narration_before.start, speech.start)
        }
        self.pointed_speakers, self.pointed_addressees = (
            ClusterDistribution(clusters, probabilities) for probabilities in turn.pointer or ((), ())
        )
        self.candidates = self._collect_candidates()
        self.max_mention_count = max((len(cluster.mentions) for cluster in self.candidates), default=1)

    def get_cluster(self, mention: int | None) -> Cluster | None:
        """Return the cluster of `mention`, or None if it is None."""
        return None if mention is None else self.clusters.by_mention[mention]

    def _find_turn_end(self, turn: TurnState) -> int:
        """Return the token index after `turn` and the sentence of its reporting clause."""
        speech = turn.utterance.turn
        clause = next((clause for clause in speech.reporting_clauses if clause.start >= speech.stop), None)
        return min(clause.stop, self.document.tokens.get_sentence(clause.start).stop) if clause else speech.stop

    def get_speaker_probability(self, person: Cluster, offset: int) -> float:
        """Return the probability that `person` speaks the turn at `offset`."""
        return self.neighbors[offset].confidence if self.speakers.get(offset) is person else 0.0

    def _find_excluded_speakers(self) -> list[Cluster | None]:
        """Return the named speakers of the adjacent turns, because a new dash starts a new speaker."""
        turn = self.turn
        pairs = ((turn.previous, turn.gap), (turn.next, turn.next.gap if turn.next else 0))
        return [
            self.get_cluster(neighbor.speaker)
            for neighbor, gap in pairs
            if neighbor
            and gap <= MAX_ADJACENT_TURN_GAP
            and _is_untagged_dialogue_turn(turn)
            and self._has_named_source(neighbor)
        ]

    def _has_named_source(self, turn: TurnState) -> bool:
        is_named = turn.is_explicit and turn.utterance.source in self.document.names
        return is_named and turn.utterance.turn.is_dialogue

    def _collect_exchange(self) -> dict[int, TurnState]:
        """Return the consecutive turns without narration between them, by offset, the nearest first."""
        exchange = {0: self.turn}
        for direction in (-1, 1):
            turn = self.turn
            for distance in range(1, _MAX_EXCHANGE_TURNS):
                following = turn.next if direction > 0 else turn.previous
                if not following or (following if direction > 0 else turn).gap > MAX_ADJACENT_TURN_GAP:
                    break
                exchange[direction * distance] = turn = following
        return exchange

    def _collect_speakers_by_parity(self) -> tuple[list[Cluster], list[Cluster]]:
        """Return the nearest explicit speakers on each side of the exchange, at even offsets and at odd offsets."""
        nearest: dict[tuple[bool, int], Cluster] = {}
        for offset, turn in self.exchange.items():
            if offset and turn.is_explicit and turn.speaker is not None:
                nearest.setdefault((offset > 0, offset % 2), self.clusters.by_mention[turn.speaker])
        even, odd = (
            [speaker for (_, speaker_parity), speaker in nearest.items() if speaker_parity == parity]
            for parity in (0, 1)
        )
        return even, odd

    def _collect_genders_by_parity(self) -> tuple[set[str | None], set[str | None]]:
        """Return the genders seen for this turn's speaker and for the other one, if two people alternate."""
        genders: tuple[set[str | None], set[str | None]] = set(), set()
        for offset, turn in self.exchange.items():
            genders[offset % 2].add(turn.speaker_gender)
            genders[1 - offset % 2].update(
                [turn.addressee_gender], (cluster.gender for cluster in self.get_vocatives(turn))
            )
        return genders[0] - {None}, genders[1] - {None}

    def _collect_vocative_turns(self) -> tuple[list[TurnState], list[TurnState]]:
        """Return the turns of the exchange that have a vocative, at even offsets and at odd offsets."""
        even, odd = (
            [turn for offset, turn in self.exchange.items() if turn.vocatives and offset % 2 == parity]
            for parity in (0, 1)
        )
        return even, odd

    def _find_following_subjects(self, turn: TurnState) -> list[Cluster]:
        next_start = turn.next.utterance.turn.start if turn.next else len(self.document.tokens)
        narration = range(self._find_turn_end(turn), min(next_start, turn.utterance.turn.stop + _MAX_NARRATION_TOKENS))
        return self._find_subjects(narration[:_FOLLOWING_SUBJECT_WINDOW_TOKENS])

    def _find_partner(self) -> Cluster | None:
        """Return the previous speaker's conversation partner."""
        previous_speaker = self.speakers.get(-1)
        earlier = (self.speakers.get(offset) for offset in (-2, -3, -4))
        return next(
            (person for person in (*earlier, self.addressees.get(-1)) if person and person is not previous_speaker),
            None,
        )

    def get_vocatives(self, turn: TurnState | None) -> list[Cluster]:
        """Return the clusters of the vocatives in `turn`."""
        return [self.clusters.by_mention[mention] for mention in turn.vocatives] if turn else []

    def is_vocative(self, person: Cluster, turn: TurnState | None) -> bool:
        """Return True if `turn` addresses `person` by name, or by one of the person's nouns."""
        return any(
            vocative is person or (not vocative.noun_lemmas.isdisjoint(person.noun_lemmas) and not vocative.name_chain)
            for vocative in self.get_vocatives(turn)
        )

    def _is_third_person_in_turn(self, mention: int) -> bool:
        is_inside = self.document.enclosing_utterances[self.clusters.head_indexes[mention]] is self.turn.utterance
        return (
            is_inside
            and mention not in self.turn.vocatives
            and self.clusters.referents[mention].pronoun_label not in (ME, YOU, SELF)
        )

    def _find_recent_people(self) -> list[Cluster]:
        """Return the people most recently mentioned in narration, the latest first."""
        clusters, enclosing_utterances, people = self.clusters, self.document.enclosing_utterances, []
        mention_stop = clusters.find_mentions(0, self.turn.utterance.turn.start).stop
        for mention in range(mention_stop - 1, max(-1, mention_stop - 120), -1):
            cluster = clusters.by_mention[mention]
            if (
                cluster not in people
                and enclosing_utterances[clusters.head_indexes[mention]] is None
                and is_single_person(cluster)
            ):
                people.append(cluster)
                if len(people) == _MAX_RECENT_PEOPLE:
                    break
        return people

    def _find_subjects(self, span: range) -> list[Cluster]:
        """Return the person subject of each narration sentence in `span`, in text order."""
        tokens, clusters, subjects = self.document.tokens, self.clusters, []
        verbs = [
            index
            for index in span
            if "VERB" in tokens.get_lexeme(index).tag and self.document.enclosing_utterances[index] is None
        ]
        sentence_stop = 0
        for verb in verbs:
            if verb >= sentence_stop and is_finite_predicate(tokens, verb):
                subject = self.get_cluster(
                    clusters.find_mention(find_clause_subject(tokens, verb, self.document.names))
                )
                if subject and is_single_person(subject):
                    subjects.append(subject)
                    sentence_stop = tokens.get_sentence(verb).stop
        return subjects

    def _collect_candidates(self) -> list[Cluster]:
        nearby = [
            *self.speakers.values(),
            *self.addressees.values(),
            *self.speakers_by_parity[0],
            *self.speakers_by_parity[1],
            *self.recent_people,
            *self.subjects_after[:1],
            *self.reacting_subjects,
            self.narrator,
            *self.pointed_speakers.get_probable_clusters(),
            *self.pointed_addressees.get_probable_clusters(),
        ]
        vocatives = [
            cluster
            for turn in (self.neighbors.get(-1), self.turn, self.neighbors.get(1))
            for cluster in self.get_vocatives(turn)
        ]
        return [cluster for cluster in dict.fromkeys([*nearby, *vocatives]) if cluster and is_single_person(cluster)]


def _is_silence(tokens: Tokens, index: int) -> bool:
    lemma = tokens.get_lexeme(index).lemma
    return lemma in load_word_set("silence_verbs") or (
        lemma in ("ответить", "отвечать") and tokens.get_norm(index - 1) == "не"
    )


def _is_untagged_dialogue_turn(turn: TurnState) -> bool:
    return turn.utterance.turn.is_dialogue and not turn.utterance.turn.reporting_clauses
