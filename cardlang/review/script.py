"""Plays a ruling's scripted moves, strictly: nothing is chosen or rolled that the ruling does not say."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from attrs import evolve

from cardlang.compile.rulings import Cue, Ruling
from cardlang.compile.texts import by_hand
from cardlang.diagnostics import InputError, error
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.narration import Narrator
from cardlang_engine import manual, probes
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Change
from cardlang_engine.game import Game
from cardlang_engine.ir.asking import lead_of
from cardlang_engine.names import number_in
from cardlang_engine.refusals import Refusal, refusals
from cardlang_engine.rulebook import CHOOSE_SPACE, TURN, counter_verb
from cardlang_engine.views import Viewer
from cardlang_engine.waiting import PASS, ByHand, Chance, Decision, Milestone, Option, Over, Question, Waiting

ANY_VERB = "choose"
_LACKING = "Check that the position has a target for it, and all else that it needs."


def _is(game: Game, cue: Cue, actor: int) -> bool:
    return cue.pattern is not None and probes.fits(game, e.Pattern((), cue.pattern.actor), (actor, 0))


def matches(game: Game, cue: Cue, option: Option) -> bool:
    choice, actor, objects = option
    if cue.pattern is None or not _is(game, cue, actor):
        return False
    if cue.kind == "option":
        return choice.branch == cue.number - 1 and choice is not PASS
    if not cue.pattern.verbs:
        return cue.kind in ("refusal", "pass", "decline") and choice is PASS
    lead = choice.instruction and lead_of(choice.instruction)
    if isinstance(lead, Change) and lead.how == "add" and isinstance(lead.amount, int):  # "pays 3 coins"
        named = counter_verb(lead.counter, lead.amount > 0) in cue.pattern.verbs
        return named and probes.fits(game, cue.pattern, (actor, 0, abs(lead.amount)))
    if choice.verb is None or not {choice.verb, ANY_VERB} & set(cue.pattern.verbs):
        return False
    ways: list[tuple[int, ...]] = [(card,) for card in probes.could_take(game, option)] or [objects]
    return any(probes.fits(game, cue.pattern, (actor, 0, *way)) for way in ways)


class Script:
    """`stop` is the phase at whose end play halts once the moves run out."""

    def __init__(self, game: Game, vocabulary: Vocabulary, ruling: Ruling, stop: str | None) -> None:
        self.game, self.vocabulary, self.narrator = game, vocabulary, Narrator(game, vocabulary)
        self.ruling, self.at, self.stop = ruling, ruling.block.title.locate(), stop
        self.cues: list[Cue] = []
        self.refusals: list[Cue] = []
        self.spare_passes: list[int] = []  # players whose scripted pass fell where they had no other choice
        self.drawing: Cue | None = None  # a move that chose a pile, and also says what comes off it
        self.wanted = 0  # the card that a move has named for a blind pick
        self.missed: tuple[Cue, str] | None = None  # a move that play has gone past, and why

    def play(self, cues: Sequence[Cue]) -> None:
        self.cues, self.refusals = list(cues), []
        fresh = True
        while True:
            while self.cues and self.cues[0].kind == "refusal":
                self.refusals.append(self.cues.pop(0))
            waiting = self.game.waiting
            if isinstance(waiting, Over):
                return self._finish(waiting)
            if self.cues and self._is_due(self.cues[0], waiting):
                cue = self._use()
                if cue.text is None:
                    return None
                manual.carry_out(self.game, by_hand(cue.text, self.vocabulary))
                continue
            if isinstance(waiting, Milestone) and not (fresh and waiting.end) and self._halts(waiting):
                self.stop = None
                return None
            self._note_if_missed(waiting)
            self.game.answer(self._answer(waiting))
            fresh = False

    def _note_if_missed(self, waiting: Waiting) -> None:
        """Play goes on past a move that cannot be made. Whatever stops it later is not the fault to be told of."""
        cue = self.cues[0] if self.cues and self.cues[0].kind == "move" else None
        if cue is None or (self.missed and self.missed[0] is cue):
            return
        if isinstance(waiting, Decision) and len(waiting.options) == 1 and _is(self.game, cue, waiting.player):
            for one in () if matches(self.game, cue, waiting.options[0]) else refusals(self.game):
                if matches(self.game, cue, one.move):
                    self.missed = cue, self._why_not(one)
        elif isinstance(waiting, Milestone) and (waiting.phase, waiting.end) == (TURN, True):
            if _is(self.game, cue, self.game.position.active):
                self.missed = cue, f"The {TURN} ended with no chance to make it. {_LACKING}"

    def _why_not(self, refusal: Refusal) -> str:
        verb = self.vocabulary.verbs.get(refusal.name) if refusal.ground == "only if" else None
        if verb and verb.block and verb.block.get("Only if"):
            return f'The verb "{refusal.name}" can be used only if: {verb.block.text("Only if")}'
        if refusal.ground in ("cannot", "must"):
            return f'"{refusal.name}" rules it out.'
        return "Its text could do nothing just then, as when it has no target." if verb else _LACKING

    def _finish(self, over: Over) -> None:
        left = [cue.kind for cue in self.cues]
        if over.stall and left != ["stall"]:
            raise self._failure(f"The game stalls: {over.stall}")
        if not over.stall and left not in ([], ["end"]):
            raise self._failure(f"{'All is done' if self.ruling.action else 'The game is over'} before this move")

    def _is_due(self, cue: Cue, waiting: Waiting) -> bool:
        """Whether this is the decision to halt at, or the Manual card that the cue gives instructions for."""
        if cue.kind == "halt" and isinstance(waiting, Decision) and len(waiting.options) > 1:
            self._refuse(waiting)
            return _is(self.game, cue, waiting.player)
        return cue.kind == "by hand" and isinstance(waiting, ByHand)

    def _failure(self, message: str, hint: str | None = None, cue: Cue | None = None) -> InputError:
        if cue is None and self.missed and self.cues and self.missed[0] is self.cues[0]:
            later = "If it is meant for a later Turn, the ruling must also say what happens before then."
            return error("ruling-failed", "This move is not on offer", self.cues[0].at, f"{self.missed[1]}\n{later}")
        cue = cue or (self.cues[0] if self.cues else None)
        return error("ruling-failed", message, cue.at if cue else self.at, hint)

    def _use(self, index: int = 0) -> Cue:
        self.refusals, self.spare_passes = [], []
        self.stop = None if self.ruling.action else self.game.position.phases[-1]
        return self.cues.pop(index)

    def _halts(self, milestone: Milestone) -> bool:
        moment = self.cues[0].moment if self.cues else None
        if moment and (moment.phase, moment.end) == (milestone.phase, milestone.end):
            self._use()
            return not self.cues
        return not self.cues and not self.ruling.action and milestone.end and self.stop in (None, milestone.phase)

    def _answer(self, waiting: Waiting) -> int:
        if isinstance(waiting, Decision):
            self.drawing = None
            return self._decide(waiting)
        if isinstance(waiting, Chance):
            return self._roll(waiting) if waiting.kind == "die" else self._pick(waiting)
        return self._observe(waiting) if isinstance(waiting, Question) else 0

    # Decisions

    def _refuse(self, decision: Decision) -> None:
        options = decision.options
        for refusal in self.refusals:
            if decision.response and refusal.pattern and not refusal.pattern.verbs:
                continue  # to let a response go by is not to pass
            if allowed := next((option for option in options if matches(self.game, refusal, option)), None):
                raise self._failure(f"This is allowed: {self.narrator.option(allowed)}", cue=refusal)

    def _decide(self, decision: Decision) -> int:
        self._refuse(decision)
        options = decision.options
        cue = self.cues[0] if self.cues else None
        if cue and cue.kind == "choice" and len(options) > 1 and _is(self.game, cue, decision.player):
            if not 0 < cue.number <= len(options):
                raise self._failure(f"There are only {len(options)} choices")
            return self._use().number - 1
        if cue and cue.kind in ("move", "option"):
            found = [index for index, option in enumerate(options) if matches(self.game, cue, option)]
            labels = list(dict.fromkeys(self.narrator.option(options[index]) for index in found))
            if len(labels) > 1:
                raise self._failure("This fits more than one move", f"It could be: {'; '.join(labels)}.")
            if found:
                self._use()
                unknown = len(probes.could_take(self.game, options[found[0]])) > 1
                self.wanted = options[found[0]][2][0] if probes.is_blind(self.game, options[found[0]]) else 0
                self.drawing = evolve(cue) if unknown and cue.kind == "move" else None
                return found[0]
        passing = next((index for index, option in enumerate(options) if option[0] is PASS), None)
        if passing is not None and self._passes(decision, options[passing][1]):
            return passing
        if len(options) == 1:
            return 0
        listed = "; ".join(dict.fromkeys(map(self.narrator.option, options)))
        player = self.game.program.layout.name(decision.player)
        asked = f"{player} must choose, for {decision.cause}"
        raise self._failure(
            f"This move is not on offer when {asked}" if cue else f"The ruling does not say what happens when {asked}",
            f"The choices are: {listed}.",
        )

    def _passes(self, decision: Decision, actor: int) -> bool:
        """A response is passed unless the script takes it. Any other pass must be scripted, or forced."""
        forced = len(decision.options) == 1
        if decision.response:
            if self.cues and self.cues[0].kind == "decline" and not forced and _is(self.game, self.cues[0], actor):
                self._use()
            return True
        for index, cue in enumerate(self.cues):
            if cue.kind != "pass":
                break
            if _is(self.game, cue, actor):
                spare, refusals = self.spare_passes, self.refusals
                self._use(index)
                if forced:
                    self.spare_passes, self.refusals = [*spare, actor], refusals
                return True
        if not forced and actor in self.spare_passes:
            self.spare_passes.remove(actor)
            return True
        return False

    # Chance and the table

    def _roll(self, chance: Chance) -> int:
        cue = self.cues[0] if self.cues else None
        if cue is None or cue.kind != "die" or not _is(self.game, cue, chance.actor or self.game.position.active):
            roller = self.game.program.layout.name(chance.actor or self.game.position.active)
            raise self._failure(f"The ruling does not say what {roller} must first roll", 'Write "... rolls 4".')
        die = self.game.program.dice.get(chance.verb or "")
        face = number_in(cue.level or str(cue.number), die.levels if die else ())
        if face is None or face not in chance.options:
            raise self._failure(f"A die with {len(chance.options)} sides cannot show {cue.level or cue.number}")
        self._use()
        return chance.options.index(face)

    def _pick(self, chance: Chance) -> int:
        if chance.verb == CHOOSE_SPACE:
            return self._pick_a_space(chance)
        wanted, self.wanted = self.wanted, 0
        if wanted in chance.options and wanted:
            return chance.options.index(wanted)
        cue, self.drawing = self.drawing or (self.cues[0] if self.cues else None), None
        found = list(range(len(chance.options)))
        pattern = cue.pattern if cue and cue.kind == "move" else None
        if cue and pattern and {chance.verb, ANY_VERB} & set(pattern.verbs):
            actor = chance.actor or self.game.position.active
            if named := [n for n in found if probes.fits(self.game, pattern, (actor, 0, chance.options[n]))]:
                found = named
                if self.cues and cue is self.cues[0]:
                    self._use()
        verb = self.game.program.verbs.get(chance.verb or "")
        levels = verb.parameters[0].levels if verb and verb.parameters else ()
        outcomes = [chance.options[index] for index in found]
        names = sorted({levels[x] if levels else self.game.program.layout.name(x) for x in outcomes})
        if len(names) > 1 and not self.ruling.any_draws:
            some = ", ".join(names[:5]) + " or others" * (len(names) > 5)
            if levels:
                hint = f'It could be {some}. Write "... chooses {names[0]}".'
                raise self._failure("The ruling does not say what chance picks", hint)
            hint = f"It could be {some}. Name it in a move, or put it on top of its pile."
            raise self._failure(f"The ruling does not say which card chance gives, to {chance.verb or 'use'}", hint)
        return found[0]

    def _pick_a_space(self, chance: Chance) -> int:
        pattern = self.cues[0].pattern if self.cues and self.cues[0].kind == "move" else None
        if pattern and pattern.objects[1:] and pattern.objects[1].test:
            there = e.Pattern(pattern.verbs, objects=(e.Role(), pattern.objects[1]))
            found = [n for n, space in enumerate(chance.options) if probes.fits(self.game, there, (0, 0, 0, space))]
            if len(found) == 1:
                self._use()
                return found[0]
        if len(chance.options) > 1:
            spaces = "; ".join(map(Viewer(self.game, 0).place, chance.options))
            hint = f'Write "... moves a card to row 1, column 2". It could be: {spaces}.'
            raise self._failure("The ruling does not say which space chance picks", hint)
        return 0

    def _observe(self, question: Question) -> int:
        """Facts that stand together in a ruling may be asked in any order."""
        for index, cue in enumerate(takewhile(lambda one: one.kind == "fact", self.cues)):
            claim = cue.test
            if isinstance(claim, e.Compare) and isinstance(claim.left, e.Measure) and self._asks(question, claim.left):
                value = probes.amount(self.game, claim.right)
                if claim.comparison != "==" or value not in question.options:
                    raise self._failure(f"This is not an answer to: {self.narrator.question(question)}", cue=cue)
                self._use(index)
                return question.options.index(value)
        if self.ruling.simulated and question.fact.simulated is not None and not question.fact.rolls:
            return probes.simulated(self.game, question, lambda count: 0)
        raise self._failure(f"The ruling does not answer this: {self.narrator.question(question)}")

    def _asks(self, question: Question, measure: e.Measure) -> bool:
        first, second = (
            probes.things(self.game, of) if isinstance(of, e.Things) else (0,) for of in (measure.of, measure.to)
        )
        pairs = [(question.about, question.other), (question.other, question.about)]
        return measure.name == question.fact.name and any(a in first and b in second for a, b in pairs)
