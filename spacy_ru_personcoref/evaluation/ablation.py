"""Rule ablation: the dev scores with each named rule, minus the scores without it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..anonymization.recall_rules import RECALL_RULES
from ..coref.calibration import CALIBRATION
from ..coref.cluster_merging import CLUSTER_MERGING
from ..coref.constraints import CONSTRAINTS
from ..coref.legal_parties import REFERENT_RULES
from ..corpora.splits import read_corpora
from ..corpora.tei import read_volumes
from ..errors import PersonCorefError
from ..names.clustering.cannot_link import NAME_CANNOT_LINK_RULES
from ..names.clustering.must_link import NAME_MUST_LINK_RULES
from ..names.detection.detector import FIRST_PASS, OVERRIDES, SECOND_PASS
from ..names.detection.postprocessing import POSTPROCESSING_RULES
from ..names.parsing.case_features.scores import CASE_FEATURES
from ..pipeline.loading import PipelineOptions, load_pipeline
from ..quotes.features import ADDRESSEE, SPEAKER
from ..registry.cannot_link import PERSON_CANNOT_LINK_RULES
from ..registry.features import PERSON_CONTEXT_FEATURES, PERSON_NAME_FEATURES
from ..rule_set import RuleSet
from ..speech.reported_speech import REPORTED_SPEECH_RULES
from .anonymization import evaluate_anonymization
from .cross_document import build_gold_collection, read_collections, score_collections
from .factrueval import evaluate_factrueval
from .names import MIN_MAIN_CHARACTER_MENTIONS, evaluate_characters, evaluate_name_words, evaluate_names
from .pronouns import evaluate_pronouns
from .regression_cases import evaluate_cases
from .speakers import evaluate_speakers

RULE_SETS: dict[str, RuleSet[Any]] = {
    rule_set.stage: rule_set
    for rule_set in (
        FIRST_PASS.rules,
        SECOND_PASS.rules,
        OVERRIDES.rules,
        POSTPROCESSING_RULES,
        CASE_FEATURES,
        NAME_CANNOT_LINK_RULES,
        NAME_MUST_LINK_RULES,
        REPORTED_SPEECH_RULES,
        REFERENT_RULES,
        CONSTRAINTS,
        CLUSTER_MERGING.features,
        SPEAKER.features,
        ADDRESSEE.features,
        CALIBRATION.features,
        RECALL_RULES,
        PERSON_CANNOT_LINK_RULES,
        PERSON_NAME_FEATURES,
        PERSON_CONTEXT_FEATURES,
    )
}

_MetricValues = dict[str, float]
_Evaluator = Callable[[], _MetricValues]

_DETECTION_STAGES = ("first_pass", "second_pass", "overrides", "corrections")
_CLUSTERING_STAGES = ("vetoes", "joins")
_NAME_STAGES = (*_DETECTION_STAGES, "cases", *_CLUSTERING_STAGES)
_ANONYMIZATION_STAGE = "doubts"
_CROSS_DOCUMENT_STAGES = ("people_vetoes", "people_names", "people_context")
_MIN_LITBANK_CHARACTER_MENTIONS = 3  # lower than for a volume, as litbank-ru's documents are short excerpts


def ablate_rules(
    corpora_directory: Path, stages: Sequence[str], case_paths: Sequence[Path]
) -> Iterator[tuple[str, _MetricValues]]:
    """Disable each rule in turn, and yield its name ("STAGE.RULE") and its gain on each metric.

    stages: Keys of RULE_SETS. If empty, all stages are ablated.
    case_paths: Files of regression cases. They measure the rules for constructions that no corpus contains.
    """
    if unknown_stages := set(stages) - set(RULE_SETS):
        raise PersonCorefError(f"There is no stage {min(unknown_stages)!r}. Use one of: {', '.join(RULE_SETS)}.")
    for stage in stages or list(RULE_SETS):
        rule_set = RULE_SETS[stage]
        evaluators = _build_evaluators(stage, corpora_directory, case_paths)
        baseline = _run_evaluators(evaluators)
        for rule_name in list(rule_set.active):
            with rule_set.disable_rule(rule_name):
                ablated = _run_evaluators(evaluators)
            yield f"{stage}.{rule_name}", {metric: baseline[metric] - ablated[metric] for metric in baseline}


def _build_evaluators(stage: str, corpora_directory: Path, case_paths: Sequence[Path]) -> list[_Evaluator]:
    """Return the evaluations that the rules of `stage` can affect."""
    needs_only_names = stage in (*_NAME_STAGES, _ANONYMIZATION_STAGE, *_CROSS_DOCUMENT_STAGES)
    nlp = load_pipeline(PipelineOptions("names" if needs_only_names else "persons"))
    if stage == _ANONYMIZATION_STAGE:
        return [_build_anonymization_evaluator(nlp, corpora_directory)]
    if stage in _CROSS_DOCUMENT_STAGES:
        return [_build_cross_document_evaluator(nlp, corpora_directory)]
    build_corpus_evaluator = _build_name_evaluator if stage in _NAME_STAGES else _build_anaphora_evaluator
    evaluators = [build_corpus_evaluator(nlp, corpora_directory)]
    evaluators.append(partial(_evaluate_case_files, nlp, case_paths))
    if stage in _DETECTION_STAGES:  # a rule that the model makes redundant may still be needed with `use_model` off
        evaluators.append(_build_patterns_only_evaluator(corpora_directory, case_paths))
    if stage in _CLUSTERING_STAGES:  # most of these rules apply only over a whole book
        evaluators.append(_build_novel_evaluator(nlp, corpora_directory))
    return evaluators


def _run_evaluators(evaluators: list[_Evaluator]) -> _MetricValues:
    return {metric: value for evaluate in evaluators for metric, value in evaluate().items()}


def _build_patterns_only_evaluator(corpora_directory: Path, case_paths: Sequence[Path]) -> _Evaluator:
    nlp = load_pipeline(PipelineOptions("names"))
    nlp.add_pipe("person_mentions", first=True, config={"use_model": False})

    def evaluate() -> _MetricValues:
        values = {"mentions": evaluate_factrueval(nlp, corpora_directory / "factrueval", "dev")["track1"]["f"]}
        return {f"alone.{metric}": value for metric, value in (values | _evaluate_case_files(nlp, case_paths)).items()}

    return evaluate


def _build_name_evaluator(nlp: Language, corpora_directory: Path) -> _Evaluator:
    taiga = read_corpora(corpora_directory, "taiga/dev")
    litbank = read_corpora(corpora_directory, "litbank/dev")
    slavner = read_corpora(corpora_directory, "slavner/dev")

    def evaluate() -> _MetricValues:
        factrueval_scores = evaluate_factrueval(nlp, corpora_directory / "factrueval", "dev")
        taiga_scores = evaluate_name_words(nlp, taiga)
        return {
            "mentions": factrueval_scores["track1"]["f"],
            "entities": factrueval_scores["track2"]["f"],
            "slavner": evaluate_names(nlp, slavner)["spans"]["f"],
            "taiga": taiga_scores["words"]["f"],
            "case": taiga_scores["case"]["f"],
            "characters": evaluate_characters(nlp, litbank, _MIN_LITBANK_CHARACTER_MENTIONS)["b3"]["f"],
        }

    return evaluate


def _build_novel_evaluator(nlp: Language, corpora_directory: Path) -> _Evaluator:
    volumes = list(read_volumes(corpora_directory / "speakers" / "war_and_peace"))
    return lambda: {"novel": evaluate_characters(nlp, volumes, MIN_MAIN_CHARACTER_MENTIONS)["b3"]["f"]}


def _build_anaphora_evaluator(nlp: Language, corpora_directory: Path) -> _Evaluator:
    rucoco = read_corpora(corpora_directory, "rucoco/dev")
    litbank = read_corpora(corpora_directory, "litbank/dev")
    novel = read_corpora(corpora_directory, "speakers/dev")
    return lambda: {
        "news": evaluate_pronouns(nlp, rucoco)["pronouns"]["f"],
        "fiction": evaluate_pronouns(nlp, litbank)["pronouns"]["f"],
        "speakers": evaluate_speakers(nlp, novel)["speakers"]["r"],
    }


def _build_anonymization_evaluator(nlp: Language, corpora_directory: Path) -> _Evaluator:
    corpora = {name: read_corpora(corpora_directory, f"{name}/dev") for name in ("nerel", "taiga")}

    def evaluate() -> _MetricValues:
        scores = {name: evaluate_anonymization(nlp, corpus)["words hidden"] for name, corpus in corpora.items()}
        return {f"{name}.{statistic}": scores[name][statistic] for name in corpora for statistic in "rp"}

    return evaluate


def _build_cross_document_evaluator(nlp: Language, corpora_directory: Path) -> _Evaluator:
    collections = {
        collection_name: build_gold_collection(nlp, documents)
        for corpus_name in ("slavner", "nerel")
        for collection_name, documents in read_collections(corpora_directory / corpus_name, "dev")
    }
    return lambda: {"people": score_collections(collections)["b3"]["f"]}


def _evaluate_case_files(nlp: Language, paths: Sequence[Path]) -> _MetricValues:
    return {
        f"{path.stem}.{metric}": statistics["accuracy"]
        for path in paths
        for metric, statistics in evaluate_cases(nlp, path).items()
    }
