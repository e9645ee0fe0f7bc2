"""Puts into words the numbers that a rule has compared."""

from itertools import takewhile

from cardlang.lexicon.inflection import possessive
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.playtest.rankings import name_of
from cardlang_engine.effects.values import Measure
from cardlang_engine.names import level_name
from cardlang_engine.state.position import FIGURE
from cardlang_engine.views import Viewer


def by_player(viewer: Viewer, values: dict[int, str]) -> str:
    """A player's name may end in a number."""
    named = ((viewer.name(player), value) for player, value in values.items())
    return ", ".join(f"{name} has {value}" if name[-1].isdigit() else f"{name} {value}" for name, value in named)


def compared(viewer: Viewer, vocabulary: Vocabulary, line: int) -> str:
    """The comparison that starts at this line of the log."""
    first, *later = (viewer.s.log or [])[line:]
    entries = [first, *takewhile(lambda entry: entry.verb == FIGURE and entry.implied, later)]
    parts, known = list[str](), viewer.game.program.comparisons
    assert known
    if (figure := known.figures[first.event[3]]).each:
        values = {entry.event[0]: str(entry.event[2]) for entry in entries}
        return f"{name_of(figure.amount, figure.each, vocabulary)} compared: {by_player(viewer, values)}."
    for entry in entries:
        entity, value, figure = entry.event[0], entry.event[2], known.figures[entry.event[3]]
        assert isinstance(figure.amount, Measure)
        name, counter = figure.amount.name, viewer.layout.counters.get(figure.amount.name)
        whose = f"{possessive(viewer.name(entity, entry.seen[0]))} " if entity else ""
        if parts and entity == first.event[0] >= viewer.layout.first_card:
            whose = "its "
        parts.append(
            f"{whose}{name} {level_name(value, counter.levels if counter else vocabulary.scales.get(name, ()))}"
        )
    return f"compared: {(' against ' if len(parts) == 2 else ', ').join(parts)}."
