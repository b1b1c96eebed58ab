"""A column's cells as numbers, dates or words, however a spreadsheet wrote them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]
Reading = tuple[Values, str]  # The text says how the values were read.
MISSING = {"", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "missing"}
MISSING |= {"?", ".", "..", "-", "--", "–", "—", "#n/a", "#na", "#null!", "#div/0!"}
MISSING |= {"#value!", "#ref!", "#name?", "#num!"}
TRUTH = {"yes": 1, "y": 1, "true": 1, "t": 1, "no": 0, "n": 0, "false": 0, "f": 0}
ORDERS = ("dmy", "mdy", "ymd")

_GROUPING = {".": ", '’\u00a0\u202f", ",": ". '’\u00a0\u202f"}
_FORM = r"[-+−]?(?=[{0}]?\d)(\d*|[1-9]\d?\d?([{1}]\d\d\d)+)([{0}]\d*)?([eE][-+]?\d+)?"
_NUMBER = {mark: re.compile(_FORM.format(mark, _GROUPING[mark])) for mark in ".,"}
_PLAIN = {mark: str.maketrans(f"{mark}−", ".-", _GROUPING[mark]) for mark in ".,"}
_UNIT = re.compile(r"(?:US|CA|AU|NZ|HK|MX|[ACRS])?\$|[%¢-¥֏৳฿៛₠-₿﷼＄￡￥￦]")
# dateutil would make a date of "10-20" or "May", so it gets only these shapes.
_M, _D = r"(?:0?[1-9]|1[0-2]|[a-z]{3,9})", r"(?:\d\d?(?:st|nd|rd|th)?|[a-z]{3,9})"
_DAY = rf"{_D}_{_D}_(?:\d\d){{1,2}}|\d{{4}}_{_M}(?:_{_D})?|{_M}_\d{{4}}"
_DAY = rf"(?:[a-z]{{3,9}},? )?(?:{_DAY})|(?:19|20)\d{{6}}".replace("_", "[-/., ]+")
_DATE = re.compile(rf"(?i)({_DAY})\.?(?:(?:T|,? +)(\d\d?:\d\d.{{0,60}}))?")


class Misfit(ValueError):
    """Its arguments are a cell, and the end of a sentence about what is wrong."""


def kind(cells: list[str]) -> str:
    """The kind that most of the cells have, so that a slip is named and not hidden."""
    filled = [cell for cell in cells if cell.lower() not in MISSING]
    sample = filled[:: len(filled) // 100 + 1]
    numbers = [cell for cell in sample if marks(cell)]
    dated = [c for c in sample if (m := _DATE.fullmatch(c)) and _days(m[1])]
    if len(dated) > 0.9 * len(sample) and all(map(str.isdigit, numbers)):
        return "dates"  # Even if they are written as 20240331.
    found = {"numbers": len(numbers), "dates": len(dated)}
    return next((k for k in found if 2 * found[k] >= len(sample)), "categories")


def marks(cell: str) -> str:
    """The decimal marks under which a cell is a number: "1,234" allows both."""
    return "".join(mark for mark in ".," if _NUMBER[mark].fullmatch(_bare(cell)))


def _bare(cell: str) -> str:
    """A cell without its currency or per cent sign, and with (5) written as -5."""
    parts = _UNIT.split(cell)
    # The sign stands before or after the figures, and never among them.
    if len(parts) == 2 and not all(part.strip("-+−() \u00a0") for part in parts):
        cell = parts[0].strip() + parts[1].strip()
    return f"-{cell[1:-1].strip()}" if cell[:1] + cell[-1:] == "()" else cell


def numbers(cells: list[str], mark: str, unsure: str) -> Reading:
    """A number that holds one of the `unsure` marks could be read in two ways."""
    text, name = "\n".join(cells), "decimal comma" if mark == "," else "decimal point"
    for other in (other for other in unsure if other in text):
        for cell in (cell for cell in cells if other in cell and marks(cell)):
            raise Misfit(cell, "which is ambiguous: pass decimal='.' or decimal=','")
    with suppress(ValueError):  # Python reads plain figures ten times as fast.
        if not any(other in text for other in f"_{_GROUPING[mark]}"):
            plain = [c.replace(",", ".") if c and c != "NA" else "nan" for c in cells]
            if not np.isinf(values := np.array(plain, float)).any():
                return values, name if mark in text else "whole numbers"
    found, scales = dict.fromkeys(cells, np.nan), {}
    per_cent, answers = "%" in text, any(cell.lower() in TRUTH for cell in found)
    for cell in (cell for cell in found if cell.lower() not in MISSING):
        number, unit = _NUMBER[mark].fullmatch(_bare(cell)), _UNIT.search(cell)
        answer = TRUTH.get(cell.lower(), np.inf)
        found[cell] = x = float(number[0].translate(_PLAIN[mark])) if number else answer
        if abs(x) == np.inf:
            raise Misfit(cell, f"which is not a finite number with a {name}")
        # Accounts give the currency in some rows only. But 0.5 beside 12% may be 50%,
        # and "no" among amounts may mean "not measured". Zero is zero on any scale.
        if not number or (x and (unit or per_cent or (answers and x != 1))):
            scales[f"in {unit[0]}" if unit else "" if number else "yes as 1"] = cell
        if len(scales) > 1:
            first, _ = scales.values()
            raise Misfit(cell, f"which is not on one scale with {first!r}")
    return np.array([found[cell] for cell in cells], float), ", ".join([name, *scales])


def _days(text: str) -> dict[str, date]:
    """The day that some text names, under each order of its figures that it allows."""
    from dateutil.parser import parse, parserinfo  # The page fetches it only now.

    figures, found = [int(n) for n in re.findall(r"\d+", text)], dict[str, date]()
    for order in ORDERS if len(figures) == 3 and figures[0] < 100 else [""]:
        with suppress(ValueError):
            hint = parserinfo(dayfirst=order == "dmy", yearfirst=order == "ymd")
            day = parse(text, hint, default=datetime(2000, 1, 1)).date()
            if not re.search(r"\d{4}", text):
                day = day.replace(year=1969 + (day.year - 1969) % 100)
            given = dict(zip(order, figures, strict=False))  # A hint may be ignored.
            if not order or (given["d"], given["m"]) == (day.day, day.month):
                found |= dict.fromkeys([order] if order else ORDERS, day)
    return found


def _since_midnight(text: str) -> timedelta | None:
    """A time of day, at Greenwich if it gives its offset. "BST" may be anywhere."""
    from dateutil.parser import parse

    text = re.sub(r"GMT|UTC| \(.*\)$", "", text)  # dateutil reads GMT+1 as -01:00.
    for read in time.fromisoformat, lambda text: parse(text).timetz():
        with suppress(ValueError):
            if not re.search(r"(?i)[a-z]{3}|[a-z]t", text):
                clock = read(text)
                local = datetime.combine(date.min, clock, None) - datetime.min
                return local - (clock.utcoffset() or timedelta())
    return None


def dates(cells: list[str], order: str | None) -> Reading:
    days, clock, parts = cache(_days), cache(_since_midnight), {}
    orders, this_year = [order] if order else list(ORDERS), date.today().year
    for cell in (cell for cell in dict.fromkeys(cells) if cell.lower() not in MISSING):
        found = _DATE.fullmatch(cell)
        if not found or not (orders := [o for o in orders if o in days(found[1])]):
            raise Misfit(cell, "which is not a date in the order in use")
        if (since := clock(found[2] or "00:00")) is None:
            raise Misfit(cell, "whose time is not like 13:45, 1:45 PM or 13:45+01:00")
        parts[cell] = found[1], since
    moments, epoch, tick = {}, date(1970, 1, 1), timedelta(microseconds=1)
    for cell, (text, since) in parts.items():
        day, *others = [days(text)[order] for order in orders]
        if others.count(day) < len(others):
            ways = (f"date_order={o!r} for {days(text)[o]:%d %B %Y}" for o in orders)
            raise Misfit(cell, f"which is ambiguous: pass {' or '.join(ways)}")
        if day.year > this_year and str(day.year) not in text:
            raise Misfit(cell, "whose century is unclear; write the years in full")
        moments[cell] = (day - epoch + since) // tick
    values = np.array([moments.get(cell) for cell in cells], "datetime64[us]")
    shorter = (values.astype(f"datetime64[{unit}]") for unit in ("D", "s", "ms", "us"))
    values = next(v for v in shorter if np.array_equal(v, values, equal_nan=True))
    return values, f"in the order {orders[0]}" if len(orders) == 1 else "as written"


def words(cells: list[str], named: bool) -> Reading:
    """In a column that was `named` as categories, NA may be North America."""
    same = {cell: cell for cell in cells}
    gaps = {cell for cell in same if cell.lower() in MISSING - {"none"}}
    gaps -= {"Na", "Nan", "Nat", "-" if "+" in same else "+"}
    if named and not all(map(marks, same.keys() - gaps)):
        gaps -= {"NA"}
    # N may be north and NO Norway, so a yes must show that they are answers.
    answers = {cell: cell.lower() for cell in same if cell.lower() in TRUTH}
    for pair in ("false", "true"), ("no", "yes"):
        if {pair[1], "y"} & {*answers.values()} and {*pair} & {*answers.values()}:
            same |= {cell: pair[TRUTH[word]] for cell, word in answers.items()}
    how = ", ".join(f"{cell} as {word}" for cell, word in same.items() if cell != word)
    same |= dict.fromkeys(gaps, "")
    return np.array([same[cell] for cell in cells], object), how or "as written"
