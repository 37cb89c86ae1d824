//===- IntegerOps.cpp - Expansions of integer ops -------------------------===//
//
// Each gives exactly what the op's evaluator does, wherever that is specified.
//
//===----------------------------------------------------------------------===//

#include "AluRules.h"

using namespace nir;

/// Schoolbook multiplication of half-width digits. No partial sum can overflow,
/// and the digits of an i32 fit a 24-bit multiplier.
static Value expandMulHigh(Builder &b, AluOp op) {
  bool isSigned = op.getOpcode() == Opcode::IMulHigh;
  unsigned half = getWidth(op.getResult()) / 2;
  Opcode multiply = half != 16 ? Opcode::IMul
                    : isSigned ? Opcode::IMul24
                               : Opcode::UMul24;
  auto low = [&](Value x) {
    return b.iand(x, llvm::maskTrailingOnes<uint64_t>(half));
  };
  auto high = [&](Value x) {
    return b.alu(isSigned ? Opcode::IShr : Opcode::UShr, {x, half});
  };
  auto product = [&](Value x, Value y) { return b.alu(multiply, {x, y}); };

  Value x0 = low(op.getOperand(0)), x1 = high(op.getOperand(0));
  Value y0 = low(op.getOperand(1)), y1 = high(op.getOperand(1));
  Value carry = b.ushr(product(x0, y0), half);
  Value first = b.iadd(product(x1, y0), carry);
  Value firstLow = low(first), firstHigh = high(first);
  Value second = b.iadd(product(x0, y1), firstLow);
  Value top = b.iadd(product(x1, y1), firstHigh);
  return b.iadd(top, high(second));
}

static Value expandMul24(Builder &b, AluOp op) {
  Opcode extract =
      op.getOpcode() == Opcode::IMul24 ? Opcode::IBfe : Opcode::UBfe;
  Value x = b.alu(extract, {op.getOperand(0), 0, 24});
  return b.imul(x, b.alu(extract, {op.getOperand(1), 0, 24}));
}

static Value expandCarry(Builder &b, AluOp op) {
  Value x = op.getOperand(0);
  return b.zext(b.ult(b.iadd(x, op.getOperand(1)), x), getWidth(x));
}

static Value expandBorrow(Builder &b, AluOp op) {
  Value x = op.getOperand(0);
  return b.zext(b.ult(x, op.getOperand(1)), getWidth(x));
}

static Value expandUAddSat(Builder &b, AluOp op) {
  Value x = op.getOperand(0);
  return b.iadd(x, b.umin(op.getOperand(1), b.inot(x)));
}

static Value expandUSubSat(Builder &b, AluOp op) {
  Value x = op.getOperand(0);
  return b.isub(x, b.umin(op.getOperand(1), x));
}

/// The result has overflowed if it moved away from x in the wrong direction,
/// and then its sign is the opposite of the limit's.
static Value expandSignedSat(Builder &b, AluOp op) {
  Value x = op.getOperand(0), y = op.getOperand(1);
  bool isSum = op.getOpcode() == Opcode::IAddSat;
  unsigned top = getWidth(x) - 1;
  Value wrapped = isSum ? b.iadd(x, y) : b.isub(x, y);
  Value wentBack = isSum ? b.ilt(wrapped, x) : b.ilt(x, wrapped);
  Value overflowed = b.ixor(wentBack, b.ilt(y, 0));
  Value limit = b.ixor(b.ishr(wrapped, top), uint64_t(1) << top);
  return b.select(overflowed, limit, wrapped);
}

static Value expandBitFieldExtract(Builder &b, AluOp op) {
  Value x = op.getOperand(0), offset = op.getOperand(1);
  Value count = op.getOperand(2);
  bool isSigned = op.getOpcode() == Opcode::IBfe;
  unsigned width = getWidth(x);
  std::optional<uint64_t> knownCount = getConstantBits(count);
  if (knownCount == 0)
    return b.constant(x.getType(), 0);
  if (knownCount && !isSigned)
    return b.iand(b.ushr(x, offset), llvm::maskTrailingOnes<uint64_t>(
                                         std::min<uint64_t>(*knownCount, 64)));

  Value unused = b.isub(width, count);
  Value field = b.alu(isSigned ? Opcode::IShr : Opcode::UShr,
                      {b.ishl(x, b.isub(unused, offset)), unused});
  return knownCount ? field : b.select(b.ieq(count, 0), 0, field);
}

