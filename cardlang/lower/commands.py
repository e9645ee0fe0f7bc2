"""Lowers a clause that is an instruction: finds who acts, and puts "may" and its adjuncts around what they do."""

from collections.abc import Callable, Sequence

from attrs import evolve

from cardlang.lower import adjuncts, events, primitives
from cardlang.lower.choosing import choice, chosen
from cardlang.lower.joining import Part, instruction_of
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve import outcomes, references
from cardlang.resolve.descriptions import Description
from cardlang.resolve.pronouns import are_players
from cardlang.resolve.referents import Referent
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Adjunct, Argument, Clause, Listed, Manner, Phrase, Proviso, tokens_of
from cardlang.semantics.mistakes import Mistake, misfit, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find, replace, walk

Perform = Callable[[Clause, e.Things, Scope], i.Instruction]


def command(
    clause: Clause, scope: Scope, qualifiers: Sequence[Adjunct] = (), perform: Perform = primitives.instruction
) -> i.Instruction:
    return instruction_of(commands(clause, qualifiers, scope, perform), clause, scope)


def commands(
    clause: Clause, qualifiers: Sequence[Adjunct], scope: Scope, perform: Perform = primitives.instruction
) -> list[Part]:
    if len(clause.verbs) == 1 and (found := primitives.impersonal(clause, scope)):
        return _qualified([*scope.prelude, found], qualifiers, len(scope.referents), scope)
    continuing = all(word.meaning.tenses == {"ing"} for word in clause.verbs)  # "..., putting it on your deck"
    helped = set(clause.helpers) - {"may", "must", "secretly", "instead"}
    if not clause.verbs or helped or clause.looks_back or (continuing and (clause.subject or scope.last is None)):
        hint = "Start with a verb, or say what cannot, can or must be done."
        raise Mistake("not-an-instruction", "{} is not something to do", clause, hint, weak=True)
    scope.take(clause, "may", "must", *["instead"] * scope.replacing)
    if "secretly" in clause.helpers:
        scope.secret = tokens_of([word for word in clause.auxiliaries if word.meaning == "secretly"])
    each = [clause._replace(verbs=(verb,)) for verb in clause.verbs] if clause.verbs[1:] else [clause]
    clause, *others = (_active(one, scope) for one in each)
    wanted, qualifiers = _as_far_as(clause, qualifiers, scope)
    with scope.having(source=None, as_far_as=wanted, alongside=tuple([one.verb for one in each]) if others else ()):
        actor, everyone = _actor(clause, scope)
        choosing, scope.prelude, before = scope.prelude, (), len(scope.referents)
        with scope.having(actor=actor):
            done = _any_of([clause, *others], actor, scope, perform)
            if wanted:
                if scope.as_far_as:
                    raise senseless(clause)
                found_them = e.Select(e.all_of([e.Among(scope.referents[-1].things), wanted.test]))
                scope.mention(wanted.referent(found_them, wanted.plural)._replace(sought=True))
            if clause.modal == "may":
                done = _optional(done, actor)
            elif clause.modal == "must" and scope.home in ("phase", "verb"):
                done = i.Require(done, scope.quote(clause))
            scope.source = None
            parts = _qualified([done], qualifiers, before, scope)
    if isinstance(parts[-1], i.Roll) and scope.in_secret():
        parts[-1] = evolve(parts[-1], secret=True)
    if everyone is not None:
        assert isinstance(actor, e.Ref)
        theirs = [one for one in scope.referents[before:] if one.kind == "number" and isinstance(one.value, int)]
        scope.forget(lambda one: one in theirs)  # each one's amount is not the total
        parts = [
            _for_each(actor, everyone, instruction_of(parts, clause, scope), scope.whoever_starts(), scope.in_secret())
        ]
    return [*choosing, *parts]


