"""Lowers what sets text off or times it: "when", "if ... would", "at the start of", "this Turn"."""

from attrs import evolve

from cardlang.lexicon.built_in_verbs import INVOKE, PLAY
from cardlang.lower import conditions, durations, events, periods, prevention
from cardlang.lower.joining import Follow, Part, instruction_of, marked
from cardlang.lower.scope import Scope
from cardlang.lower.wrapping import Wrap, conditioned, unchanged
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Clause, Frequency, Junction, Period, Proviso, plain
from cardlang.semantics.mistakes import Mistake, senseless, unclear
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Modifier, Replacement, Trigger
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import GAME_END, TURN

_EVERYONE = e.Select(e.ALWAYS, True)
_ORDINALS = ("the first time", "the second time", "the third time")
_WHEN = ("when", "whenever", "after", "before", "the next time", "as soon as", *_ORDINALS)


def in_its_tense(proviso: Proviso, scope: Scope) -> Proviso:
    """A verb such as "cast" does not show whether "if you cast a Spell this Turn" looks back, or waits."""
    clause = proviso.condition
    if proviso.word not in ("if", "unless") or not isinstance(clause, Clause) or clause.helpers or not clause.verbs:
        return proviso
    if not all({"base", "past"} <= word.meaning.tenses for word in clause.verbs) or not is_an_event(clause, scope):
        return proviso
    last = isinstance(clause.when, Period) and (clause.when.said == "last" or "last" in clause.when.phase.marks)
    certain = (
        last or scope.since or "no" in getattr(clause.object, "marks", ()) or (proviso.word == "unless" and clause.when)
    )
    timed = isinstance(clause.when, Period) and clause.when.said == "this"
    if certain or (timed and not scope.choose(clause, "{} could look back, or wait for it to happen", None, None)):
        return proviso._replace(condition=so.helped(clause, "have"))
    return proviso


def is_an_event(clause: Clause, scope: Scope) -> bool:
    return all(events.is_an_event(scope.vocabulary.verbs[word.meaning.verb]) for word in clause.verbs)


def opens_trigger(proviso: Proviso, scope: Scope) -> bool:
    clause = in_its_tense(proviso, scope).condition
    if proviso.word in _WHEN:
        return True
    if proviso.word != "if" or not isinstance(clause, Clause):
        return False
    # "If it dies this Turn" waits for that to happen.
    waits = isinstance(clause.when, Period) and clause.when.is_duration and clause.verbs and not clause.looks_back
    # So does "If this is scattered, ...", where it opens a card's text.
    opens = scope.home == "card" and scope.last is None and proviso.opens_text
    verb = scope.vocabulary.verbs.get(clause.verb or "") if clause.helpers == ("be",) else None
    counted = not {"all", "no", "both", "each", "every"}.isdisjoint(getattr(clause.subject, "marks", ()))
    befalls = opens and verb and verb.block and not (verb.attaches or clause.looks_back or counted)
    return clause.modal == "would" or bool(waits and clause.modal is None) or bool(befalls)


def trigger(proviso: Proviso, scope: Scope) -> Wrap:
    found = proviso.condition
    clauses = found.parts if isinstance(found, Junction) and found.word == "or" else (found,)
    if not all(isinstance(clause, Clause) for clause in clauses):
        hint = 'Name one event. Put what else must be so after the comma, with "if".'
        raise Mistake("not-an-event", "{} is more than one event", found, hint, weak=True)
    if isinstance(found, Clause):
        return _trigger(proviso, found, scope)
    return _either(proviso, [clause for clause in clauses if isinstance(clause, Clause)], scope)


def _either(proviso: Proviso, clauses: list[Clause], scope: Scope) -> Wrap:
    """ "When this is played or a Beast is discarded" is two triggers, whose text can point back to neither."""
    wraps, first = [], clauses[0]
    for clause in clauses:
        if clause.shares_subject and (clause.helpers in (first.helpers, ())) and not (first.arguments or first.object):
            if clause.helpers == first.helpers or clause.looks_back:
                raise senseless(clause)  # "when this attacks or blocks" is read as one event with two verbs
        with scope.having(referents=scope.referents):
            wraps.append(_trigger(proviso, clause, scope))
    return lambda parts: [part for wrap in wraps for part in wrap(parts)]


