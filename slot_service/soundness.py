"""Checks a state that the fold may not have made itself, such as an imported one."""

from slot_service import limits, sanitiser
from slot_service.turn import RefusedError
from tripgraph.errors import InvalidArgumentError
from tripgraph.v1.state_pb2 import TripState


def check(state: TripState) -> None:
    try:
        _check_outline(state)
        _check_money(state)
    except RefusedError as refusal:
        raise InvalidArgumentError(f"state.{refusal.key}: {refusal.english}") from None


def _require(holds: object, field: str, fault: str) -> None:
    if not holds:
        raise RefusedError(field, fault, fault)


def _check_outline(state: TripState) -> None:
    marks, memory = state.annotations, state.memory
    _require(state.language_code in ("", "en", "zh"), "language_code", 'It must be "en" or "zh".')
    _require(0 <= state.people <= limits.PEOPLE, "people", f"It must be from 1 to {limits.PEOPLE}.")
    _require(0 <= state.days <= limits.DAYS * limits.DESTINATIONS, "days", "It is out of range.")
    for name, items, most in (
        ("destinations", state.destinations, limits.DESTINATIONS),
        ("constraints", state.constraints, limits.CONSTRAINTS),
        ("preferences", state.preferences, limits.PREFERENCES),
        ("venues", state.venues, limits.VENUES),
        ("key_days", state.key_days, limits.KEY_DAYS),
        ("annotations.notes", marks.notes, limits.NOTES),
        ("annotations.links", marks.links, limits.LINKS),
        ("annotations.pins", marks.pins, limits.PINS),
        ("budget.pending_entries", state.budget.pending_entries, limits.PENDING_ENTRIES),
    ):
        _require(len(items) <= most, name, f"A trip holds at most {most}.")
    for places in (state.destinations, memory.previous_destinations):
        ids = {place.id for place in places if place.id and 0 <= place.days <= limits.DAYS * limits.DESTINATIONS}
        _require(len(ids) == len(places), "destinations", "Each needs an id of its own, and a possible number of days.")
    for day in filter(None, (state.start_date, state.end_date)):
        sanitiser.calendar_day(day, "dates", any_year=True)
    _require(state.start_date <= state.end_date or not state.end_date, "end_date", "It is before the start.")
    _require(state.start_date or not memory.start_stated, "start_date", "It is marked as stated, but missing.")
    _require(state.end_date or not memory.end_stated, "end_date", "It is marked as stated, but missing.")
    for key_day in (*state.key_days, *memory.set_aside_key_days):
        if key_day.date:
            sanitiser.calendar_day(key_day.date, "key_days")


def _check_money(state: TripState) -> None:
    budget, memory = state.budget, state.memory
    entries = [*budget.pending_entries, *budget.latest_entries]
    moneys = [money for entry in entries for money in (entry.original, entry.converted)]
    moneys += [limit.cap for limit in state.constraints]
    figures = [budget.total, budget.spent, budget.pending, budget.each, budget.extra, *(each.amount for each in moneys)]
    figures += [figure for totals in budget.categories for figure in (totals.spent, totals.pending)]
    for figure in filter(None, figures):
        _require(abs(sanitiser.decimal(figure, "budget")) <= limits.AMOUNT, "budget", "An amount is too large.")
    for code in filter(
        None, (budget.currency, memory.default_currency, *memory.currencies, *(each.currency for each in moneys))
    ):
        sanitiser.currency(code, "budget")
    for rate in (*memory.rates, *(entry.rate for entry in entries if entry.HasField("rate"))):
        _require(sanitiser.decimal(rate.value, "budget") > 0, "budget", "An exchange rate must be above zero.")
        sanitiser.calendar_day(rate.date, "budget", any_year=True)
    has_money = budget.total or budget.each or entries or budget.categories
    _require(memory.currencies or not has_money, "memory.currencies", "It lacks the currency of the budget.")
