"""Compiles a ruling: the position that it gives, the moves that it scripts, and what it then claims."""

from __future__ import annotations

from typing import Literal

from attrs import evolve, frozen

from cardlang.compile import texts
from cardlang.compile.reading import read
from cardlang.compile.texts import scope_for
from cardlang.diagnostics import Location
from cardlang.lexicon.phrases import LOCAL, Lexicon, Reading
from cardlang.lexicon.vocabulary import Noun, Vocabulary
from cardlang.lower import amounts, conditions, events, periods
from cardlang.lower.arguments import fit
from cardlang.lower.noun_phrases import description, descriptions
from cardlang.lower.scope import Scope
from cardlang.resolve.descriptions import Description
from cardlang.resolve.sorts import sort_of
from cardlang.semantics import spelling_out as so
from cardlang.semantics.forms import Clause, Condition, Junction, Measured, Quotation, Value, listed, plain
from cardlang.semantics.mistakes import Mistake, misfit, senseless
from cardlang.sources.blocks import Block
from cardlang.sources.passages import Passage
from cardlang.syntax.layout import Sentence, divide
from cardlang_engine.arranging import can_arrange
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Instruction, Moment
from cardlang_engine.rulebook import TURN

CueKind = Literal[
    "move", "refusal", "pass", "decline", "option", "choice", "halt", "by hand", "die", "fact", "phase", "end", "stall"
]


@frozen
class Claim:
    test: e.Test
    at: Location


@frozen
class Cue:
    """One scripted answer. `pattern` says who, and for a move what; `number` is a die, an option or a choice.

    An "option" is a line of a menu, and a "choice" one of all the moves on offer. At a "halt", play stops.
    """

    kind: CueKind
    pattern: e.Pattern | None = None
    number: int = 0
    moment: Moment | None = None
    test: e.Test | None = None
    level: str | None = None  # a die's face, where it has a name
    text: Passage | None = None  # what people do for a Manual card
    at: Location = Location()


@frozen
class Scene:
    """Moves, and what is so once the phase in which the last of them is made has ended."""

    cues: tuple[Cue, ...]
    claims: tuple[Claim, ...]


@frozen
class Ruling:
    block: Block
    given: tuple[Claim, ...]
    scenes: tuple[Scene, ...]
    any_draws: bool
    simulated: bool = False
    action: Instruction | None = None  # what is done, in place of the game's own sequence of play


def compile_ruling(block: Block, vocabulary: Vocabulary) -> Ruling:
    given = claims_in(passage, vocabulary, True) if (passage := block.get("Given")) else ()
    scenes: list[Scene] = []
    for field in block.fields:
        key = field.key.casefold()
        if key == "when" and (not scenes or scenes[-1].claims):
            scenes.append(Scene((), ()))
        if key == "when":
            scenes[-1] = evolve(scenes[-1], cues=scenes[-1].cues + cues_in(field.value, vocabulary))
        elif key == "then":
            last = scenes.pop() if scenes else Scene((), ())
            scenes.append(evolve(last, claims=last.claims + claims_in(field.value, vocabulary, False)))
    if not any(scene.claims or any(cue.kind in ("refusal", "stall") for cue in scene.cues) for scene in scenes):
        hint = 'Add "Then:" with what must be so, or a move that someone "cannot" make.'
        raise block.title.error("missing-key", f'The ruling "{block.name}" claims nothing', hint)
    draws, facts, action = map(block.get, ("Unscripted draws", "Unscripted facts", "Do"))
    return Ruling(
        block,
        given,
        tuple(scenes),
        bool(draws and draws.one_of("Unscripted draws", ("any card",))),
        bool(facts and facts.one_of("Unscripted facts", ("simulated",))),
        texts.procedure(scope_for(action, vocabulary, "phase")) if action else None,
    )


def sentences_in(passage: Passage, vocabulary: Vocabulary) -> list[tuple[Sentence, Scope, Location]]:
    lexicon = Lexicon(vocabulary.lexicon)
    for word in ("option", "choice"):
        lexicon.add(word, Reading("STAT", Noun("local", word), LOCAL))
    return [
        (
            one,
            scope_for(passage, vocabulary, "ruling", lexicon=lexicon),
            passage.locate(one.atoms[0].start, one.atoms[-1].end),
        )
        for one in divide(passage, lexicon)
    ]


