"""Derives name spans for the name classifier from litbank-ru's noun phrase mentions."""

from ...corpora.gold_document import IGNORE_LABEL, GoldDocument, GoldName
from ...data import load_word_set
from ...names.detection.candidates import is_common_non_name
from ...pipeline.gold import PERSON
from ...text.lexemes import Probability, get_person_noun_tags
from ...text.tokenizer import tokenize_text
from ...text.tokens import SPACE, Tokens

_MAX_NAME_TOKENS = 6  # from the start of a mention


def extract_litbank_names(gold: GoldDocument) -> GoldDocument:
    """Return `gold` with its mentions replaced by names: the runs of capitalized tokens in proper-name mentions."""
    tokens = tokenize_text(gold.text)
    mention_indexes: set[int] = set()
    proper_mention_indexes: set[int] = set()
    for mention in gold.persons:
        span = tokens.get_token_range(mention.start, mention.end)
        mention_indexes.update(span)
        if mention.lemma == "PROP":
            proper_mention_indexes.update(span[:_MAX_NAME_TOKENS])
    entities: list[GoldName] = []
    for index, form in enumerate(tokens.forms):
        if not form[0].isupper():
            continue
        if label := _label_token(tokens, index, index in proper_mention_indexes, index in mention_indexes):
            start = tokens.starts[index]
            if (
                entities
                and entities[-1].label == label
                and tokens.separators[index] == SPACE
                and entities[-1].end == tokens.ends[index - 1]
            ):
                start = entities.pop().start
            entities.append(GoldName(start, tokens.ends[index], label))
    return GoldDocument(gold.name, gold.text, entities)


def _label_token(tokens: Tokens, index: int, is_in_proper_mention: bool, is_in_mention: bool) -> str | None:
    """Return the entity label of the capitalized token at `index`, or None if it is a common word."""
    norm, lexeme, is_sent_start = tokens.norms[index], tokens.get_lexeme(index), tokens.is_sent_start[index]
    morph = lexeme.morph
    if is_common_non_name(norm) or norm in load_word_set("function_words"):
        return None if is_sent_start or get_person_noun_tags(norm) else IGNORE_LABEL
    if morph.get_probability("Geox") > Probability.HALF:
        return IGNORE_LABEL if is_in_mention else "LOC"
    if (
        is_in_proper_mention
        and not (get_person_noun_tags(norm) and is_sent_start)
        and morph.get_probability("plur") < Probability.VERY_HIGH
    ):
        return PERSON
    if is_sent_start and morph.common_probability > Probability.HALF and lexeme.in_vocabulary and not is_in_mention:
        return None
    return IGNORE_LABEL
