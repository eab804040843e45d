"""marchkit_ml.Group on NumPy's arrays."""

import functools
import os
import signal
import threading
import unittest

import marchkit_ml as ml
import numpy as np
import ranks
from ranks import FOLDER, RANK, RANKS


def inputs(n, dtype):
    random = np.random.default_rng(n)
    return [
        (random.normal(1, 1, n) * 30).astype(np.int64 if dtype == np.uint8 else dtype).astype(dtype)
        for _ in range(RANKS)
    ]


def tree(arrays):
    while len(arrays) > 1:
        for a, b in zip(arrays[::2], arrays[1::2], strict=False):
            dot = a @ b
            a[:] = (1 - dot / (2 * (a @ a))) * a + (1 - dot / (2 * (b @ b))) * b
        arrays = arrays[::2]
    return arrays[0]


class Rank(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.group = cls.enterClassContext(ml.Group(FOLDER.name, RANK, RANKS, timeout=100))

    def check_sums_are_numpys_in_rank_order(self):
        self.assertEqual((self.group.rank, self.group.ranks), (RANK, RANKS))
        for n in (0, 5, 100_003):
            for dtype in (np.float16, np.float32, np.float64, np.uint8, np.int32, np.int64):
                arrays = inputs(n, dtype)
                wide = np.float32 if dtype == np.float16 else dtype
                expected = functools.reduce(np.add, [x.astype(wide) for x in arrays])
                out = np.empty(n, dtype)
                self.group.allreduce(out, arrays[RANK])
                np.testing.assert_array_equal(out, expected.astype(dtype))

    def check_an_f16_average_does_not_overflow(self):
        x = np.full((2, 3), 65504, np.float16)
        self.group.allreduce(x, x, average=True)
        np.testing.assert_array_equal(x, 65504)

    def check_adasum_takes_tensors_one_by_one(self):
        arrays, out = inputs(1000, np.float64), np.empty(1000)
        self.group.adasum(out, arrays[RANK], np.array([10, 990]))
        parts = [tree([x[part].copy() for x in arrays]) for part in (np.s_[:10], np.s_[10:])]
        np.testing.assert_allclose(out, np.concatenate(parts), atol=1e-9)
        self.group.adasum(out, arrays[RANK])
        np.testing.assert_allclose(out, tree(arrays), atol=1e-9)

    def check_one_ranks_bad_argument_fails_all(self):
        x, last = np.ones(4), RANK == RANKS - 1
        for bad, error, message in [
            (lambda: self.group.allreduce(x[::2], x[::2]), ValueError, "not C-contiguous"),
            (lambda: self.group.allreduce(x, [1.0] * 4), TypeError, "no DLPack array"),
            (lambda: self.group.allreduce(x, x.view(np.int64)), TypeError, "is int64, but"),
            (lambda: self.group.allreduce(x[1:], x[:3]), ValueError, "overlap"),
            (lambda: self.group.adasum(x, x, [3]), ValueError, "its tensors have 3"),
            (lambda: self.group.adasum(x, x, [5, -1]), ValueError, r"`lengths\[1\]` is no length"),
        ]:
            if last:
                self.assertRaisesRegex(error, message, bad)
            else:
                self.assertRaisesRegex(ValueError, "bad argument", self.group.allreduce, x, x)
        if RANKS > 1:
            part = x[last:]
            self.assertRaisesRegex(RuntimeError, "from 3 to 4", self.group.allreduce, part, part)
        self.group.allreduce(x, x)
        np.testing.assert_array_equal(x, RANKS)


class Killed(unittest.TestCase):
    def check(self):
        group, x = ml.Group(FOLDER.name, RANK, RANKS), np.ones(1)
        if RANK == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        self.assertRaisesRegex(RuntimeError, "rank 1 has ended", group.allreduce, x, x)
        self.assertRaisesRegex(RuntimeError, "failed earlier", group.allreduce, x, x)


class GroupTest(unittest.TestCase):
    def test_ranks(self):
        for count in (1, 2, 3):
            ranks.start(Rank, count)

    def test_a_killed_rank(self):
        ranks.start(Killed, 2, killed=1)

    def test_threads_can_be_ranks_since_the_gil_is_released(self):
        arrays = [np.ones(3), np.ones(3)]

        def run(rank):
            with ml.Group(f"threads {os.getpid()}", rank, 2, timeout=100) as group:
                group.allreduce(arrays[rank], arrays[rank])

        other = threading.Thread(target=run, args=[1])
        other.start()
        run(0)
        other.join()
        np.testing.assert_array_equal(arrays, 2)

    def test_refusals(self):
        name, x = f"refusals {os.getpid()}", np.ones(1)
        self.assertRaisesRegex(ValueError, "no rank 2 among 2", ml.Group, name, 2, 2)
        self.assertRaisesRegex(ValueError, "has 200 bytes", ml.Group, "é" * 100, 0, 1)
        with self.assertRaisesRegex(RuntimeError, "rank 1 has not joined"):
            ml.Group(name, 0, 2, timeout=0.01)
        group = ml.Group(name, 0, 1)
        group.close()
        group.close()
        self.assertRaisesRegex(RuntimeError, "is closed", group.allreduce, x, x)


if __name__ == "__main__":
    ranks.main()
