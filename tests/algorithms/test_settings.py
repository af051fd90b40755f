import pytest

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.algorithms.settings import as_typed
from neuro.errors import UserError


@pytest.mark.parametrize("info", ALGORITHMS.values(), ids=ALGORITHMS)
def test_defaults_can_be_typed_back_in(info):
    typed = {name: as_typed(setting.default) for name, setting in info.settings.descriptions().items()}
    assert info.settings.parse(typed) == info.settings()


@pytest.mark.parametrize(
    ("algorithm", "name", "value", "message"),
    [
        ("ha-neat", "population", "1", "population must be a whole number from 2 to 2,000, not '1'"),
        ("ha-neat", "add_node", "nan", "add_node must be a number from 0 to 1"),
        ("ha-neat", "pool", "", "pool must be one or more of step"),
        ("ha-neat", "pool", "relu,swish", "pool must be one or more of"),
        ("ha-neat", "populaton", "5", "Did you mean population?"),
        ("neat", "activation", "variable", "activation must be one of"),
        ("vafnn", "hidden", "3,-1", "hidden must be up to 8 layer sizes from 1 to 100"),
        ("vafnn", "prefer_zero", "maybe", "prefer_zero must be true or false"),
    ],
)
def test_a_bad_setting_is_refused_with_its_name_and_range(algorithm, name, value, message):
    with pytest.raises(UserError, match=message):
        ALGORITHMS[algorithm].settings.parse({name: value})


def test_a_pool_is_a_set_of_names_in_any_spelling():
    assert ALGORITHMS["ha-neat"].settings.parse({"pool": "Leaky ReLU, STEP,step"}).pool == ("step", "leaky_relu")
