//===- Parts.cpp - Reading and writing an instruction by number -----------===//

#include "Tables.h"
#include "llvm/Support/ErrorHandling.h"

using namespace adreno;
using namespace adreno::tables;

void Parts::set(Part part, int32_t value) {
  switch (part.member) {
  case Member::Field:
    instruction.fields.set(Field(part.index), value);
    return;
  case Member::Value:
    operand(part.index).value = value;
    return;
  case Member::Kind:
    operand(part.index).kind = OperandKind(value);
    return;
  case Member::Half:
    operand(part.index).half = value;
    return;
  case Member::Neg:
    operand(part.index).neg = value;
    return;
  case Member::Abs:
    operand(part.index).abs = value;
    return;
  case Member::Invert:
    operand(part.index).invert = value;
    return;
  case Member::Advance:
    operand(part.index).advance = value;
    return;
  case Member::Last:
    operand(part.index).last = value;
    return;
  case Member::HalfSources:
    halfSources = value;
    return;
  case Member::Converts:
    instruction.dsts[0].half =
        !instruction.dsts[0].isPredicate() && halfSources != bool(value);
    return;
  case Member::SameTypes:
  case Member::Generation:
    llvm_unreachable("the part cannot be set");
  }
}

void Parts::deriveHalfSources() {
  const Operand &first = instruction.srcs[0];
  const Operand &second = instruction.srcs[1];
  if (first.isImmediate() && !second.isNone())
    halfSources = second.half || (second.isImmediate() && first.half);
  else
    halfSources = first.half || first.isNone();
}

bool Parts::isHalfBy(SizeRule rule) const {
  const Fields &fields = instruction.fields;
  switch (rule) {
  case SizeRule::Full:
    return false;
  case SizeRule::Half:
    return true;
  case SizeRule::Sources:
    return halfSources;
  case SizeRule::Type:
    return isHalf(fields.type);
  case SizeRule::MoveSource:
    return isHalf(fields.srcType) || fields.srcType == Type::U8In32;
  case SizeRule::MoveResult:
    return isHalf(fields.type) || fields.type == Type::U8In32;
  }
  llvm_unreachable("not a rule");
}

namespace {
#include "ISA/Layouts.inc"
#include "ISA/Syntaxes.inc"
} // namespace

const Layout &tables::layoutOf(Opcode opcode) {
  return opcodeLayouts[unsigned(opcode)];
}

llvm::ArrayRef<LayoutItem> tables::itemsOf(const Layout &layout) {
  return {layoutItems + layout.firstItem, layout.numItems};
}

llvm::ArrayRef<Layout> tables::casesOf(const LayoutItem &oneOf) {
  return {layoutCases + oneOf.argument, oneOf.count};
}

llvm::ArrayRef<int32_t> tables::valuesOf(const LayoutItem &index) {
  return {layoutValues + index.argument, index.count};
}

const Step *tables::syntaxOf(Opcode opcode) {
  return syntaxSteps + firstSteps[unsigned(opcode)];
}

llvm::ArrayRef<Stem> tables::stems() { return opcodeStems; }

bool tables::caseHolds(const Step *start, const Parts &parts) {
  for (const Step *test = start + 1; test->isTest(); ++test)
    if (test->kind == StepKind::Present
            ? parts.operand(test->part.index).isNone()
            : parts.get(test->part) != test->value)
      return false;
  return true;
}
