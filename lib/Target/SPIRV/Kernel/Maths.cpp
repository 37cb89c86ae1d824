//===- Maths.cpp - OpenCL.std's functions of floats -----------------------===//
//
// A function is one of three kinds:
//
//  - A short formula gives its result exactly, or within its bound.
//  - The hardware approximates it. That serves `native_`, most of `half_`, and
//    whatever relaxed maths allows.
//  - libclc has it.
//
// The last two are computed at 32 bits for a half, and rounded once.
//
//===----------------------------------------------------------------------===//

#include "Maths.h"

#include "../Elementary.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace ir3::spirv;
using namespace OpenCLLIB;
using llvm::numbers::pi;
using nir::AluFlags;
using nir::Opcode;
using nir::Permission;

static unsigned getWidth(Value x) { return nir::getBitWidth(x.getType()); }

Value ir3::spirv::emitIsNan(BodyBuilder &b, Value x) {
  return b.alu(Opcode::FNe, {x, x}, AluFlags::Exact);
}

Value ir3::spirv::emitIsInf(BodyBuilder &b, Value x) {
  return b.alu(Opcode::FEq, {b.fabs(x), INFINITY}, AluFlags::Exact);
}

Value ir3::spirv::emitRounding(BodyBuilder &b, Value x, AluFlags rounding) {
  return rounding == AluFlags::Rte   ? b.froundEven(x)
         : rounding == AluFlags::Rtp ? b.fceil(x)
         : rounding == AluFlags::Rtn ? b.ffloor(x)
                                     : x;
}

/// Targets multiply by the reciprocal, which is a denormal past 2^126.
Value ir3::spirv::emitDivide(BodyBuilder &b, Value x, Value y) {
  if (b.permits(Permission::Recip))
    return b.fdiv(x, y);
  if (getWidth(x) == 16)
    return b.f2f(b.alu(Opcode::FDiv, {b.f2f(x, 32), b.f2f(y, 32)}), 16);
  Value isHuge = b.flt(0x1p126, b.fabs(y));
  if (nir::getConstantBits(isHuge) == 0)
    return b.fdiv(x, y);
  Value scale = b.select(isHuge, 0.25, 1.0);
  return b.fmul(b.fdiv(x, b.fmul(y, scale)), scale);
}

// Formulas

static Value withSignOf(BodyBuilder &b, Value x, Value sign) {
  uint64_t mask = llvm::maxIntN(getWidth(x));
  return b.copySign(b.asFloat(b.iand(b.asInt(x), mask)), sign);
}

/// Three factors span all that can be between two floats.
static Value emitLdexp(BodyBuilder &b, Value x, Value exponent) {
  if (getWidth(x) == 16 || b.permits(Permission::Transform))
    return b.ldexp(x, exponent);
  llvm::SaveAndRestore exact(b.flags, AluFlags::Exact);
  for (unsigned step = 0; step < 3 && nir::getConstantBits(exponent) != 0;
       ++step) {
    Value part = b.imin(b.imax(exponent, -126), 127);
    x = b.fmul(x, b.asFloat(b.ishl(b.iadd(part, 127), 23)));
    exponent = b.isub(exponent, part);
  }
  return x;
}

/// Compares by the bits, since the result or an operand may be a denormal.
static Value emitNextAfter(BodyBuilder &b, Value x, Value y) {
  uint64_t mask = llvm::maxIntN(getWidth(x));
  Value from = b.asInt(x), to = b.asInt(y);
  Value here = b.iand(from, mask), there = b.iand(to, mask);
  Value crosses = b.ilt(b.ixor(from, to), 0);
  Value shrinks = b.ior(crosses, b.ult(there, here));
  Value next =
      b.alu(Opcode::Select, {shrinks, b.isub(from, 1), b.iadd(from, 1)});
  Value smallest = b.ior(b.iand(to, ~mask), 1);
  next = b.select(b.ieq(here, 0), smallest, next);
  Value isSame =
      b.alu(Opcode::IOr, {b.ieq(from, to), b.ieq(b.ior(here, there), 0)});
  Value result = b.asFloat(b.select(isSame, to, next));
  result = b.select(emitIsNan(b, y), y, result);
  return b.select(emitIsNan(b, x), x, result);
}

static Value emitByMagnitude(BodyBuilder &b, Value x, Value y, bool isMax) {
  Value a = b.fabs(isMax ? x : y), c = b.fabs(isMax ? y : x);
  Value tie = isMax ? b.fmax(x, y) : b.fmin(x, y);
  Value rest = b.select(b.flt(a, c), y, tie);
  return b.select(b.flt(c, a), x, rest);
}