def _as_far_as(
    clause: Clause, qualifiers: Sequence[Adjunct], scope: Scope
) -> tuple[Description | None, Sequence[Adjunct]]:
    """What is looked for, in "reveal cards from your deck until you reveal a Spell", and the other qualifiers."""
    until = next((one for one in qualifiers if isinstance(one, Proviso) and one.word == "until"), None)
    inner = until.condition if until else None
    if not isinstance(inner, Clause) or clause.object is None or inner.verb != clause.verb or inner.object is None:
        return None, qualifiers
    who, sought = inner.subject, inner.object
    if inner.negated or inner.modal or inner.when or inner.arguments or not (isinstance(who, Phrase) and who.pronoun):
        return None, qualifiers
    if isinstance(sought, Phrase) and isinstance(clause.object, Phrase) and sought.number and not sought.nouns:
        sought = sought._replace(nouns=so.unspoken(clause.object.nouns))  # "one costing 3"
    wanted = description(sought, scope)
    if not wanted.indefinite or wanted.players:
        return None, qualifiers
    scope.use_all((who, inner.verbs))
    return wanted, [one for one in qualifiers if one is not until]


def _for_each(each: e.Ref, everyone: e.Things, body: i.Instruction, first: e.Things | None, secret: bool) -> Part:
    """After "each player reveals a card", "each player who revealed a Spell" is "if they did"."""
    test = everyone.test if isinstance(everyone, e.Select) and everyone.players else e.ALWAYS
    name, tests = (test.each, e.conjuncts(test.condition)) if isinstance(test, e.Such) else (each, e.conjuncts(test))
    for one in tests:
        among = one.test if isinstance(one, e.Matches) and one.things == name else one
        rest = [other for other in tests if other != one]
        if isinstance(among, e.Among) and isinstance(among.things, e.Ref) and rest:
            if find(tuple(rest), e.Extreme):
                raise senseless(None, 'To compare their cards, write "the controller of the revealed card with ...".')
            if all(isinstance(other, e.Condition) for other in rest):
                return replace(i.If(e.all_of(rest), body), {each: among.things, name: among.things})
    if first is not None and any(isinstance(part, e.InState | e.Such) for part in walk(test)):  # asked at each one's go
        asked = [
            replace(one.condition, {one.each: each}) if isinstance(one, e.Such) else e.Matches(each, one)
            for one in e.conjuncts(test)
        ]
        everyone, body = e.Select(e.ALWAYS, True), i.If(e.all_of(asked), body)
    return i.ForEach(each, everyone, body, first, secret)


def _active(clause: Clause, scope: Scope) -> Clause:
    """ "It takes 2 harm" is "deal 2 harm to it"."""
    if not clause.received:
        return clause
    signature, subject = scope.vocabulary.verbs[clause.verb or ""], clause.subject or so.YOU
    preposition = signature.parameters[signature.main or 0].preposition
    if clause.modal == "may" or (preposition is None and clause.object is not None):
        raise senseless(clause)
    if (
        clause.subject is None
        and scope.subject
        and scope.subject[0] != scope.you
        and "third" in clause.verbs[0].meaning.tenses
    ):
        scope.mention(Referent(scope.subject[0], "player" if are_players(scope.subject[0], scope) else "card"))
        subject = so.THE_SAME  # "each opponent discards a card and takes 1 harm"
    scope.take(clause, "each")
    scope.subject = None
    if preposition is None:
        return clause._replace(subject=None, object=subject)
    return clause._replace(subject=None, arguments=(*clause.arguments, Argument(preposition, subject)))


def _any_of(clauses: list[Clause], actor: e.Things, scope: Scope, perform: Perform) -> i.Instruction:
    """With several verbs, as in "discard or reveal a card", the actor chooses one."""
    options, before = [], scope.referents
    for clause in clauses:
        since = tuple([one._replace(pronoun=False) for one in scope.referents[len(before) :]])
        scope.referents, scope.prelude = before + since * clause.both, ()
        done = perform(clause, actor, scope)
        options.append(i.sequence([*scope.prelude, done]) if scope.prelude else done)
    if clauses[0].both and not all(pick.least == 0 for pick in find(tuple(options), e.Pick)):
        raise senseless(clauses[0].verbs, '"And/or" goes with "any number of".')
    if len(options) == 1 or clauses[0].both:
        return i.sequence(options)
    scope.forget(lambda one: one.verb and one not in before)
    return i.Offer(actor, tuple(options))


