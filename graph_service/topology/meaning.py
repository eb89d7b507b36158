"""How far apart two nodes are in meaning: the semantic penalty of anchoring."""

import re
from functools import lru_cache
from typing import NamedTuple

from tripgraph.atlas import fold
from tripgraph.enums import values
from tripgraph.v1.annotations_pb2 import NodeType
from tripgraph.v1.graph_pb2 import FAMILY_HEALTH, FAMILY_SAFETY, Family

_UNKNOWN, _UNRELATED = 0.22, 0.32
_TYPE_PENALTY, _RISK_PENALTY = 0.06, 0.20
_RISKS = frozenset((FAMILY_HEALTH, FAMILY_SAFETY))

# The place and the party bear on nearly everything. They are further off than the type penalty's whole range,
# so that they never win over a node of the same family.
_RELATED = {
    0.04: "sights-activity",
    0.08: "health-safety food-religion lodging-mobility transport-mobility",
    0.10: "health-food activity-mobility safety-legal",
    0.14: "place-sights place-activity place-transport party-health party-mobility party-religion party-language",
    0.16: "place-legal place-safety party-sights party-activity party-food party-lodging party-safety",
    0.18: "place-lodging place-food place-language party-legal time-sights time-activity time-transport money-lodging",
}
_DISTANCES = {
    frozenset(values(Family)[name] for name in pair.split("-")): distance
    for distance, pairs in _RELATED.items()
    for pair in pairs.split()
}

_WORD = re.compile(r"([a-z\u0370-\u1fff]{2,}[a-rt-z\u0370-\u1fff])s*")
_CHARACTER_PAIR = re.compile(r"(?=([\u3040-\u9fff]{2}))")
# Words that say nothing of what a node is about, among them the captions of labels.
_EMPTY_WORDS = """
    the and for with from that this not but are was has have must need want like would should can our all any some
    near very more day trip wish avoid see skip key other people person
    必须 需要 一定 不要 不能 我们 想去 不去 希望 最好 喜欢 可以 偏好 避开 其他 出发 关键 键日
"""
_IGNORED = frozenset(word.removesuffix("s") for word in _EMPTY_WORDS.split())


class Sense(NamedTuple):
    """What a node means, apart from its words."""

    type: NodeType.ValueType
    families: tuple[Family.ValueType, ...]


@lru_cache(maxsize=2048)
def terms(label: str) -> frozenset[str]:
    """A label's words without their plural s, and its pairs of Chinese characters. Figures are no terms."""
    text = fold(label)
    found = _WORD.findall(text)
    return frozenset(found if text.isascii() else found + _CHARACTER_PAIR.findall(text)) - _IGNORED


def lexical_penalty(one: frozenset[str], other: frozenset[str]) -> float:
    """1 - Jaccard."""
    shared = len(one & other)
    return 1 - shared / (len(one) + len(other) - shared) if shared else 1.0


def slot_distance(node: Sense, anchor: Sense) -> float:
    """The distance between their nearest families."""
    return min(
        (
            0.0 if one == other else _DISTANCES.get(frozenset((one, other)), _UNRELATED)
            for one in node.families
            for other in anchor.families
        ),
        default=_UNKNOWN,
    )


@lru_cache(maxsize=8192)
def sense_penalty(node: Sense, anchor: Sense) -> float:
    """slotDistancePenalty + typePenalty + riskPenalty."""
    type_penalty = -_TYPE_PENALTY if node.type == anchor.type else _TYPE_PENALTY
    misplaced_risk = not _RISKS.isdisjoint(node.families) and _RISKS.isdisjoint(anchor.families)
    return slot_distance(node, anchor) + type_penalty + _RISK_PENALTY * misplaced_risk


@lru_cache(maxsize=1024)
def kin(families: tuple[Family.ValueType, ...]) -> frozenset[int]:
    """These families and those related to them."""
    return frozenset(families).union(*(pair for pair in _DISTANCES if not pair.isdisjoint(families)))
