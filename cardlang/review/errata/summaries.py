"""Says in plain English how a change alters play."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from cardlang.explain.english import English
from cardlang.explain.noun_phrases import listing
from cardlang.review.catalogue import Catalogue
from cardlang.review.errata.changes import ORDER, Change, Identity, Version
from cardlang.review.survey import Survey
from cardlang.sources.games import identity
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Meaning
from cardlang_engine.effects.instructions import NOTHING, Act, steps_of
from cardlang_engine.effects.normal_forms import negate

_MOST_NAMES = 5
_WORDING = ("text", "does")


def some_of(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return listing([*names[:_MOST_NAMES], f"{rest:,} more"] if rest > 1 else names, "and")


class Summariser:
    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(Survey(self.new.design), printed=True)

    def summary(self, change: Change) -> str:
        if change.before is None or change.after is None:
            version, what = self.new if change.after else self.old, change.block.kind.lower()
            opening = f"A new {what}." if change.after else f"This {what} is no longer in the game."
            return " ".join([opening, *(_parts(version, identity(change.block)) if change.after else ())])
        if change.kind == "wording":
            renamed = [_stopped(f'It was called "{change.before.name}"')] * ("Name" in change.keys)
            others = [key for key in change.keys if key != "Name"]
            reworded = [f"Its {listing(others, 'and')} changed."] * bool(others)
            return " ".join([*renamed, *reworded, "Play is the same."])
        if change.keys == (ORDER,):
            return "It now comes earlier among the rules, which apply in the order written."
        lines = [*self._values(change), *self._texts(change)]
        unworded = ["Its words are the same, but what they stand for has changed."] * (not change.keys)
        return " ".join([*unworded, *lines]) or "It cannot be shown to play as it did."

    def _values(self, change: Change) -> Iterator[str]:
        assert change.before and change.after
        key = identity(change.after)
        for name in change.keys:
            was, now = (b.name if name == "Name" else b.text(name) for b in (change.before, change.after))
            if name.casefold() == "holds" and key in self.old.decks and key in self.new.decks:
                yield from self._contents(key)
            elif name.casefold() == "types":
                old, new = change.before.items(name), change.after.items(name)
                pairs = (("now also", new, old), ("no longer", old, new))
                told = ((how, [kind for kind in one if kind not in other]) for how, one, other in pairs)
                yield from (_stopped(f"It is {how} {listing(kinds, 'and')}") for how, kinds in told if kinds)
            elif was != now and not (name.casefold() in _WORDING and self._is_compiled(change)):
                yield _stopped(f"{name} was {_shown(was)}, and is now {_shown(now)}")

    def _is_compiled(self, change: Change) -> bool:
        assert change.before and change.after
        pairs = ((self.old, change.before), (self.new, change.after))
        return all(v.design.vocabulary and v.compiles(b) and b.text("Manual").lower() != "yes" for v, b in pairs)

    def _contents(self, key: Identity) -> Iterator[str]:
        old, new = Counter[str](), Counter[str]()
        for held, version in ((old, self.old), (new, self.new)):
            for card, copies in version.decks[key].cards:
                held[card.name] += copies
        for how, cards in (("gains", new - old), ("loses", old - new)):
            if cards:
                yield _stopped(f"It {how} {listing((f'{copies} {name}' for name, copies in cards.items()), 'and')}")
        if not self.old.compiles(self.old.blocks[key]):
            yield "Its old list had a mistake."

    def _texts(self, change: Change) -> Iterator[str]:
        if not self._is_compiled(change):
            return
        key = identity(change.block)
        old, new = _parts(self.old, key), _parts(self.new, key)
        gone, come = ([words for words in one if words not in other] for one, other in ((old, new), (new, old)))
        if len(gone) == len(come) == 1:
            yield from self._reach(old[gone[0]], new[come[0]])
        if gone and come:
            yield f"Now: {' '.join(come)} Before: {' '.join(gone)}"
        elif gone or come:
            yield f"New: {' '.join(come)}" if come else f"No longer: {' '.join(gone)}"
        elif list(old) != list(new):
            yield f"It does the same things in another order. Now: {' '.join(new)}"
        elif _meaning(self.old, key) != _meaning(self.new, key):
            yield f"Now: {change.block.text('Text') or change.block.text('Does')}"

    def _reach(self, old: object, new: object) -> Iterator[str]:
        """Where two effects differ only in which cards they bear on, says which those are."""
        verb = "applies to"
        while pair := _sole_difference(old, new):
            verb = "counts" if isinstance(new, e.Count) else "reaches" if isinstance(new, Act) else verb
            old, new = pair
            if isinstance(old, e.Select | e.Role) and isinstance(new, e.Select | e.Role):
                if not getattr(new, "players", False) and old.test and new.test:
                    yield from self._cards_reached(verb, old.test, new.test, isinstance(new, e.Select))
                return

    def _cards_reached(self, verb: str, old: e.Test, new: e.Test, surely_cards: bool) -> Iterator[str]:
        english = English(self.new.design.words())
        was, now = ({face.name: None for face in self._catalogue.fitting(test)} for test in (old, new))
        for how, one, other in ((f"now also {verb}", now, was), (f"no longer {verb}", was, now)):
            if names := [name for name in one if name not in other]:
                yield _stopped(f"It {how} {some_of(names)}")
        dropped, added = (set(e.conjuncts(one)) - set(e.conjuncts(other)) for one, other in ((old, new), (new, old)))
        if was == now and surely_cards and len(dropped | added) == 1:
            (part,) = dropped | added
            if isinstance(part.test if isinstance(part, e.Not) else part, e.InState):
                yield f"It {'now also' if dropped else 'no longer'} {verb} {english.kind(negate(part), False, True)}."


def _stopped(sentence: str) -> str:
    """A name or a quoted text may bring its own full stop."""
    return sentence if sentence.rstrip('"”)').endswith((".", "!", "?", "…")) else f"{sentence}."


def _shown(value: str) -> str:
    return "blank" if not value else value if value.lstrip("+-").isdigit() else f'"{value}"'


def _meaning(version: Version, key: Identity) -> Meaning:
    if key in version.cards:
        return version.cards[key].face.meaning
    if key in version.rules:
        return version.rules[key].meaning
    procedure = version.phases.get(key) or version.verbs.get(key)
    return Meaning((procedure.body if procedure else None) or NOTHING)


def _parts(version: Version, key: Identity) -> dict[str, object]:
    """Each ability and instruction, by what it says."""
    if version.design.vocabulary is None:
        return {}
    english, meaning = English(version.design.vocabulary), _meaning(version, key)
    found: dict[str, object] = {}
    for part in (*meaning.abilities, *steps_of(meaning.instructions)):
        words = english.anything(part)
        found[f"Again: {words}" if words in found else words] = part
    return found


def _sole_difference(old: object, new: object) -> tuple[object, object] | None:
    """The one part in which two objects of one shape differ."""
    if type(old) is not type(new):
        return None
    if isinstance(old, tuple) and isinstance(new, tuple):
        pairs = list(zip(old, new, strict=True)) if len(old) == len(new) else []
    else:
        pairs = [(getattr(old, name), getattr(new, name)) for name in getattr(old, "__match_args__", ())]
    different = [pair for pair in pairs if pair[0] != pair[1]]
    return different[0] if len(different) == 1 else None
