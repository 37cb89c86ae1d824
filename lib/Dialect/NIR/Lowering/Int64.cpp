//===- Int64.cpp - Compute 64-bit integers as two halves ------------------===//
//
// Each op becomes a `nir.pack` of 32-bit ops. Its users come later in the walk
// and take the halves straight from that.
//
// Ensures: an i64 is only the address of a global access, or the operand or
//          result of an atomic, or memory that the access patterns split.
//
//===----------------------------------------------------------------------===//

#include "AluRules.h"
#include "CarriedValues.h"

using namespace nir;

namespace {
struct Halves {
  Value low, high;
};
} // namespace

static bool isInt64(Type type) { return type.isInteger(64); }

static bool hasKnownHalves(Value value) {
  Opcode opcode = getOpcode(value);
  return opcode == Opcode::Pack || opcode == Opcode::Undef ||
         opcode == Opcode::Constant;
}

static Halves split(Builder &b, Value value) {
  if (auto pack = value.getDefiningOp<PackOp>())
    return {pack.getLow(), pack.getHigh()};
  if (getOpcode(value) == Opcode::Undef) {
    Value any = b.undef(b.getI32Type());
    return {any, any};
  }
  return {b.unpackLow(value), b.unpackHigh(value)};
}

static Value join(Builder &b, Halves halves) {
  return b.pack(halves.low, halves.high);
}

static Halves select(Builder &b, Value condition, Halves x, Halves y) {
  return {b.select(condition, x.low, y.low),
          b.select(condition, x.high, y.high)};
}

static bool isZero(Value value) { return getConstantBits(value) == 0; }

/// Extended operands make zero halves common.
static Value addWords(Builder &b, Value x, Value y) {
  return isZero(x) ? y : isZero(y) ? x : b.iadd(x, y);
}

static Halves add(Builder &b, Halves x, Halves y) {
  Value low = addWords(b, x.low, y.low);
  Value high = addWords(b, x.high, y.high);
  if (isZero(x.low) || isZero(y.low))
    return {low, high};
  return {low, addWords(b, high, b.zext(b.ult(low, y.low), 32))};
}

static Halves subtract(Builder &b, Halves x, Halves y) {
  Value borrow = b.zext(b.ult(x.low, y.low), 32);
  return {b.isub(x.low, y.low), b.isub(b.isub(x.high, y.high), borrow)};
}

static Halves multiply(Builder &b, Halves x, Halves y) {
  Value high = b.umulHigh(x.low, y.low);
  if (!isZero(y.high))
    high = b.iadd(b.imul(x.low, y.high), high);
  if (!isZero(x.high))
    high = b.iadd(b.imul(x.high, y.low), high);
  return {b.imul(x.low, y.low), high};
}

/// Complements and adds one where `sign` is all ones.
static Halves negateIf(Builder &b, Halves x, Value sign) {
  return subtract(b, {b.ixor(x.low, sign), b.ixor(x.high, sign)}, {sign, sign});
}

static Value lessThan(Builder &b, Halves x, Halves y, bool isSigned) {
  Value highLess =
      b.alu(isSigned ? Opcode::ILt : Opcode::ULt, {x.high, y.high});
  if (isZero(y.low))
    return highLess;
  Value lowLess = b.ult(x.low, y.low);
  return b.ior(highLess, b.iand(b.ieq(x.high, y.high), lowLess));
}

/// `from` is the half that bits leave and `to` the half that they enter.
static Halves shift(Builder &b, Opcode opcode, Halves x, Value count) {
  bool isLeft = opcode == Opcode::IShl;
  Value from = isLeft ? x.low : x.high, to = isLeft ? x.high : x.low;
  Opcode along = isLeft ? Opcode::IShl : Opcode::UShr;
  Opcode against = isLeft ? Opcode::UShr : Opcode::IShl;
  Value fill = opcode == Opcode::IShr ? b.ishr(from, 31) : b.i32(0);
  auto result = [&](Value newFrom, Value newTo) {
    return isLeft ? Halves{newFrom, newTo} : Halves{newTo, newFrom};
  };

  if (std::optional<uint64_t> known = getConstantBits(count)) {
    unsigned bits = *known % 32;
    Value moved = bits ? b.alu(opcode, {from, bits}) : from;
    if (*known & 32)
      return result(fill, moved);
    if (!bits)
      return x;
    Value crossing = b.alu(against, {from, 32 - bits});
    return result(moved, b.ior(b.alu(along, {to, bits}), crossing));
  }

  // Two steps, since one shift by 32 - count fails for a count of zero.
  Value once = b.alu(against, {from, 1});
  Value crossing = b.alu(against, {once, b.inot(count)});
  Value merged = b.ior(b.alu(along, {to, count}), crossing);
  Value moved = b.alu(opcode, {from, count});
  return select(b, b.ine(b.iand(count, 32), 0), result(fill, moved),
                result(moved, merged));
}

