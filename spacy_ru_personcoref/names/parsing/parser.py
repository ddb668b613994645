"""The name parser's entry points: convert token predictions to normalized name mentions."""

from collections.abc import Sequence

from ...caching import medium_lru_cache
from ...morphology.declension import FAMILY, restore_spelling
from ...morphology.person_nouns import get_honorific_lemma, get_noun_gender, is_relational_person_noun
from ...morphology.surnames import get_feminine_form
from ...syntax.appositions import TitleHead, find_title_heads
from ...text.analysis import AnalyzedText, analyze_text
from ...text.normalization import normalize_word
from ...text.tokens import Tokens
from ...types import FEMALE, MALE, MentionRecord, Name
from ..detection.predictions import FORCED_NAME_CONTINUATION, FORCED_NAME_START, TokenPredictions
from . import thresholds
from .case_features.scores import compute_case_scores
from .component_spans import ComponentSpan, find_runs
from .context import NameContext
from .descriptors import DescribedName, extract_description
from .disambiguation import Occurrence, rescore_in_document, score_in_context
from .hypotheses import generate_hypotheses
from .name_builder import build_name, locate_parts
from .segmentation import split_runs

_COORDINATORS = frozenset(["и", ",", "с", "со", "или"])
_MARRIAGE_WORDS = frozenset(["замуж", "замужем", "вышла"])


def parse_names_in_spans(tokens: AnalyzedText, spans: Sequence[range]) -> list[MentionRecord]:
    """Return the names in the token ranges `spans`, without running the detector."""
    return parse_detected_names(tokens, apply_forced_spans(tokens, {}, spans))


@medium_lru_cache
def parse_name(text: str) -> Name:
    """Return the parts of a user-supplied name, written in the nominative in any word order.

    If `text` does not parse as exactly one name, it is returned as the nickname.
    """
    tokens = analyze_text(text.replace(",", " ").title() if text.islower() else text.replace(",", " "))
    mentions = parse_names_in_spans(tokens, [range(len(tokens))])
    if len(mentions) == 1 and len(tokens.get_token_range(mentions[0].start_char, mentions[0].end_char)) == len(tokens):
        return mentions[0].name
    return Name(nickname=" ".join(text.split()))


def apply_forced_spans(
    tokens: Tokens, predictions: TokenPredictions, forced_spans: Sequence[range]
) -> TokenPredictions:
    """Return `predictions`, in text order, with probability 1 for the words in `forced_spans`.

    `predictions` is modified. Lowercase words are not forced in a span that contains a capital letter.
    """
    for span in forced_spans:
        has_capitals = any(tokens.forms[index] != tokens.forms[index].lower() for index in span)
        for index in span:
            form = tokens.forms[index]
            if not form[0].isalpha() or (has_capitals and form.islower()):
                continue
            if index > span.start:
                predictions[index] = FORCED_NAME_CONTINUATION
            else:
                predictions[index] = (
                    predictions[index]._replace(person_probability=1.0) if index in predictions else FORCED_NAME_START
                )
    return dict(sorted(predictions.items())) if forced_spans else predictions


def parse_detected_names(tokens: AnalyzedText, predictions: TokenPredictions) -> list[MentionRecord]:
    """Return a mention for each person name that the detector's `predictions` mark, in text order."""
    occurrences = find_occurrences(tokens, predictions)
    descriptor_limits = [occurrence.context.start - 1 for occurrence in occurrences[1:]] + [len(tokens)]
    mentions = [
        _build_mention(tokens, predictions, occurrence, descriptor_limit)
        for occurrence, descriptor_limit in zip(occurrences, descriptor_limits, strict=False)
    ]
    for index, occurrence in enumerate(occurrences):
        if occurrence.has_shared_surname:
            _distribute_surname(occurrences, mentions, index)
    return [mention for mention in mentions if mention]


def find_occurrences(tokens: AnalyzedText, predictions: TokenPredictions) -> list[Occurrence]:
    """Return each name that the detector's `predictions` mark, in text order, with its hypotheses scored."""
    label_indexes = {index for label in tokens.speaker_labels for index in label.span}
    occurrences: list[Occurrence] = []
    for spans in split_runs(tokens, list(find_runs(tokens, predictions))):
        if not _is_eponym(tokens, spans[0].start):
            occurrence = _build_occurrence(tokens, spans, occurrences[-1] if occurrences else None, label_indexes)
            score_in_context(occurrence)
            occurrences.append(occurrence)
    rescore_in_document(occurrences)
    return occurrences


