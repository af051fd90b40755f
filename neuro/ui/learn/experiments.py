"""Each lesson's experiment on the page."""

import streamlit as st

from neuro.algorithms.protocol import Individual
from neuro.experiments.lessons import Lesson
from neuro.network.activations import ACTIVATIONS
from neuro.runs.warm_up import OPERATORS, compile_in_other_processes, is_compiled
from neuro.server.session import Session
from neuro.ui.live_view import race_view
from neuro.ui.still_view import still_view
from neuro.views.diagram.drawing import diagram
from neuro.views.pictures.functions import function_gallery
from neuro.views.text.gene_rows import gene_table

_DIAGRAM_SIZE = (500, 210)


def experiment(session: Session, lesson: Lesson) -> None:
    if lesson.entrants:
        _race(session, lesson)
        return
    session.race.clear()
    (_functions if lesson.name == "functions" else _generation)()


def _seed() -> int:
    return st.number_input("Seed", 0, 9999, key="lesson-seed", width=130)


def _race(session: Session, lesson: Lesson) -> None:
    assert lesson.entrants
    with st.sidebar:
        values = {
            own.name: st.segmented_control(
                own.label, own.options, default=own.options[0], required=True, key=f"{lesson.name}-{own.name}"
            )
            for own in lesson.controls
        }
        session.race.line_up(lesson.entrants(_seed(), **values))
    race_view(session)


def _functions() -> None:
    with st.sidebar:
        weight, bias = st.slider("Weight", -4.0, 4.0, 1.0, 0.1), st.slider("Bias", -4.0, 4.0, 0.0, 0.1)
    still_view("functions", function_gallery(ACTIVATIONS, weight, bias))


def _generation() -> None:
    if not is_compiled(OPERATORS):
        with st.spinner("Compiling the operators. This happens once."):
            compile_in_other_processes([OPERATORS])
    from neuro.views.generation_lesson import GENERATIONS, MUTATIONS, lined_up, one_generation

    with st.sidebar:
        number = st.number_input("Child", 1, 999, width=130) - 1
        found = one_generation(_seed())
    step = st.segmented_control(
        "Step", [*MUTATIONS, "Crossover", "Species"], default="New node", required=True, label_visibility="collapsed"
    )

    def show(**individuals: Individual) -> None:
        for column, (name, individual) in zip(st.columns(len(individuals)), individuals.items(), strict=True):
            with column:
                st.caption(f"**{name}**, error {found.run.task.metric.text(found.error(individual))}")
                size = (_DIAGRAM_SIZE[0] * 2 / len(individuals), _DIAGRAM_SIZE[1])
                still_view(f"genome-{name}", diagram(individual.network, found.run.problem.encoder, size))
        st.html(gene_table(dict(zip(individuals, lined_up(*individuals.values()), strict=True))))

    if step == "Crossover":
        show(Fitter=found.parent, Weaker=found.weaker, Child=found.crossed[number % len(found.crossed)])
        st.caption("The child has exactly the fitter parent's genes. Where both have a gene, it may come from either.")
    elif step == "Species":
        st.markdown(
            f"{found.n_worse('New function')} of {len(found.mutants['New function'])} children with a new function are "
            "worse than their parent, because their weights suit the old one. If they had to compete with everyone, "
            "they would die before their weights were tuned. So networks compete within their **species**, and species "
            f"that are behind still get children. These are the species after generation {GENERATIONS}:"
        )
        rows = [
            (own.members, found.run.task.metric.text(own.best_error), own.offspring)
            for own in sorted(found.species, key=lambda own: own.best_error)
        ]
        headings = ("Members", "Best error", "Children")
        st.table(
            {name: list(map(str, column)) for name, column in zip(headings, zip(*rows, strict=True), strict=True)},
            width=480,
            height=330,
        )
    elif children := found.mutants[str(step)]:
        show(Parent=found.parent, Child=children[number % len(children)])
        st.caption(
            f"A real genome from generation {GENERATIONS}. "
            f"{found.n_worse(str(step))} of {len(children)} such children are worse than it."
        )
    else:
        st.info("This parent has no room for that mutation. Try another seed.")
