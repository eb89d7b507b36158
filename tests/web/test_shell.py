import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, assert_accessible, fact, make_trip, open_tab, press, stored_trip, submit_dialog

TRIP = ("带爸妈从上海去成都玩4天，预算一万", "机票花了5800元", "酒店预留2400，还没付", "我妈膝盖不好", "我想去爬山")


def tab_to(page, selector):
    for _ in range(150):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reached {selector}")


def overflowing(page):
    """The parts of the page that would need scrolling sideways."""
    return page.locator("main, .page-body, .panel, .chat-scroll").evaluate_all(
        "(parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className)"
    )


def test_a_trip_is_renamed_found_and_deleted(server, trip_after):
    page = trip_after("Five days in Lisbon", refusals=True)
    trip = stored_trip(server, page)["id"]
    press(page, "Rename")
    submit_dialog(page, {"Name": "Custard tarts"})
    page.get_by_label("Search trips").fill("custard")
    expect(page.locator(".trip-link")).to_have_text([re.compile("Custard tarts")])
    press(page, "Delete the trip")
    submit_dialog(page, {}, "Delete")
    expect(page.get_by_text("No trip matches.")).to_be_visible()
    page.goto(f"/#/trips/{trip}")
    expect(page.get_by_text("There is no such trip")).to_be_visible()


def test_a_trip_that_fails_to_load_says_so_and_loads_on_retry(server, visit):
    page = visit(server, refusals=True)
    page.route("**/turns?*", lambda route: route.abort(), times=1)
    page.goto(f"/#/trips/{make_trip(server, 'Five days in Lisbon')}")
    press(page.get_by_role("alert"), "Try again")
    expect(fact(page, "destination")).to_have_text("Lisbon")


def test_language_and_theme_are_switched_and_remembered(server, visit):
    page = visit(server)
    expect(page.get_by_role("heading", level=1)).to_have_text("Where to?")
    assert_accessible(page)
    press(page, "Light or dark")
    press(page, "中文")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("这次想去哪儿？")
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    assert_accessible(page)


def test_every_view_fits_a_phone_in_chinese_and_the_dark(trip_after):
    page = trip_after(*TRIP, locale="zh-CN", color_scheme="dark", **PHONE)
    for tab, landmark in {
        "对话": ".chip",
        "概览": ".conflict",
        "意图图": ".node",
        "日程": ".item",
        "预算": ".entry",
    }.items():
        open_tab(page, tab)
        expect(page.locator(landmark).first).to_be_visible()
        assert overflowing(page) == []
        assert_accessible(page)
    press(page, "标记已付")
    press(page.locator(".notice"), "撤销")
    expect(page.get_by_role("button", name="标记已付")).to_be_visible()
    press(page, "菜单")
    page.get_by_role("link", name="API 参考").click()
    page.locator(".operation summary").first.click()
    assert overflowing(page) == []


def test_a_trip_is_planned_by_keyboard_alone(server, visit):
    page = visit(server)
    page.locator(".composer").wait_for()
    tab_to(page, ".composer textarea")
    page.keyboard.type("Two of us are going to Kyoto for 5 days\n")
    expect(fact(page, "people")).to_have_text("2 people")
    tab_to(page, '.fact[data-slot="budget"]')
    page.keyboard.press("Enter")
    page.keyboard.type("3000\n")
    expect(fact(page, "budget")).to_contain_text("$3,000")
    expect(page.locator('.fact[data-slot="budget"]')).to_be_focused()

    tab_to(page, '.node[data-key="slot:people"]')
    page.keyboard.press("Enter")
    tab_to(page, ".inspector input")
    page.keyboard.type("4\n")
    expect(fact(page, "people")).to_have_text("4 people")
    page.keyboard.press("Escape")
    expect(page.locator('.node[data-key="slot:people"]')).to_be_focused()
    tab_to(page, ".tabs [role=tab]")
    page.keyboard.press("End")
    expect(page.get_by_role("tabpanel", name="Data")).to_contain_text(f"{server.url}/v1/conversations/")
    assert_accessible(page)


def test_the_reference_lists_every_method_of_the_openapi_document(server, visit):
    page = visit(server, "api")
    paths = server.http.get("/openapi.json").json()["paths"]
    expect(page.locator(".operation")).to_have_count(sum(map(len, paths.values())))
    page.get_by_label("Search the methods").fill("CreateTurn")
    page.get_by_text("/v1/conversations/{id}/turns", exact=True).click()
    page.get_by_text("TripState", exact=True).click()
    expect(page.get_by_text("Where it goes, in order.")).to_be_visible()
    assert_accessible(page)
