"""Makes claims true of a game that has not started, so that play can begin from any position."""

from collections.abc import Callable

from cardlang_engine import probes
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Instruction
from cardlang_engine.effects.trees import find
from cardlang_engine.game import Game
from cardlang_engine.ir.code import Code, Pause
from cardlang_engine.ir.phases import path_to
from cardlang_engine.ir.routines import write_staged
from cardlang_engine.ir.scope import Text
from cardlang_engine.rulebook import OUT_OF_GAME, SET_UP, TURN
from cardlang_engine.rules.lookups import fact_key
from cardlang_engine.state import grids, movement
from cardlang_engine.state.index import reindex
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Over


class CannotArrange(Exception):
    pass


def _states(test: e.Test) -> bool:
    return isinstance(test.test if isinstance(test, e.Not) else test, e.InState | e.Active)


def _is_a_space(test: e.Test) -> bool:
    return isinstance(test, e.Near) or (isinstance(test, e.Such) and bool(find(test, e.Coordinate)))


def _is_of_a_stat(test: e.Test, game: Game) -> bool:
    """ "A red card", "a card with Might 2"."""
    names = {measure.name for measure in find(test, e.Measure)}
    return bool(names) and names.isdisjoint((*game.program.layout.counters, *game.program.facts))


def can_arrange(claim: e.Test) -> bool:
    match claim:
        case e.During() | e.Compare(e.Measure(), "==", int() | e.Level()):
            return True
        case e.Compare(e.Count(e.Select(players=False)), comparison, int(count)):
            return comparison != "<=" or count == 0
        case e.Matches(e.Select(players=True), test):
            return all(map(_states, e.conjuncts(test)))
    return False


