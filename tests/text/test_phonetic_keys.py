import pytest

from spacy_ru_personcoref.text.phonetic_keys import get_consonant_key, get_phonetic_key, get_stem


def test_case_forms_share_stem():
    assert {get_stem(norm) for norm in ["зуев", "зуева", "зуеву", "зуевым", "зуевой"]} == {"зуев"}


def test_transcriptions_share_phonetic_key():
    assert get_phonetic_key("мэттьюс") == get_phonetic_key("метьюз") == "метюс"


@pytest.mark.parametrize(
    ("latin", "cyrillic", "expected"),
    [("johnson", "джонсон", "gnsn"), ("philipp", "филипп", "flp"), ("müller", "мюллер", "mlr")],
)
def test_scripts_share_consonant_key(latin, cyrillic, expected):
    assert get_consonant_key(latin) == get_consonant_key(cyrillic) == expected
