"""The server's own addresses, and announcing them."""

import os
import socket
import threading
import webbrowser
from urllib.parse import urlsplit

import psutil
import streamlit as st

from neuro.paths import OPEN_RUN_VARIABLE
from neuro.server.owner import owner_token

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_INTERFACE = ("", "0.0.0.0", "::")


def is_local_visit() -> bool:
    """Whether only this computer can have made it. A proxy on this computer passes on visits from anywhere."""
    headers = st.context.headers
    is_direct = "x-forwarded-for" not in headers and urlsplit(f"//{headers.get('host', '')}").hostname in LOOPBACK
    return is_direct and st.get_option("server.address") in LOOPBACK


def class_addresses() -> list[str]:
    """Where other computers find this server. They are read from its network interfaces, with nothing sent."""
    host = st.get_option("server.address") or ""
    if host not in _EVERY_INTERFACE:
        return [_address(host)] * (host not in LOOPBACK)
    links = (
        link for interface in psutil.net_if_addrs().values() for link in interface if link.family == socket.AF_INET
    )
    return [_address(link.address) for link in links if not link.address.startswith(("127.", "169.254."))]


def _address(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}/{base}{'/' * bool(base)}"


def announce() -> None:
    host = st.get_option("server.address") or ""
    page = "inspect" * bool(os.environ.get(OPEN_RUN_VARIABLE))
    link = f"{_address('localhost' if host in (*_EVERY_INTERFACE, '127.0.0.1') else host)}{page}?token={owner_token()}"
    print(
        f"\nNeuro is running. The owner link shows everyone's runs, so keep it to yourself:\n\n  {link}\n", flush=True
    )
    if addresses := class_addresses():
        print("Hand this address to the class:\n\n  " + "\n  or ".join(addresses) + "\n", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
