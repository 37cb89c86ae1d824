//===- Products.cpp - 32-bit products of which something is known ---------===//
//
// With halves ah:al and bh:bl, a product is al * bl plus the cross terms
// (al * bh << 16) and (ah * bl << 16), and an addend takes a fourth
// instruction. Known bits often leave fewer, the first of which has room for
// the addend:
//
//   al is zero            madsh.m16 b, a
//   both fit 24 bits      mad.u24 a, b
//   a fits 24 bits        mad.u24 a, bl;  madsh.m16 a, b
//   a fits 16 bits        mull.u a, b;  madsh.m16 a, b;  add.u
//
// The third needs `bl` in a register of its own, which is free if the preamble
// makes it. A shift is a product too, and joins its addend in the same way.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/Analysis/Ranges.h"

using namespace ir3;

/// The register of a multiple of 2^16, or of anything with the same high half.
static Value getHighHalf(Selector &s, Value value) {
  auto mask = value.getDefiningOp<nir::IAndOp>();
  return s.get(mask && nir::getConstantBits(mask.getRhs()) == 0xffff0000
                   ? mask.getLhs()
                   : value);
}

/// `op` plus `addend`, which may be null. Null if no form is any shorter.
static Value multiplyShort(Selector &s, nir::IMulOp op, Value addend) {
  nir::Ranges &ranges = getRanges(s);
  auto startSum = [&](Opcode alone, Opcode fused, Value a, Value b) {
    return addend ? s.alu(fused, {a, b, addend}) : s.alu(alone, {a, b});
  };
  std::pair<Value, Value> orders[] = {{op.getLhs(), op.getRhs()},
                                      {op.getRhs(), op.getLhs()}};
  for (auto [a, b] : orders) {
    std::optional<uint64_t> known = nir::getConstantBits(b);
    if (ranges.get(a).fitsIn(24) && ranges.get(b).fitsIn(24))
      return startSum(Opcode::MulU24, Opcode::MadU24, s.get(a), s.get(b));
    if (known && llvm::isInt<24>(int32_t(*known)) && ranges.get(a).fitsIn(23))
      return startSum(Opcode::MulS24, Opcode::MadS24, s.get(a), s.get(b));
    if (!nir::getConstantBits(a) && ranges.get(a).getTrailingZeros() >= 16)
      return s.alu(Opcode::MadshM16,
                   {s.get(b), getHighHalf(s, a), addend ? addend : s.imm(0)});
  }
  for (auto [a, b] : orders) {
    if (nir::getConstantBits(a) || !ranges.get(a).fitsIn(24))
      continue;
    Value x = s.get(a), y = s.get(b);
    bool isShort = ranges.get(a).fitsIn(16);
    if (isShort && !addend)
      return s.alu(Opcode::MadshM16, {x, y, s.alu(Opcode::MullU, {x, y})});
    if (!addend && !s.isUniform(b))
      continue;
    std::optional<uint32_t> known = getImmediate(y);
    Value low = known ? s.imm(*known & 0xffff)
                      : s.alu(Opcode::AndB, {y, s.imm(0xffff)});
    return s.alu(Opcode::MadshM16,
                 {x, y, startSum(Opcode::MulU24, Opcode::MadU24, x, low)});
  }
  return {};
}

static bool isOptimizedWord(Operation *op, Selector &s) {
  return op->getResult(0).getType().isInteger(32) && s.target.options.optLevel;
}

static LogicalResult selectShortProduct(nir::IMulOp op, Selector &s) {
  if (!isOptimizedWord(op, s))
    return s.refuse("it is not an optimized product of 32 bits");
  if (Value product = multiplyShort(s, op, {}))
    return s.define(op, product);
  return s.refuse("no variable factor is known to be short");
}

/// (x << k) + addend in one instruction, or null.
static Value addShifted(Selector &s, nir::IShlOp op, Value addend) {
  std::optional<uint64_t> count = nir::getConstantBits(op.getRhs());
  if (!count || *count >= 24)
    return {};
  nir::Ranges &ranges = getRanges(s);
  Value x = s.get(op.getLhs()), y = s.get(addend);
  if (ranges.get(addend).fitsIn(*count) && !s.isUniform(addend) &&
      hasOpcode(s.gpu, Opcode::Shlg))
    return s.alu(Opcode::Shlg, {s.imm(*count), x, y});
  // The top byte is shifted out by a count of 8 or more.
  if (*count >= 8 || ranges.get(op.getLhs()).fitsIn(24))
    return s.alu(Opcode::MadU24, {s.imm(1U << *count), x, y});
  return {};
}

static LogicalResult selectProductAndSum(nir::IAddOp op, Selector &s) {
  if (!isOptimizedWord(op, s))
    return s.refuse("it is not an optimized sum of 32 bits");
  for (unsigned side : {0, 1}) {
    Operation *term = op->getOperand(side).getDefiningOp();
    Value addend = op->getOperand(1 - side), sum;
    // The preamble or the scalar ALU does better with a uniform term.
    if (!llvm::isa_and_present<nir::IMulOp, nir::IShlOp>(term) ||
        !term->hasOneUse() || term->getBlock() != op->getBlock() ||
        s.isUniform(term->getResult(0)))
      continue;
    if (auto product = llvm::dyn_cast<nir::IMulOp>(term))
      sum = multiplyShort(s, product, s.get(addend));
    else if (!nir::getConstantBits(addend))
      sum = addShifted(s, llvm::cast<nir::IShlOp>(term), addend);
    if (sum)
      return s.define(op, sum);
  }
  return s.refuse("no term is a short product that only this sum uses");
}

void ir3::populateProductPatterns(SelectionPatterns &patterns) {
  patterns.add("select-short-product", selectShortProduct);
  patterns.add("select-product-and-sum", selectProductAndSum);
}
