"""Who is visiting. One cookie tells browsers apart, and another marks whoever has the server's owner link."""

import hashlib
import secrets
from contextlib import suppress
from functools import cache
from urllib.parse import urlencode

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from neuro.paths import home
from neuro.writing import write_atomically

_BROWSER_COOKIE, _OWNER_COOKIE = "neuro_owner", "neuro_token"
_YEAR_SECONDS = 365 * 24 * 3600
_TOKEN_BYTES = 24


@cache
def owner_token() -> str:
    """It is kept, so that a bookmarked link outlives a restart. Deleting its file revokes it."""
    path, token = home() / "owner-token", secrets.token_hex(_TOKEN_BYTES)
    with suppress(OSError, ValueError):
        if len(kept := path.read_text("ascii")) == len(token):
            return kept
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(path, token.encode(), 0o600)
    return token


def _is_token(given: str | None) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), owner_token().encode())


def _cookie(name: str, value: str) -> str:
    return f"{name}={value}; Max-Age={_YEAR_SECONDS}; Path=/; HttpOnly; SameSite=Lax"


def _is_page(request: HTTPConnection, response: Message) -> bool:
    """A page from the browser's cache comes without its type."""
    kinds = Headers(raw=response["headers"]).get("content-type", "") + request.headers.get("accept", "")
    return "text/html" in kinds


class VisitorCookies:
    """Middleware that renews the browser's cookie with each page, and trades the owner link's token for a cookie."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        if b"token=" in scope["query_string"] and _is_token(request.query_params.get("token")):
            # Out of the address bar, where a projector would show it.
            rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
            response = RedirectResponse(f"?{rest}", headers={"set-cookie": _cookie(_OWNER_COOKIE, owner_token())})
            return await response(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and _is_page(request, message):
                known = request.cookies.get(_BROWSER_COOKIE, "")
                value = (
                    known if known.isascii() and known.replace("-", "_").isidentifier() else f"b{secrets.token_hex(16)}"
                )
                MutableHeaders(scope=message).append("set-cookie", _cookie(_BROWSER_COOKIE, value))
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


def browser_id() -> str:
    """A digest, so that the index gives no cookie away. A browser that refuses cookies is new on every reload."""
    secret = st.context.cookies.get(_BROWSER_COOKIE) or st.session_state.setdefault("browser", secrets.token_hex(16))
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


def has_owner_link() -> bool:
    return _is_token(st.context.cookies.get(_OWNER_COOKIE))
