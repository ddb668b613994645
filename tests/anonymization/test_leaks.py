"""Tests for leaks through escape sequences, file names, unusual spellings and pipeline settings."""

import base64
import json
import random
import re

import numpy as np
import pytest
import spacy
from cli_helpers import invoke
from spacy.tokens import Doc, DocBin

from spacy_ru_personcoref import UnknownLabelWarning, anonymize, deanonymize
from spacy_ru_personcoref.data import load_bundled_model

SENTENCE = "Иск подал Олег Гущин.\nЯшина «против»."


def make_pipeline(**config):
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config=config)
    nlp.add_pipe("person_coref", config={"scope": "names"})
    return nlp


@pytest.mark.parametrize("style", ["placeholder", "initials", "fake"])
@pytest.mark.parametrize("depth", [1, 2])
def test_json_escapes_are_decoded(nlp_names, tmp_path, style, depth):
    text = SENTENCE
    for _ in range(depth):
        text = json.dumps({"text": text})
    result, key_options = anonymize(nlp_names(text), style, seed=0), ["--key", tmp_path / "key.json"]
    output = invoke("anonymize", "--style", style, *key_options, stdin=text).stdout
    assert deanonymize(result.text, result.key) == invoke("deanonymize", *key_options, stdin=output).stdout == text
    for anonymized in (result.text, output):
        for _ in range(depth):
            anonymized = json.loads(anonymized)["text"]
        assert re.fullmatch(r"Иск подал .+\n.+ «против»\.", anonymized) and not re.search("Гущин|Яшина", anonymized)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Пришёл " + "".join(f"&#{ord(letter)};" for letter in "Гущин") + " вчера.", "Пришёл [ЛИЦО 1] вчера."),
        ("См. Акт_Волкова_ИП.pdf и Отчёт_за_март.xlsx", "См. [ЛИЦО 1].pdf и Отчёт_за_март.xlsx"),
        ("См. scan_gushchin_2024.jpg и scan_final.jpg", "См. [ЛИЦО 1].jpg и scan_final.jpg"),
        ("См. ПриказДронов.docx и список_домов.txt", "См. [ЛИЦО 1].docx и список_домов.txt"),
        ("Путь C:\\Users\\xk77\\Desktop и C:\\Users\\Public", "Путь C:\\Users\\[ЛИЦО 1]\\Desktop и C:\\Users\\Public"),
        ("Лог: /home/pdronov/app", "Лог: /home/[ЛИЦО 1]/app"),
        ("Спорят П.А Дронов и П.П. Дронов.", "Спорят [ЛИЦО 1] и [ЛИЦО 2]."),
        ("Спорят Дронов П.С и Дронов П.П.", "Спорят [ЛИЦО 1] и [ЛИЦО 2]."),
        ("Так сказал капитан Павел\nВолков. Он ушёл.", "Так сказал капитан [ЛИЦО 1]. Он ушёл."),
    ],
)
def test_whole_name_is_masked(nlp_names, text, expected):
    assert anonymize(nlp_names(text)).text == expected


def test_base64_data_is_removed_and_restored(nlp_names, tmp_path):
    picture = base64.b64encode(random.Random(0).randbytes(3000)).decode()
    text = f"Олег Гущин: ![фото](data:image/png;base64,{picture})"
    result = anonymize(nlp_names(text))
    assert result.text == invoke("anonymize", stdin=text).stdout == "[ЛИЦО 1]: ![фото](data:image/png;base64,removed)"
    assert deanonymize(result.text, result.key) == text
    assert picture in invoke("anonymize", "--keep-pictures", stdin=text).stdout


