"""What benchmarks and browser tests share: the data folder, a server on loopback, and Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Page, expect, sync_playwright

SHARED_DATA = Path(os.environ.get("NEURO_SHARED_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
NEURO = Path(sys.executable).with_name("neuro")
UNLIMITED_SPEED = "10"


class Served(NamedTuple):
    address: str
    process: subprocess.Popen
    home: Path

    @property
    def owner_link(self) -> str:
        return f"{self.address}?token={(self.home / 'owner-token').read_text()}"


@contextmanager
def serve(
    *options: str, environment: Mapping[str, str] | None = None, command: Sequence[str] = (), port: int = 0
) -> Iterator[Served]:
    """`neuro app` on a free port, once it answers. Its stored runs are its own."""
    port = port or free_port()
    arguments = [*(command or [str(NEURO)]), "app", "--no-browser", "--port", str(port), *options]
    with tempfile.TemporaryDirectory() as home:
        variables = {**os.environ, "NEURO_HOME": home, **(environment or {})}
        process = subprocess.Popen(arguments, env=variables, stdout=subprocess.DEVNULL)
        try:
            wait_for(f"http://127.0.0.1:{port}/")
            yield Served(f"http://127.0.0.1:{port}/", process, Path(variables["NEURO_HOME"]))
        finally:
            for started in (*psutil.Process(process.pid).children(recursive=True), process):
                with suppress(psutil.Error):
                    started.kill()
            process.wait()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(address: str) -> None:
    for _ in range(600):
        try:
            urllib.request.urlopen(address, timeout=30).close()
            return
        except urllib.error.HTTPError:
            return
        except OSError:
            time.sleep(0.05)
    raise TimeoutError(f"{address} did not answer")


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


def open_app(browser: Browser, address: str, **options: object) -> Page:
    """A new visitor, on a projector's screen."""
    page = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}).new_page()
    page.goto(address)
    return page


def generation(page: Page) -> int:
    return int(page.locator("[data-generation]").get_attribute("data-generation", timeout=90_000))


def press(page: Page, button: str) -> None:
    page.get_by_role("button", name=button, exact=True).click()


@contextmanager
def new_run(page: Page) -> Iterator[None]:
    """Wait until what happens inside has replaced the run on screen."""
    old = page.locator("[data-run]").get_attribute("data-run", timeout=90_000)
    yield
    page.wait_for_selector(f'[data-run]:not([data-run="{old}"])')
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def pick(page: Page, name: str) -> None:
    with new_run(page):
        page.get_by_role("radio", name=name, exact=True).click()


def type_into(page: Page, label: str, text: str) -> None:
    field = page.get_by_label(label, exact=True)
    expect(field).to_have_count(1, timeout=60_000)  # During a rerun, the old widget can stand beside the new one.
    field.fill(text)
    field.press("Enter")


def go_to(page: Page, title: str) -> None:
    page.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True).click()
    page.wait_for_url(lambda address: title == "Evolve" or title.lower() in address)
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def upload(page: Page, name: str, content: bytes) -> None:
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def open_tab(page: Page, name: str) -> None:
    page.get_by_role("tab", name=name, exact=True).click()


def tick_run(page: Page, row: int) -> None:
    """Row 0 is the header, which ticks them all. The table is a canvas, so this goes by position."""
    box = page.get_by_test_id("stDataFrame").locator("canvas").first.bounding_box()
    page.mouse.move(box["x"] + 16, box["y"] + 17 + 35 * row)
    page.wait_for_timeout(300)
    page.mouse.click(box["x"] + 16, box["y"] + 17 + 35 * row)


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
