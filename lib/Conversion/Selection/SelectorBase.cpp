//===- SelectorBase.cpp - The walk, its values and its blocks -------------===//

#include "Conversion/Selection/SelectorBase.h"
#include "Dialect/NIR/Analysis/Divergence.h"
#include "Support/Diagnostics.h"
#include "Support/Walk.h"

using namespace ir3;
using namespace mlir;

SelectorBase::SelectorBase(OpBuilder &builder, Location &location,
                           func::FuncOp function, Region &body,
                           const PatternSetBase &patterns, StringRef gpuName)
    : shader(nir::getShaderInfo(function)), function(function), cursor(builder),
      location(location), body(body), patterns(patterns), gpuName(gpuName),
      reporter(builder.getContext()), registers(128) {}

bool SelectorBase::isUniform(Value value) {
  auto &divergence = getState<std::optional<nir::Divergence>>();
  if (!divergence)
    divergence.emplace(function);
  return divergence->isUniform(value);
}

Block *SelectorBase::createBlockFor(TypeRange nirTypes) {
  SmallVector<Type, 8> types;
  for (Type type : nirTypes)
    appendRegisterTypes(type, types);
  Block *block = &body.emplaceBlock();
  for (Type type : types)
    block->addArgument(type, location);
  return block;
}

void SelectorBase::map(ValueRange values, ValueRange list) {
  Value *stored = arena.Allocate<Value>(list.size());
  llvm::uninitialized_copy(list, stored);
  ArrayRef<Value> rest(stored, list.size());
  for (Value value : values.drop_back(!values.empty())) {
    SmallVector<Type, 4> types;
    appendRegisterTypes(value.getType(), types);
    size_t count = types.size();
    registers[value] = rest.take_front(count);
    rest = rest.drop_front(count);
  }
  if (!values.empty())
    registers[values.back()] = rest;
}

Value SelectorBase::getFreeValue(uint64_t key,
                                 llvm::function_ref<Value()> create) {
  Value &value = freeValues[key];
  if (!value) {
    OpBuilder::InsertionGuard guard(cursor);
    cursor.setInsertionPointToStart(&body.front());
    value = create();
  }
  return value;
}

void SelectorBase::startBlock(Block *block) {
  assert(!isReachable() && "the last block has no terminator");
  block->moveBefore(&body, body.end());
  cursor.setInsertionPointToEnd(block);
}

LogicalResult SelectorBase::error(const llvm::Twine &message) {
  if (!std::exchange(failed, true))
    emitError(location, message);
  return failure();
}

LogicalResult SelectorBase::unsupported(const llvm::Twine &feature) {
  if (!std::exchange(failed, true))
    emitRefusal(location) << "unsupported on " << gpuName << ": " << feature;
  return failure();
}

void SelectorBase::selectOp(Operation *op) {
  location = op->getLoc();
  auto found = patterns.byOp.find(op->getName().getTypeID());
  for (unsigned index :
       found != patterns.byOp.end() ? found->second : ArrayRef<unsigned>()) {
    const PatternSetBase::Entry &entry = patterns.entries[index];
    auto describe = [&] {
      RewriteInfo described = entry.name.describe(entry.isOptional);
      if (described.name.empty())
        described.name = ("select-" + op->getName().stripDialect()).str();
      return described;
    };
    bool isSelected = succeeded(reporter.attempt(
        op, describe, [&] { return entry.pattern(op, *this); }));
    if (isSelected && entry.isOptional && isReachable() &&
        op->getNumResults() && registers[op->getResults().back()].empty())
      (void)error("the pattern '" + describe().name +
                  "' succeeded without defining its op's results");
    if (isSelected || failed)
      return;
  }

  std::string types;
  llvm::raw_string_ostream stream(types);
  stream << FunctionType::get(op->getContext(), op->getOperandTypes(),
                              op->getResultTypes());
  (void)error("no pattern selects '" + op->getName().getStringRef() +
              "' of type " + types +
              "; selection requires nir-lower-memory and nir-lower");
}

void SelectorBase::selectBlock(Block &block) {
  for (Operation &op : block) {
    if (failed || !isReachable() || llvm::isa<func::ReturnOp>(op))
      return;
    selectOp(&op);
  }
}

LogicalResult SelectorBase::selectFunction() {
  cursor.createBlock(&body);
  for (const auto &hook : patterns.prologues)
    if (!failed)
      hook(*this);
  selectBlock(function.front());
  location = function.getLoc();
  for (const auto &hook : patterns.epilogues)
    if (!failed)
      hook(*this);
  return failure(failed);
}

bool ir3::isSelectable(func::FuncOp function) {
  return function.getBody().hasOneBlock() && !function.getNumArguments() &&
         !function.getNumResults();
}

func::FuncOp ir3::getSelectableEntry(ModuleOp module) {
  func::FuncOp function = nir::getEntryPoint(module);
  if (function && isSelectable(function))
    return function;
  emitError(module.getLoc())
      << "selection requires a nir entry point with one block and no "
         "arguments or results";
  return {};
}

void ir3::eraseSelectedFunctions(ModuleOp module) {
  for (auto done : llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    eraseWhole(done);
  module->removeDiscardableAttr("nir.shader");
}

bool ir3::checkLimit(Location location, StringRef gpuName, uint64_t needed,
                     uint64_t limit, StringRef what) {
  if (needed > limit)
    emitRefusal(location) << "unsupported shader: it needs " << needed << " "
                          << what << ", and " << gpuName << " has " << limit;
  return needed <= limit;
}

nir::AluFlags ir3::getRequiredRounding(nir::AluOp op,
                                       const nir::ShaderInfo &shader,
                                       unsigned width) {
  using enum nir::AluFlags;
  using Controls = nir::FloatControls;
  for (nir::AluFlags flag : {Rte, Rtz, Rtp, Rtn})
    if (nir::has(op.getFlags(), flag))
      return flag;
  Controls controls = shader.floatControls;
  if (nir::has(controls, width == 32 ? Controls::Rte32 : Controls::Rte16))
    return Rte;
  if (nir::has(controls, width == 32 ? Controls::Rtz32 : Controls::Rtz16))
    return Rtz;
  return None;
}
