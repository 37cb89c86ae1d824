//===- Widen.cpp - Compute narrow integers at a width the target has ------===//
//
// An op whose low bits depend only on its operands' low bits stays as it is: a
// target runs it in a wider register and ignores the rest. Other ops get
// extended operands and a truncated result.
//
// Ops that count from the top of their operand, or need twice its width, always
// go to 32 bits, where targets have them.
//
//===----------------------------------------------------------------------===//

#include "AluRules.h"

using namespace nir;

static bool takesSignedOperands(Opcode opcode) {
  return llvm::is_contained({Opcode::IAbs, Opcode::IMin, Opcode::IMax,
                             Opcode::IShr, Opcode::ILt, Opcode::IGe,
                             Opcode::IFindMsb, Opcode::IMulHigh,
                             Opcode::IAddSat, Opcode::ISubSat, Opcode::I2F},
                            opcode);
}

static Value widen(Builder &b, AluOp op, unsigned wide) {
  Opcode opcode = op.getOpcode();
  unsigned narrow = getWidth(op.getOperand(0));
  bool isSigned = takesSignedOperands(opcode);
  auto operand = [&](unsigned i) {
    return isSigned ? b.sext(op.getOperand(i), wide)
                    : b.zext(op.getOperand(i), wide);
  };
  auto narrowed = [&](Value value) { return b.zext(value, narrow); };

  Value x = operand(0);
  switch (opcode) {
  case Opcode::I2F:
  case Opcode::U2F:
    return b.alu(opcode, op.getType(), x, op.getFlags());
  case Opcode::IShr:
  case Opcode::UShr:
    return narrowed(b.alu(opcode, {x, b.iand(operand(1), narrow - 1)}));
  case Opcode::BitReverse:
    return narrowed(b.ushr(b.bitReverse(x), wide - narrow));
  case Opcode::IMulHigh:
  case Opcode::UMulHigh:
    return narrowed(b.ushr(b.imul24(x, operand(1)), narrow));
  case Opcode::UAddSat:
    return narrowed(b.umin(b.iadd(x, operand(1)), llvm::maxUIntN(narrow)));
  case Opcode::IAddSat:
  case Opcode::ISubSat: {
    Value exact = b.alu(opcode == Opcode::IAddSat ? Opcode::IAdd : Opcode::ISub,
                        {x, operand(1)});
    return narrowed(
        b.imin(b.imax(exact, llvm::minIntN(narrow)), llvm::maxIntN(narrow)));
  }
  default: {
    Value result = op->getNumOperands() == 1 ? b.alu(opcode, {x})
                                             : b.alu(opcode, {x, operand(1)});
    return op.getType().isInteger(1) ? result : narrowed(result);
  }
  }
}

static Value widenScan(Builder &b, ScanOp op, unsigned wide) {
  Reduction reduction = op.getReduction();
  unsigned narrow = getWidth(op.getInput());
  bool isSigned = reduction == Reduction::Smin || reduction == Reduction::Smax;
  // In the top bits, the wide identity truncates to the narrow one.
  Value x = b.zext(op.getInput(), wide);
  if (isSigned)
    x = b.ishl(x, wide - narrow);
  x = ScanOp::create(b, op.getKind(), reduction, x, op.getClusterSize());
  return b.zext(isSigned ? b.ushr(x, wide - narrow) : x, narrow);
}

static bool isNarrowerThan(Value value, unsigned width) {
  auto type = dyn_cast<mlir::IntegerType>(value.getType());
  return type && type.getWidth() > 1 && type.getWidth() < width;
}

void nir::populateWidenPatterns(RewritePatternSet &patterns,
                                unsigned minIntWidth) {
  auto add = [&](unsigned wide, std::initializer_list<Opcode> opcodes) {
    for (Opcode opcode : opcodes)
      addExpansion(
          patterns, "widen-alu", opcode,
          [=](Operation *op) {
            return isNarrowerThan(op->getOperand(0), wide);
          },
          [=](Builder &b, Operation *op) { return widen(b, AluOp(op), wide); });
  };
  add(32, {Opcode::BitReverse, Opcode::FindLsb, Opcode::UFindMsb,
           Opcode::IFindMsb, Opcode::IMulHigh, Opcode::UMulHigh});
  add(minIntWidth,
      {Opcode::IAbs,    Opcode::IMin,    Opcode::IMax,    Opcode::UMin,
       Opcode::UMax,    Opcode::IAddSat, Opcode::ISubSat, Opcode::UAddSat,
       Opcode::USubSat, Opcode::IShr,    Opcode::UShr,    Opcode::IEq,
       Opcode::INe,     Opcode::ILt,     Opcode::IGe,     Opcode::ULt,
       Opcode::UGe,     Opcode::I2F,     Opcode::U2F,     Opcode::BitCount});

  auto givesNarrow = [=](Operation *op) {
    return isNarrowerThan(op->getResult(0), minIntWidth);
  };
  for (Opcode opcode : {Opcode::F2I, Opcode::F2U})
    addExpansion(patterns, "widen-conversion", opcode, givesNarrow,
                 [=](Builder &b, Operation *op) {
                   Value wide = b.alu(opcode, b.getIntegerType(minIntWidth),
                                      op->getOperand(0));
                   return b.zext(wide, getWidth(op->getResult(0)));
                 });
  addExpansion<ScanOp>(
      patterns, "widen-scan", givesNarrow,
      [=](Builder &b, ScanOp op) { return widenScan(b, op, minIntWidth); });
}
