"""A game in progress at a table of people and bots. A front end only shows what this gives, and hands it answers."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from random import Random
from time import monotonic
from typing import NamedTuple

from attrs import frozen

from cardlang.compile.design import Design
from cardlang.diagnostics import error
from cardlang.playtest import saves
from cardlang.playtest.asides import START, Bookmark
from cardlang.playtest.bluffing import NO_CHOICE, Owed, Pause, is_empty
from cardlang.playtest.bots import bot_called, simulated_answer, teach
from cardlang.playtest.chronicle import Line, capital
from cardlang.playtest.commentary import Commentator
from cardlang.playtest.history import History, unlogged
from cardlang.playtest.inquiries import Inquiries, ending
from cardlang.playtest.narration import Narrator
from cardlang.playtest.perspective import Perspective, Piles
from cardlang.playtest.rankings import FinalCount, final_counts
from cardlang.playtest.resuming import Resumption, resume
from cardlang.playtest.saves import HUMAN, Save, Setup
from cardlang.playtest.simulation import program_for
from cardlang_engine.game import Game
from cardlang_engine.names import level_name
from cardlang_engine.views import EVERYONE, View
from cardlang_engine.waiting import ByHand, Chance, Decision, Over, Question

_UNSAVED = 0.25  # seconds for which bots may go on without a save. They make the same moves again from the last one


@frozen
class Prompt:
    """What a person is asked. `numbers` stand for the `answers`, in order; with `by_hand`, instructions are taken."""

    text: str
    answers: Sequence[str]
    numbers: Sequence[int]
    by_hand: bool = False


class _Asked(NamedTuple):
    """Where the game stood when a person answered."""

    steps: int
    owed: Owed


class Session:
    """With a `path`, the game is saved there after each decision. `notes` tell what resuming had to change.

    With `bluffs`, a person among others is also asked wherever they could not know that she has no choice.
    """

    def __init__(
        self, design: Design, options: Sequence[str], setup: Setup, save: Save | None = None, bluffs: bool = False
    ) -> None:
        self.design, self.options, self.setup = design, options, setup
        self.path: Path | None = None
        self.people = [player for player, name in enumerate(setup.seats, 1) if name == HUMAN]
        self._bots = {seat: bot_called(name, design) for seat, name in enumerate(setup.seats, 1) if name != HUMAN}
        rulebook = design.rulebook(options) if self.people else program_for(design, options).rulebook
        if len(setup.seats) != len(rulebook.players):
            message = f"There are {len(setup.seats)} seats, and {design.title} needs {len(rulebook.players)}"
            raise error("bad-seats", message, None, "Say who sits in each with --bots.")
        headers = filter(None, [design.sources.header, *reversed(design.sources.bases)])
        self.solo = next((header.flag("Solo") for header in headers if header.get("Solo")), False)
        self._rulebook = rulebook  # which bots learn, with no bluffs in it
        bluffs = bluffs and len(self.people) > 1
        self.commentator = Commentator(rulebook, design.words())
        begin = partial(History, rulebook, design.words(), comment=self.commentator, bluffs=bluffs)
        resumed = resume(save, begin) if save else Resumption(begin(), [])
        self.history, self.notes = resumed.history, resumed.notes
        self.player = self.people[0] if self.people else 0  # whose eyes the table is seen with
        self.unwatched: Collection[int] = ()  # those whom nobody would see being asked, and who need no bluff
        self._owed = Owed(tuple(self.history.pauses[save.passed if save and not self.notes else 0 :]))
        self._asked: list[_Asked] = []
        self._opening = Bookmark(*self.history.turns[-1][2:]) if save and self.history.turns else START
        self._read: dict[int, Bookmark] = {}
        self._saved_at = 0.0
        taken = len(self.history.steps)
        self._run = Random(f"{setup.seed}/{setup.number}" + f"/{taken}" * bool(taken))

    # Playing

    @property
    def pause(self) -> Pause | None:
        """The choice with one answer that a person is being asked, if one is."""
        owed = self._owed
        return owed.pauses[0] if owed.pauses and not owed.is_real(self.history.game.waiting) else None

    @property
    def game(self) -> Game:
        """As the person who is being asked sees it."""
        return pause.game if (pause := self.pause) else self.history.game

    @property
    def over(self) -> bool:
        return isinstance(self.game.waiting, Over)

    @property
    def shares_screen(self) -> bool:
        """Whether several people take turns at it, and must not see each other's cards."""
        return len(self.people) > 1 and not self.solo

    def advance(self, moved: Callable[[], object] = lambda: None) -> None:
        """Plays chance and the bots, until a person is wanted or the game is over. Call it after each answer."""
        while self.play_on():
            moved()

    def play_on(self) -> bool:
        """Makes at most one decision for a bot, and says whether another is due."""
        history, has_decided = self.history, False
        while not self._is_settled():
            waiting, random = history.game.waiting, self._random()
            if isinstance(waiting, Chance):
                self._give(int(random.random() * len(waiting.options)))
                continue
            game = unlogged(history.game)
            game.position.watched = False
            if isinstance(waiting, Question):
                self._give(simulated_answer(game, waiting, random))
                continue
            assert isinstance(waiting, Decision)
            if has_decided:
                return True
            if monotonic() > self._saved_at + _UNSAVED:  # a bot can think for a long time
                self.save()
            teach(self._bots.values(), self._rulebook)
            self._give(self._bots[waiting.player](game, waiting, random))
            has_decided = True
        wanted = getattr(self.game.waiting, "player", self.game.position.active)
        self.player = wanted if wanted in self.people and not self.over else self.player
        self.save()
        return False

    def _is_settled(self) -> bool:
        while pause := self.pause:
            if pause.player in self.people and pause.player not in self.unwatched and not self._owed.met:
                return True
            self._owed = self._owed.rest()
        return self.over or self._for_a_person(*(self.history.subject() or ()))

    def _give(self, option: int | str) -> None:
        """An option's number, or an instruction for a Manual card."""
        met = self._owed.met or self._owed.is_real(self.history.game.waiting)
        if isinstance(option, str):
            self.history.instruct(option)
        else:
            self.history.answer(option)
        self._owed = Owed((*self._owed.pauses, *self.history.pauses), met)

    def _for_a_person(self, kind: str, about: str) -> bool:
        if kind == "decision":
            return self.history.names.find(about) in self.people
        return kind == "by hand" or (kind == "fact" and bool(self.people) and not self.setup.simulated_table)

    def _random(self) -> Random:
        """With people at the table, each pile, die and seat has a stream of its own.

        So the next card of a pile is the same whatever is done or undone first.
        """
        history, subject = self.history, self.history.subject()
        if not self.people or subject is None:
            return self._run
        since = history.origin.turn if history.origin else 0
        return Random(f"{self.setup.seed}/{since}/{subject}/{history.counts[subject]}")

    def prompt(self) -> Prompt:
        waiting, narrator = self.game.waiting, self.narrator()
        viewer = narrator.viewer
        match waiting:
            case Decision(player) if is_empty(waiting):
                return Prompt(f"{viewer.name(player)}: {NO_CHOICE}", ["Pass"], [1])
            case Decision(player, options, _, response):
                asks = "may respond" if response else "to choose"
                asks += f" for {doer}" if (doer := narrator.doer(options)) else ""
                text = f"{viewer.name(player)} {asks} ({viewer.asker(waiting)}):"
                return Prompt(
                    text, list(map(capital, narrator.choices(narrator.listed(options)))), range(1, len(options) + 1)
                )
            case Question(fact, _, answers):
                numbers = range(1, len(answers) + 1) if fact.levels else answers
                return Prompt(narrator.question(waiting), [level_name(one, fact.levels) for one in answers], numbers)
            case ByHand(player, card):
                told = self.inquiries().card(viewer.layout.face(card).id)
                return Prompt(
                    f'{told}\nResolve this card by hand; "you" means {viewer.name(player)}.', ["done"], (), True
                )
        assert isinstance(waiting, Over)
        return Prompt(narrator.result(waiting), (), ())

    def answer(self, option: int) -> None:
        """Takes one of the prompt's answers, by its place among them."""
        if isinstance(waiting := self.game.waiting, Decision):
            option = waiting.options.index(self.narrator().listed(waiting.options)[option])
        self._take(option)

    def instruct(self, text: str) -> None:
        self._take(text)

    def _take(self, option: int | str) -> None:
        asked = _Asked(len(self.history.steps), self._owed)
        if self.pause:
            self.skip()
        else:
            self._give(option)
        self._asked.append(asked)
        self._saved_at = 0.0

    def skip(self) -> None:
        """Passes over the pause, as something that undo does not stop at."""
        self._owed = self._owed.rest()

    def last_answer(self) -> int | None:
        """Which of the steps a person last took."""
        steps = self.history.steps
        return next((n for n in reversed(range(len(steps))) if self._for_a_person(*steps[n][:2])), None)

    def take_back(self) -> bool:
        """Goes back to the last thing that a person was asked, if there is one."""
        steps, owed = self._asked.pop() if self._asked else (self.last_answer(), Owed())
        if steps is None:
            return False
        self.history.rewind(steps)
        self._owed, place = owed, self.history.place
        self._opening = min(self._opening, place)
        self._read = {reader: min(read, place) for reader, read in self._read.items()}
        return True

    def undo(self) -> bool:
        if undone := self.take_back():
            self.advance()
        return undone

    # What a player may know

    def narrator(self, player: int | None = None, piles: Piles | None = None) -> Narrator:
        """While someone may be responding, the others see the game as they would if she could not."""
        if player is None:
            player = EVERYONE if self.over and self.shares_screen else self.player
        game, asides, vocabulary = self.history.game, self.history.asides, self.design.words()
        if (pauses := self._owed.pauses) and (self.pause or player != pauses[0].player):
            game, asides = pauses[0].game, asides[: pauses[0].at.asides]
        return Narrator(game, vocabulary, Perspective(game, player, vocabulary, piles), asides)

    def view(self) -> View:
        narrator = self.narrator()
        return narrator.viewer.view(narrator.place.lines)

    def inquiries(self) -> Inquiries:
        return Inquiries(self.design, self.narrator())

    def final_counts(self) -> list[FinalCount]:
        return final_counts(self.game, self.design.words())

    def ending(self) -> str:
        return ending(self.design, self.options, self.narrator(EVERYONE).ended_by()) if self.over else ""

    def unread(self, reader: int) -> Bookmark:
        """Where a player has got to."""
        read = self._read.get(reader if self.shares_screen else 0, self._opening)
        return min(read, self.narrator(reader).place)

    def news(self, reader: int | None = None) -> list[Line]:
        """What has happened since this player was last told."""
        narrator = self.narrator(reader)
        lines = narrator.log(self.unread(reader or self.player))
        self._read[(reader or self.player) if self.shares_screen else 0] = narrator.place
        return lines

    # Saving

    @property
    def worth_saving(self) -> bool:
        return not self.over and (self.last_answer() is not None)

    def as_saved(self, steps: int | None = None) -> Save:
        """The game as it is, or as it was after so many steps."""
        history = self.history if steps is None else self.history.earlier(steps)
        passed = max(len(history.pauses) - len(self._owed.pauses), 0) if steps is None else 0
        now = history.camera.take(history.game)
        return Save(self.setup, history.origin, history.turn_start(), now, tuple(history.steps), passed)

    def save(self) -> None:
        if self.path:
            saves.write_save(self.path, self.as_saved())
            self._saved_at = monotonic()

    def recover(self) -> None:
        """Makes the game whole again after an interruption, which can come in the middle of a step."""
        self.history.rewind(len(self.history.steps))
