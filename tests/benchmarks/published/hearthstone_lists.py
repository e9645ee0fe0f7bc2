"""Hearthstone's cards as card lists, from the package hearthstone-data. Only markup and reminders are changed."""

import re
from functools import cache
from importlib.resources import files
from xml.etree.ElementTree import iterparse

CLASSIC, CLASSIC_TOKENS = "1646", ("2", "3", "1635")
SETS = {
    **{"naxxramas": "12", "goblins-vs-gnomes": "13", "blackrock": "14", "grand-tournament": "15", "explorers": "20"},
    **{"old-gods": "21", "karazhan": "23", "gadgetzan": "25", "ungoro": "27", "frozen-throne": "1001"},
    **{"kobolds": "1004", "witchwood": "1125", "boomsday": "1127", "rastakhan": "1129"},
}
KINDS = {"4": ["Minion", "Character"], "5": ["Spell"], "7": ["Weapon"]}
RACES = {
    **{"20": "Beast", "15": "Demon", "14": "Murloc", "24": "Dragon", "21": "Totem", "23": "Pirate", "17": "Mech"},
    **{"11": "Undead", "18": "Elemental"},
}
SCHOOLS = dict(zip("1234567", ("Arcane", "Fire", "Frost", "Nature", "Holy", "Shadow", "Fel"), strict=True))
HERO = {"Name": "Jaina", "Types": "Hero, Character", "Cost": 0, "Attack": 0, "Health": 30, "Text": ""}


@cache
def _cards():
    wanted, found = {CLASSIC, *CLASSIC_TOKENS, *SETS.values()}, []
    for _, element in iterparse(files("hearthstone_data") / "CardDefs.xml"):
        if element.tag == "Entity":
            card = {tag.get("name"): tag.findtext("enUS") or tag.get("value") for tag in element.findall("Tag")}
            element.clear()
            if card.get("CARD_SET") in wanted and card.get("CARDTYPE") in KINDS:
                found.append(card)
    return found


def plain(marked):
    """A keyword on a line of its own gets a full stop. Of a text's variants, the one with no live number is taken."""
    variants = re.split(r"(?<=[.>)])@(?=[\[<A-Z])", marked or "")
    text = next((one for one in variants if "{" not in one), variants[0]).replace("[x]", "")
    text = re.sub(r"&\w*;?|\xa0| ?\{\d\}", " ", text)
    text = re.sub(r"<i>\(.*?\)</i>", "", text.replace("_", " "), flags=re.S)
    text = re.sub(r"(?m)^( *(?:<b>[A-Z][^<:.-]*(?<!Choose One)</b>,? *)+) *\n\s*(?=<b>|[A-Z\d])", r"\1. ", text)
    text = re.sub(r"(?<=Overload:</b> \(\d\))\s*\n\s*(?=\S)", ". ", text)
    text = re.sub(r"(?<=[^:.-]</b>)\s*\n\s*(?=<b>|Costs)", ". ", text)
    text = re.sub(r"(?<=\+\d</b>) (?=<b>)|(?<=Taunt</b>) (?=<b>Deathrattle)", ". ", text)
    text = re.sub(r"\((\d+)\)", r"\1", re.sub(r"</?[bi]>|[$#](?=\d)", "", text))
    return re.sub(r"\s+", " ", text).replace(" .", ".").replace("Choose One -", "Choose One:").strip()


def _row(card):
    text, has_body = plain(card.get("CARDTEXT")), card["CARDTYPE"] != "5"
    types = ["Secret"] if text.startswith("Secret:") else KINDS[card["CARDTYPE"]]
    legendary = "Legendary" if card.get("RARITY") == "5" else None
    extra = [
        RACES.get(card.get("CARDRACE")),
        SCHOOLS.get(card.get("SPELL_SCHOOL")),
        legendary,
        None if card.get("COLLECTIBLE") else "Token",
    ]
    return {
        "Name": card["CARDNAME"],
        "Types": ", ".join([*types, *filter(None, extra)]),
        "Cost": card.get("COST") or 0,
        "Attack": card.get("ATK") or 0 if has_body else "",
        "Health": card.get("HEALTH") or card.get("DURABILITY") or 0 if has_body else "",
        "Text": text,
    }


def _collectible(number):
    return {card["CARDNAME"]: _row(card) for card in _cards() if card["CARD_SET"] == number and card.get("COLLECTIBLE")}


def classic():
    """The cards of 2014, with their tokens and one Hero."""
    rows = _collectible(CLASSIC)
    texts = " ".join(row["Text"] for row in rows.values())
    for card in sorted(_cards(), key=lambda card: card["CARD_SET"] != CLASSIC):
        name, number = card["CARDNAME"], card["CARD_SET"]
        if not card.get("COLLECTIBLE") and (card["CARDTYPE"] != "5" or name == "Bananas"):
            if number == CLASSIC or (number in CLASSIC_TOKENS and name in texts):
                rows.setdefault(name, _row(card))
    return [*rows.values(), HERO]


def later(name):
    """A set's collectible cards, and then the tokens that their texts name, as blanks."""
    rows = _collectible(SETS[name])
    texts = " ".join(row["Text"] for row in rows.values())
    tokens = {
        card["CARDNAME"]: {**_row(card), "Text": ""}
        for card in _cards()
        if card["CARD_SET"] == SETS[name] and not card.get("COLLECTIBLE") and card["CARDNAME"] not in rows
        if re.search(rf"(?<=[a-z\d'] |.['\"]){re.escape(card['CARDNAME'])}(e?s)?\b", texts)
    }
    return list(rows.values()), list(tokens.values())
