"""Innovation numbers and node ids. The same change within one generation gets the same number."""

from neuro.algorithms.neat.state import Context, Genome
from neuro.jit.decorators import Record, compiled, inlined


@inlined
def fresh_innovation(counters: Record) -> int:
    """Return an innovation number that has never been used."""
    counters.next_innovation += 1
    return counters.next_innovation - 1


@inlined
def fresh_node_id(counters: Record) -> int:
    """Return a node id that has never been used."""
    counters.next_node += 1
    return counters.next_node - 1


@compiled
def _entry_for(context: Context, source: int, target: int) -> Record:
    """Return this generation's entry for the pair. A new entry has a negative number."""
    for index in range(context.counters.n_inventions):
        entry = context.inventions[index]
        if entry.source == source and entry.target == target:
            return entry
    entry = context.inventions[context.counters.n_inventions]
    entry.source = source
    entry.target = target
    entry.number = -1
    context.counters.n_inventions += 1
    return entry


@inlined
def _id_at(genome: Genome, slot: int, first_node: int) -> int:
    return slot if slot < first_node else genome.nodes[slot - first_node].id


@inlined
def connection_innovation(genome: Genome, source: int, target: int, context: Context) -> int:
    """Return the innovation number for a new connection between two slots. A recurrent one's source is negated."""
    first_node = context.counters.first_node
    source_id, target_id = _id_at(genome, abs(source), first_node), _id_at(genome, target, first_node)
    # A negative source marks a split, so a recurrent connection is told apart by its target.
    entry = _entry_for(context, source_id, -target_id if source < 0 else target_id)
    if entry.number < 0:
        entry.number = fresh_innovation(context.counters)
    return entry.number


@inlined
def splitting_node_id(split_innovation: int, function: int, context: Context) -> int:
    """Return the id for a new node with this function that splits the gene with this innovation number."""
    # No node id is negative, so this pair cannot be taken for a connection.
    entry = _entry_for(context, -1 - split_innovation, function)
    if entry.number < 0:
        entry.number = fresh_node_id(context.counters)
    return entry.number
