"""Spells out the steps that are short for several, or for a whole sentence: "summon it exhausted", "draw 1 fewer"."""

from collections.abc import Callable

from cardlang.lexicon.built_in_verbs import PLAY
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.semantics import spelling_out as so
from cardlang.semantics.clauses import is_of_cards
from cardlang.semantics.forms import (
    Adjunct,
    Argument,
    Chain,
    Clause,
    Done,
    Manner,
    Opened,
    Period,
    Phrase,
    Proviso,
    Relative,
    Statement,
    Step,
    Word,
    is_qualifier,
    plain,
    tokens_of,
)
from cardlang.semantics.mistakes import senseless
from cardlang.semantics.waiting_clauses import after_it
from cardlang_engine.rulebook import TURN

THIS_TURN = Period("this", "until", True, so.phrase("", so.noun(TURN, "phase")))
_ARRIVING = ("enter play", "come into play")
Adjuncts = tuple[Adjunct, ...]


def spelt_out(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement:
    for construction in _CONSTRUCTIONS:
        if found := construction(clause, adjuncts, vocabulary):
            return found
    return Step(clause, adjuncts)


def _is_any_player(phrase: Phrase) -> bool:
    nothing_more = all(word.meaning.name == "other" for word in phrase.words[:-1]) and not phrase.number
    general = set(phrase.marks) <= {"a", "an", "any", "all", "each", "every", "the", "those"}
    return phrase.is_word("player", "opponent") and nothing_more and general


def _those_who_did(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement | None:
    """ "Each player who does not draws a card" is "if they do not, they draw a card"."""
    subject = clause.subject
    if not isinstance(subject, Phrase) or not subject.posts:
        return None
    those = plain(subject._replace(posts=())) if subject.whole is None else None
    inner = subject.whole if isinstance(subject.whole, Phrase) and subject.whole.stands_for == "those" else subject
    match inner.posts:
        case (Relative("that", (Clause(None, (), None, (), modal="do" | "can") as outcome,)),):
            if those is None or _is_any_player(those):
                they = Phrase(pronoun=Word("PRONOUN", "they", tokens_of(subject) & ~tokens_of(outcome)))
                rest = spelt_out(clause._replace(subject=so.THEY), adjuncts, vocabulary)
                return Opened(Proviso("if", outcome._replace(subject=they, past=False)), rest)
    return None


def _enters(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement | None:
    """ "This enters play with 2 wounds", "this enters play exhausted"."""
    arriving = clause.subject is not None and clause.spelt in _ARRIVING and not clause.helpers
    if not arriving or clause.object is not None or len(clause.arguments) != 1:
        return None
    (preposition, what), event = clause.arguments[0], clause._replace(arguments=())
    if isinstance(what, Word) and preposition == "state":
        return Opened(Proviso("when", event), Step(_becomes(so.IT, what), adjuncts))
    if not isinstance(what, Phrase) or preposition != "with":
        return None
    on = next((post for post in what.posts if is_qualifier(post, "NEAR", "on")), None)
    bearer = getattr(on, "value", so.IT)
    put = so.verb("move")._replace(
        tokens=tokens_of(getattr(on, "word", ())), meaning=so.verb("move").meaning._replace(word="put")
    )
    counters = what._replace(posts=tuple(post for post in what.posts if post is not on))
    return Opened(Proviso("when", event), Step(Clause(None, (put,), counters, (Argument("on", bearer),)), adjuncts))


def _becomes(subject: Phrase, state: Word) -> Clause:
    return Clause(subject, (so.verb("become"),), so.phrase("", state._replace(kind="NOUN")))


def _resulting_state(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement | None:
    """ "Put it into play exhausted" is "put it into play, and it becomes exhausted"."""
    if not clause.arguments or clause.object is None or clause.verb in ("turn", "search") or not clause.verbs:
        return None
    preposition, state = clause.arguments[-1]
    if preposition != "state" or not isinstance(state, Word) or clause.modal not in (None, "may"):
        return None
    first = spelt_out(clause._replace(arguments=clause.arguments[:-1]), (), vocabulary)
    return qualified(Chain(first, "so that", Step(_becomes(so.THE_SAME, state))), adjuncts)


def qualified(statement: Statement, adjuncts: Adjuncts) -> Statement:
    for adjunct in adjuncts:
        statement = Opened(adjunct, statement)
    return statement


def _by_a_deadline(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement | None:
    """ "Must play a Spell by the end of the Dawn" is a duty during it, for whoever has not done so this Turn."""
    deadline = next((one for one in adjuncts if isinstance(one, Period) and one.said == "by the end of"), None)
    if deadline is None:
        return None
    if clause.helpers != ("must",) or clause.subject is None:
        raise senseless(deadline, 'It goes with "must".')
    done = so.unspoken(so.helped(clause._replace(subject=so.THEY, when=THIS_TURN), "have"))
    others = tuple(one for one in adjuncts if one is not deadline)
    return qualified(Opened(deadline._replace(said="during"), Step(clause, (Proviso("unless", done),))), others)


def _one_fewer(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement | None:
    """ "Draw 1 fewer card next Turn" is "next Turn, the next time that you would draw a card, prevent it"."""
    fewer = plain(clause.object) if adjuncts and not clause.helpers else None
    if not (fewer and fewer.marks == ("fewer",) and fewer.number and fewer.number.meaning == 1 and is_of_cards(fewer)):
        return None
    one = Word("DETERMINER", "a", tokens_of((fewer.determiners, fewer.number)))
    event = clause._replace(subject=clause.subject or so.YOU, object=fewer._replace(determiners=(one,), number=None))
    stop = Step(Clause(None, (so.verb("prevent"),), so.IT))
    return qualified(Opened(Proviso("the next time", so.helped(event, "would"), replaces=True), stop), adjuncts)


def _the_next_one(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement | None:
    """ "The next Beast you play gets +1" waits for it. A price does not, since it matters before that."""
    subject = clause.subject
    if not isinstance(subject, Phrase) or subject.marks not in (("the", "next"), ("the", "first")):
        return None
    last = subject.posts[-1] if subject.posts else None
    one = subject._replace(
        determiners=(Word("DETERMINER", "a", tokens_of(subject.determiners)),), posts=subject.posts[:-1]
    )
    if clause.verb in vocabulary.stat_verbs:
        return None
    if isinstance(last, Done) and isinstance(last.when, Period):
        done = so.verb(last.participle.meaning)._replace(tokens=last.participle.tokens)
        event = so.helped(Clause(one, (done,), None, last.arguments, when=last.when), "be")
    elif isinstance(last, Relative) and last.how == "gapped":
        event = last.clauses[0]._replace(object=one)
    else:
        return None
    lasting = (THIS_TURN,) if clause.negated and not adjuncts else adjuncts
    body = spelt_out(clause._replace(subject=so.IT), lasting, vocabulary)
    if isinstance(body, Opened) and clause.spelt in _ARRIVING and isinstance(body.body, Step):  # it is that same event
        event = event._replace(verbs=(event.verbs[0]._replace(tokens=tokens_of((event.verbs, clause.verbs))),))
        body = body.body
    return Opened(Proviso(f"the {subject.marks[1]} time", event), body)


def _reduced_to(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement | None:
    """ "Each player with 6 fame is reduced to 5 fame"."""
    told = clause.helpers == ("be",) and clause.verb in ("decrease", "increase") and clause.prepositions == ["to"]
    level, who = plain(clause.arguments[0].value) if told else None, clause.subject
    if not (level and level.number and level.nouns and isinstance(who, Phrase) and who.is_word("player", "opponent")):
        return None
    theirs = Phrase(so.determiners("their"), level.nouns)
    setting = Clause(
        None,
        (so.verb("set")._replace(tokens=clause.verbs[0].tokens),),
        theirs,
        (Argument("to", level._replace(nouns=())),),
    )
    return qualified(Opened(Manner("for each", who), Step(setting)), adjuncts)


def _timed_play(clause: Clause, adjuncts: Adjuncts, vocabulary: Vocabulary) -> Statement | None:
    """ "Play during the Dawn" says when it can be played."""
    this = clause.object is None or ((named := plain(clause.object)) and named.marks == ("this",))
    during = len(adjuncts) == 1 and isinstance(adjuncts[0], Period) and adjuncts[0].use == "during"
    if during and this and clause.verb == PLAY and not (clause.subject or clause.helpers or clause.arguments):
        return Step(clause, (Word("ADVERB", "only"), *adjuncts))
    return None


_CONSTRUCTIONS: tuple[Callable[[Clause, Adjuncts, Vocabulary], Statement | None], ...] = (
    _those_who_did,
    after_it,
    _reduced_to,
    _the_next_one,
    _enters,
    _resulting_state,
    _by_a_deadline,
    _one_fewer,
    _timed_play,
)
