import pytest
from playwright.sync_api import expect

from benchmarks.harness import choose, go_to, open_tab, press, tick_run, type_into, upload
from neuro.network.single_row import ActiveNetwork
from neuro.storage.run_file import portable_file
from tests.browser.test_inspect import downloaded
from tests.browser.test_runs import listed
from tests.builders import finished_run
from tests.runs.test_other_tasks import run_of


@pytest.fixture(scope="module")
def run():
    run = run_of("ha-neat", 40)
    run.finish()
    return run


def test_a_run_on_a_fitness_function_is_inspected_without_its_task(page, run):
    go_to(page, "Runs")
    upload(page, "xor.neuro", portable_file(run.checkpoint(), run.task))
    expect(listed(page)).to_contain_text("Fitness")
    expect(listed(page)).not_to_contain_text("without its rows")
    tick_run(page, 1)
    press(page, "Inspect")
    heading = page.locator(".st-key-inspected")
    expect(heading).to_contain_text(f"fitness {run.task.metric.text(run.champion.train_score)}")
    expect(page.get_by_role("tab")).to_have_text(["Network", "Flow", "Formula", "Genome", "History", "Prune", "Export"])
    open_tab(page, "Flow")
    type_into(page, "x0", "1")
    [output] = ActiveNetwork(run.champion.network).activate([1, 0])
    expect(page.locator(".st-key-outcome")).to_contain_text(f"y0: {output:.6f}"[:9])
    for tab, text in (("Formula", "In your own units"), ("Genome", "Node genes"), ("History", "Training score")):
        open_tab(page, tab)
        expect(page.get_by_text(text)).to_be_attached()
    open_tab(page, "Prune")
    expect(page.get_by_text("After:")).to_be_visible()
    expect(page.get_by_role("radio", name="Lossy")).to_have_count(0)
    open_tab(page, "Export")
    assert len(downloaded(page, "History").read_text().splitlines()) == 1 + len(run.champions.items)
    open_tab(page, "Network")
    choose(page, "Node", "y0")
    type_into(page, "Bias", "3")
    expect(heading).to_contain_text("An edited network has no score, because this page does not run the task.")


def test_runs_are_overlaid_only_with_those_of_the_same_metric(page, run):
    table_run = finished_run("iris", generations=5)
    go_to(page, "Runs")
    upload(page, "xor.neuro", portable_file(run.checkpoint(), run.task))
    expect(listed(page)).to_have_count(1)
    upload(page, "iris.neuro", portable_file(table_run.checkpoint(), table_run.task, with_data=False))
    expect(listed(page)).to_have_count(2)
    tick_run(page, 0)
    for metric in ("fitness", "wrong labels"):
        expect(page.get_by_role("img", name=f"{metric} of the ticked runs").locator(".legendtext")).to_have_count(1)
