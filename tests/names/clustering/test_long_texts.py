"""Links that need the many mentions of a book: relatives, distribution, pet names and repeated patronymics."""

import pytest

FILLER = "Шли дни, и в доме всё оставалось по-прежнему. " * 40


def get_mention_counts(doc):
    return {chain.name: len(chain) for chain in doc._.coref_chains}


@pytest.mark.parametrize(
    ("introduction", "expected"),
    [
        ("Покойный Игнат Зорин оставил долги. ", {"Игнат Зорин": 1, "Зорин": 25}),
        ("Их сын, Игнат Зорин, вырос. ", {"Игнат Зорин": 26}),
        ("В город приехал Игнат Зорин. ", {"Игнат Зорин": 26}),
    ],
    ids=["senior_relative", "junior_main_character", "no_kinship"],
)
def test_frequent_surname_does_not_take_relative_first_name(nlp_names, introduction, expected):
    assert get_mention_counts(nlp_names(introduction + "Зорин задумался. " * 25)) == expected


def test_late_full_name_of_other_character_does_not_rename_surname(nlp_names):
    text = "Зорин долго ждал, но Игнат не ответил. " * 25 + FILLER * 25 + "На вывеске стояло имя Игната Зорина."
    assert get_mention_counts(nlp_names(text))["Зорин"] == 25


def test_polite_name_takes_surname_from_single_full_name(nlp_names):
    text = "В город приехал Игнат Зорин. " + FILLER + "Зорин сел. Зорин встал. Потом Матвей Ильич ушёл.\n" * 12
    assert get_mention_counts(nlp_names(text)) == {"Игнат Зорин": 1, "Матвей Ильич Зорин": 36}


def test_repeated_word_after_first_name_is_patronymic(nlp_names):
    (chain,) = nlp_names("Карл Карлович вздохнул. " * 5 + "Карл Карлыч сел. " * 5)._.coref_chains
    assert (chain.patronymic, chain.lastname, len(chain)) == ("Карлович", None, 10)


def test_pet_name_is_linked_to_person_who_answers(nlp_names):
    text = (
        "— Нина, ты едешь?\n— Завтра, — ответила Антонина Львовна.\nОна ушла.\n" * 5 + "Антонина Львовна ждала. " * 20
    )
    assert get_mention_counts(nlp_names(text)) == {"Антонина Львовна": 30}


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ("Павел сел. Павел молчал. Павел ждал. Павел встал. Тут вошёл Поль. ", {"Павел": 25}),
        ("Павел сел. Павел молчал. Павел ждал. Павел ушёл, и вошёл Поль. ", {"Павел": 20, "Поль": 5}),
    ],
    ids=["separate_sentences", "same_sentence"],
)
def test_foreign_form_is_linked_unless_it_shares_sentences(nlp_names, scene, expected):
    assert get_mention_counts(nlp_names(scene * 5)) == expected


def test_halves_of_double_surname_are_linked(nlp_names):
    text = "Борис Зорин-Ланской уехал. " + "Зорин-Ланской скучал. Зорин писал. " * 3 + "Князь Ланской вернулся."
    assert get_mention_counts(nlp_names(text)) == {"Борис Зорин-Ланской": 8}


def test_frequent_polite_name_joins_maiden_and_married_names(nlp_names):
    text = "Вера Львовна Зубова пела. " + "Вера Львовна ждала. " * 20 + "Пришла Вера Львовна Ремизова."
    assert list(get_mention_counts(nlp_names(text)).values()) == [22]
