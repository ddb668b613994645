"""Add coreference chains to a Spark DataFrame."""

from typing import Any

from .errors import make_missing_extra_error
from .pipeline.loading import PipelineOptions, load_cached_pipeline, process_texts

try:
    from pyspark.sql import DataFrame, functions
except ImportError as error:
    raise make_missing_extra_error("Spark", "spark") from error

_RESULT_COLUMN = "_person_coref"
_NAME_SCHEMA = "firstname: string, lastname: string, patronymic: string, nickname: string, gender: string"
_MENTION_SCHEMA = (
    "text: string, start_char: int, end_char: int, kind: string, phrase_start_char: int, phrase_end_char: int, "
    f"{_NAME_SCHEMA}, address: string, descriptor: string, confidence: double, case: string"
)
_QUOTE_SCHEMA = (
    "text: string, start_char: int, end_char: int, kind: string, spans: array<array<int>>, "
    "speaker: int, addressee: int, confidence: double"
)
_RELATION_SCHEMA = (
    "type: string, subject: int, object: int, value: string, start_char: int, end_char: int, confidence: double"
)
CHAINS_TYPE = (
    f"array<struct<index: int, name: string, {_NAME_SCHEMA}, is_person: boolean, positions: array<string>, "
    f"includes: array<int>, mentions: array<struct<{_MENTION_SCHEMA}>>, quotes: array<struct<{_QUOTE_SCHEMA}>>, "
    f"relations: array<struct<{_RELATION_SCHEMA}>>>>"
)
_RESULT_TYPE = (
    f"struct<chains: {CHAINS_TYPE}, quotes: array<struct<{_QUOTE_SCHEMA}>>, "
    f"relations: array<struct<{_RELATION_SCHEMA}>>>"
)


def add_chains(
    frame: DataFrame,
    text_column: str = "text",
    output_column: str = "coref_chains",
    *,
    scope: str | None = None,
    model: str | None = None,
    resolver: str | None = None,
    quotes_column: str | None = None,
    relations_column: str | None = None,
) -> DataFrame:
    """Add a column with each text's chains, shaped as in `to_dict`. A null text gives null.

    Every worker needs this package, and `model` if one is given. It loads them once.

    frame: The DataFrame to annotate.
    text_column: The column that holds the texts.
    output_column: The name of the new column of chains. Each chain includes its quotes and relations.
    scope, resolver: The settings of `person_coref`. None keeps the default, or the setting of `model`.
    model: The name or path of a saved pipeline, instead of a blank Russian one.
    quotes_column: If set, the name of a new column of all quotes, including those whose speaker is unknown.
    relations_column: If set, the name of a new column of all relations, each once.
    RETURNS: `frame` with the new columns.
    """
    options = PipelineOptions(scope, resolver, model)
    if model is None:
        load_cached_pipeline(options)  # a bad scope fails here, not on a worker

    def annotate_text(text: str | None) -> dict[str, Any] | None:
        return None if text is None else next(process_texts([text], options))._.coref_chains.to_dict()

    annotate = functions.udf(annotate_text, _RESULT_TYPE, useArrow=False)
    # Otherwise Spark may run the function again for each later filter on its column.
    annotated = frame.withColumn(_RESULT_COLUMN, annotate.asNondeterministic()(frame[text_column].cast("string")))
    names_by_field = {"chains": output_column, "quotes": quotes_column, "relations": relations_column}
    columns = {name: annotated[_RESULT_COLUMN][field] for field, name in names_by_field.items() if name}
    return annotated.withColumns(columns).drop(_RESULT_COLUMN)
