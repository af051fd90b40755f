"""Which line is the header and which rows are data, in training and in predicting."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro.data.reader import read_new_rows, read_table
from neuro.data.reading.grid import Grid
from neuro.data.reading.layout.table import find_table
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError

X, Y = np.random.default_rng(0).uniform(2, 9, (2, 30)).round(2)
ROWS = "".join(f"{'abc'[row % 3]},{x},{y}\n" for row, (x, y) in enumerate(zip(X, Y, strict=True)))
TABLE = "item,x,y\n" + ROWS
NUMBERS = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
NAMED = "firm,x,y\n" + "".join(f"Firm {chr(65 + row)},{line}\n" for row, line in enumerate(NUMBERS.split()))


def read(text, **read_options):
    return read_table(text.encode(), "table.csv", ReadOptions(**read_options))


def read_as(trained, new, names):
    return read_new_rows(
        new.encode(), "new.csv", ReadOptions(), {name: trained.formats[name] for name in names}, trained.found
    )


def read_new(training, new, names=None):
    trained = read(training)
    return read_as(trained, new, names or trained.names[:-1])


def summary(label, statistic):
    return f"{label}{statistic(X):.2f},{statistic(Y):.2f}\n"


def sheet(*rows):
    columns = [pa.chunked_array([list(cells)]) for cells in zip(*(row.split(",") for row in rows), strict=True)]
    return find_table(Grid("workbook", columns, 1 + np.arange(len(rows))), ReadOptions(), None)


@pytest.mark.parametrize(
    "text",
    [
        TABLE + "Total sales 2024,170,160\n",
        TABLE + summary("Kokku,", np.sum),
        TABLE + summary(",", np.sum),
        TABLE + summary("Keskmine,", np.mean),
        TABLE + f",,{Y.sum():.1f}\n",
        TABLE + summary("Vähim,", np.min) + summary("Suurim,", np.max) + summary("Hälve,", lambda x: x.std(ddof=1)),
        TABLE + ",,\n" + summary("Sum,", np.sum) + "Mean,5,5\nSD,2,2\nn,30,30\nSource: our own,,\n",
        NAMED + summary("All firms,", np.sum),
        NAMED + summary("Average,", np.mean) + summary("Median,", np.median),
        "x,y\n" + NUMBERS + summary("", np.sum) + summary("", np.mean),
        "x,y,note\n" + NUMBERS.replace("\n", ",ok\n") + summary("", np.sum).replace("\n", ",in all\n"),
        (TABLE + summary("Kokku,", np.sum)).replace(",", ";").replace(".", ","),
        "id,x,y\n" + "".join(f"{row},{line}\n" for row, line in enumerate(NUMBERS.split())) + "Total,200,210\nSD,2,2\n",
    ],
)
def test_closing_totals_are_set_aside(text):
    table = read(text)
    assert table.frame["x"].tolist() == X.tolist()
    assert "Set aside as totals" in " ".join(table.notes)


def test_subtotals_and_their_total_are_set_aside():
    lines, text = ROWS.splitlines(keepends=True), "item,x,y\n"
    for part in (slice(0, 10), slice(10, 11), slice(11, 30)):
        text += "".join(lines[part]) + f"Subtotal,{X[part].sum():.2f},{Y[part].sum():.2f}\n"
    assert read(text + summary("Grand total,", np.sum)).frame["x"].tolist() == X.tolist()


def test_an_unlabelled_sum_and_mean_with_all_their_digits_are_set_aside():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(2, 9, (2000, 2)), columns=["x", "y"])
    assert len(read(pd.concat([frame, frame.agg(["sum", "mean"])]).to_csv(index=False)).frame) == 2000


def test_the_total_of_a_large_table_is_set_aside():
    assert len(read("x,y\n" + NUMBERS * 300 + summary("", lambda x: 300 * x.sum())).frame) == 9000


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace("c,", "Mean,"),
        TABLE.replace("c,", "Total,"),
        NAMED + "Total,8.9,2.5\n",
        NAMED + "Mean Machines,2.1,8.5\n",
        TABLE + "d,900,3.5\n",
        TABLE + "a,above max,3.5\n",
        "x,y\n" + NUMBERS + "n.d.,3.5\n",
        "x,y\n1,100\n1,100\n2,200\n4,400\n8,800\n16,1600\n",
        "x,y\n1,10\n2,20\n3,30\n",
        "name,x,y\na,3,2\nb,76,5\nMax,79,2\nMax,91,1\n",
        "name,x,y\na,1,2\nb,2,3\nc,3,5\n",
        "rating,x\nGood,5\nPoor,1\nAverage,3\n",
        "a,b,y\n100,20,3.1\n200,20,4.7\n100,50,2.2\n200,50,9.3\n150,35,5.9\n",
    ],
)
def test_a_real_last_row_stays(text):
    assert len(read(text).frame) == text.count("\n") - 1


def test_a_real_row_above_a_total_stays():
    assert len(read(TABLE + "d,0,0\n" + summary("Total,", np.sum)).frame) == 31


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("item,x,y\n,-,-\n", ["item", "x", "y"]),
        ('Item,Q1,Q2\nItem,How old are you?,How tall are you?\n"{""Id"":1}",{Id:2},{Id:3}\n', ["Item", "Q1", "Q2"]),
        ("item,x,y\nWhat was sold,Width of the box,Height of the box\ntext,cm,cm\n", ["item", "x", "y"]),
        ("item,x,y\nstring,float,float\n", ["item", "x", "y"]),
        ("Station,Berlin,Germany\nitem,wind speed,air temperature\n", ["item", "wind speed", "air temperature"]),
        ("% fat,x,y\n", ["% fat", "x", "y"]),
        ("% fat,x,y\n%,kg,kg\n", ["% fat", "x", "y"]),
        ("Site,pH,\n,in,out\n", ["Site", "pH in", "pH out"]),
        ("Results,,\n,x,y\n", ["column 1", "x", "y"]),
    ],
)
def test_the_rows_of_a_header(top, names):
    table = read(top + ROWS)
    assert (table.names, len(table.frame)) == (names, 30)


def test_group_names_join_the_names_below_them():
    rows = [f"North,6.{row},1{row},7.{row},2{row},{row}" for row in range(6)]
    names = ["Site", "Inlet pH", "Inlet Temp", "Outlet pH", "Outlet Flow", "y"]
    title, remark = ",".join(["Plant 7"] * 6), ",".join(["Probe changed"] * 6)
    merged = sheet(title, "Site,Inlet,Inlet,Outlet,Outlet,", "Site,pH,Temp,pH,Flow,y", *rows[:3], remark, *rows[3:])
    assert (merged.names, merged.lines.tolist()) == (names, [4, 5, 6, 8, 9, 10])
    text = "\n".join(["Site,Inlet,,Outlet,,", ",pH,Temp,pH,Flow,y", *rows])
    assert read(text).names == read(text, header=2).names == list(read_new(text, text).given) == names


def test_a_name_merged_over_both_rows_reads_as_it_does_in_text():
    rows = ["North,6.1,12", "South,6.4,15"]
    text = "\n".join(["Site,Inlet,", ",pH,Temp", *rows])
    assert (
        sheet("Site,Inlet,Inlet", "Site,pH,Temp", *rows).names == read(text).names == ["Site", "Inlet pH", "Inlet Temp"]
    )


@pytest.mark.parametrize("answers", ["m,Oslo,31\nf,Rome,44\n", "m,Oslo,old\nf,Rome,young\n"])
def test_a_survey_with_few_numbers_has_the_names_of_its_first_line(answers):
    top = "Sex,Q2,Q3\nSex,Where do you live?,How old are you?\n{id:a},{id:b},{id:c}\n"
    table = read(top + answers * 5)
    assert (table.names, len(table.frame)) == (["Sex", "Q2", "Q3"], 10)
    assert read_new(top + answers * 5, top + answers).given.index.tolist() == [4, 5]


def test_a_table_of_questions_keeps_its_first_row():
    assert len(read("q,a\nWho is it?,me\nWhere is it?,here\nWhy is it?,so\n").frame) == 3


def test_a_merged_title_is_no_header():
    assert sheet("Survey,Survey", "cap,smell", "flat,none", "bell,foul").names == ["cap", "smell"]
    assert len(sheet("Survey,Survey", "1,2", "3,5", "4,1").lines) == 3


@pytest.mark.parametrize("row_names", [[1, 2, 4, 5, 9, 10], [7, 3, 12, 1, 5, 2], ["Fiat", "Ford", "Saab"]])
@pytest.mark.parametrize(
    ("header", "row"),
    [('"","x","y"', '"{}",{},{}'), ('"x","y"', '"{}",{},{}'), ('"x" "y"', '"{}" {} {}'), ("x\ty", "{}\t{}\t{}")],
)
def test_row_names_are_left_out(header, row, row_names):
    table = read("\n".join([header, *(row.format(name, at % 4, at * at) for at, name in enumerate(row_names))]))
    assert (table.names, list(table.left_out)) == (["column 1", "x", "y"], ["column 1"])


def test_distinct_numbers_without_a_header_are_an_input():
    assert not read("1,5\n2,3\n4,8\n5,1\n9,2\n10,7\n").left_out


def test_rows_are_skipped_and_kept_by_their_lines():
    text = "A title\nitem,x,y\n,cm,cm\n" + ROWS + summary("Total,", np.sum)
    assert [row[:2] for row in read(text).set_aside] == [
        (1, "above the table"),
        (3, "units or more names"),
        (34, "totals"),
    ]
    table = read(text, skip_rows=(5, 6), keep_rows=(3, 34))
    assert table.lines.tolist() == [3, 4, *range(7, 35)]
    assert table.set_aside[1] == (5, "your choice", ("b", str(X[1]), str(Y[1])))
    assert read("a,b\n1,2\n3,4,5,6\n7,8\n", skip_rows=(3,)).lines.tolist() == [2, 4]
    assert read("#f00,1\n#0f0,2\nred,3\nred,4\n", keep_rows=(1,), header=0).lines.tolist() == [1, 2, 3, 4]
    assert len(read(TABLE + summary(",", np.sum), skip_rows=(2,)).frame) == 29


def test_rows_of_parquet_and_arff_are_skipped():
    file = io.BytesIO()
    pd.DataFrame({"x": [1.5, 2, 3]}).to_parquet(file)
    assert read_table(file.getvalue(), "table", ReadOptions(skip_rows=(2,))).frame["x"].tolist() == [1.5, 3]
    assert read("@relation r\n@attribute x real\n@data\n1\n2\n3\n", skip_rows=(4,)).frame["x"].tolist() == [2, 3]


@pytest.mark.parametrize(
    ("read_options", "message"),
    [
        ({"skip_rows": (99,)}, "no line 99 to skip or keep. The table ends at line 4"),
        ({"keep_rows": (0,)}, "no line 0"),
        ({"keep_rows": (3,)}, "No row starts on line 3"),
        ({"skip_rows": (2,), "keep_rows": (2,)}, "both skipped and kept"),
        ({"skip_rows": (1,), "header": 1}, "is the header"),
        ({"skip_rows": (1, 2, 4)}, "no rows of data"),
    ],
)
def test_impossible_lines_are_refused(read_options, message):
    with pytest.raises(UserError, match=message):
        read("x,y\n1,2\n\n3,4\n", **read_options)


@pytest.mark.parametrize(
    ("training", "new", "lines"),
    [
        ("400,450,fat\n" + ROWS.replace("a", "1").replace("b", "2").replace("c", "3"), "400,450\n0.5,0.3\n", [2]),
        (TABLE, "item,x\n,\na,1\n,\n", [2, 3, 4]),
        (TABLE, "X\tItem\n2.5\ta b\n", [2]),
        (TABLE, "item,x\n-,-\nm,1\n", [2, 3]),
        (TABLE, "Item\n\nitem,x\n,cm\na,1\nitem,x\nb,2\nTotal,3\n", [5, 7]),
        (TABLE, "item,x\na,1.5\nb,2\nc,7\na,3\nb,13.5\n", [2, 3, 4, 5, 6]),
        ("x,y\n" + NUMBERS, "x\n1\n\n3\n\n\n", [2, 3, 4]),
        ("x;y\n1,5;2\n2,5;3\n", "x\n1,5\n", [2]),
        ('x,y\n"1,5",2\n"2,5",3\n', "x\n1,5\n2,5\n", [2, 3]),
        ("town y\nOslo 1\nRome 2\n", "town\nNew York\nSan Jose\n", [2, 3]),
        ("x,x,y\n1,2,3\n4,5,6\n", "x,x\n1,2\n", [2]),
        (ROWS, "a,\n", [1]),
        (ROWS, ",1.5\n", [1]),
    ],
)
def test_a_table_to_predict_has_the_trained_names_and_all_its_rows(training, new, lines):
    given = read_new(training, new).given
    assert given.index.tolist() == lines
    assert {name.lower() for name in given} == set(read(training).names[:-1])


@st.composite
def training_files(draw):
    """The lines above the rows, the rows, and the lines below them."""

    def pick(*choices):
        return draw(st.sampled_from(choices))

    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    labels = pick(["m", "f"], ["Total", "Mean", "Part"], ["New York", "kg", "x"])
    separator, gap = pick(",", ";", "\t", "|"), pick("", "", "NA", "?")
    columns = [
        random.choice(labels, 40),
        random.integers(0, 9, 40),
        random.normal(size=40).round(2),
        2 ** np.arange(40),
    ]
    order = pick([0, 1, 2, 3], [1, 0, 2, 3], [2, 1, 0, 3])
    rows = [[str(columns[at][row]) for at in order] for row in range(40)]
    for row in rows[5:-5]:
        row[:] = [gap if is_gap else cell for cell, is_gap in zip(row, random.random(4) < pick(0, 0.6), strict=True)]
    names = ["kind", "n", "x", "y"]
    header = pick(
        [names],
        [["400", "450", "500", "y"]],
        [["a", "a", "% b", "y"]],
        [["% fat", "n", "x", "y"]],
        [["In", "", "Out", ""], ["a", "b", "a", "b"]],
        [names, [["", "(kg)", "cm", "EUR"][at] for at in order]],
        [names, ["", "-", "-", "-"]],
        [],
    )
    above = [*pick([], [["Results of 2024"], []], [["# a comment"]]), *header] if header else []
    below = pick([], [[], ["Source: our own survey", "", "", ""]])
    return [[separator.join(row) + "\n" for row in part] for part in (above, rows, below)]


@settings(max_examples=100)
@given(training_files(), st.lists(st.integers(0, 39), min_size=1, max_size=6, unique=True))
def test_any_rows_of_a_training_file_are_read_alone_as_they_were_in_it(file, chosen):
    above, rows, below = file
    trained = read("".join(above + rows + below))
    trained_lines = [len(above) + 1 + row for row in chosen]
    names = trained.names[:-1]
    new = "".join(above + [rows[row] for row in chosen] + below)
    rows = read_as(trained, new, names)
    assert rows.given.index.tolist() == [len(above) + 1 + row for row in range(len(chosen))]
    # Training leaves out the rows that are empty.
    expected = trained.frame[names].set_axis(trained.lines).reindex(trained_lines).reset_index(drop=True)
    pd.testing.assert_frame_equal(rows.inputs, expected)
