"""The rulings have teeth: take away a rule, or the text of a card from a rulebook, and one of them fails.

A seeded sample is tried. To try every one: pytest tests/games/test_mutants.py --all-mutants
"""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from random import Random

import pytest
from attrs import evolve

from cardlang.review.rulings import Referee
from cardlang_engine.effects.abilities import Meaning
from tests.games.bundled import GAMES, design_of, is_invented, own_blocks

SAMPLE = 8  # from each game


def targets(game):
    cards = [block for block in own_blocks(game, "Card") if block.get("Text") and not is_invented(block)]
    return [*own_blocks(game, "Rule"), *cards]


def pytest_generate_tests(metafunc):
    if "target" in metafunc.fixturenames:
        cases = []
        for game in GAMES:
            found = targets(game)
            if not metafunc.config.getoption("all_mutants"):
                found = Random(game).sample(found, min(SAMPLE, len(found)))
            cases += [pytest.param(game, block, id=f"{game}: {block.kind} {block.id}") for block in found]
        metafunc.parametrize(("game", "target"), cases)


def without(design, target):
    """Nothing is compiled again, so a ruling can only fail because play goes differently."""
    rules = [(block, rule) for block, rule in design.rules if block != target]
    cards = [evolve(c, face=evolve(c.face, meaning=Meaning())) if c.block == target else c for c in design.cards]
    return evolve(design, rules=rules, cards=cards)


@cache
def words(block):
    """Single words, and pairs of them, which pick out a name."""
    found = re.findall(r"\w+", " ".join([block.name, *(field.value.flat for field in block.fields)]).casefold())
    return {*found, *pairwise(found)}


def likeliest_first(rulings, target):
    """The rulings that share the rarest words with the target."""
    spread = Counter(word for ruling in rulings for word in words(ruling))
    return sorted(rulings, key=lambda ruling: -sum(1 / spread[word] for word in words(ruling) & words(target)))


def first_to_object(game, target):
    referee = Referee(without(design_of(game), target))
    return next((r for r in likeliest_first(referee.own_rulings(), target) if not referee.judge(r).passed), None)


def test_a_ruling_fails_without(game, target):
    ruling = first_to_object(game, target)
    assert ruling, f'every ruling still passes without "{target.name}"'
    assert Referee(design_of(game)).judge(ruling).passed, f'"{ruling.name}" fails in any case'


def test_a_mutant_that_changes_nothing_survives():
    game = min(GAMES, key=lambda name: len(own_blocks(name, "Ruling")))
    assert first_to_object(game, design_of(game).sources.header) is None
