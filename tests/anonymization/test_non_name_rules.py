"""Tests of the rules that reject an uncertain word, independent of the classifier's weights."""

import pytest

from spacy_ru_personcoref.anonymization.name_analyzer import find_name_spans
from spacy_ru_personcoref.anonymization.structure import TextStructure
from spacy_ru_personcoref.text.analysis import analyze_text
from spacy_ru_personcoref.types import Annotations, Detection


def is_masked_when_uncertain(template, word):
    text = template.format(word)
    annotations = Annotations(detection=Detection([(text.index(word), 0.4)], []))
    spans, _ = find_name_spans(analyze_text(text), annotations, TextStructure([], []))
    return bool(spans)


@pytest.mark.parametrize(
    ("template", "word"),
    [
        ("Бюджет {} сельского поселения принят.", "Краснопольского"),
        ("Дом стоит в дер. {} у реки.", "Грумино"),
        ("Назначен {} 10 мг утром.", "Грумекс"),
        ("Таб. {} утром.", "Грумекс"),
        ("Выявлен синдром {}.", "Грумекса"),
        ("Выступает {} 2.", "Presenter"),
    ],
)
def test_context_rejects_uncertain_word(template, word):
    assert is_masked_when_uncertain("Мы ждали {} весь день.", word)
    assert not is_masked_when_uncertain(template, word)


@pytest.mark.parametrize(("probability", "expected_count"), [(0.2, 1), (0.45, 2)])
def test_improbable_common_word_is_not_propagated(probability, expected_count):
    text = "Мы ждали Главу весь день. Письмо отдали Главе."
    annotations = Annotations(detection=Detection([(text.index("Главу"), probability)], []))
    spans, _ = find_name_spans(analyze_text(text), annotations, TextStructure([], []))
    assert len(spans) == expected_count
