"""Finds who standing text is about: all who fit or, where it lasts for a time, some who are chosen now."""

from attrs import evolve

from cardlang.lexicon.built_in_verbs import PLAY
from cardlang.lower import events, periods
from cardlang.lower.choosing import picked
from cardlang.lower.noun_phrases import description
from cardlang.lower.qualifiers import doer_of
from cardlang.lower.scope import Lapse, Scope
from cardlang.resolve import defaults
from cardlang.resolve.descriptions import Description
from cardlang.resolve.pronouns import are_players
from cardlang.semantics.forms import Clause, Period, Phrase, Relative, Value
from cardlang.semantics.mistakes import Mistake, senseless
from cardlang.semantics.stat_changes import CHANGE
from cardlang_engine.effects import values as e


def subject_of(clause: Clause, scope: Scope, modifier: bool) -> Description:
    """With no subject, text goes on about whoever it was about, or else is about the card itself."""
    if (value := clause.subject) is not None:
        with scope.having(as_subject=True):
            found = _the_next(value, scope) or description(value, scope)
        now = scope.timed or (modifier and (not scope.standing or scope.for_good or clause.says(CHANGE)))
        some_of = found.extent == "count" or (isinstance(value, Phrase) and value.whole is not None)
        if now or found.aimed or (modifier and some_of):
            found = picked(found, value, scope)
        elif modifier and found.extent == "a" and scope.home == "card":
            each = found.random or not scope.choose(
                value, "{} could be each of them, or one that is chosen", None, None
            )
            found = found._replace(extent="all") if each and not found.random else picked(found, value, scope)
        if found.plural or found.extent in ("all", "bare"):
            scope.take(clause, "each")
    elif scope.topic is not None:
        return scope.topic
    elif scope.subject is not None:
        found = Description(are_players(scope.subject[0], scope), known=scope.subject[0])
    elif (
        modifier
        and clause.verbs
        and clause.verb != "become"
        and not scope.pricing
        and "third" not in clause.verbs[0].meaning.tenses
    ):
        found = Description(True, known=scope.you)  # "Lose 1 Might."
    elif scope.home == "card":
        found = Description(known=e.THIS)
    else:
        raise Mistake("missing-words", "Who or what is {} about?", clause, weak=True)
    scope.topic = found
    if found.known is not None:  # "It gets +1 Might and readies."
        scope.subject = (found.known, frozenset(["third"])) if found.known != scope.you else None
    return found


def role_of(clause: Clause, scope: Scope, payer: e.Test | None = None) -> tuple[e.Role, bool]:
    """A modifier's subject, and whether that is a player. A change that is made once is to cards in play."""
    found = subject_of(clause, scope, True)
    once = scope.home == "card" and not scope.pricing and (scope.for_good or scope.timed or not scope.standing)
    found = defaults.placed(found, scope) if once else defaults.standing(found, None, scope)
    return events.role(found.narrowed(payer) if payer else found, clause.subject, scope), found.players


def _the_next(value: Value, scope: Scope) -> Description | None:
    """ "The next Spell you play this Turn" is any Spell, until you have played one."""
    if not isinstance(value, Phrase) or not {"next", "first"} & set(value.marks) or value.is_word("player"):
        return None
    first, posts = "first" in value.marks, value.posts
    if not scope.pricing and (first or not posts):
        return None
    scope.take(value, "the", "your", "first" if first else "next")
    verb, actor, when = PLAY, e.Among(scope.you), None
    if posts and isinstance(last := posts[-1], Relative) and last.how == "gapped":
        clause, posts = last.clauses[0], posts[:-1]
        if clause.verb is None or clause.helpers or clause.arguments:
            raise senseless(value)
        scope.use_all(clause.verbs)
        verb, actor = clause.verb, e.Among(doer_of(clause, scope).things)
        when = clause.when if isinstance(clause.when, Period) else None
    recurs = first and when is not None and when.recurs
    if verb not in scope.vocabulary.verbs or (first and not when) or (when and not (recurs or when.is_duration)):
        raise senseless(value)
    cards = description(value._replace(determiners=(), posts=posts), scope)._replace(extent="all")
    done = e.Times(events.about(e.Pattern((verb,), e.Role(actor)), cards.test), None)
    until = periods.time(when, scope).moment if when else None
    if first and when:
        scope.lapse = Lapse(e.Compare(evolve(done, phase=periods.so_far(when, scope)), "<=", 0), until, recurs)
    else:
        scope.lapse = Lapse(e.Compare(done, "<=", scope.noted(done)), until)
    return cards
