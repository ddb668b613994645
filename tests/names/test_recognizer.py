"""End-to-end tests of name detection, parsing and clustering."""

import pytest
import spacy
from annotated_cases import get_name_spans_by_person, parse_name_case, read_case_parameters, read_cases
from pipelines import make_pipeline, make_pipeline_with_shared_tokenizer

from spacy_ru_personcoref.evaluation.ablation import RULE_SETS
from spacy_ru_personcoref.text.morph_analyzer import analyze_with_pymorphy, look_up_word


@pytest.mark.parametrize("case", read_case_parameters("names.txt"))
def test_names_are_detected_normalized_and_clustered(nlp_names, case):
    text, expected = parse_name_case(case)
    assert get_name_spans_by_person(nlp_names(text)) == expected


def test_pronoun_resolution_preserves_name_chains(nlp_names, nlp):
    chain_count = 0
    for case in read_cases("names.txt"):
        text, _ = parse_name_case(case)
        expected = list(get_name_spans_by_person(nlp_names(text)).values())
        assert list(get_name_spans_by_person(nlp(text)).values()) == expected
        chain_count += len(expected)
    assert chain_count > 0


def test_bodrova_paper_example(nlp_names):
    doc = nlp_names(
        "В США содержатся в заключении без обвинений два журналиста: фотограф Ассошиэйтед Пресс Билал Хассеин "
        "(Bilal Hussein), и оператор Аль-Джазиры Сами аль-Хадж (Sami al-Haj), которые находятся в тюрьме."
    )
    assert [(chain.firstname, chain.lastname, chain[0].descriptor, len(chain)) for chain in doc._.coref_chains] == [
        ("Билал", "Хассеин", "фотограф Ассошиэйтед Пресс", 2),
        ("Сами", "аль-Хадж", "оператор Аль-Джазиры", 2),
    ]


@pytest.mark.parametrize(
    ("text", "honorific", "descriptor", "phrase"),
    [
        ("Министр Анна Белова открыла школу.", None, "министр", "Министр Анна Белова"),
        ("Письмо отдали госпоже Орловой.", "госпожа", None, "госпоже Орловой"),
        ("Мы ждали графиню де Монсоро.", "графиня", None, "графиню де Монсоро"),
        ("Мы говорили с главным врачом больницы Игорем Ветровым.", None, "главный врач больницы", None),
        ("Это слова заместителя министра финансов Олега Тарасова.", None, "заместитель министра финансов", None),
        ("Заявку подала Ирина Сомова, бухгалтер из Твери.", None, "бухгалтер из Твери", "Ирина Сомова"),
        ("Нас встретила жена Ивана Петрова.", None, None, "Ивана Петрова"),
        ("Его поздравил капитан «Динамо» Егор Ширяев.", None, "капитан «Динамо»", None),
    ],
)
def test_honorific_and_descriptor_are_extracted(nlp_names, text, honorific, descriptor, phrase):
    (mention,) = nlp_names(text)._.person_mentions
    assert (mention.address, mention.descriptor) == (honorific, descriptor)
    assert phrase is None or mention.phrase.text == phrase


@pytest.mark.parametrize(
    ("text", "nickname", "mention_count"),
    [
        ("Задержан Сергей Гусев по прозвищу Кабан. Полиция искала Кабана год.", "Кабан", 3),
        ("В фильме снялся Дуэйн «Скала» Джонсон.", "Скала", 1),
        ("Олег Панов, известный под псевдонимом «Старый Лис», выпустил книгу.", "Старый Лис", 2),
    ],
)
def test_nickname_is_extracted(nlp_names, text, nickname, mention_count):
    (chain,) = nlp_names(text)._.coref_chains
    assert (chain.nickname, len(chain)) == (nickname, mention_count)


def test_animal_name_is_not_nickname(nlp_names):
    assert not nlp_names("Во дворе жила собака по кличке Жучка.")._.person_mentions


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Стихи А.С.Пушкина знают все.", "А. С. Пушкин"),
        ("Визит Си Цзиньпина завершился.", "Си Цзиньпин"),
        ("Вчера приехал Степан Орлов-мл. с женой.", "Степан Орлов-младший"),
        ("Указы Екатерины II отменили.", "Екатерина II"),
        ("Мы слушали Джорджа Буша-младшего.", "Джордж Буш-младший"),
    ],
)
def test_chain_name_is_formatted(nlp_names, text, name):
    assert [chain.name for chain in nlp_names(text)._.coref_chains] == [name]


def test_aliases_merge_names_under_first_alias():
    text = "Ленин выступил на съезде. Ленина слушали долго. Владимир Ульянов говорил два часа."
    (chain,) = make_pipeline(scope="names", aliases=[["Владимир Ульянов", "Ленин"]])(text)._.coref_chains
    assert (chain.name, len(chain)) == ("Владимир Ульянов", 3)


def test_bodrova_merges_names_that_default_separates(nlp_names):
    nlp_bodrova = make_pipeline(scope="names", resolver="bodrova")
    for text in ("Иван Петров спорил с Иваном Ветровым.", "Иван Петрович Лосев и Иван Иванович Лосев приехали."):
        assert (len(nlp_bodrova(text)._.coref_chains), len(nlp_names(text)._.coref_chains)) == (1, 2)


