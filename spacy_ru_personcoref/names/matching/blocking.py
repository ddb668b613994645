"""Blocking keys: two names are compared only if they share one, which avoids comparing all pairs."""

from collections.abc import Iterator
from itertools import combinations, product

from ...caching import small_lru_cache
from ...text.normalization import is_cyrillic
from ...text.phonetic_keys import get_consonant_key, get_phonetic_key
from ...text.transliteration import transliterate_to_cyrillic
from ..lexicon.diminutives import get_full_first_names
from .normalized_name import PART_INITIAL, PART_SPELLED_OUT, NormalizedName, get_word_phonetic_keys, is_latin_name

BlockingKey = tuple[str, ...]  # the type of the key, then its values


@small_lru_cache
def get_document_blocking_keys(name: NormalizedName) -> tuple[BlockingKey, ...]:
    """Return the blocking keys for clustering the names of one document, in a deterministic order."""
    first_names = sorted(_encode_first_names(name))
    keys: list[BlockingKey] = [("first", first) for first in first_names]
    keys += [("first", first, *name.patronymic) for first in first_names if name.patronymic]
    for word in name.last:
        if len(word) > 1:
            last = get_phonetic_key(word)
            keys += [("last", get_consonant_key(word)[:3]), ("start", last[:4]), ("end", last[:1], last[-4:])]
            keys += [("last", last, first) for first in (*first_names, *(first[0] for first in name.first))]
    keys += [("patronymic", word) for word in name.patronymic if len(word) > 1]
    keys += [("nickname", name.nickname)] if name.nickname else []
    return tuple(keys)


def get_index_keys(name: NormalizedName) -> set[BlockingKey]:
    """Return the keys under which a person is indexed across documents, for queries by full and by partial names."""
    keys = {get_exact_key(name), *_iter_full_name_keys(name)}
    keys.update(key for word in name.last for key in _iter_surname_keys(word))
    keys.update(("word", word) for word in get_word_phonetic_keys(name))
    keys.update(("word", first) for first in _encode_first_names(name))
    keys.update(_iter_initial_keys(name))
    return keys


def get_query_keys(name: NormalizedName) -> set[BlockingKey]:
    """Return the keys to look up in an index of `get_index_keys`. The more complete the name, the more selective."""
    first_level, last_level, _, _ = name.completeness
    if last_level != PART_SPELLED_OUT:
        return {("word", first) for first in _encode_first_names(name)}
    if first_level == PART_SPELLED_OUT:
        keys = _iter_full_name_keys(name)
        return {(key_type, *values) for key_type, *values in keys if key_type != "latin" or is_latin_name(name)}
    if first_level == PART_INITIAL and is_cyrillic(name.first[0]):
        return {*_iter_initial_keys(name), *_iter_surname_keys(name.last[-1])}
    return {key for word in name.last for key in (("word", get_phonetic_key(word)), *_iter_surname_keys(word))}


def get_watch_list_keys(name: NormalizedName) -> set[BlockingKey]:
    """Return coarse keys for watch-list entries, which may be less complete than the names that must find them."""
    return {("listed", get_consonant_key(word)[:2]) for word in name.last or name.first}


def get_exact_key(name: NormalizedName) -> BlockingKey:
    """Return the key of the exact name, which finds it however large the other blocks are."""
    return "exactly", *name.first, "", *name.last, "", *name.patronymic


def _encode_first_names(name: NormalizedName) -> set[str]:
    """Return the phonetic keys of the spelled-out first names, with diminutives expanded."""
    return {get_phonetic_key(first) for word in name.first if len(word) > 1 for first in get_full_first_names(word)}


def _iter_initial_keys(name: NormalizedName) -> Iterator[BlockingKey]:
    return (("initial", first[0], get_phonetic_key(last)) for first in name.first[:1] for last in name.last)


def _iter_surname_keys(word: str) -> Iterator[BlockingKey]:
    if len(word) > 1:
        yield from (
            ("start", get_phonetic_key(word)[:5]),
            ("end", get_phonetic_key(word)[-5:]),
            ("consonants", get_consonant_key(word)),
        )
        yield from (
            ("word", get_phonetic_key(spelling))
            for spelling in transliterate_to_cyrillic(word)
            if not is_cyrillic(word)
        )


def _iter_full_name_keys(name: NormalizedName) -> Iterator[BlockingKey]:
    """Yield two-word keys that tolerate a different start or end of one word, or different vowels in both."""
    yield from (("both", *pair) for pair in combinations(sorted(get_word_phonetic_keys(name)), 2))
    for first in _encode_first_names(name):
        for word in name.last:
            last = get_phonetic_key(word)
            yield from (("first start", first[:2], last), ("first end", first[-2:], last))
            yield from (("last start", first, last[:3]), ("last end", first, last[-4:]))
    for first, last in product(name.first[:1], name.last):
        yield from (
            ("vowels", get_consonant_key(first)[:2], get_consonant_key(last)),
            ("latin", get_consonant_key(first), get_consonant_key(last)[:1]),
        )
        if not is_cyrillic(last):
            for spelling in transliterate_to_cyrillic(last):
                yield (
                    "first start",
                    get_phonetic_key(transliterate_to_cyrillic(first)[0])[:2],
                    get_phonetic_key(spelling),
                )
