"""Plays at the table in a browser as a person does: by touching cards, and pressing the buttons that are in view."""

READY = "#table:not([aria-busy])"
_IS_MADE = "(asked) => !asked.isConnected || table.ariaBusy"


def is_asked(page):
    return page.locator(f"{READY} .asking.yours").count() > 0


def is_over(page):
    return page.locator(".asking.over").count() > 0


def make_a_move(page, chance):
    """Gives the way in which it was made."""
    asked = page.locator("#dock .asking").element_handle()
    way = _move(page, chance)
    page.wait_for_function("(asked) => !asked.isConnected", arg=asked)
    page.locator(READY).wait_for()
    return way


def _move(page, chance):
    if (handing := page.locator("[data-do=take]")).count():
        handing.click()
        return "hand-over"
    if (number := page.locator("#dock [name=number]")).count():
        number.fill(chance.choice(number.get_attribute("data-numbers").split()))
        number.press("Enter")
        return "number"
    lit, buttons = page.locator(".offered").all(), page.locator("#dock [data-choice]:visible").all()
    if not lit or (buttons and chance.random() < 0.2):
        chance.choice(buttons).click()
        return "button"
    asked = page.locator("#dock .asking").element_handle()
    chance.choice(lit).click()
    if page.evaluate(_IS_MADE, asked):
        return "space"
    while targets := page.locator("#table:not([aria-busy]) .target").all():
        chance.choice(targets).click()
        if page.evaluate(_IS_MADE, asked):
            return "card and target"
    chance.choice(page.locator("#dock .choices [data-choice]:visible").all()).click()
    return "card"