def _optional(instruction: i.Instruction, actor: e.Things) -> i.Offer:
    if isinstance(instruction, i.Offer) and instruction.chooser == actor:
        return evolve(instruction, optional=True)
    return i.Offer(actor, (instruction,), optional=True)


def _qualified(parts: list[Part], qualifiers: Sequence[Adjunct], before: int, scope: Scope) -> list[Part]:
    """A condition after an instruction is tested before it, so "it" there is seldom what that will choose."""
    made = tuple([one for one in scope.referents[before:] if one.verb]) if qualifiers else ()
    for qualifier in qualifiers:
        if isinstance(qualifier, Manner) and qualifier.how == "naming":
            adjuncts.adjunct(qualifier, scope, command, made)
            continue
        looping = isinstance(qualifier, Proviso) and qualifier.word in ("until", "for as long as")
        # In "keep one, and discard the other unless it ...", it is not the one that was kept.
        kept = {test.test.things for test in find(tuple(parts), e.Not) if isinstance(test.test, e.Among)} - {e.THIS}
        visible = tuple(
            [
                one
                for one in scope.referents
                if looping or (one not in made and not (one.is_one_card and one.things in kept))
            ]
        )
        if isinstance(qualifier, Proviso) and not looping and (split := _found_first(parts, visible, scope)):
            finding, doing = split
            tested = adjuncts.adjunct(qualifier, scope.branch(), command, made)([doing])
            if finding.result in find(
                getattr(tested[0], "condition", getattr(tested[0], "action", ())), e.Ref
            ) and not (isinstance(tested[0], i.Attempt) and tested[0].action == doing):
                parts = [finding, *adjuncts.adjunct(qualifier, scope, command, made)([doing])]
                continue
        with scope.having(referents=visible):
            parts = adjuncts.adjunct(qualifier, scope, command, made)(parts)
        if isinstance(qualifier, Manner) and qualifier.how == "for each":
            outcomes.forget_plain_numbers(scope)
    return parts


def _found_first(parts: list[Part], earlier: tuple[Referent, ...], scope: Scope) -> tuple[i.Act, i.Act] | None:
    """In "discard the top card if it is a Spell", the card is found and then tested, and only then discarded."""
    match parts:
        case [i.Act(verb, actor, objects, e.Ref() as result) as act] if (
            main := scope.vocabulary.verbs[verb].main
        ) is not None:
            first = objects[main]
            one = (isinstance(first, e.Top) and first.count == 1) or (
                isinstance(first, e.Pick) and first.least == first.most == 1
            )
            if one and (scope.named_the_top or not any(other.is_one_card for other in earlier)):
                doing = evolve(act, objects=(*objects[:main], result, *objects[main + 1 :]), result=None)
                return choice(are_players(first, scope), actor, first, result), doing  # type: ignore[arg-type]
    return None


