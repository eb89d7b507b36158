"""Gathers around each amount the words that tell what it is: its cues, what it is for, and what it is given per."""

from dataclasses import replace
from decimal import Decimal
from itertools import groupby, pairwise

from signal_service.mentions.amounts import Amount, Currency
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.money.counts import is_count, is_weight
from signal_service.rules.money.figures import is_trip_currency
from signal_service.rules.money.neighbours import look_around
from signal_service.rules.money.passages import DEALINGS, DECISIVE, Sum, is_request, whole
from signal_service.rules.money.stretches import part_clauses
from signal_service.rules.money.things import Thing, name_thing
from signal_service.rules.money.units import units_of

_MOST_SUMS = 200
_DEAREST_SIGHT = 300
_LONGEST_NAME = 2.5
# The cues that one amount of a list passes to the next: "paid 400 for flights and 240 for the hotel".
_CARRIED = DEALINGS - {"deposit", "cancel"} | {"quote", "priced", "planned", "unrelated"}
_NOT_OF_THE_PAST = frozenset({"unpaid", "owed", "set_aside", "refund", "planned"})


def gather_sums(reading: Reading) -> list[Sum]:
    message = reading.message
    found = [(at, amount) for at, amount in message.mentions(Amount) if at not in reading.claimed][:_MOST_SUMS]
    sums = [_sum_at(message, at, amount) for at, amount in found]
    sums = [each for each in sums if not (is_weight(each) if each.amount.currency else is_count(each))]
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
        if _is_raised_for_prices(reading, each):
            each.thing, each.cues = Thing(), each.cues - {"priced", "opinion", "quote"}
    _pair_up(sums)
    _mark_list(sums)
    _carry_cues(sums)
    return sums


def _sum_at(message: Message, at: int, amount: Amount) -> Sum:
    roles = message.roles("amount_role", at) | message.roles("amount_setting", at)
    return Sum(message, [whole(message.clause_at(at))], at=at, amount=amount, roles=roles)


def _pair_up(sums: list[Sum]) -> None:
    """In "lunch and the taxi were 24 and 17", the things and their prices come in the same order."""
    for clause, group in groupby(sums, lambda each: each.clause):
        first, *others = group
        items = clause.of("item")
        if others and len(items) == 1 + len(others) and items[-1].end <= first.at:
            for each, hit in zip((first, *others), items, strict=True):
                each.thing = name_thing(each.message, [range(hit.start, hit.end)], hit.start)
                each.roles |= first.roles & {"was"}


def _mark_list(sums: list[Sum]) -> None:
    named = (each for each in sums if each.thing.label and len(each.own) > 1)
    lines = [each for each in named if each.loose <= _LONGEST_NAME and not each.per]
    if len({each.thing.label for each in lines}) > 1 and any(each.thing.hit for each in lines):
        for each in lines:
            each.is_listed = not each.is_round or each.thing.hit is not None


def _is_beside_in_plan(reading: Reading, each: Sum) -> bool:
    """A request may list sights, meals or trains right beside its budget: 广州4天 白云山 4000."""
    hit, tokens = each.thing.hit, each.message.tokens
    if hit is None or not is_request(reading) or each.cues & DECISIVE or each.value < _DEAREST_SIGHT:
        return False
    if "venue" in tokens[hit.start].kinds or (each.is_field and each.is_round and hit.start > each.at):
        return True
    if each.thing.category == "lodging" or not tokens[hit.start].is_chinese:
        return False
    is_joined = hit.start in each.own and hit.end <= each.at and tokens[each.at - 1].end == tokens[each.at].start
    is_attribute = each.plays("for_item") and hit.start > each.at + 1
    return not (is_joined or is_attribute) and (each.is_round or hit.start not in each.own or each.has("enough"))


def _is_raised_for_prices(reading: Reading, each: Sum) -> bool:
    """In "flights have gone up, so make it 5,500 each" the flights are only the reason: the sum tops the budget."""
    hit, budget = each.thing.hit, reading.state.budget.total
    if not (hit and budget) or hit.start >= each.own.start or each.cues & DEALINGS:
        return False
    if each.plays("raise_by"):
        entries = (*reading.state.budget.latest_entries, *reading.state.budget.pending_entries)
        is_booked = any(entry.category == each.thing.command().category for entry in entries)
        return each.has("priced", "opinion") and not (is_booked or each.says_itself("priced", "done"))
    if not each.plays("set", "raise_to", "suffices"):
        return False
    total = each.value * (reading.state.people if each.per == ["person"] else not each.per)
    return (
        total > Decimal(budget)
        and is_trip_currency(reading, each.amount)
        and (each.plays("suffices") or not each.says_itself("priced"))
    )


def _with_later_currency(each: Sum) -> Amount:
    """A currency may close the clause, or stand as the next: "$150 a day, Australian"."""
    for token, after in pairwise(each.message.tokens[each.at + 1 : each.at + 4]):
        if isinstance(token.value, Currency) and "edge" in after.kinds and not each.amount.currency.isupper():
            return replace(each.amount, currency=token.value.key)
    clause = each.message.beside(each.clause, 1)
    if clause and clause.has("restated_currency") and not each.amount.currency:
        for _, named in each.message.mentions(Currency, clause):
            return replace(each.amount, currency=named.key)
    return each.amount


def _carry_cues(sums: list[Sum]) -> None:
    """In a list, an amount without a verb takes that of the one before, or a closing "both paid"."""
    for before, each in pairwise(sums):
        if before.clause.aside != each.clause.aside or each.has("cap", "enough") or (each.per and each.plays("set")):
            continue
        if _goes_on_with_list(before, each):
            if before.clause.subject == "speaker" and not each.clause.has("subject"):
                each.cues.add("ours")
            is_past = each.plays("was") or each.says_itself("done", "one_day")
            each.cues |= before.cues & (_CARRIED | {"done"}) - (_NOT_OF_THE_PAST if is_past else set())
        elif before.clause.sentence == each.clause.sentence and not (
            each.cues - {"again"} or each.plays("set") or before.plays("mistaken")
        ):
            each.cues |= before.cues & {"quote"}
    for after, each in pairwise(reversed(sums)):
        if not each.thing.label or each.cues & DECISIVE or each.plays("have", "raise_to", "lower_by"):
            continue
        if after.has("all"):
            each.cues |= after.cues & {*_CARRIED, "all"}
        elif _is_closing_word(after) and each.clause.sentence == after.clause.sentence and not each.per:
            each.cues |= after.cues & {"paid", "booked", *(["unpaid"] if each.clause is after.clause else [])}


def _goes_on_with_list(before: Sum, each: Sum) -> bool:
    if before.clause.sentence != each.clause.sentence or each.cues & DECISIVE or each.plays("contributed"):
        return False
    is_named = (each.thing.label or each.has("one_day")) and (each.loose <= 2 or each.plays("for_item"))
    is_joined = each.clause is before.clause and not each.loose and each.hits("link") and not each.plays("raise_by")
    words = [[token.word for token in one.message.tokens[one.own.start : one.at]] for one in (before, each)]
    is_parallel = words[0] and words[0] == words[1] and not (each.loose or each.roles)
    return bool(each.thing.hit or is_named or is_joined or is_parallel)


def _is_closing_word(last: Sum) -> bool:
    """Whether what is said of a list's last amount comes after it, and so may be said of them all."""
    told = [hit for hit in last.hits("money") if hit.key in DECISIVE]
    return all(hit.start >= last.own.stop for hit in told)
