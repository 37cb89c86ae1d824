//===- PipelineBuilder.h - What Pipeline.cpp is written in ------*- C++ -*-===//

#ifndef IR3_LIB_COMPILER_PIPELINEBUILDER_H
#define IR3_LIB_COMPILER_PIPELINEBUILDER_H

#include "Compiler/Pipeline.h"

#include "llvm/ADT/StringMap.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace ir3 {

/// Appends the pass of `step`.
llvm::Error addStep(mlir::OpPassManager &manager, const Step &step);

class PipelineBuilder {
public:
  void addDefaultSteps();
  llvm::Error insert(const PassInsertion &insertion);
  /// `name` is that of a step, or of a pass for all its steps.
  llvm::Error disable(llvm::StringRef name);

  std::vector<Step> takeSteps() { return std::move(steps); }

private:
  void begin(Part next) { part = next; }
  PipelineBuilder &require(llvm::StringRef pass) { return optimize(pass, 0); }
  PipelineBuilder &optimize(llvm::StringRef pass, int level = 1);
  void check(llvm::StringRef pass) {
    require(pass).steps.back().isCheck = true;
  }
  void unless(bool TargetOptions::*flag) { steps.back().skipIf = flag; }
  void reaches(llvm::StringRef phase) { steps.back().reaches = phase; }

  Step makeStep(llvm::StringRef pass);

  std::vector<Step> steps;
  Part part = Part::Optimize;
  /// By the pass's name.
  llvm::StringMap<unsigned> runs;
  /// The step that was last inserted after each anchor.
  llvm::StringMap<std::string> lastInserted;
};

} // namespace ir3

#endif // IR3_LIB_COMPILER_PIPELINEBUILDER_H
