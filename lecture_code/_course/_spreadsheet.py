"""CSV files that pass through a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from bs4.dammit import UnicodeDammit


def read(path: Path, *headers: Sequence[str]) -> list[list[str]]:
    """From the first row that has all the words of one header, with no empty rows."""
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    for delimiter in ",;\t":
        lines = io.StringIO(decoded.unicode_markup, newline=None)
        try:
            rows = [*csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
        except csv.Error:
            continue
        rows = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
        for start, top in enumerate(rows):
            if any(set(header) <= set(top) for header in headers):
                width = max(i for i, heading in enumerate(top, start=1) if heading)
                return [(row + [""] * width)[:width] for row in rows[start:]]
    wanted = ", or ".join(" and ".join(f'"{w}"' for w in words) for words in headers)
    raise ValueError(
        f"{path.name} is not a CSV file with the English columns {wanted}."
    )


def write(path: Path, rows: Iterable[Sequence[str | float]], encoding: str) -> None:
    with path.open("x", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)


def number(cell: str) -> float | None:
    """A mark, with a decimal point or comma. None has a thousand to separate."""
    plain = re.fullmatch(r"[0-9]+([.,][0-9]*)?|[.,][0-9]+", cell)
    return float(cell.replace(",", ".")) if plain else None


def as_text(cell: str) -> str:
    """What someone else wrote, in a form that is not taken for a formula."""
    return f"'{cell}" if re.match(r"\s*([=+@]|-(?![\d.,]*$))", cell) else cell
