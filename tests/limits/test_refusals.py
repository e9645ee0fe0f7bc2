"""Each limit is named by its refusal, and what is just within it is accepted."""

from pathlib import Path

import pytest

from tests.limits import excesses as past
from tests.limits.excesses import EXCESSES, Excess, game, word


@pytest.mark.parametrize("name", [name for name, excess in EXCESSES.items() if not excess.heavy])
def test_a_refusal_names_its_limit(cardlang, write, name):
    EXCESSES[name].write(Path())
    result = cardlang(*EXCESSES[name].command.split())
    assert result.exit_code == 1
    assert EXCESSES[name].refusal in result.output
    assert len(result.output) < 20_000


WITHIN = {
    "verbs": game(past.verbs(37), f"{word(0)} the top card of the Pile. You win."),
    "terms": game(past.terms(30), f"If the {word(0)}{' plus 1' * 30} is more than 1, you win."),
    "phases": game(past.phases(37)),
    "blocks": game(turn=past.nested(39, "If the score is 0:").replace("Draw a card", "You win")),
    "offers": game(turn="You may add 1 to the score. " + "If you do, you may add 1 to the score. " * 38 + "You win."),
    "dice": game(turn="Roll 1000d1000. If the roll is more than 1, you win."),
    "copies": game("Card: Rock\n  Copies: 99996\n"),
}


@pytest.mark.parametrize("name", WITHIN)
def test_a_game_just_within_a_limit_is_played(cardlang, write, name):
    Excess("", "", lambda: WITHIN[name]).write(Path())
    result = cardlang(*past.SIMULATE.split(), "--json")
    assert (result.exit_code, result.data["games"]) == (0, 1), result.output


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_definitions_makes_no_difference(cardlang, write, step):
    blocks = [f"Keyword:{block}" for block in past.keywords(45).split("Keyword:")[1:]]
    Excess("", "", lambda: game("".join(blocks[::step]))).write(Path())
    assert past.DEEP in cardlang("check", "heap").stderr


def test_a_game_that_nobody_wins_is_a_finding_and_no_error(cardlang, write):
    Excess("", "", lambda: game(turn="Add 1 to the score.")).write(Path())
    result = cardlang(*past.SIMULATE.split(), "--json")
    assert (result.exit_code, result.data["stalled"]) == (0, 1)
    assert "2,000 turns" in result.data["diagnostics"][0]["message"]


def test_a_run_stops_early_if_every_game_goes_over_a_limit(cardlang, write):
    Excess("", "", lambda: game(turn="Add 2 to the score. Add the score times the score to the score.")).write(Path())
    result = cardlang("simulate", "heap", "--games", 1000, "--jobs", 1, "--json")
    assert result.exit_code == 1
    assert 3 <= result.data["games"] == result.data["stalled"] < 10
