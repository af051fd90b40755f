"""Thirty visitors on one server, on loopback, for a bounded time. With --churn they come and go, as a soak test."""

import argparse
import asyncio
import json
import tempfile
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
import psutil
from harness import Served, chromium, generation, open_app, press, serve
from page import WATCH
from reading import numbers
from students import Student, Tally

ALGORITHMS = ("ha-neat", "memetic", "vafnn", "neat")
DATA = ("circles", "concrete", "spirals", "cancer", "sine", "penguins", "moons")
WORLDS = ("car", "bird", "cartpole", "maze", "double-pole-blind", "mountain-car", "double-pole")
_SAMPLE_SECONDS = 2
_LEAVE_EVERY_SECONDS = 4


def student(address: str, number: int) -> Student:
    """The first has the long table, the second runs an experiment too, and a third of all are in a world."""
    if number == 2 or (number > 0 and number % 3 == 0):
        world = WORLDS[number // 3 % len(WORLDS)]
        return Student(address, {"data": world, "seed": str(number), "generations": "endless"})
    link = {"data": DATA[number % len(DATA)], "algorithm": ALGORITHMS[number % len(ALGORITHMS)], "seed": str(number)}
    link |= {"data": "long.csv", "algorithm": "memetic"} if number == 0 else {}
    return Student(address, link | {"generations": "endless"}, runs_experiment=number == 1)


class RealViewer(threading.Thread):
    """One Chromium page, at the speed that it opens with."""

    def __init__(self, address: str, seconds: float) -> None:
        super().__init__()
        self.address, self.seconds, self.figures, self.errors = address, seconds, {}, []
        self.is_ready, self.may_measure = threading.Event(), threading.Event()

    def run(self) -> None:
        try:
            with chromium() as browser:
                page = open_app(browser, f"{self.address}?data=moons&generations=endless")
                page.on("pageerror", lambda error: self.errors.append(str(error)))
                generation(page)
                page.wait_for_selector(".plot .cartesianlayer")
                press(page, "Play")
                self.is_ready.set()
                self.may_measure.wait()
                self.figures = page.evaluate(WATCH, self.seconds)
        except Exception as error:
            self.errors.append(repr(error))
            self.is_ready.set()


def footprint(server: psutil.Process) -> tuple[float, float, int]:
    """Megabytes with and without the experiment's workers, and threads."""
    server_bytes = server.memory_info().rss
    worker_bytes = 0
    for child in server.children(recursive=True):
        with suppress(psutil.Error):
            worker_bytes += child.memory_info().rss
    return (server_bytes + worker_bytes) / 1e6, server_bytes / 1e6, server.num_threads()


async def lesson(served: Served, n_viewers: int, seconds: float, churn: bool) -> dict:
    real, server, numbering = RealViewer(served.address, seconds), psutil.Process(served.process.pid), count()
    real.start()
    await asyncio.to_thread(real.is_ready.wait)
    students, tasks, samples = [], [], []

    async def admit() -> None:
        students.append(student(served.address, next(numbering)))
        tasks.append(asyncio.create_task(students[-1].attend()))
        await students[-1].is_ready.wait()
        samples.append(await asyncio.to_thread(footprint, server))

    for _ in range(n_viewers - 1):
        await admit()
    for viewer in students:
        viewer.tally = Tally(errors=viewer.tally.errors)
    real.may_measure.set()
    started, n_before, leaving = time.monotonic(), len(samples), count(2)
    while time.monotonic() < started + seconds:
        await asyncio.sleep(_LEAVE_EVERY_SECONDS if churn else _SAMPLE_SECONDS)
        samples.append(await asyncio.to_thread(footprint, server))
        if churn:
            tasks[next(leaving)].cancel()
            await admit()
    for task in tasks:
        task.cancel()
    await asyncio.to_thread(real.join)
    return report([viewer.tally for viewer in students], real, np.array(samples), n_before, n_viewers)


def report(tallies: list[Tally], real: RealViewer, samples: np.ndarray, n_before: int, n_viewers: int) -> dict:
    errors = [*real.errors, *(error for tally in tallies for error in tally.errors)]
    stayed = [tally for tally in tallies if tally.seconds > 5]
    rates = [len(tally.latencies) / tally.seconds for tally in stayed]
    shares = [tally.engine_seconds / tally.seconds for tally in stayed]

    def p95(name: str) -> float:
        return 1000 * float(np.quantile([value for tally in tallies for value in getattr(tally, name)] or [0], 0.95))

    fifths = np.array_split(samples[n_before:], min(5, len(samples) - n_before))
    return {
        "viewers": n_viewers,
        "min_frames_per_second": min([*rates, real.figures.get("frames_per_second", 0)]),
        "p95_latency_ms": p95("latencies"),
        "median_latency_ms": 1000 * float(np.median([value for tally in tallies for value in tally.latencies])),
        "errors": len(errors),
        "peak_rss_mb": samples[:, 0].max(),
        "chromium": real.figures,
        "min_drawn_frames_per_second": min(tally.pictures / tally.seconds for tally in stayed),
        "p95_picture_wait_ms": p95("picture_waits"),
        "replays": sum(len(tally.replays) for tally in tallies),
        "p95_replay_ms": p95("replays"),
        "p95_control_ms": p95("reruns"),
        "engine_share_least_and_most_over_mean": (np.array([min(shares), max(shares)]) / np.mean(shares)).tolist(),
        "engine_busy": float(np.mean(shares)) * len(stayed[: n_viewers - 1]),
        "visitors_in_all": len(tallies) + 1,
        "server_mb_by_fifth": [round(part[:, 1].max()) for part in fifths],
        "threads_by_fifth": [int(part[:, 2].max()) for part in fifths],
        "first_errors": errors[:3],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=30, choices=range(3, 61), metavar="3..60")
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--churn", action="store_true")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = numbers(100_000, 19)
        table.assign(y=table["x0"] * table["x1"] + np.sin(table["x2"])).round(5).to_csv(
            Path(folder) / "long.csv", index=False
        )
        with serve("--data-dir", folder) as served:
            figures = asyncio.run(lesson(served, arguments.viewers, arguments.seconds, arguments.churn))
    print(json.dumps(figures) if arguments.json else "\n".join(f"{name}: {value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
