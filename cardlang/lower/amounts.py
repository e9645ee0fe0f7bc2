"""Lowers phrases that name numbers, "3" or "its cost plus 1", and those that test one: "5 or more", "even"."""

from collections.abc import Sequence

from cardlang.lexicon.vocabulary import Noun
from cardlang.lower import grids, measures, noun_phrases, numbers, sets
from cardlang.lower.choosing import everyone_in, one_of
from cardlang.lower.measures import measure
from cardlang.lower.numbers import FACTORS, numeral
from cardlang.lower.scope import Scope
from cardlang.resolve import outcomes
from cardlang.resolve.descriptions import Description
from cardlang.resolve.referents import Referent
from cardlang.resolve.sorts import sort_of
from cardlang.resolve.verb_zones import might_change
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Arithmetic,
    Bounded,
    Distance,
    Done,
    Period,
    Phrase,
    Post,
    Qualifier,
    Relative,
    Value,
    Word,
    is_qualifier,
    is_word,
    listed,
    plain,
    unbounded,
)
from cardlang.semantics.mistakes import misfit, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate

SIDES = {"heads": 1, "tails": 2}


def amount(value: Value, scope: Scope) -> e.Amount:
    sort = sort_of(value, scope)
    if sort == "things" and scope.measuring:
        return _like_measure(value, scope.measuring, scope)
    if isinstance(value, Arithmetic):
        return _worked_out(value, scope)
    if isinstance(value, Bounded) and value.bound.meaning in FACTORS:
        inner, up = numbers.rounding(value.value, scope) if value.bound.meaning == "half" else (value.value, False)
        return numbers.scaled(value.bound, amount(inner, scope), up, scope)
    if isinstance(value, Distance):
        return measures.distance(value, scope)
    if not isinstance(value, Phrase) or sort != "amount":
        raise misfit(value, "a number")
    if (found := of_groups(value, scope)) is not None:
        return found
    if (read := of_dice(value, scope)) is not None:
        return read
    if (whole := value.whole) is not None:
        return _of(value, whole, scope)
    return _qualified(value, scope) if value.posts else _simple(value, scope)


def of_groups(phrase: Phrase, scope: Scope, holder: e.Things | None = None) -> e.Amount | None:
    """What a phrase counts of sets or of a grid, if it is about those."""
    if phrase.is_word(*sets.SETS):
        return sets.how_many(phrase, scope, holder)
    if phrase.marks == ("different",) and phrase.posts and phrase.last and phrase.last.name in scope.vocabulary.stats:
        return None if holder or phrase.whole else sets.different_values(phrase, scope)
    if phrase.is_word("space"):
        with scope.having(actor=holder or scope.actor):
            return e.Count(grids.spaces(phrase, scope))
    if holder is None and phrase.is_word(*sets.SIZES):
        return sets.size_of(phrase, scope)
    return grids.coordinate(phrase, scope) if holder is None and phrase.is_word("row", "column", "lane") else None


def _worked_out(whole: Arithmetic, scope: Scope) -> e.Amount:
    left, operator, right = whole
    said = scope.use(operator)
    if operator.kind == "WHICHEVER":
        return e.Arithmetic(
            "at least" if said == "the higher of" else "at most", amount(left, scope), amount(right, scope)
        )
    if isinstance(left, Arithmetic) and said in ("times", "divided by") and left.operator.meaning in ("plus", "minus"):
        if scope.choose(operator, "Is {} of the whole sum, or of its last part?", f", {said}", None):
            return _worked_out(left._replace(right=Arithmetic(left.right, operator, right)), scope)
    said = said.removeprefix(", ")
    right, up = numbers.rounding(right, scope) if said == "divided by" else (right, False)
    return calculate("divided up by" if up else said, amount(left, scope), amount(right, scope))


def _like_measure(value: Value, stat: str, scope: Scope) -> e.Amount:
    """Beside a stat, a card stands for its own value of that stat: "costing less than it", "more than yours"."""
    phrase = plain(value)
    if phrase and not phrase.nouns and (phrase.owner or phrase.marks in (("its",), ("your",), ("their",))):
        return e.Measure(stat, noun_phrases.owner(phrase, scope, single=True))
    if phrase and phrase.pronoun and phrase.stands_for == "yours":
        return e.Measure(stat, scope.use(phrase.pronoun) and scope.you)
    cards = noun_phrases.description(value, scope)
    of_players = scope.vocabulary.measured_on(stat) == "player"
    if cards.plural or cards.indefinite or cards.extent == "no" or cards.players != of_players:
        raise misfit(value, "a number", weak=True)
    return e.Measure(stat, everyone_in(cards, scope))


