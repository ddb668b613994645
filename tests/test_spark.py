import sys

import pytest

pytestmark = pytest.mark.spark


def test_add_chains_returns_typed_columns(nlp, monkeypatch):
    from pyspark.sql import SparkSession

    from spacy_ru_personcoref.spark import add_chains

    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    text = "Министр Анна Белова открыла школу. По словам Беловой, она довольна. «Всё готово», — говорится в письме."
    with SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate() as spark:
        frame = add_chains(
            spark.createDataFrame([(1, text), (2, None), (3, "")], "id int, body string"),
            "body",
            quotes_column="quotes",
            relations_column="relations",
        )
        rows = [row.asDict(recursive=True) for row in frame.orderBy("id").collect()]
        (name,) = frame.where("id = 1").selectExpr("coref_chains[0].lastname").first()
    assert [row["coref_chains"] for row in rows] == [nlp(text)._.coref_chains.to_dict()["chains"], None, []]
    assert [row["quotes"] for row in rows] == [nlp(text)._.coref_chains.to_dict()["quotes"], None, []]
    assert rows[0]["quotes"][0]["text"] == "она довольна"
    assert list(rows[0]) == ["id", "body", "coref_chains", "quotes", "relations"]
    assert [(row["type"], row["value"]) for row in rows[0]["relations"]] == [("position", "министр")]
    assert name == "Белова"
