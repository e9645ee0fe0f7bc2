"""What "this", "that Beast", "the rest", "another" and a card's own name mean."""

from cardlang.resolve import outcomes, pronouns
from cardlang.resolve.context import Context
from cardlang.resolve.descriptions import Description
from cardlang.resolve.pronouns import HOST, described
from cardlang.resolve.referents import Referent
from cardlang.resolve.verb_zones import might_change
from cardlang.semantics.forms import Phrase
from cardlang.semantics.mistakes import Mistake, dangling, senseless, unclear
from cardlang_engine.effects import values as e
from cardlang_engine.effects.instructions import Act
from cardlang_engine.effects.trees import find

_GIVE_EACH_THE_TEXT = "Give each of them the text, in quotation marks."
_POINTING = ("the", "that", "those", "these")


def points_back(phrase: Phrase) -> bool:
    marks = phrase.marks
    done = any(word.meaning.kind == "done" for word in phrase.words)
    return phrase.pronoun is not None or marks in (("this",), ("that",)) or (marks == ("the",) and done)


def speaks_of_it(form: object) -> bool:
    """Whether some words have "it", "them" or "that ..." among them."""
    if isinstance(form, Phrase) and (
        form.stands_for in ("it", "them", "the same") or form.marks in (("that",), ("those",))
    ):
        return True
    return isinstance(form, tuple) and any(map(speaks_of_it, form))


def pointed_to(phrase: Phrase, scope: Context) -> Description | None:
    """What a phrase points to, if it is one that points. That accounts for its words, up to its noun."""
    if phrase.pronoun:
        meant = pronouns.pronoun(phrase.pronoun, scope)
        if meant.known is not None:
            _require_unchanged(Referent(meant.known, "card"), phrase, scope)
        return meant
    if phrase.owner is not None or phrase.number is not None or phrase.nouns[1:]:
        return None
    marks = phrase.marks
    if marks == ("this",):
        found: Description | None = _this(phrase, scope)
    elif marks == ("the", "target") and not phrase.nouns and (aimed := _the_only_one_handled(scope)):
        found = described(aimed)
    elif not marks:
        name = scope.bearer.name if scope.bearer and scope.bearer.name not in scope.vocabulary.shared_names else None
        own = len(phrase.words) == 1 and phrase.last == ("card", name, False)
        found = described(pronouns.this_card(scope)) if own else None
    elif marks[0] in (*_POINTING, "both") and phrase.nouns:
        found = _in_order(phrase, scope) if marks[1:] else _definite(phrase, marks[0], scope)
    else:
        return None
    if found is not None:
        scope.use_all((phrase.determiners, phrase.nouns))
    return found


def _the_only_one_handled(scope: Context) -> Referent | None:
    done = [one for one in scope.referents if one.is_one_card and one.verb]
    return done[0] if len({one.things for one in done}) == 1 else None


def _this(phrase: Phrase, scope: Context) -> Description:
    if scope.home not in ("card", "verb"):
        raise Mistake("no-referent", "{} means nothing outside a card's text", phrase)
    noun, vocabulary = phrase.last, scope.vocabulary
    if phrase.words[1:] or (noun and (noun.plural or (noun.kind != "type" and not phrase.is_word("card", "one")))):
        raise senseless(phrase)
    things: e.Things = e.THIS
    if noun and noun.kind == "type" and scope.bearer and noun.name not in scope.bearer.types:
        if any(zone.holder == noun.name for zone in vocabulary.zones.values()):
            things = scope.you  # on a card that another card holds, it is the holder
        elif scope.bearer.types:
            things, scope.assumes_a_host = HOST, True
    nouns = frozenset(["card", *([noun.name] if noun and noun.kind == "type" else [])])
    referent = Referent(things, "card", nouns=nouns, minor=scope.compares)
    scope.mention(referent)
    return described(referent)


def _in_order(phrase: Phrase, scope: Context) -> Description | None:
    """ "The first card" and "the second Beast", of those that an event has named."""
    order = {"the first": 1, "the second": 2}.get(" ".join(phrase.marks))
    names = {word.meaning.name for word in phrase.words}
    if order == 1 and names == {"player"} and not phrase.posts:  # after "when a player ..., their opponent ..."
        latest = scope.latest(lambda one: one.pronoun and one.kind == "player")
        first = outcomes.known_as(latest.things.of, scope) if latest and isinstance(latest.things, e.Related) else None
        return described(first) if first and first.kind == "player" and first.event else None
    found = scope.latest(lambda one: one.order == order and one.nouns >= names) if not phrase.posts else None
    return described(found) if found and any(one.order == 2 for one in scope.referents) else None


