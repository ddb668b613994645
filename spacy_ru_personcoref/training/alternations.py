"""The alternation syntax that the name templates and the address grammar share."""

import re
from random import Random

_INNERMOST_ALTERNATION = re.compile(r"\((?P<alternatives>[^()]*\|[^()]*)\)")


def sample_alternatives(template: str, random: Random) -> str:
    """Return `template` with a random alternative for each "(one|other)". Alternations may nest."""
    alternation_count = 1
    while alternation_count:
        template, alternation_count = _INNERMOST_ALTERNATION.subn(
            lambda match: random.choice(match["alternatives"].split("|")), template
        )
    return template
