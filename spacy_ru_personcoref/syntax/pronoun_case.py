"""Determine the case of a third-person pronoun, and whether it is possessive."""

from itertools import takewhile
from typing import NamedTuple

from ..data import load_word_set
from ..morphology.pronouns import THIRD, Pronoun, load_pronouns
from ..text.lexemes import ACC, DAT, GEN, INS, LOC, NOM, get_lexeme, is_adjective
from ..text.tokens import QUOTES, Tokens
from .agreement import get_subject_gender, get_tag_gender, is_modifier_of_next
from .government import get_object_case, load_preposition_cases
from .possessed_phrases import VERBAL_PARTS_OF_SPEECH, find_possessed_noun, find_possessed_phrase_end

_MAX_GOVERNOR_DISTANCE = 3
# These verbs take an accusative object and a second complement: «лишили его звания», «назвали его «гением»».
_GENITIVE_COMPLEMENT_VERBS = ("лишить", "лишать", "удостоить", "удостаивать")
_NAMING_VERBS = ("назвать", "называть", "прозвать", "звать", "именовать", "окрестить", "обозвать")
_DEMONSTRATIVE_CASES = {
    **{"тот": (NOM,), "того": (GEN, ACC), "тому": (DAT,), "тем": (INS,), "том": (LOC,)},
    **{"та": (NOM,), "той": (GEN, DAT, INS, LOC), "ту": (ACC,)},
}
_CORRELATES = ("кто", "который", "что", "чей", "же", "самый", "или")  # after «тот», they make it a determiner
_EXISTENTIAL_VERB_FORMS = ("было", "будет", "стало", "оказалось")


class PronounUsage(NamedTuple):
    """The syntactic role of a pronoun, which a name that replaces it must take."""

    case: int
    possessed_end: int | None = None  # for a possessive, the token index after the possessed noun phrase


def is_non_possessive(tokens: Tokens, index: int) -> bool:
    """Return True if the pronoun at `index` is personal and not possessive: «видел его», but not «его дом»."""
    if not load_pronouns()[tokens.norms[index]].can_be_possessive:
        return True
    usage = analyze_pronoun(tokens, index)
    return usage is not None and usage.possessed_end is None


def analyze_pronoun(tokens: Tokens, index: int) -> PronounUsage | None:
    """Return the usage of the third-person pronoun at `index`.

    RETURNS: None if a name cannot replace the pronoun: «он же», «его и её», «её самой».
    """
    pronoun = load_pronouns()[tokens.norms[index]]
    if pronoun.can_be_possessive:
        if _is_coordinated(tokens, index) or _is_emphasized(tokens, index):
            return None
        return _analyze_object_or_possessive(tokens, index)
    if pronoun.cases == (NOM,):
        return None if tokens.get_norm(index + 1) == "же" else PronounUsage(NOM)
    if (case := find_prepositional_case(tokens, index, pronoun)) is not None:
        return None if pronoun.label == THIRD and case != INS else PronounUsage(case)  # «к ним» is plural
    if pronoun.label == THIRD:  # «им» is also the dative of «они»
        is_passive = any("pssv" in tokens.get_lexeme(governor).tag for governor in _find_governors(tokens, index))
        return PronounUsage(INS) if is_passive or _find_governed_case(tokens, index) == INS else None
    return PronounUsage(INS if INS in pronoun.cases and _is_instrumental(tokens, index) else pronoun.cases[0])


def analyze_demonstrative(tokens: Tokens, index: int) -> PronounUsage | None:
    """Return the usage of «тот» or «та» at `index`.

    RETURNS: None for any other word, for a modifier («тот день», «тот, кто»), and if the case is unclear.
    """
    cases, next_index = (
        _DEMONSTRATIVE_CASES.get(tokens.get_norm(index)),
        index + 1 + (tokens.get_norm(index + 1) == ","),
    )
    if not cases or is_modifier_of_next(tokens, index) or tokens.get_lexeme(next_index).lemma in _CORRELATES:
        return None
    governed_cases = load_preposition_cases().get(tokens.get_norm(index - 1), ())
    if (case := next((case for case in governed_cases if case in cases), None)) is not None:
        return PronounUsage(case)
    return analyze_object(tokens, index) if cases == (GEN, ACC) else PronounUsage(cases[0]) if len(cases) == 1 else None


def find_prepositional_case(tokens: Tokens, index: int, pronoun: Pronoun) -> int | None:
    """Return the case that a preceding preposition assigns to `pronoun` at `index`, or None if none does."""
    return next(
        (case for case in load_preposition_cases().get(tokens.get_norm(index - 1), ()) if case in pronoun.cases), None
    )


def _is_coordinated(tokens: Tokens, index: int) -> bool:
    return tokens.get_norm(index + 1) in ("и", "или") and tokens.get_lexeme(index + 2).lemma in load_pronouns()


def _is_emphasized(tokens: Tokens, index: int) -> bool:
    return tokens.get_norm(index + 1) in ("самого", "самой", "саму", "же") and not find_possessed_noun(
        tokens, index + 1
    )


