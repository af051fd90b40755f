"""Genomes lined up by innovation number, as an HTML table."""

from collections.abc import Mapping, Sequence
from html import escape

from neuro.algorithms.protocol import Gene


def gene_table(rows: Mapping[str, Sequence[Gene | None]]) -> str:
    """Return the table. A gene is marked where it differs from the first row's, and struck out if it is disabled."""
    first = next(iter(rows.values()))
    numbers = [next(gene.innovation for gene in column if gene) for column in zip(*rows.values(), strict=True)]
    heading = "".join(f"<th>{number}</th>" for number in numbers)
    body = "".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join(map(_cell, genes, first))}</tr>'
        for name, genes in rows.items()
    )
    return f'<div class="genes"><table><tr><th scope="row">Innovation</th>{heading}</tr>{body}</table></div>'


def _cell(gene: Gene | None, reference: Gene | None) -> str:
    if gene is None:
        return "<td></td>"
    weight = f"{gene.weight:.2f}" if gene.enabled else f"<s>{gene.weight:.2f}</s>"
    return f'<td class="{"same" if gene == reference else "different"}">{weight}</td>'
