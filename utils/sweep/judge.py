"""Whether a result is permitted, given its model and the float controls."""

import itertools
import math
from typing import Iterator, NamedTuple, Sequence

from . import shapes
from .arguments import Row
from .formats import HALF, ROOMY_HALF, Format
from .functions import Function, Trait
from .intervals import Interval
from .models import Undefined
from .variants import FLUSH, NEAREST, Controls, Precision

# Closed ranges of numbers. Only a range of one zero tells the zeros apart, and
# a range of NaN holds every NaN.
Ranges = tuple[tuple[float, float], ...]
ANY_ZERO = (-0.0, 0.0)
# For each component of a result; None if it is undefined.
Permit = tuple[Ranges | None, ...]
# The operands as a device may read them, and what the model makes of those.
Reading = tuple[Row, Sequence[Interval] | None]


class Verdict(NamedTuple):
    """What is wrong with one component of a result."""

    component: int
    message: str


def holds(ranges: Ranges, x: float) -> bool:
    if x:
        return any(low <= x <= high or x != x and low != low
                   for low, high in ranges)
    sign = math.copysign(1, x)
    return any(low <= 0 <= high and (low != high or sign in (
        math.copysign(1, low), math.copysign(1, high))) for low, high in ranges)


def describe(ranges: Ranges) -> str:
    return " or ".join(dict.fromkeys(
        f"{low:.9g}" if repr(low) == repr(high) else f"[{low:.9g}, {high:.9g}]"
        for low, high in ranges))


def list_formats(kinds: Sequence[shapes.Shape],
                 real: Format) -> list[Format | None]:
    return [shape.get_format(real) for shape in kinds
            for _ in range(shape.components)]


