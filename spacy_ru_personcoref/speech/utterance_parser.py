"""Build a text's utterances, with the source, addressee and vocatives that the grammar makes explicit."""

from ..syntax.clauses import NamesByToken
from ..text.analysis import AnalyzedText
from .action_beats import annotate_action_beats
from .interviews import mark_interview
from .reported_speech import find_reported_speech
from .sources import annotate_source
from .utterance import Utterance
from .vocatives import find_vocatives, get_name_heads


def parse_utterances(tokens: AnalyzedText, names: NamesByToken, *, named_only: bool = False) -> list[Utterance]:
    """Return the utterances of direct and reported speech, in text order.

    names: The text's names, by token index.
    named_only: Skip noun vocatives, and reported speech in sentences that have no name.
    """
    name_heads = get_name_heads(names)
    utterances = list(map(Utterance, tokens.turns))
    for utterance in utterances:
        if utterance.turn.kind:
            annotate_source(tokens, utterance, names)
            utterance.vocatives = list(find_vocatives(tokens, utterance.turn, names, name_heads, named_only=named_only))
    annotate_action_beats(tokens, utterances, names)
    mark_interview(tokens, utterances)
    _link_nested_utterances(utterances)
    utterances += find_reported_speech(tokens, names, utterances, named_only=named_only)
    return sorted(utterances, key=lambda utterance: utterance.turn.start)


def _link_nested_utterances(utterances: list[Utterance]) -> None:
    stack: list[Utterance] = []
    for utterance in utterances:
        while stack and not any(utterance.turn.start in span for span in stack[-1].turn.speech_spans):
            stack.pop()
        utterance.outer = stack[-1] if stack else None
        stack.append(utterance)
