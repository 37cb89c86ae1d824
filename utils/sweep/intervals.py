"""Interval arithmetic by the rules of Vulkan's appendix on SPIR-V.

The section is "Precision and Operation of SPIR-V Instructions". Each operation
gives all that a conforming device may return for any operands in its operands'
intervals: it may round either way, and flush what is denormal.
"""

import itertools
import math
from dataclasses import dataclass
from typing import Sequence

from . import libm
from .formats import Format, add_exactly


@dataclass(slots=True)
class Interval:
    format: Format
    # The infinitely precise result, with IEEE 754's special values.
    exact: float
    # Both are NaN if any result is permitted.
    low: float = math.nan
    high: float = math.nan
    # Nothing strictly between the two is permitted.
    ends_only: bool = False
    or_zero: bool = False

    @property
    def is_finite(self) -> bool:
        return math.isfinite(self.high - self.low)

    @property
    def magnitude(self) -> float:
        return max(-self.low, self.high)

    def constant(self, x: float) -> "Interval":
        """`x`, correctly rounded to this one's format."""
        return rounded(self.format, x, x, x)

    def lift(self, other: "Interval | float") -> "Interval":
        if isinstance(other, Interval):
            return other
        return Interval(self.format, other, other, other)

    def __neg__(self) -> "Interval":
        return Interval(self.format, -self.exact, -self.high, -self.low)

    def __add__(self, operand: "Interval | float") -> "Interval":
        other = self.lift(operand)
        exact = self.exact + other.exact
        if not (self.is_finite and other.is_finite):
            return Interval(self.format, exact)
        return rounded(self.format, exact, add_exactly(self.low, other.low),
                       add_exactly(self.high, other.high))

    def __sub__(self, other: "Interval | float") -> "Interval":
        return self + -other

    def __rsub__(self, other: float) -> "Interval":
        return -self + other

    def __mul__(self, operand: "Interval | float") -> "Interval":
        other = self.lift(operand)
        exact = self.exact * other.exact
        if not (self.is_finite and other.is_finite):
            return Interval(self.format, exact)
        corners = (self.low * other.low, self.low * other.high,
                   self.high * other.low, self.high * other.high)
        return rounded(self.format, exact, min(corners), max(corners))

    def __truediv__(self, other: "Interval") -> "Interval":
        exact, tiny = libm.divide(self.exact, other.exact), self.format.tiny
        if not (self.is_finite and other.magnitude <= 1 / tiny
                and (other.low >= tiny or other.high <= -tiny)):
            return Interval(self.format, exact)
        return within_ulps(self.format, exact, 2.5, [
            x / y for x in (self.low, self.high)
            for y in (other.low, other.high)])


def flushable(format: Format, exact: float, low: float,
              high: float) -> Interval:
    return Interval(format, exact, 0 if 0 < low < format.tiny else low,
                    0 if -format.tiny < high < 0 else high)


def rounded(format: Format, exact: float, low: float, high: float) -> Interval:
    return flushable(format, exact, format.down(low), format.up(high))


def within_ulps(format: Format, exact: float, ulps: float,
                values: Sequence[float]) -> Interval:
    """`ulps` around each number between the least and greatest of `values`."""
    if not all(map(math.isfinite, values)):
        return Interval(format, exact)
    low, high = min(values), max(values)
    below, above = ulps * format.ulp(low), ulps * format.ulp(high)
    # A number just inside may lie in a binade with a larger unit.
    low, high = (low - max(below, ulps * format.ulp(min(low + below, high))),
                 high + max(above, ulps * format.ulp(max(high - above, low))))
    return flushable(format, exact,
                     -math.inf if low < -format.huge else low,
                     math.inf if high > format.huge else high)


def hull(first: Interval, *others: Interval) -> Interval:
    """What any of several equivalent formulas permits."""
    low, high = first.low, first.high
    for other in others:
        if math.isnan(other.low):
            return Interval(first.format, first.exact)
        low, high = min(low, other.low), max(high, other.high)
    return Interval(first.format, first.exact, low, high)


