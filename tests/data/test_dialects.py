"""A table written in a random dialect reads back as it was."""

import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro.data.reader import read_table
from neuro.errors import UserError

NAMES = ["mass", "Größe (cm)", "a, b", "x;y", 'the "best"', "=SUM(A1)", "<b>t</b>", "**bold**", "Na", "cost €", "y"]
LABELS = ["None", "red", "dark blue", "Zürich", "l'été", "a,b", "c;d", '6" nail', "São Paulo", "TRUE", "@home"]


@st.composite
def tables(draw):
    random, n_rows = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(12, 60))
    columns = {}
    for place, name in enumerate(draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=7, unique=True))):
        kind = draw(st.sampled_from(["decimal", "whole", "label", "date"])) if place != 1 else "decimal"
        column = pd.Series(
            {
                "decimal": (random.normal(size=n_rows) * 10.0 ** random.integers(0, 7)).round(2),
                "whole": random.integers(-50, 5000, n_rows).astype(float),
                "label": random.choice(random.choice(LABELS, 3), n_rows),
                "date": np.datetime64("2020-01-28", "us") + np.arange(n_rows) * np.timedelta64(9, "D"),
            }[kind]
        )
        columns[name] = column.mask(random.random(n_rows) < 0.1 * (place > 1))
    return pd.DataFrame(columns)


@st.composite
def files(draw):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    table, separator = draw(tables()), pick(",", ";", "\t", "|", " ")
    point, group = pick((".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0"))
    gap, dates = (
        pick("?", "NA", "#N/A", *[""] * (separator != " ")),
        pick("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"),
    )
    margin, has_header = pick("", " ") * (separator != " "), pick(True, True, False)

    def written(value):
        if pd.isna(value):
            return gap
        if isinstance(value, float):
            return f"{value:,.2f}".removesuffix(".00").translate({ord(","): group, ord("."): point})
        return value.strftime(dates) if isinstance(value, pd.Timestamp) else value

    rows = [list(table)] * has_header + [[written(value) + margin for value in row] for row in table.to_numpy(object)]
    if separator != " " and pick(False, True):
        rows = [["", *row, ""] for row in rows]
    rows.insert(draw(st.integers(1, len(rows))), pick([], [""] * len(rows[0]) * (separator != " ")))
    ending = pick("\n", "\r\n", "\r")
    text = io.StringIO()
    text.write(pick("", "Results\n\n", "# a comment, with; marks\n# and more\n").replace("\n", ending))
    csv.writer(
        text, delimiter=separator, lineterminator=ending, quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    ).writerows(rows)
    content = text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))
    return content, table if has_header else table.set_axis([f"column {n + 1}" for n in range(table.shape[1])], axis=1)


@settings(max_examples=250)
@given(files())
def test_any_dialect_reads_back(file):
    content, expected = file
    pd.testing.assert_frame_equal(read_table(content, "file").frame, expected)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from([*",;\t|\"' \n\n\n#%.-0127aé\r\0", "NA", "1/2/2020", "9:30", "Total", "@relation", "$"]))
)
def test_any_text_gives_a_table_or_a_message(pieces):
    try:
        assert len(read_table("".join(pieces).encode(), "file").frame)
    except UserError as error:
        assert str(error).startswith("file: ")
