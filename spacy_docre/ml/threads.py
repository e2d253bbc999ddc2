"""Shares the cores among documents, which is faster than sharing each operation among cores."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUEUED_PER_WORKER = 4


def available_cores() -> int:
    """How many cores this thread may use. OMP_NUM_THREADS and torch.set_num_threads set it."""
    if multiprocessing.parent_process() is not None and torch.get_num_threads() > 1:
        # Sibling processes use the other cores, and OpenMP's threads do not survive a fork.
        torch.set_num_threads(1)
    return torch.get_num_threads()


def map_in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], ahead: int | None = None
) -> Iterator[Result]:
    """Like `map`: lazy and in order. At most `ahead` items are taken before their turn."""
    cores = available_cores()
    ahead = min(ahead or cores * _QUEUED_PER_WORKER, cores * _QUEUED_PER_WORKER)
    items = iter(items)
    first = list(islice(items, min(cores, ahead)))
    items = chain(first, items)
    if len(first) < 2:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(len(first), initializer=_use_cores, initargs=(cores // len(first),))
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) == ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        _use_cores(cores)


def _use_cores(count: int) -> None:
    # A thread's first PyTorch call resets its count to the last one set anywhere, so ask first.
    torch.get_num_threads()
    torch.set_num_threads(count)
