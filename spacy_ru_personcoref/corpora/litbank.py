"""Reads litbank-ru. Its texts are tokenized, so each excerpt's annotation is projected onto the original work."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from ..pipeline.gold import PERSON
from ..text.normalization import normalize_word
from .files import find_files, get_hash_bucket, read_text
from .gold_document import GoldDocument, GoldName, Offsets

# The hash buckets of the authors in each split. The test authors are held out of training and tuning.
_SPLIT_BUCKETS = {"train": "256789cdef", "dev": "ab", "test": "0134"}
_WORD = re.compile(r"[^\W_]+")
_QUERY_LENGTH = 7  # words in each n-gram of the excerpt that is searched for in a work
_MAX_QUERIES = 12
_ALIGNMENT_MARGIN = 150  # words on each side of the excerpt's estimated position
_MIN_ALIGNED_RATIO = 0.9


def read_litbank(directory: Path, split: str) -> Iterator[GoldDocument]:
    """Yield the excerpts of `split`: "train", "dev" or "test".

    `clusters` covers people and locations. `entities` are the mentions of people; a proper name has the lemma "PROP".
    The original works are read from `prose19`, a sibling of `directory`. An excerpt that is in none is detokenized.
    """
    for path in find_files(directory, "*.entities", "litbank-ru"):
        author, _, _ = path.name.partition(".")
        if get_hash_bucket(author) not in _SPLIT_BUCKETS[split]:
            continue
        excerpt = read_text(path.with_suffix(".txt"))
        # The two corpora transliterate authors' names differently, so only the first two letters are compared.
        work_paths = sorted((directory.parent / "prose19").glob(f"{path.name[:2].title()}*.txt"), key=str)
        original = next(filter(None, (_find_original_passage(work_path, excerpt) for work_path in work_paths)), None)
        text = original or _detokenize(excerpt)
        yield _project_annotations(path, text, *_map_word_boundaries(excerpt, text))


def _project_annotations(path: Path, text: str, start_map: dict[int, int], end_map: dict[int, int]) -> GoldDocument:
    """Return `text` with the mentions in the file at `path`, whose offsets are translated by the two maps."""
    clusters: dict[str, list[Offsets]] = defaultdict(list)
    person_mentions = []
    for row in csv.DictReader(io.StringIO(read_text(path)), delimiter="\t", quoting=csv.QUOTE_NONE):
        onset, end = int(row["byte_onset"]), int(row["byte_offset"])  # characters, despite the column names
        boundaries = [start_map[offset] for offset in range(onset, end) if offset in start_map]
        boundaries += [end_map[offset] for offset in range(onset + 1, end + 1) if offset in end_map]
        if boundaries and min(boundaries) < max(boundaries):
            offsets = min(boundaries), max(boundaries)
            clusters[row["COREF"]].append(offsets)
            if row["cat"] == PERSON:
                person_mentions.append(GoldName(*offsets, PERSON, row["COREF"], row["prop"]))
    sorted_clusters = [sorted(set(cluster)) for cluster in clusters.values()]
    return GoldDocument(path.stem, text, person_mentions, sorted_clusters, genre="fiction", only_people=True)


def _extract_norms(text: str) -> list[str]:
    return _WORD.findall(normalize_word(text))


@lru_cache(maxsize=12)
def _load_work(path: Path) -> tuple[str, str]:
    """Return the text of a work, and its normalized words joined by spaces."""
    text = read_text(path)
    return text, " ".join(_extract_norms(text))


def _find_original_passage(work_path: Path, excerpt: str) -> str | None:
    """Return the passage of the work that aligns with `excerpt`, or None if there is none."""
    text, normalized_text = _load_work(work_path)
    norms = _extract_norms(excerpt)
    for query_start in range(0, len(norms), 1 + len(norms) // _MAX_QUERIES):
        match_offset = normalized_text.find(" ".join(norms[query_start : query_start + _QUERY_LENGTH]))
        if match_offset < 0:
            continue
        window_start = max(0, normalized_text.count(" ", 0, match_offset) - query_start - _ALIGNMENT_MARGIN)
        window = list(islice(_WORD.finditer(text), window_start, window_start + len(norms) + 2 * _ALIGNMENT_MARGIN))
        aligned_words = [window[index] for _, index in _align_norms(norms, _normalize_words(window))]
        if len(aligned_words) > _MIN_ALIGNED_RATIO * len(norms):
            return _slice_with_punctuation(text, aligned_words[0].start(), aligned_words[-1].end())
    return None


def _slice_with_punctuation(text: str, start: int, end: int) -> str:
    """Return `text[start:end]`, extended over opening punctuation before it and closing punctuation after it."""
    while start and text[start - 1] != "\n" and not text[start - 1].isalnum() and text[start - 1] not in ".!?":
        start -= 1
    while end < len(text) and not text[end].isspace() and not text[end].isalnum():
        end += 1
    return text[start:end]


def _normalize_words(words: list[re.Match[str]]) -> list[str]:
    return [normalize_word(word.group()) for word in words]


def _align_norms(source_norms: list[str], target_norms: list[str]) -> list[tuple[int, int]]:
    """Return the (source index, target index) pairs of all matching runs of at least two words."""
    blocks = Levenshtein.opcodes(source_norms, target_norms).as_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks if block.size > 1 for step in range(block.size)]


def _map_word_boundaries(excerpt: str, text: str) -> tuple[dict[int, int], dict[int, int]]:
    """Return maps from the start offsets, and from the end offsets, of the words of `excerpt` to those in `text`."""
    source_words, target_words = list(_WORD.finditer(excerpt)), list(_WORD.finditer(text))
    start_map, end_map = {}, {}
    for source_index, target_index in _align_norms(_normalize_words(source_words), _normalize_words(target_words)):
        source, target = source_words[source_index], target_words[target_index]
        start_map[source.start()], end_map[source.end()] = target.start(), target.end()
    return start_map, end_map


def _detokenize(excerpt: str) -> str:
    text = re.sub(r" (?=[,.;:!?»)])|(?<=[«(]) ", "", excerpt.replace("- -", "--"))
    return re.sub(r"\n+(?!\n|-)", " ", text).replace("\n\n", "\n")
