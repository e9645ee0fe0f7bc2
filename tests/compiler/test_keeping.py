"""A kept game is used only while nothing that it was compiled from has changed."""

import pytest

from cardlang.compile import design_cache as keeping
from cardlang.sources.games import load_sources

GAME = "Game: Well\n  Language: 1\n  Players: 2\nCard: Bucket\n  Text: Draw {} cards.\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "user_cache_path", lambda _: tmp_path / "cache")
    (tmp_path / "well").mkdir()

    def meaning(count):
        (tmp_path / "well/game.rules").write_text(GAME.format(count))
        return keeping.kept_design(load_sources(tmp_path / "well")).cards[0].face.meaning

    return meaning


def test_an_unchanged_game_is_not_compiled_again(load, monkeypatch):
    first = load(2)
    load(3)
    monkeypatch.delattr("cardlang.compile.design.compile_design")
    assert load(2) == first


def test_a_changed_game_is(load):
    assert load(2) != load(3)


def test_a_damaged_cache_is_passed_over(load, tmp_path):
    first = load(2)
    (kept,) = (tmp_path / "cache/games").iterdir()
    kept.write_bytes(kept.read_bytes()[:200])
    assert load(2) == first


@pytest.mark.parametrize("asked", [("check",), ("explain", "Bucket"), ("odds",)])
def test_an_answer_is_kept_until_the_game_changes(cardlang, write, monkeypatch, asked):
    def answer():
        return cardlang(asked[0], "well", *asked[1:], "--json").data

    def game(count, more=""):
        write("well/game.rules", f"{GAME.format(count)}{more}Question: Luck\n  Ask: {count}d6\n")

    game(2)
    first = answer()
    with monkeypatch.context() as patch:
        patch.delattr("cardlang.compile.loading.Edition._compiled")
        assert answer() == first
    game(3, "Card: Rope\n")
    assert answer() != first


def test_a_kept_check_notices_a_file_that_is_no_part_of_the_rules(cardlang, write):
    write("well/game.rules", GAME.format(2).replace("Draw 2 cards.", "You win."))
    assert "de.csv" not in cardlang("check", "well", "--json").stdout
    write("well/translations/de.csv", "Card,Name\nSpade,Spaten\n")
    assert "de.csv" in cardlang("check", "well", "--json").stdout
