"""ARFF's tokens. As in Weka, commas and blanks both separate them, and a % outside quotes starts a comment."""

import re

from neuro.errors import UserError

MISSING = "?"

_SPECIAL = re.compile(r"""['"%{}]""")
_TOKEN = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|%.*|[{}]|[^\s,{}%'"][^\s,{}%]*|['"].*""")
_QUOTED = re.compile(r"""(['"])(?:(?!\1)[^\\]|\\.)*+\1""")
_ESCAPE = re.compile(r"\\(u(?![Dd][89A-Fa-f])[0-9A-Fa-f]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)")
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


def split_tokens(line: str, number: int) -> list[str]:
    """Return a line's tokens. They keep their quotes, which tell the label '?' from a gap."""
    if not _SPECIAL.search(line):
        return line.replace(",", " ").split()
    tokens = _TOKEN.findall(line)
    if tokens[-1].startswith("%"):
        tokens.pop()
    elif tokens[-1][0] in "'\"" and not _QUOTED.fullmatch(tokens[-1]):
        raise UserError(f"Line {number:,} has a quote that is not closed.")
    return tokens


def unquote(token: str) -> str:
    """Return the text that a token stands for."""
    return _ESCAPE.sub(_unescape, token[1:-1]) if token[0] in "'\"" else token


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) > 1:
        return chr(int(code[1:], 16))
    return _CONTROLS.get(code, code)
