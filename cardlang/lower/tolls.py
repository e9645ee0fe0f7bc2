"""Lowers a payment that a rule puts on a verb: "your opponent must pay you 1 silver in order to hire a Guard"."""

from collections.abc import Callable

from attrs import evolve

from cardlang.lower import events, prevention
from cardlang.lower.joining import Part
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve.verb_zones import paid_by
from cardlang.semantics import forms as f
from cardlang.semantics import spelling_out as so
from cardlang.semantics.coordination import clause_in
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Restriction, Trigger
from cardlang_engine.effects.normal_forms import calculate, compare
from cardlang_engine.effects.trees import find


def toll(
    price: f.Statement, body: f.Statement, scope: Scope, lower: Callable[[f.Statement, Scope], i.Instruction]
) -> list[Part] | None:
    """Whoever cannot pay cannot do it, and whoever does it pays."""
    paying, doing = clause_in(price), clause_in(body)
    if not (paying and doing and paying.helpers == ("must",) and paying.subject and scope.home in ("card", "rule")):
        return None
    if not (scope.standing or scope.timed) or any(getattr(one, "adjuncts", None) for one in (price, body)):
        return None
    scope.take(paying, "must")
    event = events.pattern(doing, scope, description(paying.subject, scope))
    event = evolve(event, actor=prevention.named(event, scope).actor) if event.actor.test != e.Among(e.YOU) else event
    payer = event.actor.name or e.YOU
    with scope.having(subject=(payer, frozenset(["base", "third"])), price="colon"):
        payment = lower(f.Step(so.helped(paying._replace(subject=None))), scope)
    losses = [one for one in find(payment, i.Change) if one.of == payer and one.how == "add"]
    if len(losses) != 1 or find(payment, i.Act):
        raise senseless(price, 'For a price other than a counter, write "As a cost, ...".')
    counter, due, barred = losses[0].counter, calculate("times", losses[0].amount, -1), event
    verb, stat = paid_by(event.verbs[0], scope) or (None, None)
    if verb and stat and not event.verbs[1:] and scope.vocabulary.stats[stat].text("Paid in") == counter:
        card = event.objects[0].name or e.THIS  # its own price comes out of the same purse
        due, barred = calculate("plus", e.Measure(stat, card), due), evolve(event, verbs=(verb,))
    short = compare(e.Measure(counter, payer), "<=", calculate("minus", due, 1))
    return [Restriction("cannot", barred, short), Trigger(event, payment)]
