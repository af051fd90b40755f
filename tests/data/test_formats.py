import gzip
import io
import zipfile

import numpy as np
import odf.opendocument
import odf.table
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlwt

from neuro.data.reader import read_table
from neuro.data.reading.formats.decoding import decode
from neuro.data.reading.formats.files import read_grid
from neuro.data.reading.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError

TABLE = pd.DataFrame(
    {
        "mass": [1.234, 2.345, np.nan, 4],
        "kind": ["None", "big", "big", None],
        "day": pd.to_datetime(["2024-01-02", "2024-02-01 12:30", None, "2024-03-04"], format="ISO8601").as_unit("us"),
    }
)


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def workbook(engine):
    def write(buffer):
        with pd.ExcelWriter(buffer, engine=engine) as book:
            pd.DataFrame({"About": []}).to_excel(book, sheet_name="Cover", index=False)
            TABLE.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
            TABLE[:2].to_excel(book, sheet_name="Old", index=False)

    return saved(write)


def old_workbook():
    book = xlwt.Workbook()
    sheet, date_style = book.add_sheet("Data"), xlwt.easyxf(num_format_str="YYYY-MM-DD hh:mm")
    for row, values in enumerate([list(TABLE), *TABLE.to_numpy(object)]):
        for column, value in enumerate(values):
            if pd.notna(value):
                sheet.write(row, column, value, *[date_style] * isinstance(value, pd.Timestamp))
    return saved(book.save)


ARFF = b"""% A comment
@RELATION things
@attribute mass numeric
@attribute 'kind' {None,big}
@attribute day date "yyyy-MM-dd HH:mm"
@data
1.234,None,"2024-01-02 00:00"
% another
2.345, 'big', '2024-02-01 12:30'
?,big,?
4,?,'2024-03-04 00:00'
"""


@pytest.mark.parametrize(
    "make",
    [
        lambda: workbook("openpyxl"),
        lambda: workbook("odf"),
        old_workbook,
        lambda: saved(TABLE.to_parquet),
        lambda: ARFF,
    ],
    ids=["xlsx", "ods", "xls", "parquet", "arff"],
)
def test_every_format_gives_the_same_table(make):
    pd.testing.assert_frame_equal(read_table(make(), "file").frame, TABLE)


def test_a_sheet_can_be_chosen():
    content = workbook("openpyxl")
    assert read_table(content, "book").sheets == ("Cover", "Data", "Old")
    assert len(read_table(content, "book", ReadOptions(sheet="old")).frame) == 2
    with pytest.raises(UserError, match=r"no sheet 'Dta'\. The nearest name is 'Data'"):
        read_table(content, "book", ReadOptions(sheet="Dta"))


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["BXA900000"] = 1, 2
    return saved(book.save)


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as file:
            for name, content in files.items():
                file.writestr(name, content)

    return saved(write)


REPEATED = (
    '<table:table><table:table-row table:number-rows-repeated="900000">'
    '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="1000"/>'
)


def repeated_text():
    column = pa.DictionaryArray.from_arrays(np.zeros(200_000, np.int32), ["x" * 10_000])
    return saved(lambda buffer: pyarrow.parquet.write_table(pa.table({"a": column}), buffer))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"1" * (MAX_BYTES + 1), "limit is 100 MB"),
        (lambda: b"a,b\n" + b"1,2\n" * (MAX_ROWS + 1), "1,000,000"),
        (lambda: (b"1," * MAX_COLUMNS + b"1\n") * 3, "2,001 columns"),
        (lambda: b"a,b\n" + b"1," * 4_000_000, "Line 2 is longer"),
        (lambda: b"a," * 1500 + b"a\n" + b"1,2\n" * 900_000, "cells"),
        (lambda: zip_of({"xl/worksheets/sheet1.xml": b" " * (MAX_BYTES + 1)}), "unpacks to 100.0 MB"),
        (far_corner, "900,000 rows by 1,977 columns"),
        (lambda: zip_of({"content.xml": REPEATED}), "900,000 rows by 1,000 columns"),
        (lambda: saved(pd.DataFrame({"a": np.zeros(MAX_ROWS + 1)}).to_parquet), "1,000,000"),
        (repeated_text, "unpacks to 1,907"),
    ],
)
def test_a_file_past_a_limit_is_refused(make, message):
    with pytest.raises(UserError, match=message):
        read_table(make(), "file")


