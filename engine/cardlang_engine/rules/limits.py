"""Stops play that would never end, and says what was running."""

from typing import NoReturn

from cardlang_engine.state.layout import MOST_STEPS, MOST_TURNS
from cardlang_engine.state.position import Endless, Finished, Position, Stall
from cardlang_engine.waiting import PAST_A_LIMIT, Over

MOST_STEPS_IN_ALL = 1_000_000
MOST_ROUNDS_ON_A_CARD, MOST_ROUNDS = 300, 10_000  # of one loop
MOST_NESTING = 400  # events within events
MOST_COUNT = 10**18 - 1  # a number that multiplies itself would soon fill the memory
MOST_DICE = 1_000
MOST_NUMBERS = 1_000  # to choose from


def out_of_steps(s: Position) -> NoReturn:
    in_all = s.steps > MOST_STEPS_IN_ALL
    raise Endless(f"{MOST_STEPS_IN_ALL:,} steps in one game" if in_all else f"{MOST_STEPS:,} steps in one Turn")


def out_of_rounds(most: int) -> NoReturn:
    raise Endless(f"{most:,} rounds of one loop")


def out_of_turns(s: Position) -> NoReturn:
    """A playout may be asked to stop sooner than any game has to."""
    if s.last_turn >= MOST_TURNS:
        raise Stall(f"the game has not ended after {MOST_TURNS:,} turns")
    s.waiting = Over()
    raise Finished


def overflow(counter: str) -> NoReturn:
    raise Stall(f'"{counter}" is {PAST_A_LIMIT} 18 digits')


def disobeyed(words: str, cause: str) -> NoReturn:
    raise Stall(f"{words} cannot be obeyed, in {cause}")


def few_dice(count: int, cause: str) -> int:
    if count > MOST_DICE:
        raise Stall(f"{cause} is {PAST_A_LIMIT} {MOST_DICE:,} dice in one roll")
    return count


def few_numbers(least: int, most: int) -> range:
    if most - least >= MOST_NUMBERS:
        raise Endless(f"{MOST_NUMBERS:,} numbers to choose from")
    return range(least, most + 1)
