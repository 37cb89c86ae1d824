//===- Semantics.h - What each instruction does -----------------*- C++ -*-===//
//
// Each family of instructions has a file, and a function that prepares a step
// if its instruction is of that family. Operands are filled in before, and it
// may change them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SEMANTICS_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SEMANTICS_H

#include "Shader.h"

namespace ir3::exec::mali {

bool prepareInteger(Step &step);
bool prepareFloat(Step &step);
bool prepareSpecialFunction(Step &step);
bool prepareCrossLane(Step &step);
bool prepareMemory(Step &step);
bool prepareAttribute(Step &step);
bool prepareVarying(Step &step);
bool prepareTexture(Step &step);
bool prepareOutput(Step &step);

/// Runs `step.kernel`, and works out which bytes of its result are undefined.
void executeKernel(Warp &warp, const Step &step);

/// All ones in the elements where source 0 compares true with source 1, or with
/// zero if that is the target of a branch.
void compareKernel(const Step &step, const Inputs &inputs, Words &result);

inline bool use(Step &step, Semantics semantics) {
  step.semantics = semantics;
  return true;
}

inline bool use(Step &step, Kernel kernel, unsigned exactSources = 0) {
  step.kernel = kernel;
  step.exactSources = exactSources;
  return use(step, executeKernel);
}

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SEMANTICS_H
