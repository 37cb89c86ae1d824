//===- Summary.h - What a module says before its types ----------*- C++ -*-===//

#ifndef IR3_TARGET_SPIRV_SUMMARY_H
#define IR3_TARGET_SPIRV_SUMMARY_H

#include "Shader/Stage.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ir3::spirv {

/// Numbers are SPIR-V's own.
struct Summary {
  /// Of each entry point.
  llvm::SmallVector<uint32_t, 1> executionModels;
  std::vector<std::string> entryNames;
  /// Of all entry points together, without their operands.
  llvm::SmallVector<uint32_t> executionModes;
  llvm::SmallVector<uint32_t> specIds;
  struct Constant {
    bool isFloat = false;
    /// A boolean counts as 32 bits, as it does in Vulkan.
    unsigned width = 32;
  };
  /// By the same ids.
  std::map<uint32_t, Constant> specTypes;
  /// What the modes say, if these are tessellation shaders.
  TessDomain domain = TessDomain::None;
};

/// Far cheaper than importing. Of a damaged module, it gives what comes before
/// the damage.
Summary summarize(llvm::StringRef bytes);

} // namespace ir3::spirv

#endif // IR3_TARGET_SPIRV_SUMMARY_H
