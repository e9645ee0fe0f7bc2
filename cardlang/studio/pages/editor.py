"""The editor: a card, a rule, a ruling or an erratum as a form, with its face, its meaning and its mistakes."""

import base64
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from attrs import asdict, evolve, frozen
from starlette.responses import RedirectResponse, Response

from cardlang.compiler.schema import EVERYWHERE, KEYS
from cardlang.diagnostics import Diagnostic, InputError, error, has_errors
from cardlang.press.look_blocks import look_of
from cardlang.press.looks import Audience, Trait
from cardlang.press.previews import draft_face
from cardlang.press.readiness import look_mistakes
from cardlang.review.drafts import DRAFT, Proofread, stretch_of
from cardlang.review.mentions import Mentions
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.errata import ERRATUM_KEYS
from cardlang.sources.rewriting import NAME, Draft, Form, erratum_for, rewritten
from cardlang.studio.advice import advice
from cardlang.studio.subjects import Address, Subject, address_at, address_of, home_of
from cardlang.studio.web import Json, Routes, Studio, html, link, page
from cardlang.studio.workshop import LARGE, Loaded, Workshop, draw

routes = Routes()
# The keys whose values are in the language, and where in the grammar each starts.
_STARTS = dict.fromkeys(("text", "does", "set-up", "do", "when"), "text")
_STARTS |= dict.fromkeys(("given", "then", "only if"), "claim") | dict.fromkeys(("usually", "ask", "holds"), "phrase")
_WORDS = ("Verb", "Term", "Keyword", "Type", "State", "Zone", "Stat", "Counter", "Fact", "Phase", "Test", "Deck")
_FIRST_KEYS = {
    "Card": ("Types", "Copies", "Text", "Flavour"),
    "Erratum": ("Text", "Reason"),
    "Ruling": ("Source", "Given", "When", "Then"),
    "Rule": ("Text",),
    "Verb": ("Usually", "Does"),
    "Phase": ("Does",),
    "Term": ("Means",),
    "Keyword": ("Means", "Reminder"),
    "Question": ("Given", "Do", "Ask"),
    "Deck": ("Holds",),
    "Layout": ("For", "Style", "Colour", "Pattern", "Emblem"),
}
_MOST_MISTAKES = 50


@frozen
class Opening(Address):
    """Three other ways to say what is meant: a line of the file, a card, or a kind of block to add."""

    line: int = 0
    card: str = ""
    new: str = ""


@frozen
class Edit:
    address: Address
    form: Form
    version: str = ""
    reason: str = ""


@frozen
class Typed:
    key: str
    text: str


def _units(text: str, offset: int) -> int:
    """A browser counts an emoji as two characters."""
    return len(text[:offset].encode("utf-16-le", "replace")) // 2


def _href(address: Address) -> str:
    return link("/edit", **asdict(address))


@routes.get("/edit")
def edit(studio: Studio, asked: Opening) -> Response:
    workshop, address = studio.workshop, Address(asked.file, asked.kind, asked.id, asked.twin)
    loaded = workshop.current()
    if asked.card:
        card = loaded.cards.get(asked.card)
        return RedirectResponse(_href(address_of(workshop, card) if card else Address("", "Card", asked.card)))
    if asked.new:
        return RedirectResponse(_href(Address(home_of(workshop, asked.new), asked.new)))
    if asked.line and (found := address_at(workshop.folder, asked.file, asked.line)).kind:
        return RedirectResponse(_href(found))
    subject, sources = Subject(workshop, address), loaded.design.sources
    form, card = subject.form, subject.card
    loaded.warm_for_typing()
    stats = list(loaded.design.vocabulary.stats) if loaded.design.vocabulary else []
    keys = [*ERRATUM_KEYS] * (form.kind == "Erratum") + stats * (form.kind in ("Card", "Erratum"))
    keys += [*KEYS.get("Card" if form.kind == "Erratum" else form.kind, ()), *EVERYWHERE]
    first = _FIRST_KEYS.get(form.kind, ()) if not address.id else ("Text",) * (form.kind == "Card")
    if form.kind == "Card" and not address.id:
        first = (*first[:2], *stats[:4], *first[2:])
    errata = [
        one.erratum for one in sources.corrections if card and (one.before.kind, one.before.id) == ("Card", address.id)
    ]
    return page(
        studio,
        "editor",
        address=address,
        form=form,
        card=card,
        keys=list(dict.fromkeys(keys)),
        errata=errata,
        rulings=loaded.rulings.of(card.block) if card else [],
        data={"address": asdict(address), "form": asdict(form), "version": subject.page.version, "first": first}
        | {"line": asked.line, "completed": list(_STARTS) if loaded.design.vocabulary else []},
    )


@routes.post("/edit/current")
def current(studio: Studio, asked: Address) -> Json:
    """What is on disk now. The form is None if the block has gone."""
    subject = Subject(studio.workshop, asked)
    gone = asked.id and not (subject.block if asked.file else subject.card)
    return {"version": subject.page.version, "form": None if gone else asdict(subject.form)}


def _proofread(studio: Studio, asked: Edit) -> tuple[Subject, Draft, Proofread]:
    return _last_read(studio.workshop, studio.workshop.stamp(), asked)


@lru_cache(maxsize=1)
def _last_read(workshop: Workshop, stamp: str, asked: Edit) -> tuple[Subject, Draft, Proofread]:
    """Kept, since a draft's face is asked for straight after its meaning."""
    subject = Subject(workshop, asked.address)
    draft = subject.draft(evolve(asked.form, name=asked.form.name.strip() or f"New {asked.form.kind.lower()}"))
    marked = subject.card is not None and any(field.value.marked for field in subject.card.block.fields)
    return subject, draft, subject.loaded.proofreader.read(draft.text, subject.stands_for, marked)


