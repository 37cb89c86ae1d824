//===- Machine.h - The bifrost dialect as CodeGen sees it -------*- C++ -*-===//
//
// There is one file, and a unit is a register. A value that lives only in a
// passthrough has width 0.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_ANALYSIS_MACHINE_H
#define IR3_DIALECT_BIFROST_ANALYSIS_MACHINE_H

#include "CodeGen/Constraints.h"
#include "Dialect/Bifrost/IR/Ops.h"

namespace ir3::bifrost {

inline constexpr codegen::RegisterFile wholeFile = {.numRegisters =
                                                        numRegisters};
/// The registers of `halfRegisterFile`.
inline constexpr codegen::RegisterFile halfFile = {.numRegisters = numRegisters,
                                                   .gap = {16, 48}};

/// Marks the loads and stores that allocation has added.
inline constexpr llvm::StringLiteral spillAttrName = "bifrost.spill";

/// The registers of a mask, such as that of `getClobbers`.
llvm::SmallVector<codegen::Storage, 0> toStorage(uint64_t registers);

/// Whether a workgroup fits in a core only with the doubled threads.
bool needsAllThreads(const ProgramInfo &info, const GPU &gpu);

class BifrostMachine final : public codegen::AllocatedMachine {
public:
  explicit BifrostMachine(mlir::MLIRContext *context)
      : dialect(*context->getLoadedDialect<BifrostDialect>()) {}

  bool isFree(mlir::Operation *op) const override;
  codegen::Storage getStorage(mlir::Value value) const override;

  /// A result that must have a certain register must already name it.
  void constrain(mlir::Operation *op, codegen::Constraints &constraints,
                 std::vector<codegen::Run> &runs) const override;
  bool isUndefined(mlir::Value value) const override;
  bool isRematerializable(mlir::Operation *op) const override;

  void setStorage(mlir::Value value, codegen::Storage storage) const override;
  mlir::Value createCopy(mlir::Value value, codegen::Storage to,
                         mlir::Operation *before) const override;

private:
  BifrostDialect &dialect;
};

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_ANALYSIS_MACHINE_H
