"""The built-in functions of OpenCL C, each with its meaning and its bound.

Floats are computed as doubles by the C library, which is close enough to judge
a float or a half. The bounds are those of OpenCL's full profile.
"""

import ctypes
import ctypes.util
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Callable, Iterator, Optional

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))
ROUNDED = 0.5
INTEGERS = {"char": 8, "short": 16, "int": 32, "long": 64}
# The bits of the significand, and the least and the greatest exponent.
FLOATS = {"float": (24, -126, 127), "half": (11, -14, 15)}


@dataclass(frozen=True)
class Function:
    name: str
    # An expression of a, b and c, or statements that end by setting r. They may
    # use `mem`, a global pointer to 64 bytes of their own.
    code: str
    result: str
    parameters: tuple[str, ...]
    # Gives None where OpenCL leaves the result open.
    meaning: Callable[..., Any]
    ulp: float = 0
    absolute: float = 0
    # Arguments are no larger than this.
    limit: float = math.inf
    signed_zero: bool = True


def libm(name: str, count: int = 1) -> Callable[..., float]:
    function = LIBM[name]
    function.restype = ctypes.c_double
    function.argtypes = [ctypes.c_double] * count
    return function


def divide(x: float, y: float) -> float:
    return x / y if y else x * math.copysign(math.inf, y)


def round_float(x: Any, kind: str, mode: str = "rte") -> float:
    bits, least, most = FLOATS[kind]
    if not x or not math.isfinite(x):
        return float(x)
    exact = abs(Fraction(x))
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    unit = Fraction(2) ** (max(exponent, least) + 1 - bits)
    result = float(round_whole(Fraction(x) / unit, mode) * unit)
    if abs(result) >= 2.0 ** (most + 1):
        stays = mode in ("rtz", "rtp" if x < 0 else "rtn")
        result = (2 - 2.0 ** (1 - bits)) * 2.0 ** most if stays else math.inf
    return math.copysign(result, x)


def round_whole(x: Any, mode: str) -> int:
    ways: dict[str, Callable[[Any], int]] = {
        "rte": round, "rtz": math.trunc, "rtp": math.ceil, "rtn": math.floor}
    return ways[mode](x)


def sinpi(x: float) -> float:
    if not math.isfinite(x):
        return math.nan
    turn = math.remainder(x, 2)
    if abs(turn) > 0.5:
        turn = math.copysign(1, turn) - turn
    return math.sin(math.pi * turn) if turn else math.copysign(0, x)


def cospi(x: float) -> float:
    if not math.isfinite(x):
        return math.nan
    return sinpi(0.5 - abs(math.remainder(x, 2)))


def powr(x: float, y: float) -> float:
    if x < 0 or math.isnan(x) or math.isnan(y) or (
            x == 1 and math.isinf(y)) or (
            y == 0 and (x == 0 or math.isinf(x))):
        return math.nan
    return libm("pow", 2)(abs(x), y)


def rootn(x: float, n: int) -> float:
    if n == 0 or (x < 0 and n % 2 == 0):
        return math.nan
    return math.copysign(libm("pow", 2)(abs(x), 1 / n), x if n % 2 else 1)


def fract(x: float, kind: str) -> float:
    if math.isinf(x) or x == 0:
        return math.copysign(0, x)
    return x if math.isnan(x) else min(x - math.floor(x),
                                       1 - 2.0 ** -FLOATS[kind][0])


def next_after(x: float, y: float, kind: str) -> float:
    if x == y or math.isnan(x) or math.isnan(y):
        return x if math.isnan(x) else y
    return round_float(math.nextafter(x, y), kind, "rtp" if y > x else "rtn")


def by_magnitude(sign: int, tie: str) -> Callable[[float, float], float]:
    return lambda x, y: (x if sign * abs(x) > sign * abs(y) else
                         y if sign * abs(y) > sign * abs(x) else
                         libm(tie, 2)(x, y))


