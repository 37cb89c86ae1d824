//===- Turnip.h - Override files for Mesa's Vulkan driver -------*- C++ -*-===//
//
// Turnip prints a listing of each shader, and replaces the code with the file
// that is named after the hash in it. These functions read the one and write
// the other.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TARGET_TURNIP_TURNIP_H
#define IR3_TARGET_TURNIP_TURNIP_H

#include "Dialect/IR3/Target/Turnip.h"
#include "ISA/Program.h"

namespace ir3 {

/// What Turnip prints of one compute shader.
struct TurnipListing {
  /// Turnip looks for the file HASH.asm.
  std::string hash;
  bool isOverridden = false;
  /// The shader's NIR precedes the code. Without it, `hasTables` is unknown,
  /// and a buffer of driver parameters may be longer than `paramDwords`.
  bool hasNIR = false;
  /// The code takes numbers out of a descriptor. Versions after 26.1 do that
  /// where they emulate large buffers, whose descriptors ours cannot use.
  bool readsDescriptors = false;
  TurnipInterface interface;
  unsigned footprint = 0;
  std::vector<uint32_t> immediates;
  /// A line for each instruction.
  std::vector<std::string> code;
};

/// Reads a log or an executable's "IR3 Assembly", which must hold exactly one
/// compute shader. An error starts with `name`.
llvm::Expected<TurnipListing> parseTurnipListing(llvm::StringRef text,
                                                 llvm::StringRef name);

/// The bits of `TurnipInterface::bindless` that a line of assembly needs.
int32_t getBindlessFlags(llvm::StringRef line);

/// Makes the record of `program`, which was compiled for `interface`, describe
/// the state after the override. An UnsupportedError says what cannot be had.
/// `requiredWaveSize` is 0 if any will do.
llvm::Error adaptToTurnip(adreno::Program &program, const adreno::GPU &gpu,
                          const TurnipInterface &interface,
                          unsigned requiredWaveSize);

/// The override file for an adapted program.
std::string printTurnipOverride(const adreno::Program &program,
                                const adreno::GPU &gpu, bool takesConstlen);

/// Whether `listing` shows that Turnip took that file, and sets up the state
/// which `program` expects.
llvm::Error checkTurnipOverride(const TurnipListing &listing,
                                const adreno::Program &program);

} // namespace ir3

#endif // IR3_TARGET_TURNIP_TURNIP_H
