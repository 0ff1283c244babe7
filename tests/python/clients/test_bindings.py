import unittest

import numpy as np
from cuda.bindings import driver, nvrtc, runtime


def checked(result):
    error, *values = result
    if error != 0:
        raise RuntimeError(error)
    return values[0] if values else None


class Bindings(unittest.TestCase):
    def test_a_cubin_from_nvrtc_runs_on_the_runtimes_memory(self):
        source = b'extern "C" __global__ void squares(int* x) { x[threadIdx.x] = threadIdx.x * threadIdx.x; }'
        program = checked(nvrtc.nvrtcCreateProgram(source, b"squares.cu", 0, [], []))
        checked(nvrtc.nvrtcCompileProgram(program, 1, [b"-arch=sm_90"]))
        cubin = bytes(checked(nvrtc.nvrtcGetCUBINSize(program)))
        checked(nvrtc.nvrtcGetCUBIN(program, cubin))

        result = np.zeros(32, np.int32)
        address = np.uint64([checked(runtime.cudaMalloc(result.nbytes))])
        library = checked(driver.cuLibraryLoadData(cubin, [], [], 0, [], [], 0))
        function = checked(driver.cuKernelGetFunction(checked(driver.cuLibraryGetKernel(library, b"squares"))))
        arguments = np.uint64([address.ctypes.data])
        checked(driver.cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, 0, arguments.ctypes.data, 0))
        checked(driver.cuMemcpyDtoH(result, int(address[0]), result.nbytes))
        np.testing.assert_array_equal(result, np.arange(32) ** 2)
