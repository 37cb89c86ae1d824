//===- FormRepeats.cpp - Merge like instructions into (rptN) --------------===//
//
// A repeated instruction takes as many slots as its parts, but one word of the
// instruction cache. Only neighbours with no wait between them are merged, so
// each read and write stays in its slot and legal code stays legal.
//
// Requires: phase `legal`.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Timing.h"
#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Legalize/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_FORMREPEATSPASS
#include "Dialect/IR3/Legalize/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using adreno::Opcode;

static constexpr unsigned largestGroup = 4;

static bool canRepeat(InstOp inst, const adreno::GPU &gpu) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  return info.allowsRepeat && info.timing == adreno::Timing::Alu &&
         inst->getNumResults() == 1 &&
         getRegister(inst->getResult(0)).isGeneral() && !inst.fields().repeat &&
         !inst.fields().nops && !inst.desc().isRelative() &&
         (!info.reads ||
          (inst.getOpcode() == Opcode::BaryF && gpu.hasRptBaryF));
}

/// How far `second` lies after `first`, if both are of one kind.
static std::optional<int64_t> getDistance(Value first, Value second) {
  Register a = getRegister(first), b = getRegister(second);
  if (a.file != b.file || a.half != b.half)
    return std::nullopt;
  if (a.isAllocated() && b.isAllocated())
    return b.id - a.id;
  if (auto x = getImmediate(first), y = getImmediate(second); x && y)
    return int64_t(*y) - *x;
  auto x = first.getDefiningOp<ConstOp>(), y = second.getDefiningOp<ConstOp>();
  if (x && y)
    return int64_t(y.getIndex()) - x.getIndex();
  return std::nullopt;
}

static bool continues(ArrayRef<InstOp> group, InstOp inst) {
  InstOp first = group.front();
  int64_t size = group.size();
  if (inst.getOpcode() != first.getOpcode() || size == largestGroup ||
      InstOp(group.back()).fields().ei ||
      getDistance(first->getResult(0), inst->getResult(0)) != size)
    return false;
  adreno::Fields fields = first.fields();
  fields.ss = fields.sy = fields.jp = false;
  fields.ei = inst.fields().ei;
  if (fields != inst.fields() || first.desc().sources != inst.desc().sources)
    return false;

  for (unsigned slot = 0; slot < inst.getInfo().numSrcs; ++slot) {
    Value start = first.getSource(slot), value = inst.getSource(slot);
    if (!start)
      continue;
    if (llvm::is_contained(group, value.getDefiningOp()))
      return false;
    // Of immediates, only a varying's location can step.
    bool canStep = getImmediate(start) ? inst.getOpcode() == Opcode::BaryF
                                       : inst.getRun(slot).size() == 1 &&
                                             !getRegister(start).isShared();
    std::optional<int64_t> distance = getDistance(start, value);
    bool steps =
        size == 1 ? distance == 1
                  : getDistance(start, InstOp(group[1]).getSource(slot)) == 1;
    if (distance != (steps ? size : 0) || (steps && !canStep))
      return false;
  }
  return true;
}

static void merge(MutableArrayRef<InstOp> group) {
  InstOp first = group.front(), last = group.back();
  unsigned numSources = first.getInfo().numSrcs;
  SmallVector<SmallVector<Value, largestGroup>, 3> runs(numSources);
  SmallVector<Source, 3> sources;
  for (auto [slot, run] : llvm::enumerate(runs)) {
    Modifiers modifiers = first.modifiers(slot);
    llvm::append_range(run, first.getRun(slot));
    modifiers.advance =
        !run.empty() && getDistance(run.front(), last.getSource(slot)) != 0;
    if (modifiers.advance)
      for (InstOp inst : group.drop_front())
        run.push_back(inst.getSource(slot));
    sources.emplace_back(ArrayRef(run), modifiers);
  }

  InstDesc desc = first.desc();
  desc.fields.repeat = group.size() - 1;
  desc.fields.ei = last.fields().ei;
  auto results = llvm::map_to_vector<largestGroup>(
      group, [](InstOp inst) { return getRegister(inst->getResult(0)); });
  OpBuilder builder(last);
  InstOp merged = ir3::Builder(builder, first.getLoc())
                      .create(first.getOpcode(), results, sources, desc);
  for (auto [inst, result] : llvm::zip(group, merged->getResults())) {
    inst->getResult(0).replaceAllUsesWith(result);
    inst.erase();
  }
}

namespace {
struct FormRepeats
    : ShaderPass<ir3::impl::FormRepeatsPassBase<FormRepeats>, Phase::Legal> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    SmallVector<InstOp, largestGroup> group;
    auto flush = [&] {
      if (group.size() > 1)
        merge(group);
      group.clear();
    };
    for (Block &block : shader.getBody()) {
      for (InstOp inst : block.getOps<InstOp>()) {
        bool repeats = canRepeat(inst, target.gpu);
        if (!group.empty() && !(repeats && continues(group, inst)))
          flush();
        if (repeats)
          group.push_back(inst);
      }
      flush();
    }
    return success();
  }
};
} // namespace
