"""Lowers a sentence: chains, choices, prices, and blocks of further lines."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from attrs import evolve

from cardlang.lower import adjuncts, conditions, menus, state_rules, static_abilities, steps, tolls, triggers
from cardlang.lower.commands import command
from cardlang.lower.joining import Follow, Part, forget_the_other_branch, instruction_of, join
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.lower.wrapping import conditioned
from cardlang.resolve import defaults, references, voices
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import forms as f
from cardlang.semantics import spelling_out as so
from cardlang.semantics.coordination import clause_in, opening_step
from cardlang.semantics.mistakes import Mistake, senseless, unclear
from cardlang.semantics.steps import THIS_TURN
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, CountsAs, Modifier, Restriction
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find

_FOLLOWING: dict[str, Literal["did", "otherwise"]] = {"otherwise": "otherwise", "if not": "otherwise", "if so": "did"}
_ONE_SENTENCE = {
    **dict.fromkeys(("subject", "topic", "actor", "source", "possessor", "event", "price", "since", "lapse")),
    **dict.fromkeys(("first", "secret", "last_stat")),
    **dict.fromkeys(("timed", "replacing", "during", "for_good", "otherwise", "granting", "tied", "in_opener"), False),
    **dict.fromkeys(("put_off", "asks_once", "within_a_phase"), False),
    **dict.fromkeys(("prelude", "spent"), ()),
}


class Said(NamedTuple):
    """What one sentence has come to, with what decides which ability it belongs to."""

    parts: tuple[Part, ...]
    starts_line: bool | None
    labelled: bool
    priced: bool
    then: bool


def sentences(forms: Sequence[f.Sentence], scope: Scope) -> tuple[Said, ...]:
    """Those of a stretch of text that has no full stop inside it."""
    found = []
    for form, starts_line in forms:
        labelled = isinstance(form, f.Opened) and isinstance(form.opener, f.Printed)
        first = clause_in(opening_step(form))
        then = f.is_word(getattr(form, "opener", None), "then") or bool(first and first.says("then"))
        stands = scope.standing and not (scope.in_a_trigger and not starts_line and _goes_on_about_it(form))
        vars(scope).update(_ONE_SENTENCE)  # the scope is a branch that lasts only for this stretch
        with scope.having(standing=stands):
            is_a_rule = scope.home == "rule" and scope.standing and not scope.after_an_ability
            parts = state_rules.in_a_rule(form, scope, statement, instruction) if is_a_rule else statement(form, scope)
            found.append(Said(tuple(parts), starts_line, labelled, _has_a_price(form), then))
    return tuple(found)


def _goes_on_about_it(form: f.Statement) -> bool:
    """In "When this is scattered, return it to your hand. It costs 1 more", the change is made then."""
    asked = form.opener.condition if isinstance(form, f.Opened) and isinstance(form.opener, f.Proviso) else None
    clause = asked if isinstance(asked, f.Clause) else clause_in(opening_step(form))
    return clause is not None and getattr(clause.subject, "stands_for", None) == "it"


def _has_a_price(form: f.Statement) -> bool:
    while isinstance(form, f.Opened):
        form = form.body
    return (isinstance(form, f.Price) and not form.purchase) or isinstance(form, f.Menu)


def statement(form: f.Statement, scope: Scope) -> list[Part]:
    match form:
        case f.Step():
            found = voices.settled(form, scope, scope.price == "colon")
            return steps.step(found, scope) if isinstance(found, f.Step) else statement(found, scope)
        case f.Opened(f.Word(kind="LINKER") as word, body):
            return _linked(word, body, scope)
        case f.Opened(f.Proviso() as proviso, body) if state_rules.is_about_a_state(proviso):
            return [state_rules.opened(proviso, body, scope, instruction)]
        case f.Opened():
            return _opened(form, scope)
        case f.Chain():
            return _chain(form, scope)
        case f.Either():
            return _either(form, scope)
        case f.Price(price, body, purchase):
            return _purchase(price, body, scope) if purchase else _price(price, body, scope)
        case f.Instead(body):
            return _instead(body, scope)
        case f.Menu(step, bodies):
            return menus.menu(form, scope, instruction) or _price(step, bodies[0], scope)
        case f.Block(sentence):
            return [i.sequence([scope.compiler.lines(lines, scope) for lines in sentence.block])]
        case f.Frequency():  # "Once per Turn." on its own is about what comes before it
            return [Follow("limit", instruction_of(triggers.limit(form, scope)([i.NOTHING]), form, scope), "once")]
        case f.Alternative():
            return _alternative(form, scope)
        case f.Headed(heading, body):
            return _headed(heading, body, scope)
        case f.Proof():
            return _proof(form, scope)


def instruction(form: f.Statement, scope: Scope) -> i.Instruction:
    with scope.having(standing=False):
        return instruction_of(statement(form, scope), form, scope)


def _instead(body: f.Statement, scope: Scope) -> list[Part]:
    """ "If ..., gain 4 instead" stands in for the instruction before it."""
    scope.replacing = True
    parts = statement(body, scope)
    badges = [part for part in parts[:-1] if isinstance(part, CountsAs)]  # of a label
    only = parts[-1] if len(parts) == len(badges) + 1 else None
    if isinstance(only, Follow):
        return [evolve(only, instead=only.how == "did")]
    if isinstance(only, i.If | i.Offer):
        return [*badges, Follow("instead", only, "instead")]
    last = body.rest if isinstance(body, f.Chain) else body
    if isinstance(last, f.Step) and any(
        isinstance(one, f.InsteadOf) for one in last.adjuncts
    ):  # "... instead of there"
        return parts
    hint = 'It goes with "would", as in "If it would be discarded, return it to your hand instead".'
    raise Mistake("stray-words", '"Instead" makes no sense here', body, hint)


def _alternative(form: f.Alternative, scope: Scope) -> list[Part]:
    usual = statement(form.usual, scope)
    stands = all(isinstance(part, Ability) for part in usual)
    with scope.having(replacing=not stands, topic=scope.topic):
        test = conditions.condition(form.proviso.condition, scope)
        test = negate(test) if form.proviso.word == "unless" else test
        other = statement(form.other, scope)
    if stands:
        return [*conditioned(other, test, form, scope), *conditioned(usual, negate(test), form, scope)]
    return [
        instruction_of([*usual, Follow("instead", i.If(test, instruction_of(other, form, scope)), "or")], form, scope)
    ]


def _headed(heading: f.Value, body: f.Statement | None, scope: Scope) -> list[Part]:
    if body is None:
        return [static_abilities.only_for(heading, scope)]
    if sort_of(heading, scope) == "amount":
        return _opened(f.Opened(f.Manner("on a roll", heading), body), scope)
    role = f.plain(heading)
    if (
        role is None
        or role.determiners
        or sort_of(role, scope) != "things"
        or not description(role, scope.branch()).players
    ):
        raise senseless(heading)
    return _opened(f.Opened(f.Proviso("if", so.helped(f.Clause(so.YOU, object=role), "be")), body), scope)


def _proof(form: f.Proof, scope: Scope) -> list[Part]:
    """Whoever cannot do it shows their hand. What that must lack only repeats what they were told to find."""
    earlier = scope.so_far
    first = instruction(form.first, scope)
    if form.lacking is not None:
        wanted = {leaf for pick in find((earlier, first), e.Select) for leaf in defaults.leaves(pick.test)}
        with scope.having(names=scope.names):  # its words show in what they were told to find
            lacking = description(form.lacking, scope)
        if not {leaf for test in lacking.tests for leaf in defaults.leaves(test)} <= wanted:
            raise senseless(form.lacking, "This is not what they were told to find.")
    return [join(first, Follow("did not", instruction(form.showing, scope), "or they cannot"), scope)]


def _chain(form: f.Chain, scope: Scope) -> list[Part]:
    """Steps joined by "and" or "then". A "may" covers the later steps that have no subject of their own."""
    if shared := voices.with_a_shared_object(form, scope, scope.price == "colon"):
        return statement(shared, scope)
    if (waiting := _closing_trigger(form, scope)) and _is_for_them_all(*waiting, scope):
        return _opened(f.Opened(*waiting), scope)
    first, joiner, following = form
    duration, goes_on = _shared_duration(form), not _has_subject(following)
    taken = clause_in(first)
    if duration is not None and joiner == "and" and taken and taken.verb == "take control of":
        raise unclear(
            "The closing words of time could be for both of these, or for the last",
            duration,
            "Say for how long after each.",
        )
    with scope.having(timed=scope.timed or (duration is not None and goes_on)):
        parts = statement(first, scope)
    if duration is not None and not scope.timed and any(isinstance(part, Ability) for part in parts):
        parts = adjuncts.adjunct(duration, scope, command)(parts)
    if (closing := _closing_condition(form)) and all(isinstance(part, Modifier) for part in parts):
        if scope.choose(closing, "{} could be for both of these, or for the last", None, None):
            parts = adjuncts.adjunct(closing, scope, command, ())(parts)
    last, opening = parts[-1], clause_in(first)
    if f.is_word(getattr(following, "opener", None), "otherwise") and isinstance(last, Modifier):
        return [*parts, *_other_case(following, last, scope)]
    if not isinstance(last, Ability | Follow):
        scope.so_far = last
    follows_a_deed = joiner in ("then", "and then") and not isinstance(last, Ability | Follow)
    with scope.having(standing=scope.standing and not follows_a_deed):
        rest = statement(following, scope)
    if isinstance(last, Restriction) and goes_on and not isinstance(rest[-1], Ability):
        raise senseless(following)  # "cannot run, hide or fight" forbids all three
    if (
        isinstance(last, i.Lasting)
        and isinstance(rest[-1], Ability)
        and goes_on
        and scope.topic
        and scope.topic.known is None
    ):
        raise senseless(following, "Give this a sentence of its own.")  # "the next Beast costs 1 less and gains Hardy"
    if opening and opening.modal == "may" and isinstance(last, i.Offer) and (goes_on or joiner == "so that"):
        rest = [Follow("within", instruction_of(rest, following, scope), joiner)]
    parts += rest
    return parts if any(isinstance(part, Ability) for part in parts) else [instruction_of(parts, form, scope)]


def _closing_trigger(form: f.Statement, scope: Scope) -> tuple[f.Adjunct, f.Statement] | None:
    """The "when" or "at" that ends several steps, none of the others having one, and the steps without it."""
    if isinstance(form, f.Chain):
        found = isinstance(form.first, f.Step) and not form.first.adjuncts and _closing_trigger(form.rest, scope)
        return (found[0], form._replace(rest=found[1])) if found and form.joiner != "so that" else None
    if not isinstance(form, f.Step) or not form.adjuncts or references.speaks_of_it(form):
        return None
    *others, last = form.adjuncts
    waits = triggers.opens_trigger(last, scope) if isinstance(last, f.Proviso) else getattr(last, "use", "") == "at"
    return (last, form._replace(adjuncts=tuple(others))) if waits else None


def _is_for_them_all(closing: f.Adjunct, steps: f.Statement, scope: Scope) -> bool:
    """Text that always waits is one ability. Where it waits for a time, the first step could be for now."""
    timed = isinstance(closing, f.Period) or bool(getattr(getattr(closing, "condition", None), "when", None))
    recurs = isinstance(closing, f.Period) and not {"next", "this", "the"} & {*closing.phase.marks}
    if not (scope.standing and scope.last is None) or (timed and not recurs):
        return bool(scope.choose(closing, "{} could be for all of these, or for the last", None, None))
    try:
        _opened(f.Opened(closing, steps), scope.branch())
    except Mistake:
        return False
    return True


def _closing_condition(form: f.Chain) -> f.Adjunct | None:
    """As in "Beasts get +2 Might and Guards get +1 Might while ...", where the first has none of its own."""
    if form.joiner != "and" or not isinstance(form.first, f.Step) or form.first.adjuncts:
        return None
    if isinstance(form.rest, f.Chain):
        return _closing_condition(form.rest)
    last = form.rest.adjuncts[-1] if isinstance(form.rest, f.Step) and form.rest.adjuncts else None
    holds = last.word == "while" if isinstance(last, f.Proviso) else isinstance(last, f.Period) and not last.is_duration
    return last if holds else None


def _other_case(form: f.Statement, first: Modifier, scope: Scope) -> list[Part]:
    """ "Worth 2 fame if you lead, otherwise 1"."""
    assert isinstance(form, f.Opened)
    return conditioned(statement(form.body, scope), negate(first.condition), form, scope)


def _shared_duration(form: f.Chain) -> f.Period | None:
    """In "it gets +1 Might and gains Flying this Turn", the last words are for both."""
    if not isinstance(form.first, f.Step) or form.first.adjuncts:
        return None
    if isinstance(form.rest, f.Chain):
        return _shared_duration(form.rest)
    adjuncts = form.rest.adjuncts if isinstance(form.rest, f.Step) else ()
    return next((one for one in adjuncts if isinstance(one, f.Period) and one.is_duration), None)


def _has_subject(form: f.Statement) -> bool:
    while isinstance(form := opening_step(form), f.Price):
        form = form.price
    clause = clause_in(form)
    return not isinstance(form, f.Step) or bool(clause and (clause.subject or clause.modal == "may"))


def _either(form: f.Either, scope: Scope) -> list[Part]:
    """A bare "A or B". Whoever does the first chooses, and its "may" or "each player" covers them all."""
    (first, *others), before, whose = form.options, scope.referents, None
    if isinstance(last := others[-1], f.Step) and f.is_word(
        said := last.adjuncts[-1:] and last.adjuncts[-1], "your choice", "their choice"
    ):
        whose, others[-1] = scope.use(said), last._replace(adjuncts=last.adjuncts[:-1])  # type: ignore[arg-type]
    opening = instruction(first, scope)
    chooser = scope.subject[0] if scope.subject else scope.you
    chooser = scope.you if chooser == e.THIS and not scope.vocabulary.cards_act else chooser
    options = []
    for other in others:
        if _has_subject(other.body if isinstance(other, f.Opened) else other):
            raise senseless(other, 'Write "Choose one:", so that it is plain who chooses.', weak=True)
        scope.referents = (*before, *(one for one in scope.referents[len(before) :] if not one.verb))
        options.append(instruction(other, scope))
    scope.forget(lambda one: one.verb and one not in before)

    def offer(head: i.Instruction) -> i.Instruction:
        if isinstance(head, i.ForEach) and head.each == chooser:
            return evolve(head, body=offer(head.body))
        found = (
            head
            if isinstance(head, i.Offer) and head.chooser == chooser and head.count == 1
            else i.Offer(chooser, (head,))
        )
        both = [i.sequence([one, *options]) for one in found.options] * form.or_both
        if whose == "their choice" and chooser == scope.you:
            raise senseless(form)
        found = evolve(found, chooser=scope.you) if whose == "your choice" else found
        return evolve(found, options=(*found.options, *options, *both))

    return [offer(opening)]


def _linked(word: f.Word, body: f.Statement, scope: Scope) -> list[Part]:
    said = scope.use(word)
    if said.endswith("cost"):
        return [i.Attempt(instruction(body, scope), i.NOTHING, cost=True)]
    if said not in _FOLLOWING:
        with scope.having(standing=scope.standing and said not in ("then", "afterwards")):
            return statement(body, scope)
    if _FOLLOWING[said] == "otherwise":
        forget_the_other_branch(scope)
        scope.otherwise = scope.standing and scope.last is None  # it is the other case of a standing change
    return [Follow(_FOLLOWING[said], instruction(body, scope), said)]


def _opened(form: f.Opened, scope: Scope) -> list[Part]:
    """An adjunct, and then a statement or a block of lines."""
    opener, body = form
    if getattr(opener, "word", "") in ("if", "if this is the first time") and isinstance(body, f.Chain):
        if f.is_word(getattr(body.rest, "opener", None), "otherwise") and isinstance(body.first, f.Step):
            scope.so_far = first = instruction(f.Opened(opener, body.first), scope)
            return [instruction_of([first, *statement(body.rest, scope)], form, scope)]
    with scope.having(
        timed=scope.timed, standing=scope.standing, in_loop=scope.in_loop, tied=f.is_word(opener, "on a tie")
    ):
        adjuncts.foresee(opener, scope)
        if isinstance(opener, f.Proviso) and triggers.opens_trigger(opener, scope):
            scope.timed = False  # in "this Turn, whenever ...", it is the waiting that lasts
        wrap = adjuncts.adjunct(opener, scope, command)
        prelude, scope.prelude = scope.prelude, ()
        return [*prelude, *wrap(statement(body, scope))]


def _price(price: f.Statement, body: f.Statement | None, scope: Scope) -> list[Part]:
    with scope.having(price="colon"):
        action = instruction(price, scope)
    if isinstance(action, i.Act) and action.verb == "choose":  # "Choose one:" opens a menu
        raise senseless(price)
    if isinstance(action, i.Finish | i.Steer) and _has_subject(price):
        raise senseless(price, 'To say when, write "At the end of ...", or define a Label.')
    scope.subject = scope.topic = None
    bought = instruction(body, scope) if body else i.NOTHING
    return [action, bought] if isinstance(action, i.Roll) else [i.Attempt(action, bought, cost=True)]  # "Roll 1d6: ..."


def _purchase(price: f.Statement, body: f.Statement | None, scope: Scope) -> list[Part]:
    """ "Discard a card to draw 2" is "discard a card. If you do, draw 2", and must be possible in full."""
    assert body is not None
    if found := tolls.toll(price, body, scope, instruction):
        return found
    before = len(scope.referents)
    with scope.having(price="purchase"):
        action = instruction(price, scope)
    chosen = action.options[0] if isinstance(action, i.Offer) and len(action.options) == 1 else action
    doing = scope.vocabulary.verbs.get(getattr(clause_in(opening_step(body)), "verb", None) or "")
    doers = ("choose player", *["choose"] * bool(doing and doing.doer))
    if isinstance(chosen, i.Act) and chosen.verb in doers and chosen.result:  # "choose a player to draw"
        scope.subject = (chosen.result, frozenset(["base"]))
        if not isinstance(pick := chosen.objects[0], e.Pick) or pick.most != 1:
            raise senseless(price, 'Write "Each of them ...", in a sentence of its own.')
    else:
        scope.subject = scope.subject and (scope.subject[0], frozenset(["base"]))
    with scope.having(spent=references.used_up(scope.referents[before:])):
        bought = instruction(_lasting_the_turn(body), scope)
    if sum(not _only_prepares(step) for step in i.steps_of(action)) > 1:  # "discard this and a Spell to ..."
        return [i.Attempt(action, bought, cost=True)]
    return [join(action, Follow("paid", bought, "to"), scope)]


def _lasting_the_turn(body: f.Statement) -> f.Statement:
    """What is paid for "to prevent it from being played" is prevented for the rest of the Turn."""
    clause = clause_in(body)
    bans = isinstance(body, f.Step) and clause is not None and clause.negated and not body.adjuncts
    return f.Step(clause, (THIS_TURN,)) if bans and clause else body


def _only_prepares(step: i.Instruction) -> bool:
    return isinstance(step, i.Note | i.Roll) or (isinstance(step, i.Act) and step.verb.startswith(("choose", "look")))
