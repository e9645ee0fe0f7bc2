"""The verbs that every game has, from which it defines its own."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from cardlang.compiler import acts, counters, crowds, periods, places, references, rolls
from cardlang.compiler.clauses import Clause, misused, require_parts
from cardlang.compiler.phrases import head_of, listed, plain, sort_of, unbounded
from cardlang.compiler.scope import Scope
from cardlang.compiler.vocabulary import Signature, Vocabulary
from cardlang.syntax.lexicon import BUILT_IN
from cardlang.syntax.trees import Node, Word
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import Kind, Parameter

# Primitives that are events like any game's verb: their parameters, each with its preposition.
EVENTS: dict[str, tuple[tuple[Kind, str | None], ...]] = {
    "move": (("card", None), ("place", "to")),
    "shuffle": (("place", None),),
    "reveal": (("card", None),),
    "look at": (("card", None),),
    "attach": (("card", None), ("card", "to")),
    "detach": (("card", None),),
    "choose": (("card", None),),
    "choose player": (("player", None),),
    "resolve": (("card", None),),
    "affect": (("player", None),),
}
_SYNONYMS = {
    "put": "move",
    "place": "move",
    "look through": "look at",
    "remove": "subtract",
    "reduce": "decrease",
    "lower": "decrease",
    "raise": "increase",
    "reroll": "re-roll",
    "make": "take",
}
_PASTS = {
    "put": "put",
    "choose": "chosen",
    "set": "set",
    "get": "got",
    "lose": "lost",
    "win": "won",
    "take": "taken",
    "make": "made",
    "show": "shown",
    "become": "become",
    "begin": "begun",
    "go first": "gone first",
    "go next": "gone next",
    "take turns": "taken turns",
}
# These have no instruction of their own. A standing sentence, a loop or a ruling gives them meaning.
_CONTEXTUAL = ("count as", "take turns", "repeat", "decline", "show", "match", "succeed", "fail", "stall")


def declare(vocabulary: Vocabulary) -> None:
    """Adds each primitive that the game has not defined for itself."""
    for name in dict.fromkeys((*EVENTS, *_COMPILERS, *_CONTEXTUAL)):
        if name not in vocabulary.verbs:
            parameters = (Parameter(e.Ref(n), *rest) for n, rest in enumerate(EVENTS.get(name, ()), 3))
            vocabulary.verbs[name] = Signature(name, tuple(parameters))
            if name != "choose player":
                vocabulary.add_verb(name, name, BUILT_IN, pasts=(_PASTS[name],) if name in _PASTS else ())
    for word, name in _SYNONYMS.items():
        vocabulary.add_verb(word, name, BUILT_IN, pasts=(_PASTS[word],) if word in _PASTS else ())


def builtin(clause: Clause, scope: Scope) -> str | None:
    """The language's own verb, if the clause uses one. A game's verb for cards leaves it free for amounts."""
    signature = scope.vocabulary.verbs.get(clause.verb or "")
    if signature is None or signature.block is None:
        return clause.verb
    for_cards = [parameter.kind for parameter in signature.parameters[:1]] == ["card"]
    name = _SYNONYMS.get(signature.name, signature.name)
    return name if for_cards and name in _COMPILERS and _is_portion(clause.object, scope) else None


def _is_portion(node: Node | None, scope: Scope) -> bool:
    inner = unbounded(listed(node, scope)[1][0])[1] if node else None
    if inner is None or sort_of(inner, scope) != "amount":
        return False
    return inner.data != "described" or bool(head_of(inner.children[0], scope).words)


def instruction(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    name = builtin(clause, scope)
    if name in _COMPILERS:
        return _COMPILERS[name](evolve(clause, meant=name), actor, scope)
    if name in _CONTEXTUAL:
        raise scope.stray(clause.node)
    return acts.act(clause, scope.vocabulary.verbs[clause.verb or ""], actor, scope)


def _choose(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    node = clause.object
    players = node and sort_of(node, scope) == "things" and crowds.crowds(node, scope.branch())[1][0].players
    return acts.act(clause, scope.vocabulary.verbs["choose player" if players else "choose"], actor, scope)


def _shuffle(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    verbs = scope.vocabulary.verbs
    _, into = require_parts(clause, scope, "shuffle it into your deck", "into")
    if into is None:
        return acts.act(clause, verbs["shuffle"], actor, scope)
    moving = acts.act(clause, verbs["move"], actor, scope)
    return i.sequence([moving, i.Act("shuffle", actor, (places.destination(into.value, scope),))])


def _turn(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    node, argument = require_parts(clause, scope, "turn it face-down", "state")
    if argument is not None:
        assert isinstance(argument.value, Word)
        kind, name, _ = argument.value.meaning
        crowd, change = crowds.crowd(node, scope), e.InState(name)
        if crowd.indefinite:  # only a card that is not that way already is worth choosing
            crowd = crowd.narrowed(e.Not(change) if kind == "state" else change)
        things = references.chosen(crowd, scope, clause.object)
        references.remember(crowd, things, scope)
        return i.SetState(things, name, kind == "state")
    raise scope.stray(clause.node, 'Say which way, as in "turn it face-down".')


def _become(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if clause.object is None or clause.arguments:
        raise scope.stray(clause.node)
    joiner, found = crowds.crowds(clause.object, scope)
    tests = [test for crowd in found for test in crowd.tests] if joiner == "and" or len(found) == 1 else []
    changes: list[i.Instruction] = []
    for test in tests or (e.ALWAYS,):
        state = test.test if isinstance(test, e.Not) else test
        if isinstance(test, e.Active):
            changes.append(i.GoNext(actor, now=True))
        elif isinstance(state, e.InState):
            changes.append(i.SetState(actor, state.name, state is test))
        else:
            raise scope.misfit(clause.object, "a state")
    return i.sequence(changes)


def _alone(clause: Clause, scope: Scope, example: str) -> None:
    if clause.object is not None or clause.arguments:
        raise misused(clause, scope, example)


def _lose(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    return (
        i.Finish(e.Related("opponent", actor)) if _is_the_game(clause, scope) else counters.gain(clause, actor, scope)
    )


def _pass(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    _alone(clause, scope, "pass")
    return i.Pass()


def _is_the_game(clause: Clause, scope: Scope) -> bool:
    head = plain(clause.object, scope) if clause.object else None
    bare = head is None and clause.object is None
    the_game = head is not None and head.is_word("game") and head.marks == ("the",) and len(head.words) == 1
    return (bare or the_game) and not clause.arguments


def _win(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if not _is_the_game(clause, scope):
        raise scope.stray(clause.node, 'Write "wins" or "wins the game".', weak=False)
    return i.Finish(actor)


def _go_next(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    _alone(clause, scope, "you go next")
    return i.GoNext(actor)


def _steer(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    head = plain(require_parts(clause, scope, f"{clause.verb} the Turn")[0], scope)
    if head is None:
        raise scope.misfit(clause.object, "a phase of the game", weak=True)
    moment, _ = periods.phase_of(head, scope)
    if moment is None and clause.verb == "end":
        return i.Finish(None)
    if moment is None or moment.phase is None or moment.whose is not None:
        raise scope.misfit(clause.object, "the name of a phase")
    return i.Steer(clause.verb, moment.phase)  # type: ignore[arg-type]


def impersonal(clause: Clause, scope: Scope) -> i.Instruction | None:
    """ "The game ends" and "the range becomes long", whose subjects do nothing themselves."""
    if clause.subject is None or scope.vocabulary.verbs[clause.verb or ""].block or clause.helpers:
        return None
    sort = sort_of(clause.subject, scope)
    if sort == "phase" and clause.verb in ("begin", "end") and clause.object is None:
        return _steer(evolve(clause, object=clause.subject), scope.you, scope)
    if sort == "amount" and clause.verb == "become" and clause.object is not None and not clause.arguments:
        return counters.setting(clause.subject, clause.object, scope)
    return None


_COMPILERS: dict[str, Callable[[Clause, e.Things, Scope], i.Instruction]] = {
    "choose": _choose,
    "shuffle": _shuffle,
    "turn": _turn,
    "become": _become,
    "get": counters.gain,
    "gain": counters.gain,
    "lose": _lose,
    "add": counters.add,
    "subtract": counters.add,
    "increase": counters.increase,
    "decrease": counters.increase,
    "set": counters.set_to,
    "roll": rolls.roll,
    "take": rolls.roll,
    "re-roll": rolls.reroll,
    "pass": _pass,
    "win": _win,
    "go first": _go_next,
    "go next": _go_next,
    "begin": _steer,
    "end": _steer,
    "skip": _steer,
}
