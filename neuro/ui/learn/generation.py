"""The lesson that takes one generation apart: its mutations, its crossover and its species."""

import streamlit as st

from neuro.algorithms.protocol import Individual
from neuro.ui.still_view import still_view
from neuro.ui.widgets import species_dot
from neuro.views.diagram.drawing import diagram
from neuro.views.diagram.marks import Marks
from neuro.views.generation_lesson import GENERATIONS, Generation, hidden_names, most_changed_edge, one_generation
from neuro.views.text.gene_rows import GeneKind, gene_kinds, gene_table
from neuro.views.text.naming import slot_labels

_DIAGRAMS_WIDTH = 1000
_DIAGRAM_HEIGHT = 185


def generation_step(seed: int, step: str, child_index: int) -> None:
    """Show what one step did in this seed's generation."""
    generation = one_generation(seed)
    if step == "Crossover":
        _crossover(generation, child_index)
    elif step == "Species":
        _species(generation)
    else:
        _mutation(generation, step, child_index)


def _mutation(generation: Generation, name: str, child_index: int) -> None:
    children = generation.mutants[name]
    if not children:
        st.info("This parent has no room for that mutation. Try another seed.")
        return
    _side_by_side(generation, {"Parent": generation.parent, "Child": children[child_index % len(children)]})
    st.caption(
        f"The parent is a real genome from generation {GENERATIONS}. "
        "An orange gene is new or changed, and a struck one is disabled. "
        "The shaded connection changed most. "
        f"{generation.n_worse(name)} of {len(children)} such children are worse than it."
    )


def _crossover(generation: Generation, child_index: int) -> None:
    if not generation.crossed:
        st.info("These parents' matching genes are all equal, so a child is a copy of the fitter. Try another seed.")
        return
    child = generation.crossed[child_index % len(generation.crossed)]
    kinds = gene_kinds(generation.parent.genes, generation.weaker.genes)
    _side_by_side(generation, {"Fitter": generation.parent, "Weaker": generation.weaker, "Child": child}, kinds)
    st.caption(
        "Both parents have the **matching** genes, and the child takes each from either. Its orange ones are the "
        "weaker parent's. Any other gene is **excess** if it is newer than all of the other parent's, and "
        "**disjoint** if not. The child gets only the fitter parent's, and so has that parent's nodes. "
        "Its shaded connection differs most from that parent's."
    )


def _species(generation: Generation) -> None:
    metric = generation.run.task.metric
    st.markdown(
        f"{generation.n_worse('New function')} of {len(generation.mutants['New function'])} children with a new "
        "function are worse than their parent, because their weights suit the old one. If they had to compete with "
        "everyone, they would die before their weights were tuned. So networks compete within their **species**, and "
        f"species that are behind still get children. These are the species after generation {GENERATIONS}:"
    )
    rows = [
        {
            "Species": f"{species_dot(species.id)} {species.id}",
            "Members": str(species.members),
            f"Best {metric.name}": metric.text(species.best_score),
            "Children": str(species.offspring),
        }
        for species in sorted(generation.species, key=lambda species: metric.loss(species.best_score))
    ]
    st.table(rows, width="content", height=300)


def _side_by_side(
    generation: Generation, individuals: dict[str, Individual], kinds: dict[int, GeneKind] | None = None
) -> None:
    task = generation.run.task
    size = (_DIAGRAMS_WIDTH / len(individuals), _DIAGRAM_HEIGHT)
    hidden = hidden_names(*individuals.values())
    for column, (name, individual) in zip(st.columns(len(individuals)), individuals.items(), strict=True):
        marks = Marks(names=hidden)
        if name == "Child" and (ends := most_changed_edge(generation.parent, individual)):
            marks = Marks(names=hidden, picked=f"{ends[0]}-{ends[1]}")
        with column:
            st.caption(f"**{name}**, {task.metric.name} {task.metric.text(generation.score(individual))}")
            still_view(f"genome-{name}", diagram(individual.network, task.encoder, size, marks=marks))
    names = slot_labels(generation.parent.network, task.encoder) | hidden
    st.html(gene_table({name: individual.genes for name, individual in individuals.items()}, names, kinds))
