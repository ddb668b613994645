"""Fit the weights of data/weights on the public corpora. `personcoref project ship` bundles the results."""

from collections.abc import Iterator
from pathlib import Path

from ..coref.calibration import CALIBRATION
from ..coref.cluster_merging import CLUSTER_MERGING
from ..coref.ranker.feature_schema import OPEN_RANKER
from ..corpora.dialogues import read_dialogues
from ..corpora.person_labels import LABELS_FILE_NAME, read_person_labels
from ..corpora.splits import read_corpora
from ..pipeline.loading import PipelineOptions, load_pipeline
from ..quotes.features import ADDRESSEE, SPEAKER
from .linear_rankers import fit_linear_rankers
from .names.case_classifier import fit_cases
from .weight_files import write_weights

_DIALOGUE_REPEATS = 2  # they have the most lines without a reporting clause


def fit_feature_weights(
    stage: str, resolver: str, corpora: Path, assets: Path, output_directory: Path
) -> Iterator[Path]:
    """Fit one stage with the bundled weights of the others, and yield the files that were written.

    stage: "cases", "identity", "speakers" or "confidence".
    resolver: The network whose cluster merging or confidence is fitted. They learn from texts that it was not trained
        on, so that its errors are representative.
    corpora: The directory of all corpora.
    assets: The directory of dialogues.txt and person_labels.jsonl.
    output_directory: Receives a text file for each fitted model.
    """
    if stage == "cases":
        documents = (
            read_corpora(corpora, "nerel/train", "litbank/train", "slavner/train") + read_corpora(corpora, "prose")[::3]
        )
        yield write_weights("case_features", fit_cases(document.text for document in documents), output_directory)
        return
    nlp = load_pipeline(PipelineOptions(resolver=resolver))
    dialogues = _DIALOGUE_REPEATS * list(read_dialogues(assets / "dialogues.txt", "train"))
    tuning = list(read_person_labels(corpora, assets / LABELS_FILE_NAME, "tuning"))
    if stage == "speakers":
        fitted = fit_linear_rankers(
            [SPEAKER, ADDRESSEE], nlp, read_corpora(corpora, "speakers/train", "litbank/train") + tuning + dialogues
        )
    else:
        held_out = tuning + read_corpora(corpora, "litbank/dev", *([] if resolver == OPEN_RANKER else ["rucoco/dev"]))
        if stage == "identity":  # the dev splits alone have too few unnamed clusters
            fitted = fit_linear_rankers(
                [CLUSTER_MERGING], nlp, read_corpora(corpora, "litbank/train") + held_out + dialogues
            )
        else:
            fitted = fit_linear_rankers([CALIBRATION], nlp, held_out)
    for name, weights in fitted.items():
        yield write_weights(name, {feature: [weight] for feature, weight in weights.items()}, output_directory)