def _definite(phrase: Phrase, mark: str, scope: Context) -> Description | None:
    last, names, the = phrase.last, [word.meaning.name for word in phrase.words], mark == "the"
    assert last is not None
    of_cards = last.kind in ("type", "card") or phrase.is_word("card")
    if mark == "both" and (scope.home != "card" or phrase.posts or not of_cards or "adjacent" in names):
        return None
    if the and (named := outcomes.labelled(" ".join(names), scope)) and named.is_a_thing:
        return described(named)
    if last.kind == "role" and len(names) == 1:
        nouns = frozenset([*names, *scope.vocabulary.actor_types])
        return Description(scope.vocabulary.roles[names[0]], known=e.Involved(names[0]), nouns=nouns)
    left = the and scope.home == "card" and not {"other", "remaining"}.isdisjoint(names) and outcomes.group(scope)
    if left or (the and phrase.is_word("rest", "others")):
        return rest(phrase, scope)
    if the and phrase.posts:
        return None
    wanted = set(names) - {"one"}

    def fits(one: Referent) -> bool:
        return (the or not one.is_this) and one.is_a_thing and one.nouns >= wanted and one.plural == last.plural

    # A player's title stays with whoever holds it, and is not for whoever was last mentioned.
    earlier = scope.latest(lambda one: fits(one) and (wanted or one.is_one_card or one.plural))
    if earlier and the and earlier.kind == "player" and not phrase.is_word("player"):
        return None
    if earlier is None and not the:  # "that Beast" may be a card that was only called "a card"
        earlier = scope.latest(lambda one: one.pronoun and one.plural == last.plural and _could_be(one, phrase, scope))
    if earlier is not None:
        _require_unchanged(earlier, phrase, scope)
        return described(both_of(earlier, phrase) if mark == "both" else _sole(earlier, fits, phrase, scope))
    owners = [one for one in find(scope.last, e.Related) if one.relation in ("owner", "controller")]
    if not the and phrase.is_word("player") and len(names) == len(owners) == 1 and isinstance(owners[0].of, e.Ref):
        return Description(True, known=owners[0], nouns=frozenset(names))  # whoever a card is with
    if not the:
        raise dangling(phrase)
    return None


def _require_unchanged(earlier: Referent, form: object, scope: Context) -> None:
    """Cards that were only described are found afresh, which will not do once what described them has changed."""
    if isinstance(earlier.things, e.Select) and scope.home == "card":
        if any(might_change(one.name, scope.last, scope) for one in find(earlier.things, e.Measure)):
            raise Mistake("no-referent", "{} may no longer fit their description", form, 'Start with "Choose ...".')


def _sole(latest: Referent, fits: object, phrase: Phrase, scope: Context) -> Referent:
    """After "when a Beast blocks a Beast", "that Beast" could be either."""
    assert callable(fits)
    rivals = [one for one in scope.referents if latest.order and one.event == latest.event and one.order and fits(one)]
    if len(rivals) < 2 or scope.home != "card":
        return latest
    rivals.sort(key=lambda one: one.order)
    return rivals[
        scope.choose(phrase._replace(posts=()), "{} could be either of two cards", "the first card", "the second card")
    ]


def both_of(referent: Referent, form: object) -> Referent:
    if referent.how_many not in (None, 2):
        raise Mistake("wrong-kind", f"{{}} is two, and there are {referent.how_many}", form, 'Write "all of them".')
    return referent


def _could_be(referent: Referent, phrase: Phrase, scope: Context) -> bool:
    """Whether "that ..." can mean something that was spoken of in other words."""
    noun = phrase.last
    if noun is None or phrase.words[1:] or not referent.is_a_thing:
        return False
    if referent.kind == "player":
        return phrase.is_word("opponent")
    kinds, card_types = referent.nouns & scope.vocabulary.types.keys() - {"card"}, scope.vocabulary.card_types.values()
    unlike = kinds and any(card_types) and not any(noun.name in types and kinds & types for types in card_types)
    return noun.kind == "type" and not referent.is_this and not unlike


