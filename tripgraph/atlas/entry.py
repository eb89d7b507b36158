"""The values that the atlas hands out."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["continent", "country", "region", "city", "island", "scenic", "venue"]

WELL_KNOWN = 0.6


@dataclass(frozen=True, slots=True)
class Entry:
    """One real place. `fame`, from 0 to 1, is how likely a traveller is to mean it."""

    id: str
    kind: Kind
    name_en: str
    name_zh: str
    parent_id: str
    latitude: float
    longitude: float
    fame: float

    def name(self, language: str) -> str:
        return self.name_zh if language == "zh" else self.name_en


@dataclass(frozen=True, slots=True)
class NameMatch:
    """A name in a text, with every place that bears it, likeliest first.

    `needs_cue` marks a name that is obscure, or is also an ordinary word or a personal name.
    """

    start: int
    end: int
    entries: tuple[Entry, ...]
    needs_cue: bool
