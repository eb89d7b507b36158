import pytest
from playwright.sync_api import expect

from tests.support.deployment import Server, run_command
from tests.support.mock_model import API_KEY, MODEL, MockModel
from tests.web.browsing import assert_accessible, fact, press, say, submit_dialog


@pytest.fixture
def own_server(home):
    with Server(home) as running:
        yield running


def test_a_model_is_tested_and_saved_and_its_key_goes_nowhere_else(own_server, visit):
    with MockModel(["ok"]) as model, MockModel(["ok"]) as elsewhere:
        page = visit(own_server)
        press(page, "Model off")
        press(page, "DeepSeek")
        expect(page.get_by_role("dialog")).to_contain_text("are sent to api.deepseek.com")
        for label, value in {"Address": model.url, "Model name": MODEL, "API key": API_KEY}.items():
            page.get_by_label(label).fill(value)
        press(page, "Test")
        expect(page.get_by_text("The model answered.")).to_be_visible()
        assert_accessible(page)
        submit_dialog(page, {})
        assert model.calls[0].headers["authorization"] == f"Bearer {API_KEY}"

        press(page, f"Model {MODEL}")
        expect(page.get_by_label("API key")).to_have_value("")
        expect(page.get_by_text("A key is saved.")).to_be_visible()
        page.get_by_label("Address").fill(elsewhere.url)
        press(page, "Test")
        expect(page.get_by_text("The model answered.")).to_be_visible()
        assert API_KEY not in str(elsewhere.calls)
        assert API_KEY not in page.content() + page.evaluate("JSON.stringify([localStorage, sessionStorage])")
        submit_dialog(page, {}, "Turn off")
        expect(page.get_by_role("button", name="Model off")).to_be_visible()


def test_a_server_with_keys_has_the_page_ask_for_one(own_server, visit):
    key = run_command(own_server.home, "keys", "create", "traveller").stdout.strip()
    page = visit(own_server, refusals=True)
    expect(page.get_by_role("dialog", name="This server needs a key")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_label("API key").fill("wrong")
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_contain_text("didn't accept")
    assert_accessible(page)
    submit_dialog(page, {"API key": key}, "Continue")

    say(page, "Five days in Kyoto")
    page.reload()
    expect(fact(page, "destination")).to_have_text("Kyoto")
    assert key not in page.evaluate("JSON.stringify(localStorage)")
    press(page, "Export")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Markdown").click()
    assert "Kyoto" in saving.value.path().read_text("utf-8")
    page.keyboard.press("Escape")

    press(page, "Model off")
    expect(page.get_by_role("dialog")).to_contain_text("Whoever runs this server sets the model")
    page.keyboard.press("Escape")
    press(page, "Forget the key")
    expect(page.get_by_role("dialog", name="This server needs a key")).to_be_visible()
