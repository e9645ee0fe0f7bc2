"""Freezing an edition, comparing with it, and printing what has changed since."""

import shutil
from pathlib import Path

import pdfplumber
import pytest

from cardlang.press.errata_sheet import marked
from tests.games.bundled import CARDS
from tests.sources.test_as_seen import as_xlsx

# As the first release wrote it. Every later one must read it.
FORMAT_1 = """
format = 1
edition = "first"
game = "list"
date = 2026-03-31T12:00:00+01:00

[[Card]]
_name = "Fig"
Text = [
  "",
  "Draw 1.",
  "Rest.",
]
"""


def changes(result):
    return [(change["target"], change["kind"]) for change in result.data["changes"]]


def edit(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(old, new))


@pytest.mark.parametrize("game", ["war-of-the-worlds", "schlachtschiff"])
def test_a_frozen_game_is_the_same_game(cardlang, write, game):
    shutil.copytree(CARDS / game, "mine", ignore=shutil.ignore_patterns("*.rulings"))
    assert cardlang("freeze", "mine", "first").exit_code == 0
    result = cardlang("errata", "mine", "--edition", "first", "--json")
    assert (result.data["changes"], result.data["diagnostics"]) == ([], [])


def test_any_cell_of_a_list_survives(cardlang, write):
    cards = write("list.csv", 'Name,_from,a: b,Text\nFig,x,"q""\\","# one\n\n  two"\nNut,y,z,Rest.\n')
    assert cardlang("freeze", cards, "first").exit_code == 0
    assert changes(cardlang("errata", cards, "--edition", "first", "--json")) == []
    edit(cards, "two", "three")
    assert changes(cardlang("errata", cards, "--edition", "first", "--json")) == [("Fig", "functional")]


def test_an_edition_prints_bold_italics_and_blank_cards_as_its_list_did(cardlang, write):
    text, aside = [("Go ", ""), ("up", "b"), ("\nor ", ""), ("in", "i")], [("Said by the old keeper, at dusk", "bi")]
    rows = [["Name", "Copies", "Text", "_odd saying"], ["Fig", 1, text, aside], [None, 2]]
    assert cardlang("freeze", write("list.xlsx", as_xlsx(rows)), "first").exit_code == 0
    printed = []
    for game in ("list.xlsx", "list.editions/first.edition"):
        assert cardlang("print", game, "--marks", "none", "--out", "out.pdf").exit_code == 0
        with pdfplumber.open("out.pdf") as pdf:
            printed.append([(char["text"], char["fontname"].split("-")[1]) for char in pdf.pages[0].chars])
    assert printed[1] == printed[0]
    assert {("G", "Regular"), ("p", "Bold"), ("n", "Italic"), ("k", "BoldItalic")} <= set(printed[1])
    assert "3" not in dict(printed[1])


def test_the_first_format_still_opens(cardlang, write):
    write("list.editions/first.edition", FORMAT_1)
    cards = write("list.cards", "Card: Fig\n  Text:\n    Draw 1.\n    Rest.\nCard: Nut")
    assert changes(cardlang("errata", cards, "--edition", "first", "--json")) == [("Nut", "added")]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("format = 1", "format = 2\n<new>", "newer-version"),
        ("]\n", "", "damaged-edition"),
        ('"Rest."', "7", "damaged-edition"),
        ("_name", "name", "damaged-edition"),
        ("Text =", '_emphasis = { Text = "27" }\nText =', "damaged-edition"),
        ("Text =", '_emphasis = "2"\nText =', "damaged-edition"),
        ("Text =", '_nameless = "no"\nText =', "damaged-edition"),
    ],
)
def test_an_edition_that_cannot_be_read_is_refused(cardlang, write, old, new, code):
    write("list.editions/first.edition", FORMAT_1.replace(old, new))
    result = cardlang("errata", write("list.cards", "Card: Fig"), "--edition", "first", "--json")
    assert (result.exit_code, [one["code"] for one in result.data["diagnostics"]]) == (1, [code])


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("freeze orchard FIRST", "edition-exists"),
        ("freeze orchard ../up", "bad-value"),
        ("freeze great-war first", "bundled-game"),
        ("errata orchard --edition frist", "unknown-edition"),
    ],
)
def test_a_wrong_name_is_refused(cardlang, orchard, call, code):
    cardlang("freeze", orchard, "first")
    assert [one["code"] for one in cardlang(*call.split(), "--json").data["diagnostics"]] == [code]


def test_an_edit_under_an_erratum_is_found_by_the_latest_edition(cardlang, orchard):
    cardlang("freeze", orchard, "first")
    assert cardlang("errata", orchard, "--json", "--no-witnesses").data["diagnostics"] == []
    edit("orchard/tree.cards", "Worth: 2", "Worth: 7")
    (found,) = cardlang("errata", orchard, "--json", "--no-witnesses").data["diagnostics"]
    assert (found["code"], found["card"], Path(found["file"]).name) == ("hidden-edit", "Pear", "tree.cards")


