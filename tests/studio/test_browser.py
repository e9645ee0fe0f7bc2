"""A designer's errands, in a real browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.studio.browsing import button, drop, settled

SHEET = "Spell,In stock,Effect,Cost\nLantern,3,Draw 2 cards.,2\nMoth,8,Glows in the dark.,1\n"
PAGES = (
    "/",
    "/rules",
    "/rulings",
    "/errata",
    "/layout",
    "/print",
    "/odds",
    "/playtest",
    "/play",
    "/problems",
    "/history",
)
# Lists each control with no name, each text with less contrast than WCAG's 4.5, and a page too wide for its window.
AUDIT = """() => {
  const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const over = ([r, g, b, a = 1], under) => [r, g, b].map((part, at) => part * a + under[at] * (1 - a));
  const behind = (node) =>
    node ? over(parts(getComputedStyle(node).backgroundColor), behind(node.parentElement)) : [255, 255, 255];
  const linear = (part) => part / 255 <= 0.04045 ? part / 255 / 12.92 : ((part / 255 + 0.055) / 1.055) ** 2.4;
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const faults = document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [];
  for (const node of document.querySelectorAll("body *")) {
    if (!node.checkVisibility() || node.closest("[aria-hidden]")) continue;
    const name = node.ariaLabel || node.labels?.length || node.querySelector("img")?.alt
      || (node.matches("a, button") && node.textContent.trim());
    if (node.matches("a, button, input, select, textarea, progress") && !name) faults.push(`unnamed ${node.outerHTML}`);
    if (node.matches("img:not([alt])")) faults.push(`undescribed ${node.outerHTML}`);
    if ([...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE && child.data.trim())) {
      const ratio = light(behind(node)) / light(parts(getComputedStyle(node).color));
      if (Math.max(ratio, 1 / ratio) < 4.5) faults.push(`faint ${node.outerHTML}`);
    }
  }
  return faults;
}"""


def test_from_a_dropped_spreadsheet_to_a_downloaded_pdf(serve, visit):
    page = visit(serve())
    assert page.evaluate(AUDIT) == []
    drop(page, {"Night garden.csv": SHEET.encode()})
    page.get_by_label("What In stock holds").select_option("Copies")
    assert page.evaluate(AUDIT) == []
    button(page, "See my cards").click()
    expect(page.get_by_text("2 cards, 11 copies")).to_be_visible()
    expect(page.locator(".cards img").first).not_to_have_js_property("naturalWidth", 0)
    page.get_by_role("link", name="Print").click()
    expect(page.get_by_alt_text("The front of the first sheet")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Make and download").click()
    text = "".join(sheet.extract_text() for sheet in PdfReader(download.value.path()).pages)
    assert (text.count("Lantern"), text.count("Moth")) == (3, 8)
    assert len(list(Path("night-garden").glob("Open in cardlang.*"))) == 1


def test_a_typo_is_fixed_through_its_suggestion(studio, visit):
    page = visit(studio)
    page.get_by_role("link", name="Wasp").click()
    expect(page.locator("#face")).to_be_visible()
    face, text = page.locator("#face").get_attribute("src"), page.get_by_label("Text", exact=True)
    text.fill("Discard 1 Friut card in play.")
    expect(page.locator(".backdrop mark")).to_have_text("Friut")
    expect(page.locator("#face")).not_to_have_attribute("src", face)
    button(page, "Change to “Fruit”").click()
    expect(page.locator("#meaning")).to_contain_text("1 Fruit card in play")
    page.locator("#words summary", has_text="discard").click()
    expect(page.locator("#words details[open]")).to_contain_text("discard pile")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert "  Text: Discard 1 Fruit card in play.\n" in Path("orchard/tree.cards").read_text()


def test_a_new_word_is_defined_from_its_mistake(studio, visit):
    page = visit(studio, "/edit?card=Apple")
    page.get_by_label("Text", exact=True).fill("Windfall.")
    button(page, "Define “Windfall”").click()
    expect(page.get_by_role("link", name="Back to Apple")).to_be_visible()
    page.get_by_label("Means").fill("Roll 1d6.")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_have_text("Saved.")
    expect(page.locator("h1")).to_have_text("Apple")
    expect(page.locator("#meaning")).to_contain_text("Windfall.")


def test_a_card_is_found_completed_and_saved_by_keyboard_alone(studio, visit):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"The keyboard does not reach {selector}")

    page = visit(studio)
    tab_to("[type=search]")
    page.keyboard.type("apple")
    expect(page.locator(".cards li")).to_have_count(1)
    tab_to(".cards a")
    page.keyboard.press("Enter")
    expect(page.locator("#meaning")).to_be_visible()
    tab_to(".worded textarea")
    page.keyboard.type("Discard 1 Pes")
    expect(page.locator(".worded .offers li")).to_have_text(["Pest", "Pests"])
    page.keyboard.press("Enter")
    page.keyboard.type(" in play.")
    page.keyboard.press("Control+s")
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert "  Worth: 1\n  Text: Discard 1 Pest in play.\n" in Path("orchard/tree.cards").read_text()


def test_unsaved_text_survives_a_reload_and_a_conflict(studio, visit, errors):
    page, path = visit(studio, "/edit?card=Wasp"), Path("orchard/tree.cards")
    page.get_by_label("Text", exact=True).fill("Half a thou")
    path.write_text(theirs := path.read_text().replace("Roll 1d6", "Roll 2d6"))
    page.reload()
    expect(page.get_by_label("Text", exact=True)).to_have_value("Half a thou")
    button(page, "Save").click()
    expect(page.locator("#conflict")).to_contain_text("Roll 2d6")
    assert path.read_text() == theirs
    button(page, "Save mine over it").click()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert path.read_text().endswith("  Text: Half a thou\n")
    assert "409" in errors.pop()  # the browser logs the refusal itself


def test_a_layout_box_is_moved_resized_and_bound(studio, visit, write):
    path = Path(
        write("orchard/look.rules", "# Ours.\nBox: Title\n  At: 5, 5\n  # Wide.\n  Size: 30 x 10\n  Shows: Name\n")
    )
    page = visit(studio, "/layout")
    box = button(page, "Title")
    expect(box).to_be_visible()
    scale = page.locator("#stage").bounding_box()["width"] / 63

    def drag(grip, across, down):
        at = grip.bounding_box()
        x, y = at["x"] + at["width"] / 2, at["y"] + at["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + across * scale, y + down * scale, steps=3)
        page.mouse.up()

    drag(box, 10, 20)
    drag(box.locator("i"), 5, 2)
    box.press("ArrowRight")
    page.reload()
    box.focus()
    page.get_by_label("Shows the column").select_option("Worth")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert path.read_text() == "# Ours.\nBox: Title\n  At: 15.5, 25\n  # Wide.\n  Size: 35 x 12\n  Shows: Worth\n"


def test_a_spreadsheets_card_follows_its_file_and_its_erratum_is_validated(studio, visit, write):
    write("orchard/more.csv", "Name,Types,Worth\nFig,Fruit,4\n")
    page = visit(studio, "/edit?card=Fig")
    worth = page.get_by_label("Worth", exact=True)
    expect(worth).to_have_value("4")
    write("orchard/more.csv", "Name,Types,Worth\nFig,Fruit,5\n")
    expect(worth).to_have_value("5")
    worth.fill("1")
    button(page, "Record as erratum").click()
    page.get_by_label("Reason").fill("Too rich.")
    button(page, "Record").click()
    change = page.locator("article", has_text="Too rich.")
    expect(change).to_contain_text("Plays differently")
    expect(change.locator("dd")).to_have_text(["5", "1"])
    expect(change.locator("pre")).to_contain_text("Ruling: Fig")


def test_every_page_keeps_text_as_text_and_is_labelled_legible_and_fits_a_tablet(studio, visit, write):
    """A card, a type, a rule, a box and the game itself are each named in markup."""
    markup = "<blink>x</blink></script>"
    rules = Path("orchard/game.rules").read_text().replace("Orchard", markup)
    write(
        "orchard/game.rules",
        f"{rules}\nQuestion: {markup}\n  Ask: 2d6\nBox: {markup}\n  At: 5, 5\n  Size: 9 x 9\n  Shows: Name\n",
    )
    write("orchard/a.cards", f"Card: {markup}\n  Copies: 30\n  Text: Pass. ({markup})\n  Flavour: {markup}\n")
    write("orchard/a.errata", f"Erratum: {markup}\n  Worth: 2\n  Reason: {markup}\n")
    write("orchard/a.rulings", f"Ruling: {markup}\n  Then: {markup}\n")
    page = visit(studio)
    page.set_viewport_size({"width": 768, "height": 1024})
    for path in (*PAGES, f"/edit?card={markup}", "/edit?file=a.rulings"):
        page.goto(studio.origin + path)
        if start := {"/play": "Deal", "/playtest": "Run the playtest"}.get(path):
            button(page, start).click()
            page.locator("#log [data-line], #report iframe").first.wait_for()
        if path.startswith("/edit"):
            page.locator("#meaning:visible, #mistakes li").first.wait_for()
        settled(page)
        expect(page.locator(".brand")).to_contain_text(markup)
        assert (path, page.locator("blink").count(), page.evaluate(AUDIT)) == (path, 0, [])


def test_saving_in_a_bundled_game_makes_a_copy(serve, visit):
    page = visit(serve("shedding"), "/edit?new=Card")
    held = []
    page.route("**/edit/face", lambda call: held.append(call), times=1)
    with page.expect_request("**/edit/face"):
        page.get_by_label("Name").fill("Comet")
    button(page, "Save").click()
    page.wait_for_timeout(300)  # a face that is slow to come must not be refused as one of the game before the copy
    held[0].continue_()
    expect(page.locator("#toast")).to_contain_text("Saved in a copy of your own")
    expect(page.locator("h1")).to_have_text("Comet")
    assert any("Card: Comet" in path.read_text() for path in Path("my-shedding").glob("*.cards"))


def test_a_page_opened_without_the_studios_link_says_why_it_is_empty(serve, visit, errors):
    page = visit(serve("shedding"))
    page.evaluate("localStorage.clear()")
    page.get_by_role("link", name="Errata").click()
    expect(page.locator("[data-run]")).to_contain_text("open the link that the studio printed")
    errors[:] = [one for one in errors if "403" not in one]
