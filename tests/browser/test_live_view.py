"""The live view says when a run is solved, and fits its window."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import UNLIMITED_SPEED, generation, new_run, pick, press
from tests.browser.test_evolve import chart, run_to_the_end, text, wait_for_status, wait_past
from tests.builders import finished_run

# Whatever is outside its panel or the window, is cut short, or lies on a neighbour.
MISFITS = """() => {
    const root = document.querySelector(".neuro-live");
    const box = (element) => element.getBoundingClientRect();
    const shown = (parent, selector) => [...parent.querySelectorAll(selector)].filter((element) => box(element).width);
    const name = (element) => `${element.closest(".panel")?.dataset.panel ?? "view"}: ${element.textContent.trim()}`;
    const found = [];
    const parts = shown(root, "button, select, h2, p, label, .annotation-text, .readout > *");
    for (const part of parts) {
        const [inner, outer] = [box(part), box(part.closest(".drawing, .panel, .neuro-live"))];
        const beyond = ["left", "top"].map((side) => outer[side] - inner[side]);
        beyond.push(inner.right - outer.right, inner.bottom - outer.bottom);
        if (Math.max(...beyond) > 1) found.push(`outside, ${name(part)}`);
        if (part.matches("h2, p") && part.scrollWidth > part.clientWidth + 1) found.push(`cut, ${name(part)}`);
        if (part.matches("select") && inner.width < 80) found.push("the menu is too narrow");
        for (const other of parts.filter((other) => !other.contains(part) && !part.contains(other))) {
            const { left, right, top, bottom } = box(other);
            const across = Math.min(right, inner.right) - Math.max(left, inner.left);
            const down = Math.min(bottom, inner.bottom) - Math.max(top, inner.top);
            if (Math.min(across, down) > 1) found.push(`overlapping, ${name(part)}`);
        }
    }
    const main = document.querySelector(".stMain");
    if (main.scrollWidth > main.clientWidth) found.push("the page scrolls sideways");
    if (innerWidth > 1000 && main.scrollHeight > main.clientHeight) found.push("the page scrolls");
    return found;
}"""
WINDOWS = [(1920, 1080), (1440, 900), (1366, 768), (1280, 800), (1024, 768), (390, 844)]


def misfits(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    for _ in range(20):
        page.wait_for_timeout(300)
        if not (found := page.evaluate(MISFITS)):
            break
    return found


def test_xor_says_that_it_is_solved_and_stops_there_unless_that_is_switched_off(page):
    switch = page.get_by_role("switch", name="Stop when solved")
    expect(switch).to_be_hidden()
    pick(page, "XOR")
    solved_at = finished_run("xor", generations=200).totals.solved_at
    page.get_by_label("Speed").fill(UNLIMITED_SPEED)
    press(page, "Play")
    expect(text(page, "solved")).to_have_text(f"Solved at generation {solved_at}")
    wait_for_status(page, "paused")
    assert generation(page) == solved_at
    press(page, "Play")
    wait_past(page, solved_at)
    switch.click()
    with new_run(page):
        press(page, "Reset")
    expect(switch).not_to_be_checked()
    run_to_the_end(page)
    expect(text(page, "solved")).to_have_text(f"Solved at generation {solved_at}")


def test_the_present_species_and_the_pruning_note_agree_with_the_run(page):
    pick(page, "Wisconsin cancer")
    run_to_the_end(page)
    run = finished_run("cancer", generations=3000)
    expect(text(page, "search-title")).to_have_text(f"Species: {len(run.algorithm.stats().species_sizes)}")
    page.get_by_role("switch", name="Prune", exact=True).click()
    expect(text(page, "pruned")).to_contain_text(f"The test error is unchanged: {run.champion.test_score:.1%}")


@pytest.mark.parametrize(("data", "algorithm"), [("XOR", "VAFNN"), ("Wisconsin cancer", "Memetic")])
def test_it_fits_every_window(page, data, algorithm):
    pick(page, data)
    pick(page, algorithm)
    press(page, "Play")
    wait_past(page, 5)
    with new_run(page):
        press(page, "Reset")
    press(page, "Play")
    wait_past(page, 10)
    press(page, "Pause")
    page.get_by_role("switch", name="Prune", exact=True).click()
    chart(page, "search", "plot.data")
    assert {window: found for window in WINDOWS if (found := misfits(page, *window))} == {}
