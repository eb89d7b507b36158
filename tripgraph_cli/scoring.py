"""Turn accuracy and the wrong-value rate."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

_PLACES = ("origin", "destinations", "focus")
_LISTED = ("constraints", "conflicts")
_ZERO_WHEN_LACKING = ("spent", "pending", "overspent")


@dataclass(frozen=True)
class Miss:
    key: str
    expected: Any
    found: Any
    wrong: bool
    """True when the state holds a value that differs, and False when it only lacks one."""

    def __str__(self) -> str:
        return f"{self.key}: expected {self.expected!r}, found {self.found!r}"


def place_key(name: str) -> str:
    """A place without case, accents, full stops, a ", Region" tail or 市/省/县."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.sub("[市省县]$", "", letters.partition(",")[0].replace(".", "").strip().casefold())


def misses(expect: dict[str, Any], state: dict[str, Any]) -> list[Miss]:
    """How a flat state falls short of its labels."""
    flat = {**state, **state["budget"], "budget_total": state["budget"]["total"]}
    found = ((key, expected, flat[key], _verdict(key, expected, flat[key])) for key, expected in expect.items())
    return [Miss(key, expected, value, wrong) for key, expected, value, wrong in found if wrong is not None]


def _verdict(key: str, expected: Any, found: Any) -> bool | None:
    """None when right, True when wrong, and False when lacking."""
    if key in _PLACES:
        wanted, held = ({place_key(n) for n in ([v] if isinstance(v, str) else v or [])} for v in (expected, found))
        return None if wanted == held else bool(held - wanted)
    if key in _LISTED:
        if not expected:
            return True if found else None
        return None if set(expected) <= set(found) else False
    if expected == found:
        return None
    return not (found is None or (key in _ZERO_WHEN_LACKING and found == 0))


@dataclass
class Score:
    checked: int = 0
    right: int = 0
    wrong: int = 0

    def add(self, found: list[Miss]) -> None:
        self.checked += 1
        self.right += not found
        self.wrong += any(miss.wrong for miss in found)

    def __str__(self) -> str:
        if not self.checked:
            return "No turn has labels, so there is no score."
        return (
            f"turn accuracy {self.right / self.checked:.1%} ({self.right} of {self.checked}), "
            f"wrong-value rate {self.wrong / self.checked:.1%} ({self.wrong} of {self.checked})"
        )
