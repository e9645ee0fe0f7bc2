"""Finds where a text compares the players by a number, and at a game's end gives each one's number with its parts."""

from collections import Counter
from collections.abc import Iterator

from attrs import frozen

from cardlang.compile.texts import term
from cardlang.explain.english import English
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.resolve.descriptions import Description, NumberTerm
from cardlang_engine import probes
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Finish
from cardlang_engine.effects.trees import find, normalise, replace, walk
from cardlang_engine.game import Game
from cardlang_engine.waiting import Over


@frozen
class Ranking:
    """`players` are those whom it picks, by the `measure` of `each`. `name` and `title` are the game's own words."""

    players: e.Things
    each: e.Ref
    measure: e.Amount
    name: str
    title: str


@frozen
class Score:
    """One player's. The `parts` add up to the `total`."""

    total: int
    parts: tuple[tuple[str, int], ...]


@frozen
class FinalCount:
    """A number that decides the game, with a score for each player."""

    name: str
    scores: tuple[Score, ...]


def rankings_in(text: object, vocabulary: Vocabulary) -> list[Ranking]:
    """The first is the one that applies first. Those that rest on something named earlier in the text are left out."""
    found = []
    for node in reversed(walk(text)):
        match node:
            case e.Extreme(e.Select(players=True) | e.Extreme(e.Select(players=True)), each, measure):
                pass
            case e.Select(e.Such(each, e.Compare(measure, _, other)), True) if each in find(other, e.Ref):
                pass
            case _:
                continue
        bound = {getattr(part, "each", None) for part in walk(node)}
        if bound.issuperset(find(node, e.Ref)) and not find(node, e.Involved):
            name = name_of(measure, each, vocabulary)
            found.append(Ranking(node, each, measure, name, _title_of(node, vocabulary)))
    return list({one.name: one for one in found}.values())


def name_of(measure: e.Amount, each: e.Ref, vocabulary: Vocabulary) -> str:
    shape = normalise(replace(measure, {each: e.YOU}))
    for name in vocabulary.terms:
        one = term(name, vocabulary)
        if isinstance(one, NumberTerm) and one.owner and normalise(replace(one.amount, {one.owner: e.YOU})) == shape:
            return name
    return measure.name if isinstance(measure, e.Measure) else English(vocabulary).amount(shape)


def _title_of(players: e.Things, vocabulary: Vocabulary) -> str:
    terms = ((name, term(name, vocabulary)) for name in vocabulary.terms)
    shape = normalise(players)
    return next((name for name, one in terms if isinstance(one, Description) and normalise(one.things) == shape), "")


def final_counts(game: Game, vocabulary: Vocabulary) -> list[FinalCount]:
    """Nothing, until the game has come to its end. The cards that score are then no secret."""
    if not isinstance(game.waiting, Over) or game.waiting.stall:
        return []
    book, counts = game.program.rulebook, []
    endings = tuple(finish.winners for finish in find((book.rules, book.phases, book.verbs), Finish))
    for ranking in rankings_in(endings, vocabulary):
        if game.program.facts.keys().isdisjoint(one.name for one in find(ranking.measure, e.Measure)):
            scores = (_score(game, ranking, player, vocabulary) for player in game.program.layout.players)
            counts.append(FinalCount(ranking.name, tuple(scores)))
    return counts


def _score(game: Game, ranking: Ranking, player: int, vocabulary: Vocabulary) -> Score:
    own = replace(ranking.measure, {ranking.each: e.Select(e.Named(game.program.layout.name(player)), players=True)})
    parts = tuple((name, value) for name, value in parts_of(game, own, vocabulary) if value)
    total = probes.amount(game, ranking.measure, ranking.each, player)
    return Score(total, () if parts == ((ranking.name, total),) else parts)


def parts_of(game: Game, amount: e.Amount, vocabulary: Vocabulary) -> Iterator[tuple[str, int]]:
    match amount:
        case e.Arithmetic("plus" | "minus" as operator, left, right):
            yield from parts_of(game, left, vocabulary)
            sign = 1 if operator == "plus" else -1
            yield from ((name, sign * value) for name, value in parts_of(game, right, vocabulary))
        case e.Measure(stat, e.Select(players=False) as cards, None):
            copies, values = Counter[str](), Counter[str]()
            for card in probes.things(game, cards):
                copies[name := game.program.layout.name(card)] += 1
                values[name] += probes.amount(game, e.Measure(stat, e.THIS), e.THIS, card)
            for name in sorted(values, key=lambda name: (-values[name], name)):
                yield f"{copies[name]} × " * (copies[name] > 1) + name, values[name]
        case e.Measure(name):
            yield name, probes.amount(game, amount)
        case _:
            english = English(vocabulary)
            yield (
                getattr(english.terms.number(amount), "name", None) or english.amount(amount),
                probes.amount(game, amount),
            )
