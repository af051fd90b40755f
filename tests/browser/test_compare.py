import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import choose, generation, go_to, open_tab, press, type_into


def test_a_sweep_fills_in_survives_a_reload_and_its_replicates_open(page):
    go_to(page, "Compare")
    page.get_by_role("radio", name="Sweep").click()
    choose(page, "Second setting", "Add node")
    type_into(page, "Values of population", "10, 20")
    type_into(page, "Values of add node", "0.1, 0.3")
    type_into(page, "Generations", "100000000")
    type_into(page, "Repeats", "1")
    press(page, "Start")
    page.reload()
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    press(page, "Delete")
    press(page, "Delete the experiment")
    type_into(page, "Generations", "20")
    press(page, "Start")
    expect(page.get_by_text("Finished: 5 folds × 1")).to_be_visible(timeout=60_000)
    expect(page.get_by_text("has the best median test error")).to_be_visible()
    for tab, mark in (
        ("Curves", ".js-line"),
        ("Box plots", "path.box"),
        ("Error against size", ".point"),
        ("Heat map", ".heatmap-label"),
    ):
        open_tab(page, tab)
        expect(page.get_by_role("tabpanel", name=tab).locator(mark).first).to_be_attached()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert len(pd.read_csv(Path(download.value.path()))) == (4 + 2) * 5
    press(page, "Open a replicate")
    press(page, "Inspect it")
    expect(page.locator(".st-key-inspected")).to_contain_text("HA-NEAT on Circles")
    go_to(page, "Compare")
    press(page, "Open a replicate")
    press(page, "Evolve with its settings")
    assert generation(page) == 0
    page.wait_for_url("**population=10**")


def test_the_empty_page_repeats_a_paper_at_one_press(page):
    go_to(page, "Compare")
    page.locator(".st-key-try-vafnn-figure5").get_by_role("button").click()
    expect(page.get_by_text("Finished: 3 seeds")).to_be_visible(timeout=60_000)
    expect(page.locator(".standings tbody tr")).to_have_count(23)


def test_the_loaded_world_is_compared_over_seeds_and_its_replicates_open(page, address):
    page.goto(f"{address}?data=cartpole")
    generation(page)
    go_to(page, "Compare")
    expect(page.get_by_role("combobox", name="Table or world")).to_have_value(re.compile(r"Cart.* \(world\)"))
    expect(page.get_by_role("spinbutton", name="Folds")).to_have_count(0)
    type_into(page, "Generations", "10")
    type_into(page, "Repeats", "3")
    press(page, "Start")
    expect(page.get_by_text("Finished: 3 seeds")).to_be_visible(timeout=90_000)
    expect(page.locator(".standings tbody th")).to_contain_text(["HA-NEAT", "NEAT", "CMA-ES"])
    expect(page.get_by_text("has the best median test score")).to_be_visible()
    open_tab(page, "Score against size")
    press(page, "Open a replicate")
    press(page, "Inspect it")
    expect(page.locator(".st-key-inspected")).to_contain_text("HA-NEAT on ")
    go_to(page, "Compare")
    press(page, "Open a replicate")
    press(page, "Evolve with its settings")
    page.wait_for_url("**data=cartpole**seed=**")
