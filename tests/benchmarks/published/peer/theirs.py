"""Every way to play a position in pyminion. A shuffle sorts by name, as it does on our side."""

from itertools import combinations, permutations

from pyminion.core import Card, CardType, Deck, DiscardPile, Hand, Pile, Supply
from pyminion.exceptions import EmptyPile
from pyminion.expansions import base, intrigue
from pyminion.game import Game
from pyminion.player import Player

from tests.benchmarks.published.peer.tables import BASIC, MOST_WAYS, WARM_UP, Result, Seat, TooMany

CARDS = {
    card.name: card for card in (*(getattr(base, n.lower()) for n in BASIC), *base.base_set, *intrigue.intrigue_set)
}
_NO_CARD = Card("No card", 0, ())
RAISES = "pyminion raises an error"


class _SortedDeck(Deck):
    def shuffle(self):
        self.cards.sort(key=str)


class _Script:
    """Gives the answers that it was given, and after those the first. `path` is who was asked, and what they said."""

    def __init__(self, answers):
        self.answers, self.path, self.widths = answers, [], []

    def pick(self, seat, options):
        at = len(self.path)
        answer = self.answers[at] if at < len(self.answers) else 0
        self.path.append((seat, answer))
        self.widths.append(len(options))
        return options[answer]


class _Decider:
    """When `mended`, it makes up for three of pyminion's departures from the rules."""

    def __init__(self, script, seat, mended):
        self.script, self.seat, self.mended = script, seat, mended

    def _pick(self, options):
        return self.script.pick(self.seat, list(options))

    def binary_decision(self, **_):
        return self._pick((False, True))

    def multiple_option_decision(self, card, options, player, game, num_choices=1, unique=True):
        return list(self._pick(permutations(range(len(options)), num_choices)))

    def deck_position_decision(self, num_deck_cards, **_):
        return self._pick(range(num_deck_cards + 1))

    def multi_play_decision(self, valid_cards, **_):
        return self._pick([*dict.fromkeys(valid_cards), *[_NO_CARD] * self.mended])

    def _cards(self, valid_cards, ways=combinations, **limits):
        least, most = (next((v for k, v in limits.items() if k.startswith(end)), -1) for end in ("min_", "max_"))
        cards = sorted(valid_cards, key=str)
        most = len(cards) if most < 0 else min(most, len(cards))
        sizes = range(min(max(least, 0), most), most + 1)
        return list(self._pick(dict.fromkeys(some for size in sizes for some in ways(cards, size))))

    discard_decision = trash_decision = reveal_decision = name_card_decision = _cards

    def gain_decision(self, card, game, **asked):
        chosen = self._cards(**asked)
        if self.mended and card.name == "Swindler":
            game.supply.gain_card(chosen[0])
        return chosen

    def pass_decision(self, game, valid_cards, **asked):
        holder = next(player for player in game.players if player.hand.cards is valid_cards)
        return (holder.decider if self.mended else self)._cards(valid_cards, **asked)

    def topdeck_decision(self, **asked):
        return self._cards(ways=permutations, **asked)


def _played(table, script, mended):
    def cards(names):
        return [CARDS[name] for name in names]

    players = [Player(_Decider(script, seat, mended)) for seat in range(len(table.seats))]
    for player, seat in zip(players, table.seats, strict=True):
        player.hand, player.deck = Hand(cards(seat.hand)), _SortedDeck(cards(seat.deck))
        player.discard_pile = DiscardPile(cards(seat.discard))
    game = Game(players, [], log_stdout=False)
    game.all_game_cards = cards(name for name, _ in table.supply)
    game.supply, game.trash.cards = Supply([Pile([card]) for card in game.all_game_cards]), cards(table.trash)
    for pile, (name, size) in zip(game.supply.piles, table.supply, strict=True):
        pile.cards = cards([name] * size)
    first = players[0]
    for card in cards([WARM_UP] * table.warm_ups + [table.card]):
        if {CardType.Action, CardType.Treasure} & set(card.type):
            first.play(card, game)
    for card in [card for card in first.hand.cards if card.name in BASIC[:3]]:
        first.play(card, game)
    return Result(
        tuple(
            Seat(_names(p.hand), tuple(map(str, p.deck.cards)), _names(p.discard_pile), _names(p.playmat))
            for p in players
        ),
        tuple((pile.name, len(pile)) for pile in game.supply.piles if pile),
        _names(game.trash),
        (first.state.actions, first.state.buys, first.state.money),
        tuple(player.get_victory_points() for player in players),
        tuple(card.get_cost(first, game) for card in game.supply.avaliable_cards()),
    )


def _names(zone):
    return tuple(sorted(map(str, zone.cards)))


def ways(table, mended):
    """Each path of choices, with its result."""
    found, left = [], [()]
    while left:
        script = _Script(left.pop())
        try:
            result = _played(table, script, mended)
        except (AssertionError, IndexError, EmptyPile):
            result = RAISES
        found.append((tuple(script.path), result))
        given = [answer for _, answer in script.path]
        for at in range(len(script.answers), len(given)):
            left += [(*given[:at], other) for other in range(1, script.widths[at])]
        if len(found) + len(left) > MOST_WAYS:
            raise TooMany
    return found
