"""Tells a game in progress in the game's own words, as far as one player may know it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from cardlang.compiler.english import English
from cardlang.compiler.vocabulary import Vocabulary
from cardlang.compiler.wording import listing
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.trees import rename
from cardlang_engine.effects.values import YOU
from cardlang_engine.game import Game
from cardlang_engine.rulebook import TURN
from cardlang_engine.runtime.offers import lead_of
from cardlang_engine.views import HIDDEN, CardView, Happening, Viewer
from cardlang_engine.waiting import PASS, Option, Over, Question


@frozen
class Line:
    """A line of the log: a phase's heading, or a sentence with the card or rule that caused it."""

    text: str
    cause: str = ""
    depth: int = 0
    heading: bool = False


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def counted(names: Sequence[str]) -> list[str]:
    """Each name once, with its number where it comes again."""
    return [
        name if count == 1 else f"{count} hidden cards" if name == HIDDEN else f"{count} × {name}"
        for name, count in Counter(names).items()
    ]


def marks(card: CardView) -> list[str]:
    attached = [f"attached to {card.attached_to}"] if card.attached_to else []
    return [*card.states, *(f"{name} {value}" for name, value in card.counters), *attached]


class Narrator:
    """Speaks to one player or, with none, to a referee who sees everything."""

    def __init__(self, game: Game, vocabulary: Vocabulary, player: int = 0) -> None:
        self.viewer = Viewer(game, player)
        self.english = English(vocabulary)

    def option(self, option: Option) -> str:
        choice = option[0]
        if choice is PASS or choice.instruction is None:
            return "pass"
        told = self.viewer.option(option)
        if told.verb is None or not told.objects:
            return self.english.phrase(choice.instruction)
        return told.verb.removesuffix(" player") + self.english.objects(told.verb, told.objects)

    def choices(self, options: Sequence[Option]) -> list[str]:
        """The options in full: who does each, what follows it, and which card is meant where two read alike."""
        labels = [self._in_full(self._addressed(option)) for option in options]
        uses = Counter(labels)
        return [label + self._which(option) * (uses[label] > 1) for label, option in zip(labels, options, strict=True)]

    def _addressed(self, option: Option) -> Option:
        """Where the text calls the one who chooses "they", the option calls them "you"."""
        choice, actor, objects = option
        lead = choice.instruction and lead_of(choice.instruction)
        if not isinstance(lead, i.Act) or self.viewer.s.player(actor) != self.viewer.player:
            return option
        instruction = rename(choice.instruction, lambda ref: YOU if ref == lead.actor else ref)
        return evolve(choice, instruction=instruction), actor, objects

    def _in_full(self, option: Option) -> str:
        choice, actor, objects = option
        doer = f"{self.viewer.name(actor)}: " * (actor >= self.viewer.layout.first_card)
        sequel = _sequel(choice.instruction) if objects and choice.instruction else i.NOTHING
        return doer + self.option(option) + ("" if sequel == i.NOTHING else f", then {self.english.phrase(sequel)}")

    def cards_in(self, option: Option) -> list[int]:
        verb = self.viewer.game.program.verbs.get(option[0].verb or "")
        return [x for x, p in zip(option[2], verb.parameters if verb else (), strict=False) if p.kind == "card"]

    def _which(self, option: Option) -> str:
        viewer = self.viewer
        places = [", ".join([viewer.place(viewer.s.where[x]), *marks(viewer.card(x))]) for x in self.cards_in(option)]
        return f" – {'; '.join(places)}" if places else ""

    def question(self, question: Question) -> str:
        about = f"{self.viewer.name(question.about)}: " if question.about else ""
        return about + question.fact.question

    def result(self, over: Over) -> str:
        if over.stall:
            return f"The game cannot go on: {over.stall}."
        if len(over.winners) == 1:
            return f"{self.english.agree(self.viewer.name(over.winners[0]), 'win')}."
        between = f" between {listing(map(self.viewer.name, over.winners), 'and')}" * bool(over.winners)
        return f"The game ends in a tie{between}."

    # The log

    def log(self, since: int = 0) -> list[Line]:
        """A phase in which nothing happens has no heading, and a phase is not named as a cause."""
        lines: list[Line] = []
        viewer, phases = self.viewer, self.viewer.layout.phase_bit
        turn = viewer.game.turn - sum(e.verb == "begin" and e.cause == TURN for e in (viewer.s.log or [])[since:])
        heading = None
        # The heading of a phase that had only just begun is still owed.
        owed = since > 0 and (last := (viewer.s.log or [])[since - 1]).verb == "begin" and last.cause != TURN
        for told, names in _runs(viewer.log(since - owed)):
            if told.verb == "begin" and told.cause == TURN:
                turn, heading = turn + 1, None
                whose = f": {told.actor}" * (len(viewer.layout.players) > 1)
                lines.append(Line(f"{TURN} {turn}{whose}", heading=True))
            elif told.verb == "begin":
                heading = Line(told.cause, depth=1, heading=True)
            else:
                lines += [heading] if heading else []
                heading, cause = None, "" if told.cause in phases else told.cause
                words = capital(self._sentence(told, names))
                lines.append(Line(words + "." * (words[-1] not in ".!?"), cause, told.depth))
        return lines

    def _sentence(self, told: Happening, firsts: Sequence[str]) -> str:
        verb, english = told.verb or "", self.english
        if verb == "roll":
            actor = "the dice show" if told.actor == "nobody" else english.agree(told.actor, verb)
            return f"{actor} {listing(told.objects, 'and')}"
        first = listing(counted(firsts), "and")
        if told.actor == "nobody" and first:
            be = "are" if len(firsts) > 1 else "is"
            return f"{first} {be} {english.past(verb)}{english.objects(verb, [None, *told.objects[1:]])}"
        return english.agree(told.actor, verb.removesuffix(" player")) + english.objects(
            verb, [first, *told.objects[1:]]
        )


def _sequel(instruction: i.Instruction) -> i.Instruction:
    """What an option does after its first act."""
    match instruction:
        case i.Sequence((first, *rest)):
            return i.sequence([_sequel(first), *rest])
        case i.Attempt(first, then):
            return i.sequence([_sequel(first), then])
        case i.If(_, first, i.NOTHING):
            return _sequel(first)
    return i.NOTHING


def _runs(log: Sequence[Happening]) -> Iterator[tuple[Happening, list[str]]]:
    """What is worth telling, with one verb done to several cards in a row as one line."""

    def kind(numbered: tuple[int, Happening]) -> object:
        number, told = numbered
        return evolve(told, objects=told.objects[1:]) if told.objects and told.verb != "roll" else number

    worth = (told for told in log if not told.implied and told.verb != "affect")
    for _, group in groupby(enumerate(worth), kind):
        run = [told for _, told in group]
        yield run[0], [told.objects[0] for told in run if told.objects]
