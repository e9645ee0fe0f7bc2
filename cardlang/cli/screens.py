"""Lays out a table, a log and a question as lines for the terminal."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import click

from cardlang.playtest.chronicle import Line, capital, counted
from cardlang.playtest.narration import marks
from cardlang.playtest.sitting import Prompt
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
    width = max(shutil.get_terminal_size((100, 24)).columns - 1, 40)
    lines = []
    for line in text.split("\n"):
        margin = " " * (indent + len(line) - len(line.lstrip()))
        lines.append(
            textwrap.fill(
                line.lstrip(),
                width,
                initial_indent=margin,
                subsequent_indent=margin + " " * hanging,
                break_on_hyphens=False,
            )
        )
    return "\n".join(lines).replace(_TIE, " ")


def log(lines: Sequence[Line]) -> Iterator[str]:
    for line in lines:
        if line.heading:
            yield click.style(f"  {line.text}" if line.depth else line.text, bold=not line.depth, fg="cyan")
        else:
            indent = 4 + 2 * min(line.depth, 6)
            text = wrapped(line.text + f" [{line.cause}]" * bool(line.cause), indent)
            if line.task:
                text = click.style(
                    f"{text}\n{wrapped(f'On your table: {line.task}', indent + 2)}", fg="yellow", bold=True
                )
            yield text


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
    """Draws one view. Cards on the table and in the player's own hand come with their text."""

    def __init__(self, view: View, zones: dict[str, Zone], summary: Callable[[str], str]) -> None:
        self.view, self.kinds, self.summary = view, zones, summary

    def lines(self) -> Iterator[str]:
        view = self.view
        where = ", ".join(f"{TURN} {view.turn}" if phase == TURN else phase for phase in view.phases)
        yield click.style(f"\n== {where} ==", bold=True)
        numbers = [f"{capital(name)} {value}" for name, value in view.counters if name != TURN_NUMBER]
        if numbers:
            yield wrapped(" · ".join(numbers))
        yield from self._zones([zone for zone in view.zones if zone.holder is None], 0)
        yield from self._held(None)
        for player in sorted(view.players, key=lambda player: player.name == view.player):
            notes = ["you"] * (player.name == view.player) + ["active"] * (player.name == view.active)
            notes = notes * (len(view.players) > 1) + marks(player)
            yield click.style(wrapped(player.name + f" ({', '.join(notes)})" * bool(notes)), bold=True)
            yield from self._zones([zone for zone in view.zones if zone.holder == player.name], 2)
            yield from self._held(player.name)
        yield ""

    def _held(self, side: str | None) -> Iterator[str]:
        """The zones of the cards that own some, for as long as those cards are in the game."""
        view = self.view
        present = {card.name for zone in view.zones if zone.zone != OUT_OF_GAME for card in zone.cards}
        zones = [zone for zone in view.zones if zone.side == side and zone.holder != side and zone.holder in present]
        for holder in dict.fromkeys(zone.holder for zone in zones):
            if lines := list(self._zones([zone for zone in zones if zone.holder == holder], 4)):
                yield f"  {holder}"
                yield from lines

    def _zones(self, zones: Sequence[ZoneView], indent: int) -> Iterator[str]:
        filled = [zone for zone in zones if (zone.cards or zone.unknown) and zone.zone != OUT_OF_GAME]
        spread = [zone for zone in filled if self._is_spread(zone)]
        if piles := [self._pile(zone) for zone in filled if zone not in spread]:
            yield wrapped(" · ".join(piles), indent)
        for zone in spread:
            yield wrapped(f"{capital(zone.zone)}:" + f" {zone.unknown} hidden, and" * bool(zone.unknown), indent)
            for card, copies in Counter(zone.cards).items():
                yield wrapped(self._card(card, copies), indent + 2, 4)

    def _is_spread(self, zone: ZoneView) -> bool:
        kind = self.kinds[zone.zone]
        return bool(zone.cards) and (kind.table or (kind.seen_by == "owner" and zone.side == self.view.player))

    def _pile(self, zone: ZoneView) -> str:
        names = counted([card.name for card in reversed(zone.cards)])
        known = ", ".join(names[:_MOST_NAMED] + ["…"] * (len(names) > _MOST_NAMED))
        return f"{capital(zone.zone)} {len(zone.cards) + zone.unknown}".replace(" ", _TIE) + f" ({known})" * bool(names)

    def _card(self, card: CardView, copies: int) -> str:
        name = f"{copies} × {card.name}" if copies > 1 else card.name
        summary = self.summary(card.face) if card.face else ""
        return name + f" [{', '.join(marks(card))}]" * bool(marks(card)) + f" – {summary}" * bool(summary)
