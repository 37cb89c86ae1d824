//===- PreambleOperands.cpp - Get consts into registers -------------------===//
//
// Nearly all of a preamble's operands are consts, and an instruction can read
// only one of its factors so. The other takes a `mov`. If it mirrors a uniform
// buffer, one `ldc` does the work of four moves, and runs beside the `ldc.k`
// that the moves would wait for.
//
//===----------------------------------------------------------------------===//

#include "PreambleOperands.h"

#include "Dialect/IR3/Utils/ConstFile.h"
#include "Instructions.h"

#include "llvm/ADT/MapVector.h"

using namespace ir3;
using mlir::OpOperand;

/// One of two consts needs a `mov`: the first in cat2 and the second in cat3.
/// Making that the higher one lets a product of matrices load only one of them.
static void orderConstFactors(InstOp inst) {
  if (!inst.getInfo().commutative || inst.getIndex())
    return;
  auto first = inst.getSource(0U).getDefiningOp<ConstOp>();
  auto second = inst.getSource(1).getDefiningOp<ConstOp>();
  if (first && second &&
      (first.getIndex() < second.getIndex()) == (inst.getInfo().category == 2))
    swapFirstSources(inst);
}

static uint32_t getDword(OpOperand *use) {
  return use->get().getDefiningOp<ConstOp>().getIndex();
}

/// Gives `uses`, which read one vec4 of the const file, an `ldc` of the same.
static void loadVec4(llvm::ArrayRef<OpOperand *> uses,
                     const adreno::ProgramInfo &info) {
  const adreno::ConstLayout &consts = info.consts;
  constexpr uint32_t mostInImmediate = 255;
  uint32_t first = ~0U, last = 0;
  for (uint32_t dword : llvm::map_range(uses, getDword)) {
    first = std::min(first, dword);
    last = std::max(last, dword);
  }
  auto range = llvm::find_if(consts.uboRanges, [&](const auto &each) {
    return !each.loadedByDriver && first - each.constOffset < each.bytes / 4;
  });
  if (first == last || range == consts.uboRanges.end())
    return;
  uint32_t vec4 = range->firstByte / 16 + (first - range->constOffset) / 4;
  if (std::max(vec4, range->slot) > mostInImmediate)
    return;

  mlir::OpBuilder builder(uses.front()->getOwner());
  Builder b(builder, uses.front()->getOwner()->getLoc());
  InstOp ldc =
      b.inst(adreno::Opcode::Ldc, Register::general(), last - first + 1,
             {b.imm(vec4), b.imm(first % 4), b.imm(range->slot)},
             {.count = uint16_t(last - first + 1),
              .bindless = range->bindless,
              .base = uint8_t(range->base)});
  ldc.desc().reorderable = true;
  ldc.desc().speculatable = isSpeculatable(*range, info);
  for (OpOperand *use : uses)
    use->set(ldc->getResult(getDword(use) - first));
}

void ir3::loadPreambleOperands(ShaderOp shader, const adreno::GPU &gpu) {
  llvm::SmallMapVector<uint32_t, llvm::SmallVector<OpOperand *, 16>, 4> moved;
  for (InstOp inst : shader.getPreamble().back().getOps<InstOp>()) {
    if (!isAlu(inst) || inst.getIndex())
      continue;
    orderConstFactors(inst);
    for (OpOperand &use : inst->getOpOperands()) {
      if (getPort(use.get()) == Port::Const && !getRegister(use.get()).half &&
          needsMove(use, gpu, getPort)) {
        moved[getDword(&use) / 4].push_back(&use);
        break;
      }
    }
  }
  for (const auto &uses : moved.values())
    loadVec4(uses, shader.getInfo());
}
