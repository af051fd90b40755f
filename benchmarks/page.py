"""The Evolve page with one viewer in Chromium: start-up, frame rates, controls, the cost of watching, and memory."""

import argparse
import json
import statistics
import tempfile
import time

import psutil
from harness import UNLIMITED_SPEED, chromium, generation, go_to, open_app, pick, press, serve, type_into
from playwright.sync_api import Browser, Page
from reading import numbers

WATCH = """async (seconds) => {
  const root = document.querySelector("[data-generation]");
  const counts = { frames: 0, blank: 0, charts: [0, 0, 0, 0], longest_gap_ms: 0 };
  let last = performance.now();
  const frames = new MutationObserver(() => {
    counts.frames += 1;
    counts.longest_gap_ms = Math.max(counts.longest_gap_ms, performance.now() - last);
    last = performance.now();
  });
  frames.observe(root, { attributeFilter: ["data-generation"] });
  const plots = [...root.querySelectorAll(".plot")];
  const charts = plots.map((plot, index) => {
    const observer = new MutationObserver(() => (counts.charts[index] += 1));
    observer.observe(plot, { subtree: true, attributeFilter: ["d"] });
    return observer;
  });
  const end = performance.now() + 1000 * seconds;
  while ((await new Promise(requestAnimationFrame)) < end) {
    const drawn = [".node", '[data-panel="prediction"] svg text'].every((part) => root.querySelector(part));
    counts.blank += !drawn || !plots.every((plot) => plot.querySelector(".cartesianlayer *"));
  }
  [frames, ...charts].forEach((observer) => observer.disconnect());
  return {
    frames_per_second: counts.frames / seconds,
    slowest_chart_per_second: Math.min(...counts.charts) / seconds,
    blank_frames: counts.blank,
    longest_gap_ms: counts.longest_gap_ms,
  };
}"""

SCRUB = """async (seconds) => {
  const root = document.querySelector("[data-generation]");
  const timeline = root.querySelector('[data-control="timeline"]');
  const end = performance.now() + 1000 * seconds;
  let frames = 0;
  while (performance.now() < end) {
    const before = root.dataset.generation;
    timeline.value = timeline.max - 2 - (frames % Math.min(20, timeline.max - 2));
    timeline.dispatchEvent(new Event("input"));
    while (root.dataset.generation === before && performance.now() < end) await new Promise((go) => setTimeout(go));
    frames += 1;
  }
  return frames / seconds;
}"""

ANSWER = """async ([control, attribute]) => {
  const root = document.querySelector("[data-generation]");
  const [before, started] = [root.dataset[attribute], performance.now()];
  root.querySelector(`[data-control="${control}"]`).click();
  const waiting = () => root.dataset[attribute] === before && performance.now() < started + 5000;
  while (waiting()) await new Promise(requestAnimationFrame);
  return performance.now() - started;
}"""


def start_up(browser: Browser) -> dict[str, float]:
    """With an empty cache, and then with a full one."""
    figures = {}
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first_start_seconds", "later_start_seconds"):
            started = time.perf_counter()
            with serve(environment={"XDG_CACHE_HOME": cache}) as served:
                page = open_app(browser, served.address)
                page.wait_for_function("document.querySelector('[data-generation]')", polling=20, timeout=90_000)
                figures[name] = time.perf_counter() - started
                figures[name.replace("seconds", "mb")] = psutil.Process(served.process.pid).memory_info().rss / 1e6
                figures["first_play_to_motion_ms"] = page.evaluate(ANSWER, ["play", "generation"])
                page.wait_for_selector(".plot .cartesianlayer", state="attached")
                figures[name.replace("seconds", "with_charts_seconds")] = time.perf_counter() - started
                page.context.close()
    return figures


def controls(page: Page) -> dict[str, float]:
    times: dict[str, list[float]] = {"play": [], "pause": [], "step": [], "reset": []}
    for _ in range(5):
        for name, control, attribute in (
            ("play", "play", "generation"),
            ("pause", "play", "status"),
            ("step", "step", "generation"),
            ("reset", "reset", "run"),
        ):
            times[name].append(page.evaluate(ANSWER, [control, attribute]))
            page.wait_for_timeout(700)
    return {f"slowest_{name}_ms": max(values) for name, values in times.items()}


