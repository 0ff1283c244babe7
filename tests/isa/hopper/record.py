"""Runs each line of forms.txt on an H100, and prints the file anew with the card's hashes.

A line is: hash, the masks that are and-ed and or-ed into the inputs, the same for the sums, "|", and PTX.
With a second argument, it also keeps each buffer there.
"""

import ctypes
import struct
import sys
import zlib
from pathlib import Path

WORDS = 14592
PAIRS = (0x4, 0x8, 0x9, 0xC, 0xD, 0xE)


def mix(x):
    x = (x ^ x >> 15) * 0x9E3779B1 % 2**32
    x = (x ^ x >> 13) * 0x7FEB352D % 2**32
    return x ^ x >> 16


def buffer_for(masks):
    words = [mix(i + 1) for i in range(10496)]
    for i, word in enumerate(words):
        if i < 10240:
            words[i] = word & masks[0] | masks[1] if i < 6144 else word & masks[2] | masks[3]
        else:
            choices = (0x4, 0xE) if i % 2 else PAIRS
            words[i] = sum(choices[mix(word + n) % len(choices)] << 4 * n for n in range(8))
    return struct.pack("10496I", *words).ljust(4 * WORDS, b"\0")


def main():
    cuda = ctypes.CDLL("libcuda.so.1")
    context, module, kernel, memory = (ctypes.c_void_p() for _ in range(4))
    size = ctypes.c_size_t(4 * WORDS)
    cuda.cuInit(0)
    cuda.cuCtxCreate_v2(ctypes.byref(context), 0, 0)
    cuda.cuMemAlloc_v2(ctypes.byref(memory), size)
    frame = (Path(__file__).parent / "frame.ptx").read_text()
    buffers, kept = {}, b""
    for line in Path(sys.argv[1]).read_text().splitlines():
        heading, form = line.split(" | ")
        masks = tuple(heading.split()[1:])
        if masks not in buffers:
            buffers[masks] = buffer_for([int(mask, 16) for mask in masks])
        data = ctypes.create_string_buffer(buffers[masks], size.value)
        error = (
            cuda.cuModuleLoadData(ctypes.byref(module), frame.replace("// THE FORM", form).encode())
            or cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"test")
            or cuda.cuMemcpyHtoD_v2(memory, data, size)
            or cuda.cuLaunchKernel(
                kernel, 1, 1, 1, 128, 1, 1, 0, None, ctypes.byref(ctypes.pointer(memory)), None
            )
            or cuda.cuMemcpyDtoH_v2(data, memory, size)
        )
        if error:
            print(f"error {error}: {form}", file=sys.stderr)
            continue
        print(f"{zlib.crc32(data.raw):08x}", *masks, "|", form)
        kept += data.raw
    if len(sys.argv) > 2:
        Path(sys.argv[2]).write_bytes(zlib.compress(kept))


if __name__ == "__main__":
    main()
