"""Counts and builds sets of cards: alike, all different, or in a run."""

from collections import Counter
from collections.abc import Mapping, Sequence

Cards = Mapping[int, tuple[int, int]]  # each with its suit and its value


def sets_by_suit(cards: Cards, kind: str, size: int | None) -> int:
    counts = [sets(_values(cards, suit), kind, size) for suit in dict(cards.values())]
    return sum(counts) if size else max(counts, default=0)


def next_in_a_set(taken: Sequence[int], cards: Cards, kind: str, size: int) -> list[int]:
    """The cards with which those taken are still part of some whole set."""

    def fits(card: int) -> bool:
        suits, values = zip(*(cards[one] for one in (*taken, card)), strict=True)
        there = _values(cards, suits[0])
        if len(set(suits)) > 1 or len(set(values)) != (1 if kind == "alike" else len(values)):
            return False
        if kind == "run":
            return any(
                set(there) >= {*range(low, low + size)} for low in range(max(values) - size + 1, min(values) + 1)
            )
        return (there.count(values[0]) if kind == "alike" else len(set(there))) >= size

    return [card for card in cards if card not in taken and fits(card)] if cards.keys() >= set(taken) else []


def _values(cards: Cards, suit: int) -> list[int]:
    return [value for own, value in cards.values() if own == suit]


def sets(values: Sequence[int], kind: str, size: int | None) -> int:
    counts = Counter(values)
    if kind == "alike":
        return sum(count // size for count in counts.values()) if size else max(counts.values(), default=0)
    if kind == "different":
        possible = range(len(values) // size + 1) if size else ()
        fitting = (n for n in possible if sum(min(count, n) for count in counts.values()) >= n * (size or 0))
        return max(fitting, default=len(counts))
    if size is None:
        return max((next(n for n in range(len(counts) + 1) if low + n not in counts) for low in counts), default=0)
    found = 0
    for low in sorted(counts):
        runs = min(counts[low + n] for n in range(size))
        counts.subtract(dict.fromkeys(range(low, low + size), runs))
        found += runs
    return found
