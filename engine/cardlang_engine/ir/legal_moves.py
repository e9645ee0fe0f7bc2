"""Looks one move ahead: what an instruction could do now, without doing it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.ir.bindings import tupled
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.queries import Queries
from cardlang_engine.ir.whereabouts import contents, zones_of
from cardlang_engine.rulebook import IN_PLAY, MOVE, NAME, TARGET, Kind
from cardlang_engine.rules.continuous import has_lost
from cardlang_engine.rules.hooks import Hook, bearer, named_zones
from cardlang_engine.rules.implied import is_only_its_price, priced_parts
from cardlang_engine.rules.verbs import Action, leads_to, price_of
from cardlang_engine.state.grids import has_room
from cardlang_engine.state.index import texts_of
from cardlang_engine.state.movement import move
from cardlang_engine.state.position import Position


def is_choice(value: object) -> bool:
    return isinstance(value, e.Pick) and not value.random


def is_target(s: Position, entity: int) -> bool:
    return entity < s.layout.first_card or s.layout.zone_kind[s.where[entity]].table


def targets(q: Queries, act: i.Act) -> list[int]:
    """The objects that a card's text has someone pick, in a game where some text cares about that."""
    action = q.program.actions.get(TARGET)
    if not (q.card_text and action and (action.is_heard or action.cannot)) or act.verb == NAME:
        return []
    kinds = q.program.actions[act.verb].kinds
    return [n for n, value in enumerate(act.objects) if is_choice(value) and kinds[n] in ("card", "player")]


def is_permitted(s: Position, hook: Hook, actor: int, this: int, card: int) -> bool:
    return sum(one.amount(s, *rest) for one, *rest in hook.hearing(s, (actor, this, card))) > 0


def permissions_for(q: Queries, act: i.Act) -> dict[Hook, set[str]]:
    """What can let a rule's pick from one zone take cards from others, and from which."""
    program, first = q.program, act.objects[0] if act.objects else None
    if not program.permissions or q.card_text or not (is_choice(first) and isinstance(first, e.Pick)):
        return {}
    if not isinstance(first.among, e.Select) or not zones_of(first.among.test):
        return {}
    found = {}
    for name in dict.fromkeys([act.verb, *(one.verb for one in leads_to(act.verb, program.verbs))]):
        action = program.actions[name]
        if action.can and not action.verb.needs_permission and len(action.kinds) == 1:
            found[action.can] = {zone for one in program.permissions[name] for zone in _zones_in(one, program)}
    return found


def _zones_in(permission: object, program: Linker) -> set[str]:
    """One that names no zone is for a card wherever it is."""
    named = {*named_zones(permission), *(one.zone for one in walk(permission) if isinstance(one, e.Within | e.Place))}
    return named or set(program.layout.zones)


def pool_source(q: Queries, act: i.Act, actor: str) -> str:
    """An expression for all that the act's first object could be."""
    first = act.objects[0] if act.objects else None
    if first is None:
        return "(0,)"
    if isinstance(first, e.Top):
        take, verb = q.constant(q.program.piles.take), q.constant(act.verb)
        wanted = "None" if first.until is None else f"lambda c: {q.test(first.until, 'c')}"
        return f"{take}(s, {q.place(first.place)}, {q.amount(first.count)}, {actor}, {verb}, {wanted})"
    pool = q.candidates(first, q.program.actions[act.verb].kinds[0])
    for hook, zones in permissions_for(q, act).items():
        assert isinstance(first, e.Pick) and isinstance(first.among, e.Select)
        tests = [one for one in e.conjuncts(first.among.test) if not zones_of(one) and not isinstance(one, e.HeldBy)]
        allowed = f"{q.constant(is_permitted)}(s, {q.constant(hook)}, {actor}, {q.read(e.THIS)}, {(x := q.variable())})"
        more = f"[{x} for {x} in {contents(q, zones)} if {q.test(e.all_of(tests), x)} and {allowed}]"
        pool = f"(union({pool}, {more}) if {q.stirring([hook])} else {pool})"
    return pool


