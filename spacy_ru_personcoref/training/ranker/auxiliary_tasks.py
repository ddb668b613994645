"""The auxiliary tasks of multi-task training: Natasha's silver tags, parses and entities, and their class ids."""

from dataclasses import replace

import numpy as np
from spacy.tokens import Doc, Token

from ...corpora.gold_document import GoldDocument, GoldName, TaggedToken
from ...text.hash_table import hash_word
from ...text.tokens import Tokens
from ..natasha_models import Natasha

IGNORE_INDEX = -100
_PARTS_OF_SPEECH = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB".split()
_MORPH_FEATURES = {
    "Case": ["Nom", "Gen", "Dat", "Acc", "Ins", "Loc"],
    "Gender": ["Masc", "Fem", "Neut"],
    "Number": ["Sing", "Plur"],
    "Animacy": ["Anim", "Inan"],
}
_ENTITY_TAGS = [f"{prefix}-{label}" for label in ("PER", "LOC", "ORG") for prefix in "BI"]
_RELATION_BUCKET_COUNT = 64
_MAX_HEAD_DISTANCE = 10
# The number of classes of each task: part of speech, case, gender, number, animacy, relation, head offset, entity.
TAG_CLASS_COUNTS = (20, 8, 4, 3, 3, _RELATION_BUCKET_COUNT, 2 * _MAX_HEAD_DISTANCE + 1, 8)


def add_silver_annotations(gold: GoldDocument, natasha: Natasha) -> GoldDocument:
    """Return `gold` with its `tokens` and `entities` replaced by Natasha's predictions."""
    doc = natasha.annotate(gold.text)
    index_by_id = {token.id: index for index, token in enumerate(doc.tokens)}
    sentence_starts = {sentence.start for sentence in doc.sents}
    heads = [index_by_id.get(token.head_id, -1) for token in doc.tokens]
    _break_cycles(heads)
    tokens = []
    for token, head in zip(doc.tokens, heads, strict=True):
        features = "|".join(f"{name}={value}" for name, value in token.feats.items())
        is_sent_start = token.start in sentence_starts
        tokens.append(TaggedToken(token.start, token.stop, "", token.pos, features, is_sent_start, head, token.rel))
    return replace(gold, tokens=tokens, entities=[GoldName(span.start, span.stop, span.type) for span in doc.spans])


def _break_cycles(heads: list[int]) -> None:
    """Make one node of each cycle a root. Natasha's parser predicts heads independently, and a Doc needs trees."""
    for node in range(len(heads)):
        visited = {node}
        while heads[node] >= 0 and heads[node] not in visited:
            node = heads[node]
            visited.add(node)
        heads[node] = -1


def create_ignored_tags(token_count: int) -> np.ndarray:
    """Return a [token, task] array of `IGNORE_INDEX`."""
    return np.full((token_count, len(TAG_CLASS_COUNTS)), IGNORE_INDEX, np.int8)


def encode_tags(doc: Doc, tokens: Tokens) -> np.ndarray:
    """Return the [token, task] class ids of `tokens`, with `IGNORE_INDEX` where `doc` has no annotation."""
    tags = create_ignored_tags(len(tokens))
    index_by_offset = {start: index for index, start in enumerate(tokens.starts)}
    for token in doc:
        if token.idx in index_by_offset and token.pos_:
            tags[index_by_offset[token.idx]] = _encode_token_tags(token)
    return tags


def _encode_token_tags(token: Token) -> list[int]:
    features = token.morph.to_dict()
    relation_id = head_id = IGNORE_INDEX
    if token.dep_:
        relation_id = hash_word(token.dep_) % _RELATION_BUCKET_COUNT
        head_id = max(-_MAX_HEAD_DISTANCE, min(_MAX_HEAD_DISTANCE, token.head.i - token.i)) + _MAX_HEAD_DISTANCE
    return [
        _get_class_id(_PARTS_OF_SPEECH, token.pos_),
        *(_get_class_id(values, features.get(name)) for name, values in _MORPH_FEATURES.items()),
        relation_id,
        head_id,
        _get_class_id(_ENTITY_TAGS, f"{token.ent_iob_}-{token.ent_type_}") if token.ent_iob else IGNORE_INDEX,
    ]


def _get_class_id(classes: list[str], value: str | None) -> int:
    """Return the one-based index of `value`, or 0 for any other value."""
    return classes.index(value) + 1 if value in classes else 0
