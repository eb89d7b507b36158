"""Which words of a clause belong to which of its amounts."""

from itertools import pairwise

from signal_service.message import Message
from signal_service.rules.money.passages import Sum, cues_in
from signal_service.rules.money.things import hits_in

_PURCHASES = frozenset({"paid", "booked", "set_aside"})


def part_clauses(sums: list[Sum]) -> None:
    """Narrows each amount's reach from its clause to its own stretch."""
    for first, second in pairwise(sums):
        if first.clause is second.clause:
            border = _border(first, second)
            first.reach, second.reach = [range(first.own.start, border)], [range(border, second.own.stop)]
    for each in sums:
        each.reach = [_own_dealing(each)]


def _border(first: Sum, second: Sum) -> int:
    """Where the words between two amounts of a clause pass from one to the other."""
    clause = first.clause
    between = range(first.at + 1, second.at)
    openers = [hit.start for hit in clause.of("money", "budget") if hit.start in between[1:]]
    if openers and cues_in(first.message, range(first.own.start, first.at)) & _PURCHASES:
        return openers[0]
    if links := [hit.start for hit in clause.of("link", "and") if hit.start in between]:
        return links[-1]
    if joints := [hit.start for hit in clause.of("next_dealing") if hit.start in between]:
        return joints[-1]
    items = [hit for hit in clause.of("item") if hit.start in between]
    named_before = any(first.own.start <= hit.start < first.at for hit in clause.of("item"))
    if items and named_before:
        return items[0].start
    ends = [hit.end for hit in clause.of("amount_role") if hit.start == first.at and hit.end <= second.at]
    ends += [hit.end for hit in clause.of("money", "deposit", "refund") if hit.start == first.at + 1]
    return max([*ends, first.at + 1]) if not items or "for_item" in first.roles else first.at + 1


def _own_dealing(each: Sum) -> range:
    """A stretch without another dealing that is joined to it: "cancelled the villa and booked one for 900"."""
    message, start, stop = each.message, each.own.start, each.own.stop
    stop = next((hit.start for hit in hits_in(message, [each.own], "next_wish") if hit.start > each.at), stop)
    for joint in hits_in(message, [range(start, stop)], "next_dealing"):
        sides = range(start, joint.start), range(joint.start, stop)
        own, other = sides if joint.start > each.at else sides[::-1]
        is_purchase = own and (cues_in(message, own) & {*_PURCHASES, "budget"} or hits_in(message, [own], "item"))
        if is_purchase and other and _stands_alone(message, other):
            start, stop = own.start, own.stop
    return range(start, stop)


def _stands_alone(message: Message, part: range) -> bool:
    cues = cues_in(message, part)
    return "cancel" in cues or bool(cues & {"paid", "refund"} and hits_in(message, [part], "item"))
