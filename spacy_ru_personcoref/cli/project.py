"""`personcoref project`: the steps of project.yml. Training code is imported lazily: it needs the extra `rebuild`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..coref.ranker.feature_schema import RANKER
from ..corpora import downloads
from ..corpora.splits import read_corpora
from ..data import MODELS_DIRECTORY, Arrays, pack_arrays
from ..errors import PersonCorefError
from ..text.morph_analyzer import build_common_words
from ..text.normalization import normalize_word

_MAX_COMMON_WORDS = 120_000
_MIN_VOCABULARY_SIZE = 5_000  # a smaller vocabulary has too few names to train the lexicon's classifier
_FEATURE_WEIGHTS_DIRECTORY = Path("training/feature_weights")

app = typer.Typer(help="Steps of the training workflow in project.yml.", no_args_is_help=True)
ExistingDirectory = Annotated[Path, typer.Argument(exists=True, file_okay=False)]
Stage = StrEnum("Stage", ("cases", "identity", "speakers", "confidence"))


@app.command("unpack")
def unpack_corpora(archives: ExistingDirectory, corpora: Path, checksums: Path = downloads.CHECKSUMS_PATH) -> None:
    """Extract from the downloaded archives the files that --checksums lists."""
    downloads.unpack_corpora(archives, corpora, checksums)


@app.command("verify")
def verify_corpora(corpora: ExistingDirectory, checksums: Path) -> None:
    """Fail if a training file is missing, changed or not listed in the checksum file."""
    downloads.verify_corpora(corpora, checksums)


@app.command("checksums")
def write_checksums(corpora: ExistingDirectory, output: Path) -> None:
    """Write the checksum file, after a deliberate change to the corpora."""
    downloads.write_checksums(corpora, output)


@app.command("convert")
def convert_corpora(corpora: ExistingDirectory, assets: ExistingDirectory, output: Path) -> None:
    """Write the gold corpora as DocBins."""
    from ..training.convert import write_gold_doc_bins

    for path in write_gold_doc_bins(corpora, assets, output):
        typer.echo(path)


@app.command("tables")
def build_tables(
    corpora: ExistingDirectory,
    vocabulary_size: Annotated[
        int | None, typer.Option(min=_MIN_VOCABULARY_SIZE, help="Use only this many of navec's most frequent words.")
    ] = None,
) -> None:
    """Rebuild the bundled tables: common words, word vectors, the name lexicon and job titles."""
    from ..training.names.jobs import build_jobs
    from ..training.names.lexicon import build_lexicon
    from ..training.natasha_models import load_news_embeddings
    from ..training.vectors import build_vectors

    news = read_corpora(corpora, "nerel/train")
    full_names = [gold.text[name.start : name.end] for gold in news for name in gold.persons]
    embeddings = load_news_embeddings(vocabulary_size)
    # The later tables are built with the earlier ones, which are loaded from the package on first use.
    _write_bundled_model("common_words", build_common_words(map(normalize_word, embeddings.words[:_MAX_COMMON_WORDS])))
    _write_bundled_model("vectors", build_vectors(embeddings))
    _write_bundled_model("lexicon", build_lexicon(embeddings, full_names))
    _write_bundled_model("jobs", build_jobs(news, embeddings.words))


@app.command("fit-rules")
def fit_stage_weights(
    stage: Stage,
    corpora: ExistingDirectory,
    resolver: str = RANKER,
    assets: Path = Path("assets"),
    output: Path = _FEATURE_WEIGHTS_DIRECTORY,
) -> None:
    """Fit the feature weights of one stage, and write them to the directory --output, for `ship`."""
    from ..training.feature_weights import fit_feature_weights

    for path in fit_feature_weights(stage.value, resolver, corpora, assets, output):
        typer.echo(path)


@app.command("people")
def fit_people_weights(corpora: ExistingDirectory, output: Path = _FEATURE_WEIGHTS_DIRECTORY) -> None:
    """Fit the weights of cross-document coreference, and write them to the directory --output, for `ship`."""
    from ..training.cross_document import fit_cross_document_weights

    typer.echo(fit_cross_document_weights(corpora, output))


@app.command("case-model")
def build_case_model(
    corpora: ExistingDirectory, assets: Path = Path("assets"), epochs: Annotated[int, typer.Option(min=1)] = 3
) -> None:
    """Train and bundle the model that chooses the grammatical case of a restored name."""
    from ..anonymization.case_model import CASE_MODEL
    from ..training.restoration.workflow import fit_case_model

    _write_bundled_model(CASE_MODEL, fit_case_model(corpora, assets, epochs, typer.echo))


@app.command("addresses")
def train_address_tagger(
    corpora: ExistingDirectory, assets: Path = Path("assets"), epochs: Annotated[int, typer.Option(min=1)] = 4
) -> None:
    """Train and bundle the tagger of postal addresses."""
    from ..anonymization.recognizers.address.tagger import MODEL_NAME
    from ..training.addresses.tagger import fit_address_tagger

    _write_bundled_model(MODEL_NAME, fit_address_tagger(corpora, assets, epochs))


@app.command("relations")
def train_relation_classifier(
    corpora: ExistingDirectory, assets: Path = Path("assets"), epochs: Annotated[int, typer.Option(min=1)] = 8
) -> None:
    """Train and bundle the classifier of positions, employers and kinship."""
    from ..relations.network import RELATION_MODEL
    from ..training.relations.workflow import fit_relation_classifier

    _write_bundled_model(RELATION_MODEL, fit_relation_classifier(corpora, assets, epochs, typer.echo))


@app.command("ship")
def bundle_weights(directories: list[Path]) -> None:
    """Copy into the package the weights of trained pipelines, or a directory of fitted feature weights."""
    from ..training.weight_files import BUNDLED_WEIGHTS

    for directory in directories:
        if (directory / "config.cfg").exists():
            _bundle_pipeline(directory)
        elif paths := sorted(directory.glob("*.txt")):
            for path in paths:
                typer.echo(path.copy_into(BUNDLED_WEIGHTS))
        else:
            raise PersonCorefError(
                f"{directory} has neither a pipeline (config.cfg) nor feature weights (*.txt). Run its training step."
            )


def _bundle_pipeline(directory: Path) -> None:
    from ..training.weight_files import BUNDLED_WEIGHTS, write_weights

    for _, component in spacy.load(directory).pipeline:
        for name, arrays in component.models.fitted.items():  # type: ignore[attr-defined]
            if (BUNDLED_WEIGHTS / f"{name}.txt").exists():
                weights = {feature: [float(weight)] for feature, weight in arrays.items()}
                typer.echo(write_weights(name, weights, BUNDLED_WEIGHTS))
            else:
                _write_bundled_model(name, arrays)


def _write_bundled_model(name: str, arrays: Arrays) -> None:
    path = MODELS_DIRECTORY / f"{name}.npz"
    path.write_bytes(pack_arrays(arrays, compress=name != "vectors"))  # quantized vectors are incompressible
    typer.echo(path)
