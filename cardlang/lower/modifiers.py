"""Lowers text that changes what a card or player is or has, for as long as it applies."""

from attrs import evolve

from cardlang.lexicon.vocabulary import Noun
from cardlang.lower import amounts, keywords, numbers, qualifiers, subjects
from cardlang.lower.arguments import gift_of, value_of
from cardlang.lower.measures import measure
from cardlang.lower.noun_phrases import descriptions, everyone
from cardlang.lower.portions import portion
from cardlang.lower.scope import Scope
from cardlang.resolve import defaults
from cardlang.resolve.descriptions import Description
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Bounded,
    Clause,
    Listed,
    Measured,
    Phrase,
    Quotation,
    Value,
    Word,
    is_word,
    listed,
    plain,
    unbounded,
)
from cardlang.semantics.mistakes import Mistake, misfit, senseless, unclear
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Adjustment, CountsAs, Grant, Meaning, Modifier
from cardlang_engine.effects.normal_forms import calculate

_CHANGES = {"more": 1, "less": -1, "fewer": -1}


def counts_as(clause: Clause, verb: str | None, scope: Scope) -> list[Ability]:
    """ "Counts as a Spell", "is Hasty and Fierce"."""
    joiner, found = descriptions(clause.object, scope) if clause.object is not None else ("and", [])
    tests = [test for one in found for test in e.conjuncts(one.test)]
    kinds = [test.name for test in tests if isinstance(test, e.OfType)]
    if not kinds or len(kinds) < len(tests) or clause.arguments or (joiner == "or" and len(found) > 1):
        raise misfit(clause.object or clause, "a type of card", weak=not clause.verbs)
    subject, players = subjects.role_of(clause, scope)
    if players and scope.home == "card":
        raise misfit(clause.subject, "a card", weak=True)
    blocks = [scope.vocabulary.keywords.get(kind) for kind in kinds if not clause.verbs]  # "is Hardy" is "has Hardy"
    meanings = [
        scope.compiler.keyword(one, keywords.number_for(one, None, clause), scope.vocabulary) for one in blocks if one
    ]
    texts = [one for meaning in meanings for one in _granted(meaning, subject, clause, scope)]
    return [*(CountsAs(subject, kind, verb) for kind in kinds), *texts]


def _measures(value: Value, scope: Scope, *kinds: str) -> list[Word]:
    """The words of a list such as "Nerve Tests and saves", if they are all of these kinds."""
    phrases = [plain(item) for item in listed(value)[1]]
    words = [word for phrase in phrases if phrase for word in phrase.words if word.meaning[:2] != ("done", "fail")]
    if not all(phrases) or any(word.meaning.kind not in kinds for word in words):
        return []
    for phrase in filter(None, phrases):
        scope.take(phrase, "its", "their", "your", "all")
        scope.use_all(phrase.nouns)
    return words


def of_tests(clause: Clause, verb: str | None, scope: Scope) -> list[Ability] | None:
    """ "Gets -1 to saves", "may re-roll failed saves", "passes saves only on a natural 6"."""
    said = clause.prepositions
    if clause.object is None or clause.negated:
        return None
    how: Adjustment
    if (verb in ("get", "gain") or clause.helpers == ("have",)) and said in (["to"], ["on"]) and not clause.modal:
        how, number, words = "add", clause.object, _measures(value_of(clause.arguments[0]), scope, "test", "measure")
    elif verb == "pass" and said == ["only on a natural"] and not clause.helpers:
        how, number, words = "natural", value_of(clause.arguments[0]), _measures(clause.object, scope, "test")
    elif verb == "re-roll" and not said and clause.modal in ("may", "can", None):
        how, number, words = "retake", None, _measures(clause.object, scope, "test")
    else:
        return None
    if not words:
        return None
    scope.take(clause, "may", "can")
    subject = subjects.role_of(clause, scope)[0]
    amount = 1 if number is None else amounts.amount(number, scope)
    return [Modifier(word.meaning.name, subject, how, amount) for word in words]


