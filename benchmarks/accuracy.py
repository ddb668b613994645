"""The accuracy tables. Each `build_` function takes a `MeasurementRunner`, and returns a Markdown table."""

import io
import json
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import spacy
from markdown_tables import format_percentage, format_score, format_table
from measurements import REPOSITORY_ROOT, Measurement, MeasurementRunner

from spacy_ru_personcoref.cli.app import app
from spacy_ru_personcoref.corpora.rucoco import read_rucoco
from spacy_ru_personcoref.evaluation.metrics.calibration import BIN_LOWER_BOUNDS, format_bin_name
from spacy_ru_personcoref.evaluation.metrics.prf import PRFCounts, Scores
from spacy_ru_personcoref.evaluation.metrics.rucoco import ClusterHierarchy, score_official_lea

DIALOGUES_PATH = REPOSITORY_ROOT / "assets" / "dialogues.txt"

# F1 of other systems on factRuEval's testset. These are constants: no command in this repository measures them.
BODROVA_F1 = {"track1": 0.905, "track2_simplified": 0.841}
BEST_ENTRANT_F1 = {"track1": 0.930, "track2_simplified": 0.874, "track2": 0.867}
NATASHA_F1 = {"track1": 0.941, "track2_simplified": 0.850, "track2": 0.844}
LARGE_TRANSFORMER_LEA = 73  # on the test set of RuCoCo's shared task


class Evaluation(NamedTuple):
    """The arguments of `personcoref evaluate`."""

    command: str
    corpus_path: str  # relative to the corpora directory, or absolute
    options: tuple[str, ...] = ()

    def with_options(self, *options: str) -> Evaluation:
        return self._replace(options=(*self.options, *options))

    def to_measurement(self, runner: MeasurementRunner) -> Measurement:
        arguments = [self.command, str(runner.corpora_directory / self.corpus_path), *self.options]
        return Measurement(run_evaluation, {"arguments": arguments}, needs_torch="transformer" in self.options)


FACTRUEVAL = Evaluation("factrueval", "factrueval")
TAIGA = Evaluation("taiga", "taiga")
NOVEL_NAMES = Evaluation("novel", "speakers/war_and_peace")
RUCOCO = Evaluation("rucoco", "rucoco")
LITBANK = Evaluation("litbank", "litbank_ru")
NOVEL_SPEAKERS = Evaluation("speakers", "speakers/war_and_peace", ("--files", "*Volume4/*.xml"))
DIALOGUES = Evaluation("dialogues", str(DIALOGUES_PATH))
TRANSFORMER_OPTIONS = ("--resolver", "transformer")
_RESOLVER_OPTIONS = {
    "default": (),
    "`transformer`": TRANSFORMER_OPTIONS,
    "`ranker_open`": ("--resolver", "ranker_open"),
}


def run_evaluation(arguments: list[str]) -> Scores:
    """Return the scores that `personcoref evaluate ARGUMENTS --json` prints."""
    return json.loads(capture_evaluation_output([*arguments, "--json"]))


def capture_evaluation_output(arguments: list[str]) -> str:
    """Return the text that `personcoref evaluate ARGUMENTS` prints."""
    with redirect_stdout(io.StringIO()) as output:
        app(["evaluate", *arguments], standalone_mode=False)
    return output.getvalue()


def evaluate_without_name_model(factrueval_directory: str) -> Scores:
    """Return the factRuEval scores of a pipeline whose `person_mentions` has `use_model` set to false."""
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config={"use_model": False})
    with tempfile.TemporaryDirectory() as model_directory:
        nlp.to_disk(model_directory)
        return run_evaluation(["factrueval", factrueval_directory, "--model", model_directory])


def compute_lea_ceiling(rucoco_directory: str) -> float:
    """Return the official LEA of RuCoCo's gold dev clusters without their split antecedents."""
    total = PRFCounts()
    for gold in read_rucoco(Path(rucoco_directory), "dev"):
        without_includes = ClusterHierarchy(gold.clusters, [[] for _ in gold.clusters])
        total += score_official_lea(ClusterHierarchy(gold.clusters, gold.includes), without_includes)
    return total.to_dict()["f"]


