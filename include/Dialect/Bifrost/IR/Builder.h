//===- Builder.h - Create bifrost ops ---------------------------*- C++ -*-===//
//
// A thin layer over any OpBuilder or rewriter, which keeps the insertion point:
//
//   Builder b(rewriter, op.getLoc());
//   Value d = b.alu(Opcode::FADD_F32, {half(x, 1), neg(b.immF32(1))},
//                   Modifiers().setClamp(Clamp::Clamp01));
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_BUILDER_H
#define IR3_DIALECT_BIFROST_IR_BUILDER_H

#include "Dialect/Bifrost/IR/Ops.h"

namespace ir3::bifrost {

/// A value with the modifiers of one source.
struct Operand {
  Operand() = default;
  template <std::convertible_to<mlir::Value> T>
  Operand(T value, uint16_t modifiers = 0)
      : value(value), modifiers(modifiers) {}

  /// Its modifiers, as those of source 0.
  Modifiers get() const { return Modifiers().setOfSource(0, modifiers); }
  Operand with(const Modifiers &all) const { return {value, all.ofSource(0)}; }

  bool operator==(const Operand &) const = default;

  mlir::Value value;
  /// As in Modifiers::ofSource.
  uint16_t modifiers = 0;
};

inline Operand getOperand(InstOp inst, unsigned source) {
  return {inst.getSource(source), inst.modifiers().ofSource(source)};
}
inline void setOperand(InstOp inst, unsigned source, Operand operand) {
  inst->setOperand(source, operand.value);
  inst.modifiers().setOfSource(source, operand.modifiers);
}

inline Operand neg(Operand x) {
  return x.with(x.get().setNeg(0, !x.get().neg(0)));
}
inline Operand abs(Operand x) {
  return x.with(x.get().setAbs(0, true).setNeg(0, false));
}
inline Operand inverted(Operand x) {
  return x.with(x.get().setInvert(0, !x.get().invert(0)));
}
/// These three replace the swizzle that `x` has.
inline Operand swizzled(Operand x, Swizzle swizzle) {
  return x.with(x.get().setSwizzle(0, swizzle));
}
inline Operand half(Operand x, unsigned index) {
  return swizzled(x, Swizzle(unsigned(Swizzle::H0) + index));
}
inline Operand byte(Operand x, unsigned index) {
  return swizzled(x, Swizzle(unsigned(Swizzle::B0) + index));
}

class Builder {
public:
  using Pair = std::array<mlir::Value, 2>;

  Builder(mlir::OpBuilder &builder, mlir::Location loc)
      : Builder(builder, loc,
                *builder.getContext()->getLoadedDialect<BifrostDialect>()) {}
  /// Saves looking the dialect up.
  Builder(mlir::OpBuilder &builder, mlir::Location loc, BifrostDialect &dialect)
      : builder(builder), loc(loc), dialect(dialect) {}

  mlir::Type type(Register reg = {}) { return dialect.getType(reg); }

  mlir::Value imm(uint32_t bits);
  mlir::Value immF32(float value) {
    return imm(llvm::bit_cast<uint32_t>(value));
  }
  mlir::Value uniform(unsigned word);
  mlir::Value special(Special which, bool high = false);
  mlir::Value undef(Register reg = {});
  /// The entry point's one `bifrost.preload` of this register.
  mlir::Value preload(unsigned number);

  /// Any instruction. A source's own modifiers, if it has any, replace those in
  /// `desc`. The modifiers are made canonical.
  InstOp create(Opcode opcode, unsigned numResults,
                llvm::ArrayRef<Operand> sources, InstDesc desc = {},
                mlir::ValueRange staging = {},
                mlir::ValueRange secondStaging = {});

  /// An instruction with one result.
  mlir::Value alu(Opcode opcode, llvm::ArrayRef<Operand> sources,
                  const Modifiers &modifiers = {}) {
    return create(opcode, 1, sources, {modifiers})->getResult(0);
  }
  mlir::Value mov(mlir::Value value, Register result = {});

  /// A message, or DISCARD.
  InstOp message(Opcode opcode, unsigned numResults,
                 llvm::ArrayRef<Operand> sources, mlir::ValueRange staging = {},
                 const Modifiers &modifiers = {}) {
    return create(opcode, numResults, sources, {modifiers}, staging);
  }

  /// ATOM_C, or ATOM_C1 if `operand` is null. If it `returns`, the two results
  /// are for ATOM_POST.
  InstOp atomic(AtomicOp operation, Pair address, mlir::Value operand,
                bool returns);
  /// The global address of an offset into a segment.
  Pair segmentAddress(Segment segment, mlir::Value offset);
  /// The largest magnitude, and the face.
  Pair cubeFace(Operand x, Operand y, Operand z);

  GotoOp jump(mlir::Block *target, mlir::ValueRange arguments = {});
  /// The lanes in which the comparison holds go to `taken`.
  BranchOp branch(Opcode opcode, llvm::ArrayRef<Operand> sources,
                  const Modifiers &modifiers, mlir::Block *taken,
                  mlir::ValueRange takenArguments, mlir::Block *otherwise,
                  mlir::ValueRange otherwiseArguments);
  /// Tests the half that `condition` names, by default the low one.
  BranchOp branch(Operand condition, mlir::Block *ifTrue,
                  mlir::ValueRange trueArguments, mlir::Block *ifFalse,
                  mlir::ValueRange falseArguments);
  ExitOp exit() { return ExitOp::create(builder, loc); }
  FenceOp fence() { return FenceOp::create(builder, loc); }

  mlir::OpBuilder &builder;
  mlir::Location loc;

private:
  BifrostDialect &dialect;
};

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_IR_BUILDER_H
