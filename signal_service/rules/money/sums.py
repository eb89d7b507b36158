"""Gathers around each amount the words that tell what it is: its cues, what it is for, and what it is given per."""

from dataclasses import replace
from itertools import pairwise

from signal_service.mentions.amounts import Amount, Currency
from signal_service.mentions.lengths import Length
from signal_service.message import Message
from signal_service.reading import Reading
from signal_service.rules.money.neighbours import look_around
from signal_service.rules.money.passages import ABOUT_MONEY, DEALINGS, DECISIVE, Sum, cues_in, loose_weight, whole
from signal_service.rules.money.things import hits_in, name_thing, unexplained
from signal_service.text.phrases import Hit

_MOST_SUMS = 200
# "Booked a room for 4" counts people.
_SMALLEST_PRICE_FOR = 10
_LARGEST_COUNT = 20
_PURCHASES = frozenset({"paid", "booked", "set_aside"})
# The cues that one amount of a list passes to the next: "paid 400 for flights and 240 for the hotel".
_CARRIED = frozenset({"paid", "booked", "unpaid", "set_aside", "quote", "priced", "refund", "planned", "unrelated"})


def gather_sums(reading: Reading) -> list[Sum]:
    message = reading.message
    found = [(at, amount) for at, amount in message.mentions(Amount) if at not in reading.claimed][:_MOST_SUMS]
    sums = [
        Sum(message, [whole(message.clause_at(at))], at=at, amount=amount, roles=message.roles("amount_role", at))
        for at, amount in found
    ]
    sums = [each for each in sums if each.amount.currency or not _is_count(each)]
    for first, second in pairwise(sums):
        if first.clause is second.clause:
            border = _border(first, second)
            first.reach, second.reach = [range(first.own.start, border)], [range(border, second.own.stop)]
    for each in sums:
        each.reach = [_own_dealing(each)]
    occupied = {each.clause.index for each in sums}
    for each in sums:
        each.cues = cues_in(message, each.own)
        look_around(each, occupied)
        each.thing = name_thing(message, each.reach, each.at, follows=each.plays("for_item"))
        each.amount = _with_later_currency(each)
        each.per = list(
            dict.fromkeys([*each.amount.per, *(hit.key for hit in per_phrases(each)), *_daily(reading, each)])
        )
    _carry_cues(sums)
    return sums


def _is_count(each: Sum) -> bool:
    """A figure that counts or numbers something, as the 2 of "2 x 38" does."""
    tokens = each.message.tokens
    counts = (at for hit in each.clause.of("counted")[:1] for at in range(hit.start, hit.end))
    if each.plays("count") or each.at == next((at for at in counts if "small" in tokens[at].kinds), None):
        return True
    if each.plays("likely_count"):
        is_dealt_in = each.clause.has("money", "budget", *DEALINGS) or each.clause.has("counted")
        return not is_dealt_in or (each.value < _SMALLEST_PRICE_FOR and each.clause.has("item"))
    return _counts_next_word(each)


def _counts_next_word(each: Sum) -> bool:
    """ "12 elk" and "3 cruise ships" are no money, though "paid 25 rupiahs" and "a 200 deposit" are."""
    message, after = each.message, range(each.at + 1, min(each.at + 2, each.clause.end))
    if not after or message.tokens[after.start].is_chinese or each.value % 1 or each.amount.per or each.plays("budget"):
        return False
    is_unknown = bool(unexplained(message, after, *ABOUT_MONEY))
    if each.value < _LARGEST_COUNT:
        return is_unknown or bool(hits_in(message, [after], "item"))
    return is_unknown and not (
        each.clause.has("money", "budget", *DEALINGS) or each.clause.has("item") and each.plays("was")
    )


def _border(first: Sum, second: Sum) -> int:
    """Where the words between two amounts of a clause pass from one to the other."""
    clause = first.clause
    between = range(first.at + 1, second.at)
    if links := [hit.start for hit in clause.of("link", "and") if hit.start in between]:
        return links[-1]
    items = [hit for hit in clause.of("item") if hit.start in between]
    named_before = any(first.own.start <= hit.start < first.at for hit in clause.of("item"))
    if items and named_before:
        return items[0].start
    ends = [hit.end for hit in clause.of("amount_role") if hit.start == first.at and hit.end <= second.at]
    ends += [hit.end for hit in clause.of("money", "deposit", "refund") if hit.start == first.at + 1]
    return max([*ends, first.at + 1]) if not items or "for_item" in first.roles else first.at + 1


