"""Builds training sentences whose first word is both a name and a common noun: «Роза», «Роман», «Мороз»."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from ...corpora.gold_document import GoldDocument, GoldName
from ...data import load_word_labels
from ...names.detection.candidates import is_common_non_name
from ...names.lexicon.lookup import is_first_name
from ...pipeline.gold import PERSON
from ...syntax.agreement import get_subject_gender, get_tag_gender, is_third_singular_predicate
from ...text.lexemes import Probability, get_lexeme, get_person_noun_tags
from ...text.normalization import normalize_word
from ...types import FEMALE, MALE

_NON_INITIAL_CLAUSE = re.compile(
    r"(?:, (?:что|но|а|и|когда|если|как|где)|[;:]) +(?P<clause>(?P<word>[а-яё]{3,})(?: +[а-яё]+){2,9})(?=[.,;!?])"
)
_MAX_CLAUSES_PER_WORD = 12
_SUBJECT_CLAUSE = re.compile(
    r"(?:[.!?;]\s+|, (?:что|но|а|и|когда) +)(?P<subject>[А-ЯЁа-яё][а-яё]+)(?P<predicate>(?: +[а-яё]+){2,9})(?=[.,;!? ])"
)
_PRONOUN_GENDERS = {"он": MALE, "она": FEMALE}
_MAX_SENTENCES_PER_NOUN = 8
_MAX_VERB_DISTANCE = 2  # words after the subject
_MAX_POSITIVES_PER_NEGATIVE = 0.5
_ANY_HOMONYM_PROBABILITY = 0.15  # of sampling from surnames as well as first names


def build_capitalized_clauses(corpus: Iterable[GoldDocument]) -> Iterator[GoldDocument]:
    """Yield negative examples: clauses that start with a name homonym («вера», «орёл»), capitalized as sentences."""
    clause_counts: Counter[str] = Counter()
    for gold in corpus:
        for match in _NON_INITIAL_CLAUSE.finditer(gold.text):
            norm = normalize_word(match["word"])
            if (
                get_lexeme(norm).in_vocabulary
                and not is_common_non_name(norm)
                and clause_counts[norm] < _MAX_CLAUSES_PER_WORD
            ):
                clause_counts[norm] += 1
                sentence = " ".join(match["clause"].split()).capitalize() + "."
                yield GoldDocument(f"{gold.name}:{match.start()}", sentence, [])


def build_homonym_subject_sentences(corpus: Iterable[GoldDocument]) -> Iterator[GoldDocument]:
    """Yield corpus sentences whose subject is replaced with a homonym, so that only the predicate disambiguates it.

    The homonym is labeled as a person where it replaces «он» or «она», and is unlabeled where it replaces a noun.
    """
    random = Random(0)
    homonyms_by_gender = {
        gender: sorted(word for word, word_gender in load_word_labels("homonyms").items() if word_gender == gender)
        for gender in (MALE, FEMALE)
    }
    sentence_counts: Counter[str] = Counter()
    negatives, positives = [], []
    for gold in corpus:
        for match in _SUBJECT_CLAUSE.finditer(gold.text):
            norm, predicate_words = normalize_word(match["subject"]), match["predicate"].split()
            is_pronoun = norm in _PRONOUN_GENDERS
            gender = _PRONOUN_GENDERS[norm] if is_pronoun else _get_non_person_gender(norm)
            if (
                gender
                and any(_is_agreeing_verb(word, gender) for word in predicate_words[:_MAX_VERB_DISTANCE])
                and (is_pronoun or sentence_counts[norm] < _MAX_SENTENCES_PER_NOUN)
            ):
                sentence_counts[norm] += 1
                subject = _sample_subject(norm, homonyms_by_gender[gender], random).title()
                name, text = f"{gold.name}:{match.start()}", f"{subject} {' '.join(predicate_words)}."
                if is_pronoun:
                    positives.append(GoldDocument(name, text, [GoldName(0, len(subject), PERSON)]))
                else:
                    negatives.append(GoldDocument(name, text, []))
    yield from negatives
    yield from random.sample(positives, min(len(positives), int(_MAX_POSITIVES_PER_NEGATIVE * len(negatives))))


def _sample_subject(norm: str, homonyms: list[str], random: Random) -> str:
    """Return the replacement for the subject `norm`. A noun that is already a name candidate is kept."""
    if norm not in _PRONOUN_GENDERS:
        return random.choice(homonyms) if is_common_non_name(norm) else norm
    # A bare first name starts a sentence far more often than a bare surname that is also a noun.
    return random.choice(
        homonyms if random.random() < _ANY_HOMONYM_PROBABILITY else list(filter(is_first_name, homonyms))
    )


def _get_non_person_gender(norm: str) -> str | None:
    """Return the gender of a nominative singular common noun that cannot denote a person, or None for other words."""
    lexeme = get_lexeme(norm)
    is_non_person = lexeme.in_vocabulary and {"NOUN", "nomn", "sing"} <= lexeme.tag and not get_person_noun_tags(norm)
    return (
        get_tag_gender(lexeme.tag)
        if is_non_person and lexeme.morph.common_probability > Probability.NEAR_CERTAIN
        else None
    )


def _is_agreeing_verb(word: str, gender: str) -> bool:
    tag = get_lexeme(normalize_word(word)).tag
    return "VERB" in tag and is_third_singular_predicate(tag) and get_subject_gender(tag) in (None, gender)