def has_piles(scope: Scope) -> bool:
    return any(counter.of == "pile" for counter in scope.vocabulary.counters.values())


def pile(value: Value, scope: Scope) -> e.Things | e.Place:
    """A whole zone, or in a shared one the cards of one name: "a Market pile", "its pile"."""
    phrase = plain(value)
    if phrase is None or phrase.last is None or phrase.words[1:] or scope.vocabulary.zones[phrase.last.name].holder:
        return scope.compiler.place(value, scope)
    if scope.take(phrase, "its") or str(phrase.words[0].key).startswith("its "):
        scope.use(phrase.words[0])
        return noun_phrases.everyone(so.IT, scope)
    if not scope.take(phrase, "a", "an", "any"):
        return scope.compiler.place(value, scope)
    return one_of(Description(tests=(e.Within(scope.use(phrase.words[0]).name),), extent="a"), value, scope)


def holder_of(posts: Sequence[Post], scope: Scope) -> e.Things | None:
    """Whose counters they are, in "wounds on it" or "coins you have"."""
    post = posts[0] if len(posts) == 1 else None
    with scope.having(possessor=None):
        if isinstance(post, Qualifier) and is_qualifier(post, "NEAR", "on"):
            scope.use(post.word)
            if has_piles(scope) and sort_of(post.value, scope) == "place":
                return pile(post.value, scope)  # type: ignore[return-value]
            return noun_phrases.everyone(post.value, scope)
        if isinstance(post, Relative) and post.how == "gapped" and (clause := post.clauses[0]).subject:
            having = clause.verb in ("control", "own") or (not clause.verbs and clause.helpers[-1:] == ("have",))
            if having and not (clause.when or clause.negated or clause.arguments or clause.object):
                scope.use_all(clause.verbs)
                return one_of(noun_phrases.description(clause.subject, scope), post, scope)
    return None


def _qualified(phrase: Phrase, scope: Scope) -> e.Amount:
    """An amount with words after it: "2 more than it", "the wounds on it", "the coins spent this way"."""
    *earlier, last = phrase.posts
    bare = phrase._replace(posts=())
    if not earlier and isinstance(last, Qualifier):
        if is_qualifier(last, "THAN", "more than", "less than"):
            operator: e.Operator = "plus" if scope.use(last.word) == "more than" else "minus"
            return calculate(operator, amount(last.value, scope), _simple(bare, scope))
        if last.kind == "PAID" and phrase.last and (paid := plain(last.value)) and paid.last:
            if paid.last.name == _units(phrase.last.name, scope)[1]:  # "its Price in coins"
                scope.use_all(last)
                return _simple(bare, scope)
    if not earlier and isinstance(last, Word) and last.meaning in ("more", "less") and scope.measuring:
        if card := outcomes.last_handled(scope, plural=False) or outcomes.the_other_card(scope):  # "costing 1 more"
            theirs = e.Measure(scope.measuring, card.things)
            return calculate("plus" if scope.use(last) == "more" else "minus", theirs, _simple(bare, scope))
    if phrase.last is None or phrase.number is not None or phrase.owner is not None:
        raise senseless(phrase)
    scope.take(phrase, "the", "total")
    if holder := holder_of(phrase.posts, scope):
        was = isinstance(last, Relative) and last.clauses[0].past
        if was and might_change(phrase.last.name, (scope.so_far, scope.last), scope):
            raise senseless(phrase, "Count this first, and then say what changes it.")
        return measure(phrase.words[0], holder, None, scope)
    if earlier or not isinstance(last, Done | Relative):
        raise senseless(phrase)
    return _said_earlier(phrase, last, scope)


