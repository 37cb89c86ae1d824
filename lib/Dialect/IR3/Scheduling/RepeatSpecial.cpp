//===- RepeatSpecial.cpp - Issue like special functions as one ------------===//
//
// A special function fills no delay slot, so several in a row wait for their
// sources one by one. As one repeated instruction they wait once, since each
// part reads a slot after the one before:
//
//   (rpt2)mul.f r0.x, (r)r0.x, c0.x        (rpt2)mul.f r0.x, (r)r0.x, c0.x
//   (rpt3)nop                              (rpt3)nop
//   exp2 r1.x, r0.x                  ->    (rpt2)exp2 r1.x, (r)r0.x
//   nop
//   exp2 r1.y, r0.y
//   nop
//   exp2 r1.z, r0.z
//
// That needs consecutive registers, so it is decided before allocation, and
// only where no other instruction wants those values in another run.
//
// Requires: phase `pinned`, and the order of `ir3-schedule`.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Timing.h"
#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Scheduling/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_REPEATSPECIALPASS
#include "Dialect/IR3/Scheduling/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

static constexpr unsigned largestGroup = 4, specialCategory = 4;
/// A source that was written this many instructions ago needs no nop.
static constexpr unsigned delay = 6;

using Group = SmallVector<InstOp, largestGroup>;

/// Whether `user` takes its operands in any registers.
static bool isLenient(Operation *user) {
  auto inst = dyn_cast<InstOp>(user);
  return inst && !inst.fields().repeat && !inst.desc().numTied &&
         !inst.desc().isRelative() &&
         llvm::all_of(inst.desc().sources,
                      [](SourceShape source) { return source.size <= 1; });
}

static bool canRepeat(InstOp inst) {
  if (!inst.getInfo().allowsRepeat || !isLenient(inst) ||
      !getRegister(inst->getResult(0)).isGeneral())
    return false;
  Value source = inst.getSource(0U);
  auto writer = source.getDefiningOp<InstOp>();
  return writer && writer->getBlock() == inst->getBlock() &&
         writer.getInfo().category < specialCategory &&
         writer->getNumResults() == 1 && !writer.desc().numTied &&
         !writer.isCopy() && getRegister(source).isGeneral() &&
         llvm::all_of(source.getUsers(), isLenient);
}

static bool continues(const Group &group, InstOp inst) {
  InstOp first = group.front();
  return group.size() < largestGroup && inst.getOpcode() == first.getOpcode() &&
         inst.fields() == first.fields() &&
         inst.desc().sources == first.desc().sources &&
         inst->getResultTypes() == first->getResultTypes() &&
         inst->getOperandTypes() == first->getOperandTypes() &&
         llvm::none_of(
             group,
             [&](InstOp other) {
               return other.getSource(0U) == inst.getSource(0U);
             });
}

/// Whether some source but the first would be waited for.
static bool savesNops(const Group &group) {
  unsigned recent = 0, age = 0;
  for (Operation *op = group.front()->getPrevNode(); op && age < delay;
       op = op->getPrevNode()) {
    age += !isFree(op);
    recent += llvm::any_of(group, [&](InstOp inst) {
      return inst.getSource(0U).getDefiningOp() == op;
    });
  }
  return recent > 1;
}

/// Puts the group in the order of the outputs that its results are, if they
/// are. Returns false if some other run wants one of them.
static bool arrange(Group &group) {
  SmallVector<std::pair<unsigned, InstOp>, largestGroup> outputs;
  for (InstOp inst : group)
    for (OpOperand &use : inst->getUses())
      if (isa<ExitOp>(use.getOwner()) && inst->hasOneUse())
        outputs.emplace_back(use.getOperandNumber(), inst);
      else if (!isLenient(use.getOwner()))
        return false;
  if (outputs.empty())
    return true;
  llvm::sort(outputs, llvm::less_first());
  if (outputs.size() != group.size() ||
      outputs.back().first - outputs.front().first >= group.size())
    return false;
  group = Group(llvm::make_second_range(outputs));
  return true;
}

static void merge(Group &group) {
  Operation *next = group.back()->getNextNode();
  if (!savesNops(group) || !arrange(group))
    return;
  InstOp first = group.front();
  auto run = llvm::map_to_vector<largestGroup>(
      group, [](InstOp inst) { return inst.getSource(0U); });
  Modifiers modifiers = first.modifiers(0);
  modifiers.advance = true;
  InstDesc desc = first.desc();
  desc.fields.repeat = group.size() - 1;
  SmallVector<Register, largestGroup> results(group.size(),
                                              getRegister(first->getResult(0)));
  OpBuilder builder(next);
  InstOp merged = ir3::Builder(builder, first.getLoc())
                      .create(first.getOpcode(), results,
                              Source(ArrayRef(run), modifiers), desc);
  for (auto [inst, result] : llvm::zip(group, merged->getResults())) {
    inst->getResult(0).replaceAllUsesWith(result);
    inst.erase();
  }
}

namespace {
struct RepeatSpecial
    : ShaderPass<ir3::impl::RepeatSpecialPassBase<RepeatSpecial>,
                 Phase::Pinned> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    Group group;
    auto flush = [&] {
      if (group.size() > 1)
        merge(group);
      group.clear();
    };
    for (Block &block : shader.getBody()) {
      for (InstOp inst : block.getOps<InstOp>()) {
        bool isSpecial = inst.getInfo().category == specialCategory;
        if (!group.empty() && !(isSpecial && continues(group, inst)))
          flush();
        if (isSpecial && canRepeat(inst))
          group.push_back(inst);
        else
          flush();
      }
      flush();
    }
    return success();
  }
};
} // namespace
