"""What is to be played: one or more versions of a game, with their bots. A plan needs no files to be carried out."""

import pickle
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from threading import Lock

from attrs import evolve, frozen

from cardlang.compile.design import Design, compile_design
from cardlang.diagnostics import Diagnostic, Location, error
from cardlang.playtest.bots import Bot, bot_called, skill, teach
from cardlang.playtest.lab.experiments import Experiment, experiment_on
from cardlang.playtest.lab.observing import Observer
from cardlang.playtest.lab.tallies import Results
from cardlang.playtest.omissions import omission, unplayable, without
from cardlang.playtest.priorities import StrategyBot
from cardlang.playtest.simulation import play_out, rulebook_for
from cardlang.sources.blocks import Block, Field
from cardlang.sources.passages import Passage
from cardlang.spelling import did_you_mean
from cardlang_engine.program import Program
from cardlang_engine.rulebook import Rulebook

MOST_VALUES = 25  # in one sweep
_SWEEP = re.compile(r"(.+):\s*(.+?) from (-?\d{1,9}) to (-?\d{1,9})(?: in steps of ([1-9]\d{0,8}))?", re.IGNORECASE)
# A worker's threads share its programs, which compile parts of themselves as they are first needed.
_ONE_AT_A_TIME = Lock()


@frozen
class Version:
    label: str
    rulebook: Rulebook


