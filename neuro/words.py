"""Small pieces of wording that need no engine."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number_text(value: float, digits: int = 3) -> str:
    """Return a number with a few significant digits, and without an exponent for everyday sizes."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.{digits}g}"


def printable(words: str) -> str:
    """A terminal would obey control characters, and XML has no way to write most of them."""
    if words.isprintable():
        return words
    return "".join(character if character.isprintable() or character == "\n" else " " for character in words)


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """Lines of a plain table."""
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def duration_text(seconds: float) -> str:
    return (
        f"{max(seconds, 1):.0f} s"
        if seconds < 90
        else f"{seconds / 60:.0f} min"
        if seconds < 5400
        else f"{seconds / 3600:.1f} h"
    )


def listed(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def shortened(words: str, most: int) -> str:
    """The end is kept too, because that is where a category's level is."""
    return words if len(words) <= most else f"{words[: most // 2]}…{words[-((most - 1) // 2) :]}"
