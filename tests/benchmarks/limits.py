"""How long each refusal takes under a memory cap: python -m tests.benchmarks.limits [WORDS OF A CASE'S NAME]."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import CARDLANG, ENVIRONMENT
from tests.limits.excesses import EXCESSES

SECONDS, MEMORY = 10, 1_500_000_000
# Makes the files in a process of its own, since a child starts with its parent's peak memory.
WRITE = "import sys, pathlib, tests.limits.excesses as all; all.EXCESSES[sys.argv[1]].write(pathlib.Path(sys.argv[2]))"


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (2 * SECONDS, 2 * SECONDS))


def refusal(name, folder):
    """CPU seconds, peak megabytes, and what is wrong with the refusal."""
    subprocess.run([sys.executable, "-c", WRITE, name, folder], check=True)
    excess, log = EXCESSES[name], Path(folder, "log")
    with log.open("w") as out:
        words = [*CARDLANG, *excess.command.split()]
        process = subprocess.Popen(words, cwd=folder, env=ENVIRONMENT, stdout=out, stderr=out, preexec_fn=capped)
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
    seconds, said = usage.ru_utime + usage.ru_stime, log.read_text()
    wrong = [f"exit {process.returncode}"] * (process.returncode != 1) + ["slow"] * (seconds > SECONDS)
    wrong += [f"said {said[:300]!r}"] * (excess.refusal not in said or "computer's memory" in said)
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), ", ".join(wrong)


def main():
    print("| Input | CPU seconds | Peak MB | Wrong |\n|---|--:|--:|---|")
    faults = 0
    for name in [name for name in EXCESSES if any(words in name for words in sys.argv[1:] or [""])]:
        with TemporaryDirectory() as folder:
            seconds, megabytes, wrong = refusal(name, folder)
        print(f"| {name} | {seconds:.1f} | {megabytes:.0f} | {wrong} |", flush=True)
        faults += bool(wrong)
    sys.exit(bool(faults))


main()
