"""Lays out a table, a log and a question as lines for the terminal."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import lru_cache, partial

import click

from cardlang.playtest.chronicle import Line, capital, counted
from cardlang.playtest.narration import marks
from cardlang.playtest.session import Prompt, Session
from cardlang_engine.rulebook import OUT_OF_GAME, TURN, TURN_NUMBER, Zone
from cardlang_engine.views import CardView, View, ZoneView

HELP = """\
NUMBER        make that choice; words of it do too, as in "pass"
why [MOVE]    say which rule forbids a move or a card
show [NAME]   show the table again, or a card, a pile or a rule
log           tell the whole game so far
undo          take back the last answer that a person gave
ruling FILE [TURNS]   write this Turn, or Turns such as 2-4, as a ruling
quit          save and leave"""
_TIE = "\N{NO-BREAK SPACE}"
_MOST_NAMED = 6  # in a pile that is only glanced at


def wrapped(text: str, indent: int = 0, hanging: int = 2) -> str:
    return _wrapped(text, indent, hanging, max(shutil.get_terminal_size((100, 24)).columns - 1, 40))


@lru_cache(maxsize=2048)  # most of a table is the same from one choice to the next
def _wrapped(text: str, indent: int, hanging: int, width: int) -> str:
    lines = []
    for line in text.replace(" × ", f"{_TIE}×{_TIE}").split("\n"):
        margin = " " * (indent + len(line) - len(line.lstrip()))
        wrapper = textwrap.TextWrapper(width, margin, margin + " " * hanging, break_on_hyphens=False)
        lines.append(wrapper.fill(line.lstrip()))
    return "\n".join(lines).replace(_TIE, " ")


def log(lines: Sequence[Line]) -> Iterator[str]:
    for line in lines:
        if line.heading:
            yield click.style(f"  {line.text}" if line.depth else line.text, bold=not line.depth, fg="cyan")
        else:
            indent = 4 + 2 * min(line.depth, 6)
            words = line.text + " (Your only move.)" * line.forced + f" [{line.cause}]" * bool(line.cause)
            text = click.style(wrapped(words, indent), fg="green") if line.figures else wrapped(words, indent)
            if line.task:
                text = click.style(
                    f"{text}\n{wrapped(f'On your table: {line.task}', indent + 2)}", fg="yellow", bold=True
                )
            yield text


def final_scores(session: Session) -> Iterator[str]:
    if ending := session.ending():
        yield wrapped(ending)
    for count in session.final_counts():
        yield click.style(f"{capital(count.name)}:", bold=True)
        for player, score in zip(session.history.rulebook.players, count.scores, strict=True):
            parts = ", ".join(f"{name} {value}" for name, value in score.parts)
            yield wrapped(f"{player}: {score.total}" + f" ({parts})" * bool(parts), 2, 4)


def question(prompt: Prompt) -> Iterator[str]:
    yield click.style(wrapped(prompt.text), bold=True)
    if prompt.by_hand:
        yield wrapped('Type each instruction as a card would say it, such as "Roll 1d6.", and then "done".')
    elif list(prompt.answers) == list(map(str, prompt.numbers)) and prompt.answers:
        yield f"  Answer with a number from {prompt.answers[0]} to {prompt.answers[-1]}."
    else:
        for number, answer in zip(prompt.numbers, prompt.answers, strict=True):
            yield wrapped(f"{number}. {answer}", 4 - len(str(number)), len(str(number)) + 2)


class Table:
    """Draws one view. Cards on the table and in the player's own hand come with their text.

    The text is left off a card on the table whose face is among those already `read`.
    """

    def __init__(
        self,
        view: View,
        zones: dict[str, Zone],
        summary: Callable[[str], str],
        roles: Mapping[str, Sequence[str]],
        read: Set[str],
    ) -> None:
        self.view, self.kinds, self.summary, self.roles, self.read = view, zones, summary, roles, read

    def faces(self) -> set[str]:
        return {
            card.face for zone in self.view.zones if self.kinds[zone.zone].table for card in zone.cards if card.face
        }

    def heading(self) -> str:
        return ", ".join(f"{TURN} {self.view.turn}" if phase == TURN else phase for phase in self.view.phases)

    def parts(self) -> list[str]:
        """The game's numbers, the shared zones, each player, and each card that owns zones."""
        view = self.view
        numbers = [f"{capital(name)} {value}" for name, value in view.counters if name != TURN_NUMBER]
        parts = [wrapped(" · ".join(numbers)), *self._zones(None, 0), *self._held(None)]
        for player in sorted(view.players, key=lambda player: player.name == view.player):
            notes = ["you"] * (player.name == view.player) + ["active"] * (player.name == view.active)
            notes = notes * (len(view.players) > 1) + [*self.roles[player.name], *marks(player)]
            title = click.style(wrapped(player.name + f" ({', '.join(notes)})" * bool(notes)), bold=True)
            parts += ["\n".join([title, *self._zones(player.name, 2)]), *self._held(player.name)]
        return list(filter(None, parts))

    def _held(self, side: str | None) -> Iterator[str]:
        """The zones of the cards that own some, for as long as those cards are on the table."""
        zones = self.view.zones
        present = {card.name for zone in zones if self.kinds[zone.zone].table for card in zone.cards}
        for holder in dict.fromkeys(zone.holder for zone in zones if zone.side == side and zone.holder in present):
            if lines := list(self._zones(holder, 4)):
                yield "\n".join([f"  {holder}", *lines])

    def _zones(self, holder: str | None, indent: int) -> Iterator[str]:
        zones = [zone for zone in self.view.zones if zone.holder == holder]
        filled = [zone for zone in zones if (zone.cards or zone.unknown) and zone.zone != OUT_OF_GAME]
        spread = [zone for zone in filled if self._is_spread(zone)]
        if piles := [self._pile(zone) for zone in filled if zone not in spread]:
            yield wrapped(" · ".join(piles), indent)
        for zone in spread:
            title = wrapped(f"{capital(zone.zone)}:" + f" {zone.unknown} hidden, and" * bool(zone.unknown), indent)
            laid_out = self.kinds[zone.zone].table
            if zone.columns:
                yield "\n".join([title, *self._grid(zone, indent + 2)])
                continue
            if self.kinds[zone.zone].seen_by == "others":
                numbered = (f"{n}. {self._card(card, 1, False)}" for n, card in enumerate(zone.cards, 1))
                yield "\n".join([title, *(wrapped(line, indent + 2, 4) for line in numbered)])
                continue
            cards = (wrapped(self._card(*alike, laid_out), indent + 2, 4) for alike in Counter(zone.cards).items())
            yield "\n".join([title, *cards])

    def _grid(self, zone: ZoneView, indent: int) -> Iterator[str]:
        """The names in their spaces, with another player's front row nearest to one's own. Then what they say."""
        spots = range(zone.rows * zone.columns)
        cells = [" + ".join(card.name for card in zone.cards if card.spot == spot) or "·" for spot in spots]
        rows = [[f"row {n + 1}", *cells[n * zone.columns : (n + 1) * zone.columns]] for n in range(zone.rows)]
        rows = [["", *map(str, range(1, zone.columns + 1))], *(rows if zone.side == self.view.player else rows[::-1])]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield " " * indent + "  ".join(map(str.ljust, row, widths)).rstrip()
        for card in zone.cards:
            if (words := self._card(card, 1, True)) != card.name:
                row_number, column = divmod(card.spot, zone.columns)
                yield wrapped(f"{row_number + 1},{column + 1}: {words}", indent, 4)

    def _is_spread(self, zone: ZoneView) -> bool:
        kind = self.kinds[zone.zone]
        own = kind.seen_by == "owner" and zone.side == self.view.player
        return bool(zone.cards) and (kind.table or own or kind.seen_by == "others")

    def _pile(self, zone: ZoneView) -> str:
        names = counted([card.name for card in reversed(zone.cards)])
        known = ", ".join(names[:_MOST_NAMED] + ["…"] * (len(names) > _MOST_NAMED))
        return f"{capital(zone.zone)} {len(zone.cards) + zone.unknown}".replace(" ", _TIE) + f" ({known})" * bool(names)

    def _card(self, card: CardView, copies: int, laid_out: bool) -> str:
        name = f"{copies} × {card.name}" if copies > 1 else card.name
        summary = self.summary(card.face) if card.face and (card.face not in self.read or not laid_out) else ""
        summary = summary.replace("\n", "\n  ")
        return name + f" [{', '.join(marks(card))}]" * bool(marks(card)) + f" – {summary}" * bool(summary)


class Display:
    """Draws the whole table at a player's first look in a Turn, and after that only the parts that have changed."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.forget()

    def forget(self) -> None:
        self._look: tuple[str, int] | None = None
        self._parts: list[str] = []
        self._read: set[str] = set()

    def lines(self) -> list[str]:
        session, view = self.session, self.session.view()
        if self._look != (view.player, view.turn):
            self.forget()
        teams = (narrator := session.narrator()).teams()
        roles = {name: [*some, *filter(None, [teams.get(name)])] for name, some in narrator.roles().items()}
        draw = partial(Table, view, session.history.program.layout.zones, session.inquiries().summary, roles)
        table, brief = draw(self._read), draw(self._read | draw(self._read).faces())
        parts, briefly = table.parts(), brief.parts()
        changed = [part for part, short in zip(parts, briefly, strict=True) if short not in self._parts]
        heading = table.heading() + ": what has changed" * (len(changed) < len(parts))
        self._look, self._parts, self._read = (view.player, view.turn), briefly, set(brief.read)
        return [click.style(f"\n== {heading} ==", bold=True), *changed, ""] if changed else [""]
