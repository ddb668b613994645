"""The one definition of a name column: which headings and field names hold people's names, and which values fit."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..data import load_word_labels, load_word_set
from ..morphology.surnames import get_masculine_family_key, get_masculine_forms, has_surname_suffix
from ..names.lexicon.lookup import SURNAME_COLUMN, get_entity_type_ratios, get_lexicon_probability, is_first_name
from ..text.lexemes import Probability, get_lexeme, get_person_noun_tags
from ..text.normalization import is_cyrillic, normalize_word
from ..text.transliteration import transliterate_to_cyrillic
from ..types import FIRST, LAST, PATRONYMIC

FULL_NAME = "full_name"
PLACEHOLDER_REGEX = r"\[ЛИЦО \d+\]"  # what the anonymizer writes for a name
_MAX_HEADING_LENGTH, _MAX_HEADING_WORDS = 100, 10
_MAX_NAME_LENGTH, _MAX_NAME_WORDS = 100, 5
_MAX_ROLE_WORDS = 4
_MAX_NON_PERSON_ODDS = 4  # of a name word being tagged as a location or an organization, against a person
_MIN_HOMONYM_PROBABILITY = 1e-6  # in the surname lexicon, for a common noun: «Зима» passes, «Город» does not
_HEADING_WORD = re.compile(r"[A-ZА-ЯЁІ]?[a-zа-яёі]+|[A-ZА-ЯЁІ]+(?![a-zа-яёі])")  # splits camelCase too
_FULL_NAME_ABBREVIATION = re.compile(r"(?i)\bф[.\s]+и[.\s]+о\b|\bфио\b|\bф\.\s?и\b")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_NAME_CHARACTERS = re.compile(r"(?:[^\W\d_]|[-\s.,'’()/;\u0301])+")
_PLACEHOLDER = re.compile(PLACEHOLDER_REGEX)
_TOTAL_WORDS = ("итого", "всего", "total")
_MODIFIER_TAGS = ("ADJF", "PRTF", "ADVB")
_PART_ORDER = (FULL_NAME, LAST, FIRST, PATRONYMIC)
_HEADING_VARIANTS = {"фам": "фамилия", "fam": "surname", "отч": "отчество", "отв": "ответственный"}
# The roles that a company has as often as a person does.
_PARTY_ROLES = frozenset(
    "клиент клиенты заказчик покупатель продавец плательщик получатель арендатор арендодатель client customer".split()
)
_FILLER_WORDS = frozenset("и о от инициалы полное полностью при наличии если есть ru en rus eng lat name".split())


class Evidence(Enum):
    """What a heading says about the values under it."""

    EXPLICIT = auto()  # «Фамилия клиента»: every value is a name
    ACCOUNT = auto()  # `from`: every value is a name or a nickname, but the heading is also an ordinary word
    ROLE = auto()  # «Сотрудник»: a value is a name unless it is an organization or a job title
    WEAK = auto()  # `name`, «Бухгалтер»: only values that look like names are names


class NameColumn(NamedTuple):
    """The classification of a heading whose values are names."""

    part: str  # FULL_NAME, FIRST, LAST or PATRONYMIC
    evidence: Evidence
    owner: str = ""  # the rest of the heading, which tells «Имя клиента» from «Имя врача»


ACCOUNT_COLUMN = NameColumn(FULL_NAME, Evidence.ACCOUNT)  # of an author or a sender that the file format marks


@lru_cache(maxsize=4096)
def classify_heading(heading: str) -> NameColumn | None:
    """Return what the column or field `heading` holds, or None if it holds no names."""
    words = _split_heading(heading)
    if not 0 < len(words) <= _MAX_HEADING_WORDS:
        return None
    categories = list(map(load_word_labels("name_headings").get, words))
    parts = [part for part in _PART_ORDER if part in categories]
    other_words = [
        word
        for word, category in zip(words, categories, strict=True)
        if category not in parts and word not in _FILLER_WORDS
    ]
    if categories != ["account"] and any(
        is_cyrillic(word) and not is_field_label(word) and is_name_word(word) for word in other_words
    ):
        return None  # «Сотрудник Коваль» is a value
    owner = " ".join(other_words)
    has_role_word = any(map(_is_role_word, other_words))
    if parts and (parts != [FIRST] or words != ["имя", *other_words] or not other_words or has_role_word):
        has_initials = LAST in parts and not {"и", "инициалы"}.isdisjoint(words)
        part = FULL_NAME if len(parts) > 1 or has_initials or (parts == [FIRST] and "полное" in words) else parts[0]
        is_explicit = (
            categories[0] in parts or not is_cyrillic(words[0]) or has_role_word or "ADJF" in get_lexeme(words[0]).tag
        )
        return NameColumn(part, Evidence.EXPLICIT if is_explicit else Evidence.WEAK, owner)
    if words == ["name"]:
        return NameColumn(FULL_NAME, Evidence.WEAK)
    evidence = None if parts else _classify_role(other_words)
    return evidence and NameColumn(FULL_NAME, evidence, owner)


def _split_heading(heading: str) -> list[str]:
    """Return the normalized words, with the listed compounds joined: `clientLastName` gives "client", "lastname"."""
    if len(heading) > _MAX_HEADING_LENGTH or re.fullmatch(r"\s*\(.*\)\s*", heading):  # «(Ф.И.О.)» is a caption
        return []
    words: list[str] = []
    for word in map(normalize_word, _HEADING_WORD.findall(_FULL_NAME_ABBREVIATION.sub(" фио ", heading))):
        if words and words[-1] + word in load_word_labels("name_headings"):
            words[-1] += word
        else:
            words.append(_HEADING_VARIANTS.get(word, word))
    return words


def _is_role_word(word: str) -> bool:
    categories = load_word_labels("name_headings")
    is_listed = any(categories.get(form) in ("role", "account") for form in (word, get_lexeme(word).lemma))
    return is_listed or bool(get_person_noun_tags(word))


def _is_modifier(word: str) -> bool:
    return any(tag in get_lexeme(word).tag for tag in _MODIFIER_TAGS)


def _classify_role(words: list[str]) -> Evidence | None:
    """Classify a heading by its head noun: the first word that is no modifier in Russian, and the last in English."""
    if not 0 < len(words) <= _MAX_ROLE_WORDS:
        return None
    if is_cyrillic(words[0]):
        head = next((word for word in words if not _is_modifier(word)), words[-1])
    else:
        head = next((word for word in reversed(words) if word not in ("by", "to")), "")
    category = load_word_labels("name_headings").get(head)
    if category == "account" and len(words) == 1:
        return Evidence.ACCOUNT
    if category in ("account", "role"):
        return Evidence.WEAK if head in ("from", "display", "real", "legal") else Evidence.ROLE
    is_person_noun = any("nomn" in tag for tag in get_person_noun_tags(head)) and not is_name_word(head)
    return Evidence.WEAK if is_person_noun or words[-1] == "by" else None


def is_explicit_heading(text: str) -> bool:
    """Return True if `text` is a heading under which every value is a name."""
    has_name_part = any(load_word_labels("name_headings").get(word) in _PART_ORDER for word in _split_heading(text))
    return has_name_part and (column := classify_heading(text)) is not None and column.evidence is Evidence.EXPLICIT


def is_field_label(text: str) -> bool:
    """Return True if `text` starts with the heading of a common column or form field that holds no names."""
    words = _split_heading(text)
    return bool(words) and load_word_labels("name_headings").get(words[0]) == "other"


def is_name_value(value: str, column: NameColumn, *, has_names_nearby: bool = False) -> bool:
    """Return True if `value` is a person's name, given that it is in `column`.

    has_names_nearby: Most other values of the column look like names.
    """
    words = [normalize_word(word) for word in re.findall(r"[^\W\d_]+(?:/\w)?", value[:_MAX_NAME_LENGTH])]
    if all(word == "не" or load_word_labels("name_headings").get(word) == "empty" for word in words):
        return False
    if len(words) > 1 and (words[0] in _TOTAL_WORDS or is_field_label(value)) and not any(map(is_name_word, words)):
        return False  # a total or a section's title: «Итого по отделу», «Отдел продаж»
    if column.owner == "from" and len(words) == 1 and _is_location(words[0]):
        return False  # the start of a route
    if column.evidence in (Evidence.EXPLICIT, Evidence.ACCOUNT) or looks_like_name(value):
        return True
    is_person_role = column.evidence is Evidence.ROLE and _PARTY_ROLES.isdisjoint(column.owner.split())
    return (has_names_nearby or is_person_role) and _has_only_surname_words(value)


def may_be_name(value: str) -> bool:
    """Return True if `value` looks like a name, or if it has only capitalized nouns, as the surname «Повар» does."""
    words = _split_name(value)
    is_noun_phrase = bool(words) and all(word[0].isupper() and _may_be_noun(normalize_word(word)) for word in words)
    return looks_like_name(value) or (is_noun_phrase and not value.endswith("."))


def _has_only_surname_words(value: str) -> bool:
    return all(
        word[0].isupper() and (len(word) < 3 or _may_be_surname(normalize_word(word)))
        for word in _split_name(value) or ["-"]
    )


def _may_be_noun(word: str) -> bool:
    return not get_lexeme(word).in_vocabulary or "NOUN" in get_lexeme(word).tag


def looks_like_name(value: str) -> bool:
    """Return True if the lexicon alone suggests that all of `value` is a name, or if it is a name's placeholder."""
    words = _split_name(value)
    has_uniform_case = value.islower() or all(
        word[0].isupper() or normalize_word(word) in load_word_set("particles") for word in words
    )
    is_name = (
        has_uniform_case and any(is_name_word(normalize_word(word)) for word in words) and not is_field_label(value)
    )
    return is_name or bool(_PLACEHOLDER.fullmatch(value.strip()))


