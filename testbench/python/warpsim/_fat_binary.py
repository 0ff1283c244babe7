"""Writes the container in which nvcc packs device code. testbench/loader/fat_container.cpp reads it."""

import re
import struct

_MAGIC = 0xBA55ED50
_PTX, _CUBIN = 1, 2
_ONE_CHIP_ONLY = 0x100000


def fat_binary(ptx: str, cubin: bytes) -> bytes:
    """The PTX gives the code and its source lines, and the cubin the count of registers."""
    target = re.search(r"^\.target sm_(\d+)(a?)", ptx, re.MULTILINE)
    if target is None:
        raise ValueError("the PTX has no .target")
    entries = b""
    for kind, payload in (_PTX, ptx.encode() + b"\0"), (_CUBIN, cubin):
        padded = payload + bytes(-len(payload) % 8)
        flags = _ONE_CHIP_ONLY if target[2] else 0
        entries += struct.pack("<H2xIQ12xI8xQ16x", kind, 64, len(padded), int(target[1]), flags) + padded
    return struct.pack("<IHHQ", _MAGIC, 1, 16, len(entries)) + entries
