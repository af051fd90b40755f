import re

from playwright.sync_api import expect

from benchmarks.harness import choose, generation, go_to, open_tab, press, tick_run, type_into, upload
from tests.browser.conftest import HOSTILE_NAME

MESSY = f"Trial 7\r\n\r\nid;Größe;{HOSTILE_NAME};=1+1;copy;Effect\r\n" + "".join(
    f"{row + 1};{row % 9},5;{-200 if row % 10 == 0 else row % 13};{'ab'[row % 2]};{row * row};{row * row},25\r\n"
    for row in range(80)
)


def card(page, name):
    return page.locator(".column-card").filter(has=page.get_by_text(name, exact=True))


def test_a_messy_upload_is_previewed_corrected_and_evolved(page):
    go_to(page, "Data")
    upload(page, "**trial**.csv", MESSY.encode("cp1252"))
    expect(page.get_by_role("heading", name="**trial**.csv")).to_be_visible()
    expect(page.get_by_text("80 rows, 6 columns (text, separated by semicolons, decimal commas")).to_be_visible()
    expect(card(page, "id")).to_contain_text("row numbers")
    expect(card(page, "Größe")).to_contain_text("0.5 to 8.5")
    press(page, "Read it as missing")
    expect(card(page, HOSTILE_NAME)).to_contain_text("0 to 12 · 8 gaps")
    expect(page.get_by_text("'copy' may give the target away")).to_be_visible()
    press(page, "Leave it out")
    expect(card(page, "copy")).to_contain_text("your choice")
    choose(page, "Kind of Größe", "category")
    expect(card(page, "Größe")).to_contain_text("9 levels")
    page.get_by_role("radio", name="The last").click()
    expect(page.get_by_role("radio", name="The last")).to_be_checked()
    page.get_by_role("button", name="Evolve on this table").click()
    assert generation(page) == 0
    expect(page.locator(".input")).to_have_count(11)
    expect(page.locator(".input").last).to_contain_text("=1+1 = b")
    expect(page.locator(".scores")).to_have_text(re.compile(r"Test rows: RMSE [\d,]+, R² -\d"))


def test_an_ambiguous_paste_says_why_and_can_be_settled(page):
    go_to(page, "Data")
    page.get_by_role("radio", name="Paste").click()
    page.get_by_label("Cells").fill("x\ty\n" + "".join(f"{row},125\t{row % 4}\n" for row in range(1, 30)))
    press(page, "Read it")
    expect(page.get_by_text("'1,125' in line 2 could be about 1 or a thousand times that")).to_be_visible()
    choose(page, "Decimal mark", "comma")
    expect(card(page, "x")).to_contain_text("1.125 to 29.125")


def test_a_broken_file_in_the_folder_opens_with_its_line(page):
    choose(page, "Your tables", "broken.csv")
    expect(page.get_by_text("Line 3 has 4 cells")).to_be_visible()


def test_drawn_classes_are_learnt(page):
    go_to(page, "Data")
    page.get_by_role("radio", name="Draw").click()
    box = page.get_by_role("img", name="Drawing area").bounding_box()
    for pen, across in (("A", 0.15), ("B", 0.5), ("C", 0.85)):
        page.get_by_role("radio", name=pen, exact=True).click()
        page.mouse.move(box["x"] + across * box["width"], box["y"] + 20)
        page.mouse.down()
        page.mouse.move(box["x"] + across * box["width"], box["y"] + box["height"] - 20, steps=19)
        page.mouse.up()
    expect(page.get_by_text("60 rows, 3 columns")).to_be_visible()
    page.get_by_role("button", name="Evolve on this table").click()
    generation(page)
    press(page, "Play")
    expect(page.locator(".scores")).to_contain_text("Test rows: accuracy 100.0% (always")
    page.get_by_role("switch", name="Confusion").click()
    expect(page.get_by_role("img", name="True classes against predicted classes")).to_be_visible()


def type_option(page, label, text):
    field = page.get_by_role("combobox", name=label)
    field.fill(text)
    page.get_by_role("option", name=text).first.click()
    page.get_by_text("How it is read", exact=True).click()


def test_any_row_can_be_set_aside_and_brought_back(page):
    go_to(page, "Data")
    rows = "".join(f"{'ab'[row % 2]},{row % 7},{row % 5}\n" for row in range(700))
    upload(page, "sales.csv", f"item,x,y\n{rows}Total **all**,2100,1400\n".encode())
    expect(page.get_by_text("700 rows, 3 columns")).to_be_visible()
    open_tab(page, "Rows")
    expect(page.get_by_text("Line 702 is set aside (totals): Total **all** | 2100 | 1400")).to_be_visible()
    press(page, "Bring back")
    expect(page.get_by_text("701 rows, 3 columns")).to_be_visible()
    type_into(page, "Show from line", "650")
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_text("650")
    tick_run(page, 2)
    press(page, "Set ticked rows aside")
    expect(page.get_by_text("Line 651 is set aside (your choice)")).to_be_visible()
    press(page, "Bring back")
    expect(page.get_by_text("701 rows, 3 columns")).to_be_visible()
    type_option(page, "Lines to skip", "9000")
    expect(page.get_by_text("There is no line 9,000")).to_be_visible()
    type_option(page, "Lines to skip", "702")
    expect(page.get_by_text("700 rows, 3 columns")).to_be_visible()


def test_skipping_a_broken_line_opens_the_file(page):
    go_to(page, "Data")
    upload(page, "uneven.csv", b"a,b\n1,2\n3,4,5,6\n7,8\n2,5\n")
    expect(page.get_by_text("Line 3 has 4 cells")).to_be_visible()
    expect(page.get_by_role("combobox", name="Encoding")).to_be_visible()
    type_option(page, "Lines to skip", "3")
    expect(page.get_by_text("3 rows, 2 columns")).to_be_visible()


def test_the_encoding_is_shown_and_can_be_corrected(page):
    go_to(page, "Data")
    rows = "".join(f"{row % 7},{row % 5}\n" for row in range(30))
    upload(page, "sizes.csv", f"Größe,y\n{rows}".encode("cp437"))
    expect(page.get_by_text("30 rows, 2 columns")).to_be_visible()
    expect(page.get_by_role("combobox", name="Encoding")).not_to_have_attribute("placeholder", "utf-8")
    type_option(page, "Encoding", "no such code")
    expect(page.get_by_role("alert").filter(has_text="no such code")).to_be_visible()
    type_option(page, "Encoding", "cp437")
    expect(card(page, "Größe")).to_be_visible()
