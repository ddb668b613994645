"""Evaluation of speaker attribution: lines of dialogue in prose, and first-person pronouns in labeled turns."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from ..corpora.gold_document import GoldDocument, GoldTurn
from ..morphology.pronouns import ME, get_pronoun_forms
from ..pipeline.analysis_cache import get_analyzed_text
from ..results import Chain, Chains, Quote
from ..text.tokens import Tokens
from .gold_alignment import GoldIdentities
from .metrics.calibration import Outcome, score_calibration
from .metrics.prf import Scores, score_counts, summarize_annotated_metrics


class SpeakerScorer:
    """Accumulates the scores of "speakers", "addressees" and "first_person" over documents.

    Recall is the fraction of lines that are attributed correctly. Precision excludes the unattributed lines.

    include_unnamed: A chain is aligned with a gold identity by its names. If true, a chain without a name is aligned
        by all its mentions, for a corpus that annotates narrators and unnamed characters.
    """

    def __init__(self, *, include_unnamed: bool = False) -> None:
        self._include_unnamed = include_unnamed
        self._totals = {metric: PRFScore() for metric in ("speakers", "addressees", "first_person")}
        self._outcomes: list[Outcome] = []

    def add_document(self, gold: GoldDocument, doc: Doc) -> None:
        """Score the quotes of the processed `doc` against `gold`."""
        chains, identities, totals = doc._.coref_chains, GoldIdentities(gold), self._totals
        identity_by_chain = {
            chain.index: identities.get_majority_identity(chain.record.mentions)
            if self._include_unnamed and not chain.name
            else identities.get_majority_name_identity(chain.record.mentions)
            for chain in chains
        }
        for gold_turn, quote in _align_quotes(gold, chains.quotes):
            if gold_turn.speaker in identities.all_identities:
                score = _score_attribution(quote.speaker if quote else None, gold_turn.speaker, identity_by_chain)
                totals["speakers"] += score
                if quote and quote.speaker:
                    self._outcomes.append(Outcome(quote.confidence, bool(score.tp)))
            if gold_turn.addressee in identities.all_identities:
                addressee = quote.addressee if quote else None
                totals["addressees"] += _score_attribution(addressee, gold_turn.addressee, identity_by_chain)
        totals["first_person"] += _score_first_person_pronouns(gold, get_analyzed_text(doc), chains)

    def compute_scores(self) -> Scores:
        """Return the scores that the documents annotate, followed by the confidence bins."""
        return summarize_annotated_metrics(self._totals) | score_calibration(self._outcomes)


def evaluate_speakers(nlp: Language, corpus: Iterable[GoldDocument], *, include_unnamed: bool = False) -> Scores:
    """Return the `SpeakerScorer` scores of `nlp` on `corpus`."""
    scorer = SpeakerScorer(include_unnamed=include_unnamed)
    for gold in corpus:
        scorer.add_document(gold, nlp(gold.text))
    return scorer.compute_scores()


def _align_quotes(gold: GoldDocument, quotes: list[Quote]) -> Iterator[tuple[GoldTurn, Quote | None]]:
    """Yield each gold paragraph without a speaker label, and the first direct quote that starts in it, if any."""
    direct_quotes = [quote for quote in quotes if quote.kind != "reported"]
    for gold_turn in gold.turns:
        if gold_turn.label is None:
            index = bisect_left(direct_quotes, gold_turn.start, key=lambda quote: quote.start_char)
            has_quote = index < len(direct_quotes) and direct_quotes[index].start_char < gold_turn.end
            yield gold_turn, direct_quotes[index] if has_quote else None


def _score_attribution(chain: Chain | None, gold_identity: str, identity_by_chain: dict[int, str | None]) -> PRFScore:
    is_correct = chain is not None and identity_by_chain[chain.index] == gold_identity
    return score_counts(correct_count=is_correct, predicted_count=chain is not None, gold_count=1)


def _score_first_person_pronouns(gold: GoldDocument, tokens: Tokens, chains: Chains) -> PRFScore:
    """Score each form of «я» in a labeled turn, even inside a quotation, against the chain of the speaker label."""
    chain_by_offset = {
        offset: chain.index
        for chain in chains
        for mention in chain.record.mentions
        for offset in range(mention.start_char, mention.end_char)
    }
    total = PRFScore()
    for gold_turn in gold.turns:
        if not gold_turn.label:
            continue
        _, label_end = gold_turn.label
        speaker_chain = chain_by_offset.get(label_end - 1)
        for index in tokens.get_token_range(label_end, gold_turn.end):
            if tokens.norms[index] in get_pronoun_forms(ME):
                pronoun_chain = chain_by_offset.get(tokens.starts[index])
                is_linked = pronoun_chain is not None
                is_correct = is_linked and pronoun_chain == speaker_chain
                total += score_counts(correct_count=is_correct, predicted_count=is_linked, gold_count=1)
    return total
