"""A compiled game, with everything that it says under any option, and its rulebook for some of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from attrs import Factory, define, evolve

from cardlang.compile import facts_and_tests as definitions
from cardlang.compile import tables, texts
from cardlang.compile import verbs_and_phases as procedures
from cardlang.compile.cards import Card, applies_in, copies_of, leaves_in, runs_on
from cardlang.compile.decks import Deck, card_called, compile_deck
from cardlang.compile.reading import read_whole
from cardlang.compile.reuse import reuser, still_good
from cardlang.compile.strategies import Strategy, compile_strategy
from cardlang.compile.texts import scope_for
from cardlang.compile.waiting import card_compiler, out_of_play
from cardlang.diagnostics import Diagnostic, InputError, Location, error, has_errors, reporting
from cardlang.lexicon.abbreviations import takes_a_number
from cardlang.lexicon.declarations import declare, is_variant
from cardlang.lexicon.declared_names import known_name
from cardlang.lexicon.schema import unknown_keys
from cardlang.lexicon.vocabulary import Vocabulary
from cardlang.lower import events, places
from cardlang.sources.blocks import Block
from cardlang.sources.extents import require_few
from cardlang.sources.games import Sources
from cardlang.sources.limits import MOST_COPIES
from cardlang.spelling import did_you_mean
from cardlang_engine.effects.abilities import Meaning, Trigger
from cardlang_engine.effects.instructions import Moment
from cardlang_engine.effects.trees import find
from cardlang_engine.effects.values import Amount, Named, Place
from cardlang_engine.rulebook import (
    EACH_PLAYER,
    OUT_OF_GAME,
    SET_UP,
    TURN,
    DiceTest,
    Face,
    Fact,
    Phase,
    Rule,
    Rulebook,
    Stock,
    Verb,
    Zone,
)

T = TypeVar("T")


@define
class Design:
    """A card list alone has cards, and no vocabulary in which to compile their text."""

    sources: Sources
    vocabulary: Vocabulary | None = None
    cards: list[Card] = Factory(list)
    decks: list[Deck] = Factory(list)
    zones: list[Zone] = Factory(list)
    verbs: list[Verb] = Factory(list)
    rules: list[tuple[Block, Rule]] = Factory(list)
    phases: list[tuple[Block, Phase]] = Factory(list)
    facts: list[tuple[Block, Fact]] = Factory(list)
    tests: list[DiceTest] = Factory(list)
    strategies: list[Strategy] = Factory(list)
    score: Amount | None = None

    @property
    def title(self) -> str:
        named = (one.title for one in self.sources.list_settings.values() if one.title)
        return self.sources.header.name if self.sources.header else next(named, self.sources.name)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        found = dict.fromkeys(self.sources.problems)
        return sorted(found, key=lambda one: (one.location.file or "", one.location.line or 0))

    def own_cards(self) -> list[tuple[Card, int]]:
        """The cards of this game and not of one that it expands, with the copies that its decks need."""
        return [(card, copies) for card, copies in self.all_cards() if self.sources.owns(card.block)]

    def all_cards(self) -> list[tuple[Card, int]]:
        needed: dict[str, Counter[str]] = {}  # the versions of a deck for different options share their cards
        for deck in self.decks:
            held: Counter[str] = Counter()
            times = self._decks_made_from(deck)
            for card, copies in deck.cards:
                held[card.face.id] += copies * times
            needed[deck.block.name] = held | needed.get(deck.block.name, Counter())
        dealt: Counter[str] = Counter()
        for held in needed.values():
            dealt.update(held)
        return [(card, dealt.get(card.face.id, card.copies)) for card in self.cards]

    def _decks_made_from(self, deck: Deck) -> int:
        assert self.vocabulary is not None
        holder = self.vocabulary.zones[deck.place.zone].holder
        named = {one.name for one in find(deck.place.owner, Named)}
        if holder in (None, EACH_PLAYER):
            return 1 if holder is None else len(named or self.vocabulary.players)
        return sum(c.copies for c in self.cards if holder in c.face.types and (not named or c.name in named))

    def words(self) -> Vocabulary:
        if self.vocabulary is None:
            hint = "Give a game's folder, and lay this list over it with --with."
            raise error("no-rules", f'"{self.title}" is only a card list, with no rules to read it by', None, hint)
        return self.vocabulary

    def require_sound(self) -> None:
        if has_errors(self.diagnostics):
            raise InputError(*self.diagnostics)

    def options(self, wanted: Iterable[str], at: Location | None = None) -> frozenset[str]:
        """Checks a choice of options and scenario, and gives their names as they are compared.

        A game that has scenarios is always played in one: the first, unless another is named.
        """
        scenarios = [option_key(block.name) for block in self.sources.of_kind("Scenario")]
        chosen = {option_key(name): name for name in wanted}
        played = [key for key in chosen if key in scenarios]
        if len(played) > 1:
            raise error("bad-options", f'"{played[0]}" and "{played[1]}" are both scenarios: choose one', at)
        for key, name in chosen.items():
            for other in () if key in played else self.variant("Option", name, at).items("Excludes"):
                if option_key(other) in chosen:
                    raise error("bad-options", f'The options "{name}" and "{other}" cannot be used together', at)
            for other in () if key in played else self.variant("Option", name, at).items("Needs"):
                if option_key(other) not in chosen:
                    raise error("bad-options", f'The option "{name}" needs the option "{other}" too', at)
        return frozenset([*chosen, *(played or scenarios[:1])])

    def variant(self, kind: str, name: str, at: Location | None = None) -> Block:
        """The option or the scenario of this name."""
        blocks = {option_key(block.name): block for block in self.sources.of_kind(kind)}
        if option_key(name) not in blocks:
            listing = f"Its {kind.lower()}s are: {', '.join(blocks)}." if blocks else "It has none."
            hint = did_you_mean(name, blocks, listing)
            raise error(f"unknown-{kind.lower()}", f'{self.title} has no {kind.lower()} "{name}"', at, hint)
        return blocks[option_key(name)]

    def rulebook(self, options: Iterable[str] = ()) -> Rulebook:
        vocabulary = self.words()
        self.require_sound()
        on = self.options(options)
        return Rulebook(
            vocabulary.players,
            tuple(self.zones),
            tuple(procedures.compile_state(block, vocabulary) for block in vocabulary.states.values()),
            tuple(vocabulary.counters.values()),
            tuple(fact for _, fact in _in_force(self.facts, on)),
            tuple(self.verbs),
            tuple(card.face for card in self.cards),
            self._stock(on),
            tuple(rule for _, rule in _in_force(self.rules, on)),
            tuple(procedures.counted(phase, vocabulary) for phase in self.sequence(on).values()),
            tuple(vocabulary.dice.values()),
            tuple(self.tests),
            vocabulary.usual_stats,
            {name: block.number("At least") or 0 for name, block in vocabulary.stats.items() if block.get("At least")},
            actor_types=frozenset(vocabulary.actor_types),
            teams=vocabulary.teams,
            any_option=vocabulary.any_option,
            score=self.score,
            levels={name: vocabulary.scales[name] for name in vocabulary.suits},
        )

    def sequence(self, on: frozenset[str] = frozenset()) -> dict[str, Phase]:
        """Every phase. One that belongs to an option that is off is left with nothing to do."""
        idle = {phase.name: Phase(phase.name) for _, phase in self.phases}
        return idle | procedures.in_sequence(_in_force(self.phases, on))

    def contents(self, deck: Deck, on: frozenset[str] = frozenset()) -> Counter[str]:
        """A deck's cards by id. One that comes with an option may take the place of another."""
        held: Counter[str] = Counter()
        for card, copies in deck.cards:
            if _is_on(card.block, on):
                held[card.face.id] += copies
                if replaces := card.block.get("Replaces"):
                    held[card_called(replaces.flat, replaces, self.cards).face.id] -= copies
        return +held

    def _stock(self, on: frozenset[str]) -> tuple[Stock, ...]:
        seats = len(self.words().players)
        suited = [(deck.block, deck) for deck in self.decks if deck.players[0] <= seats <= deck.players[1]]
        decks = [deck for _, deck in _in_force(suited, on)]
        stock = [Stock(deck.place, tuple(self.contents(deck, on).items())) for deck in decks]
        dealt = {card.face.id for deck in self.decks for card, _ in deck.cards}
        spare = [(c.face.id, c.copies) for c in self.cards if c.face.id not in dealt and _is_on(c.block, on)]
        spare += [(card.face.id, copies) for card, copies in self.spares()]
        return (Stock(Place(OUT_OF_GAME), tuple(spare)), *stock)

    def spares(self) -> list[tuple[Card, int]]:
        extra = {name: block.number("Spares") or 0 for name, block in self.words().types.items()}
        return [(c, n) for c in self.cards if (n := max(map(extra.__getitem__, c.face.types), default=0))]


