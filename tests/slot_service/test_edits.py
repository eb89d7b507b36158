import pytest

from slot_service.app import open_service
from tests.slot_service.traveller import (
    Trip,
    answer,
    budget,
    dates,
    days,
    expense,
    go,
    limit,
    mark,
    party,
    rate,
    resolve,
    wish,
)
from tripgraph.errors import InvalidArgumentError, NotFoundError
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.slot_service_pb2 import AdvanceRequest

MALFORMED = [
    (Signal(), "does not say what to change"),
    (Signal(dates={}), "does not say what to change"),
    (Signal(party={}), "does not say what to change"),
    (go(how="add"), "names no place"),
    (go("  "), "needs a name"),
    (budget("NaN"), "not a plain decimal"),
    (budget("1e9"), "not a plain decimal"),
    (budget("1,200"), "not a plain decimal"),
    (budget(-5), "above zero"),
    (budget(10**15), "at most"),
    (budget("100 XXQ"), "not a known currency"),
    (expense("spend", "5 MMK"), "no exchange rate from MMK"),
    (expense("spend", 5, quantity=-1), "quantity"),
    (rate("USD", 0, "CNY"), "not a possible exchange rate"),
    (dates("2026-02-30"), "not a date"),
    (dates("10/04/2026"), "not a date"),
    (dates("2026-04-10", "2026-04-01"), "before it starts"),
    (days(0), "from 1 to 366"),
    (party(-2), "from 1 to 999"),
    (Signal(note={"note": {"text": "x", "importance": float("nan")}}), "from 0 to 1"),
]
UNKNOWN = [
    (Signal(destination={"operation": "DESTINATION_OPERATION_ADD", "places": [{"id": "xx/y"}]}), "xx/y"),
    (days(2, "clear", at="Paris"), "Paris is not a destination"),
    (expense("settle", entry={"id": "9-9"}), "9-9"),
    (expense("correct", 5, entry={"id": "9-9"}), "9-9"),
    (resolve("over_budget"), "over_budget"),
    (mark("slot:nothing", locked=True), "slot:nothing"),
    (answer("maybe"), "maybe"),
]


@pytest.fixture
def trip():
    return Trip(go("Rome"), budget(1000))


@pytest.mark.parametrize(
    ("signal", "cause", "error"),
    [*((*case, InvalidArgumentError) for case in MALFORMED), *((*case, NotFoundError) for case in UNKNOWN)],
)
def test_a_bad_signal_is_an_error_in_an_edit_and_unclear_in_chat(trip, signal, cause, error):
    with pytest.raises(error, match=rf"^signals\[1\]: .*{cause}"):
        trip.edit(party(2), signal)
    trip.say(signal)
    assert cause in trip.last.unclear[0].text
    assert not trip.last.changes


def test_a_form_needs_to_give_only_the_kind_and_text_of_a_wish_or_limit(trip):
    trip.edit(wish("", text="Museums"), wish("", text="徒步登山"), limit("mobility", "", text="Bad knee"))
    assert [each.topic for each in trip.state.preferences] == ["museum", "hiking"]
    assert trip.conflicts == ["mobility_scenic_conflict"]


def test_counts_have_stated_limits(trip):
    with pytest.raises(InvalidArgumentError, match=r"signals\[2000\]: A trip holds at most 2,000 notes"):
        trip.edit(*(Signal(note={"note": {"text": f"note {number}"}}) for number in range(2001)))
    with pytest.raises(InvalidArgumentError, match="at most 500 things"):
        trip.edit(*[party(2)] * 501)


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: setattr(state.budget, "spent", "NaN"),
        lambda state: setattr(state.budget, "currency", "???"),
        lambda state: setattr(state, "start_date", "soon"),
        lambda state: setattr(state, "people", -1),
        lambda state: state.destinations.add(),
    ],
)
def test_a_damaged_state_is_refused(trip, damage):
    damage(trip.state)
    with pytest.raises(InvalidArgumentError, match=r"^state\."):
        trip.say()


async def test_the_service_takes_its_policy_from_the_settings(settings):
    settings = settings.model_copy(update={"date_range_boundary_mode": "exclusive"})
    async with open_service(settings) as (binding,):
        request = AdvanceRequest(signals=[dates("2026-04-10", "2026-04-14")], turn=1, language_code="en")
        response = await binding.servicer.advance(request, None)
    assert response.state.days == 4
    assert response.slots.nodes