def generations_in(page: Page, seconds: float, *, watched: bool) -> float:
    """Generations a second of a fresh run at unlimited speed. Unwatched, the page is on another tab of the app."""
    press(page, "Reset")
    page.wait_for_selector('[data-generation="0"]')
    page.wait_for_timeout(1000)
    address = page.evaluate("document.querySelector('.neuro-live').view.then((view) => view.address.href)")
    if not watched:
        page.get_by_role("link", name="Reference").click()
        page.wait_for_timeout(2000)
    started = time.perf_counter()
    page.request.post(f"{address}play")
    time.sleep(seconds)
    page.request.post(f"{address}pause")
    elapsed = time.perf_counter() - started
    reached = page.request.get(f"{address}frame").json()["generation"]
    if not watched:
        page.get_by_role("link", name="Evolve").click()
        page.wait_for_selector('[data-panel="search"] .cartesianlayer')
        page.wait_for_timeout(1000)
    return reached / elapsed


def cost_of_watching(page: Page) -> float:
    pairs = [[generations_in(page, 4, watched=watched) for watched in (True, False)] for _ in range(3)]
    return statistics.median(1 - watched / alone for watched, alone in pairs)


def long_table(page: Page) -> dict[str, float]:
    """A 100,000 × 50 upload: the time to its preview, and the live view on it."""
    table = numbers(100_000, 49)
    go_to(page, "Data")
    with tempfile.TemporaryDirectory() as folder:
        table.assign(y=table["x0"] * table["x1"] + table["x2"].abs()).round(6).to_csv(f"{folder}/long.csv", index=False)
        started = time.perf_counter()
        page.locator("input[type=file]").set_input_files(f"{folder}/long.csv")
        page.wait_for_function("document.querySelector('.column-card b')?.title === 'y'", polling=20)
        figures = {"upload_to_preview_seconds": time.perf_counter() - started}
    page.get_by_role("button", name="Evolve on this table").click()
    page.wait_for_selector('[data-panel="search"] .cartesianlayer')
    press(page, "Play")
    figures |= page.evaluate(WATCH, 8)
    return figures | {"pause_ms": page.evaluate(ANSWER, ["play", "status"])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soak", type=float, default=60, help="seconds of an endless run before memory is read")
    parser.add_argument("--skip-start-up", action="store_true")
    arguments = parser.parse_args()
    with chromium() as browser:
        figures: dict[str, object] = {} if arguments.skip_start_up else {**start_up(browser)}
        with serve() as served:
            page = open_app(browser, served.address)
            generation(page)
            page.wait_for_selector(".plot .cartesianlayer")
            # The champion's histogram is redrawn only when it changes. This chart is redrawn all the time.
            page.get_by_label("Whose activations").select_option("population-history")
            for data in ("Moons", "Concrete", "Wisconsin cancer"):
                pick(page, data)
                press(page, "Play")
                figures[data] = page.evaluate(WATCH, 8)
                press(page, "Pause")
                page.wait_for_selector('[data-status="paused"]')
                figures[data]["new_champions_per_second"] = page.evaluate(SCRUB, 2)
            figures |= controls(page)
            page.get_by_label("Speed").fill(UNLIMITED_SPEED)
            type_into(page, "Last generation", "100000000")
            page.wait_for_timeout(1000)
            figures["cost_of_watching"] = cost_of_watching(page)
            page.get_by_label("Whose activations").select_option("population-history")
            press(page, "Play")
            figures["unlimited speed"] = page.evaluate(WATCH, arguments.soak)
            figures["generations_at_the_end"] = generation(page)
            press(page, "Pause")
            pick(page, "Concrete")
            pick(page, "Memetic")
            type_into(page, "Last generation", "100000000")
            page.get_by_label("Whose activations").select_option("population-history")
            page.wait_for_timeout(1000)
            press(page, "Play")
            figures["memetic"] = page.evaluate(WATCH, 8)
            page.get_by_label("Speed").fill(UNLIMITED_SPEED)
            figures["memetic, cost_of_watching"] = cost_of_watching(page)
            figures["server_mb"] = psutil.Process(served.process.pid).memory_info().rss / 1e6
            figures["100,000 rows"] = long_table(page)
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
