//===- Products.cpp - Shorter forms of 32-bit products and sums -----------===//
//
// With halves ah:al and bh:bl, a product is al * bl plus the cross terms
// (al * bh << 16) and (ah * bl << 16), and an addend takes a fourth
// instruction. Known bits often leave fewer, the first of which has room for
// the addend:
//
//   al is zero            madsh.m16 b, a
//   both fit 24 bits      mad.u24 a, b, or mad.s24 if they have signs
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

/// A bound on the bits of `value` as a signed number, of which nir::Ranges
/// knows nothing once it may be negative.
static unsigned countSignedBits(Selector &s, Value value, unsigned depth = 0) {
  constexpr unsigned maxDepth = 3, all = 32;
  if (std::optional<uint64_t> bits = nir::getConstantBits(value))
    return llvm::APInt(all, *bits).getSignificantBits();
  unsigned known =
      std::min<unsigned>(llvm::bit_width(getRanges(s).get(value).max) + 1, all);
  Operation *op = value.getDefiningOp();
  if (!op || depth == maxDepth || known < all)
    return known;
  auto count = [&](unsigned operand) {
    return countSignedBits(s, op->getOperand(operand), depth + 1);
  };
  if (llvm::isa<nir::SExtOp>(op))
    return nir::getBitWidth(op->getOperand(0).getType()) + 1;
  if (llvm::isa<nir::IShrOp>(op))
    return all - nir::getConstantBits(op->getOperand(1)).value_or(0) % all;
  if (llvm::isa<nir::IAddOp, nir::ISubOp>(op))
    return std::min(std::max(count(0), count(1)) + 1, all);
  return all;
}

/// Whether the preamble can compute `value`, as far as a short look can tell.
static bool isForPreamble(Value value, unsigned depth = 0) {
  constexpr unsigned maxDepth = 6;
  Operation *op = value.getDefiningOp();
  if (!op || llvm::isa<nir::SystemValueOp>(op))
    return false;
  return depth == maxDepth || llvm::all_of(op->getOperands(), [&](Value each) {
           return isForPreamble(each, depth + 1);
         });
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
    if (ranges.get(a).fitsIn(24) && ranges.get(b).fitsIn(24))
      return startSum(Opcode::MulU24, Opcode::MadU24, s.get(a), s.get(b));
    if (countSignedBits(s, a) <= 24 && countSignedBits(s, b) <= 24)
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

/// Mesa 26.1 adds three numbers with sad.s32, on every a7xx among others.
static bool addsThree(Selector &s) { return s.gpu.generation >= 7; }

/// (a + b) + c -> sad.s32 a, b, c
static LogicalResult selectSumOfThree(nir::IAddOp op, Selector &s) {
  if (!isOptimizedWord(op, s) || !addsThree(s))
    return s.refuse("it is not an optimized sum of 32 bits on a7xx");
  for (unsigned side : {0, 1}) {
    auto inner = op->getOperand(side).getDefiningOp<nir::IAddOp>();
    // The scalar ALU has no such instruction.
    if (!inner || !inner->hasOneUse() || inner->getBlock() != op->getBlock() ||
        s.isUniform(inner))
      continue;
    InstOp plain = getDefiningInst(s.get(inner), Opcode::AddU);
    Value a = s.get(inner.getLhs()), b = s.get(inner.getRhs());
    Value c = s.get(op->getOperand(1 - side));
    // An immediate would need a const, where add.u may have room for it.
    if (!plain || plain.getSource(0u) != a || plain.getSource(1) != b ||
        llvm::any_of(Values{a, b, c}, [](Value x) { return getImmediate(x); }))
      continue;
    // The middle source must be a general register.
    if (s.isUniform(inner.getRhs()))
      std::swap(a, b);
    return s.define(op, s.alu(Opcode::SadS32, {a, b, c}));
  }
  return s.refuse("no term is a plain sum that only this one uses");
}

/// ((group + base) << k) + id -> (group << k) + (id + (base << k)), as a global
/// id is. Nothing can fill the delays at the start of a shader, and with the
/// base scaled in the preamble, this has one where the other has two.
static LogicalResult selectGlobalId(nir::IAddOp op, Selector &s) {
  if (!isOptimizedWord(op, s) || !s.gpu.hasPreamble)
    return s.refuse("it is not an optimized sum of 32 bits");
  auto scaled = op.getLhs().getDefiningOp<nir::IShlOp>();
  if (!scaled || !scaled->hasOneUse() ||
      !nir::getConstantBits(scaled.getRhs()) ||
      !s.get(op.getRhs()).getDefiningOp<InputOp>())
    return s.refuse("it adds no input to a shift");
  InstOp group = getDefiningInst(s.get(scaled.getLhs()), Opcode::AddU);
  if (!group || group.fields() != Fields() ||
      !group.getSource(0u).getDefiningOp<InputOp>() ||
      !group.getSource(1).getDefiningOp<ConstOp>())
    return s.refuse("what is shifted is no plain sum of an input and a base");
  auto scale = [&](unsigned slot) {
    return s.alu(Opcode::ShlB, {group.getSource(slot), s.get(scaled.getRhs())});
  };
  Value first = scale(0);
  if (addsThree(s))
    return s.define(
        op, s.alu(Opcode::SadS32, {first, s.get(op.getRhs()), scale(1)}));
  return s.define(op, s.add(first, s.add(s.get(op.getRhs()), scale(1))));
}

static LogicalResult selectProductAndSum(nir::IAddOp op, Selector &s) {
  if (!isOptimizedWord(op, s))
    return s.refuse("it is not an optimized sum of 32 bits");
  for (unsigned side : {0, 1}) {
    Operation *term = op->getOperand(side).getDefiningOp();
    Value addend = op->getOperand(1 - side), sum;
    if (!llvm::isa_and_present<nir::IMulOp, nir::IShlOp>(term) ||
        !term->hasOneUse() || term->getBlock() != op->getBlock())
      continue;
    // The preamble does better with a uniform term, and so does the scalar ALU
    // with a shift.
    if (s.isUniform(term->getResult(0)) &&
        (llvm::isa<nir::IShlOp>(term) || isForPreamble(term->getResult(0))))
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
  patterns.add("select-sum-of-three", selectSumOfThree);
  patterns.add("select-product-and-sum", selectProductAndSum);
  patterns.add("select-global-id", selectGlobalId);
}
