"""Tests that one doubtful occurrence of a word does not spread through a text or a collection."""

import pytest

from spacy_ru_personcoref.anonymization.analyzer import AnalyzerResult
from spacy_ru_personcoref.anonymization.anonymizer import Anonymizer
from spacy_ru_personcoref.anonymization.key import AnonymizationKey
from spacy_ru_personcoref.anonymization.name_analyzer import find_name_spans
from spacy_ru_personcoref.anonymization.spans import NameSpan, PartSpan, Subject
from spacy_ru_personcoref.anonymization.structure import TextStructure
from spacy_ru_personcoref.text.analysis import analyze_text
from spacy_ru_personcoref.types import LAST, Annotations, Detection, Name


@pytest.mark.parametrize(("occurrence_count", "expected_count"), [(2, 2), (10, 0)])
def test_doubtful_word_spreads_only_if_rare(occurrence_count, expected_count):
    tokens = analyze_text("Данные передаёт Грумекс. " * occurrence_count)
    annotations = Annotations(detection=Detection([(tokens.text.index("Грумекс"), 0.4)], []))
    spans, _ = find_name_spans(tokens, annotations, TextStructure([], []))
    assert [span.confidence for span in spans] == [0.4] * expected_count


@pytest.mark.parametrize(("confidence", "expected_surnames"), [(0.6, []), (0.99, ["грумекс"])])
def test_only_confident_surname_enters_key(confidence, expected_surnames):
    span = NameSpan(Subject(Name(lastname="Грумекс")), (PartSpan(0, 7, LAST, "Грумекс", confidence=confidence),))
    key = AnonymizationKey(None)
    Anonymizer(key, upcoming=[("Грумекс", AnalyzerResult([span], [], set(), [], [], b""))])
    assert list(key.global_surnames) == expected_surnames
