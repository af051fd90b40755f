from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import choose, go_to, open_app, press, serve, tick_run
from neuro.storage.database import Visitor
from neuro.storage.store import Store
from tests.builders import wait_until


def grid(page):
    return page.locator(".breed")


def version(page, generation):
    expect(grid(page)).to_have_attribute("data-generation", str(generation))
    return grid(page).get_attribute("data-version")


def breed(page, *places):
    generation = int(grid(page).get_attribute("data-generation"))
    for place in places:
        page.locator(".pick").nth(place - 1).click()
    press(page, "Breed")
    return version(page, generation + 1)


def test_pictures_are_bred_by_keyboard_looked_into_and_opened_from_runs(page):
    evolving = page.locator("[data-run]").get_attribute("data-run")
    go_to(page, "Breed")
    first = version(page, 0)
    page.get_by_role("button", name="Picture 1", exact=True).focus()
    for key in ("ArrowDown", "ArrowRight", "Space", "b"):
        page.keyboard.press(key)
    second = version(page, 1)
    expect(page.get_by_role("button", name="Picture 7, a parent")).to_be_focused()
    page.keyboard.press("u")
    assert version(page, 0) == first
    page.keyboard.press("r")
    assert version(page, 1) == second
    press(page, "Look inside picture 7")
    assert page.locator(".node").first.locator("image").get_attribute("href").startswith("data:image/png")
    choose(page, "Show", "light: Identity")
    expect(page.get_by_role("img", name="The output of light: Identity")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download at 2,048 pixels").click()
    assert Image.open(Path(download.value.path())).size == (2048, 2048)
    press(page, "Close")
    page.get_by_role("button", name="New pictures").click()
    assert version(page, 0) != first
    go_to(page, "Runs")
    tick_run(page, 1)
    press(page, "Open")
    assert version(page, 1) == second
    go_to(page, "Evolve")
    expect(page.locator("[data-run]")).to_have_attribute("data-run", evolving)


def test_a_link_breeds_them_again_and_a_watch_link_follows(page, browser):
    go_to(page, "Breed")
    version(page, 0)
    bred = breed(page, 2, 9)
    press(page, "Share")
    press(page, "Make a watch link")
    expect(page.locator("pre code")).to_have_count(2)
    link, watch_link = page.locator("pre code").all_inner_texts()
    press(page, "Close")
    student = open_app(browser, link)
    assert version(student, 1) == bred
    student.goto(watch_link)
    expect(student.get_by_text("You are watching")).to_be_visible()
    bred = breed(page, 4)
    assert version(student, 2) == bred
    press(student, "Take my own copy")
    expect(student.get_by_role("button", name="Undo")).to_be_visible()
    assert breed(student, 5) != version(page, 2) == bred
    student.context.close()


def test_they_outlast_a_reload_and_a_restart(browser, home):
    with serve(environment={"NEURO_HOME": str(home)}) as served:
        page = open_app(browser, f"{served.address}breed?seed=4")
        version(page, 0)
        bred = breed(page, 3)
        page.reload()
        assert version(page, 1) == bred
        breed(page, 8)
        wait_until(lambda: [run.generation for run in Store(home).runs(Visitor("owner", sees_all=True))] == [2])
    expect(page.locator(".advice")).to_contain_text("does not answer")
    with serve(environment={"NEURO_HOME": str(home)}, port=int(served.address.split(":")[2][:-1])):
        expect(page.locator(".advice")).to_contain_text("Pick the pictures")
        press(page, "Undo")
        assert version(page, 1) == bred
        go_to(page, "Runs")
        expect(page.locator('[data-testid="stDataFrame"] tbody tr')).to_have_count(1)
    page.context.close()
