"""Counts name lemmas in the lexicon's word lists: russiannames, pymorphy3's dictionary and the bundled diminutives."""

import re
from collections import defaultdict
from importlib.resources import files

from ...data import read_data_table
from ...morphology.surnames import get_masculine_family_key
from ...names.lexicon.lookup import FEMALE_FIRST_NAME_COLUMN, MALE_FIRST_NAME_COLUMN, PATRONYMIC_COLUMN, SURNAME_COLUMN
from ...text.morph_analyzer import get_morph_analyzer
from ...text.normalization import normalize_word

NameCounts = dict[int, dict[str, float]]  # for each lexicon column, the count of each lemma
CYRILLIC_WORD = re.compile("[а-я]{2,}")
# The word classes that follow the four lexicon columns.
_LOCATION, _ORGANIZATION, COMMON_WORD = 4, 5, 6
_CLASS_BY_GRAMMEME = {
    "Surn": SURNAME_COLUMN,
    "Patr": PATRONYMIC_COLUMN,
    "Geox": _LOCATION,
    "Orgn": _ORGANIZATION,
    "Trad": _ORGANIZATION,
}
_MIN_CENSUS_COUNT = 2


def create_empty_counts() -> NameCounts:
    """Return counts in which every lemma of every lexicon column is 0."""
    return {
        column: defaultdict(float)
        for column in (MALE_FIRST_NAME_COLUMN, FEMALE_FIRST_NAME_COLUMN, SURNAME_COLUMN, PATRONYMIC_COLUMN)
    }


def classify_tag(tag: object) -> list[int]:
    """Return the word classes of a pymorphy3 tag: two for a unisex first name, otherwise one."""
    grammemes = set(re.split("[, ]", str(tag)))
    if "Name" in grammemes:
        if "ms-f" in grammemes:
            return [MALE_FIRST_NAME_COLUMN, FEMALE_FIRST_NAME_COLUMN]
        return [FEMALE_FIRST_NAME_COLUMN if "femn" in grammemes else MALE_FIRST_NAME_COLUMN]
    word_classes = (word_class for grammeme, word_class in _CLASS_BY_GRAMMEME.items() if grammeme in grammemes)
    return [next(word_classes, COMMON_WORD)]


def count_census_names() -> NameCounts:
    """Return the frequencies of first names, surnames and patronymics in the russiannames package."""
    import duckdb

    counts = create_empty_counts()
    for table_name in ("names", "surnames", "midnames"):
        path = str(files("russiannames") / "data" / f"{table_name}.parquet")
        for text, gender, count in duckdb.read_parquet(path).select("text, gender, count").fetchall():
            lemma = normalize_word(text or "")
            if count < _MIN_CENSUS_COUNT or not CYRILLIC_WORD.fullmatch(lemma):
                continue
            if table_name == "surnames":
                for surname in {get_masculine_family_key(lemma), *([lemma] if lemma.endswith("ой") else [])}:
                    counts[SURNAME_COLUMN][surname] += count
            elif table_name == "midnames":
                counts[PATRONYMIC_COLUMN][lemma] += count
            else:
                is_female = gender == "f" if gender in ("m", "f") else lemma.endswith(("а", "я"))
                counts[FEMALE_FIRST_NAME_COLUMN if is_female else MALE_FIRST_NAME_COLUMN][lemma] += count
    return counts


def count_dictionary_names() -> NameCounts:
    """Return a count of 1 for each nominative singular name in pymorphy3's dictionary."""
    counts = create_empty_counts()
    dictionary = get_morph_analyzer().dictionary
    columns_by_tag_id = [
        [column for column in classify_tag(tag) if column in counts] if {"sing", "nomn"} in tag else []
        for tag in dictionary.gramtab
    ]
    for word, (paradigm_id, form_index) in dictionary.words.iteritems():
        paradigm = dictionary.paradigms[paradigm_id]  # suffix ids, then tag ids, then prefix ids
        for column in columns_by_tag_id[paradigm[len(paradigm) // 3 + form_index]]:
            if CYRILLIC_WORD.fullmatch(lemma := normalize_word(word)):
                counts[column][get_masculine_family_key(lemma) if column == SURNAME_COLUMN else lemma] = 1
    return counts


def count_diminutives(census: NameCounts, news: NameCounts) -> NameCounts:
    """Return the counts of diminutives and first name variants, each in the more frequent gender of its full name."""
    counts = create_empty_counts()
    for label, *forms in read_data_table("lexicons/diminutives.txt") + read_data_table(
        "lexicons/first_name_variants.txt"
    ):
        name = label.removesuffix(":")
        male_count, female_count = (
            census[column].get(name, 0) + news[column].get(name, 0)
            for column in (MALE_FIRST_NAME_COLUMN, FEMALE_FIRST_NAME_COLUMN)
        )
        for form in filter(CYRILLIC_WORD.fullmatch, forms):
            counts[MALE_FIRST_NAME_COLUMN if male_count >= female_count else FEMALE_FIRST_NAME_COLUMN][form] += 1
    return counts
