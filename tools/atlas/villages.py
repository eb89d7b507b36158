"""The table of places under the floor on population, in the form that tripgraph.atlas.villages reads."""

from tools.atlas.model import Place
from tools.atlas.vocabulary import frequency, is_english_word
from tripgraph.atlas.spelling import Trust, name_key
from tripgraph.atlas.villages import village_id

_SHORTEST = 3
# On the Zipf scale. No village accounts for so many uses of its name, so the name is mostly something else.
_WORD, _COMMON_WORD = 3.0, 3.8
_SAME_PLACE_KM = 25
# Someone who writes English likelier means a village of these countries than a larger one elsewhere.
_HEAD_STARTS = {"gb": 40, "ie": 40, "us": 10, "ca": 10, "nz": 10, "au": 4, "za": 4}


def village_lines(villages: list[Place], places: list[Place]) -> list[str]:
    """`places` are those of the main table. A village that repeats one of them, or another's id, is left out."""
    taken = {place.id for place in places}
    listed: dict[tuple[str, str], list[Place]] = {}
    for place in places:
        for name in place.names:
            listed.setdefault((place.country, name_key(name)), []).append(place)
    lines = []
    for village in sorted(villages, key=_precedence):
        key = name_key(village.en)
        assert village.parent and village.point
        id, trust = village_id(village.parent.id, key), _trust(key)
        twins = (place for place in listed.get((village.country, key), ()) if place.kind != "region")
        is_repeat = id in taken or any(place.kilometres_to(village.point) <= _SAME_PLACE_KM for place in twins)
        if trust is not Trust.LOOKUP_ONLY and not is_repeat:
            taken.add(id)
            name = "" if village.en == key.title() else village.en
            position = (f"{degrees:.1f}" for degrees in village.point)
            areas = " ".join(sorted(area.id for area in village.areas))
            lines.append("\t".join((key, trust, name, village.parent.id, *position, areas)))
    return lines


def _precedence(village: Place) -> tuple[str, int, tuple[float, float] | None]:
    return name_key(village.en), -_HEAD_STARTS.get(village.country, 1) * village.population, village.point


def _trust(key: str) -> Trust:
    words = key.split()
    if len(key) < _SHORTEST or (len(words) == 1 and frequency(key) >= _COMMON_WORD):
        return Trust.LOOKUP_ONLY
    is_wordlike = all(is_english_word(word) or frequency(word) >= _WORD for word in words)
    return Trust.CAPITAL_WITH_CUE if is_wordlike else Trust.WITH_CUE
