"""Errors that the user can act on. The command line prints them without a traceback."""

MAX_CHARACTERS = 20_000_000


class PersonCorefError(ValueError):
    """An invalid setting, corpus, model or input."""


class UnknownLabelWarning(UserWarning):
    """A text has labels that the anonymization key lacks, so the key may belong to another text."""


def make_missing_extra_error(feature: str, extra: str) -> PersonCorefError:
    """Return the error to raise when `feature` is used without the optional dependency group `extra`."""
    return PersonCorefError(
        f"{feature} needs the extra '{extra}': in the project's root directory, run pip install '.[{extra}]'"
    )


def check_text_length(character_count: int) -> None:
    """Raise PersonCorefError if `character_count` exceeds `MAX_CHARACTERS`."""
    if character_count > MAX_CHARACTERS:
        raise PersonCorefError(
            f"Text length {character_count:,} is over the limit of {MAX_CHARACTERS:,} characters: split it into parts."
        )
