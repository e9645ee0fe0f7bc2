"""Gathers everything that a game's reference holds, from the same compiled text that plays."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from cardlang.compile.design import Design
from cardlang.explain.english import English
from cardlang.press import contents
from cardlang.press.deck_list import decks_of
from cardlang.review.mentions import Mentions
from cardlang.review.reach import attaching_verbs, reach
from cardlang.sources.blocks import Block
from cardlang.sources.errata import Correction
from cardlang.sources.games import STANDARD
from cardlang.sources.grids import grid_of
from cardlang.sources.wrapping import unwrapped
from cardlang.spelling import folded
from cardlang_engine.ir.phases import path_to
from cardlang_engine.rulebook import SET_UP, TURN, Phase

_GLOSSARY = ("Term", "Keyword", "Verb", "Type", "Stat", "Counter", "Fact", "State", "Zone", "Trick")
_FOR_THE_PRINTER = ("source", "allow", "mark", "rings", "forms", "plural", "colour")
_ONLY = {"Option": "with the option", "Scenario": "in the scenario"}
_SHOWN_IN_RULINGS = ("option", "scenario", "given", "do", "when", "then")
AT_THE_TABLE = "At the table"  # what a reader calls the key "Tell"


def reference_of(design: Design, rulings: Sequence[tuple[Block, bool]]) -> contents.Reference:
    sources, header = design.sources, design.sources.header

    def own(kind: str) -> list[Block]:
        return [block for block in sources.of_kind(kind) if sources.owns(block)]

    words = sorted((block for kind in _GLOSSARY for block in own(kind)), key=lambda block: block.name.casefold())
    return contents.Reference(
        design.title,
        header.text("About") if header else "",
        header.text("Credit") if header else "",
        sources.bases[-1].name if sources.bases else "",
        tuple(_annotated(design, [block for block, _ in rulings])),
        tuple(_erratum(one) for one in sources.corrections if sources.owns(one.erratum)),
        tuple(_relations(design)) if header else (),
        tuple(_phases(design)) if header else (),
        tuple(contents.Rule(titled(b), _told(b, "Text"), b.text("Source")) for b in own("Rule")),
        tuple(contents.Rule(b.name, _told(b), b.text("Source")) for b in own("Option")),
        tuple(contents.Term(titled(b), b.kind.lower(), _told(b, "Means"), b.text("Source")) for b in words if _told(b)),
        tuple(_ruling(block, passed) for block, passed in rulings),
        tuple(contents.Term(b.name, b.kind.lower(), _told(b), b.text("Source")) for b in (*own("Test"), *own("Die"))),
        tuple(map(table_of, own("Table"))),
        tuple(contents.Rule(b.name, _told(b), b.text("Source")) for b in own("Scenario")),
    )


def _annotated(design: Design, rulings: Sequence[Block]) -> Iterator[contents.Deck]:
    """The decks, in which each card has its errata, and the rulings that name it, the most telling first."""
    blocks = {card.face.id: card.block for card in design.cards}
    played = Mentions(blocks.values(), rulings, ("do", "when", "then"))
    staged = Mentions(blocks.values(), rulings, ("given",))
    notes: dict[str, list[str]] = {}
    for correction in design.sources.corrections:
        if correction.before.kind == "Card" and (erratum := _erratum(correction)).changes:
            changes = "; ".join(
                f'{one.field} was "{one.old}"' if one.old else f"{one.field} is new" for one in erratum.changes
            )
            note = f"{erratum.date}: " * bool(erratum.date) + changes + "." * (not changes.endswith('."'))
            notes.setdefault(correction.before.id, []).append(f"{note} {erratum.reason}".strip())

    def annotated(face: contents.Face) -> contents.Face:
        found = dict.fromkeys(ruling.name for mentions in (played, staged) for ruling in mentions.of(blocks[face.id]))
        names = sorted(found, key=lambda name: face.name not in name)
        return evolve(face, corrections=tuple(notes.get(face.id, ())), rulings=tuple(names))

    return (evolve(deck, faces=tuple(map(annotated, deck.faces))) for deck in decks_of(design))


def table_of(block: Block) -> contents.Table:
    grid = grid_of(block)
    rows = tuple(tuple(cell.flat for cell in row) for row in (grid.header, *grid.rows))
    return contents.Table(titled(block), rows, block.text("About"), block.text("Source"))


def titled(block: Block) -> str:
    only = [f"{words} {block.text(key)}" for key, words in _ONLY.items() if block.get(key)]
    return block.name + f" ({', '.join(only)})" * bool(only)


def _told(block: Block, *plain: str) -> str:
    """A block's lines for a reader: what it is about, then each key that bears on play."""
    lines = [block.text("About")] if block.get("About") else []
    for field in block.fields:
        key, text = AT_THE_TABLE if field.key.casefold() == "tell" else field.key, unwrapped(field.value)
        if key.casefold() in ("about", "option", "scenario", *_FOR_THE_PRINTER) or not text:
            continue
        if key.casefold() in map(str.casefold, plain):
            lines.append(text[0].upper() + text[1:] + "." * (not text.endswith((".", ")"))))
        else:
            lines.append(f"{key}:\n  " + text.replace("\n", "\n  ") if "\n" in text else f"{key}: {text}")
    return "\n".join(lines)


