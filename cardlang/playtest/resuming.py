"""Takes a saved game up again: by replay while that still gives the same game, or else from the start of its Turn."""

from collections.abc import Callable, Sequence

from attrs import evolve, fields, frozen

from cardlang.diagnostics import Diagnostic
from cardlang.explain.noun_phrases import listing
from cardlang.playtest.history import DONE, History
from cardlang.playtest.saves import Save
from cardlang_engine.game import Game
from cardlang_engine.rulebook import TURN
from cardlang_engine.snapshots import Effect, Snapshot

_PARTS = {
    "turn": "the Turn",
    "active": "whose Turn it is",
    "next": "who goes next",
    "skipped": "the phases to be skipped",
    "zones": "where the cards are",
    "seen": "who has seen which cards",
    "records": "what has been done",
    "lasting": "the lasting effects",
}


@frozen
class Resumption:
    """With no `notes`, this is exactly the game that was saved."""

    history: History
    notes: list[Diagnostic]


def resume(save: Save, begin: Callable[[Snapshot | None, Sequence[str]], History]) -> Resumption:
    """`begin` starts the game as it now is from a position, knowing what has been typed for Manual cards."""
    snapshots = list(filter(None, (save.origin, save.turn_start, save.now)))
    typed = [step.answer for step in save.steps if step.kind == "by hand" and step.answer != DONE]
    typed += [effect.text for one in snapshots for effect in one.lasting if effect.kind == "instruction"]
    history = begin(save.origin, typed)
    notes, kept = [], save.now
    if where := _divergence(history, save):
        history = begin(save.turn_start, typed)
        start = f"the start of {TURN} {save.turn_start.turn}" if save.turn_start else "the start of the game"
        message = f"The game has changed since it was saved, and no longer plays the same {where}"
        notes.append(Diagnostic("warning", "save-diverges", message, hint=f"Play goes on from {start}."))
        kept = save.turn_start or kept
    changes = history.restore(kept)
    if changes.lost:
        message = f"The game no longer has {listing(sorted(changes.lost), 'or')}"
        notes.append(Diagnostic("warning", "save-loses", message, hint="Play goes on without them."))
    if changes.added:
        message = f"The game has gained {listing(sorted(changes.added), 'and')}"
        notes.append(Diagnostic("note", "save-gains", message, hint="Each is where a new game would start it."))
    return Resumption(history, notes)


def _divergence(history: History, save: Save) -> str | None:
    """Where the replay parts from the save. It names no move, since the move may be another player's secret."""
    for step in save.steps:
        if not history.repeat(step):
            phases = [f"{TURN} {history.game.turn}" if name == TURN else name for name in history.game.position.phases]
            return f"after {history.decisions:,} of its decisions, in {', '.join(phases) or 'its last moments'}"
    if save.turn_start and history.turns:
        if parts := _differences(history, save.turn_start, history.turns[-1].game):
            return f"by the start of {TURN} {save.turn_start.turn}: there is a difference in {parts}"
    parts = _differences(history, save.now, history.game)
    return f"in {TURN} {save.now.turn}: there is a difference in {parts}" if parts else None


def _differences(history: History, saved: Snapshot, game: Game) -> str:
    """Setting the snapshot up first leaves out of the comparison what the game has lost or gained."""
    then, now = history.camera.take(history.restore(saved).game), history.camera.take(game)
    recorded = {(record.verb, record.since) for record in saved.records}
    now = evolve(now, records=tuple(record for record in now.records if (record.verb, record.since) in recorded))
    then, now = (evolve(one, lasting=_as_far_as_saved(one, saved)) for one in (then, now))
    names = [field.name for field in fields(Snapshot) if getattr(then, field.name) != getattr(now, field.name)]
    return listing((_PARTS.get(name, f"the {name}") for name in names), "and")


def _as_far_as_saved(snapshot: Snapshot, saved: Snapshot) -> tuple[Effect, ...]:
    """A save may not say which cards an effect is for, and then only the replay can."""
    said = {(one.text, one.ordinal): len(one.remembers) for one in saved.lasting}
    return tuple(
        one
        if len(one.remembers) == (kept := said.get((one.text, one.ordinal))) or kept is None
        else evolve(one, remembers=one.remembers[:kept], gone=())
        for one in snapshot.lasting
    )
