import stat

from tests.support.deployment import Server
from tests.support.mock_model import Answer, MockModel


def test_a_saved_key_is_private_never_shown_and_never_sent_to_another_address(home):
    with MockModel() as first, MockModel() as second, Server(home, openai_api_key="sk-environment") as server:
        saved = server.http.put("/v1/model", json={"model": "mock", "baseUrl": first.url, "apiKey": "sk-saved"})
        assert saved.json() == {"model": "mock", "baseUrl": first.url, "hasApiKey": True, "editable": True}
        assert stat.S_IMODE((home / "model.json").stat().st_mode) == 0o600

        turns = f"/v1/conversations/{server.http.post('/v1/conversations').json()['id']}/turns"
        for model in (first, second):
            address = {"model": "mock", "baseUrl": model.url}
            assert server.http.post("/v1/model:test", json=address).json()["ok"]
            server.http.put("/v1/model", json=address)
            assert server.http.post(turns, json={"text": "Rome"}).json()["replyModelUse"]["used"]
        assert {call.headers["authorization"] for call in first.calls} == {"Bearer sk-saved"}
        assert "sk-" not in str([call.headers for call in second.calls])

        second.script = [Answer(status=401)]
        assert "refused the API key" in server.http.post("/v1/model:test", json=address).json()["reason"]
        assert server.http.put("/v1/model", json={"model": "mock", "baseUrl": "models"}).status_code == 400
        assert server.http.put("/v1/model", json={}).json()["model"] == ""
        assert not (home / "model.json").exists()


def test_a_model_from_the_settings_cannot_be_changed_by_a_caller(home):
    with MockModel() as model, Server(home, **model.settings) as server:
        assert server.http.get("/v1/model").json() == {
            "model": "mock",
            "baseUrl": "",
            "hasApiKey": True,
            "editable": False,
        }
        assert server.http.put("/v1/model", json={"model": "other", "baseUrl": model.url}).status_code == 403
