"""Floats that round, overflow, and may be NaN, infinite or a signed zero.

Their bits are defined, apart from which NaN a NaN is:

- Sums and products are `precise`, each in a function of its own, since the
  qualifier does not reach into conditions or arguments. Comparisons and selects
  are plain, and must keep their meaning for NaN all the same. A select may
  become `min` or `max` and give the other zero, as Vulkan allows without
  SignedZeroInfNanPreserve, so there `unsign` makes its zero positive.
- `precise` does not mark built-ins, so a shader has them only under
  SignedZeroInfNanPreserve. It has conversions that round only under
  RoundingModeRTE. Division, `fma` and approximate functions are left out.
- A denormal may or may not be flushed, so no operand is ever one. Under
  DenormFlushToZero no result is either. Otherwise `tame` makes small values
  zero, which leaves multiples of some power of two. Sums of those are such
  multiples too, and so a few of them can be multiplied before the next `tame`.
"""

import math
import random
import struct
from dataclasses import dataclass

from .tree import INT, REAL, REAL_HALF, UINT, Kind

# An execution mode and its capability, by their numbers in SPIR-V.
FLUSH, PRESERVE, NEAREST = (4460, 4465), (4461, 4466), (4462, 4467)
# Of each width, in the buffer `reals`.
POOL_SIZE = 32
ANY_FACTORS = 99


@dataclass(frozen=True)
class Width:
    # The format's letter for `struct`.
    code: str
    smallest: float
    largest: float
    # `tame` makes what is below this zero.
    least_tame: float
    # How many tame values can be multiplied without giving a denormal.
    factors: int

    def encode(self, value: float) -> int:
        return int.from_bytes(struct.pack(self.code, value), "little")


WIDTHS = {REAL: Width("<f", 2 ** -126, 2 ** 128 - 2 ** 104, 2 ** -17, 3),
          REAL_HALF: Width("<e", 2 ** -14, 65504, 2 ** -4, 1)}

# In a form, `@N` is a float operand, and `W` is the width.
TESTS = ("<", "<", ">=", ">", "<=", "==", "!=")
CONDITIONS = (
    *4 * ("(@0 ? @1)", "(!(@0 ? @1))"), "(@0 ? @0)", "(!(@0 ? @0))",
    "(@0 ? 0.0F)", "(!(@0 ? 0.0F))", "(abs(@0) ? 0.0F)", "(-@0 ? -@1)",
    "(!(abs(@0) ? @1))", "(@0 ? @1 || @0 ? @1)", "(@0 ? @1 && @1 ? @0)",
    "(@0 ? @2 || @1 ? @2)", "(@2 ? @0 && @2 ? @1)", "(subW(@0, @1) ? 0.0F)",
    "isnan(@0)", "isinf(@0)")
SELECTS = ("(@0 ? @1 ?? @0 : @1)", "(@0 ? @1 ?? @1 : @0)",
           "(!(@0 ? @1) ?? @0 : @1)", "mix(@0, @1, @0 ? @1)",
           "(@0 ? 0.0F ?? 0.0F : @0)", "(@0 ? 0.0F ?? negW(@0) : @0)",
           "(@0 ? 1.0F ?? @0 : 1.0F)", "(abs(@0) ? 0.0F ?? abs(@0) : 0.0F)",
           "(abs(@0) ? 1.0F ?? abs(@0) : 1.0F)", "(#b ?? @0 : @1)")
SUMS = (*2 * ("addW(@0, @1)", "subW(@0, @1)"), "negW(@0)", "subW(@0, @0)",
        "subW(addW(@0, @1), @0)", "negW(subW(@0, @1))", "addW(@0, 0.0F)",
        "subW(0.0F, @0)", "mulW(@0, 0.0F)", "mulW(@0, -1.0F)")
