"""Words that point back: "it", "that card", "the rest", "their". Each means the latest thing that fits."""

from __future__ import annotations

from cardlang.compiler import crowds, defaults, places
from cardlang.compiler.phrases import POSSESSIVES, Head, plain, sort_of
from cardlang.compiler.scope import Mention, Mistake, Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Act

_POINTING = {"the", "that", "those", "these"}


def _of(mention: Mention) -> crowds.Crowd:
    return crowds.Crowd(mention.kind == "player", known=mention.things, plural=mention.plural, nouns=mention.nouns)


def _is_thing(mention: Mention) -> bool:
    return mention.kind in ("card", "player")


def resolve(head: Head, scope: Scope, qualified: bool) -> crowds.Crowd | None:
    """What a head points to, if it is one that points."""
    if head.pronoun:
        return _pronoun(head, scope)
    if head.marks == ("this",) and head.number is None and head.owner is None:
        return _this(head, scope)
    if len(head.marks) != 1 or head.marks[0] not in _POINTING or len(head.alternatives) != 1:
        return None
    if head.owner is not None or head.number is not None:
        return None
    if head.is_word("rest"):
        return _rest(head, scope)
    names, the = [word.meaning.name for word in head.words], head.marks == ("the",)
    if the and (named := scope.recall(lambda m: _is_thing(m) and m.label == " ".join(names))):
        return _of(named)
    if head.last and head.last.kind == "role" and len(names) == 1:
        nouns = frozenset([*names, *scope.vocabulary.actor_types])
        return crowds.Crowd(scope.vocabulary.roles[names[0]], known=e.Involved(names[0]), nouns=nouns)
    if the and qualified:
        return None
    assert head.last is not None
    plural = head.last.plural
    fits = lambda m: _is_thing(m) and m.nouns >= set(names) and m.plural == plural  # noqa: E731
    # A player's title stays with whoever holds it, and is not for whoever was last mentioned.
    if (earlier := scope.recall(fits)) and not (the and earlier.kind == "player" and not head.is_word("player")):
        return _of(earlier)
    if not the:
        raise scope.dangling(head.node)
    group = scope.recall(lambda m: m.kind == "card" and m.plural and m.verb)
    if group and plural and head.last.kind in ("type", "card"):
        return crowds.describe(head, scope)[0].narrowed(e.Among(group.things))
    return None


def _pronoun(head: Head, scope: Scope) -> crowds.Crowd:
    if head.pronoun == "you" and scope.home != "ruling":
        return crowds.Crowd(True, known=scope.you, nouns=frozenset(["player"]))
    if head.pronoun == "yours":
        return crowds.Crowd(tests=(e.HeldBy(scope.you),), extent="bare", plural=True)
    earlier = None
    if head.pronoun == "it":
        doer = scope.actor if scope.actor != scope.you else None  # that would be "itself"
        earlier = scope.recall(lambda m: m.pronoun and m.kind == "card" and not m.plural and m.things != doer)
    elif head.pronoun == "they":
        earlier = scope.recall(lambda m: m.pronoun and m.kind == "player") or _cards(scope)
    elif head.pronoun == "them":
        earlier = _cards(scope) or scope.recall(lambda m: m.pronoun and m.kind == "player")
    if earlier is None:
        raise scope.dangling(head.node)
    return _of(earlier)


def _cards(scope: Scope) -> Mention | None:
    return scope.recall(lambda m: m.pronoun and m.kind == "card" and m.plural)


def _this(head: Head, scope: Scope) -> crowds.Crowd:
    if scope.home not in ("card", "verb"):
        raise Mistake("no-referent", f"{scope.quote(head.node)} means nothing outside a card's text", head.node)
    if len(head.words) > 1 or (head.last and head.last.kind != "type" and not head.is_word("card")):
        raise scope.stray(head.node)
    nouns, own = frozenset(["card", *(word.meaning.name for word in head.words)]), scope.own_types
    # On a card that another card holds, "this" and the holder's type means the holder.
    holder = own is not None and nouns & scope.vocabulary.actor_types - own
    mention = Mention(scope.you if holder else e.THIS, "card", nouns=nouns)
    scope.mention(mention)
    return _of(mention)


