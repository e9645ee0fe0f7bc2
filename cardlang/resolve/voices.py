"""Steps whose sense turns on what the game's verb does, or on what came before: "the rest are discarded"."""

from cardlang.resolve import outcomes
from cardlang.resolve.context import Context
from cardlang.resolve.sorts import sort_of
from cardlang.resolve.verb_zones import makes_cards
from cardlang.semantics import spelling_out as so
from cardlang.semantics.clauses import is_of_cards
from cardlang.semantics.coordination import clause_in
from cardlang.semantics.forms import (
    Argument,
    Chain,
    Clause,
    Done,
    Located,
    Manner,
    Opened,
    Period,
    Phrase,
    Proviso,
    Qualifier,
    Quotation,
    Relative,
    Statement,
    Step,
    Value,
    Word,
    is_qualifier,
    is_word,
    listed,
    plain,
    tokens_of,
)
from cardlang.semantics.stat_changes import as_a_stat_change
from cardlang.semantics.steps import qualified
from cardlang.semantics.waiting_clauses import aimed_at, one_of, target_of


def settled(step: Step, scope: Context, paying: bool) -> Statement:
    """`paying` is for a step before a colon, where a bare amount is paid."""
    clause = step.core
    if not isinstance(clause, Clause):
        return step
    if (
        clause.bare
        and paying
        and clause.verb == "get"
        and not getattr(listed(clause.object or Phrase())[1][0], "is_signed", False)
    ):
        return step._replace(core=clause._replace(verbs=(so.verb("pay"),)))
    if not clause.verbs:
        return _stated(step, clause, scope)
    for construction in (
        _passive,
        _each,
        _between_players,
        _with_a_keyword,
        _until,
        _first_prevented,
        _put_back,
        _each_its_own,
        _harmed_by,
    ):
        if found := construction(step, clause, scope):
            return found
    return step


def _names_players(value: Value | Word, scope: Context) -> bool:
    if not isinstance(value, Phrase) or sort_of(value, scope) != "things":
        return False
    if value.pronoun:
        spoken_of = any(one.kind == "player" and one.pronoun for one in scope.referents)
        return value.stands_for == "you" or (value.stands_for in ("them", "him") and spoken_of)
    titled = value.last and value.last.kind == "term" and getattr(scope.term(value.last.name), "players", False)
    return bool(
        titled
        or value.is_word("player", "opponent", "controller", "owner")
        or (value.last and value.last.kind == "seat")
    )


def _stated(step: Step, clause: Clause, scope: Context) -> Statement:
    """ "Its Might is equal to your fame", "it is then tired"."""
    subject, told = plain(clause.subject), clause.object
    if clause.helpers != ("be",) or told is None or subject is None or clause.past:
        return step
    if clause.says("then"):
        return step._replace(core=clause._replace(verbs=(so.verb("become"),), helpers=()))
    if not (subject.last and subject.last.name in scope.vocabulary.stats and scope.home == "card"):
        return step
    changed = as_a_stat_change(clause._replace(verbs=(so.verb("become"),), helpers=()), scope.vocabulary)
    if changed and (whose := plain(changed.subject)) and whose.pronoun and whose.stands_for == "it":
        changed = changed._replace(subject=Phrase(pronoun=whose.pronoun._replace(meaning="unsaid")))
    return step._replace(core=changed) if changed else step


