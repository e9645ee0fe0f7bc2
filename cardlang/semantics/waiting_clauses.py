"""Brings to the front the event that a step waits for: "scatter each Beast after it is hired"."""

from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Adjunct, Clause, Opened, Period, Phrase, Proviso, Statement, Step, Word, plain

_WAITING = ("when", "whenever", "after", "before")
_ANY_ONE = (("each",), ("every",), ("any",))


def target_of(clause: Clause) -> Phrase | None:
    """The last thing that the clause names, if it is each or any of a kind."""
    last = clause.arguments[-1].value if clause.arguments else clause.object
    return last if isinstance(last, Phrase) and last.nouns and last.marks in _ANY_ONE and not last.number else None


def aimed_at(clause: Clause, target: Phrase) -> Clause:
    if not clause.arguments:
        return clause._replace(object=target)
    return clause._replace(arguments=(*clause.arguments[:-1], clause.arguments[-1]._replace(value=target)))


def one_of(kind: Phrase) -> Phrase:
    return kind._replace(determiners=(kind.determiners[0]._replace(meaning="a"),))


def after_it(clause: Clause, adjuncts: tuple[Adjunct, ...], vocabulary: Vocabulary) -> Statement | None:
    match adjuncts:
        case (Proviso(word, Clause() as event) as proviso,) if word in _WAITING and event.verbs:
            it, kind = plain(event.subject), target_of(clause)
            if it and it.stands_for == "it" and kind and clause.subject is None:
                opener = proviso._replace(condition=event._replace(subject=one_of(kind)))
                return Opened(opener, Step(aimed_at(clause, it._replace(pronoun=so_called(it, "the same")))))
    return None


def so_called(pronoun: Phrase, meaning: str) -> Word:
    return (pronoun.pronoun or so.IT.pronoun)._replace(meaning=meaning)  # type: ignore[union-attr]


def asked_at_a_moment(opener: Adjunct, body: Statement) -> Statement:
    """ "If you have a Beast at the end of your Turn, ..." asks it then."""
    match opener:
        case Proviso("if", Clause(when=Period(use="at") as moment) as claim) if not claim.looks_back:
            return Opened(moment, Opened(opener._replace(condition=claim._replace(when=None)), body))
    return Opened(opener, body)
