import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import UNLIMITED_SPEED, generation, new_run, open_app, pick, press, type_into
from tests.browser.conftest import HOSTILE_NAME
from tests.builders import finished_run


def wait_for_status(page, status):
    expect(page.locator("[data-generation]")).to_have_attribute("data-status", status)


def wait_past(page, number):
    page.wait_for_function(f"document.querySelector('[data-generation]')?.dataset.generation > {number}")


def run_to_the_end(page):
    page.get_by_label("Speed").fill(UNLIMITED_SPEED)
    press(page, "Play")
    wait_for_status(page, "finished")


def text(page, name):
    return page.locator(f'[data-text="{name}"]')


def chart(page, name, expression):
    return page.wait_for_function(
        f"(() => {{ const plot = document.querySelector('[data-panel={name}] .plot'); return {expression} }})()"
    )


def test_a_newcomer_evolves_the_cancer_table_and_gets_the_commands_result(page):
    pick(page, "Wisconsin cancer")
    run_to_the_end(page)
    champion = finished_run("cancer", generations=3000).champion
    assert generation(page) == 3000
    expect(text(page, "headline")).to_have_text(f"test error {champion.test_score:.1%}")
    expect(page.locator(".node")).to_have_count(len(champion.network.functions))
    chart(page, "score", "plot.data?.some((trace) => trace.name === 'linear')")
    assert page.evaluate("[...document.querySelectorAll('.stMain')].every((e) => e.scrollHeight <= e.clientHeight)")


def test_play_pause_step_and_reset(page):
    press(page, "Play")
    wait_past(page, 10)
    press(page, "Pause")
    wait_for_status(page, "paused")
    paused_at = generation(page)
    page.wait_for_timeout(400)
    assert generation(page) == paused_at
    press(page, "Step")
    wait_past(page, paused_at)
    assert generation(page) == paused_at + 1
    with new_run(page):
        press(page, "Reset")
    assert generation(page) == 0
    chart(page, "score", "plot.data?.some((trace) => trace.name === 'earlier')")
    expect(page.get_by_text("Earlier runs (1)")).to_be_visible()


def test_the_timeline_scrubs_back_through_champions(page):
    run_to_the_end(page)
    third = finished_run("circles", generations=100).champions.items[2]
    page.get_by_label("Timeline").fill("2")
    expect(page.locator("[data-generation]")).to_have_attribute("data-generation", str(third.generation))
    expect(text(page, "headline")).to_have_text(f"test error {third.test_score:.1%}")
    page.get_by_label("Timeline").press("End")
    wait_past(page, 2999)


def test_hovering_works_during_a_run(page):
    press(page, "Play")
    wait_past(page, 5)
    page.locator('.node[data-key="3"] > circle').hover(force=True)
    expect(page.locator(".tip")).to_contain_text(re.compile(r"Identity.*bias.*output", re.DOTALL))
    expect(text(page, "prediction-title")).to_have_text("This Identity node's output")
    pick(page, "VAFNN")
    press(page, "Play")
    wait_past(page, 0)
    point = page.locator('.edge[data-key="1-3"] path').last.evaluate(
        """(path) => {
            const { x, y } = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
            return { x, y };
        }"""
    )
    page.mouse.move(point["x"], point["y"])
    expect(page.locator(".tip")).to_contain_text(re.compile(r"x → .*weight -?\d", re.DOTALL))
    expect(text(page, "prediction-title")).to_have_text("What it predicts")


def test_xor_with_vafnn_has_a_zero_node_to_prune_on_the_first_try(page):
    pick(page, "XOR")
    pick(page, "VAFNN")
    expect(page.get_by_label("Prefer zero nodes", exact=True)).to_be_checked()
    run_to_the_end(page)
    zero_nodes = page.locator('.node[data-function="zero"]')
    expect(zero_nodes.first).to_be_visible()
    page.get_by_role("switch", name="Prune", exact=True).click()
    expect(text(page, "pruned")).to_contain_text(re.compile(r"zero node.*error is unchanged: 0.0%"))
    expect(zero_nodes).to_have_count(0)


