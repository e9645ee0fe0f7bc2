"""Puts card texts together at random from phrases, for the deck-builder."""

from random import Random

KINDS = ("card", "Action card", "Treasure", "Victory card", "non-Victory card", "Action or Treasure card", "Copper")
PRICES = ("", "", " costing up to $4", " costing $3 or more", " that costs exactly $2")
COUNTERS = ("Action", "Buy", "coin", "VP token")


def cards(random):
    count, plural = random.choice((("a", 0), ("2", 1), ("up to 3", 1), ("any number of", 1), ("all", 1)))
    phrase = f"{count} {random.choice(KINDS)}{'s' * plural}{random.choice(PRICES)}"
    return phrase.replace("a Action", "an Action")


def number(random):
    kind = random.choice(KINDS[:4])
    return random.choice((f"{kind} in your hand", f"{kind} you have in play", f"2 {kind}s in the trash"))


def simple(random):
    n, counter = random.randint(1, 3), random.choice(COUNTERS)
    return random.choice(
        (
            f"+{n} {counter}{'s' * (n > 1)}",
            f"+{n} {counter}{'s' * (n > 1)} for each {number(random)}",
            f"lose {n} {counter}{'s' * (n > 1)}",
            f"draw {n} card{'s' * (n > 1)}",
            f"discard {cards(random)}",
            f"trash {cards(random)}",
            f"gain a {random.choice(KINDS)}{random.choice(PRICES)}".replace("a Action", "an Action"),
            f"put {cards(random)} from your discard pile onto your deck",
        )
    )


def condition(random):
    return random.choice(
        (
            f"you have {random.randint(1, 5)} or more cards in hand",
            "you have no Treasures in play",
            "there is a Victory card in the trash",
            "you have played an Attack this Turn",
            "your deck is empty",
        )
    )


def instruction(random):
    first, second = simple(random), simple(random)
    deed = random.choice((f"discard {cards(random)}", f"trash {cards(random)}"))
    return random.choice(
        (
            first,
            f"{first}, then {deed}",
            f"if {condition(random)}, {first}",
            f"if {condition(random)}, {first}. Otherwise, {second}",
            f"you may {deed}. If you do, {first}",
            f"choose one: {first}; or {second}",
            f"each other player {random.choice(('draws a card', 'gains a Curse', 'discards down to 3 cards'))}",
            f"reveal the top 3 cards of your deck. Put {random.choice(('one', 'up to 2'))} of them into your hand."
            " Discard the rest",
            f"trash a card. Gain a card costing up to ${random.randint(1, 3)} more than it",
            f"at the start of your next Turn, {first}",
        )
    )


def standing(random):
    return random.choice(
        (
            f"when you {random.choice(('gain', 'trash', 'buy'))} this, {simple(random)}",
            f"whenever you play an Attack this Turn, {simple(random)}",
            f"this Turn, {random.choice(KINDS[:4])}s cost $1 less",
            f"this is worth 1 VP for each {random.choice(KINDS)} you own",
        )
    )


def text(seed):
    random = Random(seed)
    lines = [instruction(random) for _ in range(random.randint(1, 2))] + [standing(random)] * (random.random() < 0.3)
    return "\n".join(f"{line[0].upper()}{line[1:]}." for line in lines)
