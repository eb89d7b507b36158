"""The model in use: the one that the settings name, or else the one saved in the data folder."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import urlsplit

from tripgraph.settings import Settings, write_private

MODEL_FILE = "model.json"


@dataclass(frozen=True, slots=True)
class ModelConnection:
    """A model, its server, and the key that goes to that server alone. The key may be empty."""

    name: str
    base_url: str
    api_key: str = field(default="", repr=False)

    def output_limit(self, tokens: int) -> dict[str, Any]:
        """The request field that bounds an answer. OpenAI's newer models refuse the name that other servers know."""
        is_openai = (urlsplit(self.base_url).hostname or "").endswith((".openai.com", ".openai.azure.com"))
        return {"max_completion_tokens" if is_openai else "max_tokens": tokens}


def current_model(settings: Settings) -> ModelConnection | None:
    """None when no model is set. The saved one is read afresh, so a change needs no restart."""
    if settings.model:
        return ModelConnection(settings.model, settings.openai_base_url, settings.openai_api_key.get_secret_value())
    try:
        saved = json.loads((settings.home / MODEL_FILE).read_bytes())
        connection = ModelConnection(saved["name"], saved["base_url"], saved.get("api_key", ""))
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return connection if connection.name and connection.base_url else None


def save_model(settings: Settings, connection: ModelConnection) -> None:
    write_private(settings.data_folder() / MODEL_FILE, json.dumps(asdict(connection)))


def forget_model(settings: Settings) -> None:
    (settings.home / MODEL_FILE).unlink(missing_ok=True)
