"""A Doc's tokens with lemma and morphology: from the pipeline if it sets them, otherwise from pymorphy3."""

from typing import NamedTuple

from spacy.tokens import Doc, Token

from ...caching import medium_lru_cache
from ...text.lexemes import CASES, Probability, Tag, get_lexeme, is_adjective
from ...text.normalization import clean_word, normalize_word
from ...text.tokenizer import tokenize_text

_PARTS_OF_SPEECH = {
    **{"NOUN": "NOUN", "LATN": "PROPN", "NPRO": "PRON", "ADJF": "ADJ", "PRTF": "ADJ", "NUMR": "NUM", "NUMB": "NUM"},
    **{"VERB": "VERB", "INFN": "VERB", "PRTS": "VERB", "PREP": "ADP", "PNCT": "PUNCT", "CONJ": "CCONJ"},
}
_GRAMMEMES = {
    "Gender": {"masc": "Masc", "femn": "Fem", "neut": "Neut"},
    "Number": {"sing": "Sing", "plur": "Plur"},
    "Animacy": {"anim": "Anim", "inan": "Inan"},
    "Case": dict(zip(CASES, ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc"), strict=True)),
}


class TaggedToken(NamedTuple):
    """A token with Universal Dependencies tags."""

    doc_index: int
    start_char: int
    end_char: int
    form: str
    norm: str
    lemma: str
    pos: str
    gender: str | None
    number: str | None
    animacy: str | None
    case: str | None
    sentence_index: int
    dependency: str  # empty without a parse


def tag_tokens(doc: Doc) -> list[TaggedToken]:
    """Return the tokens of `doc`, except whitespace."""
    if doc.has_annotation("SENT_START") and any(token.is_sent_start for token in doc[1:]):
        sentence_start_chars = {token.idx for token in doc if token.is_sent_start}
    else:
        tokens = tokenize_text(doc.text)
        sentence_start_chars = {
            start for start, is_start in zip(tokens.starts, tokens.is_sent_start, strict=True) if is_start
        }
    tagged_tokens: list[TaggedToken] = []
    sentence_index = 0
    for token in doc:
        sentence_index += token.idx in sentence_start_chars
        if form := clean_word(token.text).strip():
            tagged_tokens.append(_tag_token(token, form, sentence_index, tagged_tokens[-1] if tagged_tokens else None))
    return tagged_tokens


def _tag_token(token: Token, form: str, sentence_index: int, previous: TaggedToken | None) -> TaggedToken:
    norm = normalize_word(form)
    lexeme = get_lexeme(norm)
    # A lookup lemmatizer returns an out-of-vocabulary word, such as a name, unchanged.
    has_lemma = token.lemma_ and (token.pos_ or token.lemma_ != token.text)
    lemma = normalize_word(token.lemma_) if has_lemma else lexeme.lemma
    if token.pos_ and token.has_morph():
        pos, features = token.pos_, token.morph.to_dict()
    else:
        pos, features = _convert_tag(_select_agreeing_tag(lexeme.morph.tags, previous))
        if (
            pos == "NOUN"
            and form[0].isupper()
            and (not lexeme.in_vocabulary or lexeme.morph.common_probability < Probability.HALF)
        ):
            pos = "PROPN"
        pos = token.pos_ or pos
    gender, number, animacy, case = (features.get(name) for name in _GRAMMEMES)
    end_char = token.idx + len(token)
    return TaggedToken(
        token.i, token.idx, end_char, form, norm, lemma, pos, gender, number, animacy, case, sentence_index, token.dep_
    )


def _select_agreeing_tag(tags: tuple[Tag, ...], previous: TaggedToken | None) -> Tag:
    """Return the most probable of `tags` that agrees with a preceding adjective or preposition."""
    if previous is None or len(tags) == 1:
        return tags[0]
    if previous.pos == "ADP":
        return next((tag for tag in tags if "nomn" not in tag), tags[0])
    if previous.pos == "ADJ":
        adjective_agreements = {
            _get_case_and_number(tag) for tag in get_lexeme(previous.norm).morph.tags if is_adjective(tag)
        }
        return next((tag for tag in tags if _get_case_and_number(tag) in adjective_agreements), tags[0])
    return tags[0]


def _get_case_and_number(tag: Tag) -> Tag:
    return tag.intersection((*CASES, "sing", "plur"))


@medium_lru_cache
def _convert_tag(tag: Tag) -> tuple[str, dict[str, str]]:
    """Return the Universal Dependencies part of speech and features for an OpenCorpora tag."""
    pos = next((name for grammeme, name in _PARTS_OF_SPEECH.items() if grammeme in tag), "X")
    features = {
        name: value for name, values in _GRAMMEMES.items() for grammeme, value in values.items() if grammeme in tag
    }
    return "DET" if "Apro" in tag else pos, features
