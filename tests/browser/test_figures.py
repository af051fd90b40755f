"""Each download is drawn outside the app, in a wide and a narrow font, where no text may be cut or meet another."""

import io
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import neuro
from benchmarks.harness import choose, generation, go_to, new_run, open_app, open_tab, press, type_into
from neuro.views.palette import DARK, channels
from tests.browser.conftest import HOSTILE_NAME
from tests.browser.test_evolve import run_to_the_end, wait_past

FONTS = ("DejaVu Sans", "DejaVu Sans Condensed")
TEXT_BOXES = """(font) => {
    const svg = document.querySelector("svg");
    const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent.trim());
    for (const text of texts) text.style.fontFamily = `"${font}"`;
    return texts.map((text) => {
        const room = text.closest(".legend")?.querySelector(".bg") ?? svg;
        return [text.textContent, text.getBoundingClientRect().toJSON(), room.getBoundingClientRect().toJSON()];
    });
}"""


def text_faults(viewer, markup):
    viewer.set_content(markup)
    faults = []
    for font in FONTS:
        texts = viewer.evaluate(TEXT_BOXES, font)
        for words, box, room in texts:
            width, height = shared_size(box, room)
            if width < box["width"] - 1 or height < box["height"] - 1:
                faults.append(f"{words!r} is cut in {font}")
        for (words, box, _), (other_words, other_box, _) in combinations(texts, 2):
            if min(shared_size(box, other_box)) > 1:
                faults.append(f"{words!r} meets {other_words!r} in {font}")
    return faults


def shared_size(box, other):
    sides = (("left", "right"), ("top", "bottom"))
    return [min(box[end], other[end]) - max(box[start], other[start]) for start, end in sides]


def download(button):
    with button.page.expect_download() as started:
        button.click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def checked_downloads(place, viewer):
    """The text of each SVG that can be downloaded there, by its file's name."""
    buttons = place.get_by_role("button", name="as SVG")
    expect(buttons.first).to_be_visible()
    texts = {}
    for button in buttons.all():
        name, content = download(button)
        assert text_faults(viewer, content.decode()) == [], name
        texts[name] = " ".join(viewer.locator("text").all_text_contents())
    return texts


@pytest.fixture
def viewer(browser):
    page = open_app(browser, "about:blank")
    yield page
    page.context.close()


def test_a_dark_and_narrow_page_gives_whole_figures(browser, address, viewer):
    link = f"{address}?data=concrete&algorithm=ha-neat&generations=150&seed=1"
    page = open_app(browser, link, color_scheme="dark", viewport={"width": 1100, "height": 700})
    generation(page)
    press(page, "Step")
    wait_past(page, 0)
    with new_run(page):
        type_into(page, "Seed", "0")
    press(page, "Step")
    wait_past(page, 0)
    page.get_by_role("button", name="Sine function", exact=True).click()
    expect(page.locator('[data-panel="size"]')).to_contain_text("added Sine")
    run_to_the_end(page)
    page.get_by_label("Whose activations").select_option("population-history")
    texts = checked_downloads(page, viewer)
    run = "concrete-ha-neat-seed-0"
    figures = ("network", "prediction", "error", "population-activations-over-time", "size", "species")
    assert list(texts) == [f"{run}-{figure}.svg" for figure in figures]
    assert "strength_mpa" in texts[f"{run}-network.svg"]
    for words in ("generation", "scaled squared error", "earlier, test: seed 1", "Sine"):
        assert words in texts[f"{run}-error.svg"]
    assert "Sigmoid" in texts[f"{run}-population-activations-over-time.svg"]
    for panel in ("network", "score"):
        _, content = download(page.locator(f'[data-panel="{panel}"]').get_by_role("button", name="as PNG"))
        image = Image.open(io.BytesIO(content)).convert("RGBA")
        assert (image.width, image.getpixel((5, 5))) == (2400, (*channels(DARK.paper), 255))
        assert len(image.getcolors(10**7)) > 20

    go_to(page, "Inspect")
    assert all(name.startswith(run) for name in checked_downloads(page, viewer))
    open_tab(page, "Inputs")
    expect(page.locator(".neuro-chart .bars").first).to_be_visible()
    assert all("shuffled" in text for text in checked_downloads(page, viewer).values())
    page.context.close()


def test_a_race_gives_each_lane_a_name(page, address, viewer):
    page.goto(f"{address}learn?lesson=mixing")
    expect(page.locator(".entrant .node").first).to_be_visible()
    assert len(checked_downloads(page, viewer)) == 2 * page.locator(".entrant").count()


def test_the_exported_diagram_has_whole_labels(viewer, tmp_path):
    names = ["WWWW_MMMM_WIDE_COLUMN", HOSTILE_NAME, *(f"input {number}" for number in range(9)), "Wärme_MWh_gesamt"]
    frame = pd.DataFrame({name: [row**1.1 * (3 + place) % 17 for row in range(60)] for place, name in enumerate(names)})
    settings = {"add_node": 0.5, "pool": "arctan,scaled_gaussian,heaviside"}
    for data, options in ((frame, {"algorithm": "ha-neat", "settings": settings}), ("iris", {})):
        neuro.evolve(data, generations=30, **options).model().export("svg", tmp_path / "network.svg")
        assert text_faults(viewer, (tmp_path / "network.svg").read_text(encoding="utf-8")) == []
        assert viewer.locator("b, img").count() == 0


def test_a_comparison_gives_whole_figures(page, viewer):
    go_to(page, "Compare")
    page.get_by_role("radio", name="Sweep").click()
    choose(page, "Second setting", "Add node")
    type_into(page, "Values of population", "10, 20")
    type_into(page, "Values of add node", "0.1, 0.3")
    type_into(page, "Generations", "20")
    type_into(page, "Repeats", "1")
    press(page, "Start")
    expect(page.get_by_text("Finished: 5 folds × 1")).to_be_visible(timeout=60_000)
    for tab in ("Curves", "Box plots", "Error against size", "Activations", "Heat map"):
        open_tab(page, tab)
        [name] = checked_downloads(page.get_by_role("tabpanel", name=tab), viewer)
        assert name.startswith("circles-comparison-")
