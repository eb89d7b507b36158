"""Ranks the bearers of each name, and decides how far the name can be trusted in running text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tools.atlas.curated import TABLES, TableError, sections
from tools.atlas.model import Place, Standing
from tools.atlas.vocabulary import chinese_count, frequency, is_english_word
from tripgraph.atlas.spelling import HAN, Trust, name_key, name_keys

_HANDICAP = {Standing.CURATED: 0.0, Standing.PRIMARY: 0.05, Standing.ALTERNATE: 0.25, Standing.POSTAL: 0.9}
_PARK = re.compile(r"(?<=....) National Park$|(?<=...)国家公园$")
# Many countries have a region called just "North West" or 中部省.
_COMPASS = re.compile(
    r"((north|south|east|west|centr|upper|lower|far|capital|coast)\w* ?)+(region|province|district)?"
    "|[东西南北中上下远极]+[部央方]?(地区|大区|[省区州])"
)
_SURE_FAME = 0.5
_SURE_POPULATION = 250_000
_TOWN_POPULATION = 50_000


@dataclass(frozen=True)
class Reading:
    place: Place
    spelling: str
    standing: Standing

    @property
    def weight(self) -> tuple[float, int, str]:
        # To someone writing Chinese, 德州 is Shandong's before it is Texas.
        at_home = self.place.country == "cn" and self.place.fame >= _SURE_FAME and HAN.search(self.spelling)
        return (
            _HANDICAP[self.standing] - self.place.fame - (0.35 if at_home else 0),
            -self.place.population,
            self.place.id,
        )


def name_table(places: list[Place]) -> dict[str, tuple[Trust, list[str]]]:
    readings = defaultdict(list)
    for place in places:
        for spelling, standing in _spellings(place):
            for key in name_keys(spelling):
                if len(key) > 1:
                    readings[key].append(Reading(place, spelling, standing))
    listed = {
        name_key(name): Trust[heading.upper()]
        for heading, line in sections(TABLES / "trust.txt")
        for name in line.split(",")
    }
    if unknown := sorted(set(listed) - set(readings)):
        raise TableError(f"trust.txt lists names that no place has: {', '.join(unknown)}")
    table = {}
    for key, group in sorted(readings.items()):
        group.sort(key=lambda reading: reading.weight)
        judge = _english_trust if key.isascii() else _chinese_trust
        is_bearing = group[0].place.kind == "region" and not group[0].place.curated and _COMPASS.fullmatch(key)
        trust = Trust.LOOKUP_ONLY if is_bearing else listed.get(key) or judge(key, group[0])
        table[key] = trust, list(dict.fromkeys(reading.place.id for reading in group))
    return table


def _spellings(place: Place) -> Iterator[tuple[str, Standing]]:
    yield from place.names.items()
    if not place.curated:
        return
    for name, standing in place.names.items():
        if standing is Standing.CURATED:
            yield from ((variant, standing) for variant in _variants(place, name) if not chinese_count(variant))


def _variants(place: Place, name: str) -> Iterator[str]:
    """The longer and shorter forms in which people write a curated name."""
    if _PARK.search(name):
        yield _PARK.sub("", name)
        yield name.replace("National Park", "NP")
    if name_key(name).isascii():
        if place.fame >= 0.7 and name == place.en and name.count(" ") == 1:
            yield name.replace(" ", "")
        if place.kind == "island" and name == place.en and " " not in name:
            yield f"{name} Island"
    elif name == place.zh and place.parent and place.country != "cn":
        suffix = {"city": "市", "island": "岛", "region": "县" if place.country == "jp" else "州"}.get(place.kind, "")
        if not name.endswith(suffix):
            yield name + suffix
    if place.kind == "island" and len(name) > 3 and name.endswith("岛") and not name.endswith(("群岛", "半岛")):
        yield name[:-1]


def _english_trust(key: str, best: Reading) -> Trust:
    place, zipf = best.place, frequency(key)
    if best.standing is Standing.POSTAL:
        return Trust.LOOKUP_ONLY
    if best.spelling.isupper():
        return Trust.CODE_WITH_CUE if zipf >= 4 or (is_english_word(key) and zipf >= 3.5) else Trust.CODE
    if best.standing is Standing.CURATED:
        return Trust.ALWAYS if place.fame >= _SURE_FAME else Trust.WITH_CUE
    words = key.split()
    if len(words) == 1 and (zipf >= (4.2 if place.population >= _TOWN_POPULATION else 3.8) or len(key) <= 3):
        return Trust.LOOKUP_ONLY
    if all(is_english_word(word) or len(word) <= 2 for word in words):
        return Trust.CAPITAL_WITH_CUE
    if len(key) <= 4 and zipf >= 2.5:
        return Trust.CAPITAL_WITH_CUE
    is_large = place.population >= _SURE_POPULATION or place.fame >= _SURE_FAME
    is_distinct = len(key) > 5 and (zipf < 3.3 or len(words) > 1)
    is_other_name = best.standing is Standing.ALTERNATE and place.kind == "city"
    return Trust.ALWAYS if is_large and is_distinct and not is_other_name else Trust.WITH_CUE


def _chinese_trust(key: str, best: Reading) -> Trust:
    place, count = best.place, chinese_count(key)
    if best.standing is Standing.CURATED:
        return Trust.ALWAYS if place.fame >= _SURE_FAME or len(key) > 2 else Trust.WITH_CUE
    if place.country in ("cn", "tw"):
        if place.fame >= _SURE_FAME:
            return Trust.ALWAYS
        if count >= 200 and not key.endswith("县"):
            return Trust.LOOKUP_ONLY
        is_official = len(key) > 2 and key.endswith(("县", "市", "旗"))
        return Trust.ALWAYS if is_official or len(key) > 3 else Trust.WITH_CUE
    # Two characters are a foreign town's name by chance far more often than by intent: 多久, 三次, 大和.
    if place.kind == "city" and place.population < _SURE_POPULATION and frequency(key) >= 3:  # 马拉松, 克林顿
        return Trust.LOOKUP_ONLY
    if count or (len(key) == 2 and (place.population < _SURE_POPULATION or key != place.zh)):
        return Trust.LOOKUP_ONLY
    return (
        Trust.ALWAYS
        if len(key) > 3 and max(place.population / _SURE_POPULATION, place.curated) >= 1
        else Trust.WITH_CUE
    )
