"""Rules that limit over-hiding: each rejects an undetected token that a recall rule would otherwise accept."""

import re
from collections.abc import Callable

from ..data import load_word_labels, load_word_set
from ..names.detection.candidates import is_code
from ..names.lexicon.eponyms import load_eponyms
from ..names.lexicon.lookup import is_first_name
from ..syntax.agreement import is_modifier_of_next
from ..text.lexemes import Probability
from ..text.normalization import is_latin
from ..text.tokens import LINE_BREAK, NO_SPACE, Tokens
from .name_context import get_trigger_type
from .name_words import find_lexicon_analyses, is_organization_name, is_suffixed_surname, is_unambiguous_name

_UNPRONOUNCEABLE = re.compile("^[бвгджзклмнпрстфхцчшщ]+$|[бвгджзклмнпрстфхцчшщ]{4}")
_PARTY_ENDING = re.compile("(?:да|получа|держа|пользова)тел(?:[ьяюеи]|е[мй])$")
_RELATIVE_ADJECTIVE = re.compile("[сц]к(?:ая|ую|ое|ий|ие|о[йм]|ого|ому|и[мх]|ими)$")
_CAMEL_CASE = re.compile("[a-z]{3}[A-Z]")
_IDENTIFIER_PREFIX = re.compile(r"(?<=[\w@#/\\])|(?<=\w\.)")
_IDENTIFIER_SUFFIX = re.compile(r"[\w@/\\]|\.\w")
_SEAL_MARK = ["м", ".", "п"]  # «место печати»
_MAX_DOSE_DISTANCE = 4  # tokens


def is_abbreviation(tokens: Tokens, index: int) -> bool:
    """Reject an acronym («РАН», «УФСКН»), a listed abbreviation before its period («Корп. 2»), and «М.П.»."""
    norm = tokens.norms[index]
    if any(tokens.norms[start : start + 3] == _SEAL_MARK for start in (index, index - 2)):
        return True
    if len(norm) > 1 and tokens.get_norm(index + 1) == "." and norm in load_word_set("abbreviations"):
        return norm not in load_word_set("long_initials")
    if not tokens.forms[index].isupper():
        return False
    lexeme = tokens.get_lexeme(index)
    if is_organization_name(norm) or ({"Abbr", "Orgn"} <= lexeme.tag and not is_first_name(norm)):
        return True
    if len(norm) < 2 or not _UNPRONOUNCEABLE.search(norm):
        return False
    # The surname lexicon was collected automatically, and has some acronyms.
    return not (is_suffixed_surname(norm) or (lexeme.in_vocabulary and find_lexicon_analyses(norm)))


def is_command(tokens: Tokens, index: int) -> bool:
    """Reject an infinitive or a plural imperative, with which an order or a request starts: «Признать», «Звоните»."""
    lexeme = tokens.get_lexeme(index)
    is_command_form = "INFN" in lexeme.tag or {"VERB", "plur"} <= lexeme.tag
    return lexeme.in_vocabulary and is_command_form and lexeme.morph.common_probability > Probability.NEAR_CERTAIN


def is_field_label(tokens: Tokens, index: int) -> bool:
    """Reject the label of a form's field: «Дата рождения», «СНИЛС», "From"."""
    norm = tokens.norms[index]
    return (
        norm in load_word_labels("name_headings")
        and not is_unambiguous_name(norm)
        and not _is_cased_name(tokens, index)
    )


def _is_cased_name(tokens: Tokens, index: int) -> bool:
    lexeme = tokens.get_lexeme(index)
    return (
        tokens.forms[index].istitle()
        and lexeme.in_vocabulary
        and lexeme.morph.get_probability("Name") > Probability.LOW
    )


def is_contract_party(tokens: Tokens, index: int) -> bool:
    """Reject the role by which a contract calls a party: «Подрядчик», «Лизингодатель»."""
    return get_trigger_type(tokens, index) == "party" or _PARTY_ENDING.search(tokens.norms[index]) is not None


