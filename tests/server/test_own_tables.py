import io
from dataclasses import replace

import pandas as pd
import pytest

from neuro.data.choice import DataChoice, Upload
from neuro.data.corrections import keeping_targets, picked_targets, uncorrected, with_targets
from neuro.data.reading.advice import for_page
from neuro.errors import UserError
from neuro.paths import DATA_DIR_VARIABLE
from neuro.server.own_tables import OwnTables
from neuro.server.user_store import UserStore

ROWS = [f"{row % 7},{-200 if row % 9 == 0 else row % 5},{'pq'[row % 2]},{row * row}\n" for row in range(40)]
TEXT = "a,b,kind,y\n" + "".join(ROWS)


def upload(tables, text, name="t.csv"):
    tables.add_upload(name, Upload.of(text if isinstance(text, bytes) else text.encode()))
    return tables.draft


def correct(tables):
    options = replace(tables.draft.read_options, missing=("b=-200",), kinds=(("a", "category"),), skip_rows=(5,))
    tables.prepare(replace(tables.draft, read_options=options, ignored=("kind",), split="ordered"))
    return tables.draft


@pytest.fixture(params=["upload", "folder"])
def first(request, session, tmp_path, monkeypatch):
    if request.param == "upload":
        return upload(session.tables, TEXT)
    (tmp_path / "t.csv").write_text(TEXT)
    monkeypatch.setenv(DATA_DIR_VARIABLE, str(tmp_path))
    return session.tables.by_label()["t.csv"]


def test_a_run_on_the_uncorrected_table_erases_nothing_and_is_offered_the_corrected_one(session, first):
    tables = session.tables
    session.choose_data(first)
    assert tables.corrected_since(first) is None
    corrected = correct(tables)
    assert tables.corrected_since(session.recipe.data) == corrected
    tables.show(first)
    assert tables.draft == corrected
    session.choose_data(tables.predicting(first, ["b"]))
    assert session.recipe.data == replace(corrected, targets=("b",))
    session.choose_data(DataChoice("iris"))
    assert tables.by_label() == {"t.csv": replace(corrected, targets=("b",))}


def test_a_stored_copy_of_a_table_is_offered_the_corrections_of_its_name(session, first):
    stored = replace(first, upload=None, stored=first.table())
    session.tables.prepare(first)
    assert session.tables.corrected_since(stored) is None
    corrected = correct(session.tables)
    assert session.tables.corrected_since(stored) == corrected


