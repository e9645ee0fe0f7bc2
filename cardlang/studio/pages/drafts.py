"""What the editor asks after each key: a draft's meaning, its mistakes, its face, and the words that can follow."""

import base64
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from attrs import asdict, evolve, frozen

from cardlang.authoring.card_mentions import name_taken
from cardlang.authoring.drafts import DRAFT, Proofread
from cardlang.compile.rewording import before_each_wording
from cardlang.diagnostics import Diagnostic, InputError, has_errors
from cardlang.language_service.completion import STARTS
from cardlang.language_service.quick_fixes import stretch_of
from cardlang.press.look_blocks import look_of
from cardlang.press.looks import Audience, Trait
from cardlang.press.previews import draft_face
from cardlang.press.print_checks import look_mistakes
from cardlang.review.mentions import Mentions
from cardlang.sources.blocks import Block, read_blocks
from cardlang.sources.rewriting import NAME, Draft, Form
from cardlang.studio.advice import advice
from cardlang.studio.loaded import LARGE, Loaded, draw
from cardlang.studio.subjects import Address, Subject
from cardlang.studio.web import Json, Routes, Studio, html
from cardlang.studio.workshop import Workshop
from cardlang.suggest.failures import interruptible, plainly

routes = Routes()
_WORDS = ("Verb", "Term", "Keyword", "Type", "State", "Zone", "Stat", "Counter", "Fact", "Phase", "Test", "Deck")
_MOST_MISTAKES = 50


@frozen
class Edit:
    """`home` is the file and tab chosen for a new block. `follow` are the mentions to follow a card's new name."""

    address: Address
    form: Form
    version: str = ""
    reason: str = ""
    home: str = ""
    follow: tuple[str, ...] | None = None


@frozen
class Typed:
    key: str
    text: str
    kind: str = ""


class _Overtaken(Exception):
    pass


def _units(text: str, offset: int) -> int:
    """A browser counts an emoji as two characters."""
    return len(text[:offset].encode("utf-16-le", "replace")) // 2


def _glance(studio: Studio, asked: Edit) -> tuple[Subject, Draft, Proofread]:
    """Mistakes are only named, since trying fixes can take far longer than a key may wait."""
    return _last_glance(studio.workshop, studio.workshop.stamp(), asked)


@lru_cache(maxsize=1)
def _last_glance(workshop: Workshop, stamp: str, asked: Edit) -> tuple[Subject, Draft, Proofread]:
    """Kept, since a draft's face is asked for straight after its meaning."""
    with plainly():
        return _proofread(workshop, asked)


def _proofread(workshop: Workshop, asked: Edit) -> tuple[Subject, Draft, Proofread]:
    subject = Subject(workshop, asked.address)
    draft = subject.draft(evolve(asked.form, name=asked.form.name.strip() or f"New {asked.form.kind.lower()}"))
    marked = subject.card is not None and any(field.value.marked for field in subject.card.fields)
    return subject, draft, subject.loaded.proofreader.read(draft.text, subject.stands_for, marked)


def _mistake(one: Diagnostic, draft: Draft, form: Form) -> Json:
    told: Json = {"severity": one.severity, "message": one.message, "hint": advice(one)}
    if one.location.file != DRAFT:
        return told | {"message": f"{one.message} ({one.location})" if one.location.file else one.message}
    for block in read_blocks(one.definition or "", DRAFT, []):
        told["definition"] = asdict(Form.of(block))
    told |= {"readings": one.readings} if one.readings else {}
    if place := draft.place(one.location):
        entry, start, end = place
        value = form.name if entry == NAME else form.entries[entry][1]
        told |= {"entry": entry, "start": _units(value, start), "end": _units(value, end)}
        if one.fix and (begins := draft.place(one.fix.at)) and (stretch := stretch_of(one.fix, value, begins[1])):
            told["fix"] = [*(_units(value, offset) for offset in stretch), one.fix.words]
        elif one.code == "lapsed-reading":
            told |= {"fix": [0, _units(value, len(value)), ""], "hint": ""}
    # Its buttons say all that such a hint does.
    is_offered = ("fix" in told and one.fix and one.hint == one.fix.question) or ("entry" in told and one.readings[1:])
    return told | {"hint": ""} if is_offered else told


