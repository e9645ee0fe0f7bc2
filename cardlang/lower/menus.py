"""Lowers a step that a colon opens up: "choose one", "you may", "repeat" or "take turns"."""

from collections.abc import Callable, Sequence

from cardlang.lower import conditions
from cardlang.lower.choosing import chosen
from cardlang.lower.commands import command
from cardlang.lower.joining import Part
from cardlang.lower.noun_phrases import description
from cardlang.lower.scope import Scope
from cardlang.lower.wrapping import passable
from cardlang.semantics.forms import Adjunct, Block, Clause, Manner, Menu, Proviso, Statement, Word, plain
from cardlang.semantics.mistakes import Mistake, senseless
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e

Lower = Callable[[Statement, Scope], i.Instruction]


def menu(form: Menu, scope: Scope, lower: Lower) -> list[Part] | None:
    """None where the step is a price, with the lines that it pays for under it."""
    (clause, qualifiers), (first, *_) = form.step, form.bodies
    if isinstance(clause, Clause):
        verb = clause.verb if clause.verb and scope.vocabulary.verbs[clause.verb].block is None else None
        with scope.having(prelude=(), standing=False):
            if (
                clause.helpers == ("may",)
                and not (clause.verbs or clause.object or qualifiers)
                and isinstance(first, Block)
            ):
                scope.take(clause, "may")
                chooser = chosen(description(clause.subject, scope), scope, clause) if clause.subject else scope.you
                return [*scope.prelude, i.Offer(chooser, (lower(first, scope),), optional=True)]
            if verb == "choose":
                return [command(clause, scope, qualifiers, lambda *parts: _options(form.bodies, lower, *parts))]
            if verb in ("repeat", "take turns") and (
                isinstance(first, Block) or (verb == "repeat" and qualifiers and not form.bodies[1:])
            ):
                return [_rounds(clause, qualifiers, first, lower, scope)]
    if isinstance(first, Block) and scope.home == "card":
        return None
    hint = 'Lines can follow "Choose one:", "If ...:", "For each ...:", "Repeat until ...:" or "Players take turns:".'
    raise Mistake("stray-words", "A colon cannot follow {}", form.step, hint, weak=not isinstance(first, Block))


def _options(
    bodies: Sequence[Statement], lower: Lower, clause: Clause, chooser: e.Things, scope: Scope
) -> i.Instruction:
    phrase = plain(clause.object)
    if phrase and phrase.is_word("option") and not phrase.words[1:]:
        scope.take(phrase, "different")
        scope.use(phrase.words[0])
        phrase = phrase._replace(nouns=())
    if not phrase or phrase.number is None or phrase.number.kind != "NUMBER" or phrase.nouns or clause.arguments:
        raise senseless(clause, 'Write "Choose one:" or "Choose two:".', weak=True)
    scope.use_all(clause.verbs)
    count, options = scope.use(phrase.number), []
    for body in bodies:
        if isinstance(body, Block):
            for lines in body.sentence.block if body.sentence.bulleted else [(one,) for one in body.sentence.block[0]]:
                with scope.having(
                    referents=scope.referents, you=chooser, borrowed_you=chooser != scope.you, in_a_menu=True
                ):
                    options.append(scope.compiler.lines(lines, scope))
        else:
            with scope.having(
                referents=scope.referents, subject=(chooser, frozenset(["base", "third"])), topic=None, in_a_menu=True
            ):
                options.append(lower(body, scope))
    if len(options) == 1 and isinstance(options[0], i.Offer) and not options[0].optional:
        options = list(options[0].options)
    if not 0 < count < len(options):
        message = f"{{}} needs more than {count} to choose from"
        raise Mistake("missing-words", message, clause, 'Part them with ";", or start each line with "-".')
    return i.Offer(chooser, tuple(options), count=count)


def _rounds(
    clause: Clause, qualifiers: Sequence[Adjunct], block: Statement, lower: Lower, scope: Scope
) -> i.Instruction:
    """The lines are addressed to whoever's go it is."""
    until = next((one for one in qualifiers if isinstance(one, Proviso) and one.word == "until"), None)
    counted = any(
        (isinstance(one, Word) and one.kind == "TIMES") or (isinstance(one, Manner) and one.how == "for each")
        for one in qualifiers
    )
    if clause.verb == "repeat" and until is None and not counted:
        raise Mistake("missing-words", "Repeat until when?", clause, 'Add "until ..." or "3 times".')

    def perform(clause: Clause, players: e.Things, scope: Scope) -> i.Instruction:
        scope.use_all(clause.verbs)
        if clause.verb == "repeat" and until is None:
            with scope.having(you=players):
                return lower(block, scope)
        each, first = scope.fresh("you") if clause.verb == "take turns" else None, scope.whoever_starts()
        with scope.having(you=each or players, actor=None, referents=scope.referents, in_loop=True, at_least=True):
            finished = None if until is None else conditions.condition(until.condition, scope)
            scope.at_least = False
            return i.Rounds(each, players, finished, passable(lower(block, scope)), first)

    return command(clause, scope, [one for one in qualifiers if one is not until], perform)
