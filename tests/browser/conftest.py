import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import chromium, chromium_path, generation, open_app, serve
from neuro.server.world_compiler import WorldCompiler

HOSTILE_NAME = "![x](http://127.0.0.1:1/x.png) <b>*bold*</b> :smile:"

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    if not chromium_path() and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH.")
    # Otherwise each server would begin this again, and a test might have to wait for its world.
    compiler = WorldCompiler()
    compiler.start()
    compiler.finish()
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def address(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    rows = "".join(f"{x},{x % 7},{x * x},{x % 5}\n" for x in range(60))
    (folder / "mine.csv").write_text(f"a,{HOSTILE_NAME},square,last\n{rows}")
    (folder / "broken.csv").write_text("a,b\n1,2\n3,4,5,6\n7,8\n")
    with serve("--data-dir", str(folder)) as served:
        yield served.address


@pytest.fixture
def page(browser, address):
    """A new visitor. The test also fails on any script error, shown exception or call to another host."""
    page, problems = open_app(browser, "about:blank"), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda sent: urlsplit(sent.url).netloc in address or problems.append(sent.url))
    page.goto(address)
    generation(page)
    yield page
    assert page.get_by_test_id("stException").count() == 0
    page.context.close()
    assert problems == []
