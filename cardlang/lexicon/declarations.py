"""Builds a game's vocabulary from its blocks. No text is compiled until every word is known."""

import re
from collections.abc import Callable

from attrs import evolve

from cardlang.diagnostics import reporting
from cardlang.lexicon import abbreviations, built_in_verbs, grid_words, measures, table_words
from cardlang.lexicon.declared_names import known_name
from cardlang.lexicon.phrases import BUILT_IN, CARD_NAME, GAME, SECOND_SENSE, Reading
from cardlang.lexicon.signatures import declare_verb
from cardlang.lexicon.vocabulary import TOGETHER, Noun, Vocabulary
from cardlang.sources.blocks import Block
from cardlang.sources.games import STANDARD, Sources
from cardlang.sources.passages import Passage
from cardlang.spelling import folded
from cardlang_engine.rulebook import EACH_PLAYER, TURN, TURN_NUMBER, Counter, Zone

LANGUAGE = 1
_MOST_PLAYERS = 12
_OTHERS = "everyone but its owner"


def declare(sources: Sources, players: int | None = None) -> Vocabulary:
    assert sources.header is not None
    headers = [*sources.bases, sources.header]
    for header in headers:
        _check_language(header)
    vocabulary = Vocabulary(sources.header.name, _players(headers, players), sources.problems)
    vocabulary.teams = _teams(headers, vocabulary.players)
    vocabulary.add_own_words()
    for passage in filter(None, (header.get("Cards you have") for header in headers)):
        vocabulary.had_anywhere = passage.one_of("Cards you have", ("in play", "anywhere")) == "anywhere"
    for passage in filter(None, (header.get("Choices") for header in headers)):
        vocabulary.any_option = passage.one_of("Choices", ("possible", "any")) == "any"
    for name in vocabulary.players:
        vocabulary.add_noun(name, "seat")
    vocabulary.counters[TURN_NUMBER] = Counter(TURN_NUMBER)
    vocabulary.add_noun(TURN_NUMBER, "measure", origin=BUILT_IN)
    for kind, add in _DECLARERS.items():
        for block in sorted(sources.of_kind(kind), key=lambda one: kind == "Fact" and is_variant(one)):
            with reporting(sources.problems, block.name if kind == "Card" else None):
                add(block, vocabulary)
    vocabulary.trick = next((block.name for block in sources.of_kind("Trick")), None)
    vocabulary.untold = {one.name for one in sources.blocks if one.generated and one.kind in ("Counter", "State")}
    _count_rounds(sources, vocabulary)
    built_in_verbs.declare(vocabulary)
    grid_words.declare(vocabulary)
    holders = {zone.holder for zone in vocabulary.zones.values()} | {verb.doer for verb in vocabulary.verbs.values()}
    vocabulary.actor_types = frozenset(name for name in holders if name and name != EACH_PLAYER)
    vocabulary.attached_types = _attached_types(vocabulary)
    return vocabulary


def _count_rounds(sources: Sources, vocabulary: Vocabulary) -> None:
    """A phase that has the Turn among its steps is numbered, as Turns are."""
    for block in sources.of_kind("Phase"):
        name = f"{block.name} number"
        if TURN.casefold() in map(str.casefold, block.items("Steps")) and not vocabulary.lexicon.readings(name):
            vocabulary.counters[name], vocabulary.numbered[block.name] = Counter(name), name
            vocabulary.add_noun(name, "measure", origin=BUILT_IN)


def _attached_types(vocabulary: Vocabulary) -> frozenset[str]:
    """As in a verb that says "If the card is an Aura, attach it to a Beast"."""
    does = " ".join(verb.block.text("Does") for verb in vocabulary.verbs.values() if verb.block).casefold()
    said = " ".join(re.findall(r"[^.]*\battach\b(?:(?! to )[^.])*", does))
    return frozenset(name for name in vocabulary.types if name != "card" and name.casefold() in said)


def declare_block(block: Block, vocabulary: Vocabulary) -> None:
    _DECLARERS[block.kind](block, vocabulary)


def is_variant(block: Block) -> bool:
    return bool(block.get("Option") or block.get("Scenario") or block.get("Players"))


