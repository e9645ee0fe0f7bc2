"""The editor: opens a card, a rule, a ruling or an erratum as a form."""

from itertools import count

from attrs import asdict, evolve, frozen
from starlette.responses import RedirectResponse, Response

from cardlang.authoring.homes import homes_for
from cardlang.authoring.new_block_examples import examples_for
from cardlang.language_service.completion import STARTS
from cardlang.lexicon.schema import EVERYWHERE, KEYS
from cardlang.review.witnesses.examples import example_of
from cardlang.sources.blocks import read_blocks
from cardlang.sources.errata import ERRATUM_KEYS
from cardlang.sources.games import corrections_of, printed_card
from cardlang.sources.rewriting import Form
from cardlang.studio.jobs import Job
from cardlang.studio.subjects import Address, Subject, address_at, address_of
from cardlang.studio.web import Json, Routes, Studio, html, link, page

routes = Routes()


@frozen
class Opening(Address):
    """Three other ways to say what is meant: a line of the file, a card, or a kind of block to add."""

    line: int = 0
    card: str = ""
    new: str = ""
    erratum: bool = False  # the card is opened to be corrected


def href(address: Address, **more: object) -> str:
    return link("/edit", **asdict(address), **more)


@routes.get("/edit")
def edit(studio: Studio, asked: Opening) -> Response:
    workshop, address = studio.workshop, Address(asked.file, asked.kind, asked.id, asked.twin)
    loaded = workshop.current()
    if asked.card:
        return RedirectResponse(href(address_of(workshop, asked.card), erratum=asked.erratum))
    if asked.new:
        return RedirectResponse(href(Address(kind=asked.new)))
    if asked.line and (found := address_at(workshop.folder, asked.file, asked.line)).kind:
        return RedirectResponse(href(found))
    subject, design = Subject(workshop, address), loaded.design
    form, card = subject.form, subject.card
    errata = [one.erratum for one in corrections_of(card, design.sources)] if card else []
    if errata and address.file:
        return RedirectResponse(href(Address("", "Card", address.id)))
    loaded.warm_for_typing()
    stats = list(design.vocabulary.stats) if design.vocabulary else [*examples_for("Card", design)][1:]
    keys = [*ERRATUM_KEYS] * (form.kind == "Erratum") + stats * (form.kind in ("Card", "Erratum"))
    keys += [*KEYS.get("Card" if form.kind == "Erratum" else form.kind, ()), *EVERYWHERE]
    is_new = bool(address.kind and not address.id)
    examples = examples_for(form.kind, design) if is_new else {}
    first = [key for key in examples if key != "Name"] if is_new else ["Text"] * (form.kind == "Card")
    printed = printed_card(card, design.sources) if card else None
    settings = design.sources.list_settings.get(printed.title.file or "") if printed else None
    return page(
        studio,
        "editor",
        address=address,
        form=form,
        card=card,
        printed=printed,
        home=subject.home,
        homes=homes_for(form.kind, workshop.folder, design) if is_new and not address.file else [],
        online=settings and settings.link,
        keys=sorted(dict.fromkeys(keys), key=lambda key: key in (*dict(form.entries), *first)),
        errata=errata,
        correcting=asked.erratum or bool(errata),
        rulings=loaded.rulings.of(card) if card else [],
        data={"address": asdict(address), "form": asdict(form), "version": subject.version, "first": first}
        | {"examples": examples, "line": asked.line, "completed": list(STARTS) if design.vocabulary else []},
    )


@routes.post("/edit/example")
def example(studio: Studio, asked: Address) -> Json:
    """A small position in which the saved card is played, ready to be kept under a name that no ruling has yet."""
    workshop = studio.workshop

    def work(job: Job) -> str:
        shown = example_of(design := workshop.load(), asked.id, workshop.edition.options)
        forms = [Form.of(block) for block in read_blocks(shown.ruling or "", "", [])]
        taken = {block.name for block in design.sources.of_kind("Ruling")}
        names = (f"{form.name} {number}".removesuffix(" 1") for form in forms for number in count(1))
        kept = [asdict(evolve(form, name=next(name for name in names if name not in taken))) for form in forms]
        return html(studio, "example", example=shown, forms=forms, kept=kept)

    return studio.jobs.start(work)


@routes.post("/edit/current")
def current(studio: Studio, asked: Address) -> Json:
    """What is on disk now. The form is None if the block has gone."""
    subject = Subject(studio.workshop, asked)
    return {"version": subject.version, "form": None if asked.id and not subject.block else asdict(subject.form)}
