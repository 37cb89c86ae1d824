//===- Fold.cpp - Combine neighbouring instructions -----------------------===//
//
// Selection gives each nir op instructions of its own, but one instruction can
// often do the work of several: its sources take modifiers, its result can be
// saturated or converted, and cat3 does two things at once.
//
// Blocks are laid out with definitions before their uses, so one forward walk
// meets each instruction after its sources have their final form.
//
// Requires: the phase `selected`, and no dead code, since rules count uses.
// Cost:     two walks.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Folder.h"

namespace ir3 {
#define GEN_PASS_DEF_FOLD
#include "Dialect/IR3/Transforms/Passes.h.inc"
} // namespace ir3

using namespace ir3;

bool ir3::isPlainAlu(InstOp inst) {
  unsigned category = inst.getInfo().category;
  return category >= 1 && category <= 4 && inst->getNumResults() == 1 &&
         inst->getNumOperands() && !inst.desc().numTied &&
         !inst.fields().repeat && !inst.desc().isRelative() && isMovable(inst);
}

InstOp ir3::getPlainProducer(Value value) {
  auto inst = value.getDefiningOp<InstOp>();
  return inst && isPlainAlu(inst) ? inst : nullptr;
}

Builder Folder::before(mlir::Operation *op) {
  builder.setInsertionPoint(op);
  return {builder, op->getLoc(), dialect};
}

InstOp Folder::replace(InstOp inst, Value value) {
  inst->getResult(0).replaceAllUsesWith(value);
  eraseIfDead(inst->getResult(0));
  return value.getDefiningOp<InstOp>();
}

void Folder::setSource(InstOp inst, unsigned slot, const Source &source) {
  Value old = inst.getSource(slot);
  inst.setSource(slot, source);
  eraseIfDead(old);
}

void Folder::eraseIfDead(Value value) {
  llvm::SmallVector<InstOp, 4> dead;
  auto consider = [&](Value candidate) {
    auto inst = candidate.getDefiningOp<InstOp>();
    if (inst && inst->use_empty() && inst.getInfo().category <= 4 &&
        isRemovable(inst))
      dead.push_back(inst);
  };
  consider(value);
  while (!dead.empty()) {
    InstOp inst = dead.pop_back_val();
    for (mlir::OpOperand &operand : inst->getOpOperands()) {
      Value source = operand.get();
      operand.drop();
      consider(source);
    }
    inst.erase();
  }
}

using Rule = InstOp (*)(InstOp, Folder &);

static constexpr Rule combiningRules[] = {
    foldModifiers,       foldNarrowedConst, foldSaturation,
    foldNegatedProduct,  foldConversion,    foldZeroTest,
    foldSelectCondition, fuseMultiplyAdd,   fuseShiftAndMask};

/// These would hide an instruction from the others, and so run afterwards.
static constexpr Rule operandRules[] = {commuteMiddleSource, foldRelativeConst};

static void apply(llvm::ArrayRef<Rule> rules, mlir::Region &region,
                  Folder &folder) {
  for (mlir::Block &block : region) {
    for (mlir::Operation &op : llvm::make_early_inc_range(block)) {
      auto inst = llvm::dyn_cast<InstOp>(op);
      if (inst && inst.desc().isRelative())
        folder.latestIndex = inst.getIndex();
      while (inst && isPlainAlu(inst) && !inst->use_empty()) {
        InstOp changed;
        for (Rule rule : rules)
          if ((changed = rule(inst, folder)))
            break;
        inst = changed;
      }
    }
  }
}

namespace {
struct FoldPass : ShaderPass<impl::FoldBase<FoldPass>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader,
                                  const Target &target) override {
    Folder folder(&getContext(), target.gpu);
    narrowColors(shader, folder);
    for (mlir::Region &region : shader->getRegions()) {
      apply(combiningRules, region, folder);
      apply(operandRules, region, folder);
    }
    return mlir::success();
  }
};
} // namespace
