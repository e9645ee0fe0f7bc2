"""Edits a card as the game now has it. Each of its lines may live in its own list, or in one of its errata."""

import datetime
from itertools import count

from attrs import evolve

from cardlang.authoring.edits import Edits, Home
from cardlang.authoring.readings import reading_set_apart, with_reading
from cardlang.sources.blocks import Block
from cardlang.sources.errata import date_of, settings
from cardlang.sources.games import Sources, corrections_of, printed_card
from cardlang.sources.rewriting import Form, changed_entries, erratum_for
from cardlang.spelling import folded


def save_card(edits: Edits, card: Block, form: Form) -> None:
    """A line is changed where it comes from, and a later erratum that expects the old line is told of the new one."""
    in_a_block_file = edits.folder.name_of(printed_card(card, edits.sources).title.file) is not None
    form = reading_set_apart(edits, card, form, in_a_block_file)
    old, errata = Form.of(card), [one.erratum for one in corrections_of(card, edits.sources)]
    for key, value in (*[("Name", form.name)] * (form.name.split() != old.name.split()), *changed_entries(old, form)):
        setting = [n for n, one in enumerate(errata) if folded(key) in _keys_set_by(one)]
        if setting:
            edits.put(errata[setting[-1]], edits.form(errata[setting[-1]]).setting(key, value))
        else:
            own = edits.form(printed := printed_card(card, edits.sources))
            edits.put(printed, evolve(own, name=value) if key == "Name" else own.setting(key, value))
        for later in errata[max(setting, default=-1) + 1 :] if key.casefold() == "text" else ():
            if later.get("Was") and folded(later.text("Was")) == folded(card.text(key)):
                edits.put(later, edits.form(later).setting("Was", value))


def add_block(edits: Edits, form: Form, home: Home) -> None:
    is_a_row = form.kind == "Card" and edits.folder.sheet_of(str(edits.folder.path / home.file))
    edits.add(reading_set_apart(edits, None, form, in_a_block_file=False) if is_a_row else form, home)


def _keys_set_by(erratum: Block) -> list[str]:
    return [folded(field.key) for field in settings(erratum)] + ["name"] * bool(erratum.get("Name"))


def record_erratum(edits: Edits, card: Block, form: Form, reason: str, home: Home) -> None:
    """It has today's date, unless that would put it ahead of an earlier erratum of this card."""
    erratum, today = erratum_for(card, with_reading(card, edits.sources), form, reason), datetime.date.today()
    own = [one.erratum for one in corrections_of(card, edits.sources) if edits.sources.owns(one.erratum)]
    if all(date_of(one) <= today for one in own):
        erratum = evolve(erratum, entries=(("Date", today.isoformat()), *erratum.entries))
    edits.add(erratum, home)


def duplicate(block: Block, sources: Sources) -> Form:
    """A twin under a name that is free."""
    taken = {folded(name) for one in sources.of_kind(block.kind) for name in (one.name, one.id)}
    names = (f"{block.name} copy" + f" {n}" * (n > 1) for n in count(1))
    form = with_reading(block, sources) if block.kind == "Card" else Form.of(block)
    entries = tuple(entry for entry in form.entries if entry[0].casefold() not in ("id", "plural"))
    return Form(block.kind, next(name for name in names if folded(name) not in taken), entries)
