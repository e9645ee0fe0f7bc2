"""Wherever the games are played, and whatever befalls the workers, the results are the same."""

import multiprocessing
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from cardlang.playtest.lab.page import report_page
from cardlang.playtest.lab.plans import plan_for
from cardlang.playtest.lab.running import run
from tests.games.bundled import design_of

GAMES = 150


@pytest.fixture(scope="module")
def plan():
    return plan_for(design_of("shedding"), detailed=True)


@pytest.fixture(scope="module")
def alone(plan):
    return run(plan, GAMES)


def test_two_processes_give_the_report_of_one(plan, alone):
    shared = run(plan, GAMES, jobs=2)
    assert shared == alone
    assert report_page(plan, shared, "") == report_page(plan, alone, "")


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(plan, alone, tmp_path):
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:
        cluster = distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        address = stack.enter_context(cluster).scheduler_address
        call = [sys.executable, "-m", "dask", "worker", address, "--no-nanny", "--no-dashboard", "--nthreads", "1"]
        workers = []
        for _ in range(2):
            workers.append(stack.enter_context(subprocess.Popen(call, cwd=tmp_path, stderr=subprocess.DEVNULL)))
            stack.callback(workers[-1].kill)
        cluster.wait_for_workers(2, timeout=60)
        done = []

        def progress(more):
            done.append(more)
            if sum(done) > GAMES // 5:
                workers[0].kill()

        assert run(plan, GAMES, progress, cluster=address) == alone
        assert workers[0].wait() != 0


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
