import numpy as np
import pytest

from tests.builders import finished_run, make_run, reopened


def test_members_are_spread_over_species_which_keep_their_ids():
    run = make_run(generations=300, add_node=0.1)
    gone, alive = set(), set()
    while not run.finished:
        run.advance(1)
        ids = [member.species for member in run.algorithm.members(100)]
        assert np.unique(ids, return_counts=True)[1].tolist() == list(run.algorithm.stats().species_sizes)
        assert not gone & set(ids)
        gone |= alive - set(ids)
        alive = set(ids)
    assert gone
    assert len(alive) > 3
    assert [member.species for member in run.algorithm.members(20)] == ids[::5]
    resumed = reopened(run).run().algorithm.members(20)
    assert [(network.digest, species) for network, species in resumed] == [
        (network.digest, species) for network, species in run.algorithm.members(20)
    ]


@pytest.mark.parametrize("algorithm", ["ha-neat", "cma-es"])
def test_members_are_the_same_in_mid_generation_and_change_no_result(algorithm):
    run = make_run(algorithm=algorithm, generations=20)
    while not run.finished:
        before = [member.network.digest for member in run.algorithm.members(7)]
        run.algorithm.ask()
        assert [member.network.digest for member in run.algorithm.members(7)] == before
        assert len(before) == 7
        generation = run.generation
        while run.generation == generation:
            run.advance(1)
    assert run.champion.network.digest == finished_run(algorithm=algorithm, generations=20).champion.network.digest
