"""Gets the options of a decision ready: pruned of twins, narrowed by any duty, and with nothing hidden showing."""

from collections.abc import Mapping, Sequence

from cardlang_engine.rulebook import NAME, Verb
from cardlang_engine.rules.hooks import Hook
from cardlang_engine.state.listeners import THIS, Listener
from cardlang_engine.state.position import Position
from cardlang_engine.waiting import Chance, Choice, Option


def aimed(options: list[Option], aim: int) -> list[Option]:
    return [option for option in options if option[2][:1] == (aim,)] or options


def is_blind(s: Position, actor: int, card: int) -> bool:
    """Whether its place says nothing of which card it is: in another's hand, or among cards that are shuffled."""
    if s.seen[card] & 1 << (s.player(actor) or s.active):
        return False
    zone = s.where[card]
    kind, (low, high) = s.layout.zone_kind[zone], s.loose[zone]
    return (kind.seen_by == "owner" and not kind.table) or (low < high and card in s.zones[zone][low:high])


class Decisions:
    def __init__(self, verbs: Mapping[str, Verb], duties: Mapping[str, Hook]) -> None:
        self.duties = duties
        self._takes_objects = {name for name, verb in verbs.items() if verb.parameters}
        self._picks_cards = {name for name in self._takes_objects if verbs[name].parameters[0].kind == "card"} - {NAME}

    def options(self, s: Position, choice: Choice, actor: int, ways: Sequence[tuple[int, ...]]) -> list[Option]:
        """One option for each way, but copies of a card in one hand or pile count once. Blind picks come last."""
        if len(ways) == 1:
            return [(choice, actor, ways[0])]
        if ways and choice.verb in self._picks_cards:
            layout, eye = s.layout, 1 << (s.player(actor) or s.active)
            distinct: dict[object, tuple[int, ...]] = {}
            blind = []
            where, seen, face_of, kinds, viewers = s.where, s.seen, layout.face_of, layout.zone_kind, layout.viewers
            for way in ways:
                zone = where[card := way[0]]
                if seen[card] & eye and not kinds[zone].table and viewers[zone] != -2:
                    if (key := (face_of[card], zone, way[1:])) not in distinct:
                        distinct[key] = way
                elif seen[card] & eye or not is_blind(s, actor, card):
                    distinct[way] = way
                else:
                    blind.append(way)
            ways = [*distinct.values(), *blind]
        return [(choice, actor, way) for way in ways]

    def blind(self, s: Position, chosen: Option, options: Sequence[Option]) -> list[Option]:
        """The options that the chooser could not tell from this one."""
        choice, actor, objects = chosen
        if not objects or choice.verb not in self._picks_cards or not is_blind(s, actor, objects[0]):
            return []
        zone = s.where[objects[0]]
        alike = [
            one for one in options if one[0] is choice and one[2][1:] == objects[1:] and s.where[one[2][0]] == zone
        ]
        return sorted((one for one in alike if is_blind(s, actor, one[2][0])), key=lambda one: one[2])

    def settled(self, s: Position, chosen: Option, options: Sequence[Option]) -> Option:
        """Chance says which card a blind pick gives."""
        alike = self.blind(s, chosen, options)
        if len(alike) < 2:
            return chosen
        return alike[s.chance(len(alike), lambda: Chance("pick", [o[2][0] for o in alike], chosen[1], chosen[0].verb))]

    def narrow(self, s: Position, this: int, options: list[Option]) -> list[Option]:
        """Keeps the options that meet each duty in turn, passing over a duty that none can meet."""
        if len(options) < 2:
            return options
        for met in self.meeting(s, this, options).values():
            options = [option for option in options if option in met] or options
        return options

    def meeting(self, s: Position, this: int, options: Sequence[Option]) -> dict[tuple[Listener, int], list[Option]]:
        """For each duty, and the card that bears it, the options that meet it."""
        meeting: dict[tuple[Listener, int], list[Option]] = {}
        for option in options:
            choice, actor, objects = option
            if (hook := self.duties.get(choice.verb or "")) and (objects or hook.name not in self._takes_objects):
                for listener, context, _ in hook.hearing(s, (actor, this, *objects)):
                    meeting.setdefault((listener, context[THIS]), []).append(option)
        return meeting
