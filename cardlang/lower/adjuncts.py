"""Lowers what qualifies a statement: "if", "until", "twice", "this Turn", a label and their like.

Each gives a function that wraps the statement, since it may stand before the statement or after it.
"""

from collections.abc import Callable

from attrs import evolve

from cardlang.lexicon.built_in_verbs import CONTEXTUAL
from cardlang.lower import (
    amounts,
    conditions,
    dice,
    durations,
    history,
    keywords,
    movements,
    periods,
    triggers,
)
from cardlang.lower.adverbs import adverb
from cardlang.lower.for_each import for_each
from cardlang.lower.joining import Follow, Part, instruction_of, last_of
from cardlang.lower.loops import reached
from cardlang.lower.movements import LEAVE
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.lower.wrapping import Wrap, conditioned, inside, multiplied, passable, unchanged
from cardlang.resolve import outcomes, references
from cardlang.resolve.pronouns import described
from cardlang.resolve.referents import Referent
from cardlang.resolve.verb_zones import might_change, zones_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Adjunct,
    Clause,
    Frequency,
    InsteadOf,
    Junction,
    Manner,
    NowAnd,
    Period,
    Phrase,
    Printed,
    Proviso,
    Word,
    plain,
    tokens_of,
)
from cardlang.semantics.mistakes import Mistake, misfit, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Modifier
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import TURN

Command = Callable[[Clause, Scope], i.Instruction]


def foresee(form: Adjunct, scope: Scope) -> None:
    """Notes what an adjunct means for the clause that it qualifies, before that clause is lowered."""
    if isinstance(form, Period):
        scope.put_off |= form.use == "at" and any("next" in one.marks for one in (form.phase, form.outer) if one)
        scope.within_a_phase |= form.use == "during" and bool(form.phase.last and form.phase.last.name != TURN)
        if form.is_duration:
            scope.timed = True
        elif form.use in ("during", "outside") and not (form.outer and "this" in form.outer.marks):
            scope.during = True
        elif not (form.end and form.phase.is_word("game")):
            scope.standing, scope.later = False, form.use == "at"
    elif isinstance(form, Proviso):
        if form.word == durations.AS_LONG_AS or _until_it_leaves(form):
            scope.timed |= not scope.standing or (scope.bearer is not None and not scope.bearer.stays)
        elif form.word == "until":
            scope.in_loop, scope.standing = True, False
        elif triggers.opens_trigger(form, scope):
            scope.standing = False
        scope.asks_once |= form.word == "if"
    elif isinstance(form, NowAnd) or (isinstance(form, Manner) and form.how == "on a roll"):
        scope.standing = False
    elif isinstance(form, Word):
        scope.for_good |= form.meaning == "permanently"
        scope.timed |= form.meaning == "until then"
        scope.standing &= form.kind != "CHANCE"


def adjunct(form: Adjunct, scope: Scope, command: Command, made: tuple[Referent, ...] | None = None) -> Wrap:
    """`command` lowers an instruction. `made` is what the statement has brought about, where this stands after it."""
    with scope.having(ends_a_step=made is not None):
        return _adjunct(form, scope, command, made)


