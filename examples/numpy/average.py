"""Averages f16 gradients with libmarchkit.so, straight on NumPy's arrays.

tools/bazel build //core:libmarchkit.so
python examples/numpy/average.py bazel-bin/core/libmarchkit.so
"""

import ctypes
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The values of marchkit.h.
SUM = 0
TYPES = {"float16": 0, "float32": 2, "float64": 3, "int8": 4, "uint8": 5, "int32": 6, "int64": 7}


class Kernels:
    """The two kernels that an average needs."""

    def __init__(self, path: Path) -> None:
        self._library = library = ctypes.CDLL(path.absolute())
        enum, pointer, size = ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t
        library.marchkit_reduce.argtypes = [enum, enum, pointer, pointer, size, size]
        library.marchkit_scale.argtypes = [enum, pointer, pointer, ctypes.c_double, size]
        library.marchkit_kernel_cpu.restype = ctypes.c_char_p

    @property
    def cpu(self) -> str:
        """The variant that this machine uses."""
        return str(self._library.marchkit_kernel_cpu(), "ascii")

    def average(self, arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """Sums in one pass, and scales the sum in place."""
        inputs = [np.ascontiguousarray(array) for array in arrays]
        out = np.empty_like(inputs[0])
        if any((array.shape, array.dtype) != (out.shape, out.dtype) for array in inputs):
            raise ValueError("the arrays must have the same shape and type")
        kind, address, count = TYPES[str(out.dtype)], out.ctypes.data, len(inputs)
        pointers = (ctypes.c_void_p * count)(*(array.ctypes.data for array in inputs))
        status = self._library.marchkit_reduce(SUM, kind, address, pointers, count, out.size)
        status = status or self._library.marchkit_scale(kind, address, address, 1 / count, out.size)
        if status:
            raise RuntimeError(f"marchkit returned status {status}")
        return out


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    kernels = Kernels(Path(sys.argv[1]))
    gradients = np.random.default_rng(0).standard_normal((8, 100_001)).astype(np.float16)
    average = kernels.average(list(gradients))

    expected = gradients.astype(np.float32).sum(axis=0).astype(np.float16) / np.float16(8)
    np.testing.assert_array_equal(average, expected)
    print(f"The {kernels.cpu} variant averaged 8 gradients, and NumPy agrees to the bit.")


if __name__ == "__main__":
    main()
