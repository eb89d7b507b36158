"""From a parent's first message to the files that they travel by, through the real server and with no model."""

import csv
import io
import re
from collections import Counter
from decimal import Decimal

import pytest
from pypdf import PdfReader

from tests.gateway.exports.family import plan_trip
from tests.gateway.exports.trips import PARTS
from tripgraph import Client, wording
from tripgraph.money import format_money
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_SIGHT
from tripgraph.v1.ledger_pb2 import STANDING_UNDONE

KNEE = {"en": "bad knee", "zh": "膝盖不好"}


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture(scope="module", params=PARTS)
def trip(client, request):
    trip_id, turns = plan_trip(client, request.param)
    return trip_id, turns[-1].state, request.param


def test_the_state_holds_what_the_parent_said(trip):
    _, state, _ = trip
    stays = [(place.id, place.days) for place in state.destinations]
    assert stays == [("it/rome", 5), ("it/florence", 4), ("it/venice", 3)]
    assert (state.origin.id, state.days, state.people, state.end_date) == ("cn/shanghai", 12, 5, "2026-07-21")
    assert (state.budget.currency, state.budget.total) == ("CNY", "150000")


def test_the_pdf_is_one_to_travel_by(client, trip):
    trip_id, state, language = trip
    pages = PdfReader(io.BytesIO(client.export(trip_id))).pages
    text = squeezed("".join(page.extract_text() for page in pages))
    days = client.itinerary(trip_id).days
    sights = [item for day in days for item in day.items if item.kind == ITEM_KIND_SIGHT]
    hotel = next(entry for entry in client.ledger(trip_id) if entry.original.amount == "1800")
    expected = [
        *PARTS[language],
        *(wording.calendar_date(day.date, language, year=False, weekday=True) for day in days),
        *(sight.name + sight.other_name for sight in sights),
        KNEE[language],
        format_money("1800", "EUR", language),
        format_money(hotel.converted.amount, "CNY", language),
        format_money(state.budget.available, "CNY", language),
        wording.standing(STANDING_UNDONE, language),
    ]
    assert [words for words in expected if squeezed(words) not in text] == []
    assert len(days) == 12 and all(day.items for day in days) and len(pages) <= 6
    assert len(sights) >= 20 and max(sight.effort for sight in sights) < 3
    assert any("colosseum" in sight.id for sight in sights)


def test_the_text_asks_nothing_and_repeats_no_sentence(client, trip):
    text = client.export(trip[0], "md").decode()
    sentences = Counter(sentence.strip() for sentence in re.findall(r"[^.。·\n]{8,}[.。](?!\d)", text))
    assert [sentence for sentence, count in sentences.items() if count > 1] == []
    assert not re.search("[?？]", text)


def test_the_calendar_has_every_day_and_the_csv_adds_up(client, trip):
    trip_id, state, _ = trip
    rows = list(csv.DictReader(io.StringIO(client.export(trip_id, "csv").decode("utf-8-sig"))))
    assert client.export(trip_id, "ics").count(b"BEGIN:VEVENT") == 12
    assert sum(Decimal(row["spent_change"] or 0) for row in rows) == Decimal(state.budget.spent)
    assert {row["currency"] for row in rows} == {"CNY", "EUR"}