def _adjunct(form: Adjunct, scope: Scope, command: Command, made: tuple[Referent, ...] | None) -> Wrap:
    match form:
        case Proviso():
            return _proviso(form, command, made is not None, scope)
        case Period():
            return triggers.timing(periods.time(form, scope), form, scope)
        case Word():
            return adverb(form, scope)
        case Manner("for each"):
            return for_each(form, scope)
        case Frequency():
            return triggers.limit(form, scope)
        case Printed():
            return _label(form, command, scope)
        case Manner("limited"):
            return _limited(form, scope)
        case Manner("on a roll", told):
            rolled = dice.on_a_roll(told, scope)
            outcomes.forget_plain_numbers(scope)  # what another roll would have given is not given
            return lambda parts: conditioned(parts, rolled, form, scope)
        case NowAnd(period):
            later = triggers.timing(periods.time(period, scope), form, scope)
            return lambda parts: [*parts, *later(parts)]
        case Manner("starting with", value):
            first = description(value, scope.branch())
            if not first.players or first.plural or first.indefinite:
                raise misfit(value, "one particular player")
            scope.first = tokens_of(form), first.things
        case Manner("naming", Phrase() as name) if made:
            if (
                name.last is None
                or name.last.kind not in ("local", "term", "word")
                or name.owner
                or name.marks != ("the",)
            ):
                raise senseless(form, 'A name is one word, as in "as the stake".', weak=not name.owner)
            if made[-1].kind == "number" and outcomes.labelled(name.last.name, scope):
                raise senseless(name, "Something else has this name already.")
            scope.take(name, "the")
            scope.mention(made[-1]._replace(label=scope.use(name.words[-1]).name))
        case InsteadOf():
            _what_is_replaced(form, scope)
        case _:
            raise senseless(form)
    return unchanged


def _until_it_leaves(form: Proviso) -> bool:
    return form.word == "until" and isinstance(form.condition, Clause) and form.condition.verb == LEAVE


def _for_a_time(form: Proviso, scope: Scope) -> Wrap:
    """ "For as long as you have a Beast", "until this leaves play"."""
    clause = form.condition
    if _until_it_leaves(form) and isinstance(clause, Clause):
        topic = scope.topic if getattr(clause.subject, "stands_for", None) == "it" else None
        if topic and topic.known is not None and not topic.players:  # "it" is the subject of its own sentence
            scope.use_all(clause.subject)
            clause = clause._replace(subject=None)
        cards, _, origin = movements.parts(clause, topic, scope)
        if cards.known is None or origin.test is None:
            raise misfit(clause.subject, "one particular card")
        condition: e.Test = e.Matches(cards.known, origin.test)
    else:
        condition = conditions.condition(clause, scope)

    def wrap(parts: list[Part]) -> list[Part]:
        if not scope.timed and all(isinstance(part, Ability) for part in parts):
            return conditioned(parts, condition, form, scope)
        if (found := durations.as_long_as(condition, parts, scope)) is None:
            raise senseless(form, "Only standing text, a state, control and a removal from play can last for a time.")
        return found

    return wrap


def _limited(form: Manner, scope: Scope) -> Wrap:
    """ "But not less than 0", "to a maximum of 5"."""
    at_least = form.word is not None and "minimum" in scope.use(form.word)

    def bounded(part: Part) -> list[Part]:
        inner = part.ability if isinstance(part, i.Lasting) else part
        with scope.having(measuring=getattr(inner, "measure", None) or getattr(inner, "counter", None)):
            limit = amounts.amount(form.value, scope)
        if isinstance(inner, Modifier) and at_least:
            floor = evolve(inner, how="floor", amount=limit)
            return [part, evolve(part, ability=floor) if isinstance(part, i.Lasting) else floor]
        operator: e.Operator = "at least" if at_least else "at most"
        match part:
            case i.Repeat(times):
                return [evolve(part, times=e.Arithmetic(operator, times, limit))]
            case Modifier(how="add", amount=amount) | i.Change(how="add", amount=amount) if not isinstance(amount, int):
                return [evolve(part, amount=e.Arithmetic(operator, amount, limit))]
        raise senseless(form, "It can limit an amount that varies, or how low a stat goes.")

    return lambda parts: [*parts[:-1], *bounded(parts[-1])]


