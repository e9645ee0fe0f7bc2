"""Finds what "instead" is about, wherever in its sentence the word stands."""

from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import (
    Chain,
    Clause,
    Either,
    Instead,
    InsteadOf,
    Junction,
    Menu,
    Opened,
    Price,
    Proviso,
    Statement,
    Step,
    is_word,
    plain,
)


def with_instead(statement: Statement) -> Statement:
    """It replaces the event that "would" happen or, where the sentence names none, the instruction before."""
    if not _replaces(statement):
        return statement
    marked = _at_the_event(_leaving(statement))
    return marked or (Instead(statement) if _replaces(statement, prevention=False) else statement)


def _replaces(statement: Statement | None, prevention: bool = True) -> bool:
    if isinstance(statement, Step):
        clause = statement.core
        if any(is_word(one, "instead") or isinstance(one, InsteadOf) for one in statement.adjuncts):
            return True
        return isinstance(clause, Clause) and ("instead" in clause.helpers or (prevention and _prevents(clause)))
    if isinstance(statement, Opened):
        said = is_word(statement.opener, "instead") or isinstance(statement.opener, InsteadOf)
        return said or _replaces(statement.body, prevention)
    match statement:
        case Chain(first, _, rest) | Price(first, rest):
            return _replaces(first, prevention) or _replaces(rest, prevention)
        case Either(parts) | Menu(_, parts):
            return any(_replaces(part, prevention) for part in parts)
    return False


def _prevents(clause: Clause) -> bool:
    """ "Prevent it" and "reduce it by 1" need no "instead"."""
    what = plain(clause.object) if clause.verb == "decrease" else None
    return clause.verb == "prevent" or bool(what and (what.pronoun or what.marks in (("that",), ("the",))))


def _would(adjunct: object) -> bool:
    if not isinstance(adjunct, Proviso):
        return False
    first = adjunct.condition.parts[0] if isinstance(adjunct.condition, Junction) else adjunct.condition
    return adjunct.word == "before" or (isinstance(first, Clause) and first.modal == "would")


def _leaving(statement: Statement) -> Statement:
    """ "If it leaves play, ... instead" can only be about its leaving."""
    match statement:
        case Opened(Proviso("if", Clause(helpers=()) as event) as opener) if event.verb == "leave":
            if plain(event.subject) and not event.looks_back:
                return statement._replace(opener=opener._replace(condition=so.helped(event, "would")))
    return statement


def _at_the_event(statement: Statement) -> Statement | None:
    match statement:
        case Opened(Proviso() as opener) if _would(opener):
            return statement._replace(opener=opener._replace(replaces=True))
        case Opened(_, body) | Price(_, body) if body and (inner := _at_the_event(body)):
            return statement._replace(body=inner)
        case Step(_, (*others, Proviso() as last)) if _would(last):
            return Opened(last._replace(replaces=True), statement._replace(adjuncts=tuple(others)))
    return None
