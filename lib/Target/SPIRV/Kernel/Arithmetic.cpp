//===- Arithmetic.cpp - The arithmetic that only kernels have -------------===//
//
// Saturating and rounded conversions, tests of floats, and the divisions, whose
// bounds are tighter than Vulkan's.
//
//===----------------------------------------------------------------------===//

#include "Maths.h"

using namespace ir3::spirv;
using nir::AluFlags;

AluFlags ir3::spirv::getRounding(std::optional<uint32_t> mode) {
  constexpr AluFlags modes[] = {AluFlags::Rte, AluFlags::Rtz, AluFlags::Rtp,
                                AluFlags::Rtn};
  return mode && *mode < std::size(modes) ? modes[*mode] : AluFlags::None;
}

static uint64_t getHighest(unsigned width, bool isSigned) {
  return isSigned ? llvm::maxIntN(width) : llvm::maxUIntN(width);
}

static Value resize(BodyBuilder &b, Value x, unsigned width,
                    const Conversion &how) {
  unsigned from = nir::getBitWidth(x.getType());
  if (how.saturates) {
    if (how.isFromSigned && (!how.isToSigned || width < from))
      x = b.imax(x, how.isToSigned ? llvm::minIntN(width) : 0);
    if (uint64_t highest = getHighest(width, how.isToSigned);
        highest < getHighest(from, how.isFromSigned))
      x = how.isFromSigned ? b.imin(x, highest) : b.umin(x, highest);
  }
  return how.isFromSigned ? b.sext(x, width) : b.zext(x, width);
}

static Value toInteger(BodyBuilder &b, Value x, unsigned width,
                       const Conversion &how) {
  x = emitRounding(b, b.f2f(x, 32), how.rounding);
  unsigned wide = std::max(width, 32u);
  Value number =
      b.zext(how.isToSigned ? b.f2i(x, wide) : b.f2u(x, wide), width);
  if (!how.saturates)
    return number;

  double limit = std::ldexp(1, width - how.isToSigned);
  number = b.select(b.fge(x, limit), getHighest(width, how.isToSigned), number);
  if (!how.isToSigned)
    return b.select(b.fge(x, 0.0), number, 0);
  number = b.select(b.flt(x, -limit), llvm::minIntN(width), number);
  return b.select(emitIsNan(b, x), 0, number);
}

void ir3::spirv::importConversion(Unit &unit, Instruction inst, Id operand,
                                  const Conversion &how) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  const ValueType &type = in.getResultType(inst, Numbers);
  Scalars x = in.get(operand, Numbers, type.numScalars);
  bool isFromFloat = nir::isFloatLike(x[0].getType());
  unsigned width = type.getBitWidth();
  in.defineEach(inst, type, [&](unsigned i) {
    if (type.is(Ints))
      return isFromFloat ? toInteger(b, x[i], width, how)
                         : resize(b, x[i], width, how);
    return isFromFloat        ? b.f2f(x[i], width, how.rounding)
           : how.isFromSigned ? b.i2f(x[i], width, how.rounding)
                              : b.u2f(x[i], width, how.rounding);
  });
}

static bool convert(Unit &unit, Instruction inst, bool isFromSigned,
                    bool isToSigned, bool saturates = false) {
  const Decorations &decorations = unit.binary.getDecorations(inst[2]);
  importConversion(
      unit, inst, inst[3],
      {isFromSigned, isToSigned,
       saturates || decorations.has(Decoration::SaturatedConversion),
       getRounding(decorations.get(Decoration::FPRoundingMode))});
  return true;
}

/// `compute` gets the same operand twice if there is only one.
static bool test(Importer &in, Instruction inst,
                 llvm::function_ref<Value(Value, Value)> compute) {
  const ValueType &type = in.getResultType(inst, Bools);
  Scalars x = in.get(inst[3], Floats, type.numScalars);
  Scalars y = inst.size() > 4 ? in.get(inst[4], x[0].getType(), x.size()) : x;
  in.b.flags = AluFlags::Exact;
  in.defineEach(inst, type, [&](unsigned i) { return compute(x[i], y[i]); });
  return true;
}

static Value isNormal(BodyBuilder &b, Value x) {
  Value magnitude = b.fabs(x);
  Value isLarge = b.fge(magnitude, x.getType().isF16() ? 0x1p-14 : 0x1p-126);
  return b.iand(isLarge, b.flt(magnitude, INFINITY));
}

