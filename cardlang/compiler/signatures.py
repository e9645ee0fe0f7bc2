"""Reads a verb's heading, such as "link a card to a host", into its signature and its forms."""

import re

from cardlang.compiler.lookup import known_name
from cardlang.compiler.vocabulary import Noun, Signature, Vocabulary
from cardlang.sources.blocks import Block
from cardlang.syntax.grammar import function_words
from cardlang.syntax.inflection import with_ed, with_s
from cardlang.syntax.lexicon import GAME
from cardlang_engine.effects.values import THIS, Ref
from cardlang_engine.rulebook import Kind, Parameter

_ENTITIES = ("card", "player")
_KINDS: dict[str, Kind] = {
    "player": "player",
    "opponent": "player",
    "place": "place",
    "zone": "place",
    "pile": "place",
    "number": "number",
    "amount": "number",
}


def _objects(phrase: str, preposition: str | None, number: int, vocabulary: Vocabulary) -> list[Parameter]:
    """ "A number of" a scale is two objects: how many, and which of its levels."""
    counted = phrase.removeprefix("number of ").removeprefix("amount of ")
    scale = next((levels for name, levels in vocabulary.scales.items() if name.casefold() == counted.casefold()), ())
    if counted == phrase:
        kind = "number" if scale else _KINDS.get(phrase, "card")
        return [Parameter(Ref(number, f"the {phrase}"), kind, preposition, levels=scale)]
    if scale:
        level = Parameter(Ref(number + 1, f"the {counted}"), "number", levels=scale)
        return [Parameter(Ref(number, "the number"), "number", preposition), level]
    known = [r.meaning for r in vocabulary.lexicon.readings(counted) if isinstance(r.meaning, Noun)]
    unit = next((noun.name for noun in known if noun.kind in ("measure", "unit")), None)
    if unit is None:
        vocabulary.add_noun(counted, "unit")
    return [Parameter(Ref(number, "the number"), "number", preposition, unit or counted)]


def _parameters(block: Block, vocabulary: Vocabulary) -> tuple[str, list[Parameter]]:
    """Each object opens with "a" or "an". Any noun but those for players, places, numbers and scales means a card."""
    prepositions = "|".join(sorted((p for p, terminal in function_words() if terminal == "PREPOSITION"), key=len)[::-1])
    name, *objects = re.split(r" an? ", block.name)
    parameters: list[Parameter] = []
    preposition = None
    for index, phrase in enumerate(objects):
        following = None
        if index < len(objects) - 1:
            found = re.fullmatch(rf"(.+?) ({prepositions})", phrase)
            if not found:
                hint = f"Put one of these before it: {prepositions.replace('|', ', ')}."
                raise block.title.error("bad-verb", "Each object after the first needs a preposition", hint, phrase)
            phrase, following = found[1], found[2]
        parameters += _objects(phrase, preposition, THIS.number + 1 + len(parameters), vocabulary)
        preposition = following
    if len({parameter.name.label for parameter in parameters}) < len(parameters):
        hint = 'Give each its own noun, as in "link a card to a host".'
        raise block.title.error("bad-verb", "Two of this verb's objects have the same name", hint)
    return name, parameters


def _roles(block: Block, parameters: list[Parameter], by_card: bool, vocabulary: Vocabulary) -> dict[str, int]:
    """The names go to whoever does the verb, and then to each of its cards and players in turn."""
    parts = {0: not by_card} | {n: p.kind == "player" for n, p in enumerate(parameters, 2) if p.kind in _ENTITIES}
    names = [name.removeprefix("the ") for name in block.items("Roles")]
    if len(names) > len(parts):
        raise block.need("Roles").error("bad-value", f"This verb has only {len(parts)} to name: its doer and objects")
    for name, is_player in zip(names, parts.values(), strict=False):
        if vocabulary.roles.setdefault(name, is_player) != is_player:
            raise block.need("Roles").error("bad-value", f'"{name}" cannot be both a card and a player', part=name)
        vocabulary.add_noun(name, "role")
    return dict(zip(names, parts, strict=False))


def declare_verb(block: Block, vocabulary: Vocabulary) -> None:
    name, parameters = _parameters(block, vocabulary)
    first, space, rest = name.partition(" ")
    third, pasts, agent = "", [], None
    for form in block.items("Forms"):
        if form.partition(" ")[0] in (with_s(first), first + "s", first + "es"):
            third = form
        elif re.search(r"[eo]r$", form) and " " not in form:
            agent = form
        else:
            pasts.append(form)
    by = block.get("By")
    doer = known_name(by, by.flat, vocabulary.types, "type") if by else None
    third, past = third or with_s(first) + space + rest, (pasts or [with_ed(first) + space + rest])[-1]
    permission = block.flag("Needs permission")
    roles = tuple(_roles(block, parameters, doer is not None, vocabulary).items())
    vocabulary.verbs[name] = Signature(name, tuple(parameters), block, third, past, agent, permission, doer, roles)
    vocabulary.add_verb(name, name, GAME, third, tuple(pasts))
    for synonym in block.items("Also"):
        vocabulary.add_verb(synonym, name, GAME)
    if agent:
        vocabulary.add_noun(agent, "local")
