"""Finds a witness for a change: a small position in which the two versions play differently, written as a ruling.

Random games lean towards the changed card until the versions part. That play is cut down, written out, and handed
over only once the referee has passed it in one version and failed it in the other.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random

from attrs import evolve, frozen

from cardlang.compile.design import Design, option_key
from cardlang.diagnostics import has_errors
from cardlang.review.catalogue import Catalogue
from cardlang.review.errata.changes import ORDER, Change, Version, renames, under_new_names
from cardlang.review.errata.revisions import recompiled
from cardlang.review.rulings import Referee
from cardlang.review.survey import Survey
from cardlang.review.witnesses.abridging import MOST_CARDS, abridged
from cardlang.review.witnesses.casting import Casting
from cardlang.review.witnesses.drafts import drafts
from cardlang.review.witnesses.duels import Duel, Patience
from cardlang.review.witnesses.plans import Plan, plans_from, shrunk
from cardlang.review.witnesses.trials import Trial
from cardlang.review.witnesses.version_pair import Ring
from cardlang.sources.blocks import read_blocks
from cardlang.sources.games import identity
from cardlang_engine.rulebook import OUT_OF_GAME

MOST_STEPS = 30_000  # of search for one change. It counts steps and not seconds, so that every run gives one answer.
_MOST_PARTINGS = 6  # that cannot be written as a ruling
_DEALING = ("name", "types", "copies", "option", "scenario", "replaces")  # the keys of a card that decks depend on

Judges = dict[Referee, bool]


@frozen
class Witness:
    """`revised` says that the ruling holds in the later version. Otherwise it holds in the earlier one."""

    ruling: str
    revised: bool


class Seeker:
    _patience = Patience.NONE

    def __init__(self, old: Version, new: Version, changes: Sequence[Change], options: Sequence[str]) -> None:
        self.old, self.new, self.options = under_new_names(old, new), new, options
        self.changes = [change for change in changes if change.kind != "wording"]
        self.ids = {f'"{block.name}"': f'"{block.id}"' for block in renames(old, new).values()}
        self.referee = Referee(new.design, options)
        self.earlier = self._referee(old.design)
        self._rival: tuple[Change, Referee | None] | None = None

    def _referee(self, design: Design) -> Referee | None:
        if design.vocabulary is None or has_errors(design.diagnostics):
            return None
        known = {option_key(block.name) for block in design.sources.blocks if block.kind in ("Option", "Scenario")}
        return Referee(design, self.options) if known.issuperset(map(option_key, self.options)) else None

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(Survey(self.new.design), printed=True)

    def rival(self, change: Change) -> Referee | None:
        """Judges the game without this change, unless that has a mistake and cannot be played."""
        if self._rival is None or self._rival[0] is not change:
            design = self._without(change)
            known = self.earlier is not None and design is self.earlier.design
            self._rival = change, self.earlier if known else self._referee(design)
        return self._rival[1]

    def witness(self, change: Change) -> Witness | None:
        for ring, plans, judges in islice(self._partings(change), _MOST_PARTINGS + 1):
            if found := self._written(change, ring, plans, judges):
                return found
        return None

    def _partings(self, change: Change) -> Iterator[tuple[Ring, Iterator[Plan], Judges]]:
        """Each time that random play has told the versions apart, the ways to play that again."""
        rival = self.rival(change)
        if rival is None:
            return
        casting, random = Casting(change, self.old, self.new, self._catalogue), Random(change.target)
        gauges, pair = casting.gauges(), (self.referee, rival)
        if len(self.new.cards) > MOST_CARDS:
            names = casting.narrow(random)
            pair = (
                Referee(abridged(self.new.design, names), self.options),
                Referee(abridged(rival.design, names), self.options),
            )
        rings = [Ring((pair[0].stage, pair[1].stage), way, gauges, self._patience) for way in self._ways(change)]
        # Each with whether it is of the later version. The whole games come last, since they cost the most.
        judges = {pair[0]: True, pair[1]: False, self.referee: True, self.earlier or rival: False}
        wanted = sorted({"play", *(face.runs_on or "play" for face in self._catalogue.faces)})
        steps = 0
        while steps <= MOST_STEPS:
            ring = rings[0] if steps < MOST_STEPS / 10 else random.choice(rings)
            trial = Trial(random, change.card, casting.cast(random), wanted)
            duel = self._begun(ring, trial)
            if duel.play(trial.choose, trial.goes_on):
                yield ring, plans_from(duel, ring.phases, trial.cast), judges
            steps += duel.runs[0].steps + 10

    def _begun(self, ring: Ring, trial: Trial) -> Duel:
        return ring.duel(trial.fortune)

    def confirms(self, witness: Witness) -> bool:
        """Whether one that was found for other versions tells these two apart as well."""
        sides = ((self.referee, witness.revised), (self.earlier, not witness.revised))
        return all(referee and _finds(referee, witness.ruling, holds) for referee, holds in sides)

    def _without(self, change: Change) -> Design:
        """The later version with only this change taken back, so that what differs is the work of this one."""
        key, design = identity(change.block), self.new.design
        if len(self.changes) == 1 or change.keys == (ORDER,):
            return self.old.design
        now, was = self.new.cards.get(key), self.old.cards.get(key)
        # What the earlier version compiled can be played by the later one's rules, unless it needs a word that is gone.
        fits = self.old.compiles(self.old.blocks[key]) and all(one.after or one.card for one in self.changes)
        if fits and now and was and set(map(str.casefold, change.keys)).isdisjoint(_DEALING):
            return evolve(design, cards=[evolve(now, face=was.face) if c is now else c for c in design.cards])
        if fits and not change.keys:
            return evolve(
                design,
                rules=[(b, self.old.rules[key] if b is change.after else rule) for b, rule in design.rules],
                phases=[(b, self.old.phases[key] if b is change.after else phase) for b, phase in design.phases],
                verbs=[self.old.verbs[key] if verb is self.new.verbs.get(key) else verb for verb in design.verbs],
            )
        blocks = [self.old.blocks[key] if block is change.after else block for block in design.sources.blocks]
        return recompiled(design, evolve(design.sources, blocks=blocks, problems=[]))

    def _ways(self, change: Change) -> list[dict[str, str]]:
        """The options and scenarios to search in, as the lines of a ruling. The first is the likeliest."""
        design, block = self.new.design, change.block
        sources, on = design.sources, design.options(self.options)
        scenarios = [one.name for one in sources.of_kind("Scenario")]
        options = [one.name for one in sources.of_kind("Option")]
        chosen = block.items("Option") or [name for name in options if option_key(name) in on]
        named = [block.name] if block.kind == "Scenario" else block.items("Scenario")
        scenarios = named or [name for name in scenarios if name in self.options] or scenarios
        ways = [(scenario, chosen) for scenario in scenarios or [""]]
        if change.card and not chosen and not self._is_dealt(block.id, ways[0]):
            ways = [way for name in options if self._is_dealt(block.id, way := (ways[0][0], [name]))] or ways
        seats = {"Players": str(len(design.words().players))} if len(design.words().players) > 2 else {}
        lines = ({"Scenario": scenario, "Option": ", ".join(some), **seats} for scenario, some in ways)
        return [{key: value for key, value in way.items() if value} for way in lines]

    def _is_dealt(self, card: str, way: tuple[str, list[str]]) -> bool:
        stock = self.new.design.rulebook([*filter(None, way[:1]), *way[1]]).stock
        return any(card in dict(one.cards) for one in stock if one.place.zone != OUT_OF_GAME)

    def _written(self, change: Change, ring: Ring, plans: Iterator[Plan], judges: Judges) -> Witness | None:
        plan = next((plan for plan in plans if ring.replay(plan)), None)
        for one in (_smallest(plan, ring), plan) if plan else ():
            for side in (0,) if self._patience else (0, 1):
                if ruling := next(self._proofs(change, drafts(ring, one, side), side == 0, judges), None):
                    return Witness(ruling, side == 0)
        return None

    def _title(self, change: Change, revised: bool) -> str:
        return f"{change.target}, {'as revised' if revised else 'before its revision'}"

    def _proofs(self, change: Change, lines: Iterator[str], revised: bool, judges: Judges) -> Iterator[str]:
        title = f"Ruling: {self._title(change, revised)}\n"
        for draft in lines:
            for name, lasting in self.ids.items():  # the id is the one name that both versions know
                draft = draft.replace(name, lasting)
            if all(_finds(referee, title + draft, later == revised) for referee, later in judges.items()):
                yield title + draft


def _smallest(plan: Plan, ring: Ring) -> Plan:
    """Once it is small, play can often be taken up at a later phase than it could before."""
    plan = shrunk(plan, ring.replay)
    duel = ring.replay(plan)
    later = (
        (one for one in plans_from(duel, ring.phases, set()) if one.scene and one.stops < plan.stops) if duel else ()
    )
    found = next((one for one in later if ring.replay(one)), None)
    return shrunk(found, ring.replay) if found else plan


def _finds(referee: Referee, ruling: str, holds: bool) -> bool:
    """A ruling that fails must fail in play, and not because it cannot be read."""
    failures = referee.judge(read_blocks(ruling, "", [])[0]).failures
    return not failures if holds else bool(failures) and all(one.code == "ruling-failed" for one in failures)
