"""What a conflict rule finds, and the ways out that several offer."""

from collections.abc import Sequence
from typing import NamedTuple

from slot_service.trip.duration import total_signal
from slot_service.turn import Turn
from tripgraph.v1.facts_pb2 import Preference
from tripgraph.v1.signal_pb2 import (
    PreferenceCommand,
    Signal,
)
from tripgraph.v1.state_pb2 import Choice

MOST_ALIKE_WAYS = 2


class Finding(NamedTuple):
    text: str
    keys: Sequence[str]
    ways_out: Sequence[Choice]
    inputs: object


def way(turn: Turn, id: str, english: str, chinese: str, *signals: Signal) -> Choice:
    return Choice(id=id, text=turn.say(english, chinese), signals=signals)


def lengthen(turn: Turn, days: int) -> Choice:
    return way(turn, "lengthen", f"make the trip {days} days", f"延长到{days}天", total_signal(days))


def without(wish: Preference) -> Signal:
    return Signal(preference=PreferenceCommand(preference=Preference(topic=wish.topic), remove=True))
