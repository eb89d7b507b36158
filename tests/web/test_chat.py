import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import assert_accessible, fact, make_trip, node, press, say, stored_trip, submit_dialog

SCRIPT = '<script>window.ran = true</script><img src=x onerror="window.ran = true">'


def test_kyoto_gives_way_to_tokyo_and_returns_on_undo(server, visit):
    page = visit(server, timezone_id="Asia/Tokyo")
    say(page, "I want to go to Kyoto for 5 days with a budget of $4,000")
    say(page, "What about Tokyo?")
    expect(fact(page, "destination")).to_have_text("Tokyo")
    expect(fact(page, "duration_total")).to_have_text("5 days")
    expect(page.locator(".turn").last.get_by_role("list", name="What changed")).to_contain_text("Tokyo")
    expect(node(page, "slot:destination:jp/tokyo")).to_have_accessible_name(re.compile("Changed in this turn"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Tokyo")
    assert_accessible(page)

    press(page, "Undo this")
    expect(fact(page, "destination")).to_have_text("Kyoto")
    expect(node(page, "slot:destination:jp/tokyo")).to_have_count(0)
    press(page, "Redo")
    expect(fact(page, "destination")).to_have_text("Tokyo")
    assert stored_trip(server, page)["timeZone"] == "Asia/Tokyo"


def test_a_script_tag_stays_text_wherever_it_is_shown(trip_after):
    page = trip_after("Five days in Kyoto")
    say(page, SCRIPT)
    press(page, "Rename")
    submit_dialog(page, {"Name": SCRIPT})
    press(page, "Note")
    submit_dialog(page, {"Note": SCRIPT}, "Add")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text(SCRIPT)
    expect(page.locator(".said").last).to_have_text(SCRIPT)
    expect(page.locator('.node[data-key^="note:"]')).to_contain_text("<script>")
    assert page.locator("#app script, main img").count() == 0
    assert page.evaluate("window.ran") is None


def test_enter_does_not_send_while_an_input_method_composes(server, trip_after):
    page = trip_after("我想去成都", locale="zh-CN")
    box = page.get_by_label("消息")
    box.focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "wan", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "玩4天"})
    # Safari's order: the composition has ended by the time that its Enter is reported.
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(box).to_have_value("玩4天")
    expect(page.locator(".said")).to_have_count(1)

    page.keyboard.press("Enter")
    expect(fact(page, "duration_total")).to_have_text("4 天")
    assert stored_trip(server, page)["version"] == 2


def test_a_dropped_connection_loses_no_text_and_books_nothing_twice(server, trip_after):
    page = trip_after("Five days in Kyoto, budget $4,000", refusals=True)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/turns:stream", lose_the_answer)
    page.get_by_label("Message").fill("I spent $120 on dinner")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    page.get_by_label("Message").fill("and half a thought")
    assert stored_trip(server, page)["version"] == 2
    assert_accessible(page)

    page.unroute_all(behavior="wait")
    page.reload()
    expect(page.get_by_label("Message")).to_have_value("and half a thought")
    say(page, "I spent $30 on lunch")
    expect(page.locator(".said")).to_have_count(3)
    assert float(stored_trip(server, page)["state"]["budget"]["spent"]) == 150


def test_a_message_typed_offline_is_sent_when_the_connection_returns(trip_after):
    page = trip_after("Five days in Kyoto", refusals=True)
    page.context.set_offline(True)
    page.get_by_label("Message").fill("There are 3 of us")
    page.keyboard.press("Enter")
    expect(page.locator(".stuck")).to_be_visible()
    page.context.set_offline(False)
    expect(fact(page, "people")).to_have_text("3 people")
    expect(page.locator(".stuck")).to_have_count(0)


def test_a_refused_message_goes_back_into_the_box(trip_after):
    page = trip_after("Five days in Kyoto", refusals=True)
    page.get_by_label("Message").fill("x" * 20_001)
    page.keyboard.press("Enter")
    expect(page.locator(".stuck")).to_contain_text("20,000")
    press(page, "Edit")
    expect(page.get_by_label("Message")).to_have_value("x" * 20_001)


def test_a_closed_question_is_answered_with_one_click(trip_after):
    page = trip_after("3 days in Rome and 2 days in Florence", "What about Venice?")
    page.get_by_role("group", name="Answers").get_by_role("button", name=re.compile("add", re.I)).click()
    expect(fact(page, "destination")).to_contain_text(re.compile("Rome.*Florence.*Venice"))


def test_a_long_chat_opens_at_its_end_and_reaches_back(trip_after):
    page = trip_after("Five days in Kyoto", *(f"I spent ${amount} on lunch" for amount in range(1, 35)))
    expect(page.get_by_text("I spent $34 on lunch").first).to_be_in_viewport()
    expect(page.locator(".turn")).to_have_count(30)
    page.get_by_role("slider").fill("2")
    expect(page.locator(".timeline")).to_contain_text("I spent $1 on lunch")
    press(page, "Earlier turns")
    expect(page.locator(".turn")).to_have_count(35)


def test_lasting_limits_are_offered_and_taken_only_when_ticked(server, visit):
    make_trip(server, "A week in Rome", "I'm vegetarian", "I'm allergic to peanuts", userId="returning")
    page = visit(server, f"trips/{make_trip(server, 'Five days in Kyoto', userId='returning')}")
    page.get_by_role("checkbox", name="peanuts").uncheck()
    assert stored_trip(server, page)["state"]["constraints"] == []
    press(page, "Carry over")
    expect(page.locator('.tag[data-kind="limit"]')).to_have_text([re.compile("vegetarian")])
    expect(page.locator(".offer")).to_have_count(0)


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_each_example_shows_what_its_card_promises(server, visit, locale):
    page = visit(server, locale=locale)
    states = []
    for index in range(3):
        page.goto("/#/")
        page.locator(".example").nth(index).click()
        expect(page.locator(".turn:not(.unsent)")).to_have_count(3)
        states.append(stored_trip(server, page)["state"])
    changed, counted, conflicted = states
    assert ([place["id"] for place in changed["destinations"]], changed["days"]) == (["jp/tokyo"], 5)
    assert len(changed["constraints"]) == 1
    assert (counted["days"], counted["people"]) == (7, 2)
    assert [entry["original"]["currency"] for entry in counted["budget"]["pendingEntries"]] == ["EUR"]
    assert [conflict["id"] for conflict in conflicted["conflicts"]] == ["mobility_scenic_conflict"]
