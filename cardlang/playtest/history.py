"""A game with every answer that it has been given, by name, so that it can be wound back and played again."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from cardlang.compile import texts
from cardlang.diagnostics import InputError, error
from cardlang.explain.english import English
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.asides import Aside, Bookmark
from cardlang.playtest.bluffing import Pause, with_bluffs, with_pause
from cardlang.playtest.simulation import MOST_DECISIONS
from cardlang.sources.limits import MOST_CHARACTERS
from cardlang.sources.passages import Passage
from cardlang_engine import manual
from cardlang_engine.effects.instructions import NOTHING, Act, Instruction
from cardlang_engine.effects.trees import normalise
from cardlang_engine.game import Game
from cardlang_engine.names import level_name
from cardlang_engine.program import Program
from cardlang_engine.restoring import Restoration
from cardlang_engine.rulebook import TURN, Rulebook
from cardlang_engine.snapshots import Camera, Snapshot
from cardlang_engine.state.layout import MOST_STEPS
from cardlang_engine.waiting import (
    PASS,
    PAST_A_LIMIT,
    ByHand,
    Chance,
    Choice,
    Decision,
    Milestone,
    Option,
    Over,
    Question,
)

StepKind = Literal["decision", "die", "pick", "fact", "by hand"]
DONE = "done"
# A choice with no objects goes by its number. Its words are only a remark, since a later release may put it otherwise.
_BRANCH, _REMARK = "option", " -- "
_MOST_PAUSES = 100  # between two steps, since forced moves can go round without end


class Step(NamedTuple):
    """`about` is the player deciding, the die, the pile picked from, the fact, or the Manual card."""

    kind: StepKind
    about: str
    answer: str


class TurnStart(NamedTuple):
    """The game without its log, and how many steps, lines of the log and asides came before it."""

    game: Game
    steps: int
    lines: int
    asides: int


Witness = Callable[[Game, int, str], None]
Comment = Callable[[Game, int, Sequence[Aside]], Iterable[Aside]]


class History:
    """Plays from the box, or from `origin`. It passes by itself over phases and choices that leave no choice.

    `witness` is shown the game, the option and any typed text before each answer is given, forced ones too, and
    `comment` makes the asides then. With `bluffs`, `pauses` has the forced choices since the last step that the other
    players could not have known to be forced.
    """

    def __init__(
        self,
        rulebook: Rulebook,
        vocabulary: Vocabulary,
        origin: Snapshot | None = None,
        typed: Iterable[str] = (),
        witness: Witness = lambda game, option, text: None,
        comment: Comment = lambda game, option, earlier: (),
        bluffs: bool = False,
    ) -> None:
        self._comment, self._bluffs = comment, bluffs
        self.rulebook, self.vocabulary, self.origin, self._witness = rulebook, vocabulary, origin, witness
        self.steps: list[Step] = []
        self._idle = 0  # how long play has gone on with nobody asked anything
        self.typed: dict[str, Instruction] = {}
        self._phrase = cache(lambda choice: English(vocabulary).phrase(choice.instruction))
        for text in typed:
            with suppress(InputError):  # a replay diverges at a text that has stopped compiling
                self.typed[text] = self._compile(text)
        self._start()

    def _start(self) -> None:
        played = with_bluffs(self.rulebook) if self._bluffs else self.rulebook
        self.program = Program(played, tuple(self.typed.values()), figures=True)
        self.program.as_given = self.rulebook  # so that what a bot has learnt of the game holds
        self.camera = Camera(self.program, self.typed)
        self.names, self._photograph = self.camera.names, lru_cache(maxsize=1)(self.camera.take)
        self.turns: list[TurnStart] = []
        self.asides: list[Aside] = []
        if self.origin:
            self.game = self.restore(self.origin).game
            self.origin = self.camera.take(self.game)
        else:
            self.game = Game.boxed(self.program, logged=True, watched=True)
        self.game.run()
        self._replay(0, len(self.steps))

    @property
    def place(self) -> Bookmark:
        return Bookmark(len(self.game.position.log or ()), len(self.asides))

    def turn_start(self) -> Snapshot | None:
        return self._photograph(self.turns[-1].game) if self.turns else None

    def restore(self, snapshot: Snapshot) -> Restoration:
        return Restoration(self.program, snapshot, self.typed)

    def _compile(self, text: str) -> Instruction:
        passage = Passage.of(text)
        if len(text) > MOST_CHARACTERS:
            raise error("limit", f"This is over the limit of {MOST_CHARACTERS:,} characters for one card")
        instruction = normalise(texts.by_hand(passage, self.vocabulary))
        if instruction == NOTHING:
            raise passage.error("no-instruction", "This does not tell anyone to do anything")
        return instruction

    # What the game waits on, by name

    def subject(self) -> tuple[StepKind, str] | None:
        name = self.names.entities
        match self.game.waiting:
            case Decision(player):
                return "decision", name[player]
            case Chance("die", faces, _, die):
                return "die", die or f"d{len(faces)}"
            case Chance(_, options):
                return "pick", self.names.zones[self.game.position.where[options[0]]]
            case Question(fact, about, _, other):
                return "fact", fact.name + f" of {name[about]}" * bool(about) + f" and {name[other]}" * bool(other)
            case ByHand(_, card):
                return "by hand", name[card]
        return None

    def _answers(self) -> Iterator[str]:
        match self.game.waiting:
            case Decision(_, options):
                uses: Counter[str] = Counter()
                for move in (self._move(option, uses) for option in options):
                    uses[move] += 1
                    yield move if uses[move] == 1 else f"{move} ({uses[move]})"
            case Chance("die") as roll:
                yield from faces_of(self.program, roll)
            case Chance(_, outcomes):
                yield from map(self.names.entities.__getitem__, outcomes)
            case Question(fact, _, answers):
                yield from (level_name(answer, fact.levels) for answer in answers)
            case ByHand():
                yield DONE

    def _move(self, option: Option, uses: Counter[str]) -> str:
        choice: Choice = option[0]
        _, actor, objects = option
        if choice is PASS:
            return "pass"
        doer = f"{self.names.of(actor)}: " * (actor >= self.program.layout.first_card)
        if not objects or choice.verb is None:
            uses[_BRANCH] += 1
            return f"{doer}{_BRANCH} {uses[_BRANCH]}{_REMARK}{self._phrase(choice)}"
        parts = zip(objects, self.program.verbs[choice.verb].parameters, strict=True)
        return (
            doer
            + choice.verb
            + "".join(f" {p.preposition or ''} ".replace("  ", " ") + self.names.of(x, p.kind) for x, p in parts)
        )

    # Going on

    def answer(self, option: int) -> None:
        subject, answers = self.subject(), list(self._answers())
        if subject is None or not 0 <= option < len(answers):
            raise IndexError(f"there is no option {option}")
        self.steps.append(Step(*subject, answers[option]))
        self._give(option, self.steps[-1], len(self.steps))

    def instruct(self, text: str) -> None:
        """Does one instruction for the Manual card that is due. A text that does not compile changes nothing."""
        subject = self.subject()
        assert subject is not None and subject[0] == "by hand"
        if text not in self.typed:
            self.typed[text] = self._compile(text)
            if manual.needs_notice(self.typed[text]):
                self._start()
        self.repeat(Step(*subject, text))

    def repeat(self, step: Step) -> bool:
        """Takes a step from another history, if the game as it stands allows it."""
        option = self._option_for(step)
        if option is not None:
            self.steps.append(step)
            self._give(option, step, len(self.steps))
        return option is not None

    def _option_for(self, step: Step) -> int | None:
        if self.subject() != step[:2]:
            return None
        if step.kind == "by hand" and step.answer in self.typed:
            return 0
        wanted = _without_remark(step.answer)
        return next((option for option, one in enumerate(self._answers()) if _without_remark(one) == wanted), None)

    def _give(self, option: int, step: Step, taken: int) -> None:
        text = step.answer if step.kind == "by hand" and step.answer != DONE else ""
        self._observe(option, text)
        waiting, passed = self.game.waiting, {}
        if isinstance(waiting, Decision) and waiting.origin and isinstance(waiting.origin.instruction, Act):
            passed = {self.place.lines: waiting.player} if waiting.options[option][0] is PASS else {}
        self.counts[step[:2]] += 1
        self.decisions += step.kind == "decision"
        self._idle = self._idle + 1 if step.kind in ("die", "pick") else 0
        if text:
            manual.carry_out(self.game, self.typed[text])
        else:
            self.game.answer(option)
        self._settle(taken, passed)

    def _observe(self, option: int, text: str = "") -> None:
        self._witness(self.game, option, text)
        self.asides += list(self._comment(self.game, option, self.asides))

    def _settle(self, taken: int, passed: dict[int, int]) -> None:
        """`passed` has the player who has just stopped picking cards, by the line of the log."""
        game, s = self.game, self.game.position
        self.pauses: list[Pause] = []
        while not isinstance(waiting := game.waiting, Over):
            if self._idle > MOST_STEPS:
                limit = f"{PAST_A_LIMIT} {MOST_STEPS:,} steps between two decisions"
                s.waiting = Over(stall=f"play goes round without end, in {s.phases[-1]}, {limit}")
            elif self.decisions > MOST_DECISIONS:
                s.waiting = Over(stall=f"the game is {PAST_A_LIMIT} {MOST_DECISIONS:,} decisions")
            elif isinstance(waiting, Milestone | Decision) and len(waiting.options) == 1:
                if isinstance(waiting, Milestone) and not waiting.end and waiting.phase == TURN:
                    self.turns.append(TurnStart(unlogged(game), taken, *self.place))
                if isinstance(waiting, Decision) and self._bluffs and len(self.pauses) < _MOST_PAUSES:
                    self.pauses = with_pause(self.pauses, game, self.place, passed.pop(self.place.lines, 0))
                self._observe(0)
                self._idle += 1
                game.answer(0)
            else:
                break

    # Going back

    def rewind(self, steps: int) -> None:
        """Leaves the game as it was after that many steps."""
        del self.steps[steps:]
        self.turns = [turn for turn in self.turns if turn.steps <= steps]
        if not self.turns:
            self._start()
            return
        start, log = self.turns[-1], self.game.position.log or []
        game = start.game.clone()
        game.position.log = log[: start.lines]
        self.game, self.asides = game, self.asides[: start.asides]
        self.turns.pop()
        self._replay(start.steps, steps)

    def earlier(self, steps: int) -> "History":
        """A history of its own, as this one was after that many steps."""
        twin = copy(self)
        twin.steps, twin.typed = self.steps[:], dict(self.typed)
        twin.rewind(steps)
        return twin

    def look_back(self, lines: int, is_open: Callable[[object], bool]) -> tuple[Game, int] | None:
        """The game at its first open stop with so many lines in its log, and how many steps had been taken by then."""
        found: list[tuple[Game, int]] = []

        def catch(game: Game, option: int, text: str) -> None:
            if not found and len(game.position.log or ()) >= lines and is_open(game.waiting):
                found.append((game.clone(), len(twin.steps)))

        twin = copy(self)
        twin.turns, twin._witness = [turn for turn in self.turns if turn.lines <= lines], catch
        twin.steps = self.steps[: twin.turns[-1].steps if twin.turns else 0]
        twin.rewind(len(twin.steps))
        for step in self.steps[len(twin.steps) :]:
            catch(twin.game, 0, "")
            if found:
                break
            twin.repeat(step)
        return found[0] if found else None

    def _replay(self, first: int, last: int) -> None:
        self.counts = Counter(step[:2] for step in self.steps[:first])
        self.decisions = sum(count for (kind, _), count in self.counts.items() if kind == "decision")
        self._idle = 0
        self._settle(first, {})
        for taken, step in enumerate(self.steps[first:last], first + 1):
            option = self._option_for(step)
            assert option is not None, "the same game always takes the same steps"
            self._give(option, step, taken)


def _without_remark(answer: str) -> str:
    return re.sub(rf"(?s)(\b{_BRANCH} [0-9]+){_REMARK}.*", r"\1", answer) if _REMARK in answer else answer


def faces_of(program: Program, roll: Chance) -> list[str]:
    die = program.dice.get(roll.verb or "")
    return [level_name(face, die.levels if die else ()) for face in roll.options]


def unlogged(game: Game) -> Game:
    twin = game.clone()
    twin.position.log = None
    return twin
