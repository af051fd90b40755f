"""An exported replay, from a disk and with no network."""

import re
from contextlib import contextmanager

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import neuro
from benchmarks.harness import generation, go_to, open_app, open_tab, press

HOSTILE = "</script><img src=x onerror=alert(1)> $frames"


@contextmanager
def opened(browser, path, **options):
    """It fails on a script error, and on a request for anything but the files that the test wrote."""
    page, problems = open_app(browser, "about:blank", offline=True, **options), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda sent: sent.url.endswith(".html") or sent.url.startswith("blob:") or problems.append(sent))
    page.goto(path.as_uri())
    yield page
    page.context.close()
    assert problems == []


def test_a_table_plays_and_scrubs_by_keyboard_and_its_names_stay_text(browser, tmp_path):
    x, y = np.random.default_rng(0).normal(size=(2, 80))
    table = pd.DataFrame({HOSTILE: x, "y": y, "kind": np.where(x * y > 0, "<b>same</b>", "<!--")})
    table.to_csv(source := tmp_path / "<img src=x>.csv", index=False)
    run = neuro.evolve(source, "kind", algorithm="ha-neat", generations=40)
    run.export("html", path := tmp_path / "replay.html")
    with opened(browser, path, color_scheme="dark") as page:
        root, marker = page.locator("html"), page.locator('[data-panel="score"] .marker')
        expect(page.locator(".input").first).to_have_attribute("data-tip", f"{HOSTILE}\nAn input")
        expect(page.locator("footer")).to_contain_text("<img src=x>.csv")
        expect(page.locator("img")).to_have_count(0)
        expect(root).to_have_css("background-color", "rgb(16, 20, 28)")
        start = marker.get_attribute("d")
        page.keyboard.press("s")
        expect(root).to_have_attribute("data-generation", str(run.history["generation"][1]))
        page.get_by_role("slider", name="Timeline").press("End")
        expect(root).to_have_attribute("data-generation", "40")
        assert marker.get_attribute("d") != start
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("ArrowLeft")
        expect(root).to_have_attribute("data-generation", str(run.history["generation"].iloc[-3]))
        page.keyboard.press("Space")
        expect(root).to_have_attribute("data-generation", "40")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        with page.expect_download() as download:
            press(page, "Download the prediction panel as PNG")
        assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_world_plays_in_a_frame_on_a_phone(browser, tmp_path):
    run = neuro.evolve("maze", generations=8)
    run.export("html", tmp_path / "replay.html")
    (course := tmp_path / "course.html").write_text('<iframe src="replay.html" width="350" height="700"></iframe>')
    with opened(browser, course, viewport={"width": 375, "height": 740}) as page:
        frame = page.frame_locator("iframe")
        arena = frame.locator(".arena")
        expect(frame.locator(".neuro-lights")).to_be_attached()
        frame.get_by_role("slider", name="Timeline").press("End")
        expect(arena).to_have_attribute("data-visits", str(len(run.core.visits.places)))
        arena.scroll_into_view_if_needed()
        expect(arena).not_to_have_attribute("data-step", "0")
        assert frame.locator("html").evaluate("root => root.scrollWidth <= root.clientWidth")
        expect(frame.get_by_role("button", name="Try it yourself")).to_be_hidden()


def test_share_and_inspect_download_it_with_rows_only_if_ticked(page, address):
    def downloaded(button="Replay"):
        with page.expect_download() as download:
            page.get_by_role("button", name=re.compile(f"{button}$")).click()
        assert download.value.suggested_filename.endswith(f"-{button.lower().replace(' ', '-')}.html")
        return download.value.path().read_text()

    page.goto(f"{address}?data=mine.csv")
    generation(page)
    press(page, "Share")
    assert "rows are not in this file" in downloaded()
    page.get_by_text("Include rows of my table").click()
    assert "rows are not in this file" not in downloaded("Replay with rows")
    press(page, "Close")
    go_to(page, "Inspect")
    open_tab(page, "Export")
    assert "rows are not in this file" in downloaded()
