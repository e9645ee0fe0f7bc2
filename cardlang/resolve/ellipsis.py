"""Fills in what a step leaves out because an earlier one has said it: "gain 4 instead", "discard one"."""

from typing import TypeVar

from cardlang.resolve import outcomes
from cardlang.resolve.context import Context
from cardlang.resolve.descriptions import Description
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Bounded, Clause, Located, Phrase, Value, is_word, plain
from cardlang.semantics.mistakes import dangling
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.effects.trees import find

V = TypeVar("V", Phrase, Value)


def with_its_noun(value: V, noun: str | None, kind: str = "measure") -> V:
    """A number with no noun is so much of this."""
    if isinstance(value, Bounded):
        return value._replace(value=with_its_noun(value.value, noun, kind))
    if not (noun and isinstance(value, Phrase) and value.number) or value.number.kind == "SLASHED":
        return value
    return value if value.nouns or value.whole is not None else value._replace(nouns=((so.noun(noun, kind),),))


def last_counter(scope: Context) -> str | None:
    return scope.last.counter if isinstance(scope.last, i.Change) else None


def amount_replaced(noun: str, event: e.Pattern | None, scope: Context) -> e.Amount | None:
    """How much there would have been, in the event or the instruction that is being replaced."""
    verbs = scope.vocabulary.verbs
    if event is not None:
        units = [parameter.unit for parameter in verbs[event.verbs[0]].parameters]
        return event.objects[units.index(noun)].name if noun in units else None
    match scope.last:
        case i.Change(counter, _, "add", amount) if counter == noun:
            return calculate("times", amount, -1) if isinstance(amount, int) and amount < 0 else amount
        case i.Act(verb, _, (int(number), *_)) if verbs[verb].parameters[0].unit == noun:
            return number
    return None


def as_much_as(clause: Clause, scope: Context) -> e.Amount:
    """ "As many as you discarded" counts what that verb was done to, whatever has been done since."""
    found = outcomes.of_verb(clause.verb, scope) or outcomes.number_of("number", scope, clause.verb or "")
    who = plain(clause.subject)
    if (
        found is None
        or clause.negated
        or clause.modal
        or clause.object
        or clause.arguments
        or not (who and who.pronoun)
    ):
        raise dangling(clause)
    if who.stands_for == "you":
        outcomes.require_done_by(found, scope.you, clause, scope)
    scope.use_all((clause.verbs, who, clause.when if is_word(clause.when, "this way") else ()))
    return outcomes.amount_of(found)


def which_cards(phrase: Phrase, verb: str | None, replacing: bool, scope: Context) -> Description:
    """What a number stands for so many of, as in "discard one" or "draw twice that many"."""
    found, last, group = Description(nouns=frozenset(["card"])), scope.last, outcomes.left_over(scope)
    several = outcomes.last_handled(scope, plural=True)
    drawn = several is not None and several.verb == "draw"
    if (
        group
        and verb == "draw"
        and not (group.origin and scope.vocabulary.zones[group.origin.zone].seen_by == "nobody")
    ):
        group = None
    again = isinstance(last, i.Act) and last.verb == verb and last.actor == scope.actor and (phrase.marks or not group)
    earlier = last.objects[0] if isinstance(last, i.Act) and last.objects and (again or replacing) else None
    theirs = last.objects[0] if isinstance(last, i.Act) and last.objects and last.verb == verb and not earlier else None
    if isinstance(theirs, e.Top) and not group and not phrase.posts:  # "draw 1 Spell. They draw 2"
        return found.narrowed(e.Within(theirs.place.zone)) if theirs.place.owner is None else found
    if isinstance(theirs, e.Pick) and find(theirs, e.OfType) and not group:
        raise dangling(phrase)
    if isinstance(earlier, e.Pick) and any(isinstance(post, Located) for post in phrase.posts):
        raise dangling(phrase._replace(posts=()))  # after "1 Spell from play", "1 from your hand" could be any card
    if isinstance(earlier, e.Pick):  # "create a Beast. If ..., create two instead"
        return found.narrowed(earlier.among.test if isinstance(earlier.among, e.Select) else e.Among(earlier.among))
    if isinstance(earlier, e.Top):
        place = earlier.place
        return found.narrowed(e.Within(place.zone), *([e.HeldBy(place.owner)] if place.owner else []))
    if group and not drawn and (not phrase.posts or not phrase.number):
        return found._replace(tests=group.tests, origin=group.origin)
    counted = outcomes.just_counted(scope)
    if counted and phrase.number and not scope.last:  # "if they have 4 Beasts, scatter one"
        return found.narrowed(*e.conjuncts(counted.test))
    if phrase.number and verb != "draw" and scope.kinds():
        raise dangling(phrase)
    lone = phrase.number is not None and not (phrase.posts or phrase.marks)
    if group and drawn and lone and verb not in ("draw", "discard"):  # "draw 2 cards and give one away"
        if scope.choose(phrase, "{} could be of the cards just drawn, or any", None, None):
            return found._replace(tests=group.tests)
    if phrase.number is None or (phrase.number.key == "one" and not drawn and not phrase.posts):
        if scope.kind:
            return found.narrowed(*scope.kind)
        if _follows_a_kind(scope) and verb != "draw":
            raise dangling(phrase)  # after "2 Spells", "one" could be a Spell or any card
    return found


def _follows_a_kind(scope: Context) -> bool:
    done, vocabulary = outcomes.last_handled(scope), scope.vocabulary
    if done and done.verb == "reveal" and done.by not in (None, scope.actor):
        return True
    if not done and any(one.is_one_card for one in scope.referents):  # "when you take this, they take one too"
        return True
    nouns = {*(done.nouns if done else ()), *(name for _, name in scope.names)} - {"card"}
    return any(noun in vocabulary.types or noun in vocabulary.card_types for noun in nouns)