def get_scores[Label](runner: MeasurementRunner, evaluations: dict[Label, Evaluation]) -> dict[Label, Scores]:
    """Return the scores of each evaluation under its label."""
    return runner.get_results({label: evaluation.to_measurement(runner) for label, evaluation in evaluations.items()})


def _format_statistics(statistics: dict[str, float], names: str) -> list[str]:
    """Return the cells of the statistics whose one-letter names ("p", "r", "f") are in `names`."""
    return [format_score(statistics[name]) for name in names]


def build_factrueval_table(runner: MeasurementRunner) -> str:
    tracks = ("track1", "track2_simplified", "track2")
    directory = str(runner.corpora_directory / "factrueval")
    results = runner.get_results(
        {
            "test": FACTRUEVAL.to_measurement(runner),
            "bodrova": FACTRUEVAL.with_options("--resolver", "bodrova").to_measurement(runner),
            "without_model": Measurement(evaluate_without_name_model, {"factrueval_directory": directory}),
            "dev": FACTRUEVAL.with_options("--split", "dev").to_measurement(runner),
        }
    )

    def format_measured(label: str) -> list[str]:
        return [format_score(results[label][track]["f"]) for track in tracks]

    def format_published(f1_by_track: dict[str, float]) -> list[str]:
        return [format_score(f1_by_track[track]) if track in f1_by_track else "" for track in tracks]

    return format_table(
        ["factRuEval-2016, persons, F1", "track 1: mentions", "track 2: entities, simplified", "track 2, strict"],
        [
            [f"**{cell}**" for cell in ("this package, testset", *format_measured("test"))],
            ["this package with the resolver `bodrova`", *format_measured("bodrova")],
            ["this package with `use_model: false`", *format_measured("without_model")],
            ["Bodrova and Grafeeva (2016)", *format_published(BODROVA_F1)],
            ["the best entrant", *format_published(BEST_ENTRANT_F1)],
            ["Natasha, with rules to cluster its names", *format_published(NATASHA_F1)],
            ["this package, devset (used for tuning)", *format_measured("dev")],
        ],
    )


def build_names_table(runner: MeasurementRunner) -> str:
    slavner = Evaluation("slavner", "slavner")
    rows = [
        ("Slav-NER, topics `asia_bibi` and `ryanair`: exact spans", slavner, "spans"),
        ("of those with exact spans: the exact nominative", slavner, "nominative"),
        ("of those with exact spans: clustering, B³", slavner, "b3"),
        ("social media and poetry: the held-out half of Taiga's dev file, by token", TAIGA, "words"),
        ("`mention.case` there", TAIGA, "case"),
        ("*War and Peace*, volumes 2 to 4: B³ of the names of characters named 30 times or more", NOVEL_NAMES, "b3"),
    ]
    scores = get_scores(runner, {label: evaluation for label, evaluation, _ in rows})
    return format_table(
        ["texts used for tuning, but not for training", "P", "R", "F1"],
        [[label, *_format_statistics(scores[label][metric], "prf")] for label, _, metric in rows],
    )


def build_false_person_table(runner: MeasurementRunner) -> str:
    statistics = runner.get_result(Evaluation("laws", "laws").to_measurement(runner))["false_persons"]
    return format_table(
        ["words of laws and a specification", "false persons", "per 10,000 words"],
        [[f"{statistics['words']:,}", statistics["count"], f"{statistics['per_10000_words']:.1f}"]],
    )


