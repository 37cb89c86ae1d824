//===- GPU.h - What differs between Bifrost GPUs --------------------------===//
//
// One row for each GPU. Code tests a field of the row and never its name, so a
// copy with a feature turned off is as good a GPU as any other.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_GPU_H
#define IR3_ISA_BIFROST_GPU_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>

namespace ir3::bifrost {

inline constexpr unsigned numRegisters = 64;
/// r0 to r15 and r48 to r63: the half of the file that gives twice the threads.
inline constexpr uint64_t halfRegisterFile = 0xffff00000000ffff;
/// The 32-bit uniforms that the FAU (fast-access uniform) memory holds.
inline constexpr unsigned maxUniformWords = 128;
inline constexpr unsigned maxWorkgroupBytes = 32 * 1024;

/// The defaults are those of the G52.
struct GPU {
  llvm::StringRef name;
  /// The product ids that the kernel reports for it.
  llvm::ArrayRef<uint16_t> ids;
  /// 6 or 7.
  unsigned architecture = 7;
  /// The lanes of a warp, which is a subgroup.
  unsigned warpSize = 8;
  /// The threads of a core when each has all 64 registers.
  unsigned threads = 384;

  /// A shader that keeps to halfRegisterFile gets twice the threads.
  bool hasHalfRegisterFile = true;
  /// Two messages may run before a fragment shader starts.
  bool hasMessagePreload = true;
  /// The driver can make the first clause wait for slots 6 and 7.
  bool hasFirstClauseWaits = true;
  /// It has CLPER, rather than CLPER_OLD.
  bool hasFullClper = true;
  /// FRCP.f32, FRSQ.f32, FEXP.f32 and FLOGD.f32.
  bool hasFp32Transcendentals = true;
  /// Some instructions cannot swizzle `t`: see canReadStage.
  bool limitsStageSwizzles = true;
  /// Code may use forms whose evidence is Evidence::Inferred.
  bool inferredForms = false;

  bool operator==(const GPU &) const = default;
};

/// A yes-or-no column of the table.
struct Feature {
  llvm::StringLiteral name;
  llvm::StringLiteral summary;
  bool GPU::*member;
  /// Code compiled without it still runs on a GPU that has it.
  bool optional;
};

llvm::ArrayRef<GPU> allGPUs();
llvm::ArrayRef<Feature> allFeatures();
/// The G52.
const GPU &defaultGPU();
/// The row with this name, such as "g52"; or null.
const GPU *findGPU(llvm::StringRef name);
/// The row for the kernel's product id; or null.
const GPU *findProduct(unsigned id);

/// The row named `name`, changed by each of `features`.
llvm::Expected<GPU> lookupGPU(llvm::StringRef name,
                              llvm::ArrayRef<std::string> features = {});
/// Applies "-NAME" or "+NAME", or several with commas between. Any GPU may
/// gain `inferred_forms`, and lose an optional feature.
llvm::Error applyFeatures(GPU &gpu, llvm::StringRef changes);

/// Prints a column for each GPU and a row for each field.
void printGPUTable(llvm::raw_ostream &os);

/// The threads of a core, which also bound a workgroup, for a shader with 32
/// or 64 registers.
constexpr unsigned threadsPerCore(const GPU &gpu, unsigned registers) {
  return gpu.threads * (gpu.hasHalfRegisterFile && registers <= 32 ? 2 : 1);
}

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_GPU_H
