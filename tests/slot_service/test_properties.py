import random
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal

import pytest
from google.protobuf.descriptor import FieldDescriptor

from slot_service import soundness
from tests.slot_service.traveller import (
    Trip,
    answer,
    budget,
    dates,
    days,
    expense,
    go,
    joined,
    key_day,
    limit,
    mark,
    party,
    rate,
    venue,
    wish,
)
from tripgraph import ledger
from tripgraph.errors import InvalidArgumentError, NotFoundError
from tripgraph.v1.signal_pb2 import Signal

PLACES = ["Italy", "Rome", "Florence", "Japan", "Tokyo", "Kyoto", "Bali", "Colosseum", "Zorblaxia"]
OPERATIONS = [
    "visit",
    "add",
    "add",
    "remove",
    "replace",
    "replace_all",
    "keep_only",
    "go_back",
    "what_about",
    "compare",
    "focus",
]
EXPENSES = [
    "spend",
    "spend",
    "reserve",
    "reserve",
    "settle",
    "part_pay",
    "cancel",
    "refund",
    "correct",
    "running_total",
    "left",
    "remove",
]
KEYS = ["slot:budget", "slot:duration_total", "slot:people", "slot:dates", "slot:destination:it/rome"]
ODD_TEXTS = [
    "",
    " ",
    "NaN",
    "-0",
    "1e400",
    "9" * 13,
    "0.001",
    "12.5",
    "7",
    "EUR",
    "MMK",
    "$",
    "¥",
    "2026-04-10",
    "9999-12-31",
]
ODD_TEXTS += ["1900-01-01", "it/rome", "unverified/", "Rome", "1-1", "yes", "\x00", "𝟙𝟚", "很长" * 200, *KEYS]
ODD_NUMBERS = [0, 1, 2, 5, -1, 366, 999, 2**31 - 1, -(2**31)]


def likely_signal(dice, trip):
    """Something that a traveller might say, whether or not it fits the trip."""
    pick, count = dice.choice, dice.randint(1, 9)
    amount = f"{dice.randint(1, 90000) / 100} {pick(['', '', '', 'EUR', 'JPY', 'CNY', 'MMK'])}"
    label, category = pick([("hotel", "lodging"), ("taxi", "transport"), ("dinner", "food"), ("", "unspecified")])
    day = f"2026-04-{dice.randint(1, 28):02}"
    spending = expense(
        pick(EXPENSES), pick([amount, amount, ""]), label, category, pick(["", "", "", "person", "night"])
    )
    return pick(
        [
            *[spending] * 6,
            *[go(*(pick([name, (name, count)]) for name in dice.sample(PLACES, pick([1, 1, 2]))), how=pick(OPERATIONS))]
            * 3,
            days(
                count, pick(["set", "total", "correct", "uncued", "adjust", "clear"]), pick([None, None, *PLACES[:4]])
            ),
            pick([dates(day), dates(end=day), dates("2026-04-05", day), dates(shift_days=count), dates(clear=True)]),
            pick([party(count), party(0), joined(count - 5)]),
            budget(amount, pick(["set", "set", "adjust", "clear"]), pick(["", "", "person", "day"])),
            rate(pick(["EUR", "MMK", "JPY"]), count, pick(["USD", "CNY"])),
            pick([limit("mobility", f"limit{count}", hard=True), wish("hiking", strenuous=True), wish("luxury")]),
            pick([key_day("match", day=count), key_day("talk", date=day), venue("Colosseum")]),
            mark(pick(KEYS), **{pick(["locked", "paused"]): count < 4}),
            *[answer(pick(["", *(choice.id for choice in trip.question.choices)]))] * 2,
        ]
    )


def fill(message, dice, depth=0):
    """Any values at all, in any of a message's fields."""
    for field in message.DESCRIPTOR.fields:
        if dice.random() < (0.9 if field.name in ("operation", "amount") else 0.5) and depth < 4:
            _fill_field(message, field, dice, depth)


def _fill_field(message, field, dice, depth):
    if field.message_type:
        inner = getattr(message, field.name)
        inner = inner.add() if field.is_repeated else inner
        inner.SetInParent()
        fill(inner, dice, depth + 1)
        return
    values = {
        FieldDescriptor.TYPE_STRING: ODD_TEXTS,
        FieldDescriptor.TYPE_BOOL: [True, False],
        FieldDescriptor.TYPE_ENUM: [*range(11), 99],
        FieldDescriptor.TYPE_DOUBLE: [0.5, -1, float("nan")],
    }
    value = dice.choice(values.get(field.type, ODD_NUMBERS))
    if field.is_repeated:
        getattr(message, field.name).append(value)
    else:
        setattr(message, field.name, value)


