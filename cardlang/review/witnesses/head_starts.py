"""Starts most trials with cards at hand and counters in plenty. A dear card would take most of a game to arrive."""

from collections.abc import Iterator
from contextlib import suppress

from cardlang.diagnostics import InputError
from cardlang.review.witnesses.duels import Duel
from cardlang.review.witnesses.runs import Move
from cardlang.review.witnesses.trials import Trial
from cardlang.review.witnesses.version_pair import Ring
from cardlang_engine.rulebook import IN_PLAY, TURN

_SHARE = 0.9  # of the trials
_WAIT = 2  # Turns, for the lead to be put to use, and at most as many after that
_MOST_STEPS = 300  # so that a move which can be made for ever does not use up the search
_RICHES = (1, 4, 8, 10)
_MOST_KNOWN = 12  # bystanders. Each new one is a sentence to compile.


class HeadStarts:
    """A card is put into play only if an earlier trial has seen it stay there, so that a Spell never is."""

    def __init__(self) -> None:
        self._staying: dict[str, None] = {}
        self._last: Duel | None = None
        self._openers: set[Move] = set()

    def begun(self, ring: Ring, trial: Trial) -> Duel:
        self._learn()
        self._last, trial.openers = None, self._openers
        if trial.random.random() < _SHARE:
            with suppress(InputError):  # it asks for more copies than there are
                self._last = ring.duel(trial.fortune, [*self._cards(ring, trial), *_counters(ring, trial)])
                trial.wait, trial.turns, trial.most_steps = _WAIT, min(trial.turns, _WAIT), _MOST_STEPS
        self._last = self._last or ring.duel(trial.fortune)
        return self._last

    def _learn(self) -> None:
        starts = [start for start in self._last.starts if start.phase == TURN] if self._last else []
        for start in starts[1:][-1:]:
            s, layout = start.game.position, start.game.program.layout
            found = {card for zone in layout.instances[IN_PLAY].values() for card in s.zones[zone]} - set(s.hosts)
            self._staying |= dict.fromkeys(layout.name(card) for card in sorted(found))

    def _cards(self, ring: Ring, trial: Trial) -> Iterator[str]:
        vocabulary, random = ring.english.vocabulary, trial.random
        marks = [name for name, one in vocabulary.counters.items() if one.of in ("card", "either") and not one.levels]
        known = [name for name in self._staying if name not in trial.cast][:_MOST_KNOWN]
        for name in (*sorted(trial.cast), *random.sample(known, min(len(known), random.choice((0, 2, 5))))):
            stays = name in self._staying and (name in known or random.random() < 0.6)
            has = ring.english.agree(random.choice(vocabulary.players), "have")
            yield f'{has} "{name}" in {"play" if stays else "hand"}.'
            yield from (f'The {mark} of "{name}" is 1.' for mark in marks if stays and random.random() < 0.25)


def _counters(ring: Ring, trial: Trial) -> Iterator[str]:
    vocabulary, random = ring.english.vocabulary, trial.random
    for name, counter in vocabulary.counters.items():
        if (
            counter.of in ("player", "either", "team")
            and not (counter.levels or counter.resets)
            and random.random() < 0.4
        ):
            for player in vocabulary.players:
                amount = counter.start + random.choice(_RICHES)
                yield f"The {name} of {player} is {min(amount, amount if counter.most is None else counter.most)}."
