"""Tests of the public `anonymize` and `deanonymize` functions."""

import copy
import json
import re

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_ru_personcoref import anonymize, deanonymize
from spacy_ru_personcoref.anonymization import surrogates
from spacy_ru_personcoref.corpora.gold_document import GoldDocument, GoldName
from spacy_ru_personcoref.evaluation.anonymization import evaluate_anonymization
from spacy_ru_personcoref.morphology.derivation import derive_patronymic
from spacy_ru_personcoref.pipeline.gold import PERSON
from spacy_ru_personcoref.text.transliteration import get_transliteration_key

STYLES = ("placeholder", "initials", "fake")
COURT_TEXT = "Иск подал Иванов Иван Петрович. Иванову И.П. ответила Анна Белова. Ваня спорил с Беловой."
INTRODUCTION = "Пришли Пётр Ильич Кравцов и Мария Юрьевна Щукина. "


@pytest.fixture
def small_pools(monkeypatch):
    """Shrink the surrogate pools, so that a test can state the exact result. Return the mutable pools."""
    pools = {"male": ["Олег", "Андрей"], "female": ["Ольга"], "surname": ["Ярцев"], "unchanging": ["Яценко"]}
    load_full_pool = surrogates._load_name_pool
    monkeypatch.setattr(
        surrogates, "_load_name_pool", lambda label: pools[label] * 5 if label in pools else load_full_pool(label)
    )
    return pools


def test_each_person_has_one_placeholder(nlp_names):
    result = anonymize(nlp_names(COURT_TEXT))
    assert result.text == "Иск подал [ЛИЦО 1]. [ЛИЦО 1] ответила [ЛИЦО 2]. [ЛИЦО 1] спорил с [ЛИЦО 2]."
    assert result.replacements[2][:6] == (54, 65, "Анна Белова", "[ЛИЦО 2]", 1, "PERSON")
    assert "Белов" not in repr(result)


def test_equal_initials_are_numbered(nlp_names):
    text = "Иван Ильич Иванов должен Игорю Ивановичу Исаеву. Долг признал Иванов. Исаев доволен."
    assert anonymize(nlp_names(text), "initials").text == "И.И.И. должен И.И.И.2. Долг признал И.И.И. И.И.И.2 доволен."


def test_final_period_and_existing_labels_are_preserved(nlp_names):
    text = "[ЛИЦО 1] видел, как пришёл Кравец И.И. Он сел."
    assert anonymize(nlp_names(text)).text == "[ЛИЦО 1] видел, как пришёл [ЛИЦО 2]. Он сел."


@pytest.mark.parametrize(
    ("text", "expected_pattern"),
    [
        ("Выдать Иванову И.И. справку.", "Выдать Ярцеву [ОА].[ОА]. справку."),
        ("Мы говорили об Анне Беловой.", "Мы говорили об Ольге Ярцевой."),
        ("Мы говорили о Марии Беловой.", "Мы говорили об Ольге Ярцевой."),
        ("Подпись: БЕЛОВА МАРИЯ", "Подпись: ЯРЦЕВА ОЛЬГА"),
        ("Пришёл Иван Петров. Ваню все ждали.", "Пришёл (Андрей Ярцев. Андрюшу|Олег Ярцев. Олежку) все ждали."),
        ("Я говорил с Шевченко.", "Я говорил с Яценко."),
        ("Пришла Мария Белова (Maria Belova).", r"Пришла Ольга Ярцева \(Olga Yartseva\)."),
        ("Пришла Мария Белова. Мы были у Беловых.", "Пришла Ольга Ярцева. Мы были у Ярцевых."),
        ("Пришли Мария и Пётр Беловы.", "Пришли Ольга и (Олег|Андрей) Ярцевы."),
        ("Пришёл Пётр Белов. Это беловский стиль.", "Пришёл (Олег|Андрей) Ярцев. Это ярцевский стиль."),
        ("Пришла Мария Белова. Машина сумка упала.", "Пришла Ольга Ярцева. Олина сумка упала."),
        ("Пришла Мария Белова, m.belova85@mail.ru", "Пришла Ольга Ярцева, olga.yartseva@mail.ru"),
    ],
)
def test_surrogate_preserves_form(nlp_names, small_pools, text, expected_pattern):
    result = anonymize(nlp_names(text), "fake", entities=["PERSON"])
    assert re.fullmatch(expected_pattern, result.text), result.text
    assert deanonymize("Итак. " + result.text, result.key) == "Итак. " + text


