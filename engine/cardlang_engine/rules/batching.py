"""Decides what happens as one batch, and what has to go one card or player at a time."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.rulebook import MOVE, RESOLVE, SWAP, Verb
from cardlang_engine.rules.references import defined_in, main_object

_SEQUENCES = (i.Rounds, i.Steer, i.Require, i.GoNext)
_ASKS = (e.Pick, i.Offer, i.Roll, i.Reroll, i.TakeTest, i.BreakTie, i.Share)


class Reach(NamedTuple):
    """All that some instructions can do, through the verbs that they use."""

    verbs: frozenset[str]
    counters: frozenset[str]
    marks: bool  # whether they move cards, or change their states
    asks: bool  # whether they wait for a choice or a die
    is_sequence: bool


def _readings(value: object) -> Iterator[object]:
    match value:
        case e.AllOf(parts) | e.AnyOf(parts):
            for part in parts:
                yield from _readings(part)
        case e.Not(inner) | e.Even(inner):
            yield from _readings(inner)
        case e.Compare(left, _, right) | e.Arithmetic(_, left, right):
            yield from _readings(left)
            yield from _readings(right)
        case _:
            yield value


class Batching:
    def __init__(self, verbs: Mapping[str, Verb], running: Collection[str | None]) -> None:
        self.verbs, self.running = verbs, {RESOLVE, *running}
        self.reach: Callable[[object], Reach] = cache(self._reach)
        self.is_batched: Callable[[str], bool] = cache(self._is_batched)
        self._uses = cache(self._used_by)

    def _used_by(self, name: str) -> list[object]:
        return walk(self.verbs[name].body)

    def _reach(self, text: object) -> Reach:
        nodes, verbs = walk(text), set[str]()
        for node in nodes:  # it grows as verbs are met
            if isinstance(node, i.Act) and node.verb not in verbs:
                verbs.add(node.verb)
                nodes += self._uses(node.verb)
        return Reach(
            frozenset(verbs),
            frozenset(node.counter for node in nodes if isinstance(node, i.Change)),
            bool(verbs & {MOVE, SWAP, "attach", "detach"}) or any(isinstance(node, i.SetState) for node in nodes),
            any(isinstance(node, _ASKS) for node in nodes),
            bool(verbs & self.running) or any(isinstance(node, _SEQUENCES) for node in nodes),
        )

    def _competes(self, test: object, members: Collection[e.Ref], reach: Reach) -> bool:
        """Whether the answer for one member could be changed by what is done for another."""
        for reading in _readings(test):
            if set(find(reading, e.Ref)).isdisjoint(members):
                for node in walk(reading):
                    if (
                        (isinstance(node, e.Measure) and node.name in reach.counters)
                        or (isinstance(node, e.Times) and not reach.verbs.isdisjoint(node.pattern.verbs))
                        or (isinstance(node, e.Within | e.InState | e.Top | e.Able) and reach.marks)
                    ):
                        return True
        return False

    def members_compete(self, body: i.Instruction, members: Collection[e.Ref]) -> bool:
        """Whether a condition or a cost of the body is about something that they all share."""
        own, reach = {*members, *defined_in(body)}, self.reach(body)
        costs = [change for attempt in find(body, i.Attempt) for change in find(attempt.action, i.Change)]
        tests = [*(node.condition for node in find(body, i.If)), *(e.Measure(one.counter, one.of) for one in costs)]
        return any(self._competes(test, own, reach) for test in tests) or self._picks_from_one_pool(body, members)

    def _picks_from_one_pool(self, body: i.Instruction, members: Collection[e.Ref]) -> bool:
        """Whether cards are chosen for each, to be moved later, from a place that is not that member's own."""
        acts = find(body, i.Act)
        moved = {act.objects[0] for act in acts if self.claims(act.verb)}
        pools = [act.objects[0] for act in acts if act.verb == "choose" and act.result in moved]
        own = (find(tuple(find(pool, e.HeldBy) + find(pool, e.Among)), e.Ref) for pool in pools if find(pool, e.Within))
        return any(set(refs).isdisjoint(members) for refs in own)

    def members_of(self, verb: Verb) -> list[e.Ref]:
        objects = [parameter.name for parameter in verb.parameters if parameter.kind in ("card", "player")]
        return objects or [e.YOU]

    def _is_batched(self, name: str) -> bool:
        """A verb goes one card at a time if it follows a card's text, asks anything, or uses up what it needs."""
        verb, reach = self.verbs[name], self.reach(i.Act(name))
        if reach.is_sequence or reach.asks or verb.needs_permission or name in self.reach(verb.body).verbs:
            return False
        return not any(
            self._competes(self.verbs[one].only_if, self.members_of(self.verbs[one]), reach) for one in reach.verbs
        )

    def claims(self, name: str) -> bool:
        """Whether it can be done to a card only once in a batch, since it moves the card or changes its state."""
        verb = self.verbs[name]
        if not verb.parameters or verb.parameters[0].kind != "card":
            return False
        if verb.body is None:
            return name == MOVE
        card = verb.parameters[main_object(verb)].name
        return any(
            (isinstance(node, i.SetState) and node.things == card)
            or (isinstance(node, i.Act) and node.objects[:1] == (card,) and self._claims_too(node.verb, name))
            for node in walk(verb.body)
        )

    def _claims_too(self, inner: str, outer: str) -> bool:
        return (
            outer not in self.reach(i.Act(inner)).verbs
            and inner not in self.reach(self.verbs[inner].body).verbs
            and self.claims(inner)
        )

    def has_a_sequence(self, body: i.Instruction) -> bool:
        acts = find(body, i.Act)
        return self.reach(body).is_sequence or not all(self.is_batched(act.verb) for act in acts)

    def is_one_step(self, body: i.Instruction, member: e.Ref | None = None) -> bool:
        """Whether it can all be worked out before any of it is done. Cards come off a pile one at a time."""
        match body:
            case i.Act(objects=(e.Top(count, place, until), *_)):
                own = count == 1 and until is None and member is not None and place.owner == member
                return own and self.is_batched(body.verb)
            case i.Act(verb):
                return self.is_batched(verb)
            case i.If(_, then, otherwise):
                return self.is_one_step(then, member) and self.is_one_step(otherwise, member)
            case i.Offer(options=options, count=1):
                return all(self.is_one_step(option, member) for option in options)
            case i.ForEach(each, _, inner):
                return self.goes_together(body) and self.is_one_step(inner, each)
            case i.Together(inner):
                return all(self.is_one_step(step, member) for step in i.steps_of(inner))
        return body == i.NOTHING or isinstance(body, i.Change | i.SetState | i.Finish | i.Eliminate)

    def goes_in_turn(self, loop: i.ForEach) -> bool:
        """Whether each member's part is over, with its triggers, before the next begins."""
        offers = not are_players(loop.things) and bool(find(loop.body, i.Offer))
        return not loop.secret and (loop.first is not None or offers or self.has_a_sequence(loop.body))

    def goes_together(self, loop: i.ForEach) -> bool:
        """Whether all the members do each step before any does the next. One who rolls and then chooses goes alone."""
        rolls = find(loop.body, i.Roll) + find(loop.body, i.TakeTest)
        if rolls and sum(isinstance(node, _ASKS) for node in walk(loop.body)) > 1:
            return False
        if self.goes_in_turn(loop) or self.members_compete(loop.body, [loop.each] if loop.each else []):
            return False
        return are_players(loop.things) or not self.reach(loop.body).asks or self.is_one_step(loop.body, loop.each)


def are_players(things: e.Things) -> bool:
    match things:
        case e.Select(players=players):
            return players
        case e.Related(relation, of):
            return relation in ("controller", "owner", "opponent", "teammate") or are_players(of)
        case e.Extreme(among):
            return are_players(among)
        case e.Group(members):
            return all(map(are_players, members))
    return things == e.YOU