def _phases(design: Design) -> Iterator[contents.Rule]:
    """The phases in order of play. An expansion shows its own, and the sequences that they join.

    A step of the Turn has the number of its place, as in "3.1". An option's phase stands where it is played, with none.
    """
    sequence, sources = design.sequence(), design.sources
    blocks = {block.name: block for block, _ in design.phases if not block.get("Option")}
    optional = [block for block, _ in design.phases if block.get("Option") and sources.owns(block)]

    def options(name: str, key: str) -> Iterator[contents.Rule]:
        """Those that stand before or after a phase, or with no key, in its place."""
        for block in [one for one in optional if folded(one.text(key) if key else one.name) == folded(name)]:
            if block in optional:
                optional.remove(block)
                yield from options(block.name, "Before")
                yield contents.Rule(titled(block), _told(block, "Does"), block.text("Source"))
                yield from options(block.name, "After")

    def visit(phase: Phase, number: str, numbered: bool) -> Iterator[contents.Rule]:
        block = blocks.get(phase.name)
        steps = [blocks[name] for name in phase.steps if name in blocks]
        yield from options(phase.name, "Before")
        if block and any(map(sources.owns, [block, *steps])) and (steps or block.layer != STANDARD):
            lines = [block.text("About"), unwrapped(block.need("Does")) if block.get("Does") else ""]
            lines += [f"- {step.name}" for step in steps]
            lines += [f"Repeat this {block.text('Repeats').rstrip('.')}."] * bool(block.get("Repeats"))
            yield contents.Rule(titled(block), "\n".join(filter(None, lines)), block.text("Source"), number)
        yield from options(phase.name, "")
        places = {step.name: f"{number}.{n}".lstrip(".") for n, step in enumerate(steps, 1) if numbered}
        for name in phase.steps:
            yield from visit(sequence[name], places.get(name, ""), name in places)
        yield from options(phase.name, "After")

    inner = {name for phase in sequence.values() for name in phase.steps}
    outer = (name for name in sequence if name not in inner and name in blocks)
    whole = path_to(TURN, sequence.values())[0]
    for name in dict.fromkeys((SET_UP, whole, *outer)):
        yield from visit(sequence[name], "", name == whole)
    while optional:
        yield from options(optional[0].name, "")


def _erratum(correction: Correction) -> contents.Erratum:
    erratum, before, after = correction.erratum, correction.before, correction.after
    changes = [contents.Change(before.kind, before.name, "")]
    if after is not None:
        keys = [field.key for field in after.fields if field.key != "Id"]
        pairs = [
            ("Name", before.name, after.name),
            *((key, unwrapped(before.get(key)), unwrapped(after.get(key))) for key in keys),
        ]
        changes = [contents.Change(*pair) for pair in pairs if pair[1] != pair[2]]
    target = before.name if before.kind == "Card" else f"{before.kind}: {before.name}"
    return contents.Erratum(target, tuple(changes), *map(erratum.text, ("Reason", "Date", "Source")))


def _relations(design: Design) -> Iterator[contents.Relation]:
    """For each verb that joins cards together, which cards each card's text reaches."""
    vocabulary = design.words()
    english = English(vocabulary)
    for verb in attaching_verbs(design):
        rows = []
        for card, wanted, reached, everything in reach(verb, design):
            names = tuple(dict.fromkeys(other.name for other in reached))
            rows.append(contents.Reach(card.name, english.one(wanted, False), ("any card",) if everything else names))
        if rows:
            signature = vocabulary.verbs[verb]
            joins = signature.parameters[-1].preposition if signature.needs_permission else None
            yield contents.Relation(
                f"{signature.third.capitalize()} {'to' if joins == 'to' else ''}".strip(), tuple(rows)
            )


def _ruling(block: Block, passed: bool) -> contents.Ruling:
    shown = [field for field in block.fields if field.key.casefold() in _SHOWN_IN_RULINGS]
    steps = tuple((field.key.capitalize(), unwrapped(field.value)) for field in shown)
    return contents.Ruling(block.name, steps, block.text("Source"), passed)