def test_relatives_share_surrogate_surname_and_patronymic(nlp_names):
    text = "Пришли Иван Толстой, его сын Пётр Иванович Толстой и дочь Анна Ивановна Толстая."
    father, son, daughter = nlp_names(anonymize(nlp_names(text), "fake", seed=1).text)._.coref_chains
    assert son.lastname == father.lastname != "Толстой" and daughter.lastname[:5] == son.lastname[:5]
    assert [son.patronymic, daughter.patronymic] == [
        derive_patronymic(father.firstname, gender) for gender in ("male", "female")
    ]


def test_surrogate_is_random_and_absent_from_text(nlp_names, small_pools):
    small_pools["surname"].append("Юдин")
    assert anonymize(nlp_names("Олег Ярцев встретил Кравцова."), "fake").text.count("Ярцев") == 0
    doc = nlp_names("Пришёл Кравцов.")
    assert {anonymize(doc, "fake", seed=seed).text for seed in range(20)} == {"Пришёл Юдин.", "Пришёл Ярцев."}


def test_surrogates_are_unique_after_pool_is_exhausted(nlp_names):
    surnames = [
        f"{prefix}{consonant}{vowel}{consonant}{vowel}нов"
        for prefix in ("Ба", "Во", "Гу", "Ди", "Жа", "Зо", "Ку")
        for consonant in "лрмтс"
        for vowel in "аоуи"
    ]
    surnames += [surname[:-3] + "шевский" for surname in surnames]
    result = anonymize(nlp_names(" ".join(f"Пришёл Иван {surname}." for surname in surnames)), "fake", seed=0)
    assert len({replacement.text.split()[1] for replacement in result.replacements}) == len(surnames)
    assert deanonymize(f"Звоните: {result.replacements[-1].text}", result.key) == f"Звоните: Иван {surnames[-1]}"


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "template",
    [
        "Передай это {кравцову} сегодня.",
        "Это дом {КРАВЦОВЫХ}.",
        "Здесь {Машина} сумка.",
        "{Машина} сумка упала.",
        "Это {Петина} работа.",
        "Начались {петровские} реформы.",
        "Сделано по-{кравцовски}.",
        "Это {кравцовщина}.",
        "Билет: {SHCHUKINA} {MARIIA}.",
        "Автор: {Pyotr} {Kravtsov}, он же {Petr} {Kravcov}.",
        "Пишите на {p.kravtsov85}@mail.ru или {mschukina}@ya.ru.",
        "Сайт: https://vk.com/{petrkravtsov}?a=1 и {kravtsov}.ru",
        "Ссылка: https://ru.wikipedia.org/wiki/{%D0%9A%D1%80%D0%B0%D0%B2%D1%86%D0%BE%D0%B2}",
        "Ники: @{masha_1990} и @{dark_knight}, тег #{ПётрКравцов}.",
        "Файл {Кравцов}_иск.docx",
        "Пишите: {olga.smirnova}@ya.ru",
        "Это знает {Ипатка}-кучер, спроси {Ильюшку}-цыгана.",
        "{Юрка} встал.",
        "Пришёл {Ким}-2, а за ним {Мороз}-2.",
        "Подсудимый {ЦХОВРЕБ} показал, что не виноват.",
        "Взыскать с {ТЮЛЮШ} судебные расходы.",
        "Это фирма «{КРАВЦОВ}-{ЗЮЗЯ}».",
        "Истец {ЗИМА} {Иван} подал иск.",
        "Договор с {КОЛЕСО}{ Э.Ю.} расторгнут.",
        "Это иск {Камня} {Олега} к банку.",
        "\n[02.03.2024 10:07] {Саша}: у {ивановых}.",
        "Там выступила певица {Мадонна}.",
        "Пришёл {Крав\u00adцо\u0301в}.",
        "Выступил {Си Цзиньпин} (кит. {习近平}).",
        "\nпередай {ване} что звонил {сергей}",
    ],
)
def test_every_name_form_is_masked(nlp_names, template, style):
    text = INTRODUCTION + re.sub("[{}]", "", template)
    anonymized = anonymize(nlp_names(text), style, seed=0).text
    assert anonymized.startswith("Пришли ")
    assert [name for name in re.findall("{(.*?)}", template) if name in anonymized] == []