def _find_governors(tokens: Tokens, index: int) -> list[int]:
    """Return the nearest token on each side, within the clause, that can govern the pronoun. The nearer is first."""
    governors = []
    for step in (-1, 1):
        for distance in range(1, _MAX_GOVERNOR_DISTANCE + 1):
            candidate = index + step * distance
            if not tokens.get_norm(candidate)[:1].isalpha() or "CONJ" in (lexeme := tokens.get_lexeme(candidate)).tag:
                break
            if not VERBAL_PARTS_OF_SPEECH.isdisjoint(lexeme.tag) or get_object_case(lexeme) in (GEN, INS):
                governors.append(candidate)
                break
    return sorted(governors, key=lambda governor: abs(governor - index))


def _find_governed_case(tokens: Tokens, index: int) -> int | None:
    """Return GEN or INS if a governor of the pronoun assigns that case, and None otherwise."""
    cases = (get_object_case(tokens.get_lexeme(governor)) for governor in _find_governors(tokens, index))
    return next((case for case in cases if case in (GEN, INS)), None)


def _is_instrumental(tokens: Tokens, index: int) -> bool:
    if _find_governed_case(tokens, index) == INS:
        return True
    # An agent in «написанная ей книга», but a recipient in «подаренная ей книга»
    participle = tokens.get_lexeme(index - 1)
    return (
        "pssv" in participle.tag
        and "PRTF" in participle.tag
        and (get_object_case(participle) != DAT or participle.lemma.endswith("писать"))
    )


def _analyze_object_or_possessive(tokens: Tokens, index: int) -> PronounUsage | None:
    noun = find_possessed_noun(tokens, index)
    if noun is None and "PREP" in tokens.get_lexeme(index - 1).tag:  # «в его приёмную»
        return PronounUsage(GEN, index + 2) if is_adjective(tokens.get_lexeme(index + 1).tag) else None
    if noun is not None and _is_possessive(tokens, index, noun):
        return PronounUsage(GEN, find_possessed_phrase_end(tokens, noun))
    return analyze_object(tokens, index)


def analyze_possessive(tokens: Tokens, index: int) -> PronounUsage | None:
    """Return the usage of the possessive pronoun at `index`, or None if no noun phrase follows it."""
    noun = find_possessed_noun(tokens, index)
    return None if noun is None else PronounUsage(GEN, find_possessed_phrase_end(tokens, noun))


def analyze_object(tokens: Tokens, index: int) -> PronounUsage:
    """Return the usage of the pronoun at `index`, whose form is both the genitive and the accusative."""
    context = tokens.norms[max(0, index - 2) : index + 4]
    is_negated_existence = "нет" in takewhile(str.isalpha, tokens.norms[index : index + 5]) or any(
        tokens.get_norm(index + offset) == "не" and tokens.get_norm(index + offset + 1) in _EXISTENTIAL_VERB_FORMS
        for offset in (-2, 1, 2, 3)
    )
    is_comparison = "COMP" in tokens.get_lexeme(index - 1).tag and not any(
        "tran" in get_lexeme(norm).tag for norm in context
    )
    return PronounUsage(
        GEN if is_negated_existence or is_comparison or _find_governed_case(tokens, index) == GEN else ACC
    )


def _is_possessive(tokens: Tokens, index: int, noun_index: int) -> bool:
    """Return True if the pronoun modifies the noun: «узнали её голос», but not «назначили её директором»."""
    governor_index = index - 1
    while governor_index >= 0 and not tokens.get_lexeme(governor_index).tag.isdisjoint(("ADVB", "PRCL")):
        governor_index -= 1
    governor, noun = tokens.get_lexeme(governor_index), tokens.get_lexeme(noun_index)
    if "PREP" in governor.tag and governor_index == index - 1:
        return True
    if tokens.forms[noun_index][0].isupper() and not noun.tag.isdisjoint(("Name", "Surn")):
        return False
    if tokens.get_norm(index + 1) in QUOTES and governor.lemma in _NAMING_VERBS:
        return False
    has_object_slot = "tran" in governor.tag and "pssv" not in governor.tag and not tokens.is_sent_start[index]
    if not has_object_slot:
        return not _is_preverbal_time_adverbial(tokens, noun_index)
    cases = noun.morph.noun_cases
    if noun.lemma in load_word_set("time_nouns") or tokens.norms[noun_index] == "дома":  # «ждали её час»
        return False
    if ACC in cases and governor.lemma not in _GENITIVE_COMPLEMENT_VERBS:
        return True
    if (
        NOM in cases
        and "VERB" in governor.tag
        and get_subject_gender(governor.tag) in (None, *map(get_tag_gender, noun.morph.tags))
    ):
        return True  # «сказал его адвокат»
    if DAT in cases and get_object_case(governor) == DAT:
        return True
    return (
        GEN in cases
        and tokens.get_norm(governor_index - 1) == "не"
        and governor.lemma not in _GENITIVE_COMPLEMENT_VERBS
    )


def _is_preverbal_time_adverbial(tokens: Tokens, noun: int) -> bool:
    """Return True for a time noun before a transitive verb: «Её утром видели», «его два года искали»."""
    is_time_noun = tokens.get_lexeme(noun).lemma in load_word_set("time_nouns")
    return is_time_noun and any("tran" in tokens.get_lexeme(noun + step).tag for step in (1, 2))
