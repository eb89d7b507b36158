"""Any text gives a result, through extraction and the fold, and every span lies inside the text."""

import random
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signal_service import vocabulary
from tests.dialogues.chat import Chat

OPENINGS = (
    "hello",
    "Rome 3 days and Florence 2 from May 4, two of us, budget $3000. Spent 200 on trains, 500 set aside for the hotel",
    "我们三个人5月1日到5月7日从上海去成都，预算一万，酒店花了800",
)
REPLIES = (None, "When do you check out, and for how many people?", "去大理还是丽江？")
FIGURES = """0 1 2 3 15 31 99 366 4.10 2026 1,500 999999999999 0.001 3k 1w5 两 十一 三五 万把块 2/30 12/31/9999 31st 0th
$20 ¥5 300元 两天 5晚 2月29日 3月5号 下周五 明天 第三天 , . ? - / ( ) ~ : 😀"""
PLACES = ("Rome", "Florence", "Italy", "New York", "Nice", "the Louvre", "成都", "上海", "云南", "三亚", "故宫")


def check(chat, text, reply=None):
    after = chat.say(text, reply)
    for evidence in (signal.evidence for signal in after.signals):
        assert 0 <= evidence.start <= evidence.end <= len(text), text
        assert evidence.words == text[evidence.start : evidence.end], text
    return after


def opened(opening):
    return Chat.start(date(2026, 3, 2)).say(opening)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text(), st.sampled_from(OPENINGS), st.sampled_from(REPLIES))
def test_any_unicode_text(text, opening, reply):
    check(opened(opening), text, reply)


@pytest.mark.parametrize("seed", range(6))
def test_any_shuffle_of_cue_words_figures_and_places(seed):
    chance, books = random.Random(seed), vocabulary.load()
    words = sorted(books.cues.words() | books.mentions.words())
    english = [word for word in words if word.isascii()]
    joint, cues = (" ", english) if seed % 2 else ("", sorted(set(words) - set(english)))
    for _ in range(30):
        chat = opened(chance.choice(OPENINGS))
        for _ in range(8):
            pools = chance.choices([cues, FIGURES.split(), PLACES], [5, 4, 1], k=chance.randint(1, 14))
            chat = check(chat, joint.join(map(chance.choice, pools)), chance.choice(REPLIES))