def _passive(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """ "The rest are discarded" is "discard the rest". "All Beasts are scattered" spares nobody's."""
    signature = scope.vocabulary.verbs.get(clause.verb or "")
    told = clause.helpers == ("be",) and clause.subject and not (clause.object or clause.past)
    if not (told and signature and signature.main == 0 and scope.home == "card"):
        return None
    if not (signature.block or (signature.name == "move" and clause.arguments)):
        return None
    cards = clause.subject
    if isinstance(cards, Phrase) and cards.marks[:1] == ("all",):
        cards = cards._replace(determiners=(cards.determiners[0]._replace(meaning="every"), *cards.determiners[1:]))
    verb = so.verb(signature.name)._replace(tokens=clause.verbs[0].tokens)
    return step._replace(core=clause._replace(subject=None, helpers=(), verbs=(verb,), object=cards))


def _each(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """ "Draw 2 cards each" is for each player, unless the text has just handled some cards to count."""
    each = next((one for one in step.adjuncts if is_word(one, "each")), None)
    if not isinstance(each, Word) or (clause.subject is None and outcomes.last_handled(scope, plural=True)):
        return None
    others = tuple(one for one in step.adjuncts if one is not each)
    if clause.subject is not None:
        return Step(clause._replace(auxiliaries=(*clause.auxiliaries, each)), others)
    everyone = so.phrase("each", so.noun("player", tokens=each.tokens))
    return (
        Step(clause._replace(subject=everyone), others)
        if not any(one.kind == "player" for one in scope.referents)
        else None
    )


def _between_players(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """To take from a player is for them to give it, and to move a card to one is to give it."""
    if not clause.arguments or clause.object is None:
        return None
    (preposition, value), signature = clause.arguments[-1], scope.vocabulary.verbs.get(clause.verb or "")
    if signature is None or "give" not in scope.vocabulary.verbs:
        return None
    give, alone = so.verb("give", clause.verbs[0]), len(clause.arguments) == 1
    if clause.verb == "pass" and alone and preposition == "to" and not signature.block and (side := _side(value)):
        return step._replace(core=clause._replace(verbs=(give,), arguments=(Argument("to", side),)))
    if isinstance(value, Word) or not _names_players(value, scope):
        return None
    of_cards = is_of_cards(clause.object)
    if preposition == "to" and alone and clause.verb in ("move", "pass") and of_cards and not signature.block:
        return step._replace(core=clause._replace(verbs=(give,)))
    takes = clause.verb in ("take", "steal") and not (signature.block and of_cards)
    if preposition == "from" and alone and takes and clause.subject is None and not clause.helpers:
        giver = (
            value._replace(pronoun=value.pronoun._replace(meaning="they"))
            if isinstance(value, Phrase) and value.pronoun
            else value
        )
        return step._replace(core=Clause(giver, (give,), clause.object, (Argument("to", so.YOU),)))
    if preposition == "from" and isinstance(value, Phrase) and value.marks[:1] == ("each",) and of_cards:
        from_them = clause._replace(
            arguments=(*clause.arguments[:-1], Argument("from", so.phrase("that", so.noun("player"))))
        )
        return Opened(Manner("for each", value), step._replace(core=from_them))
    if preposition == "for" and makes_cards(clause.verb, scope) and clause.subject is None and not clause.helpers:
        theirs = tuple(
            word._replace(meaning=word.meaning._replace(tenses=frozenset(["third"]))) for word in clause.verbs
        )
        return step._replace(core=clause._replace(subject=value, verbs=theirs, arguments=clause.arguments[:-1]))
    return None


def _side(value: Value | Word) -> Phrase | None:
    """ "To the left" is to the player on that side of whoever passes."""
    side = plain(value)
    if not (
        side
        and not (side.number or side.words[1:])
        and side.is_word("left", "right")
        and side.last
        and side.marks in (("the",), ("their",), ("your",))
    ):
        return None
    return so.phrase("the", so.noun("player")).followed_by(
        Word("AFTERWORD", f"to own {side.last.name}", tokens_of(side))
    )


def _with_a_keyword(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """ "Create a Wolf with Flying" gives it Flying, since a card's name has already said which card it is."""
    made = clause.object
    last = made.posts[-1] if isinstance(made, Phrase) and made.posts else None
    if not (
        isinstance(made, Phrase) and made.last and isinstance(last, Qualifier) and is_qualifier(last, "WITH", "with")
    ):
        return None
    first = listed(last.value)[1][0]
    noun = first.last if isinstance(first, Phrase) else getattr(getattr(first, "stat", None), "meaning", None)
    had = isinstance(first, Quotation) or (noun and noun.kind == "keyword") or getattr(first, "is_signed", False)
    if made.last.kind != "card" or not had or not makes_cards(clause.verb, scope):
        return None
    gaining = Clause(so.THE_SAME, (so.verb("gain")._replace(tokens=last.word.tokens),), last.value)
    making = Step(clause._replace(object=made._replace(posts=made.posts[:-1])))
    return qualified(Chain(making, "so that", Step(gaining)), step.adjuncts)


def _until(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """ "Draw cards until you have 5" and "draw from your deck until ..." draw one at a time."""
    until = next((one for one in step.adjuncts if isinstance(one, Proviso) and one.word == "until"), None)
    if until is None or getattr(until.condition, "verb", None) == clause.verb:
        return None
    cards = clause.object
    if cards is None and clause.prepositions == ["from"] and (pile := plain(clause.arguments[0].value)):
        one = so.phrase("a", so.noun("card")).followed_by(Located("from", (pile,)))
        return step._replace(core=clause._replace(object=one, arguments=()))
    if (
        isinstance(cards, Phrase)
        and cards.last
        and cards.last.plural
        and not (cards.determiners or cards.number)
        and is_of_cards(cards)
    ):
        return step._replace(core=clause._replace(object=cards._replace(determiners=so.determiners("a"))))
    return None


def _first_prevented(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """ "Prevent the first harm you would take each Turn" is "the first time that you would, prevent 1 of it"."""
    what = clause.object
    if not (clause.verb == "prevent" and isinstance(what, Phrase) and what.marks == ("the", "first") and what.nouns):
        return None
    match what.posts:
        case (Relative("gapped", (inner,)),) if inner.modal == "would" and inner.object is None and not what.number:
            when, others = (
                (inner.when, step.adjuncts) if inner.when else (next(iter(step.adjuncts), None), step.adjuncts[1:])
            )
            if not isinstance(when, Period):
                return None
            event = inner._replace(
                object=Phrase(nouns=what.nouns), when=when, arguments=(*inner.arguments, *clause.arguments)
            )
            one = Phrase(number=so.number(1, tokens_of(what.determiners)))
            return Opened(
                Proviso("the first time", event, replaces=True), Step(clause._replace(object=one, arguments=()), others)
            )
    return None


def with_a_shared_object(form: Chain, scope: Context, paying: bool) -> Statement | None:
    """ "Tire and scatter a Guard" is "tire a Guard, and scatter it"."""
    first, joiner, rest = form
    one, two = clause_in(first), clause_in(rest.first if isinstance(rest, Chain) else rest)
    signature = scope.vocabulary.verbs.get(one.verb or "") if one else None
    if not (one and two and signature) or joiner not in ("and", "then") or paying or getattr(first, "adjuncts", None):
        return None
    needs_one = (
        signature.main == 0 and not signature.parameters[1:] and not (one.object or one.arguments or one.received)
    )
    goes_on = two.verbs and not (two.subject or two.helpers or two.bare) and is_of_cards(two.object)
    if not needs_one or one.passive or one.negated or not goes_on or signature.name == "choose":
        return None
    if (usual := scope.usually(signature.name)) and usual.known is not None:
        return None
    second = rest.first if isinstance(rest, Chain) else rest
    assert isinstance(second, Step)
    both = Chain(
        Step(one._replace(object=two.object, shares_object=True)), joiner, Step(two._replace(object=so.THE_SAME))
    )
    if isinstance(rest, Chain) and not second.adjuncts:
        return both._replace(rest=rest._replace(first=both.rest))
    return None if isinstance(rest, Chain) else qualified(both, second.adjuncts)


def _each_its_own(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """ "Deal harm to each Beast equal to its Might"."""
    kind, amount = target_of(clause), clause.object
    post = amount.posts[-1] if kind and isinstance(amount, Phrase) and amount.posts else None
    if not (kind and isinstance(post, Qualifier) and post.word.meaning == "afterwards"):
        return None
    if getattr(post.value, "marks", ()) != ("its",) or any(one.is_one_card for one in scope.referents):
        return None
    return Opened(Manner("for each", kind), step._replace(core=aimed_at(clause, so.IT)))


def _harmed_by(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """ "Scatter any Guard harmed by this" is standing text, on a card that stays."""
    kind = target_of(clause)
    if not (kind and scope.bearer and scope.bearer.stays) or scope.last or scope.referents or clause.subject:
        return None
    match kind.posts:
        case (Done(participle, (Argument("by") as agent,), None),):
            done = so.verb(participle.meaning)._replace(tokens=participle.tokens)
            victim, signature = one_of(kind._replace(posts=())), scope.vocabulary.verbs[participle.meaning]
            event = so.helped(Clause(victim, (done,), None, (agent,)), "be")
            if signature.main and (unit := signature.parameters[0].unit) and not isinstance(agent.value, Word):
                to = Argument(signature.parameters[signature.main].preposition or "", victim)
                event = Clause(agent.value, (done,), so.phrase("", so.noun(unit, "unit")), (to,))
            return Opened(Proviso("after", event), step._replace(core=aimed_at(clause, so.IT)))
    return None


def _put_back(step: Step, clause: Clause, scope: Context) -> Statement | None:
    """ "Return the rest" names no place, so they go back where they were found."""
    rest = plain(clause.object)
    if clause.verb != "return" or clause.arguments or not (rest and rest.is_word("rest", "others")):
        return None
    back = (Argument("place", Word("PLACE", "back")),)
    putting = clause._replace(verbs=(so.verb("move", clause.verbs[0]),), arguments=back)
    return Step(putting, step.adjuncts or (Word("ADVERB", "in any order"),))
