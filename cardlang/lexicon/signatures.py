"""Reads a verb's heading, such as "link a card to a host", into its signature and its forms."""

import re

from cardlang.lexicon.declared_names import known_name
from cardlang.lexicon.function_words import function_words
from cardlang.lexicon.inflection import pasts_of, with_s
from cardlang.lexicon.phrases import BUILT_IN, GAME, SECOND_SENSE, Reading
from cardlang.lexicon.vocabulary import Noun, Signature, Vocabulary
from cardlang.sources.blocks import Block
from cardlang.sources.games import STANDARD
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
    if counted.endswith(" or player"):
        return [
            Parameter(Ref(number, f"the {counted.removesuffix(' or player')}"), "card", preposition, or_player=True)
        ]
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
    own_words = rf"(?i)(?<= )(an?|of|or|card|{'|'.join(_KINDS)}|{prepositions})\b"
    name, *objects = re.split(r" an? ", re.sub(own_words, lambda word: word[0].lower(), block.name))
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


def _key(word: str, parameters: list[Parameter], block: Block, vocabulary: Vocabulary) -> str:
    """A verb takes the place of a standard one, or of one used in the same way. Otherwise it is a second sense."""
    old = vocabulary.verbs.get(word)
    shapes = [
        [(p.kind, p.preposition, p.unit, p.levels) for p in ones]
        for ones in (parameters, old.parameters if old else ())
    ]
    replaces = old is None or old.block is None or old.block.layer == STANDARD or shapes[0] == shapes[1]
    return word if replaces else block.name if parameters else f"{word} alone"


def _forms(word: str, block: Block) -> tuple[str, tuple[str, ...], str | None]:
    """The form after "it", the past forms, and the word for the doer."""
    first, space, rest = word.partition(" ")
    third, pasts, agent = with_s(first) + space + rest, [], None
    for form in block.items("Forms"):
        if form.partition(" ")[0].lower() in map(str.lower, (with_s(first), first + "s", first + "es")):
            third = form
        elif re.search(r"(?i)[eo]r$", form) and " " not in form:
            agent = form
        else:
            pasts.append(form)
    return third, tuple(pasts), agent


def declare_verb(block: Block, vocabulary: Vocabulary) -> None:
    word, parameters = _parameters(block, vocabulary)
    name = _key(word, parameters, block, vocabulary)
    third, pasts, agent = _forms(word, block)
    by = block.get("By")
    doer = known_name(by, by.flat, vocabulary.types, "type") if by else None
    past = pasts[-1] if pasts else pasts_of(word)[-1]
    roles = tuple(_roles(block, parameters, doer is not None, vocabulary).items())
    permission = block.flag("Needs permission")
    vocabulary.verbs[name] = Signature(
        name, tuple(parameters), block, third, past, agent, permission, doer, roles, word
    )
    origin = GAME if name == word else SECOND_SENSE
    vocabulary.add_verb(word, name, origin, third, pasts)
    if parameters and parameters[0].unit and any(parameter.kind in _ENTITIES for parameter in parameters):
        vocabulary.lexicon.add(f"{past} {parameters[0].unit}", Reading("PARTICIPLE", name, origin))  # "dealt harm"
        for form in pasts_of(parameters[0].unit) * (parameters[-1].preposition == "to"):  # "harmed"
            vocabulary.lexicon.add(form, Reading("PARTICIPLE", name, BUILT_IN))
    for synonym in block.items("Also"):
        vocabulary.add_verb(synonym, name, origin)
    for synonym in block.items("Received as"):
        if not any(parameter.kind in _ENTITIES for parameter in parameters):
            raise block.need("Received as").error("bad-value", "This verb is not done to a card or a player")
        vocabulary.add_verb(synonym, name, origin, received=True)
    if agent:
        vocabulary.add_noun(agent, "local")
