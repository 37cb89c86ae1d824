//===- Program.h - A compiled Mali shader -----------------------*- C++ -*-===//
//
// Machine code together with all that a driver or the simulator needs to run
// it. Its JSON form is what `--emit=json` prints; docs/bifrost-abi.md describes
// it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_PROGRAM_H
#define IR3_ISA_BIFROST_PROGRAM_H

#include "ISA/Bifrost/ProgramInfo.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>
#include <vector>

namespace ir3::bifrost {

struct Program {
  /// The `version` that is written, and the newest that is read.
  static constexpr unsigned formatVersion = 1;

  /// The name of a row of the GPU table.
  std::string gpu;
  /// The changes to that row which the code relies on, as `--features` takes
  /// them.
  std::string features;
  /// Every entry point with its padding, in memory order.
  std::vector<uint8_t> code;
  ProgramInfo info;
  /// By the names of the columns of `ir3-stats`.
  std::map<std::string, uint64_t> stats;

  llvm::ArrayRef<uint8_t> getCode(const EntryPoint &entry) const {
    return llvm::ArrayRef(code).slice(entry.offset, entry.size);
  }
};

llvm::json::Value toJSON(const Program &program);

/// Whether `json` is an object whose `gpu` names a Bifrost GPU.
bool isProgram(const llvm::json::Value &json);

/// Hand-written programs may give `assembly` for `code`: an array of lines, or
/// one such array for each entry point. `name` starts each error message.
llvm::Expected<Program> readProgram(const llvm::json::Value &json,
                                    llvm::StringRef name = "program");

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_PROGRAM_H
