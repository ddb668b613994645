"""The features of a turn's speaker and addressee. Their weights are fitted on annotated prose."""

from math import log

from ..coref.clusters import Cluster
from ..ml.linear import LinearRanker
from ..speech.utterance import MAX_ADJACENT_TURN_GAP
from .turn_context import TurnContext

_MAX_SHORT_NARRATION_TOKENS = 40
_MAX_CONVERSATION_GAP = 150
_MENTION_COUNT_CAP = 20


def _is_in_same_exchange(context: TurnContext, offset: int) -> bool:
    """Return True if no narration separates this turn from the one at `offset`."""
    return offset in context.exchange


def _is_reply(context: TurnContext) -> bool:
    previous = context.neighbors.get(-1)
    return (
        previous is not None
        and context.turn.gap <= MAX_ADJACENT_TURN_GAP
        and context.turn.utterance.turn.is_dialogue
        and previous.utterance.turn.is_dialogue
    )


def _has_preceding_narration(context: TurnContext) -> bool:
    return context.turn.gap > MAX_ADJACENT_TURN_GAP or not context.neighbors.get(-1)


def _is_after_short_narration(context: TurnContext) -> bool:
    """Return True if one or two sentences of narration precede the turn."""
    return (
        MAX_ADJACENT_TURN_GAP
        < (context.turn.gap if context.turn.previous else len(context.narration_before))
        <= _MAX_SHORT_NARRATION_TOKENS
        and context.turn.utterance.turn.is_dialogue
    )


def _score_gender_match(genders: set[str | None], person: Cluster) -> float:
    return 0 if len(genders) != 1 or person.gender is None else 1 if person.gender in genders else -1


def get_bias(context: TurnContext, person: Cluster) -> float:
    return 1


def is_named(context: TurnContext, person: Cluster) -> float:
    return person.name_chain is not None


def is_narrator(context: TurnContext, person: Cluster) -> float:
    return person is context.narrator


def score_mention_count(context: TurnContext, person: Cluster) -> float:
    """Relative to the other candidates, because nobody has many mentions in a short text."""
    return min(1.0, log(1 + len(person.mentions)) / log(1 + min(context.max_mention_count, _MENTION_COUNT_CAP)))


def is_nearby_explicit_speaker(context: TurnContext, person: Cluster) -> float:
    return any(turn.is_explicit and context.get_cluster(turn.speaker) is person for turn in context.neighbors.values())


def score_adjacent_previous_speaker(context: TurnContext, person: Cluster) -> float:
    return context.get_speaker_probability(person, -1) * _is_reply(context)


def is_previous_speaker_across_narration(context: TurnContext, person: Cluster) -> float:
    return context.speakers.get(-1) is person and MAX_ADJACENT_TURN_GAP < context.turn.gap < _MAX_CONVERSATION_GAP


def is_continued_quotation(context: TurnContext, person: Cluster) -> float:
    """A second quotation after an attributed one: «…», — сказал министр. «…»."""
    return (
        context.speakers.get(-1) is person
        and not context.turn.utterance.turn.is_dialogue
        and context.turn.gap < _MAX_CONVERSATION_GAP // 4
    )


def is_even_turn_speaker(context: TurnContext, person: Cluster) -> float:
    """In an uninterrupted exchange, the person explicitly speaks an even number of turns away."""
    return person in context.speakers_by_parity[0]


def is_odd_turn_speaker(context: TurnContext, person: Cluster) -> float:
    return person in context.speakers_by_parity[1]


def is_second_previous_speaker(context: TurnContext, person: Cluster) -> float:
    return context.speakers.get(-2) is person and context.turn.gap < _MAX_CONVERSATION_GAP


def is_earlier_speaker(context: TurnContext, person: Cluster) -> float:
    return person in (context.speakers.get(-3), context.speakers.get(-4)) and context.turn.gap < _MAX_CONVERSATION_GAP


def is_adjacent_next_speaker(context: TurnContext, person: Cluster) -> float:
    return context.speakers.get(1) is person and _is_in_same_exchange(context, 1)


def is_next_speaker_across_narration(context: TurnContext, person: Cluster) -> float:
    return (
        context.speakers.get(1) is person and MAX_ADJACENT_TURN_GAP < context.neighbors[1].gap < _MAX_CONVERSATION_GAP
    )


def is_second_next_speaker(context: TurnContext, person: Cluster) -> float:
    return context.speakers.get(2) is person and _is_in_same_exchange(context, 1)


def is_third_next_speaker(context: TurnContext, person: Cluster) -> float:
    return context.speakers.get(3) is person and _is_in_same_exchange(context, 3)


