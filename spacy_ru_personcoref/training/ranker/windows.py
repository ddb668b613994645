"""Converts gold Docs to training examples."""

from collections.abc import Iterator

import numpy as np

from ...coref.document_context import DocumentContext
from ...coref.ranker.adapter import Adapter
from ...coref.ranker.encoders import Encoder, NoEncoder
from ...coref.ranker.feature_schema import MentionMode
from ...coref.ranker.features import extract_features
from ...coref.ranker.mention_heads import choose_head_indexes
from ...coref.ranker.transformer import Transformer
from ...coref.ranker.turns import select_turns
from ...coref.ranker.windows import split_windows
from ...linking.resolver import Passage, link_names
from ...pipeline.gold import get_cluster_groups, get_gold_clusters, get_gold_members, has_only_person_clusters
from .auxiliary_tasks import encode_tags
from .examples import SPAN_COLUMNS, GoldColumn, Window
from .turn_labels import TurnLabeler


def build_windows(passage: Passage, encoder: Encoder | None = None, adapter: Adapter | None = None) -> Iterator[Window]:
    """Yield the training windows of `passage`, whose `doc` has the gold clusters.

    encoder, adapter: The pretrained encoder that gives each window's `context`, and the updates of its weights.
    """
    for token_range, window in _label_windows(passage):
        (context,) = (encoder or NoEncoder()).encode_windows(passage.words, [token_range], adapter or Adapter({}))
        yield window._replace(context=context)


def build_subword_windows(passage: Passage, transformer: Transformer) -> Iterator[Window]:
    """Yield the training windows of `passage` for an encoder that is being fine-tuned: with subwords, not states."""
    for token_range, window in _label_windows(passage):
        yield window._replace(subwords=transformer.split_window(passage.words, token_range, is_tuned=True))


def _label_windows(passage: Passage) -> Iterator[tuple[range, Window]]:
    """Yield the token range of each window of `passage`, and the window with an empty `context`."""
    doc, tokens = passage.doc, passage.words
    if not tokens:
        return
    name_chains = link_names(passage)
    document = DocumentContext.from_names(tokens, passage.names)
    features = extract_features(document, name_chains)
    spans, cluster_ids = [], []
    for cluster_id, cluster in enumerate(get_gold_clusters(doc), start=1):
        for offsets in cluster:
            if span := tokens.get_token_range(*offsets):
                spans.append(span)
                cluster_ids.append(cluster_id)
    heads = choose_head_indexes(tokens, spans, name_chains)
    rows = [
        (head, span.start, span.stop - 1, cluster_id)
        for head, span, cluster_id in zip(heads, spans, cluster_ids, strict=True)
    ]
    all_mentions = np.array(sorted(rows), np.int64).reshape(-1, len(GoldColumn))
    all_includes = [
        (plural + 1, member + 1) for plural, members in enumerate(get_gold_members(doc)) for member in members
    ]
    # A corpus that annotates heads, as RuCor does, is assumed to follow guidelines other than RuCoCo's.
    mode = (
        MentionMode.DETECTED_IN_OTHER_SCHEME
        if any("heads" in group.attrs for group in get_cluster_groups(doc))
        else MentionMode.DETECTED
    )
    all_tags = encode_tags(doc, tokens) if doc.has_annotation("POS") else None
    turn_labeler = TurnLabeler(doc, document, dict(zip(heads, cluster_ids, strict=True)))
    for token_range in split_windows(tokens):
        start, stop = token_range.start, token_range.stop
        is_in_window = (all_mentions[:, GoldColumn.FIRST] >= start) & (all_mentions[:, GoldColumn.LAST] < stop)
        mentions = all_mentions[is_in_window]
        mentions[:, SPAN_COLUMNS] -= start
        window_clusters = set(mentions[:, GoldColumn.CLUSTER].tolist())
        includes = np.array(list(filter(window_clusters.issuperset, all_includes)), np.int64).reshape(-1, 2)
        utterances, turn_spans = select_turns(document, token_range)
        participants = np.array(list(map(turn_labeler.get_participants, utterances)), np.int64).reshape(-1, 2)
        turns = np.concatenate([turn_spans, participants], axis=1)
        tags = None if all_tags is None else all_tags[start:stop]
        context = np.zeros((len(token_range), 0), np.float16)
        is_partial = has_only_person_clusters(doc)
        yield (
            token_range,
            Window(features.slice_tokens(start, stop), mentions, includes, turns, tags, mode, context, is_partial),
        )
