import json

import numpy as np
import pandas as pd
import pytest

from neuro.data.choice import DataChoice, Upload
from neuro.data.reader import read_table
from neuro.data.reading.options import ReadOptions
from neuro.data.table import kind_of
from neuro.errors import UserError

CLEAN = "size,kind,price\n1.5,None,3000\n,big,4\n2,big,-5\n7,wee,1\n"
ROWS = "".join(f"{row},{row * row}.5,{'ab'[row % 2]}\n" for row in range(3, 43))


def read(content, **read_options):
    upload = Upload.of(content if isinstance(content, bytes) else content.encode())
    return DataChoice("table.csv", upload=upload, read_options=ReadOptions(**read_options)).table()


def cells(table):
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.frame.items()}


def test_numbers_text_and_gaps():
    assert cells(read(CLEAN)) == {
        "size": [1.5, None, 2, 7],
        "kind": ["None", "big", "big", "wee"],
        "price": [3000, 4, -5, 1],
    }


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace(".", ",").replace("3000", "3.000"),
        CLEAN.replace("3000", '"3,000"').replace("-5", "−5"),
        CLEAN.replace("3000", "$3000").replace("-5", "($5)").replace(",4", ",$4"),
        CLEAN.replace("\n", ",\n") + ",,,\n,,,\n",
        CLEAN.replace(",", " , ").replace("big", '"big"'),
        CLEAN.replace("\n", "\r\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "# " + CLEAN,
        '# made by "a tool, once\n# b,c,d\n' + CLEAN,
        "Exported:,2024-01-31\nRows:,4\n\n" + CLEAN,
        "Item,Item,Money\n" + CLEAN,
        CLEAN.replace("price\n", "price\nmm,-,EUR\n"),
        CLEAN + "Total,,3000\n",
        CLEAN + "\nSource: our own\n",
        CLEAN.replace("\n2,", "\n\nPart two\nsize,kind,price\n2,"),
        "```\n" + CLEAN + "```\n",
        "| size | kind | price |\n|---|---|---|\n|1.5|None|3000|\n||big|4|\n|2|big|-5|\n|7|wee|1|\n",
        "  size  kind price\n   1.5  None  3000\n     ?   big     4\n     2   big\t-5\n     7   wee     1",
        CLEAN.replace("\n,big", "\n#N/A,big").replace("2,big", "２,BIG"),
    ],
)
def test_other_ways_to_save_it_read_the_same(content):
    assert cells(read(content)) == cells(read(CLEAN))


@pytest.mark.parametrize(
    ("content", "names", "n_rows"),
    [
        ("1,2\n3,4\n", ["column 1", "column 2"], 2),
        ("5.1,x\n4.9,y\n4.7,x\n", ["column 1", "column 2"], 3),
        ("p,x,s\ne,x,y\ne,b,s\n", ["column 1", "column 2", "column 3"], 3),
        ("My survey\ncap,smell\nflat,none\nbell,foul\n", ["cap", "smell"], 2),
        ("land,2019,2020\nPeru,4.5,7\nChad,3,8\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n4.5,7,1\n3,8,2\n", ["0", "1", "2"], 2),
        ("#,Na,a,a\n7,2,3,4\n5,6,7,8\n", ["#", "Na", "a", "a (2)"], 2),
        ('"x" "y"\n"1" 3 4\n"2" 5 6\n', ["column 1", "x", "y"], 2),
        (",x\n0,2.5\n1,3.5\n", ["column 1", "x"], 2),
        ("name,score\nBob,absent\nAl,3\nJo,4\nEd,5\n", ["name", "score"], 4),
        ("1,2\n2,3\n3,x\n4,5\n5,6\n", ["column 1", "column 2"], 5),
        ("town       people\nNew York   8\nSan Jose   1\nOslo       7\n", ["town", "people"], 3),
        ("colour,n\n#ff0000,1\n#00ff00,2\n", ["colour", "n"], 2),
        ('x\n1\n""\n3\n', ["x"], 3),
        ('a,b\n1,"two\nlines"\n2,6" nail\n', ["a", "b"], 2),
    ],
)
def test_the_header_is_found(content, names, n_rows):
    table = read(content)
    assert (table.names, len(table.frame)) == (names, n_rows)