def score_previous_addressee(context: TurnContext, person: Cluster) -> float:
    return (
        context.neighbors[-1].addressee_confidence
        if context.addressees.get(-1) is person and context.turn.gap < _MAX_CONVERSATION_GAP
        else 0
    )


def is_earlier_addressee(context: TurnContext, person: Cluster) -> float:
    """This turn's speaker addressed the person in one of the two previous turns."""
    return any(
        context.addressees.get(offset) is person and context.speakers[offset] is context.speaker for offset in (-1, -2)
    )


def is_vocative_in_previous_turn(context: TurnContext, person: Cluster) -> float:
    return context.is_vocative(person, context.neighbors.get(-1)) and context.turn.gap < _MAX_CONVERSATION_GAP


def is_vocative_in_next_turn(context: TurnContext, person: Cluster) -> float:
    return context.is_vocative(person, context.neighbors.get(1)) and _is_in_same_exchange(context, 1)


def is_vocative_in_turn(context: TurnContext, person: Cluster) -> float:
    return context.is_vocative(person, context.turn)


def is_first_vocative(context: TurnContext, person: Cluster) -> float:
    return person.name_chain is not None and context.vocatives[:1] == [person]


def has_other_named_vocative(context: TurnContext, person: Cluster) -> float:
    return person not in context.vocatives and any(cluster.name_chain for cluster in context.vocatives)


def is_mentioned_in_turn(context: TurnContext, person: Cluster) -> float:
    return person in context.mentioned_in_turn


def conflicts_with_speaker_gender(context: TurnContext, person: Cluster) -> float:
    """A predicate shows another gender: a man does not say «я сказала»."""
    return context.speaker_gender is not None and person.gender not in (None, context.speaker_gender)


def conflicts_with_addressee_gender(context: TurnContext, person: Cluster) -> float:
    genders = {context.addressee_gender, *(cluster.gender for cluster in context.vocatives)} - {None}
    return len(genders) == 1 and person.gender is not None and person.gender not in genders


def is_last_preceding_subject(context: TurnContext, person: Cluster) -> float:
    return _has_preceding_narration(context) and context.subjects_before[-1:] == [person]


def is_preceding_subject(context: TurnContext, person: Cluster) -> float:
    return _has_preceding_narration(context) and person in context.subjects_before


def is_paragraph_subject(context: TurnContext, person: Cluster) -> float:
    """A thought or a quotation is embedded in narration about the person."""
    return not context.turn.utterance.turn.is_dialogue and context.subjects_before[-1:] == [person]


def is_first_following_subject(context: TurnContext, person: Cluster) -> float:
    return context.subjects_after[:1] == [person]


def is_omitted_reporting_subject(context: TurnContext, person: Cluster) -> float:
    """The reporting clause has a verb and no subject: «Анна встала. — Иду, — сказала и вышла»."""
    return bool(context.turn.utterance.turn.reporting_clauses) and context.recent_people[:1] == [person]


def score_mention_recency(context: TurnContext, person: Cluster) -> float:
    return 1 / (1 + context.recent_people.index(person)) if person in context.recent_people else 0


def is_thought(context: TurnContext, person: Cluster) -> float:
    return context.turn.utterance.is_thought


def is_in_quotation_marks(context: TurnContext, person: Cluster) -> float:
    return not context.turn.utterance.turn.is_dialogue


def has_second_person_pronoun(context: TurnContext, person: Cluster) -> float:
    return bool(context.turn.second_person)


def has_sourceless_reporting_clause(context: TurnContext, person: Cluster) -> float:
    """A following reporting clause names nobody: «— послышалось из толпы»."""
    return any(
        clause.start > context.turn.utterance.turn.start for clause in context.turn.utterance.turn.reporting_clauses
    )


def is_short_narration_subject(context: TurnContext, person: Cluster) -> float:
    """The person is the subject of the short narration before the turn: «Анна встала. — Иду»."""
    return (
        _is_after_short_narration(context) and context.subjects_before[-1:] == [person] and not context.is_after_silence
    )


def is_mentioned_in_short_narration(context: TurnContext, person: Cluster) -> float:
    return (
        _is_after_short_narration(context)
        and person in context.mentioned_before
        and person not in context.subjects_before[-1:]
    )


def is_silent_subject(context: TurnContext, person: Cluster) -> float:
    return _has_preceding_narration(context) and context.is_after_silence and context.subjects_before[-1:] == [person]


def is_speaker_before_silence(context: TurnContext, person: Cluster) -> float:
    return _is_after_short_narration(context) and context.is_after_silence and context.speakers.get(-1) is person


def is_partner_in_reply(context: TurnContext, person: Cluster) -> float:
    return _is_reply(context) and person is context.partner


