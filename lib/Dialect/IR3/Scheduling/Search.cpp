//===- Search.cpp - Try strategies and keep the best ----------------------===//
//
// What a schedule is worth shows only once it has been allocated and legalized.
// So each strategy takes a copy of the shader all the way, and the finished
// code is priced. The first is that of -O2, and another replaces it only if
// it is no worse in any of three ways: for a wave alone, among the resident
// waves, and among them with slower memory.
//
// Requires: phase `pinned`.
// Cost:     the rest of the back end for each strategy. A larger shader gets
//           fewer strategies.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Occupancy.h"
#include "Dialect/IR3/Analysis/Timing.h"
#include "Dialect/IR3/Legalize/Passes.h"
#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Scheduling/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "ISA/Stats.h"
#include "Strategy.h"
#include "Support/Diagnostics.h"
#include "mlir/Pass/PassManager.h"

namespace ir3 {
#define GEN_PASS_DEF_SEARCHPASS
#include "Dialect/IR3/Scheduling/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

/// The ops that all trials together may schedule.
static constexpr size_t workLimit = 200000;
/// A loop is taken to run 8 times, and that guess is trusted this deep.
static constexpr uint64_t log2Trips = 3, deepestLoop = 4;
/// A block that a branch can skip is taken to run three times in four.
static constexpr uint64_t always = 4, sometimes = 3;

static std::vector<uint64_t> guessFrequencies(Region &region) {
  DenseMap<Block *, unsigned> positions;
  std::vector<uint64_t> frequencies;
  // The blocks further on that lanes have jumped to.
  llvm::SmallPtrSet<Block *, 8> ahead;
  for (Block &block : region) {
    positions[&block] = frequencies.size();
    ahead.erase(&block);
    frequencies.push_back(ahead.empty() ? always : sometimes);
    for (Block *target : block.getSuccessors())
      if (!positions.contains(target))
        ahead.insert(target);
    for (Block *target : block.getSuccessors())
      if (auto header = positions.find(target); header != positions.end())
        for (uint64_t &frequency :
             MutableArrayRef(frequencies).drop_front(header->second))
          frequency = std::min(frequency << log2Trips,
                               always << log2Trips * deepestLoop);
  }
  return frequencies;
}

namespace {
struct Price {
  uint64_t slots = 0, stalls = 0;
  /// With other waves resident, under the modelled latencies and under longer
  /// ones.
  uint64_t quick = 0, slow = 0;

  /// A gain that needs the latencies to be right is no gain.
  bool isNoWorseThan(const Price &other) const {
    return slots + stalls <= other.slots + other.stalls &&
           quick <= other.quick && slow <= other.slow;
  }
  /// A slot is certain, and so counts once more.
  uint64_t get() const { return slots + quick + slow / 2; }
};
} // namespace

namespace {
/// The time of one wave, if memory takes `factor` times as long as modelled.
struct Timeline {
  unsigned factor;
  uint64_t now = 0, shortArrival = 0, longArrival = 0;

  /// Returns the stall.
  uint64_t issue(const adreno::Instruction &word, adreno::Stage stage) {
    uint64_t start = std::max({now, word.fields.ss ? shortArrival : 0,
                               word.fields.sy ? longArrival : 0});
    uint64_t stall = start - std::exchange(now, start + issueSlots(word));
    shortArrival = std::max(shortArrival, now + ssLatency(word));
    longArrival =
        std::max(longArrival, now + uint64_t(factor) * syLatency(word, stage));
    return stall;
  }
};
} // namespace

/// Runs one wave through the blocks of a legal shader in order.
static Price getPrice(ShaderOp shader, const Target &target) {
  Price price;
  Timeline quick{1}, slow{2};
  uint64_t slowStalls = 0;
  Footprints footprints;
  for (auto [block, frequency] :
       llvm::zip(shader.getBody(), guessFrequencies(shader.getBody())))
    for (Operation &op : block) {
      footprints.add(&op, target.gpu);
      auto inst = dyn_cast<InstOp>(op);
      if (!inst)
        continue;
      adreno::Instruction word = toInstruction(inst);
      price.slots += frequency * issueSlots(word);
      price.stalls += frequency * quick.issue(word, shader.getInfo().stage);
      slowStalls += frequency * slow.issue(word, shader.getInfo().stage);
    }
  Occupancy occupancy(target, shader.getInfo());
  price.quick =
      occupancy.getCoreTime(price.slots, price.stalls, footprints.full);
  price.slow = occupancy.getCoreTime(price.slots, slowStalls, footprints.full);
  return price;
}

namespace {
struct Search : ShaderPass<ir3::impl::SearchPassBase<Search>, Phase::Pinned> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    PassManager rest(&getContext());
    rest.enableVerifier(false);
    for (auto create :
         {createSchedulePass, createFillSlotsPass, createRepeatSpecialPass,
          createAllocatePass, createHoistCopiesPass, createSchedulePass,
          createLinearizePass, createLegalizePass})
      rest.addPass(create());

    size_t size = llvm::range_size(shader.getBody().getOps());
    OpBuilder builder(&getContext());
    IntegerAttr best;
    Price first, lowest;
    for (unsigned number = 0;
         number < Strategy::count && (!number || number * size < workLimit);
         ++number) {
      OwningOpRef<ModuleOp> module = ModuleOp::create(shader.getLoc());
      setTarget(*module, target.options);
      ShaderOp trial = shader.clone();
      module->push_back(trial);
      IntegerAttr strategy = builder.getI64IntegerAttr(number);
      trial->setAttr(Strategy::attrName, strategy);
      // Where nothing can be spilled, a bolder strategy may not fit.
      ScopedDiagnosticHandler quiet(&getContext(), [&](Diagnostic &diagnostic) {
        return success(number && !target.gpu.hasPvtMem &&
                       isRefusal(diagnostic));
      });
      if (failed(rest.run(*module))) {
        if (number && !target.gpu.hasPvtMem)
          continue;
        return failure();
      }

      Price price = getPrice(trial, target);
      first = number ? first : price;
      if (!number ||
          (price.isNoWorseThan(first) && price.get() < lowest.get())) {
        best = strategy;
        lowest = price;
      }
    }
    shader->setAttr(Strategy::attrName, best);
    return success();
  }
};
} // namespace