static Value emitUnary(BodyBuilder &b, StdFunction function, Value x) {
  switch (function) {
  case Ceil:
    return b.fceil(x);
  case Floor:
    return b.ffloor(x);
  case Trunc:
    return b.ftrunc(x);
  case Rint:
    return b.froundEven(x);
  case Fabs:
    return b.fabs(x);
  case Round: {
    llvm::SaveAndRestore exact(b.flags, AluFlags::Exact);
    Value magnitude = b.fabs(x), whole = b.ftrunc(magnitude);
    Value goesUp = b.fge(b.fsub(magnitude, whole), 0.5);
    return withSignOf(b, b.fadd(whole, b.u2f(goesUp, getWidth(x))), x);
  }
  case Sign: {
    Value zero = b.select(emitIsNan(b, x), 0.0, x);
    Value one = b.copySign(b.number(x.getType(), 1.0), x);
    return b.select(b.flt(0.0, b.fabs(x)), one, zero);
  }
  case Degrees:
    return b.fmul(x, 180 / pi);
  case Radians:
    return b.fmul(x, pi / 180);
  default:
    return {};
  }
}

static Value emitBinary(BodyBuilder &b, StdFunction function, Value x,
                        Value y) {
  switch (function) {
  case Copysign:
    return withSignOf(b, x, y);
  case Fdim: {
    Value difference = b.fsub(x, y);
    return b.select(b.fge(y, x), 0.0, difference);
  }
  case Fmax:
  case FMax_common:
    return b.fmax(x, y);
  case Fmin:
  case FMin_common:
    return b.fmin(x, y);
  case Maxmag:
  case Minmag:
    return emitByMagnitude(b, x, y, function == Maxmag);
  case Nextafter:
    return emitNextAfter(b, x, y);
  case Ldexp:
    return emitLdexp(b, x, y);
  case OpenCLLIB::Step:
    return b.u2f(b.inot(b.flt(y, x)), getWidth(x));
  case Half_divide:
    return emitDivide(b, x, y);
  default:
    return {};
  }
}

static Value emitTernary(Unit &unit, StdFunction function, Value x, Value y,
                         Value z) {
  BodyBuilder &b = unit.b;
  switch (function) {
  case Fma:
    if (!unit.allowsMad && !b.permits(Permission::Reassoc))
      return b.ffmaFused(x, y, z);
    [[fallthrough]];
  case Mad:
    // As two ops, the sum can join others.
    return b.permits(Permission::Reassoc | Permission::Contract)
               ? b.fadd(b.fmul(x, y), z)
               : b.ffma(x, y, z);
  case FClamp:
    return b.fmin(b.fmax(x, y), z);
  case Mix:
    return b.ffma(b.fsub(y, x), z, x);
  case Smoothstep: {
    Value along = b.fsub(z, x);
    Value t = b.fsat(emitDivide(b, along, b.fsub(y, x)));
    return b.alu(Opcode::FMul, {b.fmul(t, t), b.ffma(t, -2.0, 3.0)});
  }
  default:
    return {};
  }
}

// The hardware

static Value emitNative(BodyBuilder &b, StdFunction function, Value x) {
  constexpr double log2Of10 = llvm::numbers::ln10 / llvm::numbers::ln2;
  switch (function) {
  case Sqrt:
  case Half_sqrt:
  case Native_sqrt:
    return b.fsqrt(x);
  case Rsqrt:
  case Half_rsqrt:
  case Native_rsqrt:
    return b.frsq(x);
  case Half_recip:
  case Native_recip:
    return b.frcp(x);
  case Half_exp:
  case Native_exp:
    return b.fexp2(b.fmul(x, llvm::numbers::log2e));
  case Half_exp2:
  case Native_exp2:
    return b.fexp2(x);
  case Half_exp10:
  case Native_exp10:
    return b.fexp2(b.fmul(x, log2Of10));
  case Half_log:
  case Native_log:
    return b.fmul(b.flog2(x), llvm::numbers::ln2);
  case Half_log2:
  case Native_log2:
    return b.flog2(x);
  case Half_log10:
  case Native_log10:
    return b.fmul(b.flog2(x), 1 / log2Of10);
  case Native_sin:
    return b.fsin(x);
  case Native_cos:
    return b.fcos(x);
  case Native_tan:
    return emitTan(b, x);
  default:
    return {};
  }
}

/// `y` is a whole number if `x` is negative.
static Value emitRelaxedPower(BodyBuilder &b, Value x, Value y) {
  Value magnitude = b.fpow(b.fabs(x), y);
  Value half = b.fmul(y, 0.5);
  Value isOdd = b.fne(b.ftrunc(half), half);
  Value power = b.select(isOdd, b.copySign(magnitude, x), magnitude);
  return b.select(b.feq(y, 0.0), 1.0, power);
}