static Value expandBitFieldInsert(Builder &b, AluOp op) {
  Value x = op.getOperand(0), offset = op.getOperand(2);
  Value count = op.getOperand(3);
  Value ones = b.ushr(-1, b.isub(getWidth(x), count));
  Value mask = b.ishl(b.select(b.ieq(count, 0), 0, ones), offset);
  Value field = b.iand(b.ishl(op.getOperand(1), offset), mask);
  return b.ior(b.iand(x, b.inot(mask)), field);
}

/// Only the last addition saturates: SPIR-V leaves other overflow undefined.
static Value expandDot(Builder &b, AluOp op) {
  Opcode opcode = op.getOpcode();
  unsigned bits =
      opcode == Opcode::SDot2x16 || opcode == Opcode::UDot2x16 ? 16 : 8;
  bool signedRhs = opcode == Opcode::SDot4x8 || opcode == Opcode::SDot2x16;
  bool signedLhs = signedRhs || opcode == Opcode::SUDot4x8;
  bool saturates = has(op.getFlags(), AluFlags::Sat);
  auto element = [&](Value packed, unsigned offset, bool isSigned) {
    if (offset + bits == 32)
      return b.alu(isSigned ? Opcode::IShr : Opcode::UShr, {packed, offset});
    return b.alu(isSigned ? Opcode::IBfe : Opcode::UBfe,
                 {packed, offset, bits});
  };

  Value sum = saturates ? Value() : op.getOperand(2);
  Opcode add =
      saturates && opcode == Opcode::UDot2x16 ? Opcode::UAddSat : Opcode::IAdd;
  for (unsigned offset = 0; offset != 32; offset += bits) {
    Value x = element(op.getOperand(0), offset, signedLhs);
    Value product = b.imul24(x, element(op.getOperand(1), offset, signedRhs));
    sum = sum ? b.alu(add, {product, sum}) : product;
  }
  if (!saturates)
    return sum;
  return b.alu(signedLhs ? Opcode::IAddSat : Opcode::UAddSat,
               {sum, op.getOperand(2)});
}

static Value expandPack(Builder &b, AluOp op) {
  unsigned width = getWidth(op.getResult());
  Value low = b.zext(op.getOperand(0), width);
  return b.ior(low, b.ishl(b.zext(op.getOperand(1), width), width / 2));
}

static Value expandUnpackHigh(Builder &b, AluOp op) {
  unsigned width = getWidth(op.getResult());
  return b.zext(b.ushr(op.getOperand(0), width), width);
}

ArrayRef<AluRule> nir::getIntegerRules() {
  static constexpr AluRule rules[] = {
      {Opcode::IMulHigh, expandMulHigh},
      {Opcode::UMulHigh, expandMulHigh},
      {Opcode::IMul24, expandMul24},
      {Opcode::UMul24, expandMul24},
      {Opcode::UAddCarry, expandCarry},
      {Opcode::USubBorrow, expandBorrow},
      {Opcode::UAddSat, expandUAddSat},
      {Opcode::USubSat, expandUSubSat},
      {Opcode::IAddSat, expandSignedSat},
      {Opcode::ISubSat, expandSignedSat},
      {Opcode::UBfe, expandBitFieldExtract},
      {Opcode::IBfe, expandBitFieldExtract},
      {Opcode::Bfi, expandBitFieldInsert},
      {Opcode::SDot4x8, expandDot},
      {Opcode::UDot4x8, expandDot},
      {Opcode::SUDot4x8, expandDot},
      {Opcode::SDot2x16, expandDot},
      {Opcode::UDot2x16, expandDot},
      // The 64-bit forms are how a pair of halves is spelled, and stay.
      {Opcode::Pack, expandPack,
       [](Operation *op) { return getWidth(op->getResult(0)) < 64; }},
      {Opcode::UnpackHigh, expandUnpackHigh,
       [](Operation *op) { return getWidth(op->getOperand(0)) < 64; }},
  };
  return rules;
}
