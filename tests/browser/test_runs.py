from pathlib import Path

from playwright.sync_api import expect

from benchmarks.harness import generation, go_to, open_app, press, serve, tick_run, upload
from neuro.storage.database import Visitor
from neuro.storage.run_file import portable_file, read_run_file
from neuro.storage.store import Store
from tests.builders import finished_run, wait_until


def listed(page):
    return page.locator('[data-testid="stDataFrame"] tbody tr')


def test_runs_are_uploaded_renamed_overlaid_downloaded_and_deleted(page):
    go_to(page, "Runs")
    upload(page, "bad.neuro", b"PK nothing")
    expect(page.get_by_text("bad.neuro: It is not a run file")).to_be_visible()
    runs = [finished_run(generations=count) for count in (20, 30)]
    files = [
        {"name": "<i>a</i>.neuro", "mimeType": "", "buffer": portable_file(run.checkpoint(), run.task)} for run in runs
    ]
    page.locator("input[type=file]").set_input_files(files)
    expect(listed(page)).to_have_count(2)
    tick_run(page, 1)
    press(page, "Rename")
    page.get_by_role("textbox", name="Name").fill("<b>best</b>")
    press(page, "Save")
    expect(page.locator(".legendtext")).to_have_text("<b>best</b>, seed 0")
    with page.expect_download() as download:
        press(page, "Download")
    assert read_run_file(Path(download.value.path()), "copy").run().generation in (20, 30)
    tick_run(page, 2)
    expect(page.locator(".legendtext")).to_have_count(2)
    press(page, "Delete")
    press(page, "Delete 2 runs")
    expect(page.get_by_text("No runs yet")).to_be_visible()


def test_a_run_outlives_a_kill_and_only_its_browser_and_the_owner_see_it(browser, home, tmp_path):
    with serve(environment={"NEURO_HOME": str(home)}) as served:
        page = open_app(browser, served.address)
        generation(page)
        press(page, "Play")
        wait_until(lambda: [run for run in Store(home).runs(Visitor("", sees_all=True)) if run.generation > 100])
        page.goto("about:blank")
    given = finished_run("iris", generations=17)
    (path := tmp_path / "given.neuro").write_bytes(portable_file(given.checkpoint(), given.task))
    with serve(str(path), environment={"NEURO_HOME": str(home)}) as served:
        page.goto(f"{served.address}runs")
        expect(listed(page)).to_have_count(1)
        tick_run(page, 1)
        press(page, "Open")
        assert generation(page) > 100
        stranger = open_app(browser, f"{served.address}runs?token=wrong")
        expect(stranger.get_by_text("No runs yet")).to_be_visible()
        stranger.goto(served.owner_link)
        assert (generation(stranger), "token" in stranger.url) == (17, False)
        go_to(stranger, "Runs")
        expect(listed(stranger)).to_have_count(1)
        page.context.close()
        stranger.context.close()