PRODUCTS = ("mulW(@0, @1)", "addW(mulW(@0, @1), @2)", "subW(@2, mulW(@0, @1))")
BUILT_INS = (*2 * ("min(@0, @1)", "max(@0, @1)", "abs(@0)"), "floor(@0)",
             "ceil(@0)", "trunc(@0)", "roundEven(@0)", "fract(@0)",
             "step(@0, @1)", "clamp(@0, 0.0F, 1.0F)",
             "max(min(@0, 1.0F), 0.0F)")

# A form, with the kind of its operands and the factors that each may have.
Form = tuple[str, Kind, tuple[int, int, int]]


def declare_helpers() -> dict[str, str]:
    helpers = {
        "reals": "layout(binding = 5) readonly buffer Reals { uint reals[]; };"}
    for kind, width in WIDTHS.items():
        t, w = kind.name, kind.real_bits
        sign, infinity = 1 << w - 1, width.encode(math.inf)
        from_bits, to_bits = (
            ("uintBitsToFloat(b)", "floatBitsToUint(x)") if kind == REAL else
            ("unpackFloat2x16(b).x", "packFloat2x16(f16vec2(x, 0.0hf))"))
        magnitude = f"uint b = {to_bits}, m = b & {sign - 1:#x}u;"
        functions = {
            "real": (t, "uint b", f"return {from_bits};"),
            "bits": ("uint", f"{t} x", f"{magnitude} return m > {infinity:#x}u "
                     f"? {width.encode(math.nan):#x}u : b;"),
            "tame": (t, f"{t} x", f"{magnitude} return real{w}(m < "
                     f"{width.encode(width.least_tame):#x}u ? b - m : b);"),
            "unsign": (t, f"{t} x",
                       f"{magnitude} return real{w}(m == 0u ? m : b);"),
            "truncate": ("int", f"{t} x", "return x > -2e9 && x < 2e9 "
                         "? int(x) : 7;"),
            "neg": (t, f"{t} a", f"precise {t} r = -a; return r;"),
            **{name: (t, f"{t} a, {t} b",
                      f"precise {t} r = a {operator} b; return r;")
               for name, operator in zip(("add", "sub", "mul"), "+-*")}}
        for name, (result, parameters, body) in functions.items():
            helpers[f"{name}{w}"] = (
                f"{result} {name}{w}({parameters}) {{ {body} }}")
    return helpers