def is_attributive_adjective(tokens: Tokens, index: int) -> bool:
    """Reject an adjective that agrees with a following thing: «Никитинского суда», «Троицкое сельское поселение»."""
    if not _RELATIVE_ADJECTIVE.search(tokens.norms[index]) or not tokens.get_form(index + 1).islower():
        return False
    has_second_adjective = is_modifier_of_next(tokens, index + 1) and "Apro" not in tokens.get_lexeme(index + 1).tag
    noun_index = index + 1 + has_second_adjective
    noun, lexeme = tokens.get_lexeme(noun_index), tokens.get_lexeme(index)
    has_common_case = not noun.morph.noun_cases.isdisjoint(lexeme.morph.adjective_cases)
    return {"NOUN", "inan"} <= noun.tag and has_common_case and is_modifier_of_next(tokens, noun_index - 1)


def is_drug(tokens: Tokens, index: int) -> bool:
    """Reject a word that is no known name, after a dosage form or before a dose: «Таб. Конкор», «Мадопар 250 мг»."""
    if is_unambiguous_name(tokens.norms[index]):
        return False
    if "drug" in (
        get_trigger_type(tokens, index),
        get_trigger_type(tokens, index - 1 - (tokens.get_norm(index - 1) == ".")),
    ):
        return True
    return any(
        tokens.get_norm(unit_index - 1)[:1].isdigit() and get_trigger_type(tokens, unit_index) in ("dose", "drug")
        for unit_index in range(index + 2, index + _MAX_DOSE_DISTANCE)
    )


def is_eponym(tokens: Tokens, index: int) -> bool:
    """Reject the name in an eponymous term: «болезнь Паркинсона», «синдром Рейно»."""
    names = load_eponyms().get(tokens.get_lexeme(index - 1).lemma, ())
    return tokens.separators[index] < LINE_BREAK and ("*" in names or tokens.norms[index] in names)


def is_settlement(tokens: Tokens, index: int) -> bool:
    """Reject the name after a settlement's type: «в деревне Сомово», «с. Михайловка», «г. Пушкин».

    «г.» also abbreviates «господин», and a person may follow any noun, so a known name must be a known location too.
    """
    is_abbreviated = tokens.get_norm(index - 1) == "."
    head_index = index - 1 - is_abbreviated
    if tokens.is_sent_start[index] or (tokens.get_form(head_index).istitle() and is_abbreviated):
        return False
    if get_trigger_type(tokens, head_index) != ("short_settlement" if is_abbreviated else "settlement"):
        return False
    tags = tokens.get_lexeme(index).morph.tags
    is_location = any("Geox" in tag and not tag.isdisjoint(("nomn", "loct")) for tag in tags)
    return is_location or not (is_unambiguous_name(tokens.norms[index]) or is_suffixed_surname(tokens.norms[index]))


def is_month(tokens: Tokens, index: int) -> bool:
    """Reject a month in lower case after a preposition or a number: «за май», «8 марта»."""
    is_in_date = "PREP" in tokens.get_lexeme(index - 1).tag or tokens.get_norm(index - 1).isdecimal()
    return is_in_date and tokens.forms[index].islower() and get_trigger_type(tokens, index) == "month"


def is_technical_word(tokens: Tokens, index: int) -> bool:
    """Reject a code, and a Latin word of a log or a program: «Ту-154», "UserName", "Speaker 1"."""
    form = tokens.forms[index]
    if is_code(tokens, index):
        return True
    if not is_latin(form):
        return False
    start, end = tokens.starts[index], tokens.ends[index]
    if form.islower() and (_IDENTIFIER_PREFIX.match(tokens.text, start) or _IDENTIFIER_SUFFIX.match(tokens.text, end)):
        return True  # the rules for identifiers mask the whole segment
    if find_lexicon_analyses(tokens.norms[index]):
        return False
    next_form = tokens.get_form(index + 1)
    is_glued = next_form in ("_", "(", "=", ":") and tokens.separators[index + 1] == NO_SPACE
    return bool(_CAMEL_CASE.search(form)) or is_glued or next_form[:1].isdigit()


NON_NAME_RULES: tuple[Callable[[Tokens, int], bool], ...] = (
    is_abbreviation,
    is_command,
    is_field_label,
    is_contract_party,
    is_attributive_adjective,
    is_drug,
    is_eponym,
    is_settlement,
    is_month,
    is_technical_word,
)
