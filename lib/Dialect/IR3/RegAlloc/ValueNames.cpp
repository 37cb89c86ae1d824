//===- ValueNames.cpp - Name each value, for the allocation checker -------===//
//
// A copy gets no name of its own, since the allocator may drop or repeat it:
// its users read the name of its source.
//
// Requires: phase `pinned`.
// Ensures:  only attributes change.
//
//===----------------------------------------------------------------------===//

#include "ValueNames.h"

#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_NAMEVALUESPASS
#include "Dialect/IR3/RegAlloc/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

std::string names::getFreeName(Value value) {
  std::string size = getRegister(value).half ? "half " : "";
  if (std::optional<uint32_t> bits = getImmediate(value))
    return size + "imm " + std::to_string(*bits);
  if (auto constant = value.getDefiningOp<ConstOp>())
    return size + "const " + std::to_string(constant.getIndex());
  return undefined.str();
}

bool names::isMove(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst || !inst.isCopy())
    return false;
  Register to = getRegister(op->getResult(0));
  return (to.isGeneral() || to.isShared()) &&
         to.half == getRegister(op->getOperand(0)).half &&
         to.half == adreno::isHalf(inst.fields().type);
}

MutableArrayRef<OpOperand> names::getReadOperands(Operation *op) {
  if (auto branch = dyn_cast<BranchOp>(op))
    return op->getOpOperands().take_front(branch.getConditions().size());
  return isa<GotoOp>(op) ? MutableArrayRef<OpOperand>() : op->getOpOperands();
}

void names::erase(ShaderOp shader) {
  shader->walk([](Operation *op) {
    for (StringRef name : {named, defines, reads, passes})
      op->removeDiscardableAttr(name);
  });
}

/// A cell changes, and a move to a shared register picks one lane's value.
static bool keepsName(Operation *op) {
  if (!names::isMove(op) || usesCell(op))
    return false;
  Value source = op->getOperand(0);
  return isFree(source) || getRegister(source).isShared() ||
         getRegister(op->getResult(0)).isGeneral();
}

namespace {
class Namer {
public:
  explicit Namer(MLIRContext *context) : builder(context) {}

  void annotate(Operation *op) {
    if (isFree(op) || keepsName(op))
      return;
    SmallVector<Attribute> read, defined, passed;
    for (OpOperand &operand : names::getReadOperands(op))
      read.push_back(getName(operand.get()));
    for (Value result : op->getResults())
      defined.push_back(getName(result));
    for (auto [index, target] : llvm::enumerate(op->getSuccessors())) {
      NamedAttrList arguments;
      for (auto [argument, operand] :
           llvm::zip(target->getArguments(), getSuccessorArguments(op, index)))
        arguments.append(getName(argument), getName(operand.get()));
      passed.push_back(arguments.getDictionary(op->getContext()));
    }
    for (auto [name, list] :
         {std::pair(names::reads, &read), std::pair(names::defines, &defined),
          std::pair(names::passes, &passed)})
      if (!list->empty())
        op->setDiscardableAttr(name, builder.getArrayAttr(*list));
  }

private:
  StringAttr getName(Value value) {
    while (value.getDefiningOp() && keepsName(value.getDefiningOp()))
      value = value.getDefiningOp()->getOperand(0);
    if (isFree(value))
      return builder.getStringAttr(names::getFreeName(value));
    unsigned number = numbers.try_emplace(value, numbers.size()).first->second;
    return builder.getStringAttr("v" + Twine(number));
  }

  mlir::Builder builder;
  DenseMap<Value, unsigned> numbers;
};

struct NameValues
    : ShaderPass<ir3::impl::NameValuesPassBase<NameValues>, Phase::Pinned> {
  LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    names::erase(shader);
    Namer namer(&getContext());
    for (Region *region : getCodeRegions(shader))
      for (Operation &op : region->getOps())
        namer.annotate(&op);
    shader->setDiscardableAttr(
        names::named,
        mlir::Builder(shader).getI64IntegerAttr(shader.getInfo().privateBytes));
    return success();
  }
};
} // namespace
