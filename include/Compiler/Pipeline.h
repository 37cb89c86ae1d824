//===- Pipeline.h - The order of the passes ---------------------*- C++ -*-===//
//
// One flat list for each back end, which is the same for every shader. The
// target decides which of its steps run.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_PIPELINE_H
#define IR3_COMPILER_PIPELINE_H

#include "Compiler/Options.h"

#include "llvm/ADT/ArrayRef.h"

namespace ir3 {

class Backend;

/// Under this name, a module records the last step that it went through.
inline constexpr llvm::StringLiteral lastStepAttrName = "ir3.last_step";

/// The parts of the pipeline, each of which `ir3-opt` has under a name.
enum class Part : uint8_t {
  /// Inlines, builds SSA and optimizes nir.
  Optimize,
  /// Leaves only the nir that the GPU has instructions for.
  Lower,
  /// Turns nir into the back end's own dialect.
  Select,
  /// Schedules, and allocates registers.
  Allocate,
  /// Adds what the hardware needs between instructions.
  Legalize,
};

/// What a shader's nir has, in rising order.
enum class ControlFlow : uint8_t { None, Branches, Loops };

struct Step {
  /// Unique: the pass's name, followed by "#2" and so on for later runs of it.
  /// A built-in step keeps its name for good.
  std::string name;
  /// What a saved module calls it: the pass's name, with ".ROLE" for its later
  /// runs. An inserted step has the id of the step before it, then "+PASS".
  std::string id;
  /// The pass and its options, in MLIR's pipeline syntax.
  std::string pass;
  Part part = Part::Optimize;
  /// The step runs from this optimization level up. Those above 0 are optional.
  int level = 0;
  /// The step is skipped where the target has this flag.
  llvm::StringRef skipIf;
  /// If set, the step runs only for the targets of which this is true.
  bool (*condition)(const TargetOptions &) = nullptr;
  /// The value of `Backend::getPhase` that this step brings about, if any.
  llvm::StringRef reaches;
  /// The step only checks the IR, and runs if CompilerOptions::check is set.
  bool isCheck = false;
  /// It takes notes for the next step that is a check.
  bool preparesCheck = false;
  bool isDisabled = false;
  /// The step is a user's, so the IR is always verified after it.
  bool isInserted = false;
  /// With less, the pass would do nothing, and may be skipped.
  ControlFlow needs = ControlFlow::None;

  llvm::StringRef getPassName() const;
  bool runsFor(const TargetOptions &target) const;
};

/// The pipeline with the insertions of `options`. The steps that they turn off
/// stay in the list, so that a step has the same name whatever the options.
llvm::Expected<std::vector<Step>> getPipeline(const CompilerOptions &options,
                                              const Backend &backend);
/// That of the GPU in `options`.
llvm::Expected<std::vector<Step>> getPipeline(const CompilerOptions &options);

/// The position of the step called `name`, or an error that suggests others.
/// An id will do too. The name of a part stands for its first step or its last,
/// according to `side`.
llvm::Expected<size_t>
findStep(llvm::ArrayRef<Step> pipeline, llvm::StringRef name,
         PassInsertion::Side side = PassInsertion::Side::After);

/// "optimize", "lower" and so on.
llvm::StringRef getName(Part part);

} // namespace ir3

#endif // IR3_COMPILER_PIPELINE_H