def _words_in(blocks: Sequence[Block], loaded: Loaded) -> list[Block]:
    known = [block for block in loaded.design.sources.blocks if block.kind in _WORDS and block.name != "card"]
    mentions = Mentions(known, blocks[:1], (*STARTS, "types"))
    return [block for block in known if mentions.of(block)]


@routes.post("/edit/check")
def check(studio: Studio, asked: Edit) -> Json:
    subject, draft, found = _glance(studio, asked)
    return _told(studio, asked, subject, draft, found) | {"unsettled": found.explain is not None}


@routes.post("/edit/mend")
def mend(studio: Studio, asked: Edit) -> Json:
    """A check with fixes, advice and the whole explanation. It gives way to any other call, by answering nothing."""

    def give_way() -> None:
        if studio.queue:
            raise _Overtaken

    try:
        with interruptible(give_way):
            subject, draft, found = _glance(studio, asked)
            if found.diagnostics:
                subject, draft, found = _proofread(studio.workshop, asked)
            told = _told(studio, asked, subject, draft, found)
            if found.explain:
                with before_each_wording(give_way):
                    told["meaning"], told["notes"] = found.explained()
            return told
    except _Overtaken:
        return {}


def _told(studio: Studio, asked: Edit, subject: Subject, draft: Draft, found: Proofread) -> Json:
    loaded, diagnostics = subject.loaded, found.diagnostics
    on_disk = subject.block is not None  # another program may be halfway through a save
    if subject.card and on_disk and asked.form.name and _filled(asked.form) == _filled(subject.form):
        # The design checks need the whole game, so they speak only of the card as it is saved.
        told = {one.message for one in diagnostics}
        saved = (one for one in loaded.by_card().get(subject.card.name, ()) if one.message not in told)
        diagnostics = diagnostics + [Diagnostic(one.severity, one.code, one.message, hint=one.hint) for one in saved]
    mistakes = [_mistake(one, draft, asked.form) for one in diagnostics[:_MOST_MISTAKES]]
    if not asked.address.id:
        mistakes = [*_while_new(mistakes, diagnostics, asked.form)]
    if taken := name_taken(asked.form, subject.block, loaded.design.sources):
        under = {"entry": NAME, "start": 0, "end": _units(asked.form.name, len(asked.form.name))}
        mistakes.insert(0, _mistake(taken, draft, asked.form) | under)
    return {
        "meaning": found.meaning,
        "mistakes": mistakes,
        "words": html(studio, "words", words=_words_in(found.blocks, loaded) if asked.address.kind else []),
    }


def _while_new(mistakes: list[Json], diagnostics: Sequence[Diagnostic], form: Form) -> Iterator[Json]:
    """What has not been written yet is no mistake."""
    for told, one in zip(mistakes, diagnostics, strict=False):
        if not form.kind or (_filled(form) and (form.name.strip() or told.get("entry") != NAME)):
            yield told | {"severity": "note"} if one.code == "missing-key" and form.kind else told


def _filled(form: Form) -> list[tuple[str, str]]:
    return [(key, value) for key, value in (("", form.name), *form.entries) if value.strip()]


@routes.post("/edit/face", waits=False)
def face(studio: Studio, asked: Edit) -> Json:
    with studio.turn():
        subject, _, found = _glance(studio, asked)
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


@routes.post("/edit/complete", waits=False)
def complete(studio: Studio, asked: Typed) -> Json:
    completions = studio.workshop.current().completions
    found = completions.in_value(asked.key, asked.text, asked.kind)
    offers = [{"phrase": one.phrase, "start": _units(asked.text, one.start)} for one in found]
    # After a whole word, Tab and Enter must do what they usually do.
    typed = [asked.text[one.start :] for one in found[:1]] + asked.text.split()[-1:]
    return {"offers": offers, "whole": any(map(completions.is_whole, typed))}
