"""Starts a layout of boxes from what the cards show now, so that nothing goes missing from them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from cardlang.authoring.layout_edits import Placed
from cardlang.diagnostics import Diagnostic, error
from cardlang.press import ornament
from cardlang.press.contents import Face
from cardlang.press.deck_colours import deck_livery
from cardlang.press.looks import Look
from cardlang.press.sizes import SAFE
from cardlang.sources.rewriting import Form
from cardlang.spelling import folded

Frame = tuple[float, float, float, float]
_STATS_IN_A_ROW = 3
_SPINE = 11  # millimetres


def style_of(face: Face, look: Look) -> str:
    layout = look.layout_for(face)
    return "template" if layout.template else layout.style or ("blank" if look.boxes_for(face, "front") else "banner")


def shown_by_a_style(face: Face) -> list[str]:
    labels = [label for label, _ in (*face.stats, *face.details)]
    parts = ("Name", "Types", "Text", "Flavour", "Art", "Mark", "Deck", "Footnote")
    return [*labels, *(part for part in parts if face.column(part))]


def not_shown(faces: Sequence[Face], look: Look) -> Iterator[Diagnostic]:
    """A note of each column that a style would print, and that no box does."""
    missing: dict[str, list[Face]] = defaultdict(list)
    for face in (face for face in faces if style_of(face, look) == "blank"):
        boxes = look.boxes_for(face, "front")
        named = [name for box in boxes for name in (*box.shows, box.times, box.icon.name if box.icon else "")]
        placed = set(map(folded, (*named, *(look.layout_for(face).hide or ()))))
        for label in (label for label, _ in (*face.stats, *face.details) if folded(label) not in placed):
            missing[label].append(face)
    for label, some in missing.items():
        message = f'No box shows the {label} of "{some[0].name}"' + f" and {len(some) - 1:,} more" * (len(some) > 1)
        hint = f'Add a box that shows it. To leave it off, write "Hide: {label}" in a layout.'
        yield Diagnostic("note", "not-shown", message, hint=hint)


def with_a_new_box(
    placed: Sequence[Placed], faces: Sequence[Face], look: Look, home: str, face: Face, back: bool
) -> list[Placed]:
    """A card with a box and no style is blank, so the cards that have the usual style are first given it by name."""
    usual = [one for one in faces if style_of(one, look) == "banner" and not look.layout_for(one).style]
    placed = _styled(placed, "banner", usual, faces, look, home) if usual and not back else placed
    size = look.layout_for(face).card
    frame = (size.width / 4, size.height * 0.36, size.width / 2, 9)
    return _added(placed, [_box("New box", frame, Shows="Name", Fill="white", Side="back" * back)], home)


def style_as_boxes(placed: Sequence[Placed], faces: Sequence[Face], look: Look, home: str, face: Face) -> list[Placed]:
    """For each card that has the style and the size of this one. The boxes that there are already stay on top."""
    style, size = style_of(face, look), look.layout_for(face).card
    if style in ("blank", "template"):
        raise error("bad-value", "This card has no built-in style to turn into boxes")
    alike = [one for one in faces if (style_of(one, look), look.layout_for(one).card) == (style, size)]
    placed = _styled(placed, "blank", alike, faces, look, home)
    whole = _added(placed, list(_Tracing(alike, faces, look, style).boxes()), home)
    return [*whole[len(placed) :], *placed]


def _styled(
    placed: Sequence[Placed], style: str, some: Sequence[Face], faces: Sequence[Face], look: Look, home: str
) -> list[Placed]:
    layouts = [one for one in placed if one.form.kind == "Layout" and not one.removed]
    general = [one for one in layouts if not dict(one.form.entries).get("For")]
    outranked = any(one.style and one.audience.traits for one in look.layouts)
    if general and len(some) == len(faces) and not outranked:
        return [evolve(one, form=one.form.setting("Style", style)) if one is general[-1] else one for one in placed]
    audience = _audience(some, faces) or _listed(some, faces) * outranked
    return _added(placed, [Form("Layout", f"{style.capitalize()} cards", (("For", audience), ("Style", style)))], home)


def _added(placed: Sequence[Placed], forms: Sequence[Form], home: str) -> list[Placed]:
    whole = list(placed)
    for form in forms:
        taken = {folded(one.form.name) for one in whole if one.form.kind == form.kind}
        names = (form.name + f" {n}" * (n > 1) for n in range(1, len(taken) + 2))
        whole.append(Placed(home, "", evolve(form, name=next(name for name in names if folded(name) not in taken))))
    return whole


def _audience(some: Sequence[Face], faces: Sequence[Face]) -> str:
    return "" if len(some) == len(faces) else _listed(some, faces)


def _listed(some: Sequence[Face], faces: Sequence[Face]) -> str:
    """By deck or by type where that picks just these, so that a card that is added later belongs too."""
    ids = {face.id for face in some}
    outside = {name for face in faces if face.id not in ids for name in (face.deck, *face.types)}
    names = (next((n for n in (*face.types, face.deck) if n and n not in outside), face.id) for face in some)
    return ", ".join(dict.fromkeys(names))


def _box(name: str, frame: Frame, **values: str) -> Form:
    x, y, width, height = (f"{round(length * 2) / 2:g}" for length in frame)
    entries = {key.replace("_", " "): value for key, value in values.items() if value}
    return Form("Box", name, (*entries.items(), ("At", f"{x}, {y}"), ("Size", f"{width} x {height}")))


class _Tracing:
    """Boxes where a built-in style has its parts. A style sizes each part card by card, and a box is one size."""

    def __init__(self, some: Sequence[Face], faces: Sequence[Face], look: Look, style: str) -> None:
        self.faces, self.look, self.style, self.layouts = faces, look, style, {f.id: look.layout_for(f) for f in some}
        self.some, self.size = some, self.layouts[some[0].id].card
        self.left = SAFE + 1 + _SPINE * (style == "spine")
        self.width = self.size.width - self.left - SAFE - 1
        self.showing: dict[str, list[Face]] = defaultdict(list)
        self.hiding: dict[str, set[str]] = defaultdict(set)
        for face in some:
            hidden = set(map(folded, self.layouts[face.id].hide or ()))
            for label in shown_by_a_style(face):
                if folded(label) in hidden:
                    self.hiding[label].add(face.id)
                else:
                    self.showing[label].append(face)

    def boxes(self) -> Iterator[Form]:
        width, height, banner = self.size.width, self.size.height, self.style == "banner"
        on_the_frame = {"Fill": "card" * banner}
        stats = [label for label in self._labels(lambda face: face.stats) if label in self.showing]
        details = [label for label in self._labels(lambda face: face.details) if label in self.showing]
        corner = self._corner(stats)
        yield from self._frame()
        before = 11.5 * bool(corner and self.style != "spine")
        title = (self.left + before, SAFE, self.width - before - 7 * ("Mark" in self.showing), 10.5)
        yield from self._showing("Title", title, "Name", Text_size="13.5", Lettering="bold", **on_the_frame)
        yield from self._showing("Mark", (width - SAFE - 7, SAFE, 7, 10.5), "Mark", Text_size="15", **on_the_frame)
        if corner:
            stats.remove(corner)
            disc = {"Fill": "white", "Outline": "card", "Rounding": "2", "Lettering": "bold", "Text_size": "9"}
            yield from self._showing(corner, (SAFE, SAFE, 10.5, 10.5), corner, Says=corner, **disc)
        top, bottom = SAFE + 11.5, height - SAFE - 4
        rows = [stats[at : at + _STATS_IN_A_ROW] for at in range(0, len(stats), _STATS_IN_A_ROW)]
        lengths = {label: self._longest(label) for label in ("Text", *details, "Flavour") if label in self.showing}
        kinds = 0 if "Types" not in self.showing else 5 if self._longest("Types") < self.width / 1.6 else 8
        room = bottom - top - kinds - 6 * len(rows)
        needed = sum(4 + 3.2 * length / (self.width / 1.4) for length in lengths.values())
        picture = 0 if self.style == "low-ink" else round(min(max(room - needed, room / 4), room * 0.6))
        if picture:
            yield from self._pictures((self.left - 1, top, self.width + 2, picture))
        top += picture
        if kinds:
            band = {"Fill": "card" * (self.style != "low-ink"), "Text_size": "8.5", "Lettering": "small capitals"}
            yield from self._showing("Kinds", (self.left - 1, top, self.width + 2, kinds), "Types", **band)
            top += kinds
        for row in rows:
            for at, stat in enumerate(row):
                cell = (self.left + at * self.width // len(row), top, self.width // len(row), 6)
                yield from self._showing(stat, cell, stat, Says=stat, Lettering="bold")
            top += 6
        shares = {label: 40 + length for label, length in lengths.items()}
        tall = {label: (bottom - top) * share / sum(shares.values()) * 2 // 1 / 2 for label, share in shares.items()}
        for label in lengths:
            words = {"Says": f"{label}:" * (label in details), "Lettering": "italic" * (label == "Flavour")}
            size = "8" if label == "Flavour" else "10"
            yield from self._showing(label, (self.left, top, self.width, tall[label]), label, Text_size=size, **words)
            top += tall[label]
        for at, (label, side) in enumerate((("Deck", "left"), ("Footnote", "right"))):
            foot = (self.left + at * self.width // 2, bottom + 0.5, self.width // 2, 3)
            yield from self._showing(label, foot, label, Text_size="6.5", Align=side, **on_the_frame)

    def _labels(self, of: Callable[[Face], Sequence[tuple[str, object]]]) -> list[str]:
        return list(dict.fromkeys(label for face in self.some for label, _ in of(face)))

    def _longest(self, label: str) -> int:
        return max(len(face.column(label)) for face in self.showing[label])

    def _corner(self, stats: Sequence[str]) -> str | None:
        face = self.some[0]
        wanted = self.layouts[face.id].corner if self.layouts[face.id].corner is not None else face.lead
        short = (stat for stat in stats if len(stat) <= 5 and self._longest(stat) <= 3)
        return next((stat for stat in short if wanted is None or folded(stat) == folded(wanted)), None)

    def _showing(self, name: str, frame: Frame, label: str, **values: str) -> Iterator[Form]:
        if label in self.showing or (label == "Footnote" and label not in self.hiding):
            audience = [face for face in self.some if face.id not in self.hiding[label]]
            yield _box(name, frame, For=_audience(audience, self.faces), Shows=label, **values)

    def _frame(self) -> Iterator[Form]:
        width, height, everyone = self.size.width, self.size.height, _audience(self.some, self.faces)
        if self.style != "banner":
            yield _box("Frame", (2.5, 2.5, width - 5, height - 5), For=everyone, Outline="card", Rounding="2")
        if self.style == "spine":
            yield _box("Spine", (2.5, 2.5, _SPINE + 0.5, height - 5), For=everyone, Fill="card", Rounding="2")
            along = (2.5 + _SPINE / 2 - (height - 24) / 2, (height + 12) / 2 - 4, height - 24, 8)
            yield from self._showing("Spine title", along, "Name", Turn="90", Fill="card", Align="left", Text_size="12")
        elif self.style == "banner":
            plain = [face for face in self.some if not (one := self.layouts[face.id].background) or not one.is_picture]
            if plain:
                yield _box("Frame", (0, 0, width, height), For=_audience(plain, self.faces), Fill="card")
            panel = (SAFE, SAFE + 11.5, width - 2 * SAFE, height - 2 * SAFE - 15.5)
            for paper, audience in self._groups(self._paper):
                yield _box("Panel", panel, For=audience, Fill=paper, Rounding="1.5")

    def _paper(self, face: Face) -> str:
        background = self.layouts[face.id].background
        return background.name if background and not background.is_picture else "white"

    def _pictures(self, frame: Frame) -> Iterator[Form]:
        """A card's own art lies over what it has without any."""
        x, y, width, height = frame
        for name, audience in self._groups(lambda face: "" if face.cell("Art") else self._emblem(face)):
            yield _box("Emblem", (x, y + height / 5, width, height * 0.6), For=audience, Icon=name, Colour="card")
        for name, audience in self._groups(lambda face: art.name if (art := self.layouts[face.id].art) else ""):
            yield _box("Usual picture", frame, For=audience, Picture=name)
        audience = _audience([face for face in self.some if face.id not in self.hiding["Art"]], self.faces)
        yield _box("Picture", frame, For=audience, Picture="Art")

    def _emblem(self, face: Face) -> str:
        layout = self.layouts[face.id]
        usual = ornament.EMBLEMS[deck_livery(face.position, face.accent).emblem]
        return "" if layout.art else layout.emblem.name if layout.emblem else usual

    def _groups(self, value_of: Callable[[Face], str]) -> Iterator[tuple[str, str]]:
        """Each value that some cards have, with whom it is for."""
        groups = defaultdict(list)
        for face in self.some:
            groups[value_of(face)].append(face)
        yield from ((value, _audience(some, self.faces)) for value, some in groups.items() if value)
