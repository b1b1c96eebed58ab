"""Reverse-mode automatic differentiation over NumPy arrays.

Each operation returns a `Tensor` that holds its value and a link to each input. A link
carries a rule, which turns g, the derivative with respect to the result, into that
input's share of it. Plain numbers and arrays are constants, and get no link.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partialmethod
from heapq import heappop, heappush
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from lecture_code import _checks, special
from lecture_code._types import Array

_Operand: TypeAlias = "Tensor | ArrayLike"
_Rule: TypeAlias = Callable[[Array], Array]
_Axes: TypeAlias = int | tuple[int, ...] | None
_TESTS = np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal
_ARITHMETIC: dict[np.ufunc, str] = {np.add: "add", np.subtract: "sub"}
_ARITHMETIC |= {np.multiply: "mul", np.divide: "truediv", np.matmul: "matmul"}


def _in_place(name: str) -> Callable[[Tensor, _Operand], Tensor]:
    def method(x: Tensor, other: _Operand) -> Tensor:
        result = getattr(x, f"__{name}__")(other)
        is_shift = name in ("add", "sub") and not isinstance(other, Tensor)
        if is_shift and not x._links and result.shape == x.shape:
            x._array = result._array  # Its slope is 1, so the links to x still hold.
            return x
        x._outdated = True  # NumPy would change x under all its names, and we cannot.
        return result

    return method


class Tensor:
    """An array that remembers how it was computed.

    It has `+`, `-`, `*`, `/`, `@`, a constant power, `abs`, indexing and comparisons,
    as in NumPy. Train a tensor that you made with `w -= step`: unlike `w = w - step`,
    that changes `w` itself, and adds nothing to the record.
    """

    grad: Array | None = None
    """The derivative from the latest `backward` that reached it; read-only."""
    _links: tuple[tuple[Tensor, _Rule], ...] = ()
    _depth = 0  # The longest chain of operations that led here.
    _watchers: frozenset[Callable[[Tensor], None]] = frozenset()  # See `grad`.
    _outdated = False  # Whether `+=` or the like made another tensor in its place.
    __pandas_priority__ = 5000  # So pandas leaves `series * tensor` to the tensor.

    def __init__(self, value: ArrayLike) -> None:
        self.value = value

    @property
    def value(self) -> Array:
        """The numbers. They are read-only, since the rules need them as they were."""
        for watcher in self._watchers:
            watcher(self)
        return _value(self)

    @value.setter
    def value(self, value: ArrayLike) -> None:
        self._array = _frozen(_checks.numbers("value", value).copy())

    def detach(self) -> Array:
        """The `value`, when you mean it as a constant. Inside `grad`, use this."""
        return _value(self)

    def backward(self) -> None:
        """Set `grad` in each tensor that this number came from.

        Unlike PyTorch's, a second call replaces the derivatives, and does not add.
        """
        if self.value.size != 1:
            raise ValueError(
                f"backward needs one number, but this tensor has shape {self.shape}; "
                "take its sum or mean first."
            )
        # Deepest first, so every use of a tensor has reported before its own turn.
        waiting = [(-self._depth, id(self), self)]
        totals: dict[Tensor, Array] = {self: np.ones(self.shape)}
        while waiting:
            node = heappop(waiting)[-1]
            node.grad = _frozen(totals.pop(node))
            for source, rule in node._links:
                share = _unbroadcast(rule(node.grad), source.shape)
                if source not in totals:
                    heappush(waiting, (-source._depth, id(source), source))
                totals[source] = totals[source] + share if source in totals else share

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of `value`, and of `grad`."""
        return self._array.shape

    @property
    def T(self) -> Tensor:
        """The transpose."""
        return _record(_value(self).T, (self, lambda g: g.T))

    def reshape(self, *shape: Any) -> Tensor:  # noqa: ANN401
        """The same numbers in another shape."""
        a = _value(self)
        return _record(a.reshape(*shape), (self, lambda g: g.reshape(a.shape)))

    def sum(self, axis: _Axes = None, *, keepdims: bool = False) -> Tensor:
        """The sum along some axes. Each term gets a copy of g."""
        total, ones = _value(self).sum(axis, keepdims=True), np.ones(self.shape)
        result = _record(total, (self, lambda g: g * ones))
        return result if keepdims else result.reshape(total.squeeze(axis).shape)

    def mean(self, axis: _Axes = None, *, keepdims: bool = False) -> Tensor:
        """The mean along some axes."""
        total = self.sum(axis, keepdims=keepdims)
        return total * (_value(total).size / _value(self).size)

    def __getitem__(self, index: Any) -> Tensor:  # noqa: ANN401
        def rule(g: Array) -> Array:  # An entry that was picked twice gets a sum.
            return np.bincount(k.flat, g.flat, a.size).reshape(a.shape).astype(float)

        a = _value(self)
        k = np.array(np.arange(a.size).reshape(a.shape)[index])
        return _record(a[index], (self, rule))

    def __add__(self, other: _Operand) -> Tensor:
        a, b = _value(self), _value(other)
        return _record(a + b, (self, lambda g: g), (other, lambda g: g))

    def __mul__(self, other: _Operand) -> Tensor:
        a, b = _value(self), _value(other)
        return _record(a * b, (self, lambda g: g * b), (other, lambda g: g * a))

    def __pow__(self, power: float) -> Tensor:
        a, p = _value(self), Tensor(power).value
        # The power 0 has slope 0, even at a = 0, where a ** -1 is infinite.
        return _record(a**p, (self, lambda g: g * p * a ** np.where(p, p - 1, 0)))

    def __abs__(self) -> Tensor:
        return self * np.sign(_value(self))

    def __neg__(self) -> Tensor:
        return self * -1

    def __sub__(self, other: _Operand) -> Tensor:
        a, b = _value(self), _value(other)
        return _record(a - b, (self, lambda g: g), (other, lambda g: -g))

    def __rsub__(self, other: _Operand) -> Tensor:
        return -self + other

    def __truediv__(self, other: _Operand) -> Tensor:
        a, b = _value(self), _value(other)
        return _record(a / b, (self, lambda g: g / b), (other, lambda g: -g * a / b**2))

    def __rtruediv__(self, other: _Operand) -> Tensor:
        return self**-1 * other

    def __matmul__(self, other: _Operand) -> Tensor:
        return _matmul(self, other)

    def __rmatmul__(self, other: _Operand) -> Tensor:
        return _matmul(other, self)

    __radd__, __rmul__, __hash__ = __add__, __mul__, object.__hash__
    __iadd__, __isub__, __imul__ = map(_in_place, ("add", "sub", "mul"))
    __itruediv__, __ipow__, __imatmul__ = map(_in_place, ("truediv", "pow", "matmul"))
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(partialmethod, _TESTS)

    def __iter__(self) -> Iterator[Tensor]:
        return (self[k] for k in range(len(self._array)))

    def __array__(self, *_: object, **__: object) -> Array:
        raise TypeError(
            "Neither NumPy nor another grad can record what it does to a Tensor. Use "
            "the operations of autodiff, or .detach() if you need no derivative."
        )

    __array_function__ = __array__

    def __array_ufunc__(self, f: np.ufunc, how: str, *x: _Operand, **k: int) -> object:
        """NumPy calls this for `array * tensor`, and also for `np.exp(tensor)`."""
        if (how, k) == ("__call__", {}) and f in _TESTS:
            return f(*map(_value, x))
        if (how, k) == ("__call__", {}) and f in _ARITHMETIC and x[1] is self:
            return getattr(self, f"__r{_ARITHMETIC[f]}__")(x[0])
        return self.__array__()

    def __bool__(self) -> bool:
        return bool(_value(self))

    def __repr__(self) -> str:
        return f"Tensor({np.array2string(_value(self), prefix='Tensor(')})"


