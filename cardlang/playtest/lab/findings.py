"""What the games show: every figure of the summary and the report, worked out from the tallies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from attrs import frozen

from cardlang.diagnostics import Diagnostic
from cardlang.playtest.lab import estimates
from cardlang.playtest.lab.estimates import Estimate
from cardlang.playtest.lab.plans import Plan
from cardlang.playtest.lab.tallies import Players, Results, Tally, Winners, outright
from cardlang.playtest.payoffs import Payoffs
from cardlang.playtest.scores import lowest_wins
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.abilities import Meaning, Replacement, Trigger
from cardlang_engine.effects.trees import find, rewrite
from cardlang_engine.rulebook import OUT_OF_GAME, Rulebook
from cardlang_engine.waiting import PAST_A_LIMIT

_Having = dict[str, dict[tuple[Players, Winners], int]]


@frozen
class Share:
    label: str
    games: int
    rate: Estimate | None


@frozen
class CardFigures:
    """Shares of games. `stuck` is of those in which it was drawn. `effect` is of playing it, or else of drawing it."""

    name: str
    drawn: Estimate | None
    played: Estimate | None
    stuck: Estimate | None
    effect: Estimate | None
    by_drawing: bool
    stands_out: bool


@frozen
class Contrast:
    """A version beside the baseline. `shifts` holds the change in each player's win rate, and is empty for that."""

    label: str
    wins: tuple[Share, ...]
    turns: Estimate | None
    shifts: tuple[Estimate, ...]
    longer: Estimate | None
    changed: int  # the games that had another winner
    differs: bool
    swept: CardFigures | None


def outcomes(plan: Plan, tally: Tally) -> list[Share]:
    """Each player's wins, then any games that nobody won, the ties and the stalls."""
    named = len(set(plan.bot_names)) > 1
    labels = [player + f" ({bot})" * named for player, bot in zip(plan.players, plan.bot_names, strict=True)]
    rows = [(f"{label} won", tally.wins(player)) for player, label in enumerate(labels, 1)]
    lost = tally.results[()]
    rows += [*[("Nobody won", lost)] * bool(lost), ("Tied", tally.ties - lost), ("Stalled", tally.stalled)]
    return [Share(label, games, estimates.rate(games, tally.games)) for label, games in rows]


def seats(plan: Plan, tally: Tally) -> list[Share]:
    """Wins by place in the order of play, out of the games that ended."""
    count = len(plan.players)
    wins = [0] * count
    for (first, winners), games in tally.details.first.items():
        for winner in outright(winners):
            wins[(winner - first) % count] += games
    labels = ["Went first", *(f"Seat {seat}" if count > 2 else "Went second" for seat in range(2, count + 1))]
    return [Share(label, won, estimates.rate(won, tally.ended)) for label, won in zip(labels, wins, strict=True)]


def stalls(plan: Plan, results: Results) -> Iterator[Diagnostic]:
    for version, tally in zip(plan.versions, results.tallies, strict=True):
        which = f" ({version.label})" * (len(plan.versions) > 1)
        for why, stall in tally.first_stalls():
            more = f"{stall.times:,} games stall in this way. " * (stall.times > 1)
            hint = f"{more}To watch it, give play the same game and bots, with --seed {plan.seed} --game {stall.game}."
            message = f"Game {stall.game} of seed {plan.seed}{which} stalls: {why}"
            if PAST_A_LIMIT in why:
                yield Diagnostic("error", "limit", message, hint=hint)
            else:
                yield Diagnostic("warning", "stall", message, hint=hint)


def contrasts(plan: Plan, results: Results) -> list[Contrast]:
    """In the order in which they are read: before and after, or by the swept number."""
    found, count = [], len(plan.players)
    looks = (len(plan.versions) - 1) * (count if count > 2 else 1)  # two players' rates mirror each other
    for number, (version, tally, pairs) in enumerate(zip(plan.versions, results.tallies, results.pairs, strict=True)):
        changes = {pair: games for pair, games in pairs.winners.items() if pair[0] != pair[1]}
        shifts = tuple(
            estimates.shift(
                sum(games for (before, after), games in changes.items() if player in after and player not in before),
                sum(games for (before, after), games in changes.items() if player in before and player not in after),
                results.games,
            )
            for player in range(1, count + 1)
            if number != plan.baseline
        )
        figures = cards(version.rulebook, tally) if plan.detailed and plan.swept else ()
        found.append(
            Contrast(
                version.label,
                tuple(outcomes(plan, tally)[:count]),
                estimates.mean(tally.turns),
                shifts,
                estimates.mean(pairs.longer) if shifts else None,
                sum(changes.values()),
                any(one.differs(looks) for one in shifts),
                next((card for card in figures if card.name == plan.swept), None),
            )
        )
    return sorted(found, key=lambda one: int(one.label.split()[-1])) if plan.swept else found[::-1]


