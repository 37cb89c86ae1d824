//===- PipelineBuilder.h - What a pipeline is written in --------*- C++ -*-===//
//
// A pass is named as on ir3-opt's command line, and is nested under the op that
// it is declared to run on:
//
//   steps.begin(Part::Lower);
//   steps.require("nir-lower-memory");
//   steps.optimize("nir-optimize").again(2, "lowered");
//   steps.optimize("nir-hoist", 2).withCosts();
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_PIPELINEBUILDER_H
#define IR3_COMPILER_PIPELINEBUILDER_H

#include "Compiler/Pipeline.h"

#include "llvm/ADT/StringMap.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace ir3 {

class PipelineBuilder {
public:
  /// Starts with the steps of `backend`, the shared ones included.
  explicit PipelineBuilder(const Backend &backend);

  void begin(Part next) { part = next; }
  /// Adds a step that always runs.
  PipelineBuilder &require(llvm::StringRef pass) { return optimize(pass, 0); }
  /// Adds one that runs from `level` up, and that users may disable.
  PipelineBuilder &optimize(llvm::StringRef pass, int level = 1);
  /// Adds one that runs under `--check`.
  void check(llvm::StringRef pass);
  /// Adds one that takes notes for the next such check. A user's pass between
  /// the two would outdate them, so then it is skipped.
  void prepareCheck(llvm::StringRef pass);

  // These describe the step that was added last.

  /// Its pass has another step already. Flags and saved modules depend on
  /// `number` and `role`, so a new step takes an unused one of each, wherever
  /// it stands.
  PipelineBuilder &again(unsigned number, llvm::StringRef role);
  /// Its pass gets the back end's costs.
  PipelineBuilder &withCosts();
  /// It is skipped for a target that has this flag.
  PipelineBuilder &unless(llvm::StringRef flag);
  /// It runs only for the targets of which `condition` is true.
  PipelineBuilder &onlyIf(bool (*condition)(const TargetOptions &));
  /// It does nothing to nir that has less than `flow`. The compiler looks once,
  /// before the first such step, so none from there to the last may add any.
  PipelineBuilder &needs(ControlFlow flow);
  /// After it, `Backend::getPhase` gives `phase`.
  PipelineBuilder &reaches(llvm::StringRef phase);

  // What users ask for.

  llvm::Error insert(const PassInsertion &insertion);
  /// `name` is that of a step, or of a pass for all its steps.
  llvm::Error disable(llvm::StringRef name);

  /// Fails if two steps have one name.
  llvm::Expected<std::vector<Step>> finish();

private:
  void addSharedSteps();
  /// A user's step, with a name of its own.
  llvm::Expected<Step> createStep(llvm::StringRef pass, llvm::StringRef anchor,
                                  Part part);
  llvm::Error replace(llvm::StringRef name, llvm::StringRef passes);

  const Backend &backend;
  std::vector<Step> steps;
  Part part = Part::Optimize;
  /// The highest number so far, by the pass's name.
  llvm::StringMap<unsigned> runs;
  /// The step that was last inserted after each anchor.
  llvm::StringMap<std::string> lastInserted;
};

/// Appends the pass of `step`.
llvm::Error addStep(mlir::OpPassManager &manager, const Step &step);

} // namespace ir3

#endif // IR3_COMPILER_PIPELINEBUILDER_H
