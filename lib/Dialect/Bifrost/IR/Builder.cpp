//===- Builder.cpp - Create bifrost ops -----------------------------------===//

#include "Dialect/Bifrost/IR/Builder.h"

using namespace mlir;

namespace ir3::bifrost {

/// Takes a third of the time of `Op::create`, which has an OperationState.
template <typename Op>
static Value createFree(Builder &b, typename Op::Properties properties) {
  auto name = *RegisteredOperationName::lookup(TypeID::get<Op>(),
                                               b.builder.getContext());
  return b.builder
      .insert(Operation::create(b.loc, name, b.type(), {}, NamedAttrList(),
                                &properties, {}, 0))
      ->getResult(0);
}

Value Builder::imm(uint32_t bits) { return createFree<ImmOp>(*this, {bits}); }

Value Builder::uniform(unsigned word) {
  return createFree<UniformOp>(*this, {word});
}

Value Builder::special(Special which, bool high) {
  return SpecialOp::create(builder, loc, type(),
                           Source::special(which, high).value);
}

Value Builder::undef(Register reg) {
  return UndefOp::create(builder, loc, type(reg));
}

Value Builder::preload(unsigned number) {
  Block &entry = builder.getInsertionBlock()->getParent()->front();
  for (Operation &op : entry) {
    auto preload = dyn_cast<PreloadOp>(op);
    if (preload && preload.getNumber() == number)
      return preload;
    if (!preload && !isFree(&op))
      break;
  }
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(&entry);
  return PreloadOp::create(builder, loc, type(), number);
}

static SmallVector<Value, 12>
takeSources(Opcode opcode, ArrayRef<Operand> sources, Modifiers &modifiers) {
  SmallVector<Value, 12> values;
  for (const Operand &source : sources) {
    if (source.modifiers)
      modifiers.setOfSource(values.size(), source.modifiers);
    values.push_back(source.value);
  }
  if (!modifiers.empty())
    modifiers = canonicalize(opcode, modifiers);
  return values;
}

InstOp Builder::create(Opcode opcode, unsigned numResults,
                       ArrayRef<Operand> sources, InstDesc desc,
                       ValueRange staging, ValueRange secondStaging) {
  assert(sources.size() == shapeOf(opcode).numSources && "wrong source count");
  SmallVector<Value, 12> operands =
      takeSources(opcode, sources, desc.modifiers);
  llvm::append_range(operands, staging);
  llvm::append_range(operands, secondStaging);
  desc.numSecondStaging = secondStaging.size();
  InstOp::Properties properties{desc};
  return InstOp(builder.insert(
      Operation::create(loc, dialect.getOperationName(opcode),
                        SmallVector<Type, 8>(numResults, type()), operands,
                        NamedAttrList(), &properties, {}, 0)));
}

Value Builder::mov(Value value, Register result) {
  Value copy = alu(Opcode::MOV_I32, {value});
  copy.setType(type(result));
  return copy;
}

InstOp Builder::atomic(AtomicOp operation, Pair address, Value operand,
                       bool returns) {
  Modifiers modifiers = Modifiers().setAtomicOp(operation);
  if (!operand)
    return message(returns ? Opcode::ATOM_C1_RETURN_I32 : Opcode::ATOM_C1_I32,
                   returns ? 2 : 0, {address[0], address[1]}, {}, modifiers);
  return message(returns ? Opcode::ATOM_C_RETURN_I32 : Opcode::ATOM_C_I32,
                 returns ? 2 : 0, {address[0], address[1], operand}, operand,
                 modifiers);
}

static Builder::Pair getResults(InstOp pair) {
  return {pair->getResult(0), pair->getResult(1)};
}

Builder::Pair Builder::segmentAddress(Segment segment, Value offset) {
  return getResults(create(Opcode::SEG_ADD, 2, {offset, imm(0)},
                           {Modifiers().setSegment(segment)}));
}

Builder::Pair Builder::cubeFace(Operand x, Operand y, Operand z) {
  return getResults(create(Opcode::CUBEFACE1, 2, {x, y, z}));
}

GotoOp Builder::jump(Block *target, ValueRange arguments) {
  return GotoOp::create(builder, loc, arguments, target);
}

BranchOp Builder::branch(Opcode opcode, ArrayRef<Operand> sources,
                         const Modifiers &modifiers, Block *taken,
                         ValueRange takenArguments, Block *otherwise,
                         ValueRange otherwiseArguments) {
  InstDesc desc{modifiers};
  SmallVector<Value, 12> values = takeSources(opcode, sources, desc.modifiers);
  return BranchOp::create(builder, loc, values, takenArguments,
                          otherwiseArguments, opcode, desc, detail::Place(),
                          taken, otherwise);
}

BranchOp Builder::branch(Operand condition, Block *ifTrue,
                         ValueRange trueArguments, Block *ifFalse,
                         ValueRange falseArguments) {
  return branch(Opcode::BRANCHZ_I16,
                condition.modifiers ? condition : half(condition, 0),
                Modifiers().setCondition(Condition::Eq), ifFalse,
                falseArguments, ifTrue, trueArguments);
}

} // namespace ir3::bifrost
