//===- Alu.cpp - Arithmetic, logic, comparisons and selects ---------------===//
//
// Most ops are one instruction, and take one line at the end of this file.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Conversion/NIRToIR3/Limits.h"
#include "Dialect/NIR/Analysis/Ranges.h"

using namespace ir3;
using Pattern = SelectionPatterns::Pattern;

namespace {
/// The scalar widths for which a pattern is right. Each is its own bit.
enum Widths : unsigned {
  Bits32 = 32,
  /// What the ALU computes.
  Native = 16 | 32,
  /// For ops whose low bits do not depend on the undefined top of an i8.
  Wrapping = 8 | Native,
  Logic = 1 | Wrapping,
};
} // namespace

using Expansion = std::function<Value(Selector &, ArrayRef<Value>)>;

/// A pattern that applies `expand` to the registers of the operands. A GPU
/// without 16-bit floats computes those at 32 bits.
static Pattern expandAt(unsigned widths, Expansion expand) {
  return [=](Operation *op, Selector &s) {
    mlir::Type type = op->getOperands().back().getType();
    if (!nir::isScalar(type) || !(nir::getBitWidth(type) & widths))
      return s.refuse("it is no scalar of a width that the instruction takes");
    Values operands;
    for (Value operand : op->getOperands())
      operands.push_back(s.get(operand));
    if (s.gpu.hasHalfFloats || !type.isF16())
      return s.define(op, expand(s, operands));

    for (Value &operand : operands)
      operand = s.cov(operand, Type::F16, Type::F32);
    Value result = expand(s, operands);
    if (op->getResult(0).getType().isF16())
      result = s.cov(result, Type::F32, Type::F16, adreno::Rounding::Even);
    return s.define(op, result);
  };
}

/// One instruction with the same operands. `half` is its opcode at 16 bits.
static Pattern direct(Opcode full, Opcode half, unsigned widths = Native,
                      Fields fields = {}) {
  return expandAt(widths, [=](Selector &s, ArrayRef<Value> x) {
    SmallVector<Source, 3> sources(x);
    return s.alu(isHalf(x[0]) ? half : full, sources, fields);
  });
}

static Pattern direct(Opcode opcode, unsigned widths = Native) {
  return direct(opcode, opcode, widths);
}

static Pattern saturating(Opcode opcode) {
  return direct(opcode, opcode, Native, {.sat = true});
}

static Pattern modified(Opcode opcode, Modifiers modifiers,
                        unsigned widths = Native) {
  return expandAt(widths, [=](Selector &s, ArrayRef<Value> x) {
    return s.alu(opcode, {Source(x[0], modifiers)});
  });
}

static Pattern comparison(Opcode opcode, Condition condition) {
  return expandAt(1 | Native, [=](Selector &s, ArrayRef<Value> x) {
    return s.compare(opcode, condition, x[0], x[1]);
  });
}

static Value multiply(Selector &s, ArrayRef<Value> x) {
  return s.multiply(x[0], x[1]);
}

nir::Ranges &ir3::getRanges(Selector &s) {
  auto &ranges = s.getState<std::optional<nir::Ranges>>();
  return ranges ? *ranges : ranges.emplace(s.function, maxWorkgroups);
}

/// The ALU would take the count modulo 16.
static LogicalResult selectByteShift(nir::IShlOp op, Selector &s) {
  if (!op.getType().isInteger(8))
    return s.refuse("it does not shift a byte");
  auto bits = nir::getConstantBits(op.getRhs());
  Value count = bits
                    ? s.imm(*bits & 7, true)
                    : s.alu(Opcode::AndB, {s.get(op.getRhs()), s.imm(7, true)});
  return s.define(op, s.alu(Opcode::ShlB, {s.get(op.getLhs()), count}));
}

static Value negateBoolean(Selector &s, ArrayRef<Value> x) {
  return s.compare(Opcode::CmpsS, Condition::EQ, x[0], s.imm(0, isHalf(x[0])));
}

/// !a && b is a < b, and !a || b is a <= b.
static LogicalResult selectNegatedLogic(Operation *op, Selector &s) {
  if (!op->getResult(0).getType().isInteger(1) || !s.target.options.optLevel)
    return s.refuse("it is no optimized logic on booleans");
  for (unsigned side : {0, 1})
    if (auto negation = op->getOperand(side).getDefiningOp<nir::INotOp>())
      return s.define(op, s.compare(Opcode::CmpsU,
                                    llvm::isa<nir::IAndOp>(op) ? Condition::LT
                                                               : Condition::LE,
                                    s.get(negation.getInput()),
                                    s.get(op->getOperand(1 - side))));
  return s.refuse("neither operand is negated");
}

