"""How the amounts of one message bear on each other, so that one payment is booked once."""

from dataclasses import replace
from decimal import Decimal
from itertools import chain, pairwise, permutations

from signal_service.reading import Reading
from signal_service.rules.money.figures import is_trip_currency
from signal_service.rules.money.instalments import with_part_payment
from signal_service.rules.money.passages import DEALINGS, DECISIVE, Sum
from signal_service.rules.money.units import quantity

_MOST_UNITS = 60
# A budget that is thought over stays within this factor.
_FURTHEST_RETHINK = 3


def relate(reading: Reading, sums: list[Sum]) -> list[Sum]:
    """The amounts that stand for themselves. Each has taken in what the others say of it."""
    _share_currency(sums)
    if any(each.says_itself("refund") and not each.plays("fee") for each in sums):
        # What came back is named, so what was kept of it needs no working out.
        sums = [each for each in sums if not each.plays("fee")]
    sums = _without_former(sums)
    sums = _without_reason(reading, _without_total(sums))
    sums = with_part_payment(reading, sums)
    kept = sums[:1]
    for each in sums[1:]:
        if stands := _restatement(reading, kept[-1], each):
            _absorb(stands, each if stands is kept[-1] else kept[-1])
            kept[-1] = stands
        else:
            kept.append(each)
    return [each for each in kept if each.clause.aside != "past" or each.plays("upshot", "set")]


def _share_currency(sums: list[Sum]) -> None:
    """A clause that names one currency names it for all its amounts: "1,200 euros out of a 2,000 budget"."""
    for each, other in chain(pairwise(sums), pairwise(reversed(sums))):
        if other.clause is each.clause and not other.amount.currency:
            other.amount = replace(other.amount, currency=each.amount.currency)


def _absorb(each: Sum, other: Sum) -> None:
    """Gives an amount what the words around another say of the same matter."""
    is_settled = each.cues & (DEALINGS - {"booked"})
    each.cues |= other.cues - (DECISIVE if is_settled else {"quote"}) - {"planned", "total"}
    each.reach += other.reach
    if (other.thing.hit and not each.thing.hit) or not each.thing.label:
        each.thing = other.thing
    if not each.amount.currency:
        each.amount = replace(each.amount, currency=other.amount.currency)


def _without_former(sums: list[Sum]) -> list[Sum]:
    """In 酒店不是1500，是2500 or "was 800, got it for 640", the first amount's words tell what the other is for."""
    former = [each for each in sums if each.plays("mistaken", "aside")]
    later = [each for each in sums if not each.plays("earlier")]
    former += [each for each in sums if each.plays("earlier") and not all(_are_apart(each, other) for other in later)]
    standing = [each for each in sums if each not in former]
    for each in former if standing else ():
        right = min(standing, key=lambda other: (other.clause is not each.clause, abs(other.at - each.at)))
        if _is_step(right) and each.plays("too_little"):
            # "2,000 is not enough, so add 500".
            right.cues.add("budget")
        elif not each.plays("aside"):
            right.replaces = each.value
            right.roles.add("set")
            right.per = right.per or ([] if right.says_itself("total") else each.per)
        else:
            each.cues -= {"refund", "priced", "up", "down"}
        _absorb(right, each)
    return standing


def _are_apart(each: Sum, other: Sum) -> bool:
    """Whether one amount is the budget and the other a purchase."""
    return any(one.says_itself("budget") and two.cues & DEALINGS for one, two in permutations((each, other)))


def _without_total(sums: list[Sum]) -> list[Sum]:
    """Of a total and the purchases that make it up, the purchases stand, as they say what the money went on."""
    if len(sums) < 3:
        return sums
    values = [each.value * quantity(each)[0] for each in sums]
    total = sums[values.index(max(values))]
    parts = [each for each in sums if each is not total]
    if sum(values) != 2 * max(values) or total.has("budget") or any(each.is_part or each.is_rest for each in parts):
        return sums
    if not all(each.thing.label for each in parts) or all(each.plays("have") for each in parts):
        return [total] if total.cues & DEALINGS or total.says_itself("total") else sums
    for each in parts:
        each.cues |= set() if each.cues & DEALINGS else total.cues & DEALINGS
    return parts


def _without_reason(reading: Reading, sums: list[Sum]) -> list[Sum]:
    """In "Gran gave us 1,000, so 7,000 in all", the first amount only explains the step from a budget of 6,000."""
    budget = Decimal(reading.state.budget.total or 0)
    if len(sums) != 2 or not budget or any(each.thing.hit or each.per for each in sums):
        return sums
    step, total = sums
    is_spending = step.says_itself("paid", "booked", "refund") or total.says_itself(*DEALINGS)
    is_spending |= total.says_itself("running") and not step.plays("contributed")
    if abs(total.value - budget) != step.value or is_spending or total.plays("left") or total.step:
        return sums
    if not (total.says_itself("budget") or (step.plays("contributed", "raise_by") and total.value > budget)):
        return sums
    total.cues, total.roles = {"budget"}, {"set"}
    return [total]


