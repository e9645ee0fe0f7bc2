"""Writes odds for people to read."""

from decimal import Decimal
from fractions import Fraction


def fraction(value: Fraction) -> str:
    """Python refuses to print a whole number of thousands of digits, but not a Decimal."""
    return f"{Decimal(value.numerator):f}" + f"/{Decimal(value.denominator):f}" * (value.denominator > 1)


def percent(odds: Fraction | float) -> str:
    """Rounding never makes the possible look impossible, or the likely look certain."""
    text = f"{float(odds):.1%}"
    return "<0.1%" if text == "0.0%" and odds else ">99.9%" if text == "100.0%" and odds < 1 else text
