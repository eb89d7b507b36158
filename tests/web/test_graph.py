import re

from playwright.sync_api import expect

from tests.web.browsing import assert_accessible, fact, node, open_tab, press, say, stored_trip, submit_dialog

KYOTO = "Two of us are going to Kyoto for 5 days with a budget of $4,000"


def inspector(page):
    return page.get_by_role("complementary", name="The picked node")


def test_an_edited_node_is_kept_after_the_next_turn_and_a_reload(trip_after):
    page = trip_after(KYOTO)
    node(page, "slot:duration_total").click()
    inspector(page).get_by_label("Days").fill("7")
    assert_accessible(page)
    press(inspector(page), "Save")
    expect(fact(page, "duration_total")).to_have_text("7 days")
    say(page, "I spent $120 on dinner")
    page.reload()
    expect(node(page, "slot:budget_spent")).to_contain_text("$120")
    expect(node(page, "slot:duration_total")).to_contain_text("7 days")


def test_picking_a_node_marks_its_words_even_after_emoji(trip_after):
    page = trip_after("🎉🗾 I want to go to Kyoto", "My budget is $4,000")
    node(page, "slot:destination:jp/kyoto").click()
    expect(page.locator(".said mark")).to_have_text(re.compile("(^| )Kyoto$"))
    expect(inspector(page).locator("blockquote")).to_have_text("🎉🗾 I want to go to Kyoto")


def test_a_node_is_locked_paused_and_removed(server, trip_after):
    page = trip_after(KYOTO)
    budget = node(page, "slot:budget")
    budget.click()
    press(inspector(page), "Lock")
    expect(budget).to_have_accessible_name(re.compile("Locked"))
    say(page, "Change the budget to $9,000")
    expect(budget).to_contain_text("$4,000")
    expect(inspector(page).get_by_role("button", name="Remove")).to_be_disabled()

    node(page, "slot:people").click()
    press(inspector(page), "Pause")
    expect(node(page, "slot:people")).to_have_accessible_name(re.compile("Paused"))
    press(inspector(page), "Remove")
    expect(node(page, "slot:people")).to_have_count(0)
    assert "people" not in stored_trip(server, page)["state"]


def test_a_note_is_added_linked_and_unlinked(server, trip_after):
    page = trip_after(KYOTO)
    press(page, "Note")
    submit_dialog(page, {"Note": "Bring the good camera"}, "Add")
    page.locator('.node[data-key^="note:"]').click()
    press(inspector(page), "Link")
    page.locator("dialog [name=target]").select_option(label=node(page, "slot:people").text_content())
    submit_dialog(page, {})
    (link,) = stored_trip(server, page)["state"]["annotations"]["links"]
    assert (link["targetKey"], link["type"]) == ("slot:people", "EDGE_TYPE_ENABLE")
    row = inspector(page).locator(".links li", has_text="2 people")
    press(row, "Change the link")
    submit_dialog(page, {}, "Remove")
    expect(row).to_have_count(0)


def test_the_slider_shows_an_earlier_turn_without_changing_the_trip(trip_after):
    page = trip_after(KYOTO, "What about Tokyo?")
    page.get_by_role("slider").press("ArrowLeft")
    node(page, "slot:destination:jp/kyoto").click()
    expect(inspector(page)).to_contain_text("Kyoto")
    expect(inspector(page).get_by_role("button", name="Save")).to_have_count(0)
    expect(fact(page, "destination")).to_have_text("Tokyo")
    press(page, "Back to now")
    expect(node(page, "slot:destination:jp/tokyo")).to_be_visible()


def test_the_graph_pans_zooms_and_fits(trip_after):
    page = trip_after(KYOTO)
    goal = node(page, "slot:goal")
    page.evaluate("document.fonts.ready")  # A font that comes late resizes the frame, and the graph is fitted anew.
    goal.hover()
    fitted = goal.bounding_box()
    page.mouse.down()
    page.mouse.move(fitted["x"] + fitted["width"] / 2 + 80, fitted["y"] + fitted["height"] / 2, steps=4)
    page.mouse.up()
    assert round(goal.bounding_box()["x"] - fitted["x"]) == 80
    expect(inspector(page)).to_have_count(0)
    press(page, "Zoom in")
    assert round(goal.bounding_box()["width"] / fitted["width"], 2) == 1.25
    page.locator(".frame").press("0")
    assert goal.bounding_box() == fitted


def test_concepts_motifs_and_contexts_are_listed(trip_after):
    page = trip_after(KYOTO, "I have a bad knee", "I'd love to go hiking")
    stage = page.locator(".stage")
    open_tab(page, "Contexts")
    expect(stage.get_by_role("heading", name="Kyoto", exact=True)).to_be_visible()
    open_tab(page, "Motifs")
    expect(stage.locator("li", has_text=re.compile("knee.*hiking", re.I)).first).to_contain_text("Conflicted")
    open_tab(page, "Concepts")
    stage.get_by_role("button", name="hiking").first.click()
    expect(page.locator(".said mark")).to_contain_text("hiking")
