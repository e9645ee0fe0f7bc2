"""Sweeps one number of a card that stands out, and drafts the erratum that brings it into line with its cost."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve, frozen

from cardlang.compile.cards import Card
from cardlang.compile.design import Design
from cardlang.diagnostics import InputError, error, has_errors
from cardlang.playtest.lab.experiments import experiment_on, plain_numbers, price_in
from cardlang.playtest.lab.plans import MOST_VALUES, Plan, Version
from cardlang.playtest.lab.running import Run
from cardlang.playtest.lab.strengths import Strength, strengths
from cardlang.playtest.omissions import without
from cardlang.playtest.simulation import rulebook_for
from cardlang.review.rulings import run_rulings
from cardlang.spelling import did_you_mean

_ASKED = re.compile(r"(.+):\s*(.+?)(?: from (-?\d{1,9}) to (-?\d{1,9}))?", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\w.])(\d{1,9})\b( [Cc]ards?\b)?")
_TEXT = "Text"


@frozen
class Dial:
    """One number of a card: a stat, or the largest in its text. `values` are those asked for, if any were."""

    card: Card
    key: str
    now: int
    is_price: bool
    values: Sequence[int] = ()

    def erratum(self, value: int) -> str:
        block = self.card.block
        if self.key != _TEXT:
            return f"Erratum: {block.id}\n  {self.key}: {value}\n"
        old = block.need(_TEXT).text
        found = max(_NUMBER.finditer(old), key=lambda one: int(one[1]))
        noun = found[2].removesuffix("s") + "s" * (value != 1) if found[2] else ""
        new = f"{old[: found.start()]}{value}{noun}{old[found.end() :]}"
        start = "\n    " if "\n" in old and not block.need(_TEXT).inline else " "
        was, text = (one.replace("\n", "\n    ") for one in (old, new))
        return f"Erratum: {block.id}\n  Was:{start}{was}\n  Text:{start}{text}\n"

    def candidates(self, too_strong: bool) -> list[int]:
        now = self.now
        if too_strong == self.is_price:
            found = [now + 1, now + 2, now + max(4, abs(now)), now + max(8, 3 * abs(now))]
        else:
            found = [now * 2 // 3, now // 3, now // 8, 0]
        return sorted(set(self.values or found) - {now})


@frozen
class Draft:
    """`tried` is the card's strength at each value. There is no erratum if none was clearly better."""

    dial: Dial
    tried: dict[int, Strength]
    best: int
    erratum: str | None = None
    broken_rulings: Sequence[str] = ()


def dial_for(design: Design, asked: str) -> Dial:
    """`asked` is "CARD", "CARD: KEY" or "CARD: KEY from 1 to 4"."""

    def called(name: str) -> list[Card]:
        return [one for one in design.cards if name.strip().casefold() in (one.name.casefold(), one.face.id.casefold())]

    parts = None if called(asked) else _ASKED.fullmatch(" ".join(asked.split()))
    name = parts[1] if parts else asked
    if len(cards := called(name)) != 1:
        guess = did_you_mean(name, [card.name for card in design.cards], None)
        hint = f"Name the one you mean by its id: {', '.join(card.face.id for card in cards)}." if cards else guess
        raise error("bad-sweep", f'{design.title} has {"several cards" if cards else "no card"} "{name}"', None, hint)
    card, price = cards[0], price_in(design)
    printed = [int(found[1]) for found in _NUMBER.finditer(card.block.text(_TEXT))]
    stats = sorted(
        (key for key in plain_numbers(design) if key in card.face.stats), key=lambda key: -card.face.stats[key]
    )
    numbers = {key: card.face.stats[key] for key in (*stats, price) if key and key in card.face.stats}
    if printed:
        in_text = {_TEXT: max(printed)}
        numbers = numbers | in_text if stats and numbers[stats[0]] > max(printed) else in_text | numbers
    key = next((key for key in numbers if not parts or key.casefold() == parts[2].casefold()), None)
    if key is None:
        hint = f"Its numbers are: {', '.join(numbers)}." if numbers else "Give it a stat, or put a figure in its text."
        wanted = f' "{parts[2]}"' if parts else ""
        raise card.block.title.error("bad-sweep", f'"{card.name}" has no number{wanted} to sweep', hint)
    low, high = sorted((int(parts[3]), int(parts[4]))) if parts and parts[3] else (0, -1)
    if high - low >= MOST_VALUES:
        raise error("limit", f"This is over the limit of {MOST_VALUES} values in one sweep", None, "Narrow it.")
    return Dial(card, key, numbers[key], key == price, range(low, high + 1))


def evened_out(
    dial: Dial,
    design: Design,
    options: Sequence[str],
    plan: Plan,
    found: Sequence[Strength],
    load: Callable[[Path], Design],
    play: Callable[[Plan], Run],
) -> Draft:
    """`found` is what the plan's experiment has shown. `load` lays a draft, as written, over the game."""
    stands = next((one for one in found if one.name == dial.card.name), None)
    if stands is None:
        hint = "It must be in play, in a deck or on sale, and act for one side. A few games may not have tried it."
        raise dial.card.block.title.error("bad-sweep", f'The strength of "{dial.card.name}" was not measured', hint)
    tried, designs = {dial.now: stands}, {}

    def try_out(value: int) -> None:
        with TemporaryDirectory() as folder:
            (path := Path(folder, "draft.errata")).write_text(dial.erratum(value), encoding="utf-8")
            designs[value] = changed = without(load(path), plan.left_out)
        if has_errors(changed.diagnostics):  # not every number makes sense in every text
            return
        rulebook = rulebook_for(changed, options)
        experiment = evolve(experiment_on(changed, rulebook), focus=stands.name)
        run = play(evolve(plan, versions=(Version("", rulebook),), detailed=False, experiment=experiment))
        if run.cut_short and run.cut_short.code != "limit":
            raise InputError(evolve(run.cut_short, severity="error"))
        tried.update((value, one) for one in strengths(experiment, run.results) if one.name == stands.name)

    for value in dial.candidates(stands.surplus.value > 0):
        try_out(value)
    for _ in range(2):
        for (low, below), (high, above) in pairwise(sorted((at, one.surplus.value) for at, one in tried.items())):
            if below * above < 0 and high - low > 1:
                between = min(max(round(low + (high - low) * below / (below - above)), low + 1), high - 1)
                if between not in designs:
                    try_out(between)
                break
    best = min(tried, key=lambda value: (abs(tried[value].surplus.value), abs(value - dial.now)))
    tried = dict(sorted(tried.items()))
    if best == dial.now or stands.surplus.low < tried[best].surplus.value < stands.surplus.high:
        return Draft(dial, tried, dial.now)
    reason = f"  Reason: In playtests it was too {'strong' if stands.surplus.value > 0 else 'weak'}.\n"
    before, after = (
        {one.block.name: one.passed for one in run_rulings(version, options)}
        for version in (without(design, plan.left_out), designs[best])
    )
    broken = [name for name, passed in after.items() if before.get(name) and not passed]
    return Draft(dial, tried, best, dial.erratum(best) + reason, broken)
