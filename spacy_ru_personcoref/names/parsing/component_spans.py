"""Group detected name tokens into runs of adjacent components. A run holds one or more names."""

from collections.abc import Iterator
from typing import NamedTuple

from ...data import load_word_labels, load_word_set
from ...morphology.surnames import get_masculine_family_key, has_surname_suffix
from ...text.lexemes import Probability
from ...text.normalization import is_cyrillic, normalize_word, replace_latin_homoglyphs
from ...text.phonetic_keys import get_stem
from ...text.sentences import get_double_initial_length
from ...text.tokens import DASHES, LINE_BREAK, NO_SPACE, PARAGRAPH_BREAK, QUOTES, SPACE, Tokens
from ...text.transliteration import transliterate_to_cyrillic
from ...types import LAST, MALE, PATRONYMIC
from ..detection.candidates import ROMAN_NUMERAL, is_code, is_one_letter_surname
from ..detection.predictions import (
    FORCED_NAME_CONTINUATION,
    LIKELY_THRESHOLD,
    NON_NAME_PREDICTION,
    PLAUSIBLE_THRESHOLD,
    POSSIBLE_THRESHOLD,
    TokenPredictions,
)
from ..lexicon.lookup import SURNAME_COLUMN, get_lexicon_probability, is_first_name
from ..lexicon.name_probabilities import is_in_lexicon_as
from ..word_analyses import expand_truncated_vocative, get_name_lemmas
from .components import ComponentClass, NameComponent, classify_word
from .segmentation_costs import (
    MARKER_JOIN_PROBABILITY,
    MAX_JOIN_PROBABILITY,
    MIN_PROBABILITY_AFTER_INITIAL,
    SURNAME_JOIN_PROBABILITY,
)

_GENERATION_ABBREVIATIONS = {"jr": "младший", "sr": "старший", "мл": "младший"}
_ONE_LETTER_WORDS = frozenset("авикосуя")
_ARABIC_PARTICLES = ("бен", "абу")  # also first names, but only when capitalized
_ENTRY_DELIMITERS = DASHES | {"(", "[", ":"}  # after the name that starts an entry of a reference work
_MAX_PARTICLES = _MAX_INITIALS = 3
_MIN_NONZERO_PROBABILITY = 1e-9


class ComponentSpan(NamedTuple):
    """A name component with its token offsets."""

    start: int
    end: int
    component: NameComponent
    join_probability: float  # that it belongs to the same name as the previous component
    follows_break: bool = False  # it starts a new line or the next table cell


def find_runs(tokens: Tokens, predictions: TokenPredictions) -> Iterator[list[ComponentSpan]]:
    """Yield the runs in text order: each is a likely name word with the adjacent name components.

    predictions: The detector's output. It is modified: the token after a quoted nickname becomes a forced continuation.
    """
    builder = _RunBuilder(tokens, predictions)
    previous_end = 0
    for index, prediction in list(predictions.items()):
        if (
            index >= previous_end
            and prediction.person_probability >= LIKELY_THRESHOLD
            and builder.match_initial(index) is None
        ):
            run = builder.build_run(index, previous_end)
            previous_end = run[-1].end
            yield run