def _value(x: _Operand) -> Array:
    x = x if isinstance(x, Tensor) else Tensor(x)
    if x._outdated:
        raise ValueError(
            "An operator such as *= has replaced this tensor. To train w, write "
            "w -= array, where w = Tensor(...); otherwise write a = a * b in full."
        )
    return x._array


def _frozen(array: Array) -> Array:
    array = np.asarray(array)
    array.flags.writeable = False
    return array


def _record(value: Array, *links: tuple[_Operand, _Rule]) -> Tensor:
    """The result of an operation, linked to those of its inputs that are tensors."""
    result = object.__new__(Tensor)
    result._array = _frozen(value)
    result._links = tuple((x, rule) for x, rule in links if isinstance(x, Tensor))
    result._depth = 1 + max((x._depth for x, _ in result._links), default=0)
    result._watchers = frozenset().union(*(x._watchers for x, _ in result._links))
    return result


def _unbroadcast(g: Array, shape: tuple[int, ...]) -> Array:
    """Broadcasting uses a value many times, so add up what comes back."""
    padded = (1,) * (g.ndim - len(shape)) + shape
    spread = tuple(k for k, n in enumerate(padded) if n != g.shape[k])
    return (g.sum(spread) if spread else g).reshape(shape)


def _matmul(left: _Operand, right: _Operand) -> Tensor:
    a, b = _value(left), _value(right)
    if {a.ndim, b.ndim} - {1, 2} or a.shape[-1] != len(b):
        raise ValueError(
            f"@ got the shapes {a.shape} and {b.shape}; it needs vectors or matrices, "
            "and the last length of the first must be the first length of the second."
        )
    # A vector is one row on the left, and one column on the right.
    A, B = a.reshape(-1, len(b)), b.reshape(len(b), -1)
    return _record(
        a @ b,
        (left, lambda g: (g.reshape(len(A), -1) @ B.T).reshape(a.shape)),
        (right, lambda g: (A.T @ g.reshape(len(A), -1)).reshape(b.shape)),
    )


