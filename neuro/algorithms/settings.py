"""What every algorithm's settings model shares. Widgets, `--set` and the reference are derived from the models."""

import difflib
from abc import abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from neuro.algorithms.size import Size
from neuro.errors import UserError
from neuro.network.activations import CODES

Ability = Literal["steps", "behaviour"]
"""What a task may have: steps that follow one another, and a description of where a network ends up."""


def setting(
    default: Any,
    title: str,
    sentence: str,
    *,
    between: tuple[float, float] | None = None,
    allowed: str = "",
    choices: tuple[str, ...] = (),
    live: bool = False,
    fixes_shape: bool = False,
    needs: Ability | None = None,
) -> Any:
    """Return a field of a settings model.

    A `live` setting may change in mid-run. Once one that `fixes_shape` has changed, no earlier network fits the run.
    One that `needs` an ability can leave its default only on a task that has it.
    """
    low, high = between or (None, None)
    if between:
        noun = "whole number" if isinstance(default, int) else "number"
        allowed = f"a {noun} from {low:,} to {high:,}"
    elif isinstance(default, bool):
        allowed = "true or false"
    extra: dict[str, Any] = {
        "allowed": allowed,
        "between": between,
        "choices": choices,
        "live": live,
        "fixes_shape": fixes_shape,
        "needs": needs,
    }
    return Field(default, title=title, description=sentence, ge=low, le=high, json_schema_extra=extra)


@dataclass(frozen=True)
class Description:
    """What a widget, an error message or the reference says about one setting."""

    name: str
    title: str
    sentence: str
    default: Any
    allowed: str
    between: tuple[float, float] | None
    choices: tuple[str, ...]
    live: bool
    fixes_shape: bool
    needs: Ability | None

    def suits(self, abilities: Collection[Ability]) -> bool:
        """Return whether it can be set on a task with these abilities."""
        return self.needs is None or self.needs in abilities


class Settings(BaseModel):
    """One algorithm's settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*")
    @classmethod
    def _without_negative_zero(cls, value: Any) -> Any:
        return 0.0 if isinstance(value, float) and value == 0 else value

    @abstractmethod
    def largest_size(self, n_inputs: int, n_outputs: int) -> Size:
        """Return how large the networks and the population can get. No live setting may change this."""

    @classmethod
    def descriptions(cls) -> dict[str, Description]:
        """Return each setting's description, by its name."""
        return {
            name: Description(name, field.title, field.description, field.default, **field.json_schema_extra)  # type: ignore[arg-type]
            for name, field in cls.model_fields.items()
        }

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Return the settings that a user typed. A bad one raises a `UserError` with its name and range."""
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            known = cls.descriptions()
            if name in known:
                raise UserError(f"{name} must be {known[name].allowed}, not {as_typed(values[name])!r}.") from None
            guess = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, known, n=1))
            raise UserError(f"There is no setting {name!r}.{guess} The settings are: {', '.join(known)}.") from None

    def updated(self, values: Mapping[str, Any]) -> Self:
        """Return these settings with some values replaced. They are checked as in `parse`."""
        return self.parse({**dict(self), **values})

    def changed_from(self, other: Self) -> dict[str, Any]:
        """Return the values that differ from those of other settings."""
        return {name: value for name, value in self if value != getattr(other, name)}

    def unsupported(self, abilities: Collection[Ability]) -> list[Description]:
        """Return the settings that have left their default, although a task with these abilities does not allow it."""
        return [
            description
            for name, description in self.descriptions().items()
            if not description.suits(abilities) and getattr(self, name) != description.default
        ]

    def fixed_changes(self, other: Self) -> list[str]:
        """Return the names of the differences that need a new run."""
        return [name for name in self.changed_from(other) if not self.descriptions()[name].live]


def as_typed(value: Any) -> str:
    """Return a setting's value as `--set` takes it."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def named_values(assignments: list[str] | None, option: str = "--set") -> dict[str, str]:
    """Return the values of NAME=VALUE texts, by name."""
    for assignment in assignments or ():
        if "=" not in assignment:
            raise UserError(f"{option} takes NAME=VALUE, not {assignment!r}.")
    pairs = (assignment.split("=", 1) for assignment in assignments or ())
    return {name.strip().lower().replace("-", "_"): value.strip() for name, value in pairs}


def split_commas(value: Any) -> Any:
    """Return a text with commas, or one whole number, as a list. Anything else stays as it is."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return [value] if isinstance(value, int) else value


def tidy_name(name: Any) -> str:
    """Return a function's name as the activation table spells it."""
    return str(name).strip().lower().replace("-", "_").replace(" ", "_")


def known_function(name: str) -> str:
    """Return the name if the activation table has it, and otherwise raise a `ValueError`."""
    if name not in CODES:
        raise ValueError(name)
    return name


def _in_table_order(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in CODES if name in names)


FUNCTION_NAMES = ", ".join(CODES)
FunctionName = Annotated[str, BeforeValidator(tidy_name), AfterValidator(known_function)]
Pool = Annotated[
    tuple[FunctionName, ...], Field(min_length=1), BeforeValidator(split_commas), AfterValidator(_in_table_order)
]


def pool_setting(default: tuple[str, ...], sentence: str) -> Any:
    """Return the field for the functions that nodes may draw from."""
    allowed = f"one or more of {FUNCTION_NAMES}"
    return setting(_in_table_order(default), "Activations", sentence, allowed=allowed, choices=tuple(CODES), live=True)


def activation_setting(default: str) -> Any:
    """Return the field for the one function that all hidden nodes have."""
    allowed = f"one of {FUNCTION_NAMES}"
    return setting(default, "Activation", "The function of every hidden node.", allowed=allowed, choices=tuple(CODES))


def recurrent_setting(sentence: str) -> Any:
    """Return the field for whether networks may have recurrent connections."""
    return setting(False, "Memory", sentence, fixes_shape=True, needs="steps")


MAX_LAYERS = 8
MAX_LAYER_SIZE = 100
LayerSizes = Annotated[
    tuple[Annotated[int, Field(ge=1, le=MAX_LAYER_SIZE)], ...],
    Field(max_length=MAX_LAYERS),
    BeforeValidator(lambda value: () if value in (0, "0") else split_commas(value)),
]


def hidden_setting(default: tuple[int, ...]) -> Any:
    """Return the field for the shape of a layered network."""
    allowed = f"up to {MAX_LAYERS} layer sizes from 1 to {MAX_LAYER_SIZE} with commas between them, or 0 for none"
    sentence = "The neurons in each hidden layer, such as 3 or 3,2."
    return setting(default, "Hidden layers", sentence, allowed=allowed, fixes_shape=True)
