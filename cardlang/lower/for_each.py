"""Lowers "for each", which repeats an instruction or multiplies an amount: by a number of cards, or by a counter."""

from attrs import evolve

from cardlang.lower import amounts, possession
from cardlang.lower.choosing import choice
from cardlang.lower.joining import Part, instruction_of
from cardlang.lower.keywords import ITSELF
from cardlang.lower.noun_phrases import description
from cardlang.lower.numbers import rounding
from cardlang.lower.scope import Scope
from cardlang.lower.wrapping import Wrap, multiplied
from cardlang.resolve import defaults, outcomes
from cardlang.resolve.referents import Referent
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Manner, Phrase, Qualifier, Relative, Value
from cardlang.semantics.mistakes import misfit, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Modifier
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find, replace


def for_each(form: Manner, scope: Scope) -> Wrap:
    value, up = rounding(form.value, scope)
    value, each, things, had = _of_cards(value, scope), scope.fresh("it"), None, None
    per: e.Operator = "divided up by" if up else "divided by"
    leads = not scope.ends_a_step
    if (excess := _in_excess(value, scope)) is not None:
        times = excess
    elif sort_of(value, scope) == "amount":
        times = amounts.faces_shown(value, scope) or _so_much(value, per, scope)
    elif isinstance(value, Phrase) and "different" in value.marks:
        step = scope.use(value.number) if value.number and value.number.kind == "NUMBER" else None
        times = calculate(per, amounts.counted(None, value._replace(number=None) if step else value, scope), step or 1)
        scope.mention(Referent(each, "card", nouns=frozenset(["card"])))
    else:
        if isinstance(value, Phrase) and value.is_word("opponent") and not (value.marks or value.number or value.owner):
            value = value._replace(determiners=so.phrase("an").determiners)
        cards = description(value, scope)
        shown = possession.among_those_shown(cards, scope)
        if scope.vocabulary.had_anywhere and scope.home == "card" and not shown and defaults.says_only_what(cards):
            had = calculate(per, e.Count(possession.held(cards, scope.you, None, scope).things), cards.least)
        cards = shown or defaults.placed(cards, scope)
        if cards.least != cards.most or cards.extent in ("no", "down to"):
            raise senseless(value)
        scope.used |= cards.counting
        times = calculate(per, e.Count(cards.things), cards.least)
        if cards.least == 1 and not cards.or_players:
            things = cards.things
            scope.mention(cards.referent(each))

    def wrap(parts: list[Part]) -> list[Part]:
        if things is not None and (each in find(tuple(parts), e.Ref) or _is_kept_open(parts, each, form, scope)):
            return [
                i.ForEach(each, things, instruction_of(parts, form, scope), scope.whoever_starts(), scope.in_secret())
            ]
        if each in find(tuple(parts), e.Ref):
            raise senseless(form, "These are only counted, so the text cannot speak of each. Count each kind apart.")
        scope.forget(lambda one: one.things == each)
        outcomes.forget_plain_numbers(scope)
        if leads and scope.home == "card" and any(find(act.objects[1:], e.Pick) for act in find(tuple(parts), i.Act)):
            return [i.Repeat(times, instruction_of(parts, form, scope))]  # each time is a new choice
        ready = [part for part in parts[:-1] if isinstance(part, i.Act) and part.verb.startswith("choose")]
        if ready and isinstance(parts[-1], Ability | i.Lasting):
            return [*ready, *(multiplied(part, times, form, scope) for part in parts[len(ready) :])]
        return [multiplied(part, had if had and _is_its_worth(part, scope) else times, form, scope) for part in parts]

    return wrap


