"""Map a Doc's annotations and the user's spans to its text with the escape sequences decoded."""

from dataclasses import replace

from ..data import load_bundled_model
from ..names.detection.classifier import TOKEN_CLASSIFIER_MODEL
from ..names.detection.detector import detect_name_tokens
from ..names.recognizer import find_names
from ..text.analysis import AnalyzedText
from ..text.escapes import DecodedText
from ..types import Annotations, Detection, MentionRecord
from .user_spans import UserSpan


def map_annotations(annotations: Annotations, decoded: DecodedText, tokens: AnalyzedText) -> Annotations:
    """Return `annotations` with offsets in `decoded.text`, whose analysis is `tokens`.

    The pipeline could not analyze the escaped words, so the bundled detector adds the names that overlap them.
    """
    to_offset = decoded.to_decoded_offset
    escaped = {index for start, end in decoded.decoded_spans for index in tokens.get_token_range(start, end + 1)}

    def is_escaped(mention: MentionRecord) -> bool:
        return not escaped.isdisjoint(tokens.get_token_range(mention.start_char, mention.end_char))

    def map_mentions(mentions: list[MentionRecord]) -> list[MentionRecord]:
        mapped = (
            replace(mention, start_char=to_offset(mention.start_char), end_char=to_offset(mention.end_char))
            for mention in mentions
        )
        return [mention for mention in mapped if not is_escaped(mention)]

    stored = annotations.detection or Detection([], [])
    blocked_spans = [(to_offset(start), to_offset(end)) for start, end in stored.blocked_spans]
    bundled = find_names(
        tokens,
        detect_name_tokens(tokens, load_bundled_model(TOKEN_CLASSIFIER_MODEL)),
        blocked_spans=[tokens.get_token_range(*span) for span in blocked_spans],
    )
    probabilities = [(to_offset(start), probability) for start, probability in stored.probabilities]
    probabilities += [
        (start, probability)
        for start, probability in (bundled.detection.probabilities if bundled.detection else ())
        if annotations.detection is None or tokens.get_token_range(start, start + 1).start in escaped
    ]
    return Annotations(
        [replace(chain, mentions=map_mentions(chain.mentions)) for chain in annotations.chains],
        map_mentions(annotations.unlinked_names) + list(filter(is_escaped, bundled.unlinked_names)),
        detection=Detection(probabilities, blocked_spans),
    )


def map_user_spans(spans: list[UserSpan], decoded: DecodedText) -> list[UserSpan]:
    """Return `spans` with offsets in `decoded.text`. A span inside Base64 data is dropped, as that data is removed."""
    to_offset = decoded.to_decoded_offset
    mapped = (span._replace(start=to_offset(span.start), end=to_offset(span.end)) for span in spans)
    return [span for span in mapped if span.start < span.end]
