"""What the editor's buttons do: save, rename, duplicate, delete, and record an erratum."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from cardlang.authoring.card_edits import add_block, duplicate, record_erratum
from cardlang.authoring.card_mentions import dependents_of, follow_rename, mentions_of, name_taken, translations_of
from cardlang.authoring.edits import Edits, Home
from cardlang.authoring.homes import homes_for
from cardlang.diagnostics import InputError, error
from cardlang.sources.blocks import Block
from cardlang.sources.games import corrections_of, printed_card
from cardlang.sources.rewriting import Form
from cardlang.studio.pages.drafts import Edit
from cardlang.studio.pages.editor import href
from cardlang.studio.subjects import Address, Subject, address_of
from cardlang.studio.web import Json, Routes, Studio, html, saved

routes = Routes()
_LISTS = {"Card": "/", "Erratum": "/errata", "Ruling": "/rulings", "Layout": "/layout", "Question": "/odds"}


@contextmanager
def _editing(studio: Studio, asked: Edit) -> Iterator[tuple[Subject, Edits]]:
    with studio.workshop.changing() as edits:
        subject = Subject(studio.workshop, asked.address)
        subject.require_unchanged(asked.version)
        yield subject, edits


def _home(subject: Subject, kind: str, wanted: str = "") -> Home:
    homes = homes_for(kind, subject.folder, subject.loaded.design)
    return next((home for home in homes if str(home) == wanted), homes[0])


def _new_name(subject: Subject, form: Form) -> str:
    """Of a card that is being renamed."""
    name = " ".join(form.name.split())
    return name if subject.card and subject.block and name != subject.card.name else ""


def _opened(studio: Studio, subject: Subject, form: Form, home: Home) -> str:
    """The page of what has just been saved."""
    name = dict(form.entries).get("Id", "").strip() or " ".join(form.name.split())
    if not form.kind or (subject.block and name == subject.address.id):
        return href(subject.address)
    if form.kind == "Card":
        cards = studio.workshop.current().blocks
        found = name if name in cards else next((one for one in cards if cards[one].name == form.name.strip()), None)
        return href(address_of(studio.workshop, found)) if found else "/"
    twins = [one for one in subject.folder.blocks(home.file) if (one.kind, one.id) == (form.kind, name)]
    return href(Address(home.file, form.kind, name, len(twins) - 1))


@routes.post("/edit/mentions")
def mentions(studio: Studio, asked: Edit) -> Json:
    """What would follow a card's new name."""
    subject = Subject(studio.workshop, asked.address)
    design, name = subject.loaded.design, _new_name(subject, asked.form)
    if not (subject.card and name) or name_taken(asked.form, subject.card, design.sources):
        return {"html": ""}
    edits = Edits(studio.workshop.history, design.sources)
    subject.put(edits, asked.form, _home(subject, "Card"))
    found = list(mentions_of(subject.card, name, edits, design))
    lists = [file for file, _ in translations_of(subject.card, design.sources)]
    shown = html(studio, "mentions", mentions=found, translations=lists, was=subject.card.name, name=name)
    return {"html": shown if found or lists else ""}


@routes.post("/edit/save")
def save(studio: Studio, asked: Edit) -> Json:
    with _editing(studio, asked) as (subject, edits):
        form, design, name = asked.form, subject.loaded.design, " ".join(asked.form.name.split())
        if (taken := name_taken(form, subject.block, design.sources)) and taken.severity == "error":
            raise InputError(taken)
        home = Home(asked.address.file) if asked.address.file else _home(subject, form.kind, asked.home)
        subject.put(edits, form, home)
        label = f"Edit {name}" if subject.block or not form.kind else f"Add {name} to {home}"
        if subject.block and name != subject.block.name:
            label = f"Rename {subject.block.name} to {name}"
        if subject.card and _new_name(subject, form):
            follow_rename(subject.card, name, edits, design, asked.follow)
        return saved(edits.save(label)) | {"href": _opened(studio, subject, form, home)}


def _required(subject: Subject) -> Block:
    if subject.block is None:
        raise error("missing-file", "This has not been saved, or is no longer here")
    return subject.block


@routes.post("/edit/duplicate")
def twin(studio: Studio, asked: Edit) -> Json:
    with _editing(studio, asked) as (subject, edits):
        form = duplicate(block := _required(subject), edits.sources)
        home = Home(asked.address.file) if asked.address.file else _home(subject, "Card", str(subject.home))
        add_block(edits, form, home)
        change = edits.save(f"Duplicate {block.name}")
        fresh = Subject(studio.workshop, evolve(asked.address, id=""))
        return saved(change, f'Added "{form.name}".') | {"href": _opened(studio, fresh, form, home)}


@routes.post("/edit/dependents")
def dependents(studio: Studio, asked: Address) -> Json:
    subject = Subject(studio.workshop, asked)
    found = dependents_of(block := _required(subject), subject.folder, subject.loaded.design)
    return {"html": html(studio, "dependents", block=block, found=found, home=subject.home)}


@routes.post("/edit/delete")
def delete(studio: Studio, asked: Edit) -> Json:
    with _editing(studio, asked) as (subject, edits):
        block = _required(subject)
        own = dependents_of(block, subject.folder, subject.loaded.design).own if not asked.address.twin else ()
        for one in (printed_card(block, edits.sources), *own):
            edits.put(one, None)
        change = edits.save(f"Delete {block.name}")
        return saved(change, f'Deleted "{block.name}".') | {"href": _LISTS.get(block.kind, "/rules")}


@routes.post("/edit/erratum")
def erratum(studio: Studio, asked: Edit) -> Json:
    with _editing(studio, asked) as (subject, edits):
        if subject.card is None or (asked.address.file and corrections_of(subject.card, edits.sources)):
            raise error("unknown-target", "Only a card as the game now has it can be corrected", None, "Open it again.")
        record_erratum(edits, subject.card, asked.form, asked.reason, _home(subject, "Erratum"))
        return saved(edits.save(f"Record an erratum for {subject.card.name}")) | {"href": "/errata"}
