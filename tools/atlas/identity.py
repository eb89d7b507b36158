"""Gives each real place one record and one id."""

import re
from collections import defaultdict

from tools.atlas.model import Place, Standing, World
from tripgraph.atlas.folding import fold
from tripgraph.atlas.spelling import name_key

# A minor town this near a city that gave its name to their region counts as part of that city.
_HINTERLAND_KM = 45
_DUPLICATE_KM = 20
_ADMINISTRATIVE_WORDS = re.compile(
    r".* (de|of) |^(Greater|Grad|Municipio|Občina|Wilayah Persekutuan) | (City|County|Municipality|Municipio|Raya)$"
    r"|-(Stadt|Capitale|gwangyeoksi|teukbyeolsi)$"
)


def merge_twins(world: World) -> None:
    """Folds a region into the city that it is named after, and a town into its better-known double."""
    merged: dict[Place, Place] = {}
    namesakes = defaultdict(list)
    for place in sorted(world.kept(), key=_precedence):
        if place.country != "cn":
            for key in _own_keys(place):
                namesakes[place.country, key].append(place)
    for group in namesakes.values():
        for place in group:
            twin = next((other for other in group if other not in merged and _absorbs(other, place)), None)
            if twin:
                merged.setdefault(place, twin)
    for place, twin in merged.items():
        place.kept = place.is_village = False
        twin.zh = twin.zh or place.zh
        twin.areas += place.areas
        for name, standing in place.names.items():
            twin.call(standing, name)
    for place in (*world.kept(), *world.villages()):
        _reattach(place, merged)


def _own_keys(place: Place) -> list[str]:
    curated = [name for name, standing in place.names.items() if standing is Standing.CURATED]
    names = [place.en, place.zh, *curated, *place.local_names]
    if place.kind == "region":
        names += [_ADMINISTRATIVE_WORDS.sub("", name) for name in names]
    return [key for key in dict.fromkeys(map(name_key, names)) if key]


def _absorbs(keeper: Place, twin: Place) -> bool:
    if keeper is twin or twin.curated or twin.parent is None:
        return False
    if twin.kind == "region":
        return keeper.kind != "region" and keeper.lies_in(twin)
    if keeper.parent is None:
        return keeper.population < 1_000_000  # Luxembourg, San Marino
    near = keeper.point is not None and twin.kilometres_to(keeper.point) <= _DUPLICATE_KM
    if keeper.kind in ("island", "scenic") and twin.lies_in(keeper):
        return True
    return near and keeper.kind != "region" and _precedence(keeper) < _precedence(twin)


def _reattach(place: Place, merged: dict[Place, Place]) -> None:
    while place.parent and not place.parent.kept:
        former = place.parent
        heir = merged.get(former)
        near = heir and heir.point and place.kilometres_to(heir.point) <= _HINTERLAND_KM
        if heir and heir is not place and heir.kept and near and not place.curated and not heir.lies_in(place):
            place.parent = heir
        else:
            place.parent = former.parent
            place.areas += former.areas
    place.areas = [area for area in dict.fromkeys(place.areas) if area.kept and area is not place]


def assign_ids(places: list[Place]) -> None:
    """The most famous holder of a name in a country takes the plain slug; the others add where they lie."""
    taken = {place.id for place in places if place.id}
    for place in sorted(places, key=_precedence):
        if place.id:
            continue
        plain = f"{place.country}/{_slug(place.en)}".lstrip("/")
        above = [_slug(ancestor.en) for ancestor in place.ancestors()][:-1]
        options = [plain, *([f"{plain}-region"] if place.kind == "region" else [])]
        options += [f"{plain}-{slug}" for slug in reversed(above)]
        options += [f"{options[-1]}-{number}" for number in range(2, 30)]
        place.id = next(option for option in options if option not in taken)
        taken.add(place.id)


def _precedence(place: Place) -> tuple[float, int, str, tuple[float, float]]:
    return -place.fame, -place.population, place.zh, place.point or (0, 0)


def _slug(name: str) -> str:
    plain = fold(name.partition(",")[0].replace("ß", "ss"))
    return "-".join(re.findall("[a-z0-9]+", re.sub("['\u0300-\u036f]", "", plain)))
