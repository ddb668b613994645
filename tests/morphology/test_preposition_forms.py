import pytest

from spacy_ru_personcoref.morphology.preposition_forms import select_preposition_form


@pytest.mark.parametrize(
    ("word", "next_word", "expected"),
    [
        ("о", "Иванове", "об"),
        ("об", "Петрове", "о"),
        ("обо", "Анне", "об"),
        ("о", "Елене", "о"),
        ("с", "Львом", "со"),
        ("с", "Степаном", "со"),
        ("со", "Сергеем", "с"),
        ("с", "С. Зуевым", "с"),
        ("в", "Владимире", "во"),
        ("во", "Викторе", "в"),
        ("к", "Льву", "ко"),
        ("ко", "Анне", "к"),
        ("О", "Анне", "Об"),
        ("О", "АННЕ", "ОБ"),
        ("для", "Анны", "для"),
    ],
)
def test_preposition_form_matches_next_word(word, next_word, expected):
    assert select_preposition_form(word, next_word) == expected