def _own_dealing(each: Sum) -> range:
    """An amount's stretch without another dealing that is joined to it: "cancelled the villa and booked one for 900"."""
    message, start, stop = each.message, each.own.start, each.own.stop
    for joint in hits_in(message, [each.own], "next_dealing"):
        sides = range(start, joint.start), range(joint.start, stop)
        own, other = sides if joint.start > each.at else sides[::-1]
        if own and other and cues_in(message, own) & _PURCHASES and _stands_alone(message, other):
            start, stop = own.start, own.stop
    return range(start, stop)


def _stands_alone(message: Message, part: range) -> bool:
    cues = cues_in(message, part)
    return "cancel" in cues or bool(cues & {"paid", "refund"} and hits_in(message, [part], "item"))


def _with_later_currency(each: Sum) -> Amount:
    """ "$150 a day, Australian"."""
    message = each.message
    following = (
        at
        for at in range(each.at + 1, min(each.at + 3, len(message.tokens) - 1))
        if "edge" in message.tokens[at + 1].kinds
    )
    named = next((value for at in following if isinstance(value := message.tokens[at].value, Currency)), None)
    return replace(each.amount, currency=named.key) if named and not each.amount.currency.isupper() else each.amount


def _carry_cues(sums: list[Sum]) -> None:
    """In a list, an amount without a verb takes that of the one before, or a closing "both paid"."""
    for before, each in pairwise(sums):
        is_listed = each.thing.hit or (each.thing.label and (each.loose <= 2 or each.plays("for_item")))
        if is_listed and before.clause.sentence == each.clause.sentence and not each.cues & DECISIVE:
            each.cues |= before.cues & (_CARRIED | {"done"})
    for after, each in pairwise(reversed(sums)):
        if each.thing.label and not each.cues & DECISIVE and (after.has("all") or not after.says_itself(*DECISIVE)):
            each.cues |= after.cues & {"paid", "booked", "all"} | (after.cues & _CARRIED if after.has("all") else set())


def per_phrases(each: Sum) -> list[Hit]:
    """The words for what an amount is given per, near it or as a clause of their own: "500, per person"."""
    message, is_total = each.message, each.says_itself("total", "whole_trip")
    bare = [
        part
        for part in each.reach[1:]
        if not (is_total or loose_weight(message, part) or hits_in(message, [part], "item"))
    ]
    near = [
        hit
        for hit in hits_in(message, [each.own], "per")
        if loose_weight(message, range(min(hit.start, each.at), max(hit.end, each.at))) <= 3
    ]
    return near + hits_in(message, bare, "per")


def _daily(reading: Reading, each: Sum) -> list[str]:
    """In 玩5天，一天预算200 the one day is what the budget is for, and no length."""
    message = reading.message
    days = [at for at in range(max(each.own.start, each.at - 4), each.at) if message.tokens[at].value == Length(1)]
    if not days or each.cues & DEALINGS or each.has("unrelated"):
        return []
    if reading.state.days > 1 or any(at != days[0] for at, _ in message.mentions(Length)):
        reading.claimed.add(days[0])
        return ["day"]
    return []


def quantity(each: Sum) -> tuple[int, list[str]]:
    """How many a price is said to be for ("3 nights at 200 a night"), and what it is still to be multiplied by."""
    message, per, times = each.message, list(each.per), 1
    lengths = [value for part in each.reach for at in part if isinstance(value := message.tokens[at].value, Length)]
    counts = {
        hit.key: count for hit in reversed(hits_in(message, each.reach, "counted")) if (count := message.number_in(hit))
    }
    by_time = [unit for unit in per if unit in ("night", "day")]
    is_unit_price = not per and each.plays("unit_price") and not each.has("total")
    if lengths and (by_time or is_unit_price):
        times, per = lengths[0].count, [unit for unit in per if unit not in by_time]
    if "rooms" in counts and (each.per or is_unit_price):
        return times * counts["rooms"], [unit for unit in per if unit in by_time]
    if "things" in counts and (len(each.per) > len(by_time) or (is_unit_price and times == 1)):
        return times * counts["things"], [unit for unit in per if unit in by_time]
    return times, per
