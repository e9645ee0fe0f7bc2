"""`cardlang simulate`, with the random bot."""

import os
import subprocess
import sys


def test_every_game_is_counted_once(cardlang, orchard):
    data = cardlang("simulate", orchard, "--games", 50, "--json").data
    assert list(data["wins"]) == ["North", "South"]
    assert all(data["wins"].values())
    assert sum(data["wins"].values()) + data["ties"] == data["games"] == 50
    assert (data["stalled"], data["mean_turns"]) == (0, 6)


def test_another_seed_plays_other_games(cardlang, orchard):
    first, again, other = (cardlang("simulate", orchard, "--seed", seed, "--json").data["wins"] for seed in (1, 1, 2))
    assert first == again != other


def test_a_seed_repeats_in_another_process():
    call = [sys.executable, "-m", "cardlang", "simulate", "war-of-the-worlds", "--games", "3", "--json"]
    first, second = (
        subprocess.run(call, env=os.environ | {"PYTHONHASHSEED": salt}, capture_output=True, check=True).stdout
        for salt in "12"
    )
    assert first == second


def test_an_endless_loop_is_a_stall_that_names_its_card(cardlang, write, orchard):
    text = "Card: Echo\n  Copies: 30\n  Text: Return this card to your hand, then play this card."
    data = cardlang("simulate", orchard, "--games", 2, "--json", "--with", write("echo.cards", text)).data
    assert data["stalled"] == 2
    assert "Echo" in data["diagnostics"][0]["message"]


def test_bots_refuse_a_manual_card(cardlang, write, orchard):
    result = cardlang("simulate", orchard, "--with", write("song.cards", "Card: Song\n  Manual: yes\n  Text: Sing."))
    assert result.exit_code == 1
    assert "error[manual-card]" in result.stderr


def test_a_misspelt_bot_is_suggested(cardlang, orchard):
    result = cardlang("simulate", orchard, "--bots", "randon")
    assert result.exit_code != 0
    assert 'Did you mean "random"?' in result.stderr
