"""Who is visiting. One cookie tells browsers apart, and another marks whoever has the server's owner link."""

import hashlib
import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from neuro.server.owner import is_token
from neuro.server.server import Server

_BROWSER_COOKIE = "neuro_owner"
_OWNER_COOKIE = "neuro_token"
_YEAR_SECONDS = 365 * 24 * 3600


class VisitorCookies:
    """Middleware that renews the browser's cookie with each page, and trades the owner link's token for a cookie."""

    def __init__(self, app: ASGIApp, server: Server) -> None:
        self.app = app
        self._server = server

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on, and add the cookie to the answer."""
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        token = self._server.owner_token
        if b"token=" in scope["query_string"] and is_token(request.query_params.get("token"), token):
            # Out of the address bar, where a projector would show it.
            rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
            response = RedirectResponse(f"?{rest}", headers={"set-cookie": _cookie(_OWNER_COOKIE, token)})
            return await response(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and _is_page(request, message):
                MutableHeaders(scope=message).append("set-cookie", _cookie(_BROWSER_COOKIE, _browser_secret(request)))
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


def browser_id(cookies: Mapping[str, str], fallback: str) -> str:
    """Return a digest of the browser's cookie, or else of `fallback`, so that the index gives no cookie away."""
    secret = cookies.get(_BROWSER_COOKIE) or fallback
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


def has_owner_link(cookies: Mapping[str, str], server: Server) -> bool:
    """Return whether the browser has followed the owner link."""
    return is_token(cookies.get(_OWNER_COOKIE), server.owner_token)


def _browser_secret(request: HTTPConnection) -> str:
    known = request.cookies.get(_BROWSER_COOKIE, "")
    if known.isascii() and known.replace("-", "_").isidentifier():
        return known
    return f"b{secrets.token_hex(16)}"


def _cookie(name: str, value: str) -> str:
    return f"{name}={value}; Max-Age={_YEAR_SECONDS}; Path=/; HttpOnly; SameSite=Lax"


def _is_page(request: HTTPConnection, response: Message) -> bool:
    """A page from the browser's cache comes without its type."""
    kinds = Headers(raw=response["headers"]).get("content-type", "") + request.headers.get("accept", "")
    return "text/html" in kinds
