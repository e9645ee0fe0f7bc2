"""Puts a text's sentences together: which belong to a trigger, a label or a price, and which stand alone."""

from typing import TypeVar

from attrs import evolve

from cardlang.lower import prevention
from cardlang.lower.joining import (
    Follow,
    Join,
    Part,
    continued,
    forget,
    going_on,
    join,
    paid_for,
    refers_into,
    timely,
    with_its_prices,
)
from cardlang.lower.keywords import ITSELF
from cardlang.lower.loops import with_its_loop
from cardlang.lower.names import with_plain_names
from cardlang.lower.scope import Scope
from cardlang.lower.statements import Said
from cardlang.lower.timing import asks_who_has, holder_noted, out_of_harms_way, with_its_own_part
from cardlang.semantics.mistakes import Mistake
from cardlang.verify.sense import require_sense
from cardlang_engine.effects import instructions as i
from cardlang_engine.effects.abilities import Ability, CountsAs, Meaning, Modifier, Replacement, StateRule, Trigger
from cardlang_engine.effects.normal_forms import calculate, negate
from cardlang_engine.effects.trees import find, rewrite, walk
from cardlang_engine.effects.values import ALWAYS, THIS, Among, Level, Matches, Measure, Pattern, Ref, Related, Within
from cardlang_engine.rulebook import IN_PLAY

T = TypeVar("T")


class Text:
    """What a card or a rule says, so far.

    Instructions after a trigger belong to it. On a card, one that opens a new line and does not point back is the
    card's own instead.
    """

    def __init__(self, scope: Scope) -> None:
        self.scope, self.own = scope, i.sequence([])
        self.abilities: list[Ability] = []
        self.keywords: list[str] = []
        self.current: Trigger | Replacement | StateRule | None = None
        self.twin: Trigger | Replacement | StateRule | None = None  # of the current one, in "when this or that happens"
        self.labelled = self.priced = False  # the line that it is on
        self.prices = 0

    def add(self, said: Said, starts_line: bool) -> None:
        goes_on = not (said.labelled or starts_line)
        bought, under_a_label = self.priced and goes_on and not said.priced, self.labelled and goes_on
        joined = paid_for if bought else going_on if said.then else join
        self.labelled, self.priced = said.labelled or under_a_label, bought or said.priced
        for position, part in enumerate(said.parts):
            paid = said.priced and isinstance(part, i.Attempt) and part.cost
            opens_line = (starts_line and position == 0 and not said.then) or said.labelled or paid
            if self._add(part, opens_line, under_a_label, joined, position > 0):
                self.prices += said.priced and any(one.cost for one in find(part, i.Attempt))

    def _add(self, part: Part, opens_line: bool, under_a_label: bool, joined: Join, same_sentence: bool) -> bool:
        """Whether it has gone among the card's own instructions."""
        scope, abilities, current = self.scope, self.abilities, self.current
        waits = isinstance(part, StateRule) or (isinstance(part, Trigger) and isinstance(part.event, i.Moment))
        if (
            isinstance(part, Trigger | Replacement)
            and scope.home == "card"
            and refers_into(part.event, (self.own, current))  # type: ignore[arg-type]
        ):
            if not (waits or (scope.bearer and scope.bearer.stays and current is None)) and not opens_line:
                part = i.Lasting(part, None)  # "Choose a Beast. Whenever it raids, ..."
        if waits and refers_into(part, (self.own, current)):
            part = timely(part, None, scope)  # "Summon a Beast. Discard it at the end of the Turn."
        if (
            isinstance(part, CountsAs)
            and part == CountsAs(ITSELF, part.type)
            and part.type in scope.vocabulary.keywords
        ):
            self.keywords.append(part.type)
            if part.type not in scope.vocabulary.labels:
                self.current = None  # what follows a keyword is no part of it
        elif current is None and self.own == i.NOTHING and (others := _otherwise(part, abilities[-1:])):
            abilities += others
        elif under_a_label and current is None and isinstance(self.own, i.If) and not isinstance(part, Ability):
            self.own = evolve(self.own, then=join(self.own.then, part, scope))
        elif isinstance(part, Ability) and self._follows_on(part):
            self.current = None
        elif isinstance(part, Ability):
            _check_independent(part, (self.own, *abilities))
            abilities.append(part)
            self.current = part if isinstance(part, Trigger | Replacement | StateRule) else None
            self.twin = (
                current if same_sentence and current and self.current and current.body == self.current.body else None
            )
            if self.current is None:
                forget(part, scope)
        elif isinstance(current, Replacement) and isinstance(part, Follow) and part.how == "limit":
            raise Mistake("stray-words", "Put this before what it limits", None)
        elif current and (scope.home == "rule" or not opens_line or refers_into(part, current)):
            _check_independent(part, (self.own, *abilities[: -1 - bool(self.twin)]))
            abilities[-1] = self.current = continued(current, part, scope, joined)
            if self.twin:
                abilities[-2] = self.twin = continued(self.twin, part, scope, joined)
        elif scope.home == "rule":
            hint = 'Say when, as in "At the start of each Turn, ..." or "When a player draws a card, ...".'
            raise Mistake("no-timing", "A rule must say when this is to be done", None, hint)
        else:
            _check_independent(part, tuple(abilities))
            self.own, self.current = joined(self.own, part, scope), None
            return True
        return False

    def _follows_on(self, ability: Ability) -> bool:
        """Standing text about the cards that an earlier part chose is put in force by that part."""
        scope, abilities = self.scope, self.abilities
        if scope.home != "card" or not (scope.bearer and scope.bearer.stays):
            return False
        lasting = i.Lasting(ability, None, during=Matches(THIS, Within(IN_PLAY)))
        for index, earlier in enumerate(abilities):
            if (
                isinstance(earlier, Trigger)
                and refers_into(ability, earlier)
                and not refers_into(ability, earlier.event)
            ):
                abilities[index] = evolve(earlier, body=i.sequence([earlier.body, lasting]))
                return True
        return False

    def leaves_unused(self, effect: object) -> bool:
        uses = find(effect, Ref) if self.scope.awaited else []
        return any(uses.count(name) < 2 for name in self.scope.awaited)

    def meaning(self) -> Meaning:
        scope, own = self.scope, self.own
        if scope.home == "card":
            own = i.sequence(out_of_harms_way(i.steps_of(with_its_prices(own, self.prices, scope))))
        if self.leaves_unused((own, *self.abilities)):
            raise Mistake("no-referent", "Nothing after this is about each of them", None, weak=True)
        if scope.assumes_a_host and not _attaches((own, *self.abilities), scope):
            hint = 'Write "this card", or say what this card is attached to.'
            raise Mistake("wrong-kind", 'This card is not of the type that its text calls "this"', None, hint)
        abilities = [_final(one, scope) for ability in self.abilities for one in with_its_own_part(ability)]
        return Meaning(_final(own, scope), tuple(abilities), tuple(sorted(set(self.keywords))))


