"""An answer as JSON, since whatever leaves the sandbox must be unable to act."""

from typing import Any

import numpy as np


class _Other:
    def __repr__(self) -> str:
        return "something other than numbers"


def encode(value: object) -> object:
    if value is None:
        return None
    if isinstance(value, tuple | list):
        kind = "tuple" if isinstance(value, tuple) else "list"
        return {kind: [*map(encode, value)]}
    try:
        array = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError):
        return {}
    return {"shape": array.shape, "numbers": array.ravel().tolist()}


def decode(data: Any) -> object:  # noqa: ANN401
    match data:
        case None:
            return None
        case {"tuple": list(items)}:
            return tuple(map(decode, items))
        case {"list": list(items)}:
            return [*map(decode, items)]
        case {"shape": list(shape), "numbers": list(numbers)}:
            return np.array(numbers, dtype=np.float64).reshape(shape)[()]
    return _Other()