def _what_is_replaced(form: InsteadOf, scope: Scope) -> None:
    """ "Instead of discarding it" only repeats what would have happened, so it has to agree with that."""
    verbs = scope.event.verbs if scope.event else [act.verb for act in find((scope.so_far, scope.last), i.Act)]
    verbs = [*verbs, *(scope.vocabulary.verbs[verb].word for verb in verbs)]
    zones = {zone.name for verb in verbs for zone in zones_of(verb, scope)}
    named = [plain(one) for one in (form.object, *(argument.value for argument in form.arguments)) if one]
    places = {one.last.name for one in named if one and one.last and one.last.kind == "zone"}
    same = all(
        one and (one.pronoun or one.marks in (("this",), ("that",), ("a",)) or (one.last and one.last.kind == "zone"))
        for one in named
    )
    agrees = form.verb.meaning in (*verbs, *["move"] * bool(places)) if form.verb else bool(places)
    same = same and not any(one and one.words[1:] and one.last and one.last.kind == "zone" for one in named)
    if not (scope.replacing and agrees and same and places <= zones):
        raise senseless(form, "This is not what the text would have done otherwise.")
    scope.use_all(form)


def _label(form: Printed, command: Command, scope: Scope) -> Wrap:
    opening = scope.compiler.label(*keywords.printed(form, scope.vocabulary.labels, scope), scope.vocabulary)
    if form.other is not None:
        second = scope.compiler.label(
            *keywords.printed(Printed(form.other), scope.vocabulary.labels, scope), scope.vocabulary
        )
        if not (isinstance(opening, Proviso) and isinstance(second, Proviso)) or opening.meanwhile or second.meanwhile:
            raise senseless(form, "Give each label its own text.")
        if {opening.word, second.word} - {"when", "whenever"} and opening.word != second.word:
            raise senseless(form, "These labels act at different times. Give each its own text.")
        opening = opening._replace(condition=Junction("or", (opening.condition, second.condition)))
    if opening is None:
        return unchanged
    foresee(opening, scope)
    wrap = adjunct(opening, scope, command)

    names = [word.meaning for word in (form.word, form.other) if word]
    badge = [part for name in names for part in keywords.of_a_label(name, form, scope)]

    def labelled(parts: list[Part]) -> list[Part]:
        try:
            return [*badge, *wrap(parts)]
        except Mistake:  # its place would be in the label's own text
            raise Mistake("stray-words", "What follows {} does not go with that label", form) from None

    return labelled


def _proviso(form: Proviso, command: Command, follows: bool, scope: Scope) -> Wrap:
    if form.word == durations.AS_LONG_AS or _until_it_leaves(form):
        return _for_a_time(form, scope)
    if form.word == "as soon as" and not getattr(form.condition, "passive", False):
        raise senseless(form, "Put this at the start of its sentence.")
    if form.word == "if this is the first time":
        first = e.Compare(history.how_often(form.condition, scope), "<=", 1)
        return lambda parts: conditioned(parts, first, form, scope)
    if form.word == "for each time":
        often = history.how_often(form.condition, scope)
        return lambda parts: [multiplied(part, often, form, scope) for part in parts]
    form = triggers.in_its_tense(form, scope)
    word, clause = form.word, form.condition if isinstance(form.condition, Clause) and not form.condition.when else None
    if triggers.opens_trigger(form, scope):
        with scope.having(in_opener=not follows):
            return triggers.trigger(form, scope)
    if word == "if" and clause and not form.meanwhile and (said := _outcome(clause, scope)):
        scope.standing, how = False, "did not" if "not" in said or "none" in said else "did"
        scope.spent += references.this_as_a_price(scope)
        if clause.helpers == ("can",) and follows:  # "discard 2 cards if you can"
            return lambda parts: [i.Attempt(instruction_of(parts, form, scope), i.NOTHING)]
        return lambda parts: [Follow(how, instruction_of(parts, form, scope), said)]  # type: ignore[arg-type]
    if word == "unless" and clause and _is_payment(clause, scope):
        with scope.having(prelude=(), subject=None, actor=None, referents=scope.referents):
            payment = command(so.helped(clause, "may"), scope)  # a cost that they may pay to stop it
        return lambda parts: [i.Attempt(payment, i.NOTHING, instruction_of(parts, form, scope))]
    with scope.having(at_least=word == "until", in_opener=not follows):
        found = [one for part in (form.condition, form.meanwhile) if part for one in conditions.claims(part, scope)]
    condition = e.all_of(found)
    if word == "unless" and isinstance(condition, e.Matches) and (they := outcomes.known_as(condition.things, scope)):
        conditions.require_one_answer(form.condition, described(they))
    if word == "until":
        return lambda parts: _until(condition, parts, form, scope)
    if word == "while":
        return lambda parts: _while(condition, parts, form, scope)
    if word == "only if":
        raise senseless(form)
    return lambda parts: conditioned(parts, condition if word == "if" else negate(condition), form, scope)


