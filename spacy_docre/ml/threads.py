"""Shares the cores among documents, which is faster than sharing each operation among cores."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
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

    def work(item: Item) -> Result:
        _use_cores(cores // len(first))
        return function(item)

    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(_pool(cores, os.getpid()).submit(work, item))
            if len(pending) == ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        wait([future for future in pending if not future.cancel()])
        # The count that was set last is also the one that the program's new threads get.
        torch.set_num_threads(cores)


@cache
def _pool(cores: int, _process: int) -> ThreadPoolExecutor:
    """One for each process. Its threads stay, and with them their buffers and kernel caches."""
    # The spare thread keeps a core busy while another waits for the GIL.
    return ThreadPoolExecutor(cores + 1, thread_name_prefix="spacy_docre")


def _use_cores(count: int) -> None:
    if torch.get_num_threads() != count:
        torch.set_num_threads(count)
