"""Words that point back: "it", "that card", "the rest", "their". Each means the latest thing that fits."""

from __future__ import annotations

from itertools import pairwise

from attrs import evolve

from cardlang.compiler import crowds, defaults, places
from cardlang.compiler.phrases import POSSESSIVES, Head, plain, sort_of
from cardlang.compiler.scope import Mention, Mistake, Scope
from cardlang.syntax.trees import Node
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Act
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import NAME

_SHOWING = ("look at", "reveal", "draw", "set aside")
_POINTING = {"the", "that", "those", "these"}


def _of(mention: Mention) -> crowds.Crowd:
    if mention.verb == NAME:  # a named card is any card of that name
        return crowds.Crowd(tests=(e.Namesake(mention.things),), nouns=mention.nouns, proper=True)
    players = mention.kind == "player"
    return crowds.Crowd(
        players, known=mention.things, plural=mention.plural, nouns=mention.nouns, origin=mention.origin
    )


def _is_thing(mention: Mention) -> bool:
    return mention.kind in ("card", "player")


def points_back(head: Head) -> bool:
    done = any(word.meaning.kind == "done" for word in head.words)
    return head.pronoun is not None or head.marks in (("this",), ("that",)) or (head.marks == ("the",) and done)


def resolve(head: Head, scope: Scope, qualified: bool) -> crowds.Crowd | None:
    """What a head points to, if it is one that points."""
    if head.pronoun:
        return _pronoun(head, scope)
    if head.marks == ("this",) and head.number is None and head.owner is None:
        return _this(head, scope)
    both = head.marks == ("both",) and scope.home == "card" and not qualified  # "both Beasts" are those two
    both = both and head.last is not None and (head.last.kind in ("type", "card") or head.is_word("card"))
    if len(head.marks) != 1 or not (both or head.marks[0] in _POINTING) or len(head.alternatives) != 1:
        return None
    if head.owner is not None or head.number is not None:
        return None
    names, the = [word.meaning.name for word in head.words], head.marks == ("the",)
    if the and (named := scope.recall(lambda m: _is_thing(m) and m.label == " ".join(names))):
        return _of(named)
    if head.last and head.last.kind == "role" and len(names) == 1:
        nouns = frozenset([*names, *scope.vocabulary.actor_types])
        return crowds.Crowd(scope.vocabulary.roles[names[0]], known=e.Involved(names[0]), nouns=nouns)
    if head.is_word("rest", "others") or ("other" in names and the and group(scope) and scope.home == "card"):
        return rest(head, scope)
    if the and qualified:
        return None
    assert head.last is not None
    plural = head.last.plural

    def fits(mention: Mention) -> bool:
        another = the or not mention.is_this
        return another and _is_thing(mention) and mention.nouns >= set(names) and mention.plural == plural

    # A player's title stays with whoever holds it, and is not for whoever was last mentioned.
    if (earlier := scope.recall(fits)) and not (the and earlier.kind == "player" and not head.is_word("player")):
        return _of(earlier)
    # "That Beast" may be a card that was only called "a card". "That player" may be whoever a card is with.
    if not the and (
        earlier := scope.recall(lambda m: _is_thing(m) and m.pronoun and m.plural == plural and _could_be(m, head))
    ):
        return _of(earlier)
    owners = [one for one in find(scope.last, e.Related) if one.relation in ("owner", "controller")]
    if not the and head.is_word("player") and len(names) == len(owners) == 1 and isinstance(owners[0].of, e.Ref):
        return crowds.Crowd(True, known=owners[0], nouns=frozenset(names))
    if not the:
        raise scope.dangling(head.node)
    several = scope.recall(lambda m: m.kind == "card" and m.plural and m.verb)
    if several and plural and head.last.kind in ("type", "card"):
        return evolve(crowds.describe(head, scope)[0].narrowed(e.Among(several.things)), origin=several.origin)
    return None


def _could_be(mention: Mention, head: Head) -> bool:
    """Whether "that ..." can mean something that was spoken of in other words."""
    noun = head.last
    if noun is None or len(head.words) > 1:
        return False
    return head.is_word("opponent") if mention.kind == "player" else noun.kind == "type" and not mention.is_this


