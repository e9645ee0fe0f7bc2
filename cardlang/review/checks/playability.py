"""Cards that can never be played, by anyone or by whoever is dealt them, and actions or text that can never be used."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import TypeGuard

from cardlang.compile.cards import Card
from cardlang.compile.decks import Deck
from cardlang.explain.english import English
from cardlang.lexicon.declarations import is_variant
from cardlang.review.catalogue import Catalogue, decide
from cardlang.review.checks.findings import Finding
from cardlang.review.survey import IS_THIS, about
from cardlang_engine.effects import values as e
from cardlang_engine.effects.abilities import Grant, Modifier, Restriction
from cardlang_engine.effects.instructions import NOTHING, Change, Eliminate, Finish, Offer
from cardlang_engine.effects.trees import find, rename, walk
from cardlang_engine.rulebook import EACH_PLAYER, Face
from cardlang_engine.rules.hooks import named_zones, own_part

_PLAY = "play"  # the standard vocabulary's verb
_ACTOR, _CARD = e.Ref(-1), e.Ref(-2)
_MOST_UNKNOWNS = 8
_WHOSE: dict[type, str] = {
    e.Place: "owner",
    e.HeldBy: "holders",
    e.Among: "things",
    e.Matches: "things",
    e.Measure: "of",
    Change: "of",
    Offer: "chooser",
    Finish: "winners",
    Eliminate: "players",
}


def check(catalogue: Catalogue) -> Iterator[Finding]:
    design, gates = catalogue.survey.design, _Gates(catalogue)
    for card in design.cards:
        if design.sources.owns(card.block) and (found := gates.obstacle(card.face, None)):
            message = f'"{card.name}" can never be {catalogue.vocabulary.verbs[found[0]].past}'
            yield Finding("never-played", message, found[1], card.block, "Text")
        if design.sources.owns(card.block) and _has_idle_text(card.face):
            reason = 'Cards of its type do not stay. Say how long it lasts, as in "this Turn", or give it another type.'
            yield Finding("never-applies", f'Some text of "{card.name}" can never apply', reason, card.block, "Text")
        if design.sources.owns(card.block) and card.face.ownerless and _needs_a_player(card.face):
            reason = 'Its type says "Controller: nobody". Say which player is meant, as in "each player".'
            message = f'The text of "{card.name}" is about "you", and nobody controls it'
            yield Finding("no-controller", message, reason, card.block, "Text", about="you your")
    dealt: dict[str, set[str]] = defaultdict(set)  # the cards' ids, by the id of their holder
    for deck in design.decks:
        holders = _holders(deck, catalogue)
        for holder in holders or [Face("", "")]:
            dealt[holder.id].update(card.face.id for card, _ in deck.cards)
        for holder, (card, _) in product(holders, deck.cards):
            mine = design.sources.owns(deck.block) or design.sources.owns(card.block)
            if mine and not gates.obstacle(card.face, None) and (found := gates.obstacle(card.face, holder)):
                message = f'{holder.name} can never {found[0]} "{card.name}", which is in {deck.block.name}'
                yield Finding("never-played", message, found[1], deck.block, "Holds", (card.block,))
    for card in design.cards:
        if card.face.id in dealt and design.sources.owns(card.block):
            yield from _idle_allowances(card, dealt, catalogue)
    for name, verb in catalogue.vocabulary.verbs.items():
        wanted = verb.needs_permission and name in catalogue.survey.deeds and not catalogue.survey.left_to_people
        if wanted and verb.block and design.sources.owns(verb.block) and name not in gates.permissions:
            reason = f'It needs permission, and no card or rule says that anyone "can {name}".'
            yield Finding("never-used", f"Nobody can ever {name}", reason, verb.block, "Needs permission")


def _has_idle_text(face: Face) -> bool:
    """Text about the card itself applies wherever it is, but is no use for a stat that it does not have."""
    own = [one for one in face.meaning.abilities if own_part(one) is not None]
    others = (not any(named_zones(one)) for one in face.meaning.abilities if one not in own)
    lacking = (isinstance(one, Modifier) and one.measure not in face.stats for one in own)
    return not face.zones and (any(others) or any(lacking))


def _needs_a_player(face: Face) -> bool:
    """Such a card can act, and everyone is its enemy. It has no zones, cards, counters or choices of its own."""
    own = [one for one in (*face.meaning.abilities, face.meaning.instructions) if not find(one, Grant)]
    return any(getattr(node, _WHOSE[type(node)]) == e.YOU for node in walk(tuple(own)) if type(node) in _WHOSE)


def _holders(deck: Deck, catalogue: Catalogue) -> list[Face]:
    """The cards, or the players with a face for their name, who are each dealt this deck."""
    kind, names = catalogue.vocabulary.zones[deck.place.zone].holder, find(deck.place.owner, e.Named)
    if kind is None or kind == EACH_PLAYER:
        return [Face(one.name, one.name) for one in names if kind]
    return catalogue.fitting(e.all_of([e.OfType(kind), *[e.any_of(names)] * bool(names)]))


def _idle_allowances(card: Card, dealt: Mapping[str, set[str]], catalogue: Catalogue) -> Iterator[Finding]:
    """A card with decks of its own may be allowed cards that neither those nor any shared deck holds."""
    shared = [dealt.get(name, ()) for name in (card.face.id, "", *catalogue.vocabulary.players)]
    for ability in card.face.meaning.abilities:
        match ability:
            case Restriction("can", e.Pattern((verb,), e.Role(actor), _, (e.Role(test),))) if actor == IS_THIS:
                fitting = catalogue.fitting(test or e.ALWAYS)
                if verb == _PLAY and fitting and not any(f.id in ids for f in fitting for ids in shared):
                    wanted = English(catalogue.vocabulary).one(test, False)
                    reason = "Its text allows that, and none of its decks holds such a card."
                    yield Finding("never-used", f"{card.name} can never {_PLAY} {wanted}", reason, card.block, "Text")


class _Gates:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.survey = catalogue, catalogue.survey
        # For each verb and each test of a card, what is asked of those who are allowed it.
        self.permissions: dict[str, dict[e.Test, set[e.Test]]] = defaultdict(lambda: defaultdict(set))
        for text, rule in self.survey.every(Restriction):
            if rule.force == "can" and not (isinstance(rule.quota, int) and rule.quota <= 0):
                this = None if text.find(Grant) else text.face
                wanted = about(rule.event.objects[0].test, this) if rule.event.objects else e.ALWAYS
                for verb in rule.event.verbs:
                    self.permissions[verb][wanted].add(about(rule.event.actor.test, this))
        rules = (rule for block, rule in self.survey.design.rules if not is_variant(block))
        self.bans = [ability for rule in rules for ability in rule.meaning.abilities if _is_ban(ability)]
        self.allowed, self.offered = cache(self._allowed), cache(self._offered)

    def _allowed(self, verb: str) -> dict[str, set[e.Test]]:
        """Who may do it to each card, by the card's id."""
        found: dict[str, set[e.Test]] = defaultdict(set)
        for wanted, actors in self.permissions.get(verb, {}).items():
            for face in self.catalogue.fitting(wanted):
                found[face.id] |= actors
        return found

    def _offered(self, verb: str) -> set[str]:
        """The cards that some text could have it done to."""
        tests = self.survey.deeds.get(verb, set())
        printed = {e.all_of(p for p in e.conjuncts(test) if Face("", "").fits(p) is not None) for test in tests}
        return {face.id for test in printed for face in self.catalogue.fitting(test)}

    def obstacle(self, face: Face, actor: Face | None) -> tuple[str, str] | None:
        """A verb that the card needs and can never get from this actor, or from any, and why."""
        acts = face.meaning.instructions != NOTHING
        for verb in dict.fromkeys(filter(None, [_PLAY, face.runs_on if acts else None])):
            if verb in self.survey.verbs and (reason := self._reason(verb, face, actor, verb == face.runs_on and acts)):
                return verb, reason
        return None

    def _reason(self, verb: str, face: Face, actor: Face | None, needed: bool) -> str | None:
        """A card that has nothing to do when it gets the verb may be kept from it on purpose."""
        known, is_player = self.survey.verbs[verb], actor and actor.name in self.survey.vocabulary.players
        if known.body is None or self.survey.left_to_people:
            return None
        if face.id not in self.offered(verb):
            return f'Its instructions wait for that, and nothing says to "{verb}" such a card.' if needed else None
        if actor and known.done_by_cards == bool(is_player):
            return None  # it is someone else who does this with the holder's cards
        actors = self.allowed(verb).get(face.id, set())
        if known.needs_permission and (needed or actors):
            if not any(actor is None or self.catalogue.passes(actor, test) is not False for test in actors):
                return (
                    f"That needs permission, and no text says that {actor.name if actor else 'anyone'} can {verb} it."
                )
        own = [ability for ability in face.meaning.abilities if _is_ban(ability)]
        bans = [when for ban in (*own, *self.bans) if (when := self._when(ban, verb, face, ban in own))]
        on_purpose = actor is None and not needed and any(self._always([when], None) for when in bans)
        if bans and not on_purpose and self._always(bans, actor):
            return "Its own text and the rules forbid it in every case."
        return None

    def _when(self, ban: Restriction, verb: str, face: Face, own: bool) -> e.Test | None:
        """When a ban stops this card, if it is sure to bear on it. A card's other bans work only from some zones."""
        event = ban.event
        if verb not in event.verbs or event.source.test or not event.objects or any(r.test for r in event.objects[1:]):
            return None
        wanted = event.objects[0].test or e.ALWAYS
        if wanted != IS_THIS if own else not self.catalogue.passes(face, wanted):
            return None
        names = {event.actor.name: _ACTOR, event.objects[0].name: _CARD}
        condition = rename(ban.condition, lambda ref: names.get(ref, ref))
        return e.all_of([condition, e.Matches(_ACTOR, event.actor.test or e.ALWAYS)])

    def _always(self, bans: list[e.Test], actor: Face | None) -> bool:
        """Whether one of them holds, however each thing that play decides turns out."""
        unknowns: dict[object, bool | None] = {}

        def value(test: e.Test, of_actor: bool) -> bool | None:
            match test:
                case e.Not(inner):
                    found = value(inner, of_actor)
                    return None if found is None else not found
                case e.AllOf(tests) | e.AnyOf(tests):
                    return decide([value(part, of_actor) for part in tests], isinstance(test, e.AnyOf))
                case e.Matches(things, inner) if things == _ACTOR:
                    return value(inner, True)
            known = self.catalogue.passes(actor, test) if actor and of_actor else None
            return unknowns.setdefault((test, of_actor), None) if known is None else known

        def banned(values: tuple[bool, ...]) -> bool:
            unknowns.update(zip(list(unknowns), values, strict=False))
            return bool(value(e.AnyOf(tuple(bans)), False))

        if banned(()):
            return True
        return len(unknowns) <= _MOST_UNKNOWNS and all(map(banned, product((False, True), repeat=len(unknowns))))


def _is_ban(ability: object) -> TypeGuard[Restriction]:
    return isinstance(ability, Restriction) and ability.force == "cannot" and not ability.by_choice
