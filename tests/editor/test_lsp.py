"""`cardlang lsp`, as an editor meets it on standard input and output."""

from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

RULES, CARDS = "orchard/game.rules", "orchard/tree.cards"
ERRATA, RULINGS = "orchard/second-printing.errata", "orchard/faq.rulings"
# A byte order mark, a tab, a line separator, CRLF, and letters that take two UTF-16 units each.
AWKWARD = "\ufeff# 𝔄\u2028\r\nCard: 🐝 Bee\r\n\tTypes: Pest\r\n\tText: (🐝🐝.) Discard 1 enemy Friut card in play.\r\n"
MORE = (
    "Game: More\n  Language: 1\n  Expands: ../orchard\n\nCard: Jam\n  Types: Fruit\n  Text: Discard a Pear in play.\n"
)
TWO_WAYS = "Card: Crow\n  Text: Discard a Fruit in play with Worth 2 or better.\n"


def has_errors(told):
    return any(one.severity == lsp.DiagnosticSeverity.Error for one in told)


def has_none(told):
    return not has_errors(told)


def edited(editor, file, old, new):
    assert old in editor.text(file)
    editor.type(file, editor.text(file).replace(old, new))


def test_each_kind_of_file_has_its_mistakes_before_it_is_saved(editor):
    on_disk = {file: editor.text(file) for file in (RULES, CARDS, ERRATA, RULINGS)}
    edited(editor, RULES, "Fruit cards get", "Fruit cards gett")
    edited(editor, CARDS, "Types: Pest", "Types: Pets")
    editor.type(ERRATA, "Erratum: Paer\n  Worth: 3\n")
    assert editor.mistakes(RULES) == [("unknown-word", "gett")]
    assert editor.mistakes(CARDS) == [("unknown-word", "Pets")]
    assert editor.mistakes(ERRATA) == [("unknown-target", "Paer")]
    assert editor.told(ERRATA)[0].message == 'There is no "Paer" to correct\nDid you mean "Pear"?'
    for file, text in on_disk.items():
        editor.type(file, text)
    assert [editor.mistakes(file) for file in on_disk] == [[]] * 4
    editor.type(ERRATA, "Erratum: Pear\n  Worth: 4\n")
    assert editor.mistakes(RULINGS, has_errors) == [("ruling-failed", "North's crop is 3")]
    assert {file: Path(file).read_text("utf-8") for file in on_disk} == on_disk


def test_closing_a_buffer_goes_back_to_the_disk(editor):
    editor.type(CARDS)
    edited(editor, RULES, "Type: Pest", "Type: Vermin")
    assert editor.mistakes(CARDS, has_errors) == [("unknown-word", "Pest")]
    editor.close(editor.uri(RULES))
    assert editor.mistakes(CARDS, has_none) == []


@pytest.mark.parametrize("client", ["editor", "editor_in_bytes"])
def test_places_are_right_in_an_awkward_file_that_was_never_saved(request, orchard, client):
    editor, new = request.getfixturevalue(client), "orchard/new.cards"
    editor.type(new, AWKWARD)
    assert editor.mistakes(new) == [("unknown-word", "Friut")]
    assert ("Fr", "Fruit") in editor.offers(new, "enemy Fr|iut")
    editor.apply(editor.fixes(new, "Fri|ut")['Change to "Fruit"'])
    assert editor.text(new) == AWKWARD.replace("Friut", "Fruit")
    assert editor.definitions(new, "|Fruit") == [("game.rules", 6, "Fruit")]
    assert editor.colours(new) == [
        *[("\ufeff# 𝔄\u2028", "comment"), ("Card", "keyword"), ("🐝 Bee", "string"), ("Types", "property")],
        *[("Pest", "type"), ("Text", "property"), ("Discard", "function"), ("1", "number"), ("Fruit", "type")],
        ("play", "macro"),
    ]
    editor.rename(new, "🐝 B|ee", "Bee 𝔅")
    assert editor.text(new) == AWKWARD.replace("Friut", "Fruit").replace("🐝 Bee", "Bee 𝔅")


