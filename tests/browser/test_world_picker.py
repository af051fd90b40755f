import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import generation, go_to, new_run, open_app, pick, press, tick_run

TRIANGLE = "data=car:10,10,90,10,50,60"


def shows(page, part):
    page.wait_for_url(lambda address: part in address.replace("%3A", ":").replace("%2C", ","))


def is_picked(page, name):
    expect(page.get_by_role("radio", name=name, exact=True)).to_be_checked()


def click_corners(page, *corners):
    pad = page.get_by_role("img", name="Drawing area")
    for x, y in corners:
        pad.hover()
        box = pad.bounding_box()
        page.mouse.click(box["x"] + box["width"] * x / 100, box["y"] + box["height"] * (1 - y / 70))


@pytest.fixture
def car(page):
    pick(page, "Worlds")
    is_picked(page, "Car")
    shows(page, "data=car&algorithm=ha-neat&seed=0")
    return page


def test_between_worlds_and_data_the_sidebar_follows_the_run_and_fits(car):
    expect(car.get_by_role("radio", name="Memetic")).to_have_count(0)
    expect(car.get_by_text("Memetic needs gradients")).to_be_visible()
    expect(car.get_by_label("Seed", exact=True)).to_be_in_viewport(ratio=1)
    pick(car, "Blind double pole")
    is_picked(car, "CMA-ES")
    expect(car.get_by_role("button", name="Draw a track")).to_have_count(0)
    pick(car, "Data")
    shows(car, "data=circles&algorithm=ha-neat&seed=0")
    expect(car.get_by_label("Seed", exact=True)).to_be_in_viewport(ratio=1)
    car.go_back()
    is_picked(car, "Blind double pole")
    go_to(car, "Data")
    expect(car.get_by_text("Your run is in a world")).to_be_visible()


def test_a_drawn_track_is_mended_and_outlasts_a_reload_back_a_link_and_runs(car, browser):
    car.get_by_role("button", name="Draw a track").click()
    click_corners(car, (10, 10), (90, 10), (50, 60), (90, 55))
    expect(car.get_by_text("crosses or touches itself")).to_be_visible()
    expect(car.get_by_role("button", name="Use this track")).to_be_disabled()
    press(car, "Undo")
    with new_run(car):
        press(car, "Use this track")
    shows(car, TRIANGLE)
    press(car, "Step")
    expect(car.locator("[data-generation]")).to_have_attribute("data-generation", "1")
    car.reload()
    with new_run(car):
        car.get_by_role("button", name="Random tracks").click()
    shows(car, "data=car&")
    with new_run(car):
        car.go_back()
    assert generation(car) == 1
    car.get_by_role("button", name="Redraw").click()
    expect(car.get_by_role("img", name="Drawing area").locator("circle")).to_have_count(3)
    car.keyboard.press("Escape")
    press(car, "Share")
    student = open_app(browser, car.get_by_role("dialog").get_by_text(re.compile(TRIANGLE)).inner_text())
    expect(student.get_by_text("This is a drawn track")).to_be_visible()
    student.context.close()
    car.keyboard.press("Escape")
    pick(car, "Data")
    go_to(car, "Runs")
    tick_run(car, 1)
    press(car, "Open")
    shows(car, TRIANGLE)
