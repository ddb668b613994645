import pytest

pytest.importorskip("langchain_text_splitters")

from langchain_core.documents import Document

from spacy_ru_personcoref.integrations.langchain import PersonCorefTextSplitter

TEXT = "Анна Орлова написала роман.\nОна получила премию."


def test_documents_keep_metadata_and_gain_people(nlp):
    splitter = PersonCorefTextSplitter(nlp, chunk_size=40)
    _, second = splitter.transform_documents([Document(TEXT, metadata={"url": "a"})])
    assert second.page_content == "Анна Орлова получила премию."
    assert second.metadata == {"url": "a", "people": ["Анна Орлова"], "start_index": 28, "end_index": len(TEXT)}


def test_default_pipeline_splits_text():
    assert PersonCorefTextSplitter().split_text(TEXT) == [TEXT.replace("Она", "Анна Орлова")]
