//===- Builder.h - Create ir3 ops -------------------------------*- C++ -*-===//
//
// A thin layer over any OpBuilder or rewriter, which keeps the insertion point:
//
//   Builder b(rewriter, op.getLoc());
//   Value d = b.alu(Opcode::AddF, {x, neg(b.imm(0x3f800000))});
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_BUILDER_H
#define IR3_DIALECT_IR3_IR_BUILDER_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

class Builder {
public:
  Builder(mlir::OpBuilder &builder, mlir::Location loc)
      : Builder(builder, loc,
                *builder.getContext()->getLoadedDialect<IR3Dialect>()) {}
  /// Saves looking the dialect up.
  Builder(mlir::OpBuilder &builder, mlir::Location loc, IR3Dialect &dialect)
      : builder(builder), loc(loc), dialect(dialect) {}

  RegType type(Register reg) { return dialect.getType(reg); }

  mlir::Value imm(uint32_t bits, bool half = false);
  mlir::Value constant(unsigned dword, bool half = false);
  mlir::Value undef(Register reg = {});

  /// Any instruction. Sources left off the end are absent. Of `desc`, the
  /// source shapes and `numTied` are filled in.
  InstOp create(adreno::Opcode opcode, llvm::ArrayRef<Register> results,
                llvm::ArrayRef<Source> sources, InstDesc desc = {},
                mlir::ValueRange tied = {}, mlir::Value index = {});

  /// An instruction with `count` results of one kind.
  InstOp inst(adreno::Opcode opcode, Register result, unsigned count,
              llvm::ArrayRef<Source> sources,
              const adreno::Fields &fields = {});

  /// An instruction with one result, by default a general register of the size
  /// of the first source.
  mlir::Value alu(adreno::Opcode opcode, llvm::ArrayRef<Source> sources,
                  const adreno::Fields &fields = {});
  mlir::Value alu(adreno::Opcode opcode, Register result,
                  llvm::ArrayRef<Source> sources,
                  const adreno::Fields &fields = {});

  /// Copies the bits of `value`, by default to a general register.
  mlir::Value mov(mlir::Value value);
  mlir::Value mov(mlir::Value value, Register result);
  mlir::Value cov(mlir::Value value, adreno::Type from, adreno::Type to,
                  adreno::Rounding rounding = adreno::Rounding::Zero);

  mlir::OpBuilder &builder;
  mlir::Location loc;

private:
  IR3Dialect &dialect;
};

} // namespace ir3

#endif // IR3_DIALECT_IR3_IR_BUILDER_H
