"""Allreduce and Adasum as TensorFlow operators, with gradients.

    marchkit_ml.tensorflow.use_group(marchkit_ml.Group("my-job", rank, ranks))
    model.compile(marchkit_ml.tensorflow.distribute(keras.optimizers.Adam()), "mse")

The operators run on the CPU, eagerly or in a tf.function, but not under XLA. Every rank has to call
them in the same order, and a tf.function keeps that order.
"""

import ctypes
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import tensorflow as tf

from marchkit_ml import Group

__all__ = ["adasum", "allreduce", "distribute", "use_group"]

_Optimizer = TypeVar("_Optimizer")

_PATH = str(Path(__file__).with_name("_tensorflow_operators.so"))
_operators = tf.load_op_library(_PATH)
_library = ctypes.CDLL(_PATH)
_library.marchkit_tensorflow_missing.restype = ctypes.c_char_p
if _missing := _library.marchkit_tensorflow_missing():
    raise ImportError(f"this TensorFlow lacks {_missing.decode()}: install a later TensorFlow 2")

# The last is in use. An operator may still be running on an earlier one, so all are kept.
_groups: list[Group] = []


def use_group(group: Group) -> None:
    """Has the operators run among the ranks of `group` from now on."""
    if not isinstance(group, Group):
        raise TypeError(f"use_group takes a marchkit_ml.Group, and not {group!r}")
    runner = ctypes.c_void_p(group._runner)
    _groups.append(group)
    _library.marchkit_tensorflow_use(runner)


def allreduce(x: tf.Tensor, *, average: bool = False, name: str | None = None) -> tf.Tensor:
    """Returns the sum of the ranks' `x` in rank order, or for floats the average."""
    operator = _operators.marchkit_average if average else _operators.marchkit_sum
    return operator(tf.convert_to_tensor(x), name=name)


def adasum(x: tf.Tensor, *, name: str | None = None) -> tf.Tensor:
    """Returns the Adasum of the ranks' `x`."""
    return _operators.marchkit_adasum(tf.convert_to_tensor(x), name=name)


def distribute(optimizer: _Optimizer, *, use_adasum: bool = False) -> _Optimizer:
    """Makes a Keras optimiser average each gradient over the ranks, or Adasum it, and returns it."""
    apply = getattr(optimizer, "apply", None)
    if apply is None or isinstance(optimizer, type):
        raise TypeError(
            f"distribute takes a Keras 3 optimiser, such as Adam(), and not {optimizer!r}"
        )
    _agree_on_overflows()

    def combine(gradient: tf.Tensor | None) -> tf.Tensor | None:
        if gradient is None:
            return None
        return adasum(gradient) if use_adasum else allreduce(gradient, average=True)

    def apply_combined(grads: Sequence[tf.Tensor | None], *arguments: Any, **named: Any) -> Any:
        return apply([combine(gradient) for gradient in grads], *arguments, **named)

    optimizer.apply = apply_combined  # type: ignore[attr-defined]
    optimizer._marchkit_distributed = True  # type: ignore[attr-defined]
    return optimizer


@functools.cache
def _agree_on_overflows() -> None:
    """Under mixed_float16, `compile` wraps an optimiser in one that skips it after an overflow.

    The ranks have to skip the same steps, and Keras has no hook for that.
    """
    wrapper = tf.keras.optimizers.LossScaleOptimizer
    check_finite = wrapper.check_finite

    def check_all_finite(self: Any, grads: Sequence[tf.Tensor | None]) -> tf.Tensor:
        finite = check_finite(self, grads)
        if not hasattr(self.inner_optimizer, "_marchkit_distributed"):
            return finite
        return allreduce(tf.cast(~finite, tf.float32)) == 0

    wrapper.check_finite = check_all_finite


# Each gradient is that of the sum of the ranks' losses.


def _sum_gradient(_: tf.Operation, gradient: tf.Tensor) -> tf.Tensor:
    return allreduce(gradient)


def _average_gradient(_: tf.Operation, gradient: tf.Tensor) -> tf.Tensor:
    return allreduce(gradient, average=True)


def _adasum_gradient(operation: tf.Operation, gradient: tf.Tensor) -> tf.Tensor:
    """Gathers every rank's input, and differentiates Adasum's formula by this rank's."""
    group, x = _groups[-1], operation.inputs[0]
    mine = [x if rank == group.rank else tf.zeros_like(x) for rank in range(group.ranks)]
    level = tf.unstack(tf.cast(allreduce(tf.stack(mine)), tf.float64), group.ranks)
    own = level[group.rank]
    total = allreduce(tf.cast(tf.convert_to_tensor(gradient), tf.float64))
    with tf.GradientTape() as tape:
        tape.watch(own)
        while len(level) > 1:
            level = [_combine(*level[i : i + 2]) for i in range(0, len(level), 2)]
    return tf.cast(tape.gradient(level[0], own, output_gradients=total), x.dtype)


def _combine(a: tf.Tensor, b: tf.Tensor | None = None) -> tf.Tensor:
    if b is None:
        return a
    dot = tf.reduce_sum(a * b)
    a_part, b_part = [
        (1 - tf.math.divide_no_nan(dot, 2 * tf.reduce_sum(x * x))) * x for x in (a, b)
    ]
    return a_part + b_part


tf.RegisterGradient("MarchkitSum")(_sum_gradient)
tf.RegisterGradient("MarchkitAverage")(_average_gradient)
tf.RegisterGradient("MarchkitAdasum")(_adasum_gradient)