def cells(content, **read_options):
    return [column.to_pylist() for column in read_grid(content, ReadOptions(**read_options), None).columns]


def xlsx_of(rows, formats=(), merges=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for (row, column), code in dict(formats).items():
        book.active.cell(row + 1, column + 1).number_format = code
    for top, bottom, left, right in merges:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return saved(book.save)


def xls_of(rows, formats=(), merges=()):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data", cell_overwrite_ok=True)
    for merge in merges:
        sheet.merge(*merge)
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            if value is not None:
                sheet.write(row, column, value, xlwt.easyxf(num_format_str=dict(formats).get((row, column))))
    return saved(book.save)


def ods_of(rows, formats=(), merges=()):
    sheet = odf.table.Table(name="R&D")
    spans = {(top, left): (bottom - top + 1, right - left + 1) for top, bottom, left, right in merges}
    for row, values in enumerate(rows):
        sheet.addElement(line := odf.table.TableRow())
        for column, value in enumerate(values):
            attributes = {}
            if isinstance(value, str):
                attributes = {"valuetype": "string", "stringvalue": value}
            elif value is not None:
                is_percentage = dict(formats).get((row, column), "").endswith("%")
                attributes = {"valuetype": "percentage" if is_percentage else "float", "value": value}
            if (row, column) in spans:
                attributes["numberrowsspanned"], attributes["numbercolumnsspanned"] = spans[row, column]
            line.addElement(odf.table.TableCell(**attributes))
    book = odf.opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    return saved(book.write)


each_workbook = pytest.mark.parametrize("write", [xlsx_of, xls_of, ods_of])


@each_workbook
def test_real_numbers_and_percentages_are_exact_and_marked(write):
    rows = [[None], [None, "a", "b"], [None, 1.234, 0.07], [None, "1.234", 1], [None, 1 / 3, "high"], [None, 7, 25]]
    formats = {(2, 2): "0%", (3, 2): "0.000%", (4, 2): "0%", (5, 2): '0"%"'}
    content = write(rows, formats)
    assert cells(content) == [["a", "1.234", "1.234", "0.3333333333333333", "7"], ["b", "7%", "100%", "high", "25"]]
    grid = read_grid(content, ReadOptions(), None)
    assert grid.stored_numbers[grid.lines].T.tolist() == [[0, 1, 0, 1, 1], [0, 1, 1, 0, 1]]


@each_workbook
def test_a_merged_cell_fills_its_range_but_a_title_stays_one_cell(write):
    rows = [["Title"], ["site", "Inlet", None], ["north", 1.5, 2], [None, None, 3]]
    content = write(rows, merges=[(0, 0, 0, 2), (1, 1, 1, 2), (2, 50, 0, 0), (2, 3, 1, 1)])
    assert cells(content) == [["Title", "site", "north", "north"], ["", "Inlet", "1.5", "1.5"], ["", "Inlet", "2", "3"]]
    assert read_grid(content, ReadOptions(), None).stored_numbers[4].tolist() == [False, True, True]


def test_a_long_text_merged_over_many_cells_is_refused():
    rows = [["a", "x" * 30_000], *[[1]] * 4000]
    with pytest.raises(UserError, match="unpacks to"):
        cells(xls_of(rows, merges=[(0, 4000, 1, 1)]))


def test_an_old_workbook_keeps_times_and_truth_values():
    formats = {(0, 0): "hh:mm", (0, 1): "[h]:mm", (0, 2): "yyyy-mm-dd"}
    row = [[0.75, 1.5, 45293, True]]
    assert cells(xls_of(row, formats)) == [["18:00:00"], ["36:00:00"], ["2024-01-02"], ["True"]]


def test_an_old_workbook_with_a_far_cell_is_refused():
    with pytest.raises(UserError, match="65,536 rows by 256 columns, and the limit"):
        cells(xls_of([[1], *[[]] * 65_534, [None] * 255 + [2]]))


def test_a_hidden_sheet_is_read_only_when_named():
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    new.remove(new.active)
    for name, n_rows in (("Lookup", 50), ("Data", 2)):
        new_sheet, old_sheet = new.create_sheet(name), old.add_sheet(name)
        for row in range(n_rows):
            new_sheet.append([row])
            old_sheet.write(row, 0, row)
    new["Lookup"].sheet_state = "hidden"
    old.get_sheet(0).visibility = 1
    for content in (saved(new.save), saved(old.save)):
        assert cells(content) == [["0", "1"]]
        assert len(cells(content, sheet="Lookup")[0]) == 50


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((encoding, "Zürich 東京") for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        *(("cp1252", words) for words in ("café", "5€", "°C", "µm µg ºC ±s", "£5", "Tromsø", "naïve")),
        ("cp1252", "Größe Fläche München Köln Málaga Besançon Tromsø µg £5"),
        ("cp1251", "Москва Казань Самара"),
        ("gb18030", "北京 上海 广州 深圳"),
        ("cp932", "東京 大阪 さいたま ①"),
        ("cp874", "กรุงเทพ เชียงใหม่ ภูเก็ต"),
    ],
)
@pytest.mark.parametrize("n_plain_rows", [0, 60_000])
def test_the_encoding_is_found_and_named(encoding, words, n_plain_rows):
    text = "name,x\n" + "plain,1\n" * n_plain_rows + "".join(f"{word},2\n" for word in words.split() * 9)
    grid = read_grid(text.encode(encoding), ReadOptions(), None)
    assert set(grid.columns[0].to_pylist()) - {"plain"} == {"name", *words.split()}
    if encoding.startswith("utf-8"):
        assert (grid.found.encoding, grid.notes) == (None, ())
    else:
        assert grid.found.encoding.startswith(encoding)
        assert "--encoding" in grid.notes[0]