class _RunBuilder:
    """Each `match_` method returns the component that it recognizes, or None.

    A `min_index` argument is the end of the previous run: no earlier token is used.
    """

    def __init__(self, tokens: Tokens, predictions: TokenPredictions) -> None:
        self.tokens, self.predictions = tokens, predictions

    def get_probability(self, index: int) -> float:
        """Return the probability that the token at `index` is part of a person's name."""
        return self.predictions.get(index, NON_NAME_PREDICTION).person_probability

    def create_span(self, start: int, end: int, component: NameComponent) -> ComponentSpan:
        is_word = ComponentClass.WORD in component.classes
        join_probability = (
            self.predictions.get(start, NON_NAME_PREDICTION).continuation_probability
            if is_word
            else MARKER_JOIN_PROBABILITY
        )
        return ComponentSpan(start, end, component, join_probability, self.tokens.separators[start] == LINE_BREAK)

    def create_word_span(self, index: int) -> ComponentSpan:
        return self.create_span(index, index + 1, classify_word(self.tokens.forms[index]))

    def build_run(self, index: int, min_index: int) -> list[ComponentSpan]:
        if self.is_truncated_vocative(index):
            component = NameComponent(ComponentClass.TRUNCATED_VOCATIVE, self.tokens.forms[index])
            return [self.create_span(index, index + 1, component)]
        run = self.match_weak_inverted_surname(index, min_index) or self.build_run_start(index, min_index)
        while span := self.match_next_component(run):
            run.append(span)
        return run

    def is_truncated_vocative(self, index: int) -> bool:
        tokens = self.tokens
        is_delimited = tokens.get_norm(index + 1) in ",!?." and (
            tokens.is_sent_start[index]
            or not tokens.norms[index - 1].isalpha()
            or tokens.norms[index - 1] in load_word_set("kinship_vocatives")
        )
        return (
            is_delimited
            and expand_truncated_vocative(tokens.norms[index]) is not None
            and (tokens.is_sent_start[index] or tokens.norms[index - 1] != ".")
        )

    def build_run_start(self, index: int, min_index: int) -> list[ComponentSpan]:
        """Return the word at `index` with its particles, preceded by any initials or low-probability first name."""
        separators, start = self.tokens.separators, index
        while (
            start > max(min_index, index - _MAX_PARTICLES)
            and separators[start] == SPACE
            and self.is_particle(start - 1)
        ):
            start -= 1
        word_span = self.match_word(start, LIKELY_THRESHOLD) or self.create_word_span(index)
        run, previous_index = [word_span], word_span.start - 1
        is_adjacent = previous_index >= min_index and separators[word_span.start] == SPACE
        if is_adjacent and self.is_weak_first_name(previous_index, word_span):
            join_probability = max(word_span.join_probability, SURNAME_JOIN_PROBABILITY)
            run = [self.create_word_span(previous_index), word_span._replace(join_probability=join_probability)]
        while len(run) <= _MAX_INITIALS and (initial := self.match_preceding_initial(run[0].start, min_index)):
            run.insert(0, initial)
        return run

    def match_next_component(self, run: list[ComponentSpan]) -> ComponentSpan | None:
        tokens, index, last_classes = self.tokens, run[-1].end, run[-1].component.classes
        if index >= len(tokens) or tokens.separators[index] == PARAGRAPH_BREAK:
            return None
        form = tokens.forms[index]
        if not form[0].isalpha():
            return self.match_quoted_nickname(index) or self.match_next_cell(index) or self.match_inverted_name(run)
        if form.islower() and (span := self.match_lowercase_latin(run)):
            return span
        if form.islower() and index not in self.predictions and not self.is_particle(index):
            return self.match_generation(index)
        if self.has_wrapped_surname(run):
            return ComponentSpan(index, index + 1, classify_word(form), SURNAME_JOIN_PROBABILITY)
        if self.has_undotted_last_initial(run):
            return self.match_initial(index)
        if tokens.is_sent_start[index] and (tokens.separators[index] != LINE_BREAK or self.is_common_word(index)):
            return None
        if ComponentClass.WORD in last_classes and len(tokens.norms[index]) > 2 and self.is_script_change(index):
            return None
        needs_surname = ComponentClass.FIRST_NAME in last_classes and tokens.separators[index] == SPACE
        return (
            self.match_generation(index)
            or self.match_numeral(index)
            or self.match_following_initial(run)
            or self.match_joined_initials(index)
            or self.match_word(index, POSSIBLE_THRESHOLD if needs_surname else PLAUSIBLE_THRESHOLD)
        )

    def has_wrapped_surname(self, run: list[ComponentSpan]) -> bool:
        """Return True if the next line starts with a surname that is also a common noun: «тренер Олег⏎Сомов. Он…»."""
        tokens, start, index = self.tokens, run[0].start, run[-1].end
        if (
            tokens.separators[index] != LINE_BREAK
            or len(run) > 1
            or ComponentClass.FIRST_NAME not in run[0].component.classes
        ):
            return False
        is_in_prose = tokens.separators[start] == SPACE and tokens.get_form(start - 1).islower()
        if not is_in_prose or not tokens.forms[index].istitle():
            return False
        surnames = [
            lemma
            for lemma in get_name_lemmas(tokens.norms[index])
            if get_lexicon_probability(get_masculine_family_key(lemma), SURNAME_COLUMN)
        ]
        if tokens.get_norm(index + 1) in (".", ","):
            return bool(surnames)
        return tokens.get_form(index + 1).islower() and any(map(has_surname_suffix, surnames))

    def has_undotted_last_initial(self, run: list[ComponentSpan]) -> bool:
        """Return True if an initial without a period follows, which looks like a new sentence: «А» in «Лыткин В.А»."""
        tokens, index = self.tokens, run[-1].end
        is_capital = len(tokens.forms[index]) == 1 and tokens.forms[index].isupper()
        follows_initial = len(run) > 1 and run[-1].component.classes == ComponentClass.INITIAL
        return is_capital and follows_initial and tokens.separators[index] == NO_SPACE

    def is_script_change(self, index: int) -> bool:
        norms = self.tokens.norms
        return is_cyrillic(norms[index]) != is_cyrillic(norms[index - 1]) and self.match_numeral(index) is None

    def is_common_word(self, index: int) -> bool:
        lexeme = self.tokens.get_lexeme(index)
        return (
            lexeme.in_vocabulary
            and lexeme.morph.common_probability > Probability.VERY_HIGH
            and self.get_probability(index) < 1
            and len(self.tokens.forms[index]) > 1
        )

    def match_next_cell(self, separator_index: int) -> ComponentSpan | None:
        """Match the name word in the next table cell: «| Голубев | Максим |».

        A semicolon or a slash may also separate list items, so a pattern must force the continuation after one.
        """
        tokens, index = self.tokens, separator_index + 1
        separator = tokens.norms[separator_index]
        is_cell = separator == "|" or (separator in ";/" and self.predictions.get(index) == FORCED_NAME_CONTINUATION)
        span = (
            self.match_word(index, LIKELY_THRESHOLD)
            if is_cell and index < len(tokens) and tokens.separators[index] < LINE_BREAK
            else None
        )
        return span and span._replace(follows_break=True)

    def match_inverted_name(self, run: list[ComponentSpan]) -> ComponentSpan | None:
        """Match the first name after the surname and comma that start an entry: «Зуева, Нина Марковна (род. 1961)»."""
        tokens, surname, index = self.tokens, run[0], run[-1].end + 1
        if len(run) > 1 or tokens.norms[surname.end] != "," or not self.starts_entry(surname.start):
            return None
        if index == len(tokens) or tokens.separators[index] != SPACE:
            return None
        if ComponentClass.FIRST_NAME in surname.component.classes and not has_surname_suffix(tokens.norms[index - 2]):
            return None
        if initial := self.match_initial(index):  # a bibliographic entry: «Зуева, Н. М. Основы гимнастики»
            second_initial = self.match_initial(initial.end) if initial.end < len(tokens) else None
            return initial if second_initial and self.get_probability(second_initial.end) < LIKELY_THRESHOLD else None
        span = self.match_word(index, LIKELY_THRESHOLD)
        if span is None or ComponentClass.FIRST_NAME not in span.component.classes:
            return None
        end = span.end + (ComponentClass.PATRONYMIC in classify_word(tokens.get_form(span.end) or ".").classes)
        is_closed = end == len(tokens) or tokens.separators[end] >= LINE_BREAK or tokens.norms[end] in _ENTRY_DELIMITERS
        return span._replace(join_probability=MAX_JOIN_PROBABILITY) if is_closed else None

    def match_weak_inverted_surname(self, index: int, min_index: int) -> list[ComponentSpan]:
        """Return the run of an entry's surname before the first name at `index`, if the detector missed it, or []."""
        tokens, start = self.tokens, index - 2
        if start < min_index or tokens.norms[index - 1] != "," or not tokens.forms[start].istitle():
            return []
        if not (has_surname_suffix(tokens.norms[start]) and is_in_lexicon_as(tokens.norms[start], LAST, MALE)):
            return []
        run = [self.create_word_span(start)]
        return run if self.match_inverted_name(run) else []

    def match_lowercase_latin(self, run: list[ComponentSpan]) -> ComponentSpan | None:
        """Match a romanized first name or patronymic after a Latin surname in capitals: «ZUEV pavel markovich»."""
        surname, index = run[0].component.form, run[-1].end
        form = self.tokens.forms[index]
        if not (surname.isupper() and surname.isascii() and form.isascii()) or self.tokens.separators[index] != SPACE:
            return None
        is_name = len(form) > 3 and any(
            is_first_name(spelling) or is_in_lexicon_as(spelling, PATRONYMIC, MALE)
            for spelling in transliterate_to_cyrillic(form)
        )
        return ComponentSpan(index, index + 1, classify_word(form), MAX_JOIN_PROBABILITY) if is_name else None

    def starts_entry(self, index: int) -> bool:
        """Return True if the token at `index` starts a line, or follows the number of a list item that does."""
        tokens = self.tokens
        if tokens.get_norm(index - 1) in (".", ")") and tokens.get_norm(index - 2).isdigit():
            index -= 2
        return index == 0 or tokens.separators[index] >= LINE_BREAK

    def is_weak_first_name(self, index: int, next_span: ComponentSpan) -> bool:
        """Return True if the low-probability token at `index` would complete the name that starts with `next_span`."""
        probability, form = self.get_probability(index), self.tokens.forms[index]
        if probability < POSSIBLE_THRESHOLD or len(form) < 2 or self.is_script_change(index + 1):
            return False
        classes, next_classes = classify_word(form).classes, next_span.component.classes
        if ComponentClass.ASIAN_SURNAME in classes and ComponentClass.ASIAN_SYLLABLE in next_classes:
            return True
        is_candidate = ComponentClass.FIRST_NAME in classes or probability >= PLAUSIBLE_THRESHOLD
        return is_candidate and ComponentClass.FIRST_NAME not in next_classes

    def is_particle(self, index: int) -> bool:
        tokens = self.tokens
        if tokens.norms[index] not in load_word_set("particles") or index + 1 == len(tokens):
            return False
        if len(tokens.forms[index + 1]) == 1:  # before an initial, the word is a surname: «Тен В.Г.»
            return False
        form, norm = tokens.forms[index], tokens.norms[index]
        next_classes = classify_word(tokens.forms[index + 1]).classes
        if norm in load_word_set("ambiguous_particles") and form not in _ARABIC_PARTICLES:
            if get_stem(tokens.norms[index + 1]).endswith(("ов", "ев")):  # a conjunction: «Васильков да Кучумов»
                return False
            follows_name = self.get_probability(index - 1) >= LIKELY_THRESHOLD
            return follows_name and (ComponentClass.FIRST_NAME not in next_classes or norm in _ARABIC_PARTICLES)
        is_asian_name = norm in load_word_set("asian_surnames") and ComponentClass.ASIAN_SYLLABLE in next_classes
        return form.islower() or not is_asian_name

    def match_word(self, start: int, threshold: float) -> ComponentSpan | None:
        """Match a name word with its particles or its patronymic marker.

        threshold: The minimum person probability of a word without particles.
        """
        tokens, index = self.tokens, start
        # A lowercase particle between a name and a capitalized word is unambiguous.
        is_unambiguous = tokens.forms[start].islower() and self.get_probability(start - 1) >= LIKELY_THRESHOLD
        particle_threshold = _MIN_NONZERO_PROBABILITY if is_unambiguous else POSSIBLE_THRESHOLD
        while index < start + _MAX_PARTICLES and self.is_particle(index) and tokens.separators[index + 1] == SPACE:
            if self.get_probability(index + 1) < particle_threshold and not self.is_particle(index + 1):
                break
            index += 1
        next_norm = tokens.get_norm(index + 1)
        if next_norm in load_word_set("patronymic_markers") and index in self.predictions:
            component = NameComponent(ComponentClass.PATRONYMIC, tokens.forms[index], suffix=f" {next_norm}")
            return ComponentSpan(start, index + 2, component, MARKER_JOIN_PROBABILITY)
        if self.get_probability(index) < (particle_threshold if index > start else threshold):
            return None
        component = classify_word(tokens.forms[index])
        if index > start:
            particles = "".join(f"{form} " for form in tokens.forms[start:index])
            component = component._replace(classes=ComponentClass.WORD, particles=particles)
        return self.create_span(start, index + 1, component)

    def match_initial(self, index: int) -> ComponentSpan | None:
        tokens = self.tokens
        form, has_period = tokens.forms[index], tokens.get_norm(index + 1) == "."
        if token_count := get_double_initial_length(tokens, index):
            return self.create_span(index, index + token_count, NameComponent(ComponentClass.INITIAL, form[0]))
        if not has_period and self.get_probability(index) == 1 and is_one_letter_surname(form):
            return None
        if (
            form[0].isupper()
            and not is_code(tokens, index)
            and (
                (len(form) == 1 and form.isalpha())
                or (has_period and normalize_word(form) in load_word_set("long_initials"))
            )
        ):
            return self.create_span(index, index + 1 + has_period, NameComponent(ComponentClass.INITIAL, form))
        return None

    def match_preceding_initial(self, run_start: int, min_index: int) -> ComponentSpan | None:
        tokens = self.tokens
        index = run_start - 1 - (tokens.get_norm(run_start - 1) == ".")
        index -= 3 * (get_double_initial_length(tokens, index - 3) == 5)  # the five tokens of «Ж.-П.»
        initial = (
            self.match_initial(index)
            if index >= min_index and tokens.separators[run_start] != PARAGRAPH_BREAK
            else None
        )
        if initial is None or initial.end != run_start:
            return None
        if is_cyrillic(tokens.forms[run_start]) and not is_cyrillic(replace_latin_homoglyphs(initial.component.form)):
            return None  # a Roman chapter number
        if initial.end - initial.start >= 2:
            precedes_initial = self.match_initial(run_start) is not None
            is_confident = (
                self.get_probability(index) > POSSIBLE_THRESHOLD
                or self.get_probability(run_start) > MIN_PROBABILITY_AFTER_INITIAL
            )
            return initial if precedes_initial or is_confident else None
        if tokens.separators[index] == NO_SPACE and index - 2 >= min_index and tokens.get_norm(index - 1) == ".":
            return initial if self.match_initial(index - 2) else None  # «А» in «В.А Лыткин»
        is_word = tokens.norms[index] in _ONE_LETTER_WORDS
        return initial if self.get_probability(index) >= LIKELY_THRESHOLD and not is_word else None

    def match_following_initial(self, run: list[ComponentSpan]) -> ComponentSpan | None:
        tokens, index = self.tokens, run[-1].end
        initial = self.match_initial(index)
        if initial is None or initial.end - index >= 2:
            return initial
        follows_initial = run[-1].component.classes == ComponentClass.INITIAL
        precedes_initial = index + 1 < len(tokens) and self.match_initial(index + 1) is not None
        is_likely = self.get_probability(index) >= LIKELY_THRESHOLD
        is_uppercase_word = tokens.forms[run[0].start].isupper() and tokens.norms[index] in _ONE_LETTER_WORDS
        if tokens.separators[index] == LINE_BREAK or (is_uppercase_word and not follows_initial and not is_likely):
            return None
        return initial if follows_initial or precedes_initial or is_likely else None

    def match_joined_initials(self, index: int) -> ComponentSpan | None:
        """Match two initials without periods, if a pattern forces them: «Тарасенков ВМ»."""
        form = self.tokens.forms[index]
        is_pair = len(form) == 2 and form.isupper() and not self.tokens.forms[index - 1].isupper()
        if not is_pair or self.get_probability(index) != 1:
            return None
        return self.create_span(index, index + 1, NameComponent(ComponentClass.JOINED_INITIALS, form))

    def match_generation(self, index: int) -> ComponentSpan | None:
        generation = _GENERATION_ABBREVIATIONS.get(self.tokens.norms[index])
        if generation is None or self.tokens.separators[index] == LINE_BREAK:
            return None
        end = index + 1 + (self.tokens.get_norm(index + 1) == ".")
        return self.create_span(index, end, NameComponent(ComponentClass.GENERATION, generation))

    def match_numeral(self, index: int) -> ComponentSpan | None:
        """Match a Roman numeral, or a ruler's ordinal or epithet."""
        tokens = self.tokens
        if tokens.separators[index] == LINE_BREAK:
            return None
        form = tokens.forms[index]
        if match := ROMAN_NUMERAL.fullmatch(form):
            is_dotted_initial = len(form) == 1 and tokens.get_norm(index + 1) == "." and form != "I"
            is_latin_initial = len(form) == 1 and tokens.forms[index - 1].isascii()
            if is_dotted_initial or is_latin_initial:
                return None
            numeral = match.group(1).replace("Х", "X").replace("І", "I")
            return self.create_span(index, index + 1, NameComponent(ComponentClass.NUMERAL, numeral))
        if form.istitle() and tokens.get_lexeme(index).lemma in load_word_labels("epithets"):
            return self.create_word_span(index)
        return None

    def match_quoted_nickname(self, index: int) -> ComponentSpan | None:
        """Match a quoted nickname inside a name: «Дуэйн „Скала“ Джонсон»."""
        tokens = self.tokens
        if tokens.norms[index] not in QUOTES:
            return None
        for closing_index in range(index + 2, index + 5):
            if (
                tokens.get_norm(closing_index) in QUOTES
                and self.get_probability(closing_index + 1) >= POSSIBLE_THRESHOLD
            ):
                self.predictions[closing_index + 1] = FORCED_NAME_CONTINUATION
                component = NameComponent(ComponentClass.QUOTED_NICKNAME, tokens.join_forms(index + 1, closing_index))
                return self.create_span(index, closing_index + 1, component)
        return None
