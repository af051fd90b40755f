import os
import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from benchmarks.harness import generation, go_to, open_app, press, serve
from neuro.paths import WEB

PAGE_MARKS = {
    "Data": ".column-card",
    "Inspect": ".neuro-still .node",
    "Compare": ".st-key-compare-way",
    "Learn": ".neuro-still svg",
    "Runs": '[data-testid="stDataFrame"]',
    "Reference": ".st-key-reference img",
}


def test_the_wheel_serves_the_app_outside_the_checkout_and_under_a_base_path(browser, tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, WEB], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert {path.name.partition("-")[0] for path in (tmp_path / "site").iterdir()} == {"neuro"}
    installed = sorted((tmp_path / "site").rglob("*"))
    monkeypatch.chdir(tmp_path)
    script = f"import neuro.cli; assert neuro.cli.__file__.startswith({str(tmp_path)!r}); neuro.cli.main()"
    environment = {
        "PYTHONPATH": str(tmp_path / "site"),
        "PYTHONDONTWRITEBYTECODE": "1",
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "STREAMLIT_SERVER_BASE_URL_PATH": "class/a",
    }
    with serve(environment=environment, command=[sys.executable, "-c", script]) as served:
        page = open_app(browser, f"{served.address}class/a/")
        expect(page.get_by_text("Compiling the engine")).to_be_visible()
        page.wait_for_selector("[data-generation]", timeout=180_000)
        press(page, "Step")
        page.wait_for_selector('[data-generation="1"]')
        assert generation(page) == 1
        assert page.locator(".st-key-data img").first.evaluate("(image) => image.decode().then(() => image.width)") > 0
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(244, 246, 250)")
        for title, mark in PAGE_MARKS.items():
            go_to(page, title)
            expect(page.locator(mark).first).to_be_visible()
        page.context.close()
    subprocess.run(
        [sys.executable, "-c", script, "evolve", "iris", "--generations=5"], env=os.environ | environment, check=True
    )
    assert sorted((tmp_path / "site").rglob("*")) == installed, "The package's folder may be read-only."
