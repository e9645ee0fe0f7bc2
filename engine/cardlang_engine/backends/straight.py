"""Writes a routine as one plain function, for when the driver lends its players as well as its luck."""

import re
from collections.abc import Callable
from typing import Any

from cardlang_engine.backends.printing import indented, printed
from cardlang_engine.ir.code import Ask, Call, Code, Guarded, Jump, Return, Statement
from cardlang_engine.ir.constants import Constants

_LISTS = (
    "zones",
    "where",
    "seen",
    "loose",
    "counts",
    "flags",
)  # a position keeps the same ones for good, so they can be locals


def _special(statement: Statement, in_loop: bool) -> list[str]:
    match statement:
        case Jump(word):
            return [word]
        case Return(value):
            return [f"return {value}"]
        case Call(routine, arguments, result):
            return [f"{result} = " * bool(result) + f"{routine}.run({', '.join(['s', *arguments])})"]
        case Ask(result, options, player):
            return [
                f"if len({options}) == 1: {result} = {options}[0]",
                "else:",
                f" playout.decisions += 1; seat = seats[{player}]",
                f" {result} = {options}[seat({options}) if seat else floor(fraction() * len({options}))]",
            ]
        case Guarded(_, phase, body, recovery):
            lines = ["try:", *indented(printed(body, _special)), "except PhaseEnded as ended:"]
            return lines + indented([f"if ended.args[0] != {phase}: raise", *printed(recovery, _special)])
    return []


def function_for(code: Code, constants: Constants) -> Callable[..., Any]:
    text = "\n".join(printed(code.body, _special))
    opening = ["playout = s.playout"] * bool(re.search(r"(?<!\.)playout", text))
    opening += ["seats, fraction = playout.seats, playout.fraction"] * ("seat = seats[" in text)
    opening += ["trace = s.playout.trace"] * ("trace." in text)
    text = re.sub(r"s\.live & \d+", r"(s.live and \g<0>)", text)  # mostly no bit is set, and `&` is slow
    for name in _LISTS:
        if text.count(f"s.{name}[") > 3:
            opening.append(f"{name} = s.{name}")
            text = text.replace(f"s.{name}[", f"{name}[")
    parameters = ", ".join(["s", *(f"v{n}" for n in range(1, code.parameters + 1))])
    return constants.procedure(parameters, [*opening, *text.replace("$", "v").splitlines()])
