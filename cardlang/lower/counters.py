"""The built-in verbs that change a counter: gain, lose, pay, add, subtract, give, move, increase and set."""

from attrs import evolve

from cardlang.lower import amounts, keywords, numbers, prevention
from cardlang.lower.arguments import gift_of, misused, parts, value_of
from cardlang.lower.choosing import chosen
from cardlang.lower.measures import measure
from cardlang.lower.noun_phrases import description, owner
from cardlang.lower.portions import portion
from cardlang.lower.scope import Scope
from cardlang.resolve import ellipsis, outcomes, references
from cardlang.resolve.referents import Referent
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Argument, Clause, Phrase, Qualifier, Value, Word, listed, plain, unbounded
from cardlang.semantics.mistakes import Mistake, misfit, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import calculate
from cardlang_engine.rulebook import TURN_NUMBER


def _sign(verb: str | None) -> int:
    return -1 if verb in ("lose", "pay", "subtract", "decrease") else 1


def _counter(value: Value, scope: Scope) -> e.Measure:
    found = amounts.amount(value, scope) if sort_of(value, scope) == "amount" else None
    if not isinstance(found, e.Measure):
        raise misfit(value, "a counter", weak=True)
    _check_changeable(found.name, value, scope)
    return found


def _check_changeable(name: str, form: object, scope: Scope) -> None:
    if name not in scope.vocabulary.counters or name == TURN_NUMBER:
        hint = f'To change a printed stat, say for how long, as in "it gets +1 {name} this Turn".'
        raise Mistake("not-a-counter", f"{name} is not a counter, so it cannot be changed for good", form, hint)


def _all_of(item: Value, holder: e.Things | None, scope: Scope) -> Word | None:
    """ "All your coins", "all wounds", or "them" for the counters that were last changed."""
    phrase, last = plain(item), ellipsis.last_counter(scope)
    if (
        phrase
        and phrase.pronoun
        and phrase.stands_for == "them"
        and last
        and getattr(scope.last, "of", None) == (holder or e.THIS)
    ):
        return so.noun(last, "measure", tokens=phrase.pronoun.tokens)
    if phrase is None or phrase.marks[:1] != ("all",) or phrase.last is None or phrase.last.kind != "measure":
        return None
    scope.take(phrase, "all", "its", "their", *["your"] * (holder in (None, scope.you)))
    return phrase.words[0]


def _portion(item: Value, holder: e.Things | None, verb: str, scope: Scope, bare: bool = False) -> i.Instruction:
    vocabulary, phrase = scope.vocabulary, plain(item)
    if (
        phrase
        and isinstance(scope.last, i.Change)
        and (whole := ellipsis.with_its_noun(phrase, scope.last.counter)) is not phrase
    ):
        if vocabulary.measured_on(scope.last.counter) == "card" and holder in (None, e.YOU):  # "gain 4 instead"
            holder = holder if isinstance(scope.last.of, e.Place) else scope.last.of
        item = whole
    elif scope.event is not None:  # "gain twice that much instead"
        units = [parameter.unit for parameter in vocabulary.verbs[scope.event.verbs[0]].parameters]
        item = ellipsis.with_its_noun(item, next((unit for unit in units if unit in vocabulary.counters), None))
    found = portion(item, scope, "measure", "shorthand")
    if found and found[0].meaning.kind == "shorthand":
        return keywords.shorthand(found[0], calculate("times", found[1], _sign(verb)), holder or scope.you, scope)
    word = found[0] if found else _all_of(item, holder, scope) if _sign(verb) < 0 else None
    if word is None:
        raise misfit(item, "an amount of a counter", weak=True)
    _check_changeable(word.meaning.name, item, scope)
    whose = vocabulary.measured_on(word.meaning.name)
    if whose == "game" or (whose == "card" and holder == e.YOU and bare):  # a bare "pay a charge" is of this card
        holder = None
    counter = measure(word, holder, None, scope)
    assert isinstance(counter, e.Measure)
    amount = scope.kept(found[1]) if found else scope.noted(counter)
    if found and verb in ("lose", "subtract") and (spare := _there_to_lose(counter, item, scope)) is not None:
        amount = scope.noted(e.Arithmetic("at most", found[1], spare))
    scope.mention(Referent(e.YOU, "number", nouns=frozenset([counter.name]), verb=verb, value=amount))
    return i.Change(counter.name, counter.of, "add", calculate("times", amount, _sign(verb)))


