"""matplotlib's colours, which its stand-in in the page cannot ask it for."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import colors

import lecture_code.notebook  # noqa: F401 (It sets the book's style.)


def colours() -> dict[str, Any]:
    """Each map is the hexadecimal of its colours, or of 64 along it."""
    names = colors.BASE_COLORS | colors.TABLEAU_COLORS | colors.CSS4_COLORS
    maps = {
        name: np.round(255 * each(np.linspace(0, 1, min(each.N, 64)))[:, :3])
        for name, each in mpl.colormaps.items()
        if not name.endswith("_r")
    }
    return {
        "names": {name: colors.to_hex(name) for name in names} | {"none": "#00000000"},
        "maps": {
            name: rgb.astype(np.uint8).tobytes().hex() for name, rgb in maps.items()
        },
        "map": mpl.rcParams["image.cmap"],
        "cycle": mpl.rcParams["axes.prop_cycle"].by_key()["color"],
    }
