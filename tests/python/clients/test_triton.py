import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor

import warpsim.triton

sys.path.append(str(Path(__file__).parents[3] / "testbench/kernels"))
import triton_kernels  # noqa: E402

warpsim.triton.activate()


@triton.autotune([triton.Config({"BLOCK": size}, num_warps=1) for size in (2048, 32)], [], restore_value=["x"])
@triton.jit
def double(x, stride, BLOCK: tl.constexpr):
    places = x + stride * (tl.program_id(0) * BLOCK + tl.arange(0, BLOCK))
    tl.store(places, 2 * tl.load(places))


@triton.jit
def transpose(source, out):
    target = tl.make_tensor_descriptor(out, [64, 32], [32, 1], [64, 32])
    target.store([0, 0], source.load([0, 0]).T)


class Triton(unittest.TestCase):
    def test_the_examples_match_numpy(self):
        triton_kernels.run_softmax()
        triton_kernels.run_matmul(256)
        triton_kernels.run_attention()

    def test_tuning_restores_an_array_and_prefers_to_use_many_sms(self):
        x = np.ones((2048, 32), np.float32)
        double[lambda tile: (2048 // tile["BLOCK"],)](x=x[:, 1], stride=32)
        self.assertEqual(x.sum(0)[:3].tolist(), [2048, 4096, 2048])
        self.assertEqual(double.best_config.kwargs, {"BLOCK": 32})

    def test_descriptors_are_made_on_the_host_and_on_the_device(self):
        x = np.arange(32 * 64, dtype=np.float32).reshape(32, 64)
        out = np.empty((64, 32), np.float32)
        transpose[(1,)](TensorDescriptor.from_tensor(warpsim.triton.to_device(x), [32, 64]), out)
        np.testing.assert_array_equal(out, x.T)

    def test_a_fault_names_its_line_of_python(self):
        with tempfile.TemporaryDirectory() as folder:
            script = Path(folder, "stray.py")
            script.write_text("import numpy, triton, triton.language as tl, warpsim.triton\n"
                              "warpsim.triton.activate()\n"
                              "@triton.jit\n"
                              "def stray(x):\n"
                              "    tl.store(x + (1 << 20), 1)\n"
                              "stray[(1,)](numpy.zeros(4))\n")
            errors = subprocess.run([sys.executable, script], capture_output=True, text=True).stderr
        self.assertRegex(errors, r"stray\.py:5.*out-of-bounds store")
        self.assertIn("DriverError", errors)
