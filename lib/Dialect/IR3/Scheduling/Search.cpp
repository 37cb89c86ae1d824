//===- Search.cpp - Try strategies and keep the best ----------------------===//
//
// What a schedule is worth shows only once it has been allocated and legalized.
// So each strategy takes a copy of the shader all the way, and the finished
// code is priced. The first is that of -O2, and another replaces it only if
// cheaper.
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

static std::vector<uint64_t> guessFrequencies(Region &region) {
  DenseMap<Block *, unsigned> positions;
  std::vector<uint64_t> frequencies;
  for (Block &block : region) {
    positions[&block] = frequencies.size();
    frequencies.push_back(1);
    for (Block *target : block.getSuccessors())
      if (auto header = positions.find(target); header != positions.end())
        for (uint64_t &frequency :
             MutableArrayRef(frequencies).drop_front(header->second))
          frequency = std::min(frequency << log2Trips,
                               uint64_t(1) << log2Trips * deepestLoop);
  }
  return frequencies;
}

namespace {
struct Price {
  uint64_t cycles = 0;
  unsigned lanes = 0;

  /// Fewer waves must be paid for by half as large a share of the cycles.
  bool beats(Price other) const {
    uint64_t lost = other.lanes - std::min(lanes, other.lanes);
    return cycles < other.cycles &&
           2 * (other.cycles - cycles) * other.lanes > other.cycles * lost;
  }
};
} // namespace

/// Runs one wave through the blocks of a legal shader in order.
static Price getPrice(ShaderOp shader, const Target &target) {
  Price price;
  uint64_t now = 0, shortArrival = 0, longArrival = 0;
  Footprints footprints;
  for (auto [block, frequency] :
       llvm::zip(shader.getBody(), guessFrequencies(shader.getBody()))) {
    uint64_t start = now;
    for (Operation &op : block) {
      footprints.add(&op, target.gpu);
      auto inst = dyn_cast<InstOp>(op);
      if (!inst)
        continue;
      adreno::Instruction word = toInstruction(inst);
      now = std::max({now, word.fields.ss ? shortArrival : 0,
                      word.fields.sy ? longArrival : 0}) +
            issueSlots(word);
      shortArrival = std::max(shortArrival, now + ssLatency(word));
      longArrival =
          std::max(longArrival, now + syLatency(word, shader.getInfo().stage));
    }
    price.cycles += (now - start) * frequency;
  }
  price.lanes = Occupancy(target, shader.getInfo()).getLanes(footprints.full);
  return price;
}

namespace {
struct Search : ShaderPass<ir3::impl::SearchPassBase<Search>, Phase::Pinned> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    PassManager rest(&getContext());
    rest.enableVerifier(false);
    for (auto create :
         {createSchedulePass, createFillSlotsPass, createRepeatSpecialPass,
          createAllocatePass, createSchedulePass, createLinearizePass,
          createLegalizePass})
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
      if (!number || (price.beats(first) && price.beats(lowest))) {
        best = strategy;
        lowest = price;
      }
    }
    shader->setAttr(Strategy::attrName, best);
    return success();
  }
};
} // namespace
