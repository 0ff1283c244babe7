import ctypes
import threading
import unittest
from pathlib import Path

import numpy as np

from warpsim import _driver
from warpsim._fat_binary import fat_binary
from warpsim.arrays import mirrored, to_device, zeros
from warpsim.timing import milliseconds

# Adds 1 to each of the ints that lie `stride` bytes apart, a block to each.
INCREMENT = """
.version 7.0
.target sm_50
.address_size 64
.visible .entry increment(.param .u64 start, .param .s32 stride) {
  .reg .b32 block, step;
  .reg .b64 place;
  ld.param.u64 place, [start];
  ld.param.s32 step, [stride];
  mov.u32 block, %ctaid.x;
  mad.wide.s32 place, block, step, place;
  red.add.s32 [place], 1;
  ret;
}"""


def increment(array, image=INCREMENT.encode()):
    function = _driver.create("cuModuleGetFunction", _driver.create("cuModuleLoadData", image), b"increment")
    values = ctypes.c_uint64(array.data_ptr()), ctypes.c_int(array.strides[0])
    arguments = (ctypes.c_void_p * 2)(*map(ctypes.addressof, values))
    _driver.call("cuLaunchKernel", function, array.shape[0], 1, 1, 1, 1, 1, 0, None, arguments, None)


class Arrays(unittest.TestCase):
    def test_random_views_that_overlap_change_as_in_numpy(self):
        random = np.random.default_rng(19)
        for _ in range(40):
            actual = random.integers(100, size=(2, 9, 7), dtype=np.int32)
            expected = actual.copy()
            picks = [(random.integers(2), random.integers(2), random.integers(7),
                      slice(random.integers(7), None, random.choice([-3, -1, 1, 2]))) for _ in range(4)]

            def views(array):
                return [(array[plane].T if turned else array[plane])[line, part] for plane, turned, line, part in picks]

            with mirrored(["text", *views(actual)]) as (text, *mirrors):
                self.assertEqual(text, "text")
                for mirror in mirrors:
                    increment(mirror)
            for view in views(expected):
                view += 1
            np.testing.assert_array_equal(actual, expected, str(picks))

    def test_read_only_empty_and_scalar_arrays_pass(self):
        values = [np.broadcast_to(np.int32(3), (2, 4)), np.empty((0, 3)), np.array(5)]
        with mirrored(values) as mirrors:
            for value, mirror in zip(values, mirrors):
                np.testing.assert_array_equal(mirror.numpy(), value, strict=True)

    def test_what_a_kernel_cannot_read_is_refused(self):
        for array in np.array([None]), np.zeros(2, ">f4"):
            self.assertRaisesRegex(TypeError, "astype", to_device, array)
        self.assertRaisesRegex(_driver.DriverError, "out of memory", zeros, 1 << 50)

    def test_an_array_stays_on_the_device_for_any_thread(self):
        array = to_device(np.arange(6, dtype=np.int32).reshape(2, 3).T)
        self.assertEqual(array.stride(), (2, 1))
        before = array.clone()
        thread = threading.Thread(target=increment, args=[array])
        thread.start()
        thread.join()
        self.assertEqual(np.asarray(array).tolist(), [[1, 3], [2, 4], [3, 5]])
        self.assertEqual(array.copy_(before).numpy()[:, 0].tolist(), [0, 1, 2])
        self.assertFalse(array.zero_().numpy().any())


class Device(unittest.TestCase):
    def test_time_repeats_and_grows_with_the_work(self):
        few, many = zeros(10, np.int32), zeros(20000, np.int32)
        times = [milliseconds(lambda: increment(array)) for array in (few, many, few)]
        self.assertAlmostEqual(times[0], times[2], delta=0.02 * times[0])
        self.assertGreater(times[1], 3 * times[0])

    def test_an_old_chip_reports_a_capability_that_compilers_know(self):
        self.assertEqual(_driver.capability(), (7, 5))

    def test_the_driver_reads_the_packages_fat_binary(self):
        array = zeros(1, np.int32)
        increment(array, fat_binary(INCREMENT, b"a cubin for another chip"))
        self.assertEqual(array.numpy()[0], 1)

    def test_every_entry_point_is_found_by_its_name_and_version(self):
        driver = ctypes.CDLL("libcuda.so.1")
        table = Path(__file__).parents[2] / "testbench/cuda/entry_points.txt"
        for name, *words in (line.split() for line in table.read_text().splitlines() if line.startswith("cu")):
            version = next((int(word) for word in words if word.isdigit()), 0)
            twin = name + "".join(word for word in words if word.startswith("_"))
            for flags, exported in (1, name), (2, twin):
                found = ctypes.c_void_p()
                driver.cuGetProcAddress_v2(name.split("_v")[0].encode(), ctypes.byref(found), version,
                                           ctypes.c_uint64(flags), None)
                self.assertEqual(found.value, ctypes.cast(driver[exported], ctypes.c_void_p).value, exported)
