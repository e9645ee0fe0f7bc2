"""Answers a game's questions from the rules that play it: exactly or, when that is asked for, by sampling."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod, sqrt
from random import Random
from statistics import NormalDist

from attrs import frozen

from cardlang.compile.design import Design
from cardlang.compile.odds_questions import Question, compile_question
from cardlang.diagnostics import Diagnostic, InputError, Location, error, reporting
from cardlang.explain.english import English
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.narration import Narrator
from cardlang.progress import Progress
from cardlang.review.script import matches
from cardlang.review.staging import Stage
from cardlang.sources.blocks import Block
from cardlang.spelling import did_you_mean
from cardlang_engine import probes, waiting
from cardlang_engine.effects.values import Level
from cardlang_engine.game import Game
from cardlang_engine.names import level_name
from cardlang_engine.odds import Enumeration, OverLimit, Weights
from cardlang_engine.state.position import Unknown

MOST_CASES = 200  # in one sweep
_MOST_ANSWERS = 100_000  # in one sampled game
CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
HOW_TO_ASK = 'To add one, write "Question:" and its name in a .rules file, and under it a line such as "Ask: 2d6".'


@frozen
class Case:
    """The odds of each value, for one setting of what a question sweeps. `samples` is None if they are exact."""

    settings: tuple[tuple[str, str], ...]
    outcomes: dict[int, Fraction]
    samples: int | None = None

    @property
    def mean(self) -> Fraction:
        return sum((value * odds for value, odds in self.outcomes.items()), Fraction())

    def interval(self, value: int) -> tuple[float, float]:
        """Wilson's, for a sampled outcome: it stays between 0 and 1, and is sound for rare outcomes too."""
        assert self.samples
        share, slack = float(self.outcomes.get(value, 0)), _Z**2 / self.samples
        reach = sqrt(slack * share * (1 - share) + slack**2 / 4)
        return max(0.0, (share + slack / 2 - reach) / (1 + slack)), min(1.0, (share + slack / 2 + reach) / (1 + slack))

    def mean_interval(self) -> tuple[float, float]:
        assert self.samples
        mean = self.mean
        variance = sum((value - mean) ** 2 * odds for value, odds in self.outcomes.items())
        reach = _Z * sqrt(variance / (self.samples - 1))
        return float(mean) - reach, float(mean) + reach


@frozen
class Answer:
    question: Question
    cases: tuple[Case, ...]

    @property
    def is_number(self) -> bool:
        """Outcomes that have names have no mean."""
        return not self.question.levels

    def label(self, value: int) -> str:
        return level_name(value, self.question.levels)


