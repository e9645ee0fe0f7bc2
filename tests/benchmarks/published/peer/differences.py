"""Where pyminion departs from the published rules. Each excuse covers only the difference that it would cause."""

from tests.benchmarks.published.peer.tables import BASIC
from tests.benchmarks.published.peer.theirs import RAISES

_NOTHING_THERE = (
    "pyminion raises an error where there is no card to take. By the rules, a player does as much as they can"
)


def _mended(found, again):
    """The engines agree, once the choices put to pyminion make up for its departure."""
    return (left := again()) is None or _only_raises(left)


def _only_raises(found):
    return found.only_theirs == {RAISES}


def _victim_chooses(found, again):
    """We reach all that pyminion does, and a victim has two different Treasures to choose between."""
    prizes = [{*_next_two(seat)} & {"Silver", "Gold", "Harem"} for seat in found.table.seats[1:]]
    return not found.only_theirs and any(len(some) > 1 for some in prizes)


def _next_two(seat):
    return (*seat.discard, *seat.deck)[-2:]


def _loses_cards(found, again):
    """Each result that only pyminion reaches has fewer cards in it than ours have."""
    least = min(sum(map(len, result.seats[0])) for result in found.ours)
    return bool(found.only_theirs) and all(sum(map(len, one.seats[0])) < least for one in found.only_theirs)


def _first_victim_blocks(found, again):
    seats = found.table.seats
    if len(seats) < 3 or "Moat" not in seats[1].hand or len(seats[2].hand) < 5:
        return False
    return all(result.seats[2] == seats[2] for result in found.only_theirs)


DEPARTS = {
    "Throne Room": ('The card says "you may", and pyminion makes the player choose an Action', _mended),
    "Swindler": ("A gained card comes from the Supply, and pyminion leaves the pile as it was", _mended),
    "Masquerade": ("Each player picks the card that they pass, and in pyminion the first picks for all", _mended),
    "Bandit": ("The victim chooses which Treasure to trash, and pyminion chooses for them", _victim_chooses),
    "Library": ("Skipped cards are discarded, and pyminion loses them if the deck runs out", _loses_cards),
    "Minion": ("A Moat shields its holder alone, and in pyminion it shields the next player too", _first_victim_blocks),
}
# These are tried by themselves, and are not dealt to the other cards' positions. pyminion counts the Merchants in
# play, and not how often one was played, so it differs on a Merchant that another card plays twice.
SET_APART = (*BASIC, *DEPARTS, "Merchant")


def explanation(found, again):
    """`again` compares the position once more, with pyminion mended."""
    if _only_raises(found):
        return _NOTHING_THERE
    why, covers = DEPARTS.get(found.table.card, (None, None))
    return why if covers and covers(found, again) else None
