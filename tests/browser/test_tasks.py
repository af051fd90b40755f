"""The Evolve page on a server that was given a task."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import generation, go_to, new_run, pick, press, serve
from neuro.paths import TASK_VARIABLE
from tests.browser.test_evolve import chart, text, wait_for_status, wait_past
from tests.server.task_files import set_mode, write_task


@pytest.fixture
def address(browser, tmp_path):
    with serve(environment={TASK_VARIABLE: str(write_task(tmp_path))}) as served:
        yield served.address


def test_a_function_that_raises_and_then_hangs_loses_nothing(page, tmp_path):
    expect(page.get_by_role("radio", name="xor.py")).to_be_checked()
    expect(page.get_by_role("radio", name="Memetic")).to_have_count(0)
    expect(page.get_by_text("Memetic needs gradients")).to_be_visible()
    set_mode(tmp_path, "raise")
    press(page, "Play")
    wait_for_status(page, "failed")
    expect(text(page, "trouble")).to_contain_text("<b>no</b> luck")

    set_mode(tmp_path, "work")
    press(page, "Play")
    wait_past(page, 5)
    expect(text(page, "headline")).to_have_text(re.compile(r"training score \d"))
    expect(page.locator('[data-panel="prediction"]')).to_contain_text("Networks scored")
    chart(page, "score", "plot.data?.some((trace) => trace.name === 'goal')")

    set_mode(tmp_path, "hang")
    expect(text(page, "trouble")).to_contain_text(re.compile(r"Waiting \d+ s for xor.py"))
    reached = generation(page)
    page.reload()
    assert generation(page) == reached
    set_mode(tmp_path, "work")
    pick(page, "Moons")
    expect(page.get_by_role("radio", name="Memetic")).to_be_visible()
    with new_run(page):
        page.get_by_role("radio", name="xor.py").click()
    press(page, "Step")
    wait_past(page, 0)

    page.get_by_text("Earlier runs (1)").click()
    with new_run(page):
        page.get_by_role("button", name="HA-NEAT on xor").click()
    assert generation(page) == reached
    press(page, "Play")
    wait_past(page, reached)
    for title in ("Data", "Inspect", "Compare", "Runs"):
        go_to(page, title)
        assert page.get_by_test_id("stException").count() == 0
