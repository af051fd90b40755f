"""Scanning a workbook's XML for a few tags, without building its tree."""

import html
import re
from collections.abc import Iterator

_ATTRIBUTE = re.compile(rb"""\s(?:\w+:)?([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


def tags(markup: bytes, *names: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the name and the attributes of each opening tag with one of these names. Prefixes are dropped."""
    pattern = rf"""<(?:\w+:)?({"|".join(names)})(\s(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)?/?>"""
    for tag in re.finditer(pattern.encode(), markup):
        attributes = {
            name.decode(): html.unescape((double_quoted or single_quoted).decode(errors="replace"))
            for name, double_quoted, single_quoted in _ATTRIBUTE.findall(tag[2] or b"")
        }
        yield tag[1].decode(), attributes


def integer(attributes: dict[str, str], name: str, default: int) -> int:
    """Return an attribute that is a whole number, or the default."""
    text = attributes.get(name, "")
    return int(text[:12]) if text.isdecimal() else default
