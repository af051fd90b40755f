"""Real servers and commands, stopped as a terminal or a service manager stops them."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from benchmarks.harness import NEURO, free_port
from neuro.experiments.store import ExperimentStore
from neuro.storage.database import Visitor
from neuro.storage.store import Store
from tests.builders import wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It signals process groups.")

EVERYONE = Visitor("owner", sees_all=True)
BUSY_SERVER = """
import threading
from neuro.cli import main
from neuro.server.server import Server

def visit(server):
    server.ready.wait()
    from neuro.storage.database import Visitor
    from tests.experiments.test_experiment import PAIR, experiment

    session, _ = server.services.session_of(Visitor("me"), is_local=True)
    session.play()
    server.services.experiment_runner.start("me", experiment(contestants=PAIR[:1], generations=10**9))
    server.services.experiment_runner.start("you", experiment())
    while not session.current.snapshot.generation:
        threading.Event().wait(0.01)
    print("busy", flush=True)

def start_and_visit(server, *arguments, start=Server.start, **options):
    start(server, *arguments, **options)
    threading.Thread(target=visit, args=(server,), daemon=True).start()

Server.start = start_and_visit
main()
"""


@contextmanager
def started(*command):
    """A process with a group of its own, as a shell gives it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def has_workers(process):
    return any("popen_loky" in " ".join(child.cmdline()) for child in psutil.Process(process.pid).children())


def error_output(process):
    """Every worker and helper holds the pipe, so it ends only when all of them have."""
    return process.communicate(timeout=25)[1]


@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)])
def test_a_busy_server_stops_quietly_with_its_work_saved(home, send, number):
    with started(sys.executable, "-c", BUSY_SERVER, "app", "--no-browser", "--port", str(free_port())) as server:
        assert "busy\n" in server.stdout
        wait_until(lambda: has_workers(server))
        send(server.pid, number)
        errors = error_output(server)
    assert not any(word in errors for word in ("Traceback", "Warning", "Aborted", "died")), errors
    assert len(Store(home).runs(EVERYONE)) == 1
    assert len(ExperimentStore(Store(home)).listings(EVERYONE)) == 2


def test_ctrl_c_stops_compare_quietly_while_its_workers_start():
    with started(NEURO, "compare", "iris", "--generations", "1000000000", "--jobs", "2") as command:
        wait_until(lambda: has_workers(command), 60)
        os.killpg(command.pid, signal.SIGINT)
        errors = error_output(command)
    assert command.returncode == 130
    assert not any(word in errors for word in ("Traceback", "Warning", "died")), errors


def test_the_workers_of_a_killed_command_end_too(home):
    arguments = ["compare", "iris", "--algorithm", "neat", "--generations", "20", "--repeats", "100", "--jobs", "2"]
    with started(NEURO, *arguments) as command:
        wait_until(lambda: any(listing.done for listing in ExperimentStore(Store(home)).listings(EVERYONE)), 60)
        command.kill()
        assert "Traceback" not in error_output(command)
