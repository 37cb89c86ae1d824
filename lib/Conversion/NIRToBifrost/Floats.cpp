//===- Floats.cpp - Float arithmetic and comparisons ----------------------===//
//
// There is no multiplication, negation or clamp: each is a sum with -0, which
// changes no number. A 16-bit instruction has two lanes, and for a scalar both
// compute the same.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/IR/Evaluate.h"

namespace ir3::bifrost {

using Nir = nir::Opcode;

Value Selector::fadd(Operand a, Operand b, const Modifiers &modifiers) {
  return alu(Opcode::FADD_F32, {a, b}, modifiers);
}

Value Selector::fmul(Operand a, Operand b, const Modifiers &modifiers) {
  return fma(a, b, neg(imm(0)), modifiers);
}

Value Selector::fma(Operand a, Operand b, Operand c,
                    const Modifiers &modifiers) {
  return alu(Opcode::FMA_F32, {a, b, c}, modifiers);
}

Modifiers getFloatMode(const Selector &s, unsigned width) {
  return Modifiers().setFlushToZero(nir::has(
      s.shader.floatControls,
      width == 16 ? nir::FloatControls::Flush16 : nir::FloatControls::Flush32));
}

namespace {
/// Emits the instructions for one float type.
class Floats {
public:
  Floats(Selector &s, mlir::Type type)
      : s(s), isHalf(nir::getBitWidth(type) == 16),
        isSingleHalf(isHalf && !nir::isVector(type)),
        mode(getFloatMode(s, nir::getBitWidth(type))) {}

  Value emit(Opcode wide, Opcode narrow, ArrayRef<Operand> operands,
             const Modifiers &modifiers) const {
    SmallVector<Operand, 3> sources(operands);
    if (isSingleHalf)
      for (Operand &source : sources)
        if (getImmediate(source.value) != 0)
          source = swizzled(source, Swizzle::H00);
    return s.alu(isHalf ? narrow : wide, sources, modifiers);
  }

  Modifiers plain() const { return mode; }
  Modifiers rounded() const {
    return plain().setRound(
        nir::has(s.shader.floatControls,
                 isHalf ? nir::FloatControls::Rtz16 : nir::FloatControls::Rtz32)
            ? Round::Rtz
            : Round::None);
  }