_OF_A_TYPE = (("Usually", texts.usually), ("Runs", runs_on), ("Applies", applies_in), ("Leaves in", leaves_in))


def option_key(name: str) -> str:
    return "-".join(name.casefold().split())


def _is_on(block: Block, on: frozenset[str]) -> bool:
    scenarios = [block.name] if block.kind == "Scenario" else block.items("Scenario")
    in_scenario = not scenarios or not on.isdisjoint(map(option_key, scenarios))
    return in_scenario and on.issuperset(map(option_key, block.items("Option")))


def _in_force(pairs: Sequence[tuple[Block, T]], on: frozenset[str]) -> list[tuple[Block, T]]:
    """While its option or scenario is on, a block takes the place of the plain one of the same name."""
    found: dict[str, tuple[Block, T]] = {}
    for block, compiled in pairs:
        if _is_on(block, on) and (is_variant(block) or block.name not in found):
            found[block.name] = (block, compiled)
    return list(found.values())


def compile_design(sources: Sources, players: int | None = None, like: Design | None = None) -> Design:
    """Compiles all that it can. The mistakes are in the design's diagnostics. Cards may be reused from `like`."""
    design, problems = Design(sources), sources.problems
    blocks = sources.of_kind("Card")
    require_few(blocks)
    if sources.header is None:
        design.cards = [Card(block, Face(block.id, block.name), copies_of(block, problems)) for block in blocks]
    else:
        design.vocabulary = vocabulary = declare(sources, players)
        for block in (*sources.bases, sources.header, *sources.blocks):
            problems.extend(unknown_keys(block, vocabulary.stats))
        _compile_words(design, vocabulary)
        known = like and like.vocabulary and still_good(like.cards, like.sources, like.vocabulary, sources, vocabulary)
        reused, compiled = reuser(known or ()), card_compiler(sources, vocabulary)
        design.cards = [reused(block) or compiled(block) for block in blocks]
        problems += out_of_play(design.cards)
        _compile_play(design, vocabulary)
        _check_options(design)
    total = 0
    for card, copies in design.all_cards() + (design.spares() if sources.header and not has_errors(problems) else []):
        if (total := total + copies) > MOST_COPIES:
            message = f"This takes the game over the limit of {MOST_COPIES:,} copies"
            problems.append(Diagnostic("error", "limit", message, card.block.title.locate(), card=card.name))
            break
    return design