class Reals:
    """One program's float controls and numbers, and the forms that it has."""

    def __init__(self, rng: random.Random, has_halves: bool = True) -> None:
        self.rng = rng
        self.kinds = rng.choice((
            [REAL], [REAL], [REAL_HALF], [REAL, REAL_HALF],
            [REAL, REAL_HALF])) if has_halves else [REAL]
        # GLSL can give each mode for one width only.
        favourite = rng.choice(self.kinds)
        self.modes = {mode: favourite for mode, chance
                      in ((FLUSH, 0.35), (PRESERVE, 0.5), (NEAREST, 0.5))
                      if rng.random() < chance}
        # Few enough that equal values meet.
        self.pools = {kind: [self.draw_number(kind) for _ in range(POOL_SIZE)]
                      for kind in WIDTHS}

    def has(self, mode: tuple[int, int], kind: Kind) -> bool:
        return self.modes.get(mode) == kind

    def list_modes(self) -> list[str]:
        return ['spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], '
                f"capabilities = [{capability}], {mode}, {kind.real_bits});"
                for (mode, capability), kind in self.modes.items()]

    def list_words(self) -> list[int]:
        return [WIDTHS[kind].encode(value)
                for kind, pool in self.pools.items() for value in pool]

    def get_factors(self, kind: Kind, stored: bool = False) -> int:
        """The most in any expression, or in one that a variable holds."""
        if self.has(FLUSH, kind):
            return ANY_FACTORS
        return 1 if stored else WIDTHS[kind].factors

    def draw_number(self, kind: Kind) -> float:
        rng, width = self.rng, WIDTHS[kind]
        least = width.smallest if self.has(FLUSH, kind) else width.least_tame
        value = rng.choice((1, -1)) * rng.choice((
            rng.choice((0.0, 0.0, math.inf, math.nan)),
            rng.choice((0.0, 1.0, 1.0, 0.5, 2.0, 2.5, math.nan)),
            rng.choice((least, width.largest, math.inf, math.nan)),
            rng.uniform(0.1, 4), rng.uniform(0.1, 4), rng.uniform(1, 300),
            2 ** rng.uniform(math.log2(least), math.log2(width.largest))))
        rounded, = struct.unpack(width.code, struct.pack(width.code, value))
        return float(rounded)

    def spell(self, form: str, kind: Kind) -> str:
        """Each ` ? ` is a comparison, and ` ?? ` is GLSL's question mark."""
        first, *rest = form.split(" ? ")
        form = first + "".join(f" {self.rng.choice(TESTS)} {text}"
                               for text in rest)
        return (form.replace("??", "?").replace("W(", f"{kind.real_bits}(")
                .replace(".0F", ".0hf" if kind == REAL_HALF else ".0"))

    def choose_leaf(self, kind: Kind) -> str:
        rng, w = self.rng, kind.real_bits
        start, index = POOL_SIZE * (kind == REAL_HALF), rng.randrange(POOL_SIZE)
        value = self.pools[kind][index]
        literal = f"real{w}({WIDTHS[kind].encode(value):#x}u)"
        if math.isfinite(value) and value:
            literal = f"({value!r}{'hf' * (kind == REAL_HALF)})"
        return rng.choice((
            *3 * (literal, f"real{w}(reals[#u % {POOL_SIZE}u + {start}u])"),
            f"real{w}(reals[{start + index}])", f"tame{w}(real{w}(#u))"))

    def choose_value(self, kind: Kind, factors: int) -> Form:
        rng, most = self.rng, self.get_factors(kind)
        same = (factors, factors, factors)
        forms: list[Form] = [(rng.choice(SUMS), kind, same) for _ in range(3)]
        select = "{}" if self.has(PRESERVE, kind) else "unsignW({})"
        forms += [(select.format(rng.choice(SELECTS)), kind, same)
                  for _ in range(2)]
        if self.has(PRESERVE, kind):
            forms += [(rng.choice(BUILT_INS), kind, same) for _ in range(4)]
        if factors == ANY_FACTORS:
            forms += [(form, kind, same) for form in PRODUCTS]
        elif factors > 1:
            forms += [(form, kind, (1, factors - 1, factors))
                      for form in PRODUCTS]
        else:
            forms.append(("tameW(mulW(@0, @1))", kind, (most, most, most)))
            if most > 1:
                forms += 2 * [(f"tameW({rng.choice(PRODUCTS)})", kind,
                               (1, most - 1, most))]
        forms.append(rng.choice(self.list_conversions(kind)))
        form, operand, limits = rng.choice(forms)
        return self.spell(form, kind), operand, limits

    def list_conversions(self, kind: Kind) -> list[Form]:
        rounds = self.has(NEAREST, kind)
        forms = ["T((#i & 1023) - 512)", "T(#b)"]
        forms += ["T(#i)", "T(#u)"] if rounds else []
        other = REAL_HALF if kind == REAL else REAL
        if other in self.kinds and (kind == REAL or rounds):
            is_tame = kind == REAL or self.has(FLUSH, kind)
            forms += 4 * ["T(@0)" if is_tame else "tameW(T(@0))"]
        most = self.get_factors(other)
        return [(form, other, (most, most, most)) for form in forms]

    def choose_reading(self, result: Kind) -> Form:
        """A form that makes a Boolean, an int or a uint of floats."""
        kind = self.rng.choice(self.kinds)
        form = {INT: "truncateW(@0)", UINT: "bitsW(@0)"}.get(
            result, self.rng.choice(CONDITIONS))
        most = self.get_factors(kind)
        return self.spell(form, kind), kind, (most, most, most)