def conditions_for(q: Queries, act: i.Act, actor: str, objects: Sequence[str]) -> list[str]:
    """All that must hold for the act to take these objects."""
    chosen = bool(objects) and is_choice(act.objects[0])
    tests = [q.allowed(act.verb, actor, objects, chosen, act.discount)]
    if q.program.actions.get(TARGET) and q.program.actions[TARGET].cannot:
        aims = (objects[n] for n in targets(q, act))
        tests += [f"(not {q.constant(is_target)}(s, {x}) or {q.allowed(TARGET, actor, [x])})" for x in aims]
    making_way = getattr(q, "planning", None) and not any(isinstance(one, e.Pick) for one in act.objects)
    if q.layout.limited and act.verb == MOVE and not making_way:
        tests.append(f"{q.constant(has_room)}(s, max({objects[1]}, ~{objects[1]}), {objects[0]})")
    return tests


def _selection(q: Queries, value: e.Value, kind: Kind) -> e.Select | None:
    """What a pick is from, where that is all that there is to say of it."""
    plain = isinstance(value, e.Pick) and kind == "card" and not q.follows(value)
    return value.among if plain and isinstance(value, e.Pick) and isinstance(value.among, e.Select) else None


def _through(q: Queries, act: i.Act, actor: str, x: str) -> str:
    among = _selection(q, act.objects[0], q.program.actions[act.verb].kinds[0])
    if among and not permissions_for(q, act):
        return q.going_through(among, x)
    return f" for {x} in {pool_source(q, act, actor)}"


def ways(q: Queries, act: i.Act, actor: str, pool: str | None = None, gated: bool = True) -> tuple[str, str]:
    """The item and the loops of a comprehension over every allowed tuple of the act's objects."""
    kinds = q.program.actions[act.verb].kinds
    names = [q.variable(value) for value in act.objects]
    loops = " for _ in (0,)"
    if names:
        loops = f" for {names[0]} in {pool}" if pool else _through(q, act, actor, names[0])
        with q.binding([(act.result, names[0])] * (kinds[0] != "number")):
            for x, value, kind in zip(names[1:], act.objects[1:], kinds[1:], strict=True):
                among = _selection(q, value, kind)
                loops += q.going_through(among, x) if among else f" for {x} in {q.further(value, kind)}"
                loops += f" if {x}" if kind != "number" else ""
    if gated:
        loops += f" if {' and '.join(conditions_for(q, act, actor, names))}"
    return tupled(names), loops


def _act_possible(q: Queries, act: i.Act, whole: bool) -> str:
    first = act.objects[0] if act.objects else None
    if isinstance(first, e.Top):  # which cards they are is not known yet
        size = f"{q.constant(q.program.piles.available)}(s, {q.place(first.place)})"
        return f"({size} >= {q.amount(first.count) if whole else 1})"
    actor = q.variable()
    item, loops = ways(q, act, actor)
    actors = f" for {actor} in {q.many(act.actor)}"
    if whole and isinstance(first, e.Pick):
        return f"(len({{{item}[0]{actors}{loops}}}) >= {q.amount(first.least)})"
    return f"any(True{actors}{loops})"


def possible(q: Queries, instruction: i.Instruction, whole: bool = False) -> str:
    """An expression for whether the instruction could do anything or, with `whole`, everything."""
    match instruction:
        case i.Act():
            return _act_possible(q, instruction, whole)
        case i.Sequence(steps):
            return f"({(' and ' if whole else ' or ').join(possible(q, s, whole) for s in steps) or whole})"
        case i.Together(body):
            return possible(q, body, whole)
        case i.If(condition, then, otherwise):
            return f"({possible(q, then, whole)} if {q.test(condition)} else {possible(q, otherwise, whole)})"
        case i.Offer(options=options):
            each_way = [possible(q, option, whole) for option in options]
            return "True" if "True" in each_way else f"({' or '.join(each_way)})"
        case i.Attempt(action, _, otherwise, cost):
            return f"({possible(q, action, cost or whole)} or {possible(q, otherwise)})"
        case i.ForEach(each, things, body) | i.Rounds(each, things, _, body):
            with q.binding([(each, x := q.variable(things))]):
                inner = possible(q, body, whole)
            return f"any({inner} for {x} in {q.many(things)})"
        case i.Share(total, among):
            return f"({q.amount(total)} > 0 and bool({q.many(among)}))"
        case i.Repeat(times, body):
            return f"({q.amount(times)} > 0 and {possible(q, body, whole)})"
        case i.Change(counter, of, "add", amount) if whole:
            least = q.layout.counters[counter].least or 0
            return f"({q.amount(e.Measure(counter, of))} + {q.amount(amount)} >= {least})"
        case i.Steer("end", phase):
            return q.test(e.During(phase))
        case i.SetState(things):
            return f"bool({q.many(things)})"
    return "True"


