"""What each function may return, from the tables of Vulkan's appendix.

A model takes its operands' components and gives its results' components. The
undefined cases are those of GLSL.std.450. Nothing here comes from how the
compiler expands a function.
"""

import math
from dataclasses import replace
from typing import Callable, Sequence

from . import intervals, libm
from .formats import HALF, SINGLE, add_exactly
from .intervals import (Interval, dot, exponential, hull, inherited,
                        inverse_sqrt, logarithm, monotonic, product, sinusoid,
                        sqrt, total, within_ulps)

Results = Interval | Sequence[Interval]
Model = Callable[..., Results]


class Undefined(Exception):
    """The specifications allow any result for these operands."""


def require(condition: bool) -> None:
    if not condition:
        raise Undefined


def require_numbers(*operands: Interval) -> None:
    require(not any(math.isnan(x.exact) for x in operands))


def either(x: Interval, a: float, b: float) -> Interval:
    return Interval(x.format, a, min(a, b), max(a, b), ends_only=True)


def correct(function: Callable[..., float]) -> Model:
    """The model of a correctly rounded function."""
    return lambda *xs: xs[0].constant(function(*(x.exact for x in xs)))


def of_numbers(function: Callable[..., float]) -> Model:
    """The same, if nothing is said of what it makes of NaN."""
    def model(*operands: Interval) -> Results:
        require_numbers(*operands)
        return correct(function)(*operands)
    return model


def nmin(x: float, y: float) -> float:
    return y if math.isnan(x) or y < x else x


def nmax(x: float, y: float) -> float:
    return y if math.isnan(x) or y > x else x


def sign(x: float) -> float:
    return (x > 0) - (x < 0)


def clamp(x: float, low: float, high: float) -> float:
    require(not low > high)
    return nmin(nmax(x, low), high)


def round_either_way(x: Interval) -> Interval:
    nearest = libm.roundeven(x.exact)
    is_tie = abs(nearest - x.exact) == 0.5
    return either(x, nearest, 2 * x.exact - nearest if is_tie else nearest)


def fract(x: float) -> float:
    return add_exactly(x, -libm.floor(x))


def fused_multiply_add(x: float, y: float, z: float) -> float:
    # A double holds the product of two floats.
    return add_exactly(x * y, z)


def multiply_add(x: Interval, y: Interval, z: Interval) -> Interval:
    return inherited(x * y + z)


def modf(x: Interval) -> Results:
    return [x.lift(part) for part in math.modf(x.exact)]


def frexp(x: Interval) -> Results:
    significand, exponent = math.frexp(x.exact)
    return (x.lift(significand),
            x.lift(exponent) if x.is_finite else Interval(x.format, 0))


def ldexp(x: Interval, exponent: Interval) -> Interval:
    require(exponent.exact <= x.format.max_exponent + 1)
    result = x.constant(math.ldexp(x.exact, max(int(exponent.exact), -500)))
    return replace(result, or_zero=exponent.exact < x.format.min_exponent)


def divide(x: Interval, y: Interval) -> Interval:
    require(not 1 / y.format.tiny < abs(y.exact) < math.inf)
    return x / y


def remainder(to_whole: libm.Unary) -> Model:
    def model(x: Interval, y: Interval) -> Interval:
        require(y.exact != 0)
        formula = x - y * monotonic(to_whole, x / y)
        if not formula.is_finite:
            return inherited(formula)
        return inherited(formula, x.exact % y.exact if to_whole is libm.floor
                         else math.fmod(x.exact, y.exact))
    return model


def scale(factor: float) -> Model:
    return lambda x: inherited(x * x.constant(factor))


def tan(x: Interval) -> Interval:
    return inherited(sinusoid(libm.sin, x) / sinusoid(libm.cos, x),
                     libm.tan(x.exact))


def asin(x: Interval) -> Interval:
    return inherited(intervals.atan2(x, sqrt(1 - x * x)), libm.asin(x.exact))


def acos(x: Interval) -> Interval:
    return inherited(intervals.atan2(sqrt(1 - x * x), x), libm.acos(x.exact))


def sinh(x: Interval) -> Interval:
    rising, falling = exponential(libm.exp, x), exponential(libm.exp, -x)
    return inherited((rising - falling) * 0.5, libm.sinh(x.exact))


def cosh(x: Interval) -> Interval:
    rising, falling = exponential(libm.exp, x), exponential(libm.exp, -x)
    return inherited((rising + falling) * 0.5, libm.cosh(x.exact))


def tanh(x: Interval) -> Interval:
    """The formula's error grows until it permits anything. The project keeps
    to the error at the place where the function has reached 1."""
    limit = 5 if x.format.width == 16 else 10
    near = x.lift(math.copysign(limit, x.exact)) if abs(x.exact) > limit else x
    rising, falling = exponential(libm.exp, near), exponential(libm.exp, -near)
    return inherited((rising - falling) * 0.5 / ((rising + falling) * 0.5),
                     math.tanh(x.exact))


def asinh(x: Interval) -> Interval:
    """The formula cancels below zero, where the project keeps to the error of
    the mirror image."""
    if x.exact < 0:
        return -asinh(-x)
    return inherited(logarithm(libm.log, x + sqrt(x * x + 1)),
                     math.asinh(x.exact))


def acosh(x: Interval) -> Interval:
    require(not x.exact < 1)
    return inherited(logarithm(libm.log, x + sqrt(x * x - 1)),
                     libm.acosh(x.exact))


def atanh(x: Interval) -> Interval:
    require(not abs(x.exact) > 1)
    return inherited(logarithm(libm.log, (x + 1) / (1 - x)) * 0.5,
                     libm.atanh(x.exact))


