import pandas as pd
import pytest

from neuro.data.reader import read_table
from neuro.errors import UserError

CLEAN = "size,kind,price\n1.5,None,3\n,big,4\n2,big,5\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(content):
        (tmp_path / "table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / "table.csv")

    return write_and_read


def test_numbers_text_and_gaps(read):
    table = read(CLEAN)
    assert table["size"].fillna(-1).tolist() == [1.5, -1, 2]
    assert table["kind"].tolist() == ["None", "big", "big"]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n,big", "\n,,\n?,big").replace("2,big", "2,BIG"),
    ],
)
def test_other_ways_to_save_it_read_the_same(read, content):
    pd.testing.assert_frame_equal(read(content), read(CLEAN))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("A title\n" + CLEAN, "Line 2"),
        ("1,2\n3,4\n", "first line"),
        ("a;b\n1,5;2\n2,5;3\n", "'1,5' in row 1"),
        ("a,b\n1,2\n2,3\noops,4\n", "'oops' in row 3"),
        ("a,b\n2024-01-31,2\n2024-02-01,3\n", "dates"),
        (CLEAN + "Total,,12\n", "total"),
        ("a,b\n" + "".join(f"{x} mm,{x}\n" for x in range(20)), "'0 mm' in row 1"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_cause(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)