static Value saturate(Selector &s, ArrayRef<Value> x) {
  return s.alu(Opcode::MaxF, {x[0], x[0]}, {.sat = true});
}

/// From a5xx on, cbits.b counts only 16 bits.
static Value countBits(Selector &s, ArrayRef<Value> x) {
  if (s.gpu.hasFullCbits)
    return s.alu(Opcode::CbitsB, {x[0]});
  Value low = s.alu(Opcode::CbitsB, {s.resize(x[0], true)});
  if (isHalf(x[0]))
    return low;
  Value high = s.alu(Opcode::ShrB, halfReg, {x[0], s.imm(16)});
  return s.alu(Opcode::AddU, fullReg, {low, s.alu(Opcode::CbitsB, {high})});
}

static Value findLowestBit(Selector &s, ArrayRef<Value> x) {
  return s.alu(Opcode::ClzB, {s.alu(Opcode::BfrevB, {x[0]})});
}

/// Both forms of clz give -1 if there is no such bit. Flipping the low five
/// bits subtracts any other count from 31, and leaves that one negative.
static Pattern findHighestBit(Opcode clz) {
  return expandAt(Bits32, [=](Selector &s, ArrayRef<Value> x) {
    Value count = s.alu(clz, {x[0]});
    return s.alu(Opcode::MaxS,
                 {s.alu(Opcode::XorB, {count, s.imm(31)}), s.imm(-1)});
  });
}

/// select(!c, a, b) -> sel b, c, a
static LogicalResult selectSelect(nir::SelectOp op, Selector &s) {
  if (!nir::isScalar(op.getType()))
    return s.refuse("it is not scalar");
  Value condition = op.getCondition();
  ArrayRef<Value> ifTrue = s.getAll(op.getTrueValue());
  ArrayRef<Value> ifFalse = s.getAll(op.getFalseValue());
  if (auto negation = condition.getDefiningOp<nir::INotOp>()) {
    condition = negation.getInput();
    std::swap(ifTrue, ifFalse);
  }
  Values words;
  for (auto [a, b] : llvm::zip_equal(ifTrue, ifFalse))
    words.push_back(s.select(s.get(condition), a, b));
  return s.define(op, words);
}

static Pattern dotProduct(bool signedLhs, bool signedRhs) {
  return [=](Operation *op, Selector &s) {
    bool compliant = s.gpu.hasDp4Acc && s.gpu.hasCompliantDp4Acc;
    if (!op->getResult(0).getType().isInteger(32) ||
        !(signedRhs ? compliant : s.gpu.hasDp4Acc || s.gpu.hasDp2Acc))
      return s.refuse("the GPU has no such dot product");
    Value a = s.get(op->getOperand(0)), b = s.get(op->getOperand(1));
    Value addend = s.get(op->getOperand(2));
    bool saturates = nir::has(nir::AluOp(op).getFlags(), nir::AluFlags::Sat);
    // The first dp4acc saturates only its mixed form, and a pair of dp2acc
    // would saturate half way.
    bool addsApart = saturates && !compliant && !(s.gpu.hasDp4Acc && signedLhs);

    Value sum = addsApart ? s.imm(0) : addend;
    Fields fields = {.sat = saturates && !addsApart, .mixed = signedLhs};
    if (s.gpu.hasDp4Acc) {
      fields.high = signedRhs;
      sum = s.alu(Opcode::Dp4acc, {a, b, sum}, fields);
    } else {
      sum = s.alu(Opcode::Dp2acc, {a, b, sum}, fields);
      fields.high = true;
      sum = s.alu(Opcode::Dp2acc, {a, b, sum}, fields);
    }
    if (addsApart)
      sum = s.alu(signedLhs ? Opcode::AddS : Opcode::AddU, {sum, addend},
                  {.sat = true});
    return s.define(op, sum);
  };
}

