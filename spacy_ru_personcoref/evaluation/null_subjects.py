"""Evaluation of the detection of main verbs that have no subject, against Taiga's gold syntax."""

from collections.abc import Iterable

from spacy.language import Language
from spacy.scorer import PRFScore

from ..corpora.gold_document import GoldDocument
from ..pipeline.analysis_cache import get_analyzed_text
from ..pipeline.storage.doc_storage import read_annotations
from ..syntax.clauses import align_names
from ..syntax.pro_drop import find_null_subjects, has_null_subject, iter_first_predicates
from .metrics.prf import Scores


def evaluate_null_subjects(nlp: Language, corpus: Iterable[GoldDocument]) -> Scores:
    """Return the scores of all detected verbs ("detected"), and of those with an antecedent ("restorable")."""
    detected_score, restorable_score = PRFScore(), PRFScore()
    for gold in corpus:
        doc = nlp(gold.text)
        tokens = get_analyzed_text(doc)
        names = align_names(tokens, read_annotations(doc).get_names())
        detected_offsets = {
            tokens.starts[verb]
            for sentence, verb in iter_first_predicates(tokens, names)
            if verb is not None and has_null_subject(tokens, sentence, verb, names)
        }
        detected_score.score_set(detected_offsets, set(gold.null_subject_verbs))
        restorable_offsets = {tokens.starts[verb] for verb, _ in find_null_subjects(tokens, names)}
        restorable_score.score_set(restorable_offsets, set(gold.null_subject_verbs))
    return {"detected": detected_score.to_dict(), "restorable": restorable_score.to_dict()}