def rest(phrase: Phrase, scope: Context) -> Description:
    found = outcomes.group(scope)
    if found and (sought := scope.latest(lambda one: one.sought)) and found.tests[0] in find(sought.things, e.Among):
        found = found.narrowed(e.Not(e.Among(sought.things)))
    general = all(word.meaning.kind in ("word", "done") for word in phrase.words)
    if found is None or len(found.tests) < 2 or not general or phrase.marks != ("the",):
        raise dangling(phrase)
    scope.use_all((phrase.determiners, phrase.nouns))
    return found


def other_than(kind: Description, form: object, scope: Context) -> e.Test:
    """ "Other" leaves out this card or whoever acts, and all that the text has just chosen."""
    if kind.players:
        return _other_players(form, scope)
    if scope.home != "card":
        if earlier := scope.latest(lambda one: one.kind == "card" and one.pronoun):
            return e.Not(e.Among(earlier.things))
        raise dangling(form)
    types = kind.nouns & scope.vocabulary.types.keys() - {"card"}
    cards = [one for one in scope.referents if one.kind == "card" and isinstance(one.things, e.Ref) and not one.is_this]
    if scope.speaks_of_each:
        raise unclear("{} could leave out this card, or each of those in turn", form, _GIVE_EACH_THE_TEXT)
    known = scope.vocabulary.card_types
    alike = [
        one
        for one in cards
        if one.pronoun and (not types or types & one.nouns.union(*(known.get(noun, ()) for noun in one.nouns)))
    ]
    left_out = [one.things for one in alike if one.verb]
    if not left_out and (in_event := [one.things for one in alike if one.event and not one.plural]):
        could_be_this = not scope.bearer or not scope.bearer.types or types <= scope.bearer.types
        if not could_be_this or scope.choose(form, "{} could leave out this card, or that one too", None, None):
            left_out = in_event
    return e.Not(e.Among(e.Group((e.THIS, *dict.fromkeys(left_out))) if left_out else e.THIS))


def chosen_so_far(scope: Context) -> e.Things | None:
    done = [one.things for one in scope.referents if one.kind == "card" and one.verb and isinstance(one.things, e.Ref)]
    return None if not done else done[0] if len(set(done)) == 1 else e.Group(tuple(dict.fromkeys(done)))


def _other_players(form: object, scope: Context) -> e.Test:
    """Without teams, they are the opponents."""
    if scope.quote(form).casefold() == '"all others"' and any(
        one.kind == "card" and one.plural for one in scope.referents
    ):
        raise unclear("{} could be the other cards, or the other players", form, "Say which.")
    found = _opponents_of_whom(form, scope)
    return e.Not(e.Among(found)) if scope.vocabulary.teams else e.Among(e.Related("opponent", found))


def _opponents_of_whom(form: object, scope: Context) -> e.Things:
    if scope.actor and scope.actor != scope.you and pronouns.are_players(scope.actor, scope) and scope.home == "card":
        return scope.actor
    chosen = scope.latest(
        lambda one: one.kind == "player" and one.pronoun and not one.one_of_all and one.things != scope.you
    )
    if chosen and scope.home == "card" and chosen.among_several:
        raise unclear("{} could be other than you, or other than those players", form, "Say which players.")
    if chosen and scope.home == "card" and not chosen.plural:
        if scope.choose(form, "{} could be other than you, or other than that player", None, None):
            return chosen.things
    return scope.you


def remember(cards: Description, things: e.Things, scope: Context) -> None:
    if things != e.THIS and not (things == scope.you and cards.players):
        just_chosen = "choose" if cards.indefinite and isinstance(things, e.Ref) else None
        scope.mention(
            Referent(things, "player" if cards.players else "card", cards.plural, cards.nouns, verb=just_chosen)
        )


def used_up(referents: tuple[Referent, ...]) -> tuple[Referent, ...]:
    """What a price spoke of, unless it only showed or chose another card."""
    shows = any(one.pronoun and one.verb in (*outcomes.SHOWING, "choose") for one in referents)
    return () if shows else referents


def this_as_a_price(scope: Context) -> tuple[Referent, ...]:
    """In "When a Beast is hired, you may discard this. If you do, scatter it", "it" is the Beast."""
    other = next((one for one in scope.referents if one.is_one_card and not one.is_this), None)
    if not (other and any(e.THIS in find(act.objects[:1], e.Ref) for act in find(scope.last, Act))):
        return ()
    return tuple(one for one in scope.referents[scope.referents.index(other) :] if one.is_this)
