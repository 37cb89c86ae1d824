//===- Options.h - What an Adreno shader is compiled for --------*- C++ -*-===//
//
// The options of every back end, and the habits of an Adreno's driver. Passes
// get them from the IR: see Attribute.h.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_TARGET_OPTIONS_H
#define IR3_DIALECT_IR3_TARGET_OPTIONS_H

#include "ISA/Opcode.h"
#include "ISA/ProgramInfo.h"
#include "Shader/Options.h"

namespace ir3 {

/// Has a member for each of Adreno's settings, to be read and not written.
struct AdrenoOptions : TargetOptions {
  AdrenoOptions(TargetOptions options = {});

#define IR3_FLAG(member, initial, name, summary) bool member = initial;
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  int32_t member = initial;
#include "Dialect/IR3/Target/Options.def"
};

/// Describes the members that Options.def lists.
llvm::ArrayRef<OptionInfo> getAdrenoOptions();

/// The row of the GPU table that `options` name, with their changes applied.
llvm::Expected<adreno::GPU> lookupGPU(const TargetOptions &options);

/// Whether the generation of `gpu` has `opcode`.
inline bool hasOpcode(const adreno::GPU &gpu, adreno::Opcode opcode) {
  const adreno::OpcodeInfo &info = adreno::info(opcode);
  return gpu.generation >= info.minGeneration &&
         gpu.generation <= info.maxGeneration;
}

} // namespace ir3

#endif // IR3_DIALECT_IR3_TARGET_OPTIONS_H
