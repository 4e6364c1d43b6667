"""Lets in only the user's own browser: by Host, Origin and a token."""

import hmac
import re
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.home import Home, write_private

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")  # A tunnel may give it another port.
_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")
_COOKIE_SECONDS = 400 * 86_400  # The longest that browsers allow.
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
}


def token_of(home: Home) -> str:
    """Kept, so that bookmarks last. A side home has its owner's, and a read-only home one for this run."""
    path = home.main.root / "ui.token"
    with suppress(OSError, UnicodeError):
        if _TOKEN.fullmatch(kept := path.read_text(encoding="ascii").strip()):
            return kept
    token = secrets.token_urlsafe(32)
    with suppress(OSError, LedgerError):
        write_private(path, f"{token}\n")
    return token


def doorway(home: Home, address: str) -> Path | None:
    """A private page that leads there. Other users could read a token on a browser's command line."""
    page = home.root / "ui.html"
    with suppress(OSError, LedgerError):
        write_private(page, f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
        return page
    return None


class Gate:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token
        self._cookie = f"beast_{port}"  # A browser shares one host's cookies among its ports.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._answer(Request(scope)) or self._app)(scope, receive, with_headers)

    def _is_token(self, given: str | None) -> bool:
        return hmac.compare_digest((given or "").encode("utf-8", "replace"), self._token.encode())

    def _answer(self, request: Request) -> Response | None:
        """None lets the request through."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        only_reads = request.method in ("GET", "HEAD")
        if not _LOOPBACK.fullmatch(host):
            return PlainTextResponse("Beast Ledger answers only as 127.0.0.1 or localhost.", 403)
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_link = only_reads and request.headers.get("sec-fetch-dest") == "document"
        if (origin != f"http://{host}" and (origin or not only_reads)) or (is_foreign and not is_link):
            return PlainTextResponse("Beast Ledger answers only its own pages.", 403)
        if only_reads and self._is_token(request.query_params.get("token")):
            return self._sign_in(request)
        if not self._is_token(request.cookies.get(self._cookie)):
            return PlainTextResponse(
                "This browser is not signed in. Open the address that `beast ui` printed, with its token.",
                401,
            )
        return None

    def _sign_in(self, request: Request) -> Response:
        """The token moves to a cookie, and so stays out of bookmarks."""
        path = request.scope["path"]
        rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
        place = path if re.fullmatch(r"/[a-z]*", path) else "/"
        response = RedirectResponse(f"{place}?{rest}" if rest else place, 303)
        response.set_cookie(self._cookie, self._token, _COOKIE_SECONDS, httponly=True, samesite="lax")
        return response
