"""Debian's Chromium, and the few things that every visit to the page does."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.programs import missing, require_program

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 720}, "is_mobile": True, "has_touch": True}
# Even headless, each window would prepare these, which doubles the work of a test.
_UNUSED_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,RenderDocument"
# These would reach for the network. Playwright turns them off too, but our list replaces its own.
_ONLINE_FEATURES = "MediaRouter,Translate,OptimizationHints,AutofillServerCommunication"
_ARGUMENTS = ["--disable-gpu", "--no-pings", f"--disable-features={_UNUSED_FEATURES},{_ONLINE_FEATURES}"]

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    path = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_ARGUMENTS)


def make_trip(server, *messages, **fields):
    """A trip's id. It has a user of its own unless one is given, so that other tests' limits aren't offered to it."""
    created = server.http.post("/v1/conversations", json={"userId": repr(messages)[:100], **fields})
    trip = created.raise_for_status().json()["id"]
    for text in messages:
        server.http.post(f"/v1/conversations/{trip}/turns", json={"text": text}).raise_for_status()
    return trip


def stored_trip(server, page):
    """What the server holds of the trip that the page has open."""
    return server.http.get(f"/v1/conversations/{page.url.rpartition('/')[2]}").raise_for_status().json()


def say(page, text):
    """Sends a message, and waits for its turn."""
    page.locator(".composer textarea").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".turn:not(.unsent) .said").last).to_have_text(text)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def submit_dialog(page, fields, action="Save"):
    """Fills the open dialog's fields by their labels, submits it, and waits until it has closed."""
    dialog = page.get_by_role("dialog")
    for label, value in fields.items():
        dialog.get_by_label(label, exact=True).fill(value)
    press(dialog, action)
    expect(dialog).to_have_count(0)


def fact(page, slot):
    return page.locator(f'.fact[data-slot="{slot}"] .value')


def node(page, key):
    return page.locator(f'.node[data-key="{key}"]')


def assert_accessible(page):
    if not AXE.exists():
        missing("axe-core is not installed: run `npm ci`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then((found) => found.violations)")
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert not serious, [(each["id"], at["html"], at["failureSummary"]) for each in serious for at in each["nodes"]]