def _outcome(clause: Clause, scope: Scope) -> str | None:
    """ "If you do", "if they don't", "if you can't", "if there is none"."""
    subject, none = plain(clause.subject), clause.object
    if subject and subject.stands_for == "there" and isinstance(none, Phrase) and none.marks == ("none",):
        if isinstance(last_of(scope.so_far or i.NOTHING), i.Act) and not clause.negated and not clause.arguments:
            scope.use_all((subject, none))
            return "if there can be none"
    if clause.verbs or clause.object or clause.arguments or clause.subject is None:
        return None
    if clause.helpers not in (("do",), ("do", "not"), ("can", "not"), ("can",)):
        return None
    if not (doer := description(clause.subject, scope)).players or doer.indefinite or doer.extent in ("no", "all"):
        raise misfit(clause.subject, "one particular player")
    scope.take(clause, "can", "not")
    return " ".join(["if", "you" if doer.known == scope.you else "they", *clause.helpers]).replace("can not", "cannot")


def _is_payment(clause: Clause, scope: Scope) -> bool:
    stated = (None, "roll", *dice.OUTCOMES, *CONTEXTUAL, *scope.vocabulary.stat_verbs)
    return clause.verb not in stated and clause.subject is not None and not clause.helpers and not clause.looks_back


def _loop(until: e.Test, parts: list[Part], form: object, scope: Scope) -> i.Instruction:
    body = instruction_of(parts, form, scope)
    return i.Rounds(None, scope.doer, reached(until, body) if scope.home == "card" else until, passable(body))


def _until(condition: e.Test, parts: list[Part], form: object, scope: Scope) -> list[Part]:
    """What lasts ends then. Anything else is done again and again."""
    if all(isinstance(part, Ability | i.Lasting) or durations.is_preparation(part) for part in parts):
        if (
            found := durations.as_long_as(negate(condition), parts, scope)
            if isinstance(parts[-1], Ability | i.Lasting)
            else None
        ):
            return found
    return [_loop(condition, parts, form, scope)]


def _while(condition: e.Test, parts: list[Part], form: object, scope: Scope) -> list[Part]:
    if all(isinstance(part, Ability) for part in parts):
        return conditioned(parts, condition, form, scope)
    ready = [
        part
        for part in parts
        if isinstance(part, i.Note) or (isinstance(part, i.Act) and part.verb.startswith("choose"))
    ]
    if parts[len(ready) :] and all(isinstance(part, i.Lasting) for part in parts[len(ready) :]):
        return [inside(part, condition) if isinstance(part, i.Lasting) else part for part in parts]
    if scope.home == "card" and any(act.verb == durations.TAKE_CONTROL for act in find(tuple(parts), i.Act)):
        if found := durations.undone(parts, condition, scope):
            return found
    counters = {one.name for one in find(condition, e.Measure)} & scope.vocabulary.counters.keys()
    ends = find(tuple(parts), i.Pass) or any(might_change(name, tuple(parts), scope) for name in counters)
    if scope.home == "card" and counters and not ends:
        raise senseless(form, 'This would go on for ever. Write "if", or say when it is done.')
    return [_loop(negate(condition), parts, form, scope)]
