//===- Search.h - Find inputs that reach much of a shader -------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_RUN_AGAINST_SEARCH_H
#define IR3_TOOLS_IR3_RUN_AGAINST_SEARCH_H

#include "Execution/Inputs/Scene.h"
#include "Execution/Reference/Reference.h"

namespace ir3::run {

struct SearchOptions {
  uint64_t seed = 0;
  /// Exactly so many inputs are tried; 0 leaves it to the search.
  unsigned tries = 0;
  /// The user has chosen some inputs, so a long run is no accident.
  bool isPatient = false;
};

/// Tries a few plans, and then varies the inputs that have reached most. This
/// is the loop of a coverage-guided fuzzer, with the interpreter as its target.
class InputSearch {
public:
  InputSearch(exec::inputs::Scene &scene, llvm::ArrayRef<mlir::ModuleOp> stages,
              const exec::ReferenceOptions &options,
              const SearchOptions &effort);

  /// Leaves the scene with inputs that can be compared, and returns their
  /// expected results; null when there are no more.
  std::unique_ptr<exec::Reference> next();

  /// By the inputs returned so far.
  const llvm::BitVector &getReached() const { return reached; }
  /// Why the last inputs that were of no use were so.
  llvm::StringRef getObstacle() const { return obstacle; }

private:
  bool isFinished() const;
  uint64_t getStepLimit() const;
  exec::inputs::Trial choose();

  exec::inputs::Scene &scene;
  llvm::ArrayRef<mlir::ModuleOp> stages;
  exec::ReferenceOptions options;
  SearchOptions effort;
  std::mt19937_64 random;

  unsigned numTried = 0, numKept = 0, sinceGain = 0, numFailed = 0;
  unsigned numStrained = 0;
  bool isHopeless = false;
  /// Ops executed so far, counted for each invocation.
  uint64_t work = 0;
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
