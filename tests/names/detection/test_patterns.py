import pytest

from spacy_ru_personcoref.errors import PersonCorefError
from spacy_ru_personcoref.names.detection import patterns
from spacy_ru_personcoref.names.detection.patterns import PatternMatch, PatternPass
from spacy_ru_personcoref.names.detection.word_classes import CLASS_BITS

CLASS_MASKS = {0: CLASS_BITS["Cap"] | CLASS_BITS["First"], 1: CLASS_BITS["Cap"], 2: CLASS_BITS["Dot"]}


@pytest.fixture
def compile_patterns(monkeypatch):
    def compile_lines(*lines, overrides_only=False):
        monkeypatch.setattr(patterns, "read_data_table", lambda _: [line.split() for line in lines])
        return PatternPass("custom", overrides_only=overrides_only)

    return compile_lines


def test_first_matching_pattern_takes_precedence(compile_patterns):
    pattern_pass = compile_patterns("full_name name [Cap&First Particle? Cap&!First]", "other never [Cap|Dot]")
    assert pattern_pass.match_windows([range(3)], CLASS_MASKS) == {
        0: PatternMatch("name", is_continuation=False),
        1: PatternMatch("name", is_continuation=True),
        2: PatternMatch("never", is_continuation=False),
    }


def test_only_marked_patterns_override_classifier(compile_patterns):
    lines = "first_name name! [First]", "period never [Dot]"
    assert list(compile_patterns(*lines).match_windows([range(3)], CLASS_MASKS)) == [0, 2]
    overrides = compile_patterns(*lines, overrides_only=True)
    assert overrides.match_windows([range(3)], CLASS_MASKS) == {0: PatternMatch("name", is_continuation=False)}


def test_match_does_not_cross_window_boundary(compile_patterns):
    pattern_pass = compile_patterns("surname likely First [Cap]")
    assert list(pattern_pass.match_windows([range(3)], CLASS_MASKS)) == [1]
    assert pattern_pass.match_windows([range(1), range(1, 3)], CLASS_MASKS) == {}


@pytest.mark.parametrize(
    ("line", "message"),
    [("rule maybe [Cap]", "unknown action 'maybe'"), ("rule name [Cup]", "unknown word class 'Cup'")],
)
def test_invalid_pattern_error_names_rule_and_value(compile_patterns, line, message):
    with pytest.raises(PersonCorefError, match=rf"rule in custom\.txt has the {message}"):
        compile_patterns(line)
