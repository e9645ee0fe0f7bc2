"""What the names of a text stand for in the expressions that are written for it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from cardlang_engine.effects import values as e
from cardlang_engine.ir.linker import Linker
from cardlang_engine.rulebook import Kind
from cardlang_engine.rules.hooks import Hook
from cardlang_engine.rules.references import kind_of, named_directly


class Bindings(ABC):
    """Expressions are over `s`, the position. Unless they are bound otherwise, `you` and `this` are parameters."""

    def __init__(self, program: Linker, card_text: bool = False, kinds: Mapping[e.Ref, Kind] | None = None) -> None:
        self.program, self.layout, self.constant = program, program.layout, program.constant
        self.card_text, self.kinds = card_text, kinds or {}
        self.looks_back = card_text  # whether a card that has just left the table is read as it was
        self.names = {e.YOU: "you", e.THIS: "this"}
        self.singles = {e.YOU, e.THIS}  # the names that hold one entity, where the others hold a tuple
        self.places: set[str] = set()  # the expressions that are a zone or a space, and not a card
        self.passed = "()"  # the players who have passed, while a loop's own test is written
        self.about: tuple[str, ...] = ()  # the verbs whose objects are being tested
        self.discount: tuple[e.Ref, str, str] | None = None  # a card, the stat that is paid for it, and how much less
        # In a lasting effect: the names that it follows, and those cards and players that it no longer reaches.
        self.followed: frozenset[e.Ref] = frozenset()
        self.gone: str | None = None
        self.assumed: list[int] | None = None
        self._bound: dict[e.Ref, str] = {}
        self._variables = [0]

    @abstractmethod
    def many(self, things: e.Things) -> str: ...

    @abstractmethod
    def one(self, things: e.Things) -> str: ...

    @abstractmethod
    def amount(self, amount: e.Amount) -> str: ...

    @abstractmethod
    def test(self, test: e.Test, x: str = "0") -> str:
        """An expression for whether `x`, or the game, passes."""

    def variable(self, of: object = None) -> str:
        """For going through these things."""
        self._variables[0] += 1
        name = f"x{self._variables[0]}"
        if self.is_place(of):
            self.places.add(name)
        return name

    @contextmanager
    def binding(self, names: Iterable[tuple[e.Ref | None, str]]) -> Iterator[None]:
        outer = self._bound
        self._bound = outer | {ref: source for ref, source in names if ref is not None}
        yield
        self._bound = outer

    def read(self, ref: e.Ref) -> str:
        return self._bound.get(ref) or self.names.get(ref) or self.unset(ref)

    def unset(self, ref: e.Ref) -> str:
        """For what the text has yet to do."""
        return "()"

    def is_single(self, things: object) -> bool:
        if isinstance(things, e.Ref):
            return things in self.singles or things in self._bound
        return things == e.ACTIVE_PLAYER or isinstance(things, e.Involved)

    def is_place(self, things: object) -> bool:
        bound = self._bound.get(things) if isinstance(things, e.Ref) else None
        return bound in self.places or kind_of(things, self.kinds) == "place"

    def zone_of(self, x: str) -> str:
        return f"max({x}, ~{x})" if x in self.places else f"s.where[{x}]"

    def face_of(self, x: str) -> str:
        """The card whose printed face this one has."""
        return f"s.looks[{x}]" if self.program.has_copies else x

    def points_back(self, things: object) -> bool:
        named = isinstance(things, e.Ref) and things != e.YOU and (things == e.THIS or things not in self._bound)
        return named and self.looks_back

    def follows(self, things: object) -> bool:
        return self.gone is not None and not self.followed.isdisjoint(named_directly(things))

    def still(self, things: object, source: str) -> str:
        """Leaves out the cards that a lasting effect has lost track of."""
        return f"[c for c in {source} if c not in {self.gone}]" if self.follows(things) else source

    @contextmanager
    def assuming_quiet(self) -> Iterator[list[int]]:
        """What is written meanwhile holds only while none of the bits that are gathered is in `s.live`."""
        self.assumed = []
        yield self.assumed
        self.assumed = None

    def stirring(self, hooks: Iterable[Hook | None], event: Sequence[str] = ()) -> str:
        """A quick test that something could hear the event at one of these hooks."""
        present = [hook for hook in hooks if hook]
        parts = sorted({part for hook in present for part in hook.own})
        if any(hook.always for hook in present) or (parts and parts[-1] >= len(event)):
            return "True"
        signs, bits = [], 0
        for hook in present:
            bits |= hook.bits
        if self.assumed is not None:
            self.assumed.append(bits)
        elif bits:
            signs.append(f"s.live & {bits:d}")
        for part in parts:
            faces = frozenset(face for hook in present for face in hook.own.get(part, ()))
            table = self.program.by_card(faces, lambda number, _: number in faces)  # noqa: B023
            signs.append(f"{table}[{self.face_of(event[part])}]")
        return f"({' or '.join(signs)})" if signs else "False"

    def heeding(self, hook: Hook, x: str, heard: str, unheard: str) -> str:
        """`heard` is always right. `unheard` is the same, where nothing at the hook is about `x`."""
        return either(heard, self.stirring([hook], ("0", "0", x)), unheard)


def either(first: str, condition: str, second: str) -> str:
    return {"True": first, "False": second}.get(condition, f"({first} if {condition} else {second})")


def tupled(parts: Iterable[str]) -> str:
    return f"({''.join(f'{part}, ' for part in parts)})"
