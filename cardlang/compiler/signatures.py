"""Reads a verb's heading, such as "link a card to a host", into its signature and its forms."""

import re

from cardlang.compiler.vocabulary import Signature, Vocabulary
from cardlang.sources.blocks import Block
from cardlang.syntax.grammar import function_words
from cardlang.syntax.inflection import with_ed, with_s
from cardlang.syntax.lexicon import GAME
from cardlang_engine.effects.values import THIS, Ref
from cardlang_engine.rulebook import Kind, Parameter

_KINDS: dict[str, Kind] = {
    "player": "player",
    "opponent": "player",
    "place": "place",
    "zone": "place",
    "pile": "place",
    "number": "number",
    "amount": "number",
}


def _parameters(block: Block) -> tuple[str, list[Parameter]]:
    """Each object opens with "a" or "an". Any noun but those for players, places and numbers means a card."""
    prepositions = "|".join(sorted((p for p, terminal in function_words() if terminal == "PREPOSITION"), key=len)[::-1])
    name, *objects = re.split(r" an? ", block.name)
    parameters, preposition = [], None
    for index, phrase in enumerate(objects):
        following = None
        if index < len(objects) - 1:
            found = re.fullmatch(rf"(.+?) ({prepositions})", phrase)
            if not found:
                hint = f"Put one of these before it: {prepositions.replace('|', ', ')}."
                raise block.title.error("bad-verb", "Each object after the first needs a preposition", hint, phrase)
            phrase, following = found[1], found[2]
        ref = Ref(THIS.number + 1 + index, f"the {phrase}")
        parameters.append(Parameter(ref, _KINDS.get(phrase, "card"), preposition))
        preposition = following
    if len({parameter.name.label for parameter in parameters}) < len(parameters):
        hint = 'Give each its own noun, as in "link a card to a host".'
        raise block.title.error("bad-verb", "Two of this verb's objects have the same name", hint)
    return name, parameters


def declare_verb(block: Block, vocabulary: Vocabulary) -> None:
    from cardlang.compiler.declarations import known_name

    name, parameters = _parameters(block)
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
    vocabulary.verbs[name] = Signature(name, tuple(parameters), block, third, past, agent, permission, doer)
    vocabulary.add_verb(name, name, GAME, third, tuple(pasts))
    for synonym in block.items("Also"):
        vocabulary.add_verb(synonym, name, GAME)
    if agent:
        vocabulary.add_noun(agent, "local")