def _restatement(reading: Reading, first: Sum, second: Sum) -> Sum | None:
    """Where two amounts in a row are one payment or one budget told twice, the one that stands."""
    if first.value == second.value and _is_step(second):
        # "Mum sent me 400, so add 400 to the budget" tells of it twice.
        first.cues -= DEALINGS | {"unrelated"}
        return second
    if _is_budget_rethought(first, second):
        second.roles.add("set")
        second.cues.add("budget")
        return second
    if first.says_itself("running") and second.says_itself("log") and not second.thing.label:
        # "Just over 3,000 so far, so put 3,100".
        return second
    if _are_two_matters(first, second):
        return None
    if second.loose > 1 or (second.thing.hit and first.thing.label not in ("", second.thing.label)):
        return second if second.has("final") and _is_outcome(first, second) else None
    if converted := _converted(reading, first, second):
        return converted
    if bool(first.per) != bool(second.per):
        return _unit_or_total(reading, *((first, second) if first.per else (second, first)))
    if first.value == second.value and not (first.says_itself("paid") and second.says_itself("paid")):
        return second if second.cues & DEALINGS else first
    is_ceiling = first.has("budget", "outlay") and second.has("cap") and first.value < second.value < 2 * first.value
    is_correction = second.says_itself("mistake", "correct") and not second.thing.label
    return second if is_ceiling or is_correction or _is_outcome(first, second) else None


def _is_step(each: Sum) -> bool:
    return each.plays("raise_by", "lower_by") and not (each.says_itself(*DEALINGS) or each.plays("for_item"))


def _is_budget_rethought(first: Sum, second: Sum) -> bool:
    """ "I was going to say 1,000 for the budget, but I know myself, so put 1,300"."""
    is_limit = first.has("budget", "whole_trip") or first.plays("suffices")
    if not is_limit or first.clause.sentence != second.clause.sentence or first.per != second.per:
        return False
    if first.thing.hit and not first.plays("budget", "suffices"):
        return False
    if second.is_for_item or second.says_itself(*DECISIVE - {"budget"}) or first.cues & DEALINGS:
        return False
    is_comparable = first.value / _FURTHEST_RETHINK < second.value < first.value * _FURTHEST_RETHINK
    is_bare = len(second.own) == 1 and not second.cues & DEALINGS
    is_new = second.plays("set", "raise_to", "upshot") or is_bare or (first.clause.aside and second.loose <= 2)
    return bool(is_comparable and is_new) and not second.plays("raise_by", "lower_by", "left")


def _are_two_matters(first: Sum, second: Sum) -> bool:
    is_listed = first.is_paid and first.thing.label and not first.says_itself("quote", "priced")
    if is_listed and second.thing.label not in ("", first.thing.label) and not second.has("final", "mistake"):
        return True
    both_named = (first.thing.label or first.plays("for_item")) and (second.thing.hit or second.plays("for_item"))
    if both_named and second.thing.label not in ("", first.thing.label):
        return True
    if first.plays("have") and not first.cues & DEALINGS and second.cues & DEALINGS:
        return True
    if first.plays("contributed", "raise_by", "lower_by") and second.cues & DEALINGS:
        return True
    if second.says_itself("again") or second.plays("left", "fee", "raise_by", "lower_by"):
        return True
    is_spent_of_budget = any(
        one.has("budget", "cap", "for_trip") and other.cues & DEALINGS for one, other in permutations((first, second))
    )
    return is_spent_of_budget or first.has("refund") != second.has("refund")


def _converted(reading: Reading, first: Sum, second: Sum) -> Sum | None:
    """Of "2,000 yen, about $13", what it came to in the trip's currency; but a new budget is as it was first said."""
    ours = [each for each in (first, second) if is_trip_currency(reading, each.amount)]
    if not (first.amount.currency and second.amount.currency) or len(ours) != 1:
        return None
    return ours[0] if reading.state.budget.HasField("total") else first


def _is_outcome(price: Sum, paid: Sum) -> bool:
    """ "It was 800, but I paid 640"."""
    is_told = paid.says_itself("paid", "booked", "final", "mistake") and not paid.says_itself("running")
    return is_told and not price.says_itself("paid", "booked", "refund", "unpaid")


def _unit_or_total(reading: Reading, unit: Sum, total: Sum) -> Sum | None:
    """Of "320 each, 640 in all" the total stands, but a budget for each goes on following the party."""
    count = total.value / unit.value if unit.value else 0
    if count % 1 or not 1 < count <= _MOST_UNITS or (unit.thing.hit and total.has("budget")):
        return None
    follows = unit.per == ["person"] and count == reading.state.people and not (unit.cues | total.cues) & DEALINGS
    total.roles.discard("unit_price")
    if unit.thing.hit and total.plays("stated") and not (unit.cues | total.cues) & {*DEALINGS, "done"}:
        # Who only works out what a thing would come to has not bought it.
        unit.cues.add("quote")
        total.cues.add("quote")
    return unit if follows else total
