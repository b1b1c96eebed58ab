"""A grid of axes."""

from typing import Any

import numpy as np

from lecture_code._sketch.axes import Axes
from lecture_code._sketch.colors import NeedsNotebook, missing


class Figure:
    def __init__(self, figsize: Any = None, **looks: object) -> None:
        for name in {*looks} - {"dpi", "facecolor", "layout", "constrained_layout"}:
            raise NeedsNotebook(f"The setting {name}")
        self.size, self.title = (5, 3.2) if figsize is None else figsize, ""
        self.rows = self.columns = 1
        self.places: dict[int, Axes] = {}
        self.current: Axes | None = None

    def __getattr__(self, name: str) -> Any:
        raise missing(name)

    def add_subplot(self, *where: int, **others: object) -> Axes:
        for name in others:
            raise NeedsNotebook(f"The setting {name}")
        digits = map(int, str(where[0] if where else 111))
        rows, columns, place = where if len(where) == 3 else digits
        if self.places and (rows, columns) != (self.rows, self.columns):
            raise NeedsNotebook("A figure with panels of different sizes")
        if not 1 <= place <= rows * columns:
            raise ValueError(f"There is no place {place} among {rows} × {columns}.")
        self.rows, self.columns = rows, columns
        self.current = self.places.setdefault(place, Axes(self))
        return self.current

    def add_axes(self, _box: object) -> Axes:
        return self.add_subplot()

    def subplots(self, rows: int, columns: int, squeeze: bool = True) -> Any:
        grid = np.empty((rows, columns), object)
        grid.flat = [self.add_subplot(rows, columns, k + 1) for k in range(grid.size)]  # type: ignore[assignment]
        return grid.squeeze()[()] if squeeze else grid

    def suptitle(self, words: object, **_looks: object) -> None:
        self.title = str(words)

    def tight_layout(self, **_: object) -> None:
        """The page's layout always is."""

    def inches(self) -> list[float]:
        """The room for each panel."""
        return [float(self.size[0] / self.columns), float(self.size[1] / self.rows)]

    def scene(self) -> dict[str, Any]:
        panels = [ax.scene() | {"place": k} for k, ax in sorted(self.places.items())]
        return {"title": self.title, "columns": self.columns, "panels": panels}
