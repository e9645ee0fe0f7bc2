"""Finding a game, and stacking its layers: the standard vocabulary, a base game, an expansion, overlays."""

from pathlib import Path

import pytest

from cardlang.diagnostics import InputError
from cardlang.sources.folders import BUNDLED, find_game
from cardlang.sources.games import load_sources


def worths(sources):
    return {card.name: card.number("Worth") for card in sources.of_kind("Card")}


def refusal(game):
    with pytest.raises(InputError) as raised:
        load_sources(game)
    return raised.value.diagnostics[-1]


@pytest.fixture
def winter(write, orchard):
    write("winter/game.rules", "Game: Winter\n  Expands: orchard\nRule: Harvest\n  Text: Players cannot draw cards.")
    write("winter/more.cards", "Card: Sloe\n  Worth: 5")
    return "winter"


def test_an_expansion_has_its_base_game_and_owns_only_what_it_adds(winter):
    sources = load_sources(winter)
    assert worths(sources) == {"Apple": 1, "Pear": 3, "Wasp": None, "Sloe": 5}
    assert {block.name for block in sources.blocks if sources.owns(block)} == {"Harvest", "Sloe"}


def test_an_expansion_replaces_a_rule_in_its_place(winter):
    harvest, frost = load_sources(winter).of_kind("Rule")
    assert (harvest.text("Text"), frost.name) == ("Players cannot draw cards.", "Frost")


def test_an_expansion_can_be_expanded_and_can_correct_its_base(write, winter):
    write("thaw/game.rules", "Game: Thaw\n  Expands: ../winter")
    write("thaw/thaw.errata", "Erratum: Apple\n  Worth: 7")
    assert worths(load_sources("thaw")) == {"Apple": 7, "Pear": 3, "Wasp": None, "Sloe": 5}
    assert worths(load_sources("thaw", as_printed=True)) == {"Apple": 1, "Pear": 2, "Wasp": None, "Sloe": 5}


def test_a_game_replaces_a_standard_block(orchard):
    (turn,) = (block for block in load_sources(orchard).of_kind("Phase") if block.name == "Turn")
    assert turn.text("Does").startswith("Draw the top card of the Tree.")


def test_the_last_overlay_replaces_the_whole_card(write, orchard):
    overlays = [Path(write(f"{worth}.cards", f"Card: Pear\n  Worth: {worth}")) for worth in (8, 9)]
    sources = load_sources(orchard, overlays)
    assert (worths(sources)["Pear"], sources.of_kind("Card")[1].get("Copies"), sources.problems) == (9, None, [])


def test_two_cards_of_one_name_need_ids(write, orchard):
    write("orchard/z.cards", "Card: apple")
    (problem,) = load_sources(orchard).problems
    assert problem.code == "repeated-block"
    assert "tree.cards:1" in problem.message
    write("orchard/z.cards", "Card: Apple\n  Id: crab")
    assert [card.id for card in load_sources(orchard).of_kind("Card")] == ["Apple", "Pear", "Wasp", "crab"]


@pytest.mark.parametrize(("file", "text"), [("z.cards", "Erratum: Wasp\n  Worth: 1"), ("z.rulings", "Card: Fig")])
def test_a_block_in_the_wrong_kind_of_file_is_an_error(write, orchard, file, text):
    write(f"orchard/{file}", text)
    assert [problem.code for problem in load_sources(orchard).problems] == ["misplaced-block"]


def test_notes_and_hidden_files_are_not_read(write, orchard):
    write("orchard/README.md", "Not blocks")
    write("orchard/._tree.cards", b"\x00\x05\x16\x07\xff")
    assert load_sources(orchard).problems == []


def test_a_missing_base_game_is_reported_where_it_is_named(write):
    write("winter/game.rules", "Game: Winter\n  Expands: grate-war")
    found = refusal("winter")
    assert (found.code, found.location.line, found.hint) == ("missing-file", 2, 'Did you mean "great-war"?')


def test_games_that_expand_each_other_are_refused(write):
    write("a/game.rules", "Game: A\n  Expands: b")
    write("b/game.rules", "Game: B\n  Expands: a")
    assert (refusal("a").code, refusal("a").location.line) == ("circular", 2)


def test_a_folder_holds_one_game(write):
    write("none/game.rules", "Stat: Worth")
    write("two/game.rules", "Game: A\nGame: B")
    assert (refusal("none").code, refusal("two").code) == ("no-game", "repeated-block")


def test_a_folder_hides_a_bundled_game_only_if_it_holds_rules(write):
    write("great-war/reference.md", "Built earlier")
    assert find_game("great-war") == BUNDLED / "great-war"
    write("great-war/game.rules", "Game: Mine")
    assert find_game("great-war") == Path("great-war")
