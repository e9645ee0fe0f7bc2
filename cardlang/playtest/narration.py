"""Tells a game in progress in the game's own words, as far as one player may know it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from cardlang.explain.english import English
from cardlang.explain.noun_phrases import listing
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.asides import START, Aside, Bookmark
from cardlang.playtest.chronicle import Chronicle, Line
from cardlang.playtest.perspective import Perspective
from cardlang.playtest.rankings import parts_of
from cardlang_engine import probes
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.values import YOU, Arithmetic, Things
from cardlang_engine.game import Game
from cardlang_engine.ir.asking import lead_of
from cardlang_engine.rules.logbook import APPLIES
from cardlang_engine.views import CardView, Viewer
from cardlang_engine.waiting import PASS, Option, Over, Question


def marks(card: CardView) -> list[str]:
    attached = [f"attached to {card.attached_to}"] if card.attached_to else []
    return [*card.hints, *card.states, *(f"{name} {value}" for name, value in card.counters), *attached]


class Narrator:
    """Speaks to one viewer or, with none, to a referee who sees everything."""

    def __init__(
        self, game: Game, vocabulary: Vocabulary, viewer: Viewer | None = None, asides: Sequence[Aside] = ()
    ) -> None:
        self.asides = asides
        self.viewer = viewer or Viewer(game, 0)
        self.english = English(vocabulary)

    def option(self, option: Option) -> str:
        choice = option[0]
        if choice is PASS or choice.instruction is None:
            return "pass"
        told = self.viewer.option(option)
        if told.verb is None or not told.objects:
            return self.english.phrase(choice.instruction)
        return self.english.word(told.verb) + self.english.objects(told.verb, told.objects)

    def listed(self, options: Sequence[Option]) -> list[Option]:
        """In the order of the text, then of the cards' names, so that a list keeps its order as a hand changes."""
        kinds = list(dict.fromkeys(choice for choice, _, _ in options))
        return sorted(options, key=lambda one: (kinds.index(one[0]), [*map(self.viewer.name, self.cards_in(one))]))

    def doer(self, options: Sequence[Option]) -> str:
        """The card that would act, where it is the same for every option."""
        actor, *others = {actor for _, actor, _ in options}
        return self.viewer.name(actor) if not others and actor >= self.viewer.layout.first_card else ""

    def choices(self, options: Sequence[Option]) -> list[str]:
        """The options in full: who does each, what follows it, and which card is meant where two read alike."""
        one_doer, first_card = bool(self.doer(options)), self.viewer.layout.first_card
        labels = [
            f"{self.viewer.name(option[1])}: " * (option[1] >= first_card and not one_doer) + self._in_full(option)
            for option in options
        ]
        uses = Counter(labels)
        return [label + self._which(option) * (uses[label] > 1) for label, option in zip(labels, options, strict=True)]

    def _in_full(self, option: Option) -> str:
        choice, actor, objects = option
        if choice.instruction is None:
            return self.option(option)
        instruction = self.addressed(choice.instruction, actor)
        if not objects:
            return self.english.phrase(instruction)
        sequel = _sequel(instruction)
        return self.option(option) + ("" if sequel == i.NOTHING else f", then {self.english.phrase(sequel)}")

    def addressed(self, instruction: i.Instruction, actor: int) -> i.Instruction:
        """Whatever the text calls the one who acts, the viewer is called "you"."""
        lead = lead_of(instruction)
        doer = lead.actor if isinstance(lead, i.Act) else None
        if isinstance(lead, i.Change) and lead.of and self.viewer.layout.counters[lead.counter].of == "player":
            doer = lead.of if isinstance(lead.of, Things) and lead.of == self._chooser() else None
        if doer and self.viewer.s.player(actor) == self.viewer.player:
            instruction = _replaced(instruction, doer, YOU)
        return instruction

    def _chooser(self) -> object:
        """What the text calls whoever has the choice that is being made."""
        origin = getattr(self.viewer.s.waiting, "origin", None)
        return getattr(origin and origin.instruction, "chooser", None)

    def cards_in(self, option: Option) -> list[int]:
        verb = self.viewer.game.program.verbs.get(option[0].verb or "")
        return [x for x, p in zip(option[2], verb.parameters if verb else (), strict=False) if p.kind == "card"]

    def _which(self, option: Option) -> str:
        viewer = self.viewer
        places = [", ".join([viewer.place(viewer.s.where[x]), *marks(viewer.card(x))]) for x in self.cards_in(option)]
        return f" – {'; '.join(places)}" if places else ""

    def question(self, question: Question) -> str:
        about = [self.viewer.name(entity) for entity in (question.about, question.other) if entity]
        return f"{listing(about, 'and')}: " * bool(about) + question.fact.question

    def log(self, since: Bookmark = START) -> list[Line]:
        return Chronicle(self.viewer, self.english, self.asides).lines(since)

    @property
    def place(self) -> Bookmark:
        """The end of all that there is to tell."""
        return Bookmark(len(self.viewer.s.log or ()), len(self.asides))

    def roles(self) -> dict[str, list[str]]:
        """By the name of each player."""
        viewer = self.viewer
        roles = viewer.roles() if isinstance(viewer, Perspective) else {}
        return {viewer.name(one): [role for role in roles if one in roles[role]] for one in viewer.layout.players}

    def result(self, over: Over) -> str:
        if over.stall:
            return f"The game cannot go on: {over.stall}."
        game = self.viewer.game
        if (score := game.program.rulebook.score) is None:
            return self._winners(over)
        parts = ", ".join(f"{name} {value}" for name, value in parts_of(game, score, self.english.vocabulary))
        several = isinstance(score, Arithmetic) and score.operator in ("plus", "minus")
        return f"{self._winners(over)} The score is {probes.amount(game, score)}{f' ({parts})' * several}."

    def _winners(self, over: Over) -> str:
        if len(over.winners) == 1:
            return f"{self.english.agree(self.viewer.name(over.winners[0]), 'win')}."
        if not over.winners:
            return "Nobody wins."
        names = listing(map(self.viewer.name, over.winners), "and")
        return f"The game ends in a tie between {names}." if over.tied else f"{names} win together."

    def ended_by(self) -> str:
        """The rule, phase or card that has ended the game, if one has."""
        waiting, log = self.viewer.game.waiting, self.viewer.s.log or []
        last = next((n for n in reversed(range(len(log))) if log[n].verb == APPLIES), None)
        return self.viewer.log(last)[0].cause if isinstance(waiting, Over) and not waiting.stall and last else ""

    def teams(self) -> dict[str, str]:
        """Each player's teammates, where there is more than one side."""
        name, layout = self.viewer.name, self.viewer.layout
        mates = {one: [x for x in layout.side[one] if x != one] for one in layout.players if layout.opponents[one]}
        return {name(one): f"with {listing(map(name, others), 'and')}" for one, others in mates.items() if others}


def _replaced(node: Any, old: object, new: object) -> Any:
    if node == old:
        return new
    if isinstance(node, tuple):
        return tuple(_replaced(item, old, new) for item in node)
    names = getattr(node, "__match_args__", ())
    return type(node)(*(_replaced(getattr(node, name), old, new) for name in names)) if names else node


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
