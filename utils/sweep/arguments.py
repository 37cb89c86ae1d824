"""Arguments: special values, the whole range, and what is hard for a function.

A drawer gives the components of one random row of arguments, not yet rounded.
"""

import itertools
import math
import random
from typing import Callable, Iterator, Sequence

from .formats import HALF, Format

Row = tuple[float, ...]
Drawer = Callable[[random.Random, Format, int], Sequence[float]]

SPECIALS = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan)


def with_signs(*magnitudes: float) -> list[float]:
    return [sign * x for x in magnitudes for sign in (1, -1)]


def list_extremes(format: Format) -> list[float]:
    return [*SPECIALS, *with_signs(format.huge, format.tiny, format.tiny / 4)]


def list_landmarks(format: Format) -> list[float]:
    """Where functions change their ways, with the numbers on both sides."""
    places = (0.5, 1, 1.5, 2, 2.5, math.pi / 2, math.pi, format.tiny,
              1 / format.tiny, 0.5 / format.epsilon, 1 / format.epsilon,
              math.sqrt(format.huge), math.sqrt(format.tiny),
              math.log(format.huge), math.log(2 * format.huge),
              -math.log(format.tiny), format.max_exponent + 1)
    return with_signs(format.tiny * format.epsilon, *(
        x for place in map(format.nearest, places)
        for x in (place - format.ulp(place), place, place + format.gap(place))))


def draw_sign(rng: random.Random) -> int:
    return rng.choice((1, -1))


def draw_scale(rng: random.Random, format: Format) -> float:
    return 2.0 ** rng.randint(format.min_exponent, format.max_exponent)


def anywhere(rng: random.Random, format: Format, count: int) -> Row:
    return tuple(draw_sign(rng) * rng.uniform(1, 2) * draw_scale(rng, format)
                 for _ in range(count))


def of_one_scale(rng: random.Random, format: Format, count: int) -> Row:
    scale = draw_scale(rng, format)
    return tuple(rng.uniform(-2, 2) * scale for _ in range(count))


def between(low: float, high: float) -> Drawer:
    return lambda rng, _, count: [rng.uniform(low, high) for _ in range(count)]


def ordinary(rng: random.Random, format: Format, count: int) -> Row:
    scale = 2.0 ** rng.randint(-3, 4)
    return tuple(rng.uniform(-scale, scale) for _ in range(count))


def with_extreme(rng: random.Random, format: Format, count: int) -> Row:
    row = list(ordinary(rng, format, count))
    row[rng.randrange(count)] = rng.choice(list_extremes(format))
    return tuple(row)


def simple(rng: random.Random, format: Format, count: int) -> Row:
    """Numbers that algebraic rules look for, and that make ties."""
    return tuple(rng.choice((0, 0.25, 0.5, 1, 1, 2, 2, 3, 4, 10))
                 * rng.choice((1, 1, -1)) for _ in range(count))


def near_one(rng: random.Random, format: Format, count: int) -> Row:
    return (draw_sign(rng)
            * (1 + draw_sign(rng) * 2 ** -rng.uniform(1, format.digits)),)


def positive(rng: random.Random, format: Format, count: int) -> Row:
    return tuple(map(abs, anywhere(rng, format, count)))


def exponent(rng: random.Random, format: Format, count: int) -> Row:
    """Up to a little past where e or 2 to this power leaves the range."""
    limit = (format.max_exponent + 2) * rng.choice((1, math.log(2)))
    return (rng.uniform(-limit, limit),)


def halfway(rng: random.Random, format: Format, count: int) -> Row:
    whole = rng.getrandbits(rng.randint(1, format.digits - 1))
    return (draw_sign(rng) * (whole + 0.5),)


def base_and_power(rng: random.Random, format: Format, count: int) -> Row:
    """Whose result is anywhere in the range."""
    base = abs(rng.choice((anywhere, ordinary, near_one))(rng, format, 1)[0])
    return base, exponent(rng, format, 1)[0] / (math.log2(base) or 1)


