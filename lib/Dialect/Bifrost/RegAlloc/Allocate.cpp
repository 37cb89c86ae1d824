//===- Allocate.cpp - Assign registers, and spill what does not fit -------===//
//
// CodeGen does the work, and this pass decides what to ask of it. In order:
//
//   1. Half of the file, on a GPU where that gives twice the threads.
//   2. The whole file.
//   3. The whole file, with values in memory.
//
// Where a little too much is live, values stay in passthroughs, or are computed
// again at their uses. A spill is a message, which takes as long as 24 tuples,
// so it is never worth the threads, unless the workgroup needs them.
//
// Requires: phase `materialized`.
// Ensures:  every value has a register, and edges pass values in place.
// Cost:     ops times registers, over 64, for each of a few attempts.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Assignment.h"
#include "CodeGen/Rematerialize.h"
#include "CodeGen/Spill.h"
#include "Dialect/Bifrost/IR/Builder.h"
#include "Dialect/Bifrost/IR/Sources.h"
#include "Dialect/Bifrost/RegAlloc/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"
#include "Edges.h"
#include "SpillMemory.h"
#include "Support/Remarks.h"

using namespace mlir;

namespace ir3::bifrost {
#define GEN_PASS_DEF_ALLOCATEPASS
#include "Dialect/Bifrost/RegAlloc/Passes.h.inc"

using codegen::ConstrainedRegion;
using codegen::RegisterFile;

/// Gives each result that must have a certain register that register. If
/// another op wants it too, the users read a copy, which vanishes unless they
/// meet.
static void pinResults(Region &region, BifrostDialect &dialect) {
  SmallVector<OpResult, 16> pinned;
  uint64_t seen = 0, contested = 0;
  for (Operation &op : region.getOps()) {
    if (auto inst = dyn_cast<InstOp>(op);
        inst ? !inst.isMessage() : !isa<PreloadOp>(op))
      continue;
    contested |= getClobbers(&op);
    for (OpOperand &operand : op.getOpOperands())
      if (std::optional<unsigned> fixed = getFixedRegister(operand))
        contested |= Register(*fixed).mask();
    for (OpResult result : op.getResults())
      if (std::optional<unsigned> fixed = getFixedRegister(result)) {
        result.setType(dialect.getType(Register(*fixed)));
        pinned.push_back(result);
        contested |= seen & Register(*fixed).mask();
        seen |= Register(*fixed).mask();
      }
  }

  for (OpResult result : llvm::reverse(pinned)) {
    if (result.use_empty() || !(getRegister(result).mask() & contested))
      continue;
    Operation *last = result.getOwner();
    for (Operation *next = last; isFree(next) || isa<PreloadOp>(next);
         next = next->getNextNode())
      last = isa<PreloadOp>(next) ? next : last;
    OpBuilder builder(last->getNextNode());
    Value copy = Builder(builder, result.getLoc(), dialect).mov(result);
    result.replaceAllUsesExcept(copy, copy.getDefiningOp());
  }
}

namespace {
class RegionAllocator {
public:
  RegionAllocator(Region &region, const BifrostMachine &machine)
      : region(region), machine(machine), flat(region, machine),
        demand(flat.peakPressure(0)) {}

  /// Tries to do with `count` registers of `file`, and no memory.
  bool fit(const RegisterFile &file, unsigned count) {
    if ((demand <= count && assign(file)) ||
        (demand <= count + 1 && fitWithPassthroughs(file)))
      return true;
    // Runs leave gaps, so a little less is tried too.
    unsigned margin = count / 16;
    for (unsigned budget : {count, count - margin}) {
      if (demand <= budget || (file.gap.size() && demand > count + margin))
        continue;
      demand = rematerialize(region, machine, file.id, budget);
      flat = ConstrainedRegion(region, machine);
      if (demand > count)
        return false;
      if (assign(file) || fitWithPassthroughs(file))
        return true;
    }
    return false;
  }

