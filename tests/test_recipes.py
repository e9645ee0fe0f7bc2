"""Each recipe in docs/recipes.md makes a game that plays, and each text beside it means something there."""

import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from cardlang.compile.design import compile_design
from cardlang.compile.explanation import explanation
from cardlang.playtest.bots import random_bot
from cardlang.playtest.simulation import play_out, program_for
from cardlang.sources.games import load_sources

PAGE = (Path(__file__).parents[1] / "docs/recipes.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", PAGE))
PACK, *RECIPES = SECTIONS


def blocks_in(name):
    return re.search(r"(?ms)^```\n(.*?)^```", SECTIONS[name])[1]


@cache
def design_for(name, more="", rulings=""):
    with TemporaryDirectory() as folder:
        files = {"game/game.rules": blocks_in(PACK), "own.rules": blocks_in(name) * (name != PACK)}
        files |= {"more.rules": more, "own.rulings": rulings}
        Path(folder, "game").mkdir()
        for file, text in files.items():
            Path(folder, file).write_text(text, "utf-8")
        overlays = [Path(folder, file) for file, text in list(files.items())[1:] if text]
        return compile_design(load_sources(Path(folder, "game"), overlays))


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_plays_to_a_win(name):
    result = play_out(program_for(design_for(name), ()), [random_bot] * 4, 1, 0).result
    assert result.winners
    assert result.stall is None


@pytest.mark.parametrize("name", SECTIONS)
def test_its_texts_are_explained_in_words_that_compile_back(name):
    texts = [text for row in re.findall(r"(?m)^\|.*", SECTIONS[name]) for text in re.findall(r"`(.+?\.)`", row)]
    assert texts or "|" not in SECTIONS[name]
    assert [text for text in texts if not explanation(design_for(name), text).text] == []
