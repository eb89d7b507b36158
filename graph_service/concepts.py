"""The graph by meaning: its concepts, the motifs between them, and the contexts that bundle both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graph_service.model import Tie
from tripgraph import keys
from tripgraph.trip import pick
from tripgraph.v1 import annotations_pb2, graph_pb2
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH, EDGE_TYPE_CONSTRAINT, EdgeType
from tripgraph.v1.graph_pb2 import Graph, MotifStatus, Node, OpenQuestion

CONCEPT_PREFIX = "c-"

_DESTINATION, _STAY, _CONFLICT = keys.destination(""), keys.stay(""), keys.conflict("")
_LEDGER = (keys.SPENT, keys.PENDING, keys.REMAINING)
# The keys of nodes that may be no concept of their own.
_PARTS = (*_LEDGER, _STAY, _CONFLICT)
# These edges only give a node a place, and claim no dependency.
_PLACEMENTS = (graph_pb2.EDGE_ORIGIN_ANCHOR, graph_pb2.EDGE_ORIGIN_REPAIR)
_SURE_FROM = 0.6
_MOST_CONCEPTS = 3
_LIMIT_TITLE = ("“{}” constrains the whole trip", "“{}”限制整个行程")
_PAIR_TITLES = {
    annotations_pb2.EDGE_TYPE_ENABLE: ("“{}” enables “{}”", "“{}”支持“{}”"),
    annotations_pb2.EDGE_TYPE_DETERMINE: ("“{}” shapes “{}”", "“{}”影响“{}”"),
    EDGE_TYPE_CONSTRAINT: ("“{}” constrains “{}”", "“{}”限制“{}”"),
    EDGE_TYPE_CONFLICTS_WITH: ("“{}” conflicts with “{}”", "“{}”与“{}”冲突"),
}
_TRIPLE_TITLES = {
    EDGE_TYPE_CONSTRAINT: ("“{}” constrains “{}”, and so “{}”", "“{}”限制“{}”，进而限制“{}”"),
    EDGE_TYPE_CONFLICTS_WITH: ("“{}”, “{}” and “{}” don't go together", "“{}”、“{}”与“{}”难以兼顾"),
}


@dataclass(slots=True, eq=False)
class _Concept:
    id: str
    title: str
    paused: bool
    proposed: bool


class _Motif(NamedTuple):
    concepts: tuple[_Concept, ...]
    type: EdgeType.ValueType
    confidence: float


def add_concepts(graph: Graph, nodes: dict[str, Node], ties: list[Tie], questions: Sequence[OpenQuestion]) -> None:
    ids = {node.key: node_id for node_id, node in nodes.items()}
    concepts = _add_groups(graph, nodes, ids)
    goal = concepts[ids[keys.GOAL]]
    clashes = _clashes(ties, concepts)
    clashing = {(one, other) for group in clashes for one in group for other in group}
    steps = _steps(ties, concepts, goal)
    motifs = [*steps, *_chains(steps, goal)]
    motifs += [_Motif(group[:_MOST_CONCEPTS], EDGE_TYPE_CONFLICTS_WITH, 1.0) for group in clashes]
    members = _add_motifs(graph, motifs, goal, clashing)

    every = {concept.id: None for concept in concepts.values()}
    texts = [question.text for question in questions]
    graph.contexts.add(id=keys.GOAL, title=goal.title, concept_ids=every, motif_ids=members, open_questions=texts)
    causes = _causes(ties, concepts)
    about = [{concepts[ids[key]].id for key in question.keys if ids.get(key) in concepts} for question in questions]
    for key in [key for key in ids if key.startswith(_DESTINATION)]:
        city = concepts[ids[key]]
        inside = _with_causes(city.id, causes)
        graph.contexts.add(
            id=key,
            title=city.title,
            concept_ids=inside,
            motif_ids=[motif for motif, parts in members.items() if parts <= inside.keys()],
            open_questions=[text for text, parts in zip(texts, about, strict=True) if not parts.isdisjoint(inside)],
        )


def _add_groups(graph: Graph, nodes: dict[str, Node], ids: dict[str, str]) -> dict[str, _Concept]:
    """Adds the concepts, and gives each node's. A stay belongs to its destination, and the ledger to the budget."""
    groups: dict[str, list[str]] = {}
    for key, node_id in ids.items():
        if not key.startswith(_PARTS):
            groups.setdefault(node_id, [node_id])
        elif not key.startswith(_CONFLICT):
            main = ids.get(keys.BUDGET if key in _LEDGER else key.replace(_STAY, _DESTINATION), node_id)
            group = groups.setdefault(main, [main])
            if node_id != main:
                group.append(node_id)
    concepts, add = {}, graph.concepts.add
    for main_id, group in groups.items():
        node = nodes[main_id]
        proposed = node.status == graph_pb2.NODE_STATUS_PROPOSED
        concept = _Concept(CONCEPT_PREFIX + main_id, node.label, node.paused, proposed)
        added = add(id=concept.id, title=concept.title, node_ids=group)
        if node.locked or concept.paused:
            added.locked, added.paused = node.locked, concept.paused
        for member in group:
            concepts[member] = concept
            if (words := nodes[member].evidence.words) and words not in added.evidence:
                added.evidence.append(words)
    return concepts


