"""Genomes lined up by innovation number, as an HTML table."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Literal

from neuro.algorithms.protocol import Gene

GeneKind = Literal["matching", "disjoint", "excess"]


def gene_kinds(first: Sequence[Gene], second: Sequence[Gene]) -> dict[int, GeneKind]:
    """Return the kind of each gene of two parents, by innovation number.

    A gene that only one parent has is excess if its number is past the other's last, and disjoint if it is not.
    """
    first_numbers = _by_number(first).keys()
    second_numbers = _by_number(second).keys()
    last_of_both = min(max(first_numbers), max(second_numbers))
    kinds: dict[int, GeneKind] = dict.fromkeys(first_numbers & second_numbers, "matching")
    for number in first_numbers ^ second_numbers:
        kinds[number] = "excess" if number > last_of_both else "disjoint"
    return kinds


def gene_table(
    genomes: Mapping[str, Sequence[Gene]], names: Mapping[int, str], kinds: Mapping[int, GeneKind] | None = None
) -> str:
    """Return a table with a row for each genome, and a column for each gene. `names` names the genes' ends, by id.

    A gene is marked where it differs from the first genome's, and struck out if it is disabled.
    """
    columns = dict(sorted(_by_number(gene for genes in genomes.values() for gene in genes).items()))
    ends = (f"{names[gene.source]}→{names[gene.target]}" for gene in columns.values())
    rows = [
        _row("Innovation", (f"<th>{number}</th>" for number in columns)),
        _row("Joins", (f'<td class="ends">{escape(text)}</td>' for text in ends)),
    ]
    if kinds:
        rows.append(_row("Kind", (f'<td class="{kinds[number]}">{kinds[number]}</td>' for number in columns)))
    reference = _by_number(next(iter(genomes.values())))
    for name, genes in genomes.items():
        numbered = _by_number(genes)
        rows.append(_row(name, (_weight_cell(numbered.get(number), reference.get(number)) for number in columns)))
    return f'<div class="genes"><table>{"".join(rows)}</table></div>'


def _by_number(genes: Iterable[Gene]) -> dict[int, Gene]:
    return {gene.innovation or 0: gene for gene in genes}


def _row(heading: str, cells: Iterable[str]) -> str:
    return f'<tr><th scope="row">{escape(heading)}</th>{"".join(cells)}</tr>'


def _weight_cell(gene: Gene | None, reference: Gene | None) -> str:
    if gene is None:
        return "<td></td>"
    weight = f"{gene.weight:.2f}" if gene.enabled else f"<s>{gene.weight:.2f}</s>"
    return f'<td class="{"same" if gene == reference else "different"}">{weight}</td>'
