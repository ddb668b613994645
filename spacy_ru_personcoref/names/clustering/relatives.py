"""Find the full names in a chain that may belong to a relative of the person whom its bare surname denotes."""

from bisect import bisect_left
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from ...data import load_word_labels
from ...morphology.pronouns import HE, SHE, is_object_or_possessive, load_pronouns
from ...text.lexemes import get_person_noun_tags, is_adjective
from ...text.tokens import DASHES, Tokens
from ...types import ChainRecord, MentionRecord
from ..matching.normalized_name import normalize_name
from . import thresholds
from .pairs import compute_nearest_distances

_MAX_KINSHIP_DISTANCE = 6  # tokens


class DoubtfulName(NamedTuple):
    """The mentions of a chain that little evidence joins to the chain's surname."""

    mentions: list[MentionRecord]
    remaining_mention: MentionRecord  # any other mention of the chain
    is_relative: bool  # if False, they stay in the chain unless the context links either side to another name


def find_doubtful_names(tokens: Tokens, names: list[MentionRecord], chains: list[ChainRecord]) -> list[DoubtfulName]:
    """Return the first names that are introduced as a relative's, or that few mentions join to a surname.

    names: Every mention of `chains`, in text order.
    """
    frequent_chains: dict[tuple[str, ...], list[ChainRecord]] = defaultdict(list)  # by first name
    for chain in chains:
        if len(chain.mentions) >= thresholds.FREQUENT_NAME_COUNT:
            frequent_chains[normalize_name(chain.name).first].append(chain)
    doubtful_names = []
    for chain in chains:
        if chain.name.firstname and chain.name.lastname and len(chain.mentions) > 1:
            namesakes = frequent_chains.get(normalize_name(chain.name).first, [])
            doubtful_name = _find_doubtful_first_name(tokens, names, chain, namesakes) or _find_doubtful_polite_name(
                chain
            )
            doubtful_names += [doubtful_name] if doubtful_name else []
    return doubtful_names


def _find_doubtful_first_name(
    tokens: Tokens, names: list[MentionRecord], chain: ChainRecord, namesakes: list[ChainRecord]
) -> DoubtfulName | None:
    """Return the mentions other than the bare surname, if it is frequent and they are not, or are a relative's.

    namesakes: The frequent chains that have the first name of `chain`.
    """
    named = [mention for mention in chain.mentions if mention.name.firstname or mention.name.patronymic]
    bare = [mention for mention in chain.mentions if not (mention.name.firstname or mention.name.patronymic)]
    if not bare:
        return None
    is_rare = (
        len(bare) >= max(thresholds.FREQUENT_NAME_COUNT, 2 * len(named))
        and sum(bool(mention.name.lastname) for mention in named) <= thresholds.MAX_DOUBTFUL_FULL_NAMES
        and (
            len(named) < thresholds.MIN_COOCCURRENCES
            or median(compute_nearest_distances(named, bare)) > thresholds.SALIENCE_DISTANCE
        )
    )
    follows_surname = bare[0].start_char < named[0].start_char
    if not is_rare:
        previous = names[bisect_left(names, named[0].start_char, key=lambda mention: mention.start_char) - 1]
        is_relative = (
            follows_surname
            and any(previous is mention for mention in bare)
            and _find_relative_marker(tokens, named[0], bare) is not None
        )
        return DoubtfulName(named, bare[0], is_relative=True) if is_relative else None
    marker = _find_relative_marker(tokens, named[0], bare)
    is_relative = marker == "senior" or (
        follows_surname and (marker is not None or _is_other_character(bare, named, namesakes))
    )
    return DoubtfulName(named, bare[0], is_relative)


def _is_other_character(bare: list[MentionRecord], named: list[MentionRecord], namesakes: list[ChainRecord]) -> bool:
    """Return True if the first name comes late, and is that of a character who is often named beside the surname."""
    if (
        len(named) > thresholds.MAX_DOUBTFUL_FULL_NAMES
        or bare[thresholds.FREQUENT_NAME_COUNT - 1].start_char > named[0].start_char
    ):
        return False
    return any(
        sum(
            distance < thresholds.SAME_SENTENCE_DISTANCE for distance in compute_nearest_distances(bare, other.mentions)
        )
        >= thresholds.MIN_NAMESAKE_NEIGHBORS
        for other in namesakes
        if not other.name.lastname
    )


def _find_doubtful_polite_name(chain: ChainRecord) -> DoubtfulName | None:
    """Return a frequent first name and patronymic that no mention has together with the chain's surname."""
    polite = [mention for mention in chain.mentions if mention.name.patronymic]
    if len(polite) < thresholds.MIN_DOUBTFUL_POLITE_NAMES or any(mention.name.lastname for mention in polite):
        return None
    return DoubtfulName(polite, next(mention for mention in chain.mentions if mention.name.lastname), is_relative=False)


def _find_relative_marker(tokens: Tokens, mention: MentionRecord, bare: list[MentionRecord]) -> str | None:
    """Return the label in relative_markers.txt of the word that describes `mention`, or None if there is none.

    The person with the `bare` surname must be able to be its possessor: «его сын Пётр Лыков», «родного дядюшки,
    советника Петра Лыкова», «отец Лыкова, Пётр Лыков», but not «сын губернатора Пётр Лыков».
    """
    start = tokens.get_token_range(mention.start_char, mention.end_char).start
    bare_starts = {other.start_char for other in bare}
    has_other_possessor = False
    for index in range(start - 1, max(-1, start - 1 - _MAX_KINSHIP_DISTANCE), -1):
        if tokens.is_sent_start[index + 1]:
            break
        norm, lexeme = tokens.norms[index], tokens.get_lexeme(index)
        if label := load_word_labels("relative_markers").get(lexeme.lemma):
            agrees = mention.case is None or mention.case in lexeme.morph.noun_cases | lexeme.morph.adjective_cases
            is_of_other_gender = any(_is_other_gender(tokens.get_norm(index + offset), mention) for offset in (-1, 1))
            return label if agrees and not has_other_possessor and not is_of_other_gender else None
        if norm == "," or norm in DASHES:
            has_other_possessor = False
        elif get_person_noun_tags(norm):
            has_other_possessor = True
        elif not (is_adjective(lexeme.tag) or is_object_or_possessive(norm) or tokens.starts[index] in bare_starts):
            break
    return None


def _is_other_gender(norm: str, mention: MentionRecord) -> bool:
    """Return True for a third-person pronoun that cannot refer to someone of the gender of `mention`."""
    pronoun = load_pronouns().get(norm)
    return pronoun is not None and pronoun.label in (HE, SHE) and pronoun.gender != mention.name.gender
