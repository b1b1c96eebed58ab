"""The labels of a pandas table, so that nothing labelled is read by position.

Columns in another order are matched by label. Rows in another order are refused: after
`reset_index` the labels and the positions tell different stories, and only the caller
knows which is true. pandas is recognised by its attributes, and never imported.
"""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Columns: TypeAlias = tuple[Hashable, ...] | None
_Any: TypeAlias = Any


class Labelled(np.lib.mixins.NDArrayOperatorsMixin):
    """Features made from a table: used like an array, and labelled like the table."""

    def __init__(self, array: NDArray[Any], index: _Any, columns: Columns) -> None:
        self._array, self._index, self._columns = array, index, columns

    def _alike(self, result: _Any) -> _Any:
        fits = isinstance(result, np.ndarray) and result.shape == self.shape
        return Labelled(result, self._index, self._columns) if fits else result

    def __array__(self, dtype: _Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._array, dtype, copy=copy)

    def __array_ufunc__(self, ufunc: _Any, how: str, *args: _Any, **more: _Any) -> _Any:
        if "out" in more:
            more["out"] = tuple(map(np.asarray, more["out"]))
        plain = (part._array if isinstance(part, Labelled) else part for part in args)
        result = getattr(ufunc, how)(*plain, **more)
        # A ufunc with a signature, such as the matrix product, mixes the entries.
        return result if ufunc.signature else self._alike(result)

    def __getattr__(self, name: str) -> _Any:
        found = getattr(None if name.startswith("_") else self._array, name)
        if name in ("astype", "clip", "copy", "round"):
            return lambda *args, **more: self._alike(found(*args, **more))
        return found

    def __getitem__(self, key: _Any) -> _Any:
        part, keys = self._array[key], key if isinstance(key, tuple) else (key,)
        if not 0 < part.ndim == self.ndim or any(k is None for k in keys):
            return part
        rows, across, *_ = *keys, slice(None), slice(None)
        index, names = self._index, self._columns
        if index is not None:
            index = index[np.arange(len(self))[rows].ravel()]
        if names is not None:
            names = tuple(names[j] for j in np.arange(len(names))[across].flat)
        return Labelled(part, index, names)

    def __setitem__(self, key: _Any, value: _Any) -> None:
        self._array[key] = value

    def __iter__(self) -> Iterator[_Any]:
        return iter(self._array)

    def __bool__(self) -> bool:
        return bool(self._array)

    def __len__(self) -> int:
        return len(self._array)

    def __repr__(self) -> str:
        return repr(self._array)

    def __str__(self) -> str:
        return str(self._array)


def labelled(array: NDArray[Any], index: _Any, columns: Columns) -> _Any:
    """The array, with these labels if there are any."""
    bare = index is None and columns is None
    return array if bare else Labelled(array, index, columns)


def index(table: _Any) -> _Any:
    """The labels of the rows, as a pandas Index, or None."""
    return table.index if hasattr(table, "iloc") else getattr(table, "_index", None)


def columns(table: _Any) -> Columns:
    """The labels of the columns, or None."""
    if isinstance(table, Labelled):
        return table._columns
    return tuple(table.columns) if hasattr(type(table), "columns") else None


def aligned(**tables: object) -> Columns:
    """Insist that labelled rows agree, and give the columns of the first table."""
    found = [(name, i) for name, t in tables.items() if (i := index(t)) is not None]
    for (first, ours), (name, theirs) in pairwise(found):
        # Unequal lengths have a plainer message of their own.
        if len(ours) == len(theirs) and not ours.equals(theirs):
            raise ValueError(
                f"{first} and {name} have different row labels, or the same ones in "
                f"another order. To pair the rows by label, pass {name}.loc[x.index], "
                f"where x is the table of inputs; by position, pass np.asarray({name})."
            )
    return columns(next(iter(tables.values())))


def arranged(name: str, table: ArrayLike, wanted: Columns) -> ArrayLike:
    """The table with its columns in the `wanted` order, if both are labelled."""
    found = columns(table)
    if wanted is None or found is None or found == wanted:
        return table
    place = {label: j for j, label in enumerate(found)}
    if place.keys() != set(wanted) or not len(place) == len(found) == len(wanted):
        missing = [label for label in wanted if label not in place]
        extra = [label for label in found if label not in wanted]
        faults = [
            f"{verb} the column(s) {', '.join(map(repr, labels[:6]))}"
            for verb, labels in (("lacks", missing), ("adds", extra))
            if labels
        ]
        raise ValueError(
            f"{name} {' and '.join(faults) or 'repeats a column label'}; pass the "
            f"columns of the training data, or np.asarray({name}) to go by position."
        )
    order = [place[label] for label in wanted]
    return labelled(np.asarray(table)[:, order], index(table), wanted)
