"""Answers a game's questions from the rules that play it: exactly or, when that is asked for, by sampling."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

from attrs import frozen

from cardlang.compiler.english import English
from cardlang.compiler.questions import Question, compile_question
from cardlang.compiler.rulings import Claim
from cardlang.compiler.vocabulary import Vocabulary
from cardlang.diagnostics import InputError
from cardlang.playtest.narration import Narrator
from cardlang.review.script import matches
from cardlang.review.staging import Stage
from cardlang.sources.blocks import Block
from cardlang_engine import probes, waiting
from cardlang_engine.game import Game
from cardlang_engine.odds import MOST_AT_ONCE, MOST_STATES, Enumeration, TooManyStates, Weights
from cardlang_engine.runtime.position import Unknown

MOST_CASES = 200  # in one sweep
_MOST_ANSWERS = 100_000  # in one sampled game


@frozen
class Case:
    """The odds of each value, for one setting of what a question sweeps. `samples` is None if they are exact."""

    settings: tuple[tuple[str, str], ...]
    outcomes: dict[int, Fraction]
    samples: int | None = None


@frozen
class Answer:
    question: Question
    cases: tuple[Case, ...]


class _Case:
    def __init__(self, question: Question, claims: Sequence[Claim], stage: Stage, vocabulary: Vocabulary) -> None:
        self.question, self.vocabulary = question, vocabulary
        arranger = stage.set(question.block, [*question.given, *claims], (question.action, question.asked))
        self.value = arranger.stage(question.action, question.block.name, question.asked)
        self.game = arranger.game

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
        for cue in question.moves:
            found = [index for index, option in enumerate(now.options) if matches(game, cue, option)]
            if found:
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

    def exact(self) -> dict[int, Fraction]:
        try:
            return Enumeration(self.game, self.choose, self.question.action).distribution(self.read)
        except TooManyStates:
            limit = f"the limit of {MOST_STATES:,} positions, or {MOST_AT_ONCE:,} at one time"
            hint = "For an estimate in its place, add --samples 10000."
            raise self._failure("limit", f"An exact answer would go over {limit}", hint) from None

    def sampled(self, samples: int, random: Random) -> dict[int, Fraction]:
        counts = Counter(self._sample(random) for _ in range(samples))
        return {value: Fraction(count, samples) for value, count in counts.items()}

    def _sample(self, random: Random) -> int:
        game = self.game.clone()
        game.run(random.randrange)
        for _ in range(_MOST_ANSWERS):
            if isinstance(game.waiting, waiting.Over):
                return self.read(game)
            game.answer(random.choice(list(self.choose(game))), random.randrange)
        raise self._failure("stall", f"Play has not stopped after {_MOST_ANSWERS:,} decisions")


def answer(
    block: Block, stage: Stage, samples: int | None = None, seed: int = 1, progress: Callable[[], object] = str
) -> Answer:
    """`stage` must be a merging one."""
    vocabulary = stage.design_for(block).words()
    question, english = compile_question(block, vocabulary), English(vocabulary)
    if prod(len(axis.values) for axis in question.axes) > MOST_CASES:
        raise block.need("Sweep").error("limit", f"This is over the limit of {MOST_CASES} cases in one sweep")
    cases: list[Case] = []
    for values in product(*(axis.values for axis in question.axes)):
        chosen = list(zip(question.axes, values, strict=True))
        case = _Case(question, [axis.claim(value) for axis, value in chosen], stage, vocabulary)
        outcomes = case.exact() if samples is None else case.sampled(samples, Random(f"{seed}/{len(cases)}"))
        settings = tuple((axis.measure.name, english.amount(value)) for axis, value in chosen)
        cases.append(Case(settings, dict(sorted(outcomes.items())), samples))
        progress()
    return Answer(question, tuple(cases))
