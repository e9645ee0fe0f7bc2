"""In "When this fights, discard a card. It gets +2 Might", the card that was discarded is not "it"."""

from collections.abc import Iterator

from cardlang.compiler.clauses import Clause
from cardlang.compiler.phrases import plain
from cardlang.compiler.scope import Mention, Scope
from cardlang.compiler.vocabulary import Form, Noun
from cardlang.syntax.atoms import atoms
from cardlang.syntax.trees import Node
from cardlang_engine.rulebook import Zone


def passed_over(clause: Clause, scope: Scope) -> tuple[Mention, ...]:
    """If the clause changes "it" where it lies, the cards that this text has sent to an open pile off the table."""
    if not scope.mentions or not _changes_it(clause, scope):
        return ()
    done = ((one, _zones(one.verb, scope)) for one in scope.mentions if one.verb and one.kind == "card")
    return tuple(one for one, zones in done if {z.seen_by == "everyone" and not z.table for z in zones} == {True})


def _changes_it(clause: Clause, scope: Scope) -> bool:
    def is_it(node: object) -> bool:
        head = plain(node, scope) if isinstance(node, Node) else None
        return head is not None and head.pronoun == "it"

    if is_it(clause.subject):
        return clause.negated or clause.verb in ("get", "gain") or clause.helpers == ("have",)
    if is_it(clause.object) and clause.verb:
        in_place = scope.vocabulary.verbs[clause.verb].block and not any(_zones(clause.verb, scope))
        return clause.verb == "give" or bool(in_place)
    return any(argument.preposition == "on" and is_it(argument.value) for argument in clause.arguments)


def _zones(verb: str, scope: Scope, through_others: bool = True) -> Iterator[Zone]:
    """Those that a verb's definition names."""
    block = getattr(scope.vocabulary.verbs.get(verb), "block", None)
    words = atoms(block.text("Does")) if block else []
    for _, readings in (found for at in range(len(words)) for found in scope.lexicon.matches(words, at)):
        for terminal, meaning, _ in readings:
            if terminal == "ZONE" and isinstance(meaning, Noun):
                yield scope.vocabulary.zones[meaning.name]
            elif terminal == "VERB" and isinstance(meaning, Form) and through_others:
                yield from _zones(meaning.verb, scope, False)
