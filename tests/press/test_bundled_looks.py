"""Every bundled game prints cleanly, with the copies that its decks need."""

import pytest
from attrs import evolve

from cardlang.press.deck_list import faces_of
from cardlang.press.imposition import Imposition
from cardlang.press.look_blocks import look_of
from cardlang.press.sheets import sheets_pdf
from tests.games.bundled import GAMES, design_of


@pytest.mark.parametrize("game", GAMES)
def test_fronts_and_backs_print_with_no_warning(game):
    design = design_of(game)
    faces = faces_of(design)
    sheets = sheets_pdf([evolve(face, copies=1) for face in faces], look_of(design), Imposition(backs="duplex"))
    assert [str(warning) for warning in sheets.diagnostics] == []
    needed = sum(copies for _, copies in design.own_cards())
    assert sum(face.copies for face in faces) == sum(pile.copies for face in faces for pile in face.piles) == needed
