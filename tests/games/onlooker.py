"""A second opinion on what a player could know, which never reads the engine's record of who has seen what."""

from copy import copy

from attrs import evolve

from cardlang_engine.game import Game
from cardlang_engine.rulebook import NAME
from cardlang_engine.state.position import CHANGE, ROLL
from cardlang_engine.views import Viewer
from cardlang_engine.waiting import Chance, Decision


class _Watched(list):
    """One of a position's per-card lists, which lets a card be glimpsed just before and after it changes."""

    def __init__(self, values, glimpse):
        super().__init__(values)
        self.glimpse = glimpse

    def __setitem__(self, card, value):
        self.glimpse(card)
        super().__setitem__(card, value)
        self.glimpse(card)


class Onlooker:
    """Follows a logged game that stops for every die.

    A player could know a card that has been in their sight since it was last shuffled, and any number but another
    player's secret roll or secret counter.
    """

    def __init__(self, game):
        self.game, self.s, self.layout = game, game.position, game.program.layout
        self.known = {player: set() for player in self.layout.players}
        self.s.where = _Watched(self.s.where, self._glimpse)
        self.s.flags = _Watched(self.s.flags, self._glimpse)
        self.lines = range(0)  # the lines of the log since the game last waited
        self.shown, self.shuffled = set(), self._unordered()
        self.secret_roll = False  # whether the die last answered was thrown in secret

    def _glimpse(self, card):
        zone = self.s.where[card]
        kind = self.layout.zone_kind[zone]
        if kind.seen_by == "nobody":
            return
        covered = kind.table and self.s.flags[card] & self.layout.hiding
        for player, known in self.known.items():
            owns = player == self.s.player(self.layout.holder[zone])
            if (kind.seen_by == "everyone" and not covered) or owns != (kind.seen_by == "others"):
                known.add(card)

    def _unordered(self):
        return {card for cards, (low, high) in zip(self.s.zones, self.s.loose, strict=True) for card in cards[low:high]}

    def catch_up(self):
        """Call this each time that the game waits, before any question."""
        self.lines, self.shown = range(self.lines.stop, len(self.s.log)), set()
        for entry in self.s.log[self.lines.start :]:
            if entry.verb in ("reveal", "look at"):
                actor, _, card = entry.event[:3]
                self.shown.add(card)
                for player in self.known if entry.verb == "reveal" else {self.s.player(actor)} - {0}:
                    self.known[player].add(card)
        for card in self.layout.cards:
            self._glimpse(card)

    def forget(self):
        """Call this before play goes on: a card that has just been shuffled away is a secret again."""
        self.secret_roll = isinstance(self.game.waiting, Chance) and self.game.waiting.secret
        before, self.shuffled = self.shuffled, self._unordered()
        for card in self.shuffled - before - self.shown:
            for known in self.known.values():
                known.discard(card)
            self._glimpse(card)

    def view(self, player):
        """The player's view, with only the latest lines of the log."""
        s = self.s.clone()
        s.log = s.log[self.lines.start :]
        return Viewer(Game(self.game.program, s), player).view()

    def swapped_view(self, player):
        """The same, had every card and number that the player cannot know been a different one."""
        swapped = set(self.layout.cards) - self.known[player] - self._named()
        layout, program, s = copy(self.layout), copy(self.game.program), self.s.clone()
        program.layout = s.layout = layout
        layout.faces, layout.face_of = list(layout.faces), list(layout.face_of)
        for card in swapped:
            layout.face_of[card] = len(layout.faces)
            layout.faces.append(evolve(self.layout.face(card), id=f"swapped {card}", name=f"swapped {card}"))
        s.log = [self._renamed(entry, swapped, layout) for entry in s.log[self.lines.start :]]
        self._change_numbers(s, player)
        return Viewer(Game(program, s), player).view()

    def _named(self):
        """The cards that stand for their names, where one is to be named. They are the same wherever they lie."""
        options = self.game.waiting.options if isinstance(self.game.waiting, Decision) else ()
        offered = {objects[0] for choice, _, objects in options if choice.verb == NAME and objects}
        return offered | {entry.event[2] for entry in self.s.log[self.lines.start :] if entry.verb == NAME}

    def _change_numbers(self, s, player):
        counters = [name for name, counter in self.layout.counters.items() if counter.secret]
        for name in counters:
            for entity, at in enumerate(self.layout.span(name)):
                s.counts[at] += s.player(entity) != player
        for line, entry in enumerate(s.log):
            secret = self.secret_roll if entry.verb == ROLL else entry.verb == CHANGE and entry.name in counters
            if secret and s.player(entry.event[0]) != player:
                s.log[line] = entry._replace(event=(*entry.event[:2], *(value + 1 for value in entry.event[2:])))

    def _renamed(self, entry, swapped, layout):
        """The log holds the name of the card that is behind an event."""
        source = entry.event[1]
        if source in swapped and entry.cause == self.layout.name(source):
            return entry._replace(cause=layout.name(source))
        return entry
