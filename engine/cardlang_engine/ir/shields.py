"""Lowers the moment at which a card's text reaches a player, or picks a target. Other texts can stop either."""

from collections.abc import Sequence

from cardlang_engine.effects import values as e
from cardlang_engine.ir.legal_moves import is_target
from cardlang_engine.ir.scope import Scope
from cardlang_engine.rulebook import AFFECT, TARGET
from cardlang_engine.rules.verbs import Action
from cardlang_engine.state.listeners import Event
from cardlang_engine.state.position import Position


def shield(w: Scope) -> Action | None:
    action = w.program.actions[AFFECT]
    return action if w.card_text and (action.is_heard or action.cannot) else None


def victim_of(s: Position, action: Action, event: Event, actor_was_asked: bool) -> int:
    """The player on whom an event falls, or 0."""
    asked = s.player(event[0]) if actor_was_asked else 0
    players = [s.player(x) for x, kind in zip(event[2:], action.kinds, strict=False) if kind in ("card", "player")]
    return next((player for player in players if player and player != asked), 0)


def gets_through(w: Scope, victim: str) -> str:
    """A test that nothing keeps the text from this player."""
    if (action := shield(w)) is None:
        return "True"
    out, this = w.out, w.read(e.THIS)
    through = out.new("True")
    stirring = "True" if action.records or w.gone else w.stirring([*action.hooks.values(), action.cannot], ("0", this))
    with out.when(stirring), out.when(player := out.new(victim)):
        event = f"(0, {this}, {player})"
        out.set(through, f"{player} not in {w.gone or '()'} and {w.constant(action)}.allows(s, {event}, False)")
        with out.when(through):
            out.call(w.constant(action.one), event, "0", w.cause, result=through)
    return through


def spared(s: Position, action: Action, you: int, this: int) -> tuple[int, ...]:
    """The players whom a lasting effect that starts now will never reach."""
    return tuple([player for player in s.players if player != you and not action.allows(s, (0, this, player), False)])


def announce_targets(w: Scope, actor: str, picked: Sequence[str]) -> None:
    action = w.program.actions.get(TARGET)
    for one in picked if action and action.is_heard else ():
        assert action is not None
        with w.out.when(f"{w.constant(is_target)}(s, {one})"):
            w.out.call(w.constant(action.one), f"({actor}, {w.read(e.THIS)}, {one})", "0", w.cause)
