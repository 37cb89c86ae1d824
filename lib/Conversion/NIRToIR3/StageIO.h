//===- StageIO.h - Which stages pass vertices through memory ----*- C++ -*-===//
//
// What ir3-lower-stage-io and the patterns for its ops must agree on.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOIR3_STAGEIO_H
#define IR3_LIB_CONVERSION_NIRTOIR3_STAGEIO_H

#include "Common.h"
#include "Dialect/IR3/IR/NirLevelOps.h"

namespace ir3 {

/// Whether the inputs of `stage` are in memory.
inline bool readsVertices(Stage stage) {
  return stage > Stage::Vertex && stage < Stage::Fragment;
}

/// The stage that goes on in the same wave after `stage`, if one does.
std::optional<Stage> getChainedStage(Stage stage, const AdrenoOptions &options);

/// The domain that a tessellation shader or its target declares, if any does.
adreno::TessDomain getTessDomain(const nir::ShaderInfo &shader,
                                 const AdrenoOptions &options);

/// Does the work of ir3-lower-stage-io, unless that has been done.
LogicalResult lowerStageIO(mlir::func::FuncOp function,
                           const AdrenoOptions &options);

} // namespace ir3

#endif // IR3_LIB_CONVERSION_NIRTOIR3_STAGEIO_H