def _steps(ties: list[Tie], concepts: dict[str, _Concept], goal: _Concept) -> list[_Motif]:
    """The dependencies between two concepts. Everything leads to the goal, so there only limits are worth saying."""
    steps: dict[tuple[str, str], _Motif] = {}
    for tie in ties:
        if tie.origin in _PLACEMENTS or tie.type == EDGE_TYPE_CONFLICTS_WITH:
            continue
        cause, effect = concepts.get(tie.source), concepts.get(tie.target)
        if cause is None or effect is None or cause is effect:
            continue
        if effect is not goal or tie.type == EDGE_TYPE_CONSTRAINT:
            steps.setdefault((cause.id, effect.id), _Motif((cause, effect), tie.type, tie.confidence))
    return list(steps.values())


def _chains(steps: list[_Motif], goal: _Concept) -> Iterator[_Motif]:
    """A limit's reach over two steps, such as religion to diet to food."""
    onward = {step.concepts[0].id: step for step in reversed(steps) if step.concepts[1] is not goal}
    for first in steps:
        second = onward.get(first.concepts[1].id)
        if second and first.type == second.type == EDGE_TYPE_CONSTRAINT:
            concepts = (first.concepts[0], *second.concepts)
            if concepts[0] is not concepts[2]:
                yield _Motif(concepts, first.type, min(first.confidence, second.confidence))


def _clashes(ties: list[Tie], concepts: dict[str, _Concept]) -> list[tuple[_Concept, ...]]:
    """The concepts of each conflict, and each pair that the user marked as conflicting."""
    groups: defaultdict[str, list[_Concept]] = defaultdict(list)
    for tie in ties:
        if tie.type == EDGE_TYPE_CONFLICTS_WITH:
            ends = [concepts[end] for end in tie.pair if end in concepts]
            groups[tie.id if len(ends) == 2 else tie.source] += ends
    distinct = (tuple(dict.fromkeys(group)) for group in groups.values())
    return [group for group in distinct if len(group) > 1]


def _add_motifs(
    graph: Graph, motifs: list[_Motif], goal: _Concept, clashing: set[tuple[_Concept, _Concept]]
) -> dict[str, set[str]]:
    """Adds the motifs, and gives the concepts of each."""
    members: dict[str, set[str]] = {}
    language, add = graph.language_code, graph.motifs.add
    for motif in motifs:
        concept_ids, kind = [concept.id for concept in motif.concepts], motif.type
        motif_id = ("x" if kind == EDGE_TYPE_CONFLICTS_WITH else "m") + "".join([part[1:] for part in concept_ids])
        if motif_id not in members:
            members[motif_id] = set(concept_ids)
            title, status = _title(motif, goal, language), _status(motif, clashing)
            add(id=motif_id, title=title, concept_ids=concept_ids, type=kind, status=status)
    return members


def _title(motif: _Motif, goal: _Concept, language: str) -> str:
    if motif.concepts[1] is goal:
        return pick(language, *_LIMIT_TITLE).format(motif.concepts[0].title)
    wordings = _PAIR_TITLES if len(motif.concepts) == 2 else _TRIPLE_TITLES
    return pick(language, *wordings[motif.type]).format(*[concept.title for concept in motif.concepts])


def _status(motif: _Motif, clashing: set[tuple[_Concept, _Concept]]) -> MotifStatus.ValueType:
    concepts = motif.concepts
    first, second, last = concepts[0], concepts[1], concepts[-1]
    if first.paused or second.paused or last.paused:
        return graph_pb2.MOTIF_STATUS_DISABLED
    if concepts[:2] in clashing or concepts[-2:] in clashing:
        return graph_pb2.MOTIF_STATUS_CONFLICTED
    if motif.confidence < _SURE_FROM or first.proposed or second.proposed or last.proposed:
        return graph_pb2.MOTIF_STATUS_UNCERTAIN
    return graph_pb2.MOTIF_STATUS_ACTIVE


def _causes(ties: list[Tie], concepts: dict[str, _Concept]) -> dict[str, list[str]]:
    """For each concept, those with an edge into it."""
    causes = defaultdict(list)
    for tie in ties:
        if tie.type != EDGE_TYPE_CONFLICTS_WITH and tie.source in concepts and tie.target in concepts:
            causes[concepts[tie.target].id].append(concepts[tie.source].id)
    return causes


def _with_causes(concept_id: str, causes: dict[str, list[str]]) -> dict[str, None]:
    """A concept and all that lead to it, nearest first."""
    found, queue = {concept_id: None}, [concept_id]
    for current in queue:
        fresh = [cause for cause in causes.get(current, ()) if cause not in found]
        found.update(dict.fromkeys(fresh))
        queue += fresh
    return found