def _said_earlier(phrase: Phrase, post: Done | Relative, scope: Scope) -> e.Amount:
    """ "The coins spent this way", "the life you lost"."""
    clause = post.clauses[0] if isinstance(post, Relative) else None
    verb, when = (clause.verb, clause.when) if clause else (post.participle.meaning, post.when)  # type: ignore[union-attr]
    noun = phrase.words[-1].meaning.name
    found = outcomes.number_of(noun, scope, verb)
    narrowed = isinstance(post, Done) and bool(post.arguments)
    if found is None or isinstance(when, Period) or (clause and clause.negated) or narrowed:
        raise senseless(phrase)
    if sum(one.kind == "number" and one.nouns == found.nouns and one.verb == found.verb for one in scope.referents) > 1:
        raise unclear("{} could be the last amount, or all of them", phrase, "Give the number, or count each apart.")
    block = getattr(scope.vocabulary.verbs.get(verb or ""), "block", None)
    if block and "subtract" in block.text("Does"):  # there may have been less to take away than it says
        raise senseless(phrase, "How much was really taken away is not kept. Count it first.")
    floor = getattr(scope.vocabulary.counters.get(noun), "least", None)
    if found.verb in ("lose", "subtract") and isinstance(found.value, int) and floor is not None:
        raise senseless(phrase, f'There may be less than that to lose. Write "pay up to", or "lose all your {noun}".')
    scope.use_all((phrase.words[-1], when if is_word(when, "this way") else ()))
    scope.use_all((clause.subject, clause.verbs) if clause else post[0])
    return outcomes.amount_of(found)


def _of(phrase: Phrase, whole: Value, scope: Scope) -> e.Amount:
    """ "The number of ...", "the total cost of ..."."""
    if not phrase.nouns:
        raise misfit(whole, "dice")
    scope.take(phrase, "the", "total")
    if phrase.is_word("number", "amount") and sort_of(whole, scope) == "amount":
        scope.use(phrase.words[-1])
        return faces_shown(whole, scope) or amount(whole, scope)
    return counted(phrase, whole, scope)


def counted(phrase: Phrase | None, whole: Value, scope: Scope) -> e.Amount:
    """How many there are of some cards or players or, with a phrase that names a stat, their total of it."""
    by_number = phrase is None or phrase.is_word("number")
    distinct = by_number and isinstance(whole, Phrase) and scope.take(whole, "different")
    with scope.having(possessor=None, measuring=None):
        cards = noun_phrases.description(whole.without("different") if distinct else whole, scope)  # type: ignore[union-attr]
    things = everyone_in(cards, scope)
    if phrase is None or by_number:
        scope.use_all(phrase.words[-1:] if phrase else ())
        return e.Count(things, distinct)
    for end in ("highest", "lowest"):
        if scope.take(phrase, end):
            each = scope.fresh()
            return e.Peak(things, each, measure(phrase.words[0], each, cards.players, scope), end == "highest")
    things = one_of(cards, whole, scope) if cards.extent == "a" else things
    return measure(phrase.words[0], things, cards.players, scope)


def _simple(phrase: Phrase, scope: Scope) -> e.Amount:
    last, marks = phrase.last, phrase.marks
    if phrase.number is not None and (last is None or last.name in _units(scope.measuring, scope)):  # "3 coins"
        scope.take(phrase, "a", "an")
        scope.use_all(phrase.words[-1:])
        return numeral(phrase.number, scope)
    if last is None:
        raise misfit(phrase, "a number", weak=True)
    scope.take(phrase, "the", "that", "total")
    pointed = phrase.owner is None and (marks in (("the",), ("that",)) or last.kind == "unit")
    earlier = outcomes.labelled(last.name, scope) if pointed else None
    if earlier := earlier or (outcomes.number_of(last.name, scope) if marks == ("that",) else None):
        scope.use(phrase.words[-1])
        return outcomes.amount_of(earlier)
    if last.kind == "level":
        return (None if scope.levels else faces_shown(phrase, scope)) or numbers.level(phrase.words[0], scope)
    owner = noun_phrases.owner(phrase, scope, measures.belongs_to(phrase.words[0], scope), single=True)
    return measure(phrase.words[0], owner, None, scope)


def _units(measuring: str | None, scope: Scope) -> tuple[str | None, str | None]:
    stat = scope.vocabulary.stats.get(measuring or "")
    return measuring, stat.text("Paid in") if stat else None


# Reading dice


def _keep(phrase: Phrase, scope: Scope) -> int | None:
    """How many of the highest or, as a negative number, of the lowest."""
    sign = 1 if scope.take(phrase, "highest", "higher") else -1 if scope.take(phrase, "lowest", "lower") else 0
    if not sign or (phrase.number and phrase.number.kind != "NUMBER"):
        return None
    scope.take(phrase, "the")
    return sign * (int(scope.use(phrase.number)) if phrase.number else 1)


