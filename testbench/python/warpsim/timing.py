"""Simulated time, which is the same in every run and so needs no repeats."""

import contextlib
import ctypes
from collections.abc import Callable

from . import _driver


def milliseconds(work: Callable[[], object]) -> float:
    """Calls `work` twice, and gives the GPU's time for the second call.

    The first warms the caches, so that no variant of a kernel gains by running after another. Copies
    count too, so keep the arrays on the device.
    """
    with contextlib.ExitStack() as cleanup:
        start, end = _driver.create("cuEventCreate", 0), _driver.create("cuEventCreate", 0)
        cleanup.callback(_driver.call, "cuEventDestroy_v2", start)
        cleanup.callback(_driver.call, "cuEventDestroy_v2", end)
        for event in start, end:
            work()
            _driver.call("cuEventRecord", event, None)
        _driver.call("cuEventSynchronize", end)
        elapsed = ctypes.c_float()
        _driver.call("cuEventElapsedTime", ctypes.byref(elapsed), start, end)
        return elapsed.value