def _compile_words(design: Design, vocabulary: Vocabulary) -> None:
    """Every definition is compiled, used or not, so that its mistakes are reported."""
    problems = vocabulary.problems
    facts = sorted(design.sources.of_kind("Fact"), key=is_variant)
    for block in (one for one in facts if one.name in vocabulary.facts):
        with reporting(problems):
            plain = next(one for one in facts if one.name == block.name)
            if is_variant(plain):
                raise block.title.error("missing-key", f'"{block.name}" must also be a fact with no option or scenario')
            design.facts.append((block, definitions.compile_fact(block, plain, vocabulary)))
    for block in vocabulary.tests.values():
        with reporting(problems):
            design.tests.append(definitions.compile_test(block, vocabulary))
    for name in (*vocabulary.terms, *vocabulary.tables):
        with reporting(problems):
            texts.term(name, vocabulary)
    for block in (*vocabulary.keywords.values(), *vocabulary.shorthands.values(), *vocabulary.labels.values()):
        with reporting(problems):
            work_out = texts.COMPILER.label if block.kind == "Label" else texts.COMPILER.keyword
            work_out(block, 1 if takes_a_number(block) else None, vocabulary)
    for block in vocabulary.types.values():
        for key, read in _OF_A_TYPE:
            with reporting(problems):
                if block.get(key):
                    read(block, vocabulary)
        with reporting(problems):
            block.number("Spares")
            block.flag("Stacks")
    for block in vocabulary.stats.values():
        with reporting(problems):
            block.number("At least")
            for key, known, what in (
                ("Paid in", vocabulary.counters, "counter"),
                ("Paired with", vocabulary.stats, "stat"),
            ):
                if passage := block.get(key):
                    known_name(passage, passage.flat, known, what)
    for block in vocabulary.states.values():
        with reporting(problems):
            block.flag("Hides the card")
    design.verbs = [procedures.compile_verb(v, vocabulary) for v in vocabulary.verbs.values() if events.is_an_event(v)]
    with reporting(problems):
        procedures.check_verbs(design.verbs, vocabulary)


