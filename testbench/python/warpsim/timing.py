"""Simulated time, which is the same in every run and so needs no repeats."""

import ctypes
from collections.abc import Callable

from . import _driver
from .arrays import zeros

# An H100 takes longer to fill this than its host takes for two launches.
_BALLAST_BYTES = 64 << 20


def milliseconds(work: Callable[[], object]) -> float:
    """Calls `work` twice, and gives the GPU's time for the second call.

    The first warms the caches, so that no variant of a kernel gains by running after another. Copies
    count too, so keep the arrays on the device.
    """
    # The host gets ahead of the device, so that a short kernel is not timed waiting for it.
    ballast = zeros(_BALLAST_BYTES, "u1")
    _driver.call("cuMemsetD8_v2", ctypes.c_void_p(ballast.data_ptr()), 0, ctypes.c_size_t(_BALLAST_BYTES))
    events = [_driver.create("cuEventCreate", 0) for _ in range(2)]
    try:
        for event in events:
            work()
            _driver.call("cuEventRecord", event, None)
        _driver.call("cuEventSynchronize", events[1])
        elapsed = ctypes.c_float()
        _driver.call("cuEventElapsedTime", ctypes.byref(elapsed), *events)
        return elapsed.value
    finally:
        for event in events:
            _driver.release("cuEventDestroy_v2", event)
