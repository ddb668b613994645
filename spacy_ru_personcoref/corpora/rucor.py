"""Reads RuCor, and converts its MULTEXT-East tags to Universal Dependencies."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .files import find_files, load_split_ids, read_text
from .gold_document import GoldDocument, Offsets, TaggedToken

SPLIT_OVERRIDE_FILE = "split.json"
_Row = dict[str, str]
_GENDER = ("Gender", {"m": "Masc", "f": "Fem", "n": "Neut"})
_NUMBER = ("Number", {"s": "Sing", "p": "Plur"})
_CASE = ("Case", {"n": "Nom", "g": "Gen", "d": "Dat", "a": "Acc", "i": "Ins", "l": "Loc", "v": "Voc"})
_ANIMACY = ("Animacy", {"y": "Anim", "n": "Inan"})
_PERSON = ("Person", {"1": "1", "2": "2", "3": "3"})
# For each category letter: the feature that each character position of the tag encodes.
_FEATURES_BY_CATEGORY = {
    "N": {2: _GENDER, 3: _NUMBER, 4: _CASE, 5: _ANIMACY},
    "P": {2: _PERSON, 3: _GENDER, 4: _NUMBER, 5: _CASE},
    "A": {3: _GENDER, 4: _NUMBER, 5: _CASE},
    "V": {4: _PERSON, 5: _NUMBER, 6: _GENDER},
}
_POS_BY_CATEGORY = {
    **{"N": "NOUN", "P": "PRON", "A": "ADJ", "V": "VERB", "S": "ADP", "C": "CCONJ"},
    **{"R": "ADV", "M": "NUM", "Q": "PART", "I": "INTJ"},
}
_POS_BY_PRONOUN_TYPE = {"a": "DET", "r": "ADV"}
_PRONOUN_TYPE_POSITION = slice(6, 7)
_FICTION_DIRECTORIES = ("fiction", "libru")


def read_rucor(directory: Path, split: str) -> Iterator[GoldDocument]:
    """Yield the documents of `split`, "train" or "test", with their tokens, clusters and mention heads.

    The split is that of Toldova and Ionov (2017), unless `directory` has a `split.json` that lists each split's ids.
    """
    token_rows, mention_rows = _read_table(directory, "Tokens.txt"), _read_table(directory, "Groups.txt")
    override_path = directory / SPLIT_OVERRIDE_FILE
    override_ids = json.loads(read_text(override_path))[split] if override_path.exists() else None
    for doc_id, (row,) in _read_table(directory, "Documents.txt").items():
        if override_ids is None:
            is_in_split = (doc_id in load_split_ids("rucor_test")) == (split == "test")
        else:
            is_in_split = int(doc_id) in override_ids
        if is_in_split and doc_id in token_rows:
            genre = "fiction" if row["path"].startswith(_FICTION_DIRECTORIES) else "other"
            text = read_text(directory / "rucoref_texts" / row["path"])
            yield _build_document(doc_id, text, genre, token_rows[doc_id], mention_rows.get(doc_id, []))


def _read_table(directory: Path, file_name: str) -> dict[str, list[_Row]]:
    """Return the rows of a tab-separated file, grouped by document id."""
    (path,) = find_files(directory, file_name, "RuCor")
    rows = defaultdict(list)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            rows[row["doc_id"]].append(row)
    return dict(rows)


def _build_document(name: str, text: str, genre: str, token_rows: list[_Row], mention_rows: list[_Row]) -> GoldDocument:
    tokens = [
        _parse_token(row, is_sent_start=index == 0 or token_rows[index - 1]["gram"] == "SENT")
        for index, row in enumerate(token_rows)
    ]
    if any(text[token.start : token.end] != row["token"] for token, row in zip(tokens, token_rows, strict=True)):
        text = ""  # a few text files disagree with their token offsets, and are rebuilt from the tokens
        for token, row in zip(tokens, token_rows, strict=True):
            text = text.ljust(token.start)[: token.start] + row["token"]
    end_by_start = {token.start: token.end for token in tokens}
    chains: dict[str, list[Offsets]] = defaultdict(list)
    heads: dict[Offsets, int] = {}
    for row in sorted(mention_rows, key=lambda row: int(row["group_id"])):
        token_starts = list(map(int, row["tk_shifts"].split(",")))
        offsets = (min(token_starts), end_by_start[max(token_starts)])
        if offsets not in heads:  # only the first of duplicate mentions is kept
            head_start, *_ = (row["hd_shifts"] or row["tk_shifts"]).split(",")
            heads[offsets] = int(head_start)
            chains[row["chain_id"]].append(offsets)
    clusters = [sorted(chain) for chain in chains.values()]
    return GoldDocument(name, text, clusters=clusters, heads=heads, tokens=tokens, genre=genre)


def _parse_token(row: _Row, is_sent_start: bool) -> TaggedToken:
    tag, form = row["gram"], row["token"]
    category = tag[:1]
    features = [
        f"{name}={values[tag[position]]}"
        for position, (name, values) in _FEATURES_BY_CATEGORY.get(category, {}).items()
        if tag[position : position + 1] in values
    ]
    pos = _POS_BY_CATEGORY.get(category, "X") if any(map(str.isalnum, form)) else "PUNCT"
    if tag.startswith("Np"):
        pos = "PROPN"
    elif pos == "PRON":
        pos = _POS_BY_PRONOUN_TYPE.get(tag[_PRONOUN_TYPE_POSITION], pos)
    start = int(row["shift"])
    lemma = form if row["lemma"] == "<unknown>" else row["lemma"]
    return TaggedToken(start, start + len(form), lemma, pos, "|".join(features), is_sent_start)
