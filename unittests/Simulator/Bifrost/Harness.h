//===- Harness.h - Runs Bifrost assembly in the simulator -------*- C++ -*-===//

#ifndef IR3_UNITTESTS_SIMULATOR_BIFROST_HARNESS_H
#define IR3_UNITTESTS_SIMULATOR_BIFROST_HARNESS_H

#include "../Bench.h"
#include "Execution/Simulator/Bifrost.h"

namespace ir3::exec {

/// Code is written with a slash between clauses, a semicolon between tuples and
/// an ampersand between the two instructions of a tuple, whose NOPs may be left
/// out. The clauses are `clause_0` on. Each reconverges and waits for its
/// message, unless it starts with another header in brackets.
///
/// A workgroup has four lanes, with the local id in r55. Uniform words 0 and 1
/// are the address of the output, and 2 to 5 are the push constants.
class BifrostTest : public Bench {
protected:
  BifrostTest();

  /// Adds an entry point, and an `eos` after its code.
  void addEntry(bifrost::Program &to, bifrost::EntryPoint entry,
                llvm::StringRef code, llvm::StringRef prologue = "");
  /// Binds the next binding of set 0, and returns it.
  bifrost::ResourceRef bind(DescriptorKind kind, Descriptor descriptor);

  /// Runs `code` after putting the local id in r0, the push constants in r2 to
  /// r5, and the address of the lane's word of output in r6 and r7. Returns the
  /// error, or "".
  std::string run(llvm::StringRef code);
  /// Each lane's r1 after `code`, which must succeed.
  Words evaluate(llvm::StringRef code);
  /// r1 after `code`, given r2 to r5.
  uint32_t apply(llvm::StringRef code, uint32_t a, uint32_t b = 0,
                 uint32_t c = 0, uint32_t d = 0);

  /// Without its code.
  bifrost::Program program;
  bifrost::ProgramInfo &info = program.info;
  bifrost::EntryPoint entry = {.preload = ~uint64_t(0)};
};

} // namespace ir3::exec

#endif // IR3_UNITTESTS_SIMULATOR_BIFROST_HARNESS_H
