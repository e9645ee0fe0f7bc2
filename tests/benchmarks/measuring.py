"""Measures rivals in one run, in alternating rounds, so that their ratio holds on a busy machine.

A benchmark is a script, run from the project's root as `python -m tests.benchmarks.NAME`. It needs Linux or macOS.
"""

import os
import statistics
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from typing import NamedTuple

CARDLANG = (sys.executable, "-m", "cardlang")
IMPORT_LARK = (sys.executable, "-c", "import lark")
# An installed program has its bytecode cached, so the warming round must be free to write it.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    """CPU seconds, and the peak memory of a process of its own."""

    seconds: float
    megabytes: float | None = None


def command(*arguments, cwd=None, status=0, keeping=False):
    """A job that runs a program. A run that ends with another status is no measurement.

    Only with `keeping` does a command find the answer that it gave last time.
    """
    afresh = not keeping and any(name in arguments for name in ("check", "odds", "explain"))

    def job():
        with TemporaryDirectory() as empty:
            env = ENVIRONMENT | {"XDG_CACHE_HOME": empty} if afresh else ENVIRONMENT
            with subprocess.Popen([*map(str, arguments)], cwd=cwd, env=env, stdout=subprocess.DEVNULL) as process:
                return cost_of(process, status)

    return job


def cost_of(process, status=0):
    """Waits for it to end."""
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def call(function, *arguments):
    """A job that calls a function in this process."""

    def job():
        start = time.process_time()
        function(*arguments)
        return Cost(time.process_time() - start)

    return job


def measure(jobs, rounds=7):
    """Each named job's median time and highest memory, after a round that only warms the caches."""
    runs = [{name: job() for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {
        name: Cost(
            statistics.median(run[name].seconds for run in runs),
            max(run[name].megabytes or 0 for run in runs) or None,
        )
        for name in jobs
    }


def report(costs):
    """Prints a Markdown table, with each time as a multiple of the first."""
    baseline = next(iter(costs.values()))
    print("| What | CPU seconds | Multiple | Peak MB |\n|---|--:|--:|--:|")
    for name, cost in costs.items():
        memory = f"{cost.megabytes:.0f}" if cost.megabytes else ""
        print(f"| {name} | {cost.seconds:.3f} | {cost.seconds / baseline.seconds:.1f} | {memory} |")