@pytest.mark.parametrize("padding", range(3))
def test_long_text_without_blanks_is_still_utf_8(padding):
    assert decode(("a" * padding + "東" * 100_000).encode())[1] is None


def test_the_encoding_can_be_chosen():
    content = "town,x\nŁódź,1\n".encode("cp1250")
    assert cells(content, encoding="Windows-1250")[0] == ["town", "Łódź"]
    with pytest.raises(UserError, match="Line 2 is not text in the encoding 'utf-8'"):
        cells(content, encoding="utf-8")
    for name in ("klingon", "base64", "rot13", "unicode_escape", "a\0"):
        with pytest.raises(UserError, match="is not a text encoding"):
            cells(content, encoding=name)


@pytest.mark.parametrize(
    ("trained", "saved_as"), [("cp1250", "cp1250"), ("cp1250", "utf-8"), ("cp1250", "utf-16"), ("utf-16-le", "cp1252")]
)
def test_new_rows_are_read_in_the_encoding_of_training_unless_they_show_another(trained, saved_as):
    text = "town\nŁódź\n" if trained == "cp1250" else "town\nKöln\n"
    assert decode(text.encode(saved_as), trained=trained)[0] == text


def test_binary_junk_is_refused():
    for seed in range(30):
        with pytest.raises(UserError, match="not text"):
            cells(np.random.default_rng(seed).bytes(2000))


def arff(attributes, rows):
    header = "".join(f"@attribute {attribute}\n" for attribute in attributes)
    return f"@relation r\n{header}@data % rows\n{rows}\n".encode()


