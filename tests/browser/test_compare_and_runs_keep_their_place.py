from pathlib import Path

from playwright.sync_api import expect

from benchmarks.harness import choose, generation, go_to, open_tab, press, tick_run, type_into, upload
from neuro.storage import archive
from neuro.storage.run_file import portable_file
from tests.builders import finished_run


def field(page, label):
    return page.get_by_label(label, exact=True)


def assert_table_is(page, label):
    expect(page.get_by_role("combobox", name="Table")).to_have_value(label)


def test_compare_starts_on_the_loaded_table_and_each_tab_keeps_its_own_place(page, address):
    page.goto(f"{address}?data=moons")
    generation(page)
    go_to(page, "Compare")
    assert_table_is(page, "Moons, as on the Data page")
    choose(page, "Table", "XOR")
    for label, text in (("Folds", "1"), ("Repeats", "1"), ("Generations", "100000000")):
        type_into(page, label, text)
    press(page, "Start")
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    open_tab(page, "Box plots")
    go_to(page, "Runs")
    go_to(page, "Compare")
    expect(field(page, "Generations")).to_have_value("100000000")

    other = page.context.new_page()
    other.goto(f"{address}compare")
    assert_table_is(other, "XOR")
    expect(field(other, "Folds")).to_have_value("1")
    expect(other.get_by_role("tab", name="Box plots")).to_have_attribute("aria-selected", "true")
    choose(other, "Table", "Iris")
    press(other, "Start")
    press(other, "Cancel")

    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("on XOR")
    press(page, "Delete the experiment")
    expect(page.get_by_text("One run proves nothing")).to_be_visible()
    assert_table_is(page, "XOR")
    press(other, "Delete")
    expect(other.get_by_role("dialog")).to_contain_text("on Iris")


def run_file(**settings):
    run = finished_run(generations=3, **settings)
    return portable_file(run.checkpoint(), run.task)


def names(page, rows="tr"):
    return page.locator(f'[data-testid="stDataFrame"] tbody {rows} td:first-child')


def assert_ticked(page, name, order):
    expect(names(page)).to_have_text(order)
    expect(names(page, 'tr[aria-selected="true"]')).to_have_text([name])
    expect(page.locator(".legendtext")).to_have_text([f"{name}, seed 0"])


def test_a_tick_follows_its_run_in_a_sorted_table_and_runs_zip_comes_back(page):
    go_to(page, "Runs")
    files = {"c.neuro": run_file(), "a.neuro": run_file(population=30), "bad.neuro": b"no", "b.neuro": run_file()}
    upload(page, "some.zip", archive.zipped(files))
    expect(page.get_by_text("bad.neuro: It is not a run file")).to_be_visible()
    expect(names(page)).to_have_text(["c", "a", "b"])
    expect(page.locator('[data-testid="stDataFrame"] tbody tr').nth(1)).to_contain_text("population=30")
    box = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.click(box["x"] + 50, box["y"] + 17, delay=100)
    expect(names(page)).to_have_text(["a", "b", "c"])
    tick_run(page, 1)
    assert_ticked(page, "a", ["a", "b", "c"])
    for name, order in (("z", ["b", "c", "z"]), ("bé/?", ["b", "bé/?", "c"])):
        press(page, "Rename")
        page.get_by_role("textbox", name="Name").fill(name)
        press(page, "Save")
        assert_ticked(page, name, order)
    upload(page, "a.neuro", files["b.neuro"])
    assert_ticked(page, "bé/?", ["a", "b", "bé/?", "c"])
    tick_run(page, 1)
    expect(page.get_by_text("2 ticked")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download")
    press(page, "Delete")
    press(page, "Delete 2 runs")
    expect(names(page)).to_have_text(["b", "c"])
    expect(names(page, 'tr[aria-selected="true"]')).to_have_count(0)
    upload(page, "runs.zip", Path(download.value.path()).read_bytes())
    expect(names(page)).to_have_text(["a", "b", "bé/?", "c"])