/// As OpenCL derives them under `-cl-unsafe-math-optimizations`.
static Value emitRelaxed(BodyBuilder &b, StdFunction function,
                         ArrayRef<Value> x) {
  constexpr std::pair<StdFunction, StdFunction> natives[] = {
      {Sin, Native_sin},      {Cos, Native_cos},      {Tan, Native_tan},
      {Exp, Native_exp},      {Exp2, Native_exp2},    {Exp10, Native_exp10},
      {Log, Native_log},      {Log2, Native_log2},    {Log10, Native_log10},
      {Half_sin, Native_sin}, {Half_cos, Native_cos}, {Half_tan, Native_tan}};
  for (auto [full, native] : natives)
    if (full == function)
      return emitNative(b, native, x[0]);
  switch (function) {
  case Asin:
    return emitAsin(b, x[0]);
  case Acos:
    return emitAcos(b, x[0]);
  case Atan:
    return emitAtan(b, x[0]);
  case Atan2:
    return emitAtan2(b, x[0], x[1]);
  case Cosh:
    return emitCosh(b, x[0]);
  case Tanh:
    return emitTanh(b, x[0]);
  case Powr:
    return b.fpow(x[0], x[1]);
  case Pow:
    return emitRelaxedPower(b, x[0], x[1]);
  case Pown:
    return emitRelaxedPower(b, x[0], b.i2f(x[1], 32));
  default:
    return {};
  }
}

// libclc

namespace {

struct Routine {
  StdFunction function;
  llvm::StringLiteral name;
  /// Mangled: `f` for a float, and `i` for an integer.
  llvm::StringLiteral parameters = "f";
};

} // namespace

/// The hardware's sine has an absolute error, and `half_sin` may have only a
/// relative one.
constexpr Routine routines[] = {{Acos, "acos"},
                                {Acosh, "acosh"},
                                {Acospi, "acospi"},
                                {Asin, "asin"},
                                {Asinh, "asinh"},
                                {Asinpi, "asinpi"},
                                {Atan, "atan"},
                                {Atan2, "atan2", "ff"},
                                {Atanh, "atanh"},
                                {Atanpi, "atanpi"},
                                {Atan2pi, "atan2pi", "ff"},
                                {Cbrt, "cbrt"},
                                {Cos, "cos"},
                                {Cosh, "cosh"},
                                {Cospi, "cospi"},
                                {Erf, "erf"},
                                {Erfc, "erfc"},
                                {Exp, "exp"},
                                {Exp2, "exp2"},
                                {Exp10, "exp10"},
                                {Expm1, "expm1"},
                                {Fmod, "fmod", "ff"},
                                {Hypot, "hypot", "ff"},
                                {Ilogb, "ilogb"},
                                {Lgamma, "lgamma"},
                                {Log, "log"},
                                {Log2, "log2"},
                                {Log10, "log10"},
                                {Log1p, "log1p"},
                                {Logb, "logb"},
                                {Pow, "pow", "ff"},
                                {Pown, "pown", "fi"},
                                {Powr, "powr", "ff"},
                                {Remainder, "remainder", "ff"},
                                {Rootn, "rootn", "fi"},
                                {Sin, "sin"},
                                {Sinh, "sinh"},
                                {Sinpi, "sinpi"},
                                {Tan, "tan"},
                                {Tanh, "tanh"},
                                {Tanpi, "tanpi"},
                                {Tgamma, "tgamma"},
                                {Half_cos, "cos"},
                                {Half_sin, "sin"},
                                {Half_tan, "tan"}};

static Value call(Unit &unit, StringRef name, StringRef parameters,
                  ArrayRef<Value> x, mlir::Type type) {
  return unit.program.callLibrary(
      unit, ("_Z" + Twine(name.size()) + name + parameters).str(), x, type);
}

/// libclc gives the wrong sign to some zeros of `sinpi`, `cospi` and `tanpi`.
static Value correctZero(BodyBuilder &b, StdFunction function, Value x,
                         Value result) {
  llvm::SaveAndRestore exact(b.flags, AluFlags::Exact);
  Value sign = function == Cospi ? b.i32(0) : b.iand(b.asInt(x), 0x80000000);
  if (function == Tanpi)
    sign = b.select(b.feq(b.ffract(b.fmul(x, 0.5)), 0.5),
                    b.ixor(sign, 0x80000000), sign);
  return b.asFloat(b.select(b.feq(result, 0.0), sign, b.asInt(result)));
}

