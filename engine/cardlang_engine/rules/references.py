"""What the names in a text stand for, and where each is given its value."""

from collections.abc import Iterator, Mapping, Sequence

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.trees import find, walk
from cardlang_engine.rulebook import Kind, Parameter, Verb


def main_object(verb: Verb) -> int:
    """The object that the verb is done to."""
    return next((n for n, p in enumerate(verb.parameters) if p.kind in ("card", "player")), 0)


def defined_in(text: object) -> list[e.Ref]:
    names = (getattr(node, part, None) for node in walk(text) for part in ("result", "each", "name", "part"))
    return list(dict.fromkeys(name for name in names if isinstance(name, e.Ref)))


def remembered_by(lasting: i.Lasting) -> list[e.Ref]:
    """The names from around a lasting effect that it goes on using."""
    text = (lasting.ability, lasting.during)
    own = {e.YOU, e.THIS, *defined_in(text)}
    return [name for name in dict.fromkeys(find(text, e.Ref)) if name not in own]


def kind_of(things: object, kinds: Mapping[e.Ref, Kind]) -> Kind:
    match things:
        case e.Levels() | e.Numbers():
            return "number"
        case e.Spaces() | e.Place():
            return "place"
        case e.Pick(among) | e.Extreme(among):
            return kind_of(among, kinds)
    return kinds.get(things, "card") if isinstance(things, e.Ref) else "card"


def kinds_in(text: object, verbs: Mapping[str, Verb], parameters: Sequence[Parameter] = ()) -> dict[e.Ref, Kind]:
    """Any name that is left out stands for cards or players."""
    kinds = {parameter.name: parameter.kind for parameter in parameters}
    for node in walk(text):
        match node:
            case i.Act(verb, result=e.Ref() as name) if verbs[verb].parameters:
                kinds[name] = verbs[verb].parameters[main_object(verbs[verb])].kind
            case i.Roll(result=e.Ref() as name) | i.TakeTest(result=e.Ref() as name) | i.Note(result=e.Ref() as name):
                kinds[name] = "number"
            case i.Share(part=name):
                kinds[name] = "number"
            case i.ForEach(e.Ref() as name, things):
                kinds[name] = kind_of(things, kinds)
            case e.Pattern((verb, *_), objects=roles):
                pairs = zip(roles, event_kinds(verbs[verb])[2:], strict=False)
                kinds |= {role.name: kind for role, kind in pairs if role.name}
    return kinds


def event_kinds(verb: Verb) -> tuple[Kind, ...]:
    """A move's event ends with the place that the card comes from."""
    kinds = [parameter.kind for parameter in verb.parameters]
    return ("card", "card", *kinds, *kinds[1:] * (verb.body is None and kinds == ["card", "place"]))


def named_directly(things: object) -> Iterator[e.Ref]:
    """The names that these things are taken from, and not those that only describe them."""
    match things:
        case e.Ref():
            yield things
        case e.Pick(among) | e.Extreme(among):
            yield from named_directly(among)
        case e.Group(members):
            for member in members:
                yield from named_directly(member)
        case e.Select(test):
            for part in e.conjuncts(test):
                yield from named_directly(part.things) if isinstance(part, e.Among) else ()
