"""Later sets of two of the games, given only their new keywords."""

from tests.benchmarks.published import dominion_lists, hearthstone_lists
from tests.benchmarks.published.building import HERE, build, list_of

_LISTS = {"dominion": dominion_lists, "hearthstone": hearthstone_lists}
GAME_OF = {name: game for game, lists in _LISTS.items() for name in lists.SETS}


def unseen(name, folder, into):
    """The first set's cards are there as blanks, for texts to name. No Reading is given."""
    game = GAME_OF[name]
    cards, others = _LISTS[game].later(name)
    rows = {row["Name"]: {**row, "Text": ""} for row in (*others, *list_of(game, folder))}
    rows |= {row["Name"]: row for row in cards}
    files = [path for path in sorted((HERE / game).glob("*.rules")) if path.name != "readings.rules"]
    files += [path for path in (HERE / game / "later").glob("*.rules") if path.stem in ("every-set", name)]
    return build(name, list(rows.values()), files, into)
