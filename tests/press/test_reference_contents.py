"""What a reference says of the bundled games."""

from functools import cache

from cardlang.press.reference_contents import reference_of
from tests.games.bundled import design_of, own_blocks


@cache
def reference(game):
    return reference_of(design_of(game), [(block, True) for block in own_blocks(game, "Ruling")])


def reaches(title, card):
    (relation,) = (one for one in reference("great-war").relations if one.title == title)
    return next(row.cards for row in relation.rows if row.card == card)


def phases(game):
    return [f"{phase.number} {phase.name}".strip() for phase in reference(game).phases]


def test_a_card_that_joins_its_own_side_lists_none_of_the_enemys():
    assert reaches("Links to", "Rumpler Scout") == ("Big Bertha", "Skoda Howitzer", "Paris Gun")
    assert "German Infantry" not in reaches("Combines with", "Taxis of the Marne")
    assert reaches("Combines with", "von Moltke") == ("any card",)


def test_a_card_that_either_side_can_hold_lists_both():
    assert {"British Infantry", "German Infantry"} <= {*reaches("Links to", "Barbed Wire")}


def test_a_card_cites_a_ruling_that_only_sets_it_out():
    (face,) = (face for deck in reference("war-of-the-worlds").decks for face in deck.faces if face.name == "Red Weed")
    assert "On an even roll, cards are exterminated from both hands" in face.rulings


def test_only_the_steps_of_the_turn_are_numbered():
    assert phases("1918")[:4] == ["Turn", "1 Command Phase", "1.1 Command Dice Step", "1.2 Initiative Step"]
    assert {"2 Tactical Phase", "3.5 Cleanup Step", "Shooting Sequence"} <= {*phases("1918")}


def test_an_expansions_phase_has_the_number_of_its_place():
    assert phases("war-of-the-worlds") == ["Turn", "4 Martian Phase"]


def test_an_options_phase_stands_where_it_is_played():
    assert phases("power-of-three")[1:4] == ["Turn", "Tactician Phase (with the option expansion)", "1 Opening Phase"]
