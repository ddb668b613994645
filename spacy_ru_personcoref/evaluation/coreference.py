"""Evaluation of coreference resolution on RuCor and RuCoCo."""

from collections.abc import Iterable, Iterator
from typing import Literal

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ..baselines.toldova.noun_phrases import find_noun_phrases
from ..corpora.gold_document import GoldDocument, build_gold_doc
from ..text.doc_text import get_char_span
from ..types import GivenMention
from .metrics.coreference import score_corpus
from .metrics.prf import PRFCounts, Scores
from .metrics.rucoco import ClusterHierarchy, score_official_lea
from .pronouns import PronounScorer

GIVEN_MENTIONS_KEY = "given_mentions"
MentionSource = Literal["gold", "boundaries", "predicted"]


def evaluate_chains(
    nlp: Language, corpus: Iterable[GoldDocument], mention_source: MentionSource, *, use_tags: bool
) -> Scores:
    """Return the coreference metrics and the pronoun metrics of `nlp` on `corpus`.

    nlp: Unless `mention_source` is "predicted", its `mentions_key` must be GIVEN_MENTIONS_KEY.
    mention_source: "gold" gives the pipeline the gold mentions, "boundaries" gives it predicted noun phrases with
        gold boundaries, and "predicted" lets it detect mentions.
    use_tags: Give the pipeline the corpus's tokens, lemmas and tags, as Toldova and Ionov (2017) did.
    RETURNS: If the corpus annotates split antecedents, "lea" is RuCoCo's official LEA, and "lea_without_includes"
        is the standard one.
    """
    clusterings, official_lea, pronoun_scorer = [], PRFCounts(), PronounScorer()
    for gold in corpus:
        doc = nlp(_make_input_doc(nlp, gold, mention_source, use_tags))
        chains = doc._.coref_chains
        clusters = [[(mention.record.phrase_start, mention.record.phrase_end) for mention in chain] for chain in chains]
        # The pipeline returns a singleton chain for a person who is named once. These corpora do not annotate those.
        scored_clusters = [cluster for cluster in clusters if len(cluster) > 1 or mention_source != "predicted"]
        gold_clusters = [cluster for cluster in gold.clusters if len(cluster) > 1 or not gold.includes]
        clusterings.append((gold_clusters, scored_clusters))
        if gold.includes:
            includes = [[member.index for member in chain.includes] for chain in chains]
            official_lea += score_official_lea(
                ClusterHierarchy(gold.clusters, gold.includes), ClusterHierarchy(clusters, includes)
            )
        pronoun_scorer.add_document(gold, doc)
    scores = score_corpus(clusterings)
    if official_lea.gold_count:
        scores["lea_without_includes"], scores["lea"] = scores["lea"], official_lea.to_dict()
    return scores | pronoun_scorer.compute_scores()


def _make_input_doc(nlp: Language, gold: GoldDocument, mention_source: MentionSource, use_tags: bool) -> Doc:
    if mention_source == "predicted" and not use_tags:
        return nlp.make_doc(gold.text)
    doc = build_gold_doc(nlp.vocab, gold if use_tags else GoldDocument(gold.name, gold.text, clusters=gold.clusters))
    doc.spans.clear()
    mentions = [GivenMention(*span, gold.heads.get(span)) for cluster in gold.clusters for span in cluster]
    if mention_source == "boundaries":
        mentions = list(
            _apply_gold_boundaries([phrase.to_given_mention() for phrase in find_noun_phrases(doc)], mentions)
        )
    spans = [get_char_span(doc, mention.start_char, mention.end_char) for mention in mentions]
    head_offsets = [mention.head_char for mention in mentions]
    doc.spans[GIVEN_MENTIONS_KEY] = SpanGroup(doc, spans=spans, attrs={"heads": head_offsets})
    return doc


def _apply_gold_boundaries(phrases: list[GivenMention], gold_mentions: list[GivenMention]) -> Iterator[GivenMention]:
    """Yield each predicted phrase, or the gold mention that overlaps it: the paper's "gold boundaries" setting."""
    stack = sorted(gold_mentions, key=lambda mention: mention.head_char or mention.start_char, reverse=True)
    for phrase in phrases:
        while stack and stack[-1].end_char <= phrase.start_char:
            stack.pop()
        yield stack.pop() if stack and stack[-1].start_char < phrase.end_char else phrase
