"""The mapping between Russian first names and their diminutives. All names are normalized nominatives."""

from functools import cache

from ...caching import small_lru_cache
from ...data import load_word_labels, read_data_table
from .lookup import is_attested_first_name
from .ukrainian import get_russian_first_name

# These suffixes make a diminutive of any first name: «Дронушка», «Лидинька».
_UNAMBIGUOUS_SUFFIXES = ("ушка", "юшка", "енька", "онька", "инька", "анька", "очка", "ечка", "ичка")
# Foreign names end in these too, so they are removed only to get a common Russian name: «Верка», «Ванюха».
_AMBIGUOUS_SUFFIXES = (
    *(vowel + ending for vowel in "ую" for ending in ("ша", "ся", "ля", "ня", "ха", "та", "тка", "к", "ра")),
    *("аша", "яша", "оша", "оха", "аня", "ятка", "унька", "ка", "ька", "ик", "чик", "ек", "ок"),
)
_SUFFIXES = _UNAMBIGUOUS_SUFFIXES + _AMBIGUOUS_SUFFIXES
_BASE_ENDINGS = ("", "а", "я", "ь", "й", "ей", "ий", "ия", "ья")
_MIN_STEM_LENGTH = 3
_MAX_NAME_LENGTH = 20  # bounds the recursion over suffixes


@cache
def load_diminutives() -> dict[str, list[str]]:
    """Return the diminutives of each full first name."""
    return {name.removesuffix(":"): forms for name, *forms in read_data_table("lexicons/diminutives.txt")}


@cache
def load_russian_first_names() -> frozenset[str]:
    """Return the common Russian first names and their diminutives."""
    return frozenset(load_diminutives()).union(*load_diminutives().values())


@cache
def _load_names_by_diminutive() -> dict[str, frozenset[str]]:
    names_by_diminutive: dict[str, set[str]] = {}
    for name, forms in load_diminutives().items():
        for form in forms:
            names_by_diminutive.setdefault(form, set()).add(name)
    return {form: frozenset(names) for form, names in names_by_diminutive.items()}


def is_diminutive(lemma: str) -> bool:
    """Return True if `lemma` is in the table of diminutives and is not a spelling variant of a full name."""
    return lemma in _load_names_by_diminutive() and lemma not in load_word_labels("first_name_variants")


@small_lru_cache
def get_full_first_names(lemma: str) -> frozenset[str]:
    """Return `lemma` and the full first names that it can denote: «саша» adds «александр» and «александра»."""
    russian_name = get_russian_first_name(lemma)
    standard_spelling = load_word_labels("first_name_variants").get(russian_name, russian_name)
    names = _load_names_by_diminutive().get(russian_name, frozenset()) | {lemma, standard_spelling}
    return names.union(*map(get_full_first_names, _find_base_names(lemma)))


def is_informal_first_name(lemma: str) -> bool:
    """Return True if `lemma` is in the table of diminutives, or is another first name with a diminutive suffix."""
    return is_diminutive(lemma) or bool(_find_base_names(lemma))


def _find_base_names(lemma: str) -> tuple[str, ...]:
    """Return the names from which a suffix derives the unlisted diminutive `lemma`, preferring common Russian ones."""
    russian_names = load_russian_first_names()
    if not lemma.endswith(_SUFFIXES) or lemma in russian_names or len(lemma) > _MAX_NAME_LENGTH:
        return ()
    bases = _replace_suffixes(lemma, _UNAMBIGUOUS_SUFFIXES, _MIN_STEM_LENGTH - 1)
    all_bases = bases + _replace_suffixes(lemma, _AMBIGUOUS_SUFFIXES, _MIN_STEM_LENGTH)
    return tuple(filter(russian_names.__contains__, all_bases)) or tuple(
        base for base in bases if len(base) > _MIN_STEM_LENGTH and is_attested_first_name(base)
    )


def _replace_suffixes(lemma: str, suffixes: tuple[str, ...], min_stem_length: int) -> list[str]:
    """Return `lemma` with each of `suffixes` replaced by each ending that a first name may have."""
    stems = [lemma.removesuffix(suffix) for suffix in suffixes if lemma.endswith(suffix)]
    bases = [stem + ending for stem in stems if len(stem) >= min_stem_length for ending in _BASE_ENDINGS]
    return [base for base in bases if len(base) < len(lemma)]
