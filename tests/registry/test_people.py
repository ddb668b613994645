"""Cross-document coreference through `People`."""

import json
import subprocess
import sys

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ru_personcoref import People
from spacy_ru_personcoref.errors import PersonCorefError

BELOVA = {"id": "17", "name": "Анна Белова", "aliases": []}


@pytest.fixture(scope="module")
def nlp_names():
    """Force the detection of «Сомов», which is also a common noun: these tests do not cover detection."""
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config={"known_names": ["Сомов"]})
    nlp.add_pipe("person_coref", config={"scope": "names"})
    return nlp


def build_people(nlp, texts, **options):
    people = People(**options)
    for index, text in enumerate(texts):
        people.add(nlp(text), source=str(index))
    return people


def format_clusters(people, substring=""):
    """Return the sources of each person who has `substring` in a spelling, such as "01 2"."""
    selected = [person for person in people if any(substring in spelling for spelling in person.spellings)]
    return " ".join(sorted("".join(person.sources) for person in selected))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Пётр Семёнов", "Петр Семенов"),
        ("Анна Белова", "А. Белова"),
        ("Анна Сергеевна Белова", "А. С. Белова"),
        ("Сергей Петрович Иванов", "Сергей Иванов"),
        ("Иванов Сергей Петрович", "Сергей Иванов"),
        ("Дмитрий Кузнецов", "Дима Кузнецов"),
        ("Дэвид Лидингтон", "Дэвид Ледингтон"),
        ("Владимир Жириновский", "Владимир Жирновский"),
        ("Хиллари Клинтон", "Хилари Клинтон"),
        ("Ричард Гренелл", "Ричард Греннел"),
        ("Дональд Трамп", "Donald Trump"),
        ("Анна Белова", "Anna Belova"),
        ("Ангела Меркель", "Меркель"),
        ("Реджеп Тайип Эрдоган", "Реджеп Эрдоган"),
    ],
)
def test_name_variants_are_merged(nlp_names, left, right):
    texts = [f"Завтра выступит {name}." for name in (left, right)]
    assert (
        format_clusters(build_people(nlp_names, texts)) == format_clusters(build_people(nlp_names, texts[::-1])) == "01"
    )


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Сергей Петрович Иванов", "Сергей Олегович Иванов"),
        ("Сергей Иванов", "Андрей Иванов"),
        ("Иван Петров", "Иван Ветров"),
        ("Иван Петров", "Иван Петраков"),
        ("Олег Мороз", "Олег Морозов"),
        ("Марина Орлова", "Карина Орлова"),
        ("Мария Ким", "Марина Ким"),
        ("Александр Иванов", "Александра Иванова"),
        ("Анна Белова", "Б. Белова"),
        ("Инна Белова", "Anna Belova"),
        ("Ким Чен Ын", "Ким Чен Ир"),
        ("Джордж Буш-старший", "Джордж Буш-младший"),
        ("Николай I", "Николай II"),
        ("Владимир Путин", "Владимир"),
        ("Анна", "Анна"),
        ("губернатор Сергей Иванов", "хоккеист Сергей Иванов"),
        ("врач Олег Сомов", "адвокат Олег Сомов"),
        ("мэр Твери Олег Сомов", "мэр Омска Олег Сомов"),
        ("губернатор Сергей Иванов", "хоккеист Иванов"),
    ],
)
def test_different_people_are_not_merged(nlp_names, left, right):
    assert format_clusters(build_people(nlp_names, [f"Завтра выступит {name}." for name in (left, right)])) == "0 1"


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        ("01", ["Министр Олег Сомов ушёл.", "Глава МИД Олег Сомов ушёл."]),
        ("01", ["Бизнесмен Олег Сомов ушёл.", "Депутат Олег Сомов ушёл."]),
        ("01", ["Боксёр Олег Сомов обнял Аркадия Зорина.", "Мэр Олег Сомов принял Аркадия Зорина."]),
        ("0 1", ["Саша Сомова пришла. Саша Сомова села.", "Саша Сомов пришёл."]),
        ("02 1", ["Губернатор Пётр Сомов ушёл.", "Тренер Олег Сомов ушёл.", "Губернатор Сомов вернулся."]),
        ("0 12", ["Министр связи Пётр Сомов ушёл.", "Министр труда Олег Сомов ушёл.", "Министр труда Сомов сел."]),
        ("0 12", ["Президент Чехии Пётр Сомов ушёл.", "Президент Перу Олег Сомов ушёл.", "Президент Перу Сомов сел."]),
        ("0 12", ["Пётр Сомов ушёл.", "Анна Сомова ушла.", "Выступила госпожа Сомова."]),
        ("0 12", ["Пётр Сомов принял Льва Котова.", "Олег Сомов принял Аркадия Зорина.", "Зорин звонил Сомову."]),
        ("0 12", ["Пётр Сомов принял Льва Котова.", "Олег Сомов принял Аркадия Зорина.", "Сомов позвонил Зорину."]),
        ("0 1 2", ["Пётр Сомов ушёл.", "Олег Сомов ушёл.", "Вчера господин Сомов вернулся."]),
        ("0 1 23", ["Олег Ильич Сомов ушёл.", "Олег Львович Сомов ушёл.", "Олег Сомов ушёл.", "Олег Сомов сел."]),
        ("0 12", ["Врач Олег Ильич Сомов ушёл.", "Судья Олег Львович Сомов ушёл.", "Судья Олег Сомов ушёл."]),
        ("02 13", ["Мэр Олег Сомов ушёл.", "Вратарь Олег Сомов ушёл.", "Мэр Сомов сел.", "Хоккеист Олег Сомов сел."]),
    ],
)
def test_position_gender_and_cooccurrence_disambiguate(nlp_names, expected, texts):
    assert format_clusters(build_people(nlp_names, texts), "Сомов") == expected


