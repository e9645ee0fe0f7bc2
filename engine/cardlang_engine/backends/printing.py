"""Prints the statements that both backends write alike."""

from collections.abc import Callable, Iterator

from cardlang_engine.ir.code import Block, Branch, Do, Each, Set, Statement, While

Special = Callable[[Statement, bool], list[str]]  # any other statement, and whether a printed loop is around it


def flattened(block: Block) -> Iterator[Statement]:
    for statement in block:
        if isinstance(statement, Branch) and statement.condition == "True":
            yield from flattened(statement.then)
        else:
            yield statement


def indented(lines: list[str]) -> list[str]:
    return [f" {line}" for line in lines or ["pass"]]


def printed(block: Block, special: Special, in_loop: bool = False) -> list[str]:
    lines: list[str] = []
    for statement in flattened(block):
        match statement:
            case Set(target, value):
                lines.append(f"{target} = {value}")
            case Do(source):
                lines.append(source)
            case Branch(condition, then, otherwise):
                lines += [f"if {condition}:", *indented(printed(then, special, in_loop))]
                rest = printed(otherwise, special, in_loop)
                if rest and rest[0].startswith("if ") and all(line.startswith((" ", "el")) for line in rest[1:]):
                    lines += [f"el{rest[0]}", *rest[1:]]
                elif rest:
                    lines += ["else:", *indented(rest)]
            case While(condition, body):
                lines += [f"while {condition}:", *indented(printed(body, special, True))]
            case Each(target, values, body):
                lines += [f"for {target} in {values}:", *indented(printed(body, special, True))]
            case _:
                lines += special(statement, in_loop)
    return lines
