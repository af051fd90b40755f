"""The papers' experiments, with the figures that they published."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from neuro.data.choice import DataChoice
from neuro.data.table import Table
from neuro.experiments.plan import BASELINES, Contestant, Plan, make_plan
from neuro.experiments.statistics import Quartiles
from neuro.network.activations import ACTIVATIONS, CODES, HA_NEAT_POOL, VAFNN_POOL

TARGETS = {"engine": ("torque", "nox_emissions"), "cholesterol": ("ldl", "vldl", "hdl")}
"""The tables that cannot be shipped."""


class Size(NamedTuple):
    """How much of an experiment is run."""

    folds: int
    repeats: int
    generations: int | None


@dataclass(frozen=True)
class Preset:
    """One of the papers' experiments."""

    title: str
    sentence: str
    table: str
    contestants: tuple[Contestant, ...]
    quick: Size
    full: Size
    claim: str
    published: Mapping[str, Quartiles] = field(default_factory=dict)
    """Test errors, by contestant."""

    @property
    def has_baselines(self) -> bool:
        """Whether the linear model and the boosted trees take part. A truth table has no test rows for them."""
        return not DataChoice(self.table).is_truth_table

    def n_runs(self, size: Size) -> int:
        """Return how many runs it takes at this size. The baselines' count too, as they do in its progress."""
        n_baselines = len(BASELINES) if self.has_baselines else 0
        return size.folds * size.repeats * (len(self.contestants) + n_baselines)

    def find_table(self, tables: Iterable[DataChoice]) -> DataChoice | None:
        """Return the paper's table, if it is built in or among these, without the user's choices about it."""
        if self.table not in TARGETS:
            return DataChoice(self.table, as_is=True)
        found = next((data for data in tables if Path(data.label).stem.lower() == self.table), None)
        if found is None:
            return None
        return DataChoice(
            found.source,
            TARGETS[self.table],
            read_options=found.read_options,
            as_is=True,
            upload=found.upload,
            stored=found.stored,
        )

    @property
    def how_to_supply(self) -> str:
        """The sentences that say how to get a table that is not built in."""
        *others, last = TARGETS[self.table]
        return (
            f"The {self.table} table has no open licence, so it is not built in. It is among MATLAB's sample "
            f"data. Save it as {self.table}.csv, with its targets named {', '.join(others)} and {last}. Then upload it "
            "on the Data page, or put it in the folder that --data-dir names."
        )


def _table_2(
    table: str, accuracy: str, sizes: tuple[int, int, int, int], *published: tuple[float, float, float]
) -> Preset:
    homogeneous = [Contestant.of("neat", {"activation": name}, ACTIVATIONS[CODES[name]].label) for name in HA_NEAT_POOL]
    contestants = (Contestant.of("ha-neat"), *homogeneous)
    return Preset(
        f"HA-NEAT, Table 2: {table}",
        "HA-NEAT against four homogeneous variants. The charts follow Figures 7 and 9 to 11.",
        table,
        contestants,
        quick=Size(5, 1, 600),
        full=Size(5, 10, 3000),
        claim=f"The paper finds {accuracy}. Its mixed networks are smaller than its homogeneous ones: "
        "{} nodes and {} connections in all, against {} and {}.".format(*sizes),
        published={entry.label: Quartiles(*figures) for entry, figures in zip(contestants, published, strict=True)},
    )


def _xor(figure: int, hidden: int, claim: str) -> Preset:
    fixed = [
        Contestant.of("vafnn", {"hidden": hidden, "activation": name}, ACTIVATIONS[CODES[name]].label)
        for name in VAFNN_POOL
    ]
    return Preset(
        f"VAFNN, Figure {figure}: 2-{hidden}-1 XOR",
        "Variable functions against each of the 22 fixed ones.",
        "xor",
        (Contestant.of("vafnn", {"hidden": hidden}, "Variable"), *fixed),
        quick=Size(1, 3, 200_000),
        full=Size(1, 10, None),
        claim=claim,
    )


# fmt: off
PRESETS = {
    "table2-cancer": _table_2(
        "cancer", "sigmoids the most accurate, and HA-NEAT not far off", (20, 116, 29, 197),
        (0.0292, 0.0366, 0.0438), (0.0292, 0.0365, 0.0441),
        (0.0292, 0.0403, 0.0511), (0.0219, 0.0294, 0.0511), (0.0292, 0.0438, 0.0511),
    ),
    "table2-engine": _table_2(
        "engine", "HA-NEAT as accurate as the best variants, ReLU and Gaussian", (10, 35, 16, 170),
        (0.0041, 0.0048, 0.0055), (0.0083, 0.0091, 0.0103),
        (0.0043, 0.0047, 0.0054), (0.0047, 0.0053, 0.0061), (0.0042, 0.0048, 0.0058),
    ),
    "table2-cholesterol": _table_2(
        "cholesterol", "similar errors for HA-NEAT, though sigmoids are the most accurate", (32, 124, 51, 225),
        (0.0173, 0.0197, 0.0248), (0.0181, 0.0199, 0.0237),
        (0.0167, 0.0198, 0.0251), (0.0138, 0.0163, 0.0197), (0.0149, 0.0170, 0.0214),
    ),
    "figure8": Preset(
        "HA-NEAT, Figure 8: mutation rates",
        "How often a node should change its function, with a population of 50 on the engine table.",
        "engine",
        tuple(
            Contestant.of("ha-neat", {"population": 50, "mutate_activation": rate / 100}, f"{rate}%")
            for rate in range(0, 101, 20)
        ),
        quick=Size(5, 1, 1000),
        full=Size(5, 10, 3000),
        claim="The paper finds 0% quickest at first, and every other rate ahead of it after 500 to 750 generations.",
    ),
    "vafnn-figure4": _xor(
        4, hidden=3,
        claim="The paper finds that variable functions beat all 22 fixed ones, and at best reach a fitness of 1.",
    ),
    "vafnn-figure5": _xor(
        5, hidden=2,
        claim="The paper finds that a few functions reach a higher fitness than on 2-3-1, despite the smaller network.",
    ),
}
# fmt: on


def preset_plan(name: str, data: DataChoice, *, quick: bool, seed: int = 0) -> tuple[Plan, Table | None]:
    """Return the plan of a paper's experiment, which takes the table as it is, as the paper did."""
    preset = PRESETS[name]
    folds, repeats, generations = preset.quick if quick else preset.full
    return make_plan(
        replace(data, as_is=True),
        preset.contestants,
        folds=folds,
        repeats=repeats,
        generations=generations,
        seed=seed,
        baselines=preset.has_baselines,
        title=f"{preset.title} (quick)" if quick else preset.title,
        preset=name,
    )
