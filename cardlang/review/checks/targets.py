"""Targets and links that no card satisfies, and triggers that nothing raises."""

from collections.abc import Iterator

from cardlang.explain.english import English
from cardlang.review.catalogue import Catalogue
from cardlang.review.checks.findings import Finding
from cardlang.review.survey import Survey, Text, about
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Grant, Modifier, Replacement, Restriction, Trigger
from cardlang_engine.effects.instructions import NOTHING, Moment, Steer, steps_of
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import GAME_END, SET_UP, TURN


def check(catalogue: Catalogue) -> Iterator[Finding]:
    survey, english = catalogue.survey, English(catalogue.vocabulary)
    phases = _phases_played(survey)
    for text in (one for one in survey.own() if one.block.kind in ("Card", "Rule")):
        for test in dict.fromkeys(_wanted(text, survey)):
            if not _some_card(test, catalogue):
                target = _described(test, catalogue, english)
                message = f'"{text.block.name}" has no target: no card is {target}'
                reason = "No card in the game fits, whatever happens in play, so this part of the text does nothing."
                yield Finding("no-target", message, reason, text.block, "Text", about=target)
        for ability in (node for node in text.nodes if isinstance(node, Trigger | Replacement)):
            if why := _too_late(ability, survey) or _why_never(ability.event, text, phases, catalogue, english):
                message = f'"{text.block.name}" waits for something that never happens'
                yield Finding("dead-trigger", message, why, text.block, "Text", about=f"when {why}")


def _wanted(text: Text, survey: Survey) -> Iterator[e.Test]:
    for node in text.nodes:
        match node:
            case e.Select(test, False):
                yield test
            case Restriction(event=event):
                yield from _card_tests(event, survey)
            case Modifier(measure, e.Role(test)) if test and measure in survey.vocabulary.stats:
                yield from [test] * (survey.vocabulary.measured_on(measure) == "card")


def _card_tests(event: e.Pattern, survey: Survey) -> Iterator[e.Test]:
    verb = survey.verbs.get(event.verbs[0]) if event.verbs else None
    for role, parameter in zip(event.objects, verb.parameters if verb else (), strict=False):
        if role.test and parameter.kind == "card":
            yield role.test


def _some_card(test: e.Test, catalogue: Catalogue) -> bool:
    """A player can stand where a card does."""
    return catalogue.any_fits(test) or any(one.name in catalogue.vocabulary.players for one in find(test, e.Named))


def _described(test: e.Test, catalogue: Catalogue, english: English) -> str:
    """Only the parts that a printed card can fail."""
    return english.one(e.all_of(filter(catalogue.any_fails, e.conjuncts(test))), False)


def _phases_played(survey: Survey) -> set[str]:
    played = {SET_UP, TURN, *(steer.phase for _, steer in survey.every(Steer) if steer.how == "begin")}
    for block, phase in survey.design.phases:
        played.update(phase.steps, [phase.name] * bool(block.get("After") or block.get("Before")))
    return played


def _too_late(ability: Trigger | Replacement, survey: Survey) -> str | None:
    """To end a phase drops all that was waiting in it."""
    if not isinstance(ability, Trigger) or ability.before or isinstance(ability.event, Moment):
        return None
    for name in ability.event.verbs:
        body = survey.verbs[name].body if name in survey.verbs else None
        if any(isinstance(step, Steer) and step.how == "end" for step in steps_of(body or NOTHING)):
            return f'To {name} ends the phase, and nothing comes after that. Write "Before" in place of "When".'
    return None


def _why_never(
    event: e.Pattern | Moment, text: Text, phases: set[str], catalogue: Catalogue, english: English
) -> str | None:
    survey = catalogue.survey
    if isinstance(event, Moment):
        return (
            None
            if event.phase in (None, GAME_END, *phases)
            else f'"{event.phase}" has no place in the sequence of play.'
        )
    if missing := next((test for test in _card_tests(event, survey) if not _some_card(test, catalogue)), None):
        return f"No card is {_described(missing, catalogue, english)}."
    # The engine itself does some of the language's own verbs, and people do anything for a Manual card.
    signatures = [survey.vocabulary.verbs.get(verb) for verb in event.verbs]
    if survey.left_to_people or not signatures or not all(one and one.block for one in signatures):
        return None
    done = " or ".join(f'"{verb}"' for verb in event.verbs)
    deeds = [test for verb in event.verbs for test in survey.deeds.get(verb, ())]
    if not deeds:
        return f"No card, rule or phase ever says to {done}."
    this = None if text.find(Grant) else text.face
    wanted = about(event.objects[0].test, this) if event.objects else e.ALWAYS
    if (
        e.ALWAYS in deeds
        or wanted == e.ALWAYS
        or any(n.name in survey.vocabulary.players for n in find(wanted, e.Named))
    ):
        return None
    if not any(catalogue.passes(face, test) is not False for face in catalogue.fitting(wanted) for test in deeds):
        return f"Whatever says to {done} names other cards than {english.one(wanted, False)}."
    return None