@pytest.mark.parametrize(
    ("file", "typed", "offer"),
    [
        (CARDS, "Ca", ("Ca", "Card: ")),
        (CARDS, "Card: Plum\n  Wo", ("Wo", "Worth: ")),
        (CARDS, "Card: Plum\n  Types: Pest, F", ("F", "Fruit")),
        (RULES, "Rule: Rot\n  Text: At the end of each Turn,\n    discard all Fr", ("Fr", "Fruit")),
        (RULES, "Term: a player's load\n  Means: the total W", ("W", "Worth")),
        (ERRATA, "Erratum: Rule Ha", ("Rule Ha", "Rule Harvest")),
        (ERRATA, "Erratum: Phase Turn\n  Do", ("Do", "Does: ")),
        (RULINGS, "Ruling: Wasps\n  When:\n    North plays Ap", ("Ap", "Apple")),
    ],
)
def test_completion(editor, file, typed, offer):
    editor.type(file, f"{editor.text(file)}\n{typed}\n# end")
    assert editor.offers(file, f"{typed}|\n# end")[0] == offer


def test_hover_gives_the_meaning(editor):
    wasp = "Card: Wasp\nWhen this card is played:\n  Roll 1d6."
    assert editor.hover(CARDS, "I|f the roll").startswith(wasp)
    assert editor.hover(RULINGS, "North's cr|op").endswith("means the total Worth of all cards in their play area.")
    assert editor.hover(RULES, "Fr|uit cards get") == "Type: Fruit"
    assert editor.hover(ERRATA, "Pe|ar").endswith("This is with its errata.")
    assert editor.hover(CARDS, "Worth: 1\n|\n") is None


def test_definitions(editor, write):
    assert editor.definitions(ERRATA, "Pe|ar") == [("tree.cards", 6, "Pear")]
    assert editor.definitions(ERRATA, "Wor|th") == [("game.rules", 5, "Worth")]
    assert editor.definitions(RULINGS, "the Tr|ee") == [("game.rules", 9, "Tree")]
    assert editor.definitions(RULES, "Option: fr|ost\n  Text") == [("game.rules", 24, "frost")]
    ((file, _, title),) = editor.definitions(RULINGS, "pla|ys")
    assert (file, title) == ("standard.rules", "play a card")
    assert editor.definitions(RULES, "hig|hest") == []


def test_an_expansion_follows_its_base_s_unsaved_text(editor, write):
    more = write("more/more.rules", MORE)
    editor.type(more)
    assert editor.mistakes(more) == []
    assert editor.definitions(more, "a Pe|ar") == [("tree.cards", 6, "Pear")]
    with pytest.raises(JsonRpcException, match=r'"Pear" is defined in "tree.cards", which is not a file of this game'):
        editor.rename(more, "a Pe|ar", "Plum")
    edited(editor, RULES, "Type: Fruit\n", "")
    assert editor.mistakes(more, has_errors) == [("unknown-word", "Fruit")]


def test_a_card_s_new_name_reaches_errata_rulings_and_expansions(editor, write):
    more = write("more/more.rules", MORE.replace("\n", "\r\n").encode())
    old = {file: editor.text(file) for file in (CARDS, ERRATA, RULINGS, more)}
    assert editor.ask("prepare_rename", lsp.PrepareRenameParams, RULINGS, "plays Pe|ar").placeholder == "Pear"
    editor.rename(RULINGS, "plays Pe|ar", "Olive")
    for file, text in old.items():
        assert editor.text(file) == text.replace("A Pear", "An Olive").replace("a Pear", "an Olive").replace(
            "Pear", "Olive"
        )


def test_a_word_is_renamed_in_all_its_forms(editor):
    verb = "\nVerb: pick a card\n  Does: Discard the card.\n\nRule: Picking\n  Text: When {}, pick all Pests in play.\n"
    editor.type(RULES, editor.text(RULES) + verb.format("a Fruit is picked"))
    editor.rename(RULES, "Verb: pi|ck", "nab")
    editor.rename(RULES, "all Pe|sts", "Enemy Fly")
    editor.rename(CARDS, "Wor|th: 1", "Value")
    assert editor.text(RULES).endswith(
        verb.replace("pick", "nab").replace("Pests", "Enemy Flies").format("a Fruit is nabbed")
    )
    assert editor.text(ERRATA) == "Erratum: Pear\n  Value: 3\n"
    assert "Fruit cards get -1 Value." in editor.text(RULES)
    assert "Types: Enemy Fly\n" in editor.text(CARDS)


def test_only_one_sense_of_a_word_is_renamed(editor):
    more = "\nZone: {0}\n\nVerb: store a card\n  Does: Put the card into the {0}.\n\nRule: Jam\n  Text: {1}\n"
    rule, text = "At the end of each Turn, store a Fruit in play.", editor.text(RULES)
    editor.type(RULES, text + more.format("store", rule))
    editor.rename(RULES, "into the st|ore", "cellar")
    assert editor.text(RULES) == text + more.format("cellar", rule)