@pytest.mark.parametrize(
    "text",
    [
        "Машина соседа уехала, а наша машина стоит.",
        "Представитель Заказчика передал Исполнителю акт в Москве.",
        "Заказчик и Исполнитель, вместе Стороны, заключили договор.",
        "Пишите на info@romashka.ru или звоните: +7 999 123-45-67.",
    ],
)
def test_text_without_names_is_unchanged(nlp_names, text):
    result = anonymize(nlp_names(INTRODUCTION + text), entities=["PERSON"])
    assert result.text == "Пришли [ЛИЦО 1] и [ЛИЦО 2]. " + text


def test_propagated_parts_share_one_label(nlp_names):
    assert anonymize(nlp_names(INTRODUCTION + "Это от петра ильича кравцова.")).text.endswith("Это от [ЛИЦО 1].")


def test_lowercase_homonym_is_not_masked(nlp_names):
    assert anonymize(nlp_names("Пришла Вера Белова. У неё есть вера.")).text == "Пришла [ЛИЦО 1]. У неё есть вера."
    assert anonymize(nlp_names("Пришла Анна Мороз. На улице мороз.")).text == "Пришла [ЛИЦО 1]. На улице мороз."


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Суд сослался на статью Закона Джонса. Верховенство законов важно.", ["Закона", "законов"]),
        ("Вручили Приз Альфреда Бауэра. Остальные остались без призов.", ["Приз", "призов"]),
        ("Вчера в Фонде Михаила Прохорова прошла лекция. Фонд доволен.", ["в Фонде", "Фонд доволен"]),
        ("Директор Центра Олег Сомов открыл завод.", ["Центра"]),
        ("Я отобрал другого.\n– Русского?\n– Нет. Там нет русских, и не говорят по-русски.", ["русских", "по-русски"]),
    ],
)
def test_adjacent_common_word_is_kept_and_weak_name_is_not_propagated(nlp_names, text, kept):
    anonymized = anonymize(nlp_names(text)).text
    assert [phrase for phrase in kept if phrase not in anonymized] == []


def test_keep_exempts_only_identified_person(nlp_names):
    doc = nlp_names("Судья Анна Петрова выслушала Олега Петрова. Петрова А. отказала ему.")
    assert (
        anonymize(doc, keep=["Петрова Анна"]).text == "Судья Анна Петрова выслушала [ЛИЦО 1]. Петрова А. отказала ему."
    )
    assert "zuzina" not in anonymize(nlp_names("Судья Анна Петрова. Истец: anna.zuzina@ya.ru"), keep=["Петрова"]).text
    assert "Петров" not in anonymize(nlp_names("Анна Петрова судит Ольгу Петрову."), keep=["Петрова"]).text