def power(x: Interval, y: Interval) -> Interval:
    require(not (x.exact < 0 or x.exact == 0 and y.exact <= 0))
    exact = libm.power(abs(x.exact), y.exact)
    if math.isnan(y.exact * libm.log2(x.exact)):
        # Where C has 1, as for pow(1, inf), the formula permits anything.
        require(math.isnan(exact))
    elif x.exact == 0:
        # The formula has no sign to give to an odd power of -0.
        require(math.copysign(1, x.exact) > 0 or y.exact % 2 != 1)
        return x.lift(0)
    elif math.isinf(x.exact) or math.isinf(y.exact):
        return x.lift(exact)
    return inherited(exponential(libm.exp2, y * logarithm(libm.log2, x)), exact)


def mix(x: Interval, y: Interval, a: Interval) -> Interval:
    return inherited(hull(x * (1 - a) + y * a, x + (y - x) * a,
                          total((x, -(x * a), y * a))))


def smoothstep(low: Interval, high: Interval, x: Interval) -> Interval:
    require_numbers(low, high, x)
    require(low.exact < high.exact)
    t = monotonic(lambda t: clamp(t, 0, 1), (x - low) / (high - low))
    return inherited(product(t, t, 3 - t * 2))


def split(count: int, components: Sequence[Interval]) -> list[list[Interval]]:
    """The `count` vectors of one size that `components` make up."""
    size = len(components) // count
    return [list(components[start:start + size])
            for start in range(0, len(components), size)]


def length(*x: Interval) -> Interval:
    return inherited(sqrt(dot(x, x)))


def distance(*components: Interval) -> Interval:
    return length(*(a - b for a, b in zip(*split(2, components))))


def normalize(*x: Interval) -> Results:
    factor = inverse_sqrt(dot(x, x))
    return [inherited(a * factor) for a in x]


def cross(*components: Interval) -> Results:
    x, y = split(2, components)
    return [inherited(x[j] * y[k] - y[j] * x[k])
            for j, k in ((1, 2), (2, 0), (0, 1))]


def face_forward(*components: Interval) -> Results:
    normal, incident, reference = split(3, components)
    side = dot(reference, incident)
    require(side.is_finite)
    first, second = (1 if end < 0 else -1 for end in (side.low, side.high))
    return [either(n, first * n.exact, second * n.exact) for n in normal]


def reflect(*components: Interval) -> Results:
    incident, normal = split(2, components)
    cosine = dot(normal, incident)
    return [inherited(i - product(cosine, n, n.lift(2)))
            for i, n in zip(incident, normal)]


def refract(*components: Interval) -> Results:
    (incident, normal), eta = split(2, components[:-1]), components[-1]
    cosine = dot(normal, incident)
    k = 1 - product(eta, eta, 1 - cosine * cosine)
    if k.high < 0:
        return [eta.lift(0)] * len(normal)
    along = eta * cosine + sqrt(k)
    return [inherited(eta * i - along * n) for i, n in zip(incident, normal)]


def minor(columns: Sequence[Sequence[Interval]], column: int,
          row: int) -> list[list[Interval]]:
    return [[x for j, x in enumerate(entries) if j != row]
            for i, entries in enumerate(columns) if i != column]


def expand(columns: Sequence[Sequence[float]]) -> tuple[float, float]:
    """The determinant, and the sum of its terms' magnitudes."""
    first, *rest = columns
    if not rest:
        return first[0], abs(first[0])
    value = size = 0.0
    for row, x in enumerate(first):
        part, part_size = expand([[*c[:row], *c[row + 1:]] for c in rest])
        value += (-x if row % 2 else x) * part
        size += abs(x) * part_size
    return value, size


def determinant_of(columns: Sequence[Sequence[Interval]]) -> Interval:
    """Vulkan sets no bound. This is the worst error of an expansion by
    cofactors, along any rows or columns."""
    n, format = len(columns), columns[0][0].format
    exact, size = expand([[x.exact for x in column] for column in columns])
    largest = max(1, *(abs(x.exact) for column in columns for x in column))
    if math.isnan(exact) or not math.factorial(n) * largest ** n < format.huge:
        return Interval(format, exact)
    roundings = n * (n + 1) // 2 - 1
    flushed = 2 * math.factorial(n) * format.tiny * largest ** (n - 2)
    error = size * ((1 + format.epsilon) ** roundings - 1) + flushed * (n > 1)
    return Interval(format, exact, exact - error, exact + error)


def determinant(*entries: Interval) -> Interval:
    return determinant_of(split(math.isqrt(len(entries)), entries))


def inverse(*entries: Interval) -> Results:
    """Vulkan sets no bound. This is that of the cofactors, times the
    reciprocal of the determinant."""
    n = math.isqrt(len(entries))
    columns = split(n, entries)
    factor = entries[0].lift(1) / determinant_of(columns)
    return [inherited(determinant_of(minor(columns, row, column))
                      * (-factor if (row + column) % 2 else factor))
            for column in range(n) for row in range(n)]


def pack(least: float, steps: int) -> Model:
    def field(x: Interval) -> Interval:
        require_numbers(x)
        value = clamp(x.exact, least, 1) * steps
        return Interval(SINGLE, value, math.ceil(SINGLE.down(value) - 0.5),
                        math.floor(SINGLE.up(value) + 0.5))
    return lambda *components: [field(x) for x in components]


def unpack(steps: int) -> Model:
    def component(field: Interval) -> Interval:
        value = max(field.exact / steps, -1)
        return within_ulps(field.format, value, 2.5, (value,))
    return lambda *fields: [component(field) for field in fields]


def pack_halves(*components: Interval) -> Results:
    require_numbers(*components)
    return [intervals.rounded(HALF, x.exact, x.exact, x.exact)
            for x in components]
