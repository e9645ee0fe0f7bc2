"""What the terminal shows of grids, hints and the end of a game."""

from cardlang.cli.screens import Display, final_scores
from tests.games.bundled import design_of
from tests.playtest.tables import choose, sit


def screen(session):
    return "\n".join(Display(session).lines())


def test_a_grid_is_drawn_with_its_back_row_on_top():
    session = sit(design_of("siege"), "human", "random")
    (field,) = (zone for zone in session.view().zones if zone.zone == "field")
    (raider,) = field.cards
    rows = [line.split(maxsplit=2) for line in screen(session).splitlines() if line.startswith("  row ")]
    assert [row[1] for row in rows] == ["4", "3", "2", "1"]
    cells = ["·"] * 3
    cells[raider.spot % 3] = raider.name
    assert rows[3 - raider.spot // 3][2].split() == " ".join(cells).split()


def test_a_hint_stays_beside_the_cards_that_it_was_and_was_not_about():
    session = sit(design_of("fireworks"), "human")
    (hand,) = (one for one in session.view().zones if (one.zone, one.holder) == ("hand", "Player 2"))
    colours = [card.name.split()[0].lower() for card in hand.cards]
    choose(session, f"Tell Player 2 about {colours[0]}")
    told = [colours[0] if colour == colours[0] else f"not {colours[0]}" for colour in colours]
    assert len(set(told)) == 2
    assert [f"{n}. a hidden card [{hint}]" in screen(session) for n, hint in enumerate(told, 1)] == [True] * 5
    assert "Player 2's cards 1 and 3 are blue." in [line.text for line in session.news()]


def test_a_final_score_adds_up_from_its_parts():
    session = sit(design_of("draft"), "random")
    (count,) = session.final_counts()
    assert [sum(value for _, value in score.parts) for score in count.scores] == [one.total for one in count.scores]
    assert "(points " in "".join(final_scores(session))


def test_a_shared_score_is_told_at_the_end():
    assert sit(design_of("fireworks"), "random").prompt().text == "Nobody wins. The score is 0."
