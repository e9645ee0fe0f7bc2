"""Puts a choice to a player, once the options are pruned of twins and narrowed by any duty."""

from collections.abc import Mapping, Sequence

from cardlang_engine.rulebook import Verb
from cardlang_engine.runtime.hooks import Hook, Listener
from cardlang_engine.runtime.position import AIM, CAUSE, NEXT, THIS, Frame, Position, Step
from cardlang_engine.waiting import Choice, Decision, Option, Origin


def aimed(options: list[Option], aim: int) -> list[Option]:
    return [option for option in options if option[2][:1] == (aim,)] or options


class Decisions:
    def __init__(self, verbs: Mapping[str, Verb], duties: Mapping[str, Hook]) -> None:
        self.duties = duties
        self._kinds = {name: [p.kind for p in verb.parameters] for name, verb in verbs.items()}

    def options(self, s: Position, choice: Choice, actor: int, ways: Sequence[tuple[int, ...]]) -> list[Option]:
        """One option for each way, but copies of a card in one hand or pile count once."""
        if len(ways) > 1 and self._kinds[choice.verb or ""][0] == "card":
            layout, eye = s.layout, 1 << s.player(actor)
            distinct: dict[object, tuple[int, ...]] = {}
            for way in ways:
                card = way[0]
                zone = s.where[card]
                alike = s.seen[card] & eye and not layout.zone_kind[zone].table
                distinct.setdefault((layout.face_of[card], zone, way[1:]) if alike else way, way)
            ways = list(distinct.values())
        return [(choice, actor, way) for way in ways]

    def ask(
        self, s: Position, v: Frame, chooser: int, options: list[Option], then: Step, response: bool, origin: Origin
    ) -> Step | None:
        """When `then` runs, `s.chosen` is the option taken."""
        offered = options
        if v[AIM]:
            options = aimed(options, v[AIM])
        if self.duties:
            options = self.narrow(s, v[THIS], options)
        if len(options) == 1 and not s.watched:
            s.chosen = options[0]
            return then
        s.waiting = Decision(s.player(chooser) or s.active, options, v[CAUSE].name, response, origin, offered)
        v[NEXT] = then
        return None

    def narrow(self, s: Position, this: int, options: list[Option]) -> list[Option]:
        """Keeps the options that meet each duty in turn, passing over a duty that none can meet."""
        for met in self.meeting(s, this, options).values():
            options = [option for option in options if option in met] or options
        return options

    def meeting(self, s: Position, this: int, options: Sequence[Option]) -> dict[tuple[Listener, int], list[Option]]:
        """For each duty, and the card that bears it, the options that meet it."""
        meeting: dict[tuple[Listener, int], list[Option]] = {}
        for option in options:
            choice, actor, objects = option
            if (hook := self.duties.get(choice.verb or "")) and (objects or not self._kinds[hook.name]):
                for listener, context in hook.hearing(s, (actor, this, *objects)):
                    meeting.setdefault((listener, context[THIS]), []).append(option)
        return meeting
