"""The comments above a table of text, one of which may hold the names of its columns."""

import re

from neuro.data.reading.formats.separators import split_line
from neuro.data.reading.layout.column_names import has_names
from neuro.data.reading.limits import MAX_OTHER_LINES
from neuro.data.reading.options import Expectation, ReadOptions, Separator
from neuro.data.reading.spelling import is_value

_MARK = re.compile(r"^\s*(?:[#%]|//) +(?!of )")
_COMMENTS = re.compile(rf"(?:[ \t]*(?:(?:#|%|//|```|sep=).*)?\n){{0,{MAX_OTHER_LINES}}}")


def end_of_comments(text: str, read_options: ReadOptions) -> int:
    """Return the position in a text at which its first comments end.

    If every line starts like a comment, as a column of colours does, none is one. Nor is a line that the user keeps.
    """
    comments = _COMMENTS.match(text)
    if not comments or comments.end() == len(text) or comments[0].count("\n") == MAX_OTHER_LINES:
        return 0
    lines = comments[0].split("\n")[:-1]
    return sum(len(line) + 1 for line in lines[: min(read_options.keep_rows, default=len(lines) + 1) - 1])


def without_comments(
    text: str, start: int, separator: Separator, header: int | None, expected: Expectation | None
) -> tuple[int, str]:
    """Return how many lines are skipped, and the rest of the text. The comments end at `start`.

    A comment stays, without its mark, if it holds the column names, as NumPy writes them.
    """
    comments = text[:start].rstrip().split("\n")
    if comments == [""]:
        return 0, text
    body = text[start:]
    first_row = split_line(body[: body.find("\n")], separator)
    if header is None and (kept := _first_false_comment(comments, len(first_row), separator, expected)) is not None:
        return kept, text.split("\n", kept)[-1]

    n_lines = text.count("\n", 0, start)
    line = header if header and header <= len(comments) else len(comments)
    comment = comments[line - 1]
    names = _without_mark(comment, len(first_row), separator, expected)
    if header == line or (header is None and _is_header(names, comment, first_row, separator, expected)):
        return line - 1, names + "\n" * (1 + n_lines - line) + body
    return n_lines, body


def _first_false_comment(
    comments: list[str], width: int, separator: Separator, expected: Expectation | None
) -> int | None:
    """Return the position of the first line that only looks like a comment, and is part of the table as it is."""
    if expected:
        for at, comment in enumerate(comments):
            cells = split_line(comment, separator)
            is_row = expected.found.header == 0 and not _MARK.match(comment)
            if len(cells) == width and (is_row or has_names(cells, expected.names)):
                return at
    ends_with_units = len(comments) > 1 and width > 1 and split_line(comments[-1], separator)[0] == "%"
    return len(comments) - 2 if ends_with_units else None


def _without_mark(comment: str, width: int, separator: Separator, expected: Expectation | None) -> str:
    """Return a comment without its mark, unless that is part of a name such as "% fat"."""
    unmarked = _MARK.sub("", comment)
    if expected and has_names(split_line(unmarked, separator), expected.names):
        return unmarked
    is_percentage = comment.startswith("%") and len(split_line(comment, separator)) == width
    return comment if is_percentage else unmarked


def _is_header(
    names: str, comment: str, first_row: list[str], separator: Separator, expected: Expectation | None
) -> bool:
    """Return whether the text of a comment names the columns of the rows below it."""
    cells = split_line(names, separator)
    if len(cells) != len(first_row) or names.startswith(("```", "sep=")):
        return False
    if expected:
        return has_names(cells, expected.names)
    return any(map(is_value, first_row)) or (len(first_row) > 1 and names == comment)
