import pytest

from tests.web.browsing import DESKTOP, chromium, make_trip


# Playwright keeps an event loop running while it is open, which later async tests could not share.
@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens the page in a fresh profile. The test fails on any error in its console.

    Chromium logs every refused or dropped request, so a test that causes one says so with `refusals`.
    """
    contexts, errors = [], []

    def open_page(server, path="", *, refusals=False, **options):
        def note(message):
            if message.type == "error" and not (refusals and message.text.startswith("Failed to load resource")):
                errors.append(f"{message.text} {message.location['url']}")

        # On a slow machine, axe would measure the contrast of a busy button halfway through its pulse.
        usual = {"locale": "en-US", "reduced_motion": "reduce", **DESKTOP}
        contexts.append(browser.new_context(base_url=server.url, **{**usual, **options}))
        contexts[-1].on("console", note)
        contexts[-1].on("weberror", lambda failure: errors.append(failure.error.stack))
        page = contexts[-1].new_page()
        page.goto(f"/#/{path}")
        return page

    yield open_page
    seen = list(errors)
    for context in contexts:
        context.close()
    assert seen == []


@pytest.fixture
def trip_after(server, visit):
    """The page of a new trip in which these messages were sent."""

    def open_trip(*messages, **options):
        page = visit(server, f"trips/{make_trip(server, *messages)}", **options)
        page.locator(".composer").wait_for()
        return page

    return open_trip
