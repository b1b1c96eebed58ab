"""The rows that must not be fitted: summaries of other rows, and those with gaps."""

import re

import numpy as np

from lecture_code.datasets._columns import Column, Values, few, gaps
from lecture_code.datasets._csv import MEAN, TOTAL, Sheet


def check(sheet: Sheet, found: list[Column], hint: str = "") -> list[str]:
    """Refuse a faulty row or a sure summary, and give notes on possible summaries."""
    for column in found:
        if not len(column.values):
            raise ValueError(column.note + hint)
    columns = [column.values for column in found if column.kind == "numbers"]
    rows, labels, last = sheet.rows, sheet.labels, len(sheet.rows) - 1
    values = np.reshape(columns, (len(columns), len(rows))).T
    examples = np.delete(values, list(labels), axis=0)
    edges, notes, groups = [-1, *labels, len(rows)], [], dict[str, list[int]]()
    for k, text in enumerate(labels.values()):
        groups.setdefault(text.lower().strip(" :.*"), []).append(k)
    # A label proves little, since Total is also a company. Each costs a pass to check.
    for text in sorted(groups, key=len)[:20]:
        proofs = []
        for above, i, below in (edges[k : k + 3] for k in groups[text][:9]):
            blocks = values[above + 1 : i], values[i + 1 : below], examples
            proofs.append(any(_sums_up(values[i], block, text) for block in blocks))
        i = edges[1 + (k := groups[text][np.argmax(proofs)])]
        where = f"Row {rows[i]} is labelled {labels[i]!r}"
        if np.mean(proofs) > 0.5 or (i == last and re.fullmatch(TOTAL, text)):
            raise ValueError(f"{where}, and is a summary; delete or rename such rows.")
        at_an_end = len(proofs) == 1 and i - k in (0, len(examples))
        if at_an_end or re.fullmatch(rf"{TOTAL}|mean|median", text):
            notes.append(f"{where}; delete it if it is a summary of other rows.")
    # A total at either end shows itself whatever its label, and in any language.
    for i, rest in (0, values[1:]), (last, values[:-1]):
        sums = np.isclose(np.nansum(rest, axis=0), values[i], rtol=1e-9, atol=0)
        telling = np.sum(sums & ((rest > 0).sum(0) > 3) & ~(rest >= values[i]).any(0))
        if telling and np.mean(sums | np.isnan(values[i])) >= 0.5:
            notes.append(f"Row {rows[i]} sums the others; if it is a total, delete it.")
            if telling > 1:  # One column may be chance.
                raise ValueError(notes[-1])
    return notes[:3]


def _sums_up(row: Values, block: Values, label: str) -> bool:
    """Whether a row holds the block's sums or means, to the decimals that it shows."""
    counts = np.sum(~np.isnan(block), axis=0)
    used = (counts > 1) & (np.abs(row) > 0)
    row, counts, totals = row[used], counts[used], np.nansum(block, axis=0)[used]
    digits = [len(np.format_float_positional(x).partition(".")[2]) for x in row]
    slack = np.clip(0.51 * 0.1 ** np.array(digits), 1e-9 * abs(row), 0.05 * abs(row))
    sums, means = abs(totals - row) <= slack, abs(totals / counts - row) <= slack
    # A total row may hold other things too, and one sum is unlikely to be chance.
    words = [TOTAL] * bool(sums.any()) + [MEAN] * bool(used.any() and means.all())
    return any(re.search(rf"\b({word}|all|overall)\b", label) for word in words)


def complete(sheet: Sheet, table: dict[str, Values], notes: list[str]) -> Values:
    """Which rows have no gap. A message about the others is added to `notes`."""
    lost = np.any([gaps(values) for values in table.values()], axis=0)
    counts = sorted((-gaps(values).sum(), name) for name, values in table.items())
    causes = few(f"{-count:,} in {name!r}" for count, name in counts if count)
    if lost.all():
        raise ValueError(f"Every row has a missing value ({causes}).")
    if rows := few(str(sheet.rows[i]) for i in np.flatnonzero(lost)):
        dropped = f"Dropped {lost.sum():,} of {len(lost):,} rows for missing values"
        notes.append(f"{dropped} ({causes}). Their row numbers: {rows}.")
    return ~lost
