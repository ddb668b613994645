"""Build a person's canonical name from the names in one chain."""

from collections import Counter
from collections.abc import Iterable

from ...data import load_word_labels
from ...morphology.declension import restore_spelling
from ...morphology.surnames import (
    get_feminine_form,
    get_masculine_family_key,
    has_surname_suffix,
    is_masculine_only_surname,
)
from ...text.lexemes import Probability, get_lexeme
from ...text.normalization import is_cyrillic, normalize_word
from ...types import FEMALE, FIRST, LAST, NAME_PARTS, NUMERAL, PATRONYMIC, ChainRecord, MentionRecord, Name
from ..lexicon.diminutives import is_informal_first_name
from ..lexicon.lookup import SURNAME_COLUMN, get_lexicon_probability, is_first_name
from ..lexicon.patronymics import get_patronymic_stem, is_colloquial_patronymic
from . import thresholds

_STRING_FIELDS = (*NAME_PARTS, "gender", NUMERAL)
_MAX_COMMON_SPELLING_RATIO = 20  # a common spelling is at most this many times rarer than the most frequent one

_FieldValue = tuple[str, str]  # a field of Name, and its normalized value


def make_chain(mentions: Iterable[MentionRecord]) -> ChainRecord:
    """Return a chain of `mentions` in text order, with their canonical name."""
    ordered = sorted(mentions, key=lambda mention: (mention.start_char, mention.end_char))
    return ChainRecord(ordered, build_canonical_name([mention.name for mention in ordered]))


def build_canonical_name(names: list[Name]) -> Name:
    """Return the name that combines the best value of each field in `names`, which has one item per mention."""
    name_counts = Counter(names)
    if len(name_counts) == 1:
        return names[0]
    if len(names) > thresholds.OUTLIER_RATIO:
        name_counts = _remove_outliers(name_counts)
    first, last, patronymic, nickname, gender, numeral = (_select_value(name_counts, field) for field in _STRING_FIELDS)
    if (
        last
        and gender == FEMALE
        and is_masculine_only_surname(normalize_word(last))
        and any(name.lastname == last and not name.gender for name in name_counts)
    ):
        last = restore_spelling(last, get_feminine_form(normalize_word(last)))
    if last and patronymic and _is_misparsed_patronymic(last, patronymic, name_counts):
        last = None
    surname_first = any(name.surname_first and name.firstname == first for name in name_counts)
    return Name(first, last, patronymic, nickname, gender, numeral, surname_first)


def _is_misparsed_patronymic(surname: str, patronymic: str, names: Iterable[Name]) -> bool:
    """Return True if `surname` is a form of `patronymic` that only occurs in a patronymic's position.

    For example: «Виктор Миронович» beside «Мироныч», or the archaic «Василий Федотов» beside «Федотыч».
    """
    norm = normalize_word(surname)
    as_patronymic = norm + "ич" if norm.endswith(("ов", "ев")) else norm
    if not as_patronymic.endswith("ч") or get_patronymic_stem(as_patronymic) != get_patronymic_stem(
        normalize_word(patronymic)
    ):
        return False
    return all(name.firstname and not name.patronymic for name in names if name.lastname == surname)


def _get_field_values(name: Name) -> list[_FieldValue]:
    return [(field, normalize_word(value)) for field in _STRING_FIELDS if (value := getattr(name, field)) is not None]


def _remove_outliers(name_counts: Counter[Name]) -> Counter[Name]:
    """Return `name_counts` without the rare names, so that a few wrong links can't rename a frequent person.

    A rare name is kept if it only adds a part that the frequent names lack. If all are rare, all are kept.
    """
    max_rare_count = name_counts.total() / thresholds.OUTLIER_RATIO
    value_counts: Counter[_FieldValue] = Counter()
    for name, count in name_counts.items():
        value_counts.update(dict.fromkeys(_get_field_values(name), count))
    filled_fields = {field for (field, _), count in value_counts.items() if count > max_rare_count}
    missing_fields = {FIRST, LAST, PATRONYMIC} - filled_fields

    def is_reliable(name: Name) -> bool:
        values = dict(_get_field_values(name))
        counts = {field: value_counts[field, value] for field, value in values.items()}
        rare_fields = {field for field, count in counts.items() if count <= max_rare_count}
        if any(counts[field] <= 2 and not _is_plausible(field, values[field], name.gender) for field in rare_fields):
            return False
        frequent_fields = set(counts) - rare_fields
        # Many people have the same first name, so it is no evidence for a patronymic that occurs once.
        is_supported = LAST in frequent_fields or (FIRST in frequent_fields and counts.get(PATRONYMIC) != 1)
        return not rare_fields or (is_supported and rare_fields <= missing_fields)

    return Counter({name: count for name, count in name_counts.items() if is_reliable(name)}) or name_counts


def _is_plausible(field: str, value: str, gender: str | None) -> bool:
    """Return False for the initial «Г.», which may be «господин», and for a surname that may be any adjacent word."""
    if field == FIRST:
        return value != "г"
    if field != LAST:
        return True
    if has_surname_suffix(value):
        return gender != FEMALE or get_feminine_form(value) == value
    if (lexeme := get_lexeme(value)).in_vocabulary and lexeme.morph.common_probability > Probability.VERY_HIGH:
        return False
    return get_lexicon_probability(
        get_masculine_family_key(value), SURNAME_COLUMN
    ) > thresholds.MIN_SURNAME_PROBABILITY and not is_first_name(value)


def _select_value(name_counts: Counter[Name], field: str) -> str | None:
    """Return the best value of `field`: spelled out, Cyrillic, formal and frequent, in that order of priority."""
    norm_counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    full_name_norms = set()
    for name, count in name_counts.items():
        if value := getattr(name, field):
            norm = normalize_word(value)
            norm_counts[norm] += count
            if name.firstname and name.lastname:
                full_name_norms.add(norm)
            if norm not in spellings or "ё" in value:
                spellings[norm] = value
    if len(norm_counts) < 2:
        return next(iter(spellings.values()), None)
    max_count = max(norm_counts.values())

    def get_sort_key(norm: str) -> tuple[int, ...]:
        is_common = norm_counts[norm] * _MAX_COMMON_SPELLING_RATIO >= max_count
        full_word_count = sum(len(word) > 1 and word != "дж" for word in norm.replace("-", " ").split())
        is_lexicon_surname = (
            field == LAST and get_lexicon_probability(get_masculine_family_key(norm), SURNAME_COLUMN) > 0
        )
        is_rare_variant = load_word_labels("first_name_variants").get(norm, norm) != norm and not is_common
        is_informal = is_colloquial_patronymic(norm) if field == PATRONYMIC else is_informal_first_name(norm)
        return (
            full_word_count > 0,
            is_cyrillic(norm),
            not is_rare_variant,
            field == LAST or not is_informal,
            is_common,
            full_word_count,
            norm_counts[norm],
            norm in full_name_norms,
            is_lexicon_surname,
        )

    return spellings[max(norm_counts, key=get_sort_key)]