def _check_language(header: Block) -> None:
    version = header.need("Language")
    if not 1 <= version.whole_number("Language") <= LANGUAGE:
        message = f"This game is written in version {version.flat} of the language, and this cardlang reads {LANGUAGE}"
        raise version.error("newer-version", message, "Install a newer cardlang.")


def player_counts(passage: Passage) -> tuple[int, int] | None:
    """ "3", or "2 to 4"."""
    span = re.fullmatch(r"(?i)([0-9]{1,9})(?:(?: to | ?[-–] ?)([0-9]{1,9}))?", passage.flat)
    return (int(span[1]), int(span[2] or span[1])) if span else None


def _players(headers: list[Block], wanted: int | None) -> tuple[str, ...]:
    """The seats. A game for a range of players has two, or as near as it allows, unless a number is asked for."""
    passage = next((found for header in reversed(headers) if (found := header.get("Players"))), Passage.of("2"))
    names = passage.items()
    least = most = len(names)
    if span := player_counts(passage):
        least, most = span
        names = [f"Player {n}" for n in range(1, min(most, _MOST_PLAYERS) + 1)]
    if not 1 <= least <= most == len({name.casefold() for name in names}) <= _MOST_PLAYERS:
        message = f'Players must be a number from 1 to {_MOST_PLAYERS}, a range such as "2 to 4", or different names'
        raise passage.error("bad-value", message)
    if wanted is not None and not least <= wanted <= most:
        allowed = f"{least} to {most} players" if least < most else f"{most} player{'s' * (most > 1)}"
        raise passage.error("bad-players", f"{headers[-1].name} is for {allowed}, and not for {wanted}")
    return tuple(names[: wanted or min(max(least, 2), most)])


def _teams(headers: list[Block], players: tuple[str, ...]) -> tuple[tuple[int, ...], ...]:
    """A number of teams takes the seats in turn. Otherwise each is a list of names."""
    passage = next((found for header in reversed(headers) if (found := header.get("Teams"))), None)
    seats, said = range(1, len(players) + 1), passage.flat.rstrip(".") if passage else ""
    if passage is None:
        return ()
    if said.isdigit() and 0 < int(said[:3]) <= len(players):
        return tuple(tuple(seats[first :: int(said)]) for first in range(int(said)))
    teams = [[name.strip() for name in re.split(r",| and ", team) if name.strip()] for team in said.split(";")]
    names = [name for team in teams for name in team]
    if not set(names) <= set(players) or len(set(names)) < len(names):
        hint = 'Write a number, such as 2, or their players, as in "North and South; East and West".'
        raise passage.error("bad-value", "These are not teams of this game's players", hint)
    return tuple(tuple(sorted(players.index(name) + 1 for name in team)) for team in teams)


def _phase(block: Block, vocabulary: Vocabulary) -> None:
    vocabulary.phases.add(block.name)
    vocabulary.turns_are_shared |= block.text("Taken by").casefold().rstrip(".") == TOGETHER
    for phrase in (block.name, *block.items("Also")):
        vocabulary.add_noun(phrase, "phase", block.name)


def _type(block: Block, vocabulary: Vocabulary) -> None:
    vocabulary.types[block.name] = block
    if block.name != "card":  # that one stands for what holds of every card
        vocabulary.add_noun(block.name, "type", plural=block.text("Plural"))
        for phrase in block.items("Also"):
            vocabulary.add_noun(phrase, "type", block.name)


def _state(block: Block, vocabulary: Vocabulary) -> None:
    vocabulary.states[block.name] = block
    names = [Noun("state", block.name)] * (1 + len(block.items("Also")))
    opposites = [Noun("opposite", block.name)] * len(block.items("Opposite"))
    for phrase, noun in zip(
        (block.name, *block.items("Also"), *block.items("Opposite")), names + opposites, strict=True
    ):
        for terminal in ("NOUN", "STATE"):
            vocabulary.lexicon.add(phrase, Reading(terminal, noun))
    if passage := block.get("Of"):
        passage.one_of("Of", ("players", "cards"))
    if block.flag("Sits out") and block.text("Of").casefold() != "players":
        raise block.need("Sits out").error("bad-value", "Only a player can sit out", 'Add "Of: players".')
    if passage := block.get("Resets"):
        known_name(passage, passage.flat, vocabulary.phases, "phase")