def _actor(clause: Clause, scope: Scope) -> tuple[e.Things, e.Things | None]:
    """Who acts. Where several do, the name of each in turn, and all of them."""
    tenses, signature = clause.verbs[0].meaning.tenses, scope.vocabulary.verbs[clause.verb or ""]
    builtin, deals = primitives.builtin(clause, scope), bool(signature.parameters and signature.parameters[0].unit)
    changes_subject = builtin in ("become", "get", "gain", "lose", "roll", "take", "pay")
    if clause.subject is None:
        goes_on = scope.subject is not None and (tenses & {*scope.subject[1], "ing"} or clause.modal or clause.bare)
        actor = scope.subject[0] if scope.subject and goes_on else scope.you
        if actor == e.YOU and signature.doer and scope.home == "card" and not _holds_cards(signature.doer, scope):
            if scope.bearer and scope.bearer.types and signature.doer not in scope.bearer.types:
                raise senseless(clause, f"Say which {signature.doer} does this.")
            return e.THIS, None
        if actor == scope.you or changes_subject or are_players(actor, scope):
            return actor, None
        if events.acts_itself(Description(False, known=actor), signature, scope):
            return actor, None
        if actor != e.THIS and not deals:
            raise senseless(clause, "Say who does this.")
        scope.source = actor  # "that Beast gets +1 Might, then deals 2 harm"
        return scope.you, None
    with scope.having(as_subject=True):
        who = description(clause.subject, scope)
    if who.known == e.THIS and getattr(clause.subject, "stands_for", None) == "him":
        raise senseless(clause.subject)
    if isinstance(clause.subject, Listed) and clause.subject.joiner == "or":
        who = who._replace(extent="a")
    if who.players and isinstance(clause.subject, Phrase) and clause.subject.marks == ("any",) and clause.subject.posts:
        who = who._replace(extent="all", plural=True)  # "any player who has a Spell"
    if who.players and who.extent == "bare" and not (who.plural or who.tests or who.known):
        raise senseless(clause.subject, 'Say which: "each player", "a player" or "you".')
    if who.plural:
        scope.take(clause, "each")
    if clause.says("makes you") or not (changes_subject or events.acts_itself(who, signature, scope)):
        only_what_it_is_not = who.extent == "bare" and who.tests and all(isinstance(one, e.Not) for one in who.tests)
        if who.known != e.THIS and (not deals or who.plural or only_what_it_is_not):
            raise misfit(clause.subject, f"someone who can {signature.word}")
        scope.take(clause, *["makes you"] * (who.known == e.THIS))
        scope.source = chosen(who, scope, clause.subject)  # "that Beast deals 2 harm"
        references.remember(who, scope.source, scope)
        return scope.you, None
    things = chosen(who, scope, clause.subject)
    scope.ranked = things if isinstance(things, e.Extreme) else scope.ranked
    together = signature.block is None and signature.name in ("win", "take turns", "become")
    if builtin in ("go first", "go next") and isinstance(things, e.Extreme):  # only one of those who tie can
        things, together = chosen(who._replace(extent="a"), scope, clause.subject), True
    if things == e.Select(e.ALWAYS, True) and builtin == "lose":
        together = primitives.is_the_game(clause, scope)
    if together or not (who.plural or _could_tie(things, scope)):
        references.remember(who, things, scope)
        actor, everyone = things, None
    else:
        actor, everyone = scope.fresh("they" if who.players else "it"), things
        _mention_what_they_have(who, actor, scope)
        some = who.plural and bool(find(who.tests, e.Such))
        scope.mention(
            who.referent(actor)._replace(one_of_all=who.plural and not (who.extreme or some), among_several=some)
        )
    scope.subject = (actor, tenses)
    return actor, everyone


def _holds_cards(kind: str, scope: Scope) -> bool:
    """On a card that such a card holds, "you" is the holder."""
    return any(zone.holder == kind for zone in scope.vocabulary.zones.values())


def _mention_what_they_have(players: Description, actor: e.Ref, scope: Scope) -> None:
    """ "Each player with 5 cards in hand discards one of them"."""
    for test in players.tests if players.players else ():
        match test:
            case e.Such(each, e.Compare(e.Count(e.Select() as cards), ">=")):
                scope.mention(Referent(replace(cards, {each: actor}), "card", True, frozenset(["card"]), minor=True))


def _could_tie(things: e.Things, scope: Scope) -> bool:
    """Whether "the player who ..." might be several players, who then each act."""
    if not isinstance(things, e.Select):
        return isinstance(things, e.Extreme)
    lone = things.test == e.Not(e.Active()) and len(scope.vocabulary.players) == 2
    return things.players and not (lone or isinstance(things.test, e.Active | e.Named))
