"""Cards that "it" does not mean, as the one discarded in "When this fights, discard a card. It gets +2 Might"."""

from cardlang.compiler.clauses import Clause
from cardlang.compiler.phrases import plain
from cardlang.compiler.scope import Mention, Mistake, Scope
from cardlang.compiler.verb_zones import gets_rid, zones_of
from cardlang.syntax.trees import Node


def passed_over(clause: Clause, scope: Scope) -> tuple[Mention, ...]:
    """If the clause changes "it" where it lies, the cards that this text has sent to an open pile off the table."""
    if not scope.mentions or not _changes_it(clause, scope):
        return ()
    verbs = ((one, one.verb or one.underwent) for one in scope.mentions if one.kind == "card")
    done = ((one, zones_of(verb, scope)) for one, verb in verbs if verb)
    gone = tuple(one for one, zones in done if {z.seen_by == "everyone" and not z.table for z in zones} == {True})
    cards = [one for one in scope.mentions if one.pronoun and one.kind == "card" and one not in gone]
    if clause.verb in ("get", "gain") and cards[1:] and cards[-1].underwent and cards[-2].is_this:
        hint = 'Write "this card" or "that card".'  # "When this blocks a Beast, it gets +1 Might."
        raise Mistake("ambiguous", f"{scope.quote(clause.subject)} could be either of two cards", clause.subject, hint)
    return gone


def not_in_question(clause: Clause, subject: Node, scope: Scope) -> tuple[Mention, ...]:
    """In "Discard a card. Take a Mule. If it is a Beast, ...", nobody would ask that of the Mule."""
    head = plain(subject, scope)
    asks_what = clause.object is not None and (
        clause.verb in scope.vocabulary.stat_verbs or clause.helpers[:1] == ("be",)
    )
    if not (head and head.pronoun == "it" and asks_what and scope.home == "card"):
        return ()
    cards = [one for one in scope.mentions if one.pronoun and one.kind == "card" and not (one.plural or one.is_this)]
    rivals = [one for one in cards if one.things != cards[-1].things]
    if not rivals or not cards[-1].verb:
        return ()
    told = plain(clause.object, scope) if clause.object and not clause.verbs else None
    asked = {word.meaning.name for word in told.words} - {"card"} if told else set()
    if not cards[-1].nouns.isdisjoint(scope.vocabulary.card_types) or (asked and asked <= cards[-1].nouns):
        return tuple(one for one in cards if one not in rivals)
    if clause.past_helper and gets_rid(rivals[-1].verb, scope) and not gets_rid(cards[-1].verb, scope):
        hint = 'Say which, as in "the discarded card", or ask before the second card is mentioned.'
        raise Mistake("ambiguous", f"{scope.quote(subject)} could be either of two cards", subject, hint)
    return ()


def _changes_it(clause: Clause, scope: Scope) -> bool:
    def is_it(node: object) -> bool:
        head = plain(node, scope) if isinstance(node, Node) else None
        return head is not None and head.pronoun == "it"

    if is_it(clause.subject):
        return clause.negated or clause.verb in ("get", "gain") or clause.helpers == ("have",)
    if is_it(clause.object) and clause.verb:
        in_place = scope.vocabulary.verbs[clause.verb].block and not any(zones_of(clause.verb, scope))
        return clause.verb == "give" or bool(in_place)
    return any(argument.preposition == "on" and is_it(argument.value) for argument in clause.arguments)
