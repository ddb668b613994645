"""Evaluation of pseudonymization: name recall, reversibility, and coreference in the pseudonymized text."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from ..anonymization.anonymizer import anonymize
from ..anonymization.deanonymizer import deanonymize
from ..anonymization.key import FAKE, PLACEHOLDER
from ..anonymization.recognizers.entity import PERSON
from ..anonymization.result import Anonymized
from ..corpora.factrueval import read_factrueval
from ..corpora.gold_document import GoldDocument
from ..corpora.nerel import read_nerel
from ..corpora.taiga import read_taiga
from ..errors import PersonCorefError
from ..pipeline.analysis_cache import get_analyzed_text
from ..pipeline.storage.doc_storage import read_annotations, read_chains
from .metrics.coreference import Clustering, group_by_label, score_corpus
from .metrics.prf import Scores
from .names import find_gold_name_tokens, find_word_indexes

_READERS_BY_GLOB = {"*.ann": read_nerel, "*.conllu": read_taiga, "*.objects": read_factrueval}


def read_name_corpus(directory: Path) -> Iterator[GoldDocument]:
    """Return the documents in `directory`, which holds one split of NEREL or factRuEval, or a file of Taiga."""
    for pattern, read_documents in _READERS_BY_GLOB.items():
        if any(directory.glob(pattern)):
            return read_documents(directory)
    raise PersonCorefError(
        f"{directory} has no files that match {', '.join(_READERS_BY_GLOB)}. Pass the directory of one split."
    )


def evaluate_anonymization(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Anonymize the names in `corpus` with placeholders and with surrogates, and return these metrics.

    words hidden: The tokens that are replaced, against the tokens of the gold names.
    words found as names: The same for the pipeline's names, without the anonymizer's recall rules.
    same people (B3): The name chains of the surrogate text, against those of the original.
    texts restored: The fraction of anonymized texts that `deanonymize` restores exactly.
    lines restored: The fraction of changed lines that it restores exactly without the key's edit log.
    """
    replaced_score, detected_score = PRFScore(), PRFScore()
    clusterings: list[tuple[Clustering, Clustering]] = []
    text_outcomes: list[bool] = []
    line_outcomes: list[bool] = []
    for seed, gold in enumerate(corpus):
        doc = nlp(gold.text)
        tokens, annotations = get_analyzed_text(doc), read_annotations(doc)
        with_placeholders = anonymize(tokens, annotations, PLACEHOLDER, None, (), seed, [PERSON])
        with_surrogates = anonymize(tokens, annotations, FAKE, None, (), seed, [PERSON])

        gold_indexes, uncertain_indexes = find_gold_name_tokens(tokens, gold)
        ignored_indexes = uncertain_indexes - gold_indexes
        replaced_spans = [(edit.start_char, edit.end_char) for edit in with_placeholders.replacements]
        detected_spans = [(name.start_char, name.end_char) for name in annotations.get_names()]
        replaced_score.score_set(find_word_indexes(tokens, replaced_spans) - ignored_indexes, gold_indexes)
        detected_score.score_set(find_word_indexes(tokens, detected_spans) - ignored_indexes, gold_indexes)

        for result in (with_placeholders, with_surrogates):
            text_outcomes.append(deanonymize(result.text, result.key) == gold.text)
        clusterings.append(_cluster_replacements(with_surrogates, nlp(with_surrogates.text)))
        line_outcomes += _check_lines_without_edit_log(gold.text, with_surrogates)
    return {
        "words hidden": replaced_score.to_dict(),
        "words found as names": detected_score.to_dict(),
        "same people (B3)": score_corpus(clusterings)["b3"],
        "texts restored": {"r": fmean(text_outcomes) if text_outcomes else 0.0},
        "lines restored": {"r": fmean(line_outcomes) if line_outcomes else 0.0},
    }


def _cluster_replacements(result: Anonymized, surrogate_doc: Doc) -> tuple[Clustering, Clustering]:
    """Return the replacements that belong to a chain, clustered by original chain and by `surrogate_doc`'s chains."""
    chain_by_name_end = {
        mention.end_char: chain.index
        for chain in read_chains(surrogate_doc)
        for mention in chain
        if mention.kind == "name"
    }
    original_labels, surrogate_labels, offset_shift = {}, {}, 0
    for index, replacement in enumerate(result.replacements):
        start = replacement.start_char + offset_shift
        offset_shift += len(replacement.text) - len(replacement.original)
        if replacement.chain is not None:
            ends = range(replacement.end_char + offset_shift, start, -1)
            chain_indexes = (chain_by_name_end[end] for end in ends if end in chain_by_name_end)
            original_labels[index] = replacement.chain
            surrogate_labels[index] = next(chain_indexes, -1 - index)  # an undetected surrogate is a singleton
    return group_by_label(original_labels), group_by_label(surrogate_labels)


def _check_lines_without_edit_log(text: str, result: Anonymized) -> list[bool]:
    """Return, for each line that has a surrogate, whether a key without edit logs restores it exactly."""
    restored_text = deanonymize(result.text, {**result.key, "texts": {}})
    lines = zip(text.split("\n"), result.text.split("\n"), restored_text.split("\n"), strict=False)
    return [original == restored for original, anonymized, restored in lines if original != anonymized]
