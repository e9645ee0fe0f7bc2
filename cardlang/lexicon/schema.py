"""The kinds of block that a game can have, and the keys that each takes."""

from collections.abc import Iterable, Iterator

from cardlang.diagnostics import Diagnostic
from cardlang.sources.blocks import Block
from cardlang.sources.errata import ERRATUM_KEYS
from cardlang.spelling import did_you_mean

_EDITION = ("Option", "Scenario", "Players", "As printed")
KEYS = {
    "Game": ("Language", "Players", "Teams", "Solo", "Score", "Cards you have", "Choices", "Expands", "Credit"),
    "Type": (
        *("Plural", "Also", "Spares", "Runs", "Applies", "Leaves in", "Usually", "Controller", "Stacks"),
        *("Mark", "Rings"),
    ),
    "Scale": ("Levels", "Usually"),
    "Stat": ("Also", "Of", "Levels", "Usually", "At least", "Verb", "Paid in", "Paired with"),
    "Counter": ("Also", "Symbol", "Of", "Starts at", "At least", "At most", "Levels", "Resets", "Seen by"),
    "Fact": ("Also", "Of", "Question", "Answers", "Resets", "Simulated", "Option", "Scenario"),
    "Die": ("Plural", "Faces"),
    "Test": ("Also", "Dice", "Needs", "Always fails on", "Always passes on"),
    "Table": ("Rows", "Scenario"),
    "State": ("Also", "Opposite", "Of", "Hides the card", "Sits out", "Resets"),
    "Zone": ("Also", "Belongs to", "Seen by", "On the table", "Refills from", "Rows", "Columns", "Lanes", "Capacity"),
    "Trick": ("Suit", "Rank", "Trump", "Must follow suit", "Taken to"),
    "Deck": ("Holds", "Size", "Starts in", "Refills from", "Colour", "Option", "Scenario", "Players"),
    "Term": ("Plural", "Also", "Means"),
    "Keyword": ("Also", "Means", "Reminder"),
    "Label": ("Also", "Means", "Reminder"),
    "Shorthand": ("Means",),
    "Synonyms": ("Rows",),
    "Verb": (
        *("Forms", "Also", "Received as", "By", "Roles", "Mutual"),
        *("Usually", "For a player", "Needs permission", "Only if", "Does", "Tell"),
    ),
    "Rule": ("Text", "Option", "Scenario"),
    "Phase": ("Also", "Steps", "Does", "After", "Before", "Taken by", "Repeats", "Option", "Scenario"),
    "Scenario": ("Set-up",),
    "Option": ("Excludes", "Needs", "Waiting"),
    "Card": (
        "Plural",
        *("Id", "Types", "Copies", "Text", "Reading", "Flavour", "Manual", "Option", "Scenario", "Replaces"),
        *("Art", "Back", "Deck", "Notes"),
    ),
    "Reading": ("Text",),
    "Strategy": ("Priorities",),
    "Question": ("Given", "Sweep", "Do", "When", "Policy", "Ask", *_EDITION, "Unscripted facts"),
    "Ruling": ("Given", "Do", "When", "Then", *_EDITION, "Unscripted draws", "Unscripted facts"),
    "Layout": (
        *("For", "Style", "Template", "Size", "Colour", "Background", "Pattern", "Emblem", "Art", "Back"),
        *("Bleed", "Font", "Title font", "Corner", "Hide"),
    ),
    "Box": (
        *("For", "Side", "At", "Size", "Turn", "Shows", "Says", "Picture", "Icon", "Times"),
        *("Font", "Text size", "Lettering", "Align", "Colour", "Fill", "Outline", "Rounding"),
    ),
    "Icon": ("Picture", "Colour"),
}
EVERYWHERE = ("About", "Source", "Allow")


def unknown_keys(block: Block, stats: Iterable[str]) -> Iterator[Diagnostic]:
    card = block.name if block.kind == "Card" else None
    if block.kind not in KEYS:
        hint = did_you_mean(block.kind, KEYS, f"The kinds are: {', '.join(KEYS)}.")
        at = block.title.locate(-len(block.kind))
        yield Diagnostic("error", "unknown-block", f'"{block.kind}" is not a kind of block', at, hint)
        return
    known = (*KEYS[block.kind], *(stats if card else ()), *EVERYWHERE)
    folded = {key.casefold() for key in known}
    for field in block.fields:
        if field.key.casefold() not in folded:
            listing = f"A {block.kind.lower()} takes: {', '.join(known)}."
            declare = f' To add a stat, write "Stat: {field.key}" in a .rules file.' if card else ""
            message = f'"{field.key}" is not a key of a {block.kind.lower()} in this game'
            hint = did_you_mean(field.key, known, listing + declare)
            if (field.at.file or "").lower().endswith(".errata"):
                listing = f"An erratum takes {', '.join(ERRATUM_KEYS)}, and the keys of what it corrects.\n{listing}"
                hint = did_you_mean(field.key, (*ERRATUM_KEYS, *known), listing)
            if field.value.cell:
                # The mistake is the column's, so it is reported once and not for each card.
                hint = f'{hint}\nTo keep the column as private notes, add --column "notes={field.key}".'
            yield Diagnostic("error", "unknown-key", message, field.at, hint, None if field.value.cell else card)
