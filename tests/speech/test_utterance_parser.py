"""Explicit sources and addressees. With `scope="names"`, the quotes have no inferred speaker."""

import pytest


def describe_quote(doc):
    """Return the kind, the text, the speaker and the addressee of the only quote."""
    [quote] = doc._.person_quotes
    speaker, addressee = (None if chain is None else chain.name for chain in (quote.speaker, quote.addressee))
    return quote.kind, quote.text, speaker, addressee


@pytest.mark.parametrize(
    ("text", "expected_speaker", "expected_addressee"),
    [
        ("— Пора? — спросил Зорин у Анны.", "Зорин", "Анна"),
        ("— Пора, — послышался голос Анны.", "Анна", None),
        ("Зорин вспомнил слова Анны: «Я не вернусь».", "Анна", None),
        ("— Пора ехать, милая Анна, — сказал Зорин.", "Зорин", "Анна"),
        ("— Анна, которая ушла, не вернётся, — сказал Зорин.", "Зорин", None),
        ("— Нас ждёт Анна, — сказал Зорин.", "Зорин", None),
    ],
    ids=["addressee", "voice_noun", "speech_noun", "vocative", "relative_clause", "clause_final_subject"],
)
def test_direct_speech_participants(nlp_names, text, expected_speaker, expected_addressee):
    _, _, speaker, addressee = describe_quote(nlp_names(text))
    assert (speaker, addressee) == (expected_speaker, expected_addressee)


@pytest.mark.parametrize(
    "text",
    [
        "— Пора, — сказал Зорин Анне.",
        pytest.param(
            "— Пора, милая Анна, — сказал Зорин.",
            marks=pytest.mark.xfail(strict=True, reason="The vocative after «Пора» is missed."),
        ),
    ],
    ids=["adjacent_dative", "vocative_after_predicative"],
)
def test_addressee_in_ambiguous_context(nlp_names, text):
    _, _, speaker, addressee = describe_quote(nlp_names(text))
    assert (speaker, addressee) == ("Зорин", "Анна")


@pytest.mark.parametrize(
    "text",
    [
        "По словам Олега Зорина, завод скоро закроют.",
        "Олег Зорин заявил, что завод скоро закроют.",
        "Завод скоро закроют, считает Олег Зорин.",
        "Завод скоро закроют. Об этом заявил Олег Зорин.",
    ],
    ids=["according_to", "complement_clause", "parenthetical_clause", "anaphoric_attribution"],
)
def test_reported_speech(nlp_names, text):
    kind, content, speaker, _ = describe_quote(nlp_names(text))
    assert (kind, content.lower(), speaker) == ("reported", "завод скоро закроют", "Олег Зорин")


@pytest.mark.parametrize("predicate", ["не заявил", "заявил бы", "заявит"])
def test_nonfactual_speech_verb_gives_no_quote(nlp_names, predicate):
    assert list(nlp_names(f"Олег Зорин {predicate}, что завод скоро закроют.")._.person_quotes) == []