@pytest.mark.parametrize(
    "config", [{"stop_words": ["Иван Купала"]}, {"patterns": [{"label": "EVENT", "pattern": "Ивана Купалу"}]}]
)
def test_pipeline_settings_apply_to_deserialized_doc(config):
    nlp = make_pipeline(**config)
    docs = [nlp("Скоро ночь на Ивана Купалу."), nlp("На Ивана Купалу пришёл Олег Гущин.")]
    (joined,) = DocBin().from_bytes(DocBin(docs=[Doc.from_docs(docs)]).to_bytes()).get_docs(nlp.vocab)
    assert anonymize(docs[0]).text == docs[0].text
    assert anonymize(joined).text == "Скоро ночь на Ивана Купалу. На Ивана Купалу пришёл [ЛИЦО 1]."


def test_low_confidence_masking_uses_pipeline_weights():
    nlp, text = make_pipeline(), "Вчера нас навестил Кхумбу."
    assert "Кхумбу" not in anonymize(nlp(text)).text
    weights = dict(load_bundled_model("name_words"))
    weights["document_b1"] = weights["document_b1"] + np.array([0, 60, 0, 0], np.float32)  # P(person) becomes 0
    nlp.get_pipe("person_mentions").models.fitted["name_words"] = weights
    assert anonymize(nlp(text)).text == text


@pytest.mark.parametrize("style", ["placeholder", "fake"])
@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("Джон Уиллсон", "Джон Уилсон", True),
        ("Олег Гущин", "Oleg Gushchin", True),
        ("Pavel Dronov", "Павел Дронов", True),
        ("Олег Малинин", "Олег Маланин", False),
        ("Олег Зуев", "Oleg Zaev", False),
    ],
)
def test_key_merges_spelling_variants(nlp_names, first, second, is_same, style):
    key = anonymize(nlp_names(f"Выступил {first}."), style, seed=0).key
    key = anonymize(nlp_names(f"Ответил {second}."), key=key, seed=0).key
    people = [person for family in key["families"].values() for person in family]
    assert len(people) == (1 if is_same else 2)
    assert style != "fake" or len({surnames[1] for surnames in key["surnames"].values()}) == len(people)


def test_keep_requires_more_than_shared_surname(nlp_names):
    keep = ["Ирина Яшина"]
    assert anonymize(nlp_names("Ответчик Яшина не явилась."), keep=keep).text == "Ответчик [ЛИЦО 1] не явилась."
    assert anonymize(nlp_names("Судья Яшина И.П. вышла."), keep=keep).replacements == []


@pytest.mark.parametrize("template", ["Отправьте {} копию иска.", "Вышлите {} новый счёт.", "Повестку направьте {}."])
def test_dative_recipient_is_not_restored_as_feminine_accusative(nlp_names, template):
    result = anonymize(nlp_names("Пришли Олег Лозовой и Ирина Лозовая. Лозовому сказали."), "fake", seed=1)
    assert deanonymize(template.format(result.replacements[-1].text), result.key) == template.format("Лозовому")


def test_abbreviations_are_not_treated_as_labels(nlp_names):
    result = anonymize(nlp_names("Пришли Олег Исаев и Павел Мухин."), "initials")
    assert result.text == "Пришли И.О. и М.П.2."
    answer = "И.О. главного врача ждёт, пока придёт И.О. с женой. М.П."
    assert deanonymize(answer, result.key) == "И.О. главного врача ждёт, пока придёт Олег Исаев с женой. М.П."


def test_unknown_label_warns(nlp_names):
    key = anonymize(nlp_names("Пришёл Олег Гущин.")).key
    with pytest.warns(UnknownLabelWarning, match=r"\[ЛИЦО 7\]"):
        deanonymize("[ЛИЦО 1] и [ЛИЦО 7]", key)


def test_namesakes_are_restored_in_edited_text(nlp_names):
    people = [
        f"{first_name} {patronymic}"
        for first_name in ("Олег", "Павел", "Глеб")
        for patronymic in ("Ильич", "Петрович", "Юрьевич")
    ]
    text = " ".join(f"Пришёл Гущин {person}." for person in people)
    result = anonymize(nlp_names(text), "fake", seed=0)
    assert len(result.replacements) == len(people)
    assert deanonymize(f"Итак. {result.text}", result.key) == f"Итак. {text}"
