"""Lowers rolls and tests."""

from collections.abc import Callable, Sequence

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.ir.linker import Linker
from cardlang_engine.ir.queries import Queries
from cardlang_engine.ir.scope import Scope, lower
from cardlang_engine.rulebook import ROLLED, SCORE
from cardlang_engine.rules import dice
from cardlang_engine.rules.limits import few_dice
from cardlang_engine.rules.logbook import note
from cardlang_engine.rules.lookups import extreme, last_roll
from cardlang_engine.state import shapes
from cardlang_engine.state.position import ROLL, TEST

_TIED = e.Ref(-2)


def faces_of(die: int | str, program: Linker) -> Sequence[int]:
    return range(1, die + 1) if isinstance(die, int) else program.dice[die].faces


def _readings(w: Scope, name: e.Ref | None) -> list[object]:
    """All that the text asks of a roll, or does to it."""
    return [node for node in walk(w.text.whole) if name is not None and getattr(node, "dice", None) == name]


def _packer(w: Scope, name: e.Ref | None) -> Callable[[dice.Dice], dice.Dice]:
    program = w.program

    def of_face(each: e.Ref | None, test: e.Test) -> Callable[[int], bool] | None:
        if set(find(test, e.Ref)) - {each} or any(find(test, kind) for kind in (e.Measure, e.Count, e.Times, e.Cases)):
            return None
        with (q := Queries(program)).binding([(each, "face")]):
            return program.function("face", f"bool({q.test(test)})")

    is_read_elsewhere = e.LastRoll in program.uses or _is_announced(w)
    return dice.packer(_readings(w, name), of_face) if program.merging and not is_read_elsewhere else tuple


def _is_announced(w: Scope) -> bool:
    return ROLLED in w.program.actions and w.program.actions[ROLLED].is_heard


def _announce(w: Scope, thrown: str, roller: str, faces: Sequence[int], singly: bool) -> None:
    """Other texts hear of the total, or of each die where the dice are counted one by one, and may change it."""
    out = w.out
    changed = out.new("()")
    with out.each(f"zip({thrown})" if singly else f"({thrown},)") as part:
        outer = out.new("s.now.dice")
        out.do(f"{w.constant(dice.show_roll)}(s, {part}, {w.constant(faces)})")
        out.call(w.constant(w.program.actions[ROLLED].one), f"({roller}, {w.read(e.THIS)}, sum({part}))", "0", w.cause)
        out.set(changed, f"{changed} + s.now.dice[0]")
        out.do(f"s.now = s.now._replace(dice={outer})")
    out.set(thrown, changed)


def _note(w: Scope, kind: str, name: str | None, roller: str, values: str, secret: bool = False) -> None:
    known = f"{w.constant(kind)}, {w.constant(name)}, {roller}, {w.read(e.THIS)}, {w.cause}"
    w.log(f"{w.constant(note)}(s, {known}, {values}, {secret})")
    w.trace_cause()


def _throw(w: Scope, roll: i.Roll | i.Reroll, name: e.Ref | None, held: str, count: str) -> None:
    out, faces = w.out, faces_of(roll.die, w.program)
    die, secret = roll.die if isinstance(roll.die, str) else None, isinstance(roll, i.Roll) and roll.secret
    thrower = w.constant(dice.Thrower(faces, die, secret, _packer(w, name)))
    roller, wanted = out.hold(w.one(roll.actor), shapes.cards), out.new(f"{w.constant(few_dice)}({count}, {w.cause})")
    thrown = w.result(name) or out.variable()
    out.set(thrown, f"{thrower}.pack({held})")
    first = out.new("0" if w.program.merging and not _is_announced(w) else f"len({thrown})")
    if w.program.merging:
        out.do(f"{thrown} = {thrower}.throw_all(s, {thrown}, {wanted}, {roller})")
    with out.loop(f"len({thrown}) < {wanted}"):
        out.do(f"{thrown} = {thrower}.throw(s, {thrown}, {roller})")
    with out.when(f"len({thrown}) > {first}"):
        _note(w, ROLL, die, roller, f"{thrown}[{first}:]", secret)
        if _is_announced(w):
            fresh = out.new(f"{thrown}[{first}:]")
            _announce(w, fresh, roller, faces, any(isinstance(one, e.Showing) for one in _readings(w, name)))
            out.set(thrown, f"{thrown}[:{first}] + {fresh}")
    if secret and not w.program.merging and not out.hurried:
        out.shapes[int(thrown[1:])] = shapes.secret_roll(faces)
        out.set(thrown, f"{w.constant(shapes.SecretDice)}.of({thrown}, {roller})")
    if e.LastRoll in w.program.uses:
        out.do(f"{w.constant(dice.note_roll)}(s, {roller}, sum({thrown}))")


