"""The graph by meaning: its concepts, the motifs between them, and the contexts that bundle both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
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
_SURE_FROM = 0.6
_MOST_CONCEPTS = 3
_VERBS = {
    annotations_pb2.EDGE_TYPE_ENABLE: ("supports", "支持"),
    annotations_pb2.EDGE_TYPE_CONSTRAINT: ("constrains", "限制"),
    annotations_pb2.EDGE_TYPE_DETERMINE: ("shapes", "影响"),
}


class _Concept(NamedTuple):
    id: str
    title: str
    paused: bool
    proposed: bool


class _Motif(NamedTuple):
    concepts: tuple[_Concept, ...]
    # The type of each step from one concept to the next.
    types: tuple[EdgeType.ValueType, ...]
    confidence: float


def add_concepts(graph: Graph, nodes: dict[str, Node], ties: list[Tie], questions: Sequence[OpenQuestion]) -> None:
    ids = {node.key: node_id for node_id, node in nodes.items()}
    concepts = _add_groups(graph, nodes, ids)
    goal = concepts[ids[keys.GOAL]]
    clashes = _clashes(ties, concepts)
    clashing = {(one, other) for group in clashes for one in group for other in group}
    steps = _steps(ties, concepts, goal)
    motifs = [*steps, *_chains(steps, goal)]
    motifs += [_Motif(group[:_MOST_CONCEPTS], (EDGE_TYPE_CONFLICTS_WITH,), 1.0) for group in clashes]
    members = _add_motifs(graph, motifs, clashing)

    every = [concept.id for concept in dict.fromkeys(concepts.values())]
    trip = graph.contexts.add(id=keys.GOAL, title=goal.title, concept_ids=every, motif_ids=members)
    trip.open_questions.extend(question.text for question in questions)
    causes = defaultdict(list)
    for step in steps:
        causes[step.concepts[1].id].append(step.concepts[0].id)
    for key, node_id in ids.items():
        if key.startswith(_DESTINATION):
            inside = _with_causes(concepts[node_id].id, causes)
            context = graph.contexts.add(id=key, title=concepts[node_id].title, concept_ids=inside)
            context.motif_ids.extend(motif for motif, parts in members.items() if parts <= inside.keys())
            for question in questions:
                if any(ids.get(k) in concepts and concepts[ids[k]].id in inside for k in question.keys):
                    context.open_questions.append(question.text)


def _add_groups(graph: Graph, nodes: dict[str, Node], ids: dict[str, str]) -> dict[str, _Concept]:
    """Adds the concepts, and gives each node's. A stay belongs to its destination, and the ledger to the budget."""
    groups: dict[str, list[str]] = {}
    for key, node_id in ids.items():
        main = keys.BUDGET if key in _LEDGER else _DESTINATION + key.removeprefix(_STAY)
        if main in ids:
            groups.setdefault(ids[main], [ids[main]]).append(node_id)
        elif not key.startswith(_CONFLICT):
            groups.setdefault(node_id, [node_id])
    concepts, add = {}, graph.concepts.add
    for main_id, group in groups.items():
        node = nodes[main_id]
        proposed = node.status == graph_pb2.NODE_STATUS_PROPOSED
        concept = _Concept(CONCEPT_PREFIX + main_id, node.label, node.paused, proposed)
        words = dict.fromkeys(filter(None, [nodes[member].evidence.words for member in group]))
        add(
            id=concept.id,
            title=concept.title,
            node_ids=group,
            evidence=words,
            locked=node.locked,
            paused=concept.paused,
        )
        for member in group:
            concepts[member] = concept
    return concepts


def _steps(ties: list[Tie], concepts: dict[str, _Concept], goal: _Concept) -> list[_Motif]:
    """The dependencies between two concepts. Everything leads to the goal, so there only limits are worth saying."""
    steps: dict[tuple[str, str], _Motif] = {}
    for tie in ties:
        cause, effect = concepts.get(tie.source), concepts.get(tie.target)
        if cause is None or effect is None or cause is effect or tie.type == EDGE_TYPE_CONFLICTS_WITH:
            continue
        if effect is not goal or tie.type == EDGE_TYPE_CONSTRAINT:
            steps.setdefault((cause.id, effect.id), _Motif((cause, effect), (tie.type,), tie.confidence))
    return list(steps.values())


