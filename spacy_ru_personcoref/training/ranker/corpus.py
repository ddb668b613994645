"""Assembles the rankers' training data: gold corpora, and unlabeled texts for distillation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import batched, compress
from pathlib import Path
from random import Random

from ...corpora.gold_document import GoldDocument
from ...corpora.person_labels import LABELS_FILE_NAME, read_person_labels
from ...corpora.splits import read_corpora
from ...text.tokenizer import tokenize_text
from ..natasha_models import Natasha
from .auxiliary_tasks import add_silver_annotations

# None of these restricts commercial use.
UNLABELED_SPLITS = ("news_ng", "news_rt", "nerel/train", "prose/extended", "modern_prose", "plays")
FOREIGN_SPLITS = ("narc", "litbank_en")  # only a multilingual encoder can learn from these
_SHARD_SIZE = 250  # documents
_TOKENS_PER_EXCERPT = 500  # one excerpt is sampled per this many corpus tokens
_MIN_EXCERPT_SENTENCES, _MAX_EXCERPT_SENTENCES = 2, 4


def build_ranker_corpora(root: Path, assets_directory: Path) -> Iterator[tuple[str, Iterable[GoldDocument]]]:
    """Yield the relative path of each DocBin, without a suffix, and its documents. `root` holds all corpora."""
    natasha = Natasha()
    rucoco, rucor, litbank = (
        [add_silver_annotations(gold, natasha) for gold in read_corpora(root, f"{name}/train")]
        for name in ("rucoco", "rucor", "litbank")
    )
    labeled = list(read_person_labels(root, assets_directory / LABELS_FILE_NAME, "train"))
    # Heads flag a secondary annotation scheme. For a model that is trained without RuCoCo, RuCor's is the primary one.
    rucor_without_heads = [replace(gold, heads={}) for gold in rucor]
    yield "ranker/gold/rucoco", rucoco
    yield "ranker/gold/rucor", rucor
    yield "ranker/gold/excerpts", sample_excerpts([*rucoco, *litbank, *labeled])
    for directory in ("ranker/gold", "open_teacher", "ranker_open/gold"):
        yield f"{directory}/litbank", litbank
        yield f"{directory}/person_labels", labeled
    for directory in ("open_teacher", "ranker_open/gold"):
        yield f"{directory}/rucor", rucor_without_heads
        yield f"{directory}/excerpts", sample_excerpts([*rucor_without_heads, *litbank, *labeled])
    yield "open_teacher/foreign", map(remove_singletons, read_corpora(root, *FOREIGN_SPLITS))
    for shard_index, shard in enumerate(batched(read_unlabeled_texts(root), _SHARD_SIZE, strict=False)):
        for student in ("ranker", "ranker_open"):
            yield f"{student}/unlabeled/{shard_index}", shard
    litbank_dev = [replace(gold, entities=None) for gold in read_corpora(root, "litbank/dev")]
    yield "dev/rucoco", read_corpora(root, "rucoco/dev")
    yield "dev/litbank", litbank_dev
    yield "open_dev/litbank", litbank_dev


def read_unlabeled_texts(root: Path) -> list[GoldDocument]:
    """Return the texts for distillation and short excerpts of them, as partially annotated with no mentions."""
    texts = read_corpora(root, *UNLABELED_SPLITS)
    excerpts = (_slice_document(text, start, end) for text, start, end in _sample_excerpt_offsets(texts))
    return [GoldDocument(text.name, text.text, clusters=[[]], only_people=True) for text in (*texts, *excerpts)]


def remove_singletons(gold: GoldDocument) -> GoldDocument:
    """Return `gold` without empty clusters and singletons.

    As in RuCoCo, a singleton is kept if it has split antecedents or is one. A corpus with `only_people` keeps all.
    """
    includes = [
        members if cluster and all(gold.clusters[member] for member in members) else []
        for cluster, members in zip(gold.clusters, gold.includes or [[] for _ in gold.clusters], strict=True)
    ]
    split_antecedents = {member for members in includes for member in members}
    min_mentions = 1 if gold.only_people else 2
    kept_indexes = [
        index
        for index, cluster in enumerate(gold.clusters)
        if len(cluster) >= min_mentions or includes[index] or index in split_antecedents
    ]
    new_indexes = {old_index: new_index for new_index, old_index in enumerate(kept_indexes)}
    if len(kept_indexes) == len(gold.clusters):
        return replace(gold, includes=includes)
    return replace(
        gold,
        turns=[],  # they refer to the old indexes
        clusters=[gold.clusters[index] for index in kept_indexes],
        includes=[[new_indexes[member] for member in includes[index]] for index in kept_indexes],
    )


def sample_excerpts(corpus: list[GoldDocument]) -> Iterator[GoldDocument]:
    """Yield short excerpts that have a cluster. Inputs are often that short, and corpus texts never are."""
    excerpts = (remove_singletons(_slice_document(*excerpt)) for excerpt in _sample_excerpt_offsets(corpus))
    return (excerpt for excerpt in excerpts if excerpt.clusters)


def _sample_excerpt_offsets(corpus: list[GoldDocument]) -> Iterator[tuple[GoldDocument, int, int]]:
    """Yield a document and the offsets of the first few sentences of a paragraph, for random paragraphs."""
    random = Random(0)
    for gold in corpus:
        tokens = tokenize_text(gold.text)
        sentence_starts = list(compress(tokens.starts, tokens.is_sent_start))
        line_starts = {tokens.starts[index] for index in tokens.line_starts}
        first_sentences = [index for index, start in enumerate(sentence_starts) if start in line_starts]
        excerpt_count = int(len(tokens) / _TOKENS_PER_EXCERPT + random.random())  # stochastic rounding
        for first_index in random.sample(first_sentences, min(len(first_sentences), excerpt_count)):
            stop_index = first_index + random.randint(_MIN_EXCERPT_SENTENCES, _MAX_EXCERPT_SENTENCES)
            end = sentence_starts[stop_index] if stop_index < len(sentence_starts) else len(gold.text)
            yield gold, sentence_starts[first_index], end


def _slice_document(gold: GoldDocument, start: int, end: int) -> GoldDocument:
    """Return the characters from `start` to `end` with their mentions. Clusters keep their indexes, even if empty."""
    clusters = [
        [
            (mention_start - start, mention_end - start)
            for mention_start, mention_end in cluster
            if start <= mention_start and mention_end <= end
        ]
        for cluster in gold.clusters
    ]
    name, text = f"{gold.name}@{start}", gold.text[start:end]
    return GoldDocument(name, text, clusters=clusters, includes=gold.includes, only_people=gold.only_people)
