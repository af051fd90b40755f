import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import (
    UNLIMITED_SPEED,
    choose,
    generation,
    go_to,
    new_run,
    open_tab,
    pick,
    press,
    type_into,
    upload,
)
from tests.browser.conftest import HOSTILE_NAME


def evolve_and_inspect(page, generations):
    type_into(page, "Last generation", str(generations))
    page.get_by_label("Speed").fill(UNLIMITED_SPEED)
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    press(page, "Play")
    page.wait_for_selector('[data-status="finished"]')
    go_to(page, "Inspect")
    return page.locator(".st-key-inspected")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return Path(download.value.path())


def test_a_node_is_examined_edited_restored_and_evolved_on(page):
    pick(page, "Two sines")
    pick(page, "Memetic")
    heading = evolve_and_inspect(page, 60)
    before = heading.inner_text()
    expect(page.locator(".shared").first).to_be_attached()
    n_nodes = page.locator(".node").count()
    choose(page, "Output", "tanh")
    expect(page.locator(".node").filter(has_text=re.compile("^sigmoid$"))).to_have_count(0)
    assert page.locator(".node:not(.leaving)").count() < n_nodes
    page.get_by_text("A picture in each neuron").click()
    expect(page.locator(".node rect").first).to_be_attached()
    page.locator(".node").first.click()
    expect(page.get_by_role("img", name="over the sums that it receives")).to_be_visible()
    press(page, "Knock out")
    expect(heading).to_contain_text("(was")
    press(page, "Undo")
    expect(heading).to_have_text(before, use_inner_text=True)
    type_into(page, "Bias", "3")
    expect(page.get_by_text("weighs 3")).to_be_visible()
    press(page, "Evolve from here")
    assert generation(page) == 0
    expect(page.locator(".node")).to_have_count(n_nodes)


def test_every_tab_shows_the_users_words_as_text_and_the_exports_predict_alike(page):
    with new_run(page):
        choose(page, "Your tables", "mine.csv")
    page.get_by_role("button", name="Clear all").click()
    with new_run(page):
        choose(page, "Predict", HOSTILE_NAME)
    heading = evolve_and_inspect(page, 30)
    open_tab(page, "Flow")
    outcome = page.locator(".st-key-outcome")
    expect(outcome).to_contain_text("(true:")
    assert HOSTILE_NAME in outcome.inner_text().replace("\u2060", "")
    expect(page.locator(".node .value").last).to_be_visible()
    open_tab(page, "Formula")
    expect(page.locator(".katex-html")).to_contain_text("<b>*bold*</b>")
    for tab in ("Genome", "History"):
        open_tab(page, tab)
        expect(page.get_by_role("tabpanel", name=tab).get_by_test_id("stDataFrame").first).to_be_visible()
    open_tab(page, "Inputs")
    expect(page.get_by_text(re.compile("rise in training error|reads no input"))).to_be_visible()
    open_tab(page, "Predict")
    new = pd.DataFrame({"square": [4, 81], "a": [2, None], "last": [2, 4]})
    upload(page, "new.csv", new.to_csv(index=False).encode())
    predicted = pd.read_csv(downloaded(page, "Download the predictions"))
    open_tab(page, "Export")
    exec(downloaded(page, "Python").read_text(), module := {})
    assert abs(module["predict"](new) - predicted.iloc[:, :1].to_numpy()).max() < 1e-3
    expect(heading).to_contain_text("Memetic on mine.csv")


def test_pruning_shows_its_reasons_and_a_lossy_network_can_be_used(page):
    heading = evolve_and_inspect(page, 600)
    page.get_by_role("radio", name="Species").click()
    open_tab(page, "Genome")
    expect(page.get_by_text("This genome belongs to species")).to_be_visible()
    open_tab(page, "Prune")
    expect(page.get_by_text("After:")).to_be_visible()
    page.get_by_role("radio", name="Lossy").click()
    page.get_by_role("slider", name="Connections").press("Home")
    expect(page.get_by_text("0 hidden nodes, 1 connection")).to_be_visible()
    press(page, "Use the pruned network")
    expect(heading).to_contain_text("0 hidden nodes, 1 connection")
