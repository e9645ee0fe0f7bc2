"""A change is called wording only when play is the same."""

import csv
from functools import cache
from pathlib import Path
from random import Random

import pytest
from attrs import evolve

from cardlang.compile.design import compile_design
from cardlang.playtest.bots import simulated_answer
from cardlang.review.errata.changes import Version, changes_between
from cardlang.sources.blocks import read_blocks
from cardlang_engine.game import Game
from cardlang_engine.program import Program
from cardlang_engine.views import Viewer
from cardlang_engine.waiting import Over, Question
from tests.benchmarks.mutations import mutants, versions_with
from tests.games.bundled import GAMES, design_of, sources_of

with (Path(__file__).parent / "samples/rewordings.csv").open(encoding="utf-8") as file:
    ROWS = [row for row in csv.DictReader(file) if row["game"] in GAMES]
KEYS = {
    "great-war": "Types: Bonus\n  Copies: 20\n  BP: 5",
    "deck-builder": "Types: Action\n  Cost: 0\nDeck: Specimens\n  Holds: 5 Specimen\n  Starts in: each deck",
}


@cache
def with_card(game, text):
    sources = sources_of(game)
    card = read_blocks(f"Card: Specimen\n  Text: {text}\n  {KEYS[game]}", "new.cards", [])
    like = with_card(game, "") if text else None
    design = compile_design(evolve(sources, blocks=[*sources.blocks, *card], problems=[]), None, like)
    design.require_sound()
    return design


def play(design, seed):
    """Everything that happens in a random game."""
    game, random = Game.boxed(Program(design.rulebook()), logged=True), Random(seed)
    waiting = game.run(random.randrange)
    while not isinstance(waiting, Over) and game.turn < 30:
        asked = isinstance(waiting, Question)
        option = simulated_answer(game, waiting, random) if asked else random.randrange(len(waiting.options))
        waiting = game.answer(option, random.randrange)
    return Viewer(game, 0).log()


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["new"])
def test_each_rewording_gets_its_kind_and_wording_plays_the_same(row):
    before, after = with_card(row["game"], row["old"]), with_card(row["game"], row["new"])
    (change,) = changes_between(Version(before), Version(after))
    assert (change.card, change.kind) == ("Specimen", row["kind"])
    if change.kind == "wording":
        logs = [play(before, seed) for seed in range(2)]
        assert logs == [play(after, seed) for seed in range(2)]
        assert any("Specimen" in event.objects for log in logs for event in log)


def test_playing_both_sides_can_tell_them_apart():
    one, two = (with_card("great-war", f"Draw {count} Neutral cards.") for count in (2, 3))
    assert play(one, 0) != play(two, 0)


@pytest.mark.parametrize("game", KEYS)
def test_a_word_that_changes_the_meaning_is_functional(game):
    design, random = design_of(game), Random(game)
    cards = random.sample([card for card, _ in design.own_cards() if card.block.get("Text")], 3)
    pairs = [(card, mutant) for card in cards if not card.face.manual for mutant in mutants(design, card, random)]
    assert pairs
    for card, mutant in pairs:
        versions = versions_with(design, card, mutant)
        changes = changes_between(Version(versions.before), Version(versions.after))
        assert [(change.card, change.kind) for change in changes] == [(card.name, "functional")]


def test_cards_are_compiled_again_when_a_word_that_they_use_changes():
    design = design_of("great-war")
    (verb,) = read_blocks("Verb: cancel a card\n  Usually: a card in play", "new.rules", [])
    blocks = [one.setting(verb.fields[0]) if one.name == verb.name else one for one in design.sources.blocks]
    afresh, reused = (
        compile_design(evolve(design.sources, blocks=blocks, problems=[]), None, x) for x in (None, design)
    )
    assert reused.cards == afresh.cards != design.cards