def _reaching(q: Queries, instruction: i.Instruction, verb: str) -> Iterator[str]:
    """For each act with this verb, whether it could take `target` as things stand."""
    match instruction:
        case i.Act(objects=(first, *_)) if instruction.verb == verb and not isinstance(first, e.Top):
            pool = f"[target] * (target in {q.candidates(first, 'card')})"
            yield f"any(True{ways(q, instruction, q.one(instruction.actor), pool)[1]})"
        case i.If(condition, then, otherwise):
            # A condition on what the text has yet to do, such as a roll, could go either way.
            known = not find(condition, e.Rolled)
            for branch, test in ((then, condition), (otherwise, negate(condition))):
                for found in _reaching(q, branch, verb):
                    yield f"({q.test(test)} and {found})" if known else found
        case i.Attempt(action, then, otherwise, cost):
            yield from _reaching(q, i.sequence([action, otherwise]), verb)
            yield from (f"({possible(q, action, cost)} and {found})" for found in _reaching(q, then, verb))
        case i.Sequence(parts) | i.Offer(options=parts):
            for part in parts:
                yield from _reaching(q, part, verb)
        case i.ForEach(each, things, body):
            with q.binding([(each, x := q.variable(things))]):
                inner = list(_reaching(q, body, verb))
            yield from (f"any({found} for {x} in {q.many(things)})" for found in inner)
        case i.Repeat(body=body) | i.Together(body):
            yield from _reaching(q, body, verb)


class Capabilities:
    """What each card's own instructions could do. Compiled for a face when it is first asked about."""

    def __init__(self, program: Linker) -> None:
        self.program, self.layout = program, program.layout
        self._query = cache(self._compile)
        is_fixed = not (program.losses or program.has_copies)
        self._printed = [(face,) * is_fixed for face in self.layout.face_of]
        self._priced = [is_only_its_price(face) for face in self.layout.faces]

    def _compile(self, face: int, verb: str | None) -> Callable[[Position, int, int, int], bool]:
        text = self.layout.faces[face].meaning.instructions
        q = Queries(self.program, True, self.program.kinds_of(text))
        q.inlines = True
        source = possible(q, text) if verb is None else " or ".join(_reaching(q, text, verb)) or "False"
        return self.program.function("s, you, this, target", source)

    def faces(self, s: Position, card: int) -> Sequence[int]:
        """Those whose instructions the card has now."""
        if self.program.losses and has_lost(s, self.program.losses, card, None):
            return ()
        face_of = self.layout.face_of
        return [face_of[text] for text in texts_of(s, card)] if self.program.has_copies else (face_of[card],)

    def can_resolve(self, s: Position, card: int, actor: int) -> bool:
        for face in self._printed[card] or self.faces(s, card):
            if self.layout.faces[face].manual or self._query(face, None)(s, bearer(s, card, actor), card, 0):
                return True
        return False

    def reaches(self, s: Position, cards: Sequence[int], verb: str, targets: Sequence[int]) -> bool:
        for card in cards:
            you = self.layout.holder[s.where[card]] or bearer(s, card, s.active)
            for face in self._printed[card] or self.faces(s, card):
                for target in targets:
                    if self._query(face, verb)(s, you, card, target):
                        return True
        return False

    def can_pay(self, s: Position, action: Action, card: int, actor: int) -> bool:
        """Tries the card's own cost as things would stand once it was paid for and played."""
        layout, face = self.layout, self.layout.face_of[card]
        if not self._priced[face] or not priced_parts(layout.faces[face].meaning.instructions):
            return True
        then, player = s.clone(), s.player(actor)
        then.asked, then.playout = s.asked, s.playout
        if price := price_of(action.verb):
            read = self.program.once(price, lambda: self._reader(price[1]))
            then.counts[then.counter_at(price[0], player * (layout.counters[price[0]].of != "game"))] -= max(
                0, read(s, card) - s.now.discount
            )
        table = layout.instances[IN_PLAY]
        move(then, actor, card, table.get(player) or table.get(0, 0))
        return self._query(face, None)(then, player, card, 0)

    def _reader(self, stat: str) -> Callable[[Position, int], int]:
        return self.program.function("s, card", Queries(self.program).measure(stat, "card"))
