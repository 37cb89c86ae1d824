//===- Search.cpp - Find inputs that reach much of a shader ---------------===//
//
// Effort is counted in runs and executed ops, never in time, so that a seed
// gives the same inputs on any machine.
//
//===----------------------------------------------------------------------===//

#include "Search.h"

using namespace llvm;
using namespace ir3::exec;
using ir3::run::InputSearch;

/// A few results may agree by luck, so giving this many times more of them
/// counts as a gain, until there are enough.
static constexpr uint64_t moreResults = 4, enoughResults = 32;
/// Variations end when this many in a row have gained nothing, or at the most.
static constexpr unsigned patience = 8, mostTries = 48;
/// So many tries with strained parameters follow them.
static constexpr unsigned strainedTries = 6;
/// Past the first amount of work, two usable inputs are enough. Past the
/// second, the search ends whatever it has.
static constexpr uint64_t usualWork = 8'000'000, mostWork = 120'000'000;

InputSearch::InputSearch(inputs::Scene &scene, ArrayRef<mlir::ModuleOp> stages,
                         const ReferenceOptions &options,
                         const SearchOptions &effort)
    : scene(scene), stages(stages), options(options), effort(effort),
      random(effort.seed) {
  this->options.interpreter.work = &work;
}

bool InputSearch::isFinished() const {
  if (isHopeless || effort.tries)
    return isHopeless || numTried == effort.tries;
  return numStrained == strainedTries || work > mostWork ||
         (numKept >= 2 && work > usualWork) ||
         (!numKept && numTried == mostTries);
}

inputs::Trial InputSearch::choose() {
  const inputs::Reflection &shader = scene.getReflection();
  if (numTried < inputs::getNumPlans() || !best)
    return inputs::makeTrial(shader, effort.seed, numTried);
  bool isSpent = numKept && (sinceGain >= patience || numTried >= mostTries ||
                             (reached.all() && mostResults >= enoughResults));
  // Given more tries than that, both kinds take turns.
  if (isSpent && (numStrained < strainedTries || numTried % 2)) {
    ++numStrained;
    return inputs::strain(shader, *best, random);
  }
  ++sinceGain;
  return inputs::mutate(shader, *best, random);
}

/// Inputs that make long loops are given up early, unless there are no others.
uint64_t InputSearch::getStepLimit() const {
  const inputs::Reflection &shader = scene.getReflection();
  auto [x, y, z] = shader.info.workgroupSize;
  uint64_t lanes = std::max<uint64_t>(uint64_t(x) * y * z, 64);
  constexpr uint64_t laneSteps = 2'000'000;
  uint64_t limit = laneSteps / lanes + 8 * uint64_t(shader.size);
  if (!bestRank.second && numFailed >= 2)
    limit <<= 2 * std::min(numFailed / 2, 3U);
  if (effort.isPatient)
    limit = std::max(limit, mostWork / 4 / lanes);
  return std::min(std::max(limit, neededSteps), options.interpreter.stepLimit);
}

std::unique_ptr<Reference> InputSearch::next() {
  while (!isFinished()) {
    inputs::Trial trial = choose();
    ++numTried;
    scene.choose(trial);
    ReferenceOptions limited = options;
    limited.interpreter.stepLimit = getStepLimit();
    std::unique_ptr<Reference> reference;
    if (Error error = Reference::run(scene.getScript(), stages, limited)
                          .moveInto(reference)) {
      isHopeless = error.isA<UnsupportedError>();
      obstacle = toString(std::move(error));
      ++numFailed;
      continue;
    }
    neededSteps = limited.interpreter.stepLimit;

    const BitVector &ops = reference->getReached();
    bool isUsable = reference->isWellBehaved() && reference->getNumComparable();
    std::pair rank(isUsable, size_t(ops.count()));
    reached.resize(ops.size());
    bool gains = isUsable &&
                 (ops.test(reached) ||
                  (mostResults < enoughResults &&
                   reference->getNumComparable() >= moreResults * mostResults));
    if (gains || rank > bestRank || (rank == bestRank && !numStrained)) {
      best = std::move(trial);
      bestRank = std::max(bestRank, rank);
    }
    if (!isUsable) {
      obstacle = reference->isWellBehaved()
                     ? "no inputs made it write a result that is defined"
                     : reference->getMisbehavior();
      continue;
    }
    if (gains)
      sinceGain = 0;
    ++numKept;
    reached |= ops;
    mostResults = std::max(mostResults, reference->getNumComparable());
    return reference;
  }
  return nullptr;
}