def _split_name(value: str) -> list[str]:
    """Return the words of `value`, or [] if it has digits, quotation marks, a legal form or too many words."""
    if len(value) > _MAX_NAME_LENGTH or not _NAME_CHARACTERS.fullmatch(value):
        return []
    words = _NAME_WORD.findall(value.replace("\u0301", ""))
    is_organization = not load_word_set("organization_prefixes").isdisjoint(map(normalize_word, words))
    return [] if is_organization or len(words) > _MAX_NAME_WORDS else words


def _is_location(word: str) -> bool:
    return get_lexeme(word).morph.get_probability("Geox") > Probability.HALF and not is_name_word(word)


def _may_be_surname(word: str) -> bool:
    person_ratio, location_ratio, organization_ratio = get_entity_type_ratios(word)
    return (
        _may_be_noun(word)
        and not get_person_noun_tags(word)
        and person_ratio >= max(location_ratio, organization_ratio)
    )


@lru_cache(maxsize=20_000)
def is_name_word(word: str) -> bool:
    """Return True if the normalized `word` is a known first name, patronymic or surname, in either alphabet."""
    if len(word) < 3:
        return False
    if not is_cyrillic(word):
        return word in load_word_labels("latin_names") or any(
            map(is_name_word, filter(is_cyrillic, transliterate_to_cyrillic(word)))
        )
    person_ratio, location_ratio, organization_ratio = get_entity_type_ratios(word)
    lexeme = get_lexeme(word)
    if max(location_ratio, organization_ratio) > _MAX_NON_PERSON_ODDS * person_ratio:
        return False
    probability = max(
        get_lexicon_probability(get_masculine_family_key(form), SURNAME_COLUMN)
        for form in [word, *get_masculine_forms(word)]
    )
    if not lexeme.in_vocabulary:
        return probability > 0 or has_surname_suffix(word) or is_first_name(word)
    is_proper = sum(map(lexeme.morph.get_probability, ("Name", "Surn", "Patr"))) > Probability.MODERATE
    return is_proper or probability > _MIN_HOMONYM_PROBABILITY or is_first_name(word)
