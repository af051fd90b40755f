"""Turning away connections that another site's page opens."""

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from neuro.server.addresses import LOOPBACK


class KnownOrigins:
    """Streamlit refuses them too, but only after it has asked an outside host for this computer's public address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and not _is_known(Headers(scope=scope)):
            await send({"type": "websocket.close", "code": 1008})
        else:
            await self.app(scope, receive, send)


def _is_known(headers: Headers) -> bool:
    if (origin := headers.get("origin")) is None or origin.partition("//")[2] == headers.get("host"):
        return True
    is_local = any(origin.partition("//")[2].rpartition(":")[0] == host for host in LOOPBACK[:2])
    return is_local or origin in st.get_option("server.corsAllowedOrigins")
