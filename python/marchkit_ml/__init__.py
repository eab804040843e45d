"""marchkit's kernels for any DLPack array, on the CPU or on a GPU.

    marchkit_ml.reduce(total, [mine, theirs])

Each function writes into its first argument, copies nothing, and releases the GIL. Arrays are
C-contiguous and on one device. An output may be exactly one of the inputs. float16 and bfloat16 are
computed in float32 and rounded once.

On a GPU the work is queued on `stream`, by default the current one of the arrays' framework, and
nothing waits for it. `stream` is an object with `__cuda_stream__`, or a stream's handle.

`Group` combines arrays across processes.
"""

from collections.abc import Iterable
from typing import Literal

from marchkit_ml import _native
from marchkit_ml._group import Group
from marchkit_ml._protocols import Array, Stream

__all__ = [
    "Group",
    "adasum",
    "convert",
    "dot_norms",
    "pack",
    "reduce",
    "scale",
    "scaled_add",
    "unpack",
]


def reduce(
    out: Array,
    inputs: Iterable[Array],
    op: Literal["sum", "product", "min", "max"] = "sum",
    *,
    stream: Stream = None,
) -> None:
    """Folds the inputs from left to right, element by element.

    "min" and "max" propagate NaN. Sums and products of integers wrap.
    """
    _native.reduce(out, inputs, op, stream)


def convert(out: Array, x: Array, *, stream: Stream = None) -> None:
    """Converts between floating types, correctly rounded."""
    _native.convert(out, x, stream)


def scale(out: Array, x: Array, factor: float, *, stream: Stream = None) -> None:
    """Sets `out` to `factor * x`. Integers are rounded to nearest even, and saturate."""
    _native.scale(out, x, factor, stream)


def scaled_add(
    out: Array, a_factor: float, a: Array, b_factor: float, b: Array, *, stream: Stream = None
) -> None:
    """Sets `out` to `a_factor * a + b_factor * b`, for floating types."""
    _native.scaled_add(out, a_factor, a, b_factor, b, stream)


def dot_norms(out: Array, a: Array, b: Array, *, stream: Stream = None) -> None:
    """Sets the three float64 of `out` to a.b, |a|^2 and |b|^2, for floating types."""
    _native.dot_norms(out, a, b, stream)


def adasum(out: Array, a: Array, b: Array, *, stream: Stream = None) -> None:
    """Sets `out` to (1 - a.b / (2 |a|^2)) a + (1 - a.b / (2 |b|^2)) b, for floating types."""
    _native.adasum(out, a, b, stream)


def pack(
    buffer: Array, tensors: Iterable[Array], factor: float = 1.0, *, stream: Stream = None
) -> None:
    """Multiplies tensors of one floating type by `factor`, and lays them end to end in `buffer`.

    `buffer` has as many elements as they have together, of any floating type.
    """
    _native.pack(buffer, tensors, factor, stream)


def unpack(
    tensors: Iterable[Array], buffer: Array, factor: float = 1.0, *, stream: Stream = None
) -> None:
    """Fills the tensors from `buffer`, multiplied by `factor`: the reverse of `pack`."""
    _native.unpack(tensors, buffer, factor, stream)
