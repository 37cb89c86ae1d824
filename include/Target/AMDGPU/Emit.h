//===- Emit.h - Run LLVM's AMDGPU back end --------------------------------===//

#ifndef IR3_TARGET_AMDGPU_EMIT_H
#define IR3_TARGET_AMDGPU_EMIT_H

#include "Conversion/NIRToAMDGPU/Passes.h"

namespace ir3::amd {

enum class Format : uint8_t { LLVM, Assembly, Object };

struct Emitted {
  std::string bytes;
  /// Registers and memory, unless the format is LLVM; for an object, the size
  /// of the code too.
  llvm::json::Object stats;
};

/// Takes what `convertToAMDGPU` made for `target`.
llvm::Expected<Emitted> emit(mlir::ModuleOp module, const Target &target,
                             Format format);

} // namespace ir3::amd

#endif // IR3_TARGET_AMDGPU_EMIT_H
