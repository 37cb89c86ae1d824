//===- Hazards.h - Find stale reads in machine code -----------------------===//
//
// The hardware has no interlocks, so a missing nop or sync flag silently gives
// an old value. This checker follows every path through decoded code and
// reports each place where one is missing. It knows nothing of the compiler.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_HAZARDS_H
#define IR3_ISA_HAZARDS_H

#include "ISA/GPU.h"
#include "ISA/Instruction.h"
#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>
#include <vector>

namespace adreno {

enum class HazardProfile : uint8_t {
  /// Every known rule.
  Strict,
  /// Leaves out the rules that were found after Mesa 24.3, which breaks them.
  Mesa243,
};

/// Consecutive general registers. Half ranges count half registers.
struct RegisterRange {
  unsigned first = 0;
  unsigned count = 0;
  bool half = false;

  bool operator==(const RegisterRange &) const = default;
};

/// The array that the relative register operands of one instruction reach.
struct RelativeExtent {
  unsigned instruction = 0;
  RegisterRange array;

  bool operator==(const RelativeExtent &) const = default;
};

/// What the words alone do not say.
struct HazardContext {
  HazardProfile profile = HazardProfile::Strict;
  /// If unknown, the rules for particular stages are skipped.
  std::optional<Stage> stage;
  bool earlyPreamble = false;
  /// Texels that are still on their way when the shader starts.
  std::vector<RegisterRange> prefetches;
  /// What `end` and `chmask` read.
  std::vector<RegisterRange> outputs;
  /// Without an entry, a relative operand is taken to reach only the register
  /// at its offset.
  std::vector<RelativeExtent> extents;
};

struct Hazard {
  /// The index of the instruction at fault.
  unsigned instruction;
  std::string message;
};

/// At most one hazard for each instruction, in program order.
std::vector<Hazard> findHazards(llvm::ArrayRef<Instruction> code,
                                const GPU &gpu, const HazardContext &context);

} // namespace adreno

#endif // IR3_ISA_HAZARDS_H
