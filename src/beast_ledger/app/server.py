"""The app's routes, and the loopback server that runs them."""

import errno
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from urllib.parse import parse_qsl

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from beast_ledger import LedgerError
from beast_ledger.app.gate import Gate
from beast_ledger.app.keeper import Keeper
from beast_ledger.app.pages import PAGES
from beast_ledger.app.visit import NotFoundError, Visit
from beast_ledger.pipelines.core.failures import explain
from beast_ledger.pipelines.core.invocation import program_for
from beast_ledger.reports.browse.pages import render

ADDRESS = "127.0.0.1"
_ASSETS = {"app.css": "text/css", "app.js": "text/javascript", "icon.svg": "image/svg+xml"}
_VERDICTS = {"confirmed": "confirmed", "dismissed": "dismissed", "open": None}
_LONGEST_FORM = 1_000


def _status(error: Exception) -> int:
    if not isinstance(error, LedgerError) and os.environ.get("BEAST_DEBUG"):
        raise error
    return 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, LedgerError) else 500


@cache
def _asset(name: str) -> str:
    return render(f"app/assets/{name}")


def _page(keeper: Keeper, request: Request) -> Response:
    reading, path, query = keeper.reading, request.scope["path"], dict(request.query_params)
    if path[1:] in _ASSETS:
        return Response(_asset(path[1:]), media_type=_ASSETS[path[1:]])
    home = reading.context.home
    frame = {"here": path, "query": query, "problem_of_ledger": keeper.problem, "news": ""}
    shared = {"is_synthetic": home.is_synthetic, "program": program_for(home)}
    try:
        if path == "/news":
            return JSONResponse(reading.news())
        if path not in PAGES:
            raise NotFoundError("There is no such page. Choose one from the menu.")
        page, frame["news"] = PAGES[path], reading.news()
        with reading.open() if path == "/receipt" else reading.connection() as connection:
            visit = Visit(path, query, connection, keeper)
            return HTMLResponse(
                render(f"app/{page.__name__}.html", visit=visit, **frame, **shared, **page(visit))
            )
    except Exception as error:
        return HTMLResponse(
            render("app/error.html", message=explain(error), **frame, **shared), _status(error)
        )


def _mark(keeper: Keeper, form: dict[str, str]) -> Response:
    try:
        if form.get("verdict") not in _VERDICTS:
            raise LedgerError(f"The verdict must be one of {', '.join(_VERDICTS)}.")
        keeper.note(keeper.reading.mark(form.get("flag", ""), _VERDICTS[form["verdict"]]))
    except Exception as error:
        return JSONResponse({"error": explain(error)}, _status(error))
    return JSONResponse(form)


def make_app(keeper: Keeper, token: str, port: int) -> ASGIApp:
    def page(request: Request) -> Response:
        return _page(keeper, request)

    async def mark(request: Request) -> Response:
        form = dict(parse_qsl((await request.body())[:_LONGEST_FORM].decode(errors="replace")))
        return await run_in_threadpool(_mark, keeper, form)

    routes = [Route("/mark", mark, methods=["POST"]), Route("/{rest:path}", page, methods=["GET"])]
    return Gate(Starlette(routes=routes), token, port)


def listen(port: int, may_move: bool) -> socket.socket:
    """Where the port is taken and `may_move`, any free one will do."""
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    # A restart need not wait for old connections. On Windows, the same option would share the port.
    option = getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR)
    listener.setsockopt(socket.SOL_SOCKET, option, 1)
    try:
        listener.bind((ADDRESS, port))
        listener.listen()
    except OSError as error:
        listener.close()
        if may_move:
            return listen(0, may_move=False)
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
        raise LedgerError(f"Port {port} {cause}. Give another with --port, or --port 0 for any.") from None
    return listener


def make_server(keeper: Keeper, token: str, listener: socket.socket) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(keeper, token, listener.getsockname()[1]),
        log_level="error",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def serve(keeper: Keeper, token: str, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Until it is interrupted."""
    server = make_server(keeper, token, listener)
    keeper.start()
    try:
        with suppress(KeyboardInterrupt):
            on_ready()
            server.run([listener])
    finally:
        keeper.stop()
