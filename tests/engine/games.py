"""The duel starter with the cards in `arena/`, and a way to play a ruling in it."""

from functools import cache
from pathlib import Path

from cardlang.compile.design import compile_design
from cardlang.review.rulings import Referee
from cardlang.sources.games import load_sources
from tests.language.corpus import DUEL

FILES = sorted((Path(__file__).parent / "arena").iterdir())


@cache
def referee(*more):
    design = compile_design(load_sources(DUEL, [*FILES, *more]))
    design.require_sound()
    return Referee(design)


def game_of(folder, rules):
    (folder / "game.rules").write_text(rules)
    design = compile_design(load_sources(folder))
    design.require_sound()
    return design
