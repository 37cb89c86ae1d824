"""Binary floating-point formats, with their values held in doubles."""

import math
import struct
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, eq=False)
class Format:
    width: int
    # Bits in the significand, with the hidden one.
    digits: int
    max_exponent: int

    @cached_property
    def min_exponent(self) -> int:
        return 1 - self.max_exponent

    @cached_property
    def epsilon(self) -> float:
        """The gap above 1."""
        return math.ldexp(1, 1 - self.digits)

    @cached_property
    def tiny(self) -> float:
        """The smallest normal number."""
        return math.ldexp(1, self.min_exponent)

    @cached_property
    def huge(self) -> float:
        """The largest finite number."""
        return math.ldexp(2 - self.epsilon, self.max_exponent)

    def is_denormal(self, x: float) -> bool:
        return 0 < abs(x) < self.tiny

    def gap(self, x: float) -> float:
        """The distance between the numbers of the binade that holds `x`."""
        x = abs(x)
        x = self.tiny if x < self.tiny else self.huge if x > self.huge else x
        return math.ldexp(1, math.frexp(x)[1] - self.digits)

    def ulp(self, x: float) -> float:
        """Vulkan's unit, which at a power of two is the gap below it."""
        return self.gap(math.nextafter(x, 0))

    def down(self, x: float) -> float:
        if not math.isfinite(x):
            return x
        if abs(x) > self.huge:
            return self.huge if x > 0 else -math.inf
        gap = self.gap(x)
        return math.floor(x / gap) * gap

    def up(self, x: float) -> float:
        return -self.down(-x)

    def nearest(self, x: float) -> float:
        if not math.isfinite(x):
            return x
        gap = self.gap(x)
        rounded = round(abs(x) / gap) * gap
        return math.copysign(math.inf if rounded > self.huge else rounded, x)

    def encode(self, x: float) -> int:
        code = "<e" if self.width == 16 else "<f"
        return int.from_bytes(struct.pack(code, x), "little")

    def decode(self, bits: int) -> float:
        code = "<e" if self.width == 16 else "<f"
        return float(struct.unpack_from(code, bits.to_bytes(4, "little"))[0])


HALF = Format(16, 11, 15)
SINGLE = Format(32, 24, 127)
# As precise as a half, but nothing made from halves overflows or is flushed.
ROOMY_HALF = Format(16, 11, 127)


def add_exactly(a: float, b: float) -> float:
    """A double that rounds to a narrower format as the exact sum does.

    An inexact sum goes to the neighbour whose last bit is set: Boldo and
    Melquiond's rounding to odd.
    """
    total = a + b
    if not math.isfinite(total):
        return total
    lost = math.fsum((a, b, -total))
    if lost and total / math.ulp(total) % 2 == 0:
        return math.nextafter(total, lost * math.inf)
    return total