def _rest(head: Head, scope: Scope) -> crowds.Crowd:
    """The last cards that were looked at or revealed together, less those dealt with since."""
    head.only(scope, "the")
    acts = [mention for mention in scope.mentions if mention.kind == "card" and mention.verb]
    groups = [n for n, mention in enumerate(acts[:-1]) if mention.plural and mention.verb in ("look at", "reveal")]
    if not groups:
        raise scope.dangling(head.node)
    group, *taken = acts[groups[-1] :]
    tests: tuple[e.Test, ...] = (e.Among(group.things), *(e.Not(e.Among(mention.things)) for mention in taken))
    return crowds.Crowd(tests=tests, extent="all", plural=True, nouns=frozenset(["card"]))


def owner(head: Head, scope: Scope, of: str = "player") -> e.Things | None:
    """Whoever a possessive in the head names. `of` says what "their" would best mean."""
    marks = [mark for mark in head.marks if mark in POSSESSIVES]
    if len(marks) + (head.owner is not None) > 1:
        raise scope.stray(head.node)
    if head.owner is not None:
        known = resolve(head.owner, scope, False)
        found = [known] if known else crowds.describe(head.owner, scope)
        if len(found) > 1:
            raise scope.stray(head.node)
        return everyone_in(found[0], scope)
    if not marks or marks == ["your"]:
        return scope.you if marks else None
    players = scope.recall(lambda m: m.pronoun and m.kind == "player")
    # In "a card that has 2 cards in its hand" and "each card draws from its deck", the zone is that card's own.
    if marks == ["its"] and of == "holder" and isinstance(scope.possessor or scope.actor, e.Ref):
        if scope.possessor or scope.actor != scope.you:
            return scope.possessor or scope.actor
    if marks == ["its"]:
        earlier = scope.recall(lambda m: m.pronoun and m.kind == "card" and not m.plural)
    else:
        earlier = (players or _cards(scope)) if of != "card" else (_cards(scope) or players)
    if earlier is None:
        raise scope.dangling(head.node)
    return earlier.things


def are_players(things: e.Things, scope: Scope) -> bool:
    match things:
        case e.Select(players=players):
            return players
        case e.Related(relation):
            return relation not in ("host", "attachment")
        case e.Involved(role):
            return scope.vocabulary.roles[role]
        case e.Extreme(among) | e.Pick(among):
            return are_players(among, scope)
    mention = scope.recall(lambda m: m.things == things)
    return mention.kind == "player" if mention else things == scope.you


def is_player(role: e.Role, scope: Scope) -> bool:
    """Whether a part in an event is a player's."""
    tests = e.conjuncts(role.test or e.ALWAYS)
    if role.name is not None:
        return are_players(role.name, scope)
    named = any(isinstance(test, e.Named) and test.name in scope.vocabulary.players for test in tests)
    among = any(isinstance(test, e.Among) and are_players(test.things, scope) for test in tests)
    return named or among or e.Active() in tests or e.Not(e.Active()) in tests


def everyone_in(crowd: crowds.Crowd, scope: Scope) -> e.Things:
    return defaults.anywhere_laid_out(crowd, scope).things


def chosen(crowd: crowds.Crowd, scope: Scope, node: object) -> e.Things:
    """Particular cards or players: those meant or, if the phrase leaves it open, a choice made first."""
    crowd = defaults.placed(crowd, scope)
    if crowd.extent in ("no", "down to"):
        raise scope.stray(node)
    one_of_several = crowd.extreme is not None and not crowd.plural and not crowd.players
    if not (crowd.indefinite or one_of_several):
        return crowd.things
    result = scope.fresh("that player" if crowd.players else "that card")
    pick = e.Pick(crowd.things, crowd.least, crowd.most, crowd.random)
    scope.prelude += (Act("choose player" if crowd.players else "choose", scope.you, (pick,), result),)
    return result


def remember(crowd: crowds.Crowd, things: e.Things, scope: Scope) -> None:
    if things not in (scope.you, e.THIS):
        scope.mention(Mention(things, "player" if crowd.players else "card", crowd.plural, crowd.nouns))


def drop(things: e.Things, scope: Scope) -> None:
    scope.mentions = tuple(mention for mention in scope.mentions if mention.things != things)


def supply(node: Node, scope: Scope) -> e.Things:
    """The cards that a phrase names, whether it describes them or gives the place that they are in."""
    if sort_of(node, scope) == "place":
        head = plain(node, scope)
        own = head is not None and head.marks == ("the",) and head.owner is None
        return e.Select(
            e.all_of(places.contents(places.place(node, scope))) if own else places.location_of(node, scope)
        )
    crowd = crowds.crowd(node, scope)
    if crowd.players or crowd.indefinite:
        raise scope.misfit(node, "a place, or all the cards of some kind")
    return everyone_in(crowd, scope)