def test_uncertain_position_is_listed_but_does_not_split_person(nlp_names):
    people = People()
    for text, confidence in (("Мэр Олег Сомов ушёл.", 0.9), ("Вратарь Олег Сомов ушёл.", 0.5)):
        result = nlp_names(text)._.coref_chains.to_dict()
        result["chains"][0]["relations"][0]["confidence"] = confidence
        people.add(result, source=text)
    assert [sorted(person.positions) for person in people] == [["вратарь", "мэр"]]


def test_single_text_yields_one_person_per_chain(nlp_names):
    doc = nlp_names("Янез Янша ждал. Пришли Иван Сокол и Иван Соколов, потом Хайко Маас и Гайко Маас.")
    assert len(doc._.coref_chains) > 1
    assert sorted(person.name for person in build_people(nlp_names, [doc.text])) == sorted(
        chain.name for chain in doc._.coref_chains
    )


def make_result(*people):
    """Return a `to_dict()` with one chain for each (mention text, first name, surname, gender)."""
    chains = []
    for index, (surface_form, first, last, gender) in enumerate(people):
        parts = {"firstname": first, "lastname": last, "gender": gender}
        mention = {
            "text": surface_form,
            "start_char": 50 * index,
            "end_char": 50 * index + len(surface_form),
            "kind": "name",
        }
        chains.append({"name": " ".join(filter(None, (first, last))), **parts, "mentions": [mention | parts]})
    return {"format": 1, "chains": chains}


def test_misparsed_case_form_is_merged():
    cooccurring = ("Борут Пахор", "Борут", "Пахор", "male")
    people = People()
    people.add(make_result(("Янез Янша", "Янез", "Янша", "male"), cooccurring), "0")
    people.add(make_result(("Янез Янша", "Янез", "Янша", "male")), "1")
    people.add(make_result(("Янеза Янши", "Янез", "Янши", "male"), cooccurring), "2")
    assert (format_clusters(people, "Янш"), next(iter(people)).name) == ("012", "Янез Янша")


@pytest.mark.parametrize(("surface_form", "expected"), [("Зорина", "01234"), ("Зориной", "0123 4")])
def test_genitive_parsed_as_feminine_is_merged_only_if_ambiguous(surface_form, expected):
    cooccurring = ("Борут Пахор", "Борут", "Пахор", "male"), ("Лев Котов", "Лев", "Котов", "male")
    people = People()
    for source in "0123":
        people.add(make_result(("Аркадий Зорин", "Аркадий", "Зорин", "male"), *cooccurring), source)
    people.add(make_result((surface_form, None, "Зорина", "female"), *cooccurring), "4")
    assert format_clusters(people, "Зорин") == expected


def test_namesakes_in_one_text_do_not_split_other_texts():
    somov = ("Олег Сомов", "Олег", "Сомов", "male")
    people = People()
    for source, text_people in zip("0123", [(somov, somov), (somov,), (somov,), (somov,)], strict=True):
        people.add(make_result(*text_people), source)
    assert format_clusters(people) == "0 0123"


def test_watch_list_name_without_gender_matches_either_gender():
    people = People(known=[{"name": "Мишель Обама"}])
    for source, gender in enumerate(["male", "female", "female"]):
        people.add(make_result(("Мишель Обама", "Мишель", "Обама", gender)), str(source))
    assert [(person.gender, person.sources) for person in people] == [("female", ["0", "1", "2"])]