  /// Returns the words of `memory` that it took.
  std::optional<uint32_t> fitWithSpills(const RegisterFile &file,
                                        unsigned count, SpillMemory &memory) {
    std::optional<codegen::SpillCost> best;
    Region chosen;
    // Registers that the spiller leaves unused let accesses merge, and no one
    // number is best for every shader.
    for (unsigned forMerging : {0, 2, 5}) {
      for (unsigned margin = 1; margin < 2 * count; margin *= 2) {
        Region trial;
        IRMapping mapping;
        region.cloneInto(&trial, mapping);
        unsigned limit = count - std::min(count, margin);
        codegen::SpillCost cost =
            spillInRuns(trial, machine, file, memory,
                        limit - std::min(limit, forMerging), limit);
        if (best && best->accesses <= cost.accesses)
          break;
        if (assignWithin({trial, machine}, file, numRegisters)) {
          best = cost;
          chosen.takeBody(trial);
          break;
        }
      }
      if (!best)
        return std::nullopt;
    }
    region.takeBody(chosen);
    return best->words;
  }

  unsigned getDemand() const { return demand; }

private:
  bool assign(const RegisterFile &file) {
    return assignWithin(flat, file, numRegisters);
  }

  /// Gives no register to a result that only the other unit of its tuple reads.
  /// That binds the packer, so it is done only where it is needed.
  bool fitWithPassthroughs(const RegisterFile &file) {
    SmallVector<Value> passed;
    for (InstOp inst : region.getOps<InstOp>())
      if (InstOp reader = findStageReader(inst);
          reader && !inst.isCopy() && !reader.isCopy())
        passed.push_back(inst->getResult(0));
    for (Value value : passed)
      setRegister(value, Register::passthrough());
    if (!passed.empty() && assignWithin({region, machine}, file, numRegisters))
      return true;
    for (Value value : passed)
      setRegister(value, Register());
    return false;
  }

  Region &region;
  const BifrostMachine &machine;
  ConstrainedRegion flat;
  unsigned demand;
};
} // namespace

namespace {
struct Allocate
    : ShaderPass<impl::AllocatePassBase<Allocate>, Phase::Materialized> {
  using ShaderPass::ShaderPass;

  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    BifrostMachine machine(&getContext());
    SpillMemory memory(&getContext(), shader.getInfo().privateBytes);
    for (Region *region : shader.getEntryPoints()) {
      pinResults(*region, *cast<BifrostDialect>(shader->getDialect()));
      SmallVector<unsigned> edges = splitEdges(*region);
      if (failed(allocate(shader, *region, target, machine, memory)))
        return failure();
      finishEdges(*region, edges, machine);
    }
    shader.setPhase(Phase::Allocated);
    return success();
  }

  LogicalResult allocate(ShaderOp shader, Region &region, const Target &target,
                         const BifrostMachine &machine, SpillMemory &memory) {
    // Still enough to merge two accesses.
    constexpr unsigned whenSpillingAll = 4;
    unsigned most =
        target.options.get("spillall") ? whenSpillingAll : registers;
    auto cap = [&](unsigned count) {
      return most ? std::min(most, count) : count;
    };
    const GPU &gpu = target.gpu;
    RegionAllocator allocator(region, machine);
    if (gpu.hasHalfRegisterFile &&
        allocator.fit(halfFile, cap(numRegisters / 2)))
      return success();
    bool keepsToHalf = needsAllThreads(shader.getInfo(), gpu);
    if (!keepsToHalf && allocator.fit(wholeFile, cap(numRegisters)))
      return success();

    unsigned count = cap(keepsToHalf ? numRegisters / 2 : numRegisters);
    std::optional<uint32_t> words = allocator.fitWithSpills(
        keepsToHalf ? halfFile : wholeFile, count, memory);
    if (!words)
      return emitError(shader.getLoc(), "the shader needs more than the ")
             << count << " registers that it may have, even when spilled";
    if (!*words)
      return success();
    uint32_t &bytes = shader.getMutableInfo().privateBytes;
    bytes = std::max(bytes, memory.getEnd(*words));
    if (!wantsRemarks(shader))
      return success();
    SmallVector<Operation *> stores;
    for (Operation &op : region.getOps())
      if (!op.getNumResults() && memory.findWord(&op))
        stores.push_back(&op);
    codegen::remarkOnSpills(stores, allocator.getDemand(), count);
    return success();
  }
};
} // namespace

} // namespace ir3::bifrost