/// "None" is -1, which is the least signed and the greatest unsigned number,
/// and which setting bit 5 leaves alone.
static Value findBit(Builder &b, Opcode opcode, Halves x) {
  if (opcode == Opcode::IFindMsb) {
    Value sign = b.ishr(x.high, 31);
    x = {b.ixor(x.low, sign), b.ixor(x.high, sign)};
    opcode = Opcode::UFindMsb;
  }
  Value low = b.alu(opcode, {x.low});
  Value high = b.ior(b.alu(opcode, {x.high}), 32);
  return opcode == Opcode::FindLsb ? b.umin(low, high) : b.imax(low, high);
}

/// Shifts the number into 32 bits and sets the lowest if any were lost, after
/// which rounding to 24 bits goes the same way as it would have from 64.
static Value convertToFloat(Builder &b, AluOp op, Halves x) {
  bool isSigned = op.getOpcode() == Opcode::I2F;
  b.flags = AluFlags::Exact;
  Value excess = isSigned
                     ? b.imax(b.isub(findBit(b, Opcode::IFindMsb, x), 30), 0)
                     : b.iadd(b.ufindMsb(x.high), 1);
  Value top = shift(b, isSigned ? Opcode::IShr : Opcode::UShr, x, excess).low;
  Value lowest = findBit(b, Opcode::FindLsb, x);
  Value sticky = b.zext(b.ult(lowest, excess), 32);
  Value rounded = b.alu(op.getOpcode(), b.getF32Type(), b.ior(top, sticky),
                        op.getFlags() & ~AluFlags::Relaxed);
  return b.f2f(b.fmul(rounded, buildPowerOfTwo(b, excess)),
               getWidth(op.getResult()), op.getFlags());
}

static Halves convertFromFloat(Builder &b, AluOp op) {
  b.flags = AluFlags::Exact;
  bool isSigned = op.getOpcode() == Opcode::F2I;
  Value x = b.f2f(op.getOperand(0), 32);
  Value magnitude = isSigned ? b.fabs(x) : x;
  Value high = b.ftrunc(b.fmul(magnitude, 0x1p-32));
  Halves result = {b.f2u(b.ffma(high, -0x1p32, magnitude), 32),
                   b.f2u(high, 32)};
  return isSigned ? negateIf(b, result, b.ishr(b.asInt(x), 31)) : result;
}

static Halves extend(Builder &b, Value x, bool isSigned) {
  Value low = isSigned ? b.sext(x, 32) : b.zext(x, 32);
  return {low, isSigned ? b.ishr(low, 31) : b.i32(0)};
}

static Value lowerUnary(Builder &b, Operation *operation) {
  AluOp op(operation);
  Halves x = split(b, op.getOperand(0));
  switch (Opcode opcode = op.getOpcode()) {
  case Opcode::INot:
    return join(b, {b.inot(x.low), b.inot(x.high)});
  case Opcode::INeg:
    return join(b, subtract(b, {b.i32(0), b.i32(0)}, x));
  case Opcode::IAbs:
    return join(b, negateIf(b, x, b.ishr(x.high, 31)));
  case Opcode::BitReverse:
    return join(b, {b.bitReverse(x.high), b.bitReverse(x.low)});
  case Opcode::BitCount: {
    Value low = b.bitCount(x.low);
    return join(b, extend(b, b.iadd(low, b.bitCount(x.high)), false));
  }
  case Opcode::I2F:
  case Opcode::U2F:
    return convertToFloat(b, op, x);
  case Opcode::Trunc:
    return b.zext(x.low, getWidth(op.getResult()));
  case Opcode::UnpackHigh:
    return x.high;
  default:
    return join(b, extend(b, findBit(b, opcode, x), true));
  }
}

