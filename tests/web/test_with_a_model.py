import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.deployment import Server
from tests.support.mock_model import Answer, MockModel, echo
from tests.web.browsing import assert_accessible, make_trip, open_tab, press, say, submit_dialog

GUESTS = "name,trait\nAda,<b>curious</b>\n小林,shy\nBo,loud\n"
RECORD_PARTIAL_REPLIES = """() => {
  window.partialReplies = [];
  const record = () => partialReplies.push(document.querySelector('.reply[aria-busy="true"]')?.textContent ?? "");
  new MutationObserver(record).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with MockModel() as model, Server(tmp_path_factory.mktemp("model") / "home", **model.settings) as server:
        yield server, model


def upload(page, name, content):
    page.goto("/#/reasoning/collections")
    press(page, "Upload a file")
    page.get_by_label("File").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content.encode()})
    submit_dialog(page, {}, "Upload")


def design(page, name, collections, template):
    page.goto("/#/reasoning/new")
    page.get_by_label("Name", exact=True).fill(name)
    for number, collection in enumerate(collections, 1):
        if number > 1:
            press(page, "Add a view")
        page.get_by_role("group", name=f"View {number}").get_by_role("combobox").first.select_option(collection)
    page.get_by_role("textbox", name="Template").fill(template)


def test_a_reply_streams_as_text_and_a_failed_one_gives_way_to_the_rules(served, visit):
    server, model = served

    def replying(answer):
        model.script = lambda call: answer if call.body.get("stream") else Answer(status=400)

    page = visit(server, f"trips/{make_trip(server)}")
    reply = page.locator(".reply").last
    replying(Answer("<b>Kyoto</b> is lovely in spring, and its lanes are quiet at dawn.", piece_latency=0.02))
    page.evaluate(RECORD_PARTIAL_REPLIES)
    say(page, "Five days in Kyoto")
    expect(page.locator(".byline")).to_have_text("mock")
    expect(reply).to_contain_text("quiet at dawn.")
    assert any("<b>Kyoto" in text and "dawn" not in text for text in page.evaluate("partialReplies"))

    replying(Answer("Half a thou", drop=True))
    say(page, "There are 3 of us")
    expect(page.get_by_text("Written without the model")).to_be_visible()
    expect(reply).to_contain_text("3 people")
    expect(reply).not_to_contain_text("Half")


def test_a_run_goes_from_upload_to_results(served, visit):
    server, model = served
    model.script = lambda call: Answer(status=400) if "Bo" in call.prompt and call.attempt == 1 else echo(call)
    page = visit(server, "reasoning")
    upload(page, "guests.csv", GUESTS)
    expect(page.get_by_role("cell", name="<b>curious</b>")).to_be_visible()
    assert_accessible(page)
    upload(page, "rooms.json", '[{"room": "garden", "id": 12345678901234567891}, {"room": "library", "id": 2}]')
    expect(page.get_by_role("cell", name="12345678901234567891")).to_be_visible()

    design(page, "greetings", ["guests", "rooms"], "Greet {{ guests.name }} in the ")
    press(page, "rooms.room")
    preview = page.get_by_role("complementary", name="Preview")
    expect(preview).to_contain_text("Greet Ada in the garden")
    expect(preview.locator(".figures")).to_contain_text(re.compile(r"Prompts6Likely cost\$0\.\d+"))
    assert_accessible(page)
    press(page, "Run")

    expect(page.get_by_role("status").first).to_have_text("Completed")
    open_tab(page, "Failed")
    expect(page.locator(".result")).to_have_count(2)
    assert_accessible(page)
    press(page, "Retry the failed")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
    open_tab(page, "Answered")
    expect(page.locator(".result .answer")).to_have_count(6)
    page.get_by_label("Count by…").select_option("inputs.guests.name")
    press(page, "小林 · 2")
    expect(page.locator(".answer")).to_have_text([f"Answer to: Greet 小林 in the {r}" for r in ("garden", "library")])
    with page.expect_download() as saving:
        press(page, "JSONL")
    assert [json.loads(line)["ok"] for line in saving.value.path().read_text("utf-8").splitlines()] == [True, True]


def test_a_run_is_paused_and_resumed(served, visit):
    server, model = served
    model.script = lambda call: Answer("Done", latency=0 if call.prompt == "Count to 0" else 1)
    page = visit(server, "reasoning")
    upload(page, "numbers.csv", "n\n" + "\n".join(map(str, range(30))))
    design(page, "counting", ["numbers"], "Count to {{ numbers.n }}")
    page.get_by_label("Calls at once").fill("1")
    press(page, "Run")
    expect(page.locator(".answer").first).to_have_text("Done")
    press(page, "Pause")
    expect(page.get_by_role("status").first).to_have_text("Paused")
    model.script = ["Done"]
    press(page, "Resume")
    submit_dialog(page, {"Cost cap, $": "20"}, "Resume")
    expect(page.locator(".figures")).to_contain_text(re.compile(r"30 / 30.*Cap\$20"))


def test_the_designer_names_a_mistake_and_keeps_unsaved_work(served, visit):
    page = visit(served[0], "reasoning", refusals=True)
    upload(page, "people.csv", GUESTS)
    design(page, "typos", ["people"], "Greet {{ people.nmae }}")
    expect(page.get_by_role("alert")).to_contain_text("nmae")
    page.reload()
    template = page.get_by_role("textbox", name="Template")
    expect(template).to_have_value("Greet {{ people.nmae }}")
    template.fill("Greet {{ people.name }}")
    press(page, "Save")
    expect(page.locator(".badge")).to_have_text("v1")
    template.fill("Something else")
    press(page, "Discard")
    expect(template).to_have_value("Greet {{ people.name }}")


def test_records_are_filtered_edited_added_and_deleted(served, visit):
    page = visit(served[0], "reasoning")
    upload(page, "crew.csv", GUESTS)
    press(page, "Edit record 1")
    submit_dialog(page, {"JSON": '{"name": "Ada", "trait": "shy"}'})
    press(page, "Add a record")
    submit_dialog(page, {"JSON": '{"name": "Cy", "trait": "shy"}'})
    press(page, "Edit record 2")
    submit_dialog(page, {}, "Delete")
    page.get_by_role("textbox", name="Filter").fill('trait == "shy"')
    press(page, "Filter")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["Ada", "Cy"])
    press(page, "Delete the collection")
    submit_dialog(page, {}, "Delete")
    assert served[0].http.get("/v1/collections/crew").status_code == 404


def test_each_ready_made_definition_opens_with_a_filled_prompt(served, visit):
    page = visit(served[0], "reasoning")
    examples = served[0].http.get("/v1/examples").json()["definitions"]
    make_trip(served[0], "Five days in Kyoto, budget $4,000", "I'm vegetarian", "I spent $20 on lunch")
    for example in examples:
        page.goto("/#/reasoning")
        page.locator(".example", has_text=example["name"]).click()
        expect(page.locator(".preview .prompt").last).to_be_visible()
        expect(page.get_by_text("Not saved")).to_have_count(0)


def test_a_run_over_trips_sends_only_the_chosen_one(served, visit):
    server, model = served
    model.script = echo
    lisbon = make_trip(server, "Five days in Lisbon")
    make_trip(server, "Three days in Oslo")
    page = visit(server, "reasoning")
    design(page, "postcards", ["trip.summary"], "Write from {{ trip_summary.title }}")
    expect(page.locator(".preview .prompt")).to_have_text("Write from Oslo")
    page.get_by_role("combobox", name="Trip", exact=True).select_option(lisbon)
    press(page, "Run")
    expect(page.get_by_role("status").first).to_have_text("Completed")
    expect(page.locator(".answer")).to_have_text(["Answer to: Write from Lisbon"])
