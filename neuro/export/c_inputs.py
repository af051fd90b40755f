"""The part of a table's C export that encodes the user's columns."""

from collections.abc import Iterator

from neuro.data.cells.format import GAPS, CellFormat
from neuro.data.cells.labels import label_of_gap, labels_by_key
from neuro.data.encoder import CategoryInput, NumberInput
from neuro.export.c_network import clipped, input_names
from neuro.export.c_syntax import as_double, as_string, block, constant_names, enum, quoted
from neuro.network.activations import LIMIT
from neuro.runs.model import Model

_SCALED = f"""\
static float neuro_scaled(double value, double low, double half_span) {{
    return (float){clipped("(value - low) / half_span - 1.0", -LIMIT, LIMIT)};
}}"""
_SPELLINGS = """\
/* The first match counts. Column -1 stands for every column. */
static const struct { int column; const char *label; int any_case; float level; } neuro_spellings[] ="""
_LOOKUP = """\
static int neuro_folded(char letter, int any_case) {
    return any_case && letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Returns the input for a label in UTF-8: its level, NEURO_UNKNOWN, or NAN for a gap. NULL and "" are gaps. */
double neuro_level(int column, const char *label) {
    if (!label) return NAN;
    for (unsigned i = 0; i < sizeof neuro_spellings / sizeof *neuro_spellings; i++) {
        const char *given = label, *known = neuro_spellings[i].label;
        const int any_case = neuro_spellings[i].any_case;
        if (neuro_spellings[i].column != column && neuro_spellings[i].column != -1) continue;
        while (*given && neuro_folded(*given, any_case) == neuro_folded(*known, any_case)) given++, known++;
        if (!*given && !*known) return neuro_spellings[i].level;
    }
    return NEURO_UNKNOWN;
}"""


def encoding(model: Model) -> tuple[list[str], dict[int, str]]:
    """Return the definitions that encode the columns, and an expression for each input slot that is in use."""
    definitions: list[str] = []
    expressions: dict[int, str] = {}
    live = model.network.live_slots
    for name, (column, slots) in zip(input_names(model), model.encoder.slots, strict=True):
        value, format = f"inputs[{name}]", model.formats[column.name]
        if isinstance(column, CategoryInput):
            level = f"(isnan({value}) ? {_place(column, label_of_gap(format))} : {value})"
            codes = zip(slots, column.codes, strict=True)
            expressions |= {slot: f"{level} == {code}" for slot, code in codes if live[slot]}
        elif live[slots[0]]:
            expressions[slots[0]] = _scaled(column, format, value)
            definitions = [_SCALED]
    return [*_category_definitions(model), *definitions], expressions


def _scaled(column: NumberInput, format: CellFormat, value: str) -> str:
    gaps = [f"!isfinite({value})", *(f"{value} == {as_double(code)}" for code in format.numeric_gap_codes)]
    filled = f"{' || '.join(gaps)} ? {as_double(column.fill)} : "
    filled += clipped(value, *column.bounds) if column.bounds else value
    return f"neuro_scaled({filled}, {as_double(column.low)}, {as_double(column.span / 2)})"


def _place(column: CategoryInput, label: str | None) -> int:
    levels = (*column.levels, *column.unmarked)
    return levels.index(label) if label in levels else -1


def _category_definitions(model: Model) -> list[str]:
    columns = zip(input_names(model), model.encoder.inputs, strict=True)
    categories = {name: column for name, column in columns if isinstance(column, CategoryInput)}
    if not categories:
        return []
    levels = [(column, level) for column in categories.values() for level in (*column.levels, *column.unmarked)]
    levels = [(column, level) for column, level in levels if level is not None]
    names = constant_names("NEURO_LEVEL", (f"{column.name[:24]} {level}" for column, level in levels))
    constants = [f"{name} = {_place(*level)}" for name, level in zip(names, levels, strict=True)]
    notes = [f"{quoted(column.name)} is {quoted(level or '')}" for column, level in levels]
    # As in `read_labels`: a label as it was in training, then a gap, then a label in another case.
    spellings = [(name, *row) for name, column in categories.items() for row in _spellings(column, model)]
    spellings += [("-1", gap, False, "NAN") for gap in GAPS]
    rows = [
        f"{{{name}, {as_string(label)}, {any_case:d}, {level}}},"
        for name, label, any_case, level in sorted(spellings, key=lambda spelling: spelling[2])
        if "\0" not in label
    ]
    return [
        enum(["NEURO_UNKNOWN = -1", *constants], ["a rare or unseen label, in any category", *notes]),
        block(_SPELLINGS, rows) + ";",
        _LOOKUP,
    ]


def _spellings(column: CategoryInput, model: Model) -> Iterator[tuple[str, bool, str]]:
    """Yield labels, each with whether it matches in any case, and the input that it stands for."""
    format = model.formats[column.name]
    known = [label for label in dict.fromkeys((*column.levels, *column.unmarked, *format.labels)) if label is not None]
    are_alone = set(labels_by_key(known, str.lower).values())
    gaps = {gap.lower() for gap in (*GAPS, *format.gap_codes)}
    for code in format.gap_codes:
        yield code, True, "NAN"
    for label in known:
        place, is_like_gap = _place(column, label), label.lower() in gaps
        if is_like_gap or (place >= 0 and label not in are_alone):
            yield label, False, str(place)
        if place >= 0 and label in are_alone:
            yield label, True, str(place)