def test_bodrova_separates_conflicting_names():
    doc = make_pipeline(scope="names", resolver="bodrova")(
        "Билл Клинтон и Хиллари Клинтон приехали. Клинтон заявил об этом."
    )
    assert [[mention.text for mention in chain] for chain in doc._.coref_chains] == [
        ["Билл Клинтон", "Клинтон"],
        ["Хиллари Клинтон"],
    ]


def test_ambiguous_surname_links_to_nearest_referent(nlp_names):
    filler = "Шли дни, и в доме всё оставалось по-прежнему. " * 20
    doc = nlp_names(f"Николай Ростов уехал в полк. Ростов скучал. {filler}Илья Ростов дал обед. Ростов был весел.")
    assert [(chain.firstname, len(chain)) for chain in doc._.coref_chains] == [("Николай", 2), ("Илья", 2)]


def test_adjacent_first_names_are_not_merged(nlp_names):
    doc = nlp_names(
        "Наташа пела. Борис молчал. Наташа устала. Борис встал. Наташа села. Борис сел. Тогда сказала Борису Наташа."
    )
    assert [(chain.name, len(chain)) for chain in doc._.coref_chains] == [("Наташа", 4), ("Борис", 4)]


def test_regnal_name_conflicts_with_surname(nlp_names):
    doc = nlp_names("Историк Пётр Иванов написал книгу о Петре I.")
    assert [chain.name for chain in doc._.coref_chains] == ["Пётр Иванов", "Пётр I"]


def test_chapter_numbers_are_not_names(nlp_names):
    doc = nlp_names("XIV\nПьер проснулся поздно.\nXV\nПьер уехал.")
    assert [mention.text for mention in doc._.person_mentions] == ["Пьер", "Пьер"]


def test_male_genitive_is_not_linked_to_female_surname(nlp_names):
    doc = nlp_names("Марья Ивановна Долохова ждала сына. " + "Долохов молчал. " * 5 + "Денисов не любил Долохова.")
    assert [(chain.gender, len(chain)) for chain in doc._.coref_chains] == [("female", 1), ("male", 6), ("male", 1)]


def test_frequent_first_name_variants_are_separate_people(nlp_names):
    doc = nlp_names("Пьер вздохнул. " * 60 + "Петя засмеялся. " * 10)
    assert [chain.name for chain in doc._.coref_chains] == ["Пьер", "Петя"]


@pytest.mark.parametrize("resolver", ["default", "names", "bodrova", "ml_updated"])
@pytest.mark.parametrize(
    ("aliases", "text", "expected"),
    [
        (["Иван Зорин", "Зорин"], "Зорин выступил.", [("Иван Зорин", "male", 1)]),
        (["Иван Зорин", "Зорин"], "Выступил Пётр Зорин.", [("Пётр Зорин", "male", 1)]),
        (["Владимир Ульянов", "Ленин"], "Ульянов приехал. Все ждали Ленина.", [("Владимир Ульянов", "male", 2)]),
        (
            ["Екатерина Ивановна", "Зайчик"],
            "Екатерина Ивановна села за рояль. Гости подошли к Зайчику. Зайчик играл.",
            [("Екатерина Ивановна", "female", 3)],
        ),
    ],
)
def test_aliases_apply_with_every_resolver(resolver, aliases, text, expected):
    chains = make_pipeline_with_shared_tokenizer(resolver=resolver, aliases=[aliases])(text)._.coref_chains
    assert [(chain.name, chain.gender, len(chain)) for chain in chains] == expected


@pytest.mark.parametrize(
    ("text", "case"),
    [
        ("Пришла Анна Белова.", "nom"),
        ("Это книга Анны Беловой.", "gen"),
        ("Мы пошли к Анне Беловой.", "dat"),
        ("Суд допросил Олега Сомова.", "acc"),
        ("Мы спорили с Олегом Сомовым.", "ins"),
        ("Все говорят об Анне Беловой.", "loc"),
    ],
)
def test_grammatical_case_is_predicted(nlp_names, text, case):
    assert [mention.case for mention in nlp_names(text)._.person_mentions] == [case]


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("Мы говорили с главным врачом больницы Игорем Ветровым.", ["главный врач больницы"]),
        ("Выступил известный писатель и журналист Олег Сомов.", ["писатель", "журналист"]),
        ("Ирина Сомова работает бухгалтером.", ["бухгалтер"]),
        ("Приехала её сестра Ирина Сомова.", []),
        ("Слово взял г-н Ширяев.", []),
        ("Победил 25-летний россиянин Егор Ширяев.", []),
    ],
)
def test_positions_are_nominative_job_titles(nlp_names, text, positions):
    (chain,) = nlp_names(text)._.coref_chains
    assert chain.positions == positions


def test_coordinated_noun_is_not_descriptor(nlp_names):
    (chain,) = nlp_names("Там стояли Пьер Безухов, офицер и солдаты.")._.coref_chains
    assert chain.descriptors == []


