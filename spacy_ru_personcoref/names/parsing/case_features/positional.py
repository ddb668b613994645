"""Case features from a name's position in its sentence, from coordination, and from the preceding preposition."""

from ....text.lexemes import NOM
from ....text.tokens import DASHES
from ..context import NameContext
from .masks import ALL_LABELS, build_label_mask, expand_case_mask


def match_all(context: NameContext) -> int:
    """Match every label. This is the bias feature: its weights are the prior of each case."""
    return ALL_LABELS


def match_sentence_start(context: NameContext) -> int:
    return 0 if context.previous_norm else ALL_LABELS


def match_isolated_name(context: NameContext) -> int:
    """Match a speaker label, a signature, a list item or a vocative: «…, Валентина, …»."""
    is_delimited = not context.previous_norm[:1].isalpha() and not context.next_norm[:1].isalpha()
    is_isolated = is_delimited and not context.heads and not context.previous_cases
    return ALL_LABELS if context.is_speaker_label or is_isolated else 0


def match_preceding_punctuation(context: NameContext) -> int:
    return ALL_LABELS if context.previous_norm in DASHES or context.previous_norm in (":", "(", "|", ";") else 0


def match_clause_start(context: NameContext) -> int:
    norm = context.previous_norm
    follows_boundary = norm == "," or ("CONJ" in context.previous_lexeme.tag and norm != "и")
    return ALL_LABELS if follows_boundary and not context.previous_cases else 0


def match_list_item_case(context: NameContext) -> int:
    """Match the case of the name before the comma."""
    return expand_case_mask(context.previous_cases) if context.previous_norm == "," else 0


def match_conjunct_case(context: NameContext) -> int:
    """Match the case of the name before the conjunction."""
    return expand_case_mask(context.previous_cases) if context.previous_norm in ("и", "или") else 0


def match_ungoverned_cases(context: NameContext) -> int:
    """Match the cases that the preceding preposition does not allow."""
    return ALL_LABELS ^ build_label_mask(context.governed_cases) if context.governed_cases else 0


def match_primary_governed_case(context: NameContext) -> int:
    return build_label_mask(context.governed_cases[:1]) if context.governed_cases else 0


def match_governed_cases(context: NameContext) -> int:
    return build_label_mask(context.governed_cases) if context.governed_cases else 0


def match_first_coordinated_subject(context: NameContext) -> int:
    """Match a sentence-initial name that is coordinated with a nominative: «Евгения Соболева и Евгений Котов»."""
    tokens, conjunct_index = context.tokens, context.end + 1
    is_first = not context.previous_norm and context.next_norm == "и" and tokens.get_form(conjunct_index).istitle()
    return build_label_mask([NOM]) if is_first and "nomn" in tokens.get_lexeme(conjunct_index).tag else 0


POSITIONAL_FEATURES = (
    match_all,
    match_sentence_start,
    match_isolated_name,
    match_preceding_punctuation,
    match_clause_start,
    match_list_item_case,
    match_conjunct_case,
    match_ungoverned_cases,
    match_primary_governed_case,
    match_governed_cases,
    match_first_coordinated_subject,
)
