"""Lowers "swap": of two cards, of two zones, or of two numbers that cards have."""

from cardlang.lower import amounts, places
from cardlang.lower.arguments import misused, parts, value_of
from cardlang.lower.choosing import apart_from, choice, chosen
from cardlang.lower.noun_phrases import description, owner
from cardlang.lower.scope import Scope
from cardlang.resolve import references
from cardlang.resolve.sorts import sort_of
from cardlang.semantics.forms import Clause, Phrase, Value, listed
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Modifier
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.rulebook import MOVE, SWAP

_EXAMPLE = "swap this with a card in your hand"


def swap(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    value, other = parts(clause, _EXAMPLE, "with", "for")
    joiner, items = listed(value)
    pair = (value, value_of(other)) if other else items if joiner == "and" and len(items) == 2 else None
    if sort_of(value, scope) == "place":
        return _zones(pair or _each_noun(value), actor, scope)
    if sort_of(value, scope) == "amount":
        return _stats(value, pair, scope)
    if pair:
        first = description(pair[0], scope)
        references.remember(first, one := chosen(first, scope, pair[0]), scope)
        second = description(pair[1], scope)
    else:
        both = description(value, scope)
        if (both.extent, both.least, both.most) != ("count", 2, 2):
            raise misused(clause, _EXAMPLE)
        first = second = both._replace(least=1, most=1, plural=False)
        one = chosen(first, scope, value)
    if first.players or second.players or first.plural or second.plural:
        raise senseless(clause, "One card changes places with one other.")
    return i.Act(SWAP, actor, (one, chosen(apart_from(one, second), scope, value)))


def _each_noun(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, Phrase) or len(value.nouns) != 2 or value.joiner != "and":
        raise senseless(value)
    return tuple(value._replace(nouns=(words,)) for words in value.nouns)


def _zones(forms: tuple[Value, ...], actor: e.Things, scope: Scope) -> i.Instruction:
    (one, two), them = (places.place(form, scope) for form in forms), scope.fresh("them")
    return i.sequence(
        [
            choice(False, scope.you, e.Select(e.all_of(places.contents(two))), them),
            i.Act(MOVE, actor, (e.Select(e.all_of(places.contents(one))), two)),
            i.Act(MOVE, actor, (them, one)),
        ]
    )


def _cards(value: Value, scope: Scope) -> tuple[e.Things, bool]:
    cards = description(value, scope)
    if cards.players:
        raise senseless(value)
    references.remember(cards, things := chosen(cards, scope, value), scope)
    return things, cards.plural


def _stats(value: Value, pair: tuple[Value, ...] | None, scope: Scope) -> i.Instruction:
    """Each changes by the difference, so that it ends up as the other was."""
    words = value.words if isinstance(value, Phrase) else []
    if not isinstance(value, Phrase) or not all(word.meaning.name in scope.vocabulary.stats for word in words):
        raise senseless(value, "Only cards, zones and stats can be swapped.")
    names, each = [scope.use(word).name for word in words], None
    scope.take(value, "the")
    holder, several = (
        _cards(value.whole, scope) if value.whole else (owner(value, scope, "card", True) or e.THIS, False)
    )
    if value.posts[bool(value.whole) :] or (several and pair):
        raise senseless(value)
    each = scope.fresh() if several else None
    mine = [e.Measure(name, each or holder) for name in names]
    if pair and (value.joiner == "and" or not names[1:]):
        named = sort_of(pair[1], scope) == "amount" and not names[1:]
        other = None if named else _cards(pair[1], scope)[0]
        theirs = [amounts.amount(pair[1], scope)] if named else [e.Measure(name, other) for name in names]
    elif not pair and len(names) == 2 and value.joiner == "and":
        mine, theirs = mine[:1], [mine[1]]
    else:
        raise senseless(value)
    notes, changes = list[i.Instruction](), list[i.Instruction]()
    for first, second in zip(mine, theirs, strict=True):
        if not isinstance(second, e.Measure) or second.name not in scope.vocabulary.stats:
            raise senseless(value)
        for one, two in ((first, second), (second, first)):
            notes.append(i.Note(calculate("minus", two, one), gap := scope.fresh("that many")))
            changes.append(i.Lasting(Modifier(one.name, e.Role(e.Among(one.of)), "add", gap), None))  # type: ignore[arg-type]
    body = i.sequence([*notes, *changes])
    return i.ForEach(each, holder, body) if each else body