static void populateIntegerPatterns(SelectionPatterns &p) {
  p.addFor<nir::INegOp>(modified(Opcode::AbsnegS, {.neg = true}, Wrapping));
  p.addFor<nir::IAbsOp>(modified(Opcode::AbsnegS, {.abs = true}));
  p.addFor<nir::IAddOp>(direct(Opcode::AddU, Wrapping));
  p.addFor<nir::ISubOp>(direct(Opcode::SubU, Wrapping));
  p.addFor<nir::IMulOp>(expandAt(Wrapping, multiply));
  p.addFor<nir::IMul24Op>(direct(Opcode::MulS24, Bits32));
  p.addFor<nir::UMul24Op>(direct(Opcode::MulU24, Bits32));
  p.addFor<nir::IMinOp>(direct(Opcode::MinS));
  p.addFor<nir::IMaxOp>(direct(Opcode::MaxS));
  p.addFor<nir::UMinOp>(direct(Opcode::MinU));
  p.addFor<nir::UMaxOp>(direct(Opcode::MaxU));
  p.addFor<nir::IAddSatOp>(saturating(Opcode::AddS));
  p.addFor<nir::UAddSatOp>(saturating(Opcode::AddU));
  p.addFor<nir::ISubSatOp>(saturating(Opcode::SubS));
  p.addFor<nir::USubSatOp>(saturating(Opcode::SubU));
  p.addFor<nir::UDot4x8Op>(dotProduct(false, false));
  p.addFor<nir::SUDot4x8Op>(dotProduct(true, false));
  p.addFor<nir::SDot4x8Op>(dotProduct(true, true));
}

static void populateBitPatterns(SelectionPatterns &p) {
  p.addFor<nir::INotOp>(direct(Opcode::NotB, Wrapping));
  p.addFor<nir::INotOp>(expandAt(1, negateBoolean));
  p.addFor<nir::IAndOp>(direct(Opcode::AndB, Logic));
  p.addFor<nir::IOrOp>(direct(Opcode::OrB, Logic));
  p.addFor<nir::IAndOp, nir::IOrOp>("select-negated-logic", selectNegatedLogic);
  p.addFor<nir::IXorOp>(direct(Opcode::XorB, Logic));
  p.addFor<nir::IShlOp>(direct(Opcode::ShlB));
  p.add("select-byte-shift", selectByteShift);
  p.addFor<nir::IShrOp>(direct(Opcode::AshrB));
  p.addFor<nir::UShrOp>(direct(Opcode::ShrB));
  p.addFor<nir::BitCountOp>(expandAt(Native, countBits));
  p.addFor<nir::BitReverseOp>(direct(Opcode::BfrevB, Bits32));
  p.addFor<nir::FindLsbOp>(expandAt(Bits32, findLowestBit));
  p.addFor<nir::UFindMsbOp>(findHighestBit(Opcode::ClzB));
  p.addFor<nir::IFindMsbOp>(findHighestBit(Opcode::ClzS));
}

/// sin and cos are only accurate within one turn.
static Pattern trigonometric(Opcode opcode) {
  return [pattern = direct(opcode)](Operation *op, Selector &s) {
    bool inRange = nir::has(nir::AluOp(op).getFlags(), nir::AluFlags::Reduced);
    return inRange || op->getResult(0).getType().isF16() ? pattern(op, s)
                                                         : failure();
  };
}

/// Whether the instruction for `op` negates a source for free.
static bool absorbsNegation(Operation *op) {
  return llvm::isa<nir::FAddOp, nir::FMulOp, nir::FFmaOp, nir::FMinOp,
                   nir::FMaxOp, nir::FAbsOp, nir::FLtOp, nir::FGeOp,
                   nir::FRcpOp, nir::FRsqOp, nir::FSqrtOp>(op);
}

/// If a register must hold the negation of a result, and none the result
/// itself, negate the sources instead. A sum of zero then has the other sign.
static LogicalResult selectNegatedSum(Operation *op, Selector &s) {
  bool isWanted = false;
  for (Operation *user : op->getUsers()) {
    if (llvm::isa<nir::FNegOp>(user))
      isWanted |= !llvm::all_of(user->getUsers(), absorbsNegation);
    else if (!absorbsNegation(user))
      return s.refuse("a user cannot take the negation");
  }
  mlir::Type type = op->getResult(0).getType();
  if (!isWanted || !(type.isF32() || (type.isF16() && s.gpu.hasHalfFloats)) ||
      s.target.options.optLevel == 0 ||
      (!llvm::isa<nir::FMulOp>(op) &&
       !nir::AluOp(op).permits(nir::Permission::NoSignedZero)))
    return s.refuse(
        "nothing gains from a negated result, or its sign of zero matters");

  // The negations fold into the instructions on both sides.
  auto negate = [&](Value x) { return s.alu(Opcode::AbsnegF, {neg(x)}); };
  Value a = negate(s.get(op->getOperand(0))), b = s.get(op->getOperand(1));
  Value negated = llvm::isa<nir::FMulOp>(op) ? s.alu(Opcode::MulF, {a, b})
                  : llvm::isa<nir::FAddOp>(op)
                      ? s.alu(Opcode::AddF, {a, negate(b)})
                      : s.alu(type.isF32() ? Opcode::MadF32 : Opcode::MadF16,
                              {a, b, negate(s.get(op->getOperand(2)))});
  return s.define(op, negate(negated));
}