def _compile_play(design: Design, vocabulary: Vocabulary) -> None:
    sources, problems = design.sources, vocabulary.problems
    zones = dict(vocabulary.zones)
    for block in (*sources.of_kind("Zone"), *sources.of_kind("Deck")):
        with reporting(problems):
            if passage := block.get("Refills from"):
                if block.name not in zones:
                    raise passage.error("bad-value", "It is the zone that this deck starts in that refills")
                scope = scope_for(passage, vocabulary)
                zones[block.name] = evolve(zones[block.name], refill=read_whole(scope, places.supply, "phrase"))
    design.zones = list(zones.values())
    for block in sources.of_kind("Deck"):
        with reporting(problems):
            design.decks.append(compile_deck(block, design.cards, vocabulary))
    for block in sources.of_kind("Rule"):
        with reporting(problems):
            design.rules.append((block, Rule(block.name, texts.meaning(block.need("Text"), vocabulary, "rule"))))
    for block in sources.of_kind("Table"):
        with reporting(problems):
            if granted := tuple(tables.grants(block, scope_for(block.title, vocabulary))):
                design.rules.append((block, Rule(block.name, Meaning(abilities=granted))))
    for block in sources.of_kind("Scenario"):
        with reporting(problems):
            if passage := block.get("Set-up"):
                set_up = Trigger(Moment(SET_UP, False), texts.procedure(scope_for(passage, vocabulary, "phase")))
                design.rules.append((block, Rule(block.name, Meaning(abilities=(set_up,)))))
    for score in filter(None, (header.get("Score") for header in (*sources.bases, sources.header) if header)):
        with reporting(problems):
            design.score = read_whole(scope_for(score, vocabulary), procedures.shared_score, "phrase")
    for block in sources.of_kind("Strategy"):
        with reporting(problems):
            design.strategies.append(compile_strategy(block, vocabulary))
    names = [block.name for block in sources.of_kind("Phase")]
    for correction in sources.corrections:
        if (lost := correction.before).kind == "Phase" and lost.name in {SET_UP, TURN}.difference(names):
            message = f'Every game has the phase "{lost.name}", so it cannot be removed or renamed'
            problems.append(Diagnostic("error", "missing-phase", message, correction.erratum.title.locate()))
    design.phases = [(b, procedures.compile_phase(b, names, vocabulary)) for b in sources.of_kind("Phase")]


def _check_options(design: Design) -> None:
    sources = design.sources
    names = {kind: [option_key(block.name) for block in sources.of_kind(kind)] for kind in ("Option", "Scenario")}
    for block in sources.blocks:
        with reporting(sources.problems, block.name if block.kind == "Card" else None):
            if block.kind == "Scenario" and option_key(block.name) in names["Option"]:
                raise block.title.error("repeated-block", f'"{block.name}" is already the name of an option')
            needs = [("Needs", "Option")] if block.kind == "Option" else []  # A test needs a score, not an option.
            for key, kind in [("Option", "Option"), ("Excludes", "Option"), ("Scenario", "Scenario"), *needs]:
                for name in block.items(key):
                    known_name(block.need(key), option_key(name), names[kind], kind.lower())
            if block.kind == "Card" and (replaces := block.get("Replaces")):
                card_called(replaces.flat, replaces, design.cards)
    for on in [(), *([name] for kind in names.values() for name in kind)]:
        with reporting(sources.problems):
            design.sequence(frozenset(on))
