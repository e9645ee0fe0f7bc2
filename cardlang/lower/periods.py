"""Lowers phrases of time: "during your turn", "this Turn", "at the end of the next round"."""

from typing import NamedTuple

from cardlang.lower import noun_phrases
from cardlang.lower.scope import Scope
from cardlang.resolve.referents import Referent
from cardlang.semantics.forms import Period, Phrase, Word
from cardlang.semantics.mistakes import dangling, misfit, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Trigger
from cardlang_engine.effects.instructions import Lasting, Moment
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find


class Time(NamedTuple):
    """`moment` is None for the whole game. `once` is for "the next" of something."""

    use: str
    moment: Moment | None
    once: bool = False
    unowned: bool = False  # "next turn", which is the next of whoever the text is about
    through: bool = False  # "the end of the next ...", which does not end with this one

    @property
    def condition(self) -> e.Test:
        """That it is now this time."""
        moment = self.moment
        if moment is None or moment.phase is None:
            return e.ALWAYS
        whose = [] if moment.whose is None else [e.Matches(e.ACTIVE_PLAYER, e.Among(moment.whose))]
        now = e.all_of([e.During(moment.phase), *whose])
        return negate(now) if self.use == "outside" else now


def phase_of(phrase: Phrase, scope: Scope, end: bool = False) -> tuple[Moment | None, bool]:
    """The phase that a phrase names, and whether it is one particular occasion of it."""
    noun, marks = phrase.last, phrase.marks
    if noun is None or not (noun.kind == "phase" or phrase.is_word("game", "phase")):
        raise misfit(phrase, "a phase of the game", weak=True)
    scope.take(phrase, "the", "this", "a", "any", "each", "every", "next", "back")
    scope.use(phrase.words[-1])
    once = "next" in marks or "this" in marks
    if phrase.is_word("game"):
        return None, once
    whose = noun_phrases.owner(phrase, scope)
    if scope.vocabulary.turns_are_shared and "next" in marks:
        whose = None
    elif phrase.owner and not {"each", "a", "an", "any", "every"}.isdisjoint(phrase.owner.marks):
        scope.mention(Referent(e.ACTIVE_PLAYER, "player", nouns=frozenset(["player", "opponent"])))
        any_one = {"each", "every"}.isdisjoint(phrase.owner.marks)
        whose = None if whose == e.Select(e.ALWAYS, True) and (any_one or not once) else whose
        if once and any_one and whose and len(scope.vocabulary.players) > 2:
            raise senseless(phrase.owner, "Choose the player first.")
    return Moment(noun.name if noun.kind == "phase" else None, end, whose), once


def time(period: Period, scope: Scope) -> Time:
    said, use, end, phase, outer = period
    if said in ("last", "by the end of", "earlier this") or (
        said in ("this", "each", "a") and (phase.determiners or phase.owner)
    ):
        raise senseless(period)
    if use == "during" and "this" in phase.marks:
        use, end = "until", True
    moment, once = phase_of(phase, scope, end)
    if outer:  # "of any Turn" adds nothing, and "of your Turn" says whose
        around, particular = phase_of(outer, scope)
        if around is None or moment is None or (moment.whose and around.whose):
            raise senseless(period)
        once, moment = once or particular, Moment(moment.phase, end, moment.whose or around.whose)
    passing = scope.bearer is not None and not scope.bearer.stays and use == "at" and phase.marks in ((), ("the",))
    unnamed, once = moment is None or moment.phase is None, once or said == "next" or (passing and not phase.owner)
    if use == "at" and end and moment is None:
        return Time("scoring", None)
    if unnamed and (use in ("at", "outside") or (use == "until" and not end) or (use == "during" and once)):
        raise misfit(phase, "the name of a phase")
    through = use in ("until", "at") and end and any("next" in one.marks for one in (phase, outer) if one)
    return Time(use, moment, once, said == "next", through)


def then(word: Word, scope: Scope) -> Time:
    """ "Until then" is until the moment that the text has just put something off to."""
    waiting = [one.ability for one in find(scope.so_far, Lasting) if one.once]
    moments = [one.event for one in waiting if isinstance(one, Trigger) and isinstance(one.event, Moment)]
    if len(moments) != 1:
        raise dangling(word)
    return Time("until", moments[0], True)


def so_far(period: Period, scope: Scope) -> str | None:
    """The phase that a question about the past looks back over, or None for the whole game."""
    period = period._replace(said="this") if period.said == "earlier this" else period
    moment = time(period, scope).moment
    looks_back = period.said in ("this", "each", "a", "during", "in") and "next" not in period.phase.marks
    if not looks_back or (moment is not None and (moment.phase is None or moment.whose is not None)):
        raise senseless(period, 'To look back, name a phase or the game, as in "this Turn".', weak=True)
    if scope.put_off and period.said == "this" and moment is not None:
        hint = 'Ask first, as in "If you have ... this Turn, at the start of your next Turn, ...".'
        raise unclear(f'"This {moment.phase}" could be now, or that later time', period, hint)
    return moment.phase if moment else None
