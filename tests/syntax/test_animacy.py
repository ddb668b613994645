import pytest

from spacy_ru_personcoref.syntax.animacy import is_inanimate_pronoun
from spacy_ru_personcoref.text.tokenizer import tokenize_text


@pytest.mark.parametrize(
    ("text", "pronoun", "expected"),
    [
        ("Он оказался бракованным.", "Он", True),
        ("Он внезапно заглох.", "Он", True),
        ("Вчера его починили.", "его", True),
        ("Он оказался честным.", "Он", False),
        ("Вчера его пригласили.", "его", False),
        ("Мы починили его машину.", "его", False),
    ],
)
def test_predicate_marks_pronoun_as_inanimate(text, pronoun, expected):
    tokens = tokenize_text(text)
    assert is_inanimate_pronoun(tokens, tokens.forms.index(pronoun)) is expected
