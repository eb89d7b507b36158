"""Guards each operation of an edit and turns it into signals. One bad operation refuses them all."""

from collections.abc import Callable, Sequence

from graph_service.editing import slot_signals
from graph_service.editing.workspace import Workspace
from graph_service.guard import EDGE_TYPES, NODE_TYPES, check_graph_size, check_size, known, score
from graph_service.layout.text import one_line
from graph_service.model import MAX_EDGES, Tie, edge_type_from
from graph_service.topology.anchoring import is_free
from tripgraph import keys
from tripgraph.enums import word
from tripgraph.errors import FailedPreconditionError, InvalidArgumentError, TripgraphError
from tripgraph.v1 import graph_pb2
from tripgraph.v1.annotations_pb2 import EDGE_TYPE_CONFLICTS_WITH, EdgeType, Link, Note
from tripgraph.v1.facts_pb2 import SOURCE_EDIT, Evidence
from tripgraph.v1.graph_pb2 import Graph, GraphOperation, Node, NodeValue, OperationKind
from tripgraph.v1.graph_service_pb2 import TranslateEditResponse
from tripgraph.v1.signal_pb2 import LinkCommand, MarkCommand, NoteCommand, Signal
from tripgraph.v1.state_pb2 import TripState

MAX_TEXT = 500

_MARKS = {
    graph_pb2.OPERATION_KIND_LOCK_NODE: ("locked", True),
    graph_pb2.OPERATION_KIND_UNLOCK_NODE: ("locked", False),
    graph_pb2.OPERATION_KIND_PAUSE_NODE: ("paused", True),
    graph_pb2.OPERATION_KIND_RESUME_NODE: ("paused", False),
}


def translate(graph: Graph, state: TripState, operations: Sequence[GraphOperation], turn: int) -> TranslateEditResponse:
    check_graph_size(graph)
    if not 0 < len(operations) <= MAX_EDGES:
        raise InvalidArgumentError(f"An edit has 1 to {MAX_EDGES:,} operations, not {len(operations):,}.")
    kinds = [operation.op for operation in operations]
    growth = kinds.count(graph_pb2.OPERATION_KIND_ADD_NODE) - kinds.count(graph_pb2.OPERATION_KIND_REMOVE_NODE)
    translator = _Translator(graph, state, turn)
    check_size(len(translator.space.nodes) + growth)
    origins: list[str] = []
    for index, operation in enumerate(operations):
        known_as = f"operations[{index}] ({word(OperationKind, operation.op)})"
        try:
            translator.run(operation)
        except TripgraphError as refusal:
            raise type(refusal)(f"{known_as}: {refusal.message}") from None
        origins += [known_as] * (len(translator.signals) - len(origins))
    translator.check_ways_to_goal()
    for signal in translator.signals:
        signal.evidence.CopyFrom(Evidence(turn=turn, rule="graph_edit", confidence=1, source=SOURCE_EDIT))
    return TranslateEditResponse(signals=translator.signals, origins=origins)


