"""Imports examples/python's extension, which has to be on PYTHONPATH."""

import unittest

import gradients
import numpy as np


class ExtensionTest(unittest.TestCase):
    def test_rounds_once(self):
        inputs = np.random.default_rng(1).standard_normal((5, 1001)).astype(np.float16)
        out = np.empty(1001, np.float16)
        gradients.sum(out, *inputs)
        np.testing.assert_array_equal(out, inputs.astype(np.float32).sum(0).astype(np.float16))

    def test_refuses_arrays_that_do_not_fit(self):
        out = np.zeros(4)
        for bad in (np.ones(5), np.ones(8, np.float32), np.ones(8)[::2]):
            self.assertRaises(ValueError, gradients.sum, out, bad)
        self.assertRaises(ValueError, gradients.sum, out[:3], out[1:])
        self.assertRaises(ValueError, gradients.sum, out)
        self.assertFalse(out.any())


if __name__ == "__main__":
    unittest.main()
