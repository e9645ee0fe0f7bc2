"""Which cards could ever pass a test, as far as their faces and the texts that alter them can tell.

Every answer is True, False or None for "cannot tell". False is a proof, so whatever is not understood gives None.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import inf

from cardlang.review.survey import IS_THIS, Survey, Text, about
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import CountsAs, Grant, Modifier
from cardlang_engine.effects.instructions import Lasting
from cardlang_engine.effects.trees import walk
from cardlang_engine.rulebook import Face

Span = tuple[float, float]  # the least and the most


def decide(answers: Iterable[bool | None], deciding: bool) -> bool | None:
    """ "Any" if True decides, and "all" if False does."""
    found = set(answers)
    return deciding if deciding in found else None if None in found else not deciding


class Catalogue:
    """With `printed`, stats count as they are printed, whatever modifies them."""

    def __init__(self, survey: Survey, printed: bool = False) -> None:
        self.survey, self.vocabulary, self.printed = survey, survey.vocabulary, printed
        self.faces = [card.face for card in survey.design.cards]
        self._lenders: dict[str, set[e.Test]] = defaultdict(set)
        for text, lending in survey.every(CountsAs):
            self._lenders[lending.type].add(about(lending.subject.test, _bearer(text)))
        self._named: dict[str, list[Face]] = defaultdict(list)
        for face in self.faces:
            for name in {face.name, face.id}:
                self._named[name].append(face)
        self._typed, self._swings = cache(self._of_type), cache(self._swings_of)
        self.fitting, self.any_fits, self.any_fails = (
            cache(self._fitting),
            cache(self._any_fits),
            cache(self._any_fails),
        )

    def _fitting(self, test: e.Test) -> list[Face]:
        return [face for face in self._candidates(test) if self.passes(face, test) is not False]

    def _any_fits(self, test: e.Test) -> bool:
        return any(self.passes(face, test) is not False for face in self._candidates(test))

    def _any_fails(self, test: e.Test) -> bool:
        return any(self.passes(face, test) is False for face in self.faces)

    def _candidates(self, test: e.Test) -> Sequence[Face]:
        """At least all that fit. Looking up a name or a type keeps the work in line with the number of cards."""
        match test:
            case e.Named(name):
                return self._named.get(name, ())
            case e.OfType(name):
                return list(self._typed(name).values())
            case e.AllOf(tests) if tests:
                return min(map(self._candidates, tests), key=len)
            case e.AnyOf(tests) if all(isinstance(part, e.Named) for part in tests):
                return list({face.id: face for part in tests for face in self._candidates(part)}.values())
        return self.faces

    def _of_type(self, name: str) -> dict[str, Face]:
        """Those that have the type or may be lent it. What is itself lent may be the ground for lending more."""
        lenders = self._lenders.get(name, ())
        open_ended = any(isinstance(n, e.OfType) and n.name in self._lenders for n in walk(tuple(lenders)))
        own = e.OfType(name)
        return {
            face.id: face
            for face in self.faces
            if open_ended or face.fits(own) or (lenders and any(face.fits(test) is not False for test in lenders))
        }

    def passes(self, face: Face, test: e.Test, each: e.Ref | None = None) -> bool | None:
        """`each` stands for the card within the test."""
        match test:
            case e.OfType(name):
                return face.fits(test) or (None if face.id in self._typed(name) else False)
            case e.Named():
                return face.fits(test)
            case e.Not(inner):
                found = self.passes(face, inner, each)
                return None if found is None else not found
            case e.AllOf(tests) | e.AnyOf(tests):
                return decide((self.passes(face, part, each) for part in tests), isinstance(test, e.AnyOf))
            case e.Such(name, condition):
                return self.passes(face, condition, name)
            case e.Compare(e.Measure(stat, of, None), comparison, int(limit) | e.Level(rank=limit)):
                if each is not None and of == each and stat in self.vocabulary.stats:
                    return _within(self._span(face, stat), comparison, limit)
        return None

    def _span(self, face: Face, stat: str) -> Span:
        value = face.stats.get(stat, self.vocabulary.usual_stats.get(stat, 0))
        down, up = (0, 0) if self.printed else self._swings(stat).get(face.id, (0, 0))
        return value + down, value + up

    def _swings_of(self, stat: str) -> dict[str, Span]:
        """How far all the modifiers together could move each card's stat."""
        by_subject: dict[e.Test, Span] = {}
        for text in self.survey.texts:
            for subject, swing in self._modifiers(text, stat):
                by_subject[subject] = _sum(by_subject.get(subject, (0, 0)), swing)
        found: dict[str, Span] = {}
        for subject, swing in by_subject.items():
            for face in self.fitting(subject):
                found[face.id] = _sum(found.get(face.id, (0, 0)), swing)
        return found

    def _modifiers(self, text: Text, stat: str) -> Iterator[tuple[e.Test, Span]]:
        """A lasting or granted one can pile up without limit. Any other counts once for each copy of its card."""
        for modifier in (one for one in text.find(Modifier) if one.measure == stat):
            piles_up = any(isinstance(node, Lasting | Grant) for node in text.nodes)
            subject = about(modifier.subject.test, _bearer(text))
            itself = text.face is None or IS_THIS in e.conjuncts(modifier.subject.test or e.ALWAYS)
            times = inf if piles_up else 1 if itself or not text.face else self.survey.copies[text.face.id]
            parts = (part for part in e.conjuncts(subject) if not any(isinstance(n, e.Such) for n in walk(part)))
            yield e.all_of(parts), _swing(modifier, times)


def _bearer(text: Text) -> Face | None:
    """In an ability that is granted, "this card" is whichever card gets it."""
    return None if text.find(Grant) else text.face


def _swing(modifier: Modifier, times: float) -> Span:
    match modifier.how, modifier.amount:
        case "add", int(step):
            return (step * times, 0) if step < 0 else (0, step * times) if step else (0, 0)
        case "add", e.Count():
            return 0, inf
        case "add", e.Arithmetic("times", int(step), e.Count()):
            return (-inf, 0) if step < 0 else (0, inf)
    return -inf, inf


def _sum(one: Span, other: Span) -> Span:
    return one[0] + other[0], one[1] + other[1]


def _within(span: Span, comparison: e.Comparison, limit: int) -> bool | None:
    least, most = {"<": (-inf, limit - 1), "<=": (-inf, limit), ">=": (limit, inf), ">": (limit + 1, inf)}.get(
        comparison, (limit, limit)
    )
    return False if span[1] < least or span[0] > most else True if least <= span[0] and span[1] <= most else None
