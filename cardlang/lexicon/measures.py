"""Declares everything that has a value: scales, stats, counters, facts from the table, dice and tests."""

import re
from typing import Literal

from attrs import evolve

from cardlang.lexicon.declared_names import known_name
from cardlang.lexicon.phrases import GAME, SECOND_SENSE, Reading
from cardlang.lexicon.vocabulary import Noun, Vocabulary
from cardlang.sources.blocks import Block
from cardlang.sources.passages import Passage
from cardlang_engine.rulebook import Counter, Die, Fact

NO_LEVEL = "none"  # what a card has when it prints no value
YES_OR_NO = ("no", "yes")
_HOLDERS: dict[str, Literal["game", "player", "card"]] = {
    "the game": "game",
    "each player": "player",
    "each card": "card",
}
_COUNTER_HOLDERS: dict[str, Literal["game", "player", "card", "either", "team", "pile"]] = {
    **_HOLDERS,
    "each player and each card": "either",
    "each team": "team",
    "each pile": "pile",
}
_PAIRS = "each pair of cards"


def _levels(name: str, passage: Passage, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The levels that a value lists, or those of the scale that it names."""
    names = list(dict.fromkeys(passage.items()))
    if len(names) == 1:
        levels = vocabulary.scales[known_name(passage, names[0], vocabulary.scales, "scale")]
    else:
        levels = (NO_LEVEL, *names)
    for level in levels[1:]:
        if not level.isdigit():
            vocabulary.add_noun(level, "level")
    vocabulary.scales[name] = levels
    return levels


def declare_scale(block: Block, vocabulary: Vocabulary) -> None:
    levels = _levels(block.name, block.need("Levels"), vocabulary)
    vocabulary.add_noun(block.name, "scale", origin=SECOND_SENSE)
    if usual := block.get("Usually"):
        vocabulary.usual_levels[levels] = levels.index(usual.one_of("Usually", levels[1:]))


def _name(block: Block, vocabulary: Vocabulary, kind: Literal["measure", "test", "trait"] = "measure") -> None:
    if block.name in vocabulary.stats | vocabulary.counters | vocabulary.facts | vocabulary.tests:
        raise block.title.error("repeated-block", f'"{block.name}" is already a stat, a counter, a fact or a test')
    for phrase in (block.name, *block.items("Also")):
        vocabulary.add_noun(phrase, kind, block.name, GAME if phrase == block.name else SECOND_SENSE)


def declare_stat(block: Block, vocabulary: Vocabulary) -> None:
    _name(block, vocabulary)
    vocabulary.stats[block.name] = block
    if passage := block.get("Levels"):
        _levels(block.name, passage, vocabulary)
    vocabulary.stat_holders[block.name] = _holder(block) if block.get("Of") else "card"
    if usual := block.get("Usually"):
        vocabulary.usual_stats[block.name] = stat_value(block.name, usual, vocabulary)


def stat_value(stat: str, passage: Passage, vocabulary: Vocabulary) -> int:
    levels = vocabulary.scales.get(stat)
    return levels.index(passage.one_of(stat, levels[1:])) if levels else passage.whole_number(stat)


def _holder(block: Block, *others: str) -> Literal["game", "player", "card"]:
    passage = block.get("Of")
    return _HOLDERS[passage.one_of("Of", (*_HOLDERS, *others))] if passage else "game"


def declare_counter(block: Block, vocabulary: Vocabulary) -> None:
    _name(block, vocabulary)
    counter = vocabulary.counters[block.name] = Counter(block.name)
    if symbol := block.get("Symbol"):
        for terminal in ("SYMBOL", "NOUN"):
            vocabulary.lexicon.add(symbol.flat, Reading(terminal, Noun("measure", block.name)))
    start, resets, seen = block.get("Starts at"), block.get("Resets"), block.get("Seen by")
    if passage := block.get("Levels"):
        levels = _levels(block.name, passage, vocabulary)
        first = levels.index(start.one_of("Starts at", levels[1:])) if start else 0
        counter = evolve(counter, start=first, least=int(start is not None), most=len(levels) - 1, levels=levels)
    else:
        first = block.number("Starts at") or 0
        counter = evolve(counter, start=first, least=block.number("At least"), most=block.number("At most"))
    vocabulary.counters[block.name] = evolve(
        counter,
        of=_COUNTER_HOLDERS[held.one_of("Of", tuple(_COUNTER_HOLDERS))] if (held := block.get("Of")) else "game",
        resets=known_name(resets, resets.flat, vocabulary.phases, "phase") if resets else None,
        secret=seen is not None and seen.one_of("Seen by", ("everyone", "its owner")) != "everyone",
    )


def declare_fact(block: Block, vocabulary: Vocabulary) -> None:
    """A fact that comes again for an option or a scenario changes only how the table is simulated."""
    if block.name in vocabulary.facts and (block.get("Option") or block.get("Scenario")):
        return
    passage = block.need("Answers")
    yes_or_no = passage.flat.casefold() in ("yes or no", "yes, no")
    between = block.text("Of").casefold() == _PAIRS
    if between:
        declare_pair(block.name, Noun("measure", block.name), vocabulary)
    else:
        _name(block, vocabulary, "trait" if yes_or_no else "measure")
    fact = vocabulary.facts[block.name] = Fact(block.name, block.text("Question") or f"{block.name}?", (0,))
    if yes_or_no and (between or not block.get("Of")):
        hint = 'Name the answers, as in "clear, blocked".'
        raise passage.error("bad-value", "Only a fact of each card or each player can be yes or no", hint)
    if yes_or_no:
        fact = evolve(fact, answers=(1, 0), levels=YES_OR_NO)
    elif found := re.fullmatch(r"(-?[0-9]+) to (-?[0-9]+)", passage.flat):
        if any(len(end.lstrip("-")) > 3 for end in found.groups()):
            raise passage.error("limit", "An answer is over the limit of 3 digits")
        fact = evolve(fact, answers=tuple(range(int(found[1]), int(found[2]) + 1)))
    else:
        levels = _levels(block.name, passage, vocabulary)
        fact = evolve(fact, answers=tuple(range(1, len(levels))), levels=levels)
    if len(fact.answers) < 2:
        raise passage.error("bad-value", "A fact needs at least two answers", 'Write "0 to 4", or "near, far".')
    vocabulary.facts[block.name] = evolve(fact, of="pair" if between else _holder(block, _PAIRS))


def declare_pair(phrase: str, noun: Noun, vocabulary: Vocabulary) -> None:
    vocabulary.lexicon.add(phrase, Reading("PAIR", noun))


def declare_die(block: Block, vocabulary: Vocabulary) -> None:
    passage = block.need("Faces")
    faces = list(vocabulary.scales.get(passage.flat, ())[1:]) or passage.items()
    if len(set(faces)) < 2:
        raise passage.error("bad-value", "A die needs at least two different faces")
    if all(re.fullmatch(r"[0-9]{1,6}", face) for face in faces):
        die = Die(block.name, tuple(map(int, faces)))
    else:
        levels = _levels(block.name, passage, vocabulary)
        die = Die(block.name, tuple(map(levels.index, faces)), levels)
    vocabulary.dice[block.name] = die
    plural = block.text("Plural") or (block.name[:-1] + "ce" if block.name.endswith(" die") else None)
    vocabulary.add_noun(block.name, "die", plural=plural)


def declare_test(block: Block, vocabulary: Vocabulary) -> None:
    _name(block, vocabulary, "test")
    vocabulary.tests[block.name] = block
