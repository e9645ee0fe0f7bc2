"""A game's reference as a PDF."""

import re
from pathlib import Path
from textwrap import dedent

from attrs import asdict

from cardlang.diagnostics import Diagnostic, Location
from cardlang.press import ornament
from cardlang.press.card_text import plain
from cardlang.press.contents import Deck, Face, Reference
from cardlang.press.deck_colours import deck_livery
from cardlang.press.faces import printed
from cardlang.press.glyphs import strings_in, worded
from cardlang.press.sizes import paper_size
from cardlang.press.typesetting import Json
from cardlang.press.writing_systems import runs_leftwards


def reference_pdf(reference: Reference, paper: str = "a4", fonts: Path | None = None) -> bytes:
    """`fonts` is a folder of the game's own."""
    return worded("reference.typ.j2", {"paper": paper_size(paper)}, _reference_json(reference), fonts)[0].pdf(
        tagged=True
    )


def reference_warnings(reference: Reference, fonts: Path | None = None) -> tuple[Diagnostic, ...]:
    """What `reference_pdf` cannot draw."""
    _, spares = worded("reference.typ.j2", {}, data := _reference_json(reference), fonts)
    return tuple(spares.warnings("The reference", " ".join(strings_in(data)), Location()))


def _reference_json(reference: Reference) -> Json:
    data = asdict(reference, filter=lambda attribute, _: attribute.name != "decks")
    data["decks"] = [_deck_json(deck) for deck in reference.decks]
    for rule in (*data["phases"], *data["rules"], *data["options"], *data["scenarios"]):
        rule["text"] = laid_out(rule["text"])
    for term in (*data["glossary"], *data["tests"]):
        term["definition"] = laid_out(term["definition"])
    for ruling in data["rulings"]:
        ruling["steps"] = [(heading, laid_out(text)) for heading, text in ruling["steps"]]
    for erratum in data["errata"]:
        for change in erratum["changes"]:
            change.update(old=laid_out(change["old"]), new=laid_out(change["new"]))
    return data


def _deck_json(deck: Deck) -> Json:
    livery = deck_livery(deck.faces[0].position, deck.faces[0].accent) if deck.faces else deck_livery(0)
    described = {"name": deck.name, "size": deck.size, "source": deck.source, "emblem": ornament.emblem(livery.emblem)}
    return described | livery.as_json() | {"note": deck.note, "faces": [_face_json(face) for face in deck.faces]}


def _face_json(face: Face) -> Json:
    return {
        "name": face.name,
        "copies": face.copies,
        "types": face.types,
        "stats": [{"label": key, "value": printed(value), "ringed": key in face.ringed} for key, value in face.stats],
        "text": [[(run.text, run.style) for run in paragraph] for paragraph in face.all_text if paragraph],
        "leftwards": bool(runs_leftwards(f"{plain(face.all_text)} {face.flavour}")),
        "flavour": face.flavour,
        "corner": face.corner,
        "source": face.source,
        "revised": face.has_erratum,
        "corrections": face.corrections,
        "rulings": face.some_rulings,
    }


def laid_out(text: str) -> list[Json]:
    """Each line with its depth and marker, since spaces do not line up in proportional type."""
    lines = []
    indents = [0]
    for line in dedent(text.expandtabs(4)).strip("\n").splitlines():
        words = line.strip()
        if words:
            indent = len(line) - len(line.lstrip())
            indents = [outer for outer in indents if outer < indent] + [indent]
        bullet = re.match(r"- +", words)
        lines.append(
            {
                "depth": len(indents) - 1,
                "bullet": bool(bullet),
                "text": words[bullet.end() if bullet else 0 :],
            }
        )
    return lines
