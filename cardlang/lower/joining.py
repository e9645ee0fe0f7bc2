"""Joins each instruction to the ones before it, and threads "if you do" and "otherwise" into them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Literal, TypeAlias

from attrs import evolve, field, frozen

from cardlang.lower.scope import Scope
from cardlang.resolve.pronouns import are_players
from cardlang.semantics.mistakes import Mistake, unclear
from cardlang.sources.limits import MOST_NESTING
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Modifier, Replacement, StateRule, Trigger
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import depth, find, normalise, rewrite, walk


@frozen
class Follow:
    """An instruction that hangs on how the one before it went. "within" is the rest of a "you may".

    `said` is the words that open it, in their plain form.
    """

    how: Literal["did", "did not", "otherwise", "within", "paid", "instead", "limit", "tie"]
    body: i.Instruction
    said: str = field(default="", eq=False)
    instead: bool = False  # "if you do, ... instead", of what would have happened


CHOSEN = i.Act("choose")  # "on a tie, you choose"
Part: TypeAlias = i.Instruction | Ability | Follow
Join: TypeAlias = Callable[[i.Instruction, i.Instruction | Follow, Scope], i.Instruction]


def last_of(instruction: i.Instruction) -> i.Instruction:
    """Its last step or, where that is a loop, the last step within."""
    last = (i.steps_of(instruction) or (i.NOTHING,))[-1]
    return last_of(last.body) if isinstance(last, i.ForEach) else last


def kinds_of(effect: object) -> set[str]:
    """The verbs that it does, and the counters and stats that it changes."""
    verbs = {act.verb for act in find(effect, i.Act)} - {"choose", "choose player", "look at"}
    return verbs | {one.counter for one in find(effect, i.Change)} | {one.measure for one in find(effect, Modifier)}


def names_made(effect: object) -> set[e.Ref]:
    """The names that an effect gives to things as it runs."""
    names = (
        node.name if isinstance(node, e.Role) else getattr(node, "result", None) or getattr(node, "each", None)
        for node in walk(effect)
    )
    return {name for name in names if name is not None}


def refers_into(part: Part, effect: object) -> bool:
    if isinstance(part, Follow):
        return True
    borrowed = set(find(part, e.Ref)) - {e.YOU, e.THIS}
    borrowed = borrowed and borrowed - names_made(part)
    return bool(borrowed) and not borrowed.isdisjoint(names_made(effect))


def join(before: i.Instruction, part: i.Instruction | Follow, scope: Scope) -> i.Instruction:
    scope.so_far = _joined(before, part, scope)
    could_be_deep = isinstance(part, Follow) and len(scope.passage.text) > 4 * MOST_NESTING
    if could_be_deep and depth(scope.so_far, (i.If, i.Attempt)) > MOST_NESTING:
        raise Mistake("limit", f"This is nested more deeply than the limit of {MOST_NESTING}", None)
    return scope.so_far


def _joined(before: i.Instruction, part: i.Instruction | Follow, scope: Scope) -> i.Instruction:
    """An instruction that speaks of "they" or "the roll" from a loop over players is part of that loop."""
    if before is i.NOTHING and not isinstance(part, Follow):
        return part
    *earlier, last = i.steps_of(before) or (i.NOTHING,)
    if isinstance(part, Follow) and part.how == "tie":
        return _on_a_tie([*earlier, last], part.body)
    if isinstance(part, Follow) and part.how == "limit" and isinstance(part.body, i.If) and last != i.NOTHING:
        return evolve(part.body, then=marked(before, part.body.then))
    if isinstance(part, Follow) and part.how == "instead" and (alike := _alike([*earlier, last], part.body)):
        return _replaced([*earlier, last], alike, part, scope)
    if isinstance(last, i.ForEach) and refers_into(part, last):
        by_each = any(act.actor == last.each for act in find(i.steps_of(last.body)[-1:], i.Act))
        if by_each and isinstance(part, Follow) and part.said.startswith("if you"):
            raise Mistake("no-referent", 'Several players did this. Write "if they do".', None)
        shared_out = any(one.operator.startswith("divided") for one in find(part, e.Arithmetic))
        if by_each and shared_out and last.each not in find(part, e.Ref):  # halves of each add up to less
            message = "This could count each player's cards apart, or all of them together"
            raise unclear(message, None, "Count them one by one.")
        loops = (one for one in find(part, i.ForEach) if are_players(one.things, scope))
        about_all = any(one.players for test in find(part, i.If) for one in find(test.condition, e.Select))
        if are_players(last.things, scope) and (next(loops, None) or about_all) and not _only_of(part, last.each):
            hint = 'The players act one at a time, so say it of each: "If they did, ...".'
            raise unclear("This speaks of all the players, and of what each has just done", None, hint)
        return i.sequence([*earlier, evolve(last, body=join(last.body, part, scope))])
    if isinstance(last, i.Lasting) and isinstance(last.ability, Trigger | Replacement) and refers_into(part, last):
        return i.sequence([*earlier, evolve(last, ability=continued(last.ability, part, scope))])
    over = isinstance(last, i.Lasting | i.Rounds | i.Repeat) and scope.home == "card" and not isinstance(part, Follow)
    if over and refers_into(part, last):
        message = "This points back to cards that an earlier sentence takes one at a time"
        raise Mistake("no-referent", message, None, "Name them again.")
    if isinstance(part, i.Lasting) and (watched := _watched_from_the_start(last, part, scope)):
        return i.sequence([*earlier, watched])
    if isinstance(last, i.Attempt) and last.cost and last.then == i.NOTHING and not isinstance(part, Follow):
        return i.sequence([*earlier, evolve(last, then=part)])  # what follows "As a cost, ..." is what it pays for
    if isinstance(part, Follow) and part.how == "otherwise" and (cases := _cases_of_a_roll([*earlier, last]))[1:]:
        return i.sequence([before, i.If(negate(e.any_of(cases)), part.body)])
    if isinstance(part, Follow):
        return i.sequence([*earlier, _follow(last, part, scope)])
    if isinstance(last, i.ForEach | i.Rounds | i.Lasting):
        forget(last, scope)
    return i.sequence([before, part])


def _only_of(part: Part, player: e.Ref | None) -> bool:
    """Whether each other player that it speaks of is counted from this one, as "their opponents" are."""
    others = [*(one.things for one in find(part, i.ForEach)), *(one for one in find(part, e.Select) if one.players)]
    return all(isinstance(one, e.Related) and one.of == player for one in others)


def continued(
    ability: Trigger | Replacement | StateRule, part: i.Instruction | Follow, scope: Scope, joined: Join = join
) -> Trigger | Replacement | StateRule:
    """An ability with one more sentence. "If you do, ... instead" makes a replacement of "when you would"."""
    if (
        isinstance(part, Follow)
        and part.instead
        and not isinstance(ability, StateRule)
        and isinstance(ability.event, e.Pattern)
    ):
        if isinstance(ability, Replacement) or ability.before:
            body = joined(ability.body, evolve(part, instead=False), scope)
            return Replacement(ability.event, body, ability.condition)
    return evolve(ability, body=joined(ability.body, part, scope))


def _watched_from_the_start(last: i.Instruction, waiting: i.Lasting, scope: Scope) -> i.Instruction | None:
    """In "deal 2 harm to a Beast. If it dies this Turn, ...", it may die of that very harm."""
    if not isinstance(waiting.ability, Trigger | Replacement):
        return None
    watched = find(waiting.ability.event, e.Ref)
    deed = last.body if isinstance(last, i.ForEach) and last.things in watched else last
    if not isinstance(deed, i.Act) or not (main := scope.vocabulary.verbs[deed.verb].main):
        return None
    if deed.verb in getattr(waiting.ability.event, "verbs", (deed.verb,)):
        return None
    if deed is not last or (deed.objects[main] in watched and deed.objects[main] not in (e.YOU, e.THIS)):
        return i.sequence([waiting, last])
    if deed.result is None or deed.result not in watched:
        return None
    choosing = i.Act("choose", deed.actor, deed.objects[main : main + 1], deed.result)
    objects = (*deed.objects[:main], deed.result, *deed.objects[main + 1 :])
    return i.sequence([choosing, waiting, evolve(deed, objects=objects, result=None)])


def marked(body: i.Instruction, mark: i.Instruction) -> i.Instruction:
    """Counts a use of something that can be used only so often. To decline it, or to fail to pay, is no use of it."""
    if isinstance(body, i.Offer):
        return evolve(body, options=tuple(i.sequence([option, mark]) for option in body.options))
    if isinstance(body, i.Attempt):
        return evolve(body, then=i.sequence([mark, body.then]))
    return i.sequence([mark, body])


def paid_for(before: i.Instruction, part: i.Instruction | Follow, scope: Scope) -> i.Instruction:
    """After "price: effect", the rest of the line is part of what the price buys."""
    *earlier, last = i.steps_of(before) or (i.NOTHING,)
    limits_it = isinstance(part, Follow) and part.how == "limit"
    if isinstance(last, i.Attempt) and last.cost and last.otherwise == i.NOTHING and not limits_it:
        return i.sequence([*earlier, evolve(last, then=join(last.then, part, scope))])
    return going_on(before, part, scope)


def with_its_prices(own: i.Instruction, prices: int, scope: Scope) -> i.Instruction:
    """Several "price: effect" lines are a choice. "As a cost, ..." pays for the rest, even where it comes last."""
    *earlier, last = steps = i.steps_of(own) or (i.NOTHING,)
    if prices == len(steps) > 1:
        return i.Offer(scope.you, tuple(steps))
    if isinstance(last, i.Attempt) and last.cost and last.then == last.otherwise == i.NOTHING and not prices:
        if not earlier or refers_into(last, tuple(earlier)):
            hint = 'Say after it what it buys, or write "When this is played, ...".'
            raise scope.passage.error("missing-words", "This cost pays for nothing", hint)
        return evolve(last, then=i.sequence(earlier))
    return own


def going_on(before: i.Instruction, part: i.Instruction | Follow, scope: Scope) -> i.Instruction:
    """After "At the start of your next Turn, ...", a sentence that opens with "Then" waits too."""
    *earlier, last = i.steps_of(before) or (i.NOTHING,)
    if not (isinstance(last, i.Lasting) and isinstance(last.ability, Trigger)) or isinstance(part, Follow | i.Lasting):
        return join(before, part, scope)
    waiting = i.steps_of(last.ability.body)
    if normalise(tuple(earlier[-len(waiting) :])) == normalise(tuple(waiting)):  # "now and at ..."
        message = "This could be for now, for later or for both"
        raise unclear(message, None, "Make it one sentence.")
    return i.sequence([*earlier, evolve(last, ability=continued(last.ability, part, scope))])


def _cases_of_a_roll(steps: list[i.Instruction]) -> list[e.Test]:
    """After "On a 1, ... On a 2, ...", "otherwise" is for any other roll. So it is with the types of one card."""
    cases = takewhile(lambda step: isinstance(step, i.If) and step.otherwise == i.NOTHING, reversed(steps))
    tests = [step.condition for step in cases if isinstance(step, i.If)]
    typed = [one for one in tests if isinstance(one, e.Matches) and isinstance(one.test, e.OfType | e.Named)]
    if typed == tests and len({one.things for one in typed}) == 1:
        return tests
    return [one for one in tests if find(one, e.Rolled)]


def _alike(steps: list[i.Instruction], other: i.Instruction) -> list[int]:
    """The latest steps of the kinds that `other` has, unless that is just the last one."""
    latest = {kind: index for index, step in enumerate(steps) for kind in kinds_of(step)}
    for index, step in enumerate(steps):  # of several of a kind, it is the one for the same player
        latest |= {kind: index for kind, _ in _who_does_what(step) & _who_does_what(other)}
    found = sorted({latest[kind] for kind in kinds_of(other) & latest.keys()})
    return [] if found == [len(steps) - 1] else found


def _who_does_what(effect: object) -> set[tuple[str, object]]:
    acts = {(act.verb, act.actor) for act in find(effect, i.Act) if act.verb in kinds_of(act)}
    return {*acts, *((one.counter, one.of) for one in find(effect, i.Change))}


def _replaced(steps: list[i.Instruction], alike: list[int], part: Follow, scope: Scope) -> i.Instruction:
    """In "+2 Cards. +1 fame. If ..., +3 Cards instead", the fame stays."""
    old = i.sequence(steps[index] for index in alike)
    later = tuple(step for index, step in enumerate(steps) if index > alike[0] and index not in alike)
    tangled = refers_into(part.body, later) or any(refers_into(step, old) for step in later)
    if tangled or (refers_into(part.body, old) and not isinstance(old, i.Act)):
        raise Mistake("no-referent", "Instead of what? {} does not say", None)
    return i.sequence([*steps[: alike[0]], _in_place_of(old, part.body, scope), *later])


def _in_place_of(last: i.Instruction, other: i.Instruction, scope: Scope) -> i.Instruction:
    """Where both are done to the same cards, those are chosen first."""
    first: list[i.Instruction] = []
    if isinstance(last, i.Act) and last.result and refers_into(other, last):
        verbs = scope.vocabulary.verbs
        main, word = verbs[last.verb].main or 0, verbs[last.verb].word
        to_a_place = (one for one in verbs.values() if one.word == word and "place" in [p.kind for p in one.parameters])
        if last.verb != "move" and kinds_of(other) == {"move"} and any(to_a_place):
            raise unclear(f'Is it still "{verbs[last.verb].past}"?', None, f'Write "{word} it to ... instead".')
        asked = other.condition if isinstance(other, i.If) else None
        wanted = {part for one in find(last.objects[main], e.Select) for part in e.conjuncts(one.test)}
        if isinstance(asked, e.Matches) and asked.things == last.result and negate(asked.test) in wanted:
            raise Mistake(
                "no-referent",
                "Such a card cannot be chosen for the first instruction",
                None,
                'Start with "Choose ...".',
            )
        first = [i.Act("choose", last.actor, last.objects[main : main + 1], last.result)]
        last = evolve(last, objects=(*last.objects[:main], last.result, *last.objects[main + 1 :]), result=None)
    if isinstance(other, i.If):
        return i.sequence([*first, evolve(other, otherwise=last)])
    return i.sequence([*first, i.Attempt(other, i.NOTHING, last)])


def forget(effect: object, scope: Scope) -> None:
    """What a loop or a trigger names means nothing once the text has moved on from it."""
    gone = names_made(effect)
    scope.forget(lambda one: not gone.isdisjoint(find(one.things, e.Ref)))


def forget_the_other_branch(scope: Scope) -> None:
    """What an "if" would have chosen was not chosen where "otherwise" applies."""
    branch = last_of(scope.so_far or i.NOTHING)
    while isinstance(branch, i.If | i.Attempt):
        forget(branch.then, scope)
        branch = branch.otherwise


def _on_a_tie(steps: list[i.Instruction], body: i.Instruction) -> i.Instruction:
    """ "No effect on a tie" is about the instruction that picks out the highest or the lowest of something."""
    index, found = next(
        ((n, one) for n, step in reversed(list(enumerate(steps))) for one in find(step, e.Extreme)), (0, None)
    )
    if found is None:
        raise Mistake("no-referent", 'Nothing before "on a tie" is about the highest or the lowest of something', None)
    if body == CHOSEN:
        if not any(pick.among == found for pick in find(steps[index], e.Pick)):
            raise Mistake("no-referent", "Nothing is chosen here: all that are tied are meant", None)
        return i.sequence(steps)
    each = e.Ref(-found.each.number)  # a name is given once, so the test needs one of its own
    tied = e.Compare(e.Count(rewrite(found, lambda node: each if node == found.each else node)), ">=", 2)
    return i.sequence([*steps[:index], i.If(negate(tied), i.sequence(steps[index:]), body)])


def _is_about_you(condition: e.Test) -> bool:
    return e.YOU in find(condition, e.Ref) and not find(condition, e.Related)


def _is_a_gain(change: i.Change) -> bool:
    return change.how == "add" and isinstance(change.amount, e.Ref)


def _follow(last: i.Instruction, part: Follow, scope: Scope) -> i.Instruction:
    how, body = part.how, part.body
    if how == "instead" and last != i.NOTHING and not (refers_into(body, last) and not isinstance(last, i.Act)):
        return _in_place_of(last, body, scope)
    if part.said == "if there can be none" and isinstance(last, i.Act) and (picks := find(last.objects, e.Pick)):
        return i.If(e.Compare(e.Count(picks[0].among), ">=", 1), last, body)
    if how == "paid" and isinstance(last, i.Attempt) and last.cost and last.then == i.NOTHING:
        return evolve(last, then=body)
    if how == "paid" or (how == "did" and isinstance(last, i.Change) and not (part.instead or _is_a_gain(last))):
        return i.Attempt(last, body, cost=not isinstance(last, i.Offer))
    if how == "instead" or part.instead:
        raise Mistake("no-referent", "Instead of what? {} does not say", None)
    if (
        how == "did"
        and isinstance(last, i.If)
        and not isinstance(i.steps_of(last.then)[-1], i.Offer | i.Act | i.Change)
    ):
        return evolve(last, then=i.sequence([last.then, body]))
    if how == "within" and isinstance(last, i.Offer):
        return evolve(last, options=tuple(join(option, body, scope) for option in last.options))
    if isinstance(last, i.If | i.Attempt) and how != "within":
        # After "If you have a Beast, gain 2 fame", "if you don't" is about the Beast.
        optional = any(isinstance(node, i.Offer | i.Attempt) for node in walk(last.then))
        denies = not optional and "can" not in part.said
        about_a_card = (
            isinstance(last, i.If) and part.said == "if you do not" and e.YOU not in find(last.condition, e.Ref)
        )
        if isinstance(last, i.If) and part.said == "if they do not" and denies and _is_about_you(last.condition):
            raise Mistake("no-referent", "Nothing says what it is that they do not do", None, "Say it in full.")
        if about_a_card and denies and not find(last, e.Rolled):
            raise unclear(
                '"If you do not" could be about either of two earlier sentences',
                None,
                'Put it straight after what you might not do, or write "Otherwise".',
            )
        opposite = how == "otherwise" or (how == "did not" and (isinstance(last, i.Attempt) or denies))
        if opposite and refers_into(body, last.then):
            raise Mistake(
                "no-referent",
                "This points back to a card that is only chosen in the other case",
                None,
                "Choose it first.",
            )
        if opposite and last.otherwise == i.NOTHING:
            return evolve(last, otherwise=body)
        if opposite and isinstance(last.otherwise, i.If):
            return evolve(last, otherwise=_follow(last.otherwise, part, scope))
        if how == "did" and isinstance(last, i.Attempt) and last.then == i.NOTHING:
            return evolve(last, then=body)
    if isinstance(last, i.If | i.Attempt):
        if how != "otherwise" and last.then != i.NOTHING:
            return evolve(last, then=join(last.then, part, scope))
    elif (
        isinstance(last, i.Offer)
        and not last.optional
        and how == "did"
        and not all(find(one, e.Pick) for one in last.options)
    ):
        raise unclear('"If you do" could be about any of the options', None, "Put it inside the option that it is for.")
    elif isinstance(last, i.Offer) or (isinstance(last, i.Act | i.Change | i.Repeat) and how != "otherwise"):
        return i.Attempt(last, body) if how == "did" else i.Attempt(last, i.NOTHING, body)
    wanted = 'an "if" or a "may"' if how == "otherwise" else "an instruction that can fail or be declined"
    raise Mistake("no-referent", f'"{part.said.capitalize()}" must come straight after {wanted}', None)


def timely(part: Part, form: object, scope: Scope) -> i.Instruction | Follow:
    """A part as something to do now. Standing text can be that only if it says how long it lasts."""
    if (isinstance(part, Trigger) and isinstance(part.event, i.Moment)) or (
        isinstance(part, StateRule) and not part.anew
    ):
        return i.Lasting(part, None, once=True)
    if isinstance(part, Ability):
        hint = 'Add "this Turn" or "until the end of ...". Text that always applies stands in a sentence of its own.'
        raise Mistake("no-duration", "For how long? {} does not say", form, hint)
    return part


def instruction_of(parts: Sequence[Part], form: object, scope: Scope) -> i.Instruction:
    whole: i.Instruction = i.NOTHING
    for part in parts:
        whole = join(whole, timely(part, form, scope), scope)
    return whole
