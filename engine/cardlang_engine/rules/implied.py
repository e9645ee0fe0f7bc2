"""What follows from a card's priced text without being printed: where it can be used, and that it must be paid for."""

from collections.abc import Mapping

from attrs import evolve

from cardlang_engine.effects import instructions as i
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Restriction
from cardlang_engine.rulebook import MOVE, PLAY, RESOLVE, Face, Verb
from cardlang_engine.rules.hooks import named_zones
from cardlang_engine.rules.verbs import leads_to


def priced_parts(text: i.Instruction) -> tuple[i.Attempt, ...]:
    """The abilities of a text that has nothing but priced ones."""
    parts = text.options if isinstance(text, i.Offer) and not text.optional else (text,)
    priced = tuple(one for one in parts if isinstance(one, i.Attempt) and one.cost and one.otherwise == i.NOTHING)
    return priced if len(priced) == len(parts) else ()


def is_only_its_price(face: Face) -> bool:
    """Whether playing it would come to nothing, were its cost not paid."""
    passing = face.transient or not face.zones
    on_play = face.runs_on == PLAY or (face.runs_on == RESOLVE and not face.zones)
    bare = not face.meaning.abilities and (passing or len(face.stats) <= 1)
    return on_play and bare and bool(priced_parts(face.meaning.instructions))


def _home_of(part: i.Attempt, face: Face) -> str | None:
    """The zone that an ability works from, if it first speaks of its card as being somewhere unusual."""
    first = next(named_zones((part.action, i.steps_of(part.then)[:1])), None)
    moves_first = any(act.objects[:1] == (e.THIS,) for act in i.steps_of(part.action) if isinstance(act, i.Act))
    return first if first not in face.zones and not moves_first else None


def with_its_zones(face: Face, verbs: Mapping[str, Verb]) -> Face:
    """An ability that takes its card from a hand or a pile is offered there, and only there."""
    parts = priced_parts(face.meaning.instructions)
    homes = [_home_of(part, face) for part in parts]
    if not any(homes) or face.runs_on is None or any(act.verb == MOVE for act in leads_to(face.runs_on, verbs)):
        return face
    usual = e.any_of(map(e.Within, face.zones))
    placed = tuple(
        i.If(e.Matches(e.THIS, e.Within(home) if home else usual), part)
        for part, home in zip(parts, homes, strict=True)
    )
    text = face.meaning.instructions
    permissions = tuple(
        Restriction(
            "can",
            e.Pattern((face.runs_on,), e.Role(e.Among(e.YOU)), objects=(e.Role(e.Among(e.THIS)),)),
            e.Matches(e.THIS, e.Within(home)),
        )
        for home in dict.fromkeys(homes)
        if home
    )
    meaning = evolve(
        face.meaning,
        instructions=evolve(text, options=placed) if isinstance(text, i.Offer) else placed[0],
        abilities=(*face.meaning.abilities, *permissions),
    )
    return evolve(face, meaning=meaning)
