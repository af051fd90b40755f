"""A lesson keeps its place, its own runs and its keys."""

import re

from playwright.sync_api import expect

from benchmarks.harness import press
from neuro.experiments.lessons import LESSONS, LessonChoice

STARTED = re.compile(r" [1-9]")


def first_generation(page):
    return page.locator('.entrant [data-text="generation"]').first


def test_the_address_holds_the_lesson_and_each_tab_has_its_own_race(page, address):
    page.goto(f"{address}learn?lesson=shapes&seed=3&neurons=9")
    expect(page.get_by_text("Room for neurons cannot be")).to_be_visible()
    press(page, "Step")
    expect(first_generation(page)).to_have_text("Generation 1")
    page.get_by_role("radio", name="2", exact=True).click()
    page.wait_for_url("**/learn?lesson=shapes&neurons=2&seed=3")
    expect(first_generation(page)).to_have_text("Generation 0")
    page.get_by_text("Shared parts").click()
    page.wait_for_url("**/learn?lesson=sharing&seed=3")
    expect(page.locator(".entrant")).to_have_count(1)
    page.go_back()
    expect(page.get_by_role("radio", name="2", exact=True)).to_be_checked()
    page.go_back()
    expect(first_generation(page)).to_have_text("Generation 1")
    page.go_forward()
    expect(first_generation(page)).to_have_text("Generation 0")

    other = page.context.new_page()
    other.goto(f"{address}learn?lesson=shapes&seed=3")
    expect(first_generation(other)).to_have_text("Generation 1")
    press(other, "Step")
    expect(first_generation(other)).to_have_text("Generation 2")
    expect(first_generation(page)).to_have_text("Generation 0")

    # While the first tab cannot ask for frames, the other fills the browser's room for races.
    page.route("**/frame?*", lambda route: route.abort())
    expect(page.locator(".outcome")).to_contain_text("The server does not answer")
    for name in ("mixing", "xor", "sharing", "overfitting"):
        other.get_by_text(LESSONS[name].title).click()
        expect(other.locator(".entrant h2").first).to_have_text(LessonChoice.of(name).entrants()[0].label)
    other.close()
    page.unroute("**/frame?*")
    expect(page.locator(".outcome")).to_contain_text("Play starts it again")
    press(page, "Play")
    expect(first_generation(page)).to_have_text(STARTED)


def test_an_early_play_counts_and_a_presented_race_ends_with_its_outcome(page, address):
    held = []
    page.route("**/race.js", lambda route: held.append(route))
    page.goto(f"{address}learn?lesson=shapes")
    press(page, "Play")
    held[0].continue_()
    expect(first_generation(page)).to_have_text(STARTED)
    press(page, "Present")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(page.get_by_role("radio", name="sigmoid")).to_be_in_viewport()
    expect(page.locator(".outcome")).to_contain_text("As expected, only the Gaussian fits almost exactly.")
    expect(page.locator(".outcome")).to_be_in_viewport(ratio=1)
    page.keyboard.press("r")
    expect(first_generation(page)).to_have_text("Generation 0")
    expect(page.locator(".outcome")).to_be_empty()
    page.keyboard.press("Space")
    expect(first_generation(page)).to_have_text(STARTED)
    assert page.url.endswith("lesson=shapes&present=1")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_play_works_once_a_restarted_server_has_forgotten_the_race(page, address):
    page.goto(f"{address}learn?lesson=sharing")
    expect(first_generation(page)).to_have_text("Generation 0")
    # This is how a restarted server answers an old token.
    page.route("**/neuro/live/**", lambda route: route.fulfill(status=404))
    expect(page.locator(".outcome")).to_contain_text("The server has restarted")
    press(page, "Play")
    page.unroute("**/neuro/live/**")
    expect(first_generation(page)).to_have_text(STARTED)


def test_visited_places_pile_up_in_both_mazes_and_reset_clears_them(page, address):
    page.goto(f"{address}learn?lesson=novelty")
    counts = page.locator(".arena .standing small")
    few = [re.compile(r"^\d\d? places visited")] * 2
    expect(counts).to_have_text(few)
    press(page, "Play")
    expect(counts).to_have_text([re.compile(r"^\d{3} places visited")] * 2)
    press(page, "Reset")
    expect(counts).to_have_text(few)
