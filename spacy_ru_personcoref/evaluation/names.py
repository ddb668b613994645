"""Evaluation of person names: spans, normalization, grammatical case, job titles and clustering."""

from collections import Counter
from collections.abc import Iterable

from spacy.language import Language
from spacy.scorer import PRFScore

from ..corpora.gold_document import IGNORE_LABEL, GoldDocument, Offsets
from ..morphology.name_formatting import format_full_name
from ..pipeline.analysis_cache import get_analyzed_text
from ..results import Mention
from ..text.tokenizer import tokenize_text
from ..text.tokens import Tokens
from .metrics.coreference import group_by_label, score_b_cubed
from .metrics.prf import PRFCounts, Scores, score_counts, summarize_annotated_metrics

MIN_MAIN_CHARACTER_MENTIONS = 30  # name mentions in one volume


def evaluate_names(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Return the scores of exact name spans ("spans"), normalization ("nominative") and clustering ("b3").

    The last two cover only the names whose span is exact. `corpus` needs gold lemmas and ids, as Slav-NER has.
    """
    span_score, nominative_score, cluster_counts = PRFScore(), PRFScore(), PRFCounts()
    for gold in corpus:
        gold_names = {(name.start, name.end): name for name in gold.persons}
        predicted_names, chain_by_span = {}, {}
        for chain in nlp(gold.text)._.coref_chains:
            for mention in chain:
                if mention.kind == "name":
                    predicted_names[mention.start_char, mention.end_char] = mention.record.name
                    chain_by_span[mention.start_char, mention.end_char] = chain.index
        span_score.score_set(set(predicted_names), set(gold_names))

        exact_spans = sorted(gold_names.keys() & predicted_names.keys())
        correct_count = sum(
            _get_word_norms(gold_names[span].lemma) == _get_word_norms(format_full_name(predicted_names[span]))
            for span in exact_spans
        )
        nominative_score += score_counts(
            correct_count=correct_count, predicted_count=len(exact_spans), gold_count=len(exact_spans)
        )

        identified_spans = [span for span in exact_spans if gold_names[span].identity]
        cluster_counts += score_b_cubed(
            group_by_label({span: gold_names[span].identity for span in identified_spans}),
            group_by_label({span: chain_by_span[span] for span in identified_spans}),
        )
    return {"spans": span_score.to_dict(), "nominative": nominative_score.to_dict(), "b3": cluster_counts.to_dict()}


def evaluate_name_words(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Return token-level name scores ("words"), and the score of "case" if `corpus` annotates it."""
    totals = {metric: PRFScore() for metric in ("words", "case")}
    for gold in corpus:
        doc = nlp(gold.text)
        tokens, names = get_analyzed_text(doc), doc._.person_mentions
        gold_indexes, uncertain_indexes = find_gold_name_tokens(tokens, gold)
        predicted_indexes = find_word_indexes(tokens, [(name.start_char, name.end_char) for name in names])
        totals["words"].score_set(predicted_indexes - uncertain_indexes, gold_indexes - uncertain_indexes)
        totals["case"] += _score_grammatical_cases(gold, names)
    return summarize_annotated_metrics(totals)


def evaluate_false_persons(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Return "false_persons": the "count" of detected names that overlap no gold person, and its rate in "words".

    It measures precision on texts that have almost no people, such as laws and specifications.
    """
    false_count = word_count = 0
    for gold in corpus:
        doc = nlp(gold.text)
        tokens = get_analyzed_text(doc)
        gold_indexes, _ = find_gold_name_tokens(tokens, gold)
        false_count += sum(
            gold_indexes.isdisjoint(tokens.get_token_range(name.start_char, name.end_char))
            for name in doc._.person_mentions
        )
        word_count += len(find_word_indexes(tokens, [(0, len(gold.text))]))
    rate = 10_000 * false_count / max(word_count, 1)
    return {"false_persons": {"count": false_count, "words": word_count, "per_10000_words": rate}}


def evaluate_characters(nlp: Language, corpus: Iterable[GoldDocument], min_mentions: int) -> Scores:
    """Return "b3" over the detected names of a novel's main characters.

    min_mentions: A character is scored if this many detected names in one document have its gold identity.
    """
    total = PRFCounts()
    for gold in corpus:
        identity_by_offset = {}
        # Longest first, so that a nested name overwrites the name that contains it.
        for name in sorted(gold.persons, key=lambda name: name.start - name.end):
            identity_by_offset.update(dict.fromkeys(range(name.start, name.end), name.identity))
        chain_by_offset = {
            mention.end_char - 1: chain.index
            for chain in nlp(gold.text)._.coref_chains
            for mention in chain
            if mention.kind == "name" and mention.end_char - 1 in identity_by_offset
        }
        mention_counts = Counter(identity_by_offset[offset] for offset in chain_by_offset)
        offsets = [offset for offset in chain_by_offset if mention_counts[identity_by_offset[offset]] >= min_mentions]
        total += score_b_cubed(
            group_by_label({offset: identity_by_offset[offset] for offset in offsets}),
            group_by_label({offset: chain_by_offset[offset] for offset in offsets}),
        )
    return {"b3": total.to_dict()}


def find_word_indexes(tokens: Tokens, spans: Iterable[Offsets]) -> set[int]:
    """Return the indexes of the tokens that overlap any of the character `spans` and start with a letter."""
    return {index for span in spans for index in tokens.get_token_range(*span) if tokens.forms[index][0].isalpha()}


def find_gold_name_tokens(tokens: Tokens, gold: GoldDocument) -> tuple[set[int], set[int]]:
    """Return the indexes of the words in gold person names, and of the words whose gold label is uncertain."""
    name_spans = [(name.start, name.end) for name in gold.persons]
    uncertain_spans = [(entity.start, entity.end) for entity in gold.entities or [] if entity.label == IGNORE_LABEL]
    return find_word_indexes(tokens, name_spans), find_word_indexes(tokens, uncertain_spans)


def _get_word_norms(name: str | None) -> set[str]:
    return {norm for norm in tokenize_text(name or "").norms if norm[0].isalpha()}


def _score_grammatical_cases(gold: GoldDocument, names: list[Mention]) -> PRFScore:
    """Score the case of each gold name token inside a detected name. A predicted case of None is an abstention."""
    case_pairs = [
        (gold_name.case, name.record.case)
        for gold_name in gold.persons
        for name in names
        if gold_name.case is not None and name.start_char <= gold_name.start < name.end_char
    ]
    return score_counts(
        correct_count=sum(gold_case == predicted_case for gold_case, predicted_case in case_pairs),
        predicted_count=sum(predicted_case is not None for _, predicted_case in case_pairs),
        gold_count=len(case_pairs),
    )
