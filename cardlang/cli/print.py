"""`cardlang print`."""

from pathlib import Path

import click
from attrs import asdict

from cardlang.cli.options import game_options
from cardlang.cli.printing import PAPER, Choice, choice_options, read_bleed
from cardlang.cli.progress import Ticker
from cardlang.cli.report import reported
from cardlang.compile.loading import Edition
from cardlang.press.sizes import MOST_OFFSET, lengths
from cardlang.spelling import count

_AS_PRINTED = ("as-printed", "printed")


def _offset(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    found = lengths(text, 2)
    if not found or max(map(abs, found)) > MOST_OFFSET:
        raise click.BadParameter(f'Give two lengths of at most {MOST_OFFSET} mm, as in "1.5,-0.5".')
    return found[0], found[1]


def _pdf(_: click.Context, __: click.Parameter, path: Path) -> Path:
    """A slip of the hand must not write over the card list."""
    if path.suffix.lower() != ".pdf":
        raise click.BadParameter('Give a file name that ends in ".pdf".')
    return path


def _is_an_edition(name: str, game: str) -> bool:
    from cardlang.sources.editions import editions_of
    from cardlang.sources.folders import find_game

    return any(path.stem.casefold() == name.casefold() for path in editions_of(find_game(game)))


def _one_of(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


@click.command("print")
@click.argument("game", required=False)
@click.option("--out", type=Path, required=True, callback=_pdf, metavar="FILE.pdf", help="Where to write.")
@PAPER
@click.option(
    "--backs",
    type=_one_of("none", "duplex", "fold"),
    default="none",
    show_default=True,
    help="Put backs on every other page, or beside the fronts to fold over.",
)
@click.option("--flip", type=_one_of("long", "short"), help="The edge that the printer turns on.  [default: long]")
@click.option("--offset", callback=_offset, metavar="X,Y", help="Move duplex backs right and down, in mm.")
@click.option("--calibrate", is_flag=True, help="Print a sheet that finds --flip and --offset, and no cards.")
@click.option("--bleed", callback=read_bleed, default="0", metavar="MM", help="Print this far beyond each cut.")
@click.option(
    "--marks",
    type=_one_of("cut", "safe", "none"),
    default="cut",
    show_default=True,
    help='"safe" also draws each card\'s edge and safe zone.',
)
@click.option(
    "--since",
    is_flag=False,
    flag_value=_AS_PRINTED[0],
    metavar="[EDITION]",
    help="Only what differs from the game as printed, or from this frozen edition, and list what to pull.",
)
@choice_options
@game_options
def print_cards(
    game: str | None,
    out: Path,
    paper: str,
    backs: str,
    flip: str | None,
    offset: tuple[float, float] | None,
    calibrate: bool,
    bleed: float,
    marks: str,
    since: str | None,
    choice: Choice,
    edition: Edition,
    as_json: bool,
) -> None:
    """Make sheets of cards to print and cut out.

    Example: cardlang print cards.xlsx --out cards.pdf
    """
    if game is None and since not in (None, *_AS_PRINTED):  # in "--since GAME", the option has taken the game
        game, since = since, _AS_PRINTED[0]
    if game is None and not calibrate:
        raise click.MissingParameter(param_type="argument", param_hint="'GAME'")
    if (flip or offset) and backs != "duplex" and not calibrate:
        raise click.UsageError("--flip and --offset are for --backs duplex.")

    from cardlang.press.imposition import Imposition
    from cardlang.press.print_checks import warnings_for_print
    from cardlang.press.reprints import as_printed, reprint
    from cardlang.press.sheets import calibration_pdf, write_sheets
    from cardlang.press.source_files import originals_of
    from cardlang.review.errata.revisions import edition_of
    from cardlang.sources.files import Drafts, write_together, writing

    imposition = Imposition(paper, backs, flip or "long", offset or (0, 0), bleed, marks)
    with reported(as_json, copies=0, pages=0) as report, writing(out):
        if calibrate or game is None:
            write_together({out: calibration_pdf(imposition)})
            report.data.update(pages=2)
            report.lines.append(f"Print {out} on both sides of one sheet.")
            return
        design = edition.load(game)
        report.diagnostics += warnings_for_print(design)
        originals_of(design).spare(out)
        faces, look = choice.of(design, report.diagnostics)
        if since is not None:
            is_frozen = since.casefold() not in _AS_PRINTED or _is_an_edition(since, game)
            before = edition_of(game, since, design) if is_frozen else as_printed(edition, game, design)
            faces, pulls = reprint(faces, design, before, not (choice.cards or choice.decks))
            report.data.update(pull=list(map(asdict, pulls)))
            report.lines += ["Pull these cards:"] * bool(pulls)
            report.lines += [f"  {p.copies} × {p.card}{f', from {p.deck}' * bool(p.deck)} ({p.why})" for p in pulls]
            if not faces:
                when = f'"{since}"' if is_frozen else "the game as printed"
                report.lines.append(f"{design.title}: no card needs printing since {when}, so nothing was written.")
                return
        with Drafts() as drafts, drafts.write(out).open("wb") as file:
            sheets = write_sheets(file, faces, look, imposition, Ticker())
        report.diagnostics += sheets.diagnostics
        report.data.update(copies=sheets.copies, pages=sheets.pages)
        size = f"{count(sheets.copies, 'card')} on {count(sheets.pages, 'page')}"
        report.lines.append(f"{design.title}: {size}, in {out}")
        if backs == "duplex":
            report.lines.append(f"Print it two-sided at actual size, flipping on the {imposition.flip} edge.")
