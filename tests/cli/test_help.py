"""The help is quick and true, and the commands keep the options that were promised."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from cardlang.cli import main

GAME = "--with --column --fetch --as-printed --option --scenario --players"
CARDS = "--only --card --deck --style --size --language"
PROMISED = {
    "build": f"{GAME} --json --out --paper --language",
    "check": f"{GAME} --play --json",
    "errata": f"{GAME} --json --edition --no-witnesses --games --bots",
    "explain": f"{GAME} --example --json",
    "export": f"{GAME} --json {CARDS} --format --out --dpi --bleed --backs --host --shop",
    "freeze": f"{GAME} --json",
    "lsp": "--stdio",
    "new": "--json --expands --from --like --column",
    "odds": f"{GAME} --json --samples --seed",
    "play": f"{GAME} --bots --table --seed --game --save --resume --ruling --leave-out",
    "print": f"{GAME} --json {CARDS} --out --paper --backs --flip --offset --calibrate --bleed --marks --since",
    "simulate": f"{GAME} --json --games --seed --bots --report --compare --edition --sweep --leave-out "
    "--jobs --cluster --strength --even-out --erratum",
    "studio": f"{GAME} --port --no-browser --share",
    "test": f"{GAME} --json",
    "translate": f"{GAME} --json --out",
}


def options_of(command):
    return [one for one in command.params if isinstance(one, click.Option)]


def test_the_options_are_those_promised():
    found = {
        name: {flag for one in options_of(command) for flag in one.opts} for name, command in main.commands.items()
    }
    assert found == {name: set(flags.split()) for name, flags in PROMISED.items()}


def test_every_option_has_help_and_a_place_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*.md"))
    options = [one for command in main.commands.values() for one in options_of(command)]
    assert [one.opts for one in options if not (one.help and re.search(rf"{one.opts[0]}(?![\w-])", manual))] == []


@pytest.mark.parametrize("name", ["", *main.commands])
def test_the_help_has_an_example_that_is_a_right_call(cardlang, name):
    (example,) = re.findall(r"(?m)^ *Example: cardlang (.*)\n\n", cardlang(*name.split(), "--help").stdout)
    called, *arguments = shlex.split(example)
    assert called == (name or called)
    main.commands[called].make_context(called, arguments)


def test_no_summary_is_cut_short(cardlang):
    assert "..." not in cardlang("--help").stdout.partition("Commands:")[2]


def test_help_loads_nothing_heavy():
    script = "import sys; old = set(sys.modules); import cardlang.cli; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    packages = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    assert packages == {"attr", "attrs", "cardlang", "click"}
    compiling = [
        name for name in loaded if name.startswith(("cardlang.compile.", "cardlang.lexicon", "cardlang.syntax"))
    ]
    assert compiling == ["cardlang.compile.loading"]  # which only holds what the options have said
