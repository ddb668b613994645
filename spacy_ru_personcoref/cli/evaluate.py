"""The `personcoref evaluate` commands."""

import json
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..baselines.toldova.systems import SYSTEMS
from ..corpora import gold_document
from ..corpora.chats import CHAT_LAYOUTS, format_as_chat
from ..corpora.dialogues import read_dialogues
from ..corpora.laws import read_laws
from ..corpora.litbank import read_litbank
from ..corpora.nerel import read_nerel
from ..corpora.person_labels import LABELS_FILE_NAME, read_person_labels
from ..corpora.pii import read_pii
from ..corpora.rucoco import read_rucoco
from ..corpora.rucor import read_rucor
from ..corpora.slavner import HELD_OUT_TOPICS, read_slavner
from ..corpora.taiga import read_taiga, read_taiga_passages, select_taiga_split
from ..corpora.taiga_texts import has_held_out_author
from ..corpora.tei import read_speakers, read_volumes
from ..evaluation.ablation import ablate_rules
from ..evaluation.anonymization import evaluate_anonymization, read_name_corpus
from ..evaluation.baseline_tables import generate_baseline_table
from ..evaluation.coreference import GIVEN_MENTIONS_KEY, MentionSource, evaluate_chains
from ..evaluation.cross_document import evaluate_cross_document
from ..evaluation.factrueval import evaluate_factrueval
from ..evaluation.fiction import evaluate_fiction
from ..evaluation.metrics.prf import Scores
from ..evaluation.names import (
    MIN_MAIN_CHARACTER_MENTIONS,
    evaluate_characters,
    evaluate_false_persons,
    evaluate_name_words,
    evaluate_names,
)
from ..evaluation.null_subjects import evaluate_null_subjects
from ..evaluation.pii import evaluate_pii
from ..evaluation.pronouns import evaluate_pronouns
from ..evaluation.regression_cases import evaluate_cases
from ..evaluation.relations import evaluate_relations
from ..evaluation.restoration import evaluate_restoration
from ..evaluation.speakers import evaluate_speakers
from ..pipeline.loading import PipelineOptions, load_pipeline
from ..pipeline.resolver_registry import NAME_RESOLVERS
from .options import AsJson, Model, Resolver, Scope

app = typer.Typer(help="Score a resolver on a public corpus.", no_args_is_help=True)

_MIN_PRINTED_GAIN = 5e-5  # a smaller gain rounds to 0.00 points

Split = StrEnum("Split", ("train", "dev", "test"))
PiiSplit = StrEnum("PiiSplit", ("all", "train", "dev"))
ChatLayout = StrEnum("ChatLayout", list(CHAT_LAYOUTS))  # type: ignore[misc]
CorpusDirectory = Annotated[Path, typer.Argument(help="The corpus directory.", exists=True, file_okay=False)]
MentionsOption = Annotated[MentionSource, typer.Option(help="Link the gold mentions, or detect mentions first.")]


def _print_scores(scores: Scores, as_json: bool) -> None:
    if as_json:
        typer.echo(json.dumps(scores, indent=2))
        return
    width = max([24, *(len(metric) + 2 for metric in scores)])
    for metric, statistics in scores.items():
        cells = (
            f"{name.upper()} {value:{'' if isinstance(value, int) else '.4f'}}" for name, value in statistics.items()
        )
        typer.echo(f"{metric:{width}}" + "  ".join(cells))


