"""What every suite can use: the command line, run in this process, and a folder to write files in."""

import json
from functools import cache
from textwrap import dedent

import pytest
from click.testing import CliRunner

from cardlang.__main__ import FRONT_ENDS
from cardlang.cli import main


def pytest_addoption(parser):
    parser.addoption("--all-mutants", action="store_true", help="Try every mutant of every game, and not a sample.")
    parser.addoption("--need-browser", action="store_true", help="With no Chromium, fail its tests and do not skip.")


@pytest.fixture(autouse=True)
def _nothing_kept(request, monkeypatch):
    """No test finds a game, an answer or a policy that another has left in the cache."""
    factory = request.getfixturevalue("tmp_path_factory")
    monkeypatch.setattr("cardlang.compile.design_cache.user_cache_path", cache(lambda name: factory.mktemp(name)))


@pytest.fixture
def cardlang():
    """Runs a command. With --json, the result's `data` is the document. A fault of cardlang's own is raised."""

    def run(*arguments, typed=None):
        result = CliRunner().invoke(
            main,
            list(map(str, arguments)),
            typed,
            env={"CARDLANG_TRACEBACK": "1"},
            catch_exceptions=False,
            obj=FRONT_ENDS,
        )
        if "--json" in arguments:
            result.data = json.loads(result.stdout)
        return result

    return run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Works in an empty folder. `write(name, text)` makes a file there, and gives the name back."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
        return name

    return write_file


@pytest.fixture
def orchard(write):
    """A small whole game in the working folder, for tests that need a game but no particular one."""
    write(
        "orchard/game.rules",
        """
        Game: Orchard
          Language: 1
          Players: North, South

        Stat: Worth
        Type: Fruit
        Type: Pest

        Deck: Tree
          Holds: all cards

        Term: a player's crop
          Means: the total Worth of their cards in play

        Phase: Turn
          Taken by: each player in turn
          Does:
            Draw the top card of the Tree.
            Play a card from your hand.

        Rule: Harvest
          Text: At the end of each Turn, if the Turn number is 6, the player with the highest crop wins.

        Option: frost

        Rule: Frost
          Option: frost
          Text: Fruit cards get -1 Worth.
        """,
    )
    write(
        "orchard/tree.cards",
        """
        Card: Apple
          Types: Fruit
          Copies: 4
          Worth: 1

        Card: Pear
          Types: Fruit
          Copies: 3
          Worth: 2

        Card: Wasp
          Types: Pest
          Copies: 2
          Text: Roll 1d6. If the roll is 4 or more, discard 1 enemy Fruit card in play.
        """,
    )
    write("orchard/second-printing.errata", "Erratum: Pear\n  Worth: 3\n")
    write(
        "orchard/faq.rulings",
        """
        Ruling: A Pear is worth three
          Source: Second printing
          Given:
            It is the Turn. Pear is on top of the Tree.
          When:
            North plays Pear.
          Then:
            North's crop is 3.
        """,
    )
    return "orchard"