static Value negateFloat(Selector &s, ArrayRef<Value> x) {
  InstOp inner = getDefiningInst(x[0], Opcode::AbsnegF);
  // Two negations flush a denormal, which no sum or product gives.
  if (inner && inner.modifiers(0) == Modifiers{.neg = true})
    for (Opcode opcode :
         {Opcode::AddF, Opcode::MulF, Opcode::MadF16, Opcode::MadF32})
      if (getDefiningInst(inner.getSource(0u), opcode))
        return inner.getSource(0u);
  return s.alu(Opcode::AbsnegF, {neg(x[0])});
}

static void populateFloatPatterns(SelectionPatterns &p) {
  p.addFor<nir::FNegOp>(expandAt(Native, negateFloat));
  p.addFor<nir::FAbsOp>(modified(Opcode::AbsnegF, {.abs = true}));
  p.addFor<nir::FSatOp>(expandAt(Native, saturate));
  p.addFor<nir::FSignOp>(direct(Opcode::SignF));
  p.addFor<nir::FFloorOp>(direct(Opcode::FloorF));
  p.addFor<nir::FCeilOp>(direct(Opcode::CeilF));
  p.addFor<nir::FTruncOp>(direct(Opcode::TruncF));
  p.addFor<nir::FRoundEvenOp>(direct(Opcode::RndneF));
  p.addFor<nir::FAddOp>(direct(Opcode::AddF));
  p.addFor<nir::FMulOp>(direct(Opcode::MulF));
  p.addFor<nir::FMinOp>(direct(Opcode::MinF));
  p.addFor<nir::FMaxOp>(direct(Opcode::MaxF));
  p.addFor<nir::FFmaOp>(direct(Opcode::MadF32, Opcode::MadF16));
  p.addFor<nir::FAddOp, nir::FMulOp, nir::FFmaOp>("select-negated-sum",
                                                  selectNegatedSum);
  p.addFor<nir::FRcpOp>(direct(Opcode::Rcp));
  p.addFor<nir::FSqrtOp>(direct(Opcode::Sqrt));
  p.addFor<nir::FRsqOp>(direct(Opcode::Rsq, Opcode::Hrsq));
  p.addFor<nir::FExp2Op>(direct(Opcode::Exp2, Opcode::Hexp2));
  p.addFor<nir::FLog2Op>(direct(Opcode::Log2, Opcode::Hlog2));
  p.addFor<nir::FSinOp>(trigonometric(Opcode::Sin));
  p.addFor<nir::FCosOp>(trigonometric(Opcode::Cos));
}

static void populateComparisonPatterns(SelectionPatterns &p) {
  p.addFor<nir::IEqOp>(comparison(Opcode::CmpsS, Condition::EQ));
  p.addFor<nir::INeOp>(comparison(Opcode::CmpsS, Condition::NE));
  p.addFor<nir::ILtOp>(comparison(Opcode::CmpsS, Condition::LT));
  p.addFor<nir::IGeOp>(comparison(Opcode::CmpsS, Condition::GE));
  p.addFor<nir::ULtOp>(comparison(Opcode::CmpsU, Condition::LT));
  p.addFor<nir::UGeOp>(comparison(Opcode::CmpsU, Condition::GE));
  p.addFor<nir::FEqOp>(comparison(Opcode::CmpsF, Condition::EQ));
  p.addFor<nir::FNeOp>(comparison(Opcode::CmpsF, Condition::NE));
  p.addFor<nir::FLtOp>(comparison(Opcode::CmpsF, Condition::LT));
  p.addFor<nir::FGeOp>(comparison(Opcode::CmpsF, Condition::GE));
  p.add("select-select", selectSelect);
}

void ir3::populateAluPatterns(SelectionPatterns &patterns) {
  populateIntegerPatterns(patterns);
  populateProductPatterns(patterns);
  populateBitPatterns(patterns);
  populateFloatPatterns(patterns);
  populateComparisonPatterns(patterns);
}
