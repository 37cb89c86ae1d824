//===- Neighbours.h - The stages around the one under test ------*- C++ -*-===//
//
// Each is SPIR-V assembly, which reads well in a script and assembles at once.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_INPUTS_NEIGHBOURS_H
#define IR3_LIB_EXECUTION_INPUTS_NEIGHBOURS_H

#include "Execution/Inputs/Reflection.h"

namespace ir3::exec::inputs {

/// The attributes of the generated vertex shader.
struct Attributes {
  /// At each location that the tested stage reads, one that is passed on.
  std::map<unsigned, Slot::Kind> passed;
  /// The location of the one that becomes the position.
  unsigned position = 0;
};

/// Nothing if the tested stage leaves no location for the position.
std::optional<Attributes> chooseAttributes(const Reflection &tested);

/// Writes what `tested` reads. A point gets the size `pointSize`.
std::string makeVertexShader(const Reflection &tested,
                             const Attributes &attributes, unsigned pointSize);

/// Passes patches of `vertices` on to the evaluation shader `tested`.
std::string makeControlShader(const Reflection &tested, unsigned vertices);

/// Stores all that the control shader `tested` wrote for a patch in the buffer
/// at `binding` of set 0. Sets `words` to what a patch takes there.
std::string makeEvaluationShader(const Reflection &tested, unsigned binding,
                                 unsigned &words);

} // namespace ir3::exec::inputs

#endif // IR3_LIB_EXECUTION_INPUTS_NEIGHBOURS_H
