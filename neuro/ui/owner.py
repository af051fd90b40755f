"""A cookie that tells browsers apart, so that each finds its own runs after a reload."""

import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "neuro_owner"
_YEAR_SECONDS = 365 * 24 * 3600


class OwnerCookie:
    """Middleware that sets the cookie on a page's first response."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html") or message["status"] == 304:
                    value = f"{_COOKIE}={secrets.token_urlsafe(16)}; Max-Age={_YEAR_SECONDS}; Path=/"
                    headers.append("set-cookie", f"{value}; HttpOnly; SameSite=Lax")
            await send(message)

        is_new = scope["type"] == "http" and _COOKIE not in HTTPConnection(scope).cookies
        await self.app(scope, receive, send_with_cookie if is_new else send)


def current_owner() -> str:
    """A browser that refuses cookies keeps its runs until it reloads."""
    return st.context.cookies.get(_COOKIE) or st.session_state.setdefault("owner", secrets.token_urlsafe(16))
