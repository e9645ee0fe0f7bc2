"""The pytest plugin, in a run of pytest of its own."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
PLUGIN = PROJECT["project"]["entry-points"]["pytest11"]["cardlang"]


def pytest_says(*arguments):
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"}
    call = [sys.executable, "-m", "pytest", "-p", PLUGIN, "-v", *arguments]
    return subprocess.run(call, capture_output=True, text=True, env=environment).stdout


def test_each_ruling_is_a_test_and_a_failure_shows_its_line(write, orchard):
    write("orchard/more.rulings", Path("orchard/faq.rulings").read_text().replace("three", "nine").replace("3", "9"))
    write("orchard/._faq.rulings", b"\0\5\26\7")
    write("pests/game.rules", "Game: Pests\n  Language: 1\n  Expands: ../orchard\n")
    write("pests/faq.rulings", Path("orchard/faq.rulings").read_text().replace("A Pear is", "It is still"))
    said = pytest_says()
    assert "orchard/faq.rulings::A Pear is worth three PASSED" in said
    assert "pests/faq.rulings::It is still worth three PASSED" in said
    assert "1 failed, 2 passed" in said
    assert "more.rulings:8:5\n  8 |     North's crop is 9." in said
    assert ".py:" not in said
    assert " 1 passed" in pytest_says("orchard/faq.rulings::A Pear is worth three")


def test_a_mistake_in_the_game_is_reported_without_a_traceback(write, orchard):
    write("orchard/crow.cards", "Card: Crow\n  Text: Drwa a card.")
    write("loose/faq.rulings", "Ruling: Alone")
    said = pytest_says()
    assert (said.count("2 |   Text: Drwa a card."), ".py:" in said) == (1, False)
    assert "This folder does not describe a game" in said


def test_our_own_suite_does_not_collect_rulings_a_second_time(pytestconfig):
    assert pytestconfig.pluginmanager.is_blocked("cardlang")
