"""What the flat labels can't see of lengths and dates: the words that are cited, and the questions that are asked."""

from datetime import date

import pytest

from tests.dialogues.chat import Chat


def after(*texts):
    chat = Chat.start(date(2026, 3, 4))
    for text in texts:
        chat = chat.say(text)
    return chat.state


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("we've got ten days to play with", "days", "ten days"),
        ("leaving the day after Thanksgiving, can't wait", "start_date", "the day after Thanksgiving"),
        ("国庆第二天出发", "start_date", "国庆第二天"),
    ],
)
def test_a_length_or_date_cites_its_own_words(text, name, words):
    assert after("going to Rome", text).evidence[name].words == words


@pytest.mark.parametrize("text", ["3 or 4 days", "三四天吧"])
def test_a_rough_length_is_asked_about(text):
    state = after("going to Rome", text)
    assert (state.days, len(state.asked.choices)) == (0, 2)


def test_a_month_is_remembered_until_the_dates_are_forgotten():
    assert after("Rome in June").memory.month == 6
    assert after("Rome in June", "leaving on the 12th", "forget the dates").memory.month == 0


def test_to_leave_once_the_trip_is_under_way_is_to_go_home():
    state = after("Rome from March 2, 2026 to March 9, 2026", "we're leaving on Friday instead")
    assert (state.start_date, state.end_date) == ("2026-03-02", "2026-03-06")
