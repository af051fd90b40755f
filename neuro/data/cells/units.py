"""Units and currencies, and converting between those that measure the same thing."""

import re

CURRENCY = (
    r"[A-Z]{0,2}\$|[£¥฿\u20a0-\u20c0]|EUR|USD|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|BRL|MXN|ZAR|SEK|NOK|DKK|PLN|CZK|HUF|"
    r"(?<![a-z])(?:kr|zł|Kč|Rs|Rp|Fr)(?![a-z])\.?"
)
"""The range in it is Unicode's block of currency signs, which has € and ₹."""
MAGNITUDES = {
    **dict.fromkeys(("k", "K", "thousand", "Tsd", "Tsd."), 1e3),
    **dict.fromkeys(("M", "mn", "million", "Mio", "Mio."), 1e6),
    **dict.fromkeys(("B", "bn", "billion", "Mrd", "Mrd."), 1e9),
}

_SAME_CURRENCY = {"EUR": "€", "USD": "$", "US$": "$", "GBP": "£"}
_SIZES = {
    "mass": {"μg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6, "oz": 28.349523125, "lb": 453.59237},
    "length": {"mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi": 1609.344},
    "volume": {"ml": 1e-3, "cl": 1e-2, "dl": 0.1, "l": 1},
    "time": {"ms": 1e-3, "s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hr": 3600, "hour": 3600},
    "age": {"day": 1, "week": 7, "month": 30.4375, "year": 365.25},
}
_UNITS = {unit: (quantity, size) for quantity, sizes in _SIZES.items() for unit, size in sizes.items()}


def split_currency(unit: str) -> tuple[str, str]:
    """Return a unit's currency and the rest of it, such as `$` and `K` for `$K`."""
    found = re.search(CURRENCY, unit)
    if not found:
        return "", unit
    return _SAME_CURRENCY.get(found[0], found[0].rstrip(".")), unit.replace(found[0], "", 1)


def measure(unit: str) -> tuple[str, float]:
    """Return what a unit measures, and its size. A plain count measures "", and an unknown unit only itself."""
    currency, rest = split_currency(unit)
    if currency and rest in ("m", "MM"):
        return currency, 1e6
    if not rest or rest in MAGNITUDES:
        return currency, MAGNITUDES.get(rest, 1)
    # Case is free, except that mW and MW differ a billionfold.
    name = unit if unit.startswith("M") and not unit.isupper() else unit.lower()
    if known := _UNITS.get(name) or _UNITS.get(name.removesuffix("s")):
        return known
    if name.startswith("m"):
        name = unit[0] + name[1:]
    return name, 1


def conversion_factor(unit: str, wanted: str) -> float | None:
    """Return what turns a number in one unit into the wanted one, or None if nothing does."""
    if not unit or unit == wanted:
        return 1.0
    quantity, size = measure(unit)
    wanted_quantity, wanted_size = measure(wanted)
    # Money is often written without its currency.
    if {quantity, wanted_quantity} <= {"", split_currency(unit)[0] or split_currency(wanted)[0]}:
        return size / wanted_size
    return size / wanted_size if quantity == wanted_quantity else None
