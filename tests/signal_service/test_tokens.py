"""Numerals, typos, codes and separators, as the rules receive them."""

from decimal import Decimal

import pytest

from signal_service import vocabulary
from signal_service.mentions.finder import find_mentions
from signal_service.mentions.words import read_words
from tripgraph import atlas

NUMERALS = {
    "2.5": "two and a half|two point five",
    "6": "half a dozen|六",
    "25": "twenty-five|二十五|廿五|２５",
    "250": "two fifty|two hundred and fifty|二百五|两百五十",
    "1050": "一千零五十|1,050|one thousand fifty",
    "1500": "fifteen hundred|a grand and a half|1.5k|1,5k|1k5|1'500|1.500|一千五|1千5|千五蚊|fiften hundered",
    "2000": "a couple of grand|2 thou|2 000|两k|俩千",
    "12000": "一万二|1万2|1w2|1.2w|一点二万|壹万贰仟",
    "20000": "两个w|2个W|兩萬",
    "150000": "1,50,000|1.5 lakh|十五万",
}


def words(text):
    return read_words(text, vocabulary.load(), atlas.load().find(text)).tokens[1:-1]


def spelt(text):
    return " ".join(token.word for token in words(text))


@pytest.mark.parametrize(("value", "wordings"), NUMERALS.items())
def test_a_numeral_has_one_value_however_it_is_written(value, wordings):
    for wording in wordings.split("|"):
        assert [token.number for token in words(wording) if token.number is not None] == [Decimal(value)], wording


@pytest.mark.parametrize("text", ["BA249", "G7", "3U8633", "X7K9P2", "ABC123", "13812345678", "10:45", "a grand tour"])
def test_codes_and_times_are_no_numbers(text):
    assert all(token.number is None for token in words(text))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("leavng", "leaving"),
        ("nigths", "nights"),
        ("Budgte", "budget"),
        ("hotellll", "hotel"),
        ("retuening", "returning"),
        ("nextweek", "next week"),
        ("were going 2 see it", "we are going to see it"),
        ("ill be back b4 then", "i will be back before then"),
    ],
)
def test_a_slip_is_read_as_the_cue_that_was_meant(typed, meant):
    assert spelt(typed) == meant


@pytest.mark.parametrize(
    "text",
    ["budge", "fights", "leasing", "hovel", "matcha", "ryokan", "with Budgte", "they were going", "going 2 days"],
)
def test_real_words_and_names_stay_as_typed(text):
    assert spelt(text) == text.lower()


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("好的~预算三千", 2),
        ("so excited ✨ we leave soon", 2),
        ("lunch 🍜 45", 1),
        ("想去 成都", 1),
        ("好累 想躺平", 2),
    ],
)
def test_emoji_tildes_and_spaces_part_clauses_where_they_are_pauses(text, clauses):
    tokens = find_mentions(text, vocabulary.load(), atlas.load(), frozenset(), False)
    assert sum("edge" in token.kinds for token in tokens) == clauses + 1
