"""Random games with every card that compiles. An internal error is counted, and does not end the run."""

import traceback
from collections import Counter

from cardlang.playtest.bots import bot_called
from cardlang.playtest.simulation import play_out, program_for

HEADING = "| Game | Random games | Finished | Stalled | Internal errors | Mean turns |\n|---|" + "--:|" * 5


def played(built, games):
    """A row of the table, and a line for each kind of stall or error."""
    design = built.playable
    program, seats = program_for(design, ()), [bot_called("random", design)] * len(design.words().players)
    stalls, errors, turns = Counter(), Counter(), []
    for number in range(games):
        try:
            outcome = play_out(program, seats, 1, number)
        except Exception:  # whatever it is, it is what this run looks for
            errors[traceback.format_exc(limit=-2)] += 1
            continue
        turns.append(outcome.turns)
        stalls.update(filter(None, [outcome.result.stall]))
    mean = f"{sum(turns) / len(turns):.1f}" if turns else ""
    row = built.name, games, len(turns) - stalls.total(), stalls.total(), errors.total(), mean
    notes = [f"{built.name}, {count} games: {why}" for why, count in (stalls + errors).most_common()]
    return f"| {' | '.join(map(str, row))} |", notes
