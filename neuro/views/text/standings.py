"""An experiment's results as tables and plain sentences."""

from html import escape
from typing import Any

import pandas as pd

from neuro.experiments.presets import PRESETS
from neuro.experiments.significance import LEAST_PAIRS
from neuro.experiments.statistics import Finding, Quartiles, Results, Standing, Verdict
from neuro.words import counted, listed

MEASURE_NAMES = {
    "train_error": "training error",
    "test_error": "test error",
    "fitness": "fitness",
    "hidden_nodes": "hidden nodes",
    "connections": "connections",
}
_REPORTED = (*MEASURE_NAMES, "all_nodes", "all_connections", "commonest_class_error")
_SENTENCES: dict[Finding, str] = {
    "better": "{} beats {} by more than noise.",
    "equal": "{} is practically equal to {}.",
    "noise": "Noise could explain how {} differs from {}.",
    "worse": "{} loses to {} by more than noise.",
    "unknown": f"It takes {LEAST_PAIRS} shared replicates, or ordered folds, to compare {{}} with {{}}.",
}


def published(results: Results) -> dict[str, Quartiles]:
    """The paper's test errors by contestant, if the experiment repeats one."""
    preset = PRESETS.get(results.plan.preset)
    return dict(preset.published) if preset else {}


def results_json(results: Results) -> dict[str, Any]:
    """What `compare --json` prints."""

    def entry(standing: Standing) -> dict[str, Any]:
        contestant = standing.contestant
        spreads = {name: standing.quartiles(name) for name in _REPORTED}
        paper = published(results).get(contestant.label)
        return {
            "label": contestant.label,
            "algorithm": contestant.algorithm,
            "settings": contestant.settings,
            "replicates": len(standing.outcomes),
            **{
                name: spread._asdict() if spread else dict.fromkeys(Quartiles._fields)
                for name, spread in spreads.items()
            },
            "activations": dict(standing.activations),
            "failures": [{"replicate": number + 1, "message": why} for number, why in standing.failures.items()],
        } | ({"published": paper._asdict()} if paper else {})

    return {
        "results": [entry(standing) for standing in results.networks],
        "baselines": [entry(standing) for standing in results.standings if standing.contestant.is_baseline],
        "leader": results.leader.contestant.label if results.leader else None,
        "p_values": {verdict.other.contestant.label: verdict.p_value for verdict in results.verdicts()},
        "verdicts": verdict_sentences(results),
    }


def summary_table(results: Results) -> pd.DataFrame:
    """Each cell is a median, with its quartiles in brackets."""

    def cell(spread: Quartiles | None, measure: str) -> str:
        if not spread:
            return ""
        is_error = measure.endswith("error")
        low, middle, high = (results.plan.metric.text(value) if is_error else f"{value:.6g}" for value in spread)
        return f"{middle} ({low} to {high})"

    papers, rows = published(results), []
    for standing in results.standings:
        row = {"Contestant": standing.contestant.label, "Runs": str(len(standing.outcomes))}
        for measure in dict.fromkeys((results.measure, "train_error", "hidden_nodes", "connections")):
            row[MEASURE_NAMES[measure].capitalize()] = cell(standing.quartiles(measure), measure)
            if papers and measure == "test_error":
                row["In the paper"] = cell(papers.get(standing.contestant.label), measure)
        if papers:
            sizes = [standing.quartiles(measure) for measure in ("all_nodes", "all_connections")]
            row["All nodes, enabled genes"] = ", ".join(f"{size.median:g}" for size in sizes if size)
        rows.append(row)
    return pd.DataFrame(rows)


def summary_html(results: Results) -> str:
    """The summary table, with the quartiles in small type under each median."""
    table = summary_table(results)

    def row(label: str, *cells: str) -> str:
        parts = (escape(cell).removesuffix(")").partition(" (") for cell in cells)
        figures = "".join(f"<td>{median}<small>{quartiles}</small></td>" for median, _, quartiles in parts)
        return f'<tr><th scope="row">{escape(label)}</th>{figures}</tr>'

    heading, rows = "".join(f"<th>{name}</th>" for name in table), "".join(row(*cells) for cells in table.to_numpy())
    return f'<table class="standings"><thead><tr>{heading}</tr></thead>{rows}</table>'


def replicate_table(results: Results) -> pd.DataFrame:
    """A row for each replicate of each contestant."""
    plan = results.plan
    rows = [
        {"contestant": standing.contestant.label, "repeat": number // plan.folds + 1, "fold": number % plan.folds + 1}
        | {"seed": plan.replicate_seed(number), "failure": standing.failures.get(number, "")}
        | (standing.outcomes[number].measures if number in standing.outcomes else {})
        for standing in results.standings
        for number in sorted({*standing.outcomes, *standing.failures})
    ]
    table = pd.DataFrame(rows)
    return table[[*(name for name in table if name != "failure"), "failure"]] if rows else table


def verdict_sentences(results: Results) -> list[str]:
    """Who leads, how the others compare or why that cannot be said, and what a constant answer scores."""
    if not results.leader:
        return []
    leader = results.leader.contestant.label
    sentences = []
    if len(results.networks) > 1:
        best = f"{leader} has the best median {MEASURE_NAMES[results.measure]} of the networks"
        tied = [standing.contestant.label for standing in results.tied_with_leader]
        sentences.append(f"{best}, tied with {listed(tied)}." if tied else f"{best}.")
    if not results.why_no_verdict:
        sentences += _finding_sentences(leader, results.verdicts())
    elif len(results.standings) > 1:
        sentences.append(f"No verdict. {results.why_no_verdict}")
    if commonest := results.leader.quartiles("commonest_class_error"):
        error = results.plan.metric.text(commonest.median)
        sentences.append(f"Always answering the commonest class has a median error of {error}.")
    return sentences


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
    """For each contestant with failed replicates, how many failed, and why the first did."""
    sentences = []
    for standing in results.standings:
        if reasons := list(standing.failures.values()):
            sentences.append(f"{standing.contestant.label}: {counted(len(reasons), 'replicate')} failed. {reasons[0]}")
    return sentences
