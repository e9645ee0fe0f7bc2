"""Holds the conversation of `cardlang play`: it prints what the session gives, and reads lines."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from pathlib import Path

import click

from cardlang.cli import screens
from cardlang.diagnostics import InputError
from cardlang.playtest.inquiries import matching, words_of
from cardlang.playtest.session import Prompt, Session
from cardlang_engine.views import EVERYONE

_OVER = 'The game is over. Press Enter to leave, or type "undo", "log" or "ruling FILE".'
_SECRETS = "The ruling names cards that are still hidden, so nobody should read it until the game is over."
_CLEAR = "\033[H\033[2J\033[3J"  # the last of these wipes the lines that have scrolled away


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)


@contextmanager
def _told() -> Iterator[None]:
    """A mistake in what was typed is shown, and the game goes on."""
    try:
        yield
    except InputError as mistake:
        click.echo(str(mistake))


class Terminal:
    """`run` ends with EOFError when the people leave."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.live = sys.stdin.isatty()
        self.looking: int | None = None  # the player who has the screen
        self.display = screens.Display(session)
        if isinstance(sys.stdin, TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if self.live:
            with suppress(ImportError):
                import readline  # noqa: F401  (with it, `input` can edit a line and recall earlier ones)

    def run(self) -> None:
        session = self.session
        if not session.people:
            session.advance(lambda: _say(screens.log(session.news())))
            _say([*screens.log(session.news()), "", *screens.final_scores(session), session.prompt().text])
            return
        while True:
            session.unwatched = session.people if session.solo else [self.looking or 0]
            session.advance()
            if session.shares_screen and not session.over and self.looking != session.player:
                if not self._hand_over():
                    continue
            _say(self.display.lines())
            if news := session.news():  # below the table, so that it is still on the screen with the question
                _say([*screens.log(news), ""])
            prompt = session.prompt()
            _say([*screens.final_scores(session), *screens.question(prompt)])
            if session.pause and not self.live:  # a script does not answer a question that has only one answer
                session.skip()
                continue
            if session.over and not self.live:
                return
            if session.over:
                self.looking = None  # everyone is looking now, so an undo must hand the screen over again
                click.echo(_OVER)
            while not self._obey(self._read(), prompt):
                pass

    def _read(self) -> str:
        if self.live:
            line = input("> ")
        else:  # `input` can swallow a Ctrl-C that comes as it prints its prompt to a pipe
            click.echo("> ", nl=False)
            if not (line := sys.stdin.readline()):
                raise EOFError
            click.echo(line.rstrip())
        return "".join(letter if letter.isprintable() else " " for letter in line).strip()

    # Between people

    def _hand_over(self) -> bool:
        """False if the move that led here is taken back."""
        session, leaving = self.session, self.looking
        onlooker = session.narrator(EVERYONE)
        public = onlooker.log(min(session.unread(leaving), onlooker.place)) if leaving else []
        if leaving and (own := session.news(leaving)) != public:
            _say(screens.log(own))
            public = []
            if not self._pause("Press Enter to hide your cards."):
                return False
        if leaving and self.live:
            click.echo(_CLEAR, nl=False)
        self.looking = None
        self.display.forget()
        _say(screens.log(public))
        if not self._pause(f"Pass to {session.view().player}. Press Enter when nobody else can see."):
            return False
        self.looking = session.player
        return True

    def _pause(self, message: str) -> bool:
        """A pipe has no screen to hide, so there it does not wait."""
        click.secho(f"\n{message}" if self.live else f"\n{message.partition('Press')[0]}".rstrip(), bold=True)
        while self.live and (line := self._read().casefold()):
            if line == "quit":
                raise EOFError
            if line == "undo" and self._undo():
                return False
            click.echo('Press Enter alone, or type "undo" or "quit".')
        return True

    # Answers and commands

    def _obey(self, line: str, prompt: Prompt) -> bool:
        """Whether the game has moved."""
        command, _, rest = line.partition(" ")
        session, rest = self.session, rest.strip()
        match command.casefold().rstrip("?"), rest:
            case "quit", "":
                raise EOFError
            case "undo", "":
                return self._undo()
            case "", "" if session.over and not line:
                raise EOFError
            case "", "" if not line:
                _say(screens.question(prompt))
            case "help" | "", "":
                click.echo(screens.HELP)
            case "log", "":
                _say(screens.log(session.narrator().log()))
            case "show", "":
                self.display.forget()
                _say([*self.display.lines(), *screens.question(prompt)])
            case "show", _ if not (prompt.by_hand and rest.endswith(".")):
                click.echo(screens.wrapped(session.inquiries().show(rest)))
            case "why", _:
                click.echo(screens.wrapped(session.inquiries().why(rest)))
            case "ruling", _:
                self._write_ruling(rest)
            case _ if session.over:
                click.echo(_OVER)
            case _:
                return self._answer(line, prompt)
        return False

    def _answer(self, line: str, prompt: Prompt) -> bool:
        if prompt.by_hand and words_of(line) != ["done"]:
            with _told():
                self.session.instruct(line)
                return True
            return False
        numbers = list(map(str, prompt.numbers))
        if line.rstrip(".").lstrip("-+").isdigit():
            found = [n for n, number in enumerate(numbers) if number == line.rstrip(".")]
        else:
            found = matching(words_of(line), prompt.answers)
        if len(found) == 1:
            self.session.answer(found[0])
        elif found:
            click.echo(screens.wrapped(f"That could be choice {' or '.join(numbers[n] for n in found)}."))
        else:
            wanted = f'Type a number from {numbers[0]} to {numbers[-1]}, or "help".'
            click.echo(screens.wrapped(f'"{line[:40]}" is not one of the choices. {wanted}'))
        return len(found) == 1

    def _undo(self) -> bool:
        self.session.unwatched = ()
        undone = self.session.undo()
        click.echo("The last answer is taken back." if undone else "There is nothing to take back.")
        self.display.forget()
        return undone

    def _write_ruling(self, words: str) -> None:
        from cardlang.review.transcripts import tells_secrets, write_ruling

        found = re.fullmatch(r"(.+?)(?: +([0-9]{1,5})(?: *- *([0-9]{1,5}))?)?", words)
        if not found:
            click.echo('Name a file, as in "ruling odd.rulings" or "ruling odd.rulings 2-4".')
            return
        turns = (int(found[2]), int(found[3] or found[2])) if found[2] else None
        if tells_secrets(self.session):
            click.echo(screens.wrapped(_SECRETS + ' Type "yes" to write it now.' * self.live, hanging=0))
            if self.live and self._read().casefold() != "yes":
                click.echo("Nothing is written. Once the game is over, you can still write any Turn.")
                return
        with _told():
            click.echo(screens.wrapped(write_ruling(self.session, Path(found[1].strip('"')).expanduser(), turns)))
