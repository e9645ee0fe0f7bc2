"""Lowers what takes a card's text away, or gives it another's: "loses Flying", "becomes a copy of that card"."""

from cardlang.lexicon.abbreviations import takes_a_number
from cardlang.lower import subjects
from cardlang.lower.choosing import chosen, everyone_in
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.resolve import references
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Clause, Phrase, Value, listed, plain
from cardlang.semantics.mistakes import misfit, senseless
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Ability, Copy, Loss

_TEXT = ("ability", "text")


def abilities(clause: Clause, verb: str | None, scope: Scope) -> list[Ability] | None:
    told = clause.object
    if told is None or clause.arguments or clause.negated or clause.modal:
        return None
    has = verb in ("get", "gain") or clause.helpers == ("have",)
    phrase = told if isinstance(told, Phrase) else None
    if phrase and phrase.is_word("copy") and phrase.whole and (verb == "become" or clause.helpers == ("be",)):
        if not scope.take(phrase, "a") or phrase.words[1:]:
            raise senseless(phrase)
        return [_copy(clause, phrase, phrase.whole, True, scope)]
    if phrase and phrase.is_word(*_TEXT) and not phrase.words[1:]:
        if has and (original := phrase.whole or phrase.owner):
            scope.take(phrase, "the", "all")
            return [_copy(clause, phrase, original, False, scope)]
        if has and phrase.marks in (("its",), ("their",)):
            scope.use_all(phrase.determiners)
            return [_copy(clause, phrase, so.IT if phrase.marks == ("its",) else so.THEM, False, scope)]
        whole = scope.take(phrase, "no") if has else verb == "lose" and scope.take(phrase, "all", "its", "their")
        if whole and not phrase.posts:
            scope.use(phrase.words[0])
            return [Loss(_card(clause, scope))]
    joiner, items = listed(told)
    phrases = [one for item in items if (one := plain(item))]
    words = [word for one in phrases for word in one.words]
    if verb != "lose" or len(phrases) < len(items) or not words or any(w.meaning.kind != "keyword" for w in words):
        return None
    if (joiner == "or" and items[1:]) or any(one.joiner == "or" and one.nouns[1:] for one in phrases):
        raise senseless(told, 'Write "Choose one:", and give each its own sentence.')
    subject = _card(clause, scope)
    return [Loss(subject, name := scope.use(word).name, _meaning(name, scope)) for word in words]


def _meaning(name: str, scope: Scope) -> tuple[Ability, ...]:
    """It is lost whatever its number."""
    block = scope.vocabulary.keywords[name]
    return scope.compiler.keyword(block, 1 if takes_a_number(block) else None, scope.vocabulary).abilities


def _card(clause: Clause, scope: Scope) -> e.Role:
    with scope.having(as_subject=True):
        subject, players = subjects.role_of(clause, scope)
    if players:
        raise misfit(clause.subject or clause, "a card")
    return subject


def _copy(clause: Clause, phrase: Phrase, original: Value, whole: bool, scope: Scope) -> Copy:
    scope.use(phrase.words[0])
    scope.for_good |= clause.verb == "become"
    subject, cards = _card(clause, scope), description(original, scope)
    if cards.players or (whole and cards.plural):
        raise misfit(original, "one card")
    things = chosen(cards, scope, original) if cards.indefinite or cards.extreme else everyone_in(cards, scope)
    references.remember(cards, things, scope)
    return Copy(subject, things, whole)
