"""Simulated time, which is the same in every run and so needs no repeats."""

import contextlib
import ctypes
from collections.abc import Callable

from . import _driver


def milliseconds(work: Callable[[], object]) -> float:
    """How long the GPU takes for what `work` gives it, with none of its data in L2.

    That is how Triton times a kernel on a real card. Copies count too, so keep the arrays on the device.
    """
    with contextlib.ExitStack() as cleanup:
        start, end = _driver.create("cuEventCreate", 0), _driver.create("cuEventCreate", 0)
        # Filling also keeps the device busy while the host launches, which is then not timed.
        size = ctypes.c_size_t(max(2 * _driver.l2_bytes(), 1 << 24))
        ballast = _driver.create("cuMemAlloc_v2", size)
        cleanup.callback(_driver.call, "cuMemFree_v2", ballast)
        cleanup.callback(_driver.call, "cuEventDestroy_v2", start)
        cleanup.callback(_driver.call, "cuEventDestroy_v2", end)

        _driver.call("cuMemsetD8_v2", ballast, 0, size)
        _driver.call("cuEventRecord", start, None)
        work()
        _driver.call("cuEventRecord", end, None)
        _driver.call("cuEventSynchronize", end)
        elapsed = ctypes.c_float()
        _driver.call("cuEventElapsedTime", ctypes.byref(elapsed), start, end)
        return elapsed.value
