//===- Passes.h - From nir to LLVM for AMD GPUs ---------------------------===//
//
// Needs nothing of LLVM's back end, which is loaded only to emit code.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOAMDGPU_PASSES_H
#define IR3_CONVERSION_NIRTOAMDGPU_PASSES_H

#include "Shader/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3::amd {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/NIRToAMDGPU/Passes.h.inc"

/// Under this name, the pass leaves the ABI record of docs/amdgpu.md, as JSON.
inline constexpr llvm::StringLiteral recordAttrName = "ir3.record";

inline constexpr OptionInfo instancedOption = {
    .name = "instanced",
    .summary = "Bit N is set if the attribute at location N steps by instance",
    .kind = OptionInfo::Kind::Number,
    .highest = UINT32_MAX};

/// The room for an array of descriptors that is sized at run time.
inline constexpr uint32_t unsizedArrayLength = 1 << 16;

struct Target {
  TargetOptions options;
  /// 9, 10 or 11.
  unsigned generation = 0;
  bool hasDotProducts = false;
  unsigned waveSize = 64;
};

/// Those with graphics, as LLVM spells them.
llvm::ArrayRef<llvm::StringRef> getGPUs();

llvm::Expected<Target> lookupTarget(const TargetOptions &options);

} // namespace ir3::amd

#endif // IR3_CONVERSION_NIRTOAMDGPU_PASSES_H
