"""Lowers the objects of a verb that are numbers: "3 wounds", "2 archers", "on the left"."""

from collections.abc import Sequence

from cardlang.lexicon.vocabulary import Signature
from cardlang.lower import amounts, numbers
from cardlang.lower.arguments import usage, value_of
from cardlang.lower.portions import portion
from cardlang.lower.scope import Scope
from cardlang.resolve.ellipsis import with_its_noun
from cardlang.resolve.referents import Referent
from cardlang.semantics.forms import Argument, Clause, Phrase, Value, plain, unbounded
from cardlang.semantics.mistakes import Mistake, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e


def _counts_levels(signature: Signature, index: int) -> bool:
    """Whether the next object says which level this one is a number of."""
    following = signature.parameters[index + 1 : index + 2]
    return bool(following and following[0].levels and following[0].preposition is None)


def names_a_scale(phrase: Phrase, scope: Scope) -> bool:
    """A stat with levels of its own is one too."""
    return phrase.last is not None and (phrase.last.kind == "scale" or phrase.last.name in scope.vocabulary.suits)


def _any_level(value: Value, scope: Scope) -> e.Pick | None:
    """ "A colour", "a random colour"."""
    phrase = plain(value)
    if phrase is None or not names_a_scale(phrase, scope) or not scope.take(phrase, "a", "an", "any"):
        return None
    assert phrase.last is not None
    random = phrase.words[0].meaning.name == "random"
    scope.use_all(phrase.words[-1 - random :])
    return e.Pick(e.Levels(phrase.last.name, len(scope.vocabulary.scales[phrase.last.name]) - 1), random=random)


def choice(value: Value, actor: e.Things, scope: Scope) -> i.Act:
    pick = _any_level(value, scope)
    if pick is None or not isinstance(pick.among, e.Levels):
        raise senseless(value)
    scale, result = pick.among.scale, scope.fresh(f"that {pick.among.scale}")
    scope.mention(Referent(result, "number", label=scale, levels=scope.vocabulary.scales[scale], verb="choose"))
    return i.Act(f"choose {scale}", actor, (pick,), result)


def number_choice(clause: Clause, phrase: Phrase, actor: e.Things, scope: Scope) -> i.Act:
    """ "Choose a number from 1 to 5"."""
    result, span = scope.fresh("that number"), _span(clause, phrase, scope)
    scope.mention(Referent(result, "number", nouns=frozenset(["number"]), label="number", verb="choose"))
    return i.Act("choose number", actor, (span,), result)


def span_in(clause: Clause, signature: Signature, scope: Scope) -> tuple[Clause, e.Pick | None]:
    """ "Bid a number from 1 to 5" offers those that the verb allows."""
    phrase = plain(clause.object)
    if [one.kind for one in signature.parameters] != ["number"] or not (phrase and phrase.is_word("number")):
        return clause, None
    if phrase.marks not in (("a",), ("any",)):
        return clause, None
    return clause._replace(arguments=()), _span(clause, phrase, scope)


def _span(clause: Clause, phrase: Phrase, scope: Scope) -> e.Pick:
    ends = [value_of(one) for one in clause.arguments]
    span = plain(ends[0]) if clause.prepositions == ["from"] else None
    if span and span.number and span.number.kind == "RANGE":
        least, most = scope.use(span.number)
    elif clause.prepositions == ["from", "to"]:
        least, most = (amounts.amount(end, scope) for end in ends)
    else:
        raise senseless(phrase, 'Say between which, as in "a number from 1 to 5".')
    scope.use_all((phrase.determiners, phrase.words[-1]))
    return e.Pick(e.Numbers(least, most))


def _value(signature: Signature, index: int, value: Value, scope: Scope) -> dict[int, e.Value]:
    parameter = signature.parameters[index]
    if parameter.levels and (open_ended := _any_level(value, scope)):
        if scope.vocabulary.scales[getattr(open_ended.among, "scale", "")] != parameter.levels:
            raise Mistake("wrong-kind", f'{{}} does not go with "{signature.word}"', value, usage(signature), weak=True)
        if not open_ended.random:
            return {index: open_ended}
        scope.prelude += (drawn := choice(value, scope.doer, scope),)
        return {index: drawn.result or 0}
    if isinstance(value, Phrase) and value.marks + tuple(getattr(one, "meaning", "") for one in value.posts) in (
        ("more",),
        ("less",),
    ):
        value = with_its_noun(value, parameter.unit, "unit")
    if _counts_levels(signature, index):
        if found := portion(value, scope, "level"):
            with scope.having(levels=signature.parameters[index + 1].levels):
                return {index: found[1], index + 1: numbers.level(found[0], scope)}
    elif parameter.unit and (found := portion(value, scope, "measure", "unit")):
        if found[0].meaning.name == parameter.unit:
            return {index: found[1]}
    else:
        with scope.having(levels=parameter.levels):
            number = amounts.amount(value, scope)
        if not parameter.levels or isinstance(number, e.Level) or numbers.levels_of(number, scope) == parameter.levels:
            return {index: number}
    raise Mistake("wrong-kind", f'{{}} does not go with "{signature.name}"', value, usage(signature), weak=True)


def values(signature: Signature, given: Sequence[Argument | None], scope: Scope) -> dict[int, e.Value]:
    """Each number that an instruction gives, or that its scale's `Usually` fills in, by its place."""
    found: dict[int, e.Value] = {}
    for index, (parameter, argument) in enumerate(zip(signature.parameters, given, strict=True)):
        if parameter.kind != "number":
            continue
        if argument is not None:
            found |= _value(signature, index, value_of(argument), scope)
        elif rank := scope.vocabulary.usual_levels.get(parameter.levels):
            found.setdefault(index, e.Level(parameter.levels[rank], rank))
        if parameter.unit and isinstance(value := found.get(index), e.Amount) and scope.home == "card":
            value = found[index] = scope.kept(value)
            scope.mention(Referent(e.YOU, "number", nouns=frozenset([parameter.unit, signature.name]), value=value))
    return found


def role(signature: Signature, index: int, given: Sequence[Argument | None], scope: Scope) -> e.Role:
    """A number's part in an event: any, as in "wounds", or some, as in "2 or more wounds"."""
    parameter, name = signature.parameters[index], scope.fresh("that many")
    is_level = index > 0 and _counts_levels(signature, index - 1)
    argument, nouns = given[index - is_level], frozenset(filter(None, [parameter.unit, signature.word]))
    scope.mention(
        Referent(name, "place" if parameter.levels else "number", nouns=nouns, levels=parameter.levels, pronoun=False)
    )
    if argument is None:
        return e.Role(None, name)
    value, each = value_of(argument), scope.fresh("it")
    bounds, inner = unbounded(value)
    phrase = plain(inner)
    test: e.Test
    if phrase and phrase.last and (phrase.last.name == parameter.unit or is_level or _counts_levels(signature, index)):
        scope.take(phrase, "a", "an", "any")
        scope.use(phrase.words[-1])
        if is_level:
            with scope.having(levels=parameter.levels):
                test = e.Compare(each, "==", numbers.level(phrase.words[0], scope))
        elif phrase.number is not None:
            test = amounts.limited(each, bounds, phrase.or_more, numbers.numeral(phrase.number, scope), scope)
        else:
            test = e.Compare(each, ">=", 1)
    else:
        with scope.having(referents=(*scope.referents, Referent(each, "number", levels=parameter.levels))):
            test = amounts.compared(each, value, scope)
    return e.Role(e.Such(each, test), name)