def test_arff_quotes_comments_weights_and_sparse_rows():
    attributes = ["'a b' real % mass", r"""c {NA,'?',"it's, 5%",'x\'y'}""", "s string"]
    rows = r"""1.234,NA,'?' % it's one
        ?, '?', "a\tb", {2}
        2 "it's, 5%" ?
        {1 'x\'y', 2 null}, {3}
        {}"""
    grid = read_grid(arff(attributes, rows), ReadOptions(), None)
    assert grid.names == ["a b", "c", "s"]
    assert [column.to_pylist() for column in grid.columns] == [
        [1.234, None, 2, 0, 0],
        ["NA", "?", "it's, 5%", "x'y", "NA"],
        ["?", "a\tb", "", "null", ""],
    ]
    assert grid.levels == {1: ("NA", "?", "it's, 5%", "x'y"), 2: ("?", "a\tb", "null")}
    assert "weights" in grid.notes[0]


@pytest.mark.parametrize(
    ("pattern", "cell", "moment"),
    [
        ("", "2024-04-03T15:04:05", "2024-04-03 15:04:05"),
        ("dd/MM/yy", "03/04/24", "2024-04-03"),
        ("MMddyyyy", "04032024", "2024-04-03"),
        ("\"EEE, d MMM yyyy 'at' h:mm a\"", "'Wed, 3 Apr 2024 at 3:04 PM'", "2024-04-03 15:04"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "2024-04-03T15:04:05.250+0200", "2024-04-03 13:04:05.25"),
    ],
)
def test_arff_dates_follow_their_declared_format(pattern, cell, moment):
    assert cells(arff([f"day date {pattern}"], f"{cell}\n?")) == [[pd.Timestamp(moment), None]]


@pytest.mark.parametrize(
    ("attribute", "rows", "message"),
    [
        ("a {x,y}", "x\nz", "'z' in line 5 is not one of the labels"),
        ("a numeric", "1\nten", "'ten' in line 5 is not a number"),
        ("a date yyyy-MM-dd", "2024-13-01", "not a date in the format 'yyyy-MM-dd'"),
        ("a date GGG", "AD", "date format that cannot be read"),
        ("a string", "'open", "quote that is not closed"),
        ("a string", "two words", "has 2 cells"),
        ("a numeric", "{1 5}", "not a position from 0 to 0"),
        ("a colour", "1", "Line 2 must give a name"),
    ],
)
def test_arff_that_breaks_its_declarations_is_refused(attribute, rows, message):
    with pytest.raises(UserError, match=message):
        cells(arff([attribute], rows))


@pytest.mark.parametrize("text", [b"town", b"Oslo"])
def test_parquet_with_invalid_text_is_refused(text):
    table = pa.table({"town": ["Oslo", "Rome"]})
    content = saved(lambda buffer: pyarrow.parquet.write_table(table, buffer, compression="none", store_schema=False))
    with pytest.raises(UserError, match="damaged"):
        read_table(content.replace(text, b"\xff\xfe\xfd\xfc"), "file")


@pytest.mark.parametrize("make", [lambda: ARFF, lambda: workbook("openpyxl")])
def test_a_compressed_table_reads_as_the_table(make):
    others = {"data/": "", "__MACOSX/data/t.csv": "x", "data/.t.csv": "x", "README.txt": "x", "paper.pdf": "x"}
    for content in (gzip.compress(make()), zip_of({**others, "data/t.dat": make()})):
        pd.testing.assert_frame_equal(read_table(content, "file").frame, TABLE)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: zip_of({"a.csv": "1", "b.csv": "2"}), r"'a\.csv' and 'b\.csv'"),
        (lambda: zip_of({"folder/": ""}), "no table"),
        (lambda: zip_of({"a.csv.gz": gzip.compress(ARFF)}), "another archive"),
        (lambda: gzip.compress(zip_of({"a.csv": ARFF})), "another archive"),
        (lambda: zip_of({"a.csv": ARFF}, zipfile.ZIP_BZIP2), "unusual method"),
        (lambda: gzip.compress(ARFF)[:-20], "damaged"),
        (lambda: gzip.compress(b"1" * 2**20) * 5000, "more than the limit of 100 MB"),
        (lambda: zip_of({"a.csv": b"1" * (MAX_BYTES + 1)}), "limit is 100 MB"),
    ],
)
def test_an_archive_that_is_not_one_small_table_is_refused(make, message):
    with pytest.raises(UserError, match=message):
        read_table(make(), "file")
