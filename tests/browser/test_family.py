"""The Species and Ancestry tabs."""

import re
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.harness import generation, open_tab, press
from tests.browser.test_evolve import wait_past


def test_the_ancestry_is_walked_and_a_step_stays_while_the_run_plays(page, address):
    page.goto(f"{address}?data=moons&algorithm=ha-neat&seed=0")
    press(page, "Play")
    wait_past(page, 140)
    open_tab(page, "Ancestry")
    panel = page.locator('[data-panel="ancestry"]')
    place, sentence = panel.locator("[data-place]"), panel.get_by_role("status")
    expect(place).to_contain_text("Step 1 of")
    press(page, "Next")
    page.keyboard.press("ArrowRight")
    expect(place).to_contain_text("Step 3 of")
    words = sentence.inner_text()
    assert re.fullmatch(r"Generation \d+: .+; error .+%\.", words)
    wait_past(page, generation(page) + 150)
    assert sentence.inner_text() == words
    press(page, "Pause")
    press(page, "Champion")
    expect(place).to_have_text(re.compile(r"Step (\d+) of \1$"))
    expect(panel.locator("svg").first).to_contain_text("champion")
    press(page, "Next sheltered")
    expect(panel.locator(".detail")).to_contain_text("would have been culled")
    with page.expect_download() as download:
        press(page, "Download the ancestry panel as SVG")
    assert sentence.inner_text() in Path(download.value.path()).read_text()
    panel.locator(".strip").click(position={"x": 2, "y": 10})
    expect(place).to_contain_text("Step 1 of")


def test_a_species_tells_its_story_to_the_pointer_and_the_keyboard(page, address):
    page.goto(f"{address}?data=moons&algorithm=ha-neat&seed=0")
    open_tab(page, "Species")
    press(page, "Play")
    wait_past(page, 60)
    press(page, "Pause")
    panel = page.locator('[data-panel="species"]')
    expect(panel.locator(".caption")).to_contain_text("the champion belongs to it")
    expect(panel).to_contain_text("smaller or shorter-lived species")
    dead = panel.locator('[data-tip*="It died"]').first
    dead.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("because")
    dead.click()
    expect(panel.locator(".caption")).to_contain_text("It died in generation")
    words = panel.locator(".caption").inner_text()
    page.keyboard.press("ArrowDown")
    expect(panel.locator(".caption")).not_to_have_text(words)
