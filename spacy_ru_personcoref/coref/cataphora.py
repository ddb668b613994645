"""Cataphora, a pronoun that precedes its name: «Когда ей исполнилось семь, Анна пошла в школу»."""

from ..data import load_word_set
from ..morphology.pronouns import HE_OR_SHE, SELF
from ..text.lexemes import NOM
from . import thresholds
from .clusters import Clusters
from .document_context import DocumentContext

_MAX_TOKEN_DISTANCE = 20


def link_cataphora(context: DocumentContext, clusters: Clusters) -> None:
    """Link each pronoun that has no antecedent, in a sentence-initial phrase, to the subject after that phrase."""
    for mention, referent in enumerate(clusters.referents):
        cluster = clusters.by_mention[mention]
        if (
            referent.pronoun_label in (*HE_OR_SHE, SELF)
            and not cluster.name_chain
            and mention == min(cluster.mentions[:_MAX_TOKEN_DISTANCE])
        ):
            subject = _find_subject_after_fronted_phrase(
                context, clusters.head_indexes[mention], referent.pronoun_label == SELF
            )
            if not cluster.non_person_noun_count and (name := clusters.find_mention(subject)) is not None:
                clusters.link_mention(mention, name, thresholds.CATAPHORA_CONFIDENCE)


def _find_subject_after_fronted_phrase(context: DocumentContext, pronoun_index: int, is_reflexive: bool) -> int | None:
    tokens = context.tokens
    sentence = tokens.get_sentence(pronoun_index, _MAX_TOKEN_DISTANCE)
    comma_index = next((index for index in sentence if tokens.norms[index] == ","), sentence.stop)
    aligned_name = context.names.get(comma_index + 1)
    if (
        aligned_name is None
        or comma_index < pronoun_index
        or aligned_name.mention.case != NOM
        or context.enclosing_utterances[pronoun_index] is not None
    ):
        return None
    # Outside a clause, only a reflexive is cataphoric: in «По его словам, Зуев ушёл», «его» is another person.
    is_reflexive_phrase = is_reflexive and not tokens.get_lexeme(sentence.start).tag.isdisjoint(("PREP", "GRND"))
    return (
        aligned_name.name_start
        if is_reflexive_phrase or tokens.norms[sentence.start] in load_word_set("subordinators")
        else None
    )
