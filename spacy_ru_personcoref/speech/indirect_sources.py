"""Find a source that is not the reporting clause's subject: «вспомнил слова Анны», «цитирует агентство министра»."""

from ..data import load_word_set
from ..morphology.pronouns import HE_OR_SHE, ME, get_pronoun_label, is_object_or_possessive, load_pronouns
from ..syntax.appositions import find_person_phrase_head
from ..syntax.clauses import NamesByToken
from ..text.lexemes import ACC, GEN, get_person_noun_tags, is_adjective
from ..text.tokens import QUOTES, Tokens

_MAX_WORK_TITLE_LENGTH = 10  # tokens
_TOPIC_PREPOSITIONS = ("на", "о", "об", "против", "после")  # «ответил на слова Анны» does not quote Анна


def find_speech_noun_author(tokens: Tokens, names: NamesByToken, clause: range) -> int | None:
    """Return the head token of the possessor of the last speech noun or written work in `clause` that has one.

    For example: «слова бывшего мэра», «его ответ», «из стихотворения «Ночь» Олега Сомова».
    """
    for noun in reversed(clause):
        lemma = tokens.get_lexeme(noun).lemma
        is_speech_noun = lemma in load_word_set("speech_nouns") or lemma in load_word_set("written_work_nouns")
        if not is_speech_noun or noun in names:
            continue
        has_possessive = _is_third_person_object_or_possessive(tokens.get_norm(noun - 1))
        if tokens.get_norm(noun - 1 - has_possessive) in _TOPIC_PREPOSITIONS:
            continue
        if has_possessive:
            return noun - 1
        author = find_person_phrase_head(tokens, names, _skip_work_title(tokens, noun + 1, clause.stop), clause.stop)
        if author is not None and (author not in names or names[author].mention.case in (GEN, ACC, None)):
            return author
    return None


def _is_third_person_object_or_possessive(norm: str) -> bool:
    return is_object_or_possessive(norm) and get_pronoun_label(norm) in HE_OR_SHE


def _skip_work_title(tokens: Tokens, start: int, stop: int) -> int:
    """Return the index after a title in quotation marks that opens at `start`, or `start` if there is none."""
    if tokens.get_norm(start) not in QUOTES:
        return start
    window = range(start + 1, min(stop, start + _MAX_WORK_TITLE_LENGTH))
    return next((index + 1 for index in window if tokens.norms[index] in QUOTES), start)


def find_quoted_person(tokens: Tokens, names: NamesByToken, after_verb: range) -> int | None:
    """Return the head token of the direct object of a verb such as «цитирует», searching `after_verb`."""
    for index in after_verb:
        if _is_third_person_object_or_possessive(tokens.norms[index]):
            return index
        if index in names and names[index].mention.case in (ACC, GEN):
            return names[index].name_start
        if any({"accs", "sing"} <= tag for tag in get_person_noun_tags(tokens.norms[index])):
            return find_person_phrase_head(tokens, names, index, after_verb.stop, ACC)
    return None


def resolve_expression_noun(tokens: Tokens, names: NamesByToken, subject: int, stop: int) -> int:
    """Return the possessor of `subject` if it is a voice or a look («послышался голос Анны»), or else `subject`.

    stop: No token from this index on is read.
    """
    if tokens.get_lexeme(subject).lemma not in load_word_set("expression_nouns"):
        return subject
    possessor = _find_possessive_pronoun(tokens, subject)
    if possessor is None:
        possessor = find_person_phrase_head(tokens, names, subject + 1, stop)
    return subject if possessor is None else possessor


def _find_possessive_pronoun(tokens: Tokens, noun: int) -> int | None:
    """Return the singular possessive of `noun`: «её тихий голос», «голос её», «моя рука»."""
    start = noun
    while is_adjective(tokens.get_lexeme(start - 1).tag) and not _is_possessive(tokens.get_norm(start - 1)):
        start -= 1
    return next((index for index in (start - 1, noun + 1) if _is_possessive(tokens.get_norm(index))), None)


def _is_possessive(norm: str) -> bool:
    pronoun = load_pronouns().get(norm)
    return pronoun is not None and pronoun.can_be_possessive and pronoun.label in (*HE_OR_SHE, ME)


def find_possessor(tokens: Tokens, names: NamesByToken, sentence: range) -> int | None:
    """Return the head token of the first possessor in `sentence`: «Рука Зои…», «У неё дрожал голос»."""
    for index in sentence:
        lexeme = tokens.get_lexeme(index)
        if not (tokens.norms[index] == "у" or {"NOUN", "inan"} <= lexeme.tag):
            continue
        if tokens.norms[index] == "у" and tokens.get_norm(index + 1) in ("него", "нее", "меня"):
            return index + 1
        possessor = find_person_phrase_head(tokens, names, index + 1, sentence.stop)
        if possessor is not None and _is_singular_genitive(tokens, names, possessor):
            return possessor
        if (possessor := _find_possessive_pronoun(tokens, index)) is not None and possessor in sentence:
            return possessor
    return None


def _is_singular_genitive(tokens: Tokens, names: NamesByToken, index: int) -> bool:
    if index in names:
        return names[index].mention.case in (GEN, ACC, None)
    return any({"gent", "sing"} <= tag for tag in get_person_noun_tags(tokens.norms[index]))
