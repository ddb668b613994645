"""Invariants that hold for any text."""

import json
import os
import subprocess
import sys
import unicodedata
from functools import cache
from itertools import pairwise

import pytest
from annotated_cases import format_chain_person, parse_case_markup, read_cases
from hypothesis import assume, example, given, seed
from hypothesis import strategies as st
from pipelines import make_pipeline_with_shared_tokenizer

from spacy_ru_personcoref import render, resolve_text
from spacy_ru_personcoref.morphology.declension import analyze_name_form, decline_name_part
from spacy_ru_personcoref.morphology.surnames import get_feminine_form
from spacy_ru_personcoref.names.matching.comparison import are_names_conflicting
from spacy_ru_personcoref.names.matching.normalized_name import normalize_name
from spacy_ru_personcoref.output.conllu import to_conllu
from spacy_ru_personcoref.pipeline.analysis_cache import get_analyzed_text
from spacy_ru_personcoref.text.normalization import normalize_word
from spacy_ru_personcoref.types import FEMALE, FIRST, LAST, MALE, PATRONYMIC

SENTENCES = [
    parse_case_markup(case.partition(" =>")[0])[0] for case in read_cases("names.txt") + read_cases("links.txt")
]
FRAGMENTS = [word for sentence in SENTENCES for word in sentence.split()] + list(
    "«»\"—()\n\t.,\u0301\u00ad\u200b\x00😀-'"
)
prose = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=6).map(" ".join)
shuffled_fragments = st.lists(st.sampled_from(FRAGMENTS), max_size=40).flatmap(
    lambda fragments: st.sampled_from([" ".join(fragments), "".join(fragments)])
)
texts = prose | shuffled_fragments | st.text(max_size=60)
# Precedes a generated text, so that a property cannot hold merely because the output is empty.
OPENING = "Клавдия Ермолина вернулась домой. Она очень устала.\n\n"

PEOPLE = {
    MALE: (
        ["Иван", "Пётр", "Лев", "Павел", "Игорь", "Юрий", "Никита", "Илья", "Андрей"],
        ["Ильич", "Сергеевич", "Львович"],
    ),
    FEMALE: (["Анна", "Мария", "Любовь", "Ольга", "Наталья", "Зоя", "Ирина"], ["Ильинична", "Петровна", "Юрьевна"]),
}
SURNAMES = [
    "Иванов",
    "Пушкин",
    "Зелинский",
    "Толстой",
    "Кравец",
    "Шевченко",
    "Ковальчук",
    "Гоголь",
    "Окуджава",
    "Черных",
]
GOVERNORS = ["Вчера", "Письмо пришло от", "Мы идём к", "Это фильм про", "Мы стоим перед", "Мы думаем о"]


def summarize_chains(doc):
    return [(normalize_word(format_chain_person(chain)), len(chain)) for chain in doc._.coref_chains]


@cache
def compute_cached_summary(nlp, text):
    return summarize_chains(nlp(text))


def assert_invariants(doc):
    mentions = sorted(
        (mention for chain in doc._.coref_chains for mention in chain), key=lambda mention: mention.start_char
    )
    text = doc.text  # spaCy joins the tokens again on every access
    for mention in mentions:
        span, phrase = mention.span, mention.phrase
        assert mention.text == text[mention.start_char : mention.end_char] != ""
        assert phrase.start <= span.start < span.end <= phrase.end
    assert all(left.end_char <= right.start_char for left, right in pairwise(mentions))
    assert [mention for mention in mentions if mention.kind == "name"] == doc._.person_mentions


@given(texts)
def test_offsets_match_and_chains_are_disjoint(nlp_all, text):
    doc = nlp_all(text)
    assert_invariants(doc)
    assert render(doc).count("<script") == render(nlp_all("")).count("<script")
    assert to_conllu(doc._.coref_chains, get_analyzed_text(doc), "text", 1).count("Entity=") <= 2 * sum(
        map(len, doc._.coref_chains)
    )
    resolved = resolve_text(doc)
    restored = resolved.text
    for replacement in resolved.replacements:
        start = replacement.start_char
        restored = restored[:start] + replacement.original + restored[start + len(replacement.text) :]
    assert (restored, doc._.resolved_text) == (text, resolved.text)


@given(texts)
def test_person_is_found_before_any_text(nlp, text):
    doc = nlp(OPENING + text)
    assert [mention.text for mention in doc._.coref_chains[0]][:2] == ["Клавдия Ермолина", "Она"]