def _items(value: Value) -> list[Value]:
    """Each thing in a list such as "+2 Might and Flying", where no "a" or number marks the later ones."""
    joiner, items = listed(value)
    found: list[Value] = []
    for item in items:
        several = (phrase := plain(item)) and phrase.nouns[1:]
        if (joiner == "or" and len(items) > 1) or (phrase and several and phrase.joiner == "or"):
            raise senseless(value, 'Write "Choose one:", and give each its own sentence.')
        found.append(phrase._replace(nouns=phrase.nouns[:1]) if phrase and several else item)
        found += [Phrase(nouns=(words,)) for words in several or ()]
    return found


def _noun(value: Value) -> Noun | None:
    inner = unbounded(value)[1]
    return inner.stat.meaning if isinstance(inner, Measured) else inner.last if isinstance(inner, Phrase) else None


def _is_a_pair(value: Value) -> bool:
    return isinstance(value, Phrase) and value.number is not None and value.number.kind == "SLASHED" and not value.nouns


def _is_lasting(item: Value, clause: Clause, scope: Scope) -> bool:
    """Whether it is had for a time, like a stat or a keyword, and not gained once, like a counter."""
    if isinstance(item, Quotation) or _is_a_pair(item):
        return True
    noun = plain(item).words[0].meaning if plain(item) and plain(item).nouns[1:] else _noun(item)  # type: ignore[union-attr]
    if noun is None or noun.kind not in ("measure", "keyword"):
        return False
    counter = scope.vocabulary.counters.get(noun.name)
    if counter is None or not clause.verbs:
        return True
    for_a_time = scope.timed and counter.resets is None and scope.vocabulary.measured_on(counter.name) != "card"
    if for_a_time and counter.least is not None:  # it would be spent, and still be there
        raise senseless(item, f"What can run out cannot be had for a time. Say when the {counter.name} is lost.")
    return for_a_time


def had(clause: Clause, verb: str | None, scope: Scope) -> list[Ability] | None:
    """ "Gets +2 Might", "has Flying", "give it +1/+1". None if it changes a counter, once."""
    given = verb == "give" and clause.subject is None and bool(clause.arguments)
    if given:
        receiver, gift = gift_of(clause)
        clause = clause._replace(subject=receiver, object=gift, arguments=(), meant="get")
    if clause.object is None or clause.arguments:
        return None
    value = _as_much_as_theirs(_with_its_stat(clause.object, scope), clause, scope)
    if not _is_lasting(listed(value)[1][0], clause, scope):
        return None
    scope.for_good |= given and not (clause.bare and _is_open_ended(clause.subject) and scope.standing)
    told = scope.subject is None or (scope.subject[0] == scope.you and scope.in_a_menu)
    if not (clause.subject or scope.topic) and told and _is_told_to_the_card(value, scope):
        scope.topic = Description(known=e.THIS)
        scope.for_good |= scope.asks_once and clause.spelt == "gain" and "base" in clause.verbs[0].meaning.tenses
    stat = scope.vocabulary.stats.get(getattr(_noun(value), "name", ""))
    scope.pricing |= bool(scope.timed and stat and stat.get("Paid in"))
    with scope.having(as_subject=not given):
        subject, players = subjects.role_of(clause, scope)
    scope.granting |= not clause.bare
    found = [ability for item in _items(value) for ability in _one(item, clause, subject, players, scope)]
    scope.last_stat = next((one.measure for one in found if isinstance(one, Modifier)), None)
    return found


def _as_much_as_theirs(value: Value, clause: Clause, scope: Scope) -> Value:
    """ "Gain its Might and Grit"."""
    theirs = plain(value) if clause.verb in ("gain", "get") else None
    if not (theirs and theirs.nouns and (theirs.owner or theirs.marks in (("its",), ("their",)))) or theirs.number:
        return value
    if (theirs.joiner == "or" and theirs.nouns[1:]) or any(
        w.meaning.name not in scope.vocabulary.stats for w in theirs.words
    ):
        return value
    each = (
        Phrase(nouns=(one,)).followed_by(so.qualifier("EQUAL", theirs._replace(nouns=(one,)))) for one in theirs.nouns
    )
    return Listed(tuple(each), "and")