@lower.register
def _roll(roll: i.Roll, w: Scope, preset: str | None) -> None:
    _throw(w, roll, roll.result, "()", w.amount(roll.count))


@lower.register
def _reroll(roll: i.Reroll, w: Scope, preset: str | None) -> None:
    old = w.out.new(w.read(roll.dice))
    with w.binding([(roll.each, "face")]):
        held = f"tuple([face for face in {old} if not {w.test(roll.test)}])"
    _throw(w, roll, roll.dice, held, f"len({old})")


@lower.register
def _change_roll(change: i.ChangeRoll, w: Scope, preset: str | None) -> None:
    out, roller = w.out, w.read(e.YOU)
    if change.how == "again":
        thrown = out.new("()")
        with out.loop(f"len({thrown}) < len(s.now.dice[0])"):
            out.do(f"{thrown} = {thrown} + ({w.constant(dice.thrown_again)}(s, {roller}),)")
    else:
        total = w.amount(change.amount) + " + sum(s.now.dice[0])" * (change.how == "add")
        thrown = out.new(f"{w.constant(dice.with_total)}(s.now.dice[0], {total})")
    with w.or_short(thrown):
        out.do(f"{w.constant(dice.show_roll)}(s, {thrown})")
        _note(w, ROLL, None, roller, thrown)


@lower.register
def _break_tie(tie: i.BreakTie, w: Scope, preset: str | None) -> None:
    out, roll = w.out, f"{w.constant(last_roll)}(s, c)"
    rollers = out.new(f"tuple({w.many(tie.players)})", shapes.cards)
    with out.loop():
        tied = out.new(
            f"{w.constant(extreme)}({rollers}, lambda c: {roll}, {1 if tie.highest else -1}, 1)", shapes.cards
        )
        out.jump("break", f"len({tied}) < 2")
        w.spend_steps("10")
        with out.each(rollers, shapes.cards) as one:
            out.do(f"{w.constant(dice.note_roll)}(s, {one}, 0)")
        out.set(rollers, tied)
        with out.each(tied, target=w.member(_TIED)):
            w.write(i.Roll(tie.count, tie.die, None, _TIED))


@lower.register
def _take_test(taking: i.TakeTest, w: Scope, preset: str | None) -> None:
    out, program, test = w.out, w.program, w.program.tests[taking.name]
    with (own := Queries(program)).binding([(SCORE, "score")]):
        enough = program.function("s, you, this, score", own.test(test.needs))
    tester = w.constant(dice.Tester(test, program.hooks.get(("modify", test.name)), enough, _packer(w, taking.result)))
    roller = out.hold(w.one(taking.actor), shapes.cards)
    times = out.new(f"{w.constant(few_dice)}({w.amount(taking.count)} * {test.dice:d}, {w.cause}) // {test.dice:d}")
    results = w.result(taking.result) or out.variable()
    out.set(results, "()")
    with out.when(f"{times} > 0", roller):
        terms = out.new(f"{tester}.terms(s, {roller}, lambda: {w.amount(e.Measure(test.name, taking.actor))})")
        if w.program.merging:
            out.do(f"{results} = {tester}.take_all(s, {terms}, {times}, {roller})")
        thrown = out.new("()")
        with out.loop(f"len({results}) < {times}"):
            out.do(f"{thrown} = {tester}.throw(s, {terms}, {results}, {thrown}, {roller})")
            if _is_announced(w):
                with out.when(f"not len({thrown}) % {test.dice:d}"):
                    _announce(w, last := out.new(f"{thrown}[-{test.dice:d}:]"), roller, range(1, test.sides + 1), False)
                    out.set(thrown, f"{thrown}[:-{test.dice:d}] + {last}")
            out.set(f"{results}, {thrown}", f"{tester}.judged({terms}, {results}, {thrown})")
        _note(w, TEST, test.name, roller, results)
