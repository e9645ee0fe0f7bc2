"""Finds every game under cards/, so that a new folder joins each suite with no edit."""

from functools import cache
from pathlib import Path

from cardlang.compiler.design import compile_design
from cardlang.sources.games import games_in, load_sources

CARDS = Path(__file__).parents[2] / "cards"
GAMES = [folder.name for folder in games_in(CARDS)]


@cache
def sources_of(game):
    """For listing cases: reading a game is much quicker than compiling it."""
    return load_sources(CARDS / game)


@cache
def design_of(game):
    return compile_design(load_sources(CARDS / game))


def own_blocks(game, kind):
    sources = sources_of(game)
    return [block for block in sources.of_kind(kind) if sources.owns(block)]


def ways_to_play(game):
    """The plain game, then each option and each scenario but the first, which is the plain one."""
    blocks = [*sources_of(game).of_kind("Option"), *sources_of(game).of_kind("Scenario")[1:]]
    return [(), *((block.name,) for block in blocks)]


def is_invented(block):
    """Whether it is the project's own, and not described by a rulebook."""
    return block.text("Source").startswith("Ours")
