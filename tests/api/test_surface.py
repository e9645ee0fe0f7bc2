"""The public names and signatures are promised for good. A line here may be added to, and never changed."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path
from typing import get_type_hints

import cardlang
from cardlang.api import results

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
LOAD = "(game, *, overlays=(), columns=None, as_printed=False, options=(), scenario=None, players=None)"
GAME = {
    "title": None,
    "players": None,
    "check": "(self)",
    "explain": "(self, text)",
    "play": "(self, *, seed=None, bots=None, simulated_table=False)",
    "simulate": "(self, *, games=100, seed=1, bots=None, jobs=1)",
    "print": "(self, out, *, paper='a4', backs='none', language=None)",
}
PLAY = dict.fromkeys(["over", "winners", "tied", "player", "prompt", "choices"]) | {
    "choose": "(self, index)",
    "instruct": "(self, text)",
    "view": "(self, player)",
    "log": "(self, player)",
}
KEYS = {
    "Simulation": "games wins ties stalled mean_turns decisions diagnostics",
    "Sheets": "copies pages diagnostics",
    "View": "turn phases active counters players zones",
    "Zone": "name owner cards hidden",
    "Piece": "name states counters attached_to",
}


def shape(member):
    if isinstance(member, property):
        return None
    parameters = inspect.signature(member).parameters.values()
    return str(inspect.Signature([one.replace(annotation=one.empty) for one in parameters]))


def members(kind):
    return {name: member for name, member in vars(kind).items() if not name.startswith("_")}


def test_the_names_and_signatures_are_those_promised():
    assert cardlang.__all__ == dir(cardlang) == ["Diagnostic", "Game", "InputError", "Play", "load"]
    assert shape(cardlang.load) == LOAD
    for kind, promised in {cardlang.Game: GAME, cardlang.Play: PLAY}.items():
        assert {name: shape(member) for name, member in members(kind).items()} == promised
    assert {name: " ".join(get_type_hints(getattr(results, name))) for name in KEYS} == KEYS


def test_no_signature_shows_a_class_of_the_compiler_or_the_engine():
    typed = [cardlang.load, *members(cardlang.Game).values(), *members(cardlang.Play).values()]
    hints = [get_type_hints(getattr(one, "fget", one)) for one in (*typed, *(getattr(results, name) for name in KEYS))]
    assert set(re.findall(r"cardlang\w*\.\w+", str(hints))) == {"cardlang.api", "cardlang.diagnostics"}


def test_the_page_names_all_of_it():
    names = {*cardlang.__all__, *GAME, *PLAY, *re.findall(r"(\w+)=", LOAD), *" ".join(KEYS.values()).split()}
    assert sorted(name for name in names if not re.search(rf"`{name}[`(]", PAGE)) == []


def test_the_examples_go_as_shown(write):
    examples = "\n".join(re.findall(r"(?ms)^```pycon\n(.*?)^```", PAGE))
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, "api.md", None, 0))
    assert (failed, tried) == (0, PAGE.count("\n>>> "))


def test_importing_the_package_and_its_plugin_loads_nothing_else():
    script = "import sys, pytest; old = set(sys.modules); import cardlang.pytest_plugin; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert sorted(loaded.split()) == ["cardlang", "cardlang.pytest_plugin"]