def test_a_run_survives_a_reload_and_a_page_switch_and_is_private(page, browser, address):
    pick(page, "Moons")
    press(page, "Play")
    wait_past(page, 5)
    before = generation(page)
    page.reload()
    wait_past(page, before)
    expect(page.get_by_role("radio", name="Moons")).to_be_checked()
    before = generation(page)
    page.get_by_role("link", name="Reference").click()
    expect(page.get_by_text("Bent identity")).to_be_visible()
    page.get_by_role("link", name="Evolve").click()
    wait_past(page, before)
    wait_for_status(page, "playing")
    stranger = open_app(browser, address)
    assert generation(stranger) == 0
    assert stranger.request.post(f"{address}neuro/live/guess/pause").status == 404
    stranger.context.close()


def test_the_pool_changes_in_mid_run_and_a_bad_setting_is_refused(page):
    press(page, "Play")
    wait_past(page, 5)
    run = page.locator("[data-run]").get_attribute("data-run")
    page.get_by_role("button", name="Sine function", exact=True).click()
    chart(page, "size", "plot.layout?.annotations?.some((flag) => flag.text === 'added Sine')")
    page.get_by_text("Settings", exact=True).click()
    type_into(page, "Population", "1")
    expect(page.get_by_text("population must be a whole number from 2 to 2,000")).to_be_visible()
    expect(page.get_by_label("Population", exact=True)).to_have_value("100")
    assert page.locator("[data-run]").get_attribute("data-run") == run


def test_lines_moved_in_place_are_where_plotly_would_draw_them(page):
    pick(page, "Concrete")
    press(page, "Play")
    wait_past(page, 130)
    press(page, "Pause")
    wait_for_status(page, "paused")
    boxes = "(paths) => paths.map((path) => path.getBBox()).flatMap((box) => [box.x, box.y, box.width, box.height])"
    before = None
    while before != (now := page.locator(".scatterlayer path").evaluate_all(boxes)):  # The charts catch up one by one.
        before = now
        page.wait_for_timeout(1500)
    line = '.js-line:not([style*="stroke-width: 0px"])'  # The edge of an area is not drawn, and so not moved.
    for name, shape in (("score", f":is(.js-fill, {line})"), ("size", line), ("search", ".js-fill")):
        paths = page.locator(f'[data-panel="{name}"] .scatterlayer {shape}')
        moved = paths.evaluate_all(boxes)
        page.locator(f'[data-panel="{name}"] .plot').hover()
        assert moved == pytest.approx(paths.evaluate_all(boxes), abs=1.5), name


@pytest.mark.parametrize(
    "change",
    [
        "path.classList.remove('js-line')",
        "path.setAttribute('d', 'M0,0H9V9')",
    ],
    ids=["renamed", "placed elsewhere"],
)
def test_lines_are_redrawn_if_plotly_makes_them_in_another_way(page, change):
    chart(page, "size", "plot.data")
    page.evaluate(
        f"""() => {{
            const plot = document.querySelector('[data-panel=size] .plot');
            const react = Plotly.react;
            const change = () => plot.querySelectorAll('.js-line').forEach((path) => {change});
            Plotly.react = (...given) => (react(...given), change());
            change();
        }}"""
    )
    for number in range(1, 4):
        press(page, "Step")
        chart(page, "size", f"plot.data[0].x.at(-1) === {number}")


def test_a_table_in_the_data_folder_has_a_choice_of_targets(page):
    page.get_by_role("combobox", name="Your tables").click()
    with new_run(page):
        page.get_by_role("option", name="mine.csv").click()
    expect(page.locator(".input").nth(1)).to_have_attribute("data-tip", re.compile(re.escape(HOSTILE_NAME)))
    expect(page.get_by_role("radio", name="Memetic")).to_be_checked()
    page.get_by_role("combobox", name="Predict").click()
    with new_run(page):
        page.get_by_role("option", name="square").click()
    page.wait_for_url("**data=mine.csv&target=square&algorithm=**")


def test_the_memetic_algorithm_solves_the_spirals_and_its_front_can_be_clicked(page):
    pick(page, "Spirals")
    pick(page, "Memetic")
    run_to_the_end(page)
    expect(text(page, "search-title")).to_have_text("Front")
    expect(text(page, "headline")).to_have_text(re.compile(r"test error [0-4]\.\d%"))
    recommended, traces = text(page, "size").inner_text(), page.locator('[data-panel="search"] .scatterlayer .trace')
    page.wait_for_timeout(1000)
    traces.first.locator(".point").first.click(force=True)
    expect(text(page, "size")).to_have_text("0 hidden nodes, 1 connection")
    expect(page.locator(".node")).to_have_count(1)
    traces.nth(2).locator(".point").click(force=True)
    expect(text(page, "size")).to_have_text(recommended)
