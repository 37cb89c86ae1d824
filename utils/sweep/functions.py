"""The table of functions."""

import enum
import itertools
import math
import operator
import random
from dataclasses import dataclass, replace
from functools import partial

from . import arguments, intervals, libm, models
from .arguments import Drawer, Row, between
from .formats import Format
from .models import Model, correct, of_numbers
from .shapes import INTEGER, SCALAR, Element, Shape


class Trait(enum.Flag):
    NONE = 0
    # Correctly rounded, so that RoundingModeRTE leaves one result.
    ROUNDED = enum.auto()
    # Where special values are kept, it gives what IEEE 754 and C give.
    IEEE = enum.auto()
    # At 16 bits, nothing overflows or is flushed on the way to the result.
    ROOMY = enum.auto()
    # Defined by what it makes of NaN, whatever the float controls.
    TAKES_NAN = enum.auto()
    # Vulkan does not list it among those that respect DenormFlushToZero.
    UNFLUSHED = enum.auto()
    # Its floats must be 32 bits wide.
    SINGLE_ONLY = enum.auto()
    # The sign of a zero operand changes the magnitude or sign of the result.
    SEES_ZERO_SIGN = enum.auto()


@dataclass(frozen=True, eq=False)
class Function:
    # A core instruction, or one of GLSL.std.450.
    instruction: str
    model: Model
    traits: Trait = Trait.NONE
    drawers: tuple[Drawer, ...] = ()
    operands: tuple[Shape, ...] = (SCALAR,)
    results: tuple[Shape, ...] = (SCALAR,)
    # How many times it is applied to its own result.
    repeats: int = 1
    suffix: str = ""
    # What stands for it under RelaxedPrecision, if that promises less.
    relaxed: "Function | None" = None

    @property
    def name(self) -> str:
        return self.instruction + self.suffix

    def draw_rows(self, format: Format, count: int, seed: int) -> list[Row]:
        rng = random.Random(f"{self.name} {seed}")
        size = sum(shape.components for shape in self.operands)
        if all(shape.is_real for shape in self.operands):
            return list(itertools.islice(arguments.draw_reals(
                rng, format, size, self.drawers, count), count))
        is_real = [shape.is_real for shape in self.operands
                   for _ in range(shape.components)]
        return [tuple(format.nearest(x) if real else x for x, real
                      in zip(self.drawers[0](rng, format, size), is_real))
                for _ in range(count)]


ROUNDED, IEEE, ROOMY = Trait.ROUNDED, Trait.IEEE, Trait.ROOMY
TWO, THREE = (SCALAR,) * 2, (SCALAR,) * 3
ANGLE = (between(-math.pi, math.pi),)
UNIT = (between(-1, 1), arguments.near_one)
EXPONENT = (arguments.exponent,)
POSITIVE = (arguments.positive, between(0, 3), arguments.near_one)
TIES = (arguments.halfway,)
PRODUCTS = (arguments.cancelling, arguments.product_on_tie,
            arguments.sum_near_tie, arguments.product_out_of_range)
FMA = Function("Fma", models.multiply_add, drawers=PRODUCTS, operands=THREE)


def list_core() -> list[Function]:
    return [
        Function("OpFNegate", correct(operator.neg), ROUNDED | IEEE),
        Function("OpFNegate", correct(operator.pos), ROUNDED | IEEE, repeats=2,
                 suffix=".twice"),
        Function("OpFDiv", models.divide, IEEE, operands=TWO),
        Function("OpFMod", models.remainder(libm.floor), operands=TWO),
        Function("OpFRem", models.remainder(libm.trunc), operands=TWO),
        Function("OpFmaKHR", correct(models.fused_multiply_add), ROUNDED | IEEE,
                 PRODUCTS, THREE,
                 relaxed=replace(FMA, instruction="OpFmaKHR"))]


def list_exact() -> list[Function]:
    exact, unflushed = ROUNDED | IEEE, Trait.UNFLUSHED
    return [
        Function("Round", models.round_either_way, IEEE, TIES),
        Function("RoundEven", correct(libm.roundeven), exact, TIES),
        Function("Trunc", correct(libm.trunc), exact, TIES),
        Function("Floor", correct(libm.floor), exact, TIES),
        Function("Ceil", correct(libm.ceil), exact, TIES),
        Function("Fract", correct(models.fract), exact, TIES),
        Function("FAbs", correct(abs), exact),
        Function("FSign", of_numbers(models.sign), unflushed),
        Function("FMin", of_numbers(min), operands=TWO),
        Function("FMax", of_numbers(max), operands=TWO),
        Function("FClamp", of_numbers(models.clamp), operands=THREE),
        Function("NMin", correct(models.nmin), Trait.TAKES_NAN, operands=TWO),
        Function("NMax", correct(models.nmax), Trait.TAKES_NAN, operands=TWO),
        Function("NClamp", correct(models.clamp), Trait.TAKES_NAN,
                 operands=THREE),
        Function("Step", of_numbers(lambda edge, x: float(x >= edge)),
                 drawers=(arguments.close_pair,), operands=TWO),
        *(Function(name, models.modf, exact, TIES, results=TWO)
          for name in ("Modf", "ModfStruct")),
        *(Function(name, models.frexp, exact | unflushed,
                   results=(SCALAR, INTEGER))
          for name in ("Frexp", "FrexpStruct")),
        Function("Ldexp", models.ldexp, exact | unflushed,
                 (arguments.number_and_exponent,), (SCALAR, INTEGER))]