def _chains(steps: list[_Motif], goal: _Concept) -> Iterator[_Motif]:
    """A limit's reach over two steps, such as religion to diet to food."""
    onward = {step.concepts[0].id: step for step in reversed(steps) if step.concepts[1] is not goal}
    for first in steps:
        second = onward.get(first.concepts[1].id)
        if second and first.types == second.types == (EDGE_TYPE_CONSTRAINT,):
            concepts = (first.concepts[0], *second.concepts)
            if concepts[0] is not concepts[2]:
                yield _Motif(concepts, first.types + second.types, min(first.confidence, second.confidence))


def _clashes(ties: list[Tie], concepts: dict[str, _Concept]) -> list[tuple[_Concept, ...]]:
    """The concepts of each conflict, and each pair that the user marked as conflicting."""
    groups: defaultdict[str, list[_Concept]] = defaultdict(list)
    for tie in ties:
        if tie.type == EDGE_TYPE_CONFLICTS_WITH:
            ends = [concepts[end] for end in tie.pair if end in concepts]
            groups[tie.id if len(ends) == 2 else tie.source] += ends
    distinct = (tuple(dict.fromkeys(group)) for group in groups.values())
    return [group for group in distinct if len(group) > 1]


def _add_motifs(graph: Graph, motifs: list[_Motif], clashing: set[tuple[_Concept, _Concept]]) -> dict[str, set[str]]:
    """Adds the motifs, and gives the concepts of each."""
    members: dict[str, set[str]] = {}
    language, add = graph.language_code, graph.motifs.add
    for motif in motifs:
        concept_ids, kind = [concept.id for concept in motif.concepts], motif.types[0]
        motif_id = ("x" if kind == EDGE_TYPE_CONFLICTS_WITH else "m") + "".join([part[1:] for part in concept_ids])
        if motif_id not in members:
            members[motif_id] = set(concept_ids)
            title, status = _title(motif, language), _status(motif, clashing)
            add(id=motif_id, title=title, concept_ids=concept_ids, type=kind, status=status)
    return members


def _title(motif: _Motif, language: str) -> str:
    first, *rest = [f"“{concept.title}”" for concept in motif.concepts]
    if motif.types[0] == EDGE_TYPE_CONFLICTS_WITH:
        return pick(language, f"{first} conflicts with {' and '.join(rest)}", f"{first}与{'、'.join(rest)}冲突")
    english, chinese = _VERBS[motif.types[0]]
    if language == "zh":
        return first + "，进而".join([chinese + name for name in rest])
    return f"{first} " + ", which ".join([f"{english} {name}" for name in rest])


def _status(motif: _Motif, clashing: set[tuple[_Concept, _Concept]]) -> MotifStatus.ValueType:
    concepts = motif.concepts
    if any(concept.paused for concept in concepts):
        return graph_pb2.MOTIF_STATUS_DISABLED
    if clashing and (concepts[:2] in clashing or concepts[-2:] in clashing):
        return graph_pb2.MOTIF_STATUS_CONFLICTED
    if motif.confidence < _SURE_FROM or any(concept.proposed for concept in concepts):
        return graph_pb2.MOTIF_STATUS_UNCERTAIN
    return graph_pb2.MOTIF_STATUS_ACTIVE


def _with_causes(concept_id: str, causes: dict[str, list[str]]) -> dict[str, None]:
    """A concept and all that lead to it, nearest first."""
    found, queue = {concept_id: None}, [concept_id]
    for current in queue:
        fresh = [cause for cause in causes.get(current, ()) if cause not in found]
        found.update(dict.fromkeys(fresh))
        queue += fresh
    return found