def of_dice(phrase: Phrase, scope: Scope) -> e.Amount | None:
    """What a phrase reads from dice, if it is about dice."""
    last, posts = phrase.last, phrase.posts
    if (whole := phrase.whole) is not None:
        keep = None if phrase.nouns else _keep(phrase, scope)
        total = amount(whole, scope) if keep else None
        return e.Rolled(total.dice, keep) if keep and isinstance(total, e.Rolled) and not total.keep else None
    if phrase.is_word("success", "failure") and not posts:
        scope.take(phrase, "the")
        return e.Outcomes(
            outcomes.rolled(phrase, scope, outcomes.TEST)[0], scope.use(phrase.words[-1]).name == "success"
        )
    dice = last is not None and (last.kind == "die" or last[:2] == ("word", "die"))
    if not posts and (dice or phrase.is_word("roll", "result") or (last is None and phrase.marks == ("the", "total"))):
        scope.use_all([word for word in phrase.words if word.meaning in (last, Noun("word", "natural"))])
        if last and (named := outcomes.labelled(last.name, scope)) and scope.take(phrase, "the", "that"):
            return outcomes.amount_of(named)
        keep = _keep(phrase, scope) or 0
        scope.take(phrase, "the", "that", "total")
        return e.Rolled(outcomes.rolled(phrase, scope, die=last.name if last and last.kind == "die" else None)[0], keep)
    return _showing(phrase, posts[0], dice, scope) if len(posts) == 1 else None


def _showing(phrase: Phrase, post: Post, dice: bool, scope: Scope) -> e.Amount | None:
    """ "Dice that show 5 or more", "flags rolled", "each 6 you rolled"."""
    clause = post.clauses[0] if isinstance(post, Relative) and len(post.clauses) == 1 else None
    if dice and clause and clause.verb == "show" and clause.object and not (clause.helpers or clause.arguments):
        scope.take(phrase, "the", "all", "any", "each", "every")
        scope.use_all((clause.verbs, phrase.words[-1]))
        return _dice_showing(clause.object, scope)
    if isinstance(post, Done) and post.participle.meaning == "roll" and not (post.arguments or post.when):
        scope.use(post.participle)
    elif clause and clause.verb == "roll" and not clause.object and (who := plain(clause.subject)) and who.pronoun:
        scope.use_all((clause.verbs, who))
    else:
        return None
    if phrase.marks == ("the", "total") or phrase.is_word("number", "amount", "result"):  # "the total rolled"
        scope.use_all((phrase.determiners, phrase.words[-1:]))
        return e.Rolled(outcomes.rolled(phrase, scope)[0])
    return _dice_showing(phrase._replace(posts=()), scope)


def faces_shown(value: Value, scope: Scope) -> e.Showing | None:
    """After a roll, "each sun" and "each 5 or 6" count the dice that show them."""
    roll = outcomes.roll(scope, outcomes.ROLL)
    phrases = [plain(item) for item in listed(value)[1]]
    if roll is None or not all(phrase and _is_a_face(phrase, roll) for phrase in phrases):
        return None
    return _dice_showing(value, scope)


def _is_a_face(phrase: Phrase, roll: Referent) -> bool:
    if phrase.number is not None:
        return phrase.number.kind in ("NUMBER", "RANGE") and not phrase.nouns
    return bool(phrase.nouns) and all(word.meaning.name in roll.levels for word in phrase.words)


def _dice_showing(face: Value, scope: Scope) -> e.Showing:
    (name, roll), each = outcomes.rolled(face, scope, outcomes.ROLL), scope.fresh("it")
    with scope.having(referents=(*scope.referents, Referent(each, "number", levels=roll.levels, die=roll.die))):
        return e.Showing(name, each, compared(each, face, scope))


def side_of_a_coin(value: Value | None, scope: Scope) -> e.Test | None:
    """ "Heads" is about the latest coin, whatever has been rolled since."""
    side = plain(value)
    if side is None or not side.is_word(*SIDES):
        return None
    coin = outcomes.rolled(side, scope, outcomes.COIN)[0]
    return e.Compare(e.Rolled(coin), "==", SIDES[scope.use(side.words[-1]).name])


# Testing an amount


def limited(value: e.Amount, bounds: Sequence[Word], or_more: Word | None, number: e.Amount, scope: Scope) -> e.Test:
    if len(bounds) + bool(or_more) > 1:
        raise senseless((bounds, or_more))
    if bounds:
        return e.Compare(value, *numbers.bounded(bounds[0], number, scope))
    if or_more:
        of_a_roll = isinstance(value, e.Rolled) or bool(getattr(outcomes.known_as(value, scope), "die", None))
        return e.Compare(value, numbers.direction(or_more, scope, of_a_roll), number)
    return e.Compare(value, ">=" if scope.at_least and number != 0 else "==", number)