def build_coreference_table(runner: MeasurementRunner) -> str:
    scores = get_scores(
        runner,
        {
            (evaluation, resolver): evaluation.with_options(*options)
            for resolver, options in _RESOLVER_OPTIONS.items()
            for evaluation in (RUCOCO, LITBANK)
        },
    )

    def format_row(label: str, evaluation: Evaluation, metric: str, format_f1: Callable = format_score) -> list[str]:
        return [label, *(format_f1(scores[evaluation, resolver][metric]["f"]) for resolver in _RESOLVER_OPTIONS)]

    def format_resolved_text_row(evaluation: Evaluation) -> list[str]:
        by_resolver = [scores[evaluation, resolver]["resolved_text"] for resolver in _RESOLVER_OPTIONS]
        cells = ["; ".join(_format_statistics(statistics, "pr")) for statistics in by_resolver]
        return ["its resolved text: precision; recall", *cells]

    return format_table(
        ["F1", *_RESOLVER_OPTIONS],
        [
            [f"**{cell}**" for cell in format_row("RuCoCo test, official LEA", RUCOCO, "lea", format_percentage)],
            format_row("its CoNLL score", RUCOCO, "conll", format_percentage),
            format_row("its pronouns", RUCOCO, "pronouns"),
            format_resolved_text_row(RUCOCO),
            format_row("litbank-ru dev (fiction), pronouns", LITBANK, "pronouns"),
            format_row("its «я», «ты» and «вы»", LITBANK, "first_and_second_person"),
            format_resolved_text_row(LITBANK),
        ],
    )


def build_lea_reference_table(runner: MeasurementRunner) -> str:
    directory = str(runner.corpora_directory / "rucoco")
    ceiling = runner.get_result(Measurement(compute_lea_ceiling, {"rucoco_directory": directory}))
    return format_table(
        ["for comparison", "official LEA"],
        [
            ["RuCoCo dev: the gold chains without their split antecedents", format_percentage(ceiling)],
            ["large transformers, on the shared task's own test set", LARGE_TRANSFORMER_LEA],
        ],
    )


def build_rucor_table(runner: MeasurementRunner) -> str:
    rucor = Evaluation("rucor", "rucor")
    evaluations = {
        "gold mentions": rucor.with_options("--mentions", "gold"),
        "raw text": rucor.with_options("--mentions", "predicted"),
    }
    return format_table(
        ["RuCor test, default resolver, F1", "MUC", "B³"],
        [
            [label, format_percentage(scores["muc"]["f"]), format_percentage(scores["b3"]["f"])]
            for label, scores in get_scores(runner, evaluations).items()
        ],
    )


def build_calibration_table(runner: MeasurementRunner) -> str:
    evaluations = {
        "pronouns in news: RuCoCo test": RUCOCO,
        "pronouns in fiction: litbank-ru dev": LITBANK,
        "speakers: *War and Peace*, volume 4": NOVEL_SPEAKERS,
        "speakers: modern prose": DIALOGUES,
        "relations: NEREL dev, fitted on": Evaluation("relations", "nerel"),
    }

    def format_bin(scores: Scores, lower_bound: float) -> str:
        statistics = scores.get(format_bin_name(lower_bound))
        return f"{format_score(statistics['right'], 2)} ({statistics['share']:.1%})" if statistics else ""

    return format_table(
        ["confidence from", *(format_score(lower_bound, 2) for lower_bound in BIN_LOWER_BOUNDS)],
        [
            [label, *(format_bin(scores, lower_bound) for lower_bound in BIN_LOWER_BOUNDS)]
            for label, scores in get_scores(runner, evaluations).items()
        ],
    )


def build_speakers_table(runner: MeasurementRunner) -> str:
    evaluations = {
        "*War and Peace*, volume 4": NOVEL_SPEAKERS,
        "modern prose: model-written, model-labelled scenes, most lines without a reporting clause": DIALOGUES,
    }
    return format_table(
        ["lines of dialogue: recall; precision", "speaker", "addressee"],
        [
            [label, *("; ".join(_format_statistics(scores[metric], "rp")) for metric in ("speakers", "addressees"))]
            for label, scores in get_scores(runner, evaluations).items()
        ],
    )


