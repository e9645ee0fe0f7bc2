"""How long a designer waits for `check`, `test` and `build`, beside the time that Python takes to import Lark."""

import sys
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import CARDLANG, IMPORT_LARK, command, measure, report


def main(game="great-war"):
    with TemporaryDirectory() as out:
        jobs = {
            '`python -c "import lark"`': command(*IMPORT_LARK),
            "`cardlang --help`": command(*CARDLANG, "--help"),
            f"`cardlang check {game}`": command(*CARDLANG, "check", game),
            f"`cardlang test {game}`": command(*CARDLANG, "test", game),
            f"`cardlang build {game}`": command(*CARDLANG, "build", game, "--out", out),
        }
        report(measure(jobs))


if __name__ == "__main__":
    main(*sys.argv[1:])
