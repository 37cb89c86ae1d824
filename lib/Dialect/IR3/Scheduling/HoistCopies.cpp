//===- HoistCopies.cpp - Move a back edge's copies before its branch ------===//
//
// Allocation leaves the copies of an edge in a block of their own, where they
// fill no delay slot and need a jump. A back edge is taken on every trip but
// the last, so its copies may as well come before the branch, wherever the
// lanes that leave do not want the registers:
//
//   cmps.u.lt p0.x, r0.x, c0.x           cmps.u.lt p0.x, r0.x, c0.x
//   (rpt5)nop                            mov.u32u32 r1.x, r1.y
//   br !p0.x, done                 ->    (rpt4)nop
//   mov.u32u32 r1.x, r1.y                br p0.x, loop
//   jump loop
//
// Requires: phase `allocated`.
// Cost:     the live registers, for each loop that has such copies.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/FlatRegion.h"
#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Scheduling/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

#include <bitset>

namespace ir3 {
#define GEN_PASS_DEF_HOISTCOPIESPASS
#include "Dialect/IR3/Scheduling/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using codegen::FlatRegion;

using Units = std::bitset<numStorageUnits>;

static Units getUnits(ValueRange values, const adreno::GPU &gpu) {
  Units units;
  for (Value value : values)
    if (Register reg = getRegister(value); reg.isAllocated()) {
      codegen::Storage at = toStorage(reg, gpu.mergedRegisters);
      units[at.unit] = units[at.unit + at.width - 1] = true;
    }
  return units;
}

/// A shared register would change under the lanes that have left.
static bool isPlainCopy(InstOp inst) {
  return (inst.isCopy() || inst.getOpcode() == adreno::Opcode::Swz) &&
         inst->getNumResults() && getRegister(inst->getResult(0)).isGeneral() &&
         !usesCell(inst);
}

/// Finds the blocks that only copy on the way back from a branch.
static SmallPtrSet<Block *, 4> findBackEdges(Region &region) {
  SmallPtrSet<Block *, 16> seen;
  SmallPtrSet<Block *, 4> found;
  for (Block &block : region) {
    seen.insert(&block);
    Block *before = block.getSinglePredecessor();
    auto branch = before ? dyn_cast<BranchOp>(before->back()) : BranchOp();
    if (branch && !branch.getConditions().empty() &&
        isa<GotoOp>(block.back()) && seen.contains(block.getSuccessor(0)) &&
        !block.getOps<InstOp>().empty() &&
        llvm::all_of(block.getOps<InstOp>(), [](InstOp inst) {
          return inst.isCopy() || isPlainCopy(inst);
        }))
      found.insert(&block);
  }
  return found;
}

/// `kept` are the registers that may not be written.
static void hoist(Block &block, Units kept, const adreno::GPU &gpu) {
  Operation *branch = &block.getSinglePredecessor()->back();
  // What the copies that stay have yet to write.
  Units late;
  for (InstOp inst : llvm::make_early_inc_range(block.getOps<InstOp>())) {
    Units read = getUnits(inst->getOperands(), gpu);
    Units written = getUnits(inst->getResults(), gpu);
    if (!isPlainCopy(inst) || (written & kept).any() || (read & late).any()) {
      kept |= read | written;
      late |= written;
      continue;
    }
    for (Value operand : inst->getOperands())
      if (isFree(operand) && operand.getParentBlock() == &block)
        operand.getDefiningOp()->moveBefore(branch);
    inst->moveBefore(branch);
  }
}

namespace {
struct HoistCopies : ShaderPass<ir3::impl::HoistCopiesPassBase<HoistCopies>,
                                Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    SmallPtrSet<Block *, 4> edges = findBackEdges(shader.getBody());
    if (edges.empty())
      return success();
    FlatRegion flat(shader.getBody(), AdrenoMachine(&getContext(), target.gpu));
    codegen::LiveValues live(flat);
    for (auto [id, block] : llvm::enumerate(flat.blocks)) {
      if (block.successors.size() != 2)
        continue;
      unsigned back = edges.contains(flat.blocks[block.successors[1]].block);
      Block *edge = flat.blocks[block.successors[back]].block;
      if (!edges.contains(edge))
        continue;
      SmallVector<Value> wanted;
      for (uint32_t value :
           live.at(FlatRegion::exitOf(id), [](uint32_t) { return true; }))
        if (flat.isLiveIn(value, block.successors[!back]))
          wanted.push_back(flat.values[value].value);
      hoist(*edge, getUnits(wanted, target.gpu), target.gpu);
    }
    return success();
  }
};
} // namespace
