"""An experiment's results as tables and plain sentences."""

from html import escape
from typing import Any

import pandas as pd

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.experiments.plan import Plan
from neuro.experiments.presets import PRESETS
from neuro.experiments.significance import LEAST_PAIRS
from neuro.experiments.statistics import Finding, Quartiles, Results, Standing, Verdict
from neuro.tasks.metric import Metric
from neuro.words import counted, listed

_UNEQUAL_BUDGETS = 1.25
"""From this ratio on, the reader is told that one contestant scored more networks than another."""
_SENTENCES: dict[Finding, str] = {
    "better": "{} beats {} by more than noise.",
    "equal": "{} is practically equal to {}.",
    "noise": "Noise could explain how {} differs from {}.",
    "worse": "{} loses to {} by more than noise.",
    "unknown": f"It takes {LEAST_PAIRS} shared replicates, or ordered folds, to compare {{}} with {{}}.",
}


def measure_name(measure: str, metric: Metric) -> str:
    """Return what a measure is called in sentences and on axes."""
    scores = {metric.train_key: f"training {metric.name}", metric.test_key: f"test {metric.name}"}
    return scores.get(measure, measure.replace("_", " "))


def is_score(measure: str, metric: Metric) -> bool:
    """Return whether a measure is the training score or the test score."""
    return measure in (metric.train_key, metric.test_key)


def published(results: Results) -> dict[str, Quartiles]:
    """Return the paper's test scores by contestant, if the experiment repeats one."""
    preset = PRESETS.get(results.plan.preset)
    return dict(preset.published) if preset else {}


def results_json(results: Results) -> dict[str, Any]:
    """Return what `compare --json` prints."""
    return {
        "results": [_standing_json(results, standing) for standing in results.networks],
        "baselines": [
            _standing_json(results, standing) for standing in results.standings if standing.contestant.is_baseline
        ],
        "leader": results.leader.contestant.label if results.leader else None,
        "p_values": {verdict.other.contestant.label: verdict.p_value for verdict in results.verdicts()},
        "verdicts": verdict_sentences(results),
    }


def _standing_json(results: Results, standing: Standing) -> dict[str, Any]:
    contestant = standing.contestant
    entry: dict[str, Any] = {
        "label": contestant.label,
        "algorithm": contestant.algorithm,
        "settings": contestant.settings,
        "replicates": len(standing.outcomes),
    }
    for measure in _reported_measures(results.plan):
        quartiles = standing.quartiles(measure)
        entry[measure] = quartiles._asdict() if quartiles else dict.fromkeys(Quartiles._fields)
    if _counts_solving(results.plan) and not contestant.is_baseline:
        entry["solved"] = standing.n_solved
    entry["activations"] = dict(standing.activations)
    entry["failures"] = [{"replicate": number + 1, "message": why} for number, why in standing.failures.items()]
    if paper := published(results).get(contestant.label):
        entry["published"] = paper._asdict()
    return entry


def _reported_measures(plan: Plan) -> list[str]:
    """Every algorithm's measure is listed, so that the keys do not depend on who took part."""
    scores = [plan.metric.train_key, plan.metric.test_key]
    sizes = ["hidden_nodes", "connections", "all_nodes", "all_connections"]
    if plan.counts_evaluations:
        return [*scores, *sizes, "evaluations", "evaluations_to_solve"]
    gauges = [info.own_measure for info in ALGORITHMS.values() if info.own_measure]
    return [*scores, *gauges, *sizes, "commonest_class_error"]


def _counts_solving(plan: Plan) -> bool:
    return plan.counts_evaluations and plan.metric.goal is not None


def summary_table(results: Results) -> pd.DataFrame:
    """Return a row for each contestant. Each cell is a median, with its quartiles in brackets."""
    metric = results.plan.metric
    papers = published(results)
    rows = []
    for standing in results.standings:
        row = {"Contestant": standing.contestant.label, "Runs": str(len(standing.outcomes))}
        for measure in dict.fromkeys((results.measure, metric.train_key, "hidden_nodes", "connections")):
            heading = measure_name(measure, metric).capitalize()
            row[heading] = _quartiles_text(standing.quartiles(measure), measure, metric)
            if papers and measure == metric.test_key:
                row["In the paper"] = _quartiles_text(papers.get(standing.contestant.label), measure, metric)
        if _counts_solving(results.plan):
            row |= _solving_cells(standing, metric)
        if papers:
            sizes = [standing.quartiles(measure) for measure in ("all_nodes", "all_connections")]
            row["All nodes, enabled genes"] = ", ".join(f"{size.median:g}" for size in sizes if size)
        rows.append(row)
    return pd.DataFrame(rows)


def _solving_cells(standing: Standing, metric: Metric) -> dict[str, str]:
    budget = standing.quartiles("evaluations")
    return {
        "Solved": f"{standing.n_solved} of {len(standing.outcomes)}" if budget else "",
        "Evaluations to solve": _quartiles_text(standing.quartiles("evaluations_to_solve"), "evaluations", metric),
        "Evaluations in all": f"{budget.median:,.0f}" if budget else "",
    }