def test_only_what_differs_is_printed_and_the_rest_is_pulled(cardlang, write, orchard):
    cardlang("freeze", orchard, "first")
    call = ("print", orchard, "--since", "first", "--out", "new.pdf", "--json")
    assert (cardlang(*call).data["copies"], Path("new.pdf").exists()) == (0, False)
    write("orchard/z.errata", "Erratum: Wasp\n  Removed: yes\nErratum: Pear\n  Flavour: Ripe.")
    edit("orchard/tree.cards", "Copies: 4", "Copies: 5")
    data = cardlang(*call).data
    assert data["copies"] == 1 + 3
    assert [(one["card"], one["copies"], one["why"]) for one in data["pull"]] == [
        ("Pear", 3, "replaced"),
        ("Wasp", 2, "removed"),
    ]
    assert cardlang("print", "orchard/editions/first.edition", "--out", "old.pdf", "--json").data["copies"] == 9


def test_build_writes_an_errata_sheet_and_annotates_the_reference(cardlang, write, orchard):
    write("orchard/z.errata", "Erratum: Wasp\n  Text: Draw 1 card.\n  Date: 2026-03-31\n  Reason: Too #sharp.")
    cardlang("build", orchard)
    with pdfplumber.open("generated/orchard/errata.pdf") as pdf:
        text = pdf.pages[0].extract_text()
    assert all(words in text for words in ("Wasp", "2026-03-31", "Roll 1d6.", "Draw 1 card", "Too #sharp."))
    reference = Path("generated/orchard/reference.md").read_text("utf-8")
    assert '*Erratum:* Worth was "2".\\\n  *Rulings:* A Pear is worth three' in reference


def test_only_the_words_that_change_are_marked():
    old, new = marked("Draw 1 card.", "Draw 2 cards, then rest.")
    assert [[words for words, changed in runs if changed] for runs in (old, new)] == [
        ["1 card"],
        ["2 cards, then rest"],
    ]


def test_since_may_come_before_the_game(cardlang, write):
    cards = write("list.csv", "Name,Copies,Text\nFig,2,Rest.\nNut,1,Rest.\n")
    later = write("later.csv", "Name,Copies,Text\nFig,2,Run.\n")
    result = cardlang("print", "--since", cards, "--with", later, "--out", "out.pdf", "--json")
    assert (result.data["copies"], [pull["card"] for pull in result.data["pull"]]) == (2, ["Fig"])


def test_a_card_that_is_renamed_after_an_edition_is_the_same_card(cardlang, orchard, write):
    Path("orchard/second-printing.errata").unlink()
    edit("orchard/faq.rulings", "is 3", "is 2")
    write("orchard/jay.cards", "Card: Jay\n  Types: Pest\n  Text: Discard a Pear in play.\n")
    cardlang("freeze", orchard, "first")
    for file in ("tree.cards", "jay.cards", "faq.rulings"):
        edit(f"orchard/{file}", "Pear", "Quince")
    found = cardlang("errata", orchard, "--edition", "first", "--json").data
    assert [(one["target"], one["kind"], one["summary"]) for one in found["changes"]] == [
        ("Jay", "wording", "Its Text changed. Play is the same."),
        ("Quince", "wording", 'It was called "Pear". Play is the same.'),
    ]
    assert (found["broken_rulings"], found["diagnostics"]) == ([], [])
    pulled = cardlang("print", orchard, "--since", "first", "--out", "new.pdf", "--json").data["pull"]
    assert [(one["card"], one["why"]) for one in pulled] == [("Jay", "replaced"), ("Pear", "replaced")]


@pytest.mark.parametrize(
    ("now", "listed"),
    [
        ("Fig Jr.,Rest.\nPlum,Draw 1.", [("Fig Jr.", "wording")]),
        ("Date,Sleep.\nPlum,Draw 1.", [("Date", "added"), ("Fig", "removed")]),
        ("Date,Rest.\nLime,Rest.\nPlum,Draw 1.", [("Date", "added"), ("Lime", "added"), ("Fig", "removed")]),
    ],
)
def test_a_new_name_is_told_from_a_new_card(cardlang, write, now, listed):
    old, new = write("old.csv", "Name,Text\nFig,Rest.\nPlum,Draw 1."), write("new.csv", f"Name,Text\n{now}")
    assert changes(cardlang("errata", old, new, "--json")) == listed


def test_a_summary_ends_in_one_full_stop(cardlang, write):
    old = write("old.csv", "Name,Text\nFig Jr.,Rest.\nPlum,Draw 1.")
    new = write("new.csv", "Name,Text\nFig,Rest.\nPlum,Draw 2.")
    assert [one["summary"] for one in cardlang("errata", old, new, "--json").data["changes"]] == [
        'It was called "Fig Jr." Play is the same.',
        'Text was "Draw 1.", and is now "Draw 2."',
    ]
