from datetime import date

import pytest
from google.protobuf.json_format import MessageToDict

from signal_service.extractor import Extractor
from signal_service.model.grounding import ground
from signal_service.model.proposals import Proposal
from signal_service.model.quotes import Verdict
from tripgraph import atlas
from tripgraph.v1.facts_pb2 import SOURCE_MODEL
from tripgraph.v1.signal_service_pb2 import ExtractRequest

TRIP = ("it/rome", "it/florence")


def read(text, trip=TRIP):
    request = ExtractRequest(text=text, turn=2, state={"destinations": [{"id": place} for place in trip]})
    return Extractor(atlas.load()).read(request, date(2026, 3, 2))


def proposal(text, claim):
    """A claim is "slot=value" or "slot=value=mode", and quotes the whole text."""
    return Proposal(quote=text, **dict(zip(("slot", "value", "mode"), claim.split("="), strict=False)))


def summary(signal):
    """A signal's command as the words in it."""
    command = MessageToDict(signal)
    del command["evidence"]
    return str(command)


@pytest.mark.parametrize(
    ("text", "claim", "result"),
    [
        ("My heart is set on Lisbon", "destination=Lisbon", "VISIT pt/lisbon"),
        ("最近特别种草里斯本", "destination=Lisbon", "VISIT pt/lisbon"),
        ("Naples gets slotted in somewhere, another stop", "destination=Naples=add", "ADD it/naples"),
        ("Florence is for the chopping block", "destination=Florence=remove", "REMOVE it/florence"),
        ("佛罗伦萨就拉倒吧", "destination=佛罗伦萨=remove", "REMOVE it/florence"),
        ("We go to Naples as a detour", "destination=Naples=add", "ADD it/naples"),
        ("We are Chicago natives through and through", "origin=Chicago", "origin us/chicago"),
        ("The jaunt weighs in at a whopping nine days", "days=9", "duration 9"),
        ("Our gang musters six", "people=6", "party 6"),
        ("Mum has bursitis", "limit=health", "HEALTH bursitis"),
        ("Garlic is something we steer clear of", "limit=diet", "DIET garlic"),
        ("我妈肩周炎犯了", "limit=health", "HEALTH 肩周炎"),
        ("I'm a sucker for lighthouses", "like=lighthouses", "preference lighthouses"),
        ("I loathe escape rooms", "dislike=escape rooms", "escape_rooms avoid"),
    ],
)
def test_a_phrasing_that_the_rules_miss_is_filled_in(text, claim, result):
    reading = read(text)
    assert ground(reading, [proposal(text, claim)]) == {Verdict.ACCEPTED: 1}
    [signal] = [signal for signal in reading.signals if signal.evidence.source == SOURCE_MODEL]
    assert all(word in summary(signal) for word in result.split())
    assert text[signal.evidence.start : signal.evidence.end] == signal.evidence.words != ""


def test_a_date_counts_when_it_resolves_to_the_day_proposed():
    text = "Everything wraps for the lot of us come June 20"
    reading = read(text)
    reading.signals.clear()
    verdicts = [ground(reading, [proposal(text, f"end_date={day}")]) for day in ("2026-06-21", "2026-06-20")]
    assert verdicts == [{Verdict.REJECTED: 1}, {Verdict.ACCEPTED: 1}]
    assert [signal.dates.end_date for signal in reading.signals] == ["2026-06-20"]


def test_places_that_are_wanted_together_make_one_signal():
    text = "My heart is set on Lisbon and Porto"
    reading = read(text)
    ground(reading, [proposal(text, "destination=Lisbon"), proposal(text, "destination=Porto")])
    [signal] = reading.signals
    assert [place.said for place in signal.destination.places] == ["Lisbon", "Porto"]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        # The words don't bear the value out.
        ("My heart is set on Lisbon", "destination=Porto"),
        ("My heart is set on Lisbon", "origin=Lisbon"),
        ("My heart is set on Lisbon", "destination=Lisbon=remove"),
        ("My heart is set on Lisbon", "limit=health"),
        ("Lisbon has yellow trams", "destination=Lisbon"),
        ("Florence is lovely", "destination=Florence=remove"),
        ("I want to go to Naples", "destination=Naples=add"),
        ("Our gang musters six", "people=7"),
        ("Our gang musters six", "days=6"),
        ("Six suitcases belong to the gang", "people=6"),
        ("The jaunt could use two more days", "days=2"),
        ("I love that idea", "like=that idea"),
        ("I love that idea", "like=idea"),
        ("Thanks, no more questions", "limit=diet"),
        # The rules set it aside.
        ("My heart is not set on Lisbon", "destination=Lisbon"),
        ("Don't drop Florence", "destination=Florence=remove"),
        ("Last year my heart was set on Lisbon", "destination=Lisbon"),
        ("去年特别种草里斯本", "destination=里斯本"),
        ("My colleague says Lisbon is the winner", "destination=Lisbon"),
        ("Is Lisbon a dream destination?", "destination=Lisbon"),
        ("We plan a layover in Dubai", "destination=Dubai"),
        ("I want Peking duck", "destination=Beijing"),
        ("The visa for the trip takes 15 days", "days=15"),
        ("旅游签证要等15天", "days=15"),
        ("The travel insurance expires on June 20 and is over then", "end_date=2026-06-21"),
        ("Mum doesn't have bursitis", "limit=health"),
        ("Does the hotel mind bursitis?", "limit=health"),
        ("I don't love lighthouses", "like=lighthouses"),
        # The rules' figure stands.
        ("A 5-day trip, though we could roam for 7 days", "days=7"),
        ("Four of us are going, although our gang musters six", "people=6"),
    ],
)
def test_a_value_is_rejected(text, claim):
    reading = read(text)
    assert ground(reading, [proposal(text, claim)]) == {Verdict.REJECTED: 1}
    assert reading.signals == read(text).signals


@pytest.mark.parametrize("quote", ["", "Lisbon", "My heart is set", "My heart is fixed on Lisbon"])
def test_the_quote_must_be_in_the_message_and_hold_both_the_value_and_its_cue(quote):
    assert ground(read("My heart is set on Lisbon"), [proposal(quote, "destination=Lisbon")]) == {Verdict.REJECTED: 1}


def test_what_the_rules_have_read_is_not_added_twice():
    text = "Four of us want to go to Lisbon for 5 days"
    reading = read(text, ())
    claims = ["destination=Lisbon", "days=5", "people=4"]
    assert ground(reading, [proposal(text, claim) for claim in claims]) == {Verdict.KNOWN: 3}
    assert reading.signals == read(text, ()).signals
