"""The lesson that takes one generation apart: its mutations, its crossover and its species."""

import streamlit as st

from neuro.algorithms.protocol import Individual
from neuro.ui.still_view import still_view
from neuro.views.diagram.drawing import diagram
from neuro.views.generation_lesson import GENERATIONS, MUTATIONS, Generation, lined_up, one_generation
from neuro.views.text.gene_rows import gene_table

_DIAGRAMS_WIDTH, _DIAGRAM_HEIGHT = 1000, 210


def generation_steps(seed: int, child_index: int) -> None:
    """Show the choice of a step, and what that step did in this seed's generation."""
    generation = one_generation(seed)
    step = st.segmented_control(
        "Step", [*MUTATIONS, "Crossover", "Species"], default="New node", required=True, label_visibility="collapsed"
    )
    if step == "Crossover":
        _crossover(generation, child_index)
    elif step == "Species":
        _species(generation)
    else:
        _mutation(generation, str(step), child_index)


def _mutation(generation: Generation, name: str, child_index: int) -> None:
    children = generation.mutants[name]
    if not children:
        st.info("This parent has no room for that mutation. Try another seed.")
        return
    _side_by_side(generation, Parent=generation.parent, Child=children[child_index % len(children)])
    st.caption(
        f"A real genome from generation {GENERATIONS}. "
        f"{generation.n_worse(name)} of {len(children)} such children are worse than it."
    )


def _crossover(generation: Generation, child_index: int) -> None:
    child = generation.crossed[child_index % len(generation.crossed)]
    _side_by_side(generation, Fitter=generation.parent, Weaker=generation.weaker, Child=child)
    st.caption("The child has exactly the fitter parent's genes. Where both have a gene, it may come from either.")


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
            "Members": str(species.members),
            f"Best {metric.name}": metric.text(species.best_score),
            "Children": str(species.offspring),
        }
        for species in sorted(generation.species, key=lambda species: metric.loss(species.best_score))
    ]
    st.table(rows, width=480, height=330)


def _side_by_side(generation: Generation, **individuals: Individual) -> None:
    task = generation.run.task
    size = (_DIAGRAMS_WIDTH / len(individuals), _DIAGRAM_HEIGHT)
    for column, (name, individual) in zip(st.columns(len(individuals)), individuals.items(), strict=True):
        with column:
            st.caption(f"**{name}**, {task.metric.name} {task.metric.text(generation.score(individual))}")
            still_view(f"genome-{name}", diagram(individual.network, task.encoder, size))
    st.html(gene_table(dict(zip(individuals, lined_up(*individuals.values()), strict=True))))
