"""Projects how much faster a run would be on more threads, for scripts/bench.

Usage: project_threads.py WINDOW_TIMES SECONDS FORK_MICROSECONDS THREADS...

WINDOW_TIMES is the file that WARPSIM_WINDOW_TIMES named in a run, and SECONDS is that run's wall
time. It prints the share of that time which is serial, and then a speed-up for each count.
It does so twice: for the whole process, and from the first window to the last.
The time that writing the file took does not count.
"""

import heapq
import sys


def window_seconds(domains: list[float], threads: int) -> float:
    """Whichever thread is free first takes the next domain."""
    ends = [0.0] * threads
    for seconds in domains:
        heapq.heapreplace(ends, ends[0] + seconds)
    return max(ends)


def main() -> None:
    whole = float(sys.argv[2])
    fork = float(sys.argv[3]) * 1e-6
    counts = [int(word) for word in sys.argv[4:]]
    shared = dict.fromkeys([1, *counts], 0.0)
    first = last = None
    writing = 0.0
    with open(sys.argv[1], encoding="ascii") as windows:
        for line in windows:
            last, written, *domains = (float(word) for word in line.split())
            writing += written
            first = first or last - sum(domains)
            for threads in shared:
                shared[threads] += window_seconds(domains, threads) + (fork if threads > 1 else 0)
    for measured in (whole, last - first if last and first else whole):
        span = measured - writing
        serial = span - shared[1]
        print(serial / span, *(span / (serial + shared[threads]) for threads in counts), end=" ")
    print()


if __name__ == "__main__":
    main()
