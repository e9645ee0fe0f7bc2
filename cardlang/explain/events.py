"""Puts kinds of event back into English: what a trigger waits for, a rule forbids, or a condition looks back on."""

from __future__ import annotations

from collections.abc import Sequence

from cardlang.explain.conditions import ClaimEnglish
from cardlang.explain.noun_phrases import listing
from cardlang.lexicon.inflection import singular
from cardlang_engine.effects import values as e
from cardlang_engine.effects.normal_forms import negate
from cardlang_engine.effects.trees import find
from cardlang_engine.rulebook import MOVE, ROLLED, Parameter


def each_such(words: str) -> str:
    """ "Each Beast" for "a Beast"."""
    first, _, rest = words.removeprefix("one ").partition(" ")
    if first == "of":
        return f"each of {rest}"
    return f"each {'other ' * (first == 'another')}{rest}" if first in ("a", "an", "another") else words


class EventEnglish(ClaimEnglish):
    as_a_batch = False  # the event in hand is of "one or more"

    def objects(self, verb: str, words: Sequence[str | None]) -> str:
        """A verb's objects, each after its preposition."""
        bare = self.vocabulary.zones.keys() - self.vocabulary.zone_nouns.keys()  # "out of the game"
        said = ""
        for parameter, word in zip(self.vocabulary.verbs[verb].parameters, words, strict=False):
            if word and parameter.unit and parameter.unit not in word.partition(" equal to ")[0]:
                word += f" {singular(parameter.unit) or parameter.unit if word == '1' else parameter.unit}"
            if word:
                said += f" {parameter.preposition} {word}" if parameter.preposition and word not in bare else f" {word}"
        return said

    def _part(self, role: e.Role, parameter: Parameter, needed: bool) -> str | None:
        if parameter.kind == "number":
            inner = role.test.condition if isinstance(role.test, e.Such) else None
            if isinstance(inner, e.Compare) and not (parameter.unit and (inner.comparison, inner.right) == (">=", 1)):
                bound = {">=": " or more", "<=": " or less"}.get(inner.comparison, "")
                return f"{self.amount(inner.right)}{bound}"
            return parameter.unit if inner else None
        anyone = role.test is None and not self.is_used(role.name)
        if parameter.kind == "place" or (anyone and (parameter.or_player or not needed)):
            return None
        if role.test == e.Among(e.YOU) and parameter.kind == "card" and not parameter.or_player:
            return self.card(e.YOU)
        return self.one(role.test, parameter.kind == "player")

    def _is_a_player(self, role: e.Role) -> bool:
        return isinstance(role.test, e.Among) and self.sort_of(role.test.things) == "player"

    def event(
        self, pattern: e.Pattern, modal: str = "", count: str = "", introduce: bool = False, every: bool = False
    ) -> str:
        """An event, in the passive when it does not matter who brings it about."""
        verb = pattern.verbs[0]
        if verb == MOVE and pattern.objects[2:]:
            return self._change_of_zone(pattern, modal, introduce, every)
        if verb == ROLLED:
            return self._roll_of(pattern, modal, introduce)
        signature = self.vocabulary.verbs[verb]
        main, doer = signature.main, pattern.source if pattern.source.test else pattern.actor
        only_its_source = doer is pattern.actor and self.is_used(pattern.source.name) and not signature.agent
        doer = pattern.source if only_its_source and doer == e.Role() else doer
        passive = doer.test is None and not self.is_used(doer.name) and main is not None
        passive = passive and not (main and pattern.objects[main].test is None and signature.parameters[main].or_player)
        on_cards = (
            signature.body is not None and self.vocabulary.measured_on(signature.parameters[0].unit or "") == "card"
        )
        a_player = doer is pattern.actor and not (signature.doer or on_cards or self._names_a_type(doer))
        subject = "" if passive else self.one(doer.test, a_player)
        subject = "they" if subject == "them" else subject
        if doer is pattern.actor and doer.test == e.Among(e.THIS) and signature.block and not signature.doer:
            # Only its type shows that this card does the verb itself, and is not just where the effect comes from.
            types = self.vocabulary.actor_types - {zone.holder for zone in self.vocabulary.zones.values()}
            subject = self.either(("acts", pattern), *(f"this {name}" for name in sorted(types)), subject)
        pairs = list(zip(pattern.objects, signature.parameters, strict=False))
        needed = passive or not signature.doer or not self.prefers("no object", pattern)
        with self.acting(doer.name if doer.name and a_player else self._actor, None):
            self.introduce(doer.name, "player" if a_player else "card")
            words = [self._part(role, parameter, n == main and needed) for n, (role, parameter) in enumerate(pairs)]
        if self.as_a_batch and main is not None:
            words[main] = f"one or more {self.kind(pattern.objects[main].test or e.ALWAYS, False, True)}"
        if count:
            plural = not count.endswith(" 1")
            words[0] = f"{count} {self.kind(pattern.objects[0].test or e.ALWAYS, False, plural)}"
        if introduce:
            self._introduce_parts(pattern, None if passive else doer, a_player, words, subject)
        if passive and main is not None:
            subject, words[main] = "they" if words[main] == "them" else words[main] or "", None
            subject = each_such(subject) if every else subject
            modal = modal.replace("has", "have") if self.is_plural(subject) else modal
            opening = f"{subject} {modal} be{'en' * modal.startswith('ha')}" if modal else self.agree(subject, "be")
            opening = f"{subject} are" if self.as_a_batch else opening
            return f"{opening} {listing(map(self.past, pattern.verbs), 'or')}{self.objects(verb, words)}"
        if doer is pattern.source and pattern.actor.test == e.Among(e.YOU) and not modal:
            cause = self.any_of(doer.test.holders) if isinstance(doer.test, e.HeldBy) else subject
            return f"{cause} makes you {listing(map(self.word, pattern.verbs), 'or')}{self.objects(verb, words)}"
        return self._active(each_such(subject) if every else subject, pattern, modal) + self.objects(verb, words)

    def _change_of_zone(self, pattern: e.Pattern, modal: str, introduce: bool, every: bool) -> str:
        card, to, origin = pattern.objects
        many = f"one or more {self.kind(card.test or e.ALWAYS, False, True)}"
        subject = many if self.as_a_batch else self.one(card.test, False)
        subject = each_such(subject) if every else subject
        if introduce and not _is_known(card):
            self.introduce(card.name, "cards" if self.as_a_batch else "card")
        leaves = origin.test is not None and to.test == negate(origin.test)
        leaves = leaves and not isinstance(origin.test, e.Not)
        verb, zone = ("leave", origin) if leaves else ("enter", to)
        said = f"{subject} {verb}" if self.as_a_batch else self._active(subject, e.Pattern((verb,)), modal)
        if not leaves and self.vocabulary.lexicon.readings("enter play") and self.prefers("put", pattern):
            be = f"{subject} {modal} be{'en' * modal.startswith('ha')}" if modal else self.agree(subject, "be")
            said = f"{subject} are put into" if self.as_a_batch else f"{be} put into"
        both = not leaves and origin.test != negate(to.test or e.ALWAYS)
        return f"{said} {self._zone(zone)}" + (f" from {self._zone(origin)}" if both else "")

    def _zone(self, role: e.Role) -> str:
        return " ".join(self.whereabouts(list(e.conjuncts(role.test or e.ALWAYS)))).removeprefix("in ")

    def _roll_of(self, pattern: e.Pattern, modal: str, introduce: bool) -> str:
        subject, (total,) = self.one(pattern.actor.test, True), pattern.objects
        if introduce:
            self.introduce(pattern.actor.name, "player")
            self._called |= {total.name: "the roll"} if total.name else {}
        told = "a die"
        if isinstance(total.test, e.Such):
            with self.within(total.test.each, None, "it"):
                told = self.test(total.test.condition).replace("it is ", "")
        return f"{self._active(subject, pattern, modal)} {told}"

    def _names_a_type(self, role: e.Role) -> bool:
        """Outside what it has or is compared with."""
        return any(find(one, e.OfType) for one in e.conjuncts(role.test or e.ALWAYS) if not isinstance(one, e.Such))

    def _active(self, subject: str, pattern: e.Pattern, modal: str) -> str:
        if modal.startswith("has"):
            done = listing(map(self.past, pattern.verbs), "or")
            return f"{self.agree(subject, 'have')}{modal.removeprefix('has')} {done}"
        if modal:
            return f"{subject} {modal} {listing(map(self.word, pattern.verbs), 'or')}"
        verbs = listing((self.agree(subject, one).removeprefix(f"{subject} ") for one in pattern.verbs), "or")
        return f"{subject} {verbs}"

    def _introduce_parts(
        self, pattern: e.Pattern, doer: e.Role | None, a_player: bool, words: Sequence[str | None], subject: str
    ) -> None:
        """Where an event names two cards, each is told from the other by its type, or by which came first."""
        signature = self.vocabulary.verbs[pattern.verbs[0]]
        parts = [(doer, "player" if a_player else "card")] if doer else []
        main = pattern.objects[signature.main] if self.as_a_batch and signature.main is not None else None
        parts += [
            (
                role,
                "cards"
                if role is main
                else "player"
                if self._is_a_player(role)
                else "level"
                if parameter.levels
                else parameter.kind,
            )
            for role, parameter, said in zip(pattern.objects, signature.parameters, words, strict=False)
            if said or parameter.kind == "number"
        ]
        cards = [role for role, sort in parts if sort == "card" and not _is_known(role)]
        if signature.agent and pattern.source is not doer and pattern.source.name:
            self._called[pattern.source.name] = f"the {signature.agent}"
        for role, sort in parts:
            others = {name for other in cards if other is not role for name in _types(other)}
            own = (name for name in _types(role) if name not in others and name in self.vocabulary.types)
            called = [f"the {name}" for name in own if any(name in (said or "") for said in (subject, *words))]
            order = next((n for n, one in enumerate(cards[:2]) if one is role and cards[1:]), None)
            called += [] if order is None else [f"the {('first', 'second')[order]} card"]
            called += ["the first player"] * (sort == "player" and role is doer)
            called += [f"the {signature.agent}"] * bool(signature.agent and role is pattern.source)
            if not _is_known(role):
                self.introduce(role.name, sort, None, tuple(called), sort == "card" and len(cards) > 1)


def _is_known(role: e.Role) -> bool:
    return role.name is None and isinstance(role.test, e.Among) and isinstance(role.test.things, e.Ref)


def _types(role: e.Role) -> list[str]:
    return [one.name for one in e.conjuncts(role.test or e.ALWAYS) if isinstance(one, e.OfType)]


def names_in(event: object) -> set[e.Ref]:
    """Those that it gives to its parts."""
    return {role.name for role in find(event, e.Role) if role.name}
