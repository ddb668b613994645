"""Assembles the training and dev data of the name models."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...corpora.gold_document import IGNORE_LABEL, GoldDocument, GoldName
from ...corpora.pii import read_pii
from ...corpora.splits import read_corpora
from ...corpora.taiga import ANIMAL_LABEL
from ...pipeline.gold import PERSON, PERSON_LABELS
from .augmentation import LabeledText, collect_surnames
from .homonyms import build_capitalized_clauses, build_homonym_subject_sentences
from .legal_texts import build_legal_texts
from .litbank_names import extract_litbank_names
from .templates import TemplateFiller

_PII_BENCHMARKS = ("redmadrobot", "alrosait")  # the third has too few templates to train on
_EPONYM_HEAD = re.compile(r"(?i)\b(?:имени|им\.|улиц\w+|ул\.|проспект\w*|площад\w+|болезн\w+|синдром\w*) $")
_MAX_EPONYM_HEAD_LENGTH = 15
_INITIALS_AFTER, _INITIALS_BEFORE = re.compile(r"(?: ?[А-Я] ?\.){1,2}"), re.compile(r"(?:\b[А-Я] ?\. ?){1,2}$")
_MAX_INITIALS_LENGTH = 8


def build_name_corpora(root: Path, assets_directory: Path) -> Iterator[tuple[str, Iterable[GoldDocument]]]:
    """Yield the relative path of each DocBin, without a suffix, and its documents. `root` holds all corpora."""
    news = read_corpora(root, "nerel/train", "slavner/train")
    yield "train/news", news
    yield "train/fiction", map(extract_litbank_names, read_corpora(root, "litbank/train"))
    yield "train/taiga", map(_convert_taiga_names, read_corpora(root, "taiga/train", "taiga_passages/train"))
    pii = (gold for name in _PII_BENCHMARKS for gold in read_pii(root / "pii" / f"{name}.jsonl", "train"))
    yield "train/pii", map(_ignore_unlabeled_initials, pii)
    news_and_prose = [*news, *read_corpora(root, "prose")]
    homonym_sentences = [*build_capitalized_clauses(news_and_prose), *build_homonym_subject_sentences(news_and_prose)]
    yield "train/homonyms", homonym_sentences
    surnames = collect_surnames([LabeledText(gold.text, gold.entities or []) for gold in news])
    filler = TemplateFiller(assets_directory / "name_word_lists.txt", surnames)
    yield "train/sentences", filler.generate_sentences(assets_directory / "name_sentences.txt")
    yield "train/documents", filler.generate_documents(assets_directory / "name_documents.txt")
    yield "train/laws", build_legal_texts(read_corpora(root, "laws/train"), filler.word_lists, surnames)
    yield "dev/news", read_corpora(root, "factrueval/dev", "slavner/dev")


def _convert_taiga_names(gold: GoldDocument) -> GoldDocument:
    """Return `gold` with whole names: Taiga annotates each token of a name separately.

    Animals, which fiction treats as characters, are ignored. So are eponyms, which Taiga marks as people.
    """
    merged: list[GoldName] = []
    for entity in gold.entities or []:
        previous = merged[-1] if merged else None
        if (
            previous
            and previous.label == entity.label
            and gold.text[previous.end : entity.start] in ("", " ")
            and (None in (previous.case, entity.case) or previous.case == entity.case)
        ):
            entity = entity._replace(start=merged.pop().start)
        merged.append(entity)

    def convert_entity(entity: GoldName) -> GoldName:
        is_eponym = _EPONYM_HEAD.search(gold.text, max(0, entity.start - _MAX_EPONYM_HEAD_LENGTH), entity.start)
        is_ignored = entity.label == ANIMAL_LABEL or (is_eponym and entity.label == PERSON)
        return GoldName(entity.start, entity.end, IGNORE_LABEL if is_ignored else entity.label)

    return GoldDocument(gold.name, gold.text, list(map(convert_entity, merged)))


def _ignore_unlabeled_initials(gold: GoldDocument) -> GoldDocument:
    """Return `gold` with the initials next to a person ignored, as the benchmarks often leave them out of the span."""
    entities = [GoldName(entity.start, entity.end, entity.label) for entity in gold.entities or []]
    for person in [entity for entity in entities if entity.label in PERSON_LABELS]:
        before = _INITIALS_BEFORE.search(gold.text, max(0, person.start - _MAX_INITIALS_LENGTH), person.start)
        for match in filter(None, (before, _INITIALS_AFTER.match(gold.text, person.end))):
            entities.append(GoldName(*match.span(), IGNORE_LABEL))
    return GoldDocument(gold.name, gold.text, entities)
