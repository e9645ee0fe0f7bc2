"""Lowers what players do with each other's hands: passing cards round, and pointing out what a hand holds."""

from cardlang.lexicon.built_in_verbs import SEATS
from cardlang.lower import acts
from cardlang.lower.arguments import gift_of, misused, parts
from cardlang.lower.choosing import chosen
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Argument, Clause, Word, plain
from cardlang.semantics.mistakes import senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find


def pass_(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """To pass cards is to give them. With none, it is to let one's go pass."""
    if clause.object is None and not clause.arguments:
        return i.Pass()
    give = scope.vocabulary.verbs["give"]
    if clause.object is None or len(clause.arguments) != 1 or len(give.entities) != 2:
        raise misused(clause, "pass a card to the left")
    way = clause.arguments[0].value
    if isinstance(way, Word) and way.meaning in SEATS:
        seat = Word("AFTERWORD", f"to own {SEATS[way.meaning]}", way.tokens)
        clause = clause._replace(arguments=(Argument("to", so.phrase("the", so.noun("player")).followed_by(seat)),))
    elif (phrase := plain(way)) and phrase.stands_for == "you" and actor == scope.you:
        raise senseless(clause)
    return acts.act(clause, give, actor, scope)


def deal(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """From the deck that all share. Nobody draws the cards, so nothing that waits for a draw hears of it."""
    players, cards = gift_of(clause)
    count, dealt = description(cards, scope), description(players, scope)
    if count.tests or count.players or not count.indefinite or count.least != count.most or not dealt.players:
        raise misused(clause, "deal 3 cards to each player")
    scope.used |= count.counting
    each = scope.fresh("they") if dealt.plural else chosen(dealt, scope, players)
    dealing = i.Act("move", actor, (e.Top(count.least, e.Place("deck")), e.Place("hand", each)))
    return i.ForEach(each, dealt.things, dealing) if dealt.plural and isinstance(each, e.Ref) else dealing


def point_out(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """Everyone learns which of the cards have the value, and so which have not."""
    value, _ = parts(clause, example := "point out all red cards in their hand")
    cards = defaults.placed(description(value, scope), scope)
    told = [test for test in cards.tests if not isinstance(test, e.Within | e.HeldBy)]
    match told:
        case [e.Such(each, e.Compare(e.Measure(stat, of, None), "==", level))] if of == each not in find(level, e.Ref):
            if cards.plural and not (cards.indefinite or cards.extreme) and stat in scope.vocabulary.stats:
                if cards.extent != "no" and actor == scope.you:
                    return i.Hint(e.Select(e.all_of(set(cards.tests) - set(told))), stat, level)
    raise senseless(clause, f'Name all the cards in a place that have one value of one stat, as in "{example}".')