def close_pair(rng: random.Random, format: Format, count: int) -> Row:
    first = of_one_scale(rng, format, count // 2)
    spread = 2 ** -rng.uniform(0, format.digits)
    return *first, *(x * (1 + rng.uniform(-spread, spread)) for x in first)


def edges_and_point(rng: random.Random, format: Format, count: int) -> Row:
    low, high = sorted(rng.choice((ordinary, of_one_scale))(rng, format, 2))
    return low, high, low + (high - low) * rng.uniform(-0.2, 1.2)


def ends_and_weight(rng: random.Random, format: Format, count: int) -> Row:
    return *anywhere(rng, format, 2), rng.choice((0, 1, rng.random()))


def cancelling(rng: random.Random, format: Format, count: int) -> Row:
    """x * y + z is about the rounding error of x * y."""
    x, y = map(format.nearest, (ordinary(rng, format, 1)[0],
                                anywhere(rng, format, 1)[0]))
    return x, y, -x * y * (1 + rng.choice((0, 0, 1, -1)) * format.epsilon)


def product_on_tie(rng: random.Random, format: Format, count: int) -> Row:
    """x * y is halfway between two numbers, and a far smaller z decides."""
    odd = rng.randrange(1, 1 << format.digits - 3, 2)
    scale = draw_scale(rng, format)
    z = scale * 2.0 ** -rng.randint(format.digits, 4 * format.digits)
    return (draw_sign(rng) * 1.5, (1 + odd * format.epsilon) * scale,
            rng.choice((z, -z, format.tiny, -format.tiny, 0)))


def sum_near_tie(rng: random.Random, format: Format, count: int) -> Row:
    """x * y is half a unit of z, or just short of it."""
    z, = anywhere(rng, format, 1)
    offset = rng.randint(0, 3) * format.epsilon
    root = 2.0 ** (math.frexp(format.gap(z))[1] // 2)
    return (draw_sign(rng) * (1 + offset) * root,
            (1 - offset) * format.gap(z) / 2 / root, z)


def product_out_of_range(rng: random.Random, format: Format,
                         count: int) -> Row:
    """x * y overflows or is denormal, and x * y + z may be neither."""
    sign, x = draw_sign(rng), 2 ** rng.uniform(1, format.max_exponent)
    if rng.random() < 0.5:
        return (x, sign * rng.uniform(1, 2) * format.huge / x,
                -sign * rng.uniform(0.5, 1) * format.huge)
    return (1 / x, sign * rng.random() * format.tiny * x,
            rng.uniform(-8, 8) * format.tiny)


def directions(rng: random.Random, format: Format, count: int) -> Row:
    """Two unit vectors, and a ratio of refraction if there is room."""
    vectors = [[rng.gauss(0, 1) for _ in range(count // 2)] for _ in range(2)]
    return (*(x / math.hypot(*vector) for vector in vectors for x in vector),
            rng.uniform(0.3, 2.5))[:count]


def number_and_exponent(rng: random.Random, format: Format, count: int) -> Row:
    limit = format.max_exponent + 1
    x, = rng.choice((anywhere, anywhere, with_extreme))(rng, format, 1)
    return x, rng.choice((
        rng.randint(-limit, limit), rng.randint(-limit, limit),
        rng.randint(-2 * limit, limit), rng.randint(-3, 3), limit, -limit,
        2 - limit, -2 ** 31))


def fields(low: int, high: int) -> Drawer:
    return lambda rng, _, count: [
        rng.choice((low, low + 1, 0, high, *4 * [rng.randint(low, high)]))
        for _ in range(count)]


def halves(rng: random.Random, format: Format, count: int) -> Row:
    return tuple(rng.choice((rng.choice(list_extremes(HALF)),
                             HALF.decode(rng.getrandbits(16))))
                 for _ in range(count))


def around_halves(rng: random.Random, format: Format, count: int) -> Row:
    return anywhere(rng, HALF, count)


def list_fixed(rng: random.Random, format: Format, count: int,
               rows: int) -> list[Row]:
    """Special values, in up to half of `rows`."""
    if count == 1 and format == HALF and rows >= 1 << 16:
        return [(HALF.decode(bits),) for bits in range(1 << 16)]
    extremes = list_extremes(format)
    fixed: list[Row]
    if count == 1:
        fixed = [(x,) for x in extremes + list_landmarks(format)]
    elif count <= 3:
        fixed = list(itertools.product(extremes if count == 2 else SPECIALS,
                                       repeat=count))
    else:
        fixed = [(x,) * count for x in extremes]
    return rng.sample(fixed, min(len(fixed), rows // 2))


def draw_reals(rng: random.Random, format: Format, count: int,
               drawers: Sequence[Drawer], rows: int) -> Iterator[Row]:
    """Yields rows without end. Half of the random ones are from `drawers`."""
    yield from list_fixed(rng, format, count, rows)
    general: Sequence[Drawer] = (anywhere, ordinary) if count == 1 else (
        anywhere, of_one_scale, of_one_scale, ordinary, with_extreme, simple)
    while True:
        drawer = rng.choice(rng.choice((general, drawers or general)))
        yield tuple(map(format.nearest, drawer(rng, format, count)))
