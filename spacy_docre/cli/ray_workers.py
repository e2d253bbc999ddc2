"""Shares documents among the workers of a Ray cluster."""

import logging
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any
from unittest import mock

from ..errors import DocreError
from ..exports import optional_module
from ..formats.texts import Document
from .extractor import Extractor, Outcome, Settings
from .workers import batches_of

_DEATHS_WHILE_LOADING = 3


def import_ray(address: str | None) -> Any:
    """Ray reads these settings when it is imported, and its processes inherit them."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Its core would otherwise log an error about actor restarts, which does not apply here.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address is None:
        # Whatever its name says, this makes Ray listen on the loopback address alone, on Linux too.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    optional_module("ray.data", "--ray")
    return optional_module("ray", "--ray")


def run_on_ray(
    settings: Settings, documents: Iterable[Document], workers: int | None, address: str | None
) -> Iterator[Outcome]:
    """Outcomes in order. Ray gives the batch of a worker that dies to another."""
    ray = import_ray(address)
    import pyarrow

    # Ray prints its notices, such as that of a dead worker, and they are no results.
    with redirect_stdout(sys.stderr), _connection(ray, address):
        # The inputs go through Ray's store, so workers need no access to the files.
        blocks = [
            ray.put(pyarrow.table({"batch": [pickle.dumps(batch)]}))
            for batch in batches_of(documents)
        ]
        if not blocks:
            return
        most = min(workers or len(blocks), len(blocks))
        cores = max(int(ray.cluster_resources().get("CPU", 1)), 1)
        dataset = ray.data.from_arrow_refs(blocks).map_batches(
            _Worker,
            fn_constructor_args=(settings,),
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=min(most, cores)),
            num_cpus=1,
        )
        for table in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
            for outcomes in table["outcomes"].to_pylist():
                yield from pickle.loads(outcomes)


@contextmanager
def _connection(ray: Any, address: str | None) -> Iterator[None]:
    quiet = {"log_to_driver": False, "logging_level": logging.ERROR}
    try:
        if address is None:
            # Even with the dashboard and usage reports off, Ray starts a server whose one job is
            # those reports, and it asks cloud metadata services where it runs.
            with mock.patch("ray._private.node.Node.start_api_server"):
                ray.init("local", include_dashboard=False, **quiet)
        else:
            ray.init(address, **quiet)
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        context.execution_options.preserve_order = True
        context.max_consecutive_actor_init_deaths = _DEATHS_WHILE_LOADING
        yield
    except (ray.exceptions.RayError, ConnectionError) as error:
        reason = str(error).strip().splitlines()[-1:] or [repr(error)]
        raise DocreError(f"Ray failed: {reason[0]}") from error
    finally:
        ray.shutdown()


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self._extractor = Extractor(settings)

    def __call__(self, table: Any) -> Any:
        import pyarrow

        batches = map(pickle.loads, table["batch"].to_pylist())
        outcomes = [pickle.dumps(list(self._extractor.run(batch))) for batch in batches]
        return pyarrow.table({"outcomes": outcomes})