def exp(x: _Operand) -> Tensor:
    """The exponential of each entry."""
    z = np.exp(_value(x))
    return _record(z, (x, lambda g: g * z))


def log(x: _Operand) -> Tensor:
    """The natural logarithm of each entry."""
    a = _value(x)
    return _record(np.log(a), (x, lambda g: g / a))


def tanh(x: _Operand) -> Tensor:
    """The hyperbolic tangent of each entry."""
    z = np.tanh(_value(x))
    return _record(z, (x, lambda g: g * (1 - z**2)))


def sigmoid(x: _Operand) -> Tensor:
    """1 / (1 + exp(-x)), for each entry."""
    z = special.sigmoid(_value(x))
    return _record(z, (x, lambda g: g * z * (1 - z)))


def softplus(x: _Operand) -> Tensor:
    """log(1 + exp(x)), for each entry, without overflow."""
    a = _value(x)
    return _record(special.softplus(a), (x, lambda g: g * special.sigmoid(a)))


def relu(x: _Operand) -> Tensor:
    """max(x, 0), for each entry. At 0 its slope is taken to be 0."""
    a = _value(x)
    return _record(np.maximum(a, 0), (x, lambda g: g * (a > 0)))


def linear(x: _Operand, W: _Operand, b: _Operand) -> Tensor:
    """A layer's sums, x @ W.T + b, with a row of x for each example."""
    return _matmul(x, W.T if isinstance(W, Tensor) else _value(W).T) + b


def cross_entropy(sums: _Operand, labels: ArrayLike) -> Tensor:
    """The mean of (9.5), from sums of shape (N, K) and N labels from 0 to K - 1."""
    a, labels = _value(sums), _checks.column("labels", labels)
    if a.ndim != 2 or len(a) != len(labels):
        raise ValueError(
            f"sums has shape {a.shape} and there are {len(labels)} labels; give a row "
            "for each label, and a column for each class."
        )
    y = labels[:, None] == np.arange(a.shape[1])
    if len(strays := labels[~y.any(axis=1)]):
        raise ValueError(
            f"labels holds {strays[0]:g}; number the classes 0 to {a.shape[1] - 1}."
        )
    error = np.mean(special.log_sum_exp(a) - a[y])
    return _record(error, (sums, lambda g: g * (special.softmax(a) - y) / len(a)))


