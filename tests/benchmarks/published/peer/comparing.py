"""Plays each card in random positions, making every choice that either engine offers.

The engines agree on a position if their choices lead to the same set of results, and the same players have a say.
"""

from collections import Counter, defaultdict
from functools import partial
from random import Random

from attrs import frozen

from tests.benchmarks.published.peer import theirs
from tests.benchmarks.published.peer.differences import SET_APART, explanation
from tests.benchmarks.published.peer.ours import Ours
from tests.benchmarks.published.peer.tables import Table, TooMany, random_table


@frozen
class Difference:
    """The results that only one engine can reach, all of ours, and the seats that have a say in each engine."""

    table: Table
    only_ours: frozenset
    only_theirs: frozenset
    ours: frozenset
    says: tuple[frozenset, frozenset]


def _say(ways):
    """The seats with a choice between answers that lead to different results."""
    results = defaultdict(lambda: defaultdict(set))
    for path, result in ways:
        for at, (seat, answer) in enumerate(path):
            results[path[:at], seat][answer].add(result)
    return frozenset(seat for (_, seat), some in results.items() if len(set(map(frozenset, some.values()))) > 1)


def difference(table, ours, mended=False):
    ways = theirs.ways(table, mended), ours.ways(table)
    other, own = (frozenset(result for _, result in some) for some in ways)
    says = _say(ways[1]), _say(ways[0])
    return None if (own, says[0]) == (other, says[1]) else Difference(table, own - other, other - own, own, says)


def compared(built, positions, only=()):
    """The lines of the report, and whether every card agrees or is explained."""
    names = [name for name in theirs.CARDS if name not in built.refused]
    ours = Ours(built.playable, set(theirs.CARDS))
    others = [name for name in names if name not in SET_APART]
    reactions = [name for name in names if "Reaction" in ours.types[name]]
    lines, totals = [f"{name}: refused" for name in theirs.CARDS if name not in names], Counter()
    totals["refused"] = len(lines)
    for name in (name for name in names if name in (only or names)):
        random, tally, example = Random(name), Counter(), None
        while tally.total() < positions:
            table = random_table(name, others, reactions if "Attack" in ours.types[name] else (), random)
            try:
                found = difference(table, ours)
                why = "agree" if found is None else explanation(found, partial(difference, table, ours, True))
            except TooMany:
                totals["redrawn"] += 1
                continue
            tally[why or "UNEXPLAINED"] += 1
            if not why and (example is None or len(str(found)) < len(str(example))):
                example = difference(table, ours, True) or found
        totals["unexplained" if example else "agree" if tally["agree"] == positions else "explained"] += 1
        lines += [f"{name}: {count} of {positions}: {why}" for why, count in tally.items() if why != "agree"]
        lines += _shown(example) if example else []
    lines.append(
        f"Of pyminion's {len(theirs.CARDS)} cards, in {positions} positions each: {totals['agree']} always agree, "
        f"{totals['explained']} differ only as explained, {totals['unexplained']} differ otherwise, and "
        f"{totals['refused']} are refused. {totals['redrawn']} positions were too large, and were drawn again."
    )
    return lines, not totals["unexplained"]


def _shown(found):
    lines = [f"  {found.table}", f"  Seats with a say: ours {set(found.says[0])}, pyminion's {set(found.says[1])}"]
    for whose, results in (("ours", found.only_ours), ("pyminion's", found.only_theirs)):
        lines += [f"  Only {whose} (1 of {len(results)}): {min(results, key=str)}"] if results else []
    return lines
