"""Makes laws resemble contracts: their frequent nouns become capitalized terms, abbreviations or people's names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random

from ...corpora.gold_document import GoldDocument
from ...corpora.unlabeled import split_passages
from ...pipeline.gold import PERSON
from ...text.lexemes import NOM, Probability, get_person_noun_tags, get_tag_cases, is_adjective
from ...text.tokenizer import tokenize_text
from ...text.tokens import Tokens
from ...types import FEMALE, MALE
from .augmentation import LabeledEdit, LabeledText, apply_labeled_edits
from .synthetic_names import NameGenerator
from .synthetic_terms import generate_acronym, inflect_term

_VARIANT_COUNT = 2
_MAX_TERM_COUNT = 24  # in one passage
_MAX_OCCURRENCE_WEIGHT = 6  # the sampling weight of a noun is its count, up to this
_PERSON_NOUN_WEIGHT = 6  # a factor of that weight, as few nouns denote people
_PERSON_PROBABILITY = 0.5  # that a person noun is replaced with a name
_APPOSITION_PROBABILITY = 0.4  # that the name follows the noun instead
_DEFINITION_PROBABILITY = 0.4
_ADJECTIVE_PROBABILITY = 0.3  # that the adjective before a term takes the capital: «Жилое помещение»
_TERM_TYPE_WEIGHTS = {"capitalized": 5, "uppercase": 0.5, "acronym": 2.5, "listed": 2}
_DEFINITIONS = (" (далее – {})", " (далее по тексту - «{}»)", ", в дальнейшем «{}»,", " ({})")


def build_legal_texts(
    laws: Iterable[GoldDocument], word_lists: dict[str, list[str]], surnames: list[str]
) -> Iterator[GoldDocument]:
    """Yield each passage of `laws` in several variants with other terms and names.

    word_lists: The lists of assets/name_word_lists.txt. Those named "party" and "thing" replace nouns.
    """
    random = Random(0)
    generator = NameGenerator(surnames, random)
    for passage in (passage for law in laws for passage in split_passages(law)):
        tokens = tokenize_text(passage.text)
        occurrences = _group_common_nouns(tokens)
        is_person_noun = [bool(get_person_noun_tags(tokens.norms[first])) for first, *_ in occurrences]
        weights = [
            min(len(indexes), _MAX_OCCURRENCE_WEIGHT) * (_PERSON_NOUN_WEIGHT if is_person else 1)
            for indexes, is_person in zip(occurrences, is_person_noun, strict=True)
        ]
        for variant_index in range(_VARIANT_COUNT if occurrences else 0):
            sample = random.choices(range(len(occurrences)), weights, k=random.randint(1, _MAX_TERM_COUNT))
            edits: list[LabeledEdit] = []
            for row in sorted(set(sample)):
                if is_person_noun[row] and random.random() < _PERSON_PROBABILITY:
                    edits += _insert_names(tokens, occurrences[row], generator, random)
                else:
                    listed_terms = word_lists["party" if is_person_noun[row] else "thing"]
                    edits += _insert_terms(tokens, occurrences[row], listed_terms, random)
            variant = apply_labeled_edits(LabeledText(passage.text, passage.entities or []), edits)
            yield GoldDocument(f"{passage.name}:{variant_index}", *variant)


def _group_common_nouns(tokens: Tokens) -> list[list[int]]:
    """Return the token indexes of each common noun's lemma, for its lowercase and sentence-initial occurrences."""
    indexes_by_lemma = defaultdict(list)
    for index, form in enumerate(tokens.forms):
        lexeme = tokens.get_lexeme(index)
        is_common_noun = lexeme.in_vocabulary and lexeme.morph.common_probability > Probability.NEAR_CERTAIN
        if (
            is_common_noun
            and "NOUN" in lexeme.tag
            and len(form) > 3
            and (form.islower() or (form.istitle() and tokens.is_capital_expected[index]))
        ):
            indexes_by_lemma[lexeme.lemma].append(index)
    return list(indexes_by_lemma.values())


def _get_case(tokens: Tokens, index: int) -> int:
    return min(get_tag_cases([tokens.get_lexeme(index).tag]), default=NOM)


def _insert_names(
    tokens: Tokens, indexes: list[int], generator: NameGenerator, random: Random
) -> Iterator[LabeledEdit]:
    """Yield the edits that put one of two people at each singular noun of `indexes`."""
    persons = [generator.generate_person(gender) for gender in (MALE, FEMALE)]
    for index in indexes:
        if "sing" in tokens.get_lexeme(index).tag:
            name = generator.format_name(random.choice(persons), _get_case(tokens, index), "official")
            start, end = tokens.starts[index], tokens.ends[index]
            if random.random() < _APPOSITION_PROBABILITY:
                yield LabeledEdit(start, end, tokens.forms[index] + " ", None)
                start = end
            yield LabeledEdit(start, end, name, PERSON)


def _insert_terms(tokens: Tokens, indexes: list[int], listed_terms: list[str], random: Random) -> Iterator[LabeledEdit]:
    """Yield the edits that turn the nouns at `indexes` into one term, which the first may define."""
    (term_type,) = random.choices(list(_TERM_TYPE_WEIGHTS), list(_TERM_TYPE_WEIGHTS.values()))
    acronym = " ".join(generate_acronym(random) for _ in range(random.choice((1, 1, 2))))
    listed_term, capitalizes_adjective = random.choice(listed_terms), random.random() < _ADJECTIVE_PROBABILITY

    def get_term(word: str, case: int) -> str:
        if term_type == "listed":
            return inflect_term(listed_term, case)
        return {"capitalized": word.capitalize(), "uppercase": word.upper(), "acronym": acronym}[term_type]

    for index in indexes:
        form = tokens.forms[index]
        if index == indexes[0] and random.random() < _DEFINITION_PROBABILITY:
            text = form + random.choice(_DEFINITIONS).format(get_term(tokens.get_lexeme(index).lemma, NOM))
        elif term_type == "capitalized" and capitalizes_adjective and is_adjective(tokens.get_lexeme(index - 1).tag):
            yield LabeledEdit(tokens.starts[index - 1], tokens.ends[index - 1], tokens.forms[index - 1].title(), None)
            continue
        else:
            text = get_term(form, _get_case(tokens, index))
        yield LabeledEdit(tokens.starts[index], tokens.ends[index], text, None)
