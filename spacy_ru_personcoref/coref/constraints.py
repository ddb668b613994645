"""Cannot-link constraints. Each yields the mentions that cannot corefer with a mention, whatever the network says."""

from collections.abc import Callable, Iterator

from ..morphology.pronouns import HE_OR_SHE, load_pronouns
from ..rule_set import RuleSet
from ..syntax.animacy import is_inanimate_pronoun
from ..syntax.clauses import find_clause_subject, find_governing_verb
from ..syntax.pronoun_case import is_non_possessive
from ..text.lexemes import ACC, DAT, NOM
from .clusters import Clusters
from .document_context import DocumentContext

_MAX_MENTION_DISTANCE = 60
_CONTINUATION_VERBS = ("продолжать", "продолжить", "прибавить", "добавить", "повторить", "обратиться")


def find_subject_of_object(context: DocumentContext, clusters: Clusters, mention: int) -> int | None:
    """If `mention` is a pronoun that is a verb's object, return the mention that is the verb's subject."""
    tokens, head_index = context.tokens, clusters.head_indexes[mention]
    pronoun = load_pronouns().get(tokens.norms[head_index])
    if pronoun is None or pronoun.label not in HE_OR_SHE or NOM in pronoun.cases:
        return None
    verb = find_governing_verb(tokens, head_index)
    if verb is None or not is_non_possessive(tokens, head_index):
        return None
    if DAT in pronoun.cases and "INFN" in tokens.get_lexeme(max(head_index, verb) + 1).tag:  # «просила ей помочь»
        return None
    return clusters.find_mention(find_clause_subject(tokens, verb, context.names))


def exclude_clause_subject(context: DocumentContext, clusters: Clusters, mention: int) -> Iterator[int]:
    """An object pronoun is neither the subject nor a member of it: «Белова поблагодарила её» would need «себя»."""
    subject = find_subject_of_object(context, clusters, mention)
    if subject is not None:
        yield subject
        yield from (member for member, logit in clusters.by_mention[subject].members if logit > 0)


def exclude_null_subject(context: DocumentContext, clusters: Clusters, mention: int) -> Iterator[int]:
    """An object is not the subject that its verb has dropped: «Дронин пришёл. Вызвал мастера»."""
    tokens, head_index = context.tokens, clusters.head_indexes[mention]
    is_object = (
        ACC in tokens.get_lexeme(head_index).morph.noun_cases and "tran" in tokens.get_lexeme(head_index - 1).tag
    )
    if is_object and clusters.referents[mention].noun_lemma and tokens.is_sent_start[head_index - 1]:
        yield from _find_mentions(clusters, context.null_subject_antecedents.get(head_index - 1))


def exclude_people_for_inanimate_pronoun(context: DocumentContext, clusters: Clusters, mention: int) -> Iterator[int]:
    """A pronoun with an inanimate predicate is not a person: «Петров купил телефон. Он сломался»."""
    is_third_person = clusters.referents[mention].pronoun_label in HE_OR_SHE
    if is_third_person and is_inanimate_pronoun(context.tokens, clusters.head_indexes[mention]):
        for other in range(max(0, mention - _MAX_MENTION_DISTANCE), mention):
            if clusters.by_mention[other].is_person and clusters.by_mention[other] is not clusters.by_mention[mention]:
                yield other


def exclude_speech_participants(context: DocumentContext, clusters: Clusters, mention: int) -> Iterator[int]:
    """Inside direct speech, «он» is neither the speaker nor the addressee."""
    utterance = context.enclosing_utterances[clusters.head_indexes[mention]]
    is_in_speech = utterance and utterance.turn.kind and not utterance.is_thought
    if utterance and is_in_speech and clusters.referents[mention].pronoun_label in HE_OR_SHE:
        yield from _find_mentions(clusters, utterance.source, utterance.addressee, *utterance.vocatives)


def exclude_addressee(context: DocumentContext, clusters: Clusters, mention: int) -> Iterator[int]:
    """The speaker is not the addressee: «— Анна! — сказала она»."""
    utterance = context.utterances_by_source.get(clusters.head_indexes[mention])
    if utterance and not utterance.is_thought:
        yield from _find_mentions(clusters, utterance.addressee, *utterance.vocatives[:1])


def exclude_previous_speaker(context: DocumentContext, clusters: Clusters, mention: int) -> Iterator[int]:
    """Consecutive dialogue turns have different speakers, unless the reporting verb marks a continuation."""
    head_index = clusters.head_indexes[mention]
    previous_turn = context.find_adjacent_turn(head_index, -1) if head_index in context.utterances_by_source else None
    if previous_turn:
        lemmas = {context.tokens.get_lexeme(index).lemma for index in range(head_index - 3, head_index + 3)}
        if lemmas.isdisjoint(_CONTINUATION_VERBS):
            yield from _find_mentions(clusters, previous_turn.source)


def _find_mentions(clusters: Clusters, *head_indexes: int | None) -> list[int]:
    return [mention for mention in map(clusters.find_mention, head_indexes) if mention is not None]


CONSTRAINTS: RuleSet[Callable[[DocumentContext, Clusters, int], Iterator[int]]] = RuleSet.from_functions(
    "constraints",
    exclude_clause_subject,
    exclude_null_subject,
    exclude_people_for_inanimate_pronoun,
    exclude_speech_participants,
    exclude_addressee,
    exclude_previous_speaker,
)
