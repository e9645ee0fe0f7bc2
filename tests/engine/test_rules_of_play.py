"""The rules that the engine applies to every game, each as a ruling."""

import re
from itertools import product
from random import Random

import pytest

from cardlang.playtest.simulation import program_for
from cardlang.review.rulings import Referee
from cardlang_engine import probes
from cardlang_engine.arranging import Arranger
from cardlang_engine.effects import values as e
from cardlang_engine.game import Game
from cardlang_engine.restoring import Restoration
from cardlang_engine.rulebook import IN_PLAY, TURN
from cardlang_engine.snapshots import Camera
from cardlang_engine.state import movement
from cardlang_engine.waiting import Decision, Milestone, Over
from tests.engine.games import FILES, game_of, referee
from tests.games.playouts import differs

NAMES = [name for file in FILES for name in re.findall(r"^Ruling: (.*)", file.read_text(), re.MULTILINE)]


@pytest.mark.parametrize("name", NAMES)
def test_ruling(name):
    (ruling,) = (one for one in referee().design.sources.of_kind("Ruling") if one.name == name)
    verdict = referee().judge(ruling)
    assert verdict.passed, "\n\n".join(map(str, verdict.failures))


@pytest.fixture(scope="module")
def program():
    return program_for(referee().design, ())


BOARD = ("Pup", "Mourner", "Leech", "Bell", "Greeter", "Lord", "Martyr", "Ghost", "Drum", "Hawk", "Bond", "Mire")


def after(program, spell, rows):
    """The zones and the counters, once a Spell's text has been followed with these cards in play."""
    game, layout = Game.boxed(program), program.layout
    for player, row in enumerate(rows, 1):
        for card in row:
            movement.move(game.position, 0, card, layout.instances[IN_PLAY][player])
    text = next(face.meaning.instructions for face in layout.faces if face.name == spell)
    Arranger(game).stage(text, spell)
    assert isinstance(game.run(), Over)
    return [sorted(cards) for cards in game.position.zones], game.position.counts


@pytest.mark.parametrize(("spell", "seed"), list(product(("Flood", "Quake", "Storm"), range(6))))
def test_the_result_of_a_batch_does_not_depend_on_the_order_of_its_cards(program, spell, seed):
    random, layout = Random(seed), program.layout
    own = [[c for c in layout.cards if layout.holder[layout.start[c]] == p and layout.name(c) in BOARD] for p in (1, 2)]
    rows = [random.sample(cards, 7) for cards in own]
    first = after(program, spell, rows)
    assert first != after(program, "Sip", rows)
    for _ in range(8):
        assert after(program, spell, [random.sample(row, len(row)) for row in rows]) == first


def test_playouts_take_the_same_course_as_the_steps(program):
    assert not [seed for seed in range(25) if differs(program, seed)]


def test_a_position_with_all_that_lasts_is_saved_and_set_up_again(program):
    camera, kinds = Camera(program, {}), set()
    for seed in range(8):
        game, random = Game.boxed(program, watched=True), Random(seed)
        waiting = game.run(random.randrange)
        while not isinstance(waiting, Over):
            if waiting == Milestone(TURN, False):
                snapshot = camera.take(game)
                again = Restoration(program, snapshot, {})
                assert not again.lost and camera.take(again.game) == snapshot
                assert sorted(map(repr, again.game.position.borne)) == sorted(map(repr, game.position.borne))
                kinds |= {type(effect.listener.ability).__name__ for effect in game.position.lasting}
            waiting = game.answer(random.randrange(len(waiting.options)), random.randrange)
    assert {"Trigger", "Modifier", "Loss"} <= kinds


TEAMS = """
Game: Pairs
  Language: 1
  Players: North, East, South, West
  Teams: North and South; East and West
Counter: points
  Of: each team
Counter: luck
  Of: each player
Card: Cheer
  Text: Your partner gains 2 luck. Each opponent gains 1 luck. Gain 3 points.
Card: Trip
  Text: Each opponent loses the game.
Deck: cards
  Holds: all cards
  Starts in: each deck
Phase: Turn
  Taken by: each player in turn
  Does: You may play a card.
Rule: Game
  Text: A player with 5 or more points wins.
"""
TEAM_RULINGS = """
Ruling: Partners are no opponents, and share a counter
  Given: North has Cheer in hand.
  Do: North plays Cheer.
  Then: South's luck is 2. East's luck is 1. West's luck is 1. North's luck is 0.
    South's points is 3. East's points is 0.
Ruling: A team wins together
  Given: North has Cheer in hand. South's points is 2.
  Do: North plays Cheer.
  Then: North has won. South has won. East has not won.
Ruling: The last team in wins
  Given: North has Trip in hand.
  Do: North plays Trip.
  Then: North has won. South has won. West has not won.
"""


