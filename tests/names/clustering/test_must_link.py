"""Rules that link names with no word in common."""

import pytest

from spacy_ru_personcoref.speech import sources

QUESTIONS = ("— Матвей Ильич, вы едете?", "— А когда, Матвей Ильич?")


def get_chain_names(doc):
    return sorted(chain.name for chain in doc._.coref_chains)


def make_dialogue(answer, questions=QUESTIONS):
    return "\n".join(f"{question}\n{answer}" for question in questions)


@pytest.mark.parametrize(
    "text",
    [
        "Доктор Зорин, Матвей Ильич, жил в Твери.",
        "Вошёл Зорин (Матвей Ильич).",
        "Директору Зорину М. И.\nУважаемый Матвей Ильич! Прошу отпуск.",
    ],
    ids=["apposition", "brackets", "initials"],
)
def test_complementary_names_are_linked(nlp_names, text):
    assert get_chain_names(nlp_names(text)) == ["Матвей Ильич Зорин"]


@pytest.mark.parametrize(
    "answer",
    [
        "— Завтра, — ответил Зорин.",
        "— Завтра, — ответил после долгого и тяжёлого молчания Зорин.",
        "Зорин ответил:\n— Завтра.",
    ],
    ids=["short_clause", "long_clause", "preposed_clause"],
)
def test_vocative_is_linked_to_adjacent_speaker(nlp_names, answer):
    assert get_chain_names(nlp_names(make_dialogue(answer))) == ["Матвей Ильич Зорин"]


@pytest.mark.parametrize(
    "questions",
    [QUESTIONS[:1], ("— Когда приедет Матвей Ильич?", "— А что привезёт Матвей Ильич?")],
    ids=["single_reply", "clause_final_subject"],
)
def test_insufficient_vocative_evidence_is_not_linked(nlp_names, questions):
    doc = nlp_names(make_dialogue("— Не знаю, — ответил Зорин.", questions))
    assert get_chain_names(doc) == ["Зорин", "Матвей Ильич"]


def test_only_turns_around_linkable_vocative_are_parsed(nlp_names, monkeypatch):
    parsed_turns, annotate_source = [], sources.annotate_source

    def record_turn(tokens, utterance, names):
        parsed_turns.append(utterance.turn)
        annotate_source(tokens, utterance, names)

    monkeypatch.setattr(sources, "annotate_source", record_turn)
    nlp_names(make_dialogue("— Завтра, — ответил Зорин.") + "\n— Идёт дождь, — сказал Зорин." * 20)
    assert len(parsed_turns) == 4
