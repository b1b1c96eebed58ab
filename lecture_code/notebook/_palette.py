"""One palette, in which each colour keeps one meaning."""

from matplotlib.colors import LinearSegmentedColormap

# Hues of the Okabe-Ito palette, darkened so that they also serve for text on white.
DATA = "#333333"
"""Training data, and anything measured on them."""
MODEL = "#c84e00"
"""The fitted model."""
TRUTH = "#00805d"
"""The truth: the curve behind simulated data, or an exact answer."""
HELD_OUT = "#b04a8c"
"""Held-out data, and anything measured on them."""
RIVAL = "#0068a5"
"""A second model or method, set against the first."""
POSITIVE = "#d98c00"
"""The class +1, and positive weights."""
NEGATIVE = "#3c9bd6"
"""The class -1, and negative weights."""
MUTED = "#767676"
"""Guides, contours and remarks."""
SIGNED = LinearSegmentedColormap.from_list(
    "signed", ["#0a4f7d", NEGATIVE, "white", POSITIVE, "#7a4a00"]
)
"""A colour map from negative through white to positive."""
INK = LinearSegmentedColormap.from_list("ink", ["white", "black"])
