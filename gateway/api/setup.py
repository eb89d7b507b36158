"""SetupService: the model that the user of a local server picks on the page."""

import asyncio
from urllib.parse import urlsplit

from gateway import checks
from gateway.storage.api_keys import KeyStore
from tripgraph.errors import InvalidArgumentError, PermissionDeniedError
from tripgraph.model import ModelConnection, current_model, forget_model, save_model
from tripgraph.model.probe import why_not_answering
from tripgraph.serving.caller import Caller
from tripgraph.settings import Settings, is_web_address
from tripgraph.v1 import setup_service_pb2 as api

_MAX_KEY = 4096


class SetupServicer:
    def __init__(self, settings: Settings, keys: KeyStore, *, loopback: bool) -> None:
        self._settings, self._keys, self._loopback = settings, keys, loopback

    async def get_model_setup(self, request: api.GetModelSetupRequest, caller: Caller) -> api.ModelSetup:
        setup = api.ModelSetup(editable=await self._editable())
        if model := current_model(self._settings):
            setup.model, setup.has_api_key = model.name, bool(model.api_key)
            setup.base_url = model.base_url if setup.editable else ""
        return setup

    async def update_model_setup(self, request: api.UpdateModelSetupRequest, caller: Caller) -> api.ModelSetup:
        await self._require_editable()
        if request.model.strip():
            await asyncio.to_thread(save_model, self._settings, self._connection(request))
        else:
            forget_model(self._settings)
        return await self.get_model_setup(api.GetModelSetupRequest(), caller)

    async def test_model_setup(
        self, request: api.UpdateModelSetupRequest, caller: Caller
    ) -> api.TestModelSetupResponse:
        await self._require_editable()
        reason = await why_not_answering(self._connection(request), self._settings.model_timeout_seconds)
        return api.TestModelSetupResponse(ok=not reason, reason=reason)

    async def _editable(self) -> bool:
        return self._loopback and not self._settings.model and not await self._keys.any_made()

    async def _require_editable(self) -> None:
        if not await self._editable():
            raise PermissionDeniedError(
                "The model can be set here only on a loopback server with no API keys and no TRIPGRAPH_MODEL."
            )

    def _connection(self, request: api.UpdateModelSetupRequest) -> ModelConnection:
        name, address = checks.name("model", request.model.strip()), _address(request.base_url)
        key = checks.bounded("api_key", request.api_key.strip(), _MAX_KEY)
        if not name:
            raise InvalidArgumentError("model is empty.")
        if not (key.isascii() and key.isprintable()):
            raise InvalidArgumentError("api_key holds a character that no key has.")
        saved = current_model(self._settings)
        if not key and saved and saved.base_url == address:
            key = saved.api_key
        return ModelConnection(name, address, key)


def _address(typed: str) -> str:
    address = checks.name("base_url", typed.strip().rstrip("/"))
    if is_web_address(address) and "@" not in urlsplit(address).netloc:
        return address
    raise InvalidArgumentError("base_url must be an http or https address, such as https://api.openai.com/v1.")