def _there_to_lose(counter: e.Measure, form: Value, scope: Scope) -> e.Amount | None:
    """Where later words count a loss, they count no more than there was. A price is all or nothing anyway."""
    floor = scope.vocabulary.counters[counter.name].least
    several = isinstance(counter.of, e.Select | e.Group) or getattr(
        outcomes.known_as(counter.of, scope), "plural", False
    )
    if floor is None or several or scope.price or not scope.is_counted_after(form):
        return None
    return calculate("minus", counter, floor) if floor else counter


def _any_amount(item: Value, holder: e.Things | None, verb: str, scope: Scope) -> i.Instruction | None:
    """ "Pay any amount of coins" is paying one at a time, until the player stops."""
    bounds, inner = unbounded(item)
    phrase = plain(inner)
    if phrase is None or not phrase.last or _sign(verb) > 0:
        return None
    limited = [bound.meaning for bound in bounds] == ["up to"] and phrase.number and not phrase.marks
    if not limited and (bounds or not scope.take(phrase, "any number of")):
        return None
    most = scope.use(bounds[0]) and numbers.numeral(phrase.number, scope) if limited and phrase.number else None
    _check_changeable(phrase.last.name, item, scope)
    holder = None if scope.vocabulary.measured_on(phrase.last.name) == "game" else holder
    counter, payer = measure(phrase.words[0], holder, None, scope), scope.doer
    assert isinstance(counter, e.Measure)
    before, paid = scope.noted(counter), scope.fresh("that many")
    one = i.Attempt(i.Change(counter.name, counter.of, "add", -1), i.NOTHING, cost=True)
    scope.mention(Referent(paid, "number", nouns=frozenset([counter.name]), verb=verb))
    enough = None if most is None else e.Compare(calculate("minus", before, counter), ">=", most)
    paying = i.Rounds(None, payer, enough, i.Offer(payer, (one, i.Pass())))
    return i.sequence([paying, i.Note(calculate("minus", before, counter), paid)])


def _portions(value: Value, holder: e.Things | None, verb: str, scope: Scope, bare: bool = False) -> i.Instruction:
    joiner, items = listed(value)
    changes = [_any_amount(item, holder, verb, scope) or _portion(item, holder, verb, scope, bare) for item in items]
    return i.sequence(changes) if joiner == "and" or len(items) == 1 else i.Offer(scope.doer, tuple(changes))


