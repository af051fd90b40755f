"""Small pieces of wording that need no engine."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number_text(value: float, digits: int = 3) -> str:
    """Return a number with a few significant digits, and without an exponent for everyday sizes."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.{digits}g}"


def printable(words: str) -> str:
    """Return text with spaces for its control characters, which a terminal would act on and XML cannot hold."""
    if words.isprintable():
        return words
    return "".join(character if character.isprintable() or character == "\n" else " " for character in words)


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """Return the lines of a plain table, with its columns lined up."""
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def duration_text(seconds: float) -> str:
    """Return a rough duration, in seconds, minutes or hours."""
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


def listed(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def shortened(words: str, most: int) -> str:
    """Return text cut to `most` characters. The end is kept too, because that is where a category's level is."""
    return words if len(words) <= most else f"{words[: most // 2]}…{words[-((most - 1) // 2) :]}"