def check_invariants(trip):
    state, totals = trip.state, trip.budget
    soundness.check(state)
    assert ledger.replay(trip.rows) == ledger.totals(totals)
    for account in ("spent", "pending"):
        parts = [Decimal(getattr(each, account)) for each in totals.categories]
        assert sum(parts) == Decimal(getattr(totals, account)) and min(parts, default=0) >= 0
    assert sum(Decimal(entry.converted.amount or 0) for entry in totals.pending_entries) == Decimal(totals.pending)
    assert state.focus.id in [place.id for place in state.destinations] or not (state.focus.id or state.destinations)
    assert trip.last.changes or not ledger.replay(trip.last.entries)
    assert trip.reply


@pytest.mark.parametrize("seed", range(20))
def test_the_totals_equal_an_independent_sum_for_any_order_of_events(seed):
    dice, trip = random.Random(seed), Trip(budget("100000 USD"), rate("EUR", "1.1", "USD"))
    total, spent, bought, owed = Decimal(100000), Decimal(0), {}, {}
    for number in range(60):
        figure, currency = Decimal(dice.randint(1, 50000)) / 100, dice.choice(["USD", "EUR"])
        value = (figure * Decimal("1.1" if currency == "EUR" else 1)).quantize(Decimal("0.01"), ROUND_HALF_UP)
        amount, label = f"{figure} {currency}", f"thing{number}"
        event = dice.choice(["adjust", "spend", "reserve", "settle", "cancel", "refund", "correct", "running_total"])
        if event in ("settle", "cancel", "correct"):
            if not (known := bought if event == "correct" else owed):
                continue
            label = dice.choice(sorted(known))
        trip.say(budget(amount, "adjust") if event == "adjust" else expense(event, amount, label))
        if event == "adjust":
            total += value
        elif event == "reserve":
            owed[label] = value
        elif event == "refund":
            spent = max(spent - value, 0)
        elif event == "running_total":
            spent = value
        elif event != "cancel":
            spent, bought[label] = max(spent + value - bought.get(label, 0), 0), value
        if event in ("settle", "cancel"):
            del owed[label]
        got = trip.budget
        assert [Decimal(each) for each in (got.total, got.spent, got.pending)] == [total, spent, sum(owed.values())]


@pytest.mark.parametrize("seed", range(30))
def test_the_rows_replay_to_the_totals_and_undo_restores_the_state_before(seed):
    dice, trip = random.Random(seed), Trip(language=["en", "zh"][seed % 2])
    for _ in range(60):
        before = trip.state
        trip.say(*(likely_signal(dice, trip) for _ in range(dice.randint(1, 3))))
        check_invariants(trip)
        if trip.last.advanced and dice.random() < 0.3:
            after = trip.state
            assert trip.undo().state == before
            check_invariants(trip)
            if dice.random() < 0.5:
                assert trip.redo().state == after
    while trip.past:
        trip.undo()
    assert (ledger.replay(trip.rows), trip.places) == ({}, [])


@pytest.mark.parametrize("seed", range(20))
def test_any_signals_give_a_result_or_a_clean_refusal(seed):
    dice, trip = random.Random(seed), Trip(language=["en", "zh"][seed % 2])
    for _ in range(100):
        signal = Signal()
        _fill_field(signal, dice.choice(Signal.DESCRIPTOR.oneofs[0].fields), dice, 0)
        if dice.random() < 0.5:
            trip.say(signal, likely_signal(dice, trip))
        else:
            with suppress(InvalidArgumentError, NotFoundError):
                trip.edit(signal)
        check_invariants(trip)


def test_a_budget_from_turn_1_is_right_and_adjustable_in_turn_1000_and_the_state_stays_small():
    dice, trip = random.Random(1), Trip(go("Rome"), budget(50000))
    sizes = []
    while trip.turn < 1000:
        switch = go(f"Village {trip.turn}", how="replace_all")
        trip.say(
            expense("spend", "12.5", f"snack {trip.turn}"),
            switch,
            key_day(f"fair {trip.turn}"),
            party(dice.randint(1, 9)),
        )
        sizes.append(trip.state.ByteSize())
    trip.say(budget(500, "adjust"))
    assert (trip.budget.total, Decimal(trip.budget.spent)) == ("50500", Decimal("12.5") * 998)
    assert max(sizes) < 1.1 * sizes[150] < 8000
