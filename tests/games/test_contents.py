"""What the bundled games hold."""

import re

import pytest

from cardlang.review.checks import design_checks
from cardlang_engine.effects.abilities import Meaning
from cardlang_engine.effects.trees import walk
from tests.games.bundled import CARDS, GAMES, design_of, is_invented, own_blocks


@pytest.mark.parametrize("game", GAMES)
def test_a_game_checks_with_no_error_or_warning(game):
    design = design_of(game)
    assert [str(one) for one in (*design.diagnostics, *design_checks(design)) if one.severity != "note"] == []


@pytest.mark.parametrize("game", GAMES)
def test_no_card_is_left_to_the_players(game):
    assert [card.name for card in design_of(game).cards if card.face.manual] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_game_has_rulings_and_each_names_its_source(game):
    rulings = own_blocks(game, "Ruling")
    assert rulings
    assert [ruling.name for ruling in rulings if not ruling.get("Source")] == []


def test_games_are_only_data():
    assert list(CARDS.rglob("*.py*")) == []


@pytest.mark.parametrize(("game", "copies"), [("great-war", 13 + 22 + 54 + 54), ("war-of-the-worlds", 12)])
def test_the_cards_come_to_the_published_number(game, copies):
    assert sum(count for card, count in design_of(game).own_cards() if not card.block.get("Option")) == copies


@pytest.mark.parametrize(
    ("game", "parts"),
    [
        ("great-war", [f"FAQ {number}" for number in range(1, 13)]),
        ("great-war", [f"FAQ 12, {nth} case" for nth in ("first", "second", "third", "fourth")]),
        ("great-war", [f"Card Play Summary {number}" for number in range(1, 15)]),
        ("war-of-the-worlds", [f"M.{s}.{n}" for s, last in enumerate((6, 2, 3, 5, 2), 3) for n in range(1, last + 1)]),
        ("war-of-the-worlds", ["M.5.3.1", "M.6.2.1", *(f"M.8, example {number}" for number in (1, 2, 3))]),
    ],
)
def test_each_part_of_the_rulebook_has_a_ruling(game, parts):
    sources = "\n".join(ruling.text("Source") for ruling in own_blocks(game, "Ruling"))
    assert [part for part in parts if not re.search(rf"{re.escape(part)}\b", sources)] == []


def shape(meaning):
    """How a text is built. Another verb, name, type or number makes no new shape."""
    return tuple(type(node).__name__ for node in walk(meaning))


def test_the_invented_cards_have_many_shapes():
    cards = [card for card in design_of("great-war").cards if is_invented(card.block)]
    assert len({shape(card.face.meaning) for card in cards} - {shape(Meaning())}) >= 30