def _build_occurrence(
    tokens: Tokens, spans: list[ComponentSpan], previous: Occurrence | None, label_indexes: set[int]
) -> Occurrence:
    start, end = spans[0].start, spans[-1].end
    components = tuple([span.component for span in spans])
    hypotheses, has_shared_surname, previous_cases = generate_hypotheses(components), False, 0
    if previous and _is_coordinated(tokens, previous, start):
        previous_hypothesis = previous.get_best_hypothesis()
        previous_case, _ = previous.predict_case(previous_hypothesis)
        previous_cases = 1 << previous_case
        can_share_surname = len(spans) > 1 and "last" not in previous_hypothesis.slots
        plural_hypotheses = generate_hypotheses(components, shared_surname=True) if can_share_surname else ()
        # The margin keeps «с Анной и Иваном Петровым» singular, although the surname alone could be a dative plural.
        if plural_hypotheses and (
            not hypotheses or plural_hypotheses[0].score > hypotheses[0].score + thresholds.SHARED_SURNAME_MARGIN
        ):
            hypotheses, has_shared_surname = plural_hypotheses, True
    hypotheses = hypotheses or generate_hypotheses(components, shared_surname=True)
    heads = find_title_heads(tokens, start, previous.context.end if previous else 0)
    context = NameContext(tokens, start, end, heads, previous_cases, start in label_indexes)
    if gender := _get_honorific_gender(tokens, heads) or _get_husband_gender(tokens, start, heads):
        hypotheses = tuple(hypothesis for hypothesis in hypotheses if hypothesis.gender == gender) or hypotheses
    return Occurrence(spans, components, hypotheses, context, compute_case_scores(context), has_shared_surname)


def _get_honorific_gender(tokens: Tokens, heads: list[TitleHead]) -> str | None:
    """Return the gender of an adjacent honorific, which overrides all other evidence: «миссис Харпер»."""
    norm = tokens.norms[heads[0].token_index] if heads and heads[0].is_adjacent else ""
    return get_noun_gender(norm) if get_honorific_lemma(norm) and not is_relational_person_noun(norm) else None


def _get_husband_gender(tokens: Tokens, start: int, heads: list[TitleHead]) -> str | None:
    """Return MALE for the name in «вышла замуж за генерала Ратова», although his wife may be «Ратова» in the text."""
    index = heads[0].token_index if heads and heads[0].is_adjacent else start
    return MALE if tokens.get_norm(index - 1) == "за" and tokens.get_norm(index - 2) in _MARRIAGE_WORDS else None


def _is_eponym(tokens: Tokens, start: int) -> bool:
    """Return True if the name is part of an institution's name: «театр имени Вахтангова», not «от имени Иванова»."""
    if tokens.get_norm(start - 1) == "имени":
        return tokens.get_norm(start - 2) not in ("по", "от", "об", "из-за")
    return tokens.get_norm(start - 1) == "." and tokens.get_norm(start - 2) == "им" and not tokens.is_sent_start[start]


def _is_coordinated(tokens: Tokens, previous: Occurrence, start: int) -> bool:
    return previous.context.end == start - 1 and tokens.norms[start - 1] in _COORDINATORS


def _distribute_surname(occurrences: list[Occurrence], mentions: list[MentionRecord | None], index: int) -> None:
    """Assign the plural surname of `mentions[index]` to that mention and to the coordinated first names before it."""
    last_mention = mentions[index]
    surname = last_mention.name.lastname if last_mention else None
    while surname and (mention := mentions[index]):
        lastname = (
            restore_spelling(surname, get_feminine_form(normalize_word(surname)))
            if mention.name.gender == FEMALE
            else surname
        )
        mention.name = mention.name._replace(lastname=lastname)
        previous_mention = mentions[index - 1] if index else None
        if not previous_mention or previous_mention.name.lastname or not occurrences[index].context.previous_cases:
            break
        index -= 1


def _build_mention(
    tokens: Tokens, predictions: TokenPredictions, occurrence: Occurrence, descriptor_limit: int
) -> MentionRecord | None:
    """Return the mention of `occurrence`, or None for a family («Ростовы»), which is not one person."""
    hypothesis, context = occurrence.get_best_hypothesis(), occurrence.context
    if hypothesis.gender == FAMILY:
        return None
    case, case_probability = occurrence.predict_case(hypothesis)
    gender = occurrence.predict_gender(hypothesis)
    span = range(context.start, context.end)
    described_name = DescribedName(span, case, gender, is_bare_surname=hypothesis.slots == ("last",))
    description = extract_description(tokens, described_name, context.heads, descriptor_limit)
    start_char, end_char = tokens.get_char_offsets(span)
    return MentionRecord(
        start_char=start_char,
        end_char=end_char,
        kind="name",
        phrase_start=tokens.starts[description.phrase_start],
        phrase_end=end_char,
        name=build_name(occurrence.components, hypothesis, gender),
        address=description.honorific,
        descriptor=description.descriptor,
        confidence=round(
            min(max(predictions[index].person_probability for index in span if index in predictions), 1.0), 3
        ),
        case=case if case_probability >= thresholds.MIN_CASE_PROBABILITY else None,
        parts=locate_parts(tokens, occurrence.spans, hypothesis),
    )
