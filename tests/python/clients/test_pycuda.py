import unittest

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import driver, gpuarray
from pycuda.compiler import SourceModule


class PyCuda(unittest.TestCase):
    def test_a_module_with_options_and_a_constant_runs(self):
        module = SourceModule("__constant__ int factor; __global__ void scale(int* x) { x[threadIdx.x] *= factor; }",
                              options=["-O3"], cache_dir=False)
        driver.memcpy_htod(module.get_global("factor")[0], np.int32([3]))
        x = np.arange(32, dtype=np.int32)
        module.get_function("scale")(driver.InOut(x), block=(32, 1, 1))
        np.testing.assert_array_equal(x, 3 * np.arange(32))

    def test_its_arrays_compute(self):
        x = gpuarray.to_gpu(np.arange(1000, dtype=np.float32))
        self.assertEqual(gpuarray.sum(2 * x).get(), 999000)
