"""Carries a plan out in batches: in this process, in several, or on a Dask cluster. The results are the same."""

import asyncio
import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from concurrent.futures.process import ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from threading import Thread
from typing import Any

from attrs import frozen

from cardlang.diagnostics import Diagnostic, error
from cardlang.playtest.lab.plans import Plan, packed, play_batch
from cardlang.playtest.lab.tallies import Results
from cardlang_engine.waiting import PAST_A_LIMIT

MOST_JOBS = 61  # that Windows allows
_BATCH_SECONDS = 0.25
_WARMING, _LONG = 0.7, 3  # seconds: before a run's pace is judged, and left to go, for more processes to be worth it
_ENOUGH = 3  # games, to give up after
_PATIENCE = 5  # seconds, for a cluster to answer

# Somewhere to send batches, and how many to keep under way.
_Crew = tuple[Executor, int]


@frozen
class Run:
    """`cut_short` says why fewer games were played than were asked for."""

    results: Results
    cut_short: Diagnostic | None = None


def run(
    plan: Plan,
    games: int,
    progress: Callable[[int], object] = lambda more: None,
    jobs: int | None = 1,
    cluster: str | None = None,
) -> Run:
    """`progress` hears how many more games are done. Ctrl-C, or its raising KeyboardInterrupt, keeps those.

    With `jobs` None, a run that proves to be long goes on in one process for each core.
    """
    results, parcel = Results.empty(len(plan.versions)), packed(plan)
    try:
        with closing(_played(parcel, games, jobs, cluster)) as batches:
            for batch in batches:
                results += batch
                progress(batch.games)
                if _ENOUGH <= results.games < games and _is_hopeless(results):
                    message = f"Stopped after {results.games:,} of {games:,} games, since each went over a limit"
                    return Run(results, Diagnostic("error", "limit", message))
    except KeyboardInterrupt:
        return Run(results, Diagnostic("warning", "interrupted", f"Stopped after {results.games:,} of {games:,} games"))
    except (BrokenExecutor, CancelledError):
        lost = "The cluster stopped answering" if cluster else "One of the processes was killed"
        return Run(results, Diagnostic("error", "lost-workers", f"{lost} after {results.games:,} of {games:,} games"))
    return Run(results)


def _played(parcel: bytes, games: int, jobs: int | None, cluster: str | None) -> Generator[Results, None, None]:
    done = 0
    if jobs is None and not cluster:
        start, jobs = time.monotonic(), _cores()
        for batch in _batches(parcel, range(games), (_AtOnce(), 1)):
            yield batch
            done, spent = done + batch.games, time.monotonic() - start
            if jobs > 1 and spent > _WARMING and spent * (games - done) / done > _LONG:
                break
    jobs = min(jobs or 1, games - done)
    with _cluster(cluster) if cluster else _processes(jobs) if jobs > 1 else _here() as crew:
        yield from _batches(parcel, range(done, games), crew)


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_JOBS)


def _is_hopeless(results: Results) -> bool:
    return all(not tally.results and all(PAST_A_LIMIT in why for why in tally.stalls) for tally in results.tallies)


def _timed(parcel: bytes, numbers: range) -> tuple[Results, float]:
    start = time.thread_time()
    return play_batch(parcel, numbers), time.thread_time() - start


def _batches(parcel: bytes, numbers: range, crew: _Crew) -> Iterator[Results]:
    """Only a few batches are under way at a time, each of about the same short length."""
    executor, room = crew
    pending: set[Future[tuple[Results, float]]] = set()
    started, games, size = numbers.start, numbers.stop, 1
    while pending or started < games:
        while len(pending) < room and started < games:
            count = max(1, min(size, (games - started) // room))
            pending.add(executor.submit(_timed, parcel, range(started + 1, started + count + 1)))
            started += count
        done, pending = wait(pending, 1, FIRST_COMPLETED)
        for future in done:
            batch, seconds = future.result()
            size = max(1, min(4 * batch.games, int(batch.games * _BATCH_SECONDS / max(seconds, 1e-6))))
            yield batch


class _AtOnce(Executor):
    def submit(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **named))
        return future


@contextmanager
def _here() -> Iterator[_Crew]:
    yield _AtOnce(), 1


@contextmanager
def _processes(jobs: int) -> Iterator[_Crew]:
    context = multiprocessing.get_context("spawn")  # forking is unsafe beside threads, and Windows cannot
    lifeline, held = context.Pipe(duplex=False)
    with lifeline, held, ProcessPoolExecutor(jobs, context, _serve, (lifeline,)) as pool:
        try:
            _start(pool, jobs)
            yield pool, 2 * jobs
        except BaseException:
            held.close()
            raise


def _start(pool: Executor, jobs: int) -> None:
    """Workers inherit a deaf ear for Ctrl-C, where the system allows, since they take a moment to load."""
    mask = getattr(signal, "pthread_sigmask", None)
    before = mask and mask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        for _ in range(jobs):
            pool.submit(int)
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)


def _serve(lifeline: Any) -> None:
    """A worker leaves Ctrl-C to its parent, and ends as soon as that lets go, even in the middle of a game."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[_Crew]:
    """Each batch carries the whole plan, so Dask can give it to another worker if one is lost."""
    with _connected(address) as client, _losses():
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            hint = f'Start one with "dask worker {address}".'
            raise error("no-cluster", f"The cluster at {address} has no workers", None, hint) from None
        _check_workers(client, address)
        yield client.get_executor(pure=False), 2 * max(2, sum(client.nthreads().values()))


@contextmanager
def _losses() -> Iterator[None]:
    """Dask gives up on a batch once several workers have died with it, and takes no more once its scheduler is gone."""
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    try:
        yield
    except (KilledWorker, ClosedClientError, CommClosedError):
        raise BrokenExecutor from None


def _connected(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        hint = 'Install it with: pip install "dask[distributed]"'
        raise error("no-cluster", "Playing on a cluster needs Dask", None, hint) from None
    for name in ("distributed", "distributed.client"):  # they print tracebacks for what is reported here in words
        logging.getLogger(name).setLevel(logging.CRITICAL)

    async def greet() -> None:
        """A client waits for ever on something that listens and says nothing, so this goes first."""
        security = distributed.Security().get_connection_args("client")
        async with distributed.rpc(address, timeout=_PATIENCE, connection_args=security) as scheduler:
            await asyncio.wait_for(scheduler.identity(), _PATIENCE)

    try:
        asyncio.run(greet())
        return distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except Exception:  # Dask has no one error for a wrong address, or for something else that answers at it
        hint = 'Start one with "dask scheduler", and give the address that it prints, such as tcp://127.0.0.1:8786.'
        raise error("no-cluster", f"No Dask scheduler answers at {address}", None, hint) from None


def _check_workers(client: Any, address: str) -> None:
    """The standard library's functions travel by name. A function that travels whole can crash another Python."""
    import platform
    from importlib import metadata

    ours = f"cardlang {metadata.version('cardlang')} on Python {platform.python_version().rpartition('.')[0]}"
    pythons = client.run(platform.python_version)
    for worker, version in client.run(metadata.version, "cardlang", workers=list(pythons), on_error="return").items():
        has = f"cardlang {version}" if isinstance(version, str) else "no cardlang"
        if (theirs := f"{has} on Python {pythons[worker].rpartition('.')[0]}") != ours:
            message = f"The worker {worker} at {address} has {theirs}"
            raise error("no-cluster", message, None, f"Every worker needs {ours}.")
