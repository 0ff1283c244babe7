import unittest

import cupy
import numpy as np

from warpsim.arrays import to_device


class CuPy(unittest.TestCase):
    def setUp(self):
        self.host = np.random.default_rng(19).integers(-99, 99, (40, 50)).astype(np.float32)
        self.x = cupy.asarray(self.host)

    def test_generated_kernels_match_numpy(self):
        for compute in (lambda x: 3 * x + abs(x), lambda x: x.sum(), lambda x: x.cumsum(), lambda x: x.argmax(1),
                        lambda x: x[x > 0], lambda x: x.T.copy()):
            np.testing.assert_array_equal(compute(self.x).get(), compute(self.host))

    def test_sorting_matches_numpy(self):
        np.testing.assert_array_equal(cupy.sort(self.x, None).get(), np.sort(self.host, None))

    def test_a_raw_kernel_runs_in_a_graph(self):
        twice = cupy.RawKernel('extern "C" __global__ void twice(float* x) { x[threadIdx.x] *= 2; }', "twice")
        with cupy.cuda.Stream() as stream:
            stream.begin_capture()
            twice((1,), (50,), (self.x,))
            graph = stream.end_capture()
            graph.launch()
            graph.launch()
            np.testing.assert_array_equal(self.x.get()[0], 4 * self.host[0])

    def test_it_takes_warpsims_arrays(self):
        self.assertEqual(cupy.asarray(to_device(self.host)).sum().get(), self.host.sum())
