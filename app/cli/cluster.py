"""A Dask cluster as an executor, for `lifecast search --scheduler`."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

import click

from app.protocol.errors import RefusalError
from engine.kernels.loading import load

_SECONDS_TO_CONNECT = 10


@contextmanager
def connected(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many threads it has now."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise RefusalError("--scheduler needs Dask: pip install 'lifecast[dask]'") from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RefusalError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            click.echo("Waiting for the scheduler to have a worker.", err=True)
            client.wait_for_workers(1)
        try:
            client.run(load, "engine.search")
        except ImportError as error:
            raise RefusalError(f"every Dask worker needs Lifecast installed: {error}") from None
        try:
            yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
        except (CancelledError, CommClosedError, KilledWorker) as error:
            raise RefusalError(f"the cluster at {address} failed: {error!r}") from None
