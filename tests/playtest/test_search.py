"""The searching bot, and the dealing again of hidden cards that keeps it honest."""

from collections import Counter
from random import Random

import pytest

from cardlang.playtest.bots import bot_called, random_bot, simulated_answer
from cardlang.playtest.learner import LearnerBot
from cardlang.playtest.policies import Policy
from cardlang.playtest.search import SearchBot
from cardlang.playtest.simulation import play_out, program_for
from cardlang_engine.game import Game
from cardlang_engine.redealing import redealt
from cardlang_engine.views import Viewer
from cardlang_engine.waiting import Over, Question
from tests.games.bundled import GAMES, design_of


def paused(name, every, most):
    """Copies of a random game, at some of its decisions."""
    random, game = Random(3), Game.boxed(program_for(design_of(name), ()))
    waiting = game.run(random.randrange)
    for step in range(1, every * most + 1):
        while isinstance(waiting, Question):
            waiting = game.answer(simulated_answer(game, waiting, random), random.randrange)
        if isinstance(waiting, Over):
            return
        if step % every == 0:
            yield game.clone()
        waiting = game.answer(random_bot(game, waiting, random), random.randrange)


def with_another_hand(game):
    """Swaps each hidden card in the opponent's hand for a different one, still hidden, that started beside it."""
    twin, layout, player = game.clone(), game.program.layout, game.waiting.player
    s, hand = twin.position, layout.instances["hand"][3 - player]
    hidden = [card for card in layout.cards if not s.seen[card] >> player & 1]
    spare = [card for card in hidden if layout.zone_kind[s.where[card]].seen_by == "nobody"]
    for held in [card for card in s.zones[hand] if card in hidden]:
        alike = [c for c in spare if layout.start[c] == layout.start[held] and layout.name(c) != layout.name(held)]
        if alike:
            spare.remove(other := alike[0])
            swap = {held: other, other: held}
            for zone in (hand, s.where[other]):
                s.zones[zone] = [swap.get(card, card) for card in s.zones[zone]]
            for column in (s.where, s.seen):
                column[held], column[other] = column[other], column[held]
    return twin


@pytest.mark.parametrize("name", ["great-war", "shedding"])
def test_swapping_the_opponents_hidden_cards_does_not_change_the_choice(name):
    games = list(paused(name, 2 if name == "shedding" else 17, 8))
    swapped = list(map(with_another_hand, games))
    assert sum(Viewer(a, 0).view() != Viewer(b, 0).view() for a, b in zip(games, swapped, strict=True)) >= 4
    search = SearchBot(16, LearnerBot(2))
    choices, again = ([search(game, game.waiting, Random(5)) for game in one] for one in (games, swapped))
    assert choices == again
    assert len(set(choices)) > 1


@pytest.mark.parametrize("name", GAMES)
def test_a_new_deal_looks_the_same_to_its_player_and_can_be_searched(name):
    for game in paused(name, 5, 3):
        player, truth = game.waiting.player, Viewer(game, 0).view()
        dealt = redealt(game, player, Random(1))
        s = dealt.position
        assert Viewer(dealt, player).view() == Viewer(game, player).view()
        assert all(card in s.zones[s.where[card]] for card in s.layout.cards)
        assert sum(map(len, s.zones)) == len(s.layout.cards)
        assert Viewer(game, 0).view() == truth
    assert SearchBot(2, LearnerBot(policy=Policy(games=1)))(game, game.waiting, Random(1)) in range(
        len(game.waiting.options)
    )


def test_a_new_deal_leaves_each_player_the_cards_that_they_were_seen_to_take():
    *_, game = paused("deck-builder", 20, 3)
    player = game.waiting.player

    def holdings(one):
        return Counter((one.position.player(card), one.program.layout.name(card)) for card in one.program.layout.cards)

    deals = [redealt(game, player, Random(seed)) for seed in range(5)]
    assert all(holdings(dealt) == holdings(game) for dealt in deals)
    assert len({Viewer(dealt, 0).view() for dealt in deals}) > 1


def test_search_cannot_see_a_secret_choice(cardlang, write):
    """Whoever chose second would win every game, if it could see what the first had chosen."""
    rules = """
        Game: Hands
          Language: 1
          Players: North, South
        Stat: Rank
        Deck: Signs
          Holds: all cards
          Starts in: each hand
        Term: a player's sign
          Means: the total Rank of their cards in play
        Phase: Turn
          Taken by: each player in turn
          Does:
            Each player secretly plays a card from their hand.
            If North's sign is South's sign, South wins. Otherwise, North wins.
        """
    write("hands/game.rules", rules)
    write("hands/signs.cards", "Card: Heads\n  Rank: 1\n\nCard: Tails\n  Rank: 2")
    wins = cardlang("simulate", "hands", "--bots", "random,search:8", "--games", 200, "--json").data["wins"]
    assert 75 < wins["South"] < 125


def test_a_strategy_cannot_see_into_a_hand(cardlang, write):
    rules = """
        Game: Guess
          Language: 1
          Players: North, South
        Deck: Bag
          Holds: Heads, Tails
        Deck: Calls
          Holds: Yea, Nay
          Starts in: South's hand
        Phase: Turn
          Does:
            North draws the top card of the Bag. South plays a card.
            If North has a Heads in hand and South has a Yea in play, South wins.
            Otherwise, if North has a Tails in hand and South has a Yea in hand, South wins.
            Otherwise, North wins.
        Strategy: cheat
          Priorities: If North has a Heads in hand, play a Yea. Otherwise, play a Nay.
        """
    write("guess/game.rules", rules)
    write("guess/all.cards", "Card: Heads\nCard: Tails\nCard: Yea\nCard: Nay")
    wins = cardlang("simulate", "guess", "--bots", "cheat", "--games", 200, "--json").data["wins"]
    assert 75 < wins["South"] < 125


def test_search_beats_random_from_either_seat():
    program = program_for(design_of("deck-builder"), ())
    bots = [bot_called("search:4", design_of("deck-builder")), random_bot]
    assert [play_out(program, seats, 1, 1).result.winners for seats in (bots, bots[::-1])] == [(1,), (2,)]
