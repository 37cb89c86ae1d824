//===- Program.h - A compiled shader ----------------------------*- C++ -*-===//
//
// Machine code together with all that a driver or the simulator needs to run
// it. Its JSON form is what `--emit=json` prints; docs/abi.md describes it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_PROGRAM_H
#define IR3_ISA_PROGRAM_H

#include "ISA/Hazards.h"
#include "ISA/ProgramInfo.h"
#include "ISA/Stats.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace adreno {

struct Program {
  /// The `version` that is written, and the newest that is read.
  static constexpr unsigned formatVersion = 1;

  /// The name of a row of the GPU table.
  std::string gpu;
  /// Without padding.
  std::vector<uint64_t> code;
  ProgramInfo info;
  Stats stats;
  /// The timing rules that the code's author knew of.
  HazardProfile hazardProfile = HazardProfile::Strict;
  /// The position-only form of a vertex shader, or null.
  std::shared_ptr<const Program> binning;
};

/// What the shader takes from the core, for the occupancy rules of GPU.h.
ResourceUse getResourceUse(const ProgramInfo &info);

/// The most vec4s of consts that a shader with this record may declare.
unsigned constLimit(const GPU &gpu, const ProgramInfo &info, bool safe = false);

/// What the hazard checker must know of the program besides its code.
HazardContext getHazardContext(const Program &program);

llvm::json::Value toJSON(const Program &program);

/// Hand-written programs may give `assembly`, an array of lines, for `code`.
/// `name` starts each error message.
llvm::Expected<Program> readProgram(const llvm::json::Value &json,
                                    llvm::StringRef name = "program");
llvm::Expected<Program> parseProgram(llvm::StringRef text,
                                     llvm::StringRef name = "program");

} // namespace adreno

#endif // IR3_ISA_PROGRAM_H
