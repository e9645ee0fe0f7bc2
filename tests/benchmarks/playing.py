"""How long a person waits at the table: for the next prompt, and for a long game to be resumed."""

import io
import statistics
import sys
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from cardlang.cli.options import Edition
from cardlang.cli.terminal import Terminal
from cardlang.playtest.saves import Setup, plain, read_save
from cardlang.playtest.sitting import Sitting
from tests.benchmarks.measuring import CARDLANG, IMPORT_LARK, Cost, call, command, measure, report

DECISIONS = 1_000
NO_END = "Rule: Victory\n  Text: At the end of each Turn, if the Turn number is 999, the Allies win.\n"


class Timed(Terminal):
    """Answers at random, and notes the time from each answer to the next prompt: bots, save and screen."""

    def __init__(self, sitting):
        super().__init__(sitting)
        self.random, self.waits, self.answered = Random(1), [], None

    def _read(self):
        if self.answered:
            self.waits.append(time.process_time() - self.answered)
        if self.sitting.history.decisions >= DECISIONS:
            raise EOFError
        answer = self.random.choice(self.sitting.prompt().numbers)
        self.answered = time.process_time()
        return str(answer)


def main():
    with TemporaryDirectory() as folder:
        rules, path = Path(folder, "long.rules"), Path(folder, "save.json")
        rules.write_text(NO_END)
        edition = Edition((rules,), False, ())
        design = edition.load("great-war")
        setup = Setup("great-war", design.title, plain(edition), ("human", "random"), False, 1)
        waits = []

        def whole_game():
            terminal = Timed(Sitting(design, (), setup))
            terminal.sitting.path = path
            with redirect_stdout(io.StringIO()), suppress(EOFError):
                terminal.run()
            assert terminal.sitting.history.decisions >= DECISIONS
            waits[:] = terminal.waits
            return Cost(statistics.median(waits))

        def replay():
            assert not Sitting(design, (), setup, read_save(path)).notes

        no_input = ("sh", "-c", '"$@" < /dev/null', "sh")
        jobs = {
            '`python -c "import lark"`': command(*IMPORT_LARK),
            "From an answer to the next prompt: the median": whole_game,
            "The same: the slowest of the game": lambda: Cost(max(waits)),
            "`cardlang play great-war`, to the first prompt": command(*no_input, *CARDLANG, "play", "great-war"),
            f"Reading and replaying {DECISIONS:,} decisions": call(replay),
            "`cardlang play --resume` of them, to the prompt": command(*no_input, *CARDLANG, "play", "--resume", path),
        }
        # A child's peak memory starts at that of this process, which holds whole games.
        report({name: Cost(cost.seconds) for name, cost in measure(jobs).items()})
        print(f"\n{len(waits)} prompts; the save has {path.stat().st_size // 1000} kB.", file=sys.stderr)


if __name__ == "__main__":
    main()