  Value add(Operand a, Operand b) const {
    return emit(Opcode::FADD_F32, Opcode::FADD_V2F16, {a, b}, rounded());
  }
  Value fma(Operand a, Operand b, Operand c) const {
    return emit(Opcode::FMA_F32, Opcode::FMA_V2F16, {a, b, c}, rounded());
  }
  Value move(Operand a, Clamp clamp = Clamp::None) const {
    return emit(Opcode::FADD_F32, Opcode::FADD_V2F16, {a, neg(s.imm(0))},
                plain().setClamp(clamp));
  }
  Value round(Operand a, Round direction) const {
    return emit(Opcode::FROUND_F32, Opcode::FROUND_V2F16, {a},
                plain().setRound(direction));
  }
  Value compare(Condition condition, Operand a, Operand b,
                ResultType type) const {
    return emit(Opcode::FCMP_F32, Opcode::FCMP_V2F16, {a, b},
                plain().setCondition(condition).setResultType(type));
  }

private:
  Selector &s;
  bool isHalf, isSingleHalf;
  Modifiers mode;
};
} // namespace

Value combineFloats(Selector &s, Nir opcode, mlir::Type type, Value a,
                    Value b) {
  Floats f(s, type);
  switch (opcode) {
  case Nir::FAdd:
    return f.add(a, b);
  case Nir::FMul:
    return f.fma(a, b, neg(s.imm(0)));
  case Nir::FMin:
    return f.emit(Opcode::FMIN_F32, Opcode::FMIN_V2F16, {a, b}, f.plain());
  case Nir::FMax:
    return f.emit(Opcode::FMAX_F32, Opcode::FMAX_V2F16, {a, b}, f.plain());
  default:
    return {};
  }
}

static Value emitArithmetic(Selector &s, nir::AluOp op) {
  Floats f(s, op.getType());
  Value a = s.get(op.getOperand(0));
  switch (op.getOpcode()) {
  case Nir::FNeg:
    return f.move(neg(a));
  case Nir::FAbs:
    return f.move(abs(a));
  case Nir::FSat:
    return f.move(a, Clamp::Clamp01);
  case Nir::FSign: {
    Value isPositive = f.compare(Condition::Gt, a, s.imm(0), ResultType::F1);
    return f.add(isPositive,
                 neg(f.compare(Condition::Lt, a, s.imm(0), ResultType::F1)));
  }
  case Nir::FFloor:
    return f.round(a, Round::Rtn);
  case Nir::FCeil:
    return f.round(a, Round::Rtp);
  case Nir::FTrunc:
    return f.round(a, Round::Rtz);
  case Nir::FRoundEven:
    return f.round(a, Round::None);
  case Nir::FFma:
  case Nir::FFmaFused:
    return f.fma(a, s.get(op.getOperand(1)), s.get(op.getOperand(2)));
  default:
    return combineFloats(s, op.getOpcode(), op.getType(), a,
                         s.get(op.getOperand(1)));
  }
}

static LogicalResult selectArithmetic(Operation *op, Selector &s) {
  if (!fitsInRegister(op->getResult(0).getType()))
    return s.refuse("it does not fit a register");
  return s.define(op, emitArithmetic(s, nir::AluOp(op)));
}

static LogicalResult selectComparison(Operation *op, Selector &s) {
  Value a = op->getOperand(0), b = op->getOperand(1);
  if (!nir::isScalar(a.getType()) || getWidth(a) == 64)
    return s.refuse("the operands are no scalars of up to 32 bits");
  Condition condition = llvm::isa<nir::FEqOp>(op)   ? Condition::Eq
                        : llvm::isa<nir::FNeOp>(op) ? Condition::Ne
                        : llvm::isa<nir::FLtOp>(op) ? Condition::Lt
                                                    : Condition::Ge;
  return s.define(op,
                  Floats(s, a.getType())
                      .compare(condition, s.get(a), s.get(b), ResultType::M1));
}

static bool isNumber(Value value, double number) {
  if (auto vector = value.getDefiningOp<nir::VecOp>())
    return llvm::all_of(vector.getElements(),
                        [&](Value lane) { return isNumber(lane, number); });
  return nir::getConstantBits(value) ==
         nir::encodeFloat(number, nir::getScalarType(value.getType()));
}

/// fmax(x, 0) and fmin(fmax(x, -1), 1) are clamps, NaN and -0 included.
static LogicalResult selectClamp(Operation *op, Selector &s) {
  Value x = op->getOperand(0), bound = op->getOperand(1);
  if (!fitsInRegister(x.getType()))
    return s.refuse("it does not fit a register");
  Floats f(s, x.getType());
  if (llvm::isa<nir::FMaxOp>(op) && isNumber(bound, 0))
    return s.define(op, f.move(s.get(x), Clamp::Clamp0Inf));
  auto inner = x.getDefiningOp<nir::FMaxOp>();
  if (llvm::isa<nir::FMinOp>(op) && inner && isNumber(bound, 1) &&
      isNumber(inner.getRhs(), -1))
    return s.define(op, f.move(s.get(inner.getLhs()), Clamp::ClampM11));
  return s.refuse("no clamp has these bounds");
}

/// A 16-bit float goes through 32 bits, where these are exact for it.
static LogicalResult selectExponent(Operation *operation, Selector &s) {
  nir::AluOp op(operation);
  Value input = op.getOperand(0);
  if (!nir::isScalar(input.getType()) || getWidth(input) == 64)
    return s.refuse("it is no scalar of up to 32 bits");
  Value x = getAsFloat32(s, input);
  Modifiers mode = getFloatMode(s, 32);
  if (op.getOpcode() == Nir::FrexpExp)
    return s.define(op, s.alu(Opcode::FREXPE_F32, {x}, mode));
  if (op.getOpcode() == Nir::FrexpSig)
    return defineFromFloat32(s, op, s.alu(Opcode::FREXPM_F32, {x}, mode));
  return defineFromFloat32(s, op,
                           s.alu(Opcode::LDEXP_F32,
                                 {x, s.get(op.getOperand(1))},
                                 mode.setRound(getRounding(s, op, 32))));
}

void populateFloatPatterns(SelectionPatterns &patterns) {
  patterns.addFor<nir::FNegOp, nir::FAbsOp, nir::FSatOp, nir::FSignOp,
                  nir::FFloorOp, nir::FCeilOp, nir::FTruncOp, nir::FRoundEvenOp,
                  nir::FAddOp, nir::FMulOp, nir::FMinOp, nir::FMaxOp,
                  nir::FFmaOp, nir::FFmaFusedOp>("select-float-arithmetic",
                                                 selectArithmetic);
  patterns.addFor<nir::FEqOp, nir::FNeOp, nir::FLtOp, nir::FGeOp>(
      "select-float-comparison", selectComparison);
  patterns.addFor<nir::FrexpExpOp, nir::FrexpSigOp, nir::LdexpOp>(
      "select-exponent", selectExponent);
  patterns.addFor<nir::FMinOp, nir::FMaxOp>("select-clamp", selectClamp);
}

} // namespace ir3::bifrost
