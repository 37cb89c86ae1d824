//===- Search.h - Find inputs that reach much of a shader -------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_RUN_AGAINST_SEARCH_H
#define IR3_TOOLS_IR3_RUN_AGAINST_SEARCH_H

#include "Execution/Inputs/Scene.h"
#include "Execution/Reference/Reference.h"

namespace ir3::run {

/// Tries a few plans, and then varies the inputs that have reached most. This
/// is the loop of a coverage-guided fuzzer, with the interpreter as its target.
class InputSearch {
public:
  InputSearch(exec::inputs::Scene &scene, llvm::ArrayRef<mlir::ModuleOp> stages,
              const exec::ReferenceOptions &options, uint64_t seed,
              unsigned tries);

  /// Leaves the scene with inputs that are worth comparing, and returns their
  /// expected results; null when there are no more.
  std::unique_ptr<exec::Reference> next();

  /// By the inputs returned so far.
  const llvm::BitVector &getReached() const { return reached; }
  /// Why the last inputs that were of no use were so.
  llvm::StringRef getObstacle() const { return obstacle; }

private:
  bool isFinished() const;
  uint64_t getStepLimit() const;

  exec::inputs::Scene &scene;
  llvm::ArrayRef<mlir::ModuleOp> stages;
  exec::ReferenceOptions options;
  uint64_t seed;
  unsigned tries;
  std::mt19937_64 random;

  unsigned numTried = 0, numKept = 0, sinceGain = 0, numFailed = 0;
  /// The limit under which a run last ended.
  uint64_t neededSteps = 0;
  /// Of any inputs that were kept.
  uint64_t mostResults = 0;
  llvm::BitVector reached;
  std::string obstacle;
  /// What is varied next, and its rank: usable inputs first, then by reach.
  std::optional<exec::inputs::Trial> best;
  std::pair<bool, size_t> bestRank;
};

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_AGAINST_SEARCH_H