def _is_open_ended(value: Value | None) -> bool:
    return isinstance(value, Phrase) and value.marks[:1] in (("all",), ("each",), ("your",))


def _with_its_stat(value: Value, scope: Scope) -> Value:
    """ "+2 Might, or +4 if ..."."""
    if not (isinstance(value, Phrase) and value.number and scope.last_stat) or value.nouns or value.posts:
        return value
    return value if _is_a_pair(value) else value._replace(nouns=((Word("NOUN", Noun("measure", scope.last_stat)),),))


def _is_told_to_the_card(gift: Value, scope: Scope) -> bool:
    """Where cards act but hold no cards, "gain +1 Might" is for the card that says it."""
    vocabulary, noun = scope.vocabulary, _noun(listed(gift)[1][0])
    holders = {zone.holder for zone in vocabulary.zones.values()} & vocabulary.actor_types
    counter = noun is not None and noun.name in vocabulary.counters
    of_players = noun is not None and noun.kind == "measure" and vocabulary.measured_on(noun.name) == "player"
    stays = scope.bearer is None or scope.bearer.stays
    return scope.home == "card" and stays and vocabulary.cards_act and not (holders or counter or of_players)


def _granted(meaning: Meaning, subject: e.Role, form: object, scope: Scope) -> list[Ability]:
    if meaning.instructions != i.NOTHING:
        hint = 'Only text that always applies, or that starts with "When", can be given to another card.'
        raise Mistake("not-standing", "{} is an instruction", form, hint)
    lent = [CountsAs(subject, keyword) for keyword in meaning.keywords]
    return [*lent, *(Grant(subject, scope.borrow(ability, {e.YOU: e.YOU})) for ability in meaning.abilities)]


def _one(value: Value, clause: Clause, subject: e.Role, players: bool, scope: Scope) -> list[Ability]:
    noun, vocabulary = _noun(value), scope.vocabulary
    keyword = noun.name if noun and noun.kind == "keyword" else None
    if (isinstance(value, Quotation) or keyword) and (players or clause.verb == "lose"):
        raise senseless(clause, "A card can be given text, and can lose a keyword or all its text.")
    if isinstance(value, Quotation):
        return _granted(scope.compiler.quoted(scope.use(value.word), vocabulary), subject, value, scope)
    if keyword:
        number = amounts.amount(value.value, scope) if isinstance(value, Measured) else None
        if not isinstance(number, int | None) or isinstance(value, Bounded):
            raise senseless(value)
        scope.use_all(value.stat if isinstance(value, Measured) else getattr(value, "words", [])[-1:])
        block = vocabulary.keywords[keyword]
        meaning = scope.compiler.keyword(block, keywords.number_for(block, number, value), vocabulary)
        return _granted(evolve(meaning, keywords=(keyword, *meaning.keywords)), subject, value, scope)
    if isinstance(value, Phrase) and value.number and _is_a_pair(value):
        how: Adjustment = "add" if value.is_signed else "set"
        if clause.verb == "lose" or (clause.verbs and how == "set"):
            raise senseless(clause)
        stats = numbers.paired(value.number, scope)
        measure(Word("NOUN", Noun("measure", stats[0][0]), value.number.tokens), e.THIS, players, scope)
        return [Modifier(stat, subject, how, n) for stat, n in stats if n or how == "set"]
    return [_modifier(value, clause, subject, players, scope)]


