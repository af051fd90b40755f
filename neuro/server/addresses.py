"""The server's own addresses."""

import socket
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil

CACHED = {"Cache-Control": "max-age=3600"}
"""The headers of an address whose content never changes."""
LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_INTERFACE = ("", "0.0.0.0", "::")


@dataclass(frozen=True)
class Address:
    """Where the server listens."""

    host: str
    port: int
    base_path: str = ""
    is_secure: bool = False

    def is_local_visit(self, headers: Mapping[str, str]) -> bool:
        """Return whether only this computer can have made a request. A proxy here passes on visits from anywhere."""
        asked_for = urlsplit(f"//{headers.get('host', '')}").hostname
        return "x-forwarded-for" not in headers and asked_for in LOOPBACK and self.host in LOOPBACK

    def local_url(self) -> str:
        """Return where this computer finds the server."""
        return self._url("localhost" if self.host in (*_EVERY_INTERFACE, "127.0.0.1") else self.host)

    def class_urls(self) -> list[str]:
        """Return where other computers find the server. They are read from its interfaces, with nothing sent."""
        if self.host in LOOPBACK:
            return []
        if self.host not in _EVERY_INTERFACE:
            return [self._url(self.host)]
        links = (link for interface in psutil.net_if_addrs().values() for link in interface)
        hosts = (link.address for link in links if link.family == socket.AF_INET)
        return [self._url(host) for host in hosts if not host.startswith(("127.", "169.254."))]

    def _url(self, host: str) -> str:
        scheme = "https" if self.is_secure else "http"
        if ":" in host:
            host = f"[{host}]"
        return f"{scheme}://{host}:{self.port}/{self.base_path.strip('/')}".rstrip("/") + "/"
