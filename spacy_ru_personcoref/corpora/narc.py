"""Reads NARC, the Norwegian coreference corpus, on which a multilingual encoder can train."""

import re
from collections.abc import Iterator
from pathlib import Path

from .files import find_files, read_text
from .gold_document import GoldDocument

_MARKABLE = re.compile(r"^(T\d+)\tMarkable (\d+) (\d+)", re.MULTILINE)  # the first part of a discontinuous one
_COREFERENCE = re.compile(r"^R\d+\tCoref Arg1:(T\d+) Arg2:(T\d+)", re.MULTILINE)
_SPLIT_ANTECEDENT = re.compile(r"^R\d+\tSplit_antecedent Arg1:(T\d+) Arg2:(T\d+)", re.MULTILINE)


def read_narc(directory: Path) -> Iterator[GoldDocument]:
    """Yield the texts in both written standards, with a paragraph on each line. Clusters include singletons."""
    for path in find_files(directory, "annotation_*/*.ann", "NARC"):
        annotation = read_text(path)
        offsets = {markable: (int(start), int(end)) for markable, start, end in _MARKABLE.findall(annotation)}
        cluster_by_markable = {markable: frozenset([markable]) for markable in offsets}
        for anaphor, antecedent in _COREFERENCE.findall(annotation):
            merged = cluster_by_markable[anaphor] | cluster_by_markable[antecedent]
            cluster_by_markable.update(dict.fromkeys(merged, merged))
        indexes = {cluster: index for index, cluster in enumerate(dict.fromkeys(cluster_by_markable.values()))}
        includes: list[list[int]] = [[] for _ in indexes]
        for plural, member in _SPLIT_ANTECEDENT.findall(annotation):
            includes[indexes[cluster_by_markable[plural]]].append(indexes[cluster_by_markable[member]])
        clusters = [sorted({offsets[markable] for markable in cluster}) for cluster in indexes]
        text = re.sub(r"\n(?!\n)", " ", read_text(path.with_suffix(".txt")))  # the files have a sentence on each line
        yield GoldDocument(path.stem, text, clusters=clusters, includes=includes, genre="news")
