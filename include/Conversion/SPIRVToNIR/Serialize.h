//===- Serialize.h - A spirv.module as words, with its lines ----*- C++ -*-===//
//
// This is inline because its users link different copies of MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_SPIRVTONIR_SERIALIZE_H
#define IR3_CONVERSION_SPIRVTONIR_SERIALIZE_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Target/SPIRV/Serialization.h"

namespace ir3 {

/// Leaves `source` as it was.
inline mlir::LogicalResult
serializeWithLines(mlir::spirv::ModuleOp source,
                   llvm::SmallVectorImpl<uint32_t> &words) {
  mlir::spirv::VerCapExtAttr declared = source.getVceTripleAttr();
  if (!declared)
    return mlir::emitError(source.getLoc(), "the module has no #spirv.vce");
  // The serializer writes source lines only if the module has this extension.
  auto extensions = llvm::to_vector(declared.getExtensions());
  extensions.push_back(mlir::spirv::Extension::SPV_KHR_non_semantic_info);
  source.setVceTripleAttr(mlir::spirv::VerCapExtAttr::get(
      declared.getVersion(), llvm::to_vector(declared.getCapabilities()),
      extensions, source.getContext()));
  mlir::LogicalResult result =
      mlir::spirv::serialize(source, words, {.emitDebugInfo = true});
  source.setVceTripleAttr(declared);
  return result;
}

} // namespace ir3

#endif // IR3_CONVERSION_SPIRVTONIR_SERIALIZE_H
