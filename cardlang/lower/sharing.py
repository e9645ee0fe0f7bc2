"""Lowers an amount that is shared out: "deal 3 harm divided as you choose among up to 3 Beasts"."""

from collections.abc import Callable

from cardlang.lower.arguments import value_of
from cardlang.lower.choosing import pick
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Argument, Clause
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e

DIVIDED, AT_RANDOM = "divided among", "divided at random among"


def shared(
    clause: Clause, actor: e.Things, scope: Scope, perform: Callable[[Clause, e.Things, Scope], i.Instruction]
) -> i.Instruction | None:
    if clause.prepositions not in ([DIVIDED], [AT_RANDOM]):
        return None
    form, signature = value_of(clause.arguments[0]), scope.vocabulary.verbs[clause.verb or ""]
    among = defaults.placed(description(form, scope), scope)
    if not among.plural:
        raise senseless(form, "An amount is shared among several.")
    whoever = e.Pick(among.things, 0, None) if not among.indefinite else pick(among, scope)
    each, part = scope.fresh("it"), scope.fresh("that many")
    to = signature.parameters[signature.main].preposition if signature.block and signature.main else "on"
    with scope.having(referents=(*scope.referents, among.referent(each))):
        one = perform(clause._replace(arguments=(Argument(to or "to", so.THE_SAME),)), actor, scope)
    whoever = e.Pick(whoever.among, whoever.least, whoever.most, whoever.random or clause.prepositions == [AT_RANDOM])
    match one:
        case i.Act(verb, _, (total, *rest)) if isinstance(total, e.Amount) and signature.parameters[0].unit:
            return i.Share(total, whoever, each, part, i.Act(verb, one.actor, (part, *rest), source=one.source), actor)
        case i.Change(counter, of, "add", total) if of == each:
            return i.Share(total, whoever, each, part, i.Change(counter, each, "add", part), actor)
    raise senseless(clause, "Only an amount can be shared out.")
