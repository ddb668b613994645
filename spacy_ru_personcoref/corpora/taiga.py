"""Reads the names in the Taiga treebank: social media, poetry, modern fiction and reference works."""

import re
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

from ..pipeline.gold import PERSON
from ..text.lexemes import SHORT_CASES
from ..types import FEMALE, MALE
from .conllu import ConlluWord, parse_conllu_words
from .files import find_files, get_hash_bucket, read_text
from .gold_document import IGNORE_LABEL, GoldDocument, GoldName
from .taiga_texts import has_held_out_author, iter_training_documents

ANIMAL_LABEL = "ANIMAL"
_SPLIT_BLOCK_SIZE = 20  # sentences
_PASSAGE_SIZES = (300, 4, 60, 12, 2, 120, 25, 6)  # sentences; a long document is cut into these in turn
_UNCONNECTED_GENRE = re.compile("^# genre = (?:social|poetry)$", re.MULTILINE)  # its documents are collections
_HELD_OUT_BUCKET = "0"
PERSON_NAME_TYPES = ("Giv", "Sur", "Pat", "Prs")
_LABELS = {**dict.fromkeys(PERSON_NAME_TYPES, PERSON), "Geo": "LOC", "Zoo": ANIMAL_LABEL}
_MASKED_USERNAME = re.compile("screened|xxxxx")
GENDERS = {"Masc": MALE, "Fem": FEMALE}


def read_taiga(directory: Path) -> Iterator[GoldDocument]:
    """Yield a document for each sentence of the dev file, with a separate entity for each token of a name."""
    for path in find_files(directory, "*-dev.conllu", "Taiga"):
        for sentence_index, block in enumerate(read_text(path).strip().split("\n\n")):
            yield _parse_sentence(f"{path.stem}_{sentence_index}", block)


def select_taiga_split(corpus: Iterable[GoldDocument], split: str) -> Iterator[GoldDocument]:
    """Yield the sentences of `split`. Blocks of consecutive sentences alternate between "train" and "dev"."""
    return (gold for index, gold in enumerate(corpus) if (index // _SPLIT_BLOCK_SIZE % 2 == 0) == (split == "train"))


def read_taiga_passages(directory: Path, split: str) -> Iterator[GoldDocument]:
    """Yield the passages of the training files, with a separate entity for each token of a name.

    Sentences that the dev file also has are dropped.

    split: "dev" is the held-out authors of fiction and a sixteenth of the other passages; "train" is the rest.
    """
    dev_texts, sizes = {gold.text for gold in read_taiga(directory)}, cycle(_PASSAGE_SIZES)
    for document_index, (document_id, conllu) in enumerate(iter_training_documents(directory)):
        blocks, start = conllu.strip().split("\n\n"), 0
        while start < len(blocks):
            size = 1 if _UNCONNECTED_GENRE.search(blocks[start]) else next(sizes)
            name = f"{document_id or document_index}:{start}"
            is_held_out = has_held_out_author(document_id) or get_hash_bucket(name) == _HELD_OUT_BUCKET
            if is_held_out == (split == "dev"):
                passage = _parse_passage(name, blocks[start : start + size], dev_texts)
                if passage.text:
                    yield passage
            start += size


def _parse_passage(name: str, blocks: list[str], excluded_texts: set[str]) -> GoldDocument:
    text, entities, verb_offsets = "", [], []
    for block in blocks:
        sentence, offset = _parse_sentence(name, block), len(text)
        if sentence.text not in excluded_texts:
            entities += [
                entity._replace(start=entity.start + offset, end=entity.end + offset)
                for entity in sentence.entities or []
            ]
            verb_offsets += [offset + verb_offset for verb_offset in sentence.null_subject_verbs]
            text += sentence.text + ("\n" if "</p>" in block else " ")
    return GoldDocument(name, text.rstrip(), entities, null_subject_verbs=verb_offsets)


def _parse_sentence(name: str, block: str) -> GoldDocument:
    text, entities, verb_offsets, words = "", [], [], parse_conllu_words(block)
    subject_heads = {word.head for word in words if "subj" in word.relation}
    for number, word in enumerate(words, start=1):
        if word.relation == "root" and _can_have_personal_subject(word) and str(number) not in subject_heads:
            verb_offsets.append(len(text))
        if "NameType" in word.features:
            entities.append(_build_entity(len(text), word))
        text += word.form if "SpaceAfter=No" in word.misc else word.form + " "
    return GoldDocument(name, text.rstrip(), entities, null_subject_verbs=verb_offsets)


def _can_have_personal_subject(word: ConlluWord) -> bool:
    """Return True for a finite verb that agrees with «он» or «она»."""
    features = word.features
    has_person = features.get("Person") == "3" or features.get("Gender") in GENDERS
    return features.get("VerbForm") == "Fin" and features.get("Number") == "Sing" and has_person


def _build_entity(start: int, word: ConlluWord) -> GoldName:
    form, lemma, features, *_ = word
    label = _LABELS.get(features["NameType"], "MISC")
    case = features.get("Case", "").lower()
    return GoldName(
        start,
        start + len(form),
        IGNORE_LABEL if _MASKED_USERNAME.search(form) else label,
        lemma=lemma,
        case=SHORT_CASES.index(case) if case in SHORT_CASES else None,
        gender=GENDERS.get(features.get("Gender", "")),
    )
