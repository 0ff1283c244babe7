"""Softmax, a tuned matrix product and attention in Triton, each checked against NumPy.

    warpsim exec --gpu h100 --report run.html -- python triton_kernels.py [softmax] [matmul] [attention]
"""
# Triton reads a kernel's annotations itself, and its arguments have no Python types.
# mypy: allow-untyped-decorators, no-warn-return-any

import sys
from typing import Any

import numpy as np
import triton
import triton.language as tl
from numpy.typing import NDArray

import warpsim.triton

Array = NDArray[Any]
RANDOM = np.random.default_rng(1)


@triton.jit
def softmax(x: tl.tensor, y: tl.tensor, width: tl.tensor, BLOCK: tl.constexpr) -> None:
    columns = tl.arange(0, BLOCK)
    places = tl.program_id(0) * width + columns
    row = tl.load(x + places, mask=columns < width, other=-float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(y + places, powers / tl.sum(powers), mask=columns < width)


TILES = [
    triton.Config({"ROWS": rows, "COLUMNS": columns, "DEPTH": depth}, num_warps=warps, num_stages=stages)
    for rows, columns, depth, warps, stages in [
        (32, 32, 32, 2, 2), (64, 32, 32, 4, 4), (64, 64, 32, 4, 3), (64, 64, 64, 4, 4),
        (64, 128, 64, 4, 4), (128, 64, 32, 4, 2), (128, 128, 64, 8, 3), (128, 256, 64, 8, 3),
    ]
]


@triton.autotune(TILES, key=["size"])
@triton.jit
def matmul(a: tl.tensor, b: tl.tensor, c: tl.tensor, size: tl.tensor,
           ROWS: tl.constexpr, COLUMNS: tl.constexpr, DEPTH: tl.constexpr) -> None:
    """Of square matrices, whose size is a multiple of every tile's."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    columns = tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)
    steps = tl.arange(0, DEPTH)
    left = a + rows[:, None] * size + steps[None, :]
    right = b + steps[:, None] * size + columns[None, :]
    sums = tl.zeros((ROWS, COLUMNS), tl.float32)
    for _ in range(0, size, DEPTH):
        sums = tl.dot(tl.load(left), tl.load(right), sums)
        left += DEPTH
        right += DEPTH * size
    tl.store(c + rows[:, None] * size + columns[None, :], sums.to(tl.float16))


@triton.jit
def attention(q: tl.tensor, k: tl.tensor, v: tl.tensor, out: tl.tensor, length: tl.tensor, scale: tl.tensor,
              WIDTH: tl.constexpr, BLOCK: tl.constexpr) -> None:
    """Causal, with a running softmax, so that no block sees more than a tile of scores."""
    head = tl.program_id(1) * length * WIDTH + tl.arange(0, WIDTH)[None, :]
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    queries = tl.load(q + head + rows[:, None] * WIDTH)
    largest = tl.full((BLOCK,), -float("inf"), tl.float32)
    total = tl.zeros((BLOCK,), tl.float32)
    sums = tl.zeros((BLOCK, WIDTH), tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * BLOCK, BLOCK):
        columns = start + tl.arange(0, BLOCK)
        scores = scale * tl.dot(queries, tl.trans(tl.load(k + head + columns[:, None] * WIDTH)))
        scores = tl.where(columns[None, :] <= rows[:, None], scores, -float("inf"))
        larger = tl.maximum(largest, tl.max(scores, 1))
        weights = tl.exp(scores - larger[:, None])
        fading = tl.exp(largest - larger)
        total = total * fading + tl.sum(weights, 1)
        sums = tl.dot(weights.to(tl.float16), tl.load(v + head + columns[:, None] * WIDTH), sums * fading[:, None])
        largest = larger
    tl.store(out + head + rows[:, None] * WIDTH, (sums / total[:, None]).to(tl.float16))


def softmax_of(x: Array) -> Array:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def run_softmax() -> None:
    x = RANDOM.standard_normal((264, 1000), np.float32)
    y = np.empty_like(x)
    softmax[(len(x),)](x, y, x.shape[1], BLOCK=1024)
    np.testing.assert_allclose(y, softmax_of(x), rtol=1e-5)


def run_matmul(size: int = 1024) -> None:
    a, b = RANDOM.standard_normal((2, size, size)).astype(np.float16)
    c = np.empty_like(a)
    matmul[lambda tile: (size // tile["ROWS"], size // tile["COLUMNS"])](a, b, c, size)
    np.testing.assert_allclose(c, a.astype(np.float32) @ b.astype(np.float32), rtol=1e-3, atol=1e-3)
    for config, times in sorted(matmul.configs_timings.items(), key=lambda entry: float(entry[1][0])):
        print(f"{1000 * times[0]:6.1f} us", config.kwargs, f"{config.num_warps} warps, {config.num_stages} stages")


def run_attention(heads: int = 4, length: int = 256, width: int = 64) -> None:
    q, k, v = RANDOM.standard_normal((3, heads, length, width)).astype(np.float16)
    out = np.empty_like(q)
    attention[(length // 64, heads)](q, k, v, out, length, width**-0.5, WIDTH=width, BLOCK=64)
    scores = q.astype(np.float32) @ k.transpose(0, 2, 1) * width**-0.5
    np.testing.assert_allclose(out, softmax_of(np.where(np.tri(length), scores, -np.inf)) @ v, atol=2e-3)


if __name__ == "__main__":
    warpsim.triton.activate()
    for name in sys.argv[1:] or ["softmax", "matmul", "attention"]:
        globals()["run_" + name]()
        print(name, "matches NumPy")