def list_approximate() -> list[Function]:
    exponential, logarithm = intervals.exponential, intervals.logarithm
    return [
        Function("Radians", models.scale(math.pi / 180), IEEE),
        Function("Degrees", models.scale(180 / math.pi), IEEE),
        Function("Sin", partial(intervals.sinusoid, libm.sin), IEEE, ANGLE),
        Function("Cos", partial(intervals.sinusoid, libm.cos), IEEE, ANGLE),
        Function("Tan", models.tan, IEEE, ANGLE),
        Function("Asin", models.asin, IEEE, UNIT),
        Function("Acos", models.acos, IEEE, UNIT),
        Function("Atan", lambda x: intervals.atan2(x, x.lift(1)), IEEE),
        Function("Atan2", intervals.atan2, IEEE | Trait.SEES_ZERO_SIGN,
                 operands=TWO),
        Function("Sinh", models.sinh, IEEE | ROOMY, EXPONENT),
        Function("Cosh", models.cosh, IEEE | ROOMY, EXPONENT),
        Function("Tanh", models.tanh, IEEE | ROOMY, EXPONENT),
        Function("Asinh", models.asinh, IEEE | ROOMY),
        Function("Acosh", models.acosh, IEEE | ROOMY, POSITIVE),
        Function("Atanh", models.atanh, IEEE, UNIT),
        Function("Exp", partial(exponential, libm.exp), IEEE, EXPONENT),
        Function("Exp2", partial(exponential, libm.exp2), IEEE, EXPONENT),
        Function("Log", partial(logarithm, libm.log), IEEE, POSITIVE),
        Function("Log2", partial(logarithm, libm.log2), IEEE, POSITIVE),
        Function("Sqrt", lambda x: intervals.inherited(intervals.sqrt(x)), IEEE,
                 POSITIVE),
        Function("InverseSqrt", intervals.inverse_sqrt, IEEE, POSITIVE),
        Function("Pow", models.power, IEEE, (arguments.base_and_power,), TWO),
        FMA,
        Function("FMix", models.mix, drawers=(arguments.ends_and_weight,),
                 operands=THREE),
        Function("SmoothStep", models.smoothstep,
                 drawers=(arguments.edges_and_point,), operands=THREE)]


def list_geometric() -> list[Function]:
    v3, directions = Shape(3), (arguments.directions,)
    functions = [
        Function("Cross", models.cross, operands=(v3, v3), results=(v3,)),
        Function("FaceForward", models.face_forward, operands=(v3, v3, v3),
                 results=(v3,)),
        Function("Reflect", models.reflect, Trait.NONE, directions, (v3, v3),
                 (v3,)),
        Function("Refract", models.refract, Trait.NONE, directions,
                 (v3, v3, SCALAR), (v3,))]
    for size in (1, 2, 3, 4):
        vector = Shape(size)
        sized = partial(Function, suffix=f".{size}", operands=(vector,))
        functions += [
            sized("Length", models.length, IEEE | ROOMY),
            sized("Normalize", models.normalize, ROOMY, results=(vector,))]
        if size in (1, 3):
            functions.append(sized(
                "Distance", models.distance, IEEE | ROOMY,
                (arguments.close_pair,), operands=(vector, vector)))
    for size in (2, 3, 4):
        matrix = Shape(size, size)
        sized = partial(Function, suffix=f".{size}", operands=(matrix,),
                        drawers=(between(-2, 2),))
        functions += [sized("Determinant", models.determinant),
                      sized("MatrixInverse", models.inverse, results=(matrix,))]
    return functions


def list_packing() -> list[Function]:
    packs = Trait.SINGLE_ONLY | Trait.UNFLUSHED
    vector, word = (Shape(2),), (Shape(2, element=Element.HALF),)
    functions = [
        Function("PackHalf2x16", models.pack_halves, packs,
                 (arguments.around_halves,), vector, word),
        Function("UnpackHalf2x16", lambda *halves: halves,
                 Trait.SINGLE_ONLY | IEEE, (arguments.halves,), word, vector)]
    for count, signed in itertools.product((2, 4), (True, False)):
        name = f"{'S' if signed else 'U'}norm{count}x{32 // count}"
        steps = (1 << 32 // count - signed) - 1
        vector = (Shape(count),)
        word = (Shape(count, 1,
                      Element.SIGNED if signed else Element.UNSIGNED),)
        functions += [
            Function(f"Pack{name}", models.pack(-signed, steps), packs,
                     (between(-1.1, 1.1),), vector, word),
            Function(f"Unpack{name}", models.unpack(steps), packs,
                     (arguments.fields(~steps if signed else 0, steps),), word,
                     vector)]
    return functions


FUNCTIONS = (*list_core(), *list_exact(), *list_approximate(),
             *list_geometric(), *list_packing())