def gain(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """Also "lose" and "pay". A counter that is on cards may be said to come "from" one."""
    if clause.arguments and _sign(clause.verb) < 0:
        return add(clause, actor, scope)
    pays = clause.verb == "pay"
    found = _portions(
        parts(clause, "gain 2 coins")[0], actor, clause.verb or "", scope, pays and clause.subject is None
    )
    is_price = (
        pays and scope.home == "card" and not clause.helpers and scope.price != "colon" and isinstance(found, i.Change)
    )
    return i.Attempt(found, i.NOTHING, cost=True) if is_price else found


def add(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """Also "subtract", and "put" and "remove" for counters that lie on cards."""
    verb = clause.verb or ""
    example = "add 1 to its wounds" if _sign(verb) > 0 else "subtract 1 from its wounds"
    value, argument = parts(clause, example, *(("to", "on", "onto") if _sign(verb) > 0 else ("from",)))
    if (
        argument is None
        and isinstance(value, Phrase)
        and value.posts
        and isinstance(here := value.posts[-1], Qualifier)
    ):
        if (here.kind, here.word.tokens) == ("NEAR", 0):  # "put a wound here"
            value, argument = value._replace(posts=value.posts[:-1]), Argument("on", here.value)
    if argument is None:
        return _portions(value, None, verb, scope)
    target = value_of(argument)
    if sort_of(target, scope) == "place" and amounts.has_piles(scope):
        found = _portions(value, e.THIS, verb, scope)
        if not isinstance(found, i.Change) or scope.vocabulary.counters[found.counter].of != "pile":
            raise misfit(value, "a counter that a pile can have")
        return evolve(found, of=amounts.pile(target, scope))
    if sort_of(target, scope) == "things":
        holders = description(target, scope)
        found = _portions(value, holder := chosen(holders, scope, target), verb, scope)
        references.remember(holders, holder, scope)
        if holders.plural:  # what each has gained or lost is not the total
            scope.forget(lambda one: one.kind == "number" and one.verb == verb)
        return found
    amount, counter = amounts.amount(value, scope), _counter(target, scope)
    return i.Change(counter.name, counter.of, "add", calculate("times", amount, _sign(verb)))


def transfer(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """ "Move 2 wounds from a Beast to another", "move its wounds onto a Guard"."""
    what, said = plain(clause.object), dict(clause.arguments)
    source, target = said.pop("from", None), next(iter(said.values()), None)
    if (
        what is None
        or what.last is None
        or list(said) not in (["to"], ["onto"], ["on"])
        or isinstance(target, Word | None)
    ):
        raise misused(clause, "move a wound from a Beast to another")
    if source is None and what.number is None and (holder := owner(what, scope, "card", single=True)):
        what = so.phrase("all", *what.words)
    elif source is None and description(target, scope.branch()).players:
        return give(clause._replace(subject=clause.subject or so.YOU), actor, scope)
    elif source is None or isinstance(source, Word):
        raise senseless(clause, 'Say from where, or write "put" or "give".')
    else:
        holders = description(source, scope)
        references.remember(holders, holder := chosen(holders, scope, source), scope)
        if holders.plural:
            raise senseless(source, 'Start with "For each ...,".')
    if isinstance(target, Phrase) and isinstance(source, Phrase) and target.marks == ("another",) and not target.nouns:
        target = target._replace(nouns=source.nouns)
    taking, receivers = _portion(what, holder, "subtract", scope), description(target, scope)
    if receivers.plural:
        raise senseless(target)
    references.remember(receivers, receiver := chosen(receivers, scope, target), scope)
    return _handed(_received(taking, receiver, what), holder, clause, scope, True)


def _received(loss: i.Instruction, receiver: e.Things, form: object) -> i.Instruction:
    if not isinstance(loss, i.Change):
        raise senseless(form)
    return evolve(loss, of=receiver, amount=calculate("times", loss.amount, -1))


def give(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    """A player hands over what she gives where it is said to be hers, or is a price, or she is told to by name."""
    receiver, gift = gift_of(clause)
    hers = (
        isinstance(gift, Phrase) and isinstance(whole := gift.whole, Phrase) and whole.marks in (("your",), ("their",))
    )
    if hers and isinstance(gift, Phrase) and isinstance(whole, Phrase) and not gift.nouns:  # "2 of your coins"
        scope.use_all(whole.determiners)
        gift = gift._replace(nouns=whole.nouns, posts=whole.posts)
    receivers = description(receiver, scope)
    receivers = receivers._replace(extent="a") if receivers.extreme and not receivers.plural else receivers
    holders = chosen(receivers, scope, receiver)  # now, since the giving may change who has the most
    holder = scope.fresh("they") if receivers.players and receivers.plural else holders
    if holder != holders:
        scope.mention(receivers.referent(holder)._replace(pronoun=False))
    if _all_of(gift, actor, scope.branch()) and holder == holders:
        if not receivers.players and "your" in getattr(gift, "marks", ()):
            raise misfit(receiver, "a player")
        hers, getting = True, _received(_portion(gift, actor, "subtract", scope), holder, gift)
    else:
        getting = _portions(gift, holder, "gain", scope)
    if holder != holders:  # what each is given is not the total
        scope.forget(lambda one: one.kind == "number" and one.verb == "gain")
    references.remember(receivers, holders, scope)
    if receivers.players and (hers or _hands_over(clause, holder, actor, scope)):
        getting = _handed(getting, actor, clause, scope)
    return i.ForEach(holder, holders, getting) if isinstance(holder, e.Ref) and holder != holders else getting


def _hands_over(clause: Clause, holder: e.Things, actor: e.Things, scope: Scope) -> bool:
    if holder == actor or scope.source or clause.bare or getattr(gift_of(clause)[1], "is_signed", False):
        return False
    return bool(scope.price or clause.subject or clause.modal or scope.home != "card" or actor != scope.you)


def _handed(gift: i.Instruction, giver: e.Things, clause: Clause, scope: Scope, moved: bool = False) -> i.Instruction:
    if isinstance(gift, i.Offer):
        return evolve(gift, options=tuple(_handed(option, giver, clause, scope) for option in gift.options))
    if not isinstance(gift, i.Change):
        raise senseless(clause, "Say who loses it, if anyone does, and who gains it.")
    loss, least = (
        evolve(gift, of=giver, amount=calculate("times", gift.amount, -1)),
        scope.vocabulary.counters[gift.counter].least,
    )
    if any(isinstance(step, i.Note) and step.result == gift.amount for step in scope.prelude):  # "all your coins"
        return i.sequence([gift, loss])
    if (
        clause.modal == "may"
        or scope.price
        or least is None
        or gift.amount == 1
        or (scope.home != "card" and not moved)
    ):
        return i.Attempt(loss, gift, cost=True)
    held, given = e.Measure(gift.counter, giver), scope.fresh("that many")  # as many as they can
    spare = calculate("minus", held, least) if least else held
    handing = i.Attempt(evolve(loss, amount=calculate("times", given, -1)), evolve(gift, amount=given), cost=True)
    noting = i.Note(e.Arithmetic("at most", gift.amount, spare), given)
    return i.If(e.Compare(spare, ">=", 1), i.sequence([noting, handing]))


def increase(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    if clause.verb == "decrease" and prevention.is_the_event(clause.object, scope.branch()):
        return prevention.prevent(clause, actor, scope)
    value, by = parts(clause, example := f"{clause.verb} its wounds by 1", "by", "to")
    if by is None:
        raise misused(clause, example)
    if by.preposition == "to":
        return setting(value, value_of(by), scope)
    counter, amount = _counter(value, scope), amounts.amount(value_of(by), scope)
    return i.Change(counter.name, counter.of, "add", calculate("times", amount, _sign(clause.verb)))


def double(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    counter = _counter(parts(clause, "double your coins")[0], scope)
    known = outcomes.known_as(counter.of, scope)
    if (isinstance(counter.of, e.Select | e.Group) or (known and known.plural)) and not isinstance(counter.of, e.Place):
        each = scope.fresh()
        return i.ForEach(each, counter.of or e.YOU, i.Change(counter.name, each, "add", e.Measure(counter.name, each)))
    return i.Change(counter.name, counter.of, "add", counter)


def set_to(clause: Clause, actor: e.Things, scope: Scope) -> i.Instruction:
    value, to = parts(clause, example := "set its wounds to 0", "to")
    if to is None:
        raise misused(clause, example)
    return setting(value, value_of(to), scope)


def setting(counter: Value, value: Value, scope: Scope) -> i.Change:
    found = _counter(counter, scope)
    with scope.having(levels=numbers.levels_of(found, scope)):
        return i.Change(found.name, found.of, "set", amounts.amount(value, scope))