def _modifier(value: Value, clause: Clause, subject: e.Role, players: bool, scope: Scope) -> Modifier:
    bounds, inner = unbounded(value)
    phrase, stated = plain(inner), not clause.verbs or clause.verb == "worth"
    amount: e.Amount
    how: Adjustment
    if (
        len(bounds) == 1
        and bounds[0].meaning in numbers.FACTORS
        and phrase
        and phrase.last
        and stated
        and not phrase.number
    ):
        scope.take(phrase, "its", "their")
        word, how, amount = phrase.words[0], "divide" if scope.use(bounds[0]) == "half" else "multiply", 2
        amount = 3 if bounds[0].meaning == "triple" else amount
    elif isinstance(value, Measured) and not clause.verbs:
        word, (floor, number) = value.stat, unbounded(value.value)
        how = "floor" if [bound.meaning for bound in floor] == ["at least"] else "set"
        scope.use_all(floor[:1] * (how == "floor" or [bound.meaning for bound in floor] == ["equal to"]))
        with scope.having(levels=scope.vocabulary.scales.get(word.meaning.name, ())):
            amount = (
                amounts.amount(number if floor[0].meaning in ("at least", "equal to") else value.value, scope)
                if floor
                else amounts.amount(number, scope)
            )
    elif found := portion(value, scope, signed=True):
        word, amount = found
        how = "add" if clause.verbs or _says_by_how_much(inner) else "set"
        amount = calculate("times", amount, -1 if clause.verb == "lose" else 1)
    else:
        raise misfit(value, 'a change to a stat, such as "+2" and the stat\'s name')
    if word.meaning.kind != "measure":
        raise misfit(word, "a stat or a counter")
    measure(word, e.THIS, players, scope)  # refuses a measure that the subject does not have
    return Modifier(word.meaning.name, subject, how, amount)


def _says_by_how_much(value: Value) -> bool:
    said = (*value.determiners, *value.posts) if isinstance(value, Phrase) else ()
    return getattr(value, "is_signed", False) or any(is_word(word, *_CHANGES, "additional") for word in said)


def valued(clause: Clause, scope: Scope) -> list[Ability]:
    """ "Costs 2 less", "costs you 1 more", "is worth 3 points"."""
    value, payer = clause.object, None
    if value is not None and clause.prepositions == ["second"] and clause.verb in scope.vocabulary.stat_verbs:
        value, payer = value_of(clause.arguments[0]), qualifiers.paid_for_by(everyone(value, scope), scope)
    elif clause.arguments:
        raise senseless(clause)
    if value is None or set(clause.helpers) - {"be"} or sort_of(value, scope) != "amount":
        raise senseless(clause)
    scope.pricing = True
    subject, players = subjects.role_of(clause, scope, payer)
    if clause.verb not in scope.vocabulary.stat_verbs:
        found = _modifier(value, clause, subject, players, scope)
        outright = plain(value) and not _says_by_how_much(value) and not getattr(value, "marks", ())
        printed = subject != keywords.ITSELF or (scope.bearer and found.measure in scope.bearer.stats)
        if printed and not plain(value) and not _says_by_how_much(value):
            raise unclear(
                "{} could be what it is worth, or how much more", value, 'Write "has ... equal to", or "gets +".'
            )
        return [evolve(found, how="set") if outright and printed else found]  # "is worth 0" replaces what is printed
    stat, sign = scope.vocabulary.stat_verbs[clause.verb or ""], 0
    if players and scope.vocabulary.measured_on(stat) == "card":
        raise Mistake("wrong-kind", f"A player has no {stat}", clause.subject)
    if isinstance(value, Phrase):
        if change := next((word for word in (*value.determiners, *value.posts) if is_word(word, *_CHANGES)), None):
            sign = _CHANGES[scope.use(change)]  # type: ignore[arg-type]
            value = value.without(*_CHANGES)._replace(posts=tuple(post for post in value.posts if post is not change))
        sign = sign or value.is_signed
    with scope.having(measuring=stat):
        amount = amounts.amount(value, scope)
    return [
        Modifier(
            stat, _not_on_sale(subject, clause, scope), "add" if sign else "set", calculate("times", amount, sign or 1)
        )
    ]


def _not_on_sale(subject: e.Role, clause: Clause, scope: Scope) -> e.Role:
    """In a game with a market, "your Beasts cost 1 less" may be about those that you would buy."""
    tests = e.conjuncts(subject.test or e.ALWAYS)
    held = next((test for test in tests if isinstance(test, e.HeldBy)), None)
    if scope.home != "card" or not held or defaults.aspects(*tests) - {"what"} != {"whose"}:
        return subject
    buying = qualifiers.paid_for_by(held.holders, scope)
    if buying == held or not scope.choose(
        clause.subject, "{} could be those that are had, or those to be bought", None, None
    ):
        return subject
    return evolve(subject, test=e.all_of([*(test for test in tests if test != held), buying]))
