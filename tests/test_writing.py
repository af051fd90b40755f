import errno
import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from benchmarks.harness import NEURO
from neuro.errors import UserError
from neuro.runs.run import Run
from neuro.storage.run_file import read_run_file
from neuro.writing import Output

RUN = Path(__file__).parent / "storage" / "version-1" / "neat.neuro"
TABLE = "x,y\n" + "".join(f"{x / 2},{x * x}\n" for x in range(30))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    Path("m.csv").write_text(TABLE)
    shutil.copy(RUN, "a.neuro")
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "compare m.csv --csv m.csv",
        "compare m.csv --csv ../work/m.csv",
        "compare m.csv --csv soft.csv",
        "compare soft.csv --csv hard.csv",
        "evolve m.csv --out m.csv",
        "resume a.neuro --data m.csv --out soft.csv",
        "export a.neuro --format json --out ./a.neuro",
        "reproduce table2-cancer --quick --data-dir . --csv m.csv",
    ],
)
def test_no_command_replaces_its_input(neuro, folder, home, command):
    Path("soft.csv").symlink_to("m.csv")
    Path("hard.csv").hardlink_to("m.csv")
    code, out, err = neuro(*command.split())
    assert (code, out, home.exists()) == (2, "", False)
    assert "also an input" in err
    assert (Path("m.csv").read_text(), Path("a.neuro").read_bytes()) == (TABLE, RUN.read_bytes())


@pytest.mark.parametrize("name", ["no/a.csv", "m.csv/a.csv", ".", "loop", "n" * 300], ids=lambda name: name[:12])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(neuro, folder, home, name):
    Path("loop").symlink_to("loop")
    code, out, err = neuro("compare", "m.csv", "--csv", name)
    assert (code, out, home.exists()) == (2, "", False)
    assert "cannot be written" in err


def test_a_failed_export_leaves_the_old_file_and_no_draft(neuro, folder, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    code, _, err = neuro("export", "a.neuro", "--format", "json", "--out", "m.csv")
    assert (code, "No space left" in err) == (2, True)
    assert (Path("m.csv").read_text(), sorted(path.name for path in folder.iterdir())) == (TABLE, ["a.neuro", "m.csv"])


def test_a_run_whose_folder_has_gone_is_saved_elsewhere(neuro, folder, home, monkeypatch):
    Path("gone").mkdir()
    advance = Run.advance

    def remove_folder(run, generations):
        shutil.rmtree("gone", ignore_errors=True)
        return advance(run, generations)

    monkeypatch.setattr(Run, "advance", remove_folder)
    code, _, err = neuro("evolve", "m.csv", "--generations", 2, "--out", "gone/a.neuro")
    [saved] = (home / "interrupted").iterdir()
    assert (code, str(saved) in err, read_run_file(saved, "saved").checkpoint.generation) == (2, True, 2)


def test_two_writers_of_one_file_each_succeed_or_fail_alone(folder):
    path = Path("n" * 255)
    with Output(path).open() as first:
        first.write(b"first")
        Output(path).write(b"the second")
        with pytest.raises(UserError), Output(path).open():
            raise OSError(errno.EIO, "failed")
        assert path.read_bytes() == b"the second"
    assert (path.read_bytes(), len(list(folder.iterdir()))) == (b"first", 3)


def test_a_link_is_followed_and_permissions_are_kept(folder):
    Path("m.csv").chmod(0o640)
    Path("link").symlink_to("m.csv")
    Output(Path("link")).write(b"new")
    assert Path("link").is_symlink()
    assert (Path("m.csv").read_bytes(), stat.S_IMODE(Path("m.csv").stat().st_mode)) == (b"new", 0o640)


def test_a_named_pipe_is_written_to_and_stays(folder):
    os.mkfifo("pipe")
    output = Output(Path("pipe"))
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        output.write(b"rows")
        assert (reader.read(), Path("pipe").is_fifo()) == (b"rows", True)


def test_a_file_that_the_shell_opened_is_added_to(folder):
    with Path("m.csv").open("ab") as file:
        Output(Path(f"/dev/fd/{file.fileno()}")).write(b"more")
    assert Path("m.csv").read_text() == TABLE + "more"


@pytest.mark.parametrize("options", [[], ["--out", "/dev/fd/1"]], ids=["plain", "named"])
def test_a_closed_pipe_ends_the_command_quietly(options):
    reader, writer = os.pipe()
    os.close(reader)
    command = [NEURO, "export", RUN, "--format", "csv", *options]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
