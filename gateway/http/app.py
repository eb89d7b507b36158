"""The HTTP application: the bridge, the page, and the usual operational endpoints."""

from collections.abc import Awaitable, Callable
from functools import cache, partial
from pathlib import Path

from grpc import StatusCode
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.staticfiles import NotModifiedResponse

from gateway.http.bridge import bridged_routes
from gateway.http.openapi import openapi_document
from gateway.http.responses import error_response, json_response, to_json
from gateway.http.routes import HttpRule
from tripgraph.errors import NotFoundError, TripgraphError
from tripgraph.serving.methods import Authenticate, Method, with_request_id

WEB_FOLDER = Path(__file__).parent.parent / "web" / "static"


def http_app(
    methods: list[Method], authenticate: Authenticate, check_ready: Callable[[], Awaitable[None]]
) -> Starlette:
    document = cache(lambda: to_json(openapi_document([HttpRule.of(method.rpc) for method in methods])))

    async def openapi(_: Request) -> Response:
        return Response(document(), media_type="application/json")

    async def alive(_: Request) -> Response:
        return json_response({"status": "ok"})

    async def ready(_: Request) -> Response:
        await check_ready()
        return json_response({"status": "ready"})

    async def metrics(request: Request) -> Response:
        await authenticate(with_request_id(dict(request.headers)))
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    operations = {"/openapi.json": openapi, "/healthz": alive, "/readyz": ready, "/metrics": metrics}
    routes = [*bridged_routes(methods), *(Route(path, serve) for path, serve in operations.items()), *_page_routes()]
    return Starlette(routes=routes, exception_handlers={HTTPException: _no_route, TripgraphError: _refused})


def _page_routes() -> list[Route]:
    """A route for each of the page's files, so that no path from a request reaches the file system."""
    files = {f"/{file.relative_to(WEB_FOLDER).as_posix()}": file for file in WEB_FOLDER.rglob("*.*")}
    files["/"] = WEB_FOLDER / "index.html"
    return [Route(path, partial(_page_file, file)) for path, file in files.items()]


def _page_file(file: Path, request: Request) -> Response:
    response = FileResponse(file, headers={"cache-control": "no-cache"}, stat_result=file.stat())
    unchanged = response.headers["etag"] in request.headers.get("if-none-match", "")
    return NotModifiedResponse(response.headers) if unchanged else response


async def _refused(_: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, TripgraphError)
    return error_response(refusal)


async def _no_route(request: Request, failure: Exception) -> Response:
    assert isinstance(failure, HTTPException)
    if failure.status_code == 405:
        message = f"This path doesn't take {request.method}. See /openapi.json."
        return error_response(TripgraphError(message, StatusCode.UNIMPLEMENTED), 405)
    return error_response(NotFoundError("There is no such path. See /openapi.json."))
