//===- Grammar.h - SPIR-V's numbers and their names -----------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_GRAMMAR_H
#define IR3_LIB_TARGET_SPIRV_GRAMMAR_H

#include "Target/SPIRV/Features.h"

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp11>

namespace ir3::spirv {

using Id = uint32_t;
using spv::Capability;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;

/// What we accept that is newer than the oldest headers we build with.
namespace recent {
constexpr Op opFma{4427};
constexpr Op opExtInstWithForwardRefs{4433};
constexpr Op opConstantCompositeReplicate{4461};
constexpr Op opSpecConstantCompositeReplicate{4462};
constexpr Op opCompositeConstructReplicate{4463};
constexpr spv::ExecutionMode maximallyReconverges{6023};
constexpr spv::ExecutionMode fpFastMathDefault{6028};
/// Bits of FPFastMathMode.
constexpr uint32_t allowContract = 0x10000;
constexpr uint32_t allowReassoc = 0x20000;
constexpr uint32_t allowTransform = 0x40000;
} // namespace recent

/// Names for messages. A value that the headers lack is given as a number.
std::string getName(Op opcode);
std::string getName(Capability capability);
std::string getName(StorageClass storageClass);
std::string getName(spv::BuiltIn builtIn);
std::string getName(spv::ExecutionMode mode);
std::string getName(spv::ExecutionModel model);

bool isSupported(Capability capability, const TargetFeatures &target);

/// The message for capabilities that `target` lacks.
std::string describeRefusal(llvm::ArrayRef<Capability> missing,
                            const TargetFeatures &target);

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_GRAMMAR_H
