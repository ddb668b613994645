"""Find the subject of a clause and the verb that governs an object, by agreement and word order."""

from collections.abc import Iterator
from typing import NamedTuple

from ..data import load_word_set
from ..morphology.person_nouns import get_noun_gender
from ..morphology.pronouns import ME, WE, WHICH, load_pronouns
from ..text.lexemes import ACC, NOM, Lexeme, Probability, Tag, get_person_noun_tags, is_adjective
from ..text.tokens import DASHES, QUOTES, Tokens
from ..text.turns import get_speech_verb_type
from ..types import MentionRecord
from .agreement import get_subject_gender, is_modifier_of_next, is_predicate

CLAUSE_PUNCTUATION = frozenset([",", ";", ":", "(", ")"]) | DASHES
_MAX_SUBJECT_DISTANCE = 40
_MAX_INVERTED_SUBJECT_DISTANCE = 14
_MAX_APPOSITION_MODIFIERS = 14
_PARTITIVE_WINDOW_TOKENS = 4  # after «один из»


class AlignedName(NamedTuple):
    """A name mention aligned to token indexes."""

    phrase_start: int  # the first token of the phrase, which includes any honorific and descriptor
    name_start: int  # the first token of the name itself
    last_index: int  # the last token of the name, inclusive
    mention: MentionRecord


NamesByToken = dict[int, AlignedName]  # has an entry for each token of a name's phrase


def align_names(tokens: Tokens, mentions: list[MentionRecord]) -> NamesByToken:
    """Return the name `mentions` aligned to `tokens`, by token index. Mentions that cover no token are omitted."""
    names: NamesByToken = {}
    for mention in mentions:
        if span := tokens.get_token_range(mention.start_char, mention.end_char):
            phrase_start = tokens.get_token_range(mention.phrase_start, mention.end_char).start
            aligned_name = AlignedName(phrase_start, span.start, span.stop - 1, mention)
            names.update(dict.fromkeys(range(phrase_start, span.stop), aligned_name))
    return names


