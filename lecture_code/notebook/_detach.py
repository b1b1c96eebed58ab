"""Let a figure or a check keep its data, whatever a reader later binds to its names."""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeAlias

Function: TypeAlias = Callable[..., Any]


def detached(function: Function) -> Function:
    """`function`, reading the notebook's names as they are now, whatever comes later.

    The notebook's other functions are copied too, since it may call them.
    """
    live = getattr(function, "__globals__", {})
    frozen = dict(live)

    def copy(value: Any) -> Any:  # noqa: ANN401
        if not (isinstance(value, FunctionType) and value.__globals__ is live):
            return value
        twin = FunctionType(
            value.__code__, frozen, None, value.__defaults__, value.__closure__
        )
        twin.__kwdefaults__ = value.__kwdefaults__
        return twin

    frozen.update({name: copy(value) for name, value in frozen.items()})
    return copy(function)


def cached(function: Function) -> Function:
    """Decorate the experiment behind a figure, to run it once for each setting.

    A slider can then take any value. Like a drawing function, the experiment keeps
    the data that it had when its cell ran.
    """
    return functools.cache(detached(function))
