"""Shares documents among the processes of this machine."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain, islice

import torch

from ..errors import DocreError
from ..formats.texts import Document
from .extractor import Extractor, Outcome

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 32, 50_000
_BATCHES_AHEAD = 3
# The relation model has threads of its own. On more cores they would wait for Python's lock.
_CORES_FOR_THREADS = 4

_extractor: Extractor


def batches_of(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def run_here(
    extractor: Extractor, documents: Iterable[Document], n_process: int | None
) -> Iterator[Outcome]:
    """Outcomes in order. With no `n_process`, as many processes as keep all cores busy."""
    if n_process is None:
        cores = torch.get_num_threads()
        threaded = len(extractor.nlp.pipeline) == 1 and cores <= _CORES_FOR_THREADS
        n_process = 1 if threaded else cores
    if n_process == 1:
        yield from extractor.run(documents)
        return
    batches = batches_of(documents)
    first = list(islice(batches, n_process))
    if len(first) < 2:
        yield from extractor.run(chain.from_iterable(first))
    else:
        yield from _run_in_pool(extractor, chain(first, batches), len(first))


def _run_in_pool(
    extractor: Extractor, batches: Iterable[list[Document]], size: int
) -> Iterator[Outcome]:
    pool = ProcessPoolExecutor(size, initializer=_start_worker, initargs=(extractor,))
    pending: deque[Future[list[Outcome]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(_work, batch))
            while pending and (pending[0].done() or len(pending) >= size * _BATCHES_AHEAD):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor:
        raise DocreError(
            "A worker process was killed. If memory ran out, lower --n-process."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(extractor: Extractor) -> None:
    global _extractor
    _extractor = extractor
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """The workers of a killed command would otherwise wait for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(batch: list[Document]) -> list[Outcome]:
    return list(_extractor.run(batch))
