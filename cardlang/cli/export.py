"""`cardlang export`."""

from pathlib import Path

import click
from attrs import evolve

from cardlang.cli.options import game_options
from cardlang.cli.printing import Choice, choice_options, read_bleed
from cardlang.cli.progress import Ticker
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition
from cardlang.press.shops import DPI, SHOPS
from cardlang.spelling import count

_BLEED = 3


def _address(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    if text is not None and not text.startswith(("http://", "https://", "file:///")):
        raise click.BadParameter('Give the address of a folder, starting with "https://".')
    return text


@click.command()
@click.argument("game")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["json", "png", "shop-pdf", "tts"], case_sensitive=False),
    required=True,
    help="Data, a picture or a page for each card, or decks for Tabletop Simulator.",
)
@click.option("--out", type=Path, required=True, metavar="PATH", help="A file for json and shop-pdf, or else a folder.")
@click.option("--dpi", type=click.IntRange(30, 1200), metavar="N", help=f"png: dots an inch.  [default: {DPI}]")
@click.option(
    "--bleed", callback=read_bleed, metavar="MM", help=f"png, shop-pdf: margin beyond the cut.  [default: {_BLEED}]"
)
@click.option("--backs", is_flag=True, help="png, shop-pdf: write the backs too.")
@click.option(
    "--shop",
    type=click.Choice(list(SHOPS), case_sensitive=False),
    help="png, shop-pdf: use this service's own sizes and bleed.",
)
@click.option("--host", callback=_address, metavar="URL", help="tts: where you will put the pictures.")
@choice_options
@game_options
def export(
    game: str,
    kind: str,
    out: Path,
    dpi: int | None,
    bleed: float | None,
    backs: bool,
    shop: str | None,
    host: str | None,
    choice: Choice,
    edition: Edition,
    as_json: bool,
) -> None:
    """Write a game's cards for another program or a print shop.

    Example: cardlang export great-war --format tts --out table
    """
    if kind != "png" and dpi:
        raise click.UsageError("--dpi is for --format png.")
    if kind not in ("png", "shop-pdf") and (bleed is not None or backs or shop):
        raise click.UsageError("--bleed, --backs and --shop are for --format png and shop-pdf.")
    if shop and bleed is not None:
        raise click.UsageError("--shop has a bleed of its own. Leave out --bleed.")
    if kind == "shop-pdf" and out.suffix.lower() != ".pdf":
        raise click.BadParameter('Give a file name that ends in ".pdf".', param_hint="--out")
    if kind != "tts" and host:
        raise click.UsageError("--host is for --format tts.")

    from cardlang.press import exporting
    from cardlang.press.print_checks import warnings_for_print
    from cardlang.press.source_files import originals_of
    from cardlang.sources.files import writing

    paged = {"pages": 0} if kind == "shop-pdf" else {}
    with reported(as_json, cards=[], copies=0, files=[], **paged) as report, writing(out):
        design = edition.load(game)
        report.diagnostics += warnings_for_print(design)
        faces, look = choice.of(design, report.diagnostics, is_drawn=kind != "json")
        originals = originals_of(design)
        if kind == "json":
            done = exporting.export_json(faces, out, originals)
        elif kind == "tts":
            done = exporting.export_tts(faces, look, out, host, Ticker(), originals)
        else:
            look = evolve(look, shop=SHOPS.get(shop or ""))
            bleed = look.shop.bleed if look.shop else _BLEED if bleed is None else bleed
            if kind == "png":
                done = exporting.export_png(faces, look, out, dpi or DPI, bleed, backs, Ticker(), originals)
            else:
                done = exporting.export_shop_pdf(faces, look, out, bleed, backs, Ticker(), originals)
                report.data.update(pages=done.pages)
        report.diagnostics += done.diagnostics
        cards, copies = exporting.card_records(faces), sum(face.copies for face in faces)
        report.data.update(cards=cards, copies=copies, files=[str(file) for file in done.files])
        size = f"{count(len(cards), 'card')}, {count(copies, 'copy', 'copies')}"
        size += f" on {count(done.pages, 'page')}" * bool(paged)
        report.lines.append(f"{design.title}: {size}, in {done.files[-1] if kind == 'tts' else out}")
