"""The server's own addresses, and announcing them."""

import os
import threading
import webbrowser

import streamlit as st

from neuro.paths import OPEN_RUN_VARIABLE
from neuro.ui.owner import owner_token

_EVERY_INTERFACE = ("", "0.0.0.0", "::")


def is_local_only() -> bool:
    return st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")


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
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
