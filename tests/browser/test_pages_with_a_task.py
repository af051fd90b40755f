"""The pages other than Evolve, on a server that was given a task."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import choose, generation, go_to, open_tab, press, serve, tick_run, type_into
from neuro.paths import TASK_VARIABLE
from tests.browser.test_evolve import wait_past
from tests.server.task_files import is_hanging, set_mode, write_task


@pytest.fixture
def address(browser, tmp_path):
    with serve(environment={TASK_VARIABLE: str(write_task(tmp_path))}) as served:
        yield served.address


def test_no_page_calls_the_task_before_or_after_the_first_scores(page, tmp_path):
    set_mode(tmp_path, "hang")
    go_to(page, "Inspect")
    heading = page.locator(".st-key-inspected")
    expect(heading).to_contain_text("It has no score yet")
    texts = {
        "Flow": "Type an observation",
        "Formula": "In your own units",
        "Genome": "Node genes",
        "History": "Each champion",
        "Prune": "After:",
        "Export": "The others hold the network",
    }
    for tab, text in texts.items():
        open_tab(page, tab)
        expect(page.get_by_text(text)).to_be_visible()
        expect(page.get_by_test_id("stException")).to_have_count(0)
    texts = {
        "Data": "Evolve on this table",
        "Compare": "One run proves nothing",
        "Learn": "Try this.",
        "Reference": "Colours go by family",
        "Runs": "No runs yet",
    }
    for title, text in texts.items():
        go_to(page, title)
        expect(page.get_by_text(text)).to_be_visible()
        expect(page.get_by_test_id("stException")).to_have_count(0)
    assert not is_hanging(tmp_path)

    set_mode(tmp_path, "work")
    go_to(page, "Evolve")
    press(page, "Play")
    wait_past(page, 3)
    press(page, "Pause")
    go_to(page, "Runs")
    tick_run(page, 1)
    press(page, "Inspect")
    expect(heading).to_contain_text("fitness")
    open_tab(page, "Network")
    choose(page, "Node", "a xor b")
    type_into(page, "Bias", "3")
    expect(heading).to_contain_text("An edited network has no score")
    press(page, "Evolve from here")
    assert generation(page) == 0
