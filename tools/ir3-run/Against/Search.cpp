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

/// Two sets of inputs are compared even if the first reaches everything.
static constexpr unsigned leastKept = 2;
/// A few results may agree by luck, so inputs are also kept for giving this
/// many times more of them, until there are enough.
static constexpr uint64_t moreResults = 4, enoughResults = 32;
/// The search ends after this many variations in a row have reached nothing
/// new.
static constexpr unsigned patience = 8;

InputSearch::InputSearch(inputs::Scene &scene, ArrayRef<mlir::ModuleOp> stages,
                         const ReferenceOptions &options, uint64_t seed,
                         unsigned tries)
    : scene(scene), stages(stages), options(options), seed(seed), tries(tries),
      random(seed) {}

bool InputSearch::isFinished() const {
  return numTried == tries ||
         (numKept >= leastKept && reached.all() &&
          mostResults >= enoughResults) ||
         (numKept && numTried >= inputs::getNumPlans() &&
          sinceGain >= patience);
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
  return std::min(std::max(limit, neededSteps), options.interpreter.stepLimit);
}

std::unique_ptr<Reference> InputSearch::next() {
  const inputs::Reflection &shader = scene.getReflection();
  while (!isFinished()) {
    bool isPlanned = numTried < inputs::getNumPlans() || !best;
    inputs::Trial trial = isPlanned ? inputs::makeTrial(shader, seed, numTried)
                                    : inputs::mutate(shader, *best, random);
    ++numTried;
    sinceGain += !isPlanned;
    scene.choose(trial);
    ReferenceOptions limited = options;
    limited.interpreter.stepLimit = getStepLimit();
    std::unique_ptr<Reference> reference;
    if (Error error = Reference::run(scene.getScript(), stages, limited)
                          .moveInto(reference)) {
      if (error.isA<UnsupportedError>())
        numTried = tries;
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
    if (gains || rank >= bestRank) {
      best = std::move(trial);
      bestRank = std::max(bestRank, rank);
    }
    if (!isUsable)
      obstacle = reference->isWellBehaved()
                     ? "no inputs made it write a result that is defined"
                     : reference->getMisbehavior();
    if (!gains && (!isUsable || numKept >= leastKept))
      continue;
    sinceGain = 0;
    ++numKept;
    reached |= ops;
    mostResults = std::max(mostResults, reference->getNumComparable());
    return reference;
  }
  return nullptr;
}
