"""Wherever the games are played, and whatever befalls the workers, the results are the same."""

import multiprocessing
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from cardlang.diagnostics import InputError
from cardlang.playtest.lab import running
from cardlang.playtest.lab.page import report_page
from cardlang.playtest.lab.plans import plan_for
from cardlang.playtest.lab.running import run
from tests.games.bundled import design_of

GAMES = 150


@pytest.fixture(scope="module")
def plan():
    return plan_for(design_of("shedding"), bots=["learner:1", "random"], detailed=True, strength=True)


@pytest.fixture(scope="module")
def alone(plan):
    return run(plan, GAMES)


def test_a_long_run_moves_to_more_processes_with_the_same_results(plan, alone, monkeypatch):
    started, processes = [], running._processes
    monkeypatch.setattr(running, "_processes", lambda jobs: started.append(jobs) or processes(jobs))
    monkeypatch.setattr(running, "_cores", lambda: 2)
    for name in ("_WARMING", "_LONG"):
        monkeypatch.setattr(running, name, -1)
    assert run(plan, GAMES, jobs=None) == alone
    assert started == [2]


def test_two_processes_give_the_report_of_one(plan, alone):
    shared = run(plan, GAMES, jobs=2)
    assert shared == alone
    assert report_page(plan, shared, "") == report_page(plan, alone, "")


@pytest.fixture
def cluster(tmp_path):
    """Starts a scheduler and its workers on loopback. Each worker first runs the code that is given for it."""
    distributed = pytest.importorskip("distributed")

    def start(*preludes, **settings):
        local = distributed.LocalCluster(
            n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_kwargs=settings
        )
        address, workers = stack.enter_context(local).scheduler_address, []
        for prelude in preludes:
            call = [sys.executable, "-c", f"from dask.__main__ import main\n{prelude}\nmain()", "worker", address]
            call += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-nanny", "--nthreads", "1"]
            workers.append(stack.enter_context(subprocess.Popen(call, cwd=tmp_path, stderr=subprocess.DEVNULL)))
            stack.callback(workers[-1].kill)
        local.wait_for_workers(len(workers), timeout=60)
        return address, workers

    with ExitStack() as stack:
        yield start


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(plan, alone, cluster):
    address, workers = cluster("", "")
    done = []

    def progress(more):
        done.append(more)
        if sum(done) > GAMES // 5:
            workers[0].kill()

    assert run(plan, GAMES, progress, cluster=address) == alone
    assert workers[0].wait() != 0


def test_a_batch_that_dask_gives_up_on_keeps_the_games_that_finished(plan, cluster):
    address, (worker,) = cluster("", allowed_failures=0)
    stopped = run(plan, 10**9, lambda more: worker.kill(), cluster=address)
    assert (stopped.results.games > 0, stopped.cut_short.code) == (True, "lost-workers")


def test_a_worker_with_another_python_is_named(plan, cluster):
    address, _ = cluster("import platform; platform.python_version = lambda: '3.99.1'")
    with pytest.raises(InputError, match=r"The worker .* on Python 3\.99"):
        run(plan, GAMES, cluster=address)


@pytest.mark.parametrize(
    ("address", "listens"), [("127.0.0.1:{}", False), ("127.0.0.1:{}", True), ("127.0.0.1:{}x", False)]
)
def test_a_cluster_that_does_not_answer_is_an_error(cardlang, orchard, monkeypatch, address, listens):
    pytest.importorskip("distributed")
    monkeypatch.setattr("cardlang.playtest.lab.running._PATIENCE", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if listens:
            deaf.listen()
        result = cardlang("simulate", orchard, "--cluster", address.format(deaf.getsockname()[1]))
    assert result.exit_code == 1
    assert "No Dask scheduler answers" in result.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupted_run_keeps_the_games_that_finished(plan, jobs):
    done = []

    def progress(more):
        done.append(more)
        if len(done) == 3:
            raise KeyboardInterrupt

    stopped = run(plan, 10**9, progress, jobs)
    assert stopped.results.games == sum(done)
    assert stopped.cut_short.code == "interrupted"
    assert not multiprocessing.active_children()


def test_a_killed_process_is_an_error_that_keeps_the_games_that_finished(plan):
    def progress(more):
        for child in multiprocessing.active_children()[:1]:
            child.kill()

    stopped = run(plan, 10**9, progress, 2)
    assert stopped.results.games > 0
    assert stopped.cut_short.severity == "error"