def is_finite_predicate(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` is an in-vocabulary predicate, and probably not a proper name."""
    lexeme = tokens.get_lexeme(index)
    return (
        lexeme.in_vocabulary
        and is_predicate(lexeme.tag)
        and tokens.get_norm(index).isalpha()
        and lexeme.morph.common_probability > Probability.HALF
    )


def find_clause_subject(
    tokens: Tokens, verb: int, names: NamesByToken, within: range | None = None, *, inverted: bool = False
) -> int | None:
    """Return the token index of the subject of `verb`: a name's first token, a pronoun or a noun. None if not found.

    A person is preferred to an inanimate noun, whose nominative is the same as its accusative.

    verb: The token index of the predicate.
    names: The result of `align_names`.
    within: The span to search. The default is the sentence.
    inverted: Whether to search after the verb first.
    """
    within = within or tokens.get_sentence(verb, _MAX_SUBJECT_DISTANCE)
    verb_tag = _get_indicative_tag(tokens.get_lexeme(verb))
    adjacent = names.get(verb - 1) if verb > within.start and not inverted else None
    # A full name directly before the verb wins over its descriptor: «Эксперт центра Карнеги Олег Сомов считает».
    if (
        adjacent
        and adjacent.mention.case == NOM
        and len(adjacent.mention.parts) > 1
        and _can_name_be_subject(tokens, adjacent, verb_tag)
    ):
        return adjacent.name_start
    sides = [_iter_tokens_before(tokens, verb, within.start), _iter_tokens_after(tokens, verb, within.stop)]
    inanimate_subject = None
    for side in reversed(sides) if inverted else sides:
        for index in side:
            if index in names:
                if _can_name_be_subject(tokens, names[index], verb_tag):
                    return names[index].name_start
            elif (is_person := _classify_subject(tokens, index, verb_tag)) is not None:
                if is_person:
                    return _resolve_apposition(tokens, index, verb, names)
                inanimate_subject = index if inanimate_subject is None else inanimate_subject
                if inverted and index == verb + 1 and not _can_be_object(tokens, index, verb_tag):
                    return index
    return inanimate_subject


def _can_be_object(tokens: Tokens, noun: int, verb_tag: Tag) -> bool:
    lexeme = tokens.get_lexeme(noun)
    return "accs" in lexeme.tag or ("tran" in verb_tag and ACC in lexeme.morph.noun_cases)


def _get_indicative_tag(verb: Lexeme) -> Tag:
    """Return the most probable non-imperative tag. The dictionary ranks the imperative of «пришли» first."""
    if "impr" not in verb.tag:
        return verb.tag
    return next((tag for tag in verb.morph.tags if "VERB" in tag and "impr" not in tag), verb.tag)


def _resolve_apposition(tokens: Tokens, noun: int, verb: int, names: NamesByToken) -> int:
    """Return the index of the name to which `noun` is apposed («Серов, военный аналитик, заявил»), or else `noun`."""
    start = noun
    while is_adjective(tokens.get_lexeme(start - 1).tag) and start > noun - _MAX_APPOSITION_MODIFIERS:
        start -= 1
    name = names.get(start - 2) if tokens.get_norm(start - 1) == "," and "," in tokens.norms[noun:verb] else None
    if (
        name
        and "NOUN" in tokens.get_lexeme(noun).tag
        and _can_name_be_subject(tokens, name, tokens.get_lexeme(verb).tag)
    ):
        return name.name_start
    return noun


def _iter_tokens_after(tokens: Tokens, verb: int, end: int) -> Iterator[int]:
    """Yield the token indexes of the clause after `verb`, skipping quotations and an inserted gerund phrase."""
    index, end = verb + 1, min(end, verb + _MAX_INVERTED_SUBJECT_DISTANCE)
    while index < end and not _is_clause_boundary(tokens, index, verb):
        if tokens.norms[index] in QUOTES:
            index = next((closing for closing in range(index + 1, end) if tokens.norms[closing] in QUOTES), end)
        else:
            yield index
        index += 1
    precedes_gerund = tokens.get_norm(index) == "," and any(
        "GRND" in tokens.get_lexeme(index + step).tag for step in (1, 2)
    )
    if precedes_gerund and all("ADVB" in tokens.get_lexeme(between).tag for between in range(verb + 1, index)):
        comma = next((closing for closing in range(index + 1, end) if tokens.norms[closing] == ","), end)
        yield from range(comma + 1, min(comma + 4, end))  # «сказал, смеясь, Пьер»


def _is_clause_boundary(tokens: Tokens, index: int, verb: int) -> bool:
    if tokens.norms[index] in CLAUSE_PUNCTUATION:
        return not _is_comma_between_adjectives(tokens, index)
    is_object = index == verb + 1 and ACC in tokens.get_lexeme(index).morph.noun_cases  # «объясняет суть»
    return _is_indicative_verb(tokens, index) and not is_object


def _is_comma_between_adjectives(tokens: Tokens, comma: int) -> bool:
    """Return True for a comma that coordinates nominative adjectives: «спросил высокий, худой старик»."""
    if tokens.get_norm(comma) != "," or tokens.get_norm(comma + 1) in load_word_set("subordinators"):
        return False
    tags_before, tags_after = (
        [tag for tag in tokens.get_lexeme(index).morph.tags if is_adjective(tag) and "nomn" in tag]
        for index in (comma - 1, comma + 1)
    )
    return bool(tags_before) and any("ADJF" in tag or is_modifier_of_next(tokens, comma + 1) for tag in tags_after)


def _is_indicative_verb(tokens: Tokens, index: int) -> bool:
    """Return False for a capitalized token, which may be a surname that is homonymous with a verb: «Сигал»."""
    tag = tokens.get_lexeme(index).tag
    return "VERB" in tag and "impr" not in tag and not tokens.forms[index].istitle()


def _iter_tokens_before(tokens: Tokens, verb: int, start: int) -> Iterator[int]:
    """Yield the token indexes before `verb`, skipping quotations and embedded clauses.

    The segments between punctuation marks are visited nearest first, and each from left to right.
    """
    segment_end = verb
    while segment_end > start:
        segment_start = segment_end
        while segment_start > start and tokens.norms[segment_start - 1] not in CLAUSE_PUNCTUATION:
            segment_start -= 1
        first_tag = tokens.get_lexeme(segment_start).tag
        is_subordinate = _is_subordinate_clause_start(tokens, segment_start)
        is_embedded = (
            is_subordinate or not first_tag.isdisjoint(("GRND", "PRTF")) or tokens.get_norm(segment_end) == ")"
        )
        is_initial_participle = segment_start == start and not is_subordinate and "PRTF" in first_tag
        if segment_end == verb or not is_embedded or is_initial_participle:
            yield from _skip_quotations(tokens, range(segment_start, segment_end))
        if segment_end == verb and is_subordinate:
            return
        segment_end = segment_start - 1


def _is_subordinate_clause_start(tokens: Tokens, index: int) -> bool:
    """Return True in «…, на что он ответил». A sentence that starts with «На что» is a main clause."""
    is_connective = tokens.is_sent_start[index] and "PREP" in tokens.get_lexeme(index).tag
    return not is_connective and any(norm in load_word_set("subordinators") for norm in tokens.norms[index : index + 2])


def _skip_quotations(tokens: Tokens, span: range) -> Iterator[int]:
    is_quoted = False
    for index in span:
        is_quoted ^= tokens.norms[index] in QUOTES
        if not is_quoted:
            yield index


def is_governed_by_preposition(tokens: Tokens, index: int) -> bool:
    """Return True if a preposition precedes the token at `index` in its sentence, with only adjectives between."""
    while is_adjective(tokens.get_lexeme(index - 1).tag) and not tokens.is_sent_start[index]:
        index -= 1
    return "PREP" in tokens.get_lexeme(index - 1).tag and not tokens.is_sent_start[index]


def _can_name_be_subject(tokens: Tokens, aligned_name: AlignedName, verb_tag: Tag) -> bool:
    mention = aligned_name.mention
    if mention.case not in (NOM, None) or not verb_tag.isdisjoint(("1per", "2per", "neut")):
        return False
    if mention.case is None and is_governed_by_preposition(tokens, aligned_name.phrase_start):
        return False
    if "plur" in verb_tag:  # the name must start a coordination
        following = tokens.get_norm(aligned_name.last_index + 1)
        return following in ("и", "с", "со") or (
            following == "," and tokens.get_form(aligned_name.last_index + 2).istitle()
        )
    return mention.name.gender is None or get_subject_gender(verb_tag) in (None, mention.name.gender)


def _can_pronoun_be_subject(tokens: Tokens, index: int, verb_tag: Tag) -> bool:
    pronoun = load_pronouns()[tokens.norms[index]]
    if (
        NOM not in pronoun.cases
        or "neut" in verb_tag
        or (pronoun.label == WHICH and is_governed_by_preposition(tokens, index))
    ):
        return False
    number_agrees = pronoun.is_polite or pronoun.is_plural == ("plur" in verb_tag)
    gender_agrees = pronoun.gender is None or get_subject_gender(verb_tag) in (None, pronoun.gender)
    person_agrees = "past" in verb_tag or "VERB" not in verb_tag or (pronoun.label in (ME, WE)) == ("1per" in verb_tag)
    return number_agrees and gender_agrees and person_agrees


def _classify_subject(tokens: Tokens, index: int, verb_tag: Tag) -> bool | None:
    """Return None if the token at `index` cannot be the verb's subject, and else whether it may denote a person."""
    norm = tokens.norms[index]
    if norm in load_pronouns():
        return _can_pronoun_be_subject(tokens, index, verb_tag) or None
    lexeme = tokens.get_lexeme(index)
    cases = lexeme.morph.noun_cases | lexeme.morph.adjective_cases
    if NOM not in cases or not verb_tag.isdisjoint(("1per", "2per")):
        return None
    if {"nomn", "sing"} <= lexeme.tag and "sing" in verb_tag and _has_grammatical_gender(lexeme.tag, verb_tag):
        follows_speech_verb = get_speech_verb_type(tokens, index - 1) is not None
        if is_person_partitive(tokens, index) or (follows_speech_verb and is_substantivized(tokens, index)):
            return True
    if "sing" in verb_tag and _is_quantified(tokens, index):
        return None
    required = {"nomn", "plur" if "plur" in verb_tag else "sing"}
    is_person_noun = any(required <= tag for tag in get_person_noun_tags(norm))
    if is_person_noun and not is_governed_by_preposition(tokens, index) and not is_modifier_of_next(tokens, index):
        return True if _has_natural_gender(norm, verb_tag) else None
    is_agreeing_noun = "NOUN" in lexeme.tag and any(
        "NOUN" in tag and required <= tag and _has_grammatical_gender(tag, verb_tag) for tag in lexeme.morph.tags
    )
    return False if is_agreeing_noun and not is_governed_by_preposition(tokens, index) else None


def _is_quantified(tokens: Tokens, index: int) -> bool:
    """Return True for a genitive plural after a quantifier, which may equal the singular: «сорок человек»."""
    previous, previous_norm = tokens.get_lexeme(index - 1), tokens.get_norm(index - 1)
    follows_numeral = "NUMR" in previous.tag or (previous_norm.isdigit() and not previous_norm.endswith("1"))
    is_genitive_plural = any({"gent", "plur"} <= tag for tag in tokens.get_lexeme(index).morph.tags)
    return is_genitive_plural and (follows_numeral or previous.lemma in load_word_set("quantities"))


def is_person_partitive(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` heads a partitive phrase with a person noun: «один из бывших коллег»."""
    lexeme = tokens.get_lexeme(index)
    if lexeme.lemma != "один" or "neut" in lexeme.tag or tokens.get_norm(index + 1) != "из":
        return False
    window = range(index + 2, index + 2 + _PARTITIVE_WINDOW_TOKENS)
    nouns = (noun for noun in window if not is_modifier_of_next(tokens, noun))
    return any({"gent", "plur"} <= tag for noun in nouns for tag in get_person_noun_tags(tokens.get_norm(noun)))


def is_substantivized(tokens: Tokens, index: int) -> bool:
    """Return True for a nominative adjective or participle that is used as a noun: «спросил вошедший, снимая шляпу»."""
    tag = tokens.get_lexeme(index).tag
    has_no_head = (
        not tokens.get_norm(index + 1).isalpha()
        and tokens.forms[index].islower()
        and not _is_comma_between_adjectives(tokens, index + 1)
    )
    return has_no_head and is_adjective(tag) and "nomn" in tag and tag.isdisjoint(("Apro", "neut"))


def _has_natural_gender(norm: str, verb_tag: Tag) -> bool:
    """Return True if the noun's referent can have the verb's gender: «сказала врач», but not «сказала старик»."""
    gender = get_subject_gender(verb_tag)
    if gender is None:
        return "neut" not in verb_tag
    return get_noun_gender(norm) in (None, gender)


def _has_grammatical_gender(noun_tag: Tag, verb_tag: Tag) -> bool:
    """Return True if the noun has the verb's gender, or the verb has none."""
    return verb_tag & {"masc", "femn", "neut"} <= noun_tag


def find_governing_verb(tokens: Tokens, index: int) -> int | None:
    """Return the index of the finite verb that governs the object at `index`, or None if no verb is adjacent.

    Adverbs, particles and subject pronouns may intervene. The verb must precede a prepositional object.
    """
    start = index - ("PREP" in tokens.get_lexeme(index - 1).tag)
    for verb, step in ((start - 1, -1), (index + 1, 1)):
        while not tokens.get_lexeme(verb).tag.isdisjoint(("ADVB", "PRCL")) or _is_subject_pronoun(
            tokens.get_norm(verb)
        ):
            verb += step
        crosses_sentence = any(tokens.is_sent_start[min(index, verb) + 1 : max(index, verb) + 1])
        is_finite_verb = "VERB" in tokens.get_lexeme(verb).tag and is_finite_predicate(tokens, verb)
        if is_finite_verb and not crosses_sentence and (step < 0 or start == index):
            return verb
    return None


def _is_subject_pronoun(norm: str) -> bool:
    pronoun = load_pronouns().get(norm)
    return pronoun is not None and NOM in pronoun.cases
