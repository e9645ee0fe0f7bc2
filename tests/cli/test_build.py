"""`cardlang build`."""

from pathlib import Path

import pdfplumber
import pytest


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*.*")}


def test_it_writes_the_reference_and_the_sheets(cardlang, orchard):
    assert cardlang("build", orchard, "--out", "out").exit_code == 0
    assert set(files_in("out")) == {
        f"orchard/{name}" for name in ("reference.md", "reference.pdf", "sheets.pdf", "errata.pdf")
    }
    with pdfplumber.open("out/orchard/sheets.pdf") as sheets:
        words = [word["text"].casefold() for page in sheets.pages for word in page.extract_words()]
    assert [words.count(name) for name in ("apple", "pear", "wasp")] == [4, 3, 2]
    with pdfplumber.open("out/orchard/reference.pdf") as reference:
        assert any("A Pear is worth three" in page.extract_text() for page in reference.pages)


def test_a_second_version_of_a_deck_lists_only_what_differs(cardlang, write, orchard):
    write("orchard/frost.rules", "Deck: Tree\n  Option: frost\n  Holds: 4 Apple, 1 Pear, 2 Sloe\n")
    write("orchard/frost.cards", "Card: Sloe\n  Option: frost\n")
    assert cardlang("build", orchard).exit_code == 0
    reference = Path("generated/orchard/reference.md").read_text("utf-8")
    note = "As the first version, but with the cards below, 1 × Pear and no Wasp."
    assert f"### Tree, with the option frost (7 cards)\n\n{note}" in reference
    assert [reference.count(f"- **{name}**") for name in ("Apple", "Pear", "Wasp", "Sloe")] == [1, 1, 1, 1]


def test_with_no_game_it_builds_those_under_cards_and_one_mistake_stops_only_its_own(cardlang, write, orchard):
    write("cards/broken/game.rules", "Stat: Worth")
    Path(orchard).rename("cards/orchard")
    assert cardlang("build").exit_code == 1
    assert [path.name for path in Path("generated").iterdir()] == ["orchard"]


def test_no_mistake_damages_earlier_output(cardlang, write, orchard):
    cardlang("build", orchard, "--out", "out")
    before = files_in("out")
    assert before
    for code, overlay in {
        "unknown-word": write("word.cards", "Card: Crow\n  Text: Discard 1 Friut card."),
        "unknown-key": write("key.cards", "Card: Plum\n  Wroth: 2"),
        "missing-file": "gone.cards",
        "circular": write("circle.rules", "Term: ripe\n  Means: a ripe card"),
        "ruling-failed": write("pear.errata", "Erratum: Pear\n  Worth: 9"),
    }.items():
        result = cardlang("build", orchard, "--out", "out", "--with", overlay)
        assert result.exit_code == 1
        assert f"error[{code}]" in result.stderr
        assert files_in("out") == before


def test_as_printed_it_builds_and_warns_of_rulings_that_need_the_errata(cardlang, orchard):
    result = cardlang("build", orchard, "--as-printed")
    assert result.exit_code == 0
    assert "warning[ruling-failed]" in result.stderr


@pytest.mark.parametrize("obstacle", ["out", "out/orchard"])
def test_a_file_in_the_way_is_reported_and_kept(cardlang, write, orchard, obstacle):
    result = cardlang("build", orchard, "--out", Path(write(obstacle, "notes")).parts[0])
    assert result.exit_code == 1
    assert "cannot be written" in result.stderr
    assert Path(obstacle).read_text() == "notes"
