"""Triton's NVIDIA back end on warpsim's GPU, with NumPy in place of PyTorch."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import triton
import triton.testing
from triton.backends.nvidia.driver import CudaDriver, CudaLauncher, CudaUtils
from triton.compiler import CompiledKernel
from triton.runtime import Autotuner, KernelInterface

from . import _driver
from ._fat_binary import fat_binary
from ._source_lines import at_users_lines
from .arrays import DeviceArray, mirrored, to_device, zeros
from .timing import milliseconds

__all__ = ["DeviceArray", "activate", "do_bench", "to_device", "zeros"]


def do_bench(fn: Callable[[], object], warmup: float = 0, rep: float = 0, grad_to_none: object = None,
             quantiles: Sequence[float] | None = None, return_mode: str = "mean") -> float | list[float]:
    """As `triton.testing.do_bench`, but it calls `fn` only twice, and gives simulated milliseconds."""
    elapsed = milliseconds(fn)
    if quantiles is not None and len(quantiles) > 1:
        return [elapsed] * len(quantiles)
    return [elapsed] if quantiles is None and return_mode == "all" else elapsed


class _Driver(CudaDriver):  # type: ignore[misc]
    def __init__(self) -> None:
        # Not the base's, which imports PyTorch.
        self._capability = _driver.capability()
        self.utils = CudaUtils()
        self.launcher_cls = CudaLauncher

    def get_current_device(self) -> int:
        return 0

    def get_current_stream(self, device: int) -> int:
        return 0

    def get_device_capability(self, device: int) -> tuple[int, int]:
        return self._capability

    def get_benchmarker(self) -> Callable[..., float | list[float]]:
        return do_bench


def _launcher(kernel: Any, grid: object) -> Callable[..., Any]:
    def launch(*arguments: object, **keywords: object) -> Any:
        with mirrored([*arguments, *keywords.values()]) as values:
            count = len(arguments)
            return kernel.run(*values[:count], grid=grid, warmup=False, **dict(zip(keywords, values[count:])))

    return launch


def _with_source_lines(load: Callable[[Any], None]) -> Callable[[Any], None]:
    """The PTX inside a cubin has lost them."""
    def load_both(kernel: Any) -> None:
        if kernel.module is None:
            ptx = at_users_lines(kernel.asm["ptx"], Path(triton.__file__).parent)
            kernel.kernel = fat_binary(ptx, kernel.asm["cubin"])
            load(kernel)

    return load_both


def _tune_anew(tuner: Any, key: object, configs: object, tune: Callable[[], None]) -> bool:
    """Triton's cache of timings cannot tell one simulated chip from another, or from a real one."""
    tune()
    return False


@functools.cache
def activate() -> None:
    """From now on kernels run on the simulated GPU, take NumPy arrays, and are tuned by simulated time."""
    triton.runtime.driver.set_active(_Driver())
    triton.set_allocator(lambda size, alignment, stream: zeros(size, np.uint8))
    triton.testing.do_bench = do_bench
    KernelInterface.__getitem__ = _launcher
    CompiledKernel._init_handles = _with_source_lines(CompiledKernel._init_handles)
    Autotuner.check_disk_cache = _tune_anew