class _Translator:
    def __init__(self, graph: Graph, state: TripState, turn: int) -> None:
        self.space, self.signals = Workspace(graph, state), list[Signal]()
        self._state, self._turn, self._new_notes = state, turn, 0
        self._cut_from_goal: list[str] = []
        self._handlers: dict[int, Callable[[GraphOperation], None]] = {
            graph_pb2.OPERATION_KIND_ADD_NODE: self._add_node,
            graph_pb2.OPERATION_KIND_CHANGE_NODE: self._change_node,
            graph_pb2.OPERATION_KIND_REMOVE_NODE: self._remove_node,
            graph_pb2.OPERATION_KIND_ADD_EDGE: self._add_edge,
            graph_pb2.OPERATION_KIND_RELINK_EDGE: self._relink_edge,
            graph_pb2.OPERATION_KIND_REMOVE_EDGE: self._remove_edge,
            **dict.fromkeys(_MARKS, self._mark),
        }

    def run(self, given: GraphOperation) -> None:
        known(given.op, self._handlers, "the op")
        known(given.type, NODE_TYPES | {0}, "the node's type")
        known(given.edge_type, EDGE_TYPES | {0}, "the edge's type")
        operation = GraphOperation()
        operation.CopyFrom(given)
        if given.HasField("importance"):
            operation.importance = score(given.importance, "importance")
        if given.HasField("confidence"):
            operation.confidence = score(given.confidence, "confidence")
        if given.value.HasField("text"):
            operation.label = given.value.text
            operation.ClearField("value")
        if operation.HasField("label"):
            operation.label = one_line(operation.label[: 2 * MAX_TEXT])
            if not 0 < len(operation.label) <= MAX_TEXT:
                raise InvalidArgumentError(f"a node's text has 1 to {MAX_TEXT} characters.")
        self._handlers[given.op](operation)

    def check_ways_to_goal(self) -> None:
        """Repair would only draw such an edge again, so the user is told and not left wondering."""
        tied = {tie.source for tie in self.space.edges.values() if tie.type != EDGE_TYPE_CONFLICTS_WITH}
        for key in self._cut_from_goal:
            if key in self.space.nodes and key not in tied and not is_free(key):
                label = self.space.nodes[key].label
                raise FailedPreconditionError(f"“{label}” would have no way to the goal. Re-link its edge instead.")

    def _add_node(self, operation: GraphOperation) -> None:
        if operation.value.WhichOneof("kind"):
            node = Node(key=slot_signals.key_for(operation.value, operation.key), value=operation.value)
            if not (node.key or keys.DESTINATIONS).startswith(operation.key):
                raise InvalidArgumentError(f"this value doesn't fit the key {operation.key[:80]!r}.")
            self.signals.append(slot_signals.setting(node.key, operation.value))
        elif operation.label:
            self._new_notes += 1
            node = Node(key=f"{keys.NOTE_PREFIX}{self._turn}-{self._new_notes}", type=operation.type)
            self._write_note(Note(key=node.key), operation)
        else:
            raise InvalidArgumentError("give a label for a note, or a value for a slot.")
        node.label = operation.label or node.key
        self.space.add(node, operation.id)
        if operation.target:
            if not node.key:
                raise InvalidArgumentError("this node has no key yet. Link it in a later edit.")
            self._draw(node, self.space.node(operation.target), operation.edge_type, None)

    def _change_node(self, operation: GraphOperation) -> None:
        node = self._editable(operation.id)
        has_value = operation.value.WhichOneof("kind") is not None
        has_scores = operation.type or operation.HasField("importance") or operation.HasField("confidence")
        if not (has_value or has_scores or operation.label):
            raise InvalidArgumentError("nothing to change: give a value or a label.")
        if node.key in self.space.notes:
            if has_value:
                raise InvalidArgumentError("a note's value is its text. Send label.")
            self._write_note(self.space.notes[node.key], operation)
            return
        if has_scores:
            raise InvalidArgumentError("only a note's type, importance and confidence can be set.")
        value: NodeValue = operation.value if has_value else node.value
        if operation.label and not (has_value and operation.label == node.label):
            value = slot_signals.reworded(node, value, operation.label)
        self.signals += slot_signals.changing(node, value, self._state)
        node.value.CopyFrom(value)

    def _write_note(self, old: Note, operation: GraphOperation) -> None:
        note = self.space.notes[old.key] = Note()
        note.CopyFrom(old)
        note.ClearField("evidence")
        note.text, note.type = operation.label or old.text, operation.type or old.type
        if operation.HasField("importance"):
            note.importance = operation.importance
        if operation.HasField("confidence"):
            note.confidence = operation.confidence
        self.signals.append(Signal(note=NoteCommand(note=note)))

    def _remove_node(self, operation: GraphOperation) -> None:
        node = self.space.node(operation.id)
        if node.locked:
            raise FailedPreconditionError(f"“{node.label}” is locked. Unlock it first.")
        if node.key in self.space.notes:
            self.signals.append(Signal(note=NoteCommand(note=Note(key=node.key), remove=True)))
        else:
            self.signals.append(slot_signals.emptying(node))
        self.space.remove(node.key)

    def _mark(self, operation: GraphOperation) -> None:
        node, (mark, on) = self._editable(operation.id), _MARKS[operation.op]
        if node.key == keys.SPENT and operation.op == graph_pb2.OPERATION_KIND_PAUSE_NODE:
            raise InvalidArgumentError("what is spent always counts. Pause the budget instead.")
        command = MarkCommand(key=node.key)
        setattr(command, mark, on)
        setattr(node, mark, on)
        self.signals.append(Signal(mark=command))

    def _editable(self, name: str) -> Node:
        node = self.space.node(name)
        if node.computed:
            raise InvalidArgumentError(f"“{node.label}” is worked out from the rest of the trip. Edit that instead.")
        return node

    def _add_edge(self, operation: GraphOperation) -> None:
        confidence = operation.confidence if operation.HasField("confidence") else None
        source, target = self.space.node(operation.source), self.space.node(operation.target)
        self._draw(source, target, operation.edge_type, confidence)

    def _relink_edge(self, operation: GraphOperation) -> None:
        old = self.space.edge(operation.id, operation.source, operation.target)
        source = self.space.node(operation.source or old.source)
        target = self.space.node(operation.target or old.target)
        if (source.key, target.key) != old.pair:
            self._cut(old)
        kept = old.confidence if old.origin == graph_pb2.EDGE_ORIGIN_USER else None
        confidence = operation.confidence if operation.HasField("confidence") else kept
        self._draw(source, target, operation.edge_type or old.type, confidence)

    def _remove_edge(self, operation: GraphOperation) -> None:
        self._cut(self.space.edge(operation.id, operation.source, operation.target))

    def _draw(self, source: Node, target: Node, edge_type: EdgeType.ValueType, confidence: float | None) -> None:
        if source.key == target.key:
            raise InvalidArgumentError("an edge can't join a node to itself.")
        if source.key == keys.GOAL:
            raise InvalidArgumentError("edges point toward the goal, so none can leave it.")
        if target.key == keys.GOAL and edge_type == EDGE_TYPE_CONFLICTS_WITH:
            raise InvalidArgumentError("a node can't conflict with the goal.")
        # A new node's type is not known yet, so its edge's is left for the compiler to infer.
        edge_type = edge_type or (edge_type_from(source.type) if source.type else edge_type)
        link = Link(
            source_key=source.key, target_key=target.key, type=edge_type, confidence=confidence, turn=self._turn
        )
        tie = Tie(source.key, target.key, edge_type, confidence or 0, graph_pb2.EDGE_ORIGIN_USER)
        self.space.edges[tie.pair] = tie
        self.signals.append(Signal(link=LinkCommand(link=link)))

    def _cut(self, tie: Tie) -> None:
        """The cut is kept in the state, or the next turn might draw the edge again."""
        if tie.origin == graph_pb2.EDGE_ORIGIN_BACKBONE:
            raise FailedPreconditionError("this edge joins a primary slot to the goal, and can't be moved or removed.")
        del self.space.edges[tie.pair]
        if tie.target == keys.GOAL:
            self._cut_from_goal.append(tie.source)
        link = Link(source_key=tie.source, target_key=tie.target, type=tie.type, cut=True, turn=self._turn)
        self.signals.append(Signal(link=LinkCommand(link=link)))
