//===- Machine.h - The ir3 dialect as CodeGen sees it -----------*- C++ -*-===//
//
// A unit is 16 bits, in the row of Register.h, and a file's number is its
// RegFile.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_ANALYSIS_MACHINE_H
#define IR3_DIALECT_IR3_ANALYSIS_MACHINE_H

#include "CodeGen/Constraints.h"
#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

inline constexpr codegen::RegisterFile generalFile = {
    .id = uint8_t(RegFile::General),
    .numRegisters = adreno::reg::numGeneral,
    .fullWidth = 2,
    .canSwap = true};
inline constexpr codegen::RegisterFile sharedFile = {
    .id = uint8_t(RegFile::Shared),
    .firstUnit = 2 * adreno::reg::firstShared,
    .numRegisters = adreno::reg::numShared,
    .fullWidth = 2,
    .isPerWave = true};

inline codegen::Storage toStorage(Register reg) {
  return {uint8_t(reg.file), uint8_t(reg.width()),
          reg.isAllocated() ? uint16_t(reg.firstUnit())
                            : codegen::Storage::noUnit};
}

class AdrenoMachine final : public codegen::AllocatedMachine {
public:
  explicit AdrenoMachine(mlir::MLIRContext *context)
      : dialect(*context->getLoadedDialect<IR3Dialect>()) {}

  bool isFree(mlir::Operation *op) const override;
  codegen::Storage getStorage(mlir::Value value) const override;

  void constrain(mlir::Operation *op, codegen::Constraints &constraints,
                 std::vector<codegen::Run> &runs) const override;
  bool isUndefined(mlir::Value value) const override;
  bool isRematerializable(mlir::Operation *op) const override;

  void setStorage(mlir::Value value, codegen::Storage storage) const override;
  mlir::Value createCopy(mlir::Value value, codegen::Storage to,
                         mlir::Operation *before) const override;
  std::pair<mlir::Value, mlir::Value>
  createSwap(mlir::Value first, mlir::Value second,
             mlir::Operation *before) const override;

private:
  IR3Dialect &dialect;
};

} // namespace ir3

#endif // IR3_DIALECT_IR3_ANALYSIS_MACHINE_H