def _trigger(proviso: Proviso, clause: Clause, scope: Scope) -> Wrap:
    with scope.having(in_a_trigger_opening=True, as_a_batch=False):
        event, together = _event(clause, scope), scope.as_a_batch
    word, when = proviso.word, clause.when if isinstance(clause.when, Period) else None
    if together and (clause.modal == "would" or word not in ("when", "whenever", "after")):
        raise senseless(clause, '"One or more" goes with "when" or "whenever".')
    if word in (*_ORDINALS, "the next time"):
        prevention.require_one_allowance(clause)
    would = scope.take(clause, "would") or word == "before"
    scope.last = scope.last if isinstance(scope.last, i.Act) else None  # "gain one" is not of a counter from before
    if would and isinstance(event, e.Pattern):
        event = scope.event = prevention.named(event, scope)
        scope.replacing = proviso.replaces
    time = periods.time(when, scope) if when else None
    condition = conditions.condition(proviso.meanwhile, scope) if proviso.meanwhile else e.ALWAYS
    if word in _ORDINALS:
        if when is None or isinstance(event, i.Moment) or (proviso.replaces and word != _ORDINALS[0]):
            raise Mistake(
                "missing-words", "The first time since when?", proviso, 'Add "this Turn" or "each Turn".', True
            )
        earlier, before = _ORDINALS.index(word), e.Times(events.unnamed(event), periods.so_far(when, scope))
        condition = e.all_of([condition, e.Compare(before, "==" if earlier else "<=", earlier)])
    if time is not None and time.use in ("at", "scoring"):
        raise senseless(when)
    timed = unchanged if time is None or time.use == "each" else timing(time, proviso, scope)

    def wrap(parts: list[Part]) -> list[Part]:
        if word == "if" and not (would or when) and any(isinstance(one, Ability | i.Lasting) for one in parts):
            raise senseless(proviso)  # "if this is rested, it has +2 Might" asks how things stand
        body = instruction_of(parts, proviso, scope)
        if (
            isinstance(body, i.Act)
            and (body.verb, body.objects) == (PLAY, (e.THIS,))
            and e.THIS not in find(event, e.Ref)
        ):
            hint = 'Write "When ..., you may play this card from your hand. If you do, ...".'
            raise unclear("This does not say where the card is, or that it is a choice", proviso, hint)
        found: Ability = Trigger(event, body, would, condition, word == "after", together)
        if proviso.replaces and isinstance(event, e.Pattern):
            found = prevention.replacement(event, body, condition, scope)
            if word == "the first time" and when and scope.home == "card":  # what is replaced never happens
                return timed(_at_most(1, when, proviso, scope)([found]))
        elif word not in _ORDINALS and (more := prevention.topped_up(event, body, scope)):
            found = evolve(more, condition=condition)
        return timed([i.Lasting(found, None, once=True) if word == "the next time" else found])

    return wrap


def _event(clause: Clause, scope: Scope) -> e.Pattern | i.Moment:
    plain_present = clause.modal in (None, "would") and not clause.looks_back and not clause.negated
    if clause.subject is None or not clause.verbs or not plain_present:
        hint = 'Name something that happens, as in "When you draw a card". For what is so, write "while" or "if".'
        raise Mistake("not-an-event", "{} is not an event", clause, hint, weak=True)
    phase = plain(clause.subject)
    if phase and sort_of(phase, scope) == "phase" and clause.verb in ("begin", "end") and not clause.helpers:
        moment, once = periods.phase_of(phase, scope, clause.verb == "end")
        if moment is None or moment.phase is None or once or clause.object or clause.arguments:
            raise senseless(clause, 'Write "At the start of" or "At the end of", and the name of a phase.')
        scope.use_all(clause.verbs)
        return moment
    return events.pattern(clause, scope)


def timing(time: periods.Time, form: object, scope: Scope) -> Wrap:
    if time.use == "at" and time.moment and time.moment.end:
        scope.since = time.moment.phase

    def wrap(parts: list[Part]) -> list[Part]:
        if time.use == "scoring":
            if all(isinstance(getattr(part, "ability", part), Modifier) for part in parts):
                return [getattr(part, "ability", part) for part in parts]  # what a card is worth counts only then
            if _could_be_its_worth(parts, scope):
                raise senseless(form, 'Write "gain", or say what the card "is worth".', weak=True)
            return [Trigger(i.Moment(GAME_END, True), instruction_of(parts, form, scope))]
        if time.use == "during" and time.once:  # it starts when that phase next does
            assert time.moment is not None
            until = evolve(time.moment, end=True, whose=None)
            theirs = time.unowned and not scope.vocabulary.turns_are_shared
            whose = _concerned(parts, scope) if theirs else _outside(time.moment.whose, parts)
            start = evolve(time.moment, whose=whose)
            later = [i.Lasting(part, until) if isinstance(part, Ability) else _ending(part, until) for part in parts]
            return [_next_time(start, instruction_of(later, form, scope), scope)]
        if time.use in ("during", "outside"):
            to_do = scope.home == "card" and not any(isinstance(part, Ability | i.Lasting) for part in parts)
            if to_do and time.use == "during" and time.moment and time.moment.phase not in (None, TURN):
                if not scope.choose(form, "{} could be when to do it, or whether to", None, None):
                    return [Trigger(time.moment, instruction_of(parts, form, scope))]
            return conditioned(parts, time.condition, form, scope)
        if time.use == "at":
            assert time.moment is not None
            body = instruction_of(parts, form, scope)
            if time.through and time.moment.phase == TURN:  # the Turn under way ends first
                body = i.Lasting(Trigger(evolve(time.moment, whose=None), body), None, once=True)
                return [_next_time(evolve(time.moment, end=False), body, scope)]
            return [_next_time(time.moment, body, scope) if time.once else Trigger(time.moment, body)]
        lasting = [_lasting(part, time, scope) for part in parts]
        if time.use == "until" and None in lasting and time.moment and not (time.once and time.through):
            if found := durations.undone(parts, time.moment, scope):
                return found
        if time.use == "each" or None in lasting:
            raise senseless(
                form, 'Only standing text can last or recur. To do something later, write "At the start of ...".', True
            )
        if time.once and time.through:
            return [step for part in filter(None, lasting) for step in _through_the_next(part)]
        return list(filter(None, lasting))

    return wrap