static Value areOrdered(BodyBuilder &b, Value x, Value y) {
  Value isNumber = b.feq(x, x);
  return b.iand(isNumber, b.feq(y, y));
}

static bool divide(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  const ValueType &type = in.getResultType(inst, Floats);
  Scalars x = in.get(inst[3], type), y = in.get(inst[4], type);
  in.defineEach(inst, type, [&](unsigned i) {
    if (inst.opcode() == Op::OpFDiv)
      return emitDivide(b, x[i], y[i]);
    Value rest = emitFloatFunction(unit, OpenCLLIB::Fmod, {x[i], y[i]});
    if (inst.opcode() == Op::OpFRem)
      return rest;
    Value signs = b.ixor(b.asInt(rest), b.asInt(y[i]));
    Value isOpposed = b.ilt(signs, 0);
    isOpposed = b.iand(isOpposed, b.fne(rest, 0.0));
    return b.select(isOpposed, b.fadd(rest, y[i]), rest);
  });
  return true;
}

/// LLVM's back end gives OpenCL C's own operand to OpAny and OpAll: integers,
/// whose top bits count.
static bool reduceSigns(Importer &in, Instruction inst) {
  if (!in.getTypeOf(inst[3]).is(Ints))
    return false;
  Scalars x = in.get(inst[3], Ints);
  Value bits = x[0];
  for (Value next : llvm::drop_begin(x))
    bits = inst.opcode() == Op::OpAny ? in.b.ior(bits, next)
                                      : in.b.iand(bits, next);
  in.define(inst, in.b.zext(in.b.ilt(bits, 0),
                            in.getResultType(inst, AnyData).getBitWidth()));
  return true;
}

/// LLVM's back end may fold a truncation into a left shift.
static bool shiftAndTruncate(Importer &in, Instruction inst) {
  const ValueType &type = in.getResultType(inst, Ints);
  Scalars x = in.get(inst[3], Ints, type.numScalars);
  if (nir::getBitWidth(x[0].getType()) <= type.getBitWidth())
    return false;
  Scalars count = in.get(inst[4], Ints, type.numScalars);
  in.defineEach(inst, type, [&](unsigned i) {
    return in.b.ishl(in.b.zext(x[i], type.getBitWidth()), count[i]);
  });
  return true;
}

bool ir3::spirv::importKernelArithmetic(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  switch (inst.opcode()) {
  case Op::OpConvertFToU:
  case Op::OpUConvert:
    return convert(unit, inst, /*isFromSigned=*/false, /*isToSigned=*/false);
  case Op::OpConvertFToS:
  case Op::OpSConvert:
    return convert(unit, inst, /*isFromSigned=*/true, /*isToSigned=*/true);
  case Op::OpSatConvertSToU:
    return convert(unit, inst, true, false, /*saturates=*/true);
  case Op::OpSatConvertUToS:
    return convert(unit, inst, false, true, /*saturates=*/true);
  case Op::OpFDiv:
  case Op::OpFRem:
  case Op::OpFMod:
    return divide(unit, inst);
  case Op::OpShiftLeftLogical:
    return shiftAndTruncate(in, inst);
  case Op::OpAny:
  case Op::OpAll:
    return reduceSigns(in, inst);
  case Op::OpIsFinite:
    return test(in, inst,
                [&](Value x, Value) { return b.flt(b.fabs(x), INFINITY); });
  case Op::OpIsNormal:
    return test(in, inst, [&](Value x, Value) { return isNormal(b, x); });
  case Op::OpSignBitSet:
    return test(in, inst, [&](Value x, Value) { return b.ilt(b.asInt(x), 0); });
  case Op::OpLessOrGreater:
    return test(in, inst, [&](Value x, Value y) {
      Value isLess = b.flt(x, y);
      return b.ior(isLess, b.flt(y, x));
    });
  case Op::OpOrdered:
    return test(in, inst,
                [&](Value x, Value y) { return areOrdered(b, x, y); });
  case Op::OpUnordered:
    return test(in, inst,
                [&](Value x, Value y) { return b.inot(areOrdered(b, x, y)); });
  default:
    return false;
  }
}
