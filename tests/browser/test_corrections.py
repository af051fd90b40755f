from playwright.sync_api import expect

from benchmarks.harness import choose, generation, go_to, new_run, press, upload
from tests.browser.test_data import card
from tests.server.test_own_tables import TEXT, workbook


def evolve(page):
    page.get_by_role("button", name="Evolve on this table").click()
    generation(page)


def predict(page, name):
    choose(page, "Predict", name)
    page.keyboard.press("Escape")


def test_corrections_outlast_a_new_target_and_another_upload(page):
    go_to(page, "Data")
    upload(page, "t.csv", TEXT.encode())
    expect(page.get_by_role("heading", name="t.csv")).to_be_visible()
    evolve(page)
    go_to(page, "Data")
    choose(page, "Kind of kind", "left out")
    expect(card(page, "kind")).to_contain_text("your choice")
    go_to(page, "Evolve")
    expect(page.get_by_role("button", name="Use the corrected table")).to_be_visible()
    with new_run(page):
        predict(page, "a")
    expect(page.locator(".input")).to_have_text(["b", "y"])
    expect(page.get_by_role("button", name="Use the corrected table")).to_have_count(0)

    go_to(page, "Data")
    upload(page, "t.csv", f"{TEXT}1,2,p,3\n".encode())
    expect(page.get_by_role("heading", name="t.csv (2)")).to_be_visible()
    press(page, "Apply them")
    expect(card(page, "kind")).to_contain_text("your choice")
    upload(page, "t.csv", TEXT.encode())
    expect(page.get_by_text("40 rows, 4 columns")).to_contain_text("Predict 'a' from 2 columns")
    predict(page, "y")
    expect(page.get_by_text("Predict 'a' and 'y' from 1 column")).to_be_visible()


def test_a_sheet_with_no_table_can_be_left_and_a_question_is_asked_once(page):
    go_to(page, "Data")
    upload(page, "t.xlsx", workbook())
    expect(page.get_by_text("40 rows, 4 columns")).to_be_visible()
    choose(page, "Sheet", "Notes")
    expect(page.get_by_role("alert")).to_be_visible()
    choose(page, "Sheet", "Data")
    expect(page.get_by_text("40 rows, 4 columns")).to_be_visible()

    rows = "".join(f"0{1 + row % 9}/0{1 + row % 4}/2024,{('NA', 'EU', 'AS')[row % 3]},{row % 7}\n" for row in range(30))
    upload(page, "days.csv", f"day,region,y\n{rows}".encode())
    expect(page.locator(".st-key-notes")).to_contain_text("type NA under Codes that mean missing")
    expect(page.locator(".st-key-notes")).not_to_contain_text("could have")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("--")


def stroke(page, across, n_points):
    box = page.get_by_role("img", name="Drawing area").bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + (across + 0.2) * box["width"], box["y"] + box["height"] - 20, steps=n_points - 1)
    page.mouse.up()


def test_evolve_runs_on_the_drawing_that_is_shown(page):
    go_to(page, "Data")
    page.get_by_role("radio", name="Draw").click()
    stroke(page, 0.1, 10)
    page.get_by_role("radio", name="B", exact=True).click()
    stroke(page, 0.6, 10)
    expect(page.get_by_text("20 rows, 3 columns")).to_be_visible()
    page.get_by_role("radio", name="A curve").click()
    expect(page.get_by_role("radio", name="Points")).to_be_visible()
    expect(page.get_by_role("button", name="Evolve on this table")).to_have_count(0)
    stroke(page, 0.3, 12)
    expect(page.get_by_text("12 rows, 2 columns")).to_be_visible()
    page.get_by_role("radio", name="Classes").click()
    expect(page.get_by_text("20 rows, 3 columns")).to_be_visible()
    page.get_by_role("radio", name="Upload").click()
    choose(page, "Your tables", "mine.csv")
    expect(page.get_by_role("heading", name="mine.csv")).to_be_visible()
    page.get_by_role("radio", name="Draw").click()
    expect(page.get_by_text("20 rows, 3 columns")).to_be_visible()
    evolve(page)
    expect(page.locator(".input")).to_have_text(["x", "y"])
    expect(page.locator(".scores")).to_contain_text("accuracy")
