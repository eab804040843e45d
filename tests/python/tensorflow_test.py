"""marchkit_ml.tensorflow, on groups over shared memory and over mpi4py."""

import os
import subprocess
import sys
import unittest

import marchkit_ml
import numpy as np
import ranks
from ranks import FOLDER

if "CASE" in os.environ:
    import keras
    import marchkit_ml.tensorflow as ops
    import tensorflow as tf


class Rank(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with cls().assertRaisesRegex(tf.errors.FailedPreconditionError, "use_group first"):
            ops.allreduce(1.0)
        group = cls.make_group()
        ops.use_group(group)
        cls.rank, cls.ranks = group.rank, group.ranks

    @staticmethod
    def make_group():
        return marchkit_ml.Group(FOLDER.name, ranks.RANK, ranks.RANKS, timeout=200)

    def inputs(self, *shape):
        return np.random.default_rng(0).normal(1, 1, (self.ranks, *shape))

    def check_sums_and_averages_are_rounded_once(self):
        for dtype in (tf.float16, tf.bfloat16, tf.float32):
            each = tf.cast(self.inputs(300, 401), dtype)
            total = sum(tf.unstack(tf.cast(each, tf.float32))).numpy()
            for call in (ops.allreduce, tf.function(ops.allreduce)):
                for average, divisor in [(False, 1), (True, self.ranks)]:
                    actual = call(each[self.rank], average=average)
                    expected = (total / np.float32(divisor)).astype(dtype.as_numpy_dtype)
                    self.assertEqual(actual.numpy().tobytes(), expected.tobytes())
        for dtype in (tf.int8, tf.uint8, tf.int32, tf.int64, tf.float64):
            self.assertEqual(ops.allreduce(tf.constant(3, dtype)), 3 * self.ranks)
        self.assertEqual(ops.allreduce(tf.zeros([0, 2])).shape, [0, 2])

    def check_a_function_keeps_the_order_of_independent_calls(self):
        @tf.function
        def run(x):
            # Each rank has another of them ready last.
            parts = [x + i for i in range(8)]
            parts[self.rank] += 0 * tf.reduce_sum(tf.random.normal([1000, 1000]))
            ops.allreduce(x)  # Its result is unused, yet it has to run.
            return [ops.allreduce(part) for part in parts]

        self.assertEqual(run.get_concrete_function(tf.zeros([2])).output_shapes[0], [2])
        for _ in range(5):
            np.testing.assert_array_equal(run(tf.zeros([])), np.arange(8) * self.ranks)

    def check_gradients_are_those_of_the_total_loss(self):
        each, weights = self.inputs(4), self.inputs(2, 4)[:, 1]
        for operator in (ops.allreduce, lambda x: ops.allreduce(x, average=True), ops.adasum):

            def loss(x, operator=operator):
                return tf.reduce_sum(operator(x) ** 2 * weights[self.rank])

            @tf.function
            def gradient(x, loss=loss):
                with tf.GradientTape() as tape:
                    tape.watch(x)
                    value = loss(x)
                return tape.gradient(value, x)

            # By differences, in which one rank at a time moves.
            expected = np.empty_like(each)
            for rank, i in np.ndindex(each.shape):
                step = 1e-6 * np.eye(4)[i] * (rank == self.rank)
                change = loss(each[self.rank] + step) - loss(each[self.rank] - step)
                expected[rank, i] = ops.allreduce(change) / 2e-6
            for function in (gradient, gradient.python_function):
                actual = function(tf.constant(each[self.rank]))
                np.testing.assert_allclose(actual, expected[self.rank], rtol=1e-5, atol=1e-6)

    def check_adasum_is_the_kernels_for_two(self):
        if self.ranks == 2:
            a, b = self.inputs(1000).astype(np.float32)
            expected = np.empty_like(a)
            marchkit_ml.adasum(expected, a, b)
            np.testing.assert_allclose(ops.adasum([a, b][self.rank]), expected, atol=1e-6)

    def check_other_shapes_fail_every_rank(self):
        if self.ranks > 1:
            with self.assertRaisesRegex(tf.errors.InvalidArgumentError, "from 1 to 2 elements"):
                ops.allreduce(tf.ones([1 + (self.rank == 0)]))

    def fit(self, optimizer, rows):
        keras.utils.set_random_seed(0)
        layers = [keras.layers.Embedding(9, 4), keras.layers.Flatten(), keras.layers.Dense(1)]
        model = keras.Sequential(layers)
        model.compile(optimizer, "mse", steps_per_execution=2)
        x = np.random.default_rng(1).integers(9, size=(8, self.ranks, 2, 3))[:, rows]
        x = x.reshape(-1, 3)
        model.fit(x, x.sum(1) / 9, len(x) // 8, epochs=3, shuffle=False, verbose=0)
        return np.concatenate([weight.ravel() for weight in model.get_weights()])

    def check_keras_trains_as_one_process(self):
        shared = self.fit(ops.distribute(keras.optimizers.SGD(0.1)), self.rank)
        np.testing.assert_allclose(shared, self.fit(keras.optimizers.SGD(0.1), np.s_[:]), atol=1e-5)

    def check_keras_skips_a_step_on_all_ranks_if_one_overflows(self):
        optimizer = keras.optimizers.LossScaleOptimizer(ops.distribute(keras.optimizers.SGD(1.0)))
        weight = keras.Variable([0.0])
        for gradient in (1.0 if self.rank else np.inf, 2.0):
            optimizer.apply([optimizer.scale_loss(tf.constant([gradient]))], [weight])
        self.assertEqual(weight.numpy(), -2)

    def check_arguments_of_the_wrong_kind(self):
        for wrong in ("adam", keras.optimizers.SGD):
            self.assertRaisesRegex(TypeError, "such as Adam", ops.distribute, wrong)
        self.assertRaisesRegex(TypeError, "takes a marchkit_ml.Group", ops.use_group, "a")

    def check_keras_with_adasum_keeps_the_ranks_equal(self):
        weights = self.fit(ops.distribute(keras.optimizers.Adam(), use_adasum=True), self.rank)
        first = ops.allreduce(weights * (self.rank == 0))
        np.testing.assert_array_equal(weights, first)


class MpiRank(Rank):
    @staticmethod
    def make_group():
        from mpi4py import MPI

        group = marchkit_ml.Group.over_mpi(MPI.COMM_WORLD, timeout=200)
        assert (group.ranks, group.local_ranks) == (2, 1)
        return group


class TensorFlowTest(unittest.TestCase):
    def test_over_shared_memory(self):
        for count in (1, 2, 3):
            ranks.start(Rank, count)

    def test_over_mpi(self):
        install = ["third_party/conda/install.sh", "third_party/conda/mpich.lock"]
        mpi = subprocess.check_output(install, text=True).strip()
        variables = {"CASE": "MpiRank", "MARCHKIT_SHARED_MEMORY": "0", "PATH": f"{mpi}/bin:/bin"}
        variables |= {"MPI4PY_LIBMPI": f"{mpi}/lib/libmpi.so.12"}
        command = ["core/mpi/ranks_here.sh", f"{mpi}/bin/mpiexec", "2", sys.executable, __file__]
        isolated = ["tests/core/collective/two_machines.sh", *command]
        subprocess.run(isolated, env=os.environ | variables, check=True)


if __name__ == "__main__":
    ranks.main()
