"""Every way to play a position with the compiled cards. A shuffle sorts by name, as it does on pyminion's side."""

from collections import Counter
from functools import cache

from attrs import evolve

from cardlang.compile import texts
from cardlang.compile.design import compile_design
from cardlang.review.witnesses.abridging import abridged
from cardlang.sources.passages import Passage
from cardlang_engine import probes
from cardlang_engine.arranging import Arranger
from cardlang_engine.effects import values as e
from cardlang_engine.game import Game
from cardlang_engine.program import Program
from cardlang_engine.rulebook import OUT_OF_GAME, Stock
from cardlang_engine.state import movement
from cardlang_engine.state.index import reindex
from cardlang_engine.waiting import Chance, Over
from tests.benchmarks.published.peer.tables import MOST_WAYS, WARM_UP, Result, Seat, TooMany

_ZONES = ("hand", "deck", "discard pile", "in play")
_COPIES = 16


class Ours:
    def __init__(self, design, names):
        versions = {2: design, 3: compile_design(evolve(design.sources, problems=[]), 3)}
        self.designs = {players: abridged(one, names) for players, one in versions.items()}
        self.types = {card.name: card.face.types for card in design.cards}
        self._start, self._program = cache(self._staged), cache(self._linked)

    def _linked(self, players):
        book = self.designs[players].rulebook()
        stock = Stock(e.Place(OUT_OF_GAME), tuple((face.id, _COPIES) for face in book.faces))
        return Program(evolve(book, stock=(stock,)))

    def _staged(self, players, card, warm_ups):
        verb = "Use" if "Action" in self.types[card] else "Play" if "Treasure" in self.types[card] else None
        steps = [f'Use a "{WARM_UP}".'] * warm_ups + [f'{verb} a "{card}".'] * bool(verb)
        text = Passage.of(" ".join([*steps, "Play all Basic Treasures in your hand."]))
        arranger = Arranger(Game.boxed(self._program(players)))
        arranger.arrange(e.During("Action Phase"))
        arranger.stage(texts.procedure(texts.scope_for(text, self.designs[players].words(), "phase")), text.flat)
        return arranger.game

    def _arranged(self, table):
        game = self._start(len(table.seats), table.card, table.warm_ups).clone()
        s, layout, used = game.position, game.program.layout, Counter()
        copies = {}
        for card in layout.cards:
            copies.setdefault(layout.name(card), []).append(card)

        def put(names, zone, holder):
            for name in names:
                if used[name] == _COPIES:
                    raise TooMany
                movement.move(s, 0, copies[name][used[name]], layout.instances[zone][holder])
                used[name] += 1

        for player, seat in zip(layout.players, table.seats, strict=True):
            for zone, names in zip(_ZONES, seat, strict=True):
                put(names, zone, player)
        put((name for name, size in table.supply for _ in range(size)), "Supply", 0)
        put(table.trash, "trash", 0)
        s.counts[s.counter_at("starting pile count", 0)] = len(table.supply)
        reindex(s)
        return game

    def ways(self, table):
        """Each path of choices, with its result."""
        found, left = [], [((), self._arranged(table))]
        left[0][1].run()
        while left:
            path, game = left.pop()
            name, waiting = game.program.layout.name, game.waiting
            while isinstance(waiting, Chance):
                waiting = game.answer(max(range(len(waiting.options)), key=lambda n: name(waiting.options[n])))
            if isinstance(waiting, Over):
                found.append((path, waiting.stall or self._result(game)))
                continue
            for option in range(len(waiting.options)):
                (branch := game.clone()).answer(option)
                left.append(((*path, (waiting.player - 1, option)), branch))
            if len(found) > 4 * MOST_WAYS:  # we take cards one at a time, and so have more paths to each result
                raise TooMany
        return found

    def _result(self, game):
        s, layout = game.position, game.program.layout

        def names(zone, holder=0):
            at = layout.instances[zone][holder]
            cards, (low, high) = list(map(layout.name, s.zones[at])), s.loose[at]
            return tuple([*cards[:low], *sorted(cards[low:high]), *cards[high:]] if zone == "deck" else sorted(cards))

        def measure(name, of):
            return probes.amount(game, e.Measure(name, e.THIS), e.THIS, of)

        score = texts.term("score", self.designs[len(layout.players)].words())
        piles = {layout.name(card): card for card in s.zones[layout.instances["Supply"][0]]}
        return Result(
            tuple(Seat(*(names(zone, player) for zone in _ZONES)) for player in layout.players),
            tuple(Counter(names("Supply")).items()),
            names("trash"),
            tuple(measure(name, 1) for name in ("Actions", "Buys", "coins")),
            tuple(probes.amount(game, score.amount, score.owner, player) for player in layout.players),
            tuple(measure("Cost", piles[name]) for name in sorted(piles)),
        )