def _zone(block: Block, vocabulary: Vocabulary) -> None:
    phrases = (block.name, *block.items("Also"))
    for phrase in phrases:
        if not re.match(r"(?i)(in|on|from|out of) |aside$", phrase):
            vocabulary.add_noun(phrase, "zone", block.name, SECOND_SENSE if block.layer == STANDARD else GAME)
            vocabulary.zone_nouns.setdefault(block.name, phrase)
        elif phrase.partition(" ")[2] not in phrases:  # it carries its own preposition
            for terminal in ("PLACE", "PLACE_AFTER"):
                vocabulary.lexicon.add(phrase, Reading(terminal, block.name))
    zone = vocabulary.zones[block.name] = Zone(block.name, seen_by="nobody" if block.kind == "Deck" else "everyone")
    if seen := block.get("Seen by"):
        who = seen.one_of("Seen by", ("everyone", "its owner", _OTHERS, "nobody"))
        who = "others" if who == _OTHERS else who.removeprefix("its ")
        zone = evolve(zone, seen_by=who)  # type: ignore[arg-type]
    if (holder := block.get("Belongs to")) and holder.flat.casefold() != "nobody":
        zone = evolve(zone, holder=known_name(holder, holder.flat, [EACH_PLAYER, *vocabulary.types], "type"))
    if zone.seen_by == "others" and zone.holder is None:
        raise block.need("Seen by").error("bad-value", "A shared zone has no owner", 'Add "Belongs to: each player".')
    vocabulary.zones[block.name] = grid_words.sized(evolve(zone, table=block.flag("On the table")), block)


def _deck(block: Block, vocabulary: Vocabulary) -> None:
    """A deck that starts nowhere else is a face-down pile of its own."""
    if not block.get("Starts in") and block.name not in vocabulary.zones:
        _zone(block, vocabulary)


def term_name(block: Block) -> tuple[str | None, str]:
    """Splits "a player's score" into whose it is and what it is called."""
    found = re.fullmatch(r"an? (.+?)['’]s (.+)", block.name, re.IGNORECASE)
    if not found:
        return None, re.sub(r"(?i)^(the|an?) ", "", block.name)
    return "player" if found[1].casefold() == "player" else found[1], found[2]


def _term(block: Block, vocabulary: Vocabulary) -> None:
    whose, name = term_name(block)
    vocabulary.terms[name] = block
    vocabulary.add_noun(name, "term", plural=block.text("Plural"))
    for phrase in block.items("Also"):
        vocabulary.add_noun(phrase, "term", name)
    if whose:
        vocabulary.lexicon.add(name, Reading("STAT", Noun("term", name)))


def _card(block: Block, vocabulary: Vocabulary) -> None:
    """A renamed card still answers to its old name, which is its id."""
    declared = {name.casefold(): name for name in vocabulary.types}
    types = frozenset(declared.get(name.casefold(), name) for name in block.items("Types"))
    vocabulary.shared_names.update([block.name] * (block.name in vocabulary.card_types))
    for phrase in {block.name, block.id}:
        vocabulary.card_types[phrase] = vocabulary.card_types.get(phrase, types) & types
        vocabulary.add_noun(phrase, "card", phrase, CARD_NAME, block.text("Plural"))
    if reading := block.get("Reading"):
        vocabulary.readings[folded(block.name)] = reading


def _reading(block: Block, vocabulary: Vocabulary) -> None:
    vocabulary.readings[folded(known_name(block.title, block.name, vocabulary.card_types, "card"))] = block.need("Text")


_DECLARERS: dict[str, Callable[[Block, Vocabulary], None]] = {
    "Phase": _phase,
    "Type": _type,
    "Scale": measures.declare_scale,
    "Stat": measures.declare_stat,
    "Counter": measures.declare_counter,
    "Fact": measures.declare_fact,
    "Die": measures.declare_die,
    "Test": measures.declare_test,
    "State": _state,
    "Zone": _zone,
    "Deck": _deck,
    "Term": _term,
    "Keyword": abbreviations.declare_keyword,
    "Label": abbreviations.declare_label,
    "Shorthand": abbreviations.declare_shorthand,
    "Synonyms": abbreviations.declare_synonyms,
    "Verb": declare_verb,
    "Card": _card,
    "Reading": _reading,
    "Table": table_words.declare,
}
DECLARING = frozenset(_DECLARERS)
