"""Verbs, types and stats that a game declares and never uses."""

import re
from collections.abc import Iterator

from cardlang.review.catalogue import Catalogue
from cardlang.review.checks.findings import Finding
from cardlang.review.survey import Survey
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import CountsAs
from cardlang_engine.effects.trees import find

_NOT_PLAYED = ("Card", "Rule", "Phase", "Verb", "Stat", "Ruling", "Layout", "Box", "Icon")


def check(catalogue: Catalogue) -> Iterator[Finding]:
    survey, vocabulary = catalogue.survey, catalogue.vocabulary
    design, owns = survey.design, survey.design.sources.owns
    for name, verb in vocabulary.verbs.items():
        if verb.block and owns(verb.block) and name not in survey.deeds and not survey.left_to_people:
            reason = "No card, rule or phase says to do it."
            yield Finding("unused-word", f'The verb "{name}" is never used', reason, verb.block)
    borne = {kind for face in catalogue.faces for kind in face.types} | {a.type for _, a in survey.every(CountsAs)}
    for name, block in vocabulary.types.items():
        if owns(block) and name not in borne and name != "card":
            yield Finding("unused-word", f'The type "{name}" is never used', "No card has it.", block)
    read = {measure.name for _, measure in survey.every(e.Measure)}
    read |= {measure.name for measure in find((*design.tests, *design.zones), e.Measure)}
    printed = {stat for face in catalogue.faces for stat in face.stats}
    for name, block in vocabulary.stats.items():
        if owns(block) and name not in read and not _defines_something(name, survey):
            reason = "Cards print it, and no text reads it." if name in printed else "No card or text has it."
            yield Finding("unused-word", f'The stat "{name}" is never used', reason, block)


def _defines_something(stat: str, survey: Survey) -> bool:
    """Such as a term that only rulings use, which is in no text that plays."""
    word = re.compile(rf"(?i)(?<!\w){re.escape(stat)}")
    blocks = (block for block in survey.design.sources.blocks if block.kind not in (*_NOT_PLAYED, "Type", "Game"))
    return any(word.search(f.value.text) for block in blocks for f in block.fields if f.key not in ("About", "Source"))
