import pytest

from spacy_ru_personcoref.syntax.pronoun_case import PronounUsage, analyze_pronoun, is_non_possessive
from spacy_ru_personcoref.text.lexemes import ACC, DAT, GEN, INS, LOC, NOM
from spacy_ru_personcoref.text.tokenizer import tokenize_text


@pytest.mark.parametrize(
    ("text", "pronoun", "case"),
    [
        ("Вчера он ушёл.", "он", NOM),
        ("Мы видели его.", "его", ACC),
        ("Совет назначил её директором.", "её", ACC),
        ("Мы ждали её час.", "её", ACC),
        ("Суд лишил его звания.", "его", ACC),
        ("Дома его не было.", "его", GEN),
        ("Брат старше её.", "её", GEN),
        ("Мы были у него.", "него", GEN),
        ("Мы помогли ей.", "ей", DAT),
        ("Мы пошли к ней.", "ней", DAT),
        ("Это подаренная ей книга.", "ей", DAT),
        ("Это написанная ей книга.", "ей", INS),
        ("Мы гордимся им.", "им", INS),
        ("Мы спорили с ним.", "ним", INS),
        ("Мы говорили о ней.", "ней", LOC),
    ],
)
def test_personal_pronoun_case(text, pronoun, case):
    tokens = tokenize_text(text)
    index = tokens.forms.index(pronoun)
    assert analyze_pronoun(tokens, index) == PronounUsage(case)
    assert is_non_possessive(tokens, index)


@pytest.mark.parametrize(
    ("text", "pronoun", "possessed_phrase"),
    [
        ("Мы узнали её голос.", "её", "голос"),
        ("Так сказал его адвокат.", "его", "адвокат"),
        ("Мы вошли в его новый дом.", "его", "новый дом"),
        ("Вышел его сборник стихов.", "его", "сборник стихов"),
    ],
)
def test_possessive_pronoun_spans_noun_phrase(text, pronoun, possessed_phrase):
    tokens = tokenize_text(text)
    index = tokens.forms.index(pronoun)
    usage = analyze_pronoun(tokens, index)
    assert (usage.case, tokens.join_forms(index + 1, usage.possessed_end)) == (GEN, possessed_phrase)
    assert not is_non_possessive(tokens, index)


@pytest.mark.parametrize(
    ("text", "pronoun"),
    [("Зуев, он же Рыжий", "он"), ("Это касается её самой.", "её"), ("Мы пошли к ним.", "ним"), ("Помоги им.", "им")],
)
def test_irreplaceable_pronoun_has_no_usage(text, pronoun):
    tokens = tokenize_text(text)
    assert analyze_pronoun(tokens, tokens.forms.index(pronoun)) is None
