"""NumPy arrays in the simulated GPU's memory."""

from __future__ import annotations

import contextlib
import math
import weakref
from collections.abc import Iterator, Sequence
from ctypes import c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _driver

# Triton compiles wider accesses for a pointer that is so aligned.
_ALIGNMENT = 16


class _Allocation:
    def __init__(self, size: int) -> None:
        pointer = _driver.create("cuMemAlloc_v2", c_size_t(max(size, 1)))
        self.address = pointer.value or 0
        weakref.finalize(self, _driver.release, "cuMemFree_v2", pointer).atexit = False


def _copy(to: int, source: int, size: int) -> None:
    _driver.call("cuMemcpy", c_void_p(to), c_void_p(source), c_size_t(size))


def _extent(array: NDArray[Any] | DeviceArray) -> tuple[int, int]:
    """Where its bytes start and end, from its first element. A stride may be negative."""
    reaches = [(count - 1) * stride for count, stride in zip(array.shape, array.strides)]
    if 0 in array.shape:
        return 0, 0
    return sum(min(reach, 0) for reach in reaches), sum(max(reach, 0) for reach in reaches) + array.dtype.itemsize


def _check_type(dtype: np.dtype[Any]) -> None:
    if dtype.hasobject or not dtype.isnative:
        raise TypeError(f"a kernel cannot read an array of {dtype}; convert it with astype()")


@dataclass(frozen=True, eq=False)
class DeviceArray:
    """Has the methods of a PyTorch tensor that Triton uses. CuPy and Numba take it too."""

    _allocation: _Allocation
    _offset: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    strides: tuple[int, ...]
    """In bytes, as NumPy's are."""

    def data_ptr(self) -> int:
        return self._allocation.address + self._offset

    def numel(self) -> int:
        return math.prod(self.shape)

    def stride(self, axis: int | None = None) -> int | tuple[int, ...]:
        """In elements, as a kernel counts them."""
        strides = tuple(stride // self.dtype.itemsize for stride in self.strides)
        return strides if axis is None else strides[axis]

    def numpy(self) -> NDArray[Any]:
        """Waits for the kernels, and copies it to the host."""
        start, end = _extent(self)
        data = np.empty(end - start, np.uint8)
        _copy(data.ctypes.data, self.data_ptr() + start, end - start)
        return np.ndarray(self.shape, self.dtype, data, -start, self.strides)

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.numpy(), dtype)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {"version": 3, "data": (self.data_ptr(), False), "typestr": self.dtype.str, "shape": self.shape,
                "strides": self.strides, "stream": 1}

    def clone(self) -> DeviceArray:
        return to_device(self.numpy())

    def copy_(self, source: ArrayLike) -> DeviceArray:
        """Leaves alone the bytes between its elements, which may be another array's."""
        start, end = _extent(self)
        values = self.numpy()
        values[...] = source
        _copy(self.data_ptr() + start, values.ctypes.data + start, end - start)
        return self

    def zero_(self) -> DeviceArray:
        return self.copy_(0)


def zeros(shape: int | Sequence[int], dtype: DTypeLike = np.float32) -> DeviceArray:
    sizes = tuple(int(size) for size in np.atleast_1d(shape))
    element = np.dtype(dtype)
    _check_type(element)
    if min(sizes, default=0) < 0:
        raise ValueError(f"the shape {sizes} has a negative size")
    strides = tuple(math.prod(sizes[axis + 1:]) * element.itemsize for axis in range(len(sizes)))
    # warpsim's new memory is zero.
    return DeviceArray(_Allocation(math.prod(sizes) * element.itemsize), 0, sizes, element, strides)


def to_device(array: ArrayLike) -> DeviceArray:
    """A copy in row-major order, which stays on the device from launch to launch."""
    values = np.asarray(array, order="C")
    copy = zeros(values.shape, values.dtype)
    _copy(copy.data_ptr(), values.ctypes.data, values.nbytes)
    return copy


@contextlib.contextmanager
def mirrored(values: Sequence[object]) -> Iterator[list[object]]:
    """The values with a DeviceArray for each NumPy array, which is copied back afterwards.

    Views keep their strides, and arrays that overlap on the host overlap on the device.
    """
    spans = []
    for index, value in enumerate(values):
        if isinstance(value, np.ndarray):
            _check_type(value.dtype)
            start, end = _extent(value)
            spans.append((value.ctypes.data + start, value.ctypes.data + end, index, value))
    spans.sort(key=lambda span: span[:3])

    # Allocating in the order of the arguments keeps the host's addresses from deciding any cycles.
    groups: list[list[tuple[int, int, int, NDArray[Any]]]] = []
    for span in spans:
        if not groups or span[0] >= max(other[1] for other in groups[-1]):
            groups.append([])
        groups[-1].append(span)
    groups.sort(key=lambda group: min(span[2] for span in group))

    mirrors = list(values)
    written = []
    for group in groups:
        start, end = group[0][0], max(span[1] for span in group)
        base = start - start % _ALIGNMENT
        allocation = _Allocation(end - base)
        _copy(allocation.address + start - base, start, end - start)
        for _, _, index, array in group:
            mirror = DeviceArray(allocation, array.ctypes.data - base, array.shape, array.dtype, array.strides)
            mirrors[index] = mirror
            if array.flags.writeable:
                written.append((array, mirror))
    yield mirrors
    for array, mirror in written:
        array[...] = mirror.numpy()