def _pronoun(head: Head, scope: Scope) -> crowds.Crowd:
    if head.pronoun in ("itself", "themselves") and (doer := scope.loose_ends.get("doer") or scope.actor):
        return crowds.Crowd(are_players(doer, scope), known=doer)
    if head.pronoun in ("you", "yourself") and scope.home != "ruling":
        return crowds.Crowd(True, known=scope.you, nouns=frozenset(["player"]))
    if head.pronoun == "yours":
        return crowds.Crowd(tests=(e.HeldBy(scope.you),), extent="bare", plural=True)
    earlier = None
    if head.pronoun == "it":
        doer = scope.actor if scope.actor != scope.you else None  # that would be "itself"
        cards = [m for m in scope.mentions if m.pronoun and m.kind == "card" and not m.plural and m.things != doer]
        earlier = next(reversed([m for m in cards if not any(m is one for one in scope.spent)] or cards), None)
    elif head.pronoun == "they":
        earlier = scope.recall(lambda m: m.pronoun and m.kind == "player") or _cards(scope)
    elif head.pronoun == "them":
        earlier = scope.recall(lambda m: m.pronoun and (m.kind == "player" or m.plural) and m.things != scope.actor)
        latest = _cards(scope)
        if latest and latest.verb and scope.leading_up_to(head.node).casefold().startswith("if there are any "):
            raise Mistake("ambiguous", f"{scope.quote(head.node)} could be all of the cards, or those few", head.node)
        if earlier and latest and latest.verb is None and scope.recall(lambda m: m.pronoun and m.kind == "player"):
            raise Mistake(
                "ambiguous",
                f"{scope.quote(head.node)} could be the cards or the player",
                head.node,
                'Write "those cards" or "that player".',
            )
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


def used_up(mentions: tuple[Mention, ...]) -> tuple[Mention, ...]:
    """What a price spoke of, unless it only showed or chose another card."""
    shows = any(mention.pronoun and mention.verb in (*_SHOWING, "choose") for mention in mentions)
    return () if shows else mentions


def this_as_a_price(scope: Scope) -> tuple[Mention, ...]:
    """In "When a Beast is hired, you may discard this. If you do, scatter it", "it" is the Beast."""
    acted = [act for act in find(scope.last, Act) if e.THIS in find(act.objects[:1], e.Ref)]
    other = next((m for m in scope.mentions if m.kind == "card" and m.pronoun and not (m.plural or m.is_this)), None)
    return tuple(m for m in scope.mentions[scope.mentions.index(other) :] if m.is_this) if acted and other else ()


def still_there(shown: Mention, scope: Scope) -> e.Test:
    """Those of some cards that were looked at, revealed or drawn together which have not been dealt with since."""
    later = scope.mentions[scope.mentions.index(shown) + 1 :] if shown.plural and shown.verb in _SHOWING else ()
    taken = [m.things for m in later if m.kind == "card" and m.verb and m.verb not in (*_SHOWING, NAME)]
    return e.all_of([e.Among(shown.things), *(e.Not(e.Among(things)) for things in taken)])


def group(scope: Scope) -> crowds.Crowd | None:
    shown = scope.recall(lambda m: m.kind == "card" and m.plural and m.verb in _SHOWING)
    if shown is None:
        return None
    tests = e.conjuncts(still_there(shown, scope))
    return crowds.Crowd(tests=tests, extent="all", plural=True, nouns=frozenset(["card"]), origin=shown.origin)


def on_show(scope: Scope) -> crowds.Crowd | None:
    """Hidden cards that are on show, and that the text has yet to deal with."""
    shown = scope.recall(lambda m: m.kind == "card" and m.plural and m.verb in _SHOWING)
    hidden = shown and shown.origin and scope.vocabulary.zones[shown.origin.zone].seen_by != "everyone"
    on_offer = shown and (shown.verb == "look at" or (hidden and shown.verb == "reveal"))
    on_offer = on_offer and not scope.recall(_is_the_rest)
    return left_over(scope) if on_offer else None


def among_those_shown(crowd: crowds.Crowd, scope: Scope, holder: e.Things | None = None) -> crowds.Crowd | None:
    """Straight after cards are shown, "for each Spell" and "if there is a Spell" are about those."""
    shown = on_show(scope) if defaults.says_only_what(crowd) else None
    if shown is None or len(shown.tests) > 1 or (holder and not (shown.origin and shown.origin.owner == holder)):
        return None
    return crowd.narrowed(*shown.tests)


