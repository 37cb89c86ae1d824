//===- ValueNames.cpp - Name each value, for the checker ------------------===//

#include "ValueNames.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace ir3;
using namespace ir3::codegen;

NameKeys::NameKeys(MLIRContext *context, const CheckedMachine &machine)
    : named(StringAttr::get(context, machine.dialect + ".named")),
      defines(StringAttr::get(context, machine.dialect + ".defines")),
      reads(StringAttr::get(context, machine.dialect + ".reads")),
      passes(StringAttr::get(context, machine.dialect + ".passes")) {}

MutableArrayRef<OpOperand>
codegen::getReadOperands(Operation *op, const CheckedMachine &machine) {
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  for (unsigned index = 0; index < op->getNumSuccessors(); ++index)
    operands = operands.drop_back(machine.getPassed(op, index).size());
  return operands;
}

namespace {
class Namer {
public:
  Namer(MLIRContext *context, const CheckedMachine &checked)
      : checked(checked), keys(context, checked), builder(context) {}

  void annotate(Operation *op) {
    if (checked.machine.isFree(op) || checked.keepsName(op))
      return;
    SmallVector<Attribute> read, defined, passed;
    for (OpOperand &operand : getReadOperands(op, checked))
      read.push_back(getName(operand.get()));
    for (Value result : op->getResults())
      defined.push_back(getName(result));
    for (auto [index, target] : llvm::enumerate(op->getSuccessors())) {
      NamedAttrList arguments;
      for (auto [argument, operand] :
           llvm::zip(target->getArguments(), checked.getPassed(op, index)))
        arguments.append(getName(argument), getName(operand));
      passed.push_back(arguments.getDictionary(op->getContext()));
    }
    for (auto [name, list] :
         {std::pair(keys.reads, &read), std::pair(keys.defines, &defined),
          std::pair(keys.passes, &passed)})
      if (!list->empty())
        op->setDiscardableAttr(name, builder.getArrayAttr(*list));
  }

private:
  StringAttr getName(Value value) {
    while (value.getDefiningOp() && checked.keepsName(value.getDefiningOp()))
      value = value.getDefiningOp()->getOperand(0);
    if (checked.machine.isFreeValue(value))
      return builder.getStringAttr(checked.getFreeName(value));
    unsigned number = numbers.try_emplace(value, numbers.size()).first->second;
    return builder.getStringAttr("v" + Twine(number));
  }

  const CheckedMachine &checked;
  NameKeys keys;
  Builder builder;
  DenseMap<Value, unsigned> numbers;
};
} // namespace

void codegen::nameValues(Operation *program, const CheckedMachine &machine,
                         uint32_t ownBytes) {
  eraseNames(program, machine);
  Namer namer(program->getContext(), machine);
  for (Region &region : program->getRegions())
    for (Operation &op : region.getOps())
      namer.annotate(&op);
  program->setDiscardableAttr(NameKeys(program->getContext(), machine).named,
                              Builder(program).getI64IntegerAttr(ownBytes));
}

std::optional<uint32_t> codegen::getOwnBytes(Operation *program,
                                             const CheckedMachine &machine) {
  auto bytes = program->getAttrOfType<IntegerAttr>(
      NameKeys(program->getContext(), machine).named);
  if (!bytes)
    return std::nullopt;
  return bytes.getValue().getLimitedValue(UINT32_MAX);
}

void codegen::eraseNames(Operation *program, const CheckedMachine &machine) {
  NameKeys keys(program->getContext(), machine);
  program->walk([&](Operation *op) {
    for (StringAttr key : {keys.named, keys.defines, keys.reads, keys.passes})
      op->removeDiscardableAttr(key);
  });
}
