"""A conversation with the signal and slot services' own code, in this process: quick enough for thousands of turns."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cache

from signal_service.extractor import Extractor, respond
from slot_service.advance import advance
from slot_service.turn import Policy
from tripgraph import atlas, ledger
from tripgraph.v1.ledger_pb2 import STANDING_CURRENT
from tripgraph.v1.signal_service_pb2 import ExtractRequest
from tripgraph.v1.slot_service_pb2 import AdvanceRequest, Rewind
from tripgraph.v1.state_pb2 import TripState


@cache
def _stages():
    return Extractor(atlas.load()), Policy(atlas.load())


@dataclass(frozen=True)
class Chat:
    """The conversation after some turns. `say` gives the next one, so several wordings can start from the same."""

    today: object
    state: TripState
    turn: int = 0
    reply: str = ""
    signals: tuple = ()
    entries: tuple = ()
    before: "Chat | None" = None

    @classmethod
    def start(cls, today, language=""):
        opening = AdvanceRequest(today=today.isoformat(), language_code=language)
        return cls(today, advance(opening, _stages()[1]).state)

    def say(self, text, previous_reply=None):
        extractor, policy = _stages()
        turn, today = self.turn + 1, self.today.isoformat()
        asked = ExtractRequest(text=text, state=self.state, today=today, turn=turn, previous_reply=self.reply)
        if previous_reply is not None:
            asked.previous_reply, asked.foreign_reply = previous_reply, bool(previous_reply)
            if self.state.asked.text not in previous_reply:
                asked.state.ClearField("asked")
        extracted = respond(extractor.read(asked, self.today))
        request = AdvanceRequest(state=self.state, signals=extracted.signals, turn=turn, today=today)
        request.language_code = self.state.language_code or extracted.language_code
        restored = self._undone(extracted.signals, request)
        advanced = advance(request, policy)
        if advanced.wants_older_entries:
            request.older_entries.extend(restored.current_entries())
            request.has_older_entries = True
            advanced = advance(request, policy)
        reply = " ".join(filter(None, [advanced.statement, advanced.next_question.text]))
        base = Chat(self.today, advanced.state, entries=tuple(advanced.entries), before=restored)
        kept = base if advanced.advanced else replace(restored, state=advanced.state)
        return replace(kept, turn=turn, reply=reply, signals=tuple(extracted.signals))

    def current_entries(self):
        rows, chat = [], self
        while chat:
            rows, chat = [*map(copy, chat.entries), *rows], chat.before
        ledger.mark_standing(rows)
        return [row for row in rows if row.standing == STANDING_CURRENT]

    def _undone(self, signals, request):
        """The conversation that an undo leads back to, which the request is told of. Redo is left to the gateway."""
        target, entries, steps = self, [], 0
        for command in (signal.rewind for signal in signals if signal.HasField("rewind") and not signal.rewind.redo):
            while target.before and steps < max(command.steps, 1):
                target, entries, steps = target.before, [*target.entries, *entries], steps + 1
        if steps:
            request.rewind.CopyFrom(Rewind(state=target.state, entries=entries, steps=steps))
        return target
