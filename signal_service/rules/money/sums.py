"""Gathers around each amount the words that tell what it is: its cues, what it is for, and what it is given per."""

from dataclasses import replace
from itertools import pairwise

from signal_service.mentions.amounts import Amount, Currency
from signal_service.reading import Reading
from signal_service.rules.money.counts import is_count
from signal_service.rules.money.neighbours import look_around
from signal_service.rules.money.passages import DECISIVE, Sum, is_request, whole
from signal_service.rules.money.stretches import part_clauses
from signal_service.rules.money.things import Thing, name_thing
from signal_service.rules.money.units import units_of

_MOST_SUMS = 200
_DEAREST_SIGHT = 300
# The cues that one amount of a list passes to the next: "paid 400 for flights and 240 for the hotel".
_CARRIED = frozenset({"paid", "booked", "unpaid", "set_aside", "quote", "priced", "refund", "planned", "unrelated"})


def gather_sums(reading: Reading) -> list[Sum]:
    message = reading.message
    found = [(at, amount) for at, amount in message.mentions(Amount) if at not in reading.claimed][:_MOST_SUMS]
    sums = [
        Sum(message, [whole(message.clause_at(at))], at=at, amount=amount, roles=message.roles("amount_role", at))
        for at, amount in found
    ]
    sums = [each for each in sums if each.amount.currency or not is_count(each)]
    part_clauses(sums)
    occupied = {each.clause.index for each in sums}
    if not (reading.state.budget.latest_entries or reading.state.budget.pending_entries):
        # With nothing in the books, what is dropped is a sight or a place.
        occupied |= {clause.index for clause in message.clauses if clause.has("money", "cancel", "called_off")}
    for each in sums:
        each.cues = set(each.own_cues)
        look_around(each, occupied)
        each.thing = name_thing(message, each.reach, each.at, follows=each.plays("for_item"))
        if _is_beside_in_plan(reading, each):
            each.thing, each.roles = Thing(), each.roles - {"for_item"}
        each.amount = _with_later_currency(each)
        each.per = units_of(reading, each)
    _carry_cues(sums)
    return sums


def _is_beside_in_plan(reading: Reading, each: Sum) -> bool:
    """A request may list sights, meals or trains right beside its budget: 广州4天 白云山 4000."""
    hit, tokens = each.thing.hit, each.message.tokens
    if hit is None or not is_request(reading) or each.cues & DECISIVE or each.value < _DEAREST_SIGHT:
        return False
    if "venue" in tokens[hit.start].kinds:
        return True
    if each.thing.category == "lodging" or not tokens[hit.start].is_chinese:
        return False
    is_joined = hit.start in each.own and hit.end <= each.at and tokens[each.at - 1].end == tokens[each.at].start
    is_attribute = each.plays("for_item") and hit.start > each.at + 1
    return not (is_joined or is_attribute) and (each.is_round or hit.start not in each.own or each.has("enough"))


def _with_later_currency(each: Sum) -> Amount:
    """A currency may close the clause, or stand as the next: "$150 a day, Australian"."""
    for token, after in pairwise(each.message.tokens[each.at + 1 : each.at + 4]):
        if isinstance(token.value, Currency) and "edge" in after.kinds and not each.amount.currency.isupper():
            return replace(each.amount, currency=token.value.key)
    return each.amount


def _carry_cues(sums: list[Sum]) -> None:
    """In a list, an amount without a verb takes that of the one before, or a closing "both paid"."""
    for before, each in pairwise(sums):
        if before.clause.aside != each.clause.aside or each.has("cap", "enough") or (each.per and each.plays("set")):
            continue
        is_named = each.thing.label or each.has("one_day")
        is_listed = each.thing.hit or (is_named and (each.loose <= 2 or each.plays("for_item")))
        if is_listed and before.clause.sentence == each.clause.sentence and not each.cues & DECISIVE:
            each.cues |= before.cues & (_CARRIED | {"done"})
        elif before.clause.sentence == each.clause.sentence and not (
            each.cues - {"again"} or each.plays("set") or before.plays("mistaken")
        ):
            each.cues |= before.cues & {"quote"}
    for after, each in pairwise(reversed(sums)):
        if not each.thing.label or each.cues & DECISIVE:
            continue
        if after.has("all"):
            each.cues |= after.cues & {*_CARRIED, "all"}
        elif not after.says_itself(*DECISIVE):
            each.cues |= after.cues & {"paid", "booked"}
