"""Writes a stretch of play as a ruling, and has the referee pass it before it is handed over."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from attrs import frozen

from cardlang.compile.design import Design, option_key
from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.playtest.cues import Beat, Prompter, script
from cardlang.playtest.history import History
from cardlang.playtest.positions import Position
from cardlang.playtest.session import Session
from cardlang.review.rulings import Referee
from cardlang.sources.blocks import read_blocks
from cardlang.sources.files import read_text, shown, write_together
from cardlang_engine.game import Game
from cardlang_engine.rulebook import TURN
from cardlang_engine.waiting import Milestone


@frozen
class Transcript:
    """`fields` is the ruling without its first line, and `span` says what it covers."""

    fields: str
    span: str


def transcript(session: Session, turns: tuple[int, int] | None = None, until: int | None = None) -> Transcript:
    """Turn 0 is the set-up. With no `turns`, it is the Turn in which a person last answered.

    The ruling is given the position at the start of the first Turn where that is enough, and otherwise
    plays up to it. It cannot stop at a question or a Manual card, so it then stops where the phase began.
    With `until`, it stops at the end of the phase in which the log grew to so many lines.
    """
    beats = _beats(session, until)
    first, last = turns or (_latest_turn(session),) * 2
    beats = [beat for beat in beats if beat.turn <= last]
    if not any(beat.turn >= first for beat in beats):
        raise error("no-such-turn", f"There is no play to write from {TURN} {first} to {TURN} {last}")
    starts = [n for n, beat in enumerate(beats) if beat.starts_turn and beat.turn <= first][-1:]
    referee = Referee(session.design, session.options)
    for start in dict.fromkeys([*starts, 0]):
        fields = "".join(_fields(session, beats[start:]))
        problems: list[Diagnostic] = []
        if referee.judge(read_blocks(f"Ruling: Play\n{fields}", "", problems)[0]).passed:
            opening = f"the start of {TURN} {beats[start].turn}" if beats[start].turn else "the set-up"
            return Transcript(fields, f"from {opening} until {beats[-1].opening}")
    hint = "It may turn on which of two like cards chance took, which a ruling cannot say. Try fewer Turns."
    raise error("cannot-transcribe", "This play cannot be written as a ruling that holds", None, hint)


def _latest_turn(session: Session) -> int:
    history, step = session.history, session.last_answer()
    return max((turn.game.turn for turn in history.turns if step is None or turn.steps <= step), default=0)


def tells_secrets(session: Session) -> bool:
    """Whether a ruling could name a card that a person at the table must not know yet."""
    cards = session.history.program.layout.cards
    viewers = [session.narrator(person).viewer for person in session.people if not session.over]
    return not all(viewer.knows(card) for viewer in viewers for card in cards)


def _beats(session: Session, until: int | None) -> list[Beat]:
    """The whole game again, with every stop on the way, up to the last at which a ruling can be judged."""
    history, rulebook = session.history, session.design.rulebook(session.options)
    prompter = Prompter(history.vocabulary)
    ends: list[int] = []

    def witness(game: Game, option: int, text: str) -> None:
        prompter.witness(game, option, text)
        is_late = until is not None and len(game.position.log or ()) >= until
        if is_late and isinstance(game.waiting, Milestone) and game.waiting.end:
            ends.append(len(prompter.beats))

    again = History(rulebook, history.vocabulary, history.origin, history.typed, witness)
    for step in history.steps:
        again.repeat(step)
    prompter.finish(again.game)
    beats = prompter.beats[: min(ends, default=None)]
    while beats and beats[-1].game is None:
        beats.pop()
    return beats


def _fields(session: Session, beats: Sequence[Beat]) -> Iterator[str]:
    setup, english = session.setup, session.narrator().english
    start, end = beats[0].game, beats[-1].game
    assert start and end
    yield f"  Source: Play among {len(setup.seats)} seats, with seed {setup.seed}\n"
    on = session.design.options(session.options)
    for kind in ("Scenario", "Option"):
        if names := [block.name for block in session.design.sources.of_kind(kind) if option_key(block.name) in on]:
            yield f"  {kind}: {', '.join(names)}\n"
    if setup.edition.players:
        yield f"  Players: {len(setup.seats)}\n"
    if setup.edition.as_printed:
        yield "  As printed: yes\n"
    if beats[0].starts_turn:
        yield field("Given", Position(start, english).given())
    yield field("When", script(beats))
    yield field("Then", Position(end, english).claims())


def field(key: str, sentences: Sequence[str]) -> str:
    """A line breaks only between names, so that none of them starts a line with "#" or "-"."""
    joined = (re.sub(r'"[^"]*"', lambda name: name[0].replace(" ", "\0"), sentence) for sentence in sentences)
    wrapper = textwrap.TextWrapper(110, " " * 4, " " * 6, break_long_words=False, break_on_hyphens=False)
    return f"  {key}:\n" + "".join(wrapper.fill(sentence).replace("\0", " ") + "\n" for sentence in joined)


def write_ruling(session: Session, path: Path, turns: tuple[int, int] | None = None) -> str:
    """Adds the ruling to the end of a file, and says what it did."""
    if path.suffix.lower() != ".rulings":
        raise error("unknown-file", "A file of rulings ends in .rulings", Location(shown(path)))
    written = transcript(session, turns)
    text, name = with_fields(session.design, read_text(path) if path.exists() else "", written.fields)
    write_together({path: text.encode()})
    return f'Wrote "{name}" to {shown(path)}. It runs {written.span}.'


def with_fields(design: Design, text: str, fields: str) -> tuple[str, str]:
    """The text of a file with a ruling of these fields at its end, and the ruling's name."""
    before = text.rstrip() + "\n\n" if text.strip() else ""
    taken = {block.name for block in (*read_blocks(before, "", []), *design.sources.of_kind("Ruling"))}
    name = next(name for n in count(1) if (name := f"Recorded play {n}") not in taken)
    return f"{before}Ruling: {name}\n{fields}", name
