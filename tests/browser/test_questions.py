import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import go_to, open_tab, press, upload
from tests.browser.test_inspect import downloaded


def test_an_ambiguous_file_is_asked_about_one_question_after_another(page):
    rows = "".join(f"0{1 + row % 9}/0{1 + row % 4}/2024;{row % 7};{row + 100}.300\n" for row in range(30))
    go_to(page, "Data")
    upload(page, "prices.csv", f"day;rooms;price\n{rows}".encode())
    expect(page.get_by_text("could be about 100 or a thousand times that")).to_be_visible()
    press(page, "The decimal mark is a comma")
    expect(page.get_by_text("100300 to 129300")).to_be_visible()
    press(page, "The month is first")
    expect(page.get_by_text("2024-01-01 to 2024-09-03")).to_be_visible()
    expect(page.get_by_role("button", name="The month is first")).to_have_count(0)


def test_the_predict_tab_asks_about_a_cell_and_an_answer_holds_for_that_file_only(page):
    messy = b"x,y\n0.1,0.2\n0.3,about 6x\n,0.5\n900,0.1\n"
    go_to(page, "Inspect")
    open_tab(page, "Predict")
    upload(page, "first.csv", messy)
    press(page, "Read it as a gap")
    expect(page.get_by_text("Gaps that were filled in: 1 in 'x' and 1 in 'y'")).to_be_visible()
    open_tab(page, "Formula")
    expect(page.get_by_text("In your own units")).to_be_visible()
    open_tab(page, "Predict")
    assert len(pd.read_csv(downloaded(page, "Download the predictions"))) == 4
    upload(page, "second.csv", messy)
    expect(page.get_by_role("button", name="Read it as a gap")).to_be_visible()
    expect(page.get_by_role("button", name="Download the predictions")).to_have_count(0)
