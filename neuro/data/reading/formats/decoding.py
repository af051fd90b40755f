"""Turning a file's bytes into text."""

import codecs
import re

import chardetng_py
import webencodings

from neuro.data.reading.advice import SET_ENCODING
from neuro.data.reading.limits import MAX_OTHER_LINES, MAX_ROWS, check_shape
from neuro.errors import UserError

_SAMPLED_BYTES = 2**16
_ASCII = bytes(range(128))
_WORD = re.compile(rb"[@-\xff]+")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_ESCAPE_CODECS = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape", "utf-7")
"""Python counts these as text encodings, but no table is saved in them."""


def decode(content: bytes, chosen: str | None = None, trained: str | None = None) -> tuple[str, str | None]:
    """Return the text, with every line ended by a line feed, and its encoding unless that is UTF-8.

    `chosen` is the encoding that the user names, and `trained` that of the training file.
    """
    text, encoding = _decode_as(content, chosen) if chosen else _decode_unknown(content, trained)
    start = text[:4096]
    if len(_CONTROL.findall(start)) > len(start) / 20:
        raise _not_text()
    return _with_line_feeds(text), None if encoding in ("utf-8", "utf-8-sig") else encoding


def _decode_as(content: bytes, name: str) -> tuple[str, str]:
    try:
        encoding = codecs.lookup(name).name
        if encoding in _ESCAPE_CODECS:
            raise LookupError(name)
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeDecodeError as error:
        line = 1 + content.count(b"\n", 0, error.start)
        raise UserError(f"Line {line:,} is not text in the encoding {name!r}. Choose another encoding.") from None
    except (LookupError, ValueError):
        raise UserError(f"{name!r} is not a text encoding. Some that are: utf-8, cp1252, cp1251 and gbk.") from None


def _decode_unknown(content: bytes, trained: str | None) -> tuple[str, str]:
    """Return the text and its encoding, which is detected as a web browser does it."""
    # A Western domain keeps a lone £ or µ from being taken for another alphabet.
    guess = chardetng_py.detect(_sample(content), allow_utf8=True, tld=b"fr").lower()
    name = webencodings.PYTHON_NAMES.get(guess, guess)
    # A few new rows say less about their encoding than the training file did.
    if trained and not trained.startswith("utf") and guess != "utf-8":
        name = trained
    try:
        text, encoding = webencodings.decode(content, webencodings.Encoding(name, codecs.lookup(name)), "strict")
    except (UnicodeDecodeError, LookupError):
        raise _not_text() from None
    return text, encoding.codec_info.name


def _sample(content: bytes) -> bytes:
    """Return the first words that are not ASCII, each once. The detector is slow, and a label that recurs sways it."""
    starts = range(0, len(content), _SAMPLED_BYTES)
    start = next((at for at in starts if not content[at : at + _SAMPLED_BYTES].isascii()), 0)
    end = start + 4 * _SAMPLED_BYTES
    words = _WORD.findall(content, start, end)
    if _WORD.match(content, end - 1):
        words.pop()  # It may be cut inside a character.
    n_high_bytes = {word: len(word.translate(None, _ASCII)) for word in words}
    # Units such as µg and ºC are also Chinese characters, so only one word with a lone such byte is shown.
    weak = [word for word, count in n_high_bytes.items() if count == 1]
    strong = [word for word, count in n_high_bytes.items() if count > 1]
    return b" ".join(weak[:1] + strong) + b" "


def _not_text() -> UserError:
    return UserError(
        f"It is not text in any one encoding, nor a workbook or a Parquet file. If it is text, {SET_ENCODING}."
    )


def _with_line_feeds(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (n_lines := text.count("\n")) > MAX_ROWS:
        check_shape(n_lines - text.count("\n\n"), 1, spare_rows=MAX_OTHER_LINES)
    return text if text.endswith("\n") else text.removesuffix("\x1a") + "\n"