def inherited(formula: Interval, exact: float | None = None) -> Interval:
    """The formula's worst error, on both sides of the exact result."""
    exact = formula.exact if exact is None else exact
    if not (formula.is_finite and math.isfinite(exact)):
        return Interval(formula.format, exact)
    return Interval(formula.format, exact,
                    min(formula.low, 2 * exact - formula.high),
                    max(formula.high, 2 * exact - formula.low))


def total(terms: Sequence[Interval]) -> Interval:
    """The sum, in any order."""
    sums = {1 << index: term for index, term in enumerate(terms)}
    for subset in range(1, 1 << len(terms)):
        if subset not in sums:
            sums[subset] = hull(*(
                sums[part] + sums[subset ^ part] for part in range(1, subset)
                if part & subset == part and part < subset ^ part))
    return sums[(1 << len(terms)) - 1]


def product(a: Interval, b: Interval, c: Interval) -> Interval:
    """The product, in any order."""
    return hull(a * b * c, a * c * b, b * c * a)


def dot(x: Sequence[Interval], y: Sequence[Interval]) -> Interval:
    return total([a * b for a, b in zip(x, y)])


def monotonic(function: libm.Unary, x: Interval) -> Interval:
    """A function that makes no error of its own."""
    if not x.is_finite:
        return Interval(x.format, function(x.exact))
    return Interval(x.format, function(x.exact), function(x.low),
                    function(x.high))


def exponential(function: libm.Unary, x: Interval) -> Interval:
    ulps = (1 if x.format.width == 16 else 3) + 2 * x.magnitude
    if not x.is_finite:
        return Interval(x.format, function(x.exact))
    return within_ulps(x.format, function(x.exact), ulps,
                       (function(x.low), function(x.high)))


def logarithm(function: libm.Unary, x: Interval) -> Interval:
    format, exact = x.format, function(x.exact)
    if not (x.is_finite and x.low > 0):
        return Interval(format, exact)
    error = 2 ** (-7 if format.width == 16 else -21)

    def at(point: float) -> Interval:
        value = function(point)
        if 0.5 <= point <= 2:
            return Interval(format, exact, value - error, value + error)
        return within_ulps(format, exact, 3, (value,))

    seams = (point for point in (0.5, 2) if x.low < point < x.high)
    return hull(*map(at, {x.low, x.high, *seams}))


def inverse_sqrt(x: Interval) -> Interval:
    return within_ulps(x.format, libm.rsqrt(x.exact), 2,
                       (libm.rsqrt(x.low), libm.rsqrt(x.high)))


def sqrt(x: Interval) -> Interval:
    exact = libm.sqrt(x.exact)
    if x.low == x.high == 0:
        return Interval(x.format, exact, 0, 0)
    # The reciprocal of the inverse root of 0 is 0.
    least = x.low or x.high
    root = x.lift(1) / inverse_sqrt(Interval(x.format, x.exact, least, x.high))
    if not root.is_finite:
        return Interval(x.format, exact)
    return Interval(x.format, exact, root.low if x.low else 0, root.high)


def sinusoid(function: libm.Unary, x: Interval) -> Interval:
    """Of a single number."""
    exact = function(x.exact)
    if not abs(x.exact) <= math.pi:
        return Interval(x.format, exact)
    error = 2 ** (-7 if x.format.width == 16 else -11)
    return Interval(x.format, exact, exact - error, exact + error)


def atan2(y: Interval, x: Interval) -> Interval:
    """Of intervals that do not cross the negative x axis."""
    return within_ulps(
        x.format, math.atan2(y.exact, x.exact),
        5 if x.format.width == 16 else 4096,
        [math.atan2(*corner) for corner
         in itertools.product((y.low, y.high), (x.low, x.high))])
