//===- Machine.h - The ir3 dialect as CodeGen sees it -----------*- C++ -*-===//
//
// A unit is 16 bits, in the row of Register.h, and a file's number is its
// RegFile. Before a6xx, general half registers overlay nothing: they are a file
// of their own, after the end of that row.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_ANALYSIS_MACHINE_H
#define IR3_DIALECT_IR3_ANALYSIS_MACHINE_H

#include "CodeGen/Constraints.h"
#include "Dialect/IR3/IR/Ops.h"
#include "ISA/GPU.h"

namespace ir3 {

inline constexpr codegen::RegisterFile generalFile = {
    .id = uint8_t(RegFile::General),
    .numRegisters = adreno::reg::numGeneral,
    .fullWidth = 2};
inline constexpr codegen::RegisterFile halfFile = {
    .id = uint8_t(RegFile::Address) + 1,
    .firstUnit = Register::numUnits,
    .numRegisters = adreno::reg::numGeneral};
inline constexpr codegen::RegisterFile sharedFile = {
    .id = uint8_t(RegFile::Shared),
    .firstUnit = 2 * adreno::reg::firstShared,
    .numRegisters = adreno::reg::numShared,
    .fullWidth = 2,
    .isPerWave = true};

/// The length of the row, with the half file.
inline constexpr unsigned numStorageUnits =
    halfFile.firstUnit + halfFile.numRegisters;

/// `merged` is `GPU::mergedRegisters`.
inline codegen::Storage toStorage(Register reg, bool merged) {
  if (!merged && reg.half && reg.isGeneral())
    return reg.isAllocated() ? halfFile.at(reg.id, 1)
                             : codegen::Storage{halfFile.id, 1};
  return {uint8_t(reg.file), uint8_t(reg.width()),
          reg.isAllocated() ? uint16_t(reg.firstUnit())
                            : codegen::Storage::noUnit};
}

class AdrenoMachine final : public codegen::AllocatedMachine {
public:
  AdrenoMachine(mlir::MLIRContext *context, const adreno::GPU &gpu)
      : dialect(*context->getLoadedDialect<IR3Dialect>()),
        merged(gpu.mergedRegisters) {}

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
  bool merged;
};

} // namespace ir3

#endif // IR3_DIALECT_IR3_ANALYSIS_MACHINE_H
