//===- Harness.h - Runs assembly in the simulator ---------------*- C++ -*-===//

#ifndef IR3_UNITTESTS_SIMULATOR_HARNESS_H
#define IR3_UNITTESTS_SIMULATOR_HARNESS_H

#include "Bench.h"
#include "Execution/Simulator/Simulator.h"

namespace ir3::exec {

/// Assembly has a slash or a newline between instructions. `spaced` puts
/// enough nops and sync flags after each that no test has to think of timing.
std::string spaced(llvm::StringRef code);
adreno::Program makeProgram(llvm::StringRef gpu,
                            const adreno::ProgramInfo &info,
                            llvm::StringRef code);

/// A workgroup of four lanes, with the local id in r0.x and the group's in
/// r48.x. Slot 0 of set 0 is a zeroed storage buffer.
class SimulatorTest : public Bench {
protected:
  SimulatorTest();

  /// Binds `descriptor` at `slot` of set 0.
  void bind(uint32_t slot, adreno::DescriptorKind kind, Descriptor descriptor);

  /// Runs `code` as it is, then `end`. Returns the error, or "".
  std::string runRaw(llvm::StringRef code);
  /// Runs `code`, spaced, and stores r1.x. Returns the error, or "".
  std::string run(llvm::StringRef code);
  /// Each lane's r1.x after `code`, which must succeed.
  Words evaluate(llvm::StringRef code);
  /// r1.x after `code`, given r2.x, r2.y and r2.z.
  uint32_t apply(llvm::StringRef code, uint32_t a, uint32_t b = 0,
                 uint32_t c = 0);

  std::string gpu = "a750";
  adreno::HazardProfile profile = adreno::HazardProfile::Strict;
  adreno::ProgramInfo info;
};

} // namespace ir3::exec

#endif // IR3_UNITTESTS_SIMULATOR_HARNESS_H