@frozen
class Plan:
    """The first version is the game that is reported on. Every other is set beside the `baseline`.

    With `detailed`, the games are watched closely enough for a report. `swept` names the block that a sweep changes.
    """

    title: str
    versions: tuple[Version, ...]
    bots: tuple[Bot, ...]
    bot_names: tuple[str, ...]
    seed: int
    detailed: bool = False
    baseline: int = 0
    swept: str | None = None
    left_out: tuple[str, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    experiment: Experiment | None = None  # on the first version, for the strength of its cards

    @property
    def players(self) -> tuple[str, ...]:
        return self.versions[0].rulebook.players

    @property
    def skills(self) -> dict[str, str]:
        """What is known of how well each of its bots plays."""
        return {
            name: skill(bot, self.versions[0].rulebook) for name, bot in zip(self.bot_names, self.bots, strict=True)
        }


def plan_for(
    design: Design,
    options: Sequence[str] = (),
    bots: Sequence[str] = ("random",),
    seed: int = 1,
    *,
    detailed: bool = False,
    leave_out: bool = False,
    before: Design | None = None,
    sweep: str | None = None,
    strength: bool = False,
    learning: Callable[[float], object] = float,
) -> Plan:
    """`bots` names one for all, or one for each player. Give an earlier version as `before`, or a `sweep`.

    `learning` hears what part of it is done, if a bot has the game to learn.
    """
    swept, designs = None, {"after" if before else "as it stands": design}
    if before:
        designs["before"] = before
    elif sweep:
        swept, designs = _swept(design, sweep)
    left_out = unplayable(*designs.values()) if leave_out else []
    designs = {label: without(one, left_out) for label, one in designs.items()}
    versions = tuple(Version(label, rulebook_for(one, options)) for label, one in designs.items())
    players = len(versions[0].rulebook.players)
    if any(len(version.rulebook.players) != players for version in versions):
        raise error("bad-seats", "The two versions are for different numbers of players")
    if len(bots) not in (1, players):
        raise error("bad-seats", f"There are {len(bots)} bots, and {design.title} has {players} players")
    names = tuple(bots) * (players // len(bots))
    notes = next(iter(designs.values())).diagnostics
    if left_out:
        notes.append(omission(left_out))
    seats = tuple(bot_called(name, design) for name in names)
    teach(seats, versions[0].rulebook, learning)
    baseline = 1 if before else 0
    for bot in seats:
        if before and isinstance(bot, StrategyBot):
            bot.prepare(Program(versions[baseline].rulebook))
    plan = Plan(design.title, versions, seats, names, seed, detailed, baseline, swept, tuple(left_out), tuple(notes))
    return evolve(plan, experiment=experiment_on(design, versions[0].rulebook)) if strength else plan


def _swept(design: Design, sweep: str) -> tuple[str, dict[str, Design]]:
    """The game as it stands, and then with each other value."""
    if not (found := _SWEEP.fullmatch(" ".join(sweep.split()))):
        hint = 'Write "NAME: KEY from 4 to 8", for a card and one of its stats. It may end "in steps of 2".'
        raise error("bad-sweep", f'"{sweep}" does not say what to sweep', None, hint)
    low, high = sorted((int(found[3]), int(found[4])))
    values = range(low, high + 1, int(found[5] or 1))
    if len(values) > MOST_VALUES:
        hint = 'Narrow it, or add "in steps of" and a number.'
        raise error("limit", f"This is over the limit of {MOST_VALUES} values in one sweep", None, hint)
    block, key = _number_called(design, found[1].strip(), found[2])
    now = block.number(key) if block.get(key) else 1
    designs = {f"{key} {now}": design}
    for value in (value for value in values if value != now):
        changed = block.setting(Field(key, Passage.of(str(value)), Location()))
        blocks = [changed if one is block else one for one in design.sources.blocks]
        sources = evolve(design.sources, blocks=blocks, problems=list(design.sources.problems))
        designs[f"{key} {value}"] = compile_design(sources, len(design.words().players), design)
    return block.name, designs


def _number_called(design: Design, name: str, key: str) -> tuple[Block, str]:
    blocks = [block for block in design.sources.blocks if block.kind in ("Card", "Counter")]
    named = [block for block in blocks if block.id.casefold() == name.casefold()]
    named = named or [block for block in blocks if block.name.casefold() == name.casefold()]
    if len(named) > 1:
        hint = f"Name the one you mean by its id: {', '.join(block.id for block in named)}."
        raise error("bad-sweep", f'Several things are called "{name}"', None, hint)
    if not named:
        guess = did_you_mean(name, [block.name for block in blocks], None)
        raise error("bad-sweep", f'{design.title} has no card or counter "{name}"', None, guess)
    (block,) = named
    keys = [one.key for one in block.fields if re.fullmatch(r"[-+]?\d+", one.value.flat) and one.key != "Id"]
    keys += ["Copies"] * (block.kind == "Card" and not block.get("Copies"))
    if (found := next((one for one in keys if one.casefold() == key.casefold()), None)) is None:
        hint = f"Its numbers are: {', '.join(keys)}." if keys else "It has none."
        raise block.title.error("bad-sweep", f'"{block.name}" has no number "{key}"', hint)
    return block, found


def packed(plan: Plan) -> bytes:
    return pickle.dumps(evolve(plan, diagnostics=()))


@lru_cache(maxsize=2)
def _unpacked(parcel: bytes) -> tuple[Plan, list[tuple[Program, tuple[Bot, ...]]]]:
    """Each version gets bots of its own, since a bot may compile itself for its program."""
    plan: Plan = pickle.loads(parcel)
    programs = [Program(version.rulebook, traced=plan.detailed) for version in plan.versions]
    programs += [Program(plan.experiment.rulebook)] if plan.experiment else []
    return plan, [(program, pickle.loads(pickle.dumps(plan.bots))) for program in programs]


def play_batch(parcel: bytes, numbers: range) -> Results:
    """Plays the games of these numbers in every version of a packed plan."""
    with _ONE_AT_A_TIME:
        plan, tables = _unpacked(parcel)
        results = Results.empty(len(plan.versions))
        for number in numbers:
            outcomes = []
            for (program, bots), tally in zip(tables, results.tallies, strict=False):
                observer = Observer(program, tally.details) if plan.detailed else None
                outcomes.append(play_out(program, bots, plan.seed, number, observer))
                tally.add(number, outcomes[-1])
            for pairs, outcome in zip(results.pairs, outcomes, strict=True):
                pairs.add(outcomes[plan.baseline], outcome)
            if plan.experiment:
                results.swings.update(plan.experiment.trial(*tables[-1], plan.seed, number))
        return results