static Value lowerBinary(Builder &b, Operation *op) {
  Halves x = split(b, op->getOperand(0)), y = split(b, op->getOperand(1));
  switch (Opcode opcode = getOpcode(op)) {
  case Opcode::IAdd:
    return join(b, add(b, x, y));
  case Opcode::ISub:
    return join(b, subtract(b, x, y));
  case Opcode::IMul:
    return join(b, multiply(b, x, y));
  case Opcode::IShl:
  case Opcode::IShr:
  case Opcode::UShr:
    return join(b, shift(b, opcode, x, y.low));
  case Opcode::IEq:
  case Opcode::INe: {
    Value low = b.alu(opcode, {x.low, y.low});
    Value high = b.alu(opcode, {x.high, y.high});
    return opcode == Opcode::IEq ? b.iand(low, high) : b.ior(low, high);
  }
  case Opcode::ILt:
  case Opcode::ULt:
    return lessThan(b, x, y, opcode == Opcode::ILt);
  case Opcode::IGe:
  case Opcode::UGe:
    return b.inot(lessThan(b, x, y, opcode == Opcode::IGe));
  case Opcode::IMin:
  case Opcode::UMin:
    return join(b, select(b, lessThan(b, x, y, opcode == Opcode::IMin), x, y));
  case Opcode::IMax:
  case Opcode::UMax:
    return join(b, select(b, lessThan(b, x, y, opcode == Opcode::IMax), y, x));
  default:
    return join(
        b, {b.alu(opcode, {x.low, y.low}), b.alu(opcode, {x.high, y.high})});
  }
}

static bool takesInt64(Operation *op) {
  return isInt64(op->getOperand(0).getType());
}

static bool givesInt64(Operation *op) {
  return isInt64(op->getResult(0).getType());
}

void nir::populateInt64Patterns(RewritePatternSet &patterns) {
  using enum Opcode;
  for (Opcode opcode : {INot, INeg, IAbs, BitReverse, BitCount, FindLsb,
                        UFindMsb, IFindMsb, I2F, U2F})
    addExpansion(patterns, "int64-unary", opcode, takesInt64, lowerUnary);
  for (Opcode opcode : {IAdd, ISub, IMul, IShl, IShr, UShr, IEq, INe, ILt, ULt,
                        IGe, UGe, IMin, UMin, IMax, UMax, IAnd, IOr, IXor})
    addExpansion(patterns, "int64-binary", opcode, takesInt64, lowerBinary);
  for (Opcode opcode :
       {IMulHigh, UMulHigh, UAddCarry, USubBorrow, UAddSat, USubSat, IAddSat,
        ISubSat, UBfe, IBfe, Bfi, UDiv, UMod, IDiv, IRem, IMod})
    addAluRule(patterns, *findAluRule(opcode), takesInt64);

  for (Opcode opcode : {Trunc, UnpackHigh})
    addExpansion(
        patterns, "int64-unary", opcode,
        [](Operation *op) {
          return takesInt64(op) && (hasKnownHalves(op->getOperand(0)) ||
                                    getWidth(op->getResult(0)) < 32);
        },
        lowerUnary);
  for (Opcode opcode : {SExt, ZExt})
    addExpansion(patterns, "int64-extend", opcode, givesInt64,
                 [=](Builder &b, Operation *op) {
                   return join(b, extend(b, op->getOperand(0), opcode == SExt));
                 });
  for (Opcode opcode : {F2I, F2U})
    addExpansion(
        patterns, "int64-from-float", opcode,
        [](Operation *op) {
          return givesInt64(op) && getWidth(op->getOperand(0)) < 64;
        },
        [](Builder &b, Operation *op) {
          return join(b, convertFromFloat(b, AluOp(op)));
        });
  addExpansion<SelectOp>(patterns, "int64-select", givesInt64,
                         [](Builder &b, SelectOp op) {
                           Halves x = split(b, op.getTrueValue()),
                                  y = split(b, op.getFalseValue());
                           return join(b, select(b, op.getCondition(), x, y));
                         });

  populateCarriedValuePatterns(
      patterns,
      {isInt64,
       [](Type type) { return SmallVector<Type, 4>(2, getIntLike(type, 32)); },
       [](Builder &b, Value value) {
         Halves halves = split(b, value);
         return SmallVector<Value, 4>{halves.low, halves.high};
       },
       [](Builder &b, ValueRange parts) {
         return b.pack(parts[0], parts[1]);
       }});
}