@pytest.mark.parametrize(
    ("content", "note", "n_rows"),
    [
        ("A title\nx,y,z\n" + ROWS, "above the table: line 1.", 40),
        ("x,y,z\n" + ROWS + "1,2,5,a\n" + ROWS, "not having 3 cells: line 42.", 80),
        ("x,y,z\n" + ROWS + "1,a\n" + ROWS, "not having 3 cells: line 42.", 80),
        ("x,y,z\n" + ROWS.replace(",a", ""), "end of lines 3, 5, 7 and 17 more", 40),
        ('x,y,z\n1,2,"a\nb"\n\n' + ROWS + "1,absent,a\n", "'absent' is not a number. Read as gaps: line 45.", 42),
        ("x,y,z\n" + ROWS + "1,inf,a\n", "'inf' is not a number", 41),
        ("x,y,z\n" + ROWS + "Mean,4,\n", "totals: line 42.", 40),
        ("doors,y\n" + "2,1\n4,2\nmore,3\n" * 5, "mixes numbers with words such as 'more'", 15),
        ("x,y\nYes,1\nyes,2\nyes,3\n", "'Yes' and 'yes' are one", 3),
    ],
)
def test_nothing_is_dropped_or_retyped_in_silence(content, note, n_rows):
    table = read(content)
    assert note in " ".join(table.notes)
    assert len(table.frame) == n_rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n3,4,5,6\n7,8\n", "Line 3 has 4 cells, but the table has 2"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "Line 2 has 4 cells"),
        ('a,b\n1,x\n2,"y\n3,z\n4,"w"\n', "Line 3 opens a quote"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Line 3 opens a quote"),
        ("a\tb\n1,234\t1\n2,345\t2\n", "'1,234' in line 2 could be about 1 or a thousand times that"),
        ("a;b\n1.234;1\n345;2\n", "'1.234' in line 2"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not text"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"PAR1 and no more", "damaged"),
        (b"\x1f\x8b\x08", "compressed"),
        ("@relation r\n@attribute a real\n@data\n1,2\n", "Line 4 has 2 cells"),
    ],
)
def test_what_is_broken_or_ambiguous_is_refused_with_its_cause(content, message):
    with pytest.raises(UserError, match=f"^table.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d.%m.%Y", "%d.%m.%y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%y",
     "%B %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%a, %d %b %Y"],
)  # fmt: skip
def test_dates_in_any_spelling(spelling):
    days = pd.date_range("1999-05-03", periods=30, freq="11D")
    table = read(pd.DataFrame({"day": days.strftime(spelling), "y": range(30)}).to_csv(index=False))
    assert table.frame["day"].tolist() == days.tolist()


def test_a_month_and_a_year_are_a_date():
    assert read("when,y\nJan 2020,1\nMarch 2021,2\n").frame["when"].astype(str).tolist() == ["2020-01-01", "2021-03-01"]


def test_day_and_month_are_never_guessed():
    content = "day,y\n01/02/2024,1\n03/04/2024,2\n"
    assert "'01/02/2024' in line 2" in read(content).left_out["day"]
    assert read(content, dates="month-first").frame["day"].dt.month.tolist() == [1, 3]


def test_times_offsets_and_units():
    table = read("at,clock,mass\n2024-01-01T05:30+05:30,6:30 PM,12 kg\n2024-01-01T00:00Z,0:15,7.5 kg\n")
    assert cells(table) == {"at": [pd.Timestamp("2024-01-01")] * 2, "clock": [18.5, 0.25], "mass": [12, 7.5]}
    assert table.units == {"clock": "hours", "mass": "kg"}


def test_corrections_overrule_what_is_found():
    assert read("1,2\n3,4\n", header=1).names == ["1", "2"]
    assert len(read("a,b\nc,d\n", header=0).frame) == 2
    assert read("# x,y\n# more\n1,2\n", header=1).names == ["x", "y"]
    assert read("a;b,c\nd;e,f\n", separator="comma").names == ["a;b", "c"]
    assert cells(read("a\tb\n1,234\t1\n", decimal="comma"))["a"] == [1.234]
    assert cells(read("a,b\n-200.0,-200\n1,2\n", missing=("A=-200",))) == {"a": [None, 1], "b": [-200, 2]}
    assert cells(read("zip,b\n01234,1\n99,2\n", kinds=(("zip", "category"),)))["zip"] == ["01234", "99"]
    with pytest.raises(UserError, match="'kind' holds no numbers"):
        read(CLEAN, kinds=(("kind", "number"),))


def test_a_long_file_keeps_its_rows_and_line_numbers_across_blocks():
    rows = [
        f'{row},"a, b\nc",{row}.25' if row % 50_000 == 7 else f"{row},plain words,{row}.25" for row in range(200_000)
    ]
    rows[-3] = "199997,plain words,oops"
    table = read("x,text,y\n" + "\n".join(rows))
    assert np.array_equal(table.frame["x"], np.arange(200_000))
    assert "line 200,003." in table.notes[0]


def test_published_files_have_their_true_shapes(shared_data):
    folder = shared_data / "as-published"
    tables = {}
    for entry in json.loads((folder / "index.json").read_text()):
        table = tables[entry["file"]] = read_table(folder / entry["file"], entry["file"])
        assert table.frame.shape == (entry["rows"], entry["columns"]), entry["file"]
        assert all(isinstance(name, int) or name.strip() in table.names for name in entry["targets"])
    assert tables["auto-mpg.data"].frame["horsepower"].isna().sum() == 6
    assert tables["breast-cancer-wisconsin.data"].left_out == {"column 1": "ids"}
    assert tables["vote.arff"].frame.isna().sum().sum() == 392
    air, fires = tables["AirQualityUCI.csv"], tables["Algerian_forest_fires_dataset_UPDATE.csv"]
    assert (kind_of(air.frame["Date"]), air.frame["AH"][0]) == ("date", 0.7578)
    assert set(fires.frame["Classes"]) == {"fire", "not fire"}
    assert all(line in " ".join(fires.notes) for line in ("line 126", "line 127", "line 171"))
