"""Evaluation on short regression cases in JSON Lines, each with the fields `text`, `persons` and `links`."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import srsly
from spacy.language import Language

from ..results import Chains
from ..text.doc_text import get_char_span
from ..text.normalization import normalize_word
from ..types import NAME_PARTS
from .metrics.prf import Scores


def evaluate_cases(nlp: Language, path: Path) -> Scores:
    """Return the accuracy of `nlp` on the cases in the file `path`.

    RETURNS: "fully_right" is the fraction of cases whose persons are all correct. "links" is the fraction of
        (anaphor, name) pairs that are in one chain, and is omitted if the cases have none.
    """
    person_outcomes: list[bool] = []
    link_outcomes: list[bool] = []
    for case in srsly.read_jsonl(path):
        chains = nlp(case["text"])._.coref_chains
        person_outcomes.append(_has_expected_persons(chains, case["persons"]))
        link_outcomes += _check_links(chains, case.get("links", []))
    outcomes_by_metric = {"fully_right": person_outcomes, "links": link_outcomes}
    return {metric: {"accuracy": fmean(outcomes)} for metric, outcomes in outcomes_by_metric.items() if outcomes}


def _has_expected_persons(chains: Chains, persons: list[dict[str, Any]]) -> bool:
    """Return True if the named chains have exactly the name spans and the fields of `persons`.

    A field that a person does not list is not compared. The comparison ignores letter case, and ё equals е.
    """
    predicted = {
        tuple((mention.start_char, mention.end_char) for mention in chain if mention.kind == "name"): chain
        for chain in chains
        if chain.name
    }
    expected = {tuple(map(tuple, person["mentions"])): person for person in persons}
    return predicted.keys() == expected.keys() and all(
        normalize_word(getattr(predicted[spans], field) or "") == normalize_word(person[field] or "")
        for spans, person in expected.items()
        for field in (*NAME_PARTS, "gender")
        if field in person
    )


def _check_links(chains: Chains, links: list[list[list[int]]]) -> Iterator[bool]:
    """Yield, for each pair of character spans in `links`, whether both are in the same chain."""
    for link in links:
        anaphor_chain, name_chain = (chains.chain_of(get_char_span(chains.doc, start, end)) for start, end in link)
        yield anaphor_chain is not None and anaphor_chain == name_chain
