import pytest

from neuro.server import run_uploads
from neuro.server.run_uploads import UploadReport, add_runs
from neuro.storage.archive import zipped
from neuro.storage.run_file import portable_file
from tests.builders import finished_run


@pytest.fixture(scope="module")
def file():
    run = finished_run(generations=2)
    return portable_file(run.checkpoint(), run.task)


def report_of(session, content):
    report = UploadReport()
    add_runs(session.user_store, report, "runs.zip", content)
    return report


def test_each_file_of_a_zip_is_added_or_named_with_its_fault(session, file):
    members = {
        "runs/a.neuro": file,
        "__MACOSX/runs/._a.neuro": b"junk",
        "cut.neuro": file[:200],
        "notes.txt": b"hello",
        "flipped.neuro": b"0123456789",
        "b.neuro": file,
    }
    report = report_of(session, zipped(members).replace(b"0123456789", b"9123456789"))
    assert [run.name for run in session.user_store.runs()] == ["a", "b"]
    assert report.n_added == 2
    assert sorted(refusal.split(": ")[0] for refusal in report.refusals) == ["cut.neuro", "flipped.neuro", "notes.txt"]


def test_a_run_file_is_one_run_whatever_its_name(session, file):
    assert report_of(session, file) == UploadReport(1, [])


def test_a_full_store_names_each_file_that_found_no_room(session, file, monkeypatch):
    monkeypatch.setenv("NEURO_QUOTA_MB", "0")
    [refusal] = report_of(session, zipped({"a.neuro": file})).refusals
    assert refusal.startswith("a.neuro: This browser's 0 MB")


@pytest.mark.parametrize("limit", ["MAX_ZIPPED_FILES", "MAX_ZIPPED_BYTES"])
def test_a_zip_over_a_limit_is_refused_before_it_is_unpacked(session, file, monkeypatch, limit):
    monkeypatch.setattr(run_uploads, limit, 1)
    report = report_of(session, zipped({"a.neuro": file, "b.neuro": file}))
    assert report.n_added == 0
    assert "the limit is" in report.refusals[0]