def build_first_person_table(runner: MeasurementRunner) -> str:
    corpus_names = ("plays", "transcripts")
    layout_options = {
        "as published": (),
        "formatted as a WhatsApp export": ("--chat", "whatsapp"),
        "as a Telegram export": ("--chat", "telegram"),
    }
    scores = get_scores(
        runner,
        {
            (corpus, layout): Evaluation("speakers", corpus, options)
            for corpus in corpus_names
            for layout, options in layout_options.items()
        },
    )
    return format_table(
        ["«я» to its labeled speaker, F1", *layout_options],
        [
            [corpus, *(format_score(scores[corpus, layout]["first_person"]["f"]) for layout in layout_options)]
            for corpus in corpus_names
        ],
    )


def build_relations_table(runner: MeasurementRunner) -> str:
    relations = Evaluation("relations", "nerel")
    scores = get_scores(runner, {"default": relations, "names": relations.with_options("--scope", "names")})
    return format_table(
        ["NEREL dev, tuned on", "gold facts", "P", "R", "F1", 'F1 with `scope="names"`'],
        [
            [
                metric,
                scores["default"][metric]["count"],
                *_format_statistics(scores["default"][metric], "prf"),
                format_score(scores["names"][metric]["f"]),
            ]
            for metric in ("position", "employer", "kinship")
        ],
    )


def build_null_subject_table(runner: MeasurementRunner) -> str:
    scores = runner.get_result(Evaluation("subjects", "taiga").to_measurement(runner))
    labels = {"detected": "detected", "restorable": "of those, with an agreeing subject in the previous sentence"}
    return format_table(
        ["main verbs without a subject, in Taiga's held-out authors", "P", "R"],
        [[label, *_format_statistics(scores[metric], "pr")] for metric, label in labels.items()],
    )


def build_cross_document_table(runner: MeasurementRunner) -> str:
    evaluations = {"Slav-NER, four topics": Evaluation("people", "slavner"), "NEREL dev": Evaluation("people", "nerel")}
    return format_table(
        ["B³", "P", "R", "F1", "F1 of clustering by `chain.name`"],
        [
            [label, *_format_statistics(scores["b3"], "prf"), format_score(scores["by_name"]["f"])]
            for label, scores in get_scores(runner, evaluations).items()
        ],
    )


def build_pseudonymization_table(runner: MeasurementRunner) -> str:
    evaluations = {
        "NEREL dev": Evaluation("anonymize", "nerel/NEREL-v1.1/dev"),
        "factRuEval testset": Evaluation("anonymize", "factrueval/testset"),
        "Taiga dev": Evaluation("anonymize", "taiga"),
    }
    cell_formatters: dict[str, Callable[[Scores], str]] = {
        "recall: name tokens replaced": lambda scores: format_score(scores["words hidden"]["r"]),
        "**missed**": lambda scores: f"**{1 - scores['words hidden']['r']:.1%}**",
        "precision: replaced tokens that are names": lambda scores: format_score(scores["words hidden"]["p"]),
        "the pipeline's names alone: recall; precision": lambda scores: "; ".join(
            _format_statistics(scores["words found as names"], "rp")
        ),
        "texts restored exactly": lambda scores: f"{scores['texts restored']['r']:.2%}",
        "coreference preserved, B³": lambda scores: format_score(scores["same people (B3)"]["f"]),
        "lines restored without the edit log": lambda scores: format_score(scores["lines restored"]["r"], 2),
        "labels without the edit log: restored in their oblique case; left in the nominative": lambda scores: "; ".join(
            format_score(scores[metric]["r"]) for metric in ("oblique cases restored", "nominatives left")
        ),
    }
    corpus_scores = get_scores(runner, evaluations).values()
    return format_table(
        ["", *evaluations],
        [[label, *map(format_cell, corpus_scores)] for label, format_cell in cell_formatters.items()],
    )


def build_baselines_table(runner: MeasurementRunner) -> str:
    arguments = ["paper", str(runner.corpora_directory / "rucor")]
    return runner.get_result(Measurement(capture_evaluation_output, {"arguments": arguments})).strip()
