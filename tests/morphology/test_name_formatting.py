import pytest

from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.morphology.name_formatting import format_full_name, get_declension_gender, parse_case
from spacy_ru_personcoref.text.lexemes import DAT, GEN, INS, LOC, NOM
from spacy_ru_personcoref.types import FEMALE, MALE, Name


@pytest.mark.parametrize(
    ("name", "case", "expected"),
    [
        (Name("Лев", "Толстой", "Николаевич", gender=MALE), INS, "Львом Николаевичем Толстым"),
        (Name("Анна", "Шмидт", gender=FEMALE), DAT, "Анне Шмидт"),
        (Name("А", "Пушкин", "С", gender=MALE), GEN, "А. С. Пушкина"),
        (Name("Дж", "Буш", gender=MALE), NOM, "Дж. Буш"),
        (Name("Л", "Ю", "Т"), NOM, "Л. Т. Ю"),
        (Name("Пётр", gender=MALE, numeral="I"), DAT, "Петру I"),
        (Name("Джордж", "Буш", gender=MALE, numeral="младший"), GEN, "Джорджа Буша-младшего"),
        (Name("Цзиньпин", "Си", gender=MALE, surname_first=True), DAT, "Си Цзиньпину"),
        (Name("Иван", nickname="Грозный", gender=MALE), LOC, "Иване Грозном"),
        (Name("Иван", "Зуев", nickname="Рыжий", gender=MALE), NOM, "Иван Зуев"),
        (Name(), GEN, None),
    ],
)
def test_name_is_formatted_in_case(name, case, expected):
    assert format_full_name(name, case) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [(Name(lastname="Зуева"), FEMALE), (Name(lastname="Шмидт"), MALE), (Name("Никита", gender=MALE), MALE)],
)
def test_declension_gender_falls_back_to_ending(name, expected):
    assert get_declension_gender(name) == expected


@pytest.mark.parametrize("case_name", ["ablt", "ins", "Instrumental"])
def test_case_name_is_parsed(case_name):
    assert parse_case(case_name) == INS


def test_unknown_case_name_is_rejected():
    with pytest.raises(PersonCorefError, match="Unknown case 'vocative'"):
        parse_case("vocative")