class Arranger:
    """Each claim takes what it needs from the decks, and leaves alone what earlier claims have placed."""

    def __init__(self, game: Game) -> None:
        self.game, self.s, self.layout = game, game.position, game.program.layout
        self.placed: list[int] = []
        self.stacked: dict[int, int] = {}
        self.phase: str | None = None

    def arrange(self, claim: e.Test) -> None:
        match claim:
            case e.During(phase):
                self._start_at(phase)
            case e.Compare(e.Measure() as measure, _, value):
                self._set(measure, probes.amount(self.game, value))
            case e.Compare(e.Count(e.Select() as cards), _, 0):
                for card in probes.things(self.game, cards):
                    movement.move(self.s, 0, card, self.layout.instances[OUT_OF_GAME][0])
            case e.Compare(e.Count(e.Select(test)), _, int(count)):
                self._place(e.conjuncts(test), count)
            case e.Matches(players, test):
                for player in probes.things(self.game, players):
                    self._put_in_states(player, e.conjuncts(test))
        reindex(self.s)

    def stage(self, instruction: Instruction, name: str, asked: e.Amount = 0) -> Callable[[Position], int]:
        """Has the game do just this, within the phase that has been given, and then be over.

        Gives a way to read the amount afterwards, which may point back to what was done.
        """
        s = self.s
        s.phases, s.jump = s.jump or path_to(TURN, self.game.program.rulebook.phases), ()
        program, reading = self.game.program, []

        def write(out: Code) -> None:
            reading.append(write_staged(program, Text(name, (instruction, asked)), instruction, out).amount(asked))
            out.add(Pause(program.constant(Over())))
            out.give(reading[0])  # it is never reached, and keeps what the reading needs in the frame

        s.stack[:] = [program.routine(name, write).frame(s.active, 0)]
        read = program.on_frame(reading[0])
        return lambda end: int(read(end, end.stack[0]))

    def _start_at(self, phase: str) -> None:
        path, turn = (path_to(name, self.game.program.rulebook.phases) for name in (phase, TURN))
        if path[0] not in (SET_UP, turn[0]):
            raise CannotArrange(f"the {phase} has no place in the sequence of play")
        self.phase, self.s.jump = phase, path
        if TURN in path:
            self.s.next, self.s.counts[self.layout.turn_at] = 0, max(self.s.turn, 1)

    def _set(self, measure: e.Measure, value: int) -> None:
        name = measure.name
        if isinstance(measure.of, e.Place):
            zone = self._zone((e.Within(measure.of.zone), *[e.HeldBy(measure.of.owner)] * bool(measure.of.owner)), None)  # type: ignore[arg-type]
            self.s.counts[self.s.counter_at(name, self.layout.size + zone)] = value
            return
        holders, others = ((0,) if of is None else probes.things(self.game, of) for of in (measure.of, measure.to))
        holders = holders if others else ()
        if not holders or (name not in self.layout.counters and name not in self.game.program.facts):
            raise CannotArrange(f"{name} is printed, and cannot be set" if holders else "there is no such card yet")
        for holder in holders:
            if name in self.layout.counters:
                self.s.counts[self.s.counter_at(name, holder)] = value
            else:
                for other in others:
                    self.s.asked[fact_key(self.s, self.game.program.facts[name], holder, other)] = value

    def _put_in_states(self, entity: int, tests: tuple[e.Test, ...]) -> None:
        s = self.s
        for test in tests:
            match test:
                case e.Active():
                    s.active = entity
                case e.Not(e.Active()) if s.active == entity:
                    s.active = entity % len(self.layout.players) + 1
                case e.InState(name):
                    s.flags[entity] |= self.layout.state_bit[name]
                case e.Not(e.InState(name)):
                    s.flags[entity] &= ~self.layout.state_bit[name]
                case e.Among(e.Related("attachment", hosts)):
                    s.hosts[entity] = self._one(hosts, "card to attach it to")
        s.next = s.next and s.active

    def _one(self, things: e.Things, what: str) -> int:
        found = probes.things(self.game, things)
        if len(found) != 1:
            raise CannotArrange(f"there is {'more than one' if found else 'no'} {what}")
        return found[0]

    def _place(self, tests: tuple[e.Test, ...], count: int) -> None:
        s, layout = self.s, self.layout
        printed = [test for test in tests if layout.faces[0].fits(test) is not None]
        where: list[e.Test] = [test for test in tests if isinstance(test, e.Within | e.HeldBy)]
        top = next((t.things for t in tests if isinstance(t, e.Among) and isinstance(t.things, e.Top)), None)
        where += filter(_is_a_space, tests)
        wanted, here = e.all_of(printed), e.all_of([*printed, *where])
        stats = [test for test in tests if _is_of_a_stat(test, self.game)]
        fits = [face.fits(wanted) is not False for face in layout.faces]
        for card in layout.cards if stats else ():
            fits[layout.face_of[card]] &= probes.holds(self.game, e.all_of(stats), card)
        alike = [] if top else [card for card in self.placed if fits[layout.face_of[card]]]
        cards = [card for card in alike if probes.holds(self.game, here, card)][:count]
        if len(cards) < count:
            zone = self._zone(tests, top)
            spare = [card for card in layout.cards if fits[layout.face_of[card]] and card not in self.placed]
            # A card that starts with the same holder, or else the same player, is the likelier one meant.
            holder = layout.holder[zone]
            mine = (0, s.player(holder))
            spare.sort(key=lambda c: s.where[c] == layout.instances[OUT_OF_GAME][0])  # those have no owner
            spare.sort(key=lambda c: (layout.holder[s.where[c]] not in (0, holder), s.player(c) not in mine))
            if len(spare) < count - len(cards):
                raise CannotArrange("the game does not have that many such cards")
            for card in spare[: count - len(cards)]:
                self._move(card, self._space(zone, tests), top is not None)
                cards.append(card)
        for card in cards:
            self._put_in_states(card, tests)

    def _zone(self, tests: tuple[e.Test, ...], top: e.Top | None) -> int:
        owner = next((test.holders for test in tests if isinstance(test, e.HeldBy)), None)
        for test in tests:
            if isinstance(test, e.Among) and isinstance(test.things, e.Related):
                return self.s.where[self._one(test.things.of, "card to attach it to")]
        place = top.place if top else next((e.Place(t.zone, owner) for t in tests if isinstance(t, e.Within)), None)
        if place is None:
            raise CannotArrange("it does not name one place")
        instances = self.layout.instances[place.zone]
        if 0 in instances:
            return instances[0]
        if place.owner is None or place.owner == e.YOU:
            raise CannotArrange("it does not say whose that place is")
        holder = self._one(place.owner, "one whose place that could be")
        if holder not in instances:
            raise CannotArrange(f"{self.layout.name(holder)} has no such place")
        return instances[holder]

    def _space(self, zone: int, tests: tuple[e.Test, ...]) -> int:
        """The first that is as described and has room, where the zone is a grid."""
        there = e.Spaces(self.layout.zone_kind[zone].name, e.all_of(filter(_is_a_space, tests)))
        if there.test == e.ALWAYS:
            return zone
        fitting = (one for one in probes.things(self.game, there) if one in self.layout.spaces.get(zone, ()))
        if not (space := next((one for one in fitting if grids.has_room(self.s, one)), 0)):
            raise CannotArrange("there is no room for it there")
        return space

    def _move(self, card: int, zone: int, stacking: bool) -> None:
        """Cards that are stacked on a pile come off it in the order in which they are named."""
        s = self.s
        if not movement.move(s, 0, card, zone):
            raise CannotArrange("there is no room for it there")
        zone = s.where[card]
        s.seen[card] = movement.viewers(s, zone)
        self.placed.append(card)
        if stacking:
            under = len(s.zones[zone]) - 1 - self.stacked.get(zone, 0)
            movement.lay(s, zone, (*s.zones[zone][:under], card, *s.zones[zone][under:-1]), s.loose[zone])
            self.stacked[zone] = self.stacked.get(zone, 0) + 1
        elif self.layout.zone_kind[zone].seen_by == "nobody":  # it joins the shuffled part, under any stacked cards
            *rest, _ = s.zones[zone]
            low, high = s.loose[zone]
            movement.lay(s, zone, (*rest[:high], card, *rest[high:]), (low, high + 1))