def _attaches(effect: object, scope: Scope) -> bool:
    verbs = [*(act.verb for act in find(effect, i.Act)), *(verb for one in find(effect, Pattern) for verb in one.verbs)]
    if any(verb == "attach" or scope.vocabulary.verbs[verb].attaches for verb in verbs):
        return True
    return scope.bearer is not None and not scope.bearer.types.isdisjoint(scope.vocabulary.attached_types)


def _otherwise(part: Part, last: list[Ability]) -> list[Ability]:
    """In "If you lead, this has +4 Might. Otherwise, it has +2", both changes stand."""
    match last, part:
        case [Modifier(condition=condition)], Follow("otherwise", i.Lasting(Modifier() as other, None)):
            return [evolve(other, condition=negate(condition))] if condition != ALWAYS == other.condition else []
    return []


def _final(effect: T, scope: Scope) -> T:
    """Settles in advance who had a card, and how much a lasting change is, unless that differs from card to card."""

    def settled(node: object) -> object:
        if isinstance(node, i.Sequence):
            return i.sequence(holder_noted(node.steps, scope) if scope.home == "card" else node.steps)
        if isinstance(node, Replacement):
            return prevention.by_choice(node)
        if not isinstance(node, i.Lasting) or not isinstance(change := node.ability, Modifier):
            return node
        if change.how == "multiply" and scope.home == "card" and change.condition == ALWAYS:
            return _as_a_bonus(node, change, effect, scope)
        if isinstance(change.amount, int | Ref | Level) or change.subject.name in find(change.amount, Ref):
            return node
        name = scope.fresh("that many")
        return i.sequence([i.Note(change.amount, name), evolve(node, ability=evolve(change, amount=name))])

    effect = with_its_loop(effect, scope)
    nodes = walk(effect)
    if scope.home == "card":
        require_sense(nodes)
    if any(_is_unsettled(node) for node in nodes if node.__class__ in (i.Lasting, Replacement, Related)):
        return with_plain_names(rewrite(effect, settled))
    return with_plain_names(effect, nodes)


def _as_a_bonus(lasting: i.Lasting, change: Modifier, whole: object, scope: Scope) -> i.Instruction:
    """To double a card's Might once is to add what it is now, so a later bonus is not doubled."""
    cards = change.subject.test.things if isinstance(change.subject.test, Among) else None
    if not (isinstance(cards, Ref) and isinstance(change.amount, int) and change.measure):
        return lasting
    picks = (act.objects[0] for act in find(whole, i.Act) if act.result == cards and act.objects)
    each = cards if cards == THIS or any(getattr(one, "most", 0) == 1 for one in picks) else scope.fresh("it")
    name = scope.fresh("that many")
    more = i.Note(calculate("times", Measure(change.measure, each), change.amount - 1), name)
    bonus = evolve(change, subject=evolve(change.subject, test=Among(each)), how="add", amount=name)
    body = i.sequence([more, evolve(lasting, ability=bonus)])
    return body if each == cards else i.ForEach(each, cards, body)


def _is_unsettled(node: object) -> bool:
    return (
        isinstance(node.ability, Modifier)
        if isinstance(node, i.Lasting)
        else isinstance(node, Replacement) or asks_who_has(node)
    )


def _check_independent(part: Part, others: object) -> None:
    if others and refers_into(part.body if isinstance(part, Follow) else part, others):
        message = "This points back to something in a part of the text that runs at another time"
        raise Mistake("no-referent", message, None, 'Name it again, or say how long this lasts: "this Turn".')
