"""The layout editor: a game's boxes, moved and bound to columns over a real card, and its styles, colours and fonts."""

from collections.abc import Sequence

from attrs import asdict, frozen
from starlette.responses import Response

from cardlang.authoring.artwork import FONT_FOLDER, families_in
from cardlang.authoring.homes import homes_for
from cardlang.authoring.layout_edits import Arrangement, Placed, own_look, save_arrangement
from cardlang.authoring.style_boxes import not_shown, style_as_boxes, style_of, with_a_new_box
from cardlang.diagnostics import Diagnostic, InputError
from cardlang.press.column_places import PRIVATE
from cardlang.press.deck_colours import COLOURS
from cardlang.press.looks import STYLES
from cardlang.press.ornament import PATTERNS
from cardlang.press.sizes import CARDS, SAFE, lengths
from cardlang.press.typst_assets import built_in_icons
from cardlang.sources.rewriting import Form
from cardlang.studio.loaded import LARGE, draw
from cardlang.studio.pages.drafts import pictured
from cardlang.studio.web import Json, Routes, Studio, page, saved
from cardlang.studio.workshop import Workshop

routes = Routes()


@frozen
class Arranged:
    boxes: tuple[Placed, ...]  # and layouts
    versions: dict[str, str]
    card: str = ""
    back: bool = False


def _home(workshop: Workshop) -> str:
    design = workshop.current().design
    return homes_for("Box" if design.sources.of_kind("Box") else "Layout", workshop.folder, design)[0].file


def _framed(placed: Sequence[Placed]) -> list[Json]:
    def frame(form: Form) -> list[float]:
        values = {key.casefold(): value for key, value in form.entries}
        return [*(lengths(values.get("at", ""), 2) or (5, 5)), *(lengths(values.get("size", ""), 2) or (20, 10))]

    return [asdict(one) | {"frame": frame(one.form)} for one in placed]


@routes.get("/layout")
def layout(studio: Studio) -> Response:
    workshop = studio.workshop
    loaded, home = workshop.current(), _home(workshop)
    placed = own_look(workshop.folder, loaded.design)
    if not any(one.form.kind == "Layout" and "For" not in dict(one.form.entries) for one in placed):
        placed.insert(0, Placed(home, "", Form("Layout", "Every card")))
    own = [card for card, _ in loaded.design.own_cards() if card.face.id in loaded.faces]
    keys = (field.key for card in own for field in card.block.fields if field.key.casefold() != PRIVATE)
    versions = {file: workshop.folder.read(file).version for file in {home, *(one.file for one in placed)}}
    return page(
        studio,
        "layout",
        cards=own,
        fullest=max(own, key=lambda card: len(card.block.fields), default=None),
        columns=list(dict.fromkeys(["Name", "Types", "Text", "Text, Flavour", *keys, "Deck", "Mark", "Footnote"])),
        fonts=["serif", "modern", "mono", *families_in(workshop.folder.path / FONT_FOLDER)],
        icons=sorted({*built_in_icons(), *(icon.name for icon in loaded.look.icons)}),
        styles=list(STYLES),
        patterns=list(PATTERNS),
        sizes=[name + way for name in CARDS for way in ("", " landscape")],
        data={"boxes": _framed(placed), "versions": versions, "home": home, "colours": COLOURS, "safe": SAFE},
    )


@routes.post("/layout/preview", waits=False)
def preview(studio: Studio, asked: Arranged) -> Json:
    """The face, its size and style, the names of the boxes that are for this card, and where each mistake is."""
    with studio.turn():
        loaded = studio.workshop.current()
        face, arrangement = loaded.face(asked.card), Arrangement(asked.boxes, studio.workshop.folder, loaded.design)
    look, data, found = arrangement.look, None, list[Diagnostic]()
    try:
        picture = draw(face, look, LARGE, asked.back)
        data, found = picture.data, list(picture.diagnostics)
    except InputError as mistake:
        found = list(mistake.diagnostics)
    found = list(dict.fromkeys([*arrangement.mistakes, *found, *not_shown([face], look)]))
    drawn, size = pictured(data, found), look.layout_for(face).card
    for told, one in zip(drawn["mistakes"], found, strict=True):
        told["place"] = arrangement.place(one)
    hidden = {box.name for box in look.boxes} - {
        b.name for b in look.boxes_for(face, "back" if asked.back else "front")
    }
    return drawn | {"size": [size.width, size.height], "hidden": sorted(hidden), "style": style_of(face, look)}


@frozen
class Adding(Arranged):
    whole_style: bool = False


@routes.post("/layout/add")
def add(studio: Studio, asked: Adding) -> Json:
    """One box, or a box for each part of the card's style."""
    workshop = studio.workshop
    loaded, home = workshop.current(), _home(workshop)
    look, faces = Arrangement(asked.boxes, workshop.folder, loaded.design).look, list(loaded.faces.values())
    face = loaded.face(asked.card)
    if asked.whole_style:
        return {"boxes": _framed(style_as_boxes(asked.boxes, faces, look, home, face))}
    return {"boxes": _framed(with_a_new_box(asked.boxes, faces, look, home, face, asked.back))}


@routes.post("/layout/save")
def save(studio: Studio, asked: Arranged) -> Json:
    with studio.workshop.changing() as edits:
        save_arrangement(edits, asked.boxes, asked.versions)
        return saved(edits.save("Edit the layout"))
