"""The gold document that every corpus reader returns, annotated by character offsets, and its conversion to a Doc."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..pipeline.gold import CLUSTER_PREFIX, PERSON, TURNS_KEY
from ..text.doc_text import get_char_span
from ..text.tokenizer import tokenize_text

Offsets = tuple[int, int]  # start and end character, the end exclusive
IGNORE_LABEL = "?"  # the entity label of spans that training ignores
NOBODY = "-"  # the id of a turn's participant if it is no single person


class GoldName(NamedTuple):
    """A named entity span. Spans with the same non-empty `identity` refer to the same entity."""

    start: int
    end: int
    label: str
    identity: str = ""
    lemma: str = ""
    case: int | None = None
    gender: str | None = None

    @property
    def offsets(self) -> Offsets:
        return self.start, self.end


class GoldTurn(NamedTuple):
    """A paragraph or dialogue turn, with the ids of its speaker and addressee, and the offsets of its speaker label.

    In a document with clusters, an id is a cluster index. An unknown participant's id is empty.
    """

    start: int
    end: int
    speaker: str
    addressee: str = ""
    label: Offsets | None = None


class GoldRelation(NamedTuple):
    """A relation of the person whose name is at `subject`.

    type: A `RelationType`. Or "referent" or "possessor", if the person has that role for a kinship word.
    object: The offsets of the job title, the organization, the relative's name or the kinship word.
    """

    type: str
    subject: Offsets
    object: Offsets


class TaggedToken(NamedTuple):
    """A token with Universal Dependencies annotation."""

    start: int
    end: int
    lemma: str
    pos: str
    features: str
    is_sent_start: bool
    head: int = -1  # the index of the syntactic head; -1 for a root
    relation: str = ""


@dataclass
class GoldDocument:
    """A text with the annotation layers that its corpus provides."""

    name: str
    text: str
    entities: list[GoldName] | None = None  # None if the corpus does not annotate entities
    clusters: list[list[Offsets]] = field(default_factory=list)
    includes: list[list[int]] = field(default_factory=list)  # for each cluster, the indexes of its split antecedents
    heads: dict[Offsets, int] = field(default_factory=dict)  # the start offset of each mention's head token
    tokens: list[TaggedToken] = field(default_factory=list)
    genre: str = ""
    only_people: bool = False  # True if non-person entities have no clusters
    turns: list[GoldTurn] = field(default_factory=list)
    professions: list[Offsets] = field(default_factory=list)
    relations: list[GoldRelation] = field(default_factory=list)
    null_subject_verbs: list[int] = field(default_factory=list)  # the start offsets of such main verbs

    @property
    def persons(self) -> list[GoldName]:
        return [entity for entity in self.entities or [] if entity.label == PERSON]


def build_gold_doc(vocab: Vocab, gold: GoldDocument) -> Doc:
    """Return a Doc with the text and annotation of `gold`, tokenized so that every gold span aligns with tokens."""
    entities = _remove_overlaps(gold.entities or [])
    mention_offsets = [offsets for cluster in gold.clusters for offsets in cluster]
    doc = _tokenize(vocab, gold, [*(entity.offsets for entity in entities), *mention_offsets])
    if gold.tokens:
        _set_token_annotations(doc, gold.tokens)
    if gold.entities is not None:
        spans = [get_char_span(doc, entity.start, entity.end, entity.label, entity.identity) for entity in entities]
        ignored_spans = [span for span in spans if span.label_ == IGNORE_LABEL]
        doc.set_ents([span for span in spans if span.label_ != IGNORE_LABEL], missing=ignored_spans, default="outside")
    _set_clusters(doc, gold)
    if gold.clusters and gold.turns:
        _set_turns(doc, gold.turns)
    return doc


def _remove_overlaps(entities: Iterable[GoldName]) -> list[GoldName]:
    """Return sorted, disjoint entities. Persons take precedence over other labels, then longer spans over shorter."""
    covered_offsets: set[int] = set()
    selected = []
    for entity in sorted(entities, key=lambda span: (span.label not in (PERSON, IGNORE_LABEL), span.start - span.end)):
        if covered_offsets.isdisjoint(range(entity.start, entity.end)):
            covered_offsets.update(range(entity.start, entity.end))
            selected.append(entity)
    return sorted(selected)


def _tokenize(vocab: Vocab, gold: GoldDocument, spans: list[Offsets]) -> Doc:
    text = gold.text
    if gold.tokens:
        boundaries = {offset for token in gold.tokens for offset in (token.start, token.end)}
    else:
        tokens = tokenize_text(text)
        boundaries = {*tokens.starts, *tokens.ends}
    boundaries.update([0, len(text)], *spans)
    forms: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(sorted(boundaries)):
        if text[start:end] == " " and spaces and not spaces[-1]:
            spaces[-1] = True
        else:
            forms.append(text[start:end])
            spaces.append(False)
    return Doc(vocab, forms, spaces)


def _set_token_annotations(doc: Doc, gold_tokens: list[TaggedToken]) -> None:
    token_by_offset = {token.idx: token for token in doc}
    tokens = [token_by_offset[gold_token.start] for gold_token in gold_tokens]
    for token in doc[1:]:
        token.is_sent_start = False
    for token, gold_token in zip(tokens, gold_tokens, strict=True):
        token.lemma_, token.pos_ = gold_token.lemma, gold_token.pos
        token.set_morph(gold_token.features)  # type: ignore[attr-defined]
        if token.i:
            token.is_sent_start = gold_token.is_sent_start
    if any(gold_token.relation for gold_token in gold_tokens):
        columns: Any = doc.to_array(["HEAD", "DEP"])
        for token, gold_token in zip(tokens, gold_tokens, strict=True):
            head_offset = tokens[gold_token.head].i - token.i if gold_token.head >= 0 else 0
            columns[token.i] = head_offset % 2**64, doc.vocab.strings.add(gold_token.relation)  # the array is uint64
        doc.from_array(["HEAD", "DEP"], columns)


def _set_clusters(doc: Doc, gold: GoldDocument) -> None:
    for cluster_index, cluster in enumerate(gold.clusters):
        spans_key = _get_spans_key(cluster_index)
        doc.spans[spans_key] = [get_char_span(doc, start, end) for start, end in cluster]
        attrs = doc.spans[spans_key].attrs
        if gold.includes and gold.includes[cluster_index]:
            attrs["includes"] = list(map(_get_spans_key, gold.includes[cluster_index]))
        if gold.only_people:
            attrs["only_people"] = True
        if gold.heads:
            attrs["heads"] = [gold.heads[offsets] for offsets in cluster]


def _set_turns(doc: Doc, turns: list[GoldTurn]) -> None:
    def get_cluster_key(identity: str) -> str | None:
        return "" if identity == NOBODY else _get_spans_key(int(identity)) if identity else None

    doc.spans[TURNS_KEY] = [get_char_span(doc, turn.start, turn.end) for turn in turns]
    doc.spans[TURNS_KEY].attrs.update(
        speakers=[get_cluster_key(turn.speaker) for turn in turns],
        addressees=[get_cluster_key(turn.addressee) for turn in turns],
    )


def _get_spans_key(cluster_index: int) -> str:
    return f"{CLUSTER_PREFIX}{cluster_index + 1}"
