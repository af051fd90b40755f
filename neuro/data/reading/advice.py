"""The clauses by which the reader's notes and errors name an option, and what a page says in their place."""

SET_ENCODING = "set the encoding with --encoding"
CHOOSE_SHEET = "name it with --sheet"
SET_DECIMAL = "set the decimal mark with --decimal"
SET_DATE_ORDER = "set the date order with --dates"
READ_AS_GAP = "read it as a gap with --missing"
READ_AS_LABELS = "make the column a category with --kind"
NA_AS_GAP = "give --missing NA"
NA_AS_LABEL = "give --missing with the column's name and ="

_ON_A_PAGE = {
    SET_ENCODING: "choose another under Encoding",
    CHOOSE_SHEET: "choose it under Sheet",
    SET_DECIMAL: "choose the mark under Decimal mark",
    SET_DATE_ORDER: "choose the order under Date order",
    READ_AS_GAP: "type it under Codes that mean missing",
    READ_AS_LABELS: "make the column a category on its card",
    NA_AS_GAP: "type NA under Codes that mean missing",
    NA_AS_LABEL: "type the column's name and = under Codes that mean missing",
}


def as_sentence(clause: str) -> str:
    """Return a clause with a capital and a full stop."""
    return f"{clause[0].upper()}{clause[1:]}."


def for_page(text: str) -> str:
    """Return a note or an error with the page's controls in place of the commands' options."""
    for for_command, control in _ON_A_PAGE.items():
        text = text.replace(as_sentence(for_command), as_sentence(control)).replace(for_command, control)
    return text
