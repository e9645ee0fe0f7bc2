"""`cardlang check`, and how every command reports a mistake."""

import subprocess
import sys
from pathlib import Path

import pytest

DIAGNOSTIC_KEYS = {"severity", "code", "message", "hint", "file", "line", "column", "card"}
SHAPES = {
    ("check",): {"cards", "copies", "diagnostics"},
    ("explain", "Draw 1 card."): {"meaning", "effects", "diagnostics"},
    ("test",): {"passed", "failed", "rulings"},
    ("simulate", "--games", 2): {"games", "wins", "ties", "stalled", "mean_turns", "decisions"},
}

# The file, its text, then the code, line and column of the error and a word that it must give.
MISTAKES = {
    "a misspelt word": ("new.cards", "Card: Crow\n  Text: Discard 1 Friut card.", "unknown-word", 2, 19, '"Fruit"'),
    "an unknown key": ("new.cards", "Card: Plum\n  Wroth: 2", "unknown-key", 2, 3, '"Worth"'),
    "an unknown type": ("new.cards", "Card: Plum\n  Types: Fruit, Pset", "unknown-word", 2, 17, '"Pest"'),
    "a stat in words": ("new.cards", "Card: Plum\n  Worth: two", "not-a-number", 2, 10, '"two"'),
    "a circular term": ("new.rules", "Term: ripe\n  Means: a ripe card", "circular", None, None, "ripe"),
    "two terms in a circle": (
        "new.rules",
        "Term: ripe\n  Means: a sweet card\nTerm: sweet\n  Means: a ripe card",
        "circular",
        None,
        None,
        "ripe",
    ),
    "a circular keyword": ("new.rules", "Keyword: Hardy\n  Means: Hardy.", "circular", None, None, "Hardy"),
    "a circular verb": ("new.rules", "Verb: prune a card\n  Does: Prune the card.", "circular", None, None, "prune"),
    "a circular phase": ("new.rules", "Phase: Autumn\n  Steps: Autumn", "circular", None, None, "Autumn"),
    "an erratum for no card": ("new.errata", "Erratum: Paer\n  Worth: 1", "unknown-target", 1, 10, '"Pear"'),
}


def test_a_sound_game_is_counted(cardlang, orchard):
    assert cardlang("check", orchard).output == "3 of 3 cards understood.\nOrchard: 3 cards, 9 copies, no mistakes.\n"
    result = cardlang("check", orchard, "--json")
    assert (result.exit_code, result.data) == (
        0,
        {"cards": 3, "copies": 9, "understood": 3, "missing": [], "questions": [], "diagnostics": []},
    )


def test_a_message_shows_the_line_and_a_fix(cardlang, write, orchard):
    write("orchard/new.cards", "Card: Crow\n  Text: Discard 1 Friut card.")
    assert cardlang("check", orchard).stderr == (
        'error[unknown-word]: "Friut" is not a word in Orchard\n'
        f"  {Path('orchard/new.cards')}:2:19, in Crow\n"
        "  2 |   Text: Discard 1 Friut card.\n"
        "    |                   ^^^^^\n"
        '  Did you mean "Fruit"?\n\n'
    )


@pytest.mark.parametrize(("file", "text", "code", "line", "column", "word"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_located(cardlang, write, orchard, file, text, code, line, column, word):
    result = cardlang("check", orchard, "--json", "--with", write(file, text))
    found = result.data["diagnostics"][0]
    assert result.exit_code == 1
    assert set(found) == DIAGNOSTIC_KEYS
    assert (found["severity"], found["code"], found["file"]) == ("error", code, file)
    assert 1 <= found["line"] <= len(text.splitlines())
    assert line is None or (found["line"], found["column"]) == (line, column)
    assert word in f"{found['message']} {found['hint']}"


def test_one_run_reports_every_card(cardlang, write, orchard):
    write("orchard/new.cards", "Card: Crow\n  Text: Drow 1 card.\nCard: Plum\n  Worth: x\nCard: Fig\n  Tpyes: Fruit")
    assert [one["card"] for one in cardlang("check", orchard, "--json").data["diagnostics"]] == ["Crow", "Plum", "Fig"]


def test_a_warning_does_not_fail_the_check(cardlang, write, orchard):
    result = cardlang("check", orchard, "--json", "--with", write("size.errata", "Erratum: Deck Tree\n  Size: 10"))
    assert result.exit_code == 0
    assert [(one["severity"], one["code"]) for one in result.data["diagnostics"]] == [("warning", "deck-size")]


def test_a_card_list_alone_is_counted_and_not_compiled(cardlang, write):
    result = cardlang("check", write("loose.cards", "Card: Crow\n  Copies: 2\n  Text: Caw wildly."), "--json")
    assert (result.exit_code, result.data["cards"], result.data["copies"]) == (0, 1, 2)


@pytest.mark.parametrize(("call", "keys"), SHAPES.items(), ids=[call[0] for call in SHAPES])
@pytest.mark.parametrize(
    ("game", "more", "missing"),
    [("orchard", (), None), ("orchid", (), "orchid"), ("orchard", ("--with", "gone.cards"), "gone.cards")],
    ids=["sound", "no such game", "no such file"],
)
def test_json_keeps_its_shape(cardlang, orchard, call, keys, game, more, missing):
    result = cardlang(call[0], game, *call[1:], *more, "--json")
    assert keys <= set(result.data)
    assert result.exit_code == bool(missing)
    found = [(one["code"], one["file"]) for one in result.data["diagnostics"]]
    assert found == ([("missing-file", missing)] if missing else [])


def test_an_unknown_option_lists_the_real_ones(cardlang, orchard):
    result = cardlang("check", orchard, "--option", "drought")
    assert result.exit_code == 1
    assert "frost" in result.stderr


@pytest.mark.parametrize(
    "call",
    [
        ("check",),
        ("chekc", "orchard"),
        ("check", "orchard", "--loudly"),
        ("explain", "orchard"),
        ("simulate", "orchard", "--games", 0),
        ("simulate", "orchard", "--bots", "random,random,random"),
        ("build", "orchard", "--paper", "foolscap"),
    ],
    ids=str,
)
def test_a_wrong_call_exits_2(cardlang, orchard, call):
    result = cardlang(*call)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Usage:" in result.stderr


def test_help_loads_no_heavy_library():
    call = [sys.executable, "-X", "importtime", "-m", "cardlang", "--help"]
    report = subprocess.run(call, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in report.splitlines()}
    assert "click" in loaded
    assert not loaded & {"lark", "jinja2", "typst", "cardlang_engine"}
