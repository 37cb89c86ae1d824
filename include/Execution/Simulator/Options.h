//===- Options.h - What any simulator is asked to do ------------*- C++ -*-===//

#ifndef IR3_EXECUTION_SIMULATOR_OPTIONS_H
#define IR3_EXECUTION_SIMULATOR_OPTIONS_H

#include "Shader/Stage.h"

#include <functional>
#include <optional>

namespace ir3::exec {

struct Counts;
struct BifrostCounts;

struct TraceOptions {
  /// Null for no trace.
  llvm::raw_ostream *stream = nullptr;
  /// Which invocation of each stage to follow in each draw or dispatch. They
  /// are numbered in order of launch, leaving out helper lanes.
  uint64_t lane = 0;
};

struct SimulatorOptions {
  /// The most instructions that one workgroup, or one wave of a draw, may run.
  uint64_t stepLimit = 10'000'000;
  /// Whether the driver has storage descriptors count 16-bit elements, on a GPU
  /// that can.
  bool storage16Bit = true;
  TraceOptions trace;
  /// The one for the GPU's family is added to, if it is not null.
  Counts *counts = nullptr;
  BifrostCounts *bifrostCounts = nullptr;
  /// If set, the other stages are left out of those counts.
  std::optional<Stage> countedStage;
  /// If set, is told the index of each instruction that an Adreno issues, or
  /// of each clause that a Mali does.
  std::function<void(Stage, unsigned)> onInstruction;
  /// If set, is asked when an undefined value has an effect. That is no fault
  /// if the shader's source does the same on these inputs.
  std::function<bool()> isUndefinedExpected;

  bool isCounted(Stage stage) const {
    return countedStage.value_or(stage) == stage;
  }
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_SIMULATOR_OPTIONS_H
