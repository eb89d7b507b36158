import json
import re
from datetime import date, timedelta

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.web.browsing import assert_accessible, fact, open_tab, press, stored_trip, submit_dialog

KYOTO = "Two of us are going to Kyoto for 4 days with a budget of $4,000"


def figure(page, name):
    return page.locator(".standing .figures > div", has=page.get_by_text(name, exact=True)).locator("dd")


def test_a_pending_expense_is_marked_as_paid(server, trip_after):
    page = trip_after(KYOTO, "Set aside $900 for the hotel")
    open_tab(page, "Budget")
    expect(figure(page, "Pending")).to_have_text("$900")
    assert_accessible(page)
    press(page, "Mark as paid")
    expect(figure(page, "Spent")).to_have_text("$900")
    expect(figure(page, "Pending")).to_have_text("$0")
    expect(figure(page, "Available")).to_have_text("$3,100")
    expect(page.locator(".entry")).to_have_text([re.compile(r"hotel.*Lodging\$900")])
    page.get_by_label("History").check()
    expect(page.locator(".entries")).to_contain_text("Settled")
    assert stored_trip(server, page)["state"]["budget"]["pendingEntries"] == []


def test_pending_money_past_the_budget_is_plain_to_see(trip_after):
    page = trip_after(KYOTO, "The flights were $3,000.10", "Set aside $1,200.20 for the hotel")
    expect(fact(page, "budget")).to_contain_text("$200.30 over, once paid")
    open_tab(page, "Budget")
    expect(figure(page, "Over, once paid")).to_have_text("$200.30")


def test_an_expense_is_added_corrected_and_removed(trip_after):
    page = trip_after(KYOTO)
    open_tab(page, "Budget")
    press(page, "Add an expense")
    page.get_by_label("Amount").fill("12,50")
    press(page.get_by_role("dialog"), "Add")
    expect(page.get_by_role("alert")).to_contain_text("in digits")
    assert_accessible(page)
    submit_dialog(page, {"What for": "Ryokan", "Amount": "４,５００.10"}, "Add")
    expect(figure(page, "Overspent")).to_have_text("$500.10")
    expect(fact(page, "budget")).to_contain_text("$500.10 over")

    press(page, "Correct Ryokan")
    submit_dialog(page, {"Amount": "450"})
    expect(figure(page, "Spent")).to_have_text("$450")
    expect(page.locator(".entry .amount")).to_have_text(["$450"])
    press(page, "Correct Ryokan")
    submit_dialog(page, {}, "Remove")
    expect(figure(page, "Spent")).to_have_text("$0")
    expect(page.locator(".entry")).to_have_count(0)


def test_a_form_sent_again_after_a_lost_answer_books_once(server, trip_after):
    page = trip_after(KYOTO, refusals=True)
    open_tab(page, "Budget")
    press(page, "Add an expense")
    page.get_by_label("Amount").fill("75")
    page.route("**/*:edit", lambda route: (route.fetch(), route.abort()), times=1)
    press(page.get_by_role("dialog"), "Add")
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    submit_dialog(page, {}, "Add")
    expect(figure(page, "Spent")).to_have_text("$75")
    assert stored_trip(server, page)["version"] == 2


def test_an_edit_of_a_trip_that_changed_elsewhere_is_held_back(server, trip_after):
    page = trip_after(KYOTO, refusals=True)
    fact(page, "people").click()
    server.http.post(f"/v1/conversations/{stored_trip(server, page)['id']}/turns", json={"text": "Make it 6 days"})
    page.get_by_label("People", exact=True).fill("3")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(page.locator(".said").last).to_have_text("Make it 6 days")
    submit_dialog(page, {})
    expect(fact(page, "people")).to_have_text("3 people")
    expect(fact(page, "duration_total")).to_have_text("6 days")


def test_a_conflict_is_resolved_in_one_click(server, trip_after):
    page = trip_after(KYOTO, "I have a bad knee", "I'd love to go hiking")
    card = page.get_by_role("group", name="Conflict")
    expect(card).to_contain_text("knee")
    assert_accessible(page)
    card.get_by_role("button").first.click()
    expect(card).to_have_count(0)
    assert [ended["resolvedBy"] for ended in stored_trip(server, page)["state"]["resolvedConflicts"]] == [
        "RESOLVER_USER"
    ]


def test_every_field_of_the_overview_is_editable(server, trip_after):
    page, start = trip_after(KYOTO), date.today() + timedelta(40)
    fact(page, "destination").click()
    press(page, "Add a stop")
    page.get_by_label("Days").last.fill("2")
    page.get_by_label("Stop 2").fill("大阪")
    page.get_by_label("Move earlier").last.click()
    submit_dialog(page, {})
    expect(fact(page, "destination")).to_have_text(re.compile("Osaka2 days.*Kyoto"))
    edits = {
        "origin": {"City": "London"},
        "duration_total": {"Days": "8"},
        "dates": {"First day": str(start)},
        "people": {"People": "3"},
    }
    for slot, fields in edits.items():
        fact(page, slot).click()
        submit_dialog(page, fields)
    fact(page, "budget").click()
    page.get_by_label("For each person").check()
    submit_dialog(page, {"Amount": "1,500"})
    state = stored_trip(server, page)["state"]
    assert (state["origin"]["name"], state["days"], state["people"]) == ("London", 8, 3)
    assert (state["endDate"], float(state["budget"]["total"])) == (str(start + timedelta(7)), 4500)

    for slot in ["origin", "dates", "people", "budget"]:
        fact(page, slot).click()
        submit_dialog(page, {}, "Clear")
        expect(fact(page, slot)).to_have_text("Add")


