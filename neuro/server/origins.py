"""Turning away connections that another site's page opens."""

from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from neuro.server.addresses import LOOPBACK


class KnownOrigins:
    """Middleware that refuses a WebSocket from an unknown origin.

    Streamlit refuses it too, but only after it has asked an outside host for this computer's public address.
    """

    def __init__(self, app: ASGIApp, allowed: Collection[str]) -> None:
        self.app = app
        self._allowed = allowed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Close such a connection, and pass any other on."""
        if scope["type"] == "websocket" and not _is_known(Headers(scope=scope), self._allowed):
            await send({"type": "websocket.close", "code": 1008})
        else:
            await self.app(scope, receive, send)


def _is_known(headers: Headers, allowed: Collection[str]) -> bool:
    if (origin := headers.get("origin")) is None or origin.partition("//")[2] == headers.get("host"):
        return True
    is_local = any(origin.partition("//")[2].rpartition(":")[0] == host for host in LOOPBACK[:2])
    return is_local or origin in allowed