def test_a_linked_run_on_a_folder_table_keeps_the_links_options(session, tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text(TEXT)
    monkeypatch.setenv(DATA_DIR_VARIABLE, str(tmp_path))
    linked = DataChoice(str(tmp_path / "t.csv"), ignored=("kind",))
    assert session.tables.corrected_since(linked) is None
    assert session.tables.predicting(linked, ["a"]) == replace(linked, targets=("a",))


def test_the_same_content_keeps_its_corrections_under_any_name(session):
    upload(session.tables, TEXT)
    corrected = correct(session.tables)
    tables = OwnTables(UserStore(session.user_store.autosaver, session.user_store.visitor))
    assert upload(tables, TEXT) == corrected
    assert upload(tables, TEXT, "u.csv") == replace(corrected, source="u.csv")
    assert list(tables.by_label()) == ["u.csv"]


@pytest.mark.parametrize(
    ("mended", "skipped", "ignored"),
    [
        (TEXT + "1,2,p,3\n", (5,), ("kind",)),
        ("a,b,kind,y\n" + "".join(ROWS[1:]), (), ("kind",)),
        (TEXT.replace("kind", "sort"), (5,), ()),
    ],
)
def test_a_mended_file_is_offered_the_corrections_that_still_apply(session, mended, skipped, ignored):
    upload(session.tables, TEXT)
    corrected = correct(session.tables)
    draft = upload(session.tables, mended)
    assert draft == uncorrected(draft)
    offered = session.tables.offered_corrections()
    assert offered.read_options == replace(corrected.read_options, skip_rows=skipped)
    assert (offered.upload, offered.ignored, offered.split) == (draft.upload, ignored, "ordered")
    session.tables.prepare(offered)
    assert session.tables.offered_corrections() is None


def test_another_table_of_the_same_name_is_offered_nothing(session):
    upload(session.tables, TEXT)
    correct(session.tables)
    upload(session.tables, TEXT.replace("a,b,kind", "c,d,e"))
    assert session.tables.offered_corrections() is None


def test_uploads_of_one_name_keep_their_numbers_whichever_is_picked(session):
    tables = session.tables
    uploads = [upload(tables, TEXT + row).upload for row in ROWS[:3]]
    for label in ("t.csv", "t.csv (3)", "t.csv (2)", "t.csv"):
        tables.prepare(tables.by_label()[label])
        assert tables.draft.label == label
        assert [data.upload for data in tables.by_label().values()] == uploads


def test_a_refused_file_is_kept_only_once_it_is_corrected_or_has_a_question(session):
    tables = session.tables
    for junk in (b"", b"\x89PNG\r\n\x1a\n\0\0\0\1\xff\0", "Dear reader\nhello\nbye\n", "a,b\n1,2\n3,4,5,6\n7,8\n2,5\n"):
        upload(tables, junk)
        assert tables.by_label() == {}
    tables.set_read_option("skip_rows", (3,))
    upload(tables, "x\ty\n" + "".join(f"{row},125\t{row % 4}\n" for row in range(1, 30)), "asks.csv")
    assert list(tables.by_label()) == ["asks.csv", "t.csv"]


def workbook():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        pd.read_csv(io.StringIO(TEXT)).to_excel(writer, sheet_name="Data", index=False)
        pd.DataFrame(columns=["Only a title"]).to_excel(writer, sheet_name="Notes", index=False)
    return content.getvalue()


def test_a_sheet_with_no_table_loses_neither_the_sheets_nor_the_corrections(session):
    tables = session.tables
    upload(tables, workbook(), "t.xlsx")
    corrected = correct(tables)
    tables.set_read_option("sheet", "Notes")
    assert tables.draft.outline() == ("workbook", ("Data", "Notes"))
    tables.set_read_option("sheet", None)
    assert tables.draft == corrected


def test_a_wrong_separator_loses_no_correction(session):
    upload(session.tables, TEXT)
    corrected = correct(session.tables)
    session.tables.set_read_option("separator", "bar")
    session.tables.set_read_option("separator", None)
    assert session.tables.draft == corrected


def test_a_picked_target_replaces_a_guess_or_a_class_and_joins_chosen_numbers():
    data = DataChoice("t.csv", upload=Upload.of(TEXT.encode()))
    data = keeping_targets(replace(data, ignored=("kind",)), ("y",), 0)
    table = data.table()
    for added, expected in (("a", ("a",)), ("y", ("a", "y")), ("kind", ("kind",)), ("b", ("b",))):
        data = with_targets(data, picked_targets(data, table, [*data.roles(table).targets, added]))
        assert data.roles(table).targets == expected


@pytest.mark.parametrize(
    ("cells", "option", "control"),
    [
        (["01/02/2024", "03/04/2024"], "--dates", "Date order"),
        (["1,125", "2,250"], "--decimal", "Decimal mark"),
        (["NA", "EU", "AS"], "--missing", "Codes that mean missing"),
        (["NA", "red", "green"], "--missing", "Codes that mean missing"),
        (["Größe", "Maß"], "--encoding", "Encoding"),
        ([*map(str, range(29)), "10-12"], "--kind", "on its card"),
    ],
)
def test_advice_names_an_option_in_a_command_and_a_control_on_a_page(cells, option, control):
    text = "c\tx\ty\n" + "".join(f"{cells[row % len(cells)]}\t{row % 7}\t{row % 4}\n" for row in range(30))
    try:
        said = " ".join(DataChoice("t.csv", upload=Upload.of(text.encode("cp1252"))).problem(0).notes)
    except UserError as error:
        said = str(error)
    assert option in said
    assert control in for_page(said)
    assert "--" not in for_page(said)