def _mistake(one: Diagnostic, draft: Draft, form: Form) -> Json:
    told: Json = {"severity": one.severity, "message": one.message, "hint": advice(one)}
    if one.location.file != DRAFT:
        return told | {"message": f"{one.message} ({one.location})" if one.location.file else one.message}
    for block in read_blocks(one.definition or "", DRAFT, []):
        told["definition"] = asdict(Form.of(block))
    if place := draft.place(one.location):
        entry, start, end = place
        value = form.name if entry == NAME else form.entries[entry][1]
        told |= {"entry": entry, "start": _units(value, start), "end": _units(value, end)}
        if one.fix and (begins := draft.place(one.fix.at)) and (stretch := stretch_of(one.fix, value, begins[1])):
            told["fix"] = [*(_units(value, offset) for offset in stretch), one.fix.words]
    # Its button says all that such a hint does.
    return told | {"hint": ""} if "fix" in told and one.fix and one.hint == one.fix.question else told


def _words_in(blocks: Sequence[Block], loaded: Loaded) -> list[Block]:
    known = [block for block in loaded.design.sources.blocks if block.kind in _WORDS and block.name != "card"]
    mentions = Mentions(known, blocks[:1], (*_STARTS, "types", "means"))
    return [block for block in known if mentions.of(block)]


@routes.post("/edit/check")
def check(studio: Studio, asked: Edit) -> Json:
    subject, draft, found = _proofread(studio, asked)
    loaded, diagnostics = subject.loaded, found.diagnostics
    if subject.card and asked.form.name and _filled(asked.form) == _filled(subject.form):
        # The design checks need the whole game, so they speak only of the card as it is saved.
        told = {one.message for one in diagnostics}
        saved = (one for one in loaded.by_card().get(subject.card.name, ()) if one.message not in told)
        diagnostics = diagnostics + [Diagnostic(one.severity, one.code, one.message, hint=one.hint) for one in saved]
    return {
        "meaning": "" if has_errors(found.diagnostics) else found.meaning,
        "mistakes": [_mistake(one, draft, asked.form) for one in diagnostics[:_MOST_MISTAKES]],
        "words": html(studio, "words", words=_words_in(found.blocks, loaded) if asked.address.kind else []),
    }


def _filled(form: Form) -> list[tuple[str, str]]:
    return [(key, value) for key, value in (("", form.name), *form.entries) if value.strip()]


@routes.post("/edit/face", waits=False)
def face(studio: Studio, asked: Edit) -> Json:
    with studio.lock:
        subject, _, found = _proofread(studio, asked)
        loaded = subject.loaded
        if found.card:
            saved = loaded.faces.get(subject.address.id) or loaded.faces.get(found.card.face.id)
            look, drafted = loaded.look, draft_face(loaded.design, found.card, saved)
        elif found.look and loaded.faces and not has_errors(look_mistakes(found.look)):
            look = look_of(found.look)
            drafted = loaded.face(next(chain(_named_in(found.blocks[0], loaded), loaded.faces)))
        else:
            return pictured(None, ())
    try:
        picture = draw(drafted, look, LARGE)
    except InputError as mistake:
        return pictured(None, mistake.diagnostics)
    return pictured(picture.data, [one for one in picture.diagnostics if one.card])


def _named_in(block: Block, loaded: Loaded) -> Iterator[str]:
    """The cards that a layout or a box is plainly for."""
    audience = Audience(tuple(map(Trait, block.items("For"))))
    return (card for card, face in loaded.faces.items() if audience.includes(face))


def pictured(data: bytes | None, diagnostics: Sequence[Diagnostic]) -> Json:
    mistakes = [{"severity": one.severity, "message": one.message, "hint": advice(one)} for one in diagnostics]
    return {"picture": data and f"data:image/png;base64,{base64.b64encode(data).decode()}", "mistakes": mistakes}


@routes.post("/edit/complete")
def complete(studio: Studio, asked: Typed) -> Json:
    completer, start = studio.workshop.current().completer, _STARTS.get(asked.key.casefold(), "text")
    found = completer.following(asked.text, start)
    return {"offers": [{"phrase": one.phrase, "start": _units(asked.text, one.start)} for one in found]}


@routes.post("/edit/save")
def save(studio: Studio, asked: Edit) -> Json:
    subject = Subject(studio.workshop, asked.address)
    return {"href": _href(subject.saved(subject.draft(asked.form).text, asked.version))}


@routes.post("/edit/delete")
def delete(studio: Studio, asked: Edit) -> Json:
    subject = Subject(studio.workshop, asked.address)
    subject.folder.unchanged(asked.address.file, asked.version)
    if subject.block is None:
        raise error("missing-file", "There is nothing here to delete")
    subject.saved("", asked.version)
    return {"href": {"Card": "/", "Erratum": "/errata", "Ruling": "/rulings"}.get(asked.address.kind, "/rules")}


@routes.post("/edit/erratum")
def erratum(studio: Studio, asked: Edit) -> Json:
    workshop = studio.workshop
    subject = Subject(workshop, asked.address)
    if subject.card is None:
        raise error("unknown-target", "Only a card that the game already has can be corrected")
    text = rewritten(erratum_for(subject.card.block, subject.form, asked.form, asked.reason)).text
    new = Subject(workshop, Address(home_of(workshop, "Erratum"), "Erratum"))
    new.saved(text, new.page.version)
    return {"href": "/errata"}
