//===- Passes.h - From nir to LLVM for AMD GPUs ---------------------------===//
//
// Needs nothing of LLVM's back end, which is in ir3-amdgpu alone.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOAMDGPU_PASSES_H
#define IR3_CONVERSION_NIRTOAMDGPU_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Support/JSON.h"

namespace ir3::amd {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/NIRToAMDGPU/Passes.h.inc"

struct Target {
  /// As LLVM spells it.
  std::string gpu;
  /// 9, 10 or 11.
  unsigned generation = 0;
  bool hasDotProducts = false;
  unsigned waveSize = 64;
  /// Bit n is set if the attribute at location n steps by instance.
  uint32_t instancedAttributes = 0;
};

llvm::Expected<Target> lookupTarget(llvm::StringRef gpu, unsigned waveSize);

/// Does what the pass does, and returns the ABI record of docs/amdgpu.md.
mlir::FailureOr<llvm::json::Object> convertToAMDGPU(mlir::ModuleOp module,
                                                    const Target &target);

} // namespace ir3::amd

#endif // IR3_CONVERSION_NIRTOAMDGPU_PASSES_H
