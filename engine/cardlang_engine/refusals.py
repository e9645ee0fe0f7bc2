"""Finds why a move is missing from a decision: the rule, card or verb that stands in its way."""

from typing import Literal

from attrs import frozen

from cardlang_engine.effects import values as e
from cardlang_engine.game import Game
from cardlang_engine.ir.listening import permits
from cardlang_engine.rulebook import TARGET
from cardlang_engine.state.listeners import THIS, Event
from cardlang_engine.state.position import Unknown
from cardlang_engine.waiting import Decision, Option

Ground = Literal["cannot", "must", "only if", "permission", "aim", "condition"]


@frozen
class Refusal:
    """`name` is the rule, card or verb behind it, and `card` the card whose text that is, if any.

    A "condition" is a cost or an "if" of the option itself. An "aim" is a target that was fixed earlier.
    """

    move: Option
    ground: Ground
    name: str
    card: int = 0


def refusals(game: Game) -> list[Refusal]:
    """Each move that the waiting decision speaks of and does not allow. It says nothing of any other move."""
    decision = game.waiting
    assert isinstance(decision, Decision)
    game = game.clone()  # asking what is allowed can settle the order of a pile
    assert decision.origin is not None
    moves = [*decision.origin.moves(game.position), *(one for one in decision.offered if one[0].branch < 0)]
    missing = (move for move in moves if not any(_same(game, move, option) for option in decision.options))
    return [_refusal(game, decision, move) for move in missing]


def _same(game: Game, move: Option, option: Option) -> bool:
    """Copies of a card in one hand or pile are offered once."""
    s, mine, theirs = game.position, move[2], option[2]
    if move[0].branch != option[0].branch:
        return False
    if not (mine and theirs) or mine == theirs:
        return True
    if game.program.verbs[move[0].verb or ""].parameters[0].kind != "card":
        return False
    alike = {(s.layout.face_of[way[0]], s.where[way[0]], way[1:]) for way in (mine, theirs)}
    return len(alike) == 1 and not s.layout.zone_kind[s.where[mine[0]]].table


def _refusal(game: Game, decision: Decision, move: Option) -> Refusal:
    s, this = game.position, decision.this
    choice, actor, objects = move
    offered = next((option for option in decision.offered if _same(game, move, option)), None)
    if offered is None:
        whole = choice.verb is not None and len(objects) == len(game.program.verbs[choice.verb].parameters)
        try:
            found = _objection(game, choice.verb or "", (actor, this, *objects, 0), True) if whole else None
            if found is None and objects and this and TARGET in game.program.actions:
                found = _objection(game, TARGET, (actor, this, objects[0]), True)
        except Unknown:
            found = None
        return Refusal(move, *(found or ("condition", decision.cause, this)))
    options = [option for option in decision.offered if option[2][:1] == (decision.aim,)] or list(decision.offered)
    if offered in options:
        for (listener, card), met in game.program.decisions.meeting(s, this, options).items():
            options = [option for option in options if option in met] or options
            if offered not in options:
                return Refusal(move, "must", listener.cause, card)
    return Refusal(move, "aim", decision.cause, this)


def _objection(game: Game, verb: str, event: Event, chosen: bool) -> tuple[Ground, str, int] | None:
    s, gate = game.position, game.program.actions[verb]
    if gate.allows(s, event, chosen):
        return None
    if not permits(s, gate, event):
        return "permission", verb, 0
    if gate.plays and not game.program.can_pay(s, gate, event[2], event[0]):
        return "condition", s.layout.name(event[2]), event[2]
    if not gate.only_if(s, event):
        return _borrowed(game, verb, event) or ("only if", verb, 0)
    assert gate.cannot is not None
    listener, context, _ = next(heard for heard in gate.cannot.hearing(s, event) if chosen or not heard[0].by_choice)
    return "cannot", listener.cause, context[THIS]


def _borrowed(game: Game, verb: str, event: Event) -> tuple[Ground, str, int] | None:
    """Where a verb needs another to be allowed ("Only if: You can play the card"), what forbids that one."""
    known = game.program.verbs[verb]
    names = (e.YOU, e.THIS, *(parameter.name for parameter in known.parameters))
    parts: dict[object, int] = dict(zip(names, event, strict=False))
    for test in e.conjuncts(known.only_if):
        if isinstance(test, e.Able) and all(value in parts for value in (test.actor, *test.objects)):
            inner = (parts[test.actor], event[1], *(parts[value] for value in test.objects))
            found = _objection(game, test.verb, inner, False)
            if found and found[0] == "cannot":
                return found
    return None
