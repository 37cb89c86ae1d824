"""Random expressions whose values no legal compilation can change.

Floats hold whole numbers that are small enough for every intermediate result to
be exact, however it is fused or reassociated. An approximate function is asked
only for a whole result, which is then rounded. The sign of zero is never seen.
The real kinds, which reals.py describes, are the exception.
"""

import enum
import math
import random
import re
from dataclasses import dataclass, replace
from typing import Optional

from .reals import Form, Reals
from .tree import (BOOL, FLOAT, HALF, INT, MEDIUM, UINT, UINT64, UVEC4, Kind,
                   Node)

# The largest magnitude of a float variable.
VARIABLE_BOUND = 16
# The chance that an expression is made of real floats, where there are any.
READS_REALS = {BOOL: 0.5, INT: 0.1, UINT: 0.05}
EDGES = (0, 1, 2, 3, 4, 7, 8, 15, 16, 24, 31, 32, 255, 256, 511, 512, 1023,
         0x7fff, 0x8000, 0xffff, 0xffffff, 1 << 24, (1 << 31) - 1, 1 << 31,
         -1, -2, -8, -512, -513)


class Spread(enum.IntEnum):
    """How much a value may differ between invocations."""

    # The same throughout the workgroup.
    UNIFORM = 0
    # Made from uniform values, but under control flow that may diverge.
    STEADY = 1
    VARYING = 2


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Kind
    spread: Spread = Spread.VARYING
    # Of an array.
    length: int = 0
    writable: bool = True


@dataclass(frozen=True)
class Scope:
    """What an expression may read."""

    variables: tuple[Variable, ...] = ()
    spread: Spread = Spread.VARYING

    def adding(self, *variables: Variable) -> "Scope":
        return replace(self, variables=self.variables + variables)

    def within(self, spread: Spread) -> "Scope":
        return replace(self, spread=min(self.spread, spread))


# In a form, `#x` is an operand: see Expressions.expand. `T` is the type, `M`
# one less than its width, and `K` a constant above zero.
INTEGER_FORMS = (
    *3 * ("(#t + #t)", "(#t - #t)", "(#t * #t)", "(#t ^ #t)"),
    "(#t & #t)", "(#t | #t)", "(~#t)", "(-#t)", "(#t * #t + #t)",
    "(#t << (#u & M))", "(#t >> (#u & M))", "(#t << (K & M))",
    "(#t >> (K & M))", "((#t >> (K & M)) & #t)", "((#t << (K & M)) | #t)",
    "min(#t, #t)", "max(#t, #t)", "(#t * T(K))", "(#t / T(K))",
    "(#b ? #t : #t)", "(#b ? #t : #t)", "mix(#t, #t, #b)", "T(#b)",
    "T(#n)", "T(#n)", "T(#n)", "T(whole(#f))")
UNSIGNED_FORMS = ("(#t / (#t | T(1)))", "(#t % (#t | T(1)))", "(#t % T(K))")
SIGNED_FORMS = ("abs(#t)", "sign(#t)", "(#t / max(#t, T(1)))",
                "(#t / min(#t, T(-2)))", "(max(#t, T(0)) % T(K))")
WORD_FORMS = (
    "bitfieldExtract(#t, #i & 15, #i & 15)", "bitfieldExtract(#t, 8, 8)",
    "bitfieldInsert(#t, #t, #i & 15, #i & 15)", "bitfieldReverse(#t)",
    "T(high(bitCount(#t)))", "T(high(findMSB(#t)))", "T(high(findLSB(#t)))",
    "productHigh(#t, #t)", "((#t & T(0xfff)) * (#t & T(0xffff)))")
UINT_FORMS = ("#v.x", "#v.w", "#v[#u & 3u]", "carry(#u, #u)")
BOOL_FORMS = ("(#b && #b)", "(#b || #b)", "(#b != #b)", "(#b == #b)", "(!#b)",
              "(#b ? #b : #b)", "((#u & K) != 0u)", "((#u & 1u) == 0u)",
              "(#u % 3u == 0u)", "any(lessThan(#v, #v))")
