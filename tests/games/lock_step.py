"""Plays `hearts` and `fireworks` beside OpenSpiel's `hearts` and `hanabi`, with the same deals and the same moves.

    python -m tests.games.lock_step 1000

At every decision both must ask the same player, and offer the same moves. At the end, the scores must be the same.
"""

import sys
from collections import Counter
from functools import cache
from random import Random

import pyspiel

from cardlang.playtest.simulation import program_for
from cardlang_engine import probes
from cardlang_engine.effects import values as e
from cardlang_engine.game import Game
from cardlang_engine.waiting import Decision, Milestone, Over
from tests.games.bundled import design_of


@cache
def program_of(game, players):
    return program_for(design_of(game, players), ())


def stops(game, random):
    """A watched game also stops where there is only one move. Whoever is given a decision answers it."""
    game.run(random.randrange)
    while not isinstance(waiting := game.waiting, Over):
        yield waiting
        if isinstance(waiting, Milestone):
            game.answer(0, random.randrange)


def cards_in(game, zone, player=0):
    return list(game.position.zones[game.program.layout.instances[zone][player]])


def counter(game, name, player=0):
    return game.position.counts[game.position.counter_at(name, player)]


def actions(state):
    return {state.action_to_string(action): action for action in state.legal_actions()}


def follow(state, player, offered, taken):
    theirs = actions(state)
    assert (player - 1, sorted(offered)) == (state.current_player(), sorted(theirs)), f"{offered}\n{state}"
    state.apply_action(theirs[taken])


def hearts(number):
    """One game of ours is a match to 100 points, and each of its Rounds is one game of theirs."""
    random, game, seen = Random(number), Game.boxed(program_of("hearts", 4), watched=True), Counter()
    layout, totals, moves, state = game.program.layout, [0] * 4, [], None

    def name(card):
        rank, _, suit = layout.name(card).split()
        return {"10": "T"}.get(rank, rank[0]) + suit[0]

    for waiting in stops(game, random):
        if isinstance(waiting, Decision):
            offered = [name(option[2][0]) for option in waiting.options]
            taken = random.randrange(len(offered))
            moves.append((waiting.player, offered, offered[taken]))
            game.answer(taken, random.randrange)
        elif (waiting.phase, waiting.end) == ("Deal", True):
            assert totals == [counter(game, "points", player) for player in layout.players]
            assert max(totals) < 100
            state = pyspiel.load_game("hearts").new_initial_state()
            state.apply_action(actions(state)[("Left", "Right", "Across", "No Pass")[seen["deals"] % 4]])
            for cards in zip(*(cards_in(game, "hand", player) for player in layout.players), strict=True):
                for card in cards:
                    state.apply_action(actions(state)[name(card)])
            seen["deals"] += 1
        elif waiting.end and waiting.phase in ("Passing", "Turn"):
            # All pass at once, so the order in which they are asked is of no account.
            for move in sorted(moves, key=lambda move: move[0]) if waiting.phase == "Passing" else moves:
                follow(state, *move)
            seen["decisions"], moves = seen["decisions"] + len(moves), []
        elif (waiting.phase, waiting.end) == ("Scoring", False):
            assert state.is_terminal()
            points = [26 - round(returned) for returned in state.returns()]
            totals = [total + more for total, more in zip(totals, points, strict=True)]
            seen["moons shot"] += sum(points) == 78
    assert totals == [counter(game, "points", player) for player in layout.players]
    assert max(totals) >= 100
    assert game.waiting.winners == tuple(player for player in layout.players if totals[player - 1] == min(totals))
    return seen


def fireworks(number):
    """Random play burns the last fuse at once, so most games cheat a little, to reach the other endings too."""
    players, care = 2 + number % 4, (0, 0.8, 0.97, 1, 1)[number % 5]
    random, game, seen = Random(number), Game.boxed(program_of("fireworks", players), watched=True), Counter()
    layout, state = game.program.layout, pyspiel.load_game("hanabi", {"players": players}).new_initial_state()
    dealt = set()

    def deal():
        for card in (card for player in layout.players for card in cards_in(game, "hand", player)):
            if card not in dealt and not state.is_terminal():
                colour, height = layout.name(card).upper(), layout.face(card).stats["Height"]
                state.apply_action(actions(state)[f"(Deal {colour[0]}{height})"])
                dealt.add(card)

    def name(option):
        choice, actor, objects = option
        if choice.verb in ("launch", "scrap"):
            slot = cards_in(game, "hand", actor).index(objects[0])
            return f"({'Play' if choice.verb == 'launch' else 'Discard'} {slot})"
        said = f"rank {objects[1]}" if "Height" in choice.verb else f"color {' RYGWB'[objects[1]]}"
        return f"(Reveal player +{(objects[0] - actor) % players} {said})"

    def promise(option):
        choice, _, (card, *_) = option
        if choice.verb not in ("launch", "scrap"):
            return 1
        stats = layout.face(card).stats
        above = stats["Height"] - sum(
            layout.face(one).stats["Colour"] == stats["Colour"] for one in cards_in(game, "sky")
        )
        return (3 if above == 1 else -9) if choice.verb == "launch" else 2 if above < 1 else -stats["Height"]

    for waiting in stops(game, random):
        if isinstance(waiting, Decision):
            deal()
            assert f"Life tokens: {counter(game, 'fuses')}\nInfo tokens: {counter(game, 'clues')}\n" in str(state)
            options = random.sample(range(len(waiting.options)), len(waiting.options))
            taken = max(options, key=lambda n: promise(waiting.options[n])) if random.random() < care else options[0]
            follow(state, waiting.player, list(map(name, waiting.options)), name(waiting.options[taken]))
            game.answer(taken, random.randrange)
            seen["decisions"] += 1
    score = probes.amount(game, game.program.rulebook.score)
    assert state.is_terminal(), state
    assert state.returns() == [score] * players
    assert bool(game.waiting.winners) == (score == 25)
    seen["lost" if not probes.amount(game, e.Measure("fuses")) else "perfect" if score == 25 else "out of cards"] += 1
    return seen


if __name__ == "__main__":
    games = int(sys.argv[1])
    for play in (hearts, fireworks):
        seen = sum(map(play, range(games)), Counter())
        print(f"{play.__name__}: {games:,} games agree ({', '.join(f'{n:,} {what}' for what, n in seen.items())})")
