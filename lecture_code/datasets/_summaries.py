"""Rows that sum up others. A label proves little, since Total is also a company."""

import re

import numpy as np

from lecture_code._types import Matrix, Vector

_TOTAL, _MEAN = r"(?:sub[- ]?|grand )?totals?|sum", r"means?|averages?|avg"
_OTHERS = r"all|overall|median|(?:min|max)(?:imum)?|sd|std?(?:ev|dev)?|deviation|count"
WORD = re.compile(rf"(?i)\b(?:{_TOTAL}|{_MEAN}|{_OTHERS})\b")


def check(columns: list[Vector], rows: list[int], labels: dict[int, str]) -> list[str]:
    """Refuse a row that is surely a summary, and give notes on those that may be."""
    values = np.reshape(columns, (len(columns), len(rows))).T
    examples, last = np.delete(values, list(labels), axis=0), len(rows) - 1
    edges, notes, groups = [-1, *labels, len(rows)], [], dict[str, list[int]]()
    for k, text in enumerate(labels.values()):
        groups.setdefault(text.lower().strip(" :.*"), []).append(k)
    for text in sorted(groups, key=len)[:20]:  # Each costs a pass over the table.
        proofs = []
        for above, i, below in (edges[k : k + 3] for k in groups[text][:9]):
            blocks = values[above + 1 : i], values[i + 1 : below], examples
            proofs.append(any(_sums_up(values[i], block, text) for block in blocks))
        i = edges[1 + (k := groups[text][np.argmax(proofs)])]
        where = f"Row {rows[i]} is labelled {labels[i]!r}"
        if np.mean(proofs) > 0.5 or (i == last and re.fullmatch(_TOTAL, text)):
            raise ValueError(f"{where}, and is a summary; delete or rename such rows.")
        at_an_end = len(proofs) == 1 and i - k in (0, len(examples))
        if at_an_end or re.fullmatch(rf"{_TOTAL}|mean|median", text):
            notes.append(f"{where}; delete it if it is a summary of other rows.")
    # A total at either end shows itself whatever its label, and in any language.
    for i, rest in (0, values[1:]), (last, values[:-1]):
        sums = np.isclose(np.nansum(rest, axis=0), values[i], rtol=1e-9, atol=0)
        telling = np.sum(sums & (np.sum(rest > 0, axis=0) > 3))
        if telling > 1:
            raise ValueError(f"Row {rows[i]} is the sum of the others; delete it.")
        if telling:
            notes.append(f"Row {rows[i]} may be the others' total; if so, delete it.")
    return notes[:3]


def _sums_up(row: Vector, block: Matrix, label: str) -> bool:
    """Whether a row holds the block's sums or means, to the decimals that it shows."""
    counts = np.sum(~np.isnan(block), axis=0)
    used = (counts > 1) & (np.abs(row) > 0)
    row, counts, totals = row[used], counts[used], np.nansum(block, axis=0)[used]
    digits = [len(np.format_float_positional(x).partition(".")[2]) for x in row]
    slack = np.clip(0.51 * 0.1 ** np.array(digits), 1e-9 * abs(row), 0.05 * abs(row))
    sums, means = abs(totals - row) <= slack, abs(totals / counts - row) <= slack
    # A total row may hold other things too, and one sum is unlikely to be chance.
    words = [_TOTAL] * bool(sums.any()) + [_MEAN] * bool(used.any() and means.all())
    return any(re.search(rf"\b({word}|all|overall)\b", label) for word in words)
