"""Feeds a reader spoilt inputs until time is up: python -m tests.fuzz blocks --minutes 10. It needs Linux or macOS."""

import argparse
import resource
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

from tests.fuzz import editing, random_cards, readers, writers

TARGETS = (readers.blocks, readers.sentences, readers.lists, readers.layouts, readers.saves, readers.editions)
SECONDS, MEMORY = 10, 1_500_000_000  # for one input, in CPU time


class Hang(BaseException):
    """Not an `Exception`, so that no reader can take it for a damaged file."""


def _hang(*_):
    raise Hang


def _kind(fault):
    frames = [one for one in traceback.extract_tb(fault.__traceback__) if "cardlang" in one.filename]
    frames = [one for one in frames if "site-packages" not in one.filename] or traceback.extract_tb(fault.__traceback__)
    return f"{type(fault).__name__} at {Path(frames[-1].filename).name}:{frames[-1].lineno}"


def main():
    targets = {
        target.__name__: target for target in (*TARGETS, random_cards.cards, writers.spreadsheets, editing.buffers)
    }
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=targets)
    parser.add_argument("--minutes", type=float, default=10, help="0 tries one input")
    parser.add_argument("--seed", type=int, default=0, help="of the first input; each later one has the next")
    parser.add_argument("--out", type=Path, help="where to keep the first input for each kind of fault")
    given = parser.parse_args()
    out, outcomes, faults = given.out or Path(mkdtemp(prefix="fuzz-")), Counter(), Counter()
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, _hang)
    start = time.monotonic()
    for seed in count(given.seed):
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        try:
            outcomes[readers.attempt(targets[given.target], seed, out / "input")] += 1
        except (Exception, Hang) as fault:
            signal.setitimer(signal.ITIMER_PROF, 0)
            outcomes["faults"] += 1
            faults[kind := _kind(fault)] += 1
            if faults[kind] == 1:
                kept = shutil.copytree(out / "input", out / f"{given.target}-{seed}", dirs_exist_ok=True)
                (kept / "fault.log").write_text("".join(traceback.format_exception(fault)), errors="replace")
                print(f"{kind}: {str(fault)[:100]!r}, in {kept}", flush=True)
        if time.monotonic() - start >= given.minutes * 60:
            break
    signal.setitimer(signal.ITIMER_PROF, 0)
    minutes = f"{(time.monotonic() - start) / 60:.1f} minutes ({time.process_time() / 60:.1f} of CPU)"
    print(f"{given.target}: {outcomes.total():,} inputs in {minutes}, {len(faults)} kinds of fault. {dict(outcomes)}")
    sys.exit(bool(faults))


main()