def left_over(scope: Scope) -> crowds.Crowd | None:
    """The group, unless it has been put somewhere as a whole: "put them back, then draw 1"."""
    shown = scope.recall(lambda m: m.kind == "card" and m.plural and m.verb in _SHOWING)
    later = scope.mentions[scope.mentions.index(shown) + 1 :] if shown else ()
    whole = (done for done, what in pairwise(later) if shown and what.things == shown.things)
    return None if any(done.verb == "move" for done in whole) else group(scope)


def _is_the_rest(mention: Mention) -> bool:
    return mention.plural and mention.verb not in (None, *_SHOWING) and mention.nouns <= {"card"}


def rest(head: Head, scope: Scope) -> crowds.Crowd:
    head.only(scope, "the", nouns=None)
    found = group(scope)
    general = all(word.meaning.kind in ("word", "done") for word in head.words)
    if found is None or len(found.tests) < 2 or not general:
        raise scope.dangling(head.node)
    return found


def one_of(crowd: crowds.Crowd, node: object, scope: Scope) -> e.Things:
    """Whose value or place is meant. In a condition, "a player's" is any one's; elsewhere it is chosen."""
    open_ended = crowd.indefinite or crowd.extent in ("all", "no")
    if open_ended and scope.quantifiers is not None:
        each = scope.fresh("they" if crowd.players else "it")
        scope.quantifiers += ((each, defaults.placed(crowd, scope)),)
        return each
    if open_ended and not (crowd.indefinite and crowd.most == 1):
        raise Mistake(
            "ambiguous", f"{scope.quote(node)} is several", node, 'Write "For each ...", or "the total ... of".'
        )
    if not crowd.indefinite:
        return everyone_in(crowd, scope)
    things = chosen(crowd, scope, node)
    remember(crowd, things, scope)
    return things


def owner(head: Head, scope: Scope, of: str = "player", single: bool = False) -> e.Things | None:
    """Whoever a possessive in the head names. `of` says what "their" would best mean."""
    marks = [mark for mark in head.marks if mark in POSSESSIVES]
    if len(marks) + (head.owner is not None) > 1:
        raise scope.stray(head.node)
    if head.owner is not None:
        known = resolve(head.owner, scope, False)
        found = [known] if known else crowds.describe(head.owner, scope)
        if len(found) > 1:
            raise scope.stray(head.node)
        return one_of(found[0], head.owner.node, scope) if single else everyone_in(found[0], scope)
    if not marks or marks == ["your"]:
        return scope.you if marks else None
    players = scope.recall(lambda m: m.pronoun and m.kind == "player")
    # In "a card that has 2 cards in its hand" and "each card draws from its deck", the zone is that card's own.
    if marks == ["its"] and of == "holder" and isinstance(scope.possessor or scope.actor, e.Ref):
        if scope.possessor or scope.actor != scope.you:
            return scope.possessor or scope.actor
    if marks == ["its"]:
        earlier = scope.recall(lambda m: m.pronoun and m.kind == "card" and not m.plural)
        if earlier and earlier.is_this and scope.leading_up_to(head.node).casefold().endswith("equal to"):
            earlier = scope.recall(lambda m: m.pronoun and m.kind == "card" and not (m.plural or m.is_this)) or earlier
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
            beside = relation in ("left", "right", "neighbour")
            return are_players(things.of, scope) if beside else relation not in ("host", "attachment")
        case e.Involved(role):
            return scope.vocabulary.roles[role]
        case e.Extreme(among) | e.Pick(among):
            return are_players(among, scope)
    mention = scope.recall(lambda m: m.things == things and _is_thing(m))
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
    scope.mention(Mention(result, "player" if crowd.players else "card", pronoun=False))
    pick = e.Pick(crowd.things, crowd.least, crowd.most, crowd.random)
    scope.prelude += (Act("choose player" if crowd.players else "choose", scope.you, (pick,), result),)
    return result


def remember(crowd: crowds.Crowd, things: e.Things, scope: Scope) -> None:
    if things != e.THIS and not (things == scope.you and crowd.players):
        just_chosen = "choose" if crowd.indefinite and isinstance(things, e.Ref) else None
        scope.mention(
            Mention(things, "player" if crowd.players else "card", crowd.plural, crowd.nouns, verb=just_chosen)
        )


def drop_plain_numbers(scope: Scope) -> None:
    """After "gain 1 for each Beast", "that many" is not 1."""
    scope.mentions = tuple(m for m in scope.mentions if not (m.kind == "number" and isinstance(m.value, int)))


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
