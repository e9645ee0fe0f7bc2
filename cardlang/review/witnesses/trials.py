"""Random play that leans towards a few cards, so that they soon meet. It makes only moves that the rules allow."""

from collections.abc import Sequence
from random import Random

from cardlang.review.witnesses.duels import Duel
from cardlang.review.witnesses.runs import Fortune, Move, Run, Topic
from cardlang_engine import probes
from cardlang_engine.rulebook import CHOOSE
from cardlang_engine.waiting import Chance, Question

_TURNS = (0, 0, 0, 0, 1, 1, 2, 5, 40)  # how long a trial may go on once its lead has been put to use
_MOST_WAIT = 14  # Turns, for that to happen
_MOST_STEPS = 5_000
_LIKED, _SHUNNED = 20.0, 0.03  # beside 1 for any other move


class Trial:
    """`lead` is the changed card, and `wanted` the verbs that put a card to use. Each trial has its own habits."""

    def __init__(self, random: Random, lead: str | None, cast: set[str], wanted: Sequence[str]) -> None:
        self.random, self.seed, self.lead = random, random.random(), lead
        self.cast = cast | ({lead} if lead else set())
        self.passing = random.choice((0.02, 0.3, 1.0))
        self.simulated = random.random() < 0.6
        # For each verb, whether this trial does it to its cards or keeps them from it.
        self.liking = {verb: random.random() < 0.95 for verb in wanted} | {"discard": random.random() < 0.2}
        # The lead keeps back until this many of the others have made their entrance.
        self.patience = min(random.choice((0, 1, 1, 2, 2)), len(cast - {lead}))
        self.entered: set[str] = set()
        self.wanted, self.turns = set(wanted), random.choice(_TURNS)
        self.wait, self.most_steps = _MOST_WAIT, _MOST_STEPS
        # The moves that have led to the lead's being on offer. Trials that share these learn from one another.
        self.openers: set[Move] | None = None
        self._first: tuple[int, Move] | None = None  # the first move of the latest Turn
        self.debut = None if lead else 0  # the Turn in which the lead is first put to use
        # Chance gives the lead, and the others, mostly to odd or to even seats, or else to anyone.
        self.seats = random.choice(((0, 1), (1, 0), (0, 1), (1, 0), (0, 0), (1, 1), (None, None), (None, None)))

    def goes_on(self, duel: Duel) -> bool:
        run = duel.runs[0]
        uses = (self.lead == one.actor or (one.verb in self.wanted and self.lead in one.objects) for one in run.events)
        if self.debut is None and any(uses):
            self.debut = run.game.turn
        last = self.wait + self.turns if self.debut is None else max(self.debut, 1) + self.turns
        return run.game.turn <= last and run.steps < self.most_steps

    def choose(self, run: Run) -> int:
        option = self.random.choices(range(len(run.moves)), list(map(self._weight, run.moves)))[0]
        self.entered.update(run.moves[option].objects)
        if self._first is None or self._first[0] != run.game.turn:
            self._first = run.game.turn, run.moves[option]
        elif self.openers is not None and any(self.lead in move.objects for move in run.moves):
            self.openers.add(self._first[1])
        return option

    def _weight(self, move: Move) -> float:
        if move.passes:
            return self.passing
        names = self.cast.intersection((move.actor, *move.objects))
        if not names:
            return _LIKED if self.openers and move in self.openers and move.verb in (None, CHOOSE) else 1
        if self.lead in names and len(self.entered & self.cast - {self.lead}) < self.patience:
            return _SHUNNED if self.lead not in self.entered else 1
        if not self.liking.setdefault(move.verb or "", self.random.random() < 0.7):
            return _SHUNNED
        return _LIKED ** len(names) * (3 if self.lead in names else 1)

    def fortune(self) -> Fortune:
        """Each version gets its own, and they give the same answers."""
        streams: dict[Topic, Random] = {}

        def answer(run: Run, topic: Topic, waiting: Chance | Question) -> int:
            if topic not in streams:
                streams[topic] = Random(f"{self.seed}{topic}")
            random = streams[topic]
            if isinstance(waiting, Question) and self.simulated:
                return probes.simulated(run.game, waiting, random.randrange)
            options = (self._favoured(run, waiting, random) if topic[0] == "pick" else ()) or range(
                len(waiting.options)
            )
            return options[int(random.random() * len(options))]

        return answer

    def _favoured(self, run: Run, waiting: Chance | Question, random: Random) -> list[int]:
        """One option for each card of the cast that this pick is to favour."""
        name, seat, fraction = run.game.program.layout.name, getattr(waiting, "actor", 0) % 2, random.random()
        lead, others = (fraction < (0.6 if side is None else 0.9 if side == seat else 0.1) for side in self.seats)
        found = {card: n for n, one in enumerate(waiting.options) if (card := name(one)) in self.cast}
        if lead and self.lead in found and random.random() < 0.6:
            return [found[self.lead]]
        return [found[card] for card in sorted(found) if (lead if card == self.lead else others)]