def _as_measured(claim: e.Test) -> e.Test:
    """That someone is or is not what a yes-or-no fact asks, as the answer to that fact."""
    match claim.test if isinstance(claim, e.Not) else claim:
        case e.Matches(things, e.Such(each, e.Compare(e.Measure(name, of), "==", e.Level("yes", 1)))) if of == each:
            answer = e.Level("no", 0) if isinstance(claim, e.Not) else e.Level("yes", 1)
            return e.Compare(e.Measure(name, things), "==", answer)
    return claim


def _as_arranged(claim: e.Test) -> e.Test:
    """That it is someone's Turn says who is active, and leaves the phase to be said."""
    match e.conjuncts(claim):
        case (e.During(phase), e.Matches(e.ACTIVE_PLAYER, e.Among(player))) if phase == TURN:
            return e.Matches(player, e.Active())
    return claim


def claims_in(passage: Passage, vocabulary: Vocabulary, to_arrange: bool) -> tuple[Claim, ...]:
    def lower(tree: Condition, scope: Scope) -> tuple[e.Test, ...]:
        tests = tuple(map(_as_measured, conditions.claims(tree, scope)))
        tests = tuple(map(_as_arranged, tests)) if to_arrange else tests
        if to_arrange and not all(map(can_arrange, tests)):
            hint = "Say which phase it is, who has which cards where, or what a counter stands at."
            raise Mistake("cannot-arrange", "{} is not a way to set up a position", tree, hint)
        return tests

    sentences = sentences_in(passage, vocabulary)
    return tuple(Claim(test, at) for one, scope, at in sentences for test in read(one, scope, lower, "claim"))


def cues_in(passage: Passage, vocabulary: Vocabulary) -> tuple[Cue, ...]:
    sentences = sentences_in(passage, vocabulary)
    return tuple(evolve(cue, at=at) for one, scope, at in sentences for cue in read(one, scope, _scripted, "claim"))


def _scripted(form: Condition, scope: Scope) -> tuple[Cue, ...]:
    cues: list[Cue] = []
    for clause in form.parts if isinstance(form, Junction) and form.word == "and" else [form]:
        if not isinstance(clause, Clause) or clause.when:
            raise senseless(clause)
        if clause.subject is None:
            raise Mistake("missing-words", "Who does this: {}?", clause, weak=True)
        cues += _cue(clause, clause.subject, scope)
        scope.use_all(clause.verbs)
    return tuple(cues)


def _cue(clause: Clause, subject: Value, scope: Scope) -> list[Cue]:
    phase = plain(subject) if sort_of(subject, scope) == "phase" else None
    if phase and clause.verb in ("begin", "end", "stall") and not (clause.helpers or clause.object or clause.arguments):
        moment = periods.phase_of(phase, scope, clause.verb == "end")[0]
        if moment is None and clause.verb != "begin":
            return [Cue("end" if clause.verb == "end" else "stall")]
        if moment is not None and clause.verb != "stall" and moment.phase is not None:
            return [Cue("phase", moment=moment)]
    if not clause.verbs:
        found, facts = list(map(_as_measured, conditions.claims(clause, scope))), scope.vocabulary.facts
        if all(isinstance(c, e.Compare) and isinstance(c.left, e.Measure) and c.left.name in facts for c in found):
            return [Cue("fact", test=claim) for claim in found]
    if clause.verb == "choose" and clause.object is None and not clause.arguments and scope.take(clause, "must"):
        return [Cue("halt", e.Pattern((), e.Role(description(subject, scope).test)))]
    refused = clause.negated and clause.modal == "can"
    if not clause.verbs or clause.looks_back or (clause.helpers not in ((), ("be",)) and not refused):
        hint = 'Write what someone does, or "cannot" do. What is so belongs under "Then:".'
        raise Mistake("not-a-move", "{} is not a move", clause, hint, weak=True)
    scope.take(clause, "can", "not", "each")
    rest = clause._replace(subject=None)
    if clause.passive:
        return _moves(rest, None, subject, refused, scope)
    return [cue for actor in _actors(subject, scope) for cue in _by(actor, rest, refused, scope)]


def _actors(subject: Value, scope: Scope) -> list[Description]:
    found = descriptions(subject, scope)[1]
    if len(found) == 1 and found[0].players and found[0].test == e.ALWAYS and found[0].plural:
        return [Description(True, (e.Named(name),)) for name in scope.vocabulary.players]
    return found


