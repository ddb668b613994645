"""Attribute each turn to a speaker and an addressee."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from ..coref import thresholds
from ..coref.clusters import Cluster, Clusters
from ..coref.document_context import DocumentContext
from ..coref.pointer_probabilities import PointerProbabilities
from ..linking.resolver import Models
from ..ml.linear import FeatureWeights
from ..morphology.pronouns import ME
from ..speech import confidences
from ..speech.characters import has_character_source, is_group_member
from ..speech.utterance import Utterance
from ..syntax.pro_drop import infer_participant_genders
from ..text.turns import Turn
from ..types import ChainRecord, QuoteRecord
from .deixis import has_plural_addressee, link_deictic_pronouns, link_narrator, link_reader
from .features import ADDRESSEE, SPEAKER, get_participant_weights_name
from .interviews import attribute_interview
from .turn_context import TurnContext, TurnState


class SpeakerAttributor:
    """Attributes the utterances of one text, and updates its clusters."""

    def __init__(
        self, document: DocumentContext, clusters: Clusters, models: Models, pointers: PointerProbabilities
    ) -> None:
        self.document, self.clusters, self._models = document, clusters, models
        self._weights: dict[str, FeatureWeights] = {}
        self.turns = {
            utterance: TurnState(utterance, pointers.participants.get(utterance)) for utterance in document.utterances
        }
        # The text outside direct speech
        self.narration = TurnState(Utterance(Turn(None, [range(len(document.tokens))])))
        self._last_report: Utterance | None = None
        self._labeled_speakers: dict[Cluster, int] = {}  # one label mention of each
        self._assign_deictic_pronouns()
        self._link_consecutive_turns()

    def attribute_speakers(self) -> None:
        """Give each turn its speaker and addressee, and link «я» and «ты» to them in the clusters."""
        self._attribute_explicit_speakers()
        self._attribute_implicit_speakers()

    def _get_weights(self, role: str, turn: TurnState) -> FeatureWeights:
        """Return the feature weights of the `role` "speaker" or "addressee" for `turn`."""
        name = get_participant_weights_name(role, has_pointer=turn.pointer is not None)
        if name not in self._weights:
            self._weights[name] = self._models.get_feature_weights(name)
        return self._weights[name]

    def _assign_deictic_pronouns(self) -> None:
        for mention in map(self.clusters.find_mention, self.document.deictic_indexes):
            if mention is not None and not self.clusters.candidates[mention].name:
                enclosing = self.document.enclosing_utterances[self.clusters.head_indexes[mention]]
                turn = self.turns[enclosing] if enclosing else self.narration
                is_first = self.clusters.referents[mention].pronoun_label == ME
                (turn.first_person if is_first else turn.second_person).append(mention)

    def _link_consecutive_turns(self) -> None:
        """Set each turn's neighbors. A quotation nested in direct speech is not a turn of the conversation."""
        turns = [turn for utterance, turn in self.turns.items() if utterance.turn.kind and not utterance.outer]
        for earlier, later in pairwise(turns):
            earlier.next, later.previous = later, earlier
            later.gap = earlier.utterance.get_narration_length(later.utterance)

    def _attribute_explicit_speakers(self) -> None:
        """Resolve the narrator, interviews, and the turns with a speaker label or a reporting clause."""
        clusters = self.clusters
        link_narrator(self.document, clusters, self.narration)
        for utterance, turn in self.turns.items():
            turn.vocatives = [
                mention for mention in map(clusters.find_mention, utterance.vocatives) if mention is not None
            ]
            turn.speaker_gender, turn.addressee_gender = self._infer_genders(turn)
            if (source := clusters.find_mention(utterance.source)) is not None:
                turn.speaker, turn.is_explicit, turn.confidence = source, True, utterance.confidence
                self._mark_unnamed_character(utterance, source)
            turn.is_explicit |= utterance.is_from_document
            if (addressee := clusters.find_mention(utterance.addressee)) is not None:
                turn.addressee, turn.addressee_confidence = addressee, confidences.REPORTING_CLAUSE

        for utterance, turn in self.turns.items():
            if utterance.turn.label and turn.speaker is not None:
                self._labeled_speakers.setdefault(clusters.by_mention[turn.speaker], turn.speaker)
        if answers := [turn for utterance, turn in self.turns.items() if utterance.is_answer]:
            attribute_interview(self.document, clusters, answers)

    def _mark_unnamed_character(self, utterance: Utterance, source: int) -> None:
        """Mark the cluster of the mention `source` as a person if it is a character without a person noun.

        A member of an unnamed group («ответил другой») is first moved out of a named person's cluster.
        """
        tokens, clusters = self.document.tokens, self.clusters
        if clusters.candidates[source].name or utterance.turn.label:
            return
        cluster = clusters.by_mention[source]
        if cluster.name_chain and utterance.turn.is_dialogue and is_group_member(tokens, clusters.head_indexes[source]):
            cluster.mentions.remove(source)
            clusters.by_mention[source], clusters.confidences[source] = Cluster([source], is_person_by_rule=True), 1.0
        elif not cluster.is_person and has_character_source(tokens, self.document.names, utterance):
            cluster.is_person_by_rule = True

    def _infer_genders(self, turn: TurnState) -> list[str | None]:
        """Return the genders of the speaker and the addressee, from «я» and «ты» or else from a subjectless verb."""
        implied_by_verbs = infer_participant_genders(
            self.document.tokens, turn.utterance.turn.speech_spans[0], self.document.names
        )
        return [
            next(filter(None, (self.clusters.referents[mention].gender for mention in mentions)), implied)
            for mentions, implied in zip((turn.first_person, turn.second_person), implied_by_verbs, strict=True)
        ]

    def _attribute_implicit_speakers(self) -> None:
        """Rank the participants of the remaining turns in text order, so that each decision uses the earlier ones."""
        previous: TurnState | None = None
        for utterance, turn in self.turns.items():
            if utterance.turn.kind == "reported":
                self._last_report, previous = utterance, turn
                continue
            if utterance.turn.kind is None:  # a partial quotation: «заявил, что "я не уйду"»
                turn.speaker = self._find_reported_source(turn)
                turn.confidence = thresholds.IMPLICIT_PARTICIPANT_CONFIDENCE
            elif not utterance.outer:
                if previous and not turn.is_explicit and self._is_continuation(previous, turn):
                    turn.speaker, turn.is_explicit = previous.speaker, True
                    turn.confidence = (
                        confidences.IMPLIED_SOURCE
                        if utterance.turn.reporting_clauses
                        else thresholds.IMPLICIT_PARTICIPANT_CONFIDENCE
                    ) * previous.confidence
                self._rank_participants(turn)
                previous = turn
            link_deictic_pronouns(self.document, self.clusters, turn)
        link_reader(self.document, self.clusters, self.narration)

    def _is_continuation(self, previous: TurnState, turn: TurnState) -> bool:
        """Return True for a news quotation without a source that directly follows someone's words.

        Examples: «По словам Серова, денег нет. "Мы ждём"», «…денег нет. Виноват банк: "Мы ждём"».
        """
        tokens, earlier, speech = self.document.tokens, previous.utterance.turn, turn.utterance.turn
        if previous.speaker is None or speech.is_dialogue or earlier.is_dialogue or turn.utterance.is_thought:
            return False
        if speech.reporting_clauses and not (turn.utterance.has_implied_source or turn.utterance.has_null_subject):
            return False
        start = min([speech.start - 1, *(clause.start for clause in speech.reporting_clauses)])
        between = range(tokens.get_sentence(earlier.stop - 1).stop, start)
        return (
            tokens.is_sent_start[start]
            and "?" not in tokens.norms[earlier.stop - 2 : earlier.stop + 1]
            and not any(tokens.norms[index][0].isalnum() for index in between)
            and tokens.get_next_line_start(earlier.stop - 1) > start
        )

    def _rank_participants(self, turn: TurnState) -> None:
        if (other := self._find_other_labeled_speaker(turn)) is not None:
            turn.addressee, turn.addressee_confidence = other, confidences.REPORTING_CLAUSE
        if turn.is_explicit and turn.addressee is not None:
            return
        narrator = self.narration.first_person[0] if self.narration.first_person else None
        context = TurnContext(self.document, self.clusters, turn, narrator)
        candidates = context.candidates
        if not turn.is_explicit and not self._is_unattributed_quote(turn):
            excluded = [*context.excluded_speakers, context.get_cluster(turn.addressee)]
            speaker, probability = SPEAKER.select_best(
                context,
                [cluster for cluster in candidates if cluster not in excluded],
                self._get_weights("speaker", turn),
            )
            if speaker and probability >= thresholds.MIN_SPEAKER_PROBABILITY:
                turn.speaker = _get_representative_mention(self.clusters, speaker)
                turn.confidence = probability
                context.speaker = speaker
        has_addressee = turn.utterance.turn.is_dialogue or turn.second_person or turn.vocatives
        if turn.addressee is None and has_addressee:
            addressee, probability = ADDRESSEE.select_best(
                context,
                [cluster for cluster in candidates if cluster is not context.speaker],
                self._get_weights("addressee", turn),
            )
            if (
                addressee
                and probability >= thresholds.MIN_ADDRESSEE_PROBABILITY
                and not has_plural_addressee(self.document.tokens, self.clusters, turn)
            ):
                turn.addressee = _get_representative_mention(self.clusters, addressee)
                turn.addressee_confidence = probability

    def _is_unattributed_quote(self, turn: TurnState) -> bool:
        """Return True if a news reporting clause credits no person: «Текст меняется: «…»», «уточнили в мэрии»."""
        utterance = turn.utterance
        is_fiction = self.document.dialogue_density or utterance.turn.is_dialogue or utterance.is_thought
        return bool(utterance.turn.reporting_clauses) and not (is_fiction or utterance.has_null_subject)

    def _find_other_labeled_speaker(self, turn: TurnState) -> int | None:
        """With exactly two labeled speakers, return the other one, unless the turn addresses someone else by name."""
        if not turn.utterance.turn.label or turn.speaker is None or len(self._labeled_speakers) != 2:
            return None
        cluster_by_mention = self.clusters.by_mention
        others = [
            mention
            for mention in self._labeled_speakers.values()
            if cluster_by_mention[mention] is not cluster_by_mention[turn.speaker]
        ]
        is_unambiguous = len(others) == 1 and all(
            cluster_by_mention[mention] is cluster_by_mention[others[0]]
            for mention in turn.get_named_vocatives(self.clusters)
        )
        return (
            others[0]
            if is_unambiguous and not has_plural_addressee(self.document.tokens, self.clusters, turn)
            else None
        )

    def _find_reported_source(self, turn: TurnState) -> int | None:
        report, start = self._last_report, turn.utterance.turn.start
        return (
            self.clusters.find_mention(report.source)
            if report and any(start in span for span in report.turn.speech_spans)
            else None
        )

    def get_speakers(self) -> set[Cluster]:
        """Return the clusters of the people who speak. Each becomes a chain even with one mention: «сказал лакей»."""
        speakers = (self.clusters.by_mention[turn.speaker] for turn in self.turns.values() if turn.speaker is not None)
        return {cluster for cluster in speakers if cluster.is_person}

    def build_quotes(self, get_chain: Callable[[int], ChainRecord | None]) -> Iterator[QuoteRecord]:
        """Yield the quotes in text order. `get_chain` returns the chain of a mention, or None."""
        clusters = self.clusters
        for utterance, turn in self.turns.items():
            quote = utterance.to_quote_record(self.document.tokens)
            speaker = None if turn.speaker is None else get_chain(turn.speaker)
            speaker = speaker if speaker and speaker.is_person else None
            if quote is None or (quote.kind == "reported" and not speaker):
                continue
            if speaker and turn.speaker is not None:
                # The link's confidence counts only if it gives the speaker a name.
                link_confidence = (
                    clusters.confidences[turn.speaker] if clusters.by_mention[turn.speaker].name_chain else 1.0
                )
                quote.speaker, quote.confidence = speaker, round(turn.confidence * link_confidence, 3)
            addressee = None if turn.addressee is None else get_chain(turn.addressee)
            quote.addressee = None if addressee is speaker else addressee
            yield quote


def _get_representative_mention(clusters: Clusters, person: Cluster) -> int:
    """Return a name among the first mentions of `person`, or else the first mention."""
    return next((mention for mention in person.mentions[:20] if clusters.candidates[mention].name), person.mentions[0])
