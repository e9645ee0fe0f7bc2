"""Nothing that a designer wrote is left out without a word."""

from pathlib import Path

import pytest

from cardlang.sources.blocks import read_blocks
from cardlang.sources.games import load_sources


@pytest.mark.parametrize("name", ["deck.card", "more.cards.txt", "sub/z.cards", "new.erratum", "faq.ruling"])
def test_a_file_that_looks_meant_for_the_game_is_reported(write, orchard, name):
    write(f"orchard/{name}", "Card: Fig")
    assert [(one.code, Path(one.location.file)) for one in load_sources(orchard).problems] == [
        ("unread-file", Path("orchard", name))
    ]


@pytest.mark.parametrize("name", ["notes.txt", "README.md", "_drafts/z.cards", "expansion/game.rules"])
def test_other_files_are_left_alone(write, orchard, name):
    write(f"orchard/{name}", "Game: Another")
    assert load_sources(orchard).problems == []


def test_an_empty_overlay_is_reported(write, orchard):
    assert [one.code for one in load_sources(orchard, [Path(write("new.cards", " \n"))]).problems] == ["empty-file"]


@pytest.mark.parametrize(
    ("line", "text", "codes"),
    [("    #1 rule.", "Hail. #1 rule.", []), ("    # of cards", "Hail.", ["comment-in-text"]), ("  #x", "Hail.", [])],
)
def test_a_hash_in_the_wording_of_a_card(line, text, codes):
    problems = []
    (block,) = read_blocks(f"Card: Fig\n  Text: Hail.\n{line}\n", "a.cards", problems)
    assert (block.text("Text"), [one.code for one in problems]) == (text, codes)


def test_a_character_that_cannot_be_printed_is_located():
    problems = []
    read_blocks("Card: Fig\n  Text: Ha\0il.", "a.cards", problems)
    assert [(one.code, str(one.location)) for one in problems] == [("bad-character", "a.cards:2:11")]
