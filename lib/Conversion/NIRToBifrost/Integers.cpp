//===- Integers.cpp - Integer arithmetic, logic and selects ---------------===//
//
// A narrow sum, product or bitwise op runs at 32 bits, since its low bits
// depend on nothing above them. bifrost-lower-nir has widened the other ops.
//
// Only the FMA unit can shift or mask, and the amount or the mask is a literal
// that the tuple must hold. So whole bytes and halves are taken out by
// extensions, which either unit has.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/Analysis/Ranges.h"

namespace ir3::bifrost {

using Nir = nir::Opcode;

//===----------------------------------------------------------------------===//
// The selector's helpers
//===----------------------------------------------------------------------===//

/// Puts an immediate second, and returns it.
static std::optional<uint32_t> sortOperands(Value &a, Value &b) {
  if (getImmediate(a))
    std::swap(a, b);
  return getImmediate(b);
}

Value Selector::add(Value a, Value b) {
  std::optional<uint32_t> known = sortOperands(a, b);
  if (known == 0)
    return a;
  if (std::optional<uint32_t> other = getImmediate(a); known && other)
    return imm(*other + *known);
  return alu(Opcode::IADD_U32, {a, b});
}

Value Selector::subtract(Value a, Value b) {
  if (std::optional<uint32_t> known = getImmediate(b))
    return add(a, -*known);
  return alu(Opcode::ISUB_U32, {a, b});
}

Value Selector::multiply(Value a, Value b) {
  std::optional<uint32_t> known = sortOperands(a, b);
  if (known == 0)
    return b;
  if (std::optional<uint32_t> other = getImmediate(a); known && other)
    return imm(*other * *known);
  if (known && llvm::isPowerOf2_32(*known))
    return shift(a, llvm::countr_zero(*known));
  return alu(Opcode::IMUL_I32, {a, b});
}

Value Selector::shift(Value a, int amount) {
  if (!amount)
    return a;
  if (std::optional<uint32_t> known = getImmediate(a))
    return imm(amount > 0 ? *known << amount : *known >> -amount);
  if (amount == 1)
    return add(a, a);
  if (amount == -16 || amount == -24)
    return extend(a, 32 + amount, /*isSigned=*/false, amount == -16 ? 1 : 3);
  return alu(amount > 0 ? Opcode::LSHIFT_OR_I32 : Opcode::RSHIFT_OR_I32,
             {a, imm(0), imm(std::abs(amount))});
}

Value Selector::bitAnd(Value a, Value b) {
  std::optional<uint32_t> known = sortOperands(a, b);
  if (std::optional<uint32_t> other = getImmediate(a); known && other)
    return imm(*other & *known);
  if (known == 0xff || known == 0xffff)
    return extend(a, known == 0xff ? 8 : 16, /*isSigned=*/false);
  return known == ~0U ? a : alu(Opcode::LSHIFT_AND_I32, {a, b, imm(0)});
}

Value Selector::bitOr(Value a, Value b) {
  return sortOperands(a, b) == 0 ? a
                                 : alu(Opcode::LSHIFT_OR_I32, {a, b, imm(0)});
}

Value Selector::bitXor(Value a, Value b) {
  return sortOperands(a, b) == 0 ? a
                                 : alu(Opcode::LSHIFT_XOR_I32, {a, b, imm(0)});
}

Value Selector::bitNot(Value a) {
  if (std::optional<uint32_t> known = getImmediate(a))
    return imm(~*known);
  return alu(Opcode::LSHIFT_OR_I32, {imm(0), inverted(a), imm(0)});
}

Value Selector::compare(Opcode opcode, Condition condition, Operand a,
                        Operand b) {
  return alu(opcode, {a, b},
             Modifiers().setCondition(condition).setResultType(ResultType::M1));
}

Value Selector::select(Value condition, Value ifTrue, Value ifFalse) {
  if (ifTrue == ifFalse || isUndef(ifFalse))
    return ifTrue;
  if (isUndef(ifTrue))
    return ifFalse;
  if (std::optional<uint32_t> known = getImmediate(condition))
    return *known ? ifTrue : ifFalse;
  return alu(Opcode::MUX_I32, {ifFalse, ifTrue, condition});
}

//===----------------------------------------------------------------------===//
// Ops on two integers
//===----------------------------------------------------------------------===//

static Value combinePairs(Selector &s, Nir opcode, Value a, Value b) {
  switch (opcode) {
  case Nir::IAdd:
    return s.alu(Opcode::IADD_V2S16, {a, b});
  case Nir::ISub:
    return s.alu(Opcode::ISUB_V2S16, {a, b});
  case Nir::IMul:
    return s.alu(Opcode::IMUL_V2I16, {a, b});
  default:
    return {};
  }
}

static Value shiftBy(Selector &s, Nir opcode, Value a, Value count) {
  std::optional<uint32_t> known = getImmediate(count);
  if (known && opcode != Nir::IShr)
    return s.shift(a, int(*known % 32) * (opcode == Nir::IShl ? 1 : -1));
  if (known == 16 || known == 24)
    return s.extend(a, known == 16 ? 16 : 8, /*isSigned=*/true,
                    known == 16 ? 1 : 3);
  return s.alu(opcode == Nir::IShl   ? Opcode::LSHIFT_OR_I32
               : opcode == Nir::UShr ? Opcode::RSHIFT_OR_I32
                                     : Opcode::ARSHIFT_I32,
               {a, s.imm(0), count});
}

static Value combineWords(Selector &s, Nir opcode, Value a, Value b) {
  auto bound = [&](Opcode select, Condition condition) {
    return s.alu(select, {a, b, a, b}, Modifiers().setCondition(condition));
  };
  auto saturated = [&](Opcode sum) {
    return s.alu(sum, {a, b}, Modifiers().setSaturate(true));
  };
  switch (opcode) {
  case Nir::IShr:
  case Nir::UShr:
    return shiftBy(s, opcode, a, b);
  case Nir::IMin:
    return bound(Opcode::CSEL_S32, Condition::Lt);
  case Nir::IMax:
    return bound(Opcode::CSEL_S32, Condition::Gt);
  case Nir::UMin:
    return bound(Opcode::CSEL_U32, Condition::Lt);
  case Nir::UMax:
    return bound(Opcode::CSEL_U32, Condition::Gt);
  case Nir::IAddSat:
    return saturated(Opcode::IADD_S32);
  case Nir::UAddSat:
    return saturated(Opcode::IADD_U32);
  case Nir::ISubSat:
    return saturated(Opcode::ISUB_S32);
  case Nir::USubSat:
    return saturated(Opcode::ISUB_U32);
  default:
    return {};
  }
}

Value combineIntegers(Selector &s, Nir opcode, mlir::Type type, Value a,
                      Value b) {
  if (opcode == Nir::IAnd)
    return s.bitAnd(a, b);
  if (opcode == Nir::IOr)
    return s.bitOr(a, b);
  if (opcode == Nir::IXor)
    return s.bitXor(a, b);
  if (nir::isVector(type))
    return combinePairs(s, opcode, a, b);

  unsigned width = nir::getBitWidth(type);
  switch (opcode) {
  case Nir::IAdd:
    return s.add(a, b);
  case Nir::ISub:
    return s.subtract(a, b);
  case Nir::IMul:
    return s.multiply(a, b);
  case Nir::IShl:
    return shiftBy(s, opcode, a,
                   width == 32 ? b : s.bitAnd(b, s.imm(width - 1)));
  default:
    return width == 32 ? combineWords(s, opcode, a, b) : Value();
  }
}

static LogicalResult selectBinary(Operation *op, Selector &s) {
  mlir::Type type = op->getResult(0).getType();
  Value result;
  if (fitsInRegister(type))
    result =
        combineIntegers(s, nir::getOpcode(op), type, s.get(op->getOperand(0)),
                        s.get(op->getOperand(1)));
  return result ? s.define(op, result)
                : s.refuse("there is no instruction for this type");
}

static LogicalResult selectComparison(Operation *op, Selector &s) {
  Value a = op->getOperand(0), b = op->getOperand(1);
  // Booleans have all their 32 bits.
  if (!a.getType().isInteger(32) && !a.getType().isInteger(1))
    return s.refuse("the operands do not have 32 bits");
  auto [opcode, condition] = [&]() -> std::pair<Opcode, Condition> {
    switch (nir::getOpcode(op)) {
    case Nir::IEq:
      return {Opcode::ICMP_I32, Condition::Eq};
    case Nir::INe:
      return {Opcode::ICMP_I32, Condition::Ne};
    case Nir::ILt:
      return {Opcode::ICMP_S32, Condition::Lt};
    case Nir::IGe:
      return {Opcode::ICMP_S32, Condition::Ge};
    case Nir::ULt:
      return {Opcode::ICMP_U32, Condition::Lt};
    default:
      return {Opcode::ICMP_U32, Condition::Ge};
    }
  }();
  return s.define(op, s.compare(opcode, condition, s.get(a), s.get(b)));
}

static LogicalResult selectSelect(nir::SelectOp op, Selector &s) {
  ArrayRef<Value> conditions = s.getAll(op.getCondition());
  if (!fitsInRegister(op.getType()) || !llvm::all_equal(conditions))
    return s.refuse("it is not one register with one condition");
  return s.define(op, s.select(conditions[0], s.get(op.getTrueValue()),
                               s.get(op.getFalseValue())));
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

/// Whether the bits of `value` above the 24th only repeat its sign.
static bool isSigned24(Selector &s, Value value) {
  Operation *op = value.getDefiningOp();
  if (llvm::isa_and_present<nir::SExtOp>(op))
    return true;
  if (llvm::isa_and_present<nir::IShrOp>(op) &&
      nir::getConstantBits(op->getOperand(1)).value_or(0) % 32 >= 8)
    return true;
  std::optional<uint64_t> known = nir::getConstantBits(value);
  return known ? llvm::isInt<24>(int32_t(*known))
               : s.getRanges().get(value).fitsIn(23);
}

/// There is only the full multiplier. nir builds these ops from factors that
/// fit, which is mostly plain to see.
static LogicalResult selectProduct24(Operation *op, Selector &s) {
  if (!op->getResult(0).getType().isInteger(32))
    return s.refuse("it does not have 32 bits");
  auto factor = [&](Value value) {
    Value bits = s.get(value);
    if (llvm::isa<nir::IMul24Op>(op))
      return isSigned24(s, value)
                 ? bits
                 : shiftBy(s, Nir::IShr, s.shift(bits, 8), s.imm(8));
    return s.getRanges().get(value).fitsIn(24)
               ? bits
               : s.bitAnd(bits, s.imm(0xffffff));
  };
  Value a = factor(op->getOperand(0));
  return s.define(op, s.multiply(a, factor(op->getOperand(1))));
}

/// Multiplies halves. The sum of the middle terms has 33 bits, which HADD
/// keeps but for the lowest.
static LogicalResult selectHighProduct(nir::UMulHighOp op, Selector &s) {
  if (!op.getType().isInteger(32))
    return s.refuse("it does not have 32 bits");
  auto split = [&](Value value) -> Selector::Pair {
    Value bits = s.get(value);
    if (s.getRanges().get(value).fitsIn(16))
      return {bits, s.imm(0)};
    return {s.extend(bits, 16, false, 0), s.extend(bits, 16, false, 1)};
  };
  auto [x0, x1] = split(op.getLhs());
  auto [y0, y1] = split(op.getRhs());
  Value carry = s.shift(s.multiply(x0, y0), -16);
  Value first = s.multiply(x1, y0), second = s.multiply(x0, y1);
  if (getImmediate(first) == 0)
    std::swap(first, second);
  first = s.add(first, carry);
  Value middle = getImmediate(second) == 0
                     ? s.shift(first, -16)
                     : s.shift(s.alu(Opcode::HADD_U32, {first, second}), -15);
  return s.define(op, s.add(s.multiply(x1, y1), middle));
}

static LogicalResult selectDot(Operation *operation, Selector &s) {
  nir::AluOp op(operation);
  bool isSigned = op.getOpcode() != Nir::UDot4x8;
  Modifiers signs =
      Modifiers()
          .setSign(0, isSigned ? Extend::Sext : Extend::Zext)
          .setSign(1, op.getOpcode() == Nir::SDot4x8 ? Extend::Sext
                                                     : Extend::Zext);
  if (!op.getType().isInteger(32) || !s.allows(Opcode::IDP_V4I8, signs))
    return s.refuse("IDP needs the inferred forms");
  Value dot = s.alu(Opcode::IDP_V4I8,
                    {s.get(op.getOperand(0)), s.get(op.getOperand(1))}, signs);
  Nir sum = !nir::has(op.getFlags(), nir::AluFlags::Sat) ? Nir::IAdd
            : isSigned                                   ? Nir::IAddSat
                                                         : Nir::UAddSat;
  return s.define(
      op, combineIntegers(s, sum, op.getType(), dot, s.get(op.getOperand(2))));
}

//===----------------------------------------------------------------------===//
// Ops on one integer
//===----------------------------------------------------------------------===//

/// Zero has 32 leading zeros, and so gives -1.
static Value findHighestBit(Selector &s, Value a) {
  return s.subtract(s.imm(31), s.alu(Opcode::CLZ_U32, {a}));
}

static LogicalResult selectUnary(Operation *operation, Selector &s) {
  nir::AluOp op(operation);
  Nir opcode = op.getOpcode();
  bool takesAnyWidth = opcode == Nir::INot || opcode == Nir::INeg;
  if (!nir::isScalar(op.getType()) ||
      (takesAnyWidth ? getWidth(op.getResult()) > 32
                     : getWidth(op.getResult()) != 32))
    return s.refuse("there is no instruction for this type");
  Value a = s.get(op.getOperand(0));
  switch (opcode) {
  case Nir::INot:
    return s.define(op, s.bitNot(a));
  case Nir::INeg:
    return s.define(op, s.subtract(s.imm(0), a));
  case Nir::IAbs:
    return s.define(op, s.alu(Opcode::IABS_S32, {a}));
  case Nir::BitCount:
    return s.define(op, s.alu(Opcode::POPCOUNT_I32, {a}));
  case Nir::BitReverse:
    return s.define(op, s.alu(Opcode::BITREV_I32, {a}));
  case Nir::FindLsb:
    return s.define(op,
                    findHighestBit(s, s.bitAnd(a, s.subtract(s.imm(0), a))));
  case Nir::IFindMsb:
    return s.define(op, findHighestBit(s, s.bitXor(a, shiftBy(s, Nir::IShr, a,
                                                              s.imm(31)))));
  default:
    return s.define(op, findHighestBit(s, a));
  }
}

void populateIntegerPatterns(SelectionPatterns &patterns) {
  patterns
      .addFor<nir::IAddOp, nir::ISubOp, nir::IMulOp, nir::IAndOp, nir::IOrOp,
              nir::IXorOp, nir::IShlOp, nir::IShrOp, nir::UShrOp, nir::IMinOp,
              nir::IMaxOp, nir::UMinOp, nir::UMaxOp, nir::IAddSatOp,
              nir::UAddSatOp, nir::ISubSatOp, nir::USubSatOp>(
          "select-integer-binary", selectBinary);
  patterns.addFor<nir::IEqOp, nir::INeOp, nir::ILtOp, nir::IGeOp, nir::ULtOp,
                  nir::UGeOp>("select-integer-comparison", selectComparison);
  patterns.addFor<nir::INotOp, nir::INegOp, nir::IAbsOp, nir::BitCountOp,
                  nir::BitReverseOp, nir::FindLsbOp, nir::UFindMsbOp,
                  nir::IFindMsbOp>("select-integer-unary", selectUnary);
  patterns.addFor<nir::IMul24Op, nir::UMul24Op>("select-product-24",
                                                selectProduct24);
  patterns.addFor<nir::SDot4x8Op, nir::UDot4x8Op, nir::SUDot4x8Op>("select-dot",
                                                                   selectDot);
  patterns.add("select-high-product", selectHighProduct);
  patterns.add("select-select", selectSelect);
}

} // namespace ir3::bifrost
