import pytest
from markdown_it import MarkdownIt

from gateway.exports.markdown import to_markdown
from tests.gateway.exports.trips import PARTS, entry, italy, saying_everywhere
from tests.support.itineraries import likes
from tripgraph import keys
from tripgraph.ledger import mark_standing
from tripgraph.v1.conversation_pb2 import TripArchive
from tripgraph.v1.ledger_pb2 import LedgerEntry

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def full(archive):
    return to_markdown(archive, brief=False)


def row(text, word):
    return next(line for line in text.splitlines() if line.startswith("|") and word in line)


def structure(text):
    tokens = PARSER.parse(text)
    return [each.type for token in tokens for each in (token, *(token.children or ())) if each.type != "text"]


@pytest.mark.parametrize("brief", [False, True])
@pytest.mark.parametrize("language", PARTS)
def test_has_the_six_parts_in_the_conversations_language(language, brief):
    text = to_markdown(italy(language), brief=brief)
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == PARTS[language]


def test_an_empty_trip_says_what_is_missing():
    text = full(TripArchive())
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == PARTS["en"]
    assert "No destination has been chosen yet." in text


@pytest.mark.parametrize(
    "markup",
    [
        "<script>alert(1)</script> <img src=x>",
        "[a](https://example.org) ![b](c.png) <https://example.org>",
        "**bold** _it_ `code` ~~gone~~ &amp; \\",
        "a | b | c",
        "# heading",
        "- item",
        "1. item",
        "> quote",
        "---",
        "{{ title }} {% raw %} {0}",
    ],
)
def test_markup_stays_text(markup):
    text = full(saying_everywhere(markup))
    assert structure(text) == structure(full(saying_everywhere("plain words")))
    shown = ["".join(child.content for child in token.children or ()) for token in PARSER.parse(text)]
    assert markup in shown


def test_a_foreign_amount_shows_the_original_the_rate_and_the_converted_sum():
    text = full(italy())
    assert "€1,200 × 8 = CN¥9,600" in row(text, "Hotel")
    assert "1 EUR = 8 CNY (your rate · 1 Mar 2026)" in text


def test_entries_that_no_longer_count_are_struck_and_say_why():
    text = full(italy())
    assert "(undone)" in row(text, "~~CN¥777~~")
    assert "(corrected)" in row(text, "~~CN¥1,500~~")
    assert text.count("777") == 1
    assert "~~" not in row(text, "CN¥2,500")


def test_the_brief_form_lists_only_entries_that_count():
    text = to_markdown(italy(), brief=True)
    assert "777" not in text and "1,500" not in text and "CN¥2,500" in text


def test_an_earlier_budget_and_a_paid_reservation_do_not_read_as_current():
    archive = italy()
    later = [entry("9-1", "BUDGET_SET", "90000"), entry("10-1", "EXPENSE_COMMIT", "2900", "rail", settles="8-1")]
    archive.ledger.extend(LedgerEntry(**fields) for fields in later)
    mark_standing(archive.ledger)
    text = full(archive)
    assert "(replaced)" in row(text, "~~CN¥100,000~~")
    assert "(since paid)" in row(text, "~~CN¥3,000~~")


def test_repeats_and_requests_to_confirm_are_left_out():
    archive = italy("zh")
    state = archive.conversation.state
    state.constraints.add(kind=3, topic="pork", text="限制因素: 限制因素：不吃猪肉")
    state.constraints.add(kind=4, topic="halal", text="不吃猪肉。")
    state.conflicts.add(id="over_budget", text="超出预算500元。请确认是否硬约束？")
    archive.itinerary.problems.add(cause="over_budget", text="预算不够。")
    archive.itinerary.notes.extend(["少走路。", "少走路"])
    text = full(archive)
    assert [text.count(words) for words in ("不吃猪肉", "超出预算500元", "少走路")] == [1, 1, 1]
    assert not any(words in text for words in ("请确认", "限制因素", "预算不够"))


def test_a_plans_warnings_stand_wherever_they_apply_whatever_their_words():
    archive = italy()
    archive.itinerary.notes.append("Please confirm each booking.")
    for day in archive.itinerary.days[:2]:
        day.items.add(name="Dome", effort=3, note="Strenuous for a child.")
    text = full(archive)
    assert (text.count("Please confirm each booking"), text.count("Strenuous for a child")) == (1, 2)


def test_likes_are_a_plain_list():
    archive = italy()
    del archive.conversation.state.preferences[:]
    archive.conversation.state.preferences.extend([likes("food"), likes("temple")])
    assert "Likes: Local food, temples and churches" in full(archive)


def test_a_paused_limit_is_left_out():
    archive = italy()
    state = archive.conversation.state
    state.annotations.paused_keys.append(keys.constraint(state.constraints[0]))
    assert "No limits have been stated." in full(archive)


def test_a_paused_city_leaves_a_title_that_lists_the_cities():
    archive = italy()
    archive.conversation.title, state = "Rome, Florence, Venice", archive.conversation.state
    state.ClearField("scope")
    state.annotations.paused_keys.append(keys.destination(state.destinations[1].id))
    assert full(archive).startswith("# Rome, Venice\n")


def test_of_a_long_message_only_the_words_around_the_evidence_are_quoted():
    archive = italy()
    archive.turns[0].text = "Five of us. " + "And so on. " * 500
    assert len(row(full(archive), "Five of us")) < 250


def test_a_small_rate_is_quoted_the_other_way_round():
    archive = italy()
    hotel = archive.ledger[1]
    hotel.original.currency = hotel.rate.from_currency = "JPY"
    hotel.rate.value, hotel.converted.amount = "0.0454545454", "54.55"
    text = full(archive)
    assert "JP¥1,200 ÷ 22 = CN¥54.55" in text and "1 CNY = 22 JPY" in text


def test_a_trip_over_its_budget_says_so_in_the_summary():
    archive = italy()
    archive.conversation.state.budget.overspent = "700"
    summary = full(archive).split("## Overview")[0]
    assert "Over budget: CN¥700" in summary and "Free to spend" not in summary


def test_a_name_keeps_its_own_capitals():
    archive = italy()
    archive.itinerary.days[1].items[0].name = "teamLab Planets"
    archive.itinerary.days[2].items[0].name = "lunch with Anna"
    assert "**teamLab Planets**" in full(archive) and "**Lunch with Anna**" in full(archive)
