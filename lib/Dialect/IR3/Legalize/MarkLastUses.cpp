//===- MarkLastUses.cpp - Add (ei), (eq) and (ul) -------------------------===//
//
// A wave holds varying storage, helper lanes and a0.x until it says otherwise.
// Giving up the first two lets other waves start sooner and saves the helpers'
// memory traffic.
//
// Requires: phase `linear`.
// Ensures:  the record says which helper lanes the shader needs.
// Cost:     three walks.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Timing.h"
#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Legalize/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_MARKLASTUSESPASS
#include "Dialect/IR3/Legalize/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using adreno::HelperLanes;
using adreno::Opcode;

using Blocks = llvm::iterator_range<Region::iterator>;

/// The blocks after the preamble.
static Blocks getMainBlocks(Region &region) {
  for (Block &block : region)
    if (auto last = dyn_cast_if_present<InstOp>(block.back().getPrevNode());
        last && last.getOpcode() == Opcode::Shpe)
      return {std::next(block.getIterator()), region.end()};
  return region.getBlocks();
}

/// The first instruction at or after `op` in the layout, if there is one.
static InstOp findNext(Operation *op) {
  while (op && !isa<InstOp>(op)) {
    Block *next = op->getBlock()->getNextNode();
    op = op->getNextNode() ? op->getNextNode()
         : next            ? &next->front()
                           : nullptr;
  }
  return cast_if_present<InstOp>(op);
}

static void markAddressUses(Block &block) {
  Value later;
  for (Operation &op : llvm::reverse(block))
    if (auto inst = dyn_cast<InstOp>(op); inst && inst.getIndex())
      inst.fields().ul =
          std::exchange(later, inst.getIndex()) != inst.getIndex();
}

/// All lanes must pass the mark, and before any is killed. If that cannot be,
/// `end` frees the storage.
static void markLastFetch(Blocks blocks, const adreno::ProgramInfo &info,
                          const adreno::GPU &gpu) {
  Block &first = *blocks.begin();
  InstOp last;
  bool isMasked = false, isKilled = false;
  for (Block &block : blocks)
    for (InstOp inst : block.getOps<InstOp>()) {
      Opcode opcode = inst.getOpcode();
      isKilled |= opcode == Opcode::Kill;
      if (opcode == Opcode::Predt || opcode == Opcode::Predf ||
          opcode == Opcode::Prede)
        isMasked = opcode != Opcode::Prede;
      if (!(inst.getInfo().reads & adreno::VaryingMemory))
        continue;
      if (&block != &first || isMasked || isKilled || inst.fields().ei)
        return;
      last = inst;
    }
  if (!last && info.prefetches.empty())
    return;
  if (last && (last.getOpcode() == Opcode::BaryF ||
               (last.getOpcode() == Opcode::FlatB && !gpu.flatEndInputQuirk))) {
    last.fields().ei = true;
    return;
  }

  // A fetch of nothing carries the mark.
  InstOp next = last ? nullptr : findNext(&first.front());
  OpBuilder builder(last ? last->getNextNode() : &first.front());
  ir3::Builder b(builder, last ? last.getLoc() : first.front().getLoc());
  std::array<Value, 2> ij = {b.undef(Register::general().withId(0)),
                             b.undef(Register::general().withId(1))};
  InstDesc desc;
  desc.fields.ei = true;
  desc.fields.jp = next && next.fields().jp;
  b.create(Opcode::BaryF, {}, {b.imm(0), ArrayRef<Value>(ij)}, desc);
}

static HelperLanes getNeededHelpers(InstOp inst) {
  if (!inst.getInfo().needsHelpers || inst.getInfo().category != 5)
    return HelperLanes::None;
  return llvm::is_contained({Opcode::Sam, Opcode::Samb, Opcode::Getlod,
                             Opcode::Dsx, Opcode::Dsy},
                            inst.getOpcode())
             ? HelperLanes::Coarse
             : HelperLanes::FullQuad;
}

/// Whether the result could change if the helpers were gone.
static bool seesHelpers(InstOp inst, const adreno::GPU &gpu) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  return info.needsHelpers || (info.convergent && info.category != 7) ||
         (info.category == 1 && getPipe(inst, gpu) == Pipe::Short);
}

/// The first instruction that no path leads from to `user`, if there is one.
static InstOp findSuccessor(InstOp user, Blocks blocks) {
  llvm::SmallPtrSet<Block *, 16> passed;
  Block *last = nullptr;
  bool found = false;
  for (Block &block : blocks) {
    if (!found)
      passed.insert(&block);
    found |= &block == user->getBlock();
    if (found && llvm::any_of(block.getSuccessors(), [&](Block *target) {
          return passed.contains(target);
        }))
      last = &block;
  }
  if (!last && user.getInfo().isBranch)
    last = user->getBlock();
  return findNext(last ? &last->back() : user->getNextNode());
}

static void endHelpers(Blocks blocks, adreno::ProgramInfo &info,
                       const adreno::GPU &gpu) {
  adreno::FragmentState &state = info.fragment;
  if (!info.prefetches.empty())
    state.helpers = std::max(state.helpers, HelperLanes::Coarse);
  InstOp lastUser;
  bool accessesMemoryLater = false;
  for (Block &block : blocks)
    for (InstOp inst : block.getOps<InstOp>()) {
      if (inst.fields().eq)
        return;
      state.helpers = std::max(state.helpers, getNeededHelpers(inst));
      accessesMemoryLater |=
          inst.getInfo().timing == adreno::Timing::SYProducer;
      if (seesHelpers(inst, gpu)) {
        lastUser = inst;
        accessesMemoryLater = false;
      }
    }

  state.helpersEndAfterPrefetch = !lastUser && !info.prefetches.empty();
  // Helpers ride along in the ALU for nothing, and the mark takes a slot.
  if (!lastUser || state.helpers == HelperLanes::None || !accessesMemoryLater ||
      !gpu.hasHelperEnd)
    return;
  if (InstOp next = findSuccessor(lastUser, blocks)) {
    OpBuilder builder(next);
    InstDesc desc;
    desc.fields.eq = true;
    desc.fields.jp = std::exchange(next.fields().jp, false);
    ir3::Builder(builder, next.getLoc()).create(Opcode::Nop, {}, {}, desc);
  }
}

namespace {
struct MarkLastUses
    : ShaderPass<ir3::impl::MarkLastUsesPassBase<MarkLastUses>, Phase::Linear> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    llvm::for_each(shader.getBody(), markAddressUses);
    if (shader.getInfo().stage == adreno::Stage::Fragment) {
      Blocks blocks = getMainBlocks(shader.getBody());
      markLastFetch(blocks, shader.getInfo(), target.gpu);
      endHelpers(blocks, shader.getMutableInfo(), target.gpu);
    }
    return success();
  }
};
} // namespace
