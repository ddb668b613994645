"""Reads the one-line annotated cases in tests/data, and converts a Doc's chains to a comparable form."""

import re
from pathlib import Path

import pytest

TEST_DATA_DIRECTORY = Path(__file__).parent / "data"


def _read_lines(filename):
    """Return (case, xfail reason) for each case in the file. The reason is empty if the case must pass."""
    lines = (TEST_DATA_DIRECTORY / filename).read_text(encoding="utf-8").splitlines()
    return [line.partition("  # xfail: ")[::2] for line in lines if line and not line.startswith("#")]


def read_cases(filename):
    """Return every case in the file, including the expected failures."""
    return [case for case, _ in _read_lines(filename)]


def read_case_parameters(filename):
    """Return the cases as pytest parameters, with the expected failures marked as strict xfails."""
    return [
        pytest.param(case, marks=[pytest.mark.xfail(strict=True, reason=reason)] if reason else [])
        for case, reason in _read_lines(filename)
    ]


def parse_case_markup(markup):
    """Return the plain text, and the character offsets of the [bracketed] spans, grouped by the digit after them."""
    text, spans_by_label = "", {}
    for plain_text, span_text, label in re.findall(r"([^[]*)(?:\[(.*?)](\d?)|$)", markup.replace("¶", "\n"), re.DOTALL):
        text += plain_text
        if span_text:
            spans_by_label.setdefault(int(label or 1), []).append((len(text), len(text) + len(span_text)))
            text += span_text
    return text, [spans_by_label[label] for label in sorted(spans_by_label)]


def format_chain_person(chain):
    """Return the person of a chain as "first name/patronymic/surname/gender"."""
    gender = {"male": "m", "female": "f", None: "-"}[chain.gender]
    return "/".join([chain.firstname or "", chain.patronymic or "", chain.lastname or "", gender])


def get_mention_texts_by_chain(doc):
    """Return the mention texts of each chain."""
    return [[mention.text for mention in chain] for chain in doc._.coref_chains]


def get_name_spans_by_person(doc):
    """Return the offsets of the names in each named chain, keyed by its person and its index."""
    named_chains = [chain for chain in doc._.coref_chains if chain.name]
    return {
        format_chain_person(chain) + f"@{index}": [
            (mention.start_char, mention.end_char) for mention in chain if mention.kind == "name"
        ]
        for index, chain in enumerate(named_chains)
    }


def parse_name_case(case):
    """Return the plain text of a case, and the expected result of `get_name_spans_by_person` for it."""
    markup, _, persons = case.partition(" =>")
    text, spans_by_label = parse_case_markup(markup)
    return text, {
        f"{person.strip()}@{index}": spans
        for index, (person, spans) in enumerate(zip(filter(None, persons.split(";")), spans_by_label, strict=True))
    }


def select_released_keys(earlier, value):
    """Return `value` with only the fields that the JSON `earlier` has, as later releases add fields."""
    if isinstance(value, dict):
        return {key: select_released_keys(earlier[key], value[key]) for key in earlier}
    return (
        [select_released_keys(*pair) for pair in zip(earlier, value, strict=True)] if isinstance(value, list) else value
    )
