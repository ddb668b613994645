"""Named rules and their weights. Each rule can be disabled, so that `personcoref evaluate rules` can measure it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from .data import read_data_table


@cache
def load_weights(name: str) -> dict[str, tuple[float, ...]]:
    """Return the rows of data/weights/{name}.txt: the numbers of each feature, by its name."""
    return {feature: tuple(map(float, values)) for feature, *values in read_data_table(f"weights/{name}.txt")}


class RuleSet[Rule]:
    """The rules of one stage, in the order in which they apply."""

    def __init__(self, stage: str, rules: dict[str, Rule], on_change: Callable[[], None] | None = None) -> None:
        """`on_change` is called when a rule is disabled or restored, to clear caches of the rules' results."""
        self.stage, self.active, self._on_change = stage, rules, on_change

    @classmethod
    def from_functions(cls, stage: str, *functions: Rule, on_change: Callable[[], None] | None = None) -> RuleSet[Rule]:
        """Return the rule set of `functions`, each under its `__name__`."""
        return cls(stage, {getattr(function, "__name__", ""): function for function in functions}, on_change)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.active.values())

    @contextmanager
    def disable_rule(self, name: str) -> Iterator[None]:
        """Disable the rule `name` inside the block."""
        all_rules = self.active
        self._set_active({rule_name: rule for rule_name, rule in all_rules.items() if rule_name != name})
        try:
            yield
        finally:
            self._set_active(all_rules)

    def _set_active(self, rules: dict[str, Rule]) -> None:
        self.active = rules
        if self._on_change:
            self._on_change()
