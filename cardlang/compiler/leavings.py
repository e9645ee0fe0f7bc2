"""Cards that "it" does not mean, as the one discarded in "When this fights, discard a card. It gets +2 Might"."""

from collections.abc import Iterator

from cardlang.compiler import defaults, terms
from cardlang.compiler.clauses import Clause
from cardlang.compiler.phrases import plain
from cardlang.compiler.scope import Mention, Mistake, Scope
from cardlang.compiler.vocabulary import Form, Noun
from cardlang.syntax.atoms import atoms
from cardlang.syntax.trees import Node
from cardlang_engine.rulebook import IN_PLAY, Zone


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
    if clause.past_helper and _gets_rid(rivals[-1].verb, scope) and not _gets_rid(cards[-1].verb, scope):
        hint = 'Say which, as in "the discarded card", or ask before the second card is mentioned.'
        raise Mistake("ambiguous", f"{scope.quote(subject)} could be either of two cards", subject, hint)
    return ()


def brings_into_play(verb: str, scope: Scope) -> bool:
    usual = terms.usually(scope.vocabulary.verbs[verb].block, scope.vocabulary)
    from_elsewhere = usual is not None and IN_PLAY not in (defaults.zones_in(usual.tests) or {IN_PLAY})
    return from_elsewhere and any(zone.name == IN_PLAY for zone in zones_of(verb, scope))


def _gets_rid(verb: str | None, scope: Scope) -> bool:
    """Whether the verb is usually done to a card that is in a hand or in play."""
    block = getattr(scope.vocabulary.verbs.get(verb or ""), "block", None)
    usual = terms.usually(block, scope.vocabulary)
    return bool(block) and (usual is None or not defaults.zones_in(usual.tests).isdisjoint(("hand", IN_PLAY)))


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


def zones_of(verb: str, scope: Scope) -> tuple[Zone, ...]:
    """Those that a verb's definition names."""
    return scope.vocabulary.meaning("zones of", verb, lambda: tuple(_named_by(verb, scope, True)))


def _named_by(verb: str, scope: Scope, through_others: bool) -> Iterator[Zone]:
    block = getattr(scope.vocabulary.verbs.get(verb), "block", None)
    words = atoms(block.text("Does")) if block else []
    for _, readings in (found for at in range(len(words)) for found in scope.vocabulary.lexicon.matches(words, at)):
        for terminal, meaning, _ in readings:
            if terminal == "ZONE" and isinstance(meaning, Noun):
                yield scope.vocabulary.zones[meaning.name]
            elif terminal == "PLACE" and meaning in scope.vocabulary.zones:
                yield scope.vocabulary.zones[str(meaning)]
            elif terminal == "VERB" and isinstance(meaning, Form) and through_others:
                yield from _named_by(meaning.verb, scope, False)