/// Takes and gives floats of 32 bits.
static Value emitWide(Unit &unit, StdFunction function, ArrayRef<Value> x,
                      bool isForHalf) {
  BodyBuilder &b = unit.b;
  if (x.size() == 1)
    if (Value result = emitNative(b, function, x[0]))
      return result;
  if (x.size() == 2 && function == Native_divide)
    return b.fdiv(x[0], x[1]);
  if (x.size() == 2 && (function == Native_powr || function == Half_powr))
    return b.fpow(x[0], x[1]);

  const Routine *routine = llvm::find_if(
      routines, [&](const Routine &row) { return row.function == function; });
  if (routine == std::end(routines) || routine->parameters.size() != x.size())
    return {};
  // The hardware's powers are well within the bounds for a half.
  if (b.permits(Permission::Transform) ||
      (isForHalf && function >= Exp && function <= Exp10))
    if (Value result = emitRelaxed(b, function, x))
      return result;
  if (function == Erfc)
    return emitErfc(unit, x[0]);
  if (function == Tgamma)
    return emitTgamma(unit, x[0]);
  Value result = call(unit, routine->name, routine->parameters, x,
                      function == Ilogb ? unit.in.i32 : unit.in.f32);
  return llvm::is_contained({Sinpi, Cospi, Tanpi}, function)
             ? correctZero(b, function, x[0], result)
             : result;
}

static Scalars widen(BodyBuilder &b, ArrayRef<Value> operands) {
  Scalars x(operands);
  for (Value &operand : x)
    if (nir::isFloatLike(operand.getType()))
      operand = b.f2f(operand, 32);
  return x;
}

static Value narrow(BodyBuilder &b, Value x, unsigned width) {
  return x && nir::isFloatLike(x.getType()) ? b.f2f(x, width) : x;
}

Value ir3::spirv::emitFloatFunction(Unit &unit, StdFunction function,
                                    ArrayRef<Value> x) {
  BodyBuilder &b = unit.b;
  Value result = x.size() == 1   ? emitUnary(b, function, x[0])
                 : x.size() == 2 ? emitBinary(b, function, x[0], x[1])
                 : x.size() == 3 ? emitTernary(unit, function, x[0], x[1], x[2])
                                 : Value();
  if (result)
    return result;
  unsigned width = getWidth(x[0]);
  return narrow(b, emitWide(unit, function, widen(b, x), width == 16), width);
}

/// Calls a routine whose last parameter points to its second result.
static std::pair<Value, Value> callForPair(Unit &unit, StringRef name,
                                           StringRef parameters,
                                           ArrayRef<Value> operands,
                                           mlir::Type second) {
  Place place{unit.createVariable(4, 4), 4};
  Scalars x = widen(unit.b, operands);
  x.push_back(place.pointer);
  unsigned width = getWidth(operands[0]);
  Value first =
      narrow(unit.b, call(unit, name, parameters, x, unit.in.f32), width);
  return {first, narrow(unit.b, unit.load(place, second, 1)[0], width)};
}

std::pair<Value, Value> ir3::spirv::emitFloatPair(Unit &unit,
                                                  StdFunction function,
                                                  ArrayRef<Value> operands) {
  BodyBuilder &b = unit.b;
  Value x = operands[0];
  switch (function) {
  case Fract: {
    llvm::SaveAndRestore exact(b.flags, AluFlags::Exact);
    Value whole = b.ffloor(x);
    double belowOne = 1 - (getWidth(x) == 16 ? 0x1p-11 : 0x1p-24);
    Value part = b.fmin(b.fsub(x, whole), belowOne);
    Value zero = b.copySign(b.number(x.getType(), 0.0), x);
    Value isEdge = b.alu(Opcode::IOr, {emitIsInf(b, x), b.feq(x, 0.0)});
    part = b.select(isEdge, zero, part);
    return {b.select(emitIsNan(b, x), x, part), whole};
  }
  case Modf: {
    llvm::SaveAndRestore exact(b.flags, AluFlags::Exact);
    Value whole = b.ftrunc(x), part = b.fsub(x, whole);
    return {withSignOf(b, b.select(b.feq(x, whole), 0.0, part), x), whole};
  }
  case Frexp: {
    Value wide = b.f2f(x, 32);
    return {b.f2f(b.frexpSig(wide), getWidth(x)), b.frexpExp(wide)};
  }
  case Sincos:
    if (b.permits(Permission::Transform))
      return {emitFloatFunction(unit, Sin, x), emitFloatFunction(unit, Cos, x)};
    return callForPair(unit, "sincos", "fPf", x, unit.in.f32);
  case Lgamma_r:
    return callForPair(unit, "lgamma_r", "fPi", x, unit.in.i32);
  default:
    return callForPair(unit, "remquo", "ffPi", operands, unit.in.i32);
  }
}