def _by(actor: Description, clause: Clause, refused: bool, scope: Scope) -> list[Cue]:
    who, told = e.Pattern((), e.Role(actor.test)), clause.object
    verb = (
        clause.verb
        if clause.verb and scope.vocabulary.verbs[clause.verb].block is None and not clause.arguments
        else None
    )
    if verb in ("pass", "decline") and told is None:
        return [Cue("refusal", who) if refused else Cue("pass" if verb == "pass" else "decline", who)]
    if clause.verb == "pass" and told is not None and scope.vocabulary.verbs["pass"].block is None:
        clause = clause._replace(verbs=(so.verb("give", clause.verbs[0]),))
    if verb == "roll" and told is not None and not refused:
        return [cue for item in listed(told)[1] for cue in _faces(item, who, scope)]
    if verb == "choose" and isinstance(told, Measured) and told.stat.meaning.kind == "local" and not refused:
        return [Cue(scope.use(told.stat).name, who, _number(told.value, scope))]
    if verb == "choose" and (picks := _level_picks(told, who, scope)):
        return [Cue("refusal" if refused else "move", picks)]
    if verb == "resolve" and isinstance(told, Quotation) and not refused:
        return [Cue("by hand", who, text=scope.use(told.word))]
    if told is not None and sort_of(told, scope) == "amount":
        return [Cue("refusal" if refused else "move", events.unnamed(events.pattern(clause, scope, actor)))]
    with scope.having(you=actor.things, referents=(actor.referent(actor.things),)):
        return _moves(clause._replace(object=None), actor, told, refused, scope)


def _level_picks(value: Value | None, who: e.Pattern, scope: Scope) -> e.Pattern | None:
    """ "Chooses blue": that level of a scale, whether a player or chance picks it. Or "chooses 4"."""
    level = plain(value)
    if level and level.number and not (level.nouns or level.determiners) and level.number.kind == "NUMBER":
        number = e.Such(each := scope.fresh(), e.Compare(each, "==", scope.use(level.number)))
        return evolve(who, verbs=("choose number",), objects=(e.Role(number),))
    if level is None or level.last is None or level.last.kind != "level":
        return None
    name, each = scope.use(level.words[-1]).name, scope.fresh()
    scales = {scale: levels.index(name) for scale, levels in scope.vocabulary.scales.items() if name in levels}
    if len(set(scales.values())) != 1:
        raise senseless(value, "More than one scale has this level.")
    test = e.Such(each, e.Compare(each, "==", e.Level(name, min(scales.values()))))
    return evolve(who, verbs=tuple(f"choose {scale}" for scale in scales), objects=(e.Role(test),))


def _faces(value: Value, who: e.Pattern, scope: Scope) -> list[Cue]:
    faces = plain(value)
    if faces and faces.nouns and all(len(words) == 1 and words[0].meaning.kind == "level" for words in faces.nouns):
        scope.take(faces, "a", "an")
        return [Cue("die", who, level=scope.use(word).name) for word in faces.words]
    if faces and faces.is_word(*amounts.SIDES):
        return [Cue("die", who, amounts.SIDES[scope.use(faces.words[-1]).name])]
    return [Cue("die", who, _number(value, scope))]


def _number(value: Value, scope: Scope) -> int:
    number = amounts.amount(value, scope)
    if not isinstance(number, int):
        raise misfit(value, "a plain number")
    return number


def _moves(clause: Clause, actor: Description | None, objects: Value | None, refused: bool, scope: Scope) -> list[Cue]:
    """One move for each object listed."""
    event = events.unnamed(events.pattern(clause, scope, actor))
    kind: Literal["move", "refusal"] = "refusal" if refused else "move"
    if objects is None:
        return [Cue(kind, event)]
    if not event.objects:
        raise senseless(objects)
    signature = events.signatures(clause, scope)[0]
    events.refuse_misplaced(objects, signature, fit(signature, None, clause.arguments, ("by",))[0], scope)
    joiner, found = descriptions(objects, scope)
    cues = []
    for cards in found:
        if not isinstance(cards.least, int) or cards.least != cards.most or cards.extent in ("all", "no", "down to"):
            raise senseless(objects, "Name each card, or say how many.")
        scope.used |= cards.counting
        cues += [Cue(kind, evolve(event, objects=(e.Role(cards.test), *event.objects[1:])))] * min(cards.least, 1_000)
    if joiner == "or" and len(found) > 1 and not refused:
        raise senseless(objects, "A ruling must say which.")
    return cues
