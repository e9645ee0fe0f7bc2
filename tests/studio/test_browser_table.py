"""Whole games at the table, in real browsers that share nothing with each other."""

from random import Random

import pytest
from playwright.sync_api import expect

from tests.studio.browsing import button
from tests.studio.lanterns import write_lanterns
from tests.studio.test_browser import AUDIT
from tests.studio.touching import READY, is_asked, is_over, make_a_move

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
LOST = ("ERR_CONNECTION", "ERR_INTERNET_DISCONNECTED", "ERR_EMPTY_RESPONSE", "ERR_SOCKET", "status of 404")


@pytest.fixture
def friend(browser, errors):
    """Opens a link in a browser of its own."""
    others = []

    def join(link, device):
        others.append(browser.browser_type.launch(executable_path=browser.path))
        page = others[-1].new_page(**device)
        page.on("console", lambda message: errors.extend([message.text] * (message.type == "error")))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(link)
        page.locator(READY).wait_for()
        return page

    yield join
    for other in others:
        other.close()


def play(pages, chance, moves):
    """Each move is made by whoever is asked, who must be able to see what matters without scrolling."""
    ways = []
    while len(ways) < moves and not any(map(is_over, pages)):
        if page := next(filter(is_asked, pages), None):
            for part in ("#prompt", ".players .own", *[".pass"] * page.locator(".pass").count()):
                expect(page.locator(part)).to_be_in_viewport(ratio=1)
            ways.append(make_a_move(page, chance))
        else:
            pages[0].wait_for_timeout(50)
    return ways


def test_three_browsers_play_a_game_through_a_restart_and_a_dropped_connection(serve, write, visit, friend, errors):
    studio, chance = serve(write_lanterns(write)), Random(1)
    host = visit(studio, "/play?players=3")
    for player in ("Player 2", "Player 3"):
        host.get_by_label(player).select_option("A friend, by link")
    host.get_by_label("Seed").fill("1")
    button(host, "Deal").click()
    expect(host.locator("#sharing img")).to_have_count(2)
    links = host.locator("#sharing code").all_inner_texts()
    button(host, "Done").click()
    pages = (_, phone, laptop) = (host, friend(links[0], PHONE), friend(links[1], LAPTOP))
    button(phone, "Your name").tap()
    phone.locator("#naming input").fill("<blink>Ada</blink>")
    button(phone, "Save").tap()
    expect(laptop.locator(".players")).to_contain_text("<blink>Ada</blink>")
    ways = play(pages, chance, 2)
    assert [page.evaluate(AUDIT) for page in pages] == [[], [], []]

    studio.close()
    expect(laptop.locator("#line")).to_have_text("Reconnecting…")
    serve("lanterns", studio.server.port).studio.sharing.start()
    for page in pages:
        expect(page.locator("#line")).to_be_empty()
    ways += play(pages, chance, 1)

    phone.context.set_offline(True)
    expect(phone.locator("#line")).to_have_text("Reconnecting…")
    missed = phone.locator("#log").inner_text()
    while "Waiting for Player 2" not in host.locator("#prompt").inner_text():
        ways += [make_a_move(page, chance) for page in (host, laptop) if is_asked(page)]
    assert host.locator("#log").inner_text().count("Turn 5") == 1
    assert phone.locator("#log").inner_text() == missed
    phone.context.set_offline(False)
    expect(phone.locator("#log")).not_to_have_text(missed, use_inner_text=True)

    ways += play(pages, chance, 100)
    for page in pages:
        expect(page.locator(".over")).to_be_in_viewport()
    assert len({page.locator(".final").inner_text() + page.locator("#prompt").inner_text() for page in pages}) == 1
    assert {"card", "card and target", "button"} <= set(ways)
    errors[:] = [one for one in errors if not any(words in one for words in LOST)]


def test_a_double_click_is_one_move_and_a_moment_can_be_looked_at_and_noted(serve, write, visit):
    page = visit(serve(write_lanterns(write)), "/play")
    page.get_by_label("Seed").fill("1")
    button(page, "Deal").click()
    page.locator(READY).wait_for()
    box = button(page, "Pass").bounding_box()
    page.mouse.dblclick(box["x"] + 9, box["y"] + 9, delay=70)
    page.locator(READY).wait_for()
    expect(page.locator("h1")).to_have_text("Turn 3")
    button(page, "Player 1 passes.").click()
    expect(page.locator("h1")).to_have_text("Turn 1")
    button(page, "Pin a note").click()
    page.get_by_label("Note for the designer").fill("Nothing worth playing")
    button(page, "Pin it").click()
    button(page, "Back to the game").click()
    expect(page.locator("h1")).to_have_text("Turn 3")
    page.locator(".brand").click()
    page.get_by_text("1 note from unfinished games").click()
    button(page, "Replay from here").click()
    button(page, "Replay all the same").click()
    expect(page.locator("#prompt")).to_contain_text("Player 1 to choose")