VECTOR_FORMS = ("uvec4(#u, #u, #u, #u)", "uvec4(#u)", "(#v + #v)", "(#v ^ #v)",
                "(#v * #u)", "#v.wzyx", "#v.yyxz", "uvec4(#v.zw, #v.xy)",
                "(#b ? #v : #v)", "min(#v, #v)")
FORMS_OF_FEATURE = {
    "subgroups": {
        UINT: ("subgroupAdd(#u)", "subgroupMin(#u)", "subgroupXor(#u)",
               "subgroupInclusiveAdd(#u)", "subgroupExclusiveAdd(#u)",
               "subgroupExclusiveOr(#u)", "subgroupBroadcastFirst(#u)",
               "subgroupBallot(#b).x", "subgroupBallot(#b).y",
               "subgroupBallotBitCount(subgroupBallot(#b))",
               "subgroupBallotExclusiveBitCount(subgroupBallot(#b))"),
        INT: ("subgroupMax(#i)", "subgroupInclusiveMin(#i)",
              "subgroupMul(#i | 1)"),
        BOOL: ("subgroupAny(#b)", "subgroupAll(#b)", "subgroupElect()",
               "subgroupAllEqual(#u)")},
    "textures": {
        UVEC4: ("texelFetch(picture, ivec2(#i & 7, #i & 7), 0)",
                "textureLod(picture, (vec2(#u & 7u, #u & 7u) + 0.5) / 8.0, 0)"),
        UINT: ("texelFetch(picture, ivec2(#i & 7, 3), 0).z",)},
}
UNIFORM_SOURCES = ("pushed.x", "pushed.y", "pushed.w", "uniforms[1].z",
                   "uniforms[6].x", "uniforms[15].y", "inputs[5]")
LOADS = {UINT: ("inputs[#u & 63u]", "inputs[(#u & 31u) + 9u]",
                "uniforms[#u & 15u].y"),
         UVEC4: ("uniforms[#u & 15u]", "pushed", "uniforms[2]")}
VARYING_SOURCES = {
    "compute": ("ID", "inputs[ID & 63u]", "gl_LocalInvocationIndex",
                "gl_WorkGroupID.x"),
    "fragment": ("ID", "inputs[ID]", "corner.x", "corner.w",
                 "uint(round(pixel.x))", "uint(round(pixel.y))",
                 "uint(gl_FrontFacing)")}


