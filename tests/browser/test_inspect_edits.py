import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.harness import choose, generation, go_to, open_tab, pick, press, tick_run, type_into, upload
from neuro.storage.run_file import portable_file
from neuro.views.pictures.prediction import prediction
from neuro.views.pictures.scene import Scene
from tests.builders import finished_run, uploaded

BAD_TEXTS = """svg => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].map(text => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const isCut = a => a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom;
  return texts.filter(([, a]) => isCut(a) || texts.some(([, b]) => a !== b && meet(a, b))).map(([words]) => words);
}"""


def settled(page):
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def test_each_tab_keeps_its_run_and_its_edits_whatever_the_other_does(page):
    pick(page, "VAFNN")
    go_to(page, "Inspect")
    sidebar, heading = page.get_by_test_id("stSidebar"), page.locator(".st-key-inspected")
    choose(page, "Node", "h2")
    for width, height in ((1024, 768), (1280, 800)):
        page.set_viewport_size({"width": width, "height": height})
        expect(page.get_by_role("button", name="Knock out")).to_be_in_viewport(ratio=1)
    press(page, "Knock out")
    expect(sidebar).to_contain_text("h2 is knocked out")
    open_tab(page, "Prune")
    press(page, "Use the pruned network")
    expect(sidebar).to_contain_text("pruned to")
    open_tab(page, "Network")
    expect(page.locator(".node").filter(has_text=re.compile(r"h\d"))).to_contain_text(["h1", "h3"])

    other = page.context.new_page()
    other.goto(page.url.partition("inspect")[0])
    generation(other)
    settled(other)
    press(other, "Play")
    other.wait_for_function("() => document.querySelector('[data-generation]').dataset.generation > 30")
    open_tab(page, "Flow")
    press(page, "Catch up with the run")
    expect(sidebar).to_contain_text("This network has none")
    pick(other, "HA-NEAT")
    go_to(other, "Inspect")
    expect(other.locator(".st-key-inspected")).to_contain_text("HA-NEAT")
    page.reload()
    expect(heading).to_contain_text("VAFNN")
    choose(page, "Edited networks", "Champion of spawn 0: 2 edits")
    expect(sidebar).to_contain_text("h2 is knocked out")
    choose(page, "Node", "h1")
    type_into(page, "Bias", "3")
    expect(sidebar).to_contain_text("weighs 3")
    open_tab(other, "Genome")
    expect(other.get_by_text("Node genes")).to_be_visible()
    expect(other.get_by_test_id("stSidebar")).to_contain_text("This network has none")
    go_to(other, "Runs")
    tick_run(other, 1)
    press(other, "Inspect")
    expect(other.get_by_test_id("stSidebar")).to_contain_text("weighs 3")


def test_right_to_left_names_keep_their_places_in_the_formula_and_the_response_marks_the_rows(page):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((60, 3)), columns=["גובה", "وزن", "גיל"])
    run = finished_run(uploaded(frame.assign(מחיר=frame @ [3, -2, 5])), "memetic", 3)
    go_to(page, "Runs")
    upload(page, "run.neuro", portable_file(run.checkpoint(), run.task))
    expect(page.get_by_test_id("stDataFrame")).to_be_visible()
    settled(page)
    tick_run(page, 1)
    press(page, "Inspect")
    open_tab(page, "Formula")
    formula = page.locator(".katex-html")
    expect(formula).to_contain_text("if missing:")
    for row in formula.locator(".col-align-l > .vlist-t > .vlist-r > .vlist > span > .mord").all():
        lefts = row.evaluate("row => [...row.children].map(part => part.getBoundingClientRect().left)")
        assert len(lefts) > 5
        assert lefts == sorted(lefts)
    assert formula.locator(".col-align-l .text").filter(has_text=re.compile("[א-ي]")).count() == 6
    open_tab(page, "Inputs")
    expect(page.locator(".legend")).to_contain_text("training rows")


@pytest.mark.parametrize(
    "classes",
    [
        ["setosa", "versicolor", "virginica"],
        ["WAITING FOR A WRITTEN ANSWER", "等待客户的书面答复和确认"],
        [f"a very long name, number {number}, of one class" for number in range(7)],
        [f"class {number}" for number in range(18)],
        [f"class {number}" for number in range(40)],
    ],
    ids=len,
)
def test_no_label_of_a_confusion_matrix_is_cut_or_meets_another(browser, classes):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((3000, 3))).add_prefix("x").assign(kind=random.choice(classes, 3000))
    run = finished_run(uploaded(frame), generations=0)
    page = browser.new_page()
    for size in ((260, 300), (390, 380), (480, 240), (680, 400)):
        picture = prediction(run.champion.network, Scene(run.problem), size)
        page.set_content(f'<div style="width: {size[0]}px">{picture}</div>')
        assert page.locator("svg").evaluate(BAD_TEXTS) == [], size
    page.close()
