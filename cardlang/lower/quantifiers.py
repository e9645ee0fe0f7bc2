"""How many of some cards or players a phrase means: "a", "all", "2", "up to 3", "half"."""

from operator import lt

from cardlang.lower import numbers
from cardlang.lower.adjectives import ARTICLES
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults, references
from cardlang.resolve.descriptions import Description, Extent
from cardlang.semantics.forms import Phrase, Word, tokens_of
from cardlang.semantics.mistakes import misfit, senseless
from cardlang_engine.effects import values as e

POSSESSIVES = ("your", "their", "its")


def quantified(found: Description, phrase: Phrase, scope: Scope) -> Description:
    marks = {word.meaning: word for word in phrase.determiners if word.meaning not in POSSESSIVES}
    found, number = _marked(found, marks, phrase, scope), phrase.number
    if pair := phrase.pair or (number and number.kind == "SLASHED" and number):  # "a 2/2 Beast"
        each = scope.fresh()
        both = (e.Compare(e.Measure(stat, each), "==", n) for stat, n in numbers.paired(pair, scope))
        found, number = found.narrowed(e.Such(each, e.all_of(both))), None if pair is number else number
    if number is not None and list(marks) in ([], ["any"], ["another"]):
        scope.use_all(tuple(marks.values()))
        return _so_many(found, number, phrase.or_more, scope)
    if number is not None or (len(marks) > 1 and list(marks) != ["all", "the"]):
        raise senseless((phrase.determiners, number))
    if not marks:
        if found.aimed:
            return found._replace(extent="a", plural=False)
        owned = bool(phrase.owner or phrase.determiners)
        extent: Extent = "the" if (owned and not found.plural) or found.extreme else "bare"
        return found._replace(extent=extent, particular=found.particular or owned)
    mark, tokens = next(iter(marks)), tokens_of(tuple(marks.values()))
    if mark in ("any number of", "no", "none", "as many"):
        found = found._replace(counting=found.counting | tokens)
        if mark == "any number of":
            return found._replace(extent="count", least=0, most=None, plural=True)
        return found._replace(extent="bare" if mark == "as many" else "no")
    scope.used |= tokens
    if mark in ARTICLES:
        return found._replace(extent="a", plural=False, whichever=found.plural and mark == "any")
    if mark in ("all", "each", "every", "both"):
        return found._replace(extent="all", plural=True, every=mark == "every")
    if mark != "the":
        raise senseless(phrase.determiners)
    return found._replace(extent="the")


def _marked(found: Description, marks: dict[str, Word], phrase: Phrase, scope: Scope) -> Description:
    """Takes out of the marks those that say something besides how many."""
    if more := marks.pop("additional", None) or marks.pop("more", None):
        if phrase.number is None and marks.keys().isdisjoint(ARTICLES):
            raise senseless(phrase.determiners, "Say how many.", weak=True)
        found = found._replace(more=more.tokens)
    if list(marks) == ["a", "different"] and not found.players and (others := references.chosen_so_far(scope)):
        found = found.narrowed(scope.use(marks.pop("different")) and e.Not(e.Among(others)))
    if target := marks.pop("target", None):
        found = found._replace(aimed=True, picking=found.picking | target.tokens)
    if end := marks.pop("leftmost", None) or marks.pop("rightmost", None):
        if found.players:
            raise senseless(phrase, "Only cards lie in a row.")
        each = scope.fresh()
        found = found._replace(extreme=(each, e.Position(each), scope.use(end) == "rightmost"))
    if "next" in marks and found.players and not found.tests:
        scope.use(marks.pop("next"))
        found = found.narrowed(e.Among(e.Related("left", scope.doer)))
    return found


def _so_many(found: Description, number: Word, or_more: Word | None, scope: Scope) -> Description:
    counting = found.counting | number.tokens | tokens_of(or_more)
    if number.kind == "RANGE" and lt(*number.meaning) and or_more is None:
        least, most = number.meaning
        return found._replace(extent="count", least=least, most=most, plural=True, counting=counting)
    used = scope.used
    count, bound = numbers.numeral(number, scope), or_more and numbers.direction(or_more, scope)
    scope.used = used
    if isinstance(count, int) and count < 0:
        raise misfit(number, "a number of cards")
    least, most = (0 if bound == "<=" else count), (None if bound == ">=" else count)
    return found._replace(extent="count", least=least, most=most, plural=most != 1, counting=counting)


def bounded(found: Description, bound: Word, up: bool, scope: Scope) -> Description:
    used, exact = scope.used, found.most == found.least
    least: e.Amount
    most: e.Amount | None
    if bound.meaning == "half" and found.plural and not found.indefinite:  # "half the cards in your hand"
        found = defaults.placed(found, scope)
        least = most = numbers.scaled(bound, e.Count(found.things), up, scope)
        found = found.narrowed(e.ALWAYS)
    elif found.extent not in ("a", "count") or not exact or (bound.meaning in numbers.FACTORS and found.extent == "a"):
        raise senseless(bound, f'"{bound.meaning}" needs a number after it.', weak=True)
    elif bound.meaning in numbers.FACTORS:
        least = most = numbers.scaled(bound, found.least, up, scope)
    elif bound.meaning in ("down to", "all but"):
        counting = found.counting | bound.tokens
        return found._replace(extent="down to", plural=True, counting=counting, every=bound.meaning == "all but")
    else:
        comparison, count = numbers.bounded(bound, found.least, scope)
        least, most = 0 if comparison == "<=" else count, None if comparison == ">=" else count
    scope.used = used
    return found._replace(
        extent="count", least=least, most=most, plural=most != 1, counting=found.counting | bound.tokens
    )