def compared(value: e.Amount, told: Value, scope: Scope) -> e.Test:
    """That an amount is as a phrase says: "5 or 6", "10 or less", "at least its cost", "even"."""
    if isinstance(value, e.Rolled) and (shown := _any_shows(value, told, scope)):
        return shown
    joiner, items = listed(told)
    if len(items) > 1:
        if _relative_to(items[-1]) and (first := plain(items[0])) and first.number and not first.or_more:
            raise senseless(told, "Say of each number what it is more or less than.")  # "1 or 2 more"
        return (e.all_of if joiner == "and" else e.any_of)([compared(value, item, scope) for item in items])
    levels = numbers.levels_of(value, scope)
    if (phrase := plain(told)) and (found := _one_word(value, phrase, levels, scope)):
        return found
    bounds, rest = _opening_bound(told)
    if bounds and bounds[0].meaning in ("at least", "at most") and _relative_to(rest) == "less":
        if bounds[0].meaning == "at most":
            raise senseless(told, "Give the least and the most that it can be.")
        bounds = [bounds[0]._replace(meaning="at most")]  # at least 1 less than 5 is at most 4
    rest, or_more = closing_bound(rest)
    with scope.having(possessor=None, levels=levels, measuring=value.name if isinstance(value, e.Measure) else None):
        return limited(value, bounds, or_more, amount(rest, scope), scope)


def _relative_to(value: Value) -> str | None:
    """ "More" or "less", where a phrase says by how much."""
    inner = unbounded(value)[1]
    if not isinstance(inner, Phrase):
        return None
    for word in (*inner.determiners, *(post.word if isinstance(post, Qualifier) else post for post in inner.posts)):
        if isinstance(word, Word) and word.meaning in ("more", "less", "fewer", "more than", "less than"):
            return "more" if word.meaning.startswith("more") else "less"
    return None


def _one_word(value: e.Amount, phrase: Phrase, levels: tuple[str, ...], scope: Scope) -> e.Test | None:
    words, number = phrase.words, phrase.number
    if phrase.last and phrase.last.kind == "level" and not levels and not isinstance(value, e.Cases):
        raise misfit(phrase, "a number", weak=True)
    if words and words[0].meaning in (Noun("word", "even"), Noun("word", "odd")):
        scope.take(phrase, "an")
        scope.use_all(words[-1:] * phrase.is_word("roll", "result", "number"))
        return e.Even(value) if scope.use(words[0]).name == "even" else e.Not(e.Even(value))
    if number and number.kind == "RANGE":
        scope.take(phrase, "a")
        scope.use_all([word for word in words if word.meaning.name in _units(getattr(value, "name", None), scope)])
        least, most = scope.use(number)
        return e.all_of([e.Compare(value, ">=", least), e.Compare(value, "<=", most)])
    of_levels = words and all(word.meaning.kind == "level" for word in words)
    if of_levels and (phrase.nouns[1:] or phrase.marks in (("a",), ("an",))):
        scope.take(phrase, "a", "an")
        with scope.having(levels=levels):
            return e.any_of([e.Compare(value, "==", numbers.level(word, scope)) for word in words])
    return None


def _any_shows(total: e.Rolled, told: Value, scope: Scope) -> e.Test | None:
    """Named faces have no total, so "on a sun" asks whether one of the dice shows it."""
    roll = outcomes.known_as(total.dice, scope)
    if roll is None or not (roll.levels and roll.several_dice) or total.keep:
        return None
    if (dice := faces_shown(told, scope)) is None:
        raise senseless(told, 'Count the faces, as in "if the number of ... is 2".')
    return e.Compare(dice, ">=", 1)


def closing_bound(value: Value) -> tuple[Value, Word | None]:
    """Takes "or less" off "3 or less" and "3 coins or less"."""
    if not isinstance(value, Phrase):
        return value, None
    last = value.posts[-1] if value.posts else None
    if isinstance(last, Word) and last.kind == "OR_LESS" and value.or_more is None:
        return value._replace(posts=value.posts[:-1]), last
    return value._replace(or_more=None), value.or_more


def _opening_bound(value: Value) -> tuple[list[Word], Value]:
    """In "at least its cost plus 1", the bound is about the whole sum."""
    if isinstance(value, Arithmetic) and value.operator.kind == "OPERATOR":
        bounds, left = _opening_bound(value.left)
        return bounds, value._replace(left=left)
    return (
        ([value.bound], value.value)
        if isinstance(value, Bounded) and value.bound.meaning not in FACTORS
        else ([], value)
    )
