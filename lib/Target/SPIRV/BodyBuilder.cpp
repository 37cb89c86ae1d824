//===- BodyBuilder.cpp - Builds the one function of a shader --------------===//

#include "BodyBuilder.h"

using namespace ir3::spirv;
using mlir::Block;
using mlir::Operation;

BodyBuilder::BodyBuilder(mlir::Location location, Listener *listener)
    : Builder(OpBuilder(location.getContext(), listener), location) {
  nest.push_back({&pool, nullptr});
  setInsertionPointToEnd(&pool);
}

BodyBuilder::~BodyBuilder() {
  // What is left in the pool may refer to the prologue.
  pool.dropAllReferences();
}

void BodyBuilder::startBody(Block *entry) {
  nest = {{entry, nullptr}};
  setInsertionPointToEnd(entry);
}

void BodyBuilder::finishBody() {
  for (Operation &op : llvm::make_early_inc_range(prologue))
    if (op.use_empty())
      op.erase();
  Block *entry = nest.front().block;
  entry->getOperations().splice(entry->begin(), prologue.getOperations());
}

Value BodyBuilder::createPooled(mlir::Type type, std::optional<uint64_t> bits) {
  InsertionGuard guard(*this);
  setInsertionPointToEnd(graphEntry ? graphEntry : &pool);
  return bits ? constant(type, *bits) : undef(type);
}

void BodyBuilder::enter(Block *block, bool isLoopBody) {
  enclosing.insert(nest.back().block);
  nest.push_back({block, isLoopBody ? block : getLoopBody()});
  setInsertionPointToEnd(block);
}

void BodyBuilder::leave() {
  nest.pop_back();
  enclosing.erase(nest.back().block);
  setInsertionPointToEnd(nest.back().block);
}

bool BodyBuilder::isOpen(Block *block) const {
  return block == nest.back().block || block == &prologue ||
         enclosing.contains(block);
}

Value BodyBuilder::use(Value value) {
  if (graphEntry)
    return value;
  Operation *op = value.getDefiningOp();
  if (isOpen(op->getBlock()))
    return value;
  if (op->getBlock() == &pool) {
    for (Value operand : op->getOperands())
      use(operand);
    op->moveBefore(&prologue, prologue.end());
    return value;
  }

  // Later passes need to see what these are.
  if (mlir::isa<nir::ConstantOp, nir::UndefOp>(op))
    return clone(*op)->getResult(0);
  if (auto resource = mlir::dyn_cast<nir::ResourceOp>(op)) {
    Value index = use(resource.getIndex());
    auto copy = mlir::cast<nir::ResourceOp>(clone(*op));
    copy.getIndexMutable().assign(index);
    return copy;
  }

  Value &variable = variableOfValue[value];
  if (!variable) {
    variable = createVariable(value.getType());
    InsertionGuard guard(*this);
    setInsertionPointAfter(op);
    nir::PtrStoreOp::create(*this, variable, value);
  }
  return nir::PtrLoadOp::create(*this, value.getType(), variable);
}

Value BodyBuilder::createVariable(uint32_t size, uint32_t align,
                                  mlir::Location location) {
  InsertionGuard guard(*this);
  setInsertionPointToEnd(&prologue);
  return nir::VariableOp::create(
      *this, location, getPointerType(nir::Space::Function), size, align);
}

Value BodyBuilder::createVariable(mlir::Type type) {
  unsigned size = nir::getByteSize(type);
  return createVariable(size, size, getLoc());
}
