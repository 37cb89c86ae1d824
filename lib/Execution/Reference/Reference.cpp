//===- Reference.cpp - What a script's results may be ---------------------===//

#include "Results.h"

using namespace ir3::exec;
using namespace ir3::exec::ref;

/// Each run after the first knows of more races, and so may find others.
static constexpr unsigned maxRuns = 4;

Tracking::Tracking(const amber::Script &script, const ReferenceOptions &options,
                   Hindsights &hindsights)
    : script(script), pipeline(script.pipelines.back()), options(options),
      hindsights(hindsights), runner(script) {
  for (const amber::Buffer &buffer : script.buffers) {
    llvm::ArrayRef<uint8_t> bytes = runner.getContents(buffer);
    buffers.emplace_back(llvm::MutableArrayRef(
                             const_cast<uint8_t *>(bytes.data()), bytes.size()),
                         /*isDefined=*/true,
                         &hindsights[{Storage::Buffer, buffer.index}]);
  }
}

Region &Tracking::findBuffer(const uint8_t *byte) {
  auto holds = [&](const Region &region) {
    return uintptr_t(byte) - uintptr_t(region.getBytes().data()) <
           region.getBytes().size();
  };
  if (!holds(buffers[lastBuffer]))
    lastBuffer = llvm::find_if(buffers, holds) - buffers.begin();
  assert(lastBuffer != buffers.size() && "the byte is in no buffer");
  return buffers[lastBuffer];
}

struct Reference::State {
  ReferenceOptions options;
  Tracking::Hindsights hindsights;
  std::optional<Tracking> tracking;
  std::optional<Results> results;
};

Reference::Reference(std::unique_ptr<State> state) : state(std::move(state)) {}
Reference::~Reference() = default;

static llvm::Error runOnce(Tracking &tracking,
                           llvm::ArrayRef<mlir::ModuleOp> stages) {
  llvm::Expected<std::unique_ptr<Executor>> executor = createInterpreter(
      stages, tracking.options.interpreter, [&](mlir::ModuleOp module) {
        return std::make_unique<TrackedWave>(module, tracking);
      });
  if (!executor)
    return executor.takeError();
  llvm::Error error = tracking.runner.run(
      [&](const amber::Pipeline &, unsigned) -> llvm::Expected<Executor &> {
        return **executor;
      });
  if (!tracking.isCutShort)
    return error;
  llvm::consumeError(std::move(error));
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<Reference>>
Reference::run(const amber::Script &script,
               llvm::ArrayRef<mlir::ModuleOp> stages,
               const ReferenceOptions &options) {
  if (script.pipelines.empty())
    return llvm::createStringError(script.fileName + ": there is no pipeline");
  auto state = std::make_unique<State>(options);
  for (unsigned runs = 1;; ++runs) {
    Tracking &tracking =
        state->tracking.emplace(script, state->options, state->hindsights);
    if (llvm::Error error = runOnce(tracking, stages))
      return error;
    bool isNew = false;
    for (auto &[region, hindsight] : state->hindsights)
      isNew |= std::exchange(hindsight.isNew, false);
    if (!isNew || !tracking.misbehavior.empty())
      break;
    if (runs == maxRuns) {
      tracking.misbehavior = "races decide which other accesses race";
      break;
    }
  }
  state->results.emplace(*state->tracking);
  return std::unique_ptr<Reference>(new Reference(std::move(state)));
}

const llvm::BitVector &Reference::getReached() const {
  return state->tracking->reached;
}

uint64_t Reference::getNumComparable() const {
  return state->tracking->isCutShort ? 0 : state->results->getNumComparable();
}

llvm::StringRef Reference::getMisbehavior() const {
  return state->tracking->misbehavior;
}

bool Reference::actsOnUndefined() const {
  return state->tracking->actsOnUndefined;
}

Verdict Reference::compare(const amber::Runner &other) const {
  return state->results->compare(other);
}
