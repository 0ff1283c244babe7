"""The few calls of the driver API that this package makes."""

import contextlib
import ctypes
import functools
import os


class DriverError(RuntimeError):
    """A call failed. If a kernel faulted, warpsim has said where on standard error."""


@functools.cache
def _library() -> ctypes.CDLL:
    if "WARPSIM_RUN_FOLDER" not in os.environ:
        raise DriverError("there is no simulated GPU; start Python with: warpsim exec --gpu h100 -- python ...")
    library = ctypes.CDLL("libcuda.so.1")
    library.cuInit(0)
    return library


def call(name: str, *arguments: object) -> None:
    """A thread that has no context gets the primary one."""
    library = _library()
    context = ctypes.c_void_p()
    library.cuCtxGetCurrent(ctypes.byref(context))
    if context.value is None:
        library.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
        library.cuCtxSetCurrent(context)
    if result := getattr(library, name)(*arguments):
        text = ctypes.c_char_p()
        library.cuGetErrorString(result, ctypes.byref(text))
        raise DriverError(f"{name}: {(text.value or b'unknown error').decode()} ({result})")


def create(name: str, *arguments: object) -> ctypes.c_void_p:
    """For a call that first takes the place of a new handle or address."""
    handle = ctypes.c_void_p()
    call(name, ctypes.byref(handle), *arguments)
    return handle


def release(name: str, handle: ctypes.c_void_p) -> None:
    # After a fault every call fails, and the one that met it has raised already.
    with contextlib.suppress(DriverError):
        call(name, handle)


def _attribute(number: int) -> int:
    value = ctypes.c_int()
    call("cuDeviceGetAttribute", ctypes.byref(value), number, 0)
    return value.value


def capability() -> tuple[int, int]:
    return _attribute(75), _attribute(76)
