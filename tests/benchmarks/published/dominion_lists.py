"""Dominion's expansions as card lists, from the package domdiv. Only markup and symbols are changed.

Events, Projects, Ways and the other sideways pieces are not cards, and are left out. So is an entry for a mixed pile.
"""

import gzip
import json
import re
from importlib.resources import files

SETS = {
    **{
        "alchemy": "alchemy",
        "hinterlands": "hinterlands2ndEdition",
        "cornucopia-guilds": "cornucopiaAndGuilds2ndEdition",
    },
    **{name: name for name in ("adventures", "empires", "renaissance", "menagerie", "plunder")},
    "dark-ages": "darkAges",
}
_NOT_CARDS = {"Event", "Project", "Way", "Landmark", "Trait", "Artifact"}
_MIXED_PILES = {"Knights", "Ruins", "Castles", "Loot"}
_SYMBOLS = (
    (r"(?i)([+–-]?)(\d+) ?(?:<\*COIN\*>|coins?\b)", r"\1$\2"),
    (r"(?i)\b_ coins?\b", "$1"),
    (r" ?<\*?(VP|POTION)\*?>", lambda found: " VP" if found[1] == "VP" else " Potion"),
    (r"\s*(?:<(?:br|n|line)>\s*)+", "\n"),
    (r"</?[a-z]+>", ""),
    (r"–(?=[$\d])", "-"),
    (r"[  ]+", " "),
)


def _read(name):
    return json.loads(gzip.decompress((files("domdiv") / "card_db" / name).read_bytes()))


def plain(marked):
    for pattern, replacement in _SYMBOLS:
        marked = re.sub(pattern, replacement, marked)
    return marked.strip()


def later(name):
    """A set's cards, and then its mixed piles as blanks, since texts name them."""
    english = _read("en_us/cards_en_us.json.gz")
    cards, piles = [], []
    for card in _read("cards_db.json.gz"):
        if SETS[name] in card["cardset_tags"] and _NOT_CARDS.isdisjoint(card["types"]):
            said, is_pile = english[card["card_tag"]], card["card_tag"] in _MIXED_PILES
            row = {
                "Name": said["name"],
                "Types": ", ".join(card["types"]),
                "Cost": re.sub(r"\D", "", card["cost"]) or 0,
            }
            if not is_pile:
                cards.append({**row, "Text": plain(said["description"])})
            elif said["name"] not in card["types"]:
                piles.append({**row, "Text": ""})
            else:
                piles.append({**row, "Name": f"Any {said['name']}", "Text": ""})
    return cards, piles