def _quartiles_text(quartiles: Quartiles | None, measure: str, metric: Metric) -> str:
    if not quartiles:
        return ""
    style = ",.0f" if measure == "evaluations" else ".6g"
    low, middle, high = (metric.text(value) if is_score(measure, metric) else f"{value:{style}}" for value in quartiles)
    return f"{middle} ({low} to {high})"


def summary_html(results: Results) -> str:
    """Return the summary table as HTML, with the quartiles in small type under each median."""
    table = summary_table(results)
    heading = "".join(f"<th>{name}</th>" for name in table)
    rows = "".join(_row_html(*cells) for cells in table.to_numpy())
    return f'<table class="standings"><thead><tr>{heading}</tr></thead>{rows}</table>'


def _row_html(label: str, *cells: str) -> str:
    parts = (escape(cell).removesuffix(")").partition(" (") for cell in cells)
    figures = "".join(f"<td>{median}<small>{quartiles}</small></td>" for median, _, quartiles in parts)
    return f'<tr><th scope="row">{escape(label)}</th>{figures}</tr>'


def replicate_table(results: Results) -> pd.DataFrame:
    """Return a row for each replicate of each contestant."""
    plan = results.plan
    rows = []
    for standing in results.standings:
        for number in sorted({*standing.outcomes, *standing.failures}):
            repeat, fold = divmod(number, plan.folds)
            row = {
                "contestant": standing.contestant.label,
                "repeat": repeat + 1,
                "fold": fold + 1,
                "seed": plan.replicate_seed(number),
                "failure": standing.failures.get(number, ""),
            }
            if plan.shared_task:
                del row["fold"]
            if number in standing.outcomes:
                row |= standing.outcomes[number].measures
            rows.append(row)
    table = pd.DataFrame(rows)
    if rows:
        table["failure"] = table.pop("failure")  # It goes last, because it can be long.
    return table


def verdict_sentences(results: Results) -> list[str]:
    """Return who leads, how the others compare or why that cannot be said, and what a constant answer scores."""
    if not results.leader:
        return []
    leader = results.leader.contestant.label
    sentences = []
    if len(results.networks) > 1:
        best = f"{leader} has the best median {measure_name(results.measure, results.plan.metric)} of the networks"
        tied = [standing.contestant.label for standing in results.tied_with_leader]
        sentences.append(f"{best}, tied with {listed(tied)}." if tied else f"{best}.")
    if not results.why_no_verdict:
        telling = [
            verdict
            for verdict in results.verdicts()
            if verdict.other not in results.tied_with_leader or verdict.finding in ("better", "worse")
        ]
        sentences += _finding_sentences(leader, telling) + _too_few_seeds(results, results.leader, telling)
    elif len(results.standings) > 1:
        sentences.append(f"No verdict. {results.why_no_verdict}")
    if commonest := results.leader.quartiles("commonest_class_error"):
        error = results.plan.metric.text(commonest.median)
        sentences.append(f"Always answering the commonest class has a median error of {error}.")
    if _counts_solving(results.plan):
        sentences += _solving_sentences(results)
    return sentences


def _too_few_seeds(results: Results, leader: Standing, verdicts: list[Verdict]) -> list[str]:
    """A test of ranks is blind to the size of a gap, so with few seeds it calls even a wide one noise."""
    if not results.plan.shared_task:
        return []
    worst = max(results.losses(leader).values())
    undecided = [verdict.other for verdict in verdicts if verdict.finding == "noise"]
    behind = [other.contestant.label for other in undecided if worst < min(results.losses(other).values())]
    if not behind:
        return []
    name = leader.contestant.label
    return [f"Every run of {name} is ahead of {listed(behind)}, but it takes more repeats to rule out luck."]


def _solving_sentences(results: Results) -> list[str]:
    metric = results.plan.metric
    score = f"{measure_name(results.measure, metric)} ({metric.title.lower()})"
    goal = f"A run counts as solved once its {score} reaches {metric.goal:,g}."
    budgets = [budget.median for standing in results.networks if (budget := standing.quartiles("evaluations"))]
    if max(budgets) < _UNEQUAL_BUDGETS * min(budgets):
        return [goal]
    return [goal, f"The budgets are unequal: from {min(budgets):,.0f} to {max(budgets):,.0f} evaluations."]


def _finding_sentences(leader: str, verdicts: list[Verdict]) -> list[str]:
    sentences = []
    for finding, sentence in _SENTENCES.items():
        if others := [_label_with_p_value(verdict) for verdict in verdicts if verdict.finding == finding]:
            sentences.append(sentence.format(leader, listed(others)))
    return sentences


def _label_with_p_value(verdict: Verdict) -> str:
    label = verdict.other.contestant.label
    if verdict.p_value is None or verdict.finding == "equal":
        return label
    return f"{label} (p < 0.001)" if verdict.p_value < 0.001 else f"{label} (p = {verdict.p_value:.2g})"


def failure_sentences(results: Results) -> list[str]:
    """Return for each contestant with failed replicates how many failed, and why the first did."""
    sentences = []
    for standing in results.standings:
        if reasons := list(standing.failures.values()):
            sentences.append(f"{standing.contestant.label}: {counted(len(reasons), 'replicate')} failed. {reasons[0]}")
    return sentences
