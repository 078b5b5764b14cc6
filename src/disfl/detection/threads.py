"""Spreads work that releases the GIL over threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from disfl.errors import DisflError


def thread_count() -> int:
    """`DISFL_THREADS`, or else the cores that this process may use."""
    if setting := os.environ.get("DISFL_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise DisflError(f"DISFL_THREADS is '{setting}'; set it to 1 or more")
        return int(setting)
    return os.process_cpu_count() or 1


def map_in_threads[Job, Result](work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    # A pool for each call, because one that outlived it would not survive a fork.
    if len(jobs) < 2 or (threads := thread_count()) == 1:
        return [work(job) for job in jobs]
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(work, jobs))
    finally:
        pool.shutdown(cancel_futures=True)
