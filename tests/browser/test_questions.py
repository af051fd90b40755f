from playwright.sync_api import expect

from benchmarks.harness import go_to, press, upload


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
