"""Recognition, scoring and normalization of patronymics."""

import re
from functools import cache

from ...caching import small_lru_cache
from ...data import load_word_labels, load_word_set
from ...morphology.declension import fold_ukrainian_letters
from ...morphology.derivation import derive_patronymic
from ...text.normalization import normalize_word
from ...types import MALE
from .. import priors
from .lookup import FEMALE_FIRST_NAME_COLUMN, MALE_FIRST_NAME_COLUMN, PATRONYMIC_COLUMN, get_lexicon_probability

_PATRONYMIC_SUFFIX = re.compile("(?<=...)(вна|[чш]на|ыч|ич)$")
_MALE_PATRONYMIC = re.compile("(?P<lemma>(?P<stem>.{2,})[ое]вич)(а|у|ем|е)?")
# With the end of the father's name, in which the forms differ: «Дмитриевич», «Дмитрич», «Сергійович», «Сергіївна».
_ANY_SUFFIX = re.compile("(?<=..)([иь]?й?([ое]вич|[ыи]ч|[оеи]вна|и[чш]на)?|[oe](vi[ct]?ch|vna))$")
_END_STRESSED_SUFFIX = re.compile("^(иль|кузьм|косьм|лук|фом)ин(?=и[чш]на$)")
_FIRST_NAME_ENDING = re.compile("(?<=...)(ий|[аяоьй])$")


@small_lru_cache
def get_patronymic_stem(lemma: str) -> str:
    """Return a key that is equal for all forms of a patronymic: «павлович», «павловна», «палыч» and «павлівна».

    lemma: A normalized nominative. One without a patronymic suffix, such as an initial, is returned unchanged.
    """
    stem = _remove_suffix(lemma)
    standard_form = _load_standard_forms().get(stem) if stem != lemma else None
    return _remove_suffix(standard_form) if standard_form else stem


def is_colloquial_patronymic(lemma: str) -> bool:
    """Return True if the normalized nominative has a contracted suffix: «иваныч», «сергеич», «ильинишна»."""
    return lemma.endswith(("ыч", "ич", "ишна")) and not lemma.endswith("вич")


def _remove_suffix(lemma: str) -> str:
    return _ANY_SUFFIX.sub("", _END_STRESSED_SUFFIX.sub(r"\1", fold_ukrainian_letters(lemma)))


@cache
def _load_standard_forms() -> dict[str, str]:
    """Return the standard masculine patronymic by the stem of each contracted, archaic or Ukrainian form."""
    father_names = load_word_labels("first_name_variants") | load_word_labels("ukrainian_first_names")
    standard_forms = {
        _FIRST_NAME_ENDING.sub("", variant): normalize_word(derive_patronymic(name.title(), MALE))
        for variant, name in father_names.items()
        if get_lexicon_probability(name, MALE_FIRST_NAME_COLUMN)
        > get_lexicon_probability(name, FEMALE_FIRST_NAME_COLUMN)
    }
    return standard_forms | {
        _remove_suffix(variant): form for variant, form in load_word_labels("patronymic_variants").items()
    }


def compute_patronymic_probability(lemma: str) -> float:
    """Return P(lemma | patronymic). The colloquial «Иваныч» and «Андреич» are scored by the father's first name."""
    match = _PATRONYMIC_SUFFIX.search(lemma)
    if match is None:
        return 0.0
    stem, suffix = lemma[: match.start()], match.group()
    colloquial = priors.COLLOQUIAL_PATRONYMIC * _get_father_name_probability(stem) if suffix in ("ыч", "ич") else 0.0
    is_regular = suffix != "ич" or stem[-1] in "ве"
    smoothing = priors.UNSEEN_PATRONYMIC if is_regular else priors.IRREGULAR_PATRONYMIC
    variant = priors.COLLOQUIAL_PATRONYMIC * _get_standard_form_probability(lemma)
    return get_lexicon_probability(lemma, PATRONYMIC_COLUMN) + max(colloquial, variant) + smoothing


def _get_standard_form_probability(lemma: str) -> float:
    standard_form = _load_standard_forms().get(_remove_suffix(lemma))
    return get_lexicon_probability(standard_form, PATRONYMIC_COLUMN) if standard_form else 0.0


def _get_father_name_probability(stem: str) -> float:
    first_names = (stem, stem + "й", stem + "а", stem + stem[-1], stem.removesuffix("ь") + "ий")
    return max(get_lexicon_probability(first_name, MALE_FIRST_NAME_COLUMN) for first_name in first_names)


def is_plausible_patronymic(norm: str) -> bool:
    """Return False for a word in -ович or -евич, in any case, that derives from no known first name: «Чапутович»."""
    match = _MALE_PATRONYMIC.fullmatch(norm)
    return (
        not match
        or get_lexicon_probability(match["lemma"], PATRONYMIC_COLUMN) > 0
        or _get_father_name_probability(match["stem"]) > 0
        or _get_standard_form_probability(match["lemma"]) > 0
    )


def is_fused_patronymic(norm: str) -> bool:
    """Return True if a Turkic patronymic marker is written as a suffix of the word: «Маратулы», «Серккызы»."""
    return any(
        norm.endswith(marker) and len(norm) > len(marker) + 2
        for marker in load_word_set("patronymic_markers")
        if marker[-1] in "ыу"
    )