@pytest.mark.parametrize(
    ("marked", "name", "refusal"),
    [
        ("Card: Pe|ar", "Apple", 'There is already a card called "Apple"'),
        ("Card: Pe|ar", "crop", '"crop" already means something in this game'),
        ("Card: Pe|ar", " ", "This card needs a name"),
        ("Types: Pe|st", "Big, Bad", '"Pest" is not renamed, since that would bring a mistake'),
        ("Card: App|le", "Plum", r'"Apple" is also named in a spreadsheet \(.*list.csv:2:2\). Rename it in the studio'),
        ("Cop|ies", "Number", "There is no card or word of the game here to rename"),
    ],
)
def test_a_rename_that_is_not_safe_is_refused(editor, write, marked, name, refusal):
    write("orchard/list.csv", "Name,Text\nWorm,Discard an Apple in play.\n")
    with pytest.raises(JsonRpcException, match=refusal):
        editor.rename(CARDS, marked, name)


def test_a_quick_fix_defines_a_new_word(editor):
    editor.type(CARDS, editor.text(CARDS) + "\nCard: Owl\n  Text: Discard 1 enemy Rodent card in play.\n")
    editor.apply(editor.fixes(CARDS, "Rod|ent")['Define "Rodent" as a type, in game.rules'])
    assert editor.text(RULES) == Path(RULES).read_text("utf-8") + "\nType: Rodent\n"
    assert editor.mistakes(CARDS, has_none) == []


def test_a_quick_fix_records_a_reading_and_takes_it_out_once_it_lapses(editor):
    editor.type(new := "orchard/new.cards", TWO_WAYS)
    meant = "Discard a Fruit in play with Worth 2 or less."
    editor.apply(editor.fixes(new, "Dis|card")[f'Read it as "{meant}"'])
    assert editor.text(new) == f"{TWO_WAYS}  Reading: {meant}\n"
    assert editor.mistakes(new) == []
    edited(editor, new, TWO_WAYS, plain := "Card: Crow\n  Text: Discard a Pest card.\n")
    editor.apply(editor.fixes(new, "Rea|ding")["Take the Reading out"])
    assert editor.text(new) == plain


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [(RULES, "Option", "Optoin"), (CARDS, "Copies", "Copeis"), (ERRATA, "Pear", "Paer"), (RULINGS, "North", "Nroth")],
)
def test_a_quick_fix_mends_a_slip(editor, file, right, wrong):
    text = editor.text(file)
    editor.type(file, text.replace(right, wrong, 1))
    editor.apply(editor.fixes(file, f"|{wrong}")[f'Change to "{right}"'])
    assert editor.text(file) == text


def test_a_game_that_cannot_be_loaded_keeps_its_words(editor):
    editor.type(CARDS)
    assert editor.mistakes(CARDS) == []
    edited(editor, RULES, "  Language: 1", "  Language 1\x00")
    assert sorted(code for code, _ in editor.mistakes(RULES)) == ["bad-character", "bad-line", "no-game"]
    assert ("Fr", "Fruit") in editor.offers(CARDS, "enemy Fr|uit")
    assert editor.definitions(CARDS, "enemy Fr|uit") == [("game.rules", 6, "Fruit")]


def test_a_mistake_in_a_spreadsheet_says_where_it_is(editor, write):
    sheet = write("orchard/list.csv", "Name,Text\nWorm,Discard an Aple in play.\n")
    editor.type(RULES)
    (told,) = editor.told(sheet)
    assert (told.range.start.line, told.code) == (1, "unknown-word")
    assert "list.csv:2:2, in Worm\n" in told.message


def test_a_file_that_changes_on_disk_is_read_again(editor, write):
    editor.type(CARDS)
    assert editor.mistakes(CARDS) == []
    write(RULES, editor.text(RULES).replace("Type: Pest", ""))
    change = lsp.FileEvent(editor.uri(RULES), lsp.FileChangeType.Changed)
    editor.tell(editor.client.workspace_did_change_watched_files, lsp.DidChangeWatchedFilesParams([change]))
    assert editor.mistakes(CARDS, has_errors) == [("unknown-word", "Pest")]


def test_files_outside_any_game(editor, write):
    editor.type(cards := write("loose/cards.cards", "Card: Apple\n  Copies: many\n"))
    editor.type(rules := "nowhere/house.rules", "Rule: Extra\n  Text: Draw a card.\n")
    assert editor.mistakes(cards) == [("not-a-number", "many")]
    assert editor.mistakes(rules) == [("missing-file", "")]
    assert editor.offers(rules, "Draw a c|ard") == []
