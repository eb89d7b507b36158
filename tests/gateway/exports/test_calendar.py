import re

import pytest

from gateway.exports.calendar import to_ics
from tests.gateway.exports.trips import italy, saying_everywhere
from tripgraph.errors import FailedPreconditionError
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_TRAVEL


def events(text):
    blocks = re.findall(r"BEGIN:VEVENT\r\n(.*?)END:VEVENT\r\n", text.replace("\r\n ", ""), re.DOTALL)
    return [dict(line.split(":", 1) for line in block.splitlines()) for block in blocks]


def test_each_day_is_an_all_day_event():
    days = events(to_ics(italy()))
    assert len({day["UID"] for day in days}) == 12
    assert (days[0]["DTSTART;VALUE=DATE"], days[0]["DTEND;VALUE=DATE"]) == ("20260410", "20260411")
    assert days[-1]["LOCATION"] == "Venice"
    assert "Morning: Old Market 1" in days[0]["DESCRIPTION"]


def test_a_travel_day_is_titled_by_its_journey():
    archive = italy()
    del archive.itinerary.days[0].items[:]
    archive.itinerary.days[0].items.add(kind=ITEM_KIND_TRAVEL, name="Shanghai → Rome")
    first, second, *_ = events(to_ics(archive))
    assert first["SUMMARY"] == "Shanghai → Rome" and second["SUMMARY"].startswith("Rome: ")


def test_a_later_export_updates_the_same_events():
    archive = italy()
    before = events(to_ics(archive))[0]
    archive.conversation.version += 1
    after = events(to_ics(archive))[0]
    assert after["UID"] == before["UID"] and int(after["SEQUENCE"]) > int(before["SEQUENCE"])


def test_lines_fold_at_75_octets_between_characters():
    text = to_ics(saying_everywhere("很长的名字🌸" * 15, "zh"))
    assert max(len(line.encode()) for line in text.split("\r\n")) <= 75
    assert events(text)[0]["LOCATION"] == "很长的名字🌸" * 15


def test_text_cannot_add_a_property_or_an_event():
    text = to_ics(saying_everywhere("a;b,c\\d\r\nEND:VEVENT\nATTACH:x\x00"))
    assert text.count("\r\nEND:VEVENT\r\n") == 3
    assert events(text)[0]["LOCATION"] == r"a\;b\,c\\d END:VEVENT ATTACH:x"


def test_a_trip_with_dates_and_no_plan_is_one_event():
    archive = italy()
    archive.ClearField("itinerary")
    [trip] = events(to_ics(archive))
    assert (trip["DTSTART;VALUE=DATE"], trip["DTEND;VALUE=DATE"]) == ("20260410", "20260422")


@pytest.mark.parametrize(("language", "cause"), [("en", "no start date"), ("zh", "没有出发日期")])
def test_a_trip_without_dates_is_refused_with_the_cause(language, cause):
    archive = italy(language)
    archive.conversation.state.ClearField("start_date")
    for day in archive.itinerary.days:
        day.date = ""
    with pytest.raises(FailedPreconditionError, match=cause):
        to_ics(archive)