def one_at_a_time(body: i.Instruction, form: object, scope: Scope) -> i.Instruction:
    """The cards are chosen together, and then each is dealt with in full before the next."""
    first, *rest = i.steps_of(body) or (body,)
    if not isinstance(first, i.Act) or first.result is None or (main := scope.vocabulary.verbs[first.verb].main) != 0:
        raise senseless(form)
    each = scope.fresh("it")
    if first.verb == "choose":
        return i.sequence(
            [first, i.ForEach(each, first.result, i.sequence(replace(tuple(rest), {first.result: each})))]
        )
    steps = [
        evolve(first, objects=(each, *first.objects[1:]), result=None),
        *replace(tuple(rest), {first.result: each}),
    ]
    return i.sequence(
        [
            choice(False, first.actor, first.objects[main], first.result),
            i.ForEach(each, first.result, i.sequence(steps)),
        ]
    )


def _in_excess(value: Value, scope: Scope) -> e.Amount | None:
    """ "Each Beast you have in excess of your opponent"."""
    match value:
        case Phrase(posts=(*others, Relative("gapped", (having,)) as mine, Qualifier("THAN", word, rival))):
            if word.meaning == "in excess of" and scope.use(word):
                theirs = mine._replace(clauses=(having._replace(subject=rival),))
                counts = (amounts.counted(None, value._replace(posts=(*others, one)), scope) for one in (mine, theirs))
                return e.Arithmetic("at least", calculate("minus", *counts), 0)
    return None


def _is_kept_open(parts: list[Part], each: e.Ref, form: Manner, scope: Scope) -> bool:
    """After "for each Beast, roll a die", the next sentence may be about each one. The whole text will show."""
    rolls = len(parts) == 1 and isinstance(parts[0], i.Roll | i.TakeTest) and scope.goes_on
    if rolls and scope.choose(form, "{} could be for one roll at a time, or for all the dice together", None, None):
        scope.awaited += (each,)
        return True
    return False


def _of_cards(value: Value, scope: Scope) -> Value:
    """In "for every 2 you discard", they are cards."""
    gapped = isinstance(value, Phrase) and not value.nouns and value.number and value.posts
    if gapped and isinstance(value, Phrase) and isinstance(last := value.posts[-1], Relative):
        if outcomes.of_verb(last.clauses[0].verb, scope):
            return value._replace(nouns=((so.noun("card"),),))
    return value


def _so_much(value: Value, per: e.Operator, scope: Scope) -> e.Amount:
    """ "For each coin you have", "per 2 wounds on it", "per $2 it costs"."""
    step = 1
    if isinstance(value, Phrase) and value.number and value.number.kind == "NUMBER":
        if not value.posts and not value.nouns:  # "for each 6" of some dice
            raise senseless(value, "Say of what.")
        if (price := _price(value, scope)) or (
            value.nouns and not isinstance(amounts.of_dice(value, scope.branch()), e.Showing)
        ):
            step, value = scope.use(value.number), value._replace(number=None)
            if price:
                return calculate(per, price, step)
    whole = (isinstance(value, Phrase) and _price(value, scope)) or amounts.amount(value, scope)
    if isinstance(whole, e.Level) or step < 1:
        raise misfit(value, "something that can be counted")
    return calculate(per, whole, step)


def _price(value: Phrase, scope: Scope) -> e.Amount | None:
    last, vocabulary = value.posts[0] if len(value.posts) == 1 else None, scope.vocabulary
    clause = last.clauses[0] if isinstance(last, Relative) and last.how == "gapped" else None
    stat = vocabulary.stat_verbs.get(clause.verb or "") if clause else None
    if not (clause and stat and clause.subject) or clause.helpers or clause.object:
        return None
    if value.last and value.last.name != vocabulary.stats[stat].text("Paid in"):
        return None
    scope.use_all((clause.verbs, value.words[-1:]))
    with scope.having(measuring=stat):
        return amounts.amount(clause.subject, scope)


def _is_its_worth(part: Part, scope: Scope) -> bool:
    """ "Worth 1 fame per Beast" counts those that its owner has."""
    return (
        isinstance(part, Modifier)
        and part.subject.test == ITSELF.test
        and part.measure not in scope.vocabulary.stat_verbs.values()
    )
