"""Schlachtschiff and Power of Three as they were printed: their decks, and the faults that our errata repair."""

import re
from collections import Counter

import pytest

from cardlang.sources.games import without_errata
from tests.games.bundled import CARDS, design_of, sources_of


def deck_of(game, name):
    deck = next(deck for deck in design_of(game).decks if deck.block.name == name and not deck.block.get("Option"))
    return Counter({card.name: copies for card, copies in deck.cards if not card.block.get("Option")})


@pytest.mark.parametrize(
    ("ship", "manoeuvres", "structure", "modifiers"),
    [
        ("Bismarck", 78, 24, 4),
        ("Hood", 66, 22, 4),
        ("Prince of Wales", 78, 24, 4),
        ("Prinz Eugen", 46, 20, 4),
        ("Hostile", 40, 12, 5),
    ],
)
def test_a_ship_has_its_printed_decks_and_the_errata_add_only_modifiers(ship, manoeuvres, structure, modifiers):
    printed = without_errata(sources_of("schlachtschiff"))
    lists = {block.name: block.items("Holds") for block in printed.of_kind("Deck")}
    sizes = [sum(int(item.split()[0]) for item in lists[f"{ship} {kind}"]) for kind in ("manoeuvres", "structure")]
    assert sizes == [manoeuvres, structure]
    assert deck_of("schlachtschiff", f"{ship} manoeuvres").total() == manoeuvres + modifiers
    assert deck_of("schlachtschiff", f"{ship} structure").total() == structure


def test_only_the_printed_destroyer_has_a_sec_turret(cardlang):
    printed = cardlang("check", CARDS / "schlachtschiff", "--as-printed", "--json")
    assert printed.exit_code == 1
    assert any(one["code"] == "unknown-card" and "Sec Turret" in one["message"] for one in printed.data["diagnostics"])
    assert cardlang("check", CARDS / "schlachtschiff").exit_code == 0


def test_the_command_deck_has_its_seventy_cards():
    expected = Counter({"Cavalry Charge": 3})
    for kind, copies in {"Scout": (2, 2, 2), "Probe": (4, 6, 4), "Attack": (4, 6, 4), "Assault": (2, 2, 2)}.items():
        expected.update({f"{kind} {side}": n for side, n in zip(("Left", "Centre", "Right"), copies, strict=True)})
    expected.update(["Coordinated Advance", "Flank Attack", "Forward", "Recon in Force", "Bayonet Charge"] * 2)
    expected.update(["Bombard", "Counter-Attack", "Fire and Hold", "First Strike", "Force March", "Leadership"] * 2)
    expected.update(["Elan", "Give Them the Cold Steel", "La Grande Manoeuvre", "Rally", "Short Supply"])
    assert deck_of("power-of-three", "Command deck") == expected
    assert expected.total() == 70


def test_two_squares_stall_the_printed_game_and_not_the_corrected_one(cardlang):
    run = ("simulate", CARDS / "power-of-three", "--option", "two-squares", "--games", 400, "--seed", 7, "--json")
    printed = cardlang(*run, "--as-printed").data
    stalls = [one["message"] for one in printed["diagnostics"] if one["code"] == "stall"]
    assert printed["stalled"] > 0
    assert stalls
    assert all(re.search(r"Game \d+ of seed 7 .*must play a Command card", message) for message in stalls)
    corrected = cardlang(*run).data
    assert (corrected["games"], corrected["stalled"]) == (400, 0)


def test_an_owner_can_load_the_list_in_the_readme(cardlang, write):
    readme = (CARDS / "power-of-three" / "README.md").read_text(encoding="utf-8")
    listed = write("my-cards.csv", re.search(r"```csv\n(.*?)```", readme, re.DOTALL)[1])
    ruling = """
        Ruling: The decks hold only the owner's cards
          Option: expansion, your-lists
          Given: It is the Opening Phase.
          Do: The French cut supplies.
          Then: There are 6 cards in the Command deck. There are 3 cards in the Tactician deck.
        """
    game = (CARDS / "power-of-three", "--with", listed)
    rulings = cardlang("test", *game, "--with", write("own.rulings", ruling), "--json").data["rulings"]
    assert [one["passed"] for one in rulings if "owner's cards" in one["name"]] == [True]
    options = ("--option", "expansion", "--option", "your-lists")
    played = cardlang("play", *game, *options, "--seed", 1, typed="1\n" * 2)
    assert "Tactician deck 2" in played.stdout
