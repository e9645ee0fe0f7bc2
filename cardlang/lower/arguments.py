"""Fits the objects of a clause to its verb's signature."""

from collections.abc import Sequence

from cardlang.lexicon.vocabulary import Signature
from cardlang.semantics.forms import Argument, Clause, Value, Word
from cardlang.semantics.mistakes import Mistake, senseless

DESTINATIONS = ("to", "into", "onto", "on", "in", "on top of", "on the bottom of", "under")


def value_of(argument: Argument) -> Value:
    if isinstance(argument.value, Word):
        raise senseless(argument)
    return argument.value


def fit(
    signature: Signature, direct: Value | None, arguments: Sequence[Argument], spare: tuple[str, ...] = ()
) -> tuple[list[Argument | None], dict[str, Argument]]:
    """What was given for each parameter, and for each of the `spare` prepositions."""
    parameters = signature.parameters
    given: list[Argument | None] = [None] * len(parameters)
    if direct is not None and arguments and arguments[0].preposition == "second":  # "give them a card"
        direct, arguments = value_of(arguments[0]), (Argument("to", direct), *arguments[1:])
    if direct is not None:
        if not parameters or parameters[0].preposition:
            raise Mistake("stray-words", f'"{signature.word}" takes no object', direct, usage(signature))
        given[0] = Argument("", direct)
    extras: dict[str, Argument] = {}
    for argument in arguments:
        for index, parameter in enumerate(parameters):
            to_place = parameter.kind == "place" and parameter.preposition in DESTINATIONS
            fits = argument.preposition in ((*DESTINATIONS, "place") if to_place else (parameter.preposition,))
            fits |= bool(parameter.levels) and {argument.preposition, parameter.preposition} <= {"in", "on", "at"}
            if fits and given[index] is None:
                given[index] = argument
                break
        else:
            if argument.preposition not in spare or argument.preposition in extras:
                message = f'{{}} does not go with "{signature.word}"'
                raise Mistake("stray-words", message, argument, usage(signature), weak=True)
            extras[argument.preposition] = argument
    return given, extras


def parts(clause: Clause, example: str, *prepositions: str) -> tuple[Value, Argument | None]:
    """The object of a built-in verb, and what follows one of the prepositions that it takes."""
    argument = clause.arguments[0] if clause.arguments else None
    if clause.object is None or clause.arguments[1:] or (argument and argument.preposition not in prepositions):
        raise misused(clause, example)
    return clause.object, argument


def gift_of(clause: Clause) -> tuple[Value, Value]:
    """Who is given something, and what, in "give it 2 coins" or "give 2 coins to it"."""
    direct, argument = parts(clause, "give it 2 coins", "second", "to")
    if argument is None:
        raise misused(clause, "give it 2 coins")
    return (direct, value_of(argument)) if argument.preposition == "second" else (value_of(argument), direct)


def misused(clause: Clause, example: str) -> Mistake:
    message = f'{{}} is not how "{clause.spelt or clause.verb}" is used'
    return Mistake("stray-words", message, clause, f'Write it as in "{example}".', weak=True)


def usage(signature: Signature) -> str:
    if signature.block is not None:
        return f'It is used as in "{signature.block.name if signature.parameters else signature.name}".'
    words = [signature.name]
    for parameter in signature.parameters:
        words += [parameter.preposition or "", f"a {parameter.kind}"]
    return f'It is used as in "{" ".join(filter(None, words))}".'


def incomplete(clause: Clause, signature: Signature) -> Mistake:
    return Mistake("missing-words", "{} leaves something out", clause, usage(signature), weak=bool(clause.object))
