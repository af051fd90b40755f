import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlwt

from neuro.data.reading.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from neuro.data.reading.options import Reading
from neuro.data.reading.reader import read_table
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
    assert len(read_table(content, "book", Reading(sheet="old")).frame) == 2
    with pytest.raises(UserError, match=r"no sheet 'Dta'\. The nearest name is 'Data'"):
        read_table(content, "book", Reading(sheet="Dta"))


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["BXA900000"] = 1, 2
    return saved(book.save)


def archive(name, content):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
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
        (lambda: archive("xl/worksheets/sheet1.xml", b" " * (MAX_BYTES + 1)), "unpacks to 100.0 MB"),
        (far_corner, "900,000 rows by 1,977 columns"),
        (lambda: archive("content.xml", REPEATED), "900,000 rows by 1,000 columns"),
        (lambda: saved(pd.DataFrame({"a": np.zeros(MAX_ROWS + 1)}).to_parquet), "1,000,000"),
        (repeated_text, "unpacks to 1,907"),
    ],
)
def test_a_file_past_a_limit_is_refused(make, message):
    with pytest.raises(UserError, match=message):
        read_table(make(), "file")