def quotient_bits(x: float, y: float) -> Optional[int]:
    if not (math.isfinite(x) and math.isfinite(y) and y):
        return None
    whole = round(Fraction(x) / Fraction(y))
    return int(math.copysign(abs(whole) % 128, whole))


def fused(x: float, y: float, z: float, kind: str) -> float:
    rough = libm("fma", 3)(x, y, z)
    if not rough or not math.isfinite(rough):
        return rough
    return round_float(Fraction(x) * Fraction(y) + Fraction(z), kind)


def finite(meaning: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *x: meaning(*x) if all(map(math.isfinite, x)) else None


def normalize(x: list[float]) -> Optional[list[float]]:
    length = math.hypot(*x)
    if math.isinf(length) and not any(map(math.isnan, x)):
        return normalize([math.copysign(math.isinf(each), each) for each in x])
    return x if length == 0 else [each / length for each in x]


def ordered(low: float, high: float, result: float) -> Optional[float]:
    return result if low < high else None


def smoothstep(low: float, high: float, x: float) -> Optional[float]:
    t = min(max(divide(x - low, high - low), 0), 1)
    return ordered(low, high, t * t * (3 - 2 * t))


# Name, number of parameters, and the bounds for a float and for a half.
FROM_LIBM = """
    acos 1 4 2, acosh 1 4 2, asin 1 4 2, asinh 1 4 2, atan 1 5 2, atan2 2 6 2,
    atanh 1 5 2, cbrt 1 2 2, ceil 1 0 0, copysign 2 0 0, cos 1 4 2, cosh 1 4 2,
    erf 1 16 4, erfc 1 16 4, exp 1 3 2, exp2 1 3 2, exp10 1 3 2, expm1 1 3 2,
    fabs 1 0 0, fdim 2 .5 .5, floor 1 0 0, fmod 2 0 0, hypot 2 4 2, log 1 3 2,
    log2 1 3 2, log10 1 3 2, log1p 1 2 2, logb 1 0 0, pow 2 16 4,
    remainder 2 0 0, rint 1 0 0, round 1 0 0, sin 1 4 2, sinh 1 4 2,
    sqrt 1 3 1.5, tan 1 5 2.5, tanh 1 5 2, tgamma 1 16 4, trunc 1 0 0"""


def list_floats(t: str) -> Iterator[Function]:
    def call(name: str, count: int, meaning: Callable[..., Any],
             single: float = 0, half: float = 0, **more: Any) -> Function:
        return Function(f"{name}_{t}", f"{name}({', '.join('abc'[:count])})", t,
                        (t,) * count, meaning, single if t == "float" else half,
                        **more)

    def other(name: str, code: str, result: str, parameters: tuple[str, ...],
              meaning: Callable[..., Any], single: float = 0, half: float = 0,
              **more: Any) -> Function:
        return Function(f"{name}_{t}", code, result, parameters, meaning,
                        single if t == "float" else half, **more)

    def over_pi(name: str, count: int) -> Callable[..., float]:
        return lambda *x: libm(name, count)(*x) / math.pi

    for row in FROM_LIBM.split(","):
        name, count, single, half = row.split()
        yield call(name, int(count), libm(name, int(count)), float(single),
                   float(half))
    for name in ("acos", "asin", "atan"):
        yield call(name + "pi", 1, over_pi(name, 1), 5, 2)
    yield call("atan2pi", 2, over_pi("atan2", 2), 6, 2)
    yield call("sinpi", 1, sinpi, 4, 2)
    yield call("cospi", 1, cospi, 4, 2)
    yield call("tanpi", 1, lambda x: divide(sinpi(x), cospi(x)), 6, 2)
    yield call("powr", 2, powr, 16, 4)
    yield call("rsqrt", 1, lambda x: divide(1, libm("sqrt")(x)), 2, 1)
    yield call("degrees", 1, math.degrees, 2, 2)
    yield call("radians", 1, math.radians, 2, 2)
    yield call("fma", 3, lambda *x: fused(x[0], x[1], x[2], t))
    yield call("nextafter", 2, lambda x, y: next_after(x, y, t))
    yield call("step", 2, lambda edge, x: float(not x < edge))
    yield call("sign", 1, lambda x: 0.0 if math.isnan(x) else
               math.copysign(x != 0, x))
    for name, sign in (("max", 1), ("min", -1)):
        yield call("f" + name, 2, libm("f" + name, 2), signed_zero=False)
        yield call(name, 2, finite(libm("f" + name, 2)), signed_zero=False)
        yield call(name + "mag", 2, by_magnitude(sign, "f" + name),
                   signed_zero=False)
    yield call("clamp", 3, finite(lambda x, low, high: ordered(
        low, high, min(max(x, low), high))), signed_zero=False)

    # OpenCL sets few bounds on these, so they are only held to be close.
    close: dict[str, Any] = {"limit": 1, "signed_zero": False,
                             "absolute": 1e-5 if t == "float" else 1e-2}
    yield call("mad", 3, lambda x, y, z: x * y + z, **close)
    yield call("mix", 3, lambda x, y, a: x + (y - x) * a, **close)
    yield call("smoothstep", 3, smoothstep, **close)
    yield call("lgamma", 1, lambda x: math.lgamma(x) if x > 0.01 else None,
               **close)
    yield other("lgamma_r", "int r; lgamma_r(a, &r);", "int", (t,),
                lambda x: math.copysign(1, math.gamma(x)) if x % 1 else None,
                limit=20)

    yield other("divide", "a / b", t, (t, t), divide, 2.5, 1)
    yield other("pown", "pown(a, b)", t, (t, "int"), libm("pow", 2), 16, 4)
    yield other("rootn", "rootn(a, b)", t, (t, "int"), rootn, 16, 4)
    yield other("ldexp", "ldexp(a, b)", t, (t, "int"), lambda x, n: math.ldexp(
        x, max(min(n, 400), -400)), ROUNDED, ROUNDED)
    yield other("ilogb", "ilogb(a)", "int", (t,),
                lambda x: 2**31 - 1 if not math.isfinite(x) else
                math.frexp(x)[1] - 1 if x else -2**31)
    yield other("nan", "nan(a)", t, ("uint" if t == "float" else "ushort",),
                lambda code: math.nan)
    # Each of these gives one result and stores another.
    pairs: list[tuple[str, str, Any, Any, float, float]] = [
        ("fract", t, lambda x: fract(x, t), libm("floor"), ROUNDED, ROUNDED),
        ("modf", t, lambda x: math.modf(x)[0], libm("trunc"), 0, 0),
        ("sincos", t, libm("sin"), libm("cos"), 4, 2),
        ("frexp", "int", lambda x: math.frexp(x)[0],
         lambda x: math.frexp(x)[1], 0, 0)]
    for name, second, given, stored, wide, narrow in pairs:
        yield other(name, f"{name}(a, (global {second} *)mem)", t, (t,), given,
                    wide, narrow)
        yield other(name + "_stored", f"{second} r; {name}(a, &r);", second,
                    (t,), stored, wide, narrow)
    yield other("remquo", "remquo(a, b, (global int *)mem)", t, (t, t),
                libm("remainder", 2))
    yield other("remquo_stored", "int r; remquo(a, b, &r); r %= 128;", "int",
                (t, t), quotient_bits)

    v = t + "3"
    yield other("length", "length(a)", t, (v,), lambda x: None if any(
        map(math.isnan, x)) else math.hypot(*x), 4.25, 1.75)
    yield other("distance", "distance(a, b)", t, (v, v), math.dist, 8.5, 6,
                limit=1e4)
    yield other("normalize", "normalize(a)", v, (v,), lambda x: None if any(
        map(math.isnan, x)) else normalize(x), 5, 4)
    yield other("dot", "dot(a, b)", t, (v, v),
                lambda x, y: sum(p * q for p, q in zip(x, y)), **close)
    yield other("cross", "cross(a, b)", v, (v, v), lambda x, y: [
        x[i - 2] * y[i - 1] - x[i - 1] * y[i - 2] for i in range(3)], **close)


def list_approximations() -> Iterator[Function]:
    """The `native_` ones have no bound, so they get that of `half_`."""
    meanings: dict[str, Callable[..., Any]] = {
        "divide": divide, "powr": lambda x, y: powr(x, y) if x > 0 else None,
        "recip": lambda x: divide(1, x),
        "rsqrt": lambda x: divide(1, libm("sqrt")(x))}
    for name in ("cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt "
                 "sin sqrt tan").split():
        count = 2 if name in ("divide", "powr") else 1
        is_angle = name in ("sin", "cos", "tan")
        for kind in ("half", "native"):
            is_rough = is_angle and kind == "native"
            yield Function(
                f"{kind}_{name}", f"{kind}_{name}({', '.join('ab'[:count])})",
                "float", ("float",) * count,
                meanings[name] if name in meanings else libm(name), 8192,
                absolute=2**-10 * is_rough, signed_zero=False,
                limit=1 if is_rough else 2**16)
    v = "float3"

    def is_moderate(x: list[float]) -> bool:
        return math.hypot(*x) > 1e-15

    yield Function("fast_length", "fast_length(a)", "float", (v,), lambda x:
                   math.hypot(*x) if is_moderate(x) else None, 8192, limit=1e9)
    yield Function("fast_distance", "fast_distance(a, b)", "float", (v, v),
                   math.dist, 8192, absolute=1e-15, limit=1e9)
    yield Function("fast_normalize", "fast_normalize(a)", v, (v,), lambda x:
                   normalize(x) if is_moderate(x) else None, 8192, limit=1e9)


def get_range(t: str) -> tuple[int, int]:
    size = 2 ** INTEGERS[t.lstrip("u")]
    return (0, size - 1) if t[0] == "u" else (-size // 2, size // 2 - 1)


def saturate(x: int, t: str) -> int:
    low, high = get_range(t)
    return min(max(x, low), high)


def list_integers(t: str) -> Iterator[Function]:
    """A result is compared modulo its width."""
    width = INTEGERS[t.lstrip("u")]
    mask = 2**width - 1
    meanings: dict[str, Callable[..., Any]] = {
        "abs": lambda x: abs(x),
        "abs_diff": lambda x, y: abs(x - y),
        "add_sat": lambda x, y: saturate(x + y, t),
        "sub_sat": lambda x, y: saturate(x - y, t),
        "hadd": lambda x, y: x + y >> 1,
        "rhadd": lambda x, y: x + y + 1 >> 1,
        "clamp": lambda x, y, z: ordered(y, z, min(max(x, y), z)),
        "clz": lambda x: width - (x & mask).bit_length(),
        "ctz": lambda x: (x & -x).bit_length() - 1 if x else width,
        "popcount": lambda x: bin(x & mask).count("1"),
        "max": lambda x, y: max(x, y),
        "min": lambda x, y: min(x, y),
        "mul_hi": lambda x, y: x * y >> width,
        "mad_hi": lambda x, y, z: (x * y >> width) + z,
        "mad_sat": lambda x, y, z: saturate(x * y + z, t),
        "rotate": lambda x, n: (x & mask) * (mask + 2) << n % width >> width,
        "bitselect": lambda x, y, z: x & ~z | y & z,
        "select": lambda x, y, z: y if z else x}
    for name, meaning in meanings.items():
        count = meaning.__code__.co_argcount
        yield Function(f"{name}_{t}", f"{name}({', '.join('abc'[:count])})", t,
                       (t,) * count, meaning)
    if width < 64:
        wide = next(name for name in INTEGERS if INTEGERS[name] == 2 * width)
        yield Function(f"upsample_{t}", "upsample(a, b)", wide,
                       (t, "u" + t.lstrip("u")), lambda x, y: x << width | y)
    if width == 32:
        yield Function(f"mul24_{t}", "mul24(a, b)", t, (t, t),
                       lambda x, y: x * y, limit=2**23 - 1)
        yield Function(f"mad24_{t}", "mad24(a, b, c)", t, (t, t, t),
                       lambda x, y, z: x * y + z, limit=2**23 - 1)


def convert(source: str, target: str, mode: str) -> Function:
    def meaning(x: Any) -> Any:
        if target in FLOATS:
            return round_float(x, target, mode)
        if math.isnan(x):
            return 0
        return saturate(round_whole(max(min(x, 2**65), -2**65), mode), target)

    name = "convert_" + target + ("" if target in FLOATS else "_sat") + (
        f"_{mode}" if FLOATS.keys() & {source, target} else "")
    return Function(f"{name}_{source}", f"{name}(a)", target, (source,),
                    meaning)


def list_conversions() -> Iterator[Function]:
    integers = [sign + name for name in INTEGERS for sign in ("", "u")]
    for source in integers:
        for target in integers:
            if source != target:
                yield convert(source, target, "rtz")
    for mode in ("rte", "rtz", "rtp", "rtn"):
        yield convert("float", "half", mode)
        for integer in ("uchar", "short", "int", "uint", "long", "ulong"):
            yield convert("float", integer, mode)
        for integer in ("int", "uint", "long", "ulong"):
            yield convert(integer, "float", mode)
        yield convert("half", "short", mode)
        yield convert("int", "half", mode)


def store_halves(family: str, count: str, mode: str) -> Function:
    def narrow(x: float) -> float:
        return round_float(x, "half", mode[1:] or "rte")

    load = family.replace("store", "load")
    return Function(
        f"{family}{count}{mode}",
        f"global half *p = (global half *)mem; {family}{count}{mode}(a, 1, p); "
        f"float{count} r = {load}{count}(1, p);", f"float{count}",
        (f"float{count}",),
        (lambda x: list(map(narrow, x))) if count else narrow)


def list_vectors() -> Iterator[Function]:
    for mode in ("", "_rtz", "_rtp", "_rtn"):
        yield store_halves("vstore_half", "", mode)
        yield store_halves("vstore_half", "3", mode)
        yield store_halves("vstorea_half", "3", mode)
    yield Function(
        "vstorea_stride", "global half *p = (global half *)mem; "
        "vstorea_half3(a, 1, p); float r = vload_half(6, p);", "float",
        ("float3",), lambda x: round_float(x[2], "half"))
    yield Function(
        "vstore", "global short *p = (global short *)mem; prefetch(p, 6); "
        "vstore3(a, 1, p); short2 r = vload2(2, p);", "short2", ("short3",),
        lambda x: x[1:])
    yield Function("shuffle", "shuffle(a, b)", "int2", ("int8", "uint2"),
                   lambda x, mask: [x[i % 8] for i in mask])
    yield Function("shuffle2", "shuffle2(a, b, c)", "char4",
                   ("char2", "char2", "uchar4"),
                   lambda x, y, mask: [(x + y)[i % 4] for i in mask])
    yield Function("select_vector", "select(a, b, c)", "int2", ("int2",) * 3,
                   lambda x, y, z: [(p, q)[c < 0] for p, q, c in zip(x, y, z)])


def list_functions() -> Iterator[Function]:
    for kind in FLOATS:
        yield from list_floats(kind)
    yield from list_approximations()
    for name in INTEGERS:
        yield from list_integers(name)
        yield from list_integers("u" + name)
    yield from list_conversions()
    yield from list_vectors()
