"""One piece of news about who comes."""

from dataclasses import dataclass

from signal_service.message import Clause
from signal_service.rules.party.who.rolls import Roll

# Keys of the vocabulary's [party] table.
JOINING = ("joins", "in", "more")
LEAVING = ("leaves", "out", "fewer")


@dataclass(frozen=True, slots=True)
class Change:
    """`people` is below 0 for those who drop out. `who` is the list that names them, if any does."""

    clause: Clause
    people: int
    who: Roll | None
    # Whether it names nobody new, and so may only retell the change before it.
    is_echo: bool = False
    # Whether it goes the way of the change before it: "and so is Jess".
    is_likewise: bool = False
