"""Keeps track, while an effect is put into English, of what "it", "they" and "the roll" would mean."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cardlang.explain.wordings import Wordings
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find

_WORDS = {
    "card": ("it", "that card"),
    "cards": ("them", "those cards"),
    "player": ("that player", "them"),
    "roll": ("the roll",),
    "number": ("that many",),
}
_NAMES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Met(NamedTuple):
    """`done` is the participle of what the text did to it, and `called` are phrases that could single it out."""

    ref: e.Ref
    sort: str
    done: str | None = None
    called: tuple[str, ...] = ()
    rivalled: bool = False  # it is one of two cards in an event, so "it" could be either


class Pronouns(Wordings):
    """What is no longer the latest of its sort is "the discarded card" or, failing that, is named: "as the first"."""

    def __init__(self) -> None:
        self._met: list[Met] = []
        self._names: dict[e.Ref, str] = {}
        self._called: dict[e.Things, str] = {}
        self._uses: Counter[e.Ref] = Counter()
        self._mentions: Counter[e.Ref] = Counter()
        self._paragraph: object = None

    def start(self, effect: object, keep_names: bool = False) -> None:
        self._met, self._uses, self._mentions = [], Counter(find(effect, e.Ref)), Counter()
        self._names, self._called, self._paragraph = self._names if keep_names else {}, {}, effect

    def is_used(self, ref: e.Ref | None) -> bool:
        return ref is not None and self._uses[ref] > 1

    def introduce(
        self,
        ref: e.Ref | None,
        sort: str,
        done: str | None = None,
        called: tuple[str, ...] = (),
        rivalled: bool = False,
    ) -> str:
        """Notes something as the latest of its sort, and gives the words that name it, if it needs any."""
        self._met.append(Met(ref or e.Ref(0), sort, done, called, rivalled))
        return f" as the {self._names[ref]}" if ref in self._names else ""

    def met(self, things: object) -> Met | None:
        return next((one for one in reversed(self._met) if one.ref == things), None)

    def is_latest(self, ref: e.Ref) -> bool:
        """Of its sort. This card does not count, since it has a name of its own."""
        own = self.met(ref)
        alike = (one for one in reversed(self._met) if own and one.sort == own.sort and one.ref != e.THIS)
        return next((one.ref == ref for one in alike), False)

    def done_to(self, ref: e.Ref) -> str | None:
        """What the text did to it, unless it has done that to others since."""
        own = self.met(ref)
        last = next((one for one in reversed(self._met) if own and one.done == own.done), None)
        return last.done if last and last.ref == ref else None

    def sort_of(self, things: object) -> str:
        match things:
            case e.Ref():
                met = self.met(things)
                return met.sort if met else "player" if things == e.YOU else "card"
            case e.Pick(among, _, most):
                sort = self.sort_of(among).removesuffix("s")
                return sort + "s" * (most != 1 and sort != "player")
            case e.Select(_, True) | e.Related("opponent" | "teammate" | "controller" | "owner"):
                return "player"
            case e.Related("left" | "right" | "neighbour" | "opposite", of) if self.sort_of(of) == "player":
                return "player"
            case e.Extreme(among):
                return self.sort_of(among)
            case e.Top(1, _, None) | e.Involved() | e.Related("host" | "holder" | "left" | "right"):
                return "card"
        return "cards"

    @contextmanager
    def within(self, each: e.Ref | None, things: object, called: str | None = None) -> Iterator[None]:
        """What is met inside a loop, an option or a relative clause is forgotten after it."""
        met, outer = list(self._met), dict(self._called)
        if each is not None:
            tests = e.conjuncts(things.test) if isinstance(things, e.Select) else ()
            types = tuple(f"that {one.name}" for one in tests if isinstance(one, e.OfType))
            self.introduce(each, self.sort_of(things).removesuffix("s"), None, types)
            self._called |= {each: called} if called else {}
        yield
        self._met, self._called = met, outer

    def pronoun(self, ref: e.Ref) -> str:
        if ref in self._called or ref in self._names:
            return self._called.get(ref) or f"the {self._names[ref]}"
        met = self.met(ref)
        if ref == e.THIS:
            self.introduce(ref, "card")
        if met is None or ref in (e.YOU, e.THIS) or met.sort not in _WORDS:
            return ref.label
        self._mentions[ref] += 1
        ways = self._ways_to_say(met)
        words = ways[self.way(len(ways), "pronoun", ref, self._mentions[ref], self._paragraph)]
        if words is None:
            self._names[ref] = _NAMES[len(self._names)]
        return words or f"the {self._names[ref]}"

    def _ways_to_say(self, met: Met) -> list[str | None]:
        """None stands for giving it a name."""
        pronouns: list[str | None] = [*_WORDS[met.sort]]
        last = next(one for one in reversed(self._met) if one.sort == met.sort)
        if last.ref == e.THIS:
            pronouns.reverse()
        noun = met.sort in ("card", "cards", "player") and self.done_to(met.ref)
        named: list[str | None] = [*met.called, *[f"the {noun} {met.sort}"] * bool(noun)]
        named += [None] * (bool(met.done) and len(self._names) < len(_NAMES))
        if self.is_latest(met.ref) and not met.rivalled:
            return [*pronouns, *named]
        return [*named, *reversed(pronouns)]
