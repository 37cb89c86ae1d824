//===- Sources.cpp - What an op's sources ask of a tuple ------------------===//

#include "Dialect/Bifrost/IR/Sources.h"

using namespace mlir;

namespace ir3::bifrost {

FAUUse getImpliedFAUUse(Opcode opcode) {
  FAUUse use;
  if (opcode == Opcode::ATEST)
    use.pair = Source::special(Special::AtestDatum);
  else if (infoOf(opcode).isBranch)
    use.target = Source::target(0);
  return use;
}

static bool addToInstruction(FAUUse &use, Opcode opcode, Unit unit,
                             unsigned index, Source source) {
  const OpcodeInfo &info = infoOf(opcode);
  bool isOwnZero = source.kind == Source::Zero && unit == Unit::FMA &&
                   info.allows(unit, index, Route::Stage);
  return isOwnZero || (info.allows(unit, index, Route::FAULow) &&
                       use.add(source, opcode, unit, index));
}

bool addFAUSource(FAUUse &use, Opcode opcode, Unit unit, unsigned index,
                  Source source) {
  const Shape &shape = shapeOf(opcode);
  if (!shape.isPair)
    return !(opcode == Opcode::ATEST && index == 0) &&
           addToInstruction(use, opcode, unit, index, source);
  FAUUse both = use;
  if (index < infoOf(shape.fma).numSources &&
      !addToInstruction(both, shape.fma, Unit::FMA, index, source))
    return false;
  for (unsigned i = 0; i < infoOf(shape.add).numSources; ++i)
    if (shape.addSources[i] == index &&
        !addToInstruction(both, shape.add, Unit::ADD, i, source))
      return false;
  use = both;
  return true;
}

bool addFAUUse(FAUUse &use, const FAUUse &other) {
  auto add = [&](Source source) {
    return use.add(source, Opcode::MOV_I32, Unit::ADD, 0);
  };
  for (unsigned i = 0; i < other.numLiterals; ++i)
    if (!add(Source::literal(other.literals[i])))
      return false;
  return add(other.pair) && add(other.target) &&
         (!other.zero || add(Source::zero()));
}

static bool isSameSource(Value a, Value b) {
  return a == b || (isFree(a) && getSource(a) == getSource(b));
}

bool canRunOn(InstOp inst, Unit unit) {
  Opcode opcode = inst.getOpcode();
  const Modifiers &modifiers = inst.modifiers();
  return inst.getInfo().runsOn(unit) && canEncode(opcode, unit, modifiers) &&
         !(modifiers.abs(1) &&
           isSameSource(inst.getSource(0), inst.getSource(1)) &&
           needsDistinctSources(opcode, unit, modifiers));
}

std::optional<Condition> getOpposite(Opcode opcode, Condition condition) {
  using enum Condition;
  if (condition == Eq || condition == Ne)
    return condition == Eq ? Ne : Eq;
  // With a NaN, neither a < b nor a >= b holds.
  if (infoOf(opcode).type.kind == OpcodeType::Float)
    return std::nullopt;
  if (condition == Lt || condition == Ge)
    return condition == Lt ? Ge : Lt;
  return condition == Gt ? Le : Gt;
}

InstOp findStageReader(InstOp inst) {
  Operation *next = inst->getNextNode();
  while (next && isFree(next))
    next = next->getNextNode();
  auto reader = dyn_cast_if_present<InstOp>(next);
  if (!reader || inst->getNumResults() != 1 || inst->use_empty() ||
      !llvm::all_of(inst->getUsers(),
                    [&](Operation *user) { return user == next; }))
    return nullptr;

  FAUUse fau;
  llvm::SmallPtrSet<Value, 2 * maxSources> ports;
  for (auto [op, unit] :
       {std::pair(inst, Unit::FMA), std::pair(reader, Unit::ADD)}) {
    Opcode opcode = op.getOpcode();
    if (op.desc().unit != unit || op.isPair() || takesMessageSlot(opcode) ||
        op.modifiers().flushToZero() || !canRunOn(op, unit))
      return nullptr;
    FAUUse own;
    for (auto [index, value] : llvm::enumerate(op.getSources())) {
      Source source = getSource(value);
      if (value == inst->getResult(0)) {
        if (!canReadStage(opcode, op.modifiers(), index, GPU()) ||
            !canReadPrevious(opcode, unit, index))
          return nullptr;
      } else if (source.kind == Source::Register) {
        ports.insert(value);
      } else if (source.kind != Source::Ignored &&
                 !addFAUSource(own, opcode, unit, index, source)) {
        return nullptr;
      }
    }
    if (unit == Unit::FMA)
      fau = own;
    else if (!addFAUUse(fau, own))
      return nullptr;
  }
  constexpr unsigned readPorts = 3;
  return ports.size() <= readPorts ? reader : nullptr;
}

} // namespace ir3::bifrost