class Expressions:
    def __init__(self, rng: random.Random, stage: str, kinds: list[Kind],
                 features: set[str], reals: Optional[Reals]) -> None:
        self.rng = rng
        self.stage = stage
        self.kinds = kinds
        self.features = features
        self.reals = reals

    def number(self) -> int:
        return self.rng.choice((self.rng.choice(EDGES), self.rng.randrange(40),
                                self.rng.getrandbits(32)))

    def expand(self, form: str, kind: Kind, scope: Scope, depth: int) -> Node:
        """Fills the operands of `form`. `#t` has the type `kind`, `#n` is any
        integer, `#f` any float, and the rest are named by their initial."""
        rng = self.rng
        node = Node("")

        def operand(match: re.Match[str]) -> str:
            chosen = rng.choice({
                "t": [kind], "u": [UINT], "i": [INT], "b": [BOOL], "v": [UVEC4],
                "n": [k for k in self.kinds if k.bits],
                "f": [k for k in self.kinds if k.limit] or [FLOAT]}[match[1]])
            node.parts.append(self.make(chosen, scope, rng.choice(
                (depth - 1, depth - 1, 0))))
            return f"${len(node.parts) - 1}"

        form = re.sub(r"\bT\b", kind.name, form)
        form = re.sub(r"\bM\b", f"{kind.bits - 1}u", form)
        form = re.sub(r"\bK\b", lambda _: f"{rng.randrange(1, 100)}u", form)
        node.template = re.sub(r"#(\w)", operand, form)
        return node

    def make(self, kind: Kind, scope: Scope, depth: int) -> Node:
        if kind.limit:
            return self.make_float(kind, scope, depth, kind.limit)
        if self.reals and kind.real_bits:
            return self.make_real(kind, scope, depth,
                                  self.reals.get_factors(kind))
        if self.reals and depth > 0 and (
                self.rng.random() < READS_REALS.get(kind, 0)):
            return self.fill(self.reals.choose_reading(kind), kind, scope,
                             depth)
        if kind == BOOL and depth > 0 and self.rng.random() < 0.5:
            compared = self.rng.choice(
                [k for k in self.kinds if k.bits or k.limit])
            test = self.rng.choice(("<", "<", ">=", ">", "<=", "==", "!="))
            node = self.expand(f"(#t {test} #t)", compared, scope, depth)
        else:
            choose = self.choose_form if depth > 0 else self.choose_leaf
            node = self.expand(choose(kind, scope), kind, scope, depth)
        node.kind = kind
        return node

    def choose_form(self, kind: Kind, scope: Scope) -> str:
        special = list(LOADS.get(kind, ()))
        special += [f"{v.name}[#u % {v.length}u]"
                    for v in self.visible(kind, scope) if v.length]
        for feature, table in FORMS_OF_FEATURE.items():
            if feature in self.features and scope.spread > Spread.UNIFORM:
                special += table.get(kind, ())
        if special and self.rng.random() < 0.25:
            return self.rng.choice(special)
        if not kind.bits:
            return self.rng.choice(BOOL_FORMS if kind == BOOL else VECTOR_FORMS)
        form = self.rng.choice((
            *INTEGER_FORMS, *(SIGNED_FORMS if kind.signed else UNSIGNED_FORMS),
            *(WORD_FORMS if kind.bits == 32 else ()),
            *(UINT_FORMS if kind == UINT else ())))
        # GLSL may promote the operands of narrow arithmetic.
        return f"T({form})" if kind.bits < 32 else form

    def visible(self, kind: Kind, scope: Scope) -> list[Variable]:
        return [variable for variable in scope.variables
                if variable.kind == kind and variable.spread <= scope.spread]

    def read(self, variable: Variable) -> str:
        return (f"{variable.name}[{self.rng.randrange(variable.length)}]"
                if variable.length else variable.name)

    def choose_leaf(self, kind: Kind, scope: Scope) -> str:
        rng = self.rng
        variables = self.visible(kind, scope)
        if variables and rng.random() < 0.7:
            # Loop counters come last, and deserve more than their share.
            return self.read(rng.choice(rng.choice((variables,
                                                    variables[-3:]))))
        if rng.random() < (0.1 if kind == BOOL else 0.45):
            wide = self.number() << 32 if kind.bits == 64 else 0
            return kind.literal(self.number() + rng.choice((0, wide)))
        sources: tuple[str, ...] = UNIFORM_SOURCES
        if scope.spread == Spread.VARYING and rng.random() < 0.7:
            sources = VARYING_SOURCES[self.stage]
            if self.stage == "fragment" and "textures" in self.features:
                sources += ("sampled.x", "sampled.z")
        source = rng.choice(sources)
        if kind == BOOL:
            return f"(({source} & {1 << rng.randrange(4)}u) != 0u)"
        if kind.bits == 64:
            return f"T({source} * {UINT64.literal(rng.getrandbits(48))})"
        return source if kind == UINT else f"T({source})"

    def make_float(self, kind: Kind, scope: Scope, depth: int,
                   bound: int) -> Node:
        """A whole number whose magnitude is at most `bound`."""
        rng = self.rng
        variables = self.visible(kind, scope)
        # Each form comes with the bounds of its float operands, `@`.
        forms: list[tuple[str, tuple[int, ...]]]
        if bound < VARIABLE_BOUND:
            forms = [(kind.literal(rng.randint(0, bound)), ())]
            if depth > 0:
                forms += [(f"clamp(@, F(-{bound}), F({bound}))", (kind.limit,)),
                          ("sign(@)", (kind.limit,)), ("F(#b)", ())]
        elif depth <= 0:
            forms = [(kind.literal(rng.randint(0, VARIABLE_BOUND)), ()),
                     ("F((#i & 31) - 16)", ()),
                     *((variable.name, ()) for variable in variables)]
        else:
            half, root = bound // 2, math.isqrt(bound // 2)
            forms = [
                *2 * [("(@ + @)", (half, half)), ("(@ - @)", (half, half)),
                      ("(@ * @)", (root, root))],
                ("(@ * @ + @)", (root, root, half)),
                ("fma(@, @, @)", (root, root, half)),
                ("(-@)", (bound,)), ("abs(@)", (bound,)),
                ("min(@, @)", (bound, bound)), ("max(@, @)", (bound, bound)),
                ("(#b ? @ : @)", (bound, bound)), ("step(@, @)", (half, half)),
                *((f"{rounding}(@ * F(0.25))", (bound,))
                  for rounding in ("floor", "ceil", "trunc", "roundEven")),
                ("(fract(@ * F(0.25)) * F(4))", (bound,)),
                ("(clamp(@ * F(0.125), F(0), F(1)) * F(8))", (bound,)),
                ("F(#u & 15u)", ()), ("F(whole(#f) >> 17)", ()),
                ("F((whole(#f) & 31) - 16)", ()),
                ("round(exp2(F(#u & 3u)))", ()),
                ("round(log2(F(1u << (#u & 7u))))", ()),
                ("round(F(12) / F((#u & 3u) + 1u))", ()),
                ("round(sqrt(F(1u << (#u & 6u))))", ())]
        form, bounds = rng.choice(forms)
        suffix = "hf" if kind == HALF else ""
        form = re.sub(r"F\((-?[\d.]+)\)",
                      lambda match: f"{float(match[1])}{suffix}", form)
        form = re.sub(r"\bF\b", "MEDIUM" if kind == MEDIUM else kind.name, form)
        node = self.expand(form, kind, scope, depth)
        for limit in bounds:
            node.template = node.template.replace("@", f"${len(node.parts)}", 1)
            node.parts.append(self.make_float(kind, scope, depth - 1, limit))
        node.kind, node.bound = kind, bound
        return node

    def fill(self, form: Form, kind: Kind, scope: Scope, depth: int) -> Node:
        """Fills the operands of a form that has real floats among them."""
        template, operand, factors = form
        node = self.expand(template, kind, scope, depth)
        for index, most in enumerate(factors):
            if uses := template.count(f"@{index}"):
                node.template = node.template.replace(f"@{index}",
                                                      f"${len(node.parts)}")
                # The text of an operand that is repeated must stay short.
                below = depth - 1 if uses == 1 else min(depth - 1, 1)
                node.parts.append(self.make_real(
                    operand, scope, self.rng.choice((below, below, 0)), most))
        node.kind = kind
        return node

    def make_real(self, kind: Kind, scope: Scope, depth: int,
                  factors: int) -> Node:
        assert self.reals
        rng = self.rng
        if depth > 0:
            node = self.fill(self.reals.choose_value(kind, factors), kind,
                             scope, depth)
        elif (variables := self.visible(kind, scope)) and rng.random() < 0.5:
            node = Node(self.read(rng.choice(variables)))
        else:
            node = self.expand(self.reals.choose_leaf(kind), kind, scope, 0)
        node.kind, node.bound = kind, factors
        return node

    def make_storable(self, kind: Kind, scope: Scope, depth: int) -> Node:
        """A value that a variable may hold."""
        if self.reals and kind.real_bits:
            return self.make_real(kind, scope, depth,
                                  self.reals.get_factors(kind, stored=True))
        if not kind.limit:
            return self.make(kind, scope, depth)
        if self.rng.random() < 0.4:
            return self.make_float(kind, scope, depth, VARIABLE_BOUND)
        edge = kind.literal(VARIABLE_BOUND)
        return Node(f"clamp($0, -{edge}, {edge})",
                    [self.make(kind, scope, depth)], kind, VARIABLE_BOUND)


def to_word(text: str, kind: Kind) -> str:
    """A uint that depends on all of the value `text`."""
    if kind.limit:
        return f"uint(whole({text}))"
    if kind.real_bits:
        return f"bits{kind.real_bits}({text})"
    if kind == UVEC4:
        return f"fold({text})"
    if kind.bits == 64:
        return f"fold(uvec4(unpack32(uint64_t({text})), 0u, 0u))"
    return text if kind == UINT else f"uint({text})"
