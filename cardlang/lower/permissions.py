"""Lowers leave to take cards from another zone, and to pay less for them."""

from attrs import evolve

from cardlang.lower import amounts, events
from cardlang.lower.arguments import value_of
from cardlang.lower.joining import Part
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Lapse, Scope
from cardlang.resolve import defaults
from cardlang.resolve.descriptions import Description
from cardlang.resolve.sorts import sort_of
from cardlang.resolve.verb_zones import paid_by
from cardlang.semantics.forms import Argument, Clause, Phrase, is_word
from cardlang.semantics.mistakes import Mistake, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Restriction


def from_elsewhere(clause: Clause, scope: Scope) -> Restriction | None:
    """ "You may play Spells from your discard pile this Turn", "you can play it until your next Turn"."""
    signature, value = scope.vocabulary.verbs.get(clause.verb or ""), clause.object
    if clause.helpers not in (("may",), ("can",)) or signature is None or signature.block is None or value is None:
        return None
    usual = scope.usually(signature.name)
    if (
        signature.needs_permission
        or len(signature.parameters) > 1
        or usual is None
        or sort_of(value, scope) != "things"
    ):
        return None
    if not (scope.timed or clause.modal == "can" or (isinstance(value, Phrase) and value.last and value.last.plural)):
        return None
    branch = scope.branch()
    who = description(clause.subject, branch) if clause.subject else Description(True, known=scope.you)
    branch.mention(who.referent(branch.fresh("they")))
    try:
        cards, usual_zones = description(value, branch), defaults.zones_in(usual.tests)
    except Mistake:
        return None
    elsewhere = defaults.zones_in(cards.tests) - usual_zones or (cards.known is not None and cards.known != e.THIS)
    any_of_them = cards.plural and cards.extent in ("bare", "all")
    if not (usual_zones and elsewhere) or not (
        scope.timed or (scope.standing and (any_of_them or clause.modal == "can"))
    ):
        return None
    doer = description(clause.subject, scope) if clause.subject else Description(True, known=scope.you)
    actor = events.role(doer, clause.subject, scope)
    with scope.having(actor=actor.name or doer.known):
        cards = description(value, scope)
    if not doer.players or clause.arguments or (cards.indefinite and cards.most != 1):
        raise senseless(clause)
    if cards.indefinite and scope.timed:
        scope.lapse = Lapse(e.ALWAYS, None, once=True)
    scope.take(clause, "may", "can")
    card = e.Role(cards.test) if cards.known is not None else events.role(cards, value, scope)
    return Restriction("can", e.Pattern((signature.name,), actor, objects=(card,)))


def reduction(clause: Clause) -> tuple[Clause, Phrase] | None:
    """The clause without "for 2 less", and those words."""
    last = clause.arguments[-1] if clause.arguments else Argument("", Phrase())
    if last.preposition == "for" and isinstance(by := last.value, Phrase):
        if any(is_word(word, "less", "fewer") for word in (*by.determiners, *by.posts)):
            return clause._replace(arguments=clause.arguments[:-1]), by
    return None


def discounted(part: Part, by: Phrase | None, form: object, scope: Scope) -> Part:
    """With no amount it is free, as a verb that pays nothing is anyway."""
    match part:
        case i.Offer(options=options):
            return evolve(part, options=tuple(discounted(one, by, form, scope) for one in options))  # type: ignore[misc]
        case i.Sequence((*earlier, last)):
            return i.sequence([*earlier, discounted(last, by, form, scope)])  # type: ignore[list-item]
        case i.ForEach(body=body):
            return evolve(part, body=discounted(body, by, form, scope))  # type: ignore[arg-type]
        case i.Act(verb):
            paying, stat = paid_by(verb, scope) or (None, None)
            if by is None and stat:
                return evolve(part, discount=i.Discount(stat, None)) if paying == verb else part
            if by is not None and paying and stat:
                return evolve(part, verb=paying, discount=i.Discount(stat, _so_much(by, stat, scope)))
    raise senseless(form, "Nothing is paid for this.")


def _so_much(by: Phrase, stat: str, scope: Scope) -> e.Amount:
    less = [word for word in (*by.determiners, *by.posts) if is_word(word, "less", "fewer")]
    scope.use_all(less)
    rest = by.without("less", "fewer")._replace(posts=tuple(post for post in by.posts if post not in less))
    with scope.having(measuring=stat):
        return amounts.amount(value_of(Argument("for", rest)), scope)
