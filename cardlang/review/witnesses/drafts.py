"""Writes a plan as a ruling, in each way that could hold in one version and not in the other."""

from collections.abc import Iterator, Sequence

from cardlang.playtest.cues import Beat, Prompter, script
from cardlang.review.transcripts import field
from cardlang.review.witnesses.duels import Duel
from cardlang.review.witnesses.plans import Plan
from cardlang.review.witnesses.runs import Move, Run
from cardlang.review.witnesses.scenes import Scene
from cardlang.review.witnesses.version_pair import Ring
from cardlang_engine.rulebook import TURN_NUMBER
from cardlang_engine.waiting import Milestone

_MOST_CLAIMS, _MOST_IN_AN_EXAMPLE = 2, 5
_MOST_MOVES = 2


def drafts(ring: Ring, plan: Plan, side: int) -> Iterator[str]:
    """The lines of rulings that are meant to hold in the version on this side."""

    def again() -> tuple[Duel, Prompter] | None:
        prompter = Prompter(ring.stages[side].design.words())
        duel = ring.replay(plan, [prompter.witness if n == side else None for n in (0, 1)])
        return (duel, prompter) if duel else None

    def written(when: Sequence[str], then: Sequence[str]) -> str:
        parts = (("Given", plan.given()), ("When", when), ("Then", then))
        lines = "".join(field(key, [line[0].upper() + line[1:] for line in some]) for key, some in parts if some)
        return "".join(f"  {key}: {value}\n" for key, value in ring.way.items()) + lines

    if not (found := again()):
        return
    duel, prompter = found
    run, claims = duel.runs[side], duel.differences(side)
    when = _script(run, prompter)
    if ring.patience and claims[_MOST_CLAIMS:]:
        yield written(when, claims[:_MOST_IN_AN_EXAMPLE])
    if run.stop[:3] == duel.runs[1 - side].stop[:3] or ring.patience:
        yield from (written(when, some) for some in _selections(claims))
    for move in [one for one in duel.only_in(1 - side) if one.verb][:_MOST_MOVES]:
        # The refusal stands from the last move that the versions share.
        for refusal in _refusals(move, duel.runs[1 - side], ring):
            for at in range(len(when) - 1, max(len(when) - 4, -1), -1):
                yield written([*when[:at], refusal, *when[at:]], ())
    for move in sorted(duel.only_in(side), key=lambda one: one.passes)[:_MOST_MOVES]:
        if found := again():
            yield from (written(*lines) for lines in _taking(move, found[0].runs[side], found[1], ring))
    if run.stop[:3] != duel.runs[1 - side].stop[:3]:
        yield from (written(when, some) for some in _selections(claims or _anything(run)))


def _script(run: Run, prompter: Prompter) -> list[str]:
    """The moves so far, and a last line that halts play where it stands."""
    earlier = len(prompter.beats)
    if isinstance(run.game.waiting, Milestone):
        prompter.witness(run.game, 0, "")
    prompter.finish(run.game)
    beats: list[Beat] = prompter.beats[:]
    del prompter.beats[earlier:]
    return script(beats) if beats else []


def _selections(claims: Sequence[str]) -> Iterator[Sequence[str]]:
    """A ruling cannot make every claim, so each is also tried alone."""
    if len(claims) > 1:
        yield claims[:_MOST_CLAIMS]
    yield from ([claim] for claim in claims[:6])


def _taking(move: Move, run: Run, prompter: Prompter, ring: Ring) -> Iterator[tuple[list[str], Sequence[str]]]:
    before = Scene(run.game.clone(), ring.english)
    run.answer(run.moves.index(move))
    when = _script(run, prompter)
    claims = [*Scene(run.game, ring.english).unlike(before)[:_MOST_CLAIMS], *_anything(run)]
    return ((when, some) for some in (claims[:-1], *([claim] for claim in claims)) if some)


def _anything(run: Run) -> list[str]:
    """Where the moves themselves are the point, a ruling still has to claim something."""
    return [f"The {TURN_NUMBER} is {run.game.turn}."]


def _refusals(move: Move, run: Run, ring: Ring) -> Iterator[str]:
    """By the cards' names, and then by their places too."""
    option = run.game.waiting.options[run.moves.index(move)]
    assert isinstance(option, tuple) and move.verb
    scene, verb = Scene(run.game, ring.english), run.game.program.verbs.get(move.verb)
    pairs = list(zip(option[2], (parameter.kind for parameter in verb.parameters) if verb else (), strict=False))
    names = [scene.name(x) if x and kind in ("card", "player") else None for x, kind in pairs]
    placed = [
        f"{name} {scene.zone(scene.s.where[x])}" if name and kind == "card" else name
        for name, (x, kind) in zip(names, pairs, strict=True)
    ]
    for objects in dict.fromkeys((tuple(names), tuple(placed))):
        rest = ring.english.objects(move.verb, objects) if verb else ""
        yield f"{scene.name(option[1])} cannot {move.verb.removesuffix(' player')}{rest}."
