import psutil
from playwright.sync_api import expect

from benchmarks.harness import choose, free_port, generation, go_to, new_run, open_app, press, serve
from tests.builders import wait_until


def view(page):
    return page.locator("[data-generation]")


def step(page):
    after = generation(page) + 1
    press(page, "Step")
    expect(view(page)).to_have_attribute("data-generation", str(after))
    return view(page).get_attribute("data-run"), after


def expect_run(page, run):
    page.wait_for_selector(f'[data-run="{run[0]}"][data-generation="{run[1]}"]')


def chip(page, name):
    return page.get_by_role("button", name=f"{name} function", exact=True)


def test_a_choice_changes_only_itself_and_back_brings_each_run_back(page, address):
    page.goto(f"{address}?data=moons&algorithm=memetic&pool=relu&hide=algorithm")
    first = step(page)
    with new_run(page):
        page.get_by_role("slider", name="Noise").press("ArrowRight")
    page.wait_for_url("**noise=0.13&algorithm=memetic&pool=relu&seed=0&hide=algorithm")
    step(page)
    second = step(page)
    chip(page, "Sine").click()
    page.wait_for_url("**change=**")
    for move, run in ((page.go_back, second), (page.go_back, first), (page.go_forward, second)):
        move()
        expect_run(page, run)
        page.wait_for_timeout(300)
    expect(chip(page, "Sine")).to_have_attribute("aria-pressed", "true")


def test_a_play_click_while_loading_counts_and_the_sidebar_follows_a_links_changes(page, address):
    held = []
    page.route("**/scripts/view.js", lambda route: held.append(route))
    page.goto(f"{address}?data=moons&change=5:pool=sin&generations=8")
    expect(chip(page, "Sine")).to_have_attribute("aria-pressed", "false")
    press(page, "Play")
    held.pop().continue_()
    expect(view(page)).to_have_attribute("data-generation", "8")
    expect(chip(page, "Sine")).to_have_attribute("aria-pressed", "true")
    with new_run(page):
        press(page, "Start afresh with these settings")
    page.wait_for_url("**pool=sin&seed=0&generations=8")

    press(page, "Present")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    page.keyboard.press("Space")
    expect(view(page)).to_have_attribute("data-generation", "8")
    press(page, "Leave")

    page.get_by_label("Seed", exact=True).fill("5")
    with new_run(page):
        press(page, "Play")
    expect(view(page)).to_have_attribute("data-generation", "8")


def test_a_watcher_keeps_watching_and_a_dead_watch_link_is_not_offered(page, browser):
    run = step(page)
    press(page, "Share")
    press(page, "Make a watch link")
    link = page.get_by_test_id("stCode").filter(has_text="watch=")
    watcher = open_app(browser, link.inner_text().strip())
    expect_run(watcher, run)
    go_to(watcher, "Reference")
    go_to(watcher, "Evolve")
    expect_run(watcher, run)
    assert watcher.evaluate("[...document.querySelectorAll('.stMain')].every((e) => e.scrollHeight <= e.clientHeight)")
    watcher.set_viewport_size({"width": 390, "height": 800})
    expect(watcher.get_by_text("You are watching")).to_be_in_viewport()
    with new_run(watcher):
        press(watcher, "Stop watching")
    watcher.context.close()

    page.evaluate("""() => {
        document.activeElement.blur();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
    }""")  # The focus is lost like this when a rerun replaces the button that was pressed.
    expect(page.get_by_role("dialog")).to_have_count(0)
    with new_run(page):
        choose(page, "Your tables", "mine.csv")
    press(page, "Share")
    expect(page.get_by_text("Your watch link shows nothing now")).to_be_visible()
    expect(link).to_have_count(0)


def test_an_open_page_gets_its_run_back_after_a_restart(browser, tmp_path):
    options = {"environment": {"NEURO_HOME": str(tmp_path)}, "port": free_port()}
    with serve(**options) as served:
        page = open_app(browser, f"{served.address}?data=xor")
        run = step(page)
        served.process.terminate()
        wait_until(lambda: psutil.Process(served.process.pid).status() == psutil.STATUS_ZOMBIE)
        expect(page.get_by_text("The server does not answer")).to_be_visible()
    with serve(**options):
        expect(view(page)).to_have_attribute("data-status", "paused", timeout=60_000)
        assert step(page) == (run[0], 2)
        page.context.close()
