"""Cannot-link constraints: each returns True to keep apart two names that have no conflicting part."""

from collections.abc import Callable
from statistics import median

from ...data import load_word_labels, load_word_set
from ...rule_set import RuleSet
from ...text.lexemes import NOM
from ...text.normalization import is_cyrillic, normalize_word
from ...text.tokens import Tokens
from ...types import MentionRecord
from ..matching.comparison import MatchLevel, NameComparison
from . import thresholds
from .pairs import NameGroup, compute_nearest_distances, has_all_parts

_SAMPLE_SIZE = 20  # the first mentions of a name, from which its honorifics and descriptors are read


def _is_weak_match(comparison: NameComparison) -> bool:
    """Return True if at most one name part matches, and neither the surname nor the nickname is identical."""
    if MatchLevel.SAME in (comparison.last, comparison.nickname):
        return False
    return sum(match <= MatchLevel.INITIAL for match in (comparison.first, comparison.last, comparison.patronymic)) < 2


def _get_titles(group: NameGroup) -> frozenset[str]:
    return load_word_set("hereditary_titles").intersection(mention.address for mention in group.mentions[:_SAMPLE_SIZE])


def _has_same_first_name_and_title(left: NameGroup, right: NameGroup, comparison: NameComparison) -> bool:
    return comparison.first == MatchLevel.SAME and bool(_get_titles(left) & _get_titles(right))


def is_distant_weak_match(tokens: Tokens, left: NameGroup, right: NameGroup, comparison: NameComparison) -> bool:
    """Return True for a weak match between names whose mentions are never near each other, as in a long book."""
    is_repeat = comparison.first == MatchLevel.SAME and (
        has_all_parts(left.name, right.name) or has_all_parts(right.name, left.name)
    )
    if (
        not _is_weak_match(comparison)
        or (is_repeat and max(len(left.mentions), len(right.mentions)) >= thresholds.FREQUENT_NAME_COUNT)
        or _has_same_first_name_and_title(left, right, comparison)
    ):
        return False
    max_distance = thresholds.MAX_FIRST_NAME_REPEAT_DISTANCE if is_repeat else thresholds.MAX_WEAK_MATCH_DISTANCE
    return min(compute_nearest_distances(left.mentions, right.mentions)) >= max_distance


def is_frequent_surname_variant(tokens: Tokens, left: NameGroup, right: NameGroup, comparison: NameComparison) -> bool:
    """Return True for two similar surnames that are both too frequent for either to be a misspelling."""
    if comparison.last != MatchLevel.VARIANT or is_cyrillic(left.name.last[0]) != is_cyrillic(right.name.last[0]):
        return False
    mention_count = min(len(left.mentions), len(right.mentions))
    return _is_weak_match(comparison) and mention_count > thresholds.MAX_MISSPELLED_MENTIONS


def is_rare_distant_variant(tokens: Tokens, left: NameGroup, right: NameGroup, comparison: NameComparison) -> bool:
    """Return True for a rare name that matches a frequent one only in the first name, and is used far from it."""
    rare, frequent = sorted((left, right), key=lambda group: len(group.mentions))
    if (
        len(frequent.mentions) < max(thresholds.FREQUENT_NAME_COUNT, 5 * len(rare.mentions))
        or comparison.first == MatchLevel.MISSING
        or not _is_weak_match(comparison)
        or has_all_parts(frequent.name, rare.name)
        or _has_same_first_name_and_title(left, right, comparison)
    ):
        return False
    return median(compute_nearest_distances(rare.mentions, frequent.mentions)) > thresholds.MAX_RARE_VARIANT_DISTANCE


def has_title_mismatch(tokens: Tokens, left: NameGroup, right: NameGroup, comparison: NameComparison) -> bool:
    """Return True for a weak match in which one name usually has a hereditary title and the other never has it.

    «княжна Марья» is not «Марья Богдановна», and «князь Николай Андреич» is not a Николай who is never a князь.
    """
    if not _is_weak_match(comparison) or comparison.first == MatchLevel.MISSING:
        return False
    for titled, untitled in ((left, right), (right, left)):
        honorifics = [mention.address for mention in titled.mentions[:_SAMPLE_SIZE]]
        usual_titles = {title for title in _get_titles(titled) if 2 * honorifics.count(title) >= len(honorifics)}
        has_evidence = len(untitled.mentions) >= thresholds.MIN_UNTITLED_MENTIONS and not (
            titled.name.last and not untitled.name.patronymic
        )
        if usual_titles and has_evidence and usual_titles.isdisjoint(mention.address for mention in untitled.mentions):
            return True
    return False


def is_unrelated_polite_name(tokens: Tokens, left: NameGroup, right: NameGroup, comparison: NameComparison) -> bool:
    """Return True for a first name and patronymic that precedes a full name or is introduced as a new person.

    «Владимир Кириллович» is «Владимир Зорин» only as a vocative, or as a later, polite reference to him.
    """
    polite, full = sorted((left, right), key=lambda group: bool(group.name.last))
    if not (polite.name.patronymic and full.name.last) or polite.name.last or full.name.patronymic:
        return False
    polite_mention, full_mention = polite.mentions[0], full.mentions[0]
    honorific, descriptor = polite_mention.address, polite_mention.descriptor
    if honorific and honorific in (mention.address for mention in full.mentions[:_SAMPLE_SIZE]):
        return False
    next_norm = tokens.get_norm(tokens.get_token_range(polite_mention.start_char, polite_mention.end_char).stop)
    may_be_vocative = next_norm in ("", ",", "!") and polite_mention.case in (NOM, None)
    is_new_person = bool(_get_titles(polite)) or (
        bool(descriptor or honorific) and descriptor != full_mention.descriptor
    )
    return not may_be_vocative and (polite_mention.start_char < full_mention.start_char or is_new_person)


def _has_junior_kinship_term(mention: MentionRecord) -> bool:
    descriptor_words = normalize_word(mention.descriptor or "").split()
    return any(load_word_labels("kinship").get(word) == "junior" for word in descriptor_words[:2])


def is_junior_namesake(tokens: Tokens, left: NameGroup, right: NameGroup, comparison: NameComparison) -> bool:
    """Return True for a younger relative introduced just after a formal name: «Пётр Леонтьич пил. Его сын Петя…»."""
    elder, junior = sorted((left, right), key=lambda group: group.mentions[0].start_char)
    if (
        not _has_junior_kinship_term(junior.mentions[0])
        or any(map(_has_junior_kinship_term, elder.mentions[:_SAMPLE_SIZE]))
        or not junior.name.first
    ):
        return False
    is_formal = bool(elder.name.first and (elder.name.patronymic or elder.name.last))
    return is_formal and junior.mentions[0].start_char - elder.mentions[0].start_char < thresholds.SALIENCE_DISTANCE


NAME_CANNOT_LINK_RULES: RuleSet[Callable[[Tokens, NameGroup, NameGroup, NameComparison], bool]] = (
    RuleSet.from_functions(
        "vetoes",
        is_distant_weak_match,
        is_frequent_surname_variant,
        is_rare_distant_variant,
        has_title_mismatch,
        is_unrelated_polite_name,
        is_junior_namesake,
    )
)
