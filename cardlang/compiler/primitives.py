"""The verbs that every game has, from which it defines its own."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from cardlang.compiler import acts, amounts, crowds, patterns, periods, places, references
from cardlang.compiler.clauses import Argument, Clause
from cardlang.compiler.phrases import head_of, listed, plain, sort_of
from cardlang.compiler.scope import Mention, Mistake, Scope
from cardlang.compiler.vocabulary import Signature, Vocabulary
from cardlang.syntax.lexicon import BUILT_IN
from cardlang.syntax.trees import Node, Word
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.rulebook import TURN_NUMBER, Kind, Parameter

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
_SYNONYMS = {"put": "move", "place": "move", "look through": "look at", "remove": "subtract"}
_PASTS = {
    "put": "put",
    "choose": "chosen",
    "set": "set",
    "get": "got",
    "lose": "lost",
    "win": "won",
    "become": "become",
    "begin": "begun",
    "go first": "gone first",
    "go next": "gone next",
    "take turns": "taken turns",
}
# These have no instruction of their own. A standing sentence, a loop or a ruling gives them meaning.
_CONTEXTUAL = ("count as", "take turns", "repeat", "decline")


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


def instruction(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    signature = scope.vocabulary.verbs[clause.verb or ""]
    if signature.block is None and signature.name in _COMPILERS:
        return _COMPILERS[signature.name](clause, actor, scope)
    if signature.block is None and signature.name in _CONTEXTUAL:
        raise scope.stray(clause.node)
    return acts.act(clause, signature, actor, scope)


def _parts(clause: Clause, scope: Scope, usage: str, has_object: bool, *prepositions: str) -> list[Argument]:
    """Checks that the clause has just the parts that its verb takes."""
    said = [argument.preposition for argument in clause.arguments]
    if (clause.object is not None) != has_object or len(said) > 1 or (said and said[0] not in prepositions):
        message = f"{scope.quote(clause.node)} is not how {scope.quote(clause.verbs)} is used"
        raise Mistake("stray-words", message, clause.node, f'Write it as in "{usage}".', weak=True)
    return list(clause.arguments)


def _object(clause: Clause) -> Node:
    assert clause.object is not None
    return clause.object


def _choose(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    of_things = clause.object is not None and sort_of(clause.object, scope) == "things"
    players = of_things and crowds.crowds(_object(clause), scope.branch())[1][0].players
    return acts.act(clause, scope.vocabulary.verbs["choose player" if players else "choose"], actor, scope)


def _shuffle(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    verbs = scope.vocabulary.verbs
    if not clause.arguments:
        return acts.act(clause, verbs["shuffle"], actor, scope)
    (into,) = _parts(clause, scope, "shuffle it into your deck", True, "into")
    moving = acts.act(clause, verbs["move"], actor, scope)
    return i.sequence([moving, i.Act("shuffle", actor, (places.destination(into.value, scope),))])


def _turn(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    for argument in _parts(clause, scope, "turn it face-down", True, "state"):
        assert isinstance(argument.value, Word)
        kind, name, _ = argument.value.meaning
        crowd, change = crowds.crowd(_object(clause), scope), e.InState(name)
        if crowd.indefinite:  # only a card that is not that way already is worth choosing
            crowd = crowd.narrowed(e.Not(change) if kind == "state" else change)
        things = references.chosen(crowd, scope, clause.object)
        references.remember(crowd, things, scope)
        return i.SetState(things, name, kind == "state")
    raise scope.stray(clause.node, 'Say which way, as in "turn it face-down".')


def _become(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if clause.object is None or clause.arguments:
        raise scope.stray(clause.node)
    tests, changes = crowds.crowd(clause.object, scope).tests, []
    for test in tests or (e.ALWAYS,):
        state = test.test if isinstance(test, e.Not) else test
        if not isinstance(state, e.InState):
            raise scope.misfit(clause.object, "a state")
        changes.append(i.SetState(actor, state.name, state is test))
    return i.sequence(changes)


def counter_of(node: Node, scope: Scope) -> e.Measure:
    measure = amounts.amount(node, scope) if sort_of(node, scope) == "amount" else None
    if not isinstance(measure, e.Measure):
        raise scope.misfit(node, "a counter", weak=True)
    _check_changeable(measure.name, node, scope)
    return measure


def _check_changeable(name: str, node: object, scope: Scope) -> None:
    if name not in scope.vocabulary.counters or name == TURN_NUMBER:
        hint = f'To change a printed stat, say for how long, as in "it gets +1 {name} this Turn".'
        raise Mistake("not-a-counter", f"{name} is not a counter, so it cannot be changed for good", node, hint)


def portion(node: Node, scope: Scope) -> tuple[Word, e.Amount] | None:
    """So much of a measure: "2 coins", "a wound", "life equal to its cost"."""
    if node.data != "described" or sort_of(node, scope) != "amount":
        return None
    head, posts = head_of(node.children[0], scope), node.children[1:]
    if head.last is None or head.last.kind != "measure" or head.owner or head.or_more:
        return None
    if head.number is None and not head.marks and [post.data for post in posts] == ["equal_to"]:
        head.only(scope)
        return head.words[0], amounts.amount(posts[0].children[0], scope)
    if posts or (head.number is None and head.marks not in (("a",), ("an",))):
        return None
    head.only(scope, *(("a", "an") if head.number is None else ()), number=True)
    return head.words[0], 1 if head.number is None else amounts.numeral(head.number, scope)


def _portions(node: Node, holder: e.Things | None, sign: int, scope: Scope) -> i.Instruction:
    joiner, items = listed(node, scope)
    changes = []
    for item in items:
        found = portion(item, scope)
        if found is None:
            raise scope.misfit(item, 'an amount of something, such as "2 coins"', weak=True)
        word, amount = found
        _check_changeable(word.meaning.name, item, scope)
        of_game = scope.vocabulary.measured_on(word.meaning.name) == "game"
        measure = amounts.measure(word, None if of_game else holder, None, scope)
        assert isinstance(measure, e.Measure)
        changes.append(i.Change(measure.name, measure.of, "add", e.calculate("times", amount, sign)))
    return i.sequence(changes) if joiner == "and" or len(items) == 1 else i.Offer(holder or scope.you, tuple(changes))


def _gain(sign: int) -> Callable[[Clause, e.Things, Scope], i.Instruction]:
    def compile_gain(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
        if sign < 0 and _is_the_game(clause, scope):
            return i.Finish(e.Related("opponent", actor))
        _parts(clause, scope, "gain 2 coins", True)
        return _portions(_object(clause), actor, sign, scope)

    return compile_gain


def _add(sign: int) -> Callable[[Clause, e.Things, Scope], i.Instruction]:
    def compile_add(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
        usage = "add 1 to its wounds" if sign > 0 else "subtract 1 from its wounds"
        for argument in _parts(clause, scope, usage, True, "to" if sign > 0 else "from"):
            target = patterns.phrase(argument, scope)
            if sort_of(target, scope) == "things":
                holder = references.chosen(crowds.crowd(target, scope), scope, target)
                return _portions(_object(clause), holder, sign, scope)
            amount, counter = amounts.amount(_object(clause), scope), counter_of(target, scope)
            return i.Change(counter.name, counter.of, "add", e.calculate("times", amount, sign))
        return _portions(_object(clause), None, sign, scope)

    return compile_add


def _set(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    for argument in _parts(clause, scope, "set the range to long", True, "to"):
        counter = counter_of(_object(clause), scope)
        return i.Change(counter.name, counter.of, "set", amounts.amount(patterns.phrase(argument, scope), scope))
    raise scope.stray(clause.node)


def _roll(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    _parts(clause, scope, "roll 2d6", True)
    head = plain(_object(clause), scope)
    if head and head.number is not None and head.number.type == "DICE" and not head.or_more:
        head.only(scope, "a", "an", number=True, nouns=0)
        return amounts.dice(head.number, scope)
    if head and head.is_word("die") and (head.number is not None or head.marks) and not head.or_more:
        head.only(scope, "a", number=True)
        count, result = (
            1 if head.number is None else amounts.numeral(head.number, scope),
            scope.fresh("the roll"),
        )
        scope.mention(Mention(result, "roll", verb="roll"))
        return i.Roll(count, 6, result, actor)
    raise scope.misfit(clause.object, 'dice to roll, such as "2d6" or "a die"')


def _pass(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    _parts(clause, scope, "pass", False)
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
    _parts(clause, scope, "you go next", False)
    return i.GoNext(actor)


def _steer(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    _parts(clause, scope, f"{clause.verb} the Turn", True)
    head = plain(_object(clause), scope)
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
        counter = counter_of(clause.subject, scope)
        return i.Change(counter.name, counter.of, "set", amounts.amount(clause.object, scope))
    return None


_COMPILERS: dict[str, Callable[[Clause, e.Things, Scope], i.Instruction]] = {
    "choose": _choose,
    "shuffle": _shuffle,
    "turn": _turn,
    "become": _become,
    "get": _gain(1),
    "gain": _gain(1),
    "lose": _gain(-1),
    "add": _add(1),
    "subtract": _add(-1),
    "set": _set,
    "roll": _roll,
    "pass": _pass,
    "win": _win,
    "go first": _go_next,
    "go next": _go_next,
    "begin": _steer,
    "end": _steer,
    "skip": _steer,
}
