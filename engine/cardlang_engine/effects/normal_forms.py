"""Builds sums and comparisons in one form each, so that two wordings of the same thing are equal."""

from cardlang_engine.effects.values import Amount, Arithmetic, Compare, Comparison, Not, Operator, Test


def negate(test: Test) -> Test:
    match test:
        case Not(inner):
            return inner
        case Compare(left, comparison, right) if comparison != "==":
            opposite: dict[str, Comparison] = {"<": ">=", "<=": ">", ">=": "<", ">": "<="}
            return compare(left, opposite[comparison], right)
    return Not(test)


def compare(left: Amount, comparison: Comparison, right: Amount) -> Compare:
    """Amounts are whole numbers, so "less than 9" and "8 or less" are one test."""
    if isinstance(right, int) and comparison in ("<", ">"):
        return Compare(left, "<=", right - 1) if comparison == "<" else Compare(left, ">=", right + 1)
    return Compare(left, comparison, right)


def calculate(operator: Operator, left: Amount, right: Amount) -> Amount:
    if isinstance(left, int) and isinstance(right, int) and operator in ("plus", "minus", "times"):
        return left + right if operator == "plus" else left - right if operator == "minus" else left * right
    if operator == "times" and isinstance(right, int) and not isinstance(left, int):
        return calculate(operator, right, left)
    if operator == "times" and isinstance(left, int) and isinstance(right, Arithmetic) and right.operator == "times":
        if isinstance(right.left, int):
            return calculate(operator, left * right.left, right.right)
    if operator == "times" and left == 1:
        return right
    if operator in ("times", "divided by") and right == 1:
        return left
    return Arithmetic(operator, left, right)
