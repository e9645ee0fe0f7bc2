"""Lowers what speaks of a verb that is under way: "while it is raiding a Guard", "the Guard that this raids"."""

from cardlang.lexicon.vocabulary import Signature
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve.descriptions import Description
from cardlang.semantics.forms import Clause
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import values as e

_DOER, _FIRST_OBJECT = 0, 2


def is_going_on(clause: Clause) -> bool:
    return len(clause.verbs) == 1 and clause.verbs[0].meaning.tenses == {"ing"}


def _sides(signature: Signature, clause: Clause) -> list[tuple[e.Involved, e.Involved | None]]:
    """Who does it, and who it is done to. Where the verb is mutual, each of them does it to the other."""
    names = {part: e.Involved(name) for name, part in signature.roles}
    if _DOER not in names or clause.arguments or clause.modal or clause.when or clause.past:
        raise senseless(clause, f'To ask this, give the verb "{signature.word}" its "Roles".', weak=True)
    doer, other = names[_DOER], names.get(_FIRST_OBJECT + (signature.main or 0))
    mutual = signature.block is not None and signature.block.flag("Mutual")
    return [(doer, other), (other, doer)] if other and mutual else [(doer, other)]


def doing(subject: Description, clause: Clause, scope: Scope) -> e.Test:
    if (
        any(one.terminal == "NOUN" for one in scope.vocabulary.lexicon.readings(clause.verbs[0].key))
        and not clause.object
    ):
        raise senseless(clause)  # the game has a meaning of its own for the word
    sides, wanted = _sides(scope.vocabulary.verbs[clause.verb or ""], clause), e.ALWAYS
    if clause.object is not None:
        with scope.having(referents=scope.referents):
            other = description(clause.object, scope)
        if sides[0][1] is None or other.extent in ("all", "no", "count"):
            raise senseless(clause.object)
        wanted = other.test  # type: ignore[assignment]
    return e.any_of(
        e.all_of(
            [e.Matches(subject.things, e.Among(one)), *([e.Matches(two, wanted)] if two and clause.object else [])]
        )
        for one, two in sides
    )


def done_to(cards: Description, doer: Description, clause: Clause, scope: Scope) -> Description:
    others = [two for _, two in _sides(scope.vocabulary.verbs[clause.verb or ""], clause) if two]
    if not others or doer.known is None:
        raise senseless(clause)
    scope.use_all(clause.verbs)
    found = cards.narrowed(e.any_of(map(e.Among, others)), e.Not(e.Among(doer.known)))
    return found._replace(particular=True, extent="all" if cards.extent == "the" else cards.extent)
