"""Reads what warpsim writes. `warpsim.arrays` and `warpsim.triton` run kernels under `warpsim exec`."""

from .results import Row, read_statistics, read_sweep

__all__ = ["Row", "read_statistics", "read_sweep"]