def _by_card(counts: Mapping[tuple[str, Players, Winners], int]) -> _Having:
    found: _Having = defaultdict(dict)
    for (name, players, winners), games in counts.items():
        found[name][players, winners] = games
    return found


def _stocked(rulebook: Rulebook, zones: set[str]) -> list[str]:
    held = {card for stock in rulebook.stock if stock.place.zone in zones for card, copies in stock.cards if copies}
    return list(dict.fromkeys(face.name for face in rulebook.faces if face.id in held))


def _dealt(rulebook: Rulebook) -> list[str]:
    return _stocked(rulebook, {zone.name for zone in rulebook.zones} - {OUT_OF_GAME})


def cards(rulebook: Rulebook, tally: Tally) -> list[CardFigures]:
    """The card that most surely goes with winning comes first."""
    drawn, played = _by_card(tally.details.drawn), _by_card(tally.details.played)
    names = sorted({*_dealt(rulebook), *drawn, *played}) if tally.ended else []
    seats, unwon = len(rulebook.players), Payoffs(rulebook).unwon
    effects = {name: estimates.effect(played[name] or drawn[name], tally.results, seats, unwon) for name in names}
    measured = sum(one is not None for one in effects.values())
    found = [
        CardFigures(
            name,
            estimates.rate(sum(drawn[name].values()), tally.ended),
            estimates.rate(sum(played[name].values()), tally.ended),
            estimates.rate(tally.details.stuck[name], sum(drawn[name].values())),
            effect,
            not played[name],
            effect is not None and effect.differs(measured),
        )
        for name, effect in effects.items()
    ]
    found.sort(key=lambda card: not (drawn[card.name] or played[card.name]))
    return sorted(found, key=lambda card: -card.effect.low if card.effect else float("inf"))


def final_scores(plan: Plan, tally: Tally) -> dict[str, Counter[int]]:
    found: dict[str, Counter[int]] = {player: Counter() for player in plan.players}
    rulebook = plan.versions[0].rulebook
    sign = -1 if lowest_wins(rulebook) else 1
    for (player, score), games in tally.details.scores.items():
        found[plan.players[player - 1]][sign * score] = games
    if rulebook.score is not None:
        found = {"all together": found[plan.players[0]]}
    return found if tally.details.scores else {}


@frozen
class Silence:
    """What never did anything. Text that only forbids, permits or modifies leaves no trace, and is `unwatched`."""

    unseen: list[str]
    cards: list[str]
    rules: list[str]
    unwatched: list[str]


def silence(rulebook: Rulebook, tally: Tally) -> Silence:
    details, dealt = tally.details, _dealt(rulebook)
    seen = {name for name, _, _ in (*details.drawn, *details.played)} | {*details.moved, *details.causes}
    tables = {zone.name for zone in rulebook.zones if zone.table}
    seen |= set(_stocked(rulebook, tables))
    acting = {face.name for face in rulebook.faces if _leaves_a_trace(face.meaning)}
    quiet = [rule for rule in rulebook.rules if not details.causes[rule.name]]
    return Silence(
        [name for name in dealt if name not in seen],
        [name for name in dealt if name in seen and name in acting and not details.causes[name]],
        [rule.name for rule in quiet if _leaves_a_trace(rule.meaning)],
        [rule.name for rule in quiet if not _leaves_a_trace(rule.meaning)],
    )


def _leaves_a_trace(meaning: Meaning) -> bool:
    bodies = (meaning.instructions, *(one.body for one in meaning.abilities if isinstance(one, Trigger | Replacement)))
    at_once = rewrite(bodies, lambda node: i.NOTHING if isinstance(node, i.Lasting) else node)
    return any(find(at_once, kind) for kind in (i.Act, i.Change, i.SetState, i.Roll, i.TakeTest, i.Finish))