def is_partner_after_short_narration(context: TurnContext, person: Cluster) -> float:
    return _is_after_short_narration(context) and person is context.partner


def is_adjacent_previous_speaker(context: TurnContext, person: Cluster) -> float:
    """The indicator, without the confidence that `score_adjacent_previous_speaker` includes."""
    return _is_reply(context) and context.speakers.get(-1) is person


def score_even_turn_gender(context: TurnContext, person: Cluster) -> float:
    return _score_gender_match(context.genders_by_parity[0], person)


def score_odd_turn_gender(context: TurnContext, person: Cluster) -> float:
    return _score_gender_match(context.genders_by_parity[1], person)


def is_vocative_in_even_turns(context: TurnContext, person: Cluster) -> float:
    return any(context.is_vocative(person, turn) for turn in context.vocative_turns_by_parity[0])


def is_vocative_in_odd_turns(context: TurnContext, person: Cluster) -> float:
    return any(context.is_vocative(person, turn) for turn in context.vocative_turns_by_parity[1])


def score_reaction_parity(context: TurnContext, person: Cluster) -> float:
    """The narration after an exchange tends to be about the addressee of its last turn."""
    return (1 - 2 * (context.last_offset % 2)) * (person in context.reacting_subjects)


def is_absent_from_narration(context: TurnContext, person: Cluster) -> float:
    """The person neither speaks nor appears in the narration nearby."""
    return (
        person not in context.recent_people
        and person not in context.speakers.values()
        and person not in context.subjects_after
        and person not in context.reacting_subjects
    )


def is_among_two_most_recent(context: TurnContext, person: Cluster) -> float:
    return person in context.recent_people[:2]


def get_speaker_pointer_probability(context: TurnContext, person: Cluster) -> float:
    return context.pointed_speakers.get_probability(person)


def get_speaker_pointer_log_odds(context: TurnContext, person: Cluster) -> float:
    return context.pointed_speakers.get_log_odds(person)


def get_addressee_pointer_probability(context: TurnContext, person: Cluster) -> float:
    return context.pointed_addressees.get_probability(person)


def get_addressee_pointer_log_odds(context: TurnContext, person: Cluster) -> float:
    return context.pointed_addressees.get_log_odds(person)


def get_participant_weights_name(role: str, *, has_pointer: bool) -> str:
    """Return the name of the weights for the `role` "speaker" or "addressee".

    has_pointer: The network has predicted the turn. Otherwise, the `POINTER_FEATURES` have the weight 0.
    """
    return f"pointer_{role}" if has_pointer else role


POINTER_FEATURES = (
    *(get_speaker_pointer_probability, get_speaker_pointer_log_odds),
    *(get_addressee_pointer_probability, get_addressee_pointer_log_odds),
)
_SHARED_FEATURES = (
    *POINTER_FEATURES,
    *(get_bias, is_named, is_narrator, score_mention_count, is_in_quotation_marks),
    *(
        is_nearby_explicit_speaker,
        score_mention_recency,
        is_among_two_most_recent,
        is_absent_from_narration,
        is_mentioned_in_turn,
    ),
    *(
        score_adjacent_previous_speaker,
        is_adjacent_previous_speaker,
        is_previous_speaker_across_narration,
        is_partner_in_reply,
        is_partner_after_short_narration,
    ),
    *(is_adjacent_next_speaker, is_next_speaker_across_narration, is_even_turn_speaker, is_odd_turn_speaker),
    *(
        is_last_preceding_subject,
        is_short_narration_subject,
        is_mentioned_in_short_narration,
        is_silent_subject,
        is_speaker_before_silence,
    ),
    *(is_first_following_subject, score_reaction_parity, is_vocative_in_turn, is_vocative_in_next_turn),
)
SPEAKER: LinearRanker[TurnContext, Cluster] = LinearRanker(
    "speaker",
    *_SHARED_FEATURES,
    *(
        is_second_previous_speaker,
        is_earlier_speaker,
        is_second_next_speaker,
        is_third_next_speaker,
        score_previous_addressee,
        is_continued_quotation,
    ),
    *(is_vocative_in_previous_turn, is_vocative_in_even_turns, is_vocative_in_odd_turns),
    *(is_paragraph_subject, is_omitted_reporting_subject, has_sourceless_reporting_clause),
    *(conflicts_with_speaker_gender, score_even_turn_gender),
)
ADDRESSEE: LinearRanker[TurnContext, Cluster] = LinearRanker(
    "addressee",
    *_SHARED_FEATURES,
    *(is_preceding_subject, is_earlier_addressee, is_first_vocative, has_other_named_vocative),
    *(conflicts_with_addressee_gender, score_odd_turn_gender, is_thought, has_second_person_pronoun),
)