@pytest.mark.parametrize("pipes", [[], ["person_mentions"]])
def test_doc_without_chains_is_anonymized(nlp_names, pipes):
    nlp = spacy.blank("ru")
    for pipe in pipes:
        nlp.add_pipe(pipe)
    assert anonymize(nlp(COURT_TEXT)).text == anonymize(nlp_names(COURT_TEXT)).text != COURT_TEXT


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Передайте Ольге Ярцевой.", "Передайте Анне Ким."),
        ("Это письмо Ярцевой, а не ОЛЬГИ.", "Это письмо Ким, а не АННЫ."),
        ("Идите к Ярцеву и спросите о Ярцевых.", "Идите к Киму и спросите о Кимах."),
        ("Позвоните Ярцеву и спросите о Ярцевых.", "Позвоните Киму и спросите о Кимах."),
        ("Ярцева О. знает об Ольге всё.", "Ким А. знает об Анне всё."),
        ("Её зовут не Ольга Бузова.", "Её зовут не Ольга Бузова."),
    ],
)
def test_surrogate_is_restored_in_new_text(nlp_names, small_pools, answer, expected):
    assert deanonymize(answer, anonymize(nlp_names("Пришла Анна Ким."), "fake").key) == expected


def test_ambiguous_surrogate_is_resolved_by_context(nlp_names, small_pools):
    key = anonymize(nlp_names("Пришли Пётр Толстой и Анна Толстая."), "fake").key
    assert deanonymize("Ярцева пришла. Она нашла отца Ярцева.", key) == "Толстая пришла. Она нашла отца Толстого."


def test_labels_are_restored_in_new_text(nlp_names):
    key = anonymize(nlp_names(COURT_TEXT)).key
    answer = "[ЛИЦО 2] права. Напишите [Лицу 2] об этом и поговорите с ЛИЦО 1, но не с [ЛИЦО 12]."
    with pytest.warns(UserWarning, match="ЛИЦО 12"):
        restored = deanonymize(answer, key)
    assert restored == (
        "Анна Белова права. Напишите Анне Беловой об этом и поговорите с Иваном Петровичем Ивановым, но не с [ЛИЦО 12]."
    )
    key = anonymize(nlp_names(COURT_TEXT), "initials").key
    assert deanonymize("Права Б.А. Её ждёт Сомов Б.А.", key) == "Права Анна Белова. Её ждёт Сомов Б.А."


@pytest.mark.parametrize("style", STYLES)
def test_shared_key_is_consistent_across_texts(nlp_names, style):
    texts = ["Иванов И.П. знает Анну Белову.", "Олег Иванов знает Анну Белову.", "Иванов И.П. знает Анну Белову!"]
    results = [anonymize(nlp_names(texts[0]), style, seed=0)]
    first_key = copy.deepcopy(results[0].key)
    for text in texts[1:]:
        results.append(anonymize(nlp_names(text), key=json.loads(json.dumps(results[-1].key)), seed=0))
    first, second, third = ([replacement.text.rstrip(".") for replacement in result.replacements] for result in results)
    assert first == third and first[1] == second[1] and first[0] != second[0]
    assert [deanonymize(result.text, results[-1].key) for result in results] == texts
    anonymize(nlp_names(texts[1]), key=results[0].key)
    assert results[0].key == first_key


def test_key_surnames_are_masked_in_later_text(nlp_names):
    key = anonymize(nlp_names("Пришёл Олег Чайник.")).key
    assert anonymize(nlp_names("Чайник стоял у окна, логин chainik77."), key=key, entities=["PERSON"]).text == (
        "[ЛИЦО 1] стоял у окна, логин [ЛИЦО 1]."
    )


def test_surrogate_changes_on_collision_with_real_name(nlp_names, small_pools):
    key = anonymize(nlp_names("Пришёл Кравцов."), "fake").key
    assert "Ярцев" not in anonymize(nlp_names("Кравцов встретил Ярцева."), key=key).text


@pytest.mark.parametrize(
    ("key", "message"),
    [({}, "not a key"), (None, "not a key"), ({"format": 1}, "damaged"), ({"format": 99}, "upgrade")],
)
def test_invalid_key_or_style_raises(nlp_names, key, message):
    with pytest.raises(ValueError, match=message):
        deanonymize("[ЛИЦО 1]", key)
    with pytest.raises(ValueError, match="Unknown style"):
        anonymize(nlp_names(COURT_TEXT), "stars")


