"""Pairs the blocks of two versions of a game, and decides for each whether play can differ.

A change is "wording" only where everything compiled from the block is equal. Whatever cannot be shown so is functional.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from attrs import evolve, frozen

from cardlang.compile import texts
from cardlang.compile.design import Design, compile_design
from cardlang.diagnostics import InputError, has_errors
from cardlang.lexicon.declarations import term_name
from cardlang.review.errata.renamed_cards import reworded
from cardlang.review.renaming import Renamer
from cardlang.sources.blocks import Block
from cardlang.sources.games import identity
from cardlang_engine.effects.trees import normalise

Kind = Literal["wording", "functional", "added", "removed"]
Identity = tuple[str, str, str]

ORDER = "Place among the rules"  # stands for a key, in a rule that has only moved
NOT_THE_GAME = ("Ruling", "Question", "Strategy", "Layout", "Box", "Icon")
# Keys that are only printed, or only give a thing another name. Any text that then reads differently is itself listed.
_INERT = {
    *("about", "source", "allow", "credit", "flavour", "art", "back", "deck", "notes", "colour", "mark", "rings"),
    *("size", "reminder", "plural", "forms", "also", "id", "question"),
}
# Keys of which the compiled form holds the whole meaning.
_COMPILED = {
    "Rule": {"text"},
    "Phase": {"does", "steps", "taken by"},
    "Verb": {"does", "only if", "usually"},
    "Type": {"usually"},
    "Term": {"means"},
    "Deck": {"holds", "starts in"},
    "Scenario": {"set-up"},
}


@frozen
class Change:
    """`keys` are the lines that read differently. A block with none has changed through the words that it uses."""

    kind: Kind
    before: Block | None
    after: Block | None
    keys: tuple[str, ...] = ()

    @property
    def block(self) -> Block:
        found = self.after or self.before
        assert found is not None
        return found

    @property
    def card(self) -> str | None:
        return self.block.name if self.block.kind == "Card" else None

    @property
    def target(self) -> str:
        return title(self.block)


def title(block: Block) -> str:
    """As an erratum would name it."""
    return block.name if block.kind == "Card" else f"{block.kind} {block.name}"


class Version:
    """A design, with what each of its blocks compiles to."""

    def __init__(self, design: Design) -> None:
        self.design, sources = design, design.sources
        blocks = (*filter(None, [sources.header]), *sources.blocks)
        self.blocks = {_key(block): block for block in blocks if block.kind not in NOT_THE_GAME}
        self.cards = {identity(card.block): card for card in design.cards}
        self.decks = {identity(deck.block): deck for deck in design.decks}
        self.rules = {identity(block): rule for block, rule in design.rules}
        self.phases = {identity(block): phase for block, phase in design.phases}
        signatures = design.vocabulary.verbs if design.vocabulary else {}
        self.verbs = {identity(block): verb for verb in design.verbs if (block := signatures[verb.name].block)}
        self.faulty = {(one.location.file, one.location.line) for one in design.diagnostics if one.severity == "error"}

    def compiles(self, block: Block) -> bool:
        passages = (block.title, *(field.value for field in block.fields))
        return not self.faulty or self.faulty.isdisjoint((p.file, line.number) for p in passages for line in p.lines)

    def meaning(self, key: Identity) -> object:
        """All that play takes from the compiled keys of a block."""
        block, vocabulary = self.blocks[key], self.design.vocabulary
        if card := self.cards.get(key):
            return evolve(card.face, name="", id=""), card.copies
        if deck := self.decks.get(key):
            held: Counter[str] = Counter()
            for one, copies in deck.cards:
                held[one.face.id.casefold()] += copies
            shuffled = vocabulary and vocabulary.zones[deck.place.zone].seen_by == "nobody"
            return deck.place, +held if shuffled else list(held.items())
        found: list[object] = [normalise(some[key]) for some in (self.rules, self.phases, self.verbs) if key in some]
        if not found and block.kind in ("Rule", "Phase", "Verb", "Deck", "Scenario"):
            return [block.text(name) for name in sorted(_COMPILED[block.kind])]  # with nothing compiled, words count
        try:
            if vocabulary and block.kind in ("Verb", "Type"):
                found.append(texts.usually(block, vocabulary))
            elif vocabulary and block.kind == "Term":
                found.append(texts.term(term_name(block)[1], vocabulary))
        except (InputError, KeyError):
            return object()  # it does not compile, and so is equal to nothing
        return found


def _key(block: Block) -> Identity:
    return ("Game", "", "") if block.kind == "Game" else identity(block)


def changes_between(old: Version, new: Version) -> Iterator[Change]:
    renamed = under_new_names(old, new)
    for key, after in new.blocks.items():
        before = old.blocks.get(key)
        if before is None:
            yield Change("added", None, after)
            continue
        keys = _keys_that_differ(before, after)
        sound = old.compiles(before) and new.compiles(after)
        # A new name that another card shares can change what texts mean.
        named_alike = after.kind != "Card" or renamed.blocks[key].name.casefold() == after.name.casefold()
        same = named_alike and renamed.meaning(key) == new.meaning(key)
        if keys:
            harmless = all(_is_harmless(one.casefold(), key, old, new) for one in keys)
            yield Change("wording" if same and harmless and sound else "functional", before, after, keys)
        elif not same and sound and key not in new.decks:  # a deck follows its cards, which are listed themselves
            yield Change("functional", before, after)
    yield from (Change("removed", before, None) for key, before in old.blocks.items() if key not in new.blocks)
    order = [[key for key in one.rules if key in other.rules] for one, other in ((old, new), (new, old))]
    if moved := next((now for was, now in zip(*order, strict=True) if was != now), None):
        yield Change("functional", old.blocks[moved], new.blocks[moved], (ORDER,))


def _keys_that_differ(before: Block, after: Block) -> tuple[str, ...]:
    if before is after:
        return ()
    old, new = ({f.key.casefold(): f for f in block.fields if f.value.text} for block in (before, after))
    values = [{key: field.value.text for key, field in fields.items()} for fields in (old, new)]
    keys = [field.key for key, field in (old | new).items() if values[0].get(key) != values[1].get(key) and key != "id"]
    return (*["Name"] * (before.name != after.name), *keys)


def _is_harmless(key: str, block: Identity, old: Version, new: Version) -> bool:
    """Whether a difference in this line either shows in the compiled form or cannot bear on play."""
    if key == "name" or block[0] != "Card":
        return key == "name" or key in _INERT or key in _COMPILED.get(block[0], ())
    vocabularies = [version.design.vocabulary for version in (old, new)]
    stats = {stat.casefold() for one in vocabularies if one for stat in one.stats}
    compiled = {"copies", *(("types", "manual", *stats) if all(vocabularies) else ())}
    if all(vocabularies) and not (old.cards[block].face.manual or new.cards[block].face.manual):
        compiled.add("text")
    printed = ("about", "source", "allow", "flavour", "art", "back", "notes", "plural", *["deck"] * all(vocabularies))
    return key in compiled or key in printed or old.blocks[block].text(key) == new.blocks[block].text(key)


def renames(old: Version, new: Version) -> dict[Identity, Block]:
    """The cards that have a new name, where neither name is also another card's."""
    before, after = (Counter(card.name.casefold() for card in version.cards.values()) for version in (old, new))
    return {
        key: card.block
        for key, card in new.cards.items()
        if key in old.cards and (was := old.cards[key].name.casefold()) != (now := card.name.casefold())
        if (before[was], before[now], after[was], after[now]) == (1, 0, 0, 1)
    }


def under_new_names(old: Version, new: Version) -> Version:
    """The old version with its cards renamed, so that a text which names one still means the same card."""
    if not (found := renames(old, new)):
        return old
    sources = old.design.sources
    # A card answers to its old name only where that is its id.
    unanswered = ((old.blocks[key], now) for key, now in found.items() if old.blocks[key].name != old.blocks[key].id)
    renamers = [Renamer(was, now.name, old.design) for was, now in unanswered]
    blocks = [_retitled(reworded(block, renamers), found.get(identity(block))) for block in sources.blocks]
    players = len(old.design.vocabulary.players) if old.design.vocabulary else None
    design = compile_design(evolve(sources, blocks=blocks, problems=[]), players)
    return old if has_errors(design.diagnostics) else Version(design)


def _retitled(block: Block, now: Block | None) -> Block:
    if now is None:
        return block
    ids = [field for field in now.fields if field.key.casefold() == "id"]
    return evolve(block.setting(ids[0]) if ids else block, title=now.title)