def test_teams(tmp_path):
    (tmp_path / "teams.rulings").write_text(TEAM_RULINGS)
    judge = Referee(game_of(tmp_path, TEAMS))
    assert [list(map(str, judge.judge(one).failures)) for one in judge.own_rulings()] == [[], [], []]


def simple(turn, more=""):
    cards = "".join(f"Card: {name}\n" for name in ("Ace", "Bell", "Cat", "Dog", "Elk", "Fox"))
    return f"""Game: Simple\n  Language: 1\n  Players: 2\n{cards}{more}
Deck: cards\n  Holds: all cards\n  Starts in: Player 2's deck
Phase: Set-up\n  Does: Each player draws 6 cards. Each player shuffles their hand.
Phase: Turn\n  Taken by: each player in turn\n  Does: {turn}\n"""


def test_a_blind_pick_from_a_hand_gives_any_card(tmp_path):
    program = program_for(
        game_of(tmp_path, simple("Put a card from your opponent's hand into your hand. You win.")), ()
    )
    hand, taken = e.Select(e.all_of([e.Within("hand"), e.HeldBy(e.YOU)])), set()
    for seed in range(40):
        game, luck = Game.boxed(program), Random(seed).randrange
        assert isinstance(game.run(luck), Decision)
        game.answer(0, luck)
        taken |= set(probes.things(game, hand))
    assert len(taken) == 6


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("Repeat until you have 99 fame:\n      Choose one:\n        - Gain 1 gold.\n        - Gain 2 gold.", "rounds"),
        ("Repeat until you have 99 fame:\n      Gain 1 gold.", "rounds"),
        ("Repeat 999 times:\n      Repeat 999 times:\n        Gain 1 gold.", "steps"),
    ],
)
def test_a_loop_without_end_stops_and_names_its_card(tmp_path, text, limit):
    more = f"Counter: gold\n  Of: each player\nCounter: fame\n  Of: each player\nCard: Spin\n  Text: {text}\n"
    design = game_of(tmp_path, simple("Play a Spin from any hand or deck.", more))
    game, random = Game.boxed(program_for(design, ()), logged=True), Random(1)
    waiting = game.run(random.randrange)
    while not isinstance(waiting, Over):
        waiting = game.answer(0, random.randrange)
    assert "Spin" in waiting.stall and limit in waiting.stall
    assert len(game.position.log) < 500


def test_each_player_can_be_given_a_card_from_the_same_pile(tmp_path):
    more = "Zone: market\nCard: Gem\n  Copies: 4\nDeck: Gems\n  Holds: 4 Gem\n  Starts in: the market\n"
    more += "Verb: earn a card\n  Usually: a card in the market\n  Does: Put the card into play.\n"
    more += "Card: Gift\n  Text: Each player earns a card that you choose.\n"
    program = program_for(game_of(tmp_path, simple("You win.", more)), ())
    game = Game.boxed(program)
    Arranger(game).stage(
        next(face.meaning.instructions for face in program.layout.faces if face.name == "Gift"), "Gift"
    )
    waiting = game.run()
    while not isinstance(waiting, Over):
        waiting = game.answer(0, Random(0).randrange)
    assert len(probes.things(game, e.Select(e.Within(IN_PLAY)))) == 2


@pytest.mark.parametrize(("choices", "options"), [("possible", 2), ("any", 3)])
def test_an_option_that_would_do_nothing_is_offered_where_the_game_says_so(tmp_path, choices, options):
    more = "Counter: gold\n  Of: each player\n"
    more += "Card: Fork\n  Text: Choose one: gain 1 gold; gain 2 gold; or destroy a card.\n"
    more += "Verb: destroy a card\n  Usually: an enemy card in play\n  Does: Move the card out of the game.\n"
    rules = simple("Play a Fork from any hand or deck. You win.", more).replace(
        "Players: 2\n", f"Players: 2\n  Choices: {choices}\n"
    )
    program = program_for(game_of(tmp_path, rules), ())
    game = Game.boxed(program)
    waiting = game.run(Random(0).randrange)
    while waiting.cause != "Fork":
        waiting = game.answer(0, Random(0).randrange)
    assert len(waiting.options) == options
