//===- Shader.h - A program, decoded and ready to run -----------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_SHADER_H
#define IR3_LIB_EXECUTION_SIMULATOR_SHADER_H

#include "ISA/Instruction.h"
#include "ISA/Program.h"

namespace ir3::exec::sim {

class Wave;

/// Carries out an instruction in the lanes that the wave is executing.
using Semantics = void (*)(Wave &wave, const adreno::Instruction &instruction);

/// How long after issue an instruction may still read its sources.
enum class SourceHold : uint8_t {
  None,
  /// Until (ss), as far as instructions outside the scalar ALU can tell.
  Scalar,
  UntilSS,
  UntilEitherSync,
};

/// An instruction, with all that can be worked out before it runs.
struct Step {
  adreno::Instruction instruction;
  Semantics semantics = nullptr;

  bool isFlow = false;
  /// Has a shared destination, and so takes the first active lane's sources.
  bool runsOnce = false;
  bool isVectorAlu = false;
  bool isScalarAlu = false;
  bool resultNeedsSS = false;
  bool resultNeedsSY = false;
  SourceHold hold = SourceHold::None;
  /// The delay slots that it is sure to fill.
  uint8_t delaySlots = 0;

  // For the cycle model.
  uint8_t issueSlots = 0;
  uint8_t nops = 0;
  uint16_t ssLatency = 0;
  uint16_t syLatency = 0;
};

struct Shader {
  /// Fails on what the GPU cannot run, and on code that does not fit its
  /// record.
  static llvm::Expected<Shader> load(const adreno::Program &program);

  /// "instruction 12 `add.f r0.x, r0.y, c1.x`"
  std::string describe(unsigned index) const;
  /// An error that names the stage, and the instruction if there is one.
  llvm::Error makeError(std::optional<unsigned> index,
                        const llvm::Twine &message) const;

  adreno::GPU gpu;
  adreno::ProgramInfo info;
  adreno::HazardProfile hazardProfile = adreno::HazardProfile::Strict;
  std::vector<uint64_t> words;
  std::vector<Step> steps;
  bool fetchesTexels = false;
  /// The index of shps, if the preamble runs before the waves do.
  std::optional<unsigned> earlyPreambleEntry;
};

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_SHADER_H