def test_person_attributes(nlp):
    texts = ["Олег Сомов ушёл. Министр Анна Белова открыла школу. «Я довольна», — сказала она.", "Ждали А. Белову."]
    first, second = people = build_people(nlp, texts)
    assert (first.name, first.gender, first.positions, first.sources) == (
        "Анна Белова",
        "female",
        ["министр"],
        ["0", "1"],
    )
    assert first.spellings == ["Анна Белова", "А. Белова"]
    assert [texts[int(mention.source)][mention.start_char : mention.end_char] for mention in first.mentions] == [
        mention.text for mention in first.mentions
    ]
    assert {"Анна Белова", "она", "А. Белову"} <= {mention.text for mention in first.mentions}
    assert [quote.text for quote in first.quotes] == ["Я довольна"]
    assert (second.name, len(people), people.get(second.id)) == ("Олег Сомов", 2, second)
    assert json.loads(json.dumps(first.to_dict()))["mentions"][0]["source"] == "0"


def test_doc_dict_spark_cell_and_format_1_give_equal_people(nlp_names):
    doc = nlp_names("Елизавета II приняла Си Цзиньпина и Джорджа Буша-младшего.")
    result = json.loads(json.dumps(doc._.coref_chains.to_dict()))
    spark_cell = [{field: value for field, value in chain.items() if value is not None} for chain in result["chains"]]
    format_1_chains = [
        {field: value for field, value in chain.items() if field not in ("positions", "quotes")} for chain in spark_cell
    ]
    outputs = []
    for representation in (doc, result, spark_cell, {"format": 1, "chains": format_1_chains}):
        people = People()
        people.add(representation, "a")
        outputs.append([person.to_dict() for person in people])
    assert len(outputs[0]) == 3
    assert all(output == outputs[0] for output in outputs)
    assert sorted(person["name"] for person in outputs[0]) == sorted(chain.name for chain in doc._.coref_chains)


@pytest.mark.parametrize(
    ("invalid_result", "message"),
    [
        ("Анна Белова", "Expected a Doc"),
        ({"format": 2, "chains": []}, "upgrade"),
        ({"chains": [{"name": "Анна"}]}, "damaged"),
        ({"chains": [7]}, "damaged"),
        (make_result(("Анна", "Анна", "Белова", "robot")), "gender"),
    ],
)
def test_invalid_result_is_rejected_and_keeps_stored_text(nlp_names, invalid_result, message):
    people = build_people(nlp_names, ["Олег Сомов ушёл."])
    with pytest.raises(PersonCorefError, match=message):
        people.add(invalid_result, source="0")
    assert [person.name for person in people] == ["Олег Сомов"]


NAMES = st.tuples(
    st.sampled_from(["Олег", "О", "Пётр", "Петя", None]), st.sampled_from(["Сомов", "Сомав", "Зорин", "Ли", "-"])
)


@settings(max_examples=30)
@given(st.lists(st.lists(NAMES, max_size=3), max_size=6), st.randoms(use_true_random=False))
def test_clustering_is_complete_and_order_independent(texts, rng):
    results = [
        (str(index), make_result(*[(last, first, last, "male") for first, last in text_people]))
        for index, text_people in enumerate(texts)
    ]
    outputs = []
    for order in (results, rng.sample(results, len(results))):
        with People() as people:
            for source, text_result in order:
                people.add(text_result, source)
            outputs.append([person.to_dict() for person in people])
    assert outputs[0] == outputs[1]
    assert sum(len(person["mentions"]) for person in outputs[0]) == sum(map(len, texts))


@pytest.mark.parametrize(
    "name",
    ["Анна Белова", "Белова Анна", "БЕЛОВА АННА СЕРГЕЕВНА", "Белова, Анна", "Белова А.С.", "Белова", "Anna Belova"],
)
def test_watch_list_entry_keeps_id_and_name(nlp_names, name):
    texts = ["Анна Белова ушла.", "Ждали Анну Сергеевну Белову.", "Олег Белов ушёл."]
    people = build_people(nlp_names, texts, known=[{"id": 17, "name": name}])
    assert [(person.id, person.name, person.sources) for person in people.known] == [("17", name, ["0", "1"])]


def test_watch_list_matches_reordered_foreign_name_and_keeps_unmentioned_entry(nlp_names):
    people = build_people(
        nlp_names, ["Хайко Маас ушёл.", "По словам Мааса, пора."], known=[BELOVA, {"name": "Маас Хайко"}]
    )
    assert [(person.id, person.sources) for person in people.known] == [("Маас Хайко", ["0", "1"]), ("17", [])]
    assert [person.id for person in people] == ["Маас Хайко"]


