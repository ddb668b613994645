"""The preprocessed text that all later stages share."""

from functools import cached_property

from .direct_speech import find_dash_turns, find_quoted_turns
from .labeled_turns import find_labeled_turns
from .quotation_marks import find_quotations
from .quoted_dialogue import mark_quoted_dialogue
from .speaker_labels import SpeakerLabel, find_speaker_labels
from .subtitles import find_subtitle_markup
from .tokenizer import tokenize_text
from .tokens import LINE_BREAK, Tokens
from .turns import Turn


class AnalyzedText(Tokens):
    """Tokens with speaker labels and turns of speech."""

    speaker_labels: list[SpeakerLabel]
    subtitle_markup: frozenset[int]  # token indexes

    @cached_property
    def turns(self) -> list[Turn]:
        """The turns in text order. A quotation that is nested in another turn follows that turn."""
        paragraphs = self.split_paragraphs(range(len(self)))
        turns = find_labeled_turns(self, self.speaker_labels, self.subtitle_markup)
        quotations = find_quotations(self, paragraphs)
        is_transcript = 3 * sum(turn.stop - turn.start for turn in turns) >= len(self)
        if not is_transcript:  # in a transcript, dashes mark list items
            labeled_indexes = {index for turn in turns for index in range(turn.start - 1, turn.stop)}
            unlabeled = [paragraph for paragraph in paragraphs if paragraph[-1] not in labeled_indexes]
            turns += find_dash_turns(self, unlabeled, quotations)
        # A quotation that spans a whole labeled turn, with or without final punctuation, would duplicate it.
        duplicates = {(turn.start + 1, turn.stop - trailing) for turn in turns if turn.label for trailing in (1, 2)}
        quoted_turns = [
            turn for turn in find_quoted_turns(self, quotations) if (turn.start, turn.stop) not in duplicates
        ]
        if not is_transcript:
            mark_quoted_dialogue(self, quoted_turns, turns)
        turns += quoted_turns
        return sorted(turns, key=lambda turn: (turn.start, -turn.stop))


def analyze_text(text: str) -> AnalyzedText:
    """Tokenize `text` and find its speaker labels. Each label becomes a separate sentence."""
    tokens = AnalyzedText(**vars(tokenize_text(text)))
    tokens.subtitle_markup = find_subtitle_markup(tokens)
    tokens.speaker_labels = find_speaker_labels(tokens, tokens.subtitle_markup)
    for label in tokens.speaker_labels:
        if label.line_start:
            tokens.separators[label.line_start] = max(tokens.separators[label.line_start], LINE_BREAK)
        for index in (label.line_start, label.span.start, label.speech_start):
            if index < len(tokens):
                tokens.is_sent_start[index] = True
    return tokens
