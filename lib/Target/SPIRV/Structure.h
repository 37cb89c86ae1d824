//===- Structure.h - A function's control flow as a tree ------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_STRUCTURE_H
#define IR3_LIB_TARGET_SPIRV_STRUCTURE_H

#include "FlowGraph.h"

namespace ir3::spirv {

/// Names the end of a Scope or a Loop, or the start of a Loop.
using Label = unsigned;

struct Node;
using Sequence = std::vector<Node>;

struct Node {
  enum Kind : uint8_t {
    /// The instructions of `block`.
    Code,
    /// Tests the condition of `block`.
    If,
    /// Tests whether the switch in `block` goes to `target`.
    Case,
    /// Clears or sets the flag that says a case has fallen into `target`.
    ClearFallthrough,
    SetFallthrough,
    /// Runs `body` once. A jump to `label` leaves it.
    Scope,
    /// A jump to `label` leaves it, and one to `repeat` starts `body` again.
    Loop,
    Jump,
  };

  Kind kind;
  unsigned block = noBlock;
  unsigned target = noBlock;
  Label label = 0;
  Label repeat = 0;
  /// For a Case: its index among the switch's edges, and whether it has a flag.
  unsigned edge = 0;
  bool hasFallthrough = false;
  Sequence body;
  Sequence otherwise;
};

/// Arranges the reachable blocks in a tree, each exactly once. Running off the
/// end of the result returns from the function.
Sequence buildStructure(Binary &binary, const Function &function,
                        const FlowGraph &graph);

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_STRUCTURE_H
