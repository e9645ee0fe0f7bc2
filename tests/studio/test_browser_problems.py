"""In a real browser: answering like questions together, finding a card that does nothing, and keeping an example."""

from pathlib import Path

from playwright.sync_api import expect

from cardlang.review.witnesses import search
from tests.studio.browsing import button, press

LIST = """
    Name,Type,Cost,Power,Health,Text
    Ox,Creature,1,1,1,
    Zap,Spell,1,,,Destroy a Creature with Cost 2 or better.
    Bolt,Spell,1,,,Draw a card. Banish a Relic with Cost 4 or better.
    Jolt,Spell,1,,,Exhaust a Creature with Cost 3 or better.
    Bribe,Spell,1,,,Suborn a Creature.
    Plot,Spell,1,,,Waylay a Creature. Gain 2 renown.
    Ambush,Spell,1,,,Waylay a Relic. Gain 1 infamy.
    """


def test_like_questions_are_ranked_with_the_missing_words_and_answered_together(serve, visit, write, cardlang):
    lines = cardlang("new", "duel", "--from", write("cards.csv", LIST), "--like", "duel").stdout.splitlines()
    question, freeing, commoner = lines[lines.index("1 of 7 cards understood.") + 1 :][:3]
    assert question.startswith("  A question: ")
    assert question.endswith("(3): Zap, Bolt, Jolt")
    assert (freeing, commoner) == (
        '  "Suborn" is missing (1): Bribe',
        '  "Waylay" is missing (2; would free 0): Plot, Ambush',
    )
    served = serve("duel")
    assert served.post("/problems/answer", {"readings": [["Zap", "Draw 9 cards."]]}).status == 400
    page = visit(served, "/problems")
    page.locator("input[value=Jolt]").uncheck()
    meant = page.locator("form.question li:nth-child(2)").all_inner_texts()
    press(page, "The ticked cards mean 2")
    kept = Path("duel/readings.rules").read_text()
    assert kept == f"Reading: Zap\n  Text: {meant[0]}\n\nReading: Bolt\n  Text: {meant[1]}\n"
    checked = cardlang("check", "duel", "--json").data
    assert (checked["understood"], [one["frees"] for one in checked["questions"]]) == (3, [["Jolt"]])


def test_an_idle_card_is_named_and_an_example_is_kept(studio, visit, write, cardlang, monkeypatch):
    monkeypatch.setattr(search, "MOST_STEPS", 2_000)
    write("orchard/more.cards", "Card: Haw\n  Types: Fruit\n  Text: If the Turn number is 99, discard your hand.\n")
    write(
        "orchard/kept.rulings",
        "Ruling: An example of Wasp\n  Given: It is the Turn.\n  Do: Pass.\n  Then: North's crop is 0.\n",
    )
    page = visit(studio, "/problems")
    expect(page.locator("#idle li")).to_contain_text(['The text of "Haw" was never seen'], timeout=30_000)
    page = visit(studio, "/edit?card=Wasp")
    button(page, "Show an example").click()
    expect(page.locator("#example")).to_contain_text("What has changed", timeout=30_000)
    press(page, "Keep as a ruling")
    rulings = cardlang("test", "orchard", "--json").data["rulings"]
    assert [(one["name"], one["passed"]) for one in rulings[1:]][::-1] == [
        (f"An example of Wasp{n}", True) for n in ("", " 2")
    ]
