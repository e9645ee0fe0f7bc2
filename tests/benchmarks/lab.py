"""What more games and more processes cost `simulate`. The speed-up is in wall time, so it needs two idle cores."""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import CARDLANG, command


def main(games=50_000):
    simulate = (*CARDLANG, "simulate", "shedding", "--games")
    with TemporaryDirectory() as folder:
        for count in (games // 50, games // 5):
            cost = command(*simulate, count, "--report", Path(folder, "report.html"))()
            print(f"{count:,} games with a report: {cost.megabytes:.1f} MB")
    waits, work = {1: [], 2: []}, {1: [], 2: []}
    for _ in range(3):
        for jobs in waits:
            start = time.monotonic()
            work[jobs].append(command(*simulate, games, "--jobs", jobs)().seconds)
            waits[jobs].append(time.monotonic() - start)
    one, two = ((statistics.median(waits[jobs]), statistics.median(work[jobs])) for jobs in waits)
    print(f"Two jobs are {one[0] / two[0]:.2f} times as fast as one, for {two[1] / one[1]:.2f} times the CPU time")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
