"""One turn, from the request to the response: rewind, fold, then say what changed and what to ask."""

from slot_service import sanitiser, soundness
from slot_service.fold import fold
from slot_service.money import book, corrections
from slot_service.reply import changes, questions, statement
from slot_service.reply.summary import summary
from slot_service.slots import project
from slot_service.turn import OlderEntriesNeededError, Policy, Turn, copy_of
from tripgraph.v1.facts_pb2 import Evidence
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.slot_service_pb2 import AdvanceRequest, AdvanceResponse
from tripgraph.v1.state_pb2 import Question, TripState


def advance(request: AdvanceRequest, policy: Policy) -> AdvanceResponse:
    if not request.signals:
        soundness.check(request.state)
    language = request.state.language_code or request.language_code
    current = _in_language(request.state, language, policy)
    rewound = request.HasField("rewind")
    before = _in_language(request.rewind.state, language, policy) if rewound else current
    older = request.older_entries if request.has_older_entries else None
    turn = Turn(policy, request.turn, request.today, language, before, copy_of(before), older)
    sentences = _rewind(turn, request, current)
    try:
        turn = fold(turn, request.signals)
    except OlderEntriesNeededError:
        return AdvanceResponse(wants_older_entries=True)

    made = changes.between(before, turn.state, policy.atlas)
    question = _question(turn, rewound=rewound, advanced=bool(made))
    turn.state.ClearField("asked")
    if question:
        turn.state.asked.CopyFrom(question)
    sentences += statement.of_turn(turn, made, question)
    if not (sentences or request.answered_elsewhere):
        sentences = [statement.of_idle_turn(turn, question, had_signals=bool(request.signals))]
    response = AdvanceResponse(
        entries=turn.entries,
        changes=changes.between(current, turn.state, policy.atlas) if rewound else made,
        unclear=[unclear for unclear, _ in turn.unclear],
        next_question=question,
        statement=("\n" if any("\n" in each for each in sentences) else turn.say(" ", "")).join(sentences),
        advanced=bool(made),
        summary=summary(turn.state),
    )
    # CopyFrom is much quicker than handing a large message to the constructor.
    response.state.CopyFrom(turn.state)
    response.slots.CopyFrom(project(turn.state))
    return response


def _in_language(state: TripState, language: str, policy: Policy) -> TripState:
    """The state with its totals filled in, and with its names in the language, once the conversation has one."""
    if state.language_code == language and state.budget.spent:
        return state
    state = copy_of(state)
    state.language_code = language
    book.refresh(state.budget)
    memory = state.memory
    for place in (state.origin, state.scope, state.focus, *state.destinations, *memory.previous_destinations):
        if place.id:
            sanitiser.name_place(policy.atlas, place, language)
    for venue in (*state.venues, *memory.set_aside_venues):
        if entry := policy.atlas.get(venue.id):
            venue.name = entry.name(language)
    return state


def _rewind(turn: Turn, request: AdvanceRequest, current: TripState) -> list[str]:
    """Books the entries of an undo or redo, and returns what to say of it."""
    signal = next((signal for signal in request.signals if signal.HasField("rewind")), None)
    if not request.HasField("rewind"):
        if signal is None:
            return []
        english, chinese = ("redo", "重做") if signal.rewind.redo else ("undo", "撤销")
        return [turn.say(f"There is nothing to {english}.", f"没有可以{chinese}的操作。")]
    turn.signal = Signal(evidence=signal.evidence if signal else Evidence())
    turn.evidence.turn = turn.number
    corrections.rewind(turn, request.rewind.entries, redo=request.rewind.redo)
    return statement.of_rewind(turn, current, request.rewind, changes.between(current, turn.state, turn.policy.atlas))


def _question(turn: Turn, *, rewound: bool, advanced: bool) -> Question | None:
    """A rewind restores the question that was open then. The turn that opens a conversation asks none."""
    if rewound and not (advanced or turn.unclear or turn.inquiries):
        return turn.before.asked if turn.before.HasField("asked") else None
    return questions.next_question(turn, advanced=advanced) if turn.number else None
