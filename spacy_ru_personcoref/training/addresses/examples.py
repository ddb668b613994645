"""Builds the address tagger's training texts, as markup in which ⟦⟧ encloses an address and ⟪⟫ an unlabeled span."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from ...anonymization.recognizers.address.windows import find_windows
from ...anonymization.recognizers.entity import ADDRESS
from ...corpora.gold_document import IGNORE_LABEL, GoldDocument, GoldName
from ...corpora.laws import read_laws
from ...corpora.pii import PII_BENCHMARKS, read_pii
from ...corpora.splits import READERS
from ...text.transliteration import transliterate_to_latin
from .grammar import GRAMMAR_FILE_NAME, Grammar, collect_corpus_sentences, collect_corpus_words

_ADDRESS_PARTS = ("COUNTRY", "REGION", "DISTRICT", "CITY", "STREET", "HOUSE")  # labels of redmadrobot
_UNLABELED_SPLITS = ("news_ng", "news_rt", "prose", "modern_prose")
_MAX_SOURCE_TEXTS = 700
_MAX_SOURCE_PASSAGES = 2500
_MAX_PASSAGE_LENGTH = 300
_MAX_SAMPLE_TEXTS = 150  # of each source, for the words and sentences of the grammar
_GENERATED_TEXTS_PER_GOLD_TEXT = 10
_AUGMENTATION_PROBABILITY = 0.4

_MARKED_SPAN = re.compile("⟦[^⟧]*⟧|⟪[^⟫]*⟫")
_MARKS = re.compile("[⟦⟧⟪⟫]")
_MARKED_ADDRESS = re.compile("⟦[^⟧]*⟧")
_PART_SEPARATOR = re.compile(r"[\s,.]*(?:\d{6}[\s,]*)?(?:(?i:г|g|с)[\s.]+)?")
_CITY_TERM = re.compile(r"(?:\b\d{6}[\s,]+)?(?:\b(?i:г|g)\b[\s.]*)?\Z")
# An unlabeled text is a negative example, except where this matches.
_PROBABLE_ADDRESS = re.compile(
    r"(?i:\b(?:ул|улиц|просп|пер|бул|шоссе|наб|проезд|площад)(?:\.|\w{0,6}))(?: [А-ЯЁ\d][\w-]*){0,3},? "
    r"(?:д\. ?|дом )?\d|\bдом\w{0,2} (?:№ ?|номер )?\d|[Аа]дресу?:? (?:[А-ЯЁ\d]|г\.|ул)"
)


def build_training_texts(corpora: Path, assets: Path, random: Random) -> list[GoldDocument]:
    """Return texts whose entities have the label ADDRESS or IGNORE_LABEL.

    They are the training rows of the PII benchmarks, the same rows with other addresses, texts from the grammar in
    `assets`, and passages of news, fiction and laws that have a trigger but no address.
    """
    sources = [[gold.text for gold in islice(READERS[name](corpora), _MAX_SOURCE_TEXTS)] for name in _UNLABELED_SPLITS]
    sources.append([gold.text for gold in read_laws(corpora / "laws", "train")])
    sample = [text for texts in sources for text in texts[:_MAX_SAMPLE_TEXTS]]
    grammar = Grammar(
        assets / GRAMMAR_FILE_NAME, collect_corpus_words(sample) | collect_corpus_sentences(sample, random)
    )

    gold_markups = [
        _mark_addresses(gold)
        for name in PII_BENCHMARKS
        for gold in read_pii(corpora / "pii" / f"{name}.jsonl", "train")
    ]
    # A few rows have an address that is not labeled.
    gold_markups = [markup for markup in gold_markups if "⟦" in markup or not _PROBABLE_ADDRESS.search(markup)]
    markups = [
        _MARKED_ADDRESS.sub(lambda _: f"⟦{grammar.generate_text('address', random)}⟧", markup)
        for markup in gold_markups
        if "⟦" in markup
    ]
    markups += [
        grammar.generate_text("text", random) for _ in range(_GENERATED_TEXTS_PER_GOLD_TEXT * len(gold_markups))
    ]
    for texts in sources:
        passages = list(_find_negative_passages(texts))
        markups += random.sample(passages, min(len(passages), _MAX_SOURCE_PASSAGES))
    return [_parse_markup(markup) for markup in (*gold_markups, *(_augment_markup(text, random) for text in markups))]


def _find_negative_passages(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        for start, end in find_windows(text):
            if not _PROBABLE_ADDRESS.search(passage := text[start : min(end, start + _MAX_PASSAGE_LENGTH)]):
                yield _MARKS.sub("", passage)


def _mark_addresses(gold: GoldDocument) -> str:
    """Return the markup of `gold`. Adjacent address parts are joined, and are unlabeled unless they have a number."""
    spans: list[tuple[int, int]] = []
    for entity in sorted(gold.entities or []):
        if (
            entity.label in _ADDRESS_PARTS
            and spans
            and _PART_SEPARATOR.fullmatch(gold.text, spans[-1][1], entity.start)
        ):
            spans[-1] = spans[-1][0], entity.end
        elif entity.label in _ADDRESS_PARTS and (term := _CITY_TERM.search(gold.text, 0, entity.start)):
            spans.append((term.start(), entity.end))
        elif entity.label == ADDRESS:
            spans.append(entity.offsets)
    markup = gold.text
    for start, end in reversed(spans):
        opening, closing = "⟦⟧" if any(map(str.isdigit, markup[start:end])) else "⟪⟫"
        markup = f"{markup[:start]}{opening}{markup[start:end]}{closing}{markup[end:]}"
    return markup


def _parse_markup(markup: str) -> GoldDocument:
    # Removing the marks shifts a span by two characters for each span before it.
    entities = [
        GoldName(match.start() - 2 * index, match.end() - 2 * (index + 1), ADDRESS if "⟦" in match[0] else IGNORE_LABEL)
        for index, match in enumerate(_MARKED_SPAN.finditer(markup))
    ]
    return GoldDocument("", _MARKS.sub("", markup), entities)


def _lowercase_addresses(markup: str, random: Random) -> str:
    return _MARKED_ADDRESS.sub(lambda match: match[0].lower(), markup)


def _remove_punctuation(markup: str, random: Random) -> str:
    """Imitate a chat message or a speech transcript."""
    return re.sub(r"[,.:!?—](?= |$)", "", markup.lower())


def _remove_address_punctuation(markup: str, random: Random) -> str:
    pattern = random.choice([r",(?= )", r"\.(?= )", r"[,.](?= )", r"(?<=\.) ", r"(?<=[,.]) "])
    return _MARKED_ADDRESS.sub(lambda match: re.sub(pattern, "", match[0]), markup)


def _separate_punctuation(markup: str, random: Random) -> str:
    """Imitate a tokenized text."""
    return re.sub(r"(?<=[\w⟧])(?=[,.:])", " ", markup)


def _wrap_lines(markup: str, random: Random) -> str:
    return re.sub(rf"(.{{{random.randint(20, 70)},}}?) ", "\\1\n", markup)


def _add_typos(markup: str, random: Random) -> str:
    def mistype_letter(match: re.Match[str]) -> str:
        return random.choice(["", match[0] * 2, random.choice("аеиосн")]) if random.random() < 0.04 else match[0]

    return re.sub("(?<=[а-я]{2})[а-я]", mistype_letter, markup)


def _transliterate_addresses(markup: str, random: Random) -> str:
    return _MARKED_ADDRESS.sub(lambda match: transliterate_to_latin(match[0]), markup)


# Each augmentation with its relative frequency.
_AUGMENTATIONS: dict[Callable[[str, Random], str], int] = {
    lambda markup, _: markup.lower(): 4,
    lambda markup, _: markup.upper(): 2,
    _lowercase_addresses: 2,
    _remove_punctuation: 4,
    _remove_address_punctuation: 6,
    _separate_punctuation: 1,
    _wrap_lines: 2,
    _add_typos: 2,
    _transliterate_addresses: 1,
}


def _augment_markup(markup: str, random: Random) -> str:
    while random.random() < _AUGMENTATION_PROBABILITY:
        [augment] = random.choices(list(_AUGMENTATIONS), list(_AUGMENTATIONS.values()))
        markup = augment(markup, random)
    return markup