@given(prose)
def test_chains_have_no_contradictions(nlp, text):
    # A stated change of surname joins two conflicting names by design.
    assume(
        not any(
            trigger in text for trigger in ("урождённая", "вышла замуж", "женился на", "сменила фамилию", "(Шилова)")
        )
    )
    chains = nlp(OPENING + text)._.coref_chains
    assert chains[0].name == "Клавдия Ермолина"
    for chain in chains:
        names = [
            normalize_name(mention.record.name)
            for mention in chain
            if mention.kind == "name" and not mention.record.renames_previous
        ]
        assert not any(are_names_conflicting(left, right) for left in names for right in names)
        assert not {"он", "она"} <= {mention.text.lower() for mention in chain}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("о", "о\u0301").replace("\u0301\u0301", "\u0301"),
        lambda text: text.replace("ё", "е").replace("Ё", "Е"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + unicodedata.normalize("NFD", text),
    ],
    ids=["stress", "yo", "non-breaking spaces", "crlf", "decomposed"],
)
@seed(0)  # every change gets the same texts, so each unchanged text is processed once
@given(text=prose)
@example(text="Ольга Ветрова, урождённая Сабурова, жила в Туле.")
@example(text="Выставка открыта в музее (Б. Козловский пер., 13).")
def test_spelling_noise_keeps_chains(nlp, change, text):
    expected = compute_cached_summary(nlp, OPENING + text)
    assert expected and summarize_chains(nlp(change(OPENING + text))) == expected


@given(st.data(), st.sampled_from([MALE, FEMALE]), st.sampled_from(SURNAMES), st.integers(0, 5))
def test_inflection_and_normalization_round_trip(nlp_names, data, gender, surname, case):
    first, patronymic = (data.draw(st.sampled_from(choices)) for choices in PEOPLE[gender])
    last = get_feminine_form(normalize_word(surname)).title() if gender == FEMALE else surname
    parts = {FIRST: first, PATRONYMIC: patronymic, LAST: last}
    declined = {part: decline_name_part(word, part, gender, case) for part, word in parts.items()}
    for part, word in declined.items():
        assert any(
            a[:3] == (normalize_word(parts[part]), part, gender) and a[3] >> case & 1
            for a in analyze_name_form(normalize_word(word))
        )
    (mention,) = nlp_names(f"{GOVERNORS[case]} {' '.join(declined.values())}.")._.person_mentions
    assert (mention.firstname, mention.patronymic, mention.lastname, mention.gender) == (
        first,
        patronymic,
        last,
        gender,
    )


@pytest.mark.parametrize("resolver", ["default", "bodrova", "ml_updated"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\t ",
        "The quick fox ran away.",
        "😀🎉",
        "\x00\x07\x1b[31m",
        "а" * 20_000,
        "Я" + "я" * 20_000,
        "..." * 500,
    ],
    ids=range(8),
)
def test_degenerate_input_has_no_people(resolver, text):
    doc = make_pipeline_with_shared_tokenizer(resolver=resolver)(text)
    assert not doc._.person_mentions
    assert doc._.resolved_text == text


@pytest.mark.parametrize(
    ("fragment", "expected_name", "name_count"),
    [("Иванов ", "Иванов", 1500), ("А. ", None, 0), ("он ", None, 0), ("Иван Петров и ", "Иван Петров", 1500)],
)
def test_long_repetition_keeps_invariants(nlp, fragment, expected_name, name_count):
    doc = nlp(fragment * 1500 + "\n\nОльга Лосева ушла домой. Она устала.")
    assert_invariants(doc)
    assert [mention.text for mention in doc._.person_mentions] == [expected_name] * name_count + ["Ольга Лосева"]
    assert [mention.text for mention in doc._.coref_chains[-1]] == ["Ольга Лосева", "Она"]


def test_result_is_independent_of_order_and_hash_seed(nlp):
    texts = [" ".join(SENTENCES[start::7]) for start in range(7)]
    expected = [doc._.coref_chains.to_dict() for doc in nlp.pipe(texts, batch_size=3)]
    assert all(result["chains"] for result in expected)
    script = (
        "import json, sys, spacy\n"
        "nlp = spacy.blank('ru')\n"
        "nlp.add_pipe('person_coref')\n"
        "print(json.dumps([nlp(text)._.coref_chains.to_dict() for text in json.load(sys.stdin)[::-1]][::-1]))"
    )
    for hash_seed in ("1", "2"):
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        run = subprocess.run(
            [sys.executable, "-c", script], input=json.dumps(texts), env=environment, capture_output=True, text=True
        )
        assert json.loads(run.stdout) == expected
