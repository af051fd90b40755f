"""How the cells of a training file are read: a real value keeps its value, and what is ambiguous is asked about."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro.data.cells.numbers import read_numbers
from neuro.data.choice import DataChoice, Upload
from neuro.data.reader import read_table
from neuro.data.reading.columns.questions import Question
from neuro.data.reading.options import ReadOptions

MANY = list(range(20, 40))


def table_of(cells, separator="\t", ignored=(), **read_options):
    frame = pd.DataFrame({"x": cells, "n": [row * 7 % 5 for row in range(len(cells))]})
    upload = Upload.of(frame.to_csv(sep=separator, index=False).encode())
    return DataChoice("table.csv", upload=upload, read_options=ReadOptions(**read_options), ignored=ignored).table()


def values_of(cells, **options):
    return [None if pd.isna(value) else value for value in table_of(cells, **options).frame["x"]]


@pytest.mark.parametrize(
    ("usual", "odd", "value"),
    [
        ("${}.00", "$-", 0),
        ("$ {}.00", "$ -", 0),
        ("{},00 €", "- €", 0),
        ("{},00 €", "12,- €", 12),
        ("${}.00", "$(2,105.00)", -2105),
        ("${}.00", "-$3.50", -3.5),
        ("${}.00", "$1.2m", 1.2e6),
        ("{},50 €", "(3,50 €)", -3.5),
        ("{},50 €", "4 EUR", 4),
        ("CHF {}.50", "CHF 1'200.–", 1200),
        ("kr {},50", "kr. 1.234,50", 1234.5),
        ("{},50 zł", "- zł", 0),
        ("Rs. {}.50", "Rs. 1,23,456.00", 123_456),
        ("₺{},50", "₺1.200,50", 1200.5),
        ("CAD {}.50", "CAD 1,200.50", 1200.5),
        ("{},50 €", "1,6 Mio. €", 1.6e6),
        ("${}.00", "$1.6 billion", 1.6e9),
        ("{}.5", "3.5-", -3.5),
        ("{}.5", "–3.5", -3.5),
        ("{}.5", "<0.5", 0.5),
        ("{}.5", ">= 100", 100),
        ("{}.5", "65+", 65),
        ("{}.5", "12.5*", 12.5),
        ("{}.5", "1,5", 1.5),
        ("{}", "1.6M", 1.6e6),
        ("{} kg", "2000 g", 2),
        ("{} kg", "3 KG", 3),
        ("{} kg", "3", 3),
        ("{} K", "300", 300),
        ("{} min", "1 h", 60),
        ("{}%", "-5 %", -5),
        ("{}%", "12", 12),
        ("{}.5", "absent", None),
        ("{}.5", "-", None),
    ],
)
def test_a_value_that_is_written_unlike_the_others_keeps_its_value(usual, odd, value):
    values = values_of([*map(usual.format, MANY), odd, usual.format(40)])
    assert values[-2] == pytest.approx(value)
    assert int(values[0]) == MANY[0]


def test_thousands_and_millions_are_multiplied_out():
    assert values_of(["137.5K", "1.6M", "174K", "950"]) == [137_500, 1_600_000, 174_000, 950]
    assert values_of([*(f"{number}K" for number in range(1, 500)), "950"])[-2:] == [499_000, 950]


def test_a_dash_is_zero_among_an_accountants_numbers():
    table = table_of([*MANY, "(5.00)", "-", "3"])
    assert table.frame["x"].tolist()[-3:] == [-5, 0, 3]
    assert "'-' in line 23 was read as 0" in " ".join(table.notes)


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("{} kg", "3 cups"),
        ("${}", "€5"),
        ("{}", "10-12"),
        ("{}", "2 kg"),
        ("{}%", "0.25"),
        ("{}", "10²"),
        ("{}", "12a"),
    ],
)
def test_a_value_that_cannot_be_read_is_asked_about_and_each_answer_works(usual, odd):
    cells = [*map(usual.format, MANY), odd, usual.format(40)]
    with pytest.raises(Question, match="in line 22") as raised:
        table_of(cells)
    as_gap, as_labels = (
        values_of(cells, kinds=read_options.kinds, missing=read_options.missing)
        for read_options in raised.value.answers.values()
    )
    assert (as_gap[-2:], as_labels[-2]) == ([None, 40], odd)
    assert "x" in table_of(cells, ignored=["X"]).left_out


@pytest.mark.parametrize(
    "cells",
    [
        ["<=50K", ">50K"] * 9,
        ["1", "2", ">3"] * 9,
        [*MANY, "C536", "C537", "9"],
        [*MANY, "21B", "35B", "9"],
        [f"{n}-day" for n in MANY],
    ],
)
def test_limits_and_codes_can_be_labels(cells):
    assert values_of(cells) == list(map(str, cells))


@pytest.mark.parametrize(("mark", "separator"), [(".", "\t"), (",", "\t"), (".", ";"), (".", "|")])
def test_either_mark_before_three_digits_is_ambiguous(mark, separator):
    cells = [f"{number}{mark}300" for number in MANY]
    with pytest.raises(Question, match="could be about 20 or a thousand times that") as raised:
        table_of(cells, separator)
    answered = {
        values_of(cells, separator=separator, decimal=answer.decimal)[0] for answer in raised.value.answers.values()
    }
    assert answered == {20.3, 20_300}


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("separator", "\t;,")
def test_neighbours_settle_the_mark(mark, separator):
    rents = ["960 €", f"1{mark}008 €", "720 €", f"1{mark}250 €", "815 €", f"2{mark}100 €"]
    assert values_of(rents, separator=separator)[:2] == [960, 1008]
    eighths = ["2", f"1{mark}125", "3", f"2{mark}375", "4", f"3{mark}625"]
    assert values_of(eighths, separator=separator)[:2] == [2, 1.125]


def test_a_mark_far_down_a_long_column_settles_it():
    assert values_of([*(f"{1 + row % 900}.125" for row in range(5000)), "0.5", "1.125"])[0] == 1.125


@pytest.mark.parametrize(
    "spelling",
    [
        "{}. März 2024",
        "{} mars 2024",
        "{} de marzo de 2024",
        "{}-Mrz-24",
        "{}th of March 2024",
        "2024년 3월 {}일",
        "Mon Mar {} 02:00:00 +0200 2024",
        "3/{}/2024, 12:00 AM",
    ],
)
def test_dates_are_read_in_many_spellings_and_their_spaces_separate_no_cells(spelling):
    days = range(13, 29)
    assert values_of(list(map(spelling.format, days))) == [pd.Timestamp(2024, 3, day) for day in days]


def test_a_label_that_starts_like_a_foreign_month_is_no_date():
    assert values_of(["Set 10", "Set 11", "Gen 12"] * 5)[:3] == ["Set 10", "Set 11", "Gen 12"]


def test_a_wrong_date_is_quoted_with_its_time():
    with pytest.raises(Question, match="'31/02/2024 10:30' in line 4"):
        table_of(["13/02/2024 10:30", "14/02/2024 10:30", "31/02/2024 10:30", "15/02/2024 10:30"])


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def test_a_workbooks_real_numbers_stay_numbers_and_say_nothing_about_its_text():
    content = workbook([("heat", "density"), (29.3, "2,377"), (1.234, 1.125), (18.8, "1,128")])
    with pytest.raises(Question, match="'2,377' in row 2"):
        DataChoice("lab.xlsx", upload=Upload.of(content)).table()
    frame = read_table(content, "lab.xlsx", ReadOptions(decimal="comma")).frame
    assert frame.to_numpy().tolist() == [[29.3, 2.377], [1.234, 1.125], [18.8, 1.128]]


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=5, max_size=30),
    st.sampled_from(["{}", "${}", "{} €", "{} kg", "{}%"]),
    st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", " "), (".", "'")]),
    st.sampled_from(["-{}", "−{}", "–{}", "({})", "{}-"]),
)
def test_the_quick_reader_and_the_plain_one_agree_with_what_was_written(cents, spelling, marks, negative):
    marks_by_character = {ord("."): marks[0], ord(","): marks[1]}
    numbers = [amount / 100 for amount in (*cents, *range(1, 1400, 99), *range(-2000, 0, 99))]
    sizes = [spelling.format(f"{abs(number):,.2f}".translate(marks_by_character)) for number in numbers]
    cells = [negative.format(size) if number < 0 else size for number, size in zip(numbers, sizes, strict=True)]
    table = table_of(cells)
    assert table.frame["x"].tolist() == read_numbers(cells, table.formats["x"]) == numbers


@pytest.mark.parametrize(
    ("cell", "instant"),
    [
        ("18jan2024", "2024-01-18"),
        ("Feb-23", "2023-02-01"),
        ("2024/01/18 3:04:05 PM GMT+5", "2024-01-18 10:04:05"),
        ("Thursday, January 18th, 2024 at 3 pm", "2024-01-18 15:00"),
        ("2024-Jan-18", "2024-01-18"),
        ("18JAN2024:03:04:05", "2024-01-18 03:04:05"),
        ("2024-01-18 03:04:05.25 -0130", "2024-01-18 04:34:05.25"),
        ("01/2024", "2024-01-01"),
        ("2024年1月18日", "2024-01-18"),
        ("98-12-31", "1998-12-31"),
    ],
)
def test_more_spellings_of_dates(cell, instant):
    assert values_of([cell, cell]) == [pd.Timestamp(instant)] * 2


@pytest.mark.parametrize("spelling", ["%y-%m-%d", "%y/%m/%d", "%y.%m.%d", "%d-%m-%y"])
def test_a_short_year_that_could_be_a_day_is_asked_about(spelling):
    days = pd.date_range("2024-01-01", periods=20, freq="17D")
    cells = days.strftime(spelling).tolist()
    answers = table_of(cells).questions["x"].answers.values()
    assert "could have the day or the year first" in table_of(cells).left_out["x"]
    assert days.tolist() in [values_of(cells, dates=answer.dates) for answer in answers]


def test_days_that_would_spread_over_decades_as_years_are_days():
    days = pd.date_range("2024-01-01", periods=20, freq="17D")
    assert values_of(days.strftime("%d/%m/%y").tolist()) == days.tolist()


def test_a_date_that_does_not_fit_the_others_is_no_gap():
    with pytest.raises(Question, match="'02/30/2024' in line 4 cannot be read as a day-first date"):
        table_of(["13/01/2024", "14/01/2024", "02/30/2024"])


def test_a_time_with_two_parts_says_how_it_was_read():
    assert "'3:12' in line 2 was read as hours and minutes" in table_of(["3:12", "4:30"]).notes[0]
    assert values_of(["59:30", "1:02:30", "45:00"]) == pytest.approx([59.5, 62.5, 45])


@pytest.mark.parametrize(
    ("labels", "options", "taken_as"),
    [
        (["EU", "APAC"], {}, "label"),
        (["male", "female"], {}, "gap"),
        (["TRUE", "FALSE"], {}, "gap"),
        (["EU", "APAC"], {"missing": ("NA",)}, None),
    ],
)
def test_na_can_be_a_label_and_a_note_says_which_it_is(labels, options, taken_as):
    table = table_of([*labels, "NA"] * 5, **options)
    assert table.frame["x"].isna().sum() == (0 if taken_as == "label" else 5)
    assert [f"read as a {taken_as}" in note for note in table.notes] == ([True] if taken_as else [])
    assert values_of([*labels, "NA", np.nan], missing=("x=",))[2:] == ["NA", None]
