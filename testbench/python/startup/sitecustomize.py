"""Each Python under `warpsim exec` runs this first.

cuda-bindings has NVIDIA's runtime linked in without its symbols, where warpsim cannot redirect it. All
of its calls pass through one table of function pointers, so that is pointed at warpsim's runtime instead.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder
from types import ModuleType


class _RuntimeLoader(ExtensionFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        import ctypes
        super().exec_module(module)
        # Only CUDA 12 has this name.
        major = 12 if "_cudaGetDeviceProperties_v2" in module.__pyx_capi__ else 13
        runtime = ctypes.CDLL(os.path.join(os.path.dirname(__file__), f"../../../../lib/warpsim/libcudart.so.{major}"))
        per_thread = int(os.environ.get("CUDA_PYTHON_CUDA_PER_THREAD_DEFAULT_STREAM") or 0)
        for name, capsule in module.__pyx_capi__.items():
            for suffix in ("", "_ptsz", "_ptds") if per_thread else ("",):
                if name.startswith("_cuda") and hasattr(runtime, name[1:] + suffix):
                    ctypes.pythonapi.PyCapsule_SetPointer(ctypes.py_object(capsule), runtime[name[1:] + suffix])


class _RuntimeFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "cuda.bindings._bindings.cyruntime" else None
        if spec is not None and spec.origin is not None:
            spec.loader = _RuntimeLoader(name, spec.origin)
        return spec


def _run_the_hidden_one() -> None:
    own_folder = os.path.dirname(__file__)
    spec = PathFinder.find_spec(__name__, [folder for folder in sys.path if folder != own_folder])
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


sys.meta_path.insert(0, _RuntimeFinder())
_run_the_hidden_one()
