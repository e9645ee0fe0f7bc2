"""Compiles verbs and phases, and checks that none of them is made of itself."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter

from attrs import evolve

from cardlang.compile import tables, texts
from cardlang.compile.reading import read_whole
from cardlang.compile.texts import scope_for
from cardlang.diagnostics import reporting
from cardlang.lexicon.declared_names import known_name
from cardlang.lexicon.vocabulary import IN_TURN, TOGETHER, Signature, Vocabulary
from cardlang.lower import acts, amounts, conditions
from cardlang.lower.scope import Scope
from cardlang.resolve.context import FOR_A_PLAYER
from cardlang.semantics.forms import Value
from cardlang.semantics.mistakes import senseless
from cardlang.sources.blocks import Block
from cardlang.sources.games import STANDARD
from cardlang.sources.limits import MOST_NESTING
from cardlang.sources.passages import Passage
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import Phase, State, Verb


def verb_scope(signature: Signature, vocabulary: Vocabulary, passage: Passage) -> Scope:
    """For a verb's own text, in which its objects have names."""
    names = [parameter.name.label.removeprefix("the ") for parameter in signature.parameters]
    scope = scope_for(passage, vocabulary, "verb", names)
    scope.standard = signature.block is not None and signature.block.layer == STANDARD
    acts.mention_parameters(signature, scope)
    return scope


def compile_verb(signature: Signature, vocabulary: Vocabulary) -> Verb:
    block = signature.block
    verb = Verb(
        signature.name, signature.parameters, signature.body, e.ALWAYS, signature.needs_permission, bool(signature.doer)
    )
    if block is None:
        return verb
    scope = partial(verb_scope, signature, vocabulary)
    verb = evolve(verb, body=i.NOTHING, roles=signature.roles, tell=block.text("Tell"))
    with reporting(vocabulary.problems):
        for index in range(block.text("Usually").count(";") + 1):
            texts.usually(block, vocabulary, index)
        texts.usually(block, vocabulary, key=FOR_A_PLAYER)
    with reporting(vocabulary.problems):
        if block.kind == "Table":
            verb = evolve(verb, body=tables.effects(block, scope_for(block.title, vocabulary, "phase"), _row))
        elif block.get("Does") or not verb.tell:
            verb = evolve(verb, body=texts.procedure(scope(block.need("Does"))))
    with reporting(vocabulary.problems):
        if only_if := block.get("Only if"):
            verb = evolve(verb, only_if=read_whole(scope(only_if), conditions.condition, "claim"))
    return verb


def _row(cell: Passage, table: Scope) -> i.Instruction:
    own = texts.rescoped(table, cell).branch(prelude=())
    done, table.refs = texts.procedure(own), own.refs
    return done


def compile_phase(block: Block, names: Sequence[str], vocabulary: Vocabulary) -> Phase:
    phase = Phase(block.name)
    with reporting(vocabulary.problems):
        steps = tuple(known_name(block.need("Steps"), name, names, "phase") for name in block.items("Steps"))
        taken_by = block.get("Taken by")
        rotates = taken_by is not None and bool(taken_by.one_of("Taken by", (IN_TURN, TOGETHER)))
        phase = Phase(block.name, steps=steps, rotates=rotates)
    with reporting(vocabulary.problems):
        if does := block.get("Does"):
            phase = evolve(phase, body=texts.procedure(scope_for(does, vocabulary, "phase")))
    with reporting(vocabulary.problems):
        if repeats := block.get("Repeats"):
            if not (until := re.match(r"(?i)until\s+", repeats.text)):
                raise repeats.error("bad-value", 'This must start with "until", as in "until the deck is empty"')
            scope = scope_for(repeats.part(until.end(), len(repeats.text)), vocabulary, "phase")
            phase = evolve(phase, until=read_whole(scope, conditions.condition, "claim"))
    return phase


def counted(phase: Phase, vocabulary: Vocabulary) -> Phase:
    """A round's number goes up as it starts."""
    counter = vocabulary.numbered.get(phase.name)
    return evolve(phase, body=i.sequence([i.Change(counter, None, "add", 1), phase.body])) if counter else phase


def shared_score(value: Value, scope: Scope) -> e.Amount:
    score = amounts.amount(value, scope)
    asked = any(one.name in scope.vocabulary.facts for one in find(score, e.Measure))
    if scope.prelude or asked or e.YOU in find(score, e.Ref):
        raise senseless(value, "This is the score of all the players together, worked out from the cards and counters.")
    return score


def compile_state(block: Block, vocabulary: Vocabulary) -> State:
    resets = block.get("Resets")
    phase = known_name(resets, resets.flat, vocabulary.phases, "phase") if resets else None
    return State(block.name, block.flag("Hides the card"), block.flag("Sits out"), phase)


def in_sequence(phases: Sequence[tuple[Block, Phase]]) -> dict[str, Phase]:
    """The phases, with each that says "After" or "Before" put among the steps of another."""
    found = {phase.name: phase for _, phase in phases}
    for block, phase in phases:
        for key in ("After", "Before"):
            if passage := block.get(key):
                anchor = known_name(passage, passage.flat, found, "phase")
                parents = [parent for parent in found.values() if anchor in parent.steps]
                if not parents:
                    raise passage.error("bad-value", f'"{anchor}" is not among the steps of any phase')
                for parent in parents:
                    steps = [name for name in parent.steps if name != phase.name]
                    steps.insert(steps.index(anchor) + (key == "After") if anchor in steps else 0, phase.name)
                    found[parent.name] = evolve(parent, steps=tuple(steps))
    blocks = {phase.name: block for block, phase in phases}
    _require_an_end({name: phase.steps for name, phase in found.items()}, blocks)
    return found


def _always_does(instruction: i.Instruction | None) -> Iterator[str]:
    """The verbs that an instruction does whatever the state of play. A verb may repeat itself on a condition."""
    for step in i.steps_of(instruction or i.NOTHING):
        if isinstance(step, i.Act):
            yield step.verb
        elif isinstance(step, i.ForEach | i.Repeat):
            yield from _always_does(step.body)


def check_verbs(verbs: Sequence[Verb], vocabulary: Vocabulary) -> None:
    blocks = {name: verb.block for name, verb in vocabulary.verbs.items() if verb.block}
    _require_an_end({verb.name: list(_always_does(verb.body)) for verb in verbs}, blocks)
    _require_an_end({verb.name: [able.verb for able in find(verb.only_if, e.Able)] for verb in verbs}, blocks)


def _require_an_end(uses: Mapping[str, Sequence[str]], blocks: Mapping[str, Block]) -> None:
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError as circle:
        names = circle.args[1][::-1]
        message = f'"{names[0]}" is defined in terms of itself: {" -> ".join(names)}'
        raise blocks[names[0]].title.error("circular", message, "One of these must be said in other words.") from None
    depths: dict[str, int] = {}
    for name in order:
        depths[name] = 1 + max((depths[used] for used in uses.get(name, ())), default=0)
        if depths[name] > MOST_NESTING and name in blocks:
            message = f'What "{name}" does is nested more deeply than the limit of {MOST_NESTING}'
            raise blocks[name].title.error("limit", message)
