"""The headers that people give their columns, and the key of a card that each one means."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# Where several columns could fill a role, the one that is named earlier here does.
_HEADERS = {
    "Name": "name, title, card, nom, titre, nombre, titulo, nome, titolo, titel, naam, namn, navn, nazwa, nazev, nimi,"
    " karte, kartenname, carte, carta, kaart, karta, название, имя, карта, 名前, 名称, 名稱, カード名, 卡名, 이름",
    "Id": "id, identifier",
    "Copies": "copies, quantity, qty, count, copy, copy count, number copies, no copies, num copies, quant, qnt, qnty,"
    " print quantity, print qty, print count, deck count, copies in deck, qty in deck, quantity in deck,"
    " count in deck, number in deck, how many, duplicates, duplication, quantite, qte, exemplaires, anzahl, menge,"
    " cantidad, copias, quantidade, qtd, quantita, copie, aantal, antal, antall, ilosc, liczba, pocet, количество,"
    " кол во, 枚数, 数量, 數量, 수량",
    "Types": "types, type, type line, typeline, typ, tipo, tipos, kartentyp, тип, 种类, 类型, 種類, タイプ,"
    " kind, category",
    "Text": "text, rules text, rule text, rulestext, rules, game text, effect text, ability text, effect, effects,"
    " ability, abilities, rule, body, body text, oracle text, description, desc, texte, effet, effekt, regeltext,"
    " kartentext, beschreibung, texto, efecto, efeito, descripcion, descricao, testo, effetto, descrizione, tekst,"
    " efekt, opis, текст, эффект, описание, 効果, 效果, テキスト, 描述, 효과",
    "Flavour": "flavour, flavor, flavour text, flavor text, flavourtext, flavortext, lore, fluff, quote",
    "Art": "art, art file, image file, art path, image path, image, artwork, illustration, picture, img, image name,"
    " image url, art url, front image, bild, imagen, imagem, immagine",
    "Back": "back, back image, back art, cardback",
    "Deck": "deck, deck name",
    "Notes": "notes, note, comments, comment, remarks, designer notes, design notes, dev notes, playtest notes,"
    " private notes, art notes, todo, to do, notizen, notas",
    "Manual": "manual",
    "Source": "source",
}
ROLES = tuple(_HEADERS)
JOINED = ("Text", "Types", "Flavour", "Notes")  # the roles that several columns can fill together
# These mean copies only above small whole numbers: an "Amount" may as well be money.
LOOSELY_COPIES = re.compile(r"amount|amt|frequency|freq|num|#|in deck|(?!total|max|min)\w+ (quantity|qty|copies)")
# These may count the copies, number the cards, or be a number printed on each.
PERHAPS_COPIES = re.compile(rf"number|no|nr|n|x|total|.*\b(quantity|qty|copies)\b.*|{LOOSELY_COPIES.pattern}")
ALSO_SERIAL = ("number", "num", "no", "nr", "n", "#")
_WITHOUT_A_ROLE = ("cost", "value", "colour", "color", "level", "rarity", "icon", "faction", "suit", "rank", "points")


class Guess(NamedTuple):
    """`numbered` is a header such as "Ability 2", which is one of several."""

    role: str
    rank: int
    numbered: bool = False


@lru_cache(maxsize=4096)
def plain(header: str) -> str:
    """A header without its case, accents and punctuation, a remark in brackets, or the word "card"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=\w) ?\([^()]*\)$", " ", header)
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced.casefold()))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare))
    if words[-1:] == ["cards"] and (words[:1] in (["number"], ["no"], ["num"], ["of"]) or header.startswith("#")):
        return "count"
    kept = [word.removeprefix("card") if word in ("cardname", "cardtext", "cardtype") else word for word in words]
    return " ".join([word for word in kept if word not in ("card", "of")] or words) or header


_GUESSES = {
    plain(header): Guess(role, rank)
    for role, headers in _HEADERS.items()
    for rank, header in enumerate(headers.split(", "))
}


def guess(header: str) -> Guess | None:
    if len(header) > 60:
        return None
    words = plain(header)
    stem = _GUESSES.get(re.sub(r" [0-9]$", "", words))
    return _GUESSES.get(words) or (stem._replace(numbered=True) if stem and stem.role in JOINED else None)


def is_familiar(header: str) -> bool:
    return guess(header) is not None or header.strip().casefold() in _WITHOUT_A_ROLE


def canonical(key: str) -> str:
    """A role as the designer wrote it ("type", "flavor") in its one spelling. Any other key stays as it is."""
    found = guess(key)
    return found.role if found and key.casefold() in (found.role.casefold(), "type", "flavor") else key
