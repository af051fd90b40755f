"""The token of the owner link, which shows everyone's runs."""

import secrets
from contextlib import suppress

from neuro.paths import home
from neuro.writing import write_atomically

_TOKEN_BYTES = 24


def load_owner_token() -> str:
    """Return the token. It is kept, so that a bookmarked link outlives a restart. Deleting its file revokes it."""
    path = home() / "owner-token"
    token = secrets.token_hex(_TOKEN_BYTES)
    with suppress(OSError, ValueError):
        if len(kept := path.read_text("ascii")) == len(token):
            return kept
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(path, token.encode(), 0o600)
    return token


def is_token(given: str | None, token: str) -> bool:
    """Return whether a visitor gave the token, in a time that does not tell how close they came."""
    return secrets.compare_digest((given or "").encode(errors="replace"), token.encode())