def convolve(images: _Operand, filters: _Operand) -> Tensor:
    """Slide each filter over each image, with no flip or padding.

    Images of shape (N, channels, H, W) and filters of shape (F, channels, h, w) give
    maps of shape (N, F, H - h + 1, W - w + 1).
    """
    x, w = _value(images), _value(filters)
    fits = x.ndim == w.ndim == 4 and x.shape[1] == w.shape[1]
    if not fits or np.any(np.less(x.shape[2:], w.shape[2:])):
        raise ValueError(
            f"images has shape {x.shape} and filters has {w.shape}; they need shapes "
            "(N, channels, H, W) and (F, channels, h, w), with h <= H and w <= W."
        )
    n, rows, columns = len(x), x.shape[2] - w.shape[2] + 1, x.shape[3] - w.shape[3] + 1
    # With a column for each patch and a row for each filter, it is a matrix product.
    patches = sliding_window_view(x, (rows, columns), (2, 3))
    patches = patches.reshape(n, -1, rows * columns)
    maps = (w.reshape(len(w), -1) @ patches).reshape(n, len(w), rows, columns)

    def to_filters(g: Array) -> Array:
        return (g.reshape(n, len(w), -1) @ patches.mT).sum(axis=0).reshape(w.shape)

    def to_images(g: Array) -> Array:  # A pixel hears from each patch that it is in.
        shares, total = np.einsum("nfij,fcuv->uvncij", g, w), np.zeros(x.shape)
        for u, v in np.ndindex(w.shape[2:]):
            total[:, :, u : u + rows, v : v + columns] += shares[u, v]
        return total

    return _record(maps, (images, to_images), (filters, to_filters))


def max_pool(maps: _Operand, size: int) -> Tensor:
    """The largest entry in each size x size block of maps of shape (N, F, H, W).

    Entries that tie for the largest share g equally.
    """
    a, size = _value(maps), _checks.count("size", size)
    if a.ndim != 4 or a.shape[2] % size or a.shape[3] % size:
        raise ValueError(
            f"maps has shape {a.shape}; it needs shape (N, F, H, W), where H and W "
            f"are multiples of the size, {size}."
        )
    n, f, h, w = a.shape
    blocks = a.reshape(n, f, h // size, size, w // size, size)
    # NumPy is far quicker with the two short axes first.
    blocks = blocks.transpose(3, 5, 0, 1, 2, 4).copy()
    top = blocks.max(axis=(0, 1))

    def rule(g: Array) -> Array:
        winners = blocks == top
        shares = winners * (g / winners.sum(axis=(0, 1)))
        return shares.transpose(2, 3, 4, 0, 5, 1).reshape(a.shape)

    return _record(top, (maps, rule))


def grad(function: Callable[..., Tensor]) -> Callable[..., Any]:
    """The gradient of `function` with respect to its first argument.

    That argument is an array or a dict of arrays, and the gradient has the same form.
    Only the result's `value` may be read on the way. For any other, use `detach`.
    """

    def gradient(weights: ArrayLike | Mapping[Any, ArrayLike], *data: object) -> object:
        if not isinstance(weights, Mapping):
            return grad(lambda w: function(w[0], *data))({0: weights})[0]
        tensors = {name: Tensor(w) for name, w in weights.items()}
        taken: list[Tensor] = []
        for tensor in tensors.values():
            tensor._watchers = frozenset([taken.append])
        result = function(dict(tensors), *data)
        # An array taken out on the way has no links, so its share would be lost.
        if not isinstance(result, Tensor) or any(t is not result for t in taken):
            raise ValueError(
                "The function must return a Tensor, so do not take .value, backward or "
                "another grad on the way; for a constant, use .detach()."
            )
        result.backward()
        taken.clear()  # It refers to the result, and would keep the graph in memory.
        return {
            name: np.zeros(t.shape) if t.grad is None else t.grad.copy()
            for name, t in tensors.items()
        }

    return gradient
