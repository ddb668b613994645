"""Runs the cases of data/speakers.txt, whose header describes the markup."""

import re
from pathlib import Path

import pytest

TURN_PATTERN = re.compile(r"\{([^|{}]+)\|([^{}]+)\}")


def load_cases():
    blocks = (Path(__file__).parents[1] / "data" / "speakers.txt").read_text(encoding="utf-8").strip().split("\n\n")
    for block in blocks:
        if block.startswith("xfail: "):
            reason, markup = block.removeprefix("xfail: ").split("\n", 1)
            yield pytest.param(markup, marks=pytest.mark.xfail(strict=True, reason=reason))
        elif not block.startswith("#"):
            yield block


def parse_expected_turns(markup):
    turns = []
    for speaker, speech in TURN_PATTERN.findall(markup):
        if speaker == "+":
            turns[-1][1].append(speech)
        else:
            turns.append((speaker, [speech]))
    return turns


def get_speaker_label(quote, expected_label):
    """Return `expected_label` if it matches the speaker of `quote`, and else the speaker's own label."""
    if quote.speaker is None:
        return "*" if expected_label == "*" else "-"
    labels = [quote.speaker.name] if quote.speaker.name else [mention.text for mention in quote.speaker]
    return expected_label if expected_label in ("*", *labels) else labels[0]


@pytest.mark.parametrize("markup", list(load_cases()))
def test_turns_and_speakers(nlp, markup):
    expected = parse_expected_turns(markup)
    quotes = nlp(TURN_PATTERN.sub(r"\2", markup))._.person_quotes
    assert [[span.text for span in quote.spans] for quote in quotes] == [spans for _, spans in expected]
    expected_labels = [label for label, _ in expected]
    assert list(map(get_speaker_label, quotes, expected_labels, strict=True)) == expected_labels