@app.command("factrueval")
def run_factrueval_evaluation(
    path: CorpusDirectory,
    resolver: Resolver = None,
    split: Split = Split["test"],
    scope: Scope = "names",
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Named entity recognition (track 1) and normalized persons (track 2). PATH may also be devset or testset."""
    _print_scores(
        evaluate_factrueval(load_pipeline(PipelineOptions(scope, resolver, model)), path, split.value), as_json
    )


@app.command("slavner")
def run_slavner_evaluation(
    path: CorpusDirectory,
    topic: Annotated[list[str] | None, typer.Option(help="By default, the topics held out from training.")] = None,
    resolver: Resolver = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Exact name spans, exact nominative forms and name clustering."""
    nlp = load_pipeline(PipelineOptions("names", resolver, model))
    _print_scores(evaluate_names(nlp, read_slavner(path, topic or HELD_OUT_TOPICS)), as_json)


def _score_chains(
    corpus: Iterable[gold_document.GoldDocument], resolver: str | None, model: str | None, mentions: MentionSource
) -> Scores:
    scope = "names" if resolver in NAME_RESOLVERS else "all"
    mentions_key = None if mentions == "predicted" else GIVEN_MENTIONS_KEY
    nlp = load_pipeline(PipelineOptions(scope, resolver, model, mentions_key))
    return evaluate_chains(nlp, corpus, mentions, use_tags=resolver in SYSTEMS)


@app.command("rucor")
def run_rucor_evaluation(
    path: CorpusDirectory,
    resolver: Resolver = None,
    mentions: MentionsOption = "gold",
    split: Split = Split["test"],
    genre: Annotated[str | None, typer.Option(help="fiction or other; by default, both.")] = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Coreference resolution, by the protocol of Toldova and Ionov (2017)."""
    if split.value == "dev":
        raise typer.BadParameter("RuCor has no split 'dev'. Use train or test.", param_hint="--split")
    if genre not in (None, "fiction", "other"):
        raise typer.BadParameter(f"RuCor has no genre {genre!r}. Use fiction or other.", param_hint="--genre")
    corpus = (gold for gold in read_rucor(path, split.value) if genre in (None, gold.genre))
    _print_scores(_score_chains(corpus, resolver, model, mentions), as_json)


@app.command("rucoco")
def run_rucoco_evaluation(
    path: CorpusDirectory,
    resolver: Resolver = None,
    mentions: MentionsOption = "predicted",
    split: Split = Split["test"],
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Coreference resolution. `lea` is the corpus's official LEA."""
    _print_scores(_score_chains(read_rucoco(path, split.value), resolver, model, mentions), as_json)


@app.command("litbank")
def run_litbank_evaluation(
    path: CorpusDirectory,
    resolver: Resolver = None,
    split: Split = Split["dev"],
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Anaphora resolution, resolved text and calibration in fiction. The texts are read from `prose19` beside PATH."""
    nlp = load_pipeline(PipelineOptions("persons", resolver, model))
    _print_scores(evaluate_pronouns(nlp, read_litbank(path, split.value)), as_json)


@app.command("fiction")
def run_fiction_evaluation(
    path: Annotated[Path, typer.Argument(help="The directory of all corpora.", exists=True, file_okay=False)],
    labels: Annotated[Path, typer.Option(exists=True, dir_okay=False)] = Path("assets") / LABELS_FILE_NAME,
    resolver: Resolver = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Anaphora resolution and speaker attribution in the model-labeled passages of the held-out authors."""
    nlp = load_pipeline(PipelineOptions("persons", resolver, model))
    _print_scores(evaluate_fiction(nlp, read_person_labels(path, labels, "dev")), as_json)


@app.command("speakers")
def run_speaker_evaluation(
    path: CorpusDirectory,
    files: Annotated[str, typer.Option(help="A glob pattern for the files to read.")] = "**/*.xml",
    chat: Annotated[
        ChatLayout | None, typer.Option(help="Format the labeled turns as this messenger's export.")
    ] = None,
    resolver: Resolver = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Speaker attribution in a directory of TEI files: a novel with `said` elements, plays or transcripts."""
    nlp = load_pipeline(PipelineOptions("persons", resolver, model))
    corpus = (format_as_chat(gold, chat.value) if chat else gold for gold in read_speakers(path, files))
    _print_scores(evaluate_speakers(nlp, corpus), as_json)


@app.command("dialogues")
def run_dialogue_evaluation(
    path: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    resolver: Resolver = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Speaker attribution in the held-out scenes of modern prose. PATH is assets/dialogues.txt."""
    nlp = load_pipeline(PipelineOptions("persons", resolver, model))
    _print_scores(evaluate_speakers(nlp, read_dialogues(path, "dev"), include_unnamed=True), as_json)


@app.command("novel")
def run_novel_evaluation(
    path: CorpusDirectory, resolver: Resolver = None, model: Model = None, as_json: AsJson = False
) -> None:
    """Clustering of the main characters' names in the annotated volumes of War and Peace."""
    nlp = load_pipeline(PipelineOptions("names", resolver, model))
    _print_scores(evaluate_characters(nlp, read_volumes(path), MIN_MAIN_CHARACTER_MENTIONS), as_json)


@app.command("taiga")
def run_taiga_evaluation(path: CorpusDirectory, model: Model = None, as_json: AsJson = False) -> None:
    """Token-level name recognition and grammatical case in the half of Taiga's dev file held out from training."""
    nlp = load_pipeline(PipelineOptions("names", None, model))
    _print_scores(evaluate_name_words(nlp, select_taiga_split(read_taiga(path), "dev")), as_json)


@app.command("subjects")
def run_null_subject_evaluation(path: CorpusDirectory, as_json: AsJson = False) -> None:
    """Main verbs without a subject, in the fiction of Taiga's held-out authors."""
    passages = (gold for gold in read_taiga_passages(path, "dev") if has_held_out_author(gold.name))
    _print_scores(evaluate_null_subjects(load_pipeline(PipelineOptions("names")), passages), as_json)


@app.command("nerel")
def run_nerel_evaluation(path: CorpusDirectory, model: Model = None, as_json: AsJson = False) -> None:
    """Token-level name recognition. PATH is one split."""
    _print_scores(evaluate_name_words(load_pipeline(PipelineOptions("names", None, model)), read_nerel(path)), as_json)


@app.command("relations")
def run_relation_evaluation(
    path: CorpusDirectory, scope: Scope = None, resolver: Resolver = None, model: Model = None, as_json: AsJson = False
) -> None:
    """Positions, employers and kinship. PATH is one split of NEREL, or the whole corpus for its dev split."""
    nlp = load_pipeline(PipelineOptions(scope, resolver, model))
    _print_scores(evaluate_relations(nlp, read_nerel(next(path.glob("NEREL-v1.1/dev"), path))), as_json)


@app.command("laws")
def run_false_person_evaluation(path: CorpusDirectory, model: Model = None, as_json: AsJson = False) -> None:
    """False persons per 10,000 words, in the laws and the specification that are held out from training."""
    nlp = load_pipeline(PipelineOptions("names", None, model))
    _print_scores(evaluate_false_persons(nlp, read_laws(path, "dev")), as_json)


@app.command("rules")
def run_rule_ablation(
    corpora: Annotated[Path, typer.Argument(help="The directory of all corpora.", exists=True, file_okay=False)],
    stage: Annotated[
        list[str] | None, typer.Option(help="A rule set, such as first_pass or speaker; by default, all.")
    ] = None,
    cases: Annotated[
        list[Path] | None, typer.Option(help="A file of regression cases to score as well.", exists=True)
    ] = None,
) -> None:
    """Ablation: what each named rule adds to the dev scores, in percentage points. A stage takes minutes."""
    for rule, gains in ablate_rules(corpora, stage or [], cases or []):
        changes = [f"{metric} {100 * gain:+.2f}" for metric, gain in gains.items() if abs(gain) >= _MIN_PRINTED_GAIN]
        typer.echo(f"{rule:46}{'  '.join(changes) or 'nothing'}")


@app.command("cases")
def run_regression_case_evaluation(
    path: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    scope: Scope = "persons",
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Regression cases in JSON Lines, each with the fields text, persons and links."""
    _print_scores(evaluate_cases(load_pipeline(PipelineOptions(scope, None, model)), path), as_json)


@app.command("anonymize")
def run_anonymization_evaluation(
    path: CorpusDirectory,
    split: Annotated[
        PiiSplit, typer.Option(help="The rows of a PII benchmark. The bundled models are trained on `train`.")
    ] = PiiSplit["all"],
    scope: Scope = "names",
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Pseudonymization: recall, precision and reversibility.

    PATH holds PII benchmarks (*.jsonl), which are scored by type. Or it is one split of NEREL or factRuEval, or Taiga,
    in which only names are hidden and scored.
    """
    nlp = load_pipeline(PipelineOptions(scope, None, model))
    if benchmark_paths := sorted(path.glob("*.jsonl")):
        scores = {
            f"{benchmark_path.stem}: {metric}": statistics
            for benchmark_path in benchmark_paths
            for metric, statistics in evaluate_pii(nlp, list(read_pii(benchmark_path, split.value))).items()
        }
    else:
        corpus = list(read_name_corpus(path))
        scores = evaluate_anonymization(nlp, corpus) | evaluate_restoration(nlp, corpus)
    _print_scores(scores, as_json)


@app.command("people")
def run_cross_document_evaluation(
    path: CorpusDirectory, split: Split = Split["dev"], model: Model = None, as_json: AsJson = False
) -> None:
    """Cross-document coreference in each topic of Slav-NER, or in a split of NEREL."""
    _print_scores(
        evaluate_cross_document(load_pipeline(PipelineOptions("names", None, model)), path, split.value), as_json
    )


@app.command("paper")
def run_baseline_evaluation(path: CorpusDirectory) -> None:
    """All ten systems of Toldova and Ionov (2017) on RuCor, compared with the published scores."""
    for line in generate_baseline_table(path):
        typer.echo(line)
