"""The tabs of the Evolve page, and picking from the population."""

import re

from playwright.sync_api import expect

from benchmarks.harness import generation, open_tab, pick, press
from tests.browser.test_evolve import text, wait_past
from tests.browser.test_live_view import misfits


def panel(page, name, part):
    return page.locator(f'[data-panel="{name}"] {part}')


def test_the_view_is_kept_in_the_address_and_a_step_has_three_phases(page):
    page.get_by_role("tab", name="Champion").press("ArrowRight")
    page.wait_for_url(re.compile("view=population"))
    page.reload()
    expect(panel(page, "population", "h2")).to_have_text("Population of generation 0")
    expect(panel(page, "network", "h2")).to_be_hidden()
    press(page, "Step")
    for start in ("1. Dropped", "2. Breeding", "3. The children land", "Point at a dot"):
        expect(panel(page, "population", ".caption")).to_contain_text(start)
    assert misfits(page, 1366, 768) == []
    with page.expect_download() as download:
        press(page, "Download the population panel as PNG")
    assert download.value.suggested_filename.endswith("population-of-generation-1.png")
    pick(page, "VAFNN")
    expect(panel(page, "network", "h2")).to_be_visible()
    expect(page.get_by_role("tab", name="Population")).to_have_count(0)


def test_a_dot_that_is_picked_while_the_run_plays_opens_in_inspect(page):
    open_tab(page, "Population")
    press(page, "Play")
    wait_past(page, 10)
    for _ in range(3):
        panel(page, "population", ".drawing").press("ArrowRight")
    caption = panel(page, "members", ".caption")
    expect(caption).to_contain_text("Number 3 of")
    label, size = caption.text_content(), panel(page, "members", "h2").text_content().partition(": ")[2]
    wait_past(page, generation(page) + 60)
    page.keyboard.press("Enter")
    for _ in range(2):
        expect(page.get_by_test_id("stSidebar")).to_contain_text(label)
        expect(page.locator(".st-key-inspected")).to_contain_text(size)
        page.wait_for_url(re.compile("network="))
        page.reload()


def test_a_row_of_the_front_picks_that_network(page):
    pick(page, "Memetic")
    open_tab(page, "Population")
    press(page, "Play")
    wait_past(page, 15)
    press(page, "Pause")
    row = panel(page, "table", "tbody tr").nth(1)
    row.click()
    expect(row).to_have_attribute("data-chosen", "")
    expect(text(page, "size")).to_contain_text(f" {row.locator('td').first.text_content()} connection")
    page.keyboard.press("ArrowUp")
    expect(panel(page, "table", "tbody tr").first).to_have_attribute("data-chosen", "")
