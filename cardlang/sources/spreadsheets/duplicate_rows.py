"""Gathers the cards of one list: identical rows add up, and different rows with one name get ids of their own."""

from collections import Counter
from collections.abc import Iterable

from attrs import evolve

from cardlang.diagnostics import Diagnostic
from cardlang.sources.blocks import Block, Field
from cardlang.sources.limits import MOST_CARDS, MOST_COPIES
from cardlang.sources.passages import Line
from cardlang.spelling import folded


def tally(rows: Iterable[Block], problems: list[Diagnostic]) -> list[Block]:
    cards: dict[object, Block] = {}
    total = 0
    for card in rows:
        printed = frozenset((f.key.casefold(), f.value.text) for f in card.fields if f.key not in ("Copies", "Notes"))
        first = cards.get(likeness := (card.name, printed))
        cards[likeness] = _with(first, "Copies", str(_copies(first) + _copies(card))) if first else card
        if len(cards) > MOST_CARDS:
            raise card.title.error("limit", f"This is over the limit of {MOST_CARDS:,} different cards")
        if (total := total + _copies(card)) > MOST_COPIES:
            raise card.title.error("limit", f"This takes the list over the limit of {MOST_COPIES:,} copies")
    return _told_apart(list(cards.values()), problems)


def _copies(card: Block) -> int:
    return int(card.text("Copies") or 1)


def _with(card: Block, key: str, text: str) -> Block:
    old = card.get(key) or card.title
    return card.setting(Field(key, evolve(old, lines=(Line(text, old.lines[0].number),)), old.locate()))


def _told_apart(cards: list[Block], problems: list[Diagnostic]) -> list[Block]:
    ids = [folded(card.id) for card in cards]
    taken, first = set(ids), dict[str, Block]()
    seen: Counter[str] = Counter()
    for index, (card, key) in enumerate(zip(cards, ids, strict=True)):
        earlier = first.setdefault(key, card)
        if earlier is card:
            continue
        seen[key] += 1
        while folded(new := f"{card.id} ({seen[key] + 1})") in taken:
            seen[key] += 1
        taken.add(folded(new))
        cards[index] = _with(card, "Id", new)
        there, here = earlier.title.locate(), card.title.locate()
        place = f"Row {there.line}" + (f' of the tab "{there.tab}"' if there.tab != here.tab else "")
        message = f'{place} is a different card with the same {"id" if card.get("Id") else "name"}, "{card.id}"'
        hint = f'Both are kept, and this one has the id "{new}". To choose their ids, fill in an "Id" column.'
        problems.append(Diagnostic("warning", "repeated-name", message, here, hint, card.name))
    return cards