@pytest.mark.parametrize(
    ("nominative", "case", "expected"),
    [
        ("Павел Орлов", "gen", "Павла Орлова"),
        ("Лев Кузнецов", "dat", "Льву Кузнецову"),
        ("Санёк Белов", "gen", "Санька Белова"),
        ("Пётр Ильич Сомов", "ins", "Петром Ильичом Сомовым"),
        ("Илья Фомич Сомов", "ins", "Ильёй Фомичом Сомовым"),
    ],
)
def test_fleeting_vowels_and_stressed_endings(nlp_names, nominative, case, expected):
    (chain,) = nlp_names(f"Пришёл {nominative}.")._.coref_chains
    assert chain.inflect(case).replace("ё", "е") == expected.replace("ё", "е")


def test_rare_variant_does_not_rename_frequent_person(nlp_names):
    doc = nlp_names("Пьер задумался. " * 200 + "Вошёл Пётр Николаевич. " * 3)
    assert max(doc._.coref_chains, key=len).name == "Пьер"


def test_noble_title_separates_namesakes(nlp_names):
    doc = nlp_names("Николай Ростов служил в полку. " * 6 + "Князь Николай Андреич жил в деревне.")
    assert [chain.name for chain in doc._.coref_chains] == ["Николай Ростов", "Николай Андреич"]


def test_patterns_detect_names_without_model():
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config={"use_model": False})
    doc = nlp("Министр Анна Сергеевна Белова приехала в Тулу. С Беловой встретился Котов П.И. Город ждал её.")
    assert [mention.text for mention in doc._.person_mentions] == ["Анна Сергеевна Белова", "Беловой", "Котов П.И."]


def test_disabled_rule_is_restored():
    nlp = spacy.blank("ru")
    nlp.add_pipe("person_mentions", config={"use_model": False})
    text = "На проспекте Юрия Гагарина перекрыли движение."
    with RULE_SETS["corrections"].disable_rule("reject_toponym"):
        assert nlp(text)._.person_mentions
    assert not nlp(text)._.person_mentions


def test_adjacent_surnames_are_not_merged(nlp_names):
    doc = nlp_names(
        "Гельмут Краузе принял Жака Леруа. " + "Краузе молчал. Леруа ждал. " * 3 + "Об этом сказал Краузе Леруа."
    )
    assert [(chain.name, len(chain)) for chain in doc._.coref_chains] == [("Гельмут Краузе", 5), ("Жак Леруа", 5)]


@pytest.mark.parametrize("outlier", ["Анна Петровна Зубов", "Анна Петровна Любаша", "Г. Анна Петровна"])
def test_outlier_word_does_not_rename_frequent_person(nlp_names, outlier):
    text = "Анна Петровна вошла и села. " * 60 + f"Тут пришла {outlier}."
    assert max(nlp_names(text)._.coref_chains, key=len).name == "Анна Петровна"


def test_surname_merges_with_given_names_unless_they_cooccur(nlp_names):
    separate_sentences = "Валентина Михайловна села у окна. Гость молчал. Потом Сычёва встала и вышла.\n"
    assert [chain.name for chain in nlp_names(separate_sentences * 12)._.coref_chains] == [
        "Валентина Михайловна Сычёва"
    ]
    same_sentence = "Валентина Михайловна села у окна. Сычёва встала, и Валентина Михайловна вышла.\n"
    assert len(nlp_names(same_sentence * 12)._.coref_chains) == 2


def test_sentence_initial_only_common_word_is_not_name(nlp_names):
    text = "Нежданов долго шёл по улице и думал о своём. " * 200 + "Голова Нежданова болела."
    assert [chain.name for chain in nlp_names(text)._.coref_chains] == ["Нежданов"]


def test_precomputed_analyses_match_dictionary():
    for norm in ("стали", "министра", "петрова", "елка", "мочь", "трампа", "в"):
        assert look_up_word(norm) == analyze_with_pymorphy(norm)


def test_male_surname_is_not_merged_with_adjacent_female_name(nlp_names):
    text = "Бегушев молчал. Домна Осиповна ждала. " * 10 + "— Вы больны? — спросил Бегушев Домну Осиповну."
    assert [chain.name for chain in nlp_names(text)._.coref_chains] == ["Бегушев", "Домна Осиповна"]


def test_cooccurring_names_are_not_parsed_as_full_name(nlp_names):
    text = "Пьер смотрел на Лекруа. Лекруа молчал, а Пьер ждал. " * 4 + "Для Пьера Лекруа был судьёй."
    assert [chain.name for chain in nlp_names(text)._.coref_chains] == ["Пьер", "Лекруа"]


@pytest.mark.parametrize("ending", ["и т.д.", "и т. п."])
def test_et_cetera_abbreviation_ends_sentence(nlp_names, ending):
    assert not nlp_names(f"Нужна маркировка товаров, услуг {ending} Но прежде всего нужны правила.")._.person_mentions


def test_nickname_trigger_can_start_sentence(nlp_names):
    assert [mention.nickname for mention in nlp_names("Кличка Сундук прилипла к нему в школе.")._.person_mentions] == [
        "Сундук"
    ]
