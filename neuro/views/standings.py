"""An experiment's results as tables and plain sentences."""

from html import escape
from typing import Any

import pandas as pd

from neuro.data.reading.grid import listed
from neuro.experiments.presets import PRESETS
from neuro.experiments.statistics import LEAST_PAIRS, SIGNIFICANCE, Quartiles, Results, Standing, Verdict
from neuro.views.words import counted, error_text

MEASURE_NAMES = {
    "train_error": "training error",
    "test_error": "test error",
    "fitness": "fitness",
    "hidden_nodes": "hidden nodes",
    "connections": "connections",
}
_REPORTED = (*MEASURE_NAMES, "all_nodes", "all_connections")


def published(results: Results) -> dict[str, Quartiles]:
    preset = PRESETS.get(results.plan.preset)
    return dict(preset.published) if preset else {}


def results_json(results: Results) -> dict[str, Any]:
    def entry(standing: Standing) -> dict[str, Any]:
        contestant, spreads = standing.contestant, {name: standing.quartiles(name) for name in _REPORTED}
        paper = published(results).get(contestant.label)
        return {
            "label": contestant.label,
            "algorithm": contestant.algorithm,
            "settings": contestant.settings,
            "replicates": len(standing.outcomes),
            **{name: own._asdict() if own else dict.fromkeys(Quartiles._fields) for name, own in spreads.items()},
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
        low, middle, high = (
            error_text(value, results.plan.classifies) if is_error else f"{value:.6g}" for value in spread
        )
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
    if not results.leader:
        return []
    leader, groups = results.leader.contestant.label, {sentence: list[str]() for sentence in _SENTENCES}
    for verdict in results.verdicts():
        chance = (
            ""
            if verdict.p_value is None
            else " (p < 0.001)"
            if verdict.p_value < 0.001
            else f" (p = {verdict.p_value:.2g})"
        )
        groups[_SENTENCES[_grade(verdict)]].append(verdict.other.contestant.label + chance)
    tied = [own.contestant.label for own in results.tied_with_leader]
    best = f"{leader} has the best median {MEASURE_NAMES[results.measure]} of the networks"
    return [f"{best}, tied with {listed(tied)}." if tied else f"{best}."] * (len(results.networks) > 1) + [
        sentence.format(leader, listed(labels)) for sentence, labels in groups.items() if labels
    ]


_SENTENCES = (
    "{} beats {} by more than noise.",
    "Noise could explain how {} differs from {}.",
    "{} loses to {} by more than noise.",
    f"It takes {LEAST_PAIRS} shared replicates to compare {{}} with {{}}.",
)


def _grade(verdict: Verdict) -> int:
    return (
        3 if verdict.p_value is None else 1 if verdict.p_value >= SIGNIFICANCE else 0 if verdict.leader_is_better else 2
    )


def failure_sentences(results: Results) -> list[str]:
    failed = [(own.contestant.label, list(own.failures.values())) for own in results.standings if own.failures]
    return [f"{label}: {counted(len(reasons), 'replicate')} failed. {reasons[0]}" for label, reasons in failed]
