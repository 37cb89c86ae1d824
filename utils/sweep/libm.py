"""C's functions. Python's own raise an error where C's give a value."""

import math
from typing import Callable

Unary = Callable[[float], float]

# Stands for a finite result that is too large for a double.
OVERFLOW = 1e300


def extend(function: Unary, poles: dict[float, float] = {},
           odd: bool = False) -> Unary:
    def extended(x: float) -> float:
        try:
            return function(x)
        except ValueError:
            return poles.get(x, math.nan)
        except OverflowError:
            return math.copysign(OVERFLOW, x if odd else 1)
    return extended


def to_whole(function: Callable[[float], int]) -> Unary:
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


sin = extend(math.sin)
cos = extend(math.cos)
tan = extend(math.tan)
asin = extend(math.asin)
acos = extend(math.acos)
sinh = extend(math.sinh, odd=True)
cosh = extend(math.cosh)
acosh = extend(math.acosh)
atanh = extend(math.atanh, {1: math.inf, -1: -math.inf})
exp = extend(math.exp)
exp2 = extend(lambda x: math.pow(2, x))
log = extend(math.log, {0: -math.inf})
log2 = extend(math.log2, {0: -math.inf})
sqrt = extend(math.sqrt)
floor = to_whole(math.floor)
ceil = to_whole(math.ceil)
trunc = to_whole(math.trunc)
roundeven = to_whole(round)


def divide(x: float, y: float) -> float:
    return x / y if y else x * math.copysign(math.inf, y)


def rsqrt(x: float) -> float:
    return divide(1, sqrt(x))


def power(x: float, y: float) -> float:
    return extend(lambda base: math.pow(base, y))(x)
