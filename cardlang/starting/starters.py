"""The kinds of game that a card list can be fitted to. Each is a folder of data under `starters`."""

import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path

from attrs import Factory, define

from cardlang.diagnostics import error
from cardlang.lexicon.inflection import with_s
from cardlang.sources.folders import BUNDLED, games_in

STARTERS = Path(__file__).parent.parent / "starters"
_SETTINGS = "starter.toml"
_WORDED = (".rules", ".cards", ".rulings")


@define
class Starter:
    """`texts` are its block files, and `others` the rest. `stats` and `types` give each word's other names."""

    folder: Path
    texts: dict[str, str] = Factory(dict)
    others: dict[str, bytes] = Factory(dict)
    stats: dict[str, list[str]] = Factory(dict)
    types: dict[str, list[str]] = Factory(dict)
    otherwise: dict[str, str] = Factory(dict)
    expected: dict[str, str] = Factory(dict)
    blocks: dict[str, str] = Factory(dict)

    def edit(self, change: Callable[[str], str]) -> None:
        self.texts = {name: change(text) for name, text in self.texts.items()}

    def set_line(self, key: str, value: str) -> None:
        self.edit(lambda text: re.sub(rf"(?m)^(Game:.*(?:\n .*)*?\n +{key}: ).*", lambda at: at[1] + value, text))

    def retitle(self, title: str) -> None:
        (old,) = (found for text in self.texts.values() for found in re.findall(r"(?m)^Game: (.*)", text))
        self.edit(lambda text: re.sub(rf"(?m)(?<=: ){re.escape(old)}$", lambda _: title, text))

    def drop(self, kind: str, names: Iterable[str] | None = None) -> None:
        """Takes out the blocks of a kind, or those of them with these names."""
        which = ".*" if names is None else "|".join(map(re.escape, names))
        self.edit(lambda text: re.sub(rf"(?mi)^{kind}: (?:{which})\n(?: .*\n)*\n?", "", text))

    def rename(self, kind: str, old: str, new: str) -> None:
        """Puts the designer's word in place of the starter's, which still works."""
        forms = {with_s(old): with_s(new), old: new}
        forms = {was.lower(): now.lower() for was, now in forms.items()} | forms

        def reworded(text: str) -> str:
            # A word's other names stay as they are.
            return re.sub(rf"(?m)^ +Also:.*|\b({'|'.join(forms)})\b", lambda at: forms.get(at[0], at[0]), text)

        def with_old_name(found: re.Match[str]) -> str:
            if "Also: " in found[0]:
                return found[0].replace("Also: ", f"Also: {old}, ")
            return f"{found[0]}  Also: {old}\n" + "  Verb: cost\n" * (old.casefold() == "cost")

        self.edit(lambda text: re.sub(rf"(?m)^{kind}: {re.escape(new)}\n(?: .*\n)*", with_old_name, reworded(text)))
        self.blocks = {name: reworded(text) for name, text in self.blocks.items()}


def kinds() -> list[str]:
    return sorted(path.parent.name for path in STARTERS.glob(f"*/{_SETTINGS}"))


def first_game() -> Starter:
    return _read(STARTERS / "first", ["*"])


def copy_of(game: str) -> Starter:
    """All of a bundled game, but for the page about it."""
    bundled = {folder.name: folder for folder in games_in(BUNDLED)}
    if game not in bundled:
        hint = f"Choose one of: {', '.join(bundled)}. For a card list of your own, choose {' or '.join(kinds())}."
        raise error("unknown-starter", f'There is no bundled game called "{game}"', hint=hint)
    starter = _read(bundled[game], ["**/*.*"])
    starter.others.pop("README.md", None)
    return starter


def starter_like(kind: str) -> Starter:
    if kind not in kinds():
        hint = f"Choose {' or '.join(kinds())}. Or start from a bundled game with no list, and put yours in its folder."
        raise error("unknown-starter", f'A card list cannot be fitted to "{kind}"', hint=hint)
    settings = tomllib.loads((STARTERS / kind / _SETTINGS).read_text("utf-8"))
    folder = BUNDLED / settings["borrows"] if "borrows" in settings else STARTERS / kind
    starter = _read(folder, settings.get("files", ["*.rules"]))
    starter.stats, starter.types, starter.blocks = settings["stats"], settings["types"], settings["blocks"]
    starter.otherwise, starter.expected = settings["otherwise"], settings["expected"]
    starter.set_line("Credit", settings.get("credit", ""))
    # A starter has more words than any one list uses, and that is no slip of the designer's.
    starter.edit(lambda text: re.sub(r"(?m)^Game: .*\n(?: .*\n)*", r"\g<0>  Allow: unused-word\n", text))
    starter.drop("Deck")
    return starter


def _read(folder: Path, patterns: Iterable[str]) -> Starter:
    starter = Starter(folder)
    for path in (path for pattern in patterns for path in sorted(folder.glob(pattern))):
        name = path.relative_to(folder).as_posix()
        if path.suffix in _WORDED:
            starter.texts[name] = path.read_text("utf-8")
        else:
            starter.others[name] = path.read_bytes()
    return starter