class _Case:
    def __init__(self, question: Question, values: Sequence[int | Level], stage: Stage, vocabulary: Vocabulary) -> None:
        self.question, self.vocabulary, english = question, vocabulary, English(vocabulary)
        self.made: set[int] = set()  # the scripted moves that have been on offer
        names = [axis.measure.name for axis in question.axes]
        if len(set(names)) < len(names):
            names = [english.amount(axis.measure) for axis in question.axes]
        self.settings = tuple(zip(names, map(english.amount, values), strict=True))
        claims = [axis.claim(value) for axis, value in zip(question.axes, values, strict=True)]
        arranger = stage.set(question.block, [*question.given, *claims], (question.action, question.asked))
        self.value = arranger.stage(question.action, question.block.name, question.asked)
        self.game = arranger.game

    @cached_property
    def enumeration(self) -> Enumeration:
        return Enumeration(self.game, self.choose, self.question.action)

    def _failure(self, code: str, message: str, hint: str | None = None) -> InputError:
        return self.question.block.title.error(code, message, hint)

    def choose(self, game: Game) -> Weights:
        """A scripted move is made whenever it is offered, the first listed before the others."""
        now, question, narrator = game.waiting, self.question, Narrator(game, self.vocabulary)
        if isinstance(now, waiting.Question):
            if question.simulated and now.fact.simulated is not None and not now.fact.rolls:
                return {probes.simulated(game, now, lambda count: 0): 1}
            hint = 'Add the answer under "Given:".'
            raise self._failure("unscripted", f"The question does not answer this: {narrator.question(now)}", hint)
        if not isinstance(now, waiting.Decision):
            raise self._failure("manual-card", "Odds cannot be worked out for a Manual card")
        passes = {index: 1 for index, option in enumerate(now.options) if option[0] is waiting.PASS}
        for number, cue in enumerate(question.moves):
            found = [index for index, option in enumerate(now.options) if matches(game, cue, option)]
            if len(labels := dict.fromkeys(narrator.option(now.options[index]) for index in found)) > 1:
                raise error("unscripted", "This fits more than one move", cue.at, f"It could be: {'; '.join(labels)}.")
            if found:
                self.made.add(number)
                return {found[0]: 1}
        if question.policy == "random":
            return dict.fromkeys(range(len(now.options)), 1)
        if passes and (now.response or question.policy == "pass") and question.policy != "first choice":
            return passes
        if question.policy == "first choice":
            return {0: 1}
        choices = "; ".join(dict.fromkeys(map(narrator.option, now.options)))
        hint = f'The choices are: {choices}. Name one under "When:", or give a "Policy:".'
        player = game.program.layout.name(now.player)
        raise self._failure("unscripted", f"The question does not say what {player} must choose, for {now.cause}", hint)

    def read(self, game: Game) -> int:
        over = game.waiting
        assert isinstance(over, waiting.Over)
        if over.stall:
            raise self._failure("stall", f"The game stalls: {over.stall}")
        try:
            return self.value(game.position)
        except Unknown:
            message = "Neither chance nor the table has settled this"
            raise self.question.block.need("Ask").error("unscripted", message) from None

    def is_idle(self) -> bool:
        """Whether it is over with nothing rolled, chosen or done."""
        game = self.game.clone()
        game.position.log = []
        now = game.run()
        return isinstance(now, waiting.Over) and not now.stall and not game.position.log

    def exact(self, tick: Callable[[int], None]) -> dict[int, Fraction]:
        try:
            return self.enumeration.distribution(self.read, tick)
        except OverLimit as limit:
            hint = "For an estimate in its place, add --samples 10000."
            raise self._failure("limit", f"An exact answer would go over the limit of {limit}", hint) from None

    def sampled(self, samples: int, random: Random, tick: Callable[[int], None]) -> dict[int, Fraction]:
        counts: Counter[int] = Counter()
        for done in range(samples):
            counts[self._sample(random)] += 1
            tick(done + 1)
        return {value: Fraction(count, samples) for value, count in counts.items()}

    def _sample(self, random: Random) -> int:
        game = self.game.clone()
        game.run(random.randrange)
        for _ in range(_MOST_ANSWERS):
            if isinstance(game.waiting, waiting.Over):
                return self.read(game)
            game.answer(random.choice(list(self.choose(game))), random.randrange)
        raise self._failure("stall", f"Play has not stopped after {_MOST_ANSWERS:,} decisions")


def _cases(block: Block, stage: Stage) -> list[_Case]:
    vocabulary = stage.design_for(block).words()
    question = compile_question(block, vocabulary)
    if prod(len(axis.values) for axis in question.axes) > MOST_CASES:
        raise block.need("Sweep").error("limit", f"This is over the limit of {MOST_CASES} cases in one sweep")
    return [_Case(question, values, stage, vocabulary) for values in product(*(axis.values for axis in question.axes))]


def questions_of(design: Design, name: str | None = None) -> list[Block]:
    """The game's own questions, or the one of that name."""
    blocks = [block for block in design.sources.of_kind("Question") if design.sources.owns(block)]
    found = [block for block in blocks if name is None or block.name.casefold() == name.casefold()]
    if name is not None and not found:
        names = [block.name for block in blocks]
        hint = did_you_mean(name, names, f"Its questions are: {'; '.join(names)}." if names else HOW_TO_ASK)
        raise error("unknown-question", f'{design.title} has no question "{name}"', Location(), hint)
    return found


def question_mistakes(design: Design) -> list[Diagnostic]:
    """Reads each question and sets up its positions, but rolls nothing."""
    problems: list[Diagnostic] = []
    if blocks := questions_of(design):
        stage = Stage(design, merging=True)
        for block in blocks:
            with reporting(problems):
                _cases(block, stage)
    return problems


def answer(
    block: Block, stage: Stage, samples: int | None = None, seed: int = 1, progress: Progress | None = None
) -> Answer:
    """`stage` must be a merging one."""
    cases, found = _cases(block, stage), list[Case]()

    if all(case.is_idle() for case in cases) and (action := block.get("Do")):
        hint = 'The rules do not allow it in this position. Check "Given:", and each verb\'s "Only if:".'
        raise action.error("impossible", "None of this can be done", hint)

    def tick(count: int) -> None:
        if progress:
            work = f"{count:>7,} {'samples' if samples else 'positions'}"
            progress(f'cases of "{block.name}": {work}', len(found), len(cases))

    for case in cases:
        odds = case.exact(tick) if samples is None else case.sampled(samples, Random(f"{seed}/{len(found)}"), tick)
        found.append(Case(case.settings, dict(sorted(odds.items())), samples))
        tick(samples or case.enumeration.states)
    question, made = cases[0].question, {move for case in cases for move in case.made}
    if samples is None and (unused := [cue for index, cue in enumerate(question.moves) if index not in made]):
        raise error("unused-move", "This move is never on offer, however chance falls", unused[0].at)
    return Answer(question, tuple(found))