def test_limits_wishes_sights_and_key_days_are_added_changed_and_removed(trip_after):
    page = trip_after(KYOTO)
    tags = page.locator(".tag[data-kind]")
    entries = {
        "Limit": {"In your words": "No peanuts"},
        "Wish": {"In your words": "Museums"},
        "Sight": {"Name": "Kinkaku-ji"},
        "Key day": {"In your words": "Concert"},
    }
    for kind, fields in entries.items():
        press(page, "Limit or wish")
        open_tab(page, kind)
        if kind == "Limit":
            expect(page.locator("dialog select:invalid")).to_have_count(1)
            page.get_by_role("dialog").get_by_role("combobox").select_option(label="Diet")
        submit_dialog(page, fields, "Add")
    expect(tags).to_have_text(["No peanuts", "Museums", "Kinkaku-ji", "Concert"])
    tags.first.click()
    submit_dialog(page, {"In your words": "No shellfish"})
    for _ in range(3):
        tags.last.click()
        submit_dialog(page, {}, "Remove")
    expect(tags).to_have_text(["No shellfish"])


def test_a_sight_is_pinned_moved_dropped_and_brought_back(trip_after):
    page = trip_after(KYOTO)
    open_tab(page, "Plan")
    second, third = (page.get_by_role("region", name=f"Day {day}") for day in (2, 3))
    name = second.locator(".item strong").first.inner_text()
    assert_accessible(page)
    press(second, f"Pin {name}")
    expect(second.get_by_role("button", name=f"Pin {name}", exact=True)).to_have_attribute("aria-pressed", "true")
    press(page, f"Move {name}")
    page.get_by_role("dialog").get_by_role("combobox").select_option("3")
    submit_dialog(page, {}, "Move")
    expect(third).to_contain_text(name)
    press(page, f"Drop {name}")
    expect(page.locator(".days")).not_to_contain_text(name)
    press(page.get_by_role("tabpanel"), name)
    expect(page.locator(".days")).to_contain_text(name)
    press(page, "Add to day 2")
    submit_dialog(page, {"What": "Tea with Aiko"}, "Add")
    expect(second).to_contain_text("Tea with Aiko")
    expect(page.locator(".remarks")).to_contain_text("Daily allowance: $1,000")


def test_an_added_name_is_the_sight_that_it_means_or_else_an_item_of_its_own(server, trip_after):
    page = trip_after("3 days in Rome, and I have a bad knee", "We must see the Roman Forum")
    open_tab(page, "Plan")
    expect(page.locator(".refusal")).to_contain_text("Pin it to a day")
    for day, name in [(1, "Lunch"), (2, "Lunch"), (3, "roman forum and palatine hill")]:
        press(page, f"Add to day {day}")
        submit_dialog(page, {"What": name}, "Add")
    expect(page.get_by_role("region", name="Day 3")).to_contain_text("Kept against your limit")
    expect(page.locator(".refusal")).to_have_count(0)
    expect(page.get_by_role("button", name="Pin Lunch")).to_have_count(0)
    press(page.get_by_role("region", name="Day 1"), "Drop Lunch")
    expect(page.locator(".item", has_text="Lunch")).to_have_count(1)
    assert sorted(pin["day"] for pin in stored_trip(server, page)["state"]["annotations"]["pins"]) == [2, 3]


def test_a_refusal_opens_in_the_pages_language_and_names_no_api_field(trip_after):
    page = trip_after("去成都玩4天", locale="zh-CN", refusals=True)
    fact(page, "dates").click()
    page.get_by_label("第一天").fill("2099-05-10")
    page.get_by_label("最后一天").fill("2099-05-01")
    press(page, "保存")
    expect(page.get_by_role("alert")).to_have_text(re.compile(r"^填写的内容有误：[^\[]+$"))


def test_a_pdf_and_every_other_export_is_downloaded(trip_after, tmp_path):
    page = trip_after(f"{KYOTO}, starting April 3", "I spent $120 on dinner")
    press(page, "Export")
    files = []
    for choice in page.locator(".format").all():
        with page.expect_download(timeout=120_000) as saving:
            choice.click()
        files.append(tmp_path / f"{len(files)}-{saving.value.suggested_filename}")
        saving.value.save_as(files[-1])
    assert [file.name[2:] for file in files] == [
        f"Kyoto.{ending}" for ending in ["pdf", "ics", "md", "csv", "json", "svg", "mmd", "json"]
    ]
    assert "Kyoto" in PdfReader(files[0]).pages[0].extract_text()

    page.keyboard.press("Escape")
    page.get_by_role("link", name="New trip").first.click()
    page.get_by_label("Import a trip").set_input_files(files[0])
    expect(page.locator(".notice")).to_contain_text("is not a trip's JSON export")
    page.get_by_label("Import a trip").set_input_files(files[4])
    expect(fact(page, "budget")).to_contain_text("$3,880 available")
    assert json.loads(files[4].read_text("utf-8"))["conversation"]["id"] not in page.url