def test_watch_list_matches_surname_before_initial(nlp_names):
    assert build_people(nlp_names, ["Борис Джонсон ушёл."], known=[{"name": "Джонсон Б."}]).known[0].sources == ["0"]


def test_alias_merges_split_person(nlp_names):
    texts = ["Владимир Ульянов ушёл.", "Съезд слушал Ленина.", "Анна Орлова ушла.", "Ирина Орлова ушла."]
    known = [{"id": "1", "name": "Владимир Ульянов", "aliases": ["Ленин"]}, {"id": "2", "name": "Белова (Орлова) Анна"}]
    assert format_clusters(build_people(nlp_names, texts)) == "0 1 2 3"
    assert {person.id: person.sources for person in build_people(nlp_names, texts, known=known).known} == {
        "1": ["0", "1"],
        "2": ["2"],
    }


def test_entry_without_position_merges_conflicting_positions(nlp_names):
    texts = ["Боксёр Олег Сомов ушёл.", "Мэр Олег Сомов ушёл."]
    assert format_clusters(build_people(nlp_names, texts)) == "0 1"
    assert format_clusters(build_people(nlp_names, texts, known=[{"name": "Олег Сомов"}])) == "01"


@pytest.mark.parametrize(
    ("texts", "rows"),
    [
        (["Ричард Гренелл ушёл.", "Ричард Греннел ушёл."], [{"name": "Ричард Гренелл"}, {"name": "Ричард Греннел"}]),
        (
            ["Депутат Олег Сомов ушёл.", "Бизнесмен Олег Сомов ушёл."],
            [{"name": "Олег Сомов", "positions": ["депутат"]}, {"name": "Олег Сомов", "positions": ["бизнесмен"]}],
        ),
        (["Олег Сомов ушёл.", "Олег Сомов сел."], [{"name": "Олег Сомов"}, {"name": "Олег Сомов", "only_in": ["1"]}]),
    ],
)
def test_two_entries_split_merged_person(nlp_names, texts, rows):
    known = [row | {"id": entry_id} for entry_id, row in zip("ab", rows, strict=True)]
    assert format_clusters(build_people(nlp_names, texts)) == "01"
    assert {person.id: person.sources for person in build_people(nlp_names, texts, known=known)} == {
        "a": ["0"],
        "b": ["1"],
    }


def test_watch_list_position_excludes_namesake(nlp_names):
    people = build_people(
        nlp_names, ["Певица Анна Белова ушла.", "Анна Белова ушла."], known=[BELOVA | {"positions": "судья"}]
    )
    assert people.get("17").sources == ["1"]


@pytest.mark.parametrize(
    ("known", "message"),
    [
        ([BELOVA, {"id": "17", "name": "Олег Сомов"}], "Entry 2 .* already"),
        ([{"id": "1"}], "no name"),
        (["Анна Белова"], "dict"),
        ([BELOVA | {"aliases": [3]}], "list of strings"),
        ([BELOVA | {"gender": "да"}], "gender"),
    ],
)
def test_invalid_watch_list_is_rejected(known, message):
    with pytest.raises(PersonCorefError, match=message):
        People(known=known)


def test_registry_is_imported_lazily():
    code = "import sys, spacy_ru_personcoref; sys.exit('spacy_ru_personcoref.registry' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("Гриценко Володимир Андрійович", "Владимир Андреевич Гриценко", "01"),
        ("Ковальська Тетяна Сергіївна", "Татьяна Сергеевна Ковальская", "01"),
        ("Білоус Дмитро Ігорович", "Дмитрий Игоревич Белоус", "01"),
        ("Зінченко Євген Павлович", "Евгений Петрович Зинченко", "0 1"),
        ("KOTOV ivan sergeevich", "Иван Сергеевич Котов", "01"),
        ("Иван Сергеевич", "Иван Сергеевич Громов", "0 1"),
    ],
)
def test_identity_across_spellings_needs_surname(nlp_names, left, right, expected):
    texts = [f"Завтра выступит {name}." for name in (left, right)]
    assert format_clusters(build_people(nlp_names, texts)) == expected


def test_polite_name_is_linked_by_cooccurring_person(nlp_names):
    texts = [f"Завтра выступят {name} и Анна Белова." for name in ("Иван Сергеевич", "Иван Сергеевич Громов")]
    assert format_clusters(build_people(nlp_names, texts), "Иван") == "01"
