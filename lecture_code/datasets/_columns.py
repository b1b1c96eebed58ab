"""A sheet's columns as numbers, dates or words, with an account of each."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture_code import _checks
from lecture_code.datasets._csv import Sheet, key

Values = NDArray[Any]
Reading = tuple[Values, str]  # The text says how the values were read.
_MISSING = {"", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "missing"}
_MISSING |= {"?", ".", "..", "-", "--", "–", "—", "#n/a", "#na", "#null!", "#div/0!"}
_MISSING |= {"#value!", "#ref!", "#name?", "#num!"}
TRUTH = {"yes": 1, "y": 1, "true": 1, "t": 1, "no": 0, "n": 0, "false": 0, "f": 0}
_STAMPS = re.compile(r"((19|20)\d\d(0[1-9]|1[0-2])(\d\d)*\.0 ?)+")  # As 202403 is.
_ORDERS = ("dmy", "mdy", "ymd")
_CODES = [10**k - less for k in range(2, 10) for less in (0.1, 1, 2, 3)] + [9, 888]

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


class _Misfit(Exception):
    """Its arguments are a cell, and the end of a sentence about what is wrong."""


@dataclass(frozen=True)
class Column:
    """How the column called `name` was read, as "numbers", "dates" or "categories"."""

    name: str
    kind: str
    how: str
    """The choices that were made, such as "decimal comma; missing: 'NA'"."""
    note: str
    """What looks doubtful or, if there are no `values`, why it cannot be read."""
    values: Values
    """Floats, dates or text for every row, with NaN, NaT or "" for a missing one."""


def read(
    sheet: Sheet, kinds: dict[str, str], date_order: str = "", decimal: str = ""
) -> list[Column]:
    """Each column, in the kind that it is given or else that it seems to have."""
    _checks.choice("date_order", date_order or "dmy", _ORDERS)
    _checks.choice("decimal", decimal or ".", (".", ","))
    kind = {n: kinds.get(n) or _kind(cells) for n, cells in sheet.columns.items()}
    # "1,234" suits both decimal marks, so we look for a cell that suits only one.
    numeric = (cells for n, cells in sheet.columns.items() if kind[n] == "numbers")
    marked = (islice((c for c in cs if "." in c or "," in c), 1000) for cs in numeric)
    telling = (m for cells in marked for m in map(_marks, cells) if len(m) == 1)
    mark, found = decimal or next(telling, ""), []
    unsure = "" if mark else "," if sheet.point_is_usual else ",."
    for name, cells in sheet.columns.items():
        try:
            if kind[name] == "numbers":
                values, how = _numbers(cells, mark or ".", unsure)
            elif kind[name] == "dates":
                values, how = _dates(cells, date_order)
            else:
                values, how = _words(cells, named=name in kinds)
            if blanks := {repr(cells[i]) for i in np.flatnonzero(gaps(values))}:
                how += f"; missing: {few(sorted(blanks))}"
            note = _doubt(name, values[~gaps(values)])
        except _Misfit as error:
            (cell, fault), values, how = error.args, np.empty(0), "not read"
            i = cells.index(cell)
            note = f"Row {sheet.rows[i]}, column {name!r} holds {cell[:60]!r}, {fault}."
            if i == 0 and not re.match(r"[-+\d]", cell):
                note += " If that row holds more headings, or units, delete it."
        found.append(Column(name, kind[name], how, note, values))
    return found


def _kind(cells: list[str]) -> str:
    """The kind that most of the cells have, so that a slip is named and not hidden."""
    step = len(cells) // 40 + 1
    spread = (cell for first in range(step) for cell in cells[first::step])
    sample = list(islice((cell for cell in spread if cell.lower() not in _MISSING), 40))
    numbers = [cell for cell in sample if _marks(cell)]
    dated = [c for c in sample if (m := _DATE.fullmatch(c)) and _days(m[1])]
    if len(dated) > 0.9 * len(sample) and all(map(str.isdigit, numbers)):
        return "dates"  # Even if they are written as 20240331.
    found = {"numbers": len(numbers), "dates": len(dated)}
    return next((k for k in found if 2 * found[k] >= len(sample)), "categories")


def _marks(cell: str) -> str:
    """The decimal marks under which a cell is a number: "1,234" allows both."""
    bare = _bare(cell)
    return "".join(mark for mark in ".," if _NUMBER[mark].fullmatch(bare))


def _bare(cell: str) -> str:
    """A cell without its currency or per cent sign, and with (5) written as -5."""
    parts = _UNIT.split(cell)
    # The sign stands before or after the figures, and never among them.
    if len(parts) == 2 and not all(part.strip("-+−() \u00a0") for part in parts):
        cell = parts[0].strip() + parts[1].strip()
    return f"-{cell[1:-1].strip()}" if cell[:1] + cell[-1:] == "()" else cell


def _numbers(cells: list[str], mark: str, unsure: str) -> Reading:
    """A number that holds one of the `unsure` marks could be read in two ways."""
    text, name = "\n".join(cells), "decimal comma" if mark == "," else "decimal point"
    for cell in (c for m in unsure if m in text for c in cells if m in c and _marks(c)):
        raise _Misfit(cell, "which is ambiguous: pass decimal='.' or decimal=','")
    tidied = (c.replace(",", ".") if c and c != "NA" else "nan" for c in cells)
    is_plain = not any(other in text for other in f"_{_GROUPING[mark]}")
    for plain in [cells, tidied] if is_plain else []:
        with suppress(ValueError):  # `float` is ten times as quick as what follows.
            if not np.isinf(values := np.fromiter(map(float, plain), float)).any():
                return values, name if mark in text else "as written"
    found, scales = dict.fromkeys(cells, np.nan), {}
    per_cent, answers = "%" in text, any(cell.lower() in TRUTH for cell in found)
    for cell in (cell for cell in found if cell.lower() not in _MISSING):
        number, unit = _NUMBER[mark].fullmatch(_bare(cell)), _UNIT.search(cell)
        answer = TRUTH.get(cell.lower(), np.inf)
        found[cell] = x = float(number[0].translate(_PLAIN[mark])) if number else answer
        if abs(x) == np.inf:
            raise _Misfit(cell, f"which is not a finite number with a {name}")
        # Accounts give the currency in some rows only. But 0.5 beside 12% may be 50%,
        # and "no" among amounts may mean "not measured". Zero is zero on any scale.
        if not number or (x and (unit or per_cent or (answers and x != 1))):
            scales[f"in {unit[0]}" if unit else "" if number else "yes as 1"] = cell
        if len(scales) > 1:
            raise _Misfit(cell, "which is not on one scale with the cells above it")
    return np.array([found[cell] for cell in cells], float), ", ".join([name, *scales])


def _days(text: str) -> dict[str, date]:
    """The day that some text names, under each order of its figures that it allows."""
    from dateutil.parser import parse  # Here, so that the page fetches it only now.

    figures, found = [int(n) for n in re.findall(r"\d+", text)], dict[str, date]()
    for order in _ORDERS if len(figures) == 3 and figures[0] < 100 else [""]:
        with suppress(ValueError):
            start, dmy, ymd = datetime(2000, 1, 1), order == "dmy", order == "ymd"
            day = parse(text, default=start, dayfirst=dmy, yearfirst=ymd).date()
            if not re.search(r"\d{4}", text):
                day = day.replace(year=1969 + (day.year - 1969) % 100)
            given = dict(zip(order, figures, strict=False))  # A hint may be ignored.
            if not order or (given["d"], given["m"]) == (day.day, day.month):
                found |= dict.fromkeys([order] if order else _ORDERS, day)
    return found


def _since_midnight(text: str) -> timedelta:
    """A time of day, at Greenwich if it gives its offset."""
    from dateutil.parser import parse

    text = re.sub(r"(?i)gmt|utc| \(.*\)$", "", text)  # dateutil takes GMT+1 for -1.
    # fromisoformat is quick, and refuses a name such as BST, which two zones share.
    is_strict = re.search(r"(?i)^\d\d:[\d:.+Z-]+$|[a-z]{3}|[a-z]t", text)
    clock = time.fromisoformat(text) if is_strict else parse(text).timetz()
    local = datetime.combine(date.min, clock, None) - datetime.min
    return local - (clock.utcoffset() or timedelta())


def _dates(cells: list[str], order: str | None) -> Reading:
    days, clock, parts = cache(_days), cache(_since_midnight), {}
    orders, this_year = [order] if order else list(_ORDERS), date.today().year
    for cell in (cell for cell in dict.fromkeys(cells) if cell.lower() not in _MISSING):
        found = _DATE.fullmatch(cell)
        if not found or not (orders := [o for o in orders if o in days(found[1])]):
            raise _Misfit(cell, "which is not a date in the order in use")
        try:
            parts[cell] = found[1], clock(found[2] or "00:00")
        except (ValueError, OverflowError):
            raise _Misfit(cell, "whose time is unlike 13:45 or 13:45+01:00") from None
    moments, epoch, tick = {}, date(1970, 1, 1), timedelta(microseconds=1)
    for cell, (text, since) in parts.items():
        day, *others = [days(text)[order] for order in orders]
        if others.count(day) < len(others):
            ways = (f"date_order={o!r} for {days(text)[o]:%d %B %Y}" for o in orders)
            raise _Misfit(cell, f"which is ambiguous: pass {' or '.join(ways)}")
        if day.year > this_year and str(day.year) not in text:
            raise _Misfit(cell, "whose century is unclear; write the years in full")
        moments[cell] = (day - epoch + since) // tick
    values = np.array([moments.get(cell) for cell in cells], "datetime64[us]")
    shorter = (values.astype(f"datetime64[{unit}]") for unit in ("D", "s", "ms", "us"))
    values = next(v for v in shorter if np.array_equal(v, values, equal_nan=True))
    return values, f"in the order {orders[0]}" if len(orders) == 1 else "as written"


def _words(cells: list[str], named: bool) -> Reading:
    """In a column that was `named` as categories, NA may be North America."""
    same = {cell: cell for cell in cells}
    gaps = {cell for cell in same if cell.lower() in _MISSING - {"none"}}
    gaps -= {"Na", "Nan", "Nat", "-"} if "+" in same else {"Na", "Nan", "Nat"}
    gaps -= {"NA"} if named and not all(map(_marks, same.keys() - gaps)) else set()
    # N may be north and NO Norway, so a yes must show that they are answers.
    truth, spelt = TRUTH | {"1": 1, "0": 0}, {cell.lower() for cell in same}
    answers = {cell: truth[cell.lower()] for cell in same if cell.lower() in truth}
    for no, yes in ("false", "true"), ("no", "yes"):
        if yes in spelt or (len(answers) > 2 and spelt - _MISSING == {no[0], yes[0]}):
            same |= {cell: yes if answer else no for cell, answer in answers.items()}
    how = ", ".join(f"{cell} as {word}" for cell, word in same.items() if cell != word)
    same |= dict.fromkeys(gaps, "")
    return np.array([same[cell] for cell in cells], object), how or "as written"


def _doubt(name: str, given: Values) -> str:
    if given.dtype == float and _STAMPS.fullmatch(" ".join(map(str, given[:9]))):
        return f"If {name!r} holds dates, write them as 2024-03-31 for read_table."
    if given.dtype == float and len(rest := given[~np.isin(abs(given), _CODES)]) > 1:
        codes, least = given[np.isin(abs(given), _CODES)], rest.min()
        far = (abs(codes - least) > 3 * np.ptp(rest)) | ((codes < 0) & (least >= 0))
        if odd := few(f"{code:.10g}" for code in sorted(set(codes[far]))):
            return f"{name!r} holds {odd}. If that means missing, empty those cells."
    if given.dtype == object and (words := sorted(set(given))):
        spelt = {key(word).rstrip(".,;:"): word for word in words}
        if alike := few(map(repr, sorted({*words} - {*spelt.values()}))):
            return f"{name!r} spells {alike} in several ways, and each is a category."
        if all(re.match(r"[-+<>]?\d[\d.,]*[^\d.,]", word) for word in words):
            return f"If {words[0]!r} is an amount, write {name!r} in plain numbers."
    return ""


def gaps(values: Values) -> Values:
    return values == "" if values.dtype == object else np.isnan(values)


def few(items: Iterable[str]) -> str:
    items = list(items)
    return ", ".join(items[:6]) + (f" and {len(items) - 6:,} more" if items[6:] else "")
