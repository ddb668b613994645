"""The rule-based annotations of a text that the network and the decoder take as input."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ..morphology.person_nouns import is_relational_person_noun
from ..morphology.pronouns import ME, YOU, get_pronoun_forms
from ..speech.utterance import MAX_ADJACENT_TURN_GAP, Utterance
from ..speech.utterance_parser import parse_utterances
from ..syntax.clauses import NamesByToken, align_names
from ..syntax.pro_drop import find_null_subjects
from ..text.analysis import AnalyzedText
from ..types import MentionRecord
from .legal_parties import Party, find_parties

_TOKENS_PER_TURN_IN_FICTION = 150


@dataclass(eq=False)
class DocumentContext:
    """A text with its aligned names and utterances, and the annotations derived from them."""

    tokens: AnalyzedText
    names: NamesByToken
    utterances: list[Utterance]

    @classmethod
    def from_names(cls, tokens: AnalyzedText, names: list[MentionRecord]) -> DocumentContext:
        """Return the context of `tokens`, given its `names`."""
        aligned_names = align_names(tokens, names)
        return cls(tokens, aligned_names, parse_utterances(tokens, aligned_names))

    @cached_property
    def parties(self) -> list[Party]:
        return find_parties(self.tokens, self.names)

    @cached_property
    def null_subject_antecedents(self) -> dict[int, int]:
        """The head index of the last overt subject, by the index of each verb that has dropped it."""
        return dict(find_null_subjects(self.tokens, self.names))

    @cached_property
    def deictic_indexes(self) -> list[int]:
        """The indexes of «я», «ты» and «вы» in any case, which speaker attribution resolves, not the network."""
        forms = get_pronoun_forms(ME, YOU)
        return [
            index
            for index, norm in enumerate(self.tokens.norms)
            if norm in forms and not _is_initial(self.tokens, index)
        ]

    @cached_property
    def enclosing_utterances(self) -> list[Utterance | None]:
        """For each token, the innermost direct speech that contains it, or None in narration."""
        utterances: list[Utterance | None] = [None] * len(self.tokens)
        for utterance in self.utterances:
            if utterance.turn.kind != "reported":
                for span in utterance.turn.speech_spans:
                    utterances[span.start : span.stop] = [utterance] * len(span)
        return utterances

    @cached_property
    def utterances_by_source(self) -> dict[int, Utterance]:
        """The utterances, by the head index of their explicit speaker."""
        return {utterance.source: utterance for utterance in self.utterances if utterance.source is not None}

    @cached_property
    def unlabeled_turns(self) -> list[Utterance]:
        """The direct speech that has no speaker label and is not quoted in other speech, in text order."""
        turns = (
            utterance
            for utterance in self.utterances
            if utterance.turn.kind in ("direct", "turn") and not (utterance.outer or utterance.turn.label)
        )
        return sorted(turns, key=lambda utterance: utterance.turn.start)

    @cached_property
    def _dialogue_index(self) -> tuple[list[Utterance], dict[int | None, int]]:
        turns = [utterance for utterance in self.utterances if utterance.turn.is_dialogue]
        return turns, {utterance.source: index for index, utterance in enumerate(turns)}

    def find_adjacent_turn(self, source: int, offset: int) -> Utterance | None:
        """Return the dialogue turn at `offset` from the one whose speaker's head is `source`.

        Return None if there is no such turn, or if narration separates the two.
        """
        turns, indexes = self._dialogue_index
        if source not in indexes or not 0 <= indexes[source] + offset < len(turns):
            return None
        first, last = sorted((indexes[source], indexes[source] + offset))
        is_uninterrupted = all(
            earlier.get_narration_length(later) <= MAX_ADJACENT_TURN_GAP
            for earlier, later in pairwise(turns[first : last + 1])
        )
        return turns[indexes[source] + offset] if is_uninterrupted else None

    def is_relative_of_speaker(self, noun_index: int) -> bool:
        """Return True for a kinship noun that is relative to the speaker: «моего сына», «— Ты маме звонил?».

        Such a noun is no evidence of a link to the most recently named person.
        """
        utterance = self.enclosing_utterances[noun_index]
        is_in_dialogue = utterance is not None and utterance.turn.is_dialogue and noun_index not in utterance.vocatives
        return is_relational_person_noun(self.tokens.norms[noun_index]) and (
            is_in_dialogue or self.tokens.get_norm(noun_index - 1) in get_pronoun_forms(ME)
        )

    @cached_property
    def speaker_labels(self) -> dict[int, range]:
        """The token range of each speaker label, by its head index."""
        return {
            utterance.source: utterance.turn.label
            for utterance in self.utterances
            if utterance.turn.label and utterance.source is not None
        }

    @cached_property
    def dialogue_density(self) -> float:
        """The density of unlabeled dialogue turns, from 0 (news) to 1 (fiction)."""
        turn_count = sum(turn.is_dialogue and not turn.label for turn in self.tokens.turns)
        return min(1.0, _TOKENS_PER_TURN_IN_FICTION * turn_count / len(self.tokens))

    @cached_property
    def forced_head_indexes(self) -> set[int]:
        """The indexes of the tokens that head a mention by rule."""
        participants = [
            index
            for utterance in self.utterances
            for index in (utterance.source, utterance.addressee, *utterance.vocatives)
        ]
        roles = [index for party in self.parties for index in party.role_indexes]
        return {index for index in (*participants, *roles, *self.deictic_indexes) if index is not None}


def _is_initial(tokens: AnalyzedText, index: int) -> bool:
    return (
        tokens.forms[index] == "Я"
        and tokens.get_norm(index + 1) == "."
        and tokens.get_form(index + 2)[:1].isupper()
        and not tokens.is_sent_start[index + 2]
    )
