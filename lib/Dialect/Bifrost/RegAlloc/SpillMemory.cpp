//===- SpillMemory.cpp - The loads and stores of spilled registers --------===//

#include "SpillMemory.h"

#include "Dialect/Bifrost/Analysis/Machine.h"
#include "Dialect/Bifrost/IR/Builder.h"

using namespace mlir;

namespace ir3::bifrost {

/// By the number of registers, less one.
static constexpr Opcode loads[] = {Opcode::LOAD_I32, Opcode::LOAD_I64,
                                   Opcode::LOAD_I96, Opcode::LOAD_I128};
static constexpr Opcode stores[] = {Opcode::STORE_I32, Opcode::STORE_I64,
                                    Opcode::STORE_I96, Opcode::STORE_I128};

SpillMemory::SpillMemory(MLIRContext *context, uint32_t ownBytes)
    : RunArea(std::size(loads)),
      dialect(*context->getLoadedDialect<BifrostDialect>()),
      mark(spillAttrName, UnitAttr::get(context)),
      start(llvm::alignTo(ownBytes, 4 * cellWords)) {}

Operation *SpillMemory::create(Opcode opcode, unsigned numResults,
                               uint32_t word, ValueRange values,
                               Operation *before) {
  OpBuilder builder(before);
  Builder b(builder,
            values.empty() ? before->getLoc() : values.front().getLoc(),
            dialect);
  InstOp access = b.message(opcode, numResults, {b.imm(getEnd(word)), b.imm(0)},
                            values, Modifiers().setSegment(Segment::Tl));
  access->setDiscardableAttrs(mark);
  return access;
}

Operation *SpillMemory::store(ValueRange values, uint32_t word,
                              Operation *before) {
  return create(stores[values.size() - 1], 0, word, values, before);
}

Operation *SpillMemory::load(unsigned count, uint32_t word, Operation *before) {
  return create(loads[count - 1], count, word, {}, before);
}

std::optional<uint32_t> SpillMemory::findWord(Operation *op) const {
  if (!op->getDiscardableAttr(mark.getName()) || !op->getNumOperands())
    return std::nullopt;
  // One that was there before is the shader's own by now.
  uint32_t address = getImmediate(op->getOperand(0)).value_or(0);
  return address < start ? std::nullopt : std::optional((address - start) / 4);
}

} // namespace ir3::bifrost
