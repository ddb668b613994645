"""The README's table. It reuses the measurements of the other tables."""

import accuracy
import run
from input_texts import prepare_texts
from markdown_tables import format_percentage, format_score, format_table
from measurements import MeasurementRunner


def build_headline_table(runner: MeasurementRunner) -> str:
    """Return the Markdown table of the main scores and speeds, beside those of other systems."""
    scores = accuracy.get_scores(
        runner,
        {
            "factrueval": accuracy.FACTRUEVAL,
            "taiga": accuracy.TAIGA,
            "novel_names": accuracy.NOVEL_NAMES,
            "news": accuracy.RUCOCO,
            "fiction": accuracy.LITBANK,
            "transformer_news": accuracy.RUCOCO.with_options(*accuracy.TRANSFORMER_OPTIONS),
            "transformer_fiction": accuracy.LITBANK.with_options(*accuracy.TRANSFORMER_OPTIONS),
            "novel_speakers": accuracy.NOVEL_SPEAKERS,
            "dialogues": accuracy.DIALOGUES,
        },
    )
    jobs = run.select_jobs([run.NATASHA, run.NAMES, run.DEFAULT])
    timings = run.time_jobs(runner, jobs, prepare_texts(runner, "news"), run.ROUND_COUNT)

    def format_metric(label: str, metric: str, statistic: str = "f", digits: int = 2) -> str:
        return format_score(scores[label][metric][statistic], digits)

    def format_factrueval_row(task: str, track: str, natasha_label: str) -> list[str]:
        natasha, best_entrant = format_score(accuracy.NATASHA_F1[track]), format_score(accuracy.BEST_ENTRANT_F1[track])
        measured = format_metric("factrueval", track, digits=3)
        return [task, f"**{measured}**", f"{natasha_label} {natasha}; the best entrant {best_entrant}"]

    def format_speedup(label: str) -> str:
        return f"**{timings[run.NATASHA]['cpu_seconds'] / timings[label]['cpu_seconds']:.1f}×**"

    rows = [
        format_factrueval_row("named entity recognition: factRuEval track 1, persons, F1", "track1", "Natasha"),
        format_factrueval_row("name normalization and clustering: track 2, F1", "track2", "Natasha with rules"),
        [
            "name recognition in social media; name clustering in a novel",
            f"**{format_metric('taiga', 'words')}**; **{format_metric('novel_names', 'b3')}**",
            "",
        ],
        [
            "anaphora resolution of он and она: news; fiction",
            f"**{format_metric('news', 'pronouns')}**; **{format_metric('fiction', 'pronouns')}**, "
            f"or {format_metric('transformer_news', 'pronouns')}; {format_metric('transformer_fiction', 'pronouns')} "
            "with `transformer`",
            "",
        ],
        [
            "speaker attribution: *War and Peace*; modern scenes",
            "; ".join(f"**{format_metric(label, 'speakers', 'r')}**" for label in ("novel_speakers", "dialogues")),
            "",
        ],
        [
            "coreference resolution from raw text: RuCoCo, LEA",
            f"**{format_percentage(scores['news']['lea']['f'])}**, "
            f"or {format_percentage(scores['transformer_news']['lea']['f'])} with `transformer`",
            f"large transformers {accuracy.LARGE_TRANSFORMER_LEA}, on another split",
        ],
        [
            "speed on news, one CPU thread",
            f"{format_speedup(run.NAMES)} for names, {format_speedup(run.DEFAULT)} with pronouns and speakers",
            "Natasha, without coreference, 1×",
        ],
    ]
    return format_table(["[benchmarks](docs/benchmarks.md)", "this package", "other systems"], rows)