FRAGMENTS = (
    "Иванов|Иванову|ИВАНОВА|Ивановых|ивановский|Иван|Ване|Маша|Машина|сумка|Петровна|И.|И.И.|Дж.|де|Голль|"
    "Ким Чен Ын|II|Буш-младший|Ivanov|ivan@mail.ru|@ivan|"
    "[ЛИЦО 1]|И.И.2|об|с|и|сказал|по прозвищу|«|»|(|)|.|,|-|_|\n|\r\n|\t|;|😀|习|İ|ß"
)
FRAGMENT_LISTS = st.lists(
    st.tuples(st.sampled_from(FRAGMENTS.split("|")) | st.text(max_size=2), st.sampled_from(["", " ", " "])), max_size=25
)


@pytest.mark.parametrize("style", STYLES)
@given(FRAGMENT_LISTS)
def test_round_trip_is_exact(nlp_names, style, fragments):
    text = "".join(map("".join, fragments))
    result = anonymize(nlp_names(text), style, seed=0)
    assert deanonymize(result.text, json.loads(json.dumps(result.key))) == text
    rebuilt, position = "", 0
    for replacement in result.replacements:
        assert (
            position <= replacement.start_char
            and text[replacement.start_char : replacement.end_char] == replacement.original
        )
        rebuilt, position = rebuilt + text[position : replacement.start_char] + replacement.text, replacement.end_char
    assert rebuilt + text[position:] == result.text
    assert deanonymize("1 " + result.text, result.key).startswith("1 ")


def test_feminine_patronymic_derivation():
    fathers = "Пётр Андрей Юрий Дмитрий Георгий Игорь Павел Михаил Илья Леонтий".split()
    assert [derive_patronymic(father, "female") for father in fathers] == (
        "Петровна Андреевна Юрьевна Дмитриевна Георгиевна Игоревна Павловна Михайловна Ильинична Леонтьевна".split()
    )


@pytest.mark.parametrize(
    "spellings",
    ["Юрий Yuriy Iurii Jury Yuri", "Щукин Shchukin Schukin", "Алексей Alexey Aleksei", "Фёдоров Fyodorov Fedoroff"],
)
def test_transliteration_variants_share_key(spellings):
    assert len(set(map(get_transliteration_key, spellings.split()))) == 1


def test_evaluation_reports_expected_scores(nlp_names):
    gold = GoldDocument("a", "Анна Белова видит стол.", [GoldName(0, 11, PERSON), GoldName(18, 22, PERSON)])
    scores = evaluate_anonymization(nlp_names, [gold])
    assert (scores["words hidden"]["p"], scores["words hidden"]["r"]) == (1, 2 / 3)
    assert scores["texts restored"]["r"] == scores["same people (B3)"]["f"] == 1


@pytest.mark.parametrize("text", ["Ю Л.Т. подала иск.", "Суд выслушал Ю Л.Т. и свидетелей."])
def test_one_letter_surname_is_masked(nlp_names, text):
    assert "Ю" not in anonymize(nlp_names(text)).text


def test_model_number_is_not_masked(nlp_names):
    assert anonymize(nlp_names("Олег Сомов осмотрел обломки Ту-154М.")).text == "[ЛИЦО 1] осмотрел обломки Ту-154М."


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Премьер и мисс Грей поблагодарили врачей.", "а"),
        ("Вчера врачи осмотрели мисс Грей.", "у"),
        ("Преемником 83-летнего Акихито станет его сын.", "ая"),
    ],
)
def test_case_of_indeclinable_name_is_inferred_from_context(nlp_names, text, ending):
    (replacement,) = anonymize(nlp_names(text), "fake", seed=0).replacements
    assert replacement.text[-1] in ending