def _could_be_its_worth(parts: list[Part], scope: Scope) -> bool:
    """Where one word is both a stat and a counter, a bonus such as "+1" at the end of the game is to the stat."""
    words = scope.vocabulary
    twins = {getattr(one.meaning, "name", "") for stat in words.stats for one in words.lexicon.readings(stat)}
    return "+" in scope.quote(None) and any(change.counter in twins for change in find(tuple(parts), i.Change))


def _next_time(moment: i.Moment, body: i.Instruction, scope: Scope) -> i.Instruction:
    """Where it is the next Turn of several players, each has their own."""
    whose, crowd = moment.whose, len(scope.vocabulary.players) > 2
    if whose is None or not (whose == _EVERYONE or (crowd and getattr(whose, "relation", None) == "opponent")):
        return i.Lasting(Trigger(moment, body), None, once=True)
    each = scope.fresh("they")
    return i.ForEach(each, whose, i.Lasting(Trigger(evolve(moment, whose=each), body), None, once=True))


def _outside(whose: e.Things | None, parts: list[Part]) -> e.Things | None:
    """In "your opponent cannot ... on their next Turn", that Turn starts before the ban has named anyone."""
    named = (role.test for role in find(tuple(parts), e.Role) if whose and role.name == whose)
    return next(
        (test.things if isinstance(test, e.Among) else e.Select(test or e.ALWAYS, True) for test in named), whose
    )


def _ending(part: Part, until: i.Moment) -> Part:
    """What waits for "the next time" within a phase stops waiting when that ends."""
    waits = isinstance(part, i.Lasting) and isinstance(getattr(part.ability, "event", None), e.Pattern)
    return (prevention.ending(part, until) or part) if waits and isinstance(part, i.Lasting) else part


def _through_the_next(part: Part) -> list[Part]:
    """ "Until the end of your next Turn" is until that Turn starts, and then again until it ends."""
    if not isinstance(part, i.Lasting) or part.until is None:
        return [part]
    start, rest = evolve(part.until, end=False), evolve(part, until=evolve(part.until, whose=None))
    return [evolve(part, until=start), i.Lasting(Trigger(start, rest), None, once=True)]


def _concerned(parts: list[Part], scope: Scope) -> e.Things:
    """Whose "next turn" it is: that of whoever the text is about."""
    topic = scope.topic
    if topic is None:
        actors = [one.actor.test for one in find(tuple(parts), e.Pattern)[:1]]
        return actors[0].things if actors and isinstance(actors[0], e.Among) else scope.you
    if topic.players:
        return topic.things
    holder = next((test.holders for test in topic.tests if isinstance(test, e.HeldBy)), scope.you)
    return holder if topic.known is None else e.Related("controller", topic.known)


def _lasting(part: Part, time: periods.Time, scope: Scope) -> Part | None:
    """What makes ready for standing text stays as it is. So does a gain that will lapse at that time anyway."""
    if isinstance(part, Ability):
        return i.Lasting(part, time.moment)
    if isinstance(part, i.Change):
        return part if time.moment and scope.vocabulary.counters[part.counter].resets == time.moment.phase else None
    if isinstance(part, Follow):
        return None
    preparing = isinstance(part, i.Note | i.Roll) or (isinstance(part, i.Act) and part.verb.startswith("choose"))
    skipping = isinstance(part, i.Steer) and part.how == "skip" and not time.once
    return part if preparing or skipping else prevention.ending(part, time.moment)


def limit(form: Frequency, scope: Scope) -> Wrap:
    """ "Once per Turn". Each card counts for itself."""
    most = {"once": 1, "twice": 2}.get(scope.use(form.times), form.times.meaning)
    if scope.home != "card" or not form.period.recurs:
        raise senseless(form)
    return _at_most(most, form.period, form, scope)


def _at_most(most: int, period: Period, form: object, scope: Scope) -> Wrap:
    used = e.Times(e.Pattern((INVOKE,), objects=(e.Role(e.Among(e.THIS)),)), periods.so_far(period, scope))

    def limited(body: i.Instruction) -> i.Instruction:
        return marked(body, i.Act(INVOKE, e.YOU, (e.THIS,)))

    def wrap(parts: list[Part]) -> list[Part]:
        unused = e.Compare(used, "<=", most - 1)
        if len(parts) == 1 and isinstance(only := parts[0], Trigger | Replacement):
            return [evolve(only, body=limited(only.body), condition=e.all_of([only.condition, unused]))]
        return [i.If(unused, limited(instruction_of(parts, form, scope)))]

    return wrap
