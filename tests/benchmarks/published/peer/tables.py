"""Random positions, and what is compared afterwards, in terms that neither engine owns."""

from typing import NamedTuple

BASIC = ("Copper", "Silver", "Gold", "Estate", "Duchy", "Province", "Curse")
WARM_UP = "Village"  # is played first, so that there are earlier Actions to count


class Seat(NamedTuple):
    """A deck has its top card last. Every other zone is sorted."""

    hand: tuple[str, ...]
    deck: tuple[str, ...]
    discard: tuple[str, ...]
    play: tuple[str, ...] = ()


class Table(NamedTuple):
    """The first player plays `warm_ups` cards, then `card`, then every Copper, Silver and Gold in hand."""

    card: str
    warm_ups: int
    seats: tuple[Seat, ...]
    supply: tuple[tuple[str, int], ...]
    trash: tuple[str, ...]


class Result(NamedTuple):
    """`counters` are the first player's Actions, Buys and coins. `prices` are of the piles that are left."""

    seats: tuple[Seat, ...]
    supply: tuple[tuple[str, int], ...]
    trash: tuple[str, ...]
    counters: tuple[int, int, int]
    scores: tuple[int, ...]
    prices: tuple[int, ...]


class TooMany(Exception):
    """The position has too many ways to play to try them all."""


MOST_WAYS = 1_500


def random_table(card, others, reactions, random):
    """Small zones, so that decks run out and piles empty. `others` are the kingdom cards to draw from."""
    kingdom = {card, WARM_UP, *random.sample(others, 4), *(one for one in reactions if random.random() < 0.4)}
    pool = [*BASIC, *BASIC[:4], *sorted(kingdom)]

    def some(*sizes):
        return random.choices(pool, k=random.choice(sizes))

    def seat(hand):
        return Seat(tuple(sorted(hand)), tuple(some(0, 1, 2, 4, 6, 9)), tuple(sorted(some(0, 0, 1, 2, 5))))

    warm_ups = random.choice((0, 0, 0, 1, 2))
    first = seat([card, *[WARM_UP] * warm_ups, *some(0, 1, 2, 3, 4, 4)])
    rest = [seat(some(0, 2, 3, 4, 5, 5, 6)) for _ in range(random.choice((1, 2)))]
    supply = tuple((name, random.choice((0, 1, 2, 2, 3, 3, 3, 3))) for name in sorted({*BASIC, *kingdom}))
    return Table(card, warm_ups, (first, *rest), supply, tuple(sorted(some(0, 1, 2))))
