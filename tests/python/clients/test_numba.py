import unittest

import numpy as np
from numba import cuda


@cuda.jit
def reverse_and_count(x, count):
    i = cuda.grid(1)
    value = x[i]
    cuda.atomic.add(count, 0, 1)
    cuda.cg.this_grid().sync()
    x[x.size - 1 - i] = value


class Numba(unittest.TestCase):
    def test_a_grid_synchronises(self):
        x, count = np.arange(256.0), np.zeros(1, np.int32)
        reverse_and_count[4, 64](x, count)
        np.testing.assert_array_equal(x, np.arange(256.0)[::-1])
        self.assertEqual(count[0], 256)

    def test_a_reduction_runs_after_the_device_is_closed(self):
        cuda.to_device(np.ones(4))
        cuda.close()
        self.assertEqual(cuda.reduce(lambda a, b: a + b)(np.arange(1000)), 499500)
