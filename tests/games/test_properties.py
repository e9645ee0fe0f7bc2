"""What holds in random play of every bundled game, in each way that it can be played."""

from functools import cache
from random import Random

import pytest

from cardlang.compile.design import compile_design
from cardlang.playtest.bots import random_bot, simulated_answer
from cardlang.playtest.simulation import MOST_DECISIONS, play_out, program_for
from cardlang.sources.games import load_sources
from cardlang_engine.game import Game
from cardlang_engine.state import movement
from cardlang_engine.state.position import CHANGE, ROLL, Position
from cardlang_engine.views import Viewer
from cardlang_engine.waiting import Decision, Over, Question
from tests.games.bundled import GAMES, design_of, ways_to_play
from tests.games.onlooker import Onlooker
from tests.games.playouts import differs, is_reported_differently

SEED = 1914
GAMES_TO_THE_END = 5

every_way_to_play = pytest.mark.parametrize("way", [way for game in GAMES for way in ways_to_play(game)], ids=str)


@cache
def program_of(way):
    return program_for(design_of(way.game, way.players), way.options)


def stops(game, random, for_chance=False):
    """Plays at random to the end, and pauses each time that the game waits."""
    luck = None if for_chance else random.randrange
    waiting = game.position.waiting or game.run(luck)
    for _ in range(MOST_DECISIONS):
        yield waiting
        if isinstance(waiting, Over):
            return
        if isinstance(waiting, Question):
            waiting = game.answer(simulated_answer(game, waiting, random), luck)
        else:
            waiting = game.answer(random.randrange(len(waiting.options)), luck)
    pytest.fail("the game does not end")


def rest_of(game, seed):
    """Everything that the referee sees, once the game has been played out."""
    *_, result = stops(game, Random(seed))
    return result, Viewer(game, 0).view()


@every_way_to_play
def test_games_end_with_no_stall(way):
    program = program_of(way)
    bots = [random_bot] * len(program.layout.players)
    for number in range(GAMES_TO_THE_END):
        outcome = play_out(program, bots, SEED, number)
        assert outcome.result.stall is None
        assert outcome.decisions > 0


@every_way_to_play
def test_every_card_is_always_in_exactly_one_zone(way):
    game = Game.boxed(program_of(way))
    s, cards = game.position, game.program.layout.cards
    for _ in stops(game, Random(SEED)):
        placed = sorted((card, zone) for zone, held in enumerate(s.zones) for card in held)
        assert placed == [(card, s.where[card]) for card in cards]
        assert not s.zones[0]


@every_way_to_play
def test_a_seed_repeats_in_a_program_that_has_played_other_games(way):
    program = program_of.__wrapped__(way)
    first, other, again = (rest_of(Game.boxed(program, logged=True), seed) for seed in (SEED, SEED + 1, SEED))
    assert first == again
    assert first != other


@every_way_to_play
def test_a_clone_plays_on_identically_and_leaves_its_original_alone(way):
    game, random = Game.boxed(program_of(way), logged=True), Random(SEED)
    moments = [(game.clone(), random.getstate(), len(game.position.stack)) for _ in stops(game, random)]
    ending = Viewer(game, 0).view()
    most_nested = max(moments, key=lambda moment: moment[2])
    for clone, state, _ in (moments[len(moments) // 2], most_nested):
        rest_of(clone.clone(), SEED + 1)
        random.setstate(state)
        *_, result = stops(clone, random)
        assert (result, Viewer(clone, 0).view()) == (game.waiting, ending)


@every_way_to_play
def test_a_playout_takes_the_same_course_as_the_steps(way):
    program = program_of(way)
    assert not [number for number in range(GAMES_TO_THE_END) if differs(program, number)]
    assert not is_reported_differently(program, SEED)


def leaks(program):
    """The views that change when what their player cannot know is swapped for something else."""
    game, random = Game.boxed(program, logged=True), Random(SEED)
    onlooker, sampling = Onlooker(game), Random(SEED)
    for number, waiting in enumerate(stops(game, random, for_chance=True)):
        onlooker.catch_up()
        if number < 40 or onlooker.secret_roll or sampling.random() < 0.12:
            deciding = [waiting.player] if isinstance(waiting, Decision) else []
            for player in {sampling.choice(program.layout.players), *deciding}:
                real, swapped = onlooker.view(player), onlooker.swapped_view(player)
                if real != swapped:
                    yield real, swapped
        onlooker.forget()


@every_way_to_play
def test_no_view_option_or_log_shows_a_hidden_card(way):
    for real, swapped in leaks(program_of(way)):
        assert real == swapped


def _every_zone_is_open(s, zone):
    return s.layout.everyone


def _looking_shows_everyone(s, actor, card):
    return movement.reveal(s, actor, card)


def _shuffling_hides_nothing(s, actor, zone):
    before = s.seen[:]
    movement.shuffle(s, actor, zone)
    s.seen[:] = before
    return True


def _publishing(verb):
    record = Position.record

    def record_openly(s, kind, event, seen, *rest):
        record(s, kind, event, (-1,) * len(seen) if kind == verb else seen, *rest)

    return record_openly


FAULTS = {
    "open hands": lambda patch: patch.setattr(movement, "viewers", _every_zone_is_open),
    "open looks": lambda patch: patch.setitem(movement.PRIMITIVES, "look at", _looking_shows_everyone),
    "remembered shuffles": lambda patch: patch.setitem(movement.PRIMITIVES, "shuffle", _shuffling_hides_nothing),
    "logged draws": lambda patch: patch.setattr(Position, "record", _publishing("draw")),
    "logged dice": lambda patch: patch.setattr(Position, "record", _publishing(ROLL)),
    "logged counters": lambda patch: patch.setattr(Position, "record", _publishing(CHANGE)),
}


@pytest.mark.parametrize("break_engine", FAULTS.values(), ids=FAULTS)
def test_the_hidden_card_check_catches_an_engine_that_leaks(monkeypatch, tmp_path, break_engine):
    (tmp_path / "game.rules").write_text(PEEKING)
    design = compile_design(load_sources(tmp_path))
    assert not list(leaks(program_for(design, ())))
    break_engine(monkeypatch)
    assert list(leaks(program_for(design, ())))


PEEKING = """
Game: Peeking
  Language: 1
  Players: North, South
Counter: luck
  Of: each player
  Seen by: its owner
Deck: Stock
  Holds: all cards
Card: Acorn
  Copies: 10
Card: Bell
  Copies: 10
Phase: Turn
  Taken by: each player in turn
  Does:
    Draw the top 2 cards of the Stock.
    Look at the top card of the Stock.
    Secretly roll 1d6, then add the roll to your luck.
    You may discard a card.
    Shuffle all cards in your discard pile into the Stock.
    If the Turn number is 6, you win.
"""