class Cases:
    """The rows of arguments of one function in one format, with their bounds.

    Bounds are the costly part of a sweep, and many variants share them.
    """

    def __init__(self, function: Function, format: Format, count: int,
                 seed: int) -> None:
        self.function = function
        self.format = format
        self.rows = function.draw_rows(format, count, seed)
        self.operand_formats = list_formats(function.operands, format)
        self.result_formats = list_formats(function.results, format)
        self.is_ieee = Trait.IEEE in function.traits
        self.is_rounded = Trait.ROUNDED in function.traits
        self.takes_nan = Trait.TAKES_NAN in function.traits
        self.readings = [[self.evaluate(operands)
                          for operands in self.list_flushings(row)]
                         for row in self.rows]
        self.permits: dict[tuple[bool, bool], list[Permit]] = {}

    def list_flushings(self, row: Row) -> Iterator[Row]:
        """Any denormal operand may be read as zero."""
        choices = [(x, x * 0) if format and format.is_denormal(x) else (x,)
                   for x, format in zip(row, self.operand_formats)]
        if sum(map(len, choices)) > len(row) + 3:
            return iter((row, tuple(choice[-1] for choice in choices)))
        return itertools.product(*choices)

    def evaluate(self, row: Row) -> Reading:
        is_roomy = self.format == HALF and Trait.ROOMY in self.function.traits
        format = ROOMY_HALF if is_roomy else self.format
        try:
            results = self.function.model(
                *(Interval(format, x, x, x) for x in row))
        except Undefined:
            return row, None
        return row, [results] if isinstance(results, Interval) else results

    def get_special(self, row: Row, exact: float,
                    format: Format) -> Ranges | None:
        """The result, if it is a special value that must be kept."""
        if math.isnan(exact):
            is_defined = self.is_ieee or any(map(math.isnan, row))
            return ((exact, exact),) if is_defined else None
        if not self.is_ieee:
            return None
        if math.isinf(exact) or exact == 0 and (
                self.is_rounded or not all(row) or any(map(math.isinf, row))):
            return ((exact, exact),)
        if abs(exact) > 4 * format.huge:
            return ((format.huge, math.inf) if exact > 0
                    else (-math.inf, -format.huge),)
        return None

    def get_ranges(self, row: Row, result: Interval, format: Format | None,
                   keeps_specials: bool, to_nearest: bool) -> Ranges | None:
        exact, low, high = result.exact, result.low, result.high
        if not format:
            return None if math.isnan(low) else ((low or -0.0, high or 0.0),)
        if keeps_specials:
            if special := self.get_special(row, exact, format):
                return special
        elif not abs(exact) <= format.huge:
            return None
        if math.isnan(low):
            return None
        if to_nearest:
            low = high = format.nearest(exact)
        if math.isfinite(exact):
            # A bound from a roomier format is finer than a denormal can be.
            low = format.down(low) if format.is_denormal(low) else low
            high = format.up(high) if format.is_denormal(high) else high
            # What may be too large may also be infinite, or the largest number.
            low = -math.inf if low < -format.huge else min(low, format.huge)
            high = math.inf if high > format.huge else max(high, -format.huge)
        ranges = (((low, low), (high, high)) if result.ends_only
                  else ((low, high),))
        may_flush = (low < format.tiny and high > -format.tiny
                     and not result.ends_only)
        if may_flush or result.or_zero or abs(exact) < format.tiny or not (
                low and high):
            return *ranges, ANY_ZERO
        return ranges

    def get_permit(self, readings: list[Reading], keeps_specials: bool,
                   to_nearest: bool) -> Permit:
        undefined = (None,) * len(self.result_formats)
        if not keeps_specials:
            if any(math.isinf(x) or x != x and not self.takes_nan
                   for x in readings[0][0]):
                return undefined
            if Trait.SEES_ZERO_SIGN in self.function.traits:
                if not all(any(row) for row, _ in readings):
                    return undefined
                readings = readings + [
                    self.evaluate(tuple(x or -x for x in row))
                    for row, _ in readings if not all(row)]
        permits = []
        for row, results in readings:
            if results is None:
                return undefined
            permits.append(tuple(
                self.get_ranges(row, result, format, keeps_specials, to_nearest)
                for result, format in zip(results, self.result_formats)))
        if len(permits) == 1:
            return permits[0]
        return tuple(None if None in choices else sum(choices, ())
                     for choices in zip(*permits))

    def get_permits(self, precision: Precision,
                    controls: Controls) -> list[Permit]:
        key = (controls.keeps_specials, controls == NEAREST and self.is_rounded
               and not precision.is_relaxed)
        if key not in self.permits:
            self.permits[key] = [self.get_permit(readings, *key)
                                 for readings in self.readings]
        return self.permits[key]

    def find_fault(self, index: int, words: Sequence[int], precision: Precision,
                   controls: Controls) -> Verdict | None:
        """What is wrong with `words` as the result of row `index`."""
        function, stored = self.function, precision.stored
        values = shapes.decode(function.results, words, stored)
        permit = self.get_permits(precision, controls)[index]
        for at, (x, ranges) in enumerate(zip(values, permit)):
            wrong = None
            if ranges and not holds(ranges, x) and not (
                    precision.is_relaxed and self.result_formats[at]
                    and holds(self.round_outward(ranges), x)):
                wrong = f"not {describe(ranges)}"
            elif controls == FLUSH and self.is_unflushed(index, at, x, stored):
                wrong = "not flushed"
            if wrong:
                place = f" in component {at}" if len(values) > 1 else ""
                return Verdict(at, f"gives {x:.9g}{place}, {wrong}")
        return None

    def round_outward(self, ranges: Ranges) -> Ranges:
        """A relaxed result may be rounded to a half once more."""
        return tuple((HALF.down(low) if low else low,
                      HALF.up(high) if high else high) for low, high in ranges)

    def is_unflushed(self, index: int, at: int, x: float,
                     stored: Format) -> bool:
        if Trait.UNFLUSHED in self.function.traits:
            return False
        if self.function.operands[0].element == shapes.Element.HALF:
            return HALF.is_denormal(self.rows[index][at]) and x != 0
        return stored.is_denormal(x)
